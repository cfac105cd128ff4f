#include "core/block_entity.h"
#include "core/deflate.h"
#include "core/palette.h"
#include "nbt/anvil.h"
#include "nbt/nbt.h"

enum { FEWEST_BLOCK_BITS = 4 };

/* What saving needs to know of a block state. */
typedef struct {
    uint32_t start; /* of its tag in `entries` */
    uint16_t size;  /* 0: it has not come up yet */
    bool is_exact, has_entity;
} palette_entry;

struct anvil_encoder {
    buffer nbt;
    buffer biomes;    /* the tag that all sections of the chunk share */
    GArray *entities; /* of block_entity */
    buffer entries;   /* the palette entries written so far */
    palette_entry entry_of[BLOCK_STATE_COUNT];
    section_palette palette;
};

anvil_encoder *anvil_encoder_new(void)
{
    anvil_encoder *encoder = g_new0(anvil_encoder, 1);
    encoder->entities = g_array_new(false, false, sizeof(block_entity));
    return encoder;
}

void anvil_encoder_free(anvil_encoder *encoder)
{
    if (!encoder)
        return;
    buffer_free(&encoder->nbt);
    buffer_free(&encoder->biomes);
    buffer_free(&encoder->entries);
    g_array_unref(encoder->entities);
    g_free(encoder);
}

static void put_id(buffer *out, const char *name, const char *id)
{
    char full[BLOCK_TEXT_SIZE] = "minecraft:";
    g_strlcat(full, id, sizeof full);
    nbt_put_string(out, name, full);
}

static void put_packed(buffer *out, const char *name, const uint16_t *values, int count, int bits)
{
    nbt_begin_array(out, name, NBT_LONG_ARRAY, packed_words(count, bits));
    packed_write(out, values, count, bits);
}

static void put_state(buffer *out, block_state state)
{
    const char *name;
    block_property properties[BLOCK_MAX_PROPERTIES];
    int count = block_as_saved(state, &name, properties);
    put_id(out, "Name", name);
    if (count > 0) {
        nbt_begin_compound(out, "Properties");
        for (int i = 0; i < count; i++)
            nbt_put_string(out, properties[i].name, properties[i].value);
        nbt_end_compound(out);
    }
    nbt_end_compound(out);
}

static palette_entry entry_for(anvil_encoder *encoder, block_state state)
{
    palette_entry *entry = &encoder->entry_of[state];
    if (entry->size == 0) {
        size_t start = encoder->entries.size;
        put_state(&encoder->entries, state);
        *entry = (palette_entry){(uint32_t)start, (uint16_t)(encoder->entries.size - start),
                                 block_stand_in(state) == state, block_entity_type(state) != NULL};
    }
    return *entry;
}

/* Before the palette is built, since the game misreads one in which two entries are the same block. */
static void build_palette_of_stand_ins(anvil_encoder *encoder, const section *part)
{
    section_palette *palette = &encoder->palette;
    section_palette_build(part, palette);
    bool is_exact = true;
    for (int i = 0; i < palette->count; i++)
        is_exact &= entry_for(encoder, palette->states[i]).is_exact;
    if (is_exact || !part->blocks)
        return;
    block_state replaced[SECTION_BLOCKS];
    for (int i = 0; i < SECTION_BLOCKS; i++)
        replaced[i] = block_stand_in(part->blocks[i]);
    section_palette_build(&(section){.blocks = replaced}, palette);
}

static void put_blocks(anvil_encoder *encoder, const chunk *blocks, int index)
{
    section_palette *palette = &encoder->palette;
    build_palette_of_stand_ins(encoder, &blocks->sections[index]);
    nbt_begin_compound(&encoder->nbt, "block_states");
    nbt_begin_list(&encoder->nbt, "palette", NBT_COMPOUND, palette->count);
    bool has_entities = false;
    for (int i = 0; i < palette->count; i++) {
        palette_entry entry = entry_for(encoder, palette->states[i]);
        buffer_put(&encoder->nbt, encoder->entries.data + entry.start, entry.size);
        has_entities |= entry.has_entity;
    }
    if (palette->count > 1)
        put_packed(&encoder->nbt, "data", palette->indices, SECTION_BLOCKS,
                   MAX(bits_for(palette->count), FEWEST_BLOCK_BITS));
    nbt_end_compound(&encoder->nbt);
    if (has_entities)
        section_block_entities(blocks, index, encoder->entities);
}

static void put_biomes(buffer *out, const chunk *blocks)
{
    biome_palette palette = biome_palette_of(blocks->biomes);
    nbt_begin_compound(out, "biomes");
    nbt_begin_list(out, "palette", NBT_STRING, palette.count);
    for (int i = 0; i < palette.count; i++)
        put_id(out, NULL, biome_traits_of[palette.entries[i]].name);
    if (palette.count > 1)
        put_packed(out, "data", palette.indices, SECTION_BIOME_CELLS, bits_for(palette.count));
    nbt_end_compound(out);
}

static void put_light(buffer *out, const char *name, const uint8_t *levels, uint8_t fill)
{
    nbt_begin_array(out, name, NBT_BYTE_ARRAY, SECTION_LIGHT_BYTES);
    if (levels)
        buffer_put(out, levels, SECTION_LIGHT_BYTES);
    else
        memset(buffer_extend(out, SECTION_LIGHT_BYTES), fill << 4 | fill, SECTION_LIGHT_BYTES);
}

/* Like the game, save light up to one section above the blocks. What lies higher is left out: readers take it
 * for air in daylight. */
static int sections_to_save(const chunk *blocks)
{
    int fewest = MIN(chunk_top_section(blocks) + 2, blocks->section_count), count = blocks->section_count;
    while (count > fewest && !blocks->sections[count - 1].block_light) /* from a neighbour's tower */
        count--;
    return count;
}

static void put_sections(anvil_encoder *encoder, const chunk *blocks)
{
    buffer *out = &encoder->nbt;
    encoder->biomes.size = 0;
    put_biomes(&encoder->biomes, blocks);
    int count = sections_to_save(blocks);
    nbt_begin_list(out, "sections", NBT_COMPOUND, count);
    for (int i = 0; i < count; i++) {
        const section *part = &blocks->sections[i];
        nbt_put_byte(out, "Y", (int8_t)(blocks->height.min_y / CHUNK_SIZE + i));
        put_blocks(encoder, blocks, i);
        buffer_put(out, encoder->biomes.data, encoder->biomes.size);
        if (part->sky_light || part->sky_fill || i == count - 1)
            put_light(out, "SkyLight", part->sky_light, part->sky_fill);
        if (part->block_light)
            put_light(out, "BlockLight", part->block_light, 0);
        nbt_end_compound(out);
    }
}

static void put_heightmaps(buffer *out, const chunk *blocks)
{
    static const char *const names[HEIGHTMAP_COUNT] = {[HEIGHTMAP_WORLD_SURFACE] = "WORLD_SURFACE",
                                                       [HEIGHTMAP_MOTION_BLOCKING] = "MOTION_BLOCKING",
                                                       [HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES] =
                                                           "MOTION_BLOCKING_NO_LEAVES",
                                                       [HEIGHTMAP_OCEAN_FLOOR] = "OCEAN_FLOOR"};
    uint16_t heights[HEIGHTMAP_COUNT][CHUNK_COLUMNS];
    chunk_heightmaps(blocks, heights);
    nbt_begin_compound(out, "Heightmaps");
    for (int kind = 0; kind < HEIGHTMAP_COUNT; kind++)
        put_packed(out, names[kind], heights[kind], CHUNK_COLUMNS, bits_for(blocks->height.height + 1));
    nbt_end_compound(out);
}

/* In 1.21.4 a line is a text component in JSON, and a JSON string is plain text. */
static void put_sign_side(buffer *out, const char *name, const char lines[SIGN_LINES][SIGN_LINE_SIZE])
{
    nbt_begin_compound(out, name);
    nbt_begin_list(out, "messages", NBT_STRING, SIGN_LINES);
    for (int i = 0; i < SIGN_LINES; i++) {
        json_object *line = json_object_new_string(lines[i]);
        nbt_put_string(out, NULL, json_object_to_json_string(line));
        json_object_put(line);
    }
    nbt_put_string(out, "color", "black");
    nbt_put_byte(out, "has_glowing_text", 0);
    nbt_end_compound(out);
}

static void put_block_entity(buffer *out, const chunk *blocks, block_entity entity)
{
    put_id(out, "id", block_entity_type(entity.state));
    nbt_put_int(out, "x", entity.at.x);
    nbt_put_int(out, "y", entity.at.y);
    nbt_put_int(out, "z", entity.at.z);
    const sign_text *text = block_is_sign(entity.state) ? chunk_sign_at(blocks, entity.at) : NULL;
    if (text) {
        put_sign_side(out, "front_text", text->front);
        put_sign_side(out, "back_text", text->back);
        nbt_put_byte(out, "is_waxed", 0);
    }
    nbt_end_compound(out);
}

static void put_block_entities(buffer *out, const chunk *blocks, GArray *entities)
{
    guint kept = 0;
    for (guint i = 0; i < entities->len; i++) {
        block_entity entity = g_array_index(entities, block_entity, i);
        entity.state = block_stand_in(entity.state);
        if (block_entity_type(entity.state))
            g_array_index(entities, block_entity, kept++) = entity;
    }
    nbt_begin_list(out, "block_entities", NBT_COMPOUND, (int)kept);
    for (guint i = 0; i < kept; i++)
        put_block_entity(out, blocks, g_array_index(entities, block_entity, i));
    g_array_set_size(entities, 0);
}

static void put_chunk(anvil_encoder *encoder, const chunk *blocks)
{
    buffer *out = &encoder->nbt;
    nbt_begin_compound(out, "");
    nbt_put_int(out, "DataVersion", SAVE_DATA_VERSION);
    nbt_put_int(out, "xPos", blocks->pos.x);
    nbt_put_int(out, "zPos", blocks->pos.z);
    nbt_put_int(out, "yPos", blocks->height.min_y / CHUNK_SIZE);
    nbt_put_string(out, "Status", "minecraft:full");
    nbt_put_long(out, "LastUpdate", 0);
    nbt_put_long(out, "InhabitedTime", 0);
    nbt_put_byte(out, "isLightOn", 1);
    put_sections(encoder, blocks);
    put_heightmaps(out, blocks);
    put_block_entities(out, blocks, encoder->entities);
    nbt_begin_list(out, "block_ticks", NBT_COMPOUND, 0);
    nbt_begin_list(out, "fluid_ticks", NBT_COMPOUND, 0);
    nbt_begin_compound(out, "structures");
    nbt_begin_compound(out, "starts");
    nbt_end_compound(out);
    nbt_begin_compound(out, "References");
    nbt_end_compound(out);
    nbt_end_compound(out);
    nbt_end_compound(out);
}

void anvil_encode(anvil_encoder *encoder, const chunk *blocks, buffer *out)
{
    encoder->nbt.size = 0;
    put_chunk(encoder, blocks);
    deflate_quickly(&encoder->nbt, out);
}
