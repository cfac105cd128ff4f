#include "gen/layers/atlas_sample.h"

#include "core/wide.h"

typedef struct {
    size_t cells[3];
    float weights[3];
} taps;

/* A quadratic B-spline: unlike straight lines between cells, it leaves no facets. */
static inline taps taps_at(int32_t block, int32_t first_cell, int step, int cell_count)
{
    int32_t cell = floor_div(block, step);
    float t = ((float)(block - cell * step) + 0.5F) / (float)step;
    taps out = {.weights = {(1 - t) * (1 - t) / 2, 0.5F + t * (1 - t), t * t / 2}};
    for (int i = 0; i < 3; i++)
        out.cells[i] = (size_t)CLAMP(cell - first_cell + i - 1, 0, cell_count - 1);
    return out;
}

static inline float tapped(const float *row, taps across)
{
    return across.weights[0] * row[across.cells[0]] + across.weights[1] * row[across.cells[1]] +
           across.weights[2] * row[across.cells[2]];
}

float atlas_sample(const atlas *world, atlas_band band, column_pos at)
{
    grid cells = world->cells;
    taps across = taps_at(at.x, cells.x, cells.step, cells.size.width);
    taps down = taps_at(at.z, cells.z, cells.step, cells.size.height);
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += down.weights[i] * tapped(band_of(world, band) + down.cells[i] * cells.size.width, across);
    return sum;
}

WIDE_LOOPS static void add_weighted(float *restrict sums, const float *values, float weight, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * values[i];
}

float *atlas_sample_over(const atlas *world, atlas_band band, grid cells)
{
    grid own = world->cells;
    size_t width = (size_t)cells.size.width;
    g_autofree taps *across = g_new(taps, width);
    for (size_t x = 0; x < width; x++)
        across[x] = taps_at(grid_column(cells, x).x, own.x, own.step, own.size.width);
    /* The last three rows of the atlas, as wide as the grid. */
    g_autofree float *stretched = g_new0(float, 3 * width);
    size_t held[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    float *sums = g_new0(float, field_count(cells.size));
    for (size_t first = 0; first < field_count(cells.size); first += width) {
        taps down = taps_at(grid_column(cells, first).z, own.z, own.step, own.size.height);
        for (int i = 0; i < 3; i++) {
            size_t row = down.cells[i];
            float *values = stretched + row % 3 * width;
            for (size_t x = 0; held[row % 3] != row && x < width; x++)
                values[x] = tapped(band_of(world, band) + row * own.size.width, across[x]);
            held[row % 3] = row;
            add_weighted(sums + first, values, down.weights[i], width);
        }
    }
    return sums;
}

WIDE_LOOPS static bool lacks_weight(const float *weights, size_t count)
{
    int lacking = 0;
    for (size_t i = 0; i < count; i++)
        lacking |= weights[i] < 1;
    return lacking;
}

WIDE_LOOPS static void fade_into(float *restrict heights, const float *weights, const float *others,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float faded = mix(others[i], heights[i], weights[i]);
        heights[i] = weights[i] < 1 ? faded : heights[i];
    }
}

bool atlas_heights(const atlas *world, sources *all, grid cells, blend *out, error *err)
{
    if (!blend_sources(out, all, ROLE_ELEVATION, cells, err))
        return false;
    if (lacks_weight(out->weights, field_count(cells.size))) {
        g_autofree float *surveyed = atlas_sample_over(world, ATLAS_HEIGHT, cells);
        fade_into(out->values[CHANNEL_VALUE], out->weights, surveyed, field_count(cells.size));
    }
    return true;
}
