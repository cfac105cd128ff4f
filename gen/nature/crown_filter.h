/* A small convolutional filter that tells the middles of crowns from lawns, roofs and shadows, in imagery
 * resampled to about a metre. tools/crown-filter.py learns its weights. */
#pragma once
#include "gen/field/field.h"

enum {
    CROWN_INPUTS = 5,
    CROWN_CHANNELS = 12,
    CROWN_WEIGHTS = (1 + 4 * 4 * CROWN_INPUTS + 3 * (1 + 3 * 3 * CROWN_CHANNELS) + 1) * CROWN_CHANNELS + 1,
    CROWN_HALO = 9, /* pixels on each side that get no score */
};

/* Without and with infrared, in 1,024ths. */
extern const int16_t crown_weights[2][CROWN_WEIGHTS];

/* One score for each 2 x 2 pixels within the halo; above 0 is a crown. The bands are red, green, blue and
 * infrared, and both sides of `size` are even. The caller frees the result. */
float *crown_scores(float *const bands[4], const uint8_t *is_known, field_size size, bool uses_infrared);
