#include "server/cli/area_request.h"

static void add_place(json_object *request, const char *key, lat_lon place)
{
    json_object *pair = json_object_new_object();
    json_object_object_add(pair, "lat", json_object_new_double(place.lat));
    json_object_object_add(pair, "lon", json_object_new_double(place.lon));
    json_object_object_add(request, key, pair);
}

static bool read_place(json_object *request, const char *key, lat_lon *out)
{
    json_object *pair = json_object_object_get(request, key);
    *out = (lat_lon){json_object_get_double(json_object_object_get(pair, "lat")),
                     json_object_get_double(json_object_object_get(pair, "lon"))};
    return pair != NULL;
}

static bool check_options(const cli_area *area, const char *file, error *err)
{
    if (area->has_box + area->has_radius + (file != NULL) != 1)
        return error_set(err, "name the area with one of --bbox, --radius and --area");
    if (file)
        return !area->has_centre || error_set(err, "--at goes with --radius, not with --area");
    return cli_area_check(area, err);
}

json_object *area_request_new(const cli_area *area, const char *file, error *err)
{
    if (!check_options(area, file, err))
        return NULL;
    json_object *request = json_object_new_object();
    if (file) {
        g_autofree char *absolute = g_canonicalize_filename(file, NULL);
        json_object_object_add(request, "file", json_object_new_string(absolute));
    }
    if (area->has_box) {
        add_place(request, "corner", area->corners[0]);
        add_place(request, "opposite_corner", area->corners[1]);
    }
    if (area->has_centre)
        add_place(request, "centre", area->centre);
    json_object_object_add(request, "radius", json_object_new_double(area->radius));
    return request;
}

bool columns_of_request(world *place, json_object *request, column_box *out, error *err)
{
    cli_area area = {.radius = json_object_get_double(json_object_object_get(request, "radius"))};
    area.has_box = read_place(request, "corner", &area.corners[0]) &&
                   read_place(request, "opposite_corner", &area.corners[1]);
    area.has_radius = !area.has_box;
    area.has_centre = read_place(request, "centre", &area.centre);
    return cli_area_columns(&area, world_generator(place), out, err);
}

chunk_area *area_of_request(world *place, json_object *request, error *err)
{
    const generator *gen = world_generator(place);
    const char *file = json_object_get_string(json_object_object_get(request, "file"));
    if (file)
        return area_of_file(file, generator_geo(gen), generator_border(gen), err);
    column_box columns;
    return columns_of_request(place, request, &columns, err)
               ? area_of_box(columns, generator_border(gen), err)
               : NULL;
}
