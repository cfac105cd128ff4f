#include "gen/terrain/ground_palette.h"

#include <glib.h>
#include <stdatomic.h>

/* A wrong hue is noticed sooner than a wrong shade. */
#define HUE_WEIGHT 2.0F

enum {
    EARTH = 1 << PALETTE_EARTH,
    ROCK = 1 << PALETTE_ROCK,
    BUILT = 1 << PALETTE_BUILT,
    ANY = 1 << PALETTE_ANY
};

/* None falls, melts, spreads or has a pattern that would tile across a landscape. */
static const struct {
    block_state block;
    int palettes;
} choices[] = {
    {BLOCK_CALCITE, EARTH | ROCK | BUILT | ANY},
    {BLOCK_SMOOTH_SANDSTONE, EARTH | ROCK | BUILT | ANY},
    {BLOCK_WHITE_TERRACOTTA, EARTH | ROCK},
    {BLOCK_DIORITE, ROCK},
    {BLOCK_STONE, ROCK | EARTH | BUILT | ANY},
    {BLOCK_TUFF, EARTH | ROCK | BUILT | ANY},
    {BLOCK_DEEPSLATE, ROCK},
    {BLOCK_SMOOTH_RED_SANDSTONE, EARTH | ROCK},
    {BLOCK_TERRACOTTA, EARTH | ROCK | BUILT | ANY},
    {BLOCK_ORANGE_TERRACOTTA, EARTH | ROCK},
    {BLOCK_RED_TERRACOTTA, EARTH | ROCK | BUILT},
    {BLOCK_BROWN_TERRACOTTA, EARTH | ROCK},

    {BLOCK_GRANITE, EARTH | ROCK},
    {BLOCK_DRIPSTONE_BLOCK, EARTH | ROCK},
    {BLOCK_LIGHT_GRAY_TERRACOTTA, BUILT | ANY},
    {BLOCK_PACKED_MUD, EARTH | ANY},
    {BLOCK_COARSE_DIRT, EARTH | ANY},
    {BLOCK_SMOOTH_STONE, BUILT | ANY},
    {BLOCK_CLAY, BUILT | ANY},
    {BLOCK_WHITE_CONCRETE, BUILT | ANY},
    {BLOCK_LIGHT_GRAY_CONCRETE, BUILT | ANY},
    {BLOCK_CYAN_TERRACOTTA, BUILT | ANY},
    {BLOCK_GRAY_CONCRETE, BUILT | ANY},
};

enum { CHOICE_COUNT = G_N_ELEMENTS(choices), KEPT_BITS = 6, DROPPED_BITS = 8 - KEPT_BITS };

struct ground_palettes {
    struct {
        size_t count;
        block_state blocks[CHOICE_COUNT];
        oklab colours[CHOICE_COUNT];
        atomic_uchar known[1 << 3 * KEPT_BITS]; /* the match plus one, once somebody has looked it up */
    } of[PALETTE_COUNT];
};

ground_palettes *ground_palettes_new(void)
{
    ground_palettes *palettes = g_new0(ground_palettes, 1);
    for (int which = 0; which < PALETTE_COUNT; which++) {
        for (size_t i = 0; i < CHOICE_COUNT; i++) {
            if (!(choices[i].palettes & 1 << which))
                continue;
            size_t at = palettes->of[which].count++;
            palettes->of[which].blocks[at] = choices[i].block;
            palettes->of[which].colours[at] = oklab_from_rgb(block_top_colour(choices[i].block));
        }
    }
    return palettes;
}

static uint8_t step_of(uint32_t colour, int shift)
{
    return (uint8_t)(colour >> shift) >> DROPPED_BITS;
}

static uint8_t middle_of_step(uint32_t colour, int shift)
{
    return (uint8_t)(step_of(colour, shift) << DROPPED_BITS | 1 << (DROPPED_BITS - 1));
}

G_GNUC_NO_INLINE static unsigned char search(const ground_palettes *palettes, ground_palette which,
                                             uint32_t colour)
{
    oklab wanted = oklab_from_rgb(
        (rgb){middle_of_step(colour, 16), middle_of_step(colour, 8), middle_of_step(colour, 0)});
    return (unsigned char)oklab_nearest(wanted, palettes->of[which].colours, palettes->of[which].count,
                                        HUE_WEIGHT);
}

block_state ground_palette_match(ground_palettes *palettes, ground_palette which, uint32_t colour)
{
    int key = (step_of(colour, 16) << KEPT_BITS | step_of(colour, 8)) << KEPT_BITS | step_of(colour, 0);
    atomic_uchar *known = &palettes->of[which].known[key];
    unsigned char match = atomic_load_explicit(known, memory_order_relaxed);
    if (match == 0) {
        match = 1 + search(palettes, which, colour);
        atomic_store_explicit(known, match, memory_order_relaxed);
    }
    return palettes->of[which].blocks[match - 1];
}
