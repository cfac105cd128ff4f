#include "net/chunks.h"

#include "core/block_entity.h"
#include "core/palette.h"
#include "core/scratch.h"
#include "net/block_entities.h"
#include "net/wire.h"

enum {
    PALETTE_MIN_BITS = 4,
    PALETTE_MAX_BITS = 8,
    BIOME_PALETTE_MAX_BITS = 3,
    LIGHT_MASK_WORDS = 4, /* the tallest world's 254 sections, one below and one above */
};

/* Each thread keeps one. */
typedef struct {
    const game_version *version;
    const chunk *blocks;
    buffer biomes; /* the same for every section */
    buffer sections;
    buffer entities;
    int entity_count;
    section_palette palette;
} encoder;

static void put_heightmaps(buffer *out, const chunk *blocks)
{
    static const struct {
        heightmap_kind kind;
        int id;
    } sent[] = {{HEIGHTMAP_WORLD_SURFACE, 1},
                {HEIGHTMAP_MOTION_BLOCKING, 4},
                {HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES, 5}};
    uint16_t heights[HEIGHTMAP_COUNT][CHUNK_COLUMNS];
    chunk_heightmaps(blocks, heights);
    int bits = bits_for(blocks->height.height + 1);
    put_varint(out, G_N_ELEMENTS(sent));
    for (size_t i = 0; i < G_N_ELEMENTS(sent); i++) {
        put_varint(out, sent[i].id);
        put_varint(out, packed_words(CHUNK_COLUMNS, bits));
        packed_write(out, heights[sent[i].kind], CHUNK_COLUMNS, bits);
    }
}

static void put_biomes(buffer *out, const game_version *version, const chunk *blocks)
{
    uint8_t ids[CHUNK_BIOME_CELLS];
    for (int cell = 0; cell < CHUNK_BIOME_CELLS; cell++)
        ids[cell] = version->biomes[blocks->biomes[cell]];
    biome_palette palette = biome_palette_of(ids);
    bool is_direct = bits_for(palette.count) > BIOME_PALETTE_MAX_BITS;
    int bits = bits_for(is_direct ? version->biome_count : palette.count);
    buffer_put_u8(out, (uint8_t)bits);
    if (palette.count > 1 && !is_direct)
        put_varint(out, palette.count);
    for (int i = 0; i < palette.count && !is_direct; i++)
        put_varint(out, palette.entries[i]);
    for (int cell = 0; cell < SECTION_BIOME_CELLS && is_direct; cell++)
        palette.indices[cell] = palette.entries[palette.indices[cell]];
    if (palette.count > 1)
        packed_write(out, palette.indices, SECTION_BIOME_CELLS, bits);
}

static void put_counts(buffer *out, const game_version *version, const section_palette *palette)
{
    int solid = SECTION_BLOCKS, fluid = 0;
    for (int i = 0; i < palette->count; i++) {
        block_state shown = version_shown_block(version, palette->states[i]);
        solid -= block_is(shown, BLOCK_IS_AIR) ? section_palette_uses(palette, i) : 0;
        fluid += block_is(shown, BLOCK_HAS_FLUID) ? section_palette_uses(palette, i) : 0;
    }
    buffer_put_u16(out, (uint16_t)solid);
    if (version->protocol >= PROTOCOL_26_1)
        buffer_put_u16(out, (uint16_t)fluid);
}

/* Spoils the palette's indices. */
static void put_blocks(buffer *out, const game_version *version, section_palette *palette)
{
    if (palette->count == 1) {
        buffer_put_u8(out, 0);
        put_varint(out, version->block_states[palette->states[0]]);
        return;
    }
    int bits = MAX(bits_for(palette->count), PALETTE_MIN_BITS);
    if (bits <= PALETTE_MAX_BITS) {
        buffer_put_u8(out, (uint8_t)bits);
        put_varint(out, palette->count);
        for (int i = 0; i < palette->count; i++)
            put_varint(out, version->block_states[palette->states[i]]);
    } else {
        bits = version->direct_palette_bits;
        buffer_put_u8(out, (uint8_t)bits);
        for (int i = 0; i < SECTION_BLOCKS; i++)
            palette->indices[i] = version->block_states[palette->states[palette->indices[i]]];
    }
    packed_write(out, palette->indices, SECTION_BLOCKS, bits);
}

static void list_block_entities(encoder *enc, int section_number)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(block_entity));
    section_block_entities(enc->blocks, section_number, found);
    for (guint i = 0; i < found->len; i++) {
        block_entity entity = g_array_index(found, block_entity, i);
        int type = block_entity_id(enc->version, entity.state);
        if (type < 0)
            continue;
        buffer_put_u8(&enc->entities, (uint8_t)((entity.at.x & 15) << 4 | (entity.at.z & 15)));
        buffer_put_u16(&enc->entities, (uint16_t)entity.at.y);
        put_varint(&enc->entities, type);
        put_block_entity_data(&enc->entities, chunk_sign_at(enc->blocks, entity.at));
        enc->entity_count++;
    }
}

static void encode_section(encoder *enc, int number)
{
    section_palette_build(&enc->blocks->sections[number], &enc->palette);
    bool has_entities = false;
    for (int i = 0; i < enc->palette.count; i++)
        has_entities |= block_entity_type(enc->palette.states[i]) != NULL;
    if (has_entities)
        list_block_entities(enc, number);
    put_counts(&enc->sections, enc->version, &enc->palette);
    put_blocks(&enc->sections, enc->version, &enc->palette);
    buffer_put(&enc->sections, enc->biomes.data, enc->biomes.size);
}

typedef struct {
    uint64_t words[LIGHT_MASK_WORDS];
} light_mask;

/* One kind of light. Bit 0 is the section under the world. */
typedef struct {
    light_mask present, dark;
    int count;
    const uint8_t *arrays[64 * LIGHT_MASK_WORDS]; /* NULL: all of the level in `fills` */
    uint8_t fills[64 * LIGHT_MASK_WORDS];
} light_layers;

static void add_layer(light_layers *layers, int section_number, const uint8_t *array, uint8_t fill)
{
    int bit = section_number + 1;
    bool is_dark = !array && fill == 0;
    (is_dark ? &layers->dark : &layers->present)->words[bit / 64] |= (uint64_t)1 << bit % 64;
    if (is_dark)
        return;
    layers->arrays[layers->count] = array;
    layers->fills[layers->count++] = fill;
}

static void put_mask(buffer *out, const game_version *version, const light_mask *mask)
{
    int width = version->protocol >= PROTOCOL_26_3 ? 8 : 64;
    int count = 64 * LIGHT_MASK_WORDS / width;
    while (count > 0 && mask->words[(count - 1) * width / 64] >> (count - 1) * width % 64 == 0)
        count--;
    put_varint(out, count);
    for (int i = 0; i < count; i++) {
        if (width == 8)
            buffer_put_u8(out, (uint8_t)(mask->words[i / 8] >> i % 8 * 8));
        else
            buffer_put_u64(out, mask->words[i]);
    }
}

static void put_layers(buffer *out, const light_layers *layers)
{
    put_varint(out, layers->count);
    for (int i = 0; i < layers->count; i++) {
        put_varint(out, SECTION_LIGHT_BYTES);
        if (layers->arrays[i])
            buffer_put(out, layers->arrays[i], SECTION_LIGHT_BYTES);
        else
            memset(buffer_extend(out, SECTION_LIGHT_BYTES), layers->fills[i] * 0x11, SECTION_LIGHT_BYTES);
    }
}

/* Sky light ends one section above the blocks: the client takes all that is higher for daylight. */
static void put_light(buffer *out, const game_version *version, const chunk *blocks)
{
    light_layers sky = {0}, lamps = {0};
    int top = chunk_top_section(blocks);
    for (int i = 0; i < blocks->section_count; i++) {
        const section *part = &blocks->sections[i];
        if (i <= top)
            add_layer(&sky, i, part->sky_light, part->sky_fill);
        add_layer(&lamps, i, part->block_light, 0);
    }
    add_layer(&sky, top + 1, NULL, FULL_LIGHT);

    put_mask(out, version, &sky.present);
    put_mask(out, version, &lamps.present);
    put_mask(out, version, &sky.dark);
    put_mask(out, version, &lamps.dark);
    put_layers(out, &sky);
    put_layers(out, &lamps);
}

static void encoder_free(void *value)
{
    encoder *enc = value;
    buffer_free(&enc->biomes);
    buffer_free(&enc->sections);
    buffer_free(&enc->entities);
    g_free(enc);
}

void send_chunk(outbox *out, const chunk *blocks)
{
    static GPrivate per_thread = G_PRIVATE_INIT(encoder_free);
    encoder *enc = thread_scratch(&per_thread, sizeof *enc);
    enc->biomes.size = enc->sections.size = enc->entities.size = enc->entity_count = 0;
    enc->version = out->version;
    enc->blocks = blocks;
    put_biomes(&enc->biomes, out->version, blocks);
    for (int i = 0; i < blocks->section_count; i++)
        encode_section(enc, i);

    buffer *body = packet_begin(out, PLAY_OUT_LEVEL_CHUNK_WITH_LIGHT);
    buffer_put_u32(body, (uint32_t)blocks->pos.x);
    buffer_put_u32(body, (uint32_t)blocks->pos.z);
    put_heightmaps(body, blocks);
    put_bytes(body, enc->sections.data, enc->sections.size);
    put_varint(body, enc->entity_count);
    buffer_put(body, enc->entities.data, enc->entities.size);
    put_light(body, out->version, blocks);
    packet_end(out);
}

void send_forget_chunk(outbox *out, chunk_pos pos)
{
    buffer *body = packet_begin(out, PLAY_OUT_FORGET_LEVEL_CHUNK);
    buffer_put_u32(body, (uint32_t)pos.z);
    buffer_put_u32(body, (uint32_t)pos.x);
    packet_end(out);
}

void send_view_centre(outbox *out, chunk_pos centre)
{
    buffer *body = packet_begin(out, PLAY_OUT_SET_CHUNK_CACHE_CENTER);
    put_varint(body, centre.x);
    put_varint(body, centre.z);
    packet_end(out);
}
