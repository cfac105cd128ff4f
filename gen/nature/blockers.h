/* The columns on which nothing may grow, one bit each, over the grid of a tile. */
#pragma once
#include "gen/layers/tile.h"

enum { BLOCKER_WORD_BITS = 64, BLOCKER_WORDS = TILE_SIDE * TILE_SIDE / BLOCKER_WORD_BITS };

_Static_assert(TILE_SIDE *TILE_SIDE % BLOCKER_WORD_BITS == 0, "the words hold every column");

typedef struct {
    column_pos corner;
    uint64_t words[BLOCKER_WORDS];
} blockers;

/* `cell` counts the grid's columns row by row. */
static inline void blockers_mark(blockers *mask, size_t cell, bool is_blocked)
{
    mask->words[cell / BLOCKER_WORD_BITS] |= (uint64_t)is_blocked << cell % BLOCKER_WORD_BITS;
}

static inline bool blockers_hold(const blockers *mask, size_t cell)
{
    return mask->words[cell / BLOCKER_WORD_BITS] >> cell % BLOCKER_WORD_BITS & 1;
}

/* All that lies outside the grid is blocked. */
static inline bool blockers_at(const blockers *mask, column_pos at)
{
    uint32_t x = (uint32_t)at.x - (uint32_t)mask->corner.x, z = (uint32_t)at.z - (uint32_t)mask->corner.z;
    return x >= TILE_SIDE || z >= TILE_SIDE || blockers_hold(mask, (size_t)z * TILE_SIDE + x);
}
