/* A 16 x 16 column of the world. One thread builds it; once shared, nobody changes it.
 * x and z are local (0 to 15) and y is the world's. */
#pragma once
#include <glib.h>
#include <string.h>

#include "core/biome.h"
#include "core/block.h"
#include "core/position.h"

enum {
    SECTION_BLOCKS = CHUNK_COLUMNS * CHUNK_SIZE,
    SECTION_LIGHT_BYTES = SECTION_BLOCKS / 2,
    BIOME_CELL_SIZE = 4,
    CHUNK_BIOME_CELLS = 16,
    FULL_LIGHT = 15,
    SIGN_LINES = 4,
    SIGN_LINE_SIZE = 192,
};

/* A section that is the same throughout holds no array. Arrays are in the order of `section_index`. */
typedef struct {
    block_state *blocks;  /* NULL: all are `fill` */
    uint8_t *sky_light;   /* two to a byte, the even index in the low half; NULL: all are `sky_fill` */
    uint8_t *block_light; /* NULL: dark */
    block_state fill;
    uint8_t sky_fill;
} section;

typedef struct {
    char front[SIGN_LINES][SIGN_LINE_SIZE], back[SIGN_LINES][SIGN_LINE_SIZE]; /* plain UTF-8 */
} sign_text;

typedef struct {
    block_pos at; /* in the world */
    sign_text text;
} chunk_sign;

typedef struct {
    chunk_pos pos;
    world_height height;
    uint8_t biomes[CHUNK_BIOME_CELLS]; /* a `biome` per 4 x 4 columns at every height, z * 4 + x */
    GArray *signs;                     /* of chunk_sign; NULL when there are none */
    int section_count;
    section sections[]; /* from the bottom */
} chunk;

static inline int section_index(int x, int y, int z)
{
    return (y & 15) << 8 | z << 4 | x;
}

/* All air, unlit. */
chunk *chunk_new(chunk_pos pos, world_height height);
chunk *chunk_copy(const chunk *original);
/* Accepts NULL. */
void chunk_free(chunk *blocks);
/* Bytes of memory, for budgets. */
size_t chunk_size(const chunk *blocks);

/* Air above and below the world. */
static inline block_state chunk_get(const chunk *blocks, int x, int y, int z)
{
    if (y < blocks->height.min_y || y > world_max_y(blocks->height))
        return BLOCK_AIR;
    const section *part = &blocks->sections[(y - blocks->height.min_y) >> 4];
    return part->blocks ? part->blocks[section_index(x, y, z)] : part->fill;
}

/* The section's array, made from its fill if it had none. */
block_state *section_blocks(section *part);

/* These ignore what lies above or below the world. Ranges include both ends. */
void chunk_set(chunk *blocks, int x, int y, int z, block_state state);
void chunk_fill_column(chunk *blocks, int x, int z, int from_y, int to_y, block_state state);
/* Sections that are covered whole stay without an array. */
void chunk_fill_layers(chunk *blocks, int from_y, int to_y, block_state state);

/* The y of the highest block that is not air; one below the world when there is none. */
int chunk_top(const chunk *blocks, int x, int z);
/* The index of the highest section that may hold more than air; -1 when there is none. */
int chunk_top_section(const chunk *blocks);

/* NULL when the chunk holds no text for that place. */
const sign_text *chunk_sign_at(const chunk *blocks, block_pos at);
/* Replaces any text at that place. */
void chunk_put_sign(chunk *blocks, block_pos at, const sign_text *text);
/* Drops the texts from `min` to `max`, both included. */
void chunk_remove_signs(chunk *blocks, block_pos min, block_pos max);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(chunk, chunk_free)
