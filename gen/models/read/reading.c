#include "gen/models/read/reading.h"

#include "gen/models/model_limits.h"

void reading_warn(reading *session, const char *format, ...)
{
    if (g_hash_table_size(session->warned) >= LIMIT_NOTES)
        return;
    va_list args;
    va_start(args, format);
    char *message = g_strdup_vprintf(format, args);
    va_end(args);
    if (g_hash_table_add(session->warned, message))
        g_ptr_array_add(session->sink->warnings, g_strdup(message));
}

static bool within_model_count(const reading *session, error *err)
{
    return session->budget.is_city || session->taken + session->sink->skipped <= LIMIT_MODELS ||
           error_set(err, "it has more than %d models; split the file", LIMIT_MODELS);
}

bool reading_skip(reading *session, const char *name, error *err)
{
    if (name)
        error_prefix(err, "%s", name);
    if (session->sink->skipped++ < LIMIT_NOTES)
        g_ptr_array_add(session->sink->skips, g_strdup(err->message));
    return !session->budget.broken && within_model_count(session, err);
}

static bool need_map(geo **map, lat_lon origin, error *err)
{
    if (!*map)
        *map =
            geo_new(&(world_settings){.origin_lat = origin.lat, .origin_lon = origin.lon, .scale = 1}, err);
    return *map != NULL;
}

/* The share of a step on the map that runs in a direction on the ground. */
static double along(local_frame local, local_offset direction, map_point from, map_point to)
{
    map_offset axis = local_to_map(local, direction);
    return (to.x - from.x) * axis.x + (to.z - from.z) * axis.z;
}

bool reading_offset(reading *session, lat_lon from, lat_lon to, vec3 *out, error *err)
{
    map_point start, end;
    if (!need_map(&session->source_map, from, err))
        return false;
    if (!geo_to_map(session->source_map, from, &start) || !geo_to_map(session->source_map, to, &end))
        return error_set(err, "%.6f,%.6f is too far from the rest of the file", to.lat, to.lon);
    local_frame local = geo_local_frame(session->source_map, from);
    *out = (vec3){along(local, (local_offset){.east = 1}, start, end),
                  along(local, (local_offset){.north = 1}, start, end), 0};
    return true;
}

/* Moves and turns the file's models as one, as the user asked. */
static bool relocate(reading *session, placement *place, error *err)
{
    const model_options *options = session->options;
    if (!options->has_position && options->heading == 0)
        return true;
    if (!need_map(&session->source_map, place->position, err))
        return false;
    lat_lon first = geo_to_lat_lon(session->source_map, (map_point){0, 0});
    lat_lon target = options->has_position ? options->position : first;
    vec3 offset = {0};
    if (!need_map(&session->target_map, target, err) ||
        !reading_offset(session, first, place->position, &offset, err))
        return false;
    transform turn = transform_turn((vec3){0, 0, 1}, -options->heading);
    offset = transform_point(&turn, offset);
    map_offset moved =
        local_to_map(geo_local_frame(session->target_map, target), (local_offset){offset.x, offset.y, 0});
    place->position = geo_to_lat_lon(session->target_map, (map_point){moved.x, moved.z});
    place->heading += options->heading;
    return true;
}

bool reading_deliver(reading *session, source_model model, error *err)
{
    session->triangles += model.shape->triangles->len;
    if (session->triangles > LIMIT_FILE_TRIANGLES)
        return error_set(err, "it has more than %d triangles; split the file", LIMIT_FILE_TRIANGLES);
    if (model.shape->triangles->len == 0 && !model.polygons) {
        error_set(err, "there is nothing to draw: it has no triangles or polygons");
        return reading_skip(session, model.name, err);
    }
    if (!relocate(session, &model.place, err))
        return reading_skip(session, model.name, err);
    session->taken++;
    return session->sink->receive(session->sink->context, &model, err) && within_model_count(session, err);
}

bool reading_local_place(reading *session, vec3 offset, lat_lon *out, error *err)
{
    if (!need_map(&session->source_map, session->options->position, err))
        return false;
    *out = geo_to_lat_lon(session->source_map, (map_point){offset.x, -offset.y});
    return fabs(out->lat) <= 90 || error_set(err, "it is too far from the rest of the file");
}

vec3 reading_ground_point(bounds box)
{
    const double reach_m = 100, basement_share = 0.25;
    bool nearby = box.min.x < reach_m && box.max.x > -reach_m && box.min.y < reach_m && box.max.y > -reach_m;
    bool at_ground_floor = box.min.z <= 0 && -box.min.z <= (box.max.z - box.min.z) * basement_share;
    return (vec3){nearby ? 0 : (box.min.x + box.max.x) / 2, nearby ? 0 : (box.min.y + box.max.y) / 2,
                  at_ground_floor ? 0 : box.min.z};
}

transform reading_upright(up_axis up)
{
    if (up == UP_X)
        return (transform){{{0, -1, 0, 0}, {0, 0, -1, 0}, {1, 0, 0, 0}}};
    return up == UP_Y ? (transform){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}} : transform_identity();
}

static uint8_t to_byte(double channel)
{
    return (uint8_t)lround(CLAMP(channel, 0, 1) * 255);
}

material reading_material(const double colour[3], double opacity)
{
    material look = plain_material;
    look.unstated = isnan(colour[0] + colour[1] + colour[2]);
    if (!look.unstated)
        look.colour = (rgb){to_byte(colour[0]), to_byte(colour[1]), to_byte(colour[2])};
    /* Nobody means a wall to be invisible: old SketchUp and others write 0 for "not transparent". */
    look.opacity = opacity > 0.01 && opacity < 1 ? (float)opacity : 1;
    return look;
}

void reading_reach(const source_file *file, double share)
{
    file->session->sink->share = file->first_share + file->share * share;
}

bool reading_carry_on(reading *session, error *err)
{
    const model_sink *sink = session->sink;
    bool stops = sink->carry_on && !sink->carry_on(sink->context, err);
    session->budget.broken |= stops;
    return !stops;
}
