#include "gen/layers/land_heights.h"

#include "core/wide.h"
#include "gen/field/runs.h"
#include "gen/layers/atlas_sample.h"
#include "gen/layers/coast.h"
#include "gen/layers/towers.h"

/* A coarse pixel on the shore takes in the hill behind it, over about this much. */
#define BLUR_PIXELS 0.8F

#define LEAST_DRY_M 0.6F

enum { DISTANCE_STEP = 4 };

/* One value of each for every cell. */
typedef struct {
    const float *to_coast_m, *say;
    const uint8_t *flags;
    float sea_m;
} seaside;

/* Fine heights show the shore, and only have to stay dry. */
static void keep_dry(float *heights, const seaside *near, size_t from, size_t end)
{
    for (size_t i = from; i < end; i++) {
        if (heights[i] < near->sea_m && (near->flags[i] & (NEAR_SEA | NEAR_POLDER)) == NEAR_SEA)
            heights[i] = mix(heights[i], near->sea_m + LEAST_DRY_M, near->say[i]);
    }
}

WIDE_LOOPS static void level_with_quay(float *restrict heights, seaside near, float pixel_m, size_t from,
                                       size_t end)
{
    float quay = near.sea_m + QUAY_M, blur_m = MIN(BLUR_PIXELS * pixel_m, 0.9F * COAST_DISTANCES_M);
    for (size_t i = from; i < end; i++) {
        float height = heights[i], to_coast_m = near.to_coast_m[i];
        float lowered = mix(quay, height, smooth_step(to_coast_m / blur_m));
        float if_high = to_coast_m >= COAST_DISTANCES_M ? height : lowered;
        float if_low = near.flags[i] & NEAR_POLDER ? height : quay;
        heights[i] = mix(height, height > quay ? if_high : if_low, near.say[i]);
    }
}

static bool meet_the_sea(blend *ground, const atlas *world, const atlas_inputs *inputs, grid cells,
                         error *err)
{
    grid coarse = grid_over(box_grown(grid_area(cells), DISTANCE_STEP), DISTANCE_STEP);
    g_autofree float *distances_m = coast_distances_m(inputs, coarse, err);
    if (!distances_m)
        return false;
    g_autofree float *say = atlas_sample_over(world, ATLAS_COAST_SAY, coarse);
    for (size_t i = 0; i < field_count(coarse.size); i++)
        say[i] = smooth_step(say[i]);

    g_autofree float *to_coast_m = grid_resample(coarse, distances_m, cells);
    g_autofree float *weights = grid_resample(coarse, say, cells);
    g_autofree uint8_t *flags = atlas_flags_over(world, cells);
    seaside near = {to_coast_m, weights, flags, atlas_sea_m(inputs)};
    size_t count = field_count(cells.size);
    for (size_t i = 0, end, source_end = 0; i < count; i = end) {
        source_end = i < source_end ? source_end : run_end(ground->winners, i, count);
        end = run_end(ground->labels, i, source_end);
        float pixel_m = heights_pixel_m(ground, inputs, i);
        if (pixel_m < COARSE_PIXEL_M)
            keep_dry(ground->values[CHANNEL_VALUE], &near, i, end);
        else
            level_with_quay(ground->values[CHANNEL_VALUE], near, pixel_m, i, end);
    }
    return true;
}

bool land_heights_correct(blend *ground, const atlas *world, const atlas_inputs *inputs,
                          const feature_list *buildings, grid cells, error *err)
{
    return towers_remove(ground->values[CHANNEL_VALUE], cells, buildings, world, inputs, err) &&
           (coast_say_in(world, box_grown(grid_area(cells), 2 * DISTANCE_STEP)) == SAY_NOWHERE ||
            meet_the_sea(ground, world, inputs, cells, err));
}
