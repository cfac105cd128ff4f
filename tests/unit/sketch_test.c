#include "gen/city/lettering.h"
#include "gen/city/sketch.h"
#include "gen/field/outline.h"
#include "support/testing.h"

static const column_box tile = {{0, 0}, {31, 31}};

static chunk *painted(sketch *drawn, chunk_pos pos)
{
    chunk *blocks = chunk_new(pos, (world_height){0, 32});
    chunk_fill_layers(blocks, 0, 3, BLOCK_STONE);
    chunk_fill_layers(blocks, 4, 5, BLOCK_WATER);
    sketch_finish(drawn);
    sketch_paint(drawn, blocks);
    sketch_free(drawn);
    return blocks;
}

static void assert_block(const chunk *blocks, int x, int y, int z, const char *expected)
{
    block_state wanted;
    assert_true(block_parse(expected, &wanted));
    assert_string_equal(block_format(chunk_get(blocks, x, y, z), (char[BLOCK_TEXT_SIZE]){0}),
                        block_format(wanted, (char[BLOCK_TEXT_SIZE]){0}));
}

static void a_stroke_replaces_only_what_its_mode_allows(void **state G_GNUC_UNUSED)
{
    static const char *const expected[][3] = {[OVER_ANYTHING] = {"bricks", "bricks", "bricks"},
                                              [OVER_AIR] = {"stone", "water", "bricks"},
                                              [OVER_EMPTY] = {"stone", "bricks", "bricks"},
                                              [OVER_FILLED] = {"bricks", "bricks", "air"}};
    sketch *drawn = sketch_new(tile);
    for (int mode = 0; mode <= OVER_FILLED; mode++)
        sketch_column(drawn, (column_pos){16 + mode, 17}, 0, 9, BLOCK_BRICKS, (stroke_mode)mode);
    g_autoptr(chunk) blocks = painted(drawn, (chunk_pos){1, 1});
    for (int mode = 0; mode <= OVER_FILLED; mode++) {
        for (int i = 0; i < 3; i++)
            assert_block(blocks, mode, 2 + 2 * i, 1, expected[mode][i]);
    }
}

static void a_flower_needs_grass_under_it(void **state G_GNUC_UNUSED)
{
    sketch *drawn = sketch_new(tile);
    for (int x = 0; x < 2; x++) {
        sketch_block(drawn, (block_pos){x, 9, 0}, x ? BLOCK_SMOOTH_STONE : BLOCK_GRASS_BLOCK);
        sketch_column(drawn, (column_pos){x, 0}, 10, 10, BLOCK_POPPY, OVER_AIR_ON_GRASS);
    }
    g_autoptr(chunk) blocks = painted(drawn, (chunk_pos){0, 0});
    assert_block(blocks, 0, 10, 0, "poppy");
    assert_block(blocks, 1, 10, 0, "air");
}

static void fences_panes_and_walls_join_across_chunks_and_tiles(void **state G_GNUC_UNUSED)
{
    sketch *drawn = sketch_new(tile);
    for (int x = -5; x <= 20; x++) {
        sketch_block(drawn, (block_pos){x, 10, 2}, BLOCK_OAK_FENCE);
        sketch_block(drawn, (block_pos){x, 10, 6}, BLOCK_COBBLESTONE_WALL);
    }
    sketch_block(drawn, (block_pos){4, 10, 3}, BLOCK_GLASS_PANE);
    sketch_block(drawn, (block_pos){5, 10, 3}, BLOCK_BRICKS);
    sketch_block(drawn, (block_pos){4, 10, 7}, BLOCK_IRON_BARS);
    g_autoptr(chunk) blocks = painted(drawn, (chunk_pos){0, 0});
    assert_block(blocks, 0, 10, 2, "oak_fence[west=true,east=true]");
    assert_block(blocks, 15, 10, 2, "oak_fence[west=true,east=true]");
    assert_block(blocks, 5, 10, 2, "oak_fence[west=true,east=true,south=true]");
    assert_block(blocks, 4, 10, 3, "glass_pane[east=true]");
    assert_block(blocks, 0, 10, 6, "cobblestone_wall[west=low,east=low,up=false]");
    assert_block(blocks, 4, 10, 6, "cobblestone_wall[west=low,east=low,south=low,up=true]");
}

static void a_chunk_gets_the_texts_of_its_own_signs(void **state G_GNUC_UNUSED)
{
    const sign_text texts[] = {{.front = {"", "Broadway"}},
                               {.front = {"1", "", "Øster Allé"}, .back = {[3] = "2"}}};
    sketch *drawn = sketch_new(tile);
    sketch_sign(drawn, (block_pos){3, 10, 3}, BLOCK_OAK_SIGN, &texts[0]);
    sketch_sign(drawn, (block_pos){19, 10, 3}, BLOCK_OAK_SIGN, &texts[1]);
    g_autoptr(chunk) blocks = painted(drawn, (chunk_pos){1, 0});
    assert_int_equal(blocks->signs->len, 1);
    assert_memory_equal(chunk_sign_at(blocks, (block_pos){19, 10, 3}), &texts[1], sizeof texts[1]);
}

static void assert_lettering(const char *text, const char *expected)
{
    sign_text sign = lettering_of(text);
    g_autofree char *lines = g_strjoin("/", sign.front[0], sign.front[1], sign.front[2], sign.front[3], NULL);
    assert_string_equal(lines, expected);
    assert_memory_equal(sign.front, sign.back, sizeof sign.front);
}

static void names_are_wrapped_to_the_width_of_a_sign(void **state G_GNUC_UNUSED)
{
    assert_lettering("Broadway", "/Broadway//");
    assert_lettering("Avenue of the Americas", "/Avenue of the/Americas/");
    assert_lettering("12\nHigh \u00a7cStreet\a", "/12/High cStreet/");
    /* A sign is 90 pixels wide, and most letters 6. */
    g_autofree char *endless = g_strnfill(200, 'W');
    assert_lettering(endless, "WWWWWWWWWWWWWWW/WWWWWWWWWWWWWWW/WWWWWWWWWWWWWWW/WWWWWWWWWWWWW…");
}

static void triangles_that_share_an_edge_cover_each_cell_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    grid cells = grid_over((column_box){{-16, -16}, {15, 15}}, 1);
    const map_point corners[] = {{-20, -20}, {20, -20}, {20, 20}, {-20, 20}, {-20, -20}};
    for (int round = 0; round < 50; round++) {
        map_point hub = {g_rand_int_range(random, -30, 30) / 2.0, g_rand_int_range(random, -30, 30) / 2.0};
        uint8_t covered[32][32] = {0};
        for (int side = 0; side < 4; side++) {
            polyline ring = {(const map_point[]){hub, corners[side], corners[side + 1], hub}, 4, false};
            g_autoptr(GArray) spans = outline_spans(&ring, 1, cells);
            for (guint i = 0; i < spans->len; i++) {
                span row = g_array_index(spans, span, i);
                for (int x = row.from_x; x <= row.to_x; x++)
                    covered[row.z][x] +=
                        outline_contains(&ring, 1, (map_point){x - 15.5, row.z - 15.5}) ? 1 : 9;
            }
        }
        for (size_t i = 0; i < sizeof covered; i++)
            assert_int_equal(covered[i / 32][i % 32], 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stroke_replaces_only_what_its_mode_allows),
        cmocka_unit_test(a_flower_needs_grass_under_it),
        cmocka_unit_test(fences_panes_and_walls_join_across_chunks_and_tiles),
        cmocka_unit_test(a_chunk_gets_the_texts_of_its_own_signs),
        cmocka_unit_test(names_are_wrapped_to_the_width_of_a_sign),
        cmocka_unit_test(triangles_that_share_an_edge_cover_each_cell_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
