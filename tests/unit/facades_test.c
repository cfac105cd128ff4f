#include "core/light.h"
#include "gen/buildings/walls/rhythm.h"
#include "support/chunks.h"
#include "support/town.h"
#include "support/visitor.h"

typedef struct {
    landscape land;
    visitor *player;
    int ground_y;
} scene;

static scene scene_of(town_map *map, formula *ground, building_detail detail, bool has_signs)
{
    scene made = {.land = landscape_new()};
    made.land.config->city.buildings = detail;
    made.land.config->city.signs = has_signs;
    made.land.config->terrain.trees = false;
    if (ground)
        landscape_add(&made.land, ROLE_ELEVATION, (formula_raster){ground, .pixel_m = 8, .reach_m = 400});
    landscape_add_town(&made.land, map);
    town_free(map);
    landscape_open(&made.land);
    made.player = visitor_new(made.land.gen);
    made.ground_y = landscape_at(&made.land, 200, -200).ground_y;
    return made;
}

static void scene_clear(scene *view)
{
    visitor_free(view->player);
    landscape_free(&view->land);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, scene_clear)

static void add_turned_box(town_map *map, const char *tags, town_point middle, double length, double width,
                           double degrees)
{
    double c = cos(degrees * G_PI / 180), s = sin(degrees * G_PI / 180);
    town_point corners[4];
    for (int i = 0; i < 4; i++) {
        double along = (i == 1 || i == 2 ? 0.5 : -0.5) * length, across = (i < 2 ? -0.5 : 0.5) * width;
        corners[i] =
            (town_point){middle.east + along * c - across * s, middle.north + along * s + across * c};
    }
    town_ring(map, tags, (town_path){corners, 4});
}

static bool is_named(block_state block, const char *part)
{
    return strstr(block_name(block), part) != NULL;
}

/* Of the blocks in a box from the ground up whose names hold `part`. */
static int count_named(const scene *view, column_box box, int height, const char *part, block_pos *last)
{
    int count = 0;
    for (int i = 0; i < box_width(box) * box_depth(box) * height; i++) {
        block_pos at = {box.min.x + i / height % box_width(box), view->ground_y + 1 + i % height,
                        box.min.z + i / height / box_width(box)};
        block_state block = visitor_block(view->player, at.x, at.y, at.z);
        if (block != BLOCK_AIR && is_named(block, part) &&
            g_strcmp0(block_get(block, "half"), "upper") != 0) {
            count++;
            *last = at;
        }
    }
    return count;
}

static int count_in(const scene *view, column_box box, int height, const char *part)
{
    return count_named(view, box, height, part, &(block_pos){0});
}

static void bays_are_the_same_from_either_end(void **state G_GNUC_UNUSED)
{
    static const struct {
        int window, pier;
        const char *wall;
    } cases[] = {{1, 1, "##"},       {1, 1, "#o#"},      {1, 1, "#o#o#o#"},
                 {1, 1, "#o#oo#o#"}, {2, 1, "#oo##oo#"}, {2, 2, "##oo##oo##oo##"},
                 {3, 1, "#oo#"},     {3, 0, "oooo"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char drawn[32] = {0};
        int count = (int)strlen(cases[i].wall);
        for (int place = 0; place < count; place++)
            drawn[place] = bay_at(count, cases[i].window, cases[i].pier, place).is_window ? 'o' : '#';
        assert_string_equal(drawn, cases[i].wall);
    }
}

/* Whether a walk through the air of one layer gets further than `reach` from its start. */
static bool leaks(const scene *view, block_pos at, int reach)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(block_pos));
    g_autofree bool *seen = g_new0(bool, (size_t)(2 * reach + 1) * (2 * reach + 1));
    g_array_append_val(pending, at);
    for (guint i = 0; i < pending->len; i++) {
        for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
            block_pos next = block_beside(g_array_index(pending, block_pos, i), side);
            if (MAX(abs(next.x - at.x), abs(next.z - at.z)) > reach)
                return true;
            bool *was = &seen[(next.z - at.z + reach) * (2 * reach + 1) + next.x - at.x + reach];
            if (!*was && visitor_block(view->player, next.x, next.y, next.z) == BLOCK_AIR)
                g_array_append_val(pending, next);
            *was = true;
        }
    }
    return false;
}

/* What one sees of a layer from the south: o for glass. */
static void read_wall(const scene *view, int from_x, int y, int from_z, char *out, int count)
{
    for (int i = 0; i < count; i++) {
        block_state block = BLOCK_AIR;
        for (int z = from_z; !block_is(block, BLOCK_IS_CUBE) && !is_named(block, "glass"); z--)
            block = visitor_block(view->player, from_x + i, y, z);
        out[i] = is_named(block, "glass") ? 'o' : '#';
    }
}

static void windows_form_rows_and_columns_at_any_angle(void **state G_GNUC_UNUSED)
{
    static const double angles[] = {0, 4, 29, 44};
    town_map *map = town_new();
    for (int i = 0; i < 4; i++)
        add_turned_box(map, "building=school building:levels=6 roof:shape=flat",
                       (town_point){30 + 60 * i, -40}, 48, 10, angles[i]);
    g_auto(scene) view = scene_of(map, NULL, BUILDINGS_SHELL, true);
    for (int i = 0; i < 4; i++) {
        char first[20] = {0}, row[20] = {0};
        int rows = 0;
        for (int y = view.ground_y + 6; y < view.ground_y + 15; y++) {
            assert_false(leaks(&view, (block_pos){30 + 60 * i, y, 40}, 30));
            read_wall(&view, 22 + 60 * i, y, 70, row, 19);
            if (!strchr(row, 'o'))
                continue;
            if (rows++ == 0)
                memcpy(first, row, sizeof row);
            assert_string_equal(row, first);
        }
        assert_in_range(rows, 4, 6);
        /* The middle window or pier may be one wider. */
        assert_true(g_regex_match_simple("^o{0,3}(#ooo)*(#ooo|##ooo|#oooo)(#ooo)*#?o{0,3}$", first, 0, 0));
    }
}

static void panes_join_on_both_sides_across_chunks(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    add_turned_box(map, "building=school building:levels=3", (town_point){32, -32}, 40, 21, 0);
    add_turned_box(map, "building=school building:levels=3 roof:shape=gabled", (town_point){32, -70}, 40, 21,
                   5);
    g_auto(scene) view = scene_of(map, NULL, BUILDINGS_FULL, true);
    static const char *const sides[] = {"north", "south", "west", "east"};
    int panes = 0;
    for (int i = 0; i < 64 * 96 * 16; i++) {
        block_pos at = {i / 16 % 64, view.ground_y + i % 16, i / 16 / 64};
        block_state pane = visitor_block(view.player, at.x, at.y, at.z);
        if (pane == BLOCK_AIR || !is_named(pane, "_pane"))
            continue;
        int arms = 0;
        for (int side = 0; side < 4; side++) {
            block_pos next = block_beside(at, FACE_NORTH + side);
            block_state other = visitor_block(view.player, next.x, next.y, next.z);
            bool joins = strcmp(block_get(pane, sides[side]), "true") == 0;
            assert_int_equal(joins, block_is(other, BLOCK_IS_CUBE) || is_named(other, "_pane"));
            arms += joins;
        }
        assert_int_equal(arms, 2);
        panes++;
    }
    assert_true(panes > 400);
}

static void a_tagged_colour_gives_the_nearest_block_every_time(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *tags;
        rgb near;
    } cases[] = {{"building:colour=#a52", {170, 85, 34}},
                 {"building:colour=#AA5522", {170, 85, 34}},
                 {"building:colour=brown", {150, 55, 42}},
                 {"building:colour=white", {240, 240, 235}},
                 {"building:material=brick", {150, 97, 83}},
                 {"building:colour=#CDAA7D building:material=brick", {205, 178, 145}}};
    town_map *map = town_new();
    for (int i = 0; i < 18; i++) {
        g_autofree char *tags = g_strconcat("building=garage height=8 ", cases[i % 6].tags, NULL);
        int row = i / 6;
        town_box(map, tags, 10 + i % 6 * 20, -20 - row * 20, 20 + i % 6 * 20, -10 - row * 20);
    }
    g_auto(scene) view = scene_of(map, NULL, BUILDINGS_SHELL, true);
    for (int i = 0; i < 18; i++) {
        block_state wall = visitor_block(view.player, 10 + i % 6 * 20, view.ground_y + 5, 15 + i / 6 * 20);
        rgb shown = block_side_colour(wall), wanted = cases[i % 6].near;
        assert_int_equal(wall, visitor_block(view.player, 10 + i % 6 * 20, view.ground_y + 5, 15));
        assert_true(abs(shown.r - wanted.r) < 32 && abs(shown.g - wanted.g) < 32 &&
                    abs(shown.b - wanted.b) < 32);
        assert_false(is_named(wall, "planks"));
    }
}

/* A street along z = 40, with buildings to the north of it. The last spans two tiles. */
static town_map *high_street(void)
{
    town_map *map = town_new();
    town_way(map, "highway=residential name='High Street'", PATH({0, -40}, {300, -40}));
    town_box(map, "building=house addr:housenumber=12a", 10, -30, 20, -21);
    town_box(map, "building=terrace building:levels=2", 30, -30, 60, -21);
    town_ring(map, "building=school name='Hill School'",
              PATH({70, -30}, {100, -30}, {100, -15}, {78.5, -15}, {70, -15}));
    town_node(map, "entrance=main", 78.5, -15);
    town_box(map, "building=school building:levels=4 roof:shape=flat", 110, -30, 140, -15);
    town_box(map, "building=school building:levels=4 roof:shape=flat", 140, -30, 160, -15);
    town_node(map, "shop=bakery name='Crust & Co'", 115, -27);
    town_box(map, "building=house", 251, -30, 261, -21);
    town_node(map, "addr:housenumber=99", 256, -25);
    return map;
}

static void doors_are_at_entrances_or_face_the_street(void **state G_GNUC_UNUSED)
{
    g_auto(scene) view = scene_of(high_street(), NULL, BUILDINGS_FULL, true);
    block_pos at = {0};
    assert_int_equal(count_named(&view, (column_box){{5, 15}, {25, 35}}, 4, "_door", &at), 1);
    assert_int_equal(at.z, 29);
    assert_int_equal(count_in(&view, (column_box){{28, 29}, {62, 29}}, 4, "_door"), 5);
    assert_in_range(count_named(&view, (column_box){{65, 10}, {105, 35}}, 4, "_door", &at), 1, 2);
    assert_int_equal(at.z, 15);
    assert_in_range(at.x, 77, 80);
    assert_int_equal(count_in(&view, (column_box){{245, 15}, {265, 35}}, 4, "_door"), 1);

    assert_int_equal(count_in(&view, (column_box){{139, 16}, {140, 28}}, 10, "glass"), 0);
    assert_true(count_in(&view, (column_box){{110, 16}, {110, 28}}, 10, "glass") > 20);
}

static void assert_sign(const scene *view, column_box box, const char *expected)
{
    block_pos at = {0};
    assert_int_equal(count_named(view, box, 5, "wall_sign", &at), 1);
    const sign_text *text = chunk_sign_at(visitor_chunk(view->player, column_of_block(at)), at);
    assert_non_null(text);
    assert_string_equal(text->front[1], expected);
    face behind = strcmp(block_get(visitor_block(view->player, at.x, at.y, at.z), "facing"), "south")
                      ? FACE_SOUTH
                      : FACE_NORTH;
    at = block_beside(at, behind);
    assert_true(block_is(visitor_block(view->player, at.x, at.y, at.z), BLOCK_IS_CUBE));
}

static void signs_show_numbers_and_names_unless_switched_off(void **state G_GNUC_UNUSED)
{
    g_auto(scene) view = scene_of(high_street(), NULL, BUILDINGS_FULL, true);
    assert_sign(&view, (column_box){{5, 15}, {25, 31}}, "12a");
    assert_sign(&view, (column_box){{65, 10}, {105, 31}}, "Hill School");
    assert_sign(&view, (column_box){{108, 28}, {120, 31}}, "Crust & Co");
    assert_sign(&view, (column_box){{245, 15}, {265, 31}}, "99");
    g_auto(scene) bare = scene_of(high_street(), NULL, BUILDINGS_SHELL, false);
    assert_int_equal(count_in(&bare, (column_box){{5, 10}, {125, 31}}, 5, "sign"), 0);
    assert_int_equal(count_in(&bare, (column_box){{111, 16}, {138, 28}}, 9, ""), 0);
}

static void assert_lit_indoors(const scene *view, chunk_pos pos, int *checked)
{
    light_survey *around[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        around[i] = light_survey_new(visitor_chunk(view->player, box_of_chunk(chunk_neighbour(pos, i)).min));
    chunk *blocks = visitor_chunk(view->player, box_of_chunk(pos).min);
    light_chunk(blocks, (const light_survey *const *)around);
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        light_survey_free(around[i]);
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        int x = i % CHUNK_SIZE, z = i / CHUNK_SIZE, top = chunk_top(blocks, x, z);
        for (int y = view->ground_y + 1; y < top && block_is(chunk_get(blocks, x, top, z), BLOCK_IS_CUBE);
             y++) {
            if (chunk_get(blocks, x, y, z) == BLOCK_AIR &&
                block_is(chunk_get(blocks, x, y - 1, z), BLOCK_IS_CUBE) &&
                chunk_sky_light(blocks, x, y, z) < 14) {
                assert_in_range(chunk_block_light(blocks, x, y, z), 3, FULL_LIGHT);
                ++*checked;
            }
        }
    }
}

static void every_floor_is_lit(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    add_turned_box(map, "building=office height=40 building:material=concrete", (town_point){40, -40}, 36, 24,
                   29);
    add_turned_box(map, "building=school building:levels=3 roof:shape=flat", (town_point){40, -72}, 40, 4, 0);
    g_auto(scene) view = scene_of(map, NULL, BUILDINGS_FULL, true);
    int checked = 0;
    for (int i = 0; i < 12; i++)
        assert_lit_indoors(&view, (chunk_pos){1 + i % 3, 1 + i / 3}, &checked);
    assert_true(checked > 5000);
}

static void assert_walkable(const scene *view, column_pos at, int least_height, bool may_climb)
{
    block_pos feet = {0};
    /* That very column may be a stairwell. */
    for (int i = 0; i < 9; i++) {
        column_pos beside = {at.x + (i % 3 + 1) % 3 - 1, at.z + (i / 3 + 1) % 3 - 1};
        if (visitor_top_floor(view->player, beside, &feet) && feet.y >= view->ground_y + least_height &&
            visitor_reaches_street(view->player, feet, may_climb))
            return;
    }
    fail_msg("no way between the street and the top floor at %d, %d", at.x, at.z);
}

static double hillside(double east, double north, int band G_GNUC_UNUSED)
{
    return 100 + 0.22 * (north + 200) + 0.05 * (east - 200);
}

static void a_player_walks_to_the_top_of_any_building(void **state G_GNUC_UNUSED)
{
    static const char *const kinds[] = {"house", "apartments", "office", "school", "hotel", "parking"};
    enum { COUNT = 18 };
    g_autoptr(GRand) dice = g_rand_new_with_seed(4);
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        town_map *map = town_new();
        town_way(map, "highway=residential", PATH({0, -60}, {300, -60}));
        for (int i = 0; i < COUNT; i++) {
            g_autofree char *tags =
                g_strdup_printf("building=%s building:levels=%d", kinds[i % 6], g_rand_int_range(dice, 3, 8));
            int plot = i / 2;
            double length = g_rand_double_range(dice, 9, 20), width = g_rand_double_range(dice, 9, 14);
            add_turned_box(map, tags, (town_point){16 + plot * 30, i % 2 ? -41 : -79}, length, width,
                           g_rand_double_range(dice, 0, 90));
        }
        g_auto(scene) view = scene_of(map, is_steep ? hillside : NULL, BUILDINGS_FULL, true);
        for (int i = 0; i < COUNT; i++) {
            column_pos at = {16 + i / 2 * 30, i % 2 ? 41 : 79};
            view.ground_y = landscape_at(&view.land, at.x, -at.z).ground_y;
            assert_walkable(&view, at, is_steep ? 3 : 6, false);
        }
    }
}

static void every_part_of_a_tower_can_be_reached(void **state G_GNUC_UNUSED)
{
    town_map *map = town_new();
    town_way(map, "highway=residential", PATH({0, -60}, {150, -60}));
    town_box(map, "building=office", 10, -50, 80, -20);
    town_box(map, "building:part=yes height=14", 10, -50, 80, -20);
    town_box(map, "building:part=yes height=60", 12, -45, 30, -25);
    town_box(map, "building:part=yes min_height=14 height=40", 60, -45, 76, -30);
    town_box(map, "building:part=yes min_height=40 height=70", 68, -40, 76, -30);
    town_box(map, "building=apartments height=16 roof:shape=flat", 100, -50, 104, -40);
    g_auto(scene) view = scene_of(map, NULL, BUILDINGS_FULL, true);
    assert_walkable(&view, (column_pos){45, 25}, 7, false);
    assert_walkable(&view, (column_pos){14, 27}, 53, false);
    assert_walkable(&view, (column_pos){62, 43}, 33, false);
    assert_walkable(&view, (column_pos){70, 32}, 63, false);
    assert_walkable(&view, (column_pos){102, 45}, 10, true);
}

/* Not all: some stand on slopes that nobody could climb, or wholly within a block. */
static void most_real_buildings_can_be_walked_to_the_top(void **state G_GNUC_UNUSED)
{
    enum { SAMPLE = 25 };
    g_auto(landscape) land = landscape_new();
    settings_add_source(land.config, ROLE_ELEVATION, shared_data("sites/monaco/N43E007.hgt"));
    settings_add_source(land.config, ROLE_OSM, shared_data("sites/monaco/monaco-2021.osm.pbf"));
    error err;
    land.config->world.border = 1000;
    assert_ok(landscape_try(&land, &(lat_lon){43.7357, 7.4180}, &err), err);
    g_autoptr(visitor) player = visitor_new(land.gen);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int walked = 0;
    for (int tried = 0, draws = 0; tried < SAMPLE; draws++) {
        column_pos at = {g_rand_int_range(dice, 40, 216), g_rand_int_range(dice, 40, 216)};
        column_report column = landscape_at(&land, at.x, -at.z);
        block_pos feet;
        assert_true(draws < 1000);
        if (column.kind != KIND_BUILDING || !visitor_top_floor(player, at, &feet) ||
            feet.y < column.ground_y + 4)
            continue;
        tried++;
        walked += visitor_reaches_street(player, feet, true);
    }
    assert_in_range(walked, SAMPLE - 2, SAMPLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bays_are_the_same_from_either_end),
        cmocka_unit_test(windows_form_rows_and_columns_at_any_angle),
        cmocka_unit_test(panes_join_on_both_sides_across_chunks),
        cmocka_unit_test(a_tagged_colour_gives_the_nearest_block_every_time),
        cmocka_unit_test(doors_are_at_entrances_or_face_the_street),
        cmocka_unit_test(signs_show_numbers_and_names_unless_switched_off),
        cmocka_unit_test(every_floor_is_lit),
        cmocka_unit_test(a_player_walks_to_the_top_of_any_building),
        cmocka_unit_test(every_part_of_a_tower_can_be_reached),
        cmocka_unit_test(most_real_buildings_can_be_walked_to_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
