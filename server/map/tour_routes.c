/* The tours, with the very curves that the game flies. */
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/tours/shelf.h"

static json_object *append_shot(json_object *list, shot at)
{
    static const char *const names[AXES] = {"x", "y", "z", "yaw", "pitch"};
    json_object *entry = json_append_object(list);
    for (int axis = 0; axis < AXES; axis++)
        json_add_number(entry, names[axis], at.along[axis], 3);
    return entry;
}

static void set_tour(json_object *entry, const tour *path, const geo *frame)
{
    json_add_text(entry, "name", path->name);
    json_add_number(entry, "speed", path->speed, 2);
    json_add_bool(entry, "loop", path->loops);
    json_add_number(entry, "duration_s", tour_seconds(path), 3);
    json_object *waypoints = json_add_array(entry, "waypoints"), *legs = json_add_array(entry, "legs");
    for (const pose *at = path->waypoints; at < path->waypoints + path->count; at++)
        json_add_lat_lon(append_shot(waypoints, shot_of_pose(*at)), frame, (map_point){at->x, at->z});
    for (int i = 0; i < tour_leg_count(path); i++) {
        leg curve = tour_leg(path, i);
        json_object *part = json_append_object(legs);
        json_add_number(part, "duration_s", curve.seconds, 3);
        json_object *controls = json_add_array(part, "controls");
        for (size_t n = 0; n < G_N_ELEMENTS(curve.controls); n++)
            append_shot(controls, curve.controls[n]);
    }
}

static void list_tours(request *req)
{
    g_autoptr(GArray) tours = tour_shelf_list(req->map->shown.tours);
    json_object *out = json_object_new_object(), *list = json_add_array(out, "tours");
    for (guint i = 0; i < tours->len; i++)
        set_tour(json_append_object(list), &g_array_index(tours, tour, i),
                 generator_geo(world_generator(req->map->place)));
    answer_json(req, MHD_HTTP_OK, out);
}

void route_tours(request *req)
{
    pass_to_clerk(req, list_tours);
}
