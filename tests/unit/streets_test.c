#include "gen/city/style_tables.h"
#include "gen/generator_state.h"
#include "support/town.h"

/* The blocks of a square about the origin, which is the corner of four tiles. */
enum { REACH = 96, SIDE = 2 * REACH, SIDE_CHUNKS = SIDE / CHUNK_SIZE };

typedef struct {
    landscape land;
    chunk *chunks[SIDE_CHUNKS][SIDE_CHUNKS];
} district;

static void district_free(district *town)
{
    for (int i = 0; i < SIDE_CHUNKS * SIDE_CHUNKS; i++)
        chunk_free(town->chunks[i / SIDE_CHUNKS][i % SIDE_CHUNKS]);
    landscape_free(&town->land);
    g_free(town);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(district, district_free)

static double flat(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 20;
}

static district *district_of(town_map *map, formula *heights)
{
    district *town = g_new0(district, 1);
    town->land = landscape_new();
    town->land.config->terrain.trees = false;
    town->land.config->city.parks = false;
    landscape_add(&town->land, ROLE_ELEVATION,
                  (formula_raster){.value = heights, .pixel_m = 2, .reach_m = 160});
    town_bounds(map, -160, -160, 160, 160);
    landscape_add_town(&town->land, map);
    town_free(map);
    landscape_open(&town->land);
    return town;
}

static const chunk *chunk_of(district *town, int x, int z)
{
    assert_in_range(x + REACH, 0, SIDE - 1);
    assert_in_range(z + REACH, 0, SIDE - 1);
    chunk **blocks = &town->chunks[(z + REACH) / CHUNK_SIZE][(x + REACH) / CHUNK_SIZE];
    error err;
    if (!*blocks)
        assert_ok(*blocks = generator_chunk(town->land.gen, chunk_of_column((column_pos){x, z}), &err), err);
    return *blocks;
}

static block_state block_at(district *town, int x, int y, int z)
{
    return chunk_get(chunk_of(town, x, z), x & 15, y, z & 15);
}

static int top_y(district *town, int x, int z)
{
    return chunk_top(chunk_of(town, x, z), x & 15, z & 15);
}

static block_state top_of(district *town, int x, int z)
{
    return block_at(town, x, top_y(town, x, z), z);
}

static bool is_named(block_state block, const char *ending)
{
    return g_str_has_suffix(block_name(block), ending);
}

static bool is_asphalt(block_state block)
{
    return block == BLOCK_GRAY_CONCRETE || block == BLOCK_WHITE_CONCRETE ||
           block == BLOCK_DEEPSLATE_TILE_SLAB;
}

static bool is_white(block_state block)
{
    return block == BLOCK_WHITE_CONCRETE;
}

static bool is_grass(block_state block)
{
    return block == BLOCK_GRASS_BLOCK;
}

static bool is_lantern(block_state block)
{
    return block_default(block) == BLOCK_LANTERN;
}

static int count_tops(district *town, column_box area, bool (*counts)(block_state))
{
    int count = 0;
    for (int z = area.min.z; z <= area.max.z; z++) {
        for (int x = area.min.x; x <= area.max.x; x++)
            count += counts(top_of(town, x, z));
    }
    return count;
}

/* Returns how many there are, and gives the last. */
static int find_blocks(district *town, column_box area, bool (*counts)(block_state), block_pos *last)
{
    int count = 0;
    for (int z = area.min.z; z <= area.max.z; z++) {
        for (int x = area.min.x; x <= area.max.x; x++) {
            for (int top = top_y(town, x, z), y = top - 8; y <= top; y++) {
                *last = counts(block_at(town, x, y, z)) ? (block_pos){x, y, z} : *last;
                count += counts(block_at(town, x, y, z));
            }
        }
    }
    return count;
}

static const struct {
    const char *name;
    int x, z;
} sides[] = {{"north", 0, -1}, {"south", 0, 1}, {"west", -1, 0}, {"east", 1, 0}};

/* In half blocks, where a player stands at one side of a column. */
static int edge_height(district *town, int x, int z, int side)
{
    block_state top = top_of(town, x, z);
    bool is_low = is_named(top, "_slab") ||
                  (is_named(top, "_stairs") && strcmp(block_get(top, "facing"), sides[side].name) != 0);
    return 2 * top_y(town, x, z) - (is_named(top, "rail") ? 2 : is_low);
}

/* Without leaving the paving, and with no step of more than half a block up or down. */
static bool can_walk(district *town, column_pos from, column_pos to)
{
    g_autofree bool *seen = g_new0(bool, SIDE *SIDE);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(column_pos));
    g_array_append_val(open, from);
    for (guint i = 0; i < open->len; i++) {
        column_pos at = g_array_index(open, column_pos, i);
        if (at.x == to.x && at.z == to.z)
            return true;
        for (int side = 0; side < 4; side++) {
            column_pos next = {at.x + sides[side].x, at.z + sides[side].z};
            if (MAX(ABS(next.x), ABS(next.z)) >= REACH || seen[(next.z + REACH) * SIDE + next.x + REACH] ||
                is_grass(top_of(town, next.x, next.z)) ||
                ABS(edge_height(town, at.x, at.z, side) - edge_height(town, next.x, next.z, side ^ 1)) > 1)
                continue;
            seen[(next.z + REACH) * SIDE + next.x + REACH] = true;
            g_array_append_val(open, next);
        }
    }
    return false;
}

static double hillside(double east, double north, int band G_GNUC_UNUSED)
{
    return 100 + 0.4 * north + 0.08 * east + 1.5 * sin(east / 5);
}

static void a_road_on_a_hillside_is_level_across_and_smooth_along(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=unclassified width=8", PATH({-150, 0}, {7, 0}));
    town_way(map, "highway=unclassified width=8", PATH({7, 0}, {150, 0}));
    g_autoptr(district) town = district_of(map, hillside);
    for (int x = -90; x < 90; x++) {
        for (int z = -4; z < 4; z++) {
            assert_int_equal(edge_height(town, x, z, 0), edge_height(town, x, 0, 0));
            assert_in_range(edge_height(town, x + 1, z, 2) - edge_height(town, x, z, 3) + 1, 0, 2);
        }
        /* Cut and fill end in the land as it was. */
        assert_near(top_y(town, x, -14) - top_y(town, x, 14), 0.4 * 28, 1);
    }
    assert_near(top_y(town, 80, 0) - top_y(town, -80, 0), 0.08 * 160, 2);
}

static void streets_and_paths_up_a_hill_can_be_walked(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=primary sidewalk=both",
             PATH({-150, -60}, {-60, -60}, {0, -60}, {70, -60}, {150, -60}));
    town_way(map, "highway=service",
             PATH({-60, -60}, {-20, -45}, {-12, -40}, {-12, -33}, {-20, -29}, {-80, -10}));
    town_way(map, "highway=steps", PATH({70, -60}, {70, 0}));
    town_way(map, "highway=path", PATH({70, 0}, {30, 70}));
    g_autoptr(district) town = district_of(map, hillside);
    assert_true(can_walk(town, (column_pos){-79, 10}, (column_pos){0, 60}));
    assert_true(can_walk(town, (column_pos){0, 60}, (column_pos){70, 0}));
    assert_true(can_walk(town, (column_pos){70, 0}, (column_pos){30, -70}));
    int stairs = 0;
    for (int z = 5; z < 50; z++)
        stairs += g_strcmp0(block_get(top_of(town, 70, z), "facing"), "north") == 0;
    assert_near(stairs, top_y(town, 70, 5) - top_y(town, 70, 50), 1);
    assert_true(stairs > 15);
}

static double mountainside(double east G_GNUC_UNUSED, double north, int band G_GNUC_UNUSED)
{
    return 200 + 0.7 * north;
}

static void roads_one_above_the_other_have_a_wall_between_them(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=unclassified width=8", PATH({-150, 4}, {150, 4}));
    town_way(map, "highway=unclassified width=8", PATH({-150, -4}, {150, -4}));
    g_autoptr(district) town = district_of(map, mountainside);
    int upper = top_y(town, 20, -4), lower = top_y(town, 20, 4);
    assert_near(upper - lower, 0.7 * 8, 1);
    for (int z = 0; z < 7; z++) {
        assert_int_equal(top_y(town, 20, z), lower);
        assert_int_equal(top_y(town, 20, -2 - z), upper);
    }
    for (int y = lower + 1; y < upper; y++)
        assert_int_equal(block_at(town, 20, y, -1), BLOCK_STONE_BRICKS);
}

static void width_beats_lanes_and_is_true_at_any_angle(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *tags;
        double width;
    } cases[] = {{"highway=primary lanes=2 width='40 ft'", 12.19},
                 {"highway=primary lanes=5 width=wide", 16},
                 {"highway=primary lanes=2 parking:both=lane", 10.4},
                 {"highway=primary lanes=-3", 8}};
    town_map *map = town_new();
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        town_way(map, cases[i].tags, PATH({-90, 12 + 24 * i}, {-10, 12 + 24 * i}));
        town_way(map, cases[i].tags, PATH({20, 40 * i - 85}, {80, 40 * i - 25}));
    }
    g_autoptr(district) town = district_of(map, flat);
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        int straight = count_tops(town, (column_box){{-60, -24 - 24 * i}, {-41, -1 - 24 * i}}, is_asphalt),
            diagonal = 0;
        for (int x = 40; x < 60; x++)
            diagonal +=
                count_tops(town, (column_box){{x, 90 - 40 * i - x}, {x, 120 - 40 * i - x}}, is_asphalt);
        assert_near(straight / 20.0, cases[i].width, 0.6);
        assert_near(diagonal / 20.0 / G_SQRT2, cases[i].width, 0.6);
    }
}

static void only_what_is_on_the_surface_is_paved(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *tags;
        bool is_paved;
    } cases[] = {{"highway=path surface=dirt", true},
                 {"highway=track surface=grass", true},
                 {"highway=footway bridge=no tunnel=no", true},
                 {"highway=footway layer=-1", true},
                 {"highway=footway indoor=yes", false},
                 {"highway=footway level=-1", false},
                 {"highway=proposed", false},
                 {"railway=abandoned", false}};
    town_map *map = town_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        town_way(map, cases[i].tags, PATH({10 + 10.0 * i, 10}, {10 + 10.0 * i, 50}));
    g_autoptr(district) town = district_of(map, flat);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        block_state top = top_of(town, 10 + 10 * (int)i, -30);
        assert_int_equal(!is_grass(top), cases[i].is_paved);
        assert_int_not_equal(top, BLOCK_DIRT);
    }
}

static void a_square_is_filled_and_a_roundabout_is_a_round_ring(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_box(map, "highway=pedestrian area=yes", 60, 10, 90, 40);
    town_ring(map, "highway=unclassified junction=roundabout width=6",
              PATH({45, 25}, {39.14, 39.14}, {25, 45}, {10.86, 39.14}, {5, 25}, {10.86, 10.86}, {25, 5},
                   {39.14, 10.86}));
    g_autoptr(district) town = district_of(map, flat);
    assert_int_equal(count_tops(town, (column_box){{60, -40}, {89, -11}}, is_grass), 0);
    for (int z = -50; z < 0; z++) {
        for (int x = 0; x < 50; x++) {
            double off = fabs(hypot(x + 0.5 - 25, z + 0.5 + 25) - 20);
            assert_true(off < 2.6 ? is_asphalt(top_of(town, x, z))
                                  : off < 3.4 || !is_asphalt(top_of(town, x, z)));
        }
    }
}

static double with_a_tower(double east, double north, int band G_GNUC_UNUSED)
{
    return fabs(east - 30) < 7 && fabs(north - 30) < 7 ? 26 : 20;
}

static void a_street_ignores_what_stands_in_a_surface_model(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=unclassified", PATH({-100, 30}, {30, 30}, {150, 30}));
    g_autoptr(district) town = district_of(map, with_a_tower);
    for (int x = 0; x < 60; x++)
        assert_int_equal(top_y(town, x, -30), top_y(town, 80, -30));
}

static void junctions_have_names_and_crossings_but_no_lane_lines(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=primary lanes=4 name='High Street'",
             PATH({-100, 40}, {40, 40}, {70, 40}, {150, 40}));
    town_way(map, "highway=primary lanes=4 name='Mill Lane'", PATH({40, -100}, {40, 40}, {40, 150}));
    town_node(map, "highway=crossing crossing=zebra", 70, 40);
    g_autoptr(district) town = district_of(map, flat);
    assert_int_equal(count_tops(town, (column_box){{33, -47}, {46, -34}}, is_white), 0);
    assert_in_range(count_tops(town, (column_box){{5, -47}, {24, -34}}, is_white), 20 + 12, 20 + 20);
    for (int z = -45; z < -35; z++)
        assert_int_not_equal(is_white(top_of(town, 70, z)), is_white(top_of(town, 70, z + 1)));

    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < 9; i++) {
        const GArray *signs = chunk_of(town, 24 + i % 3 * CHUNK_SIZE, -24 - i / 3 * CHUNK_SIZE)->signs;
        for (guint n = 0; signs && n < signs->len; n++)
            g_string_append(names, g_array_index(signs, chunk_sign, n).text.front[1]);
    }
    assert_true(strcmp(names->str, "High StreetMill Lane") == 0 ||
                strcmp(names->str, "Mill LaneHigh Street") == 0);
    column_report report = landscape_at(&town->land, 10, 40);
    assert_int_equal(report.kind, KIND_ROAD);
    assert_string_equal(report.on_top.name, "High Street");
}

static void a_mapped_sidewalk_is_paved_from_kerb_to_house(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=residential lanes=1 oneway=yes sidewalk=separate", PATH({-100, 40}, {150, 40}));
    for (int side = -1; side <= 1; side += 2) {
        town_way(map, "highway=footway footway=sidewalk", PATH({-100, 40 + 7 * side}, {150, 40 + 7 * side}));
        town_box(map, "building=yes height=4", -40, 40 + 31 * side - 20, 120, 40 + 31 * side + 20);
    }
    g_autoptr(district) town = district_of(map, flat);
    assert_int_equal(count_tops(town, (column_box){{20, -51}, {60, -30}}, is_grass), 0);
    int road = edge_height(town, 24, -40, 0);
    for (int z = -49; z < -31; z++)
        assert_int_equal(edge_height(town, 24, z, 0), road + (z < -45 || z >= -35));
}

static void lamps_hang_beside_the_road_and_mapped_ones_replace_them(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=unclassified lit=yes", PATH({-150, 20}, {150, 20}));
    town_way(map, "highway=unclassified lit=yes", PATH({20, 70}, {50, 70}));
    town_node(map, "highway=street_lamp", 31.5, 69);
    g_autoptr(district) town = district_of(map, flat);
    block_pos lamp = {0};
    assert_in_range(find_blocks(town, (column_box){{-78, -30}, {77, -10}}, is_lantern, &lamp), 5, 7);
    assert_int_equal(find_blocks(town, (column_box){{10, -80}, {60, -60}}, is_lantern, &lamp), 1);
    assert_int_equal(lamp.x, 31);
    assert_int_equal(block_traits_of[block_at(town, lamp.x, lamp.y, lamp.z)].emission, 15);
    assert_string_equal(block_get(block_at(town, lamp.x, lamp.y + 1, lamp.z), "half"), "bottom");
    for (int z = -73; z < -67; z++)
        assert_int_equal(block_at(town, 31, top_y(town, 40, -70) + 1, z), BLOCK_AIR);
}

static double rolling(double east, double north, int band G_GNUC_UNUSED)
{
    return 100 + 0.05 * east + 0.03 * north + 2 * sin(east / 30);
}

static bool is_rail(block_state block)
{
    return block_default(block) == BLOCK_RAIL;
}

/* The y at which the rail of a column leaves by a side; INT_MIN if it does not. */
static int rail_exit(district *town, int x, int z, int side)
{
    block_state rail = top_of(town, x, z);
    if (!is_rail(rail))
        return INT_MIN;
    const char *shape = block_get(rail, "shape");
    bool is_slope = g_str_has_prefix(shape, "ascending");
    return strstr(shape, sides[side].name)                   ? top_y(town, x, z) + is_slope
           : is_slope && strstr(shape, sides[side ^ 1].name) ? top_y(town, x, z)
                                                             : INT_MIN;
}

static void every_rail_joins_the_next(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    town_map *map = town_new();
    town_way(map, "highway=primary", PATH({20, -150}, {20, 150}));
    for (int track = 0; track < 6; track++) {
        town_point from = {-140, -135 + 14 * track};
        for (double heading = G_PI / 4; from.east < 120;) {
            town_point points[3] = {from};
            for (int i = 1; i < 3; i++) {
                double length = g_rand_double_range(random, 6, 25);
                heading = G_PI / 4 + 0.45 * sin(from.east / 35);
                from = points[i] =
                    (town_point){from.east + length * cos(heading), from.north + length * sin(heading)};
            }
            town_way(map, track % 2 ? "railway=tram" : "railway=rail", (town_path){points, 3});
        }
    }
    g_autoptr(district) town = district_of(map, rolling);
    int rails = 0, slopes = 0;
    for (int z = 1 - REACH; z < REACH - 1; z++) {
        for (int x = 1 - REACH; x < REACH - 1; x++) {
            for (int side = 0; side < 4; side++) {
                if (rail_exit(town, x, z, side) !=
                    rail_exit(town, x + sides[side].x, z + sides[side].z, side ^ 1))
                    fail_msg("the rails part %s of %d, %d", sides[side].name, x, z);
            }
            if (!is_rail(top_of(town, x, z)))
                continue;
            rails++;
            slopes += g_str_has_prefix(block_get(top_of(town, x, z), "shape"), "ascending");
            assert_true(block_is(block_at(town, x, top_y(town, x, z) - 1, z), BLOCK_IS_CUBE));
        }
    }
    assert_true(rails > 1000 && slopes > 30);
}

static void a_way_over_water_leaves_it_open_and_stays_dry(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_box(map, "natural=water", 30, 10, 60, 80);
    town_way(map, "highway=footway", PATH({5, 40}, {90, 40}));
    town_box(map, "man_made=pier area=yes", 25, 68, 50, 76);
    town_way(map, "highway=footway", PATH({5, 72}, {48, 72}));
    town_way(map, "waterway=stream", PATH({80, 90}, {80, 26}));
    town_way(map, "waterway=stream tunnel=culvert layer=-1", PATH({80, 26}, {80, 14}));
    town_way(map, "waterway=stream", PATH({80, 14}, {80, 2}));
    town_way(map, "highway=unclassified", PATH({66, 20}, {94, 20}));
    g_autoptr(district) town = district_of(map, flat);
    assert_true(can_walk(town, (column_pos){10, -72}, (column_pos){46, -72}));
    assert_int_equal(top_y(town, 45, -72), top_y(town, 45, -75));
    assert_int_equal(count_tops(town, (column_box){{70, -23}, {89, -18}}, is_asphalt), 20 * 6);
    assert_int_equal(top_of(town, 45, -60), BLOCK_WATER);
    assert_int_equal(block_at(town, 45, top_y(town, 45, -60), -40), BLOCK_WATER);
    assert_true(top_y(town, 45, -40) > top_y(town, 45, -60));
    assert_true(can_walk(town, (column_pos){10, -40}, (column_pos){85, -40}));
    assert_string_equal(block_get(top_of(town, 45, -42), "east"), "low");
}

static void settings_and_rules_change_the_streets(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=unclassified", PATH({10, 20}, {80, 20}));
    g_autoptr(district) town = district_of(map, flat);
    int y = top_y(town, 40, -20);
    assert_true(g_file_set_contents(path_in(town->land.folder, STYLE_FILE),
                                    "[street]\nhighway -> surface=bricks\n", -1, NULL));
    landscape_reopen(&town->land);
    assert_int_equal(landscape_block(&town->land, 40, y, 20), BLOCK_BRICKS);
    town->land.config->city.streets = false;
    landscape_reopen(&town->land);
    assert_int_equal(landscape_block(&town->land, 40, y, 20), BLOCK_GRASS_BLOCK);
}

static void assert_same_columns(const plan *own, const plan *other, column_box area)
{
    for (column_pos at = area.min; at.z <= area.max.z; at.z++) {
        for (at.x = area.min.x; at.x <= area.max.x; at.x++) {
            const plan_column *a = plan_at(own, at), *b = plan_at(other, at);
            if (a->ground_y != b->ground_y || a->top != b->top || a->cap != b->cap || a->use != b->use)
                fail_msg("tiles differ at %d, %d", at.x, at.z);
        }
    }
}

static void tiles_agree_where_they_overlap(void **state G_GNUC_UNUSED)
{
    enum { ROWS = 10, OVERLAP = 5 };
    static const char *const kinds[] = {"highway=primary lanes=3 name=A",
                                        "highway=residential name=B",
                                        "highway=steps",
                                        "highway=footway footway=sidewalk",
                                        "railway=tram",
                                        "highway=service"};
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    town_point rows[ROWS][ROWS], columns[ROWS][ROWS];
    town_map *map = town_new();
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < ROWS; i++)
            rows[row][i] = columns[i][row] =
                (town_point){30 * i - 155 + g_rand_double_range(random, 0, 20),
                             30 * row - 155 + g_rand_double_range(random, 0, 20)};
    }
    for (int i = 0; i < ROWS; i++) {
        town_way(map, kinds[i % 6], (town_path){rows[i], ROWS});
        town_way(map, kinds[(i + 2) % 6], (town_path){columns[i], ROWS});
    }
    g_autoptr(district) town = district_of(map, hillside);
    error err;
    g_autoptr(cache_entry) own = generator_plan(town->land.gen, (column_pos){-1, -1}, &err);
    assert_ok(own, err);
    const column_box overlaps[] = {{{-OVERLAP, -150}, {OVERLAP - 1, -1}},
                                   {{-150, -OVERLAP}, {-1, OVERLAP - 1}}};
    for (size_t i = 0; i < G_N_ELEMENTS(overlaps); i++) {
        g_autoptr(cache_entry) other = generator_plan(town->land.gen, overlaps[i].max, &err);
        assert_ok(other, err);
        assert_same_columns(((const tile_plan *)cache_value(own))->ground,
                            ((const tile_plan *)cache_value(other))->ground, overlaps[i]);
    }
}

static bool is_bay_line(block_state block)
{
    return block == BLOCK_LIGHT_GRAY_CONCRETE;
}

static void car_parks_runways_and_platforms_have_their_own_look(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_box(map, "amenity=parking", 10, 2, 70, 18);
    town_way(map, "highway=service service=parking_aisle", PATH({10, 10}, {70, 10}));
    town_way(map, "aeroway=runway width=30", PATH({-100, 45}, {150, 45}));
    town_way(map, "railway=rail", PATH({5, 80.5}, {90, 80.5}));
    town_box(map, "railway=platform area=yes", 20, 82, 70, 88);
    g_autoptr(district) town = district_of(map, flat);
    assert_int_equal(count_tops(town, (column_box){{20, -16}, {49, -16}}, is_bay_line), 10);
    assert_int_equal(count_tops(town, (column_box){{20, -13}, {49, -8}}, is_bay_line), 0);
    assert_int_equal(count_tops(town, (column_box){{20, -70}, {20, -25}}, is_asphalt), 30);
    assert_int_equal(count_tops(town, (column_box){{20, -60}, {49, -60}}, is_white), 30);
    assert_true(is_rail(top_of(town, 40, -81)));
    assert_int_equal(top_y(town, 40, -84), top_y(town, 40, -81));
}

static void a_passage_is_paved_and_the_house_is_not(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_box(map, "building=yes height=12", 20, 20, 50, 40);
    town_way(map, "highway=service tunnel=building_passage", PATH({30, 20}, {30, 40}));
    town_way(map, "highway=service", PATH({30, 5}, {30, 20}));
    town_way(map, "highway=primary width=14", PATH({53, 5}, {53, 60}));
    g_autoptr(district) town = district_of(map, flat);
    int y = top_y(town, 30, -10);
    for (int z = -39; z < -20; z++) {
        assert_true(is_asphalt(block_at(town, 30, y, z)));
        assert_int_equal(block_at(town, 30, y + 2, z), BLOCK_AIR);
        assert_false(is_asphalt(block_at(town, 47, y, z)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_on_a_hillside_is_level_across_and_smooth_along),
        cmocka_unit_test(streets_and_paths_up_a_hill_can_be_walked),
        cmocka_unit_test(roads_one_above_the_other_have_a_wall_between_them),
        cmocka_unit_test(width_beats_lanes_and_is_true_at_any_angle),
        cmocka_unit_test(only_what_is_on_the_surface_is_paved),
        cmocka_unit_test(a_square_is_filled_and_a_roundabout_is_a_round_ring),
        cmocka_unit_test(a_street_ignores_what_stands_in_a_surface_model),
        cmocka_unit_test(junctions_have_names_and_crossings_but_no_lane_lines),
        cmocka_unit_test(a_mapped_sidewalk_is_paved_from_kerb_to_house),
        cmocka_unit_test(lamps_hang_beside_the_road_and_mapped_ones_replace_them),
        cmocka_unit_test(every_rail_joins_the_next),
        cmocka_unit_test(a_way_over_water_leaves_it_open_and_stays_dry),
        cmocka_unit_test(settings_and_rules_change_the_streets),
        cmocka_unit_test(tiles_agree_where_they_overlap),
        cmocka_unit_test(car_parks_runways_and_platforms_have_their_own_look),
        cmocka_unit_test(a_passage_is_paved_and_the_house_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
