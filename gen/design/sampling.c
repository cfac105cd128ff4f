#include "gen/design/sampling.h"

#include "gen/field/outline.h"
#include "gen/generator_state.h"
#include "gen/overview/overview.h"

/* An area of more columns is taken from the overview, if its pixels are coarse enough. */
#define MOST_FINE_COLUMNS 25e6

enum { FINEST_OVERVIEW_STEP = 4 };

static float *fine_elevations(generator *gen, grid cells, error *err)
{
    column_box area = grid_area(cells);
    g_autofree float *values = g_new(float, field_count(cells.size));
    tile_pos first = tile_of_column(area.min), last = tile_of_column(area.max);
    for (tile_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            g_autoptr(cache_entry) held = layers_ground(gen->stack, pos, err);
            if (!held)
                return NULL;
            const ground_tile *tile = cache_value(held);
            column_box part = box_intersection(area, box_of_square(pos.x, pos.z, TILE_SIZE));
            for (column_pos at = part.min; at.z <= part.max.z; at.z++)
                memcpy(values + grid_index(cells, at), tile->elevations_m + grid_index(tile->cells, at),
                       (size_t)box_width(part) * sizeof(float));
        }
    }
    return g_steal_pointer(&values);
}

static float *coarse_elevations(generator *gen, grid cells, error *err)
{
    g_auto(overview_samples) samples = {0};
    return overview_sample(gen, cells, SAMPLE_GROUND, &samples, err) ? g_steal_pointer(&samples.elevation_m)
                                                                     : NULL;
}

/* In cells, counted from the middle of cell 0. */
static map_point cell_place(const placed_heights *out, int step, int x, int z)
{
    return (map_point){(out->corner.x + (x + 0.5) * out->pixel_across) / step - 0.5,
                       (out->corner.z + (z + 0.5) * out->pixel_down) / step - 0.5};
}

static bool sample_part(generator *gen, placed_heights *out, int step, column_box pixels, error *err)
{
    column_pos first = column_of_point(cell_place(out, step, pixels.min.x, pixels.min.z)),
               last = column_of_point(cell_place(out, step, pixels.max.x, pixels.max.z));
    grid cells = {first.x, first.z, step, {last.x - first.x + 2, last.z - first.z + 2}};
    g_autofree float *values = (step == 1 ? fine_elevations : coarse_elevations)(gen, cells, err);
    for (int z = pixels.min.z; values && z <= pixels.max.z; z++) {
        for (int x = pixels.min.x; x <= pixels.max.x; x++) {
            map_point place = cell_place(out, step, x, z);
            column_pos cell = column_of_point(place);
            const float *upper = values + (size_t)(cell.z - first.z) * cells.size.width + (cell.x - first.x),
                        *lower = upper + cells.size.width;
            float share = (float)(place.x - cell.x);
            out->elevations_m[(size_t)z * out->size.width + x] = mix(
                mix(upper[0], upper[1], share), mix(lower[0], lower[1], share), (float)(place.z - cell.z));
        }
    }
    return values != NULL;
}

bool generator_sample_heights(generator *gen, placed_heights *out, sampling_progress *report, void *context,
                              error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(gen), NULL);
    double pixel = out->pixel_across;
    bool is_far =
        pixel >= FINEST_OVERVIEW_STEP && (double)field_count(out->size) * pixel * pixel > MOST_FINE_COLUMNS;
    int step = is_far ? 1 << (int)log2(pixel) : 1, side = MAX((int)(TILE_SIZE * step / pixel), 1);
    for (int z = 0; z < out->size.height; z += side) {
        for (int x = 0; x < out->size.width; x += side) {
            column_box pixels = {{x, z},
                                 {MIN(x + side, out->size.width) - 1, MIN(z + side, out->size.height) - 1}};
            if (!report(context, (uint64_t)z, (uint64_t)out->size.height))
                return error_set(err, "stopped");
            if (!sample_part(gen, out, step, pixels, err))
                return false;
        }
    }
    return true;
}
