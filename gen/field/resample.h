/* Coarse grids read by the column. */
#pragma once
#include "gen/field/grid.h"

/* Interpolated between the cells' centres, which must surround the column. */
static inline float grid_sample(grid cells, const float *values, column_pos at)
{
    int32_t twice = 2 * cells.step, x = 2 * at.x + 1 - cells.step - cells.x * twice,
            z = 2 * at.z + 1 - cells.step - cells.z * twice;
    const float *first = values + (size_t)(z / twice) * cells.size.width + x / twice,
                *second = first + cells.size.width;
    float across = (float)(x % twice) / (float)twice;
    return mix(mix(first[0], first[1], across), mix(second[0], second[1], across),
               (float)(z % twice) / (float)twice);
}

/* Likewise for the middle column of each cell of another grid, and quicker. The caller frees the result. */
float *grid_resample(grid cells, const float *values, grid wanted);
/* The same with the nearest cell's value, cut to a whole number. Values are from 0 to 255. */
uint8_t *grid_pick_bytes(grid cells, const float *values, grid wanted);
