/* The block that comes nearest to a colour of the imagery. Any thread may ask. */
#pragma once
#include "core/block.h"

typedef enum {
    PALETTE_NONE,
    PALETTE_EARTH,
    PALETTE_ROCK,
    PALETTE_BUILT,
    PALETTE_ANY,
    PALETTE_COUNT
} ground_palette;

typedef struct ground_palettes ground_palettes;

/* The caller frees it with g_free. */
ground_palettes *ground_palettes_new(void);
/* `colour` is 0xRRGGBB. */
block_state ground_palette_match(ground_palettes *palettes, ground_palette which, uint32_t colour);
