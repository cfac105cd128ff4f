/* What must hold across all that makes a city: one place, one height mapping, one result, bounded memory. */
#include <malloc.h>

#include "core/light.h"
#include "gen/overview/overview.h"
#include "support/chunks.h"
#include "support/skyline.h"

static double quarter_up(double east, double north, int band G_GNUC_UNUSED)
{
    return east > 40 && north > 60 ? 30 : 20;
}

static double quarter_white(double east, double north, int band)
{
    return quarter_up(east, north, band) > 20 ? 230 : 60;
}

static void a_corner_is_in_one_place_in_heights_imagery_and_map(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "amenity=parking", 40, 60, 80, 100);
    g_auto(landscape) land = landscape_new();
    land.config->world.rotate = 90;
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){quarter_up, 2, .reach_m = 120});
    landscape_add(&land, ROLE_IMAGERY, (formula_raster){quarter_white, 1, 120, .bands = 3, true});
    landscape_add_town(&land, map);
    landscape_open(&land);

    /* With east along -z, north is along -x. */
    grid cells = grid_over((column_box){{-70, -50}, {-51, -31}}, 1);
    g_auto(overview_samples) seen = {0};
    error err;
    assert_ok(overview_sample(land.gen, cells, SAMPLE_LAND_USE, &seen, &err), err);
    assert_ok(overview_sample(land.gen, cells, SAMPLE_IMAGERY, &seen, &err), err);
    static const column_pos inside = {-61, -41}, outside[] = {{-60, -43}, {-63, -40}};
    for (int i = 0; i < 3; i++) {
        column_pos at = i < 2 ? outside[i] : inside;
        column_report report = landscape_at(&land, at.x, -at.z);
        size_t cell = grid_index(cells, at);
        bool is_inside = i == 2;
        assert_int_equal(report.elevation_m > 25, is_inside);
        assert_int_equal(report.kind == KIND_ROAD, is_inside);
        assert_int_equal(seen.elevation_m[cell] > 25, is_inside);
        assert_int_equal(seen.colours[0][cell] > 145, is_inside);
        assert_int_equal(seen.cover[cell] == seen.cover[grid_index(cells, (column_pos){-68, -48})],
                         is_inside);
    }
}

static void a_new_player_stands_on_the_street_and_not_in_the_house(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    osm_id outer = town_box(map, "", -15, -15, 15, 15), yard = town_box(map, "", 3, 3, 9, 9);
    town_relation(map, "type=multipolygon building=yes height=20",
                  MEMBERS({"outer", outer}, {"inner", yard}));
    town_way(map, "highway=residential sidewalk=both", PATH({-60, -21}, {60, -21}));
    g_auto(skyline) view = skyline_of(map);
    block_pos feet;
    error err;
    assert_ok(generator_spawn(view.land.gen, &feet, &err), err);
    assert_true(abs(feet.x) < 5 && feet.z >= 15 && feet.z < 27);
    assert_int_equal(skyline_top(&view, feet.x, -feet.z - 1), feet.y - 1);
    assert_int_equal(landscape_at(&view.land, feet.x, -feet.z).kind, KIND_ROAD);
}

static double rift(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return -400 + east / 50;
}

static void land_far_below_the_sea_is_dry_and_lit(void **state G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    land.config->terrain.trees = false;
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){rift, 10, .reach_m = 300});
    landscape_open(&land);
    error err;
    light_survey *around[NEIGHBOURHOOD];
    chunk_pos middle = {4, 4};
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        g_autoptr(chunk) blocks = generator_chunk(land.gen, chunk_neighbour(middle, i), &err);
        around[i] = light_survey_new(blocks);
    }
    g_autoptr(chunk) lit = generator_chunk(land.gen, middle, &err);
    light_chunk(lit, (const light_survey *const *)around);
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        light_survey_free(around[i]);
    int y = chunk_top(lit, 8, 8);
    assert_near(y - land.config->world.sea_level_y, rift(72, 0, 0), 1);
    assert_int_equal(chunk_get(lit, 8, y, 8), BLOCK_GRASS_BLOCK);
    assert_int_equal(chunk_sky_light(lit, 8, y + 1, 8), 15);
    assert_true(lit->biomes[0] < BIOME_RIVER);
}

static double summit(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 1100;
}

static void streets_water_and_houses_follow_ground_that_is_eased(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes roof:shape=flat height=4", 20, 20, 40, 40);
    town_box(map, "natural=water water=pond", 60, 20, 100, 60);
    town_way(map, "highway=unclassified", PATH({10, 90}, {100, 90}));
    g_auto(skyline) view = skyline_new();
    landscape_add(&view.land, ROLE_ELEVATION, (formula_raster){summit, 10, .reach_m = 300});
    skyline_open(&view, map);
    world_settings *world = &view.land.config->world;
    world->min_y = 0;
    world->height = 1152;
    world->sea_level_y = 62;
    skyline_reopen(&view);
    int ground_y = skyline_top(&view, 150, 150);
    assert_in_range(ground_y, 1152 - 1152 / 16, 1151);
    assert_int_equal(skyline_top(&view, 50, 90), ground_y);
    assert_in_range(ground_y - skyline_top(&view, 80, 40), 0, 1);
    assert_int_equal(skyline_block(&view, 80, skyline_top(&view, 80, 40), 40), BLOCK_WATER);
    assert_int_equal(skyline_top(&view, 30, 30), ground_y + 4);
}

static double shore(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return east < 0 ? 3 : 0;
}

static double shallow_survey(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return east < 0 ? NAN : -8;
}

static double deep_chart(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return east < 0 ? NAN : -24;
}

static void the_sea_bed_has_no_cliff_where_its_source_changes(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "natural=coastline", PATH({0, -500}, {0, 500}));
    g_auto(skyline) view = skyline_new();
    landscape_add(&view.land, ROLE_ELEVATION, (formula_raster){shore, 30, .reach_m = 600});
    landscape_add(&view.land, ROLE_BATHYMETRY, (formula_raster){shallow_survey, 2, .reach_m = 120});
    landscape_add(&view.land, ROLE_BATHYMETRY, (formula_raster){deep_chart, 60, .reach_m = 600});
    skyline_open(&view, map);
    int sea_y = view.land.config->world.sea_level_y, before = 0;
    for (int east = 1; east < 250; east++) {
        int depth = 0;
        while (skyline_block(&view, east, sea_y - depth, 40) == BLOCK_WATER)
            depth++;
        assert_int_equal(skyline_top(&view, east, 40), sea_y);
        assert_true(depth >= 1 && (east == 1 || abs(depth - before) <= 2));
        before = depth;
    }
    assert_near(before, 24, 1);
}

static uint64_t stamp_of_origin(const landscape *land)
{
    uint64_t stamp;
    error err;
    assert_ok(generator_stamp(land->gen, box_of_chunk((chunk_pos){0, 0}), &stamp, &err), err);
    return stamp;
}

static void new_heights_at_a_far_portal_remake_the_tunnel_and_nothing_else(void **state G_GNUC_UNUSED)
{
    for (int is_tunnel = 0; is_tunnel < 2; is_tunnel++) {
        g_autoptr(town_map) map = town_new();
        town_way(map, is_tunnel ? "highway=primary tunnel=yes" : "highway=primary",
                 PATH({-50, -8}, {2500, -8}));
        g_auto(landscape) land = landscape_new();
        landscape_add(&land, ROLE_ELEVATION, (formula_raster){rift, 60, .reach_m = 3000});
        landscape_add_town(&land, map);
        landscape_open(&land);
        uint64_t before = stamp_of_origin(&land);
        landscape_add(&land, ROLE_ELEVATION, (formula_raster){summit, 4, 40, .east = 2500});
        landscape_reopen(&land);
        assert_int_equal(generator_stamp_holds(before, GENERATOR_REVISION, stamp_of_origin(&land)),
                         !is_tunnel);
    }
}

/* Blocks of flats and a viaduct, along the row of tiles south of the origin. */
static town_map *avenue_of(int length)
{
    town_map *map = town_new();
    for (int east = 0; east < length; east += 64) {
        town_way(map, "highway=primary lit=yes name=Avenue", PATH({east, -128}, {east + 64, -128}));
        town_way(map, "railway=rail bridge=viaduct", PATH({east, -20}, {east + 64, -20}));
        town_way(map, "highway=residential name=Street", PATH({east, -10}, {east, -128}, {east, -250}));
        for (int row = 0; row < 4; row++)
            town_box(map, "building=apartments", east + 8, -70 - 50 * row, east + 56, -36 - 50 * row);
    }
    return map;
}

static size_t bytes_in_use(void)
{
#ifdef __SANITIZE_ADDRESS__
    size_t __sanitizer_get_current_allocated_bytes(void);
    return __sanitizer_get_current_allocated_bytes();
#else
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#endif
}

static void memory_levels_off_on_a_flight_across_a_city(void **state G_GNUC_UNUSED)
{
    enum { FLIGHT = 6000, BUDGET = 24 << 20 };
    g_autoptr(town_map) map = avenue_of(FLIGHT);
    g_auto(landscape) land = landscape_new();
    landscape_add_town(&land, map);
    landscape_open(&land);
    generator_close(land.gen);
    error err;
    land.gen = generator_open(&(generator_options){land.config, land.folder, .memory_budget = BUDGET}, &err);
    assert_ok(land.gen, err);
    size_t start = bytes_in_use(), half_way = 0;
    for (int east = 30; east < FLIGHT; east += generator_tile_size()) {
        assert_int_equal(landscape_at(&land, east, -100).kind, KIND_BUILDING);
        assert_in_range(bytes_in_use() - start, 0, BUDGET);
        half_way = east < FLIGHT / 2 ? bytes_in_use() : half_way;
    }
    assert_true(bytes_in_use() < half_way + BUDGET / 10);
}

enum {
    CORNER_REACH = 48,
    CORNER_SIDE = 2 * CORNER_REACH / CHUNK_SIZE,
    CORNER_CHUNKS = CORNER_SIDE * CORNER_SIDE
};

typedef struct {
    generator *gen;
    chunk *made[CORNER_CHUNKS];
} corner;

static void make_chunk(void *number, void *context)
{
    corner *area = context;
    int i = GPOINTER_TO_INT(number) - 1;
    error err;
    area->made[i] = generator_chunk(
        area->gen, (chunk_pos){i % CORNER_SIDE - CORNER_SIDE / 2, i / CORNER_SIDE - CORNER_SIDE / 2}, &err);
}

static corner make_corner(generator *gen, int threads, int stride)
{
    corner area = {gen, {0}};
    GThreadPool *workers = g_thread_pool_new(make_chunk, &area, threads, TRUE, NULL);
    for (int step = 1; step <= CORNER_CHUNKS; step++)
        g_thread_pool_push(workers, GINT_TO_POINTER((step * stride - 1) % CORNER_CHUNKS + 1), NULL);
    g_thread_pool_free(workers, FALSE, TRUE);
    return area;
}

/* Returns how many leaves there are. */
static int assert_nothing_falls_or_decays(const chunk *blocks)
{
    int leaves = 0;
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        for (int top = chunk_top(blocks, i & 15, i >> 4), y = top; y > top - 40; y--) {
            block_state block = chunk_get(blocks, i & 15, y, i >> 4);
            if (block == BLOCK_SAND || block == BLOCK_RED_SAND || block == BLOCK_GRAVEL)
                assert_true(block_is(chunk_get(blocks, i & 15, y - 1, i >> 4), BLOCK_COLLIDES));
            if (block_is(block, BLOCK_IS_LEAVES)) {
                assert_string_equal(block_get(block, "persistent"), "true");
                leaves++;
            }
        }
    }
    return leaves;
}

/* Where four tiles meet under a viaduct, among tunnels, hairpins and towers. */
static void order_and_threads_change_no_block_of_a_real_city(void **state G_GNUC_UNUSED)
{
    const char *heights = shared_data("sites/monaco/N43E007.hgt");
    g_auto(landscape) land = landscape_new();
    settings_add_source(land.config, ROLE_ELEVATION, heights);
    settings_add_source(land.config, ROLE_OSM, shared_data("sites/monaco/monaco-2021.osm.pbf"));
    land.config->world.border = 300;
    error err;
    assert_ok(landscape_try(&land, &(lat_lon){43.737803, 7.420344}, &err), err);
    assert_int_equal(landscape_at(&land, 0, 0).kind, KIND_BRIDGE);
    corner alone = make_corner(land.gen, 1, 1);
    landscape_reopen(&land);
    corner together = make_corner(land.gen, 4, 23);
    int leaves = 0;
    for (int i = 0; i < CORNER_CHUNKS; i++) {
        g_autoptr(chunk) expected = alone.made[i], actual = together.made[i];
        assert_true(expected && actual);
        for (int n = 0; n < expected->section_count; n++)
            assert_memory_equal(section_blocks(&actual->sections[n]), section_blocks(&expected->sections[n]),
                                SECTION_BLOCKS * sizeof(block_state));
        leaves += assert_nothing_falls_or_decays(actual);
    }
    assert_true(leaves > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_is_in_one_place_in_heights_imagery_and_map),
        cmocka_unit_test(a_new_player_stands_on_the_street_and_not_in_the_house),
        cmocka_unit_test(land_far_below_the_sea_is_dry_and_lit),
        cmocka_unit_test(streets_water_and_houses_follow_ground_that_is_eased),
        cmocka_unit_test(the_sea_bed_has_no_cliff_where_its_source_changes),
        cmocka_unit_test(new_heights_at_a_far_portal_remake_the_tunnel_and_nothing_else),
        cmocka_unit_test(memory_levels_off_on_a_flight_across_a_city),
        cmocka_unit_test(order_and_threads_change_no_block_of_a_real_city),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
