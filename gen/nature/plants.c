#include "gen/nature/plants.h"

#include <pthread.h>

enum { TALLEST_PLANT = 3 };

/* From the ground up. */
static const char *const names[PLANT_COUNT][TALLEST_PLANT] = {
    [PLANT_GRASS] = {"short_grass"},
    [PLANT_TALL_GRASS] = {"tall_grass[half=lower]", "tall_grass[half=upper]"},
    [PLANT_FERN] = {"fern"},
    [PLANT_LARGE_FERN] = {"large_fern[half=lower]", "large_fern[half=upper]"},
    [PLANT_DANDELION] = {"dandelion"},
    [PLANT_DAISY] = {"oxeye_daisy"},
    [PLANT_BLUET] = {"azure_bluet"},
    [PLANT_POPPY] = {"poppy"},
    [PLANT_CORNFLOWER] = {"cornflower"},
    [PLANT_ALLIUM] = {"allium"},
    [PLANT_RED_TULIP] = {"red_tulip"},
    [PLANT_PINK_TULIP] = {"pink_tulip"},
    [PLANT_ORANGE_TULIP] = {"orange_tulip"},
    [PLANT_ORCHID] = {"blue_orchid"},
    [PLANT_LILY] = {"lily_of_the_valley"},
    [PLANT_MUSHROOM] = {"brown_mushroom"},
    [PLANT_MOSS] = {"moss_carpet"},
    [PLANT_BUSH] = {"azalea_leaves[persistent=true]"},
    [PLANT_SAGE] = {"birch_leaves[persistent=true]"},
    [PLANT_DEAD_BUSH] = {"dead_bush"},
    [PLANT_CACTUS] = {"cactus"},
    [PLANT_TALL_CACTUS] = {"cactus", "cactus", "cactus"},
    [PLANT_STONE] = {"cobblestone_slab"},
    [PLANT_MOSSY_STONE] = {"mossy_cobblestone_slab"},
    [PLANT_LOG_ALONG_X] = {"spruce_log[axis=x]"},
    [PLANT_LOG_ALONG_Z] = {"spruce_log[axis=z]"},
};

static block_state stacks[PLANT_COUNT][TALLEST_PLANT];
static int heights[PLANT_COUNT];

static void find_blocks(void)
{
    for (int which = 0; which < PLANT_COUNT; which++) {
        for (int y = 0; y < TALLEST_PLANT && names[which][y]; y++) {
            heights[which] += block_parse(names[which][y], &stacks[which][y]);
            g_assert(heights[which] == y + 1);
        }
    }
}

void plant_paint(plant which, chunk *blocks, int x, int ground_y, int z)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_blocks);
    for (int y = ground_y + 1; y <= ground_y + heights[which]; y++) {
        if (y > world_max_y(blocks->height) || chunk_get(blocks, x, y, z) != BLOCK_AIR)
            return;
    }
    for (int n = 0; n < heights[which]; n++)
        chunk_set(blocks, x, ground_y + 1 + n, z, stacks[which][n]);
}
