/* How high a tile's water stands, and how the land meets it. */
#include "core/wide.h"
#include "gen/field/runs.h"
#include "gen/layers/coast.h"
#include "gen/layers/lakes.h"
#include "gen/layers/land_heights.h"
#include "gen/layers/shaping.h"

#define DIKE_SLOPE 0.6F
#define DIKE_CREST_BLOCKS 2.0F
#define STREAM_BANK_BLOCKS 5.0F

static float measured_level_near(const shaping *work, size_t i)
{
    column_pos at = grid_column(work->cells, i);
    float pond = work->ponds.levels ? work->ponds.levels[grid_index(work->ponds.cells, at)] : NAN;
    return isnan(pond) ? band_of(work->world, ATLAS_LEVEL)[grid_index(work->world->cells, at)] : pond;
}

static float inland_level(const shaping *work, size_t i)
{
    float level = work->wet[i] == WET_BY_MAP ? work->mapped.levels_m[i] : NAN;
    level = isnan(level) ? measured_level_near(work, i) : level;
    return isnan(level) ? work->ground.values[CHANNEL_VALUE][i] : level;
}

/* Coarse heights do not know just where the shore is, so the land is brought to meet the water; fine ones are
 * trusted. */
static float bank_height(const shaping *work, size_t i)
{
    float height = work->ground.values[CHANNEL_VALUE][i], blocks = work->to_shore[i];
    float pixel_m = heights_pixel_m(&work->ground, work->inputs, i),
          reach = fminf(SHORE_REACH, pixel_m / work->block_m / 3);
    bool is_mapped = !isnan(work->mapped_levels[i]);
    float edge = is_mapped ? work->mapped_levels[i] : measured_level_near(work, i);
    if (isnan(edge))
        return height;
    if (is_mapped && pixel_m >= COARSE_PIXEL_M) {
        bool is_by_sea = edge == atlas_sea_m(work->inputs);
        if (is_by_sea && shaping_is_quay(work, i) && height >= edge)
            return MAX(height, edge + QUAY_M);
        /* A bank of one block keeps a river in its bed where it steps down. */
        edge += is_by_sea ? 0 : work->block_m;
        reach = is_by_sea || !isinf(pixel_m) ? reach : STREAM_BANK_BLOCKS;
    }
    /* The outer sea is invented, and has no say over measured ground beyond the one block that holds it back.
     */
    if (height < edge && work->flags[i] & NEAR_OUTER_SEA && !isinf(pixel_m) && !is_mapped)
        return height;
    if (height < edge)
        return fmaxf(height, edge - fmaxf(blocks - DIKE_CREST_BLOCKS, 0) * work->block_m * DIKE_SLOPE);
    return isinf(pixel_m) && !is_mapped ? height : mix(edge, height, smooth_step(blocks / reach));
}

static void fill(float *values, size_t from, size_t end, float value)
{
    for (size_t i = from; i < end; i++)
        values[i] = value;
}

typedef struct {
    bool has_mapped, is_all_coast, needs_ponds;
} open_water;

/* Fills in the mapped levels too. Pools are not open, and have no banks. */
static open_water mark_open_water(shaping *work, uint8_t *is_open)
{
    open_water found = {.is_all_coast = true};
    for (size_t from = 0, end; from < work->count; from = end) {
        end = run_end(work->wet, from, work->count);
        wetness cause = work->wet[from];
        memset(is_open + from, cause != DRY, end - from);
        fill(work->mapped_levels, from, end, cause == WET_BY_COAST ? atlas_sea_m(work->inputs) : NAN);
        found.has_mapped |= cause == WET_BY_COAST;
        found.is_all_coast &= cause != WET_BY_RASTERS;
        found.needs_ponds |= cause == WET_BY_RASTERS && work->inputs->all->by_role[ROLE_LANDCOVER]->len > 0;
        for (size_t i = from; cause == WET_BY_MAP && i < end; i++) {
            is_open[i] = work->mapped.forms[i] != WATER_POOL;
            if (!is_open[i])
                continue;
            work->mapped_levels[i] = work->mapped.levels_m[i];
            found.has_mapped |= !isnan(work->mapped_levels[i]);
            found.needs_ponds |= isnan(work->mapped_levels[i]);
            found.is_all_coast = false;
        }
    }
    return found;
}

/* Adds the distances, and leaves those cells marked that are dry and near the water. */
WIDE_LOOPS static void mark_banks(uint8_t *restrict marks, float *restrict to_shore, const float *to_land,
                                  const uint8_t *wet, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        to_shore[i] += to_land[i];
        marks[i] = (wet[i] == DRY) & (to_shore[i] < SHORE_REACH);
    }
}

static size_t next_mark(const uint8_t *marks, size_t from, size_t count)
{
    const uint8_t *found = memchr(marks + from, 1, count - from);
    return found ? (size_t)(found - marks) : count;
}

static bool shape_banks(shaping *work, error *err)
{
    size_t count = work->count;
    g_autofree uint8_t *marks = g_malloc(count);
    work->mapped_levels = g_new(float, count);
    open_water found = mark_open_water(work, marks);
    if (!memchr(marks, 1, count))
        return true;
    if (found.needs_ponds &&
        !ponds_survey(&work->ponds, work->world, work->inputs, grid_area(work->cells), err))
        return false;
    if (found.is_all_coast)
        fill(work->mapped_levels, 0, count, atlas_sea_m(work->inputs));
    else if (found.has_mapped)
        levels_spread(work->mapped_levels, work->cells.size, SHORE_REACH);

    work->to_shore = field_distance(marks, 1, work->cells.size, SHORE_REACH);
    g_autofree float *to_land = field_distance(marks, 0, work->cells.size, SHORE_REACH);
    mark_banks(marks, work->to_shore, to_land, work->wet, count);
    for (size_t i = 0; (i = next_mark(marks, i, count)) < count; i++)
        work->surface[i] = bank_height(work, i);
    return true;
}

WIDE_LOOPS static void mark_water_edge(uint8_t *restrict marks, const uint8_t *wet, size_t width,
                                       size_t count)
{
    for (size_t i = width; i < count - width; i++)
        marks[i] = (wet[i] != DRY) & ((wet[i - 1] == DRY) | (wet[i + 1] == DRY) | (wet[i - width] == DRY) |
                                      (wet[i + width] == DRY));
}

/* No water may stand above the land beside it, nor where it spills onto lower water. */
static void hold_water(shaping *work)
{
    size_t width = (size_t)work->cells.size.width;
    g_autofree uint8_t *is_edge = g_malloc0(work->count);
    mark_water_edge(is_edge, work->wet, width, work->count);
    for (size_t i = 0; (i = next_mark(is_edge, i, work->count)) < work->count; i++) {
        const size_t sides[] = {i - 1, i + 1, i - width, i + width};
        float top = work->surface[i];
        for (size_t n = 0; n < G_N_ELEMENTS(sides); n++)
            top = work->wet[sides[n]] ? MAX(top, work->surface[sides[n]]) : top;
        for (size_t n = 0; n < G_N_ELEMENTS(sides); n++) {
            if (!work->wet[sides[n]])
                work->surface[sides[n]] = MAX(work->surface[sides[n]], top);
        }
    }
}

static void level_water(shaping *work, size_t from, size_t end)
{
    if (work->wet[from] == WET_BY_COAST) {
        fill(work->surface, from, end, atlas_sea_m(work->inputs));
    } else if (work->wet[from] == WET_BY_RASTERS && work->cover.labels[from] == COVER_UNKNOWN) {
        float outer_m = work->inputs->outer_sea_m;
        for (size_t i = from; i < end; i++)
            work->surface[i] = work->flags[i] & NEAR_OUTER_SEA ? outer_m : 0;
    } else {
        for (size_t i = from; i < end; i++)
            work->surface[i] = inland_level(work, i);
    }
}

bool shaping_settle_surface(shaping *work, error *err)
{
    if (!shape_banks(work, err))
        return false;
    for (size_t from = 0, end; from < work->count; from = end) {
        end = run_end(work->wet, from, work->count);
        for (size_t i = from, next; work->wet[from] != DRY && i < end; i = next) {
            next = run_end(work->cover.labels, i, end);
            level_water(work, i, next);
        }
    }
    hold_water(work);
    return true;
}
