/* Mapped land use, barriers and trees, and the ground of towns. */
#include "gen/generator_state.h"
#include "support/town.h"

enum { GROUND_Y = 64 }; /* of a world without heights */

static block_state top_at(const landscape *land, int east, int north)
{
    return landscape_block(land, east, GROUND_Y, north);
}

static block_state standing_at(const landscape *land, int east, int north)
{
    return landscape_block(land, east, GROUND_Y + 1, north);
}

typedef struct {
    int trunks, leaves, others;
} census;

/* Of the blocks from `from_y` to `to_y` above the ground; `other` is counted too. */
static census count_in(const landscape *land, column_box east_north, int from_y, int to_y, block_state other)
{
    column_box area = {{east_north.min.x, -east_north.max.z}, {east_north.max.x, -east_north.min.z}};
    grid chunks = grid_over(area, CHUNK_SIZE);
    census found = {0};
    for (size_t n = 0; n < field_count(chunks.size); n++) {
        error err;
        g_autoptr(chunk) blocks = generator_chunk(land->gen, chunk_of_column(grid_column(chunks, n)), &err);
        assert_ok(blocks, err);
        column_box part = box_intersection(area, box_of_chunk(blocks->pos));
        for (int i = 0; i < box_width(part) * box_depth(part); i++) {
            for (int y = GROUND_Y + from_y; y <= GROUND_Y + to_y; y++) {
                block_state block = chunk_get(blocks, (part.min.x + i % box_width(part)) & 15, y,
                                              (part.min.z + i / box_width(part)) & 15);
                found.trunks += g_str_has_suffix(block_name(block), "_log");
                found.leaves += block_is(block, BLOCK_IS_LEAVES);
                found.others += block_default(block) == other;
            }
        }
    }
    return found;
}

#define BOX(west, south, east, north) ((column_box){{west, south}, {east, north}})

static landscape flat(const town_map *map)
{
    landscape land = landscape_new();
    land.config->city.parks = false;
    landscape_add_town(&land, map);
    landscape_open(&land);
    return land;
}

static void a_wood_keeps_off_a_road_a_house_and_a_pond(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "landuse=forest", 10, 10, 200, 200);
    town_way(map, "highway=tertiary width=8", PATH({0, 50}, {220, 50}));
    town_box(map, "building=house", 60, 100, 80, 115);
    town_box(map, "natural=water water=pond", 120, 100, 160, 140);
    town_node(map, "natural=tree", 70, 107);
    town_node(map, "natural=tree height=12", 58.5, 107);
    town_node(map, "natural=tree", 140, 120);
    town_node(map, "natural=tree", 100, 50);
    g_auto(landscape) land = flat(map);

    assert_true(count_in(&land, BOX(20, 150, 100, 190), 1, 1, BLOCK_AIR).trunks > 40);
    census road = count_in(&land, BOX(10, 47, 200, 53), 1, 4, BLOCK_AIR);
    assert_int_equal(road.trunks + road.leaves, 0);
    assert_true(count_in(&land, BOX(10, 47, 200, 53), 5, 20, BLOCK_AIR).leaves > 0);
    assert_int_equal(count_in(&land, BOX(60, 101, 79, 115), 1, 20, BLOCK_AIR).leaves, 0);
    assert_int_equal(count_in(&land, BOX(62, 103, 77, 113), 1, 1, BLOCK_AIR).trunks, 0);
    assert_int_equal(count_in(&land, BOX(120, 101, 159, 140), -3, 3, BLOCK_AIR).trunks, 0);
}

static void smaller_areas_lie_over_larger_ones(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "leisure=pitch sport=tennis surface=clay", 20, 20, 56, 38);
    osm_id park = town_box(map, "leisure=park name='Town Park'", 10, 10, 120, 120);
    town_box(map, "natural=sand", 80, 80, 100, 100);
    town_box(map, "landuse=farmland", 130, 10, 180, 60);
    town_way(map, "highway=track", PATH({125, 35}, {190, 35}));
    town_box(map, "landuse=cemetery", 130, 70, 180, 120);
    town_box(map, "landuse=vineyard", 190, 70, 240, 100);
    town_box(map, "natural=sand location=roof", 20, 80, 40, 100);
    g_auto(landscape) land = flat(map);

    assert_int_equal(top_at(&land, 33, 25), BLOCK_TERRACOTTA);
    assert_true(count_in(&land, BOX(20, 21, 55, 38), 0, 0, BLOCK_WHITE_CONCRETE).others >= 2 * (34 + 14));
    assert_int_equal(count_in(&land, BOX(20, 21, 55, 38), 1, 1, BLOCK_AIR).trunks, 0);
    assert_int_equal(top_at(&land, 90, 90), BLOCK_SAND);
    assert_int_equal(count_in(&land, BOX(20, 81, 39, 100), 0, 0, BLOCK_SAND).others, 0);
    column_report sand = landscape_at(&land, 90, 90);
    assert_int_equal(osm_key(sand.on_top.id), osm_key(park));
    assert_string_equal(sand.on_top.name, "Town Park");

    assert_int_equal(top_at(&land, 150, 20), BLOCK_FARMLAND);
    assert_non_null(block_get(standing_at(&land, 150, 20), "age"));
    assert_null(block_get(standing_at(&land, 150, 35), "age"));
    assert_in_range(count_in(&land, BOX(130, 71, 179, 120), 1, 1, BLOCK_AIR).others, 50 * 50 - 300,
                    50 * 50 - 150);
    assert_near(count_in(&land, BOX(190, 71, 239, 100), 1, 1, BLOCK_AIR).leaves, 50 * 30 / 3.0, 60);
}

static void barriers_are_unbroken_but_for_gates_and_ways(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "barrier=fence", PATH({-40, 20.5}, {20.5, 20.5}, {100, 20.5}));
    town_node(map, "barrier=gate", 20.5, 20.5);
    town_way(map, "highway=footway", PATH({60.5, 0}, {60.5, 40}));
    town_way(map, "barrier=hedge height=3", PATH({10.5, 60.5}, {30.5, 80.5}));
    town_way(map, "natural=tree_row", PATH({-40.5, 120.5}, {39.5, 120.5}));
    town_node(map, "natural=tree leaf_type=needleleaved height=20", 100.5, 120.5);
    town_box(map, "landuse=grass", -60, 0, 120, 140);
    g_auto(landscape) land = flat(map);

    for (int x = -2; x <= 1; x++) {
        assert_string_equal(block_get(standing_at(&land, x, 21), "east"), "true");
        assert_string_equal(block_get(standing_at(&land, x, 21), "west"), "true");
    }
    assert_int_equal(standing_at(&land, 20, 21), BLOCK_AIR);
    assert_int_equal(standing_at(&land, 60, 21), BLOCK_AIR);
    assert_in_range(count_in(&land, BOX(-40, 21, 99, 21), 1, 1, BLOCK_IRON_BARS).others, 140 - 8, 140 - 4);
    assert_int_equal(count_in(&land, BOX(0, 50, 40, 90), 1, 9, BLOCK_AIR).leaves, 3 * 41);
    assert_int_equal(count_in(&land, BOX(-50, 121, 50, 121), 1, 1, BLOCK_AIR).trunks, 11);
    assert_int_equal(standing_at(&land, 100, 121), BLOCK_SPRUCE_LOG);
    assert_int_equal(count_in(&land, BOX(90, 110, 110, 130), 20, 30, BLOCK_AIR).leaves, 1);
}

static void a_centre_is_paved_and_houses_have_gardens(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    for (int n = 0; n < 16; n++) {
        int x = n % 4 * 50, y = n / 4 * 50;
        town_box(map, "building=yes building:levels=6", x + 20, y + 20, x + 50, y + 50);
        town_box(map, "building=house", 800 + x * 0.6, 20 + y * 0.6, 810 + x * 0.6, 29 + y * 0.6);
    }
    g_auto(landscape) land = flat(map);
    census centre = count_in(&land, BOX(104, 60, 116, 180), 0, 1, BLOCK_GRASS_BLOCK);
    assert_int_equal(centre.others + centre.trunks, 0);
    census gardens = count_in(&land, BOX(844, 31, 855, 110), 0, 1, BLOCK_GRASS_BLOCK);
    assert_true(gardens.others > 0.9 * 12 * 80);
    assert_true(gardens.trunks < 8);
}

static double bank(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 2 + CLAMP(east - 100, 0, 20) / 2;
}

static void a_steep_bank_in_a_centre_stays_green(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    for (int n = 0; n < 16; n++) {
        int x = n % 4 * 50, y = n / 4 * 50;
        town_box(map, "building=yes building:levels=6", x + 20, y + 20, x + 50, y + 50);
    }
    g_auto(landscape) land = landscape_new();
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){bank, 4, .reach_m = 300});
    landscape_add_town(&land, map);
    landscape_open(&land);
    assert_int_equal(landscape_block(&land, 110, landscape_at(&land, 110, 110).ground_y, 110),
                     BLOCK_GRASS_BLOCK);
    assert_int_equal(top_at(&land, 60, 110), BLOCK_STONE);
}

/* A park that is lawn in the west and wood in the east; a pale square with a tower's shadow across it. */
static double aerial_picture(double east, double north, int band)
{
    static const double lawn[] = {120, 165, 90}, wood[] = {45, 80, 40}, paving[] = {200, 200, 195},
                        shadow[] = {25, 33, 48};
    if (north > 130)
        return (east < 100 ? lawn : wood)[band];
    return (east > 40 && east < 70 && north > 50 && north < 110 ? shadow : paving)[band];
}

static void fine_imagery_places_trees_but_casts_no_shadows(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "leisure=park", 10, 140, 190, 200);
    town_box(map, "building=yes height=60", 40, 10, 70, 50);
    town_box(map, "building=yes height=60", 80, 10, 140, 110);
    g_auto(landscape) land = landscape_new();
    landscape_add(&land, ROLE_IMAGERY, (formula_raster){aerial_picture, 1, 110, 100, 100, 3, true});
    landscape_add_town(&land, map);
    landscape_open(&land);

    assert_int_equal(count_in(&land, BOX(15, 145, 90, 195), 1, 1, BLOCK_AIR).trunks, 0);
    assert_true(count_in(&land, BOX(110, 145, 185, 195), 1, 1, BLOCK_AIR).trunks > 40);
    assert_true(block_top_colour(top_at(&land, 20, 80)).g > 170);
    assert_true(block_top_colour(top_at(&land, 55, 80)).g > 170);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wood_keeps_off_a_road_a_house_and_a_pond),
        cmocka_unit_test(smaller_areas_lie_over_larger_ones),
        cmocka_unit_test(barriers_are_unbroken_but_for_gates_and_ways),
        cmocka_unit_test(a_centre_is_paved_and_houses_have_gardens),
        cmocka_unit_test(a_steep_bank_in_a_centre_stays_green),
        cmocka_unit_test(fine_imagery_places_trees_but_casts_no_shadows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
