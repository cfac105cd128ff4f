/* A watercourse lies as low as the lowest ground that it has passed: trees, bridges and the sides of a gorge
 * only ever make heights too high. */

#include "gen/field/marks.h"
#include "gen/field/resample.h"
#include "gen/layers/land_heights.h"
#include "gen/layers/water_levels.h"

#define BACKWARDS_RISE_M 10.0F /* a line that climbs this much was drawn against the flow */
#define MOUTH_M 200.0          /* over which a river comes down to the sea */
#define HIGHEST_MOUTH_M 5.0F   /* higher up it falls off a cliff */
#define BELOW_THE_SEA_M 0.5F

enum { STATION_BLOCKS = 8, HEIGHT_STEP = 4, STATIONS_AT_ONCE = 16, MOST_UPSTREAM_WAYS = 16 };

typedef struct {
    const feature *line;
    const atlas *world;
    const atlas_inputs *inputs;
} river_request;

static GArray *stations_of(const polyline *line, column_box within)
{
    GArray *stations = g_array_new(FALSE, FALSE, sizeof(river_station));
    for (size_t i = 0; i < line->count; i++) {
        map_point from = line->points[i], to = line->points[MIN(i + 1, line->count - 1)];
        int steps = (int)(point_distance(from, to) / STATION_BLOCKS) + 1;
        for (int n = 0; n < steps; n++) {
            river_station next = {point_between(from, to, (double)n / steps), 0};
            if (box_contains(within, column_of_point(next.at)))
                g_array_append_val(stations, next);
        }
    }
    return stations;
}

static bool measure_stretch(const river_request *request, water_kind kind, river_station *stations,
                            size_t count, error *err)
{
    column_box area = NOWHERE;
    for (size_t i = 0; i < count; i++)
        area =
            box_union(area, (column_box){column_of_point(stations[i].at), column_of_point(stations[i].at)});
    grid cells = grid_over(box_grown(area, HEIGHT_STEP), HEIGHT_STEP);
    g_auto(blend) ground = {0};
    if (!atlas_heights(request->world, request->inputs->all, cells, &ground, err) ||
        !land_heights_correct(&ground, request->world, request->inputs, &(feature_list){0}, cells, err))
        return false;
    float sea = atlas_sea_m(request->inputs);
    for (size_t i = 0; i < count; i++) {
        column_pos at = column_of_point(stations[i].at);
        float height = grid_sample(cells, ground.values[CHANNEL_VALUE], at);
        bool shows_water =
            4 * heights_pixel_m(&ground, request->inputs, grid_index(cells, at)) < kind.width_m;
        bool is_by_sea = (atlas_flags(request->world, at) & (NEAR_SEA | NEAR_POLDER)) == NEAR_SEA;
        stations[i].level_m = height - (shows_water ? 0 : kind.sunk_m);
        if (is_by_sea || height > sea - BELOW_THE_SEA_M)
            stations[i].level_m = MAX(stations[i].level_m, sea);
    }
    return true;
}

/* NULL on failure. */
static GArray *measure(const river_request *request, const feature *line, column_box within, error *err)
{
    g_autoptr(GArray) stations = stations_of(line->parts, within);
    water_kind kind = water_kind_of(request->inputs->sheet, line);
    river_station *all = (void *)stations->data;
    for (size_t first = 0, end = 0; first < stations->len; first = end) {
        while (end < stations->len &&
               point_distance(all[first].at, all[end].at) < STATIONS_AT_ONCE * STATION_BLOCKS)
            end++;
        if (!measure_stretch(request, kind, all + first, end - first, err))
            return NULL;
    }
    return g_steal_pointer(&stations);
}

/* The lowest level of what flows into the line's first point, the nearest ways first. */
static bool lowest_upstream(const river_request *request, float *lowest, error *err)
{
    map_point heads[MOST_UPSTREAM_WAYS + 1] = {request->line->parts->points[0]};
    column_box within = box_grown(request->line->box, UPSTREAM_REACH);
    for (size_t next = 0, count = 1; next < count; next++) {
        column_pos head = column_of_point(heads[next]);
        g_autoptr(feature_list) near =
            osm_find(request->inputs->mapped, (column_box){head, head}, THEME_WATER, err);
        if (!near)
            return false;
        for (size_t i = 0; i < near->count && count < G_N_ELEMENTS(heads) && box_contains(within, head);
             i++) {
            const feature *way = &near->items[i];
            if (way->shape != SHAPE_LINE ||
                !points_equal(way->parts->points[way->parts->count - 1], heads[next]) ||
                water_kind_of(request->inputs->sheet, way).form != WATER_RIVER)
                continue;
            g_autoptr(GArray) stations = measure(request, way, within, err);
            if (!stations)
                return false;
            const river_station *all = (void *)stations->data;
            if (all[stations->len - 1].level_m > all[0].level_m + BACKWARDS_RISE_M)
                continue;
            for (guint n = 0; n < stations->len; n++)
                *lowest = MIN(*lowest, all[n].level_m);
            heads[count++] = way->parts->points[0];
        }
    }
    return true;
}

/* The first of the stations at its end that lie in the sea, or else the last. */
static size_t mouth_of(const atlas *world, const river_profile *profile)
{
    size_t mouth = profile->count - 1;
    for (; mouth > 0; mouth--) {
        column_pos at = column_of_point(profile->stations[mouth - 1].at);
        if (!(atlas_flags(world, at) & NEAR_SEA) ||
            band_of(world, ATLAS_SHORE)[grid_index(world->cells, at)] == 0)
            break;
    }
    return mouth;
}

static void lead_into_sea(const river_request *request, river_profile *profile)
{
    river_station *all = profile->stations;
    size_t mouth = mouth_of(request->world, profile);
    float sea = atlas_sea_m(request->inputs), excess = all[mouth].level_m - sea;
    if (!(atlas_flags(request->world, column_of_point(all[mouth].at)) & NEAR_SEA) || excess <= 0 ||
        excess > HIGHEST_MOUTH_M)
        return;
    double left = geo_blocks(request->inputs->frame, MOUTH_M), whole = left;
    for (size_t i = mouth + 1; i < profile->count; i++)
        all[i].level_m = MIN(all[i].level_m, sea);
    for (size_t i = mouth; left > 0; i--) {
        all[i].level_m -= excess * (float)(left / whole);
        left = i > 0 ? left - point_distance(all[i].at, all[i - 1].at) : 0;
    }
}

static void *make_profile(void *context, size_t *size, error *err)
{
    const river_request *request = context;
    g_autoptr(GArray) stations = measure(request, request->line, box_grown(request->line->box, 1), err);
    if (!stations)
        return NULL;
    const river_station *all = (void *)stations->data;
    bool is_backwards = all[stations->len - 1].level_m > all[0].level_m + BACKWARDS_RISE_M;
    float lowest = INFINITY;
    if (!is_backwards && !lowest_upstream(request, &lowest, err))
        return NULL;

    *size = sizeof(river_profile) + stations->len * sizeof(river_station);
    river_profile *profile = g_malloc(*size);
    profile->count = stations->len;
    g_assert(profile->count > 0);
    for (size_t i = 0; i < profile->count; i++) {
        river_station next = all[is_backwards ? profile->count - 1 - i : i];
        lowest = MIN(lowest, next.level_m);
        profile->stations[i] = (river_station){next.at, lowest};
    }
    lead_into_sea(request, profile);
    return profile;
}

cache_entry *river_profile_of(const feature *line, const atlas *world, const atlas_inputs *inputs, error *err)
{

    return cache_get(inputs->levels, feature_key(line), make_profile, &(river_request){line, world, inputs},
                     err);
}
