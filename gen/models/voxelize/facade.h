/* Choosing the blocks of a model: few kinds, close to its colours, in calm patches. */
#pragma once
#include "gen/models/voxelize/surface.h"
#include "gen/models/voxels.h"

typedef struct {
    block_state block;
    bool glass;
    /* How much nearer in Oklab it must be than a plainer block: a busy or telling texture has to earn its
     * place. */
    float handicap;
} building_block;

/* None of them falls, melts, glows, weathers or dies. */
extern const building_block building_blocks[];
extern const size_t building_block_count;

voxels *facade_blocks(const surface *found);
