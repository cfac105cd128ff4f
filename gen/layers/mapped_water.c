#include "gen/layers/mapped_water.h"

#include "core/hash.h"
#include "gen/field/marks.h"
#include "gen/field/nearest.h"
#include "gen/field/resample.h"
#include "gen/field/runs.h"
#include "gen/layers/water_levels.h"

#define LEAST_MAIN_RIVER_M 6

enum {
    MAIN_RIVER_REACH = 640, /* from a river's line to its furthest bank */
    STREAM_REACH = 32,
    OUTLINE_STEP = 4,
    OUTLINE_CELLS = 6, /* the rasters' water this near a mapped shore is that shore, blurred */
};

typedef struct {
    mapped_water *out;
    const uint8_t *wet;
    const atlas *world;
    const atlas_inputs *inputs;
    grid cells;
} drawing;

static void make_room(const drawing *work)
{
    if (work->out->forms)
        return;
    work->out->forms = g_malloc0(field_count(work->cells.size));
    work->out->depths_m = g_malloc0(field_count(work->cells.size));
    work->out->levels_m = field_new(work->cells.size, NAN);
}

static bool draw_area(const drawing *work, const feature *area, water_kind kind, error *err)
{
    g_autoptr(GArray) spans = outline_spans(area->parts, area->part_count, work->cells);
    float level = NAN;
    if (spans->len == 0)
        return true;
    if (kind.form != WATER_RIVER && !lake_level(&level, area, kind, work->world, work->inputs, err))
        return false;
    make_room(work);

    water_form form = isnan(level) ? WATER_RIVER : kind.form == WATER_POOL ? WATER_POOL : WATER_LAKE;
    for (guint n = 0; n < spans->len; n++) {
        span row = g_array_index(spans, span, n);
        size_t first = (size_t)row.z * work->cells.size.width;
        for (size_t i = first + row.from_x; i <= first + row.to_x; i++) {
            /* A fountain in a pond is part of the pond. */
            if (work->wet[i] == WET_BY_COAST ||
                (work->out->forms[i] != WATER_NONE && work->out->forms[i] <= form))
                continue;
            work->out->forms[i] = (uint8_t)form;
            work->out->levels_m[i] = level;
            work->out->depths_m[i] = (uint8_t)kind.depth_m;
        }
    }
    return true;
}

/* The segments of rivers' lines near the grid, and for each the stations at its ends. */
typedef struct {
    GArray *segments, *ends;
} reaches;

typedef struct {
    float from_m, to_m, radius;
    uint8_t depth_m;
} reach_ends;

static bool add_reaches(const drawing *work, reaches *found, const feature *line, water_kind kind,
                        column_box area, error *err)
{
    g_autoptr(GArray) touching = g_array_new(FALSE, FALSE, sizeof(segment));
    segments_add(touching, line->parts, area);
    if (touching->len == 0)
        return true;
    g_autoptr(cache_entry) held = river_profile_of(line, work->world, work->inputs, err);
    const river_profile *profile = held ? cache_value(held) : NULL;
    float radius = (float)water_radius(kind, work->inputs->frame);
    for (size_t i = 1; profile && i < profile->count; i++) {
        river_station from = profile->stations[i - 1], to = profile->stations[i];
        if (points_equal(from.at, to.at) || !segment_touches((segment){from.at, to.at}, area))
            continue;
        g_array_append_vals(found->segments, &(segment){from.at, to.at}, 1);
        g_array_append_vals(found->ends,
                            &(reach_ends){from.level_m, to.level_m, radius, (uint8_t)kind.depth_m}, 1);
    }
    return held != NULL;
}

typedef enum { MAIN_RIVERS, ALL_RIVERS, OPEN_RIVERS } river_choice;

static bool find_reaches(const drawing *work, reaches *found, river_choice choice, int reach, error *err)
{
    column_box area = box_grown(grid_area(work->cells), reach);
    g_autoptr(feature_list) near = osm_find(work->inputs->mapped, area, THEME_WATER, err);
    g_array_set_size(found->segments, 0);
    g_array_set_size(found->ends, 0);
    for (size_t i = 0; near && i < near->count; i++) {
        const feature *line = &near->items[i];
        water_kind kind =
            line->shape == SHAPE_LINE ? water_kind_of(work->inputs->sheet, line) : (water_kind){0};
        bool is_wanted = choice == MAIN_RIVERS ? kind.width_m >= LEAST_MAIN_RIVER_M
                                               : choice == ALL_RIVERS || !kind.is_covered;
        if (kind.form == WATER_RIVER && is_wanted && !add_reaches(work, found, line, kind, area, err))
            return false;
    }
    return near != NULL;
}

static bool lacks_level(const mapped_water *water, size_t i)
{
    return water->forms[i] == WATER_RIVER && isnan(water->levels_m[i]);
}

static column_box rivers_without_level(const drawing *work)
{
    column_box box = NOWHERE;
    size_t count = field_count(work->cells.size);
    if (!work->out->forms || !memchr(work->out->forms, WATER_RIVER, count))
        return box;
    for (int z = 0, i = 0; z < work->cells.size.height; z++) {
        for (int x = 0; x < work->cells.size.width; x++, i++) {
            column_pos at = {work->cells.x + x, work->cells.z + z};
            box = lacks_level(work->out, (size_t)i) ? box_union(box, (column_box){at, at}) : box;
        }
    }
    return box;
}

/* Each column takes the level of the nearest point on a line, which makes a river level from bank to bank. */
static bool follow_lines(const drawing *work, reaches *found, river_choice choice, int reach, error *err)
{
    column_box open = rivers_without_level(work);
    if (box_is_empty(open))
        return true;
    if (!find_reaches(work, found, choice, reach + 1, err))
        return false;
    grid part = grid_over(open, 1);
    g_autofree nearest_segment *nearest =
        segments_nearest((segment_search){found->segments, reach, false}, part);
    const nearest_segment *next = nearest;
    for (int32_t z = open.min.z; z <= open.max.z; z++) {
        size_t first = grid_index(work->cells, (column_pos){open.min.x, z});
        for (size_t i = first; i < first + (size_t)part.size.width; i++, next++) {
            if (!lacks_level(work->out, i) || next->index < 0)
                continue;
            reach_ends ends = g_array_index(found->ends, reach_ends, next->index);
            work->out->levels_m[i] = mix(ends.from_m, ends.to_m, next->share);
        }
    }
    return true;
}

static void draw_channels(const drawing *work, const reaches *found)
{
    make_room(work);
    g_autofree float *distances = field_new(work->cells.size, INFINITY);
    for (size_t i = 0; i < field_count(work->cells.size); i++)
        distances[i] = work->out->forms[i] || (work->wet[i] &&
                                               !(work->out->is_near_outline && work->out->is_near_outline[i]))
                           ? 0
                           : distances[i];
    for (guint n = 0; n < found->segments->len; n++) {
        segment piece = g_array_index(found->segments, segment, n);
        reach_ends ends = g_array_index(found->ends, reach_ends, n);
        column_box near = grid_cells_near(work->cells, piece.from, piece.to, ends.radius);
        for (int z = near.min.z; z <= near.max.z; z++) {
            for (int x = near.min.x; x <= near.max.x; x++) {
                map_point centre = grid_centre(work->cells, x, z);
                double share = segment_share(piece.from, piece.to, centre);
                float distance = (float)point_distance(centre, point_between(piece.from, piece.to, share));
                size_t i = (size_t)z * work->cells.size.width + x;
                if (distance > ends.radius || distance >= distances[i])
                    continue;
                distances[i] = distance;
                work->out->forms[i] = WATER_RIVER;
                work->out->levels_m[i] = mix(ends.from_m, ends.to_m, (float)share);
                work->out->depths_m[i] = ends.depth_m;
            }
        }
    }
}

static bool draw_rivers(const drawing *work, error *err)
{
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(segment));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(reach_ends));
    reaches found = {segments, ends};
    if (!follow_lines(work, &found, MAIN_RIVERS, MAIN_RIVER_REACH, err) ||
        !follow_lines(work, &found, ALL_RIVERS, STREAM_REACH, err))
        return false;
    if (!find_reaches(work, &found, OPEN_RIVERS, water_line_reach(work->inputs->frame), err))
        return false;
    if (segments->len > 0)
        draw_channels(work, &found);
    return true;
}

static void mark_with_islands(const drawing *work, uint8_t *marks, grid cells, const feature_list *near)
{
    for (const feature *next = near->items; next < near->items + near->count; next++) {
        if (next->shape != SHAPE_AREA || !water_is_open(water_kind_of(work->inputs->sheet, next)))
            continue;
        for (const polyline *ring = next->parts; ring < next->parts + next->part_count; ring++) {
            if (!ring->is_hole)
                marks_draw(marks, cells, &(feature){.shape = SHAPE_AREA, .parts = ring, .part_count = 1}, 0,
                           1);
        }
    }
}

static bool mark_near_outlines(const drawing *work, const feature_list *near, error *err)
{
    grid coarse = grid_over(box_grown(grid_area(work->cells), OUTLINE_CELLS * OUTLINE_STEP), OUTLINE_STEP);
    g_autofree uint8_t *is_water = g_malloc0(field_count(coarse.size));
    g_autoptr(feature_list) wholes = osm_find_outlines(work->inputs->mapped, grid_area(coarse), err);
    if (!wholes)
        return false;
    mark_with_islands(work, is_water, coarse, near);
    mark_with_islands(work, is_water, coarse, wholes);
    if (!memchr(is_water, 1, field_count(coarse.size)))
        return true;
    g_autofree float *distances = field_distance(is_water, 1, coarse.size, OUTLINE_CELLS);
    uint8_t *marks = work->out->is_near_outline = grid_pick_bytes(coarse, distances, work->cells);
    for (size_t i = 0, count = field_count(work->cells.size); i < count; i++)
        marks[i] = marks[i] < OUTLINE_CELLS;
    return true;
}

static void draw_shores_of(const drawing *work, const feature_list *near, water_form form)
{
    for (const feature *next = near->items; next < near->items + near->count; next++) {
        water_kind kind = water_kind_of(work->inputs->sheet, next);
        if (kind.form != form)
            continue;
        work->out->shores = work->out->shores ? work->out->shores : g_malloc0(field_count(work->cells.size));
        marks_draw(work->out->shores, work->cells, next, water_radius(kind, work->inputs->frame),
                   (uint8_t)form);
    }
}

static bool draw_shores(const drawing *work, column_box area, error *err)
{
    if (!work->out->forms && bytes_are_all(work->wet, field_count(work->cells.size), DRY))
        return true;
    g_autoptr(feature_list) near =
        osm_find(work->inputs->mapped, area, THEME_LAND | THEME_LINE | THEME_WAY, err);
    if (!near)
        return false;
    /* Most of what is mapped is no shore, and is spared the rules. */
    g_autofree feature *likely = g_new(feature, near->count);
    feature_list shores = {likely, 0};
    for (size_t i = 0; i < near->count; i++) {
        if (tag_value(near->items[i].tags, "man_made") || tag_value(near->items[i].tags, "natural"))
            likely[shores.count++] = near->items[i];
    }
    for (water_form form = WATER_BEACH; form >= WATER_PIER; form--)
        draw_shores_of(work, &shores, form);
    return true;
}

bool mapped_water_draw(mapped_water *out, const uint8_t *wet, const atlas *world, const atlas_inputs *inputs,
                       grid cells, error *err)
{
    drawing work = {out, wet, world, inputs, cells};
    int reach = MAX(water_line_reach(inputs->frame), (OUTLINE_CELLS + 1) * OUTLINE_STEP);
    column_box area = box_grown(grid_area(cells), reach);
    g_autoptr(feature_list) water = osm_find(inputs->mapped, area, THEME_WATER | THEME_LAND, err);
    if (!water)
        return false;
    for (const feature *next = water->items; next < water->items + water->count; next++) {
        water_kind kind = next->shape == SHAPE_AREA ? water_kind_of(inputs->sheet, next) : (water_kind){0};
        if (kind.form >= WATER_LAKE && kind.form <= WATER_POOL && !kind.is_covered &&
            !draw_area(&work, next, kind, err))
            return false;
    }
    return (!memchr(wet, WET_BY_RASTERS, field_count(cells.size)) || mark_near_outlines(&work, water, err)) &&
           draw_rivers(&work, err) && draw_shores(&work, area, err);
}

void mapped_water_clear(mapped_water *water)
{
    g_free(water->forms);
    g_free(water->levels_m);
    g_free(water->depths_m);
    g_free(water->shores);
    g_free(water->is_near_outline);
}

bool mapped_water_stamp(const atlas *world, const atlas_inputs *inputs, column_box area, input_stamp *stamp,
                        error *err)
{
    g_autoptr(feature_list) near =
        osm_find(inputs->mapped, box_grown(area, MAIN_RIVER_REACH + 1), THEME_WATER, err);
    if (!near || near->count == 0)
        return near != NULL;
    column_box reach = area;
    for (const feature *next = near->items; next < near->items + near->count; next++)
        reach = box_union(
            reach, box_grown(next->whole_box, next->shape == SHAPE_LINE ? UPSTREAM_REACH : POND_BLOCKS));
    uint64_t mapped;
    if (!osm_stamp(inputs->mapped, reach, THEME_WATER | THEME_COAST, &mapped, err))
        return false;
    stamp->given = hash_mix(stamp->given, mapped);
    sources_stamp(inputs->all, ROLE_ELEVATION, reach, 1, stamp);
    stamp->derived = hash_mix(stamp->derived, world->stamp);
    return true;
}
