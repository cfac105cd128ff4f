#include "gen/field/noise.h"

#include "core/hash.h"
#include "gen/field/field.h"

static inline float step_to(noise_walk *walk, int64_t x, int64_t z)
{
    /* Turned by about 27 degrees, so that its lattice does not show along the blocks. */
    int64_t u = 2 * x + z, v = 2 * z - x;
    int bits = walk->size_bits + 1;
    int64_t mask = ((int64_t)1 << bits) - 1;
    float unit = 1.0F / (float)(mask + 1);
    float across = smooth_step((float)(u & mask) * unit), down = smooth_step((float)(v & mask) * unit);
    int32_t column = (int32_t)(u >> bits), row = (int32_t)(v >> bits);
    float *corners = walk->corners;
    if (!walk->has_begun || column != walk->column || row != walk->row) {
        for (int i = 0; i < 4; i++)
            corners[i] = hash_fraction(hash_xz(walk->seed, column + (i & 1), row + (i >> 1)));
        walk->has_begun = true;
        walk->column = column;
        walk->row = row;
    }
    return 2 * mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across), down) - 1;
}

float noise_walk_to(noise_walk *walk, int64_t x, int64_t z)
{
    return step_to(walk, x, z);
}

float noise_at(uint64_t seed, int64_t x, int64_t z, int size_bits)
{
    return step_to(&(noise_walk){.seed = seed, .size_bits = size_bits}, x, z);
}
