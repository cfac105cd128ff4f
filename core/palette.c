#include "core/palette.h"

#include "core/section_rows.h"

/* A state's place in the palette being built, plus one. All zero between calls. */
static _Thread_local uint16_t place_of[BLOCK_STATE_COUNT];

ALWAYS_INLINE void index_row(section_palette *palette, const block_state *row, uint16_t *indices)
{
    row_vector places;
    look_up_row(place_of, row, &places);
    row_vector unknown = (row_vector)(places == 0);
    ROW(indices, 0) = places - 1;
    if (!row_has_any(&unknown))
        return;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        if (place_of[row[x]] == 0) {
            palette->states[palette->count] = row[x];
            place_of[row[x]] = (uint16_t)++palette->count;
        }
        indices[x] = place_of[row[x]] - 1;
    }
}

WIDE_LOOPS static void index_section(const block_state *blocks, section_palette *out)
{
    out->count = 0;
    for (int layer = 0; layer < SECTION_BLOCKS; layer += CHUNK_COLUMNS) {
        unsigned new_rows = layer == 0 ? UINT16_MAX : 0;
        for (int z = 0, at = layer; layer > 0 && z < CHUNK_SIZE; z++, at += CHUNK_SIZE) {
            new_rows |= (unsigned)row_is_unlike_below(blocks + at) << z;
            ROW(out->indices, at) = ROW(out->indices, at - CHUNK_COLUMNS);
        }
        for (; new_rows; new_rows &= new_rows - 1) {
            int at = layer + __builtin_ctz(new_rows) * CHUNK_SIZE;
            index_row(out, blocks + at, out->indices + at);
        }
    }
    for (int i = 0; i < out->count; i++)
        place_of[out->states[i]] = 0;
}

void section_palette_build(const section *part, section_palette *out)
{
    out->count = 1;
    out->states[0] = part->fill;
    if (part->blocks)
        index_section(part->blocks, out);
}

WIDE_LOOPS int section_palette_uses(const section_palette *palette, int index)
{
    if (palette->count == 1)
        return SECTION_BLOCKS;
    uint16_t uses = 0;
    for (int i = 0; i < SECTION_BLOCKS; i++)
        uses += palette->indices[i] == (uint16_t)index;
    return uses;
}

biome_palette biome_palette_of(const uint8_t cells[CHUNK_BIOME_CELLS])
{
    biome_palette palette = {0};
    for (int cell = 0; cell < CHUNK_BIOME_CELLS; cell++) {
        uint16_t index = 0;
        while (index < palette.count && palette.entries[index] != cells[cell])
            index++;
        if (index == palette.count)
            palette.entries[palette.count++] = cells[cell];
        for (int i = cell; i < SECTION_BIOME_CELLS; i += CHUNK_BIOME_CELLS)
            palette.indices[i] = index;
    }
    return palette;
}

int bits_for(int count)
{
    return count > 1 ? (int)g_bit_storage((gulong)count - 1) : 0;
}

int packed_words(int count, int bits)
{
    int per_word = 64 / bits;
    return (count + per_word - 1) / per_word;
}

ALWAYS_INLINE void pack_word(uint8_t *to, const uint16_t *values, int count, int bits)
{
    uint64_t word = 0;
    for (int i = 0; i < count; i++)
        word |= (uint64_t)values[i] << (i * bits);
    word = GUINT64_TO_BE(word);
    memcpy(to, &word, sizeof word);
}

ALWAYS_INLINE void pack(uint8_t *to, const uint16_t *values, int count, int bits)
{
    int per_word = 64 / bits;
    for (; count >= per_word; count -= per_word, values += per_word, to += sizeof(uint64_t))
        pack_word(to, values, per_word, bits);
    if (count > 0)
        pack_word(to, values, count, bits);
}

ALWAYS_INLINE void pack_half_bytes(uint8_t *restrict to, const uint16_t *restrict values)
{
    for (size_t i = 0; i < SECTION_BLOCKS / 2; i++)
        to[i] = (uint8_t)(values[2 * i] | values[2 * i + 1] << 4);
    for (size_t i = 0; i < SECTION_BLOCKS / 2; i += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, to + i, sizeof word);
        word = GUINT64_SWAP_LE_BE(word);
        memcpy(to + i, &word, sizeof word);
    }
}

/* For widths of which a word holds an even number. */
ALWAYS_INLINE void pack_in_pairs(uint8_t *to, const uint16_t *values, int bits)
{
    uint16_t pairs[SECTION_BLOCKS / 2];
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        pairs[i] = (uint16_t)(values[2 * i] | values[2 * i + 1] << bits);
    pack(to, pairs, G_N_ELEMENTS(pairs), 2 * bits);
}

WIDE_LOOPS void packed_write(buffer *out, const uint16_t *values, int count, int bits)
{
    uint8_t *to = buffer_extend(out, (size_t)packed_words(count, bits) * sizeof(uint64_t));
    /* Nearly all sections have one of these widths. */
    if (count == SECTION_BLOCKS && bits == 4)
        pack_half_bytes(to, values);
    else if (count == SECTION_BLOCKS && bits == 5)
        pack_in_pairs(to, values, 5);
    else
        pack(to, values, count, bits);
}

void packed_read(const uint8_t *words, uint16_t *values, int count, int bits)
{
    int per_word = 64 / bits;
    uint64_t mask = (1U << bits) - 1;
    for (int i = 0; i < count; words += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, words, sizeof word);
        word = GUINT64_FROM_BE(word);
        for (int end = MIN(count, i + per_word); i < end; i++, word >>= bits)
            values[i] = (uint16_t)(word & mask);
    }
}

/* The way down through one row of columns. */
typedef struct {
    row_vector above;                 /* the blocks */
    row_vector open[HEIGHTMAP_COUNT]; /* all ones until it has stopped */
    row_vector heights[HEIGHTMAP_COUNT];
} sounding;

ALWAYS_INLINE void stop_at(sounding *down, const block_state *row, uint16_t height)
{
    row_vector flags;
    for (int x = 0; x < CHUNK_SIZE; x++)
        flags[x] = block_traits_of[row[x]].flags;
    row_vector blocks_motion = (row_vector)((flags & (BLOCK_COLLIDES | BLOCK_HAS_FLUID)) != 0);
    const row_vector stops[HEIGHTMAP_COUNT] = {
        [HEIGHTMAP_WORLD_SURFACE] = (row_vector)((flags & BLOCK_IS_AIR) == 0),
        [HEIGHTMAP_MOTION_BLOCKING] = blocks_motion,
        [HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES] = blocks_motion & (row_vector)((flags & BLOCK_IS_LEAVES) == 0),
        [HEIGHTMAP_OCEAN_FLOOR] = (row_vector)((flags & BLOCK_COLLIDES) != 0),
    };
    for (int kind = 0; kind < HEIGHTMAP_COUNT; kind++) {
        down->heights[kind] |= down->open[kind] & stops[kind] & height;
        down->open[kind] &= ~stops[kind];
    }
}

/* Returns whether any column goes on below the section. */
ALWAYS_INLINE bool sound_section(sounding *down, const section *part, int floor, int z)
{
    row_vector same = (row_vector){0} + part->fill;
    /* What stops these two has stopped the others. */
    row_vector open = down->open[HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES] | down->open[HEIGHTMAP_OCEAN_FLOOR];
    for (int y = CHUNK_SIZE - 1; y >= (part->blocks ? 0 : CHUNK_SIZE - 1); y--) {
        const block_state *row = part->blocks ? part->blocks + section_index(0, y, z) : (block_state *)&same;
        row_vector news = (ROW(row, 0) ^ down->above) & open;
        if (!row_has_any(&news))
            continue;
        down->above = ROW(row, 0);
        stop_at(down, row, (uint16_t)(floor + y + 1));
        open = down->open[HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES] | down->open[HEIGHTMAP_OCEAN_FLOOR];
        if (!row_has_any(&open))
            return false;
    }
    return true;
}

WIDE_LOOPS void chunk_heightmaps(const chunk *blocks, uint16_t out[HEIGHTMAP_COUNT][CHUNK_COLUMNS])
{
    int top = chunk_top_section(blocks);
    for (int z = 0; z < CHUNK_SIZE; z++) {
        sounding down = {0};
        for (int kind = 0; kind < HEIGHTMAP_COUNT; kind++)
            down.open[kind] = ~down.open[kind];
        for (int i = top; i >= 0 && sound_section(&down, &blocks->sections[i], i * CHUNK_SIZE, z);)
            i--;
        for (int kind = 0; kind < HEIGHTMAP_COUNT; kind++)
            ROW(out[kind], z * CHUNK_SIZE) = down.heights[kind];
    }
}
