/* The columns of one chunk on which a building has the same stack of spans, which are painted together. */
#pragma once
#include "gen/buildings/building.h"

typedef struct {
    uint32_t stack;
    span_list spans;
    uint16_t number;
    uint8_t first_z, last_z; /* within the chunk */
} patch;

typedef struct {
    chunk *blocks;
    uint16_t numbers[CHUNK_COLUMNS]; /* of each column's patch, from 1; 0 outside the building */
    int count;
    patch items[CHUNK_COLUMNS];
} patchwork;

void patchwork_find(patchwork *out, const building *house, chunk *blocks);
/* Ignores what lies above or below the world. */
void patch_fill(const patchwork *all, const patch *own, int from_y, int to_y, block_state block);
