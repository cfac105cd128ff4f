#include "gen/nature/ores.h"

#include "core/hash.h"

enum { SEED_ORES = 47 };

/* About as much of each as the game has. Where the world's floor is nearer, the depths shrink to fit. */
static const struct {
    block_state ore;
    int veins, size;
    float shallowest, deepest; /* shares of the depth that is mined */
} ores[] = {
    {BLOCK_COAL_ORE, 12, 14, 0.04F, 0.5F}, {BLOCK_COPPER_ORE, 8, 10, 0.08F, 0.55F},
    {BLOCK_IRON_ORE, 12, 8, 0.06F, 0.9F},  {BLOCK_GOLD_ORE, 4, 7, 0.5F, 1},
    {BLOCK_LAPIS_ORE, 3, 7, 0.4F, 0.85F},  {BLOCK_REDSTONE_ORE, 5, 8, 0.7F, 1},
    {BLOCK_DIAMOND_ORE, 3, 4, 0.8F, 1},
};

enum { MINED_DEPTH = 110 };

static void paint_vein(chunk *blocks, block_pos at, block_state ore, int size, int surface_y, uint64_t dice)
{
    for (int n = 0; n < size; n++) {
        bool is_within =
            at.x >= 0 && at.x < CHUNK_SIZE && at.z >= 0 && at.z < CHUNK_SIZE && at.y < surface_y - 1;
        if (is_within && chunk_get(blocks, at.x, at.y, at.z) == BLOCK_STONE)
            chunk_set(blocks, at.x, at.y, at.z, ore);
        dice = hash_mix(dice, 0);
        at = block_beside(at, (face)(dice % FACE_COUNT));
    }
}

void ores_paint(chunk *blocks, int surface_y)
{
    float depth = (float)MIN(surface_y - blocks->height.min_y - CHUNK_SIZE, MINED_DEPTH);
    uint64_t dice = hash_xz(SEED_ORES, blocks->pos.x, blocks->pos.z);
    for (size_t i = 0; i < G_N_ELEMENTS(ores); i++) {
        for (int vein = 0; vein < ores[i].veins; vein++) {
            dice = hash_mix(dice, 1);
            float share = ores[i].shallowest + (ores[i].deepest - ores[i].shallowest) * hash_fraction(dice);
            block_pos at = {(int)(dice & 15), surface_y - (int)(share * depth), (int)(dice >> 4 & 15)};
            paint_vein(blocks, at, ores[i].ore, ores[i].size, surface_y, dice);
        }
    }
}
