/* The atlas at the middle column of every cell of a grid. The caller frees the results. */
#pragma once
#include "gen/field/resample.h"
#include "gen/layers/atlas.h"

/* As `atlas_sample`. */
float *atlas_sample_over(const atlas *world, atlas_band band, grid cells);

static inline uint8_t *atlas_flags_over(const atlas *world, grid cells)
{
    return grid_pick_bytes(world->cells, band_of(world, ATLAS_FLAGS), cells);
}
