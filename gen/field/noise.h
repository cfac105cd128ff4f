/* Smooth randomness that depends on position alone. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* From -1 to 1, changing over about 2^`size_bits` units of x and z. */
float noise_at(uint64_t seed, int64_t x, int64_t z, int size_bits);

/* For places that follow each other closely. Start it with its first two fields. */
typedef struct {
    uint64_t seed;
    int size_bits;
    bool has_begun;
    int32_t column, row; /* of the lattice's square in which it was last */
    float corners[4];
} noise_walk;

/* What `noise_at` gives. */
float noise_walk_to(noise_walk *walk, int64_t x, int64_t z);
