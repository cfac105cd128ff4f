#include "gen/terrain/site.h"

#include "core/wide.h"
#include "gen/field/noise.h"

enum { COLUMNS = TILE_SIDE * TILE_SIDE, SEED_PATCHES = 21, SEED_GRAIN };

/* Takes the sensor's noise out of fine imagery. The outermost columns stay as they are. */
WIDE_LOOPS static float *blurred(const float *values)
{
    g_autofree float *across = g_new(float, COLUMNS);
    float *result = g_new(float, COLUMNS);
    across[0] = values[0];
    across[COLUMNS - 1] = values[COLUMNS - 1];
    for (size_t i = 1; i < COLUMNS - 1; i++)
        across[i] = values[i - 1] + 2 * values[i] + values[i + 1];
    memcpy(result, values, TILE_SIDE * sizeof(float));
    memcpy(result + COLUMNS - TILE_SIDE, values + COLUMNS - TILE_SIDE, TILE_SIDE * sizeof(float));
    for (size_t i = TILE_SIDE; i < COLUMNS - TILE_SIDE; i++)
        result[i] = (across[i - TILE_SIDE] + 2 * across[i] + across[i + TILE_SIDE]) / 16;
    return result;
}

/* Sampled every `step` columns and interpolated, since it is needed everywhere. */
static inline float *noise_over(grid cells, uint64_t seed, int size_bits, int step)
{
    _Static_assert(TILE_APRON % 8 == 0, "samples fall on the same columns in every tile");
    size_t side = (size_t)TILE_SIDE / step + 1;
    g_autofree float *rows = g_new0(float, side *TILE_SIDE);
    for (size_t row = 0; row < side; row++) {
        int32_t z = cells.z + (int32_t)row * step;
        float left = noise_at(seed, cells.x, z, size_bits);
        for (int x = 0; x < TILE_SIDE; x += step) {
            float right = noise_at(seed, cells.x + x + step, z, size_bits);
            for (int n = 0; n < step; n++)
                rows[row * TILE_SIDE + x + n] = mix(left, right, (float)n / (float)step);
            left = right;
        }
    }
    float *values = g_new(float, COLUMNS);
    for (int z = 0; z < TILE_SIDE; z++) {
        const float *above = rows + (size_t)(z / step) * TILE_SIDE;
        for (int x = 0; x < TILE_SIDE; x++)
            values[z * TILE_SIDE + x] = mix(above[x], above[x + TILE_SIDE], (float)(z % step) / (float)step);
    }
    return values;
}

WIDE_LOOPS static float *slopes_of(const float *heights, float block_m)
{
    float *slopes = g_new0(float, COLUMNS);
    for (size_t i = TILE_SIDE; i < COLUMNS - TILE_SIDE; i++) {
        float across = heights[i + 1] - heights[i - 1],
              down = heights[i + TILE_SIDE] - heights[i - TILE_SIDE];
        slopes[i] = sqrtf(across * across + down * down) / (2 * block_m);
    }
    return slopes;
}

/* NDVI, or without infrared the excess of green; the numbers are where each begins and where it is lush. */
WIDE_LOOPS static void judge_colours(const terrain *land, float *restrict greenness, uint32_t *restrict tones)
{
    const float *reds = land->colours[CHANNEL_RED], *greens = land->colours[CHANNEL_GREEN],
                *blues = land->colours[CHANNEL_BLUE], *infrareds = land->colours[CHANNEL_INFRARED],
                *grain = land->grain;
    for (size_t i = 0; i < COLUMNS; i++) {
        float red = reds[i], green = greens[i], blue = blues[i], infrared = infrareds[i];
        float by_infrared = ((infrared - red) / (infrared + red + 1) - 0.17F) / 0.17F;
        float by_green = ((2 * green - red - blue) / (red + green + blue + 30) - 0.055F) / 0.08F;
        greenness[i] = !isnan(infrared) ? by_infrared : !isnan(red) ? by_green : 0;
    }
    for (size_t i = 0; i < COLUMNS; i++)
        tones[i] = ground_tone(reds[i], greens[i], blues[i], grain_gain(grain[i]));
}

void terrain_prepare(terrain *land, const band_set *tile, const plan_inputs *inputs)
{
    *land = (terrain){.inputs = inputs, .tile = tile, .block_m = (float)geo_metres(inputs->frame, 1)};
    land->region = climate_at(inputs->origin);
    for (int c = 0; c < COLOUR_CHANNELS; c++)
        land->colours[c] = blurred(band_of(tile, LAYER_RED + c));
    land->patches = noise_over(tile->cells, SEED_PATCHES, 5, 8);
    land->grain = noise_over(tile->cells, SEED_GRAIN, 2, 4);
    land->slopes = slopes_of(band_of(tile, LAYER_ELEVATION), land->block_m);
    land->greenness = g_new(float, COLUMNS);
    land->tones = g_new(uint32_t, COLUMNS);
    judge_colours(land, land->greenness, land->tones);
}

void terrain_clear(terrain *land)
{
    for (int c = 0; c < COLOUR_CHANNELS; c++)
        g_free(land->colours[c]);
    g_free(land->patches);
    g_free(land->grain);
    g_free(land->slopes);
    g_free(land->greenness);
    g_free(land->tones);
}
