/* Reading a section by layers of 16 x 16 blocks. Rock, air and walls repeat from one layer to the next. */
#pragma once
#include "core/chunk.h"
#include "core/wide.h"

/* Sixteen values along x. */
typedef uint16_t row_vector __attribute__((vector_size(32), aligned(2), may_alias));

#define ROW(values, at) (*(row_vector *)((values) + (at)))

ALWAYS_INLINE bool row_has_any(const row_vector *row)
{
    typedef uint64_t words __attribute__((vector_size(sizeof *row)));
    words all = (words)*row;
    return (all[0] | all[1] | all[2] | all[3]) != 0;
}

/* The layer at `y`. `count` gets how many layers from there up are the same. `room` may hold the result. */
ALWAYS_INLINE const block_state *section_layers(const section *part, int y, block_state room[CHUNK_COLUMNS],
                                                int *count)
{
    if (!part->blocks) {
        for (int i = 0; i < CHUNK_COLUMNS; i++)
            room[i] = part->fill;
        *count = CHUNK_SIZE - y;
        return room;
    }
    const block_state *layer = part->blocks + section_index(0, y, 0);
    for (*count = 1; y + *count < CHUNK_SIZE; ++*count) {
        if (memcmp(layer, part->blocks + section_index(0, y + *count, 0), CHUNK_COLUMNS * sizeof *layer) != 0)
            break;
    }
    return layer;
}

/* What `table` has for each block. */
ALWAYS_INLINE void look_up_layer(const uint16_t *table, const block_state *layer, uint16_t *restrict out)
{
    for (int i = 0; i < CHUNK_COLUMNS; i += CHUNK_SIZE) {
        if (row_is_uniform(layer + i)) {
            for (int x = 0; x < CHUNK_SIZE; x++)
                out[i + x] = table[layer[i]];
        } else {
            for (int x = 0; x < CHUNK_SIZE; x++)
                out[i + x] = table[layer[i + x]];
        }
    }
}
