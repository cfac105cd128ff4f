#include "core/chunk.h"

#include <string.h>

#include "core/section_arrays.h"
#include "core/wide.h"

static size_t header_size(int section_count)
{
    return sizeof(chunk) + (size_t)section_count * sizeof(section);
}

chunk *chunk_new(chunk_pos pos, world_height height)
{
    _Static_assert(BLOCK_AIR == 0, "zeroed sections are air");
    int section_count = height.height / CHUNK_SIZE;
    chunk *blocks = g_malloc0(header_size(section_count));
    blocks->pos = pos;
    blocks->height = height;
    blocks->section_count = section_count;
    return blocks;
}

static uint8_t *copy_light(const uint8_t *levels)
{
    return levels ? memcpy(light_array_new(), levels, SECTION_LIGHT_BYTES) : NULL;
}

chunk *chunk_copy(const chunk *original)
{
    chunk *copy = g_memdup2(original, header_size(original->section_count));
    for (int i = 0; i < copy->section_count; i++) {
        section *part = &copy->sections[i];
        if (part->blocks)
            part->blocks = memcpy(block_array_new(), part->blocks, SECTION_BLOCKS * sizeof(block_state));
        part->sky_light = copy_light(part->sky_light);
        part->block_light = copy_light(part->block_light);
    }
    copy->signs = original->signs ? g_array_copy(original->signs) : NULL;
    return copy;
}

void chunk_free(chunk *blocks)
{
    if (!blocks)
        return;
    for (int i = 0; i < blocks->section_count; i++) {
        block_array_free(blocks->sections[i].blocks);
        light_array_free(blocks->sections[i].sky_light);
        light_array_free(blocks->sections[i].block_light);
    }
    if (blocks->signs)
        g_array_unref(blocks->signs);
    g_free(blocks);
}

size_t chunk_size(const chunk *blocks)
{
    size_t size = header_size(blocks->section_count);
    for (int i = 0; i < blocks->section_count; i++) {
        const section *part = &blocks->sections[i];
        size += part->blocks ? SECTION_BLOCKS * sizeof(block_state) : 0;
        size += part->sky_light ? SECTION_LIGHT_BYTES : 0;
        size += part->block_light ? SECTION_LIGHT_BYTES : 0;
    }
    return size + (blocks->signs ? blocks->signs->len * sizeof(chunk_sign) : 0);
}

WIDE_LOOPS static void fill(block_state *states, int count, block_state state)
{
    for (int i = 0; i < count; i++)
        states[i] = state;
}

block_state *section_blocks(section *part)
{
    if (!part->blocks) {
        part->blocks = block_array_new();
        fill(part->blocks, SECTION_BLOCKS, part->fill);
    }
    return part->blocks;
}

void chunk_set(chunk *blocks, int x, int y, int z, block_state state)
{
    if (y < blocks->height.min_y || y > world_max_y(blocks->height))
        return;
    section *part = &blocks->sections[(y - blocks->height.min_y) >> 4];
    if (part->blocks || part->fill != state)
        section_blocks(part)[section_index(x, y, z)] = state;
}

void chunk_fill_column(chunk *blocks, int x, int z, int from_y, int to_y, block_state state)
{
    int last = MIN(to_y - blocks->height.min_y, blocks->height.height - 1);
    for (int y = MAX(from_y - blocks->height.min_y, 0); y <= last; y = (y | 15) + 1) {
        section *part = &blocks->sections[y >> 4];
        if (!part->blocks && part->fill == state)
            continue;
        block_state *states = section_blocks(part);
        int end = section_index(x, MIN(last, y | 15), z);
        for (int i = section_index(x, y, z); i <= end; i += CHUNK_COLUMNS)
            states[i] = state;
    }
}

void chunk_fill_layers(chunk *blocks, int from_y, int to_y, block_state state)
{
    int last = MIN(to_y - blocks->height.min_y, blocks->height.height - 1);
    for (int y = MAX(from_y - blocks->height.min_y, 0); y <= last; y = (y | 15) + 1) {
        section *part = &blocks->sections[y >> 4];
        int layers = MIN(last, y | 15) - y + 1;
        if (layers == CHUNK_SIZE) {
            g_clear_pointer(&part->blocks, block_array_free);
            part->fill = state;
        } else if (part->blocks || part->fill != state) {
            fill(section_blocks(part) + section_index(0, y, 0), layers * CHUNK_COLUMNS, state);
        }
    }
}

static bool is_only_air(const section *part)
{
    return !part->blocks && block_is(part->fill, BLOCK_IS_AIR);
}

int chunk_top_section(const chunk *blocks)
{
    int top = blocks->section_count - 1;
    while (top >= 0 && is_only_air(&blocks->sections[top]))
        top--;
    return top;
}

int chunk_top(const chunk *blocks, int x, int z)
{
    for (int i = blocks->section_count - 1; i >= 0; i--) {
        const section *part = &blocks->sections[i];
        if (is_only_air(part))
            continue;
        for (int y = CHUNK_SIZE - 1; y >= 0; y--) {
            if (!part->blocks || !block_is(part->blocks[section_index(x, y, z)], BLOCK_IS_AIR))
                return blocks->height.min_y + i * CHUNK_SIZE + y;
        }
    }
    return blocks->height.min_y - 1;
}

static bool is_within(block_pos at, block_pos min, block_pos max)
{
    return at.x >= min.x && at.x <= max.x && at.y >= min.y && at.y <= max.y && at.z >= min.z && at.z <= max.z;
}

const sign_text *chunk_sign_at(const chunk *blocks, block_pos at)
{
    for (guint i = 0; blocks->signs && i < blocks->signs->len; i++) {
        const chunk_sign *sign = &g_array_index(blocks->signs, chunk_sign, i);
        if (is_within(sign->at, at, at))
            return &sign->text;
    }
    return NULL;
}

void chunk_put_sign(chunk *blocks, block_pos at, const sign_text *text)
{
    chunk_sign sign = {at, *text};
    chunk_remove_signs(blocks, at, at);
    if (!blocks->signs)
        blocks->signs = g_array_new(false, false, sizeof sign);
    g_array_append_val(blocks->signs, sign);
}

void chunk_remove_signs(chunk *blocks, block_pos min, block_pos max)
{
    if (!blocks->signs)
        return;
    for (guint i = blocks->signs->len; i-- > 0;) {
        if (is_within(g_array_index(blocks->signs, chunk_sign, i).at, min, max))
            g_array_remove_index_fast(blocks->signs, i);
    }
    if (blocks->signs->len == 0)
        g_clear_pointer(&blocks->signs, g_array_unref);
}
