#include "gen/terrain/ground_style.h"

#define NEVER (-100.0F)

/* clang-format off */
const ground_style ground_styles[COVER_COUNT] = {
    /*                    bare ground                                        soil             palette        grass  bias    trees */
    [COVER_UNKNOWN]   = {{BLOCK_COARSE_DIRT, BLOCK_COARSE_DIRT},             BLOCK_DIRT,      PALETTE_ANY,   1,     0,      0.3F,  TREE_MIXED,     BIOME_PLAINS},
    [COVER_SEA]       = {{BLOCK_SAND, BLOCK_GRAVEL},                         BLOCK_SANDSTONE, PALETTE_NONE,  0,     NEVER,  0,     TREE_SHRUB,     BIOME_OCEAN},
    [COVER_WATER]     = {{BLOCK_CLAY, BLOCK_GRAVEL},                         BLOCK_DIRT,      PALETTE_NONE,  0,     NEVER,  0,     TREE_SHRUB,     BIOME_RIVER},
    [COVER_WETLAND]   = {{BLOCK_MUD, BLOCK_MOSS_BLOCK},                      BLOCK_DIRT,      PALETTE_NONE,  0.7F,  1,      0.12F, TREE_BROADLEAF, BIOME_SWAMP},
    [COVER_MANGROVE]  = {{BLOCK_MUD, BLOCK_MUD},                             BLOCK_MUD,       PALETTE_NONE,  0,     NEVER,  0.8F,  TREE_MANGROVE,  BIOME_MANGROVE_SWAMP},
    [COVER_FOREST]    = {{BLOCK_PODZOL, BLOCK_COARSE_DIRT},                  BLOCK_DIRT,      PALETTE_EARTH, 0.9F,  0.5F,   0.75F, TREE_MIXED,     BIOME_FOREST},
    [COVER_BROADLEAF] = {{BLOCK_PODZOL, BLOCK_COARSE_DIRT},                  BLOCK_DIRT,      PALETTE_EARTH, 0.95F, 0.5F,   0.75F, TREE_BROADLEAF, BIOME_FOREST},
    [COVER_CONIFER]   = {{BLOCK_PODZOL, BLOCK_PODZOL},                       BLOCK_DIRT,      PALETTE_EARTH, 0.7F,  0,      0.75F, TREE_CONIFER,   BIOME_TAIGA},
    [COVER_SHRUB]     = {{BLOCK_COARSE_DIRT, BLOCK_PACKED_MUD},              BLOCK_DIRT,      PALETTE_EARTH, 0.7F,  -0.1F,  0.3F,  TREE_SHRUB,     BIOME_SAVANNA},
    [COVER_GRASS]     = {{BLOCK_COARSE_DIRT, BLOCK_COARSE_DIRT},             BLOCK_DIRT,      PALETTE_EARTH, 1,     0.8F,   0.004F, TREE_BROADLEAF, BIOME_PLAINS},
    [COVER_CROPS]     = {{BLOCK_COARSE_DIRT, BLOCK_COARSE_DIRT},             BLOCK_DIRT,      PALETTE_EARTH, 1,     0.5F,   0,     TREE_SHRUB,     BIOME_PLAINS},
    [COVER_ORCHARD]   = {{BLOCK_COARSE_DIRT, BLOCK_COARSE_DIRT},             BLOCK_DIRT,      PALETTE_EARTH, 1,     0.8F,   0.5F,  TREE_FRUIT,     BIOME_PLAINS},
    [COVER_TUNDRA]    = {{BLOCK_ANDESITE, BLOCK_COARSE_DIRT},                BLOCK_STONE,     PALETTE_EARTH, 0.55F, 0,      0.02F, TREE_SHRUB,     BIOME_MEADOW},
    [COVER_PARK]      = {{BLOCK_COARSE_DIRT, BLOCK_COARSE_DIRT},             BLOCK_DIRT,      PALETTE_ANY,   1,     0.4F,   0.08F, TREE_MIXED,     BIOME_PLAINS},
    [COVER_SUBURB]    = {{BLOCK_ANDESITE, BLOCK_STONE},                      BLOCK_DIRT,      PALETTE_ANY,   0.7F,  0,      0.1F,  TREE_MIXED,     BIOME_PLAINS},
    [COVER_URBAN]     = {{BLOCK_STONE, BLOCK_ANDESITE},                      BLOCK_DIRT,      PALETTE_BUILT, 0,     -0.3F,  0.1F,  TREE_MIXED,     BIOME_PLAINS},
    [COVER_ROAD]      = {{BLOCK_CYAN_TERRACOTTA, BLOCK_CYAN_TERRACOTTA},     BLOCK_STONE,     PALETTE_BUILT, 0,     NEVER,  0,     TREE_MIXED,     BIOME_PLAINS},
    [COVER_BUILDING]  = {{BLOCK_MUD_BRICKS, BLOCK_MUD_BRICKS},               BLOCK_STONE,     PALETTE_BUILT, 0,     NEVER,  0,     TREE_MIXED,     BIOME_PLAINS},
    [COVER_BARE]      = {{BLOCK_PACKED_MUD, BLOCK_COARSE_DIRT},              BLOCK_DIRT,      PALETTE_EARTH, 0,     -0.6F,  0,     TREE_SHRUB,     BIOME_SAVANNA},
    [COVER_ROCK]      = {{BLOCK_STONE, BLOCK_ANDESITE},                      BLOCK_STONE,     PALETTE_ROCK,  0,     -1,     0,     TREE_SHRUB,     BIOME_STONY_PEAKS},
    [COVER_SAND]      = {{BLOCK_SAND, BLOCK_SAND},                           BLOCK_SANDSTONE, PALETTE_NONE,  0,     NEVER,  0,     TREE_SHRUB,     BIOME_BEACH},
    [COVER_SNOW]      = {{BLOCK_SNOW_BLOCK, BLOCK_SNOW_BLOCK},               BLOCK_PACKED_ICE, PALETTE_NONE, 0,     NEVER,  0,     TREE_SHRUB,     BIOME_SNOWY_SLOPES},
};
/* clang-format on */
