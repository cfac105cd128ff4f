/* The heights along a path. */
#include "config/values.h"
#include "gen/field/outline.h"
#include "server/map/answers.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/design/report.h"

enum { MOST_CORNERS = 256, MOST_SAMPLES = 512, LONGEST_BLOCKS = 8192 };

typedef struct {
    map_point at;
    int64_t id; /* 0 for a mere position */
    double elevation_m;
} corner;

static corner corner_of(const design_part *point)
{
    return (corner){point->tip.at, point->id, point->tip.elevation_m};
}

static const design_part *read_point(const design_state *state, const char *text, error *err)
{
    int id;
    if (!value_int(text, 1, INT32_MAX, &id, err))
        return NULL;
    const design_part *point = design_part_find(state, id);
    if (point && point->kind == PART_POINT)
        return point;
    error_set(err, "there is no point %d", id);
    return NULL;
}

/* Out from a point, one way and then the other, to the end of its path, a fork or the point itself. */
static void follow_path(GArray *corners, const design_state *state, const design_part *start)
{
    g_autoptr(GHashTable) neighbours = design_neighbours(state);
    const GArray *ways = g_hash_table_lookup(neighbours, GSIZE_TO_POINTER(start->id));
    g_array_append_vals(corners, (corner[]){corner_of(start)}, 1);
    for (guint way = 0; ways && way < MIN(ways->len, 2); way++) {
        int64_t before = start->id, id = g_array_index(ways, int64_t, way);
        for (;;) {
            bool is_ahead = ways->len == 1 || way == 1;
            g_array_insert_vals(corners, is_ahead ? corners->len : 0,
                                (corner[]){corner_of(design_part_find(state, id))}, 1);
            const GArray *next = g_hash_table_lookup(neighbours, GSIZE_TO_POINTER(id));
            if (id == start->id)
                return;
            if (next->len != 2)
                break;
            int64_t onward = g_array_index(next, int64_t, g_array_index(next, int64_t, 0) == before);
            before = id;
            id = onward;
        }
    }
}

static bool read_corners(const request *req, GArray *corners, error *err)
{
    g_autoptr(design_state) state = world_designs(req->map->place);
    const char *through = request_query(req, "through"), *ids = request_query(req, "points"),
               *line = request_query(req, "line");
    if ((through != NULL) + (ids != NULL) + (line != NULL) != 1)
        return error_set(err, "give one of through=ID, points=ID,ID and line=X,Z,X,Z");
    g_auto(GStrv) items = g_strsplit(through ? through : ids ? ids : line, ",", 2 * MOST_CORNERS);
    for (size_t i = 0; items[i]; i++) {
        corner next = {.elevation_m = NAN};
        const design_part *point = line ? NULL : read_point(state, items[i], err);
        if (line ? !value_number(items[i], -1e8, 1e8, &next.at.x, err) ||
                       !value_number(items[i + 1] ? items[i + 1] : "", -1e8, 1e8, &next.at.z, err)
                 : !point)
            return false;
        i += line != NULL;
        next = point ? corner_of(point) : next;
        if (!box_contains(generator_border(world_generator(req->map->place)), column_of_point(next.at)))
            return error_set(err, "the line leaves the world's border");
        if (through) {
            follow_path(corners, state, point);
            break;
        }
        g_array_append_val(corners, next);
    }
    return (corners->len >= 2 && corners->len <= MOST_CORNERS) ||
           error_set(err, "a profile takes from 2 to %d points", MOST_CORNERS);
}

static bool add_sample(json_object *samples, generator *gen, map_point at, double along, error *err)
{
    ground_heights heights;
    if (!generator_heights(gen, column_of_point(at), &heights, err))
        return false;
    json_object *sample = json_append_object(samples);
    json_add_number(sample, "distance_m", geo_metres(generator_geo(gen), along), 2);
    json_add_number(sample, "x", at.x, 2);
    json_add_number(sample, "z", at.z, 2);
    json_add_number(sample, "natural_m", heights.natural_m, 2);
    json_add_number(sample, "designed_m", heights.designed_m, 2);
    return true;
}

static json_object *profile_along(generator *gen, const GArray *corners, double length, error *err)
{
    g_autoptr(json_object) out = json_object_new_object();
    json_add_number(out, "length_m", geo_metres(generator_geo(gen), length), 2);
    json_object *points = json_add_array(out, "points"), *samples = json_add_array(out, "samples");
    double along = 0, step = fmax(length / MOST_SAMPLES, 1);
    for (guint i = 0; i < corners->len; i++) {
        corner from = g_array_index(corners, corner, i),
               to = g_array_index(corners, corner, MIN(i + 1, corners->len - 1));
        if (from.id) {
            json_object *point = json_append_object(points);
            json_add_int(point, "id", from.id);
            json_add_number(point, "distance_m", geo_metres(generator_geo(gen), along), 2);
            json_add_number(point, "elevation_m", from.elevation_m, 3);
        }
        double distance = point_distance(from.at, to.at);
        int count = MAX((int)(distance / step), 1);
        for (int n = 0; n < count; n++) {
            double share = (double)n / count;
            if (!add_sample(samples, gen, point_between(from.at, to.at, share), along + share * distance,
                            err))
                return NULL;
        }
        along += distance;
    }
    return g_steal_pointer(&out);
}

static void draw_profile(request *req)
{
    g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(corner));
    error err;
    bool ok = read_corners(req, corners, &err);
    double length = 0;
    for (guint i = 1; i < corners->len; i++)
        length +=
            point_distance(g_array_index(corners, corner, i - 1).at, g_array_index(corners, corner, i).at);
    if (!ok ||
        (length > LONGEST_BLOCKS && !error_set(&err, "a profile spans at most %d blocks", LONGEST_BLOCKS))) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
        return;
    }
    json_object *profile = profile_along(world_generator(req->map->place), corners, length, &err);
    if (profile)
        answer_json(req, MHD_HTTP_OK, profile);
    else
        answer_failure(req, &err);
}

void route_design_profile(request *req)
{
    pass_to_workers(req, draw_profile, PRIORITY_MAP_QUICK);
}
