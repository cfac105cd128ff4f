#include "gen/nature/crown_filter.h"

#include <glib.h>
#include <string.h>

typedef float quad __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));

_Static_assert(CROWN_CHANNELS == 3 * 4, "a cell's channels are three quads");

typedef struct {
    float *values; /* cell by cell, each with all its channels */
    field_size size;
    int channels;
} planes;

typedef struct {
    int side, stride, dilation;
} stage;

static planes inputs_of(float *const bands[4], const uint8_t *is_known, field_size size, bool uses_infrared)
{
    planes made = {g_new0(float, field_count(size) * CROWN_INPUTS), size, CROWN_INPUTS};
    for (size_t i = 0; i < field_count(size); i++) {
        if (!is_known[i])
            continue;
        float red = bands[0][i], green = bands[1][i], blue = bands[2][i], infrared = bands[3][i];
        float total = red + green + blue + 30, *out = made.values + i * CROWN_INPUTS;
        out[0] = total / 150 - 2.2F;
        out[1] = 10 * (2 * green - red - blue) / total;
        out[2] = 10 * (red - blue) / total;
        if (uses_infrared && infrared >= 0) {
            out[3] = 4 * (infrared - red) / (infrared + red + 1);
            out[4] = infrared / 50 - 2.8F;
        }
    }
    return made;
}

/* Two cells side by side, which share the loading of the weights. */
static void convolve_pair(const planes *in, const float *corner, size_t to_second, stage how,
                          const quad *weights, float out[2 * CROWN_CHANNELS])
{
    quad a0 = weights[0], a1 = weights[1], a2 = weights[2], b0 = a0, b1 = a1, b2 = a2;
    for (int z = 0; z < how.side; z++) {
        for (int x = 0; x < how.side; x++) {
            const float *cell = corner + ((size_t)z * in->size.width + x) * how.dilation * in->channels;
            for (int c = 0; c < in->channels; c++) {
                weights += 3;
                quad w0 = weights[0], w1 = weights[1], w2 = weights[2];
                float a = cell[c], b = cell[c + to_second];
                a0 += w0 * a;
                a1 += w1 * a;
                a2 += w2 * a;
                b0 += w0 * b;
                b1 += w1 * b;
                b2 += w2 * b;
            }
        }
    }
    memcpy(out, (const quad[]){a0, a1, a2, b0, b1, b2}, 6 * sizeof(quad));
    for (int c = 0; c < 2 * CROWN_CHANNELS; c++)
        out[c] = out[c] > 0 ? out[c] : 0;
}

/* Frees its input. */
static planes convolve(planes in, stage how, const float *weights)
{
    int span = (how.side - 1) * how.dilation + 1;
    field_size size = {(in.size.width - span) / how.stride + 1, (in.size.height - span) / how.stride + 1};
    planes out = {g_new0(float, field_count(size) * CROWN_CHANNELS), size, CROWN_CHANNELS};
    size_t step = (size_t)how.stride * in.channels;
    for (size_t z = 0; z < (size_t)size.height; z++) {
        for (int pair = 0; pair < size.width; pair += 2) {
            size_t x = (size_t)MIN(pair, size.width - 2);
            convolve_pair(&in, in.values + (z * in.size.width + x) * step, step, how, (const quad *)weights,
                          out.values + (z * size.width + x) * CROWN_CHANNELS);
        }
    }
    g_free(in.values);
    return out;
}

float *crown_scores(float *const bands[4], const uint8_t *is_known, field_size size, bool uses_infrared)
{
    static const stage stages[] = {{4, 2, 1}, {3, 1, 1}, {3, 1, 2}, {3, 1, 1}};
    g_autofree float *weights = g_new(float, CROWN_WEIGHTS);
    for (int i = 0; i < CROWN_WEIGHTS; i++)
        weights[i] = (float)crown_weights[uses_infrared][i] / 1024;

    const float *next = weights;
    planes seen = inputs_of(bands, is_known, size, uses_infrared);
    for (size_t n = 0; n < G_N_ELEMENTS(stages); n++) {
        int count = (1 + stages[n].side * stages[n].side * seen.channels) * CROWN_CHANNELS;
        seen = convolve(seen, stages[n], next);
        next += count;
    }
    float *scores = field_new(seen.size, next[0]);
    for (size_t i = 0; i < field_count(seen.size); i++) {
        for (int c = 0; c < CROWN_CHANNELS; c++)
            scores[i] += next[1 + c] * seen.values[i * CROWN_CHANNELS + c];
    }
    g_free(seen.values);
    return scores;
}
