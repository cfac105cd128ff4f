#include <math.h>

#include "core/files.h"
#include "gen/design/fitting.h"
#include "server/map/tiles.h"
#include "server/world/design/book.h"
#include "server/world/design/report.h"
#include "server/world/parts.h"
#include "support/chunks.h"
#include "support/testing.h"
#include "support/town.h"
#include "support/worlds.h"

/* Of the test world. Four regions meet at its origin, so every shape here crosses their edges. */
enum { PLAIN_M = 10, SEA_Y = 62, REACH = 48 };

static const design_author ada = {.name = "Ada"}, bob = {.name = "Bob"};

/* Its ground is made once, for all the tests that leave it level. */
static int open_plain(void **state)
{
    const char *folder = test_world_create(0);
    test_world_configure(folder, "terrain { trees = false } world { min_y = -64 }");
    *state = test_world_open(folder, WORLD_WRITE, 1);
    return 0;
}

static int close_plain(void **state)
{
    test_world_close(*state);
    return 0;
}

/* With ' for ". */
static bool obey(world *place, design_author who, const char *text, error *err)
{
    g_autofree char *quoted = g_strdelimit(g_strdup_printf("[%s]", text), "'", '"');
    g_autoptr(json_object) orders = json_tokener_parse(quoted);
    assert_non_null(orders);
    g_auto(design_outcome) outcome = {0};
    return world_design(place, who, orders, &outcome, err);
}

static void design(world *place, design_author who, const char *text)
{
    error err;
    assert_ok(obey(place, who, text, &err), err);
}

static int level_plain(void **state)
{
    design(*state, ada, "{'do':'discard'}");
    return 0;
}

static void undo(world *place, design_author who, bool redo)
{
    error err;
    g_auto(design_outcome) outcome = {0};
    assert_ok(world_design_undo(place, who, redo, &outcome, &err), err);
}

#define POINT(key, x, z, elevation, radius, slope)                                                       \
    "{'do':'add','key':'" key "','x':" #x ",'z':" #z ",'elevation_m':" #elevation ",'radius_m':" #radius \
    ",'slope_deg':" #slope "}"
#define LINK(from, to) ",{'do':'link','from':'" from "','to':'" to "'}"

static int highest_cube(const chunk *blocks, int x, int z)
{
    int y = chunk_top(blocks, x & 15, z & 15);
    while (!block_is(chunk_get(blocks, x & 15, y, z & 15), BLOCK_IS_CUBE))
        y--;
    return y;
}

static int ground_m(world *place, int x, int z)
{
    error err;
    g_autoptr(chunk) blocks = world_chunk_unlit(place, chunk_of_column((column_pos){x, z}), &err);
    assert_ok(blocks, err);
    return highest_cube(blocks, x, z) - SEA_Y;
}

/* `rise` is above the plain. */
static void assert_shape(world *place, double (*rise)(double x, double z), double cut_m3, double fill_m3)
{
    error err;
    for (chunk_pos pos = {.z = -REACH / CHUNK_SIZE}; pos.z < REACH / CHUNK_SIZE; pos.z++) {
        for (pos.x = -REACH / CHUNK_SIZE; pos.x < REACH / CHUNK_SIZE; pos.x++) {
            g_autoptr(chunk) blocks = world_chunk_unlit(place, pos, &err);
            assert_ok(blocks, err);
            for (int i = 0; i < CHUNK_COLUMNS; i++) {
                int x = pos.x * CHUNK_SIZE + i % CHUNK_SIZE, z = pos.z * CHUNK_SIZE + i / CHUNK_SIZE;
                assert_near(highest_cube(blocks, x, z) - SEA_Y - PLAIN_M, rise(x + 0.5, z + 0.5), 0.501);
            }
        }
    }
    earth_volumes volumes;
    assert_ok(world_design_volumes(place, NULL, &volumes, &err), err);
    if (!isnan(cut_m3)) {
        assert_near(volumes.cut_m3, cut_m3, cut_m3 * 0.01);
        assert_near(volumes.fill_m3, fill_m3, fill_m3 * 0.01);
    }
}

static double frustum_m3(double height, double top_radius, double foot_radius)
{
    return G_PI * height / 3 *
           (top_radius * top_radius + top_radius * foot_radius + foot_radius * foot_radius);
}

static double cone(double x, double z)
{
    return CLAMP(20 - (hypot(x - 3, z + 2) - 5) / sqrt(3), 0, 20);
}

static double dam(double x, double z)
{
    return CLAMP(12 - (hypot(fmax(fabs(x) - 25, 0), z) - 3), 0, 12);
}

static double cutting(double x, double z)
{
    return -CLAMP(6 - (hypot(x, fmax(fabs(z) - 25, 0)) - 9), 0, 6);
}

/* From 10 m up to 10 m down, ever wider and steeper. */
static double ramp(double x, double z)
{
    double share = CLAMP((x + 25) / 50, 0, 1), top = 10 - 20 * share;
    double side =
        fmax(hypot(fmax(fabs(x) - 25, 0), z) - (2 + 4 * share), 0) * tan((30 + 30 * share) * G_PI / 180);
    return top > 0 ? fmax(top - side, 0) : fmin(top + side, 0);
}

/* A right triangle with legs of 40 and 30, and so a longest side of 50. */
static double platform(double x, double z)
{
    double u = x + 20, v = z + 15, along = CLAMP(((u - 40) * -40 + v * 30) / 2500, 0, 1);
    double away = u >= 0 && v >= 0 && 3 * u + 4 * v <= 120
                      ? 0
                      : fmin(fmin(hypot(u - CLAMP(u, 0, 40), v), hypot(u, v - CLAMP(v, 0, 30))),
                             hypot(u - 40 + 40 * along, v - 30 * along));
    return fmax(8 - away, 0);
}

static void shapes_match_their_formulas_and_volumes(void **state)
{
    world *place = *state;
    design(place, ada, POINT("a", 3, -2, 30, 5, 30));
    assert_shape(place, cone, 0, frustum_m3(20, 5, 5 + 20 * sqrt(3)));
    undo(place, ada, false);
    design(place, ada, POINT("a", -25, 0, 22, 3, 45) "," POINT("b", 25, 0, 22, 3, 45) LINK("a", "b"));
    assert_shape(place, dam, 0, 50 * 12 * (6 + 30) / 2.0 + frustum_m3(12, 3, 15));
    undo(place, ada, false);
    design(place, ada, POINT("a", 0, -25, 4, 9, 45) "," POINT("b", 0, 25, 4, 9, 45) LINK("a", "b"));
    assert_shape(place, cutting, 50 * 6 * (18 + 30) / 2.0 + frustum_m3(6, 9, 15), 0);
    undo(place, ada, false);
    design(place, ada, POINT("a", -25, 0, 20, 2, 30) "," POINT("b", 25, 0, 0, 6, 60) LINK("a", "b"));
    assert_shape(place, ramp, NAN, NAN);
    undo(place, ada, false);
    design(place, ada,
           POINT("a", -20, -15, 18, 0, 45) "," POINT("b", 20, -15, 18, 0, 45) "," POINT(
               "c", -20, 15, 18, 0, 45) LINK("a", "b") LINK("b", "c") LINK("c", "a"));
    assert_shape(place, platform, 0, 600 * 8 + 120 * 8 * 8 / 2.0 + frustum_m3(8, 0, 8));

    /* On the plane through the three, a quarter of the way from the first to each of the others. */
    design(place, ada, "{'do':'change','id':9,'raise_m':8},{'do':'change','id':10,'raise_m':16}");
    assert_int_equal(ground_m(place, -10, -8), 18 + 2 + 4);
}

static void fills_take_the_highest_and_cuts_go_through_them(void **state)
{
    world *place = *state;
    design(place, ada, POINT("a", 0.5, 0.5, 40, 0, 45) "," POINT("b", 10.5, 0.5, 20, 15, 45));
    assert_int_equal(ground_m(place, 10, 0), 30);
    assert_int_equal(ground_m(place, 24, 0), 20);
    design(place, bob,
           "{'do':'add','x':0.5,'z':0.5,'elevation_m':25,'radius_m':2,'slope_deg':45,'mode':'cut'}");
    assert_int_equal(ground_m(place, 0, 0), 25);
    assert_int_equal(ground_m(place, -6, 0), 29);

    /* Each undoes their own. */
    undo(place, ada, false);
    assert_int_equal(ground_m(place, 0, 0), PLAIN_M);
    undo(place, ada, true);
    assert_int_equal(ground_m(place, -6, 0), 29);
}

static void undo_restores_the_blocks_and_only_near_chunks_are_remade(void **state G_GNUC_UNUSED)
{
    const char *folder = test_world_create(0.5);
    world *place = test_world_open(folder, WORLD_WRITE, 1);
    block_pos lamp = {2, SEA_Y + PLAIN_M + 1, 2};
    test_world_fill(place, "Ada", lamp, lamp, "glowstone");
    test_world_prewarm(place, false);
    /* Or the edit's own saving might get to the changed chunks first. */
    test_world_close(place);
    place = test_world_open(folder, WORLD_WRITE, 1);
    error err;
    chunk *before[4];
    for (int i = 0; i < 4; i++)
        assert_ok(before[i] = world_chunk(place, (chunk_pos){i % 2 - 1, i / 2 - 1}, &err), err);

    design(place, ada, POINT("a", 0, 0, 20, 2, 45));
    assert_int_equal(test_world_block(place, lamp), state_named("glowstone"));
    assert_true(block_is(test_world_block(place, (block_pos){0, SEA_Y + 20, 0}), BLOCK_IS_CUBE));
    /* The cone and the crowns around it touch 4 x 4 chunks, whose light reaches one further. */
    assert_int_equal(test_world_prewarm(place, false), 6 * 6);
    test_world_close(place);

    folder_remove(path_in(folder, "cache"));
    place = test_world_open(folder, WORLD_WRITE, 1);
    assert_int_equal(test_world_prewarm(place, false), 0);
    undo(place, ada, false);
    for (int i = 0; i < 4; i++) {
        g_autoptr(chunk) after = world_chunk(place, (chunk_pos){i % 2 - 1, i / 2 - 1}, &err),
                         expected = before[i];
        assert_same_chunk(after, expected);
    }
    test_world_close(place);
}

static void bad_orders_leave_the_design_as_it_was(void **state)
{
    static const char *const cases[][2] = {
        {POINT("a", 0, 0, 20, 2, 0), "slope_deg must be from 1 to 89"},
        {POINT("a", 0, 0, 20, 2, 90), "slope_deg must be from 1 to 89"},
        {POINT("a", 0, 0, 20, -1, 45), "radius_m must be from 0 to 500"},
        {POINT("a", 0, 0, 20, 501, 45), "radius_m must be from 0 to 500"},
        {POINT("a", 0, 0, 9000, 1, 45), "this world holds elevations"},
        {POINT("a", 500, 0, 20, 1, 45), "outside the world's border"},
        {"{'do':'add','elevation_m':20,'radius_m':1,'slope_deg':45}", "a position is"},
        {POINT("a", 0, 0, 20, 1, 45) "," POINT("b", 0, 0, 25, 1, 45) LINK("a", "b"), "in the same place"},
        {POINT("a", 0, 0, 20, 1, 45) "," POINT("b", 5, 5, 20, 1, 45) "," POINT("c", 20, 20, 20, 1, 45)
             LINK("a", "b") LINK("b", "c") LINK("c", "a"),
         "lie in a line"},
        {POINT("a", 0, 0, 20, 1, 45) LINK("a", "a"), "two different points"},
        {"{'do':'change','id':77,'raise_m':1}", "there is no point 77"},
        {"{'do':'off','design':'nothing'}", "there is no design"},
        {"7", "\"do\""},
    };
    world *place = *state;
    g_autoptr(design_state) before = world_designs(place);
    error err;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(obey(place, ada, cases[i][0], &err));
        assert_contains(err.message, cases[i][1]);
    }
    assert_ok(world_protect(place, "green", (column_box){{8, 0}, {9, 1}}, &err), err);
    assert_false(
        obey(place, (design_author){"Ada", .heeds_protection = true}, POINT("a", 0, 0, 20, 2, 45), &err));
    assert_contains(err.message, "protected area green");
    g_autoptr(design_state) after = world_designs(place);
    assert_ptr_equal(after, before);
    assert_int_equal(ground_m(place, 0, 0), PLAIN_M);
}

static GBytes *far_tile(tile_store *tiles)
{
    error err;
    GBytes *packed = tiles_get(tiles, (tile_id){FORM_SURFACE, .level = BLOCK_LEVEL + 1}, &err);
    assert_ok(packed, err);
    return packed;
}

/* No loop tells the tiles of the changes, as it may not have yet. */
static void a_stamp_leaves_the_map_and_memory_when_it_is_undone(void **state)
{
    world *place = *state;
    tile_store *tiles = tiles_new(place, NULL);
    g_autoptr(heightmap) block = heightmap_new((field_size){2, 1}, 40, 20);
    block->rises_m[1] = 10;
    heightmap_seal(block);
    error err;
    assert_ok(store_heightmap_add(world_store(place), "block", block, &err), err);
    design(place, ada, "{'do':'stamp','heightmap':'block','x':40,'z':40}");
    g_autoptr(GBytes) stamped = far_tile(tiles);
    assert_int_equal(g_hash_table_size(place->designs->reliefs), 1);

    undo(place, ada, false);
    g_autoptr(GBytes) plain = far_tile(tiles);
    assert_false(g_bytes_equal(plain, stamped));
    assert_int_equal(g_hash_table_size(place->designs->reliefs), 0);

    undo(place, ada, true);
    g_autoptr(GBytes) again = far_tile(tiles);
    assert_true(g_bytes_equal(again, stamped));
    tiles_free(tiles);
}

static earth_shape path_between(cone_tip from, cone_tip to)
{
    return (earth_shape){.tip_count = 2, .tips = {from, to}};
}

static column_report describe(generator *gen, int x, int z)
{
    error err;
    column_report report;
    assert_ok(generator_describe(gen, (column_pos){x, z}, &report, &err), err);
    return report;
}

static int top_at(generator *gen, int x, int z)
{
    error err;
    g_autoptr(chunk) blocks = generator_chunk(gen, chunk_of_column((column_pos){x, z}), &err);
    assert_ok(blocks, err);
    return chunk_top(blocks, x & 15, z & 15);
}

static void streets_buildings_and_water_follow_within_their_stamps(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "highway=residential", PATH({-250, -20}, {250, -20}));
    town_box(map, "building=yes height=9", 35, -60, 47, -48);
    town_box(map, "natural=water", 20, -230, 120, -170);
    g_auto(landscape) land = landscape_new();
    landscape_add_town(&land, map);
    landscape_open(&land);
    generator *gen = land.gen;
    column_report street = describe(gen, 40, 20), lake = describe(gen, 40, 200);
    int roof_y = top_at(gen, 41, 54);
    enum { ROW = 24 };
    chunk *before[ROW];
    uint64_t stamps[ROW], stamp;
    error err;
    for (int i = 0; i < ROW; i++) {
        assert_ok(generator_stamp(gen, box_of_chunk((chunk_pos){i - 14, 1}), &stamps[i], &err), err);
        assert_ok(before[i] = generator_chunk(gen, (chunk_pos){i - 14, 1}, &err), err);
    }

    double level_m = street.elevation_m, bed_m = lake.elevation_m - 4;
    const earth_shape listed[] = {
        {.tip_count = 1, .tips = {{{40, 40}, level_m + 6, 45, 20}}},
        {.tip_count = 1, .tips = {{{40, 200}, lake.elevation_m + 3, 4, 45}}},
        path_between((cone_tip){{110, 200}, bed_m, 3, 45}, (cone_tip){{160, 200}, bed_m, 3, 45}),
        path_between((cone_tip){{160, 200}, bed_m, 3, 45}, (cone_tip){{160, 150}, bed_m, 3, 45}),
        {.tip_count = 1, .tips = {{{220, 200}, bed_m, 3, 45}}},
    };
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(earth_shape));
    g_array_append_vals(shapes, listed, G_N_ELEMENTS(listed));
    shape_fitter *fitter = fitter_new(gen, scratch_folder());
    g_autoptr(earthworks) works = fitter_settle(fitter, shapes, true, &err);
    fitter_free(fitter);
    assert_ok(works, err);
    g_array_unref(generator_set_earthworks(gen, works));

    assert_int_equal(describe(gen, 40, 20).kind, KIND_ROAD);
    assert_near(describe(gen, 40, 20).ground_y, street.ground_y + 6, 1);
    assert_int_equal(top_at(gen, 41, 54), roof_y + 6);
    assert_int_equal(lake.kind, KIND_WATER);
    assert_int_equal(describe(gen, 40, 200).water_depth, 0);
    assert_int_equal(describe(gen, 160, 155).water_depth, 4);
    assert_int_equal(describe(gen, 220, 200).water_depth, 0);
    int kept = 0;
    for (int i = 0; i < ROW; i++) {
        g_autoptr(chunk) after = generator_chunk(gen, (chunk_pos){i - 14, 1}, &err), expected = before[i];
        assert_ok(generator_stamp(gen, box_of_chunk((chunk_pos){i - 14, 1}), &stamp, &err), err);
        kept += stamp == stamps[i];
        if (stamp == stamps[i])
            assert_same_chunk(after, expected);
    }
    assert_true(kept > 0 && kept < ROW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(shapes_match_their_formulas_and_volumes, level_plain),
        cmocka_unit_test_teardown(fills_take_the_highest_and_cuts_go_through_them, level_plain),
        cmocka_unit_test(undo_restores_the_blocks_and_only_near_chunks_are_remade),
        cmocka_unit_test(bad_orders_leave_the_design_as_it_was),
        cmocka_unit_test_teardown(a_stamp_leaves_the_map_and_memory_when_it_is_undone, level_plain),
        cmocka_unit_test(streets_buildings_and_water_follow_within_their_stamps),
    };
    return cmocka_run_group_tests(tests, open_plain, close_plain);
}
