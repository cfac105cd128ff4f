#include "server/world/design/order_fields.h"

#include "config/values.h"
#include "core/json_fields.h"
#include "gen/field/outline.h"
#include "net/text.h"
#include "server/commands/places.h"

#define FARTHEST 1e8

const char *order_text(json_object *order, const char *field)
{
    json_object *value = json_object_object_get(order, field);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

bool order_check_fields(json_object *order, const char *fields, error *err)
{
    g_auto(GStrv) known = g_strsplit(fields, " ", -1);
    json_object_iter each;
    json_object_object_foreachC(order, each)
    {
        if (!g_str_equal(each.key, "do") && !g_str_equal(each.key, "origin") &&
            !g_strv_contains((const char *const *)known, each.key))
            return error_set(err, "\"%.64s\" does not apply here; the fields are: %s", each.key, fields);
    }
    return true;
}

static bool read_number(json_object *order, const char *field, double min, double max, double *out,
                        error *err)
{
    json_object *value = json_object_object_get(order, field);
    if (!value)
        return !isnan(*out) || error_set(err, "%s is missing", field);
    if (!json_object_is_type(value, json_type_double) && !json_object_is_type(value, json_type_int))
        return error_set(err, "%s must be a number", field);
    *out = json_object_get_double(value);
    return (*out >= min && *out <= max) ||
           error_set(err, "%s must be from %g to %g, not %g", field, min, max, *out);
}

/* So that a point which goes out to a file and comes back is the same. */
static double to_thousandths(double value)
{
    return round(value * 1000) / 1000 + 0.0;
}

static bool read_position(const generator *gen, json_object *order, map_point *at, error *err)
{
    if (json_object_object_get(order, "lat") || json_object_object_get(order, "lon")) {
        lat_lon place = {NAN, NAN};
        column_pos column;
        if (!read_number(order, "lat", -90, 90, &place.lat, err) ||
            !read_number(order, "lon", -180, 180, &place.lon, err) || !place_column(gen, place, &column, err))
            return false;
        geo_to_map(generator_geo(gen), place, at);
    } else if (!read_number(order, "x", -FARTHEST, FARTHEST, &at->x, err) ||
               !read_number(order, "z", -FARTHEST, FARTHEST, &at->z, err)) {
        return error_prefix(err, "a position is lat and lon, or x and z");
    }
    *at = (map_point){to_thousandths(at->x), to_thousandths(at->z)};
    return box_contains(generator_border(gen), column_of_point(*at)) ||
           error_set(err, "%.0f, %.0f lies outside the world's border", at->x, at->z);
}

/* With its stamps, and on water of the surface. */
static bool read_ground(const design_book *book, design_part *point, error *err)
{
    column_pos at = column_of_point(point->tip.at);
    float ground_m, water_m;
    if (!generator_earth(world_generator(book->place), book->state->works, STAGE_FILL,
                         grid_over((column_box){at, at}, 1), &ground_m, &water_m, err))
        return false;
    point->ground_m = to_thousandths(fmaxf(ground_m, water_m));
    return true;
}

static bool read_elevation(const geo *frame, json_object *order, design_part *point, error *err)
{
    double height_m = 0, raise_m = 0, *elevation_m = &point->tip.elevation_m;
    if (!read_number(order, "height_m", -1e4, 1e4, &height_m, err) ||
        !read_number(order, "raise_m", -1e4, 1e4, &raise_m, err))
        return false;
    if (json_object_object_get(order, "height_m"))
        *elevation_m = point->ground_m + height_m;
    if (!read_number(order, "elevation_m", -1e5, 1e5, elevation_m, err))
        return false;
    *elevation_m = to_thousandths(*elevation_m + raise_m);
    world_height height = geo_height(frame);
    int margin = geo_eased_margin(height.height);
    double lowest_m = geo_elevation(frame, height.min_y + margin),
           highest_m = geo_elevation(frame, world_max_y(height) - margin);
    return (*elevation_m >= lowest_m && *elevation_m <= highest_m) ||
           error_set(
               err,
               "this world holds elevations from %.0f to %.0f m, not %g m; the ground there is at %.0f m",
               lowest_m, highest_m, *elevation_m, point->ground_m);
}

bool order_read_point(const design_book *book, json_object *order, design_part *point, error *err)
{
    const generator *gen = world_generator(book->place);
    const char *mode = json_get_text(order, "mode");
    int chosen = (int)point->mode;
    if (mode && !value_choice(mode, earth_mode_names, &chosen, err))
        return error_prefix(err, "mode");
    point->mode = (earth_mode)chosen;
    const char *name = json_get_text(order, "name");
    g_autofree char *valid = name ? g_utf8_make_valid(name, -1) : NULL;
    if (valid)
        text_copy_typable(point->name, sizeof point->name, valid);
    return read_number(order, "radius_m", 0, DESIGN_MOST_RADIUS_M, &point->tip.radius_m, err) &&
           read_number(order, "slope_deg", 1, 89, &point->tip.slope_deg, err) &&
           read_position(gen, order, &point->tip.at, err) && read_ground(book, point, err) &&
           read_elevation(generator_geo(gen), order, point, err);
}

bool order_read_stamp(const design_book *book, json_object *order, design_part *stamp, error *err)
{
    imprint *print = &stamp->print;
    if (!read_position(world_generator(book->place), order, &stamp->tip.at, err) ||
        !read_number(order, "width_m", 1, 1e5, &print->width_m, err))
        return false;
    if (!read_ground(book, stamp, err))
        return false;
    print->centre = stamp->tip.at;
    print->fade_m = isnan(print->fade_m) ? print->width_m / 20 : print->fade_m;
    return read_number(order, "turn_deg", -360, 360, &print->turn_deg, err) &&
           read_number(order, "strength", -100, 100, &print->strength, err) &&
           read_number(order, "fade_m", 0, 1e5, &print->fade_m, err);
}
