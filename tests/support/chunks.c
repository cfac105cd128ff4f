#include "support/chunks.h"

#include "support/testing.h"

static int light_at(const uint8_t *levels, int index)
{
    return levels[index / 2] >> (index % 2 * 4) & FULL_LIGHT;
}

int chunk_sky_light(const chunk *blocks, int x, int y, int z)
{
    if (y < blocks->height.min_y || y > world_max_y(blocks->height))
        return y < blocks->height.min_y ? 0 : FULL_LIGHT;
    const section *part = &blocks->sections[(y - blocks->height.min_y) >> 4];
    return part->sky_light ? light_at(part->sky_light, section_index(x, y, z)) : part->sky_fill;
}

int chunk_block_light(const chunk *blocks, int x, int y, int z)
{
    if (y < blocks->height.min_y || y > world_max_y(blocks->height))
        return 0;
    const section *part = &blocks->sections[(y - blocks->height.min_y) >> 4];
    return part->block_light ? light_at(part->block_light, section_index(x, y, z)) : 0;
}

block_state state_named(const char *text)
{
    block_state state = BLOCK_AIR;
    assert_true(block_parse(text, &state));
    return state;
}

static bool same_array(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

/* The usual case, which spares looking at each block. */
static bool is_held_alike(const section *a, const section *b)
{
    return same_array(a->blocks, b->blocks, SECTION_BLOCKS * sizeof(block_state)) &&
           (a->blocks || a->fill == b->fill) && same_array(a->sky_light, b->sky_light, SECTION_LIGHT_BYTES) &&
           (a->sky_light || a->sky_fill == b->sky_fill) &&
           same_array(a->block_light, b->block_light, SECTION_LIGHT_BYTES);
}

static void assert_same_block(const chunk *a, const chunk *b, int x, int y, int z)
{
    if (chunk_get(a, x, y, z) != chunk_get(b, x, y, z) ||
        chunk_sky_light(a, x, y, z) != chunk_sky_light(b, x, y, z) ||
        chunk_block_light(a, x, y, z) != chunk_block_light(b, x, y, z))
        fail_msg("chunk %d,%d at %d %d %d has %s in light %d/%d, not %s in %d/%d", a->pos.x, a->pos.z, x, y,
                 z, block_name(chunk_get(a, x, y, z)), chunk_sky_light(a, x, y, z),
                 chunk_block_light(a, x, y, z), block_name(chunk_get(b, x, y, z)),
                 chunk_sky_light(b, x, y, z), chunk_block_light(b, x, y, z));
}

void assert_same_chunk(const chunk *actual, const chunk *expected)
{
    assert_int_equal(actual->section_count, expected->section_count);
    assert_memory_equal(actual->biomes, expected->biomes, sizeof actual->biomes);
    for (int index = 0; index < actual->section_count; index++) {
        if (is_held_alike(&actual->sections[index], &expected->sections[index]))
            continue;
        for (int i = 0; i < SECTION_BLOCKS; i++)
            assert_same_block(actual, expected, i & 15, actual->height.min_y + index * CHUNK_SIZE + (i >> 8),
                              i >> 4 & 15);
    }
    assert_int_equal(actual->signs ? actual->signs->len : 0, expected->signs ? expected->signs->len : 0);
    for (guint i = 0; expected->signs && i < expected->signs->len; i++) {
        const chunk_sign *sign = &g_array_index(expected->signs, chunk_sign, i);
        assert_true(same_array(chunk_sign_at(actual, sign->at), &sign->text, sizeof sign->text));
    }
}
