/* The ground of a chunk as it was planned, with streets laid and without what stands on it. */
#pragma once
#include "gen/generator.h"

typedef struct {
    int16_t y, lowest_beside_y; /* of top blocks */
    bool is_open;               /* neither water nor a building */
} column_ground;

/* Row by row. Blocks. */
bool generator_chunk_ground(generator *gen, chunk_pos pos, column_ground out[CHUNK_COLUMNS], error *err);
