#include "gen/models/voxelize/facade.h"

#define PLAIN(name)            \
    {                          \
        BLOCK_##name, false, 0 \
    }
#define PATTERNED(name)             \
    {                               \
        BLOCK_##name, false, 0.008F \
    }
#define TELLING(name)              \
    {                              \
        BLOCK_##name, false, 0.02F \
    }
#define GLASS(name)           \
    {                         \
        BLOCK_##name, true, 0 \
    }
#define DYED(colour)                                                              \
    PLAIN(colour##_CONCRETE), PLAIN(colour##_TERRACOTTA), TELLING(colour##_WOOL), \
        GLASS(colour##_STAINED_GLASS)

#define DYED_BLUE(colour)                                                                          \
    PLAIN(colour##_CONCRETE), {BLOCK_##colour##_TERRACOTTA, false, 0.04F}, TELLING(colour##_WOOL), \
        GLASS(colour##_STAINED_GLASS)

// clang-format off
const building_block building_blocks[] = {
    DYED(WHITE), DYED(LIGHT_GRAY), DYED(GRAY), DYED(BLACK), DYED(BROWN), DYED(RED), DYED(ORANGE), DYED(YELLOW),
    DYED(LIME), DYED(GREEN), DYED(CYAN), DYED(PURPLE), DYED(MAGENTA), DYED(PINK), GLASS(GLASS),

    /* Blue terracotta is mauve, and must not be taken for every shadow. */
    DYED_BLUE(LIGHT_BLUE), DYED_BLUE(BLUE),

    /* Pale stone and plaster */
    PLAIN(SMOOTH_QUARTZ), PLAIN(CALCITE), PLAIN(SMOOTH_SANDSTONE), PLAIN(SMOOTH_STONE), PLAIN(CLAY),
    PATTERNED(POLISHED_DIORITE), PATTERNED(MUSHROOM_STEM), PATTERNED(END_STONE_BRICKS),

    /* Grey and dark stone */
    PLAIN(STONE), PLAIN(STONE_BRICKS), PLAIN(POLISHED_ANDESITE), PLAIN(POLISHED_TUFF), PLAIN(SMOOTH_BASALT),
    PLAIN(POLISHED_DEEPSLATE), PLAIN(DEEPSLATE_TILES), PLAIN(POLISHED_BLACKSTONE),

    /* Brick, tile and earth */
    PLAIN(BRICKS), PLAIN(TERRACOTTA), PLAIN(MUD_BRICKS), PLAIN(PACKED_MUD), PLAIN(SMOOTH_RED_SANDSTONE),
    PATTERNED(POLISHED_GRANITE), PATTERNED(NETHER_BRICKS), PATTERNED(RED_NETHER_BRICKS),
    TELLING(DRIPSTONE_BLOCK),

    /* Wood */
    PATTERNED(OAK_PLANKS), PATTERNED(SPRUCE_PLANKS), PATTERNED(BIRCH_PLANKS), PATTERNED(DARK_OAK_PLANKS),
    PATTERNED(JUNGLE_PLANKS), PATTERNED(ACACIA_PLANKS), PATTERNED(MANGROVE_PLANKS), PATTERNED(CHERRY_PLANKS),
    PATTERNED(PALE_OAK_PLANKS),

    /* Metal, verdigris and greenery */
    TELLING(IRON_BLOCK), PATTERNED(WAXED_OXIDIZED_COPPER), TELLING(WAXED_WEATHERED_COPPER),
    TELLING(WAXED_EXPOSED_COPPER), PLAIN(PRISMARINE), PLAIN(DARK_PRISMARINE), PATTERNED(MOSS_BLOCK),
};
// clang-format on

const size_t building_block_count = G_N_ELEMENTS(building_blocks);
