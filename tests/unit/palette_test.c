#include "core/palette.h"
#include "support/chunks.h"
#include "support/testing.h"

static void packs_the_first_value_lowest_and_none_across_words(void **state G_GNUC_UNUSED)
{
    const uint16_t values[] = {0x001, 0x002, 0x003, 0x004, 0xfff, 0xabc};
    const uint8_t expected[] = {0x0f, 0xff, 0x00, 0x40, 0x03, 0x00, 0x20, 0x01, 0, 0, 0, 0, 0, 0, 0x0a, 0xbc};
    buffer out = {0};
    packed_write(&out, values, G_N_ELEMENTS(values), 12);
    assert_int_equal(out.size, sizeof expected);
    assert_memory_equal(out.data, expected, sizeof expected);
    buffer_free(&out);
    assert_int_equal(packed_words(256, bits_for(384 + 1)), 37);
    assert_int_equal(packed_words(256, bits_for(4064 + 1)), 52);
    assert_int_equal(bits_for(1), 0);
    assert_int_equal(bits_for(16), 4);
    assert_int_equal(bits_for(17), 5);
}

static void a_palette_gives_back_its_section(void **state G_GNUC_UNUSED)
{
    g_autofree section_palette *palette = g_new(section_palette, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int kinds = 2; kinds < BLOCK_STATE_COUNT; kinds *= 2) {
        block_state blocks[SECTION_BLOCKS];
        for (int i = 0; i < SECTION_BLOCKS; i++)
            blocks[i] = i % 512 < 100 ? BLOCK_STONE : (block_state)g_rand_int_range(random, 0, kinds);
        section_palette_build(&(section){.blocks = blocks}, palette);

        buffer packed = {0};
        uint16_t indices[SECTION_BLOCKS];
        packed_write(&packed, palette->indices, SECTION_BLOCKS, bits_for(palette->count));
        packed_read(packed.data, indices, SECTION_BLOCKS, bits_for(palette->count));
        buffer_free(&packed);
        g_autofree int *uses = g_new0(int, BLOCK_STATE_COUNT);
        for (int i = 0; i < SECTION_BLOCKS; i++) {
            assert_int_equal(palette->states[indices[i]], blocks[i]);
            uses[blocks[i]]++;
        }
        for (int i = 0; i < palette->count; i++)
            assert_int_equal(section_palette_uses(palette, i), uses[palette->states[i]]);
    }
}

/* Patches on top of each other, with rows and layers that repeat as they do in buildings. */
static chunk *patchwork(GRand *random, int kinds)
{
    static const char *const names[] = {"air", "stone", "water", "oak_leaves", "torch", "cave_air", "kelp"};
    chunk *blocks = chunk_new((chunk_pos){0, 0}, (world_height){0, 4 * CHUNK_SIZE});
    for (int patch = 0; patch < kinds; patch++) {
        int low = g_rand_int_range(random, 0, 64), high = low + g_rand_int_range(random, 0, 20);
        block_state state = patch % 2 ? state_named(names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))])
                                      : (block_state)g_rand_int_range(random, 0, BLOCK_STATE_COUNT);
        int first = g_rand_int_range(random, 0, CHUNK_COLUMNS), count = g_rand_int_range(random, 1, 80);
        for (int i = first; i < MIN(first + count, CHUNK_COLUMNS); i++)
            chunk_fill_column(blocks, i % CHUNK_SIZE, i / CHUNK_SIZE, low, high, state);
    }
    return blocks;
}

static int height_block_by_block(const chunk *blocks, int column, heightmap_kind kind)
{
    for (int y = world_max_y(blocks->height); y >= 0; y--) {
        block_state state = chunk_get(blocks, column % CHUNK_SIZE, y, column / CHUNK_SIZE);
        bool is_solid = block_is(state, BLOCK_COLLIDES), stops = is_solid || block_is(state, BLOCK_HAS_FLUID);
        if ((bool[]){!block_is(state, BLOCK_IS_AIR), stops, stops && !block_is(state, BLOCK_IS_LEAVES),
                     is_solid}[kind])
            return y + 1;
    }
    return 0;
}

static void whole_rows_give_what_single_blocks_do(void **state G_GNUC_UNUSED)
{
    g_autofree section_palette *palette = g_new(section_palette, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int kinds = 4; kinds < 400; kinds += kinds / 2) {
        g_autoptr(chunk) blocks = patchwork(random, kinds);
        uint16_t heights[HEIGHTMAP_COUNT][CHUNK_COLUMNS], indices[SECTION_BLOCKS];
        chunk_heightmaps(blocks, heights);
        for (int i = 0; i < HEIGHTMAP_COUNT * CHUNK_COLUMNS; i++)
            assert_int_equal(heights[i / CHUNK_COLUMNS][i % CHUNK_COLUMNS],
                             height_block_by_block(blocks, i % CHUNK_COLUMNS, i / CHUNK_COLUMNS));

        const block_state *states = section_blocks(&blocks->sections[2]);
        section_palette_build(&blocks->sections[2], palette);
        int bits = MAX(bits_for(palette->count), 4);
        buffer packed = {0};
        packed_write(&packed, palette->indices, SECTION_BLOCKS, bits);
        packed_read(packed.data, indices, SECTION_BLOCKS, bits);
        buffer_free(&packed);
        for (int i = 0; i < SECTION_BLOCKS; i++)
            assert_int_equal(palette->states[indices[i]], states[i]);
    }
}

static void each_heightmap_stops_at_its_own_kind_of_block(void **state G_GNUC_UNUSED)
{
    g_autoptr(chunk) blocks = chunk_new((chunk_pos){0, 0}, (world_height){-64, 2096});
    uint16_t heights[HEIGHTMAP_COUNT][CHUNK_COLUMNS];
    chunk_heightmaps(blocks, heights);
    assert_int_equal(heights[HEIGHTMAP_WORLD_SURFACE][0], 0);

    chunk_fill_layers(blocks, -64, -1, BLOCK_STONE);
    chunk_fill_layers(blocks, 0, 40, BLOCK_WATER);
    chunk_set(blocks, 3, 100, 5, state_named("oak_leaves"));
    chunk_set(blocks, 3, 2031, 5, state_named("torch"));
    chunk_heightmaps(blocks, heights);
    const int under_torch[] = {2096, 165, 105, 165}, open_water[] = {105, 105, 105, 64};
    for (int kind = 0; kind < HEIGHTMAP_COUNT; kind++) {
        assert_int_equal(heights[kind][5 * 16 + 3], under_torch[kind]);
        assert_int_equal(heights[kind][3 * 16 + 5], open_water[kind]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packs_the_first_value_lowest_and_none_across_words),
        cmocka_unit_test(a_palette_gives_back_its_section),
        cmocka_unit_test(whole_rows_give_what_single_blocks_do),
        cmocka_unit_test(each_heightmap_stops_at_its_own_kind_of_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
