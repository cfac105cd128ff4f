#include <json-c/json_tokener.h>
#include <libdeflate.h>

#include "core/palette.h"
#include "nbt/anvil.h"
#include "nbt/nbt.h"

enum {
    FEWEST_BLOCK_BITS = 4,
    FIRST_GUESS_BYTES = 96 << 10,
    MOST_CHUNK_BYTES = 96 << 20, /* a chunk of nothing but chests, 4,064 high, takes two thirds of this */
};

static bool inflate(const uint8_t *deflated, size_t size, buffer *out, error *err)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    for (size_t room = FIRST_GUESS_BYTES; result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= MOST_CHUNK_BYTES;
         room *= 4) {
        out->size = 0;
        uint8_t *to = buffer_reserve(out, room);
        result = libdeflate_zlib_decompress(inflater, deflated, size, to, room, &out->size);
    }
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS || error_set(err, "its compressed data is damaged");
}

static bool read_state(nbt_tag entry, block_state *out, error *err)
{
    char name[BLOCK_TEXT_SIZE], value[BLOCK_TEXT_SIZE];
    if (!block_find(nbt_text(nbt_get(entry, "Name"), name, sizeof name), out))
        return error_set(err, "it holds the unknown block \"%s\"", name);
    nbt_walk properties = nbt_walk_of(nbt_get(entry, "Properties"));
    for (nbt_tag property; nbt_next(&properties, &property);)
        *out = block_with(*out, nbt_text(properties.name, name, sizeof name),
                          nbt_text(property, value, sizeof value));
    return true;
}

/* Fills `values` with entries of `palette`, as the container's packed indices choose them. */
static bool unpack(nbt_tag container, const uint16_t *palette, int entries, int bits, uint16_t *values,
                   int count)
{
    const uint8_t *words = nbt_array(nbt_get(container, "data"), NBT_LONG_ARRAY, packed_words(count, bits));
    if (!words)
        return false;
    packed_read(words, values, count, bits);
    uint16_t highest = 0;
    for (int i = 0; i < count; i++)
        highest = MAX(highest, values[i]);
    for (int i = 0; highest < entries && i < count; i++)
        values[i] = palette[values[i]];
    return highest < entries;
}

static bool read_blocks(nbt_tag container, section *part, error *err)
{
    block_state palette[SECTION_BLOCKS];
    int count = 0;
    nbt_walk entries = nbt_walk_of(nbt_get(container, "palette"));
    for (nbt_tag entry; count < SECTION_BLOCKS && nbt_next(&entries, &entry); count++) {
        if (!read_state(entry, &palette[count], err))
            return false;
    }
    part->fill = count > 0 ? palette[0] : BLOCK_AIR;
    int bits = MAX(bits_for(count), FEWEST_BLOCK_BITS);
    return count <= 1 || unpack(container, palette, count, bits, section_blocks(part), SECTION_BLOCKS) ||
           error_set(err, "a section's blocks do not fit its palette");
}

static bool read_biomes(nbt_tag container, chunk *blocks, error *err)
{
    uint16_t palette[SECTION_BIOME_CELLS] = {BIOME_PLAINS}, cells[SECTION_BIOME_CELLS];
    int count = 0;
    nbt_walk entries = nbt_walk_of(nbt_get(container, "palette"));
    for (nbt_tag entry; count < SECTION_BIOME_CELLS && nbt_next(&entries, &entry); count++) {
        char name[BLOCK_TEXT_SIZE];
        biome found;
        palette[count] = biome_find(nbt_text(entry, name, sizeof name), &found) ? found : BIOME_PLAINS;
    }
    if (count > 1 && !unpack(container, palette, count, bits_for(count), cells, SECTION_BIOME_CELLS))
        return error_set(err, "its biomes do not fit their palette");
    for (int i = 0; i < CHUNK_BIOME_CELLS; i++)
        blocks->biomes[i] = (uint8_t)(count > 1 ? cells[i] : palette[0]);
    return true;
}

static void read_light(const uint8_t *saved, uint8_t **levels)
{
    g_free(*levels);
    *levels = g_memdup2(saved, SECTION_LIGHT_BYTES);
}

/* Returns whether the section has any saved. */
static bool read_sky_light(nbt_tag tag, section *part)
{
    const uint8_t *saved = nbt_array(nbt_get(tag, "SkyLight"), NBT_BYTE_ARRAY, SECTION_LIGHT_BYTES);
    if (!saved)
        return false;
    bool is_uniform =
        (saved[0] == 0 || saved[0] == UINT8_MAX) && memcmp(saved, saved + 1, SECTION_LIGHT_BYTES - 1) == 0;
    part->sky_fill = is_uniform ? saved[0] & FULL_LIGHT : 0;
    read_light(is_uniform ? NULL : saved, &part->sky_light);
    return true;
}

static bool read_sections(nbt_tag list, chunk *blocks, error *err)
{
    int64_t highest_lit = -1;
    nbt_walk sections = nbt_walk_of(list);
    for (nbt_tag tag; nbt_next(&sections, &tag);) {
        int64_t index = (int8_t)nbt_integer(nbt_get(tag, "Y")) - blocks->height.min_y / CHUNK_SIZE;
        if (index < 0 || index >= blocks->section_count)
            continue; /* the game saves light just beyond the world */
        section *part = &blocks->sections[index];
        if (!read_blocks(nbt_get(tag, "block_states"), part, err) ||
            (index == 0 && !read_biomes(nbt_get(tag, "biomes"), blocks, err)))
            return false;
        if (read_sky_light(tag, part))
            highest_lit = MAX(highest_lit, index);
        read_light(nbt_array(nbt_get(tag, "BlockLight"), NBT_BYTE_ARRAY, SECTION_LIGHT_BYTES),
                   &part->block_light);
    }
    for (int64_t i = highest_lit + 1; i < blocks->section_count; i++)
        blocks->sections[i].sky_fill = FULL_LIGHT;
    return true;
}

static void read_sign_side(nbt_tag side, char lines[SIGN_LINES][SIGN_LINE_SIZE])
{
    enum { LONGEST_ESCAPE = 6 };
    nbt_walk messages = nbt_walk_of(nbt_get(side, "messages"));
    nbt_tag message;
    for (int i = 0; i < SIGN_LINES && nbt_next(&messages, &message); i++) {
        char json[SIGN_LINE_SIZE * LONGEST_ESCAPE];
        json_object *line = json_tokener_parse(nbt_text(message, json, sizeof json));
        if (json_object_is_type(line, json_type_string) && json_object_get_string_len(line) < SIGN_LINE_SIZE)
            g_strlcpy(lines[i], json_object_get_string(line), SIGN_LINE_SIZE);
        json_object_put(line);
    }
}

static void read_signs(nbt_tag list, chunk *blocks)
{
    nbt_walk entities = nbt_walk_of(list);
    for (nbt_tag entity; nbt_next(&entities, &entity);) {
        nbt_tag front = nbt_get(entity, "front_text");
        if (front.type != NBT_COMPOUND)
            continue;
        sign_text text = {0};
        read_sign_side(front, text.front);
        read_sign_side(nbt_get(entity, "back_text"), text.back);
        block_pos at = {(int32_t)nbt_integer(nbt_get(entity, "x")),
                        (int32_t)nbt_integer(nbt_get(entity, "y")),
                        (int32_t)nbt_integer(nbt_get(entity, "z"))};
        chunk_put_sign(blocks, at, &text);
    }
}

static bool read_chunk(const buffer *nbt, chunk *blocks, error *err)
{
    reader in = {.at = nbt->data, .left = nbt->size};
    nbt_tag root = nbt_read_file_root(&in);
    if (root.type != NBT_COMPOUND)
        return error_set(err, "it is not valid NBT");
    /* One pass, since each search would step over all the sections again. */
    enum { X, Z, STATUS, SECTIONS, ENTITIES, FIELDS };
    static const char *const names[FIELDS] = {"xPos", "zPos", "Status", "sections", "block_entities"};
    nbt_tag fields[FIELDS] = {0};
    char text[BLOCK_TEXT_SIZE];
    nbt_walk members = nbt_walk_of(root);
    for (nbt_tag member; nbt_next(&members, &member);) {
        nbt_text(members.name, text, sizeof text);
        for (int i = 0; i < FIELDS; i++)
            fields[i] = strcmp(text, names[i]) == 0 ? member : fields[i];
    }
    if (nbt_integer(fields[X]) != blocks->pos.x || nbt_integer(fields[Z]) != blocks->pos.z)
        return error_set(err, "it belongs to another place");
    if (strcmp(nbt_text(fields[STATUS], text, sizeof text), "minecraft:full") != 0)
        return error_set(err, "it is not finished");
    read_signs(fields[ENTITIES], blocks);
    return read_sections(fields[SECTIONS], blocks, err);
}

chunk *anvil_decode(const uint8_t *deflated, size_t size, chunk_pos pos, world_height height, error *err)
{
    buffer nbt = {0};
    chunk *blocks = chunk_new(pos, height);
    if (!inflate(deflated, size, &nbt, err) || !read_chunk(&nbt, blocks, err))
        g_clear_pointer(&blocks, chunk_free);
    buffer_free(&nbt);
    return blocks;
}
