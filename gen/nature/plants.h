/* What stands on a single column of open ground: grass, flowers, bushes, stones and snow. */
#pragma once
#include "core/chunk.h"

typedef enum {
    PLANT_NONE,
    PLANT_GRASS,
    PLANT_TALL_GRASS,
    PLANT_FERN,
    PLANT_LARGE_FERN,
    PLANT_DANDELION,
    PLANT_DAISY,
    PLANT_BLUET,
    PLANT_POPPY,
    PLANT_CORNFLOWER,
    PLANT_ALLIUM,
    PLANT_RED_TULIP,
    PLANT_PINK_TULIP,
    PLANT_ORANGE_TULIP,
    PLANT_ORCHID,
    PLANT_LILY,
    PLANT_MUSHROOM,
    PLANT_MOSS,
    PLANT_BUSH,
    PLANT_SAGE,
    PLANT_DEAD_BUSH,
    PLANT_CACTUS,
    PLANT_TALL_CACTUS,
    PLANT_STONE,
    PLANT_MOSSY_STONE,
    PLANT_LOG_ALONG_X,
    PLANT_LOG_ALONG_Z,
    PLANT_COUNT,
} plant;

/* On the block at `ground_y`, if the air above is free. The caller has seen to it that this block suits it.
 */
void plant_paint(plant which, chunk *blocks, int x, int ground_y, int z);
