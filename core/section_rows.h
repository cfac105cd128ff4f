/* Reading a section by rows of 16 blocks along x. Rock, air and walls repeat the row below them. */
#pragma once
#include "core/chunk.h"
#include "core/wide.h"

/* Sixteen values along x. */
typedef uint16_t row_vector __attribute__((vector_size(32), aligned(2), may_alias));
typedef uint64_t row_words __attribute__((vector_size(sizeof(row_vector))));

#define ROW(values, at) (*(row_vector *)((values) + (at)))

ALWAYS_INLINE bool row_has_any(const row_vector *row)
{
    row_words all = (row_words)*row;
    return (all[0] | all[1] | all[2] | all[3]) != 0;
}

ALWAYS_INLINE bool row_is_unlike_below(const block_state *row)
{
    row_vector difference = ROW(row, 0) ^ ROW(row, -CHUNK_COLUMNS);
    return row_has_any(&difference);
}

ALWAYS_INLINE uint64_t look_up_four(const uint16_t *table, const block_state *blocks)
{
    uint64_t word = 0;
    for (int i = 0; i < 4; i++)
        word |= (uint64_t)table[blocks[i]] << 16 * (G_BYTE_ORDER == G_LITTLE_ENDIAN ? i : 3 - i);
    return word;
}

/* What `table` has for each block. */
ALWAYS_INLINE void look_up_row(const uint16_t *table, const block_state *row, row_vector *out)
{
    row_vector difference = ROW(row, 0) ^ row[0];
    if (!row_has_any(&difference)) {
        *out = (row_vector){0} + table[row[0]];
        return;
    }
    /* By words, which stay in registers. */
    *out = (row_vector)(row_words){look_up_four(table, row), look_up_four(table, row + 4),
                                   look_up_four(table, row + 8), look_up_four(table, row + 12)};
}
