#include "gen/design/design.h"

#include <math.h>

#include "gen/generator_state.h"

enum { MOST_AREAS = 1024 };

design_overlay *generator_overlay(const generator *gen)
{
    return layers_overlay(gen->stack);
}

/* One that came after the shape was fitted may stand in plans that do not have the shape in their key. */
static bool moves_later_model(generator *gen, earth_patch patch)
{
    if (box_is_empty(patch.changed))
        return false;
    column_box moved = models_extent(gen->placed, patch.changed);
    return !box_contains(patch.influence, moved.min) || !box_contains(patch.influence, moved.max);
}

GArray *generator_set_earthworks(generator *gen, earthworks *works)
{
    g_autoptr(earthworks) old = overlay_earthworks(generator_overlay(gen));
    g_autoptr(GArray) patches = earthworks_difference(old, works);
    overlay_replace(generator_overlay(gen), works);
    GArray *areas = g_array_new(FALSE, FALSE, sizeof(column_box));
    for (guint i = 0; i < patches->len; i++) {
        if (moves_later_model(gen, g_array_index(patches, earth_patch, i)))
            cache_forget_all(gen->plans);
        column_box area = g_array_index(patches, earth_patch, i).influence;
        if (areas->len == MOST_AREAS)
            g_array_index(areas, column_box, MOST_AREAS - 1) =
                box_union(g_array_index(areas, column_box, MOST_AREAS - 1), area);
        else /* A model may have come since the shape was fitted. */
            g_array_append_vals(areas, (column_box[]){models_extent(gen->placed, area)}, 1);
    }
    return areas;
}

static void copy_beds(const ground_tile *tile, column_box part, grid cells, float *ground_m, float *water_m)
{
    for (int32_t z = part.min.z; z <= part.max.z; z++) {
        column_pos first = {part.min.x, z};
        size_t from = grid_index(tile->cells, first), to = grid_index(cells, first);
        for (int32_t x = part.min.x; x <= part.max.x; x++, from++, to++) {
            ground_m[to] = bed_m(tile->elevations_m[from], tile->depths_m ? tile->depths_m[from] : 0,
                                 tile->covers[from]);
            if (water_m)
                water_m[to] = landcover_is_water(tile->covers[from]) ? tile->elevations_m[from] : NAN;
        }
    }
}

bool generator_earth(generator *gen, const earthworks *works, earth_stage stage, grid cells, float *ground_m,
                     float *water_m, error *err)
{
    column_box area = grid_area(cells);
    tile_pos first = tile_of_column(area.min), last = tile_of_column(area.max);
    for (tile_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            g_autoptr(cache_entry) held = layers_natural_ground(gen->stack, pos, err);
            if (!held)
                return false;
            copy_beds(cache_value(held), box_intersection(area, box_of_square(pos.x, pos.z, TILE_SIZE)),
                      cells, ground_m, water_m);
        }
    }
    if (works)
        earthworks_apply(works, stage, cells, ground_m, NULL);
    return true;
}

bool generator_heights(generator *gen, column_pos at, ground_heights *out, error *err)
{
    g_autoptr(cache_entry) natural = layers_natural_ground(gen->stack, tile_of_column(at), err);
    g_autoptr(cache_entry) designed = natural ? layers_ground(gen->stack, tile_of_column(at), err) : NULL;
    if (!designed)
        return false;
    const ground_tile *before = cache_value(natural), *after = cache_value(designed);
    size_t i = grid_index(before->cells, at);
    *out = (ground_heights){before->elevations_m[i], after->elevations_m[i]};
    return true;
}

bool generator_volumes(generator *gen, const earthworks *before, const earthworks *after, earth_volumes *out,
                       error *err)
{
    double column_m2 = pow(geo_metres(gen->frame, 1), 2);
    const field_size patch = {PATCH_SIZE, PATCH_SIZE};
    g_autofree float *old_m = g_new0(float, field_count(patch)), *new_m = g_new0(float, field_count(patch));
    g_autoptr(GArray) boxes = earthworks_changed_boxes(before, after);
    *out = (earth_volumes){0};
    for (guint n = 0; n < boxes->len; n++) {
        grid cells = grid_over(g_array_index(boxes, column_box, n), 1);
        if (!generator_earth(gen, before, STAGE_COUNT, cells, old_m, NULL, err) ||
            !generator_earth(gen, after, STAGE_COUNT, cells, new_m, NULL, err))
            return false;
        for (size_t i = 0; i < field_count(cells.size); i++) {
            out->fill_m3 += MAX(new_m[i] - old_m[i], 0) * column_m2;
            out->cut_m3 += MAX(old_m[i] - new_m[i], 0) * column_m2;
        }
    }
    return true;
}
