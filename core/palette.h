/* Sections and heightmaps in the packed form that the network and the save share. */
#pragma once
#include "core/buffer.h"
#include "core/chunk.h"

/* Large: keep one per thread or job, not one per section. */
typedef struct {
    int count;
    block_state states[SECTION_BLOCKS]; /* in order of first appearance */
    uint16_t indices[SECTION_BLOCKS];   /* into `states`; not filled when `count` is 1 */
} section_palette;

void section_palette_build(const section *part, section_palette *out);
/* How many blocks have the entry at `index`. */
int section_palette_uses(const section_palette *palette, int index);

enum { SECTION_BIOME_CELLS = 64 };

typedef struct {
    int count;
    uint8_t entries[CHUNK_BIOME_CELLS];
    uint16_t indices[SECTION_BIOME_CELLS];
} biome_palette;

/* For the biomes of a chunk, which are those of each of its sections. */
biome_palette biome_palette_of(const uint8_t cells[CHUNK_BIOME_CELLS]);

/* The fewest bits that tell `count` values apart. */
int bits_for(int count);
/* How many 64-bit words `packed_write` appends. */
int packed_words(int count, int bits);
/* Big-endian words, the first value in the lowest bits, no value across two words. No length is written. */
void packed_write(buffer *out, const uint16_t *values, int count, int bits);
/* The inverse, for up to 16 bits. */
void packed_read(const uint8_t *words, uint16_t *values, int count, int bits);

typedef enum {
    HEIGHTMAP_WORLD_SURFACE,
    HEIGHTMAP_MOTION_BLOCKING,
    HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES,
    HEIGHTMAP_OCEAN_FLOOR,
    HEIGHTMAP_COUNT,
} heightmap_kind;

/* Per column (z * 16 + x): the top block's y + 1 - min_y, or 0 when there is none. */
void chunk_heightmaps(const chunk *blocks, uint16_t out[HEIGHTMAP_COUNT][CHUNK_COLUMNS]);
