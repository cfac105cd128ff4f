/* What stands where, and how high. */
#include "server/world/import.h"
#include "support/model_files.h"
#include "support/skyline.h"
#include "support/worlds.h"

#define FLAT "building=yes roof:shape=flat "
#define PART "building:part=yes "

static bool is_air(skyline *view, int east, int north, int from_height, int to_height)
{
    int ground_y = skyline_ground(view, east, north);
    for (int y = ground_y + from_height; y <= ground_y + to_height; y++) {
        if (skyline_block(view, east, y, north) != BLOCK_AIR)
            return false;
    }
    return true;
}

static void heights_are_read_as_mappers_spell_them(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *tags;
        int height;
    } cases[] = {
        {"building:levels=10", 30},
        {"building:levels=10 height=45", 45},
        {"height=12", 12},
        {"height=' 12 m'", 12},
        {"height=12m", 12},
        {"height=12.0", 12},
        {"height=\"40'\"", 12},
        {"height='40 ft'", 12},
        {"height=\"574'\"", 175},
        {"height=12,6", 13},
        {"'height=3;4'", 4},
        {"height=3-4", 4},
        {"building:levels=2.5", 8},
        {"height= building:levels=4", 12},
        {"height=tall building:levels=4", 12},
        {"height=-5 building:levels=4", 12},
        {"height=0 building:levels=4", 12},
        {"height=nan building:levels=4", 12},
        {"height=inf building:levels=4", 12},
        {"height=1e9 building:levels=4", 12},
        {"height=0x10 building:levels=4", 12},
        {"height=99999 building:levels=4", 12},
        {"height=20 layer=-1", 20},
    };
    g_autoptr(town_map) map = town_new();
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        int east = i % 8 * 24 + 10, north = i / 8 * 24 + 10;
        town_box(map, kept_text(FLAT "%s", cases[i].tags), east, north, east + 14, north + 14);
    }
    town_box(map, "building=garage roof:shape=flat height=tall building:levels=9999", 10, 100, 17, 107);
    g_auto(skyline) view = skyline_of(map);
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        int height = skyline_deck(&view, i % 8 * 24 + 17, i / 8 * 24 + 17);
        if (height != cases[i].height)
            fail_msg("%s is %d high", cases[i].tags, height);
    }
    assert_int_equal(skyline_deck(&view, 13, 103), 3);
}

static void a_courtyard_is_open_and_the_relations_tags_apply(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    osm_id outer = town_box(map, "", 10, 10, 50, 50), inner = town_box(map, "", 22, 22, 38, 38);
    osm_id whole = town_relation(map, "type=multipolygon " FLAT "height=18 name=Cloister",
                                 MEMBERS({"outer", outer}, {"inner", inner}));
    town_box(map, FLAT "addr:street='Mill Lane' addr:housenumber=7", 60, 10, 70, 20);
    g_auto(skyline) view = skyline_of(map);
    assert_int_equal(skyline_deck(&view, 16, 30), 18);
    assert_int_equal(skyline_deck(&view, 30, 30), 0);
    assert_false(is_air(&view, 21, 30, 16, 17));

    column_report wing = landscape_at(&view.land, 16, 30);
    assert_int_equal(wing.kind, KIND_BUILDING);
    assert_int_equal(osm_key(wing.on_top.id), osm_key(whole));
    assert_string_equal(wing.on_top.name, "Cloister");
    assert_int_not_equal(landscape_at(&view.land, 30, 30).kind, KIND_BUILDING);
    assert_string_equal(landscape_at(&view.land, 65, 15).on_top.name, "7 Mill Lane");
}

static double hillside(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 150 + east / 2;
}

static skyline skyline_on_a_slope(const town_map *map)
{
    skyline view = skyline_new();
    landscape_add(&view.land, ROLE_ELEVATION, (formula_raster){hillside, .pixel_m = 4, .reach_m = 200});
    skyline_open(&view, map);
    return view;
}

static void a_house_on_a_slope_has_no_gap_and_no_tall_plinth(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=house roof:shape=flat building:levels=2", 20, 20, 44, 32);
    town_box(map, "building=civic roof:shape=flat", 20, 60, 100, 90);
    g_auto(skyline) view = skyline_on_a_slope(map);
    view.land.config->city.buildings = BUILDINGS_SHELL;
    skyline_reopen(&view);

    int roof_y = skyline_top(&view, 32, 26), floor_y = skyline_ground(&view, 21, 26) - 4;
    while (skyline_block(&view, 21, floor_y + 1, 26) != BLOCK_AIR)
        floor_y++;
    assert_in_range(floor_y - skyline_ground(&view, 19, 26), 0, 3);
    assert_true(roof_y >= skyline_ground(&view, 44, 26) + 2);
    assert_true(skyline_top(&view, 98, 75) >= skyline_ground(&view, 100, 75) + 8);
    for (int east = 21; east < 43; east++) {
        assert_int_equal(skyline_top(&view, east, 26), roof_y);
        assert_int_equal(skyline_block(&view, east, floor_y + 2, 26), BLOCK_AIR);
        for (int y = floor_y - 8; y <= floor_y; y++) {
            assert_int_not_equal(skyline_block(&view, east, y, 26), BLOCK_AIR);
            assert_int_not_equal(skyline_block(&view, east, y, 20), BLOCK_AIR);
        }
    }
}

static void a_building_across_four_tiles_is_one_building_in_any_order(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, FLAT, -70, -9, 70, 9);
    town_box(map, "building=yes height=30", 60, 20, 80, 40);
    g_auto(skyline) view = skyline_on_a_slope(map);
    int roof_y = skyline_deck(&view, -3, -3) + skyline_ground(&view, -3, -3);
    block_state roofing = skyline_block(&view, -69, roof_y, -8);
    assert_true(block_is(roofing, BLOCK_IS_CUBE));
    for (int corner = 0; corner < 4; corner++) {
        int east = corner & 1 ? 68 : -69, north = corner & 2 ? 7 : -8;
        /* Afresh, so that each tile is the first to settle it. */
        skyline_reopen(&view);
        assert_int_equal(skyline_top(&view, east, north), roof_y);
        assert_int_equal(skyline_block(&view, east, roof_y, north), roofing);
    }
}

static void what_is_absent_or_underground_leaves_the_surface_alone(void **state G_GNUC_UNUSED)
{
    static const char *const cases[] = {"building=no",
                                        "building=proposed",
                                        "building:part=no height=9",
                                        "building=train_station location=underground layer=-2 height=0",
                                        "building=train_station layer=-1",
                                        "building=yes layer=-2",
                                        "building=yes building:levels=0 building:levels:underground=2"};
    g_autoptr(town_map) map = town_new();
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++)
        town_box(map, cases[i], 10 + 30 * i, 10, 30 + 30 * i, 30);
    town_box(map, "building=yes", -1000, 100, 1000, 130);
    g_auto(skyline) view = skyline_of(map);
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        assert_int_equal(skyline_deck(&view, 20 + 30 * i, 20), 0);
        assert_int_not_equal(landscape_at(&view.land, 20 + 30 * i, 20).kind, KIND_BUILDING);
    }
    assert_int_equal(skyline_deck(&view, 20, 115), 0);
}

static void a_canopy_has_posts_and_no_walls(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=roof height=5", 10, 10, 30, 22);
    g_auto(skyline) view = skyline_of(map);
    int posts = 0;
    for (int i = 0; i < 20 * 12; i++) {
        assert_int_equal(skyline_height(&view, 10 + i % 20, 10 + i / 20), 5);
        posts += !is_air(&view, 10 + i % 20, 10 + i / 20, 2, 4);
    }
    assert_in_range(posts, 4, 12);
}

static void parts_take_the_place_of_their_outline(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes height=100", 10, 10, 50, 30);
    town_box(map, PART "height=20", 10, 10, 30, 30);
    town_box(map, PART "height=100", 30, 10, 50, 30);

    town_box(map, "building=yes", 60, 10, 80, 30);
    town_box(map, PART "building:levels=12", 60, 10, 80, 30);

    town_box(map, FLAT "building:levels=9", 90, 10, 120, 30);
    town_box(map, PART "building:levels=10", 100, 15, 108, 23);

    /* Its height is the tower's, and the rest is no tower. */
    town_box(map, "building=yes height=100", 130, 10, 190, 30);
    town_box(map, PART "height=20", 130, 10, 150, 30);
    town_box(map, PART "height=100", 150, 10, 170, 30);

    town_box(map, "building=church height=60", 10, 50, 50, 66);
    town_box(map, PART "height=60", 10, 54, 18, 62);

    /* A spire gives the outline its height; one part has none, and one has been forgotten. */
    town_box(map, "building=yes height=90", 110, 50, 170, 80);
    town_box(map, PART "height=90", 110, 50, 113, 53);
    town_box(map, PART, 110, 50, 130, 80);
    town_box(map, PART "height=40", 130, 50, 164, 80);

    /* The upper part misses the lower by a storey. */
    town_box(map, "building=yes height=50", 60, 50, 90, 80);
    town_box(map, PART "height=17", 60, 50, 90, 80);
    town_box(map, PART "min_height=20 height=50", 66, 56, 84, 74);
    g_auto(skyline) view = skyline_of(map);
    assert_int_equal(skyline_deck(&view, 20, 20), 20);
    assert_int_equal(skyline_deck(&view, 40, 20), 100);
    assert_int_equal(skyline_deck(&view, 70, 20), 36);
    assert_int_equal(skyline_deck(&view, 104, 19), 30);
    assert_int_equal(skyline_deck(&view, 114, 20), 27);
    assert_int_equal(skyline_deck(&view, 180, 20), 20);
    assert_int_equal(skyline_deck(&view, 14, 58), 60);
    assert_in_range(skyline_height(&view, 35, 58), 8, 25);
    assert_false(is_air(&view, 66, 56, 18, 18));
    assert_int_equal(skyline_deck(&view, 120, 65), 40);
    assert_int_equal(skyline_deck(&view, 167, 65), 40);
}

static void a_raised_part_has_air_below_it(void **state G_GNUC_UNUSED)
{
    static const char *const spellings[] = {"min_height=9 height=15",
                                            "building:min_level=3 building:levels=5"};
    g_autoptr(town_map) map = town_new();
    for (int i = 0; i < 2; i++) {
        town_box(map, "building=yes height=15", 10, 10 + 30 * i, 50, 30 + 30 * i);
        town_box(map, PART "height=15", 10, 10 + 30 * i, 30, 30 + 30 * i);
        town_box(map, kept_text(PART "%s", spellings[i]), 30, 10 + 30 * i, 50, 30 + 30 * i);
    }
    g_auto(skyline) view = skyline_of(map);
    for (int north = 20; north <= 50; north += 30) {
        assert_true(is_air(&view, 40, north, 2, 8));
        assert_false(is_air(&view, 40, north, 9, 9));
        assert_int_equal(skyline_deck(&view, 40, north), 15);
        assert_false(is_air(&view, 29, north, 7, 8));
    }
}

static void parts_share_a_base_and_inherit_from_the_outline(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    osm_id outline = town_box(map, FLAT "height=30 roof:colour=#2d2f8f", 10, 10, 40, 20);
    town_box(map, PART, 10, 10, 25, 20);
    town_box(map, PART "height=24 roof:colour=#8e2121", 25, 10, 40, 20);
    osm_id annexe = town_box(map, PART "height=20", 42, 10, 52, 20);
    town_relation(map, "type=building", MEMBERS({"outline", outline}, {"part", annexe}));
    g_auto(skyline) view = skyline_on_a_slope(map);
    int roof_y = skyline_top(&view, 11, 11);
    assert_near(roof_y - skyline_ground(&view, 25, 15), 30, 1);
    assert_int_equal(skyline_block(&view, 11, roof_y, 11), BLOCK_BLUE_CONCRETE);
    assert_int_equal(skyline_block(&view, 38, roof_y - 6, 11), BLOCK_RED_CONCRETE);
    assert_int_equal(skyline_block(&view, 50, roof_y - 10, 11), BLOCK_BLUE_CONCRETE);
}

static void copies_and_overlaps_leave_the_taller_building_whole(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes", 10, 10, 30, 30);
    osm_id described = town_box(map, FLAT "height=4", 10.2, 10.2, 30.2, 30.2);
    town_box(map, FLAT "height=30", 50, 10, 70, 30);
    town_box(map, FLAT "height=10", 60, 14, 90, 26);
    g_auto(skyline) view = skyline_new();
    view.land.config->city.buildings = BUILDINGS_SHELL;
    skyline_open(&view, map);
    assert_int_equal(skyline_deck(&view, 20, 20), 4);
    assert_int_equal(osm_key(landscape_at(&view.land, 20, 20).on_top.id), osm_key(described));
    assert_true(is_air(&view, 60, 20, 1, 29));
    assert_int_equal(skyline_deck(&view, 80, 20), 10);
}

static void thin_spires_masts_and_tanks_never_vanish(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, FLAT "height=40", 10, 10, 30, 30);
    town_box(map, PART "min_height=40 height=90", 20.6, 20.6, 20.9, 20.9);
    town_box(map, PART "min_height=40 height=120 roof:shape=pyramidal roof:height=80", 12.1, 12.1, 15.4,
             15.4);
    town_node(map, "man_made=mast height=60", 50.5, 20.5);
    town_box(map, "man_made=storage_tank height=11", 60, 10, 72, 22);
    town_box(map, "building=yes height=6", 80.6, 10, 80.9, 30);
    g_auto(skyline) view = skyline_of(map);
    assert_int_equal(skyline_height(&view, 20, 20), 90);
    assert_int_equal(skyline_height(&view, 13, 13), 120);
    assert_int_equal(skyline_height(&view, 50, 20), 60);
    assert_int_equal(skyline_deck(&view, 66, 16), 11);
    assert_false(is_air(&view, 66, 16, 5, 5));
    for (int north = 10; north < 30; north++)
        assert_int_equal(skyline_height(&view, 80, north), 6);
}

static void a_passage_can_be_walked_through_under_an_intact_building(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, FLAT "height=15", 10, 20, 50, 36);
    town_way(map, "highway=footway", PATH({30.5, 5}, {30.5, 20}));
    town_way(map, "highway=footway tunnel=building_passage", PATH({30.5, 20}, {30.5, 36}));
    town_way(map, "highway=footway", PATH({30.5, 36}, {30.5, 50}));
    g_auto(skyline) view = skyline_of(map);
    int street_y = skyline_ground(&view, 30, 10);
    for (int north = 18; north < 38; north++) {

        assert_true(is_air(&view, 30, north, 1, 2));
        assert_int_equal(skyline_block(&view, 30, street_y, north), skyline_block(&view, 30, street_y, 10));
    }
    for (int north = 20; north < 36; north++) {
        assert_true(is_air(&view, 30, north, 3, 3));
        assert_false(is_air(&view, 30, north, 4, 4));
        assert_false(is_air(&view, 28, north, 2, 2));
        assert_false(is_air(&view, 32, north, 2, 2));
        assert_false(is_air(&view, 30, north, 15, 15));
    }
}

static void untagged_heights_follow_type_size_and_neighbours(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    for (int i = 0; i < 25; i++) {
        int east = i % 5 * 26, north = i / 5 * 26;
        town_box(map, i == 12 ? FLAT : FLAT "height=45", east + 10, north + 10, east + 30, north + 30);
    }
    town_box(map, FLAT, 31, 31, 35, 35);
    town_box(map, FLAT, 10, 0, 110, 7);
    for (int i = 0; i < 8; i++)
        town_box(map, "building=yes", -450 + 25 * i, 20, -438 + 25 * i, 29);
    g_auto(skyline) view = skyline_of(map);
    assert_near(skyline_deck(&view, 72, 72), 45, 10);
    assert_in_range(skyline_height(&view, 33, 33), 3, 4);
    assert_in_range(skyline_deck(&view, 60, 3), 6, 21);

    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (int east = -444; east < -250; east += 25) {
        int ridge = skyline_height(&view, east, 24);
        assert_in_range(ridge, 6, 12);
        assert_true(ridge > skyline_height(&view, east, 20));
        block_state roofing = skyline_block(&view, east, skyline_top(&view, east, 20), 20);
        g_hash_table_add(kinds, GINT_TO_POINTER(ridge << 16 | roofing));
    }
    assert_true(g_hash_table_size(kinds) >= 2);
}

static void build_teams_can_have_less(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, FLAT "height=12", 10, 10, 30, 30);
    g_auto(skyline) view = skyline_of(map);
    assert_false(is_air(&view, 20, 20, 1, 11));

    view.land.config->city.buildings = BUILDINGS_SHELL;
    skyline_reopen(&view);
    assert_true(is_air(&view, 20, 20, 1, 11));
    assert_int_equal(skyline_deck(&view, 20, 20), 12);

    view.land.config->city.buildings = BUILDINGS_OUTLINE;
    skyline_reopen(&view);
    assert_int_equal(skyline_deck(&view, 20, 20), 0);
    for (int east = 10; east < 30; east++)
        assert_int_equal(skyline_height(&view, east, 10), 1);

    view.land.config->city.buildings = BUILDINGS_OFF;
    skyline_reopen(&view);
    assert_int_equal(skyline_height(&view, 20, 10), 0);
    assert_int_not_equal(landscape_at(&view.land, 20, 20).kind, KIND_BUILDING);
}

static void absurd_values_stay_within_the_world(void **state G_GNUC_UNUSED)
{
    static const char *const cases[] = {"height=1000 roof:shape=dome",
                                        "min_height=1000",
                                        "building:min_level=250 building:levels=250",
                                        "height=0.1 roof:shape=onion",
                                        "roof:shape=gabled roof:height=1000",
                                        "roof:shape=cone roof:angle=85",
                                        "min_height=30 height=10 roof:shape=round",
                                        "min_height=10 height=10 roof:shape=hipped"};
    g_autoptr(town_map) map = town_new();
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++)
        town_box(map, kept_text("building=yes %s", cases[i]), 10 + 20 * i, 10, 20 + 20 * i, 20);
    g_auto(skyline) view = skyline_of(map);
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++)
        assert_true(skyline_height(&view, 15 + 20 * i, 15) > 0);
}

static uint64_t stamp_at(world *place, column_pos at)
{
    uint64_t stamp;
    error err;
    assert_ok(generator_stamp(world_generator(place), box_of_chunk(chunk_of_column(at)), &stamp, &err), err);
    return stamp;
}

static int top_at(world *place, column_pos at)
{
    error err;
    g_autoptr(chunk) blocks = world_chunk_unlit(place, chunk_of_column(at), &err);
    assert_ok(blocks, err);
    return chunk_top(blocks, at.x & 15, at.z & 15);
}

static void a_model_replaces_the_whole_footprint_beneath_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, FLAT "height=40", -70, 0, 40, 20);
    town_box(map, FLAT "height=20", -20, -60, 0, -40);
    const char *folder = test_world_create(0);
    town_write(map, path_in(folder, "town.osm"));
    test_world_configure(folder, "world { origin = \"47,9\" } terrain { trees = no grass = no }\n"
                                 "source { role = osm path = \"town.osm\" }");
    world *place = test_world_open(folder, WORLD_WRITE, 1);
    column_pos far_end = {-69, -2}, under_model = {20, -10}, neighbour = {-19, 42};
    int ground_y = top_at(place, (column_pos){-80, 80});
    assert_int_equal(top_at(place, far_end), ground_y + 40);
    uint64_t before = stamp_at(place, far_end);

    error err;
    const char *model = kml_model("a.dae", 47, 9, 0, "");
    const char *entries[] = {"doc.kml", kml_text(model), "a.dae",
                             collada_text(collada_box(0, 0, 0, 40, 20, 12)), NULL};
    assert_ok(import_file(place, write_zip(folder, "a.kmz", entries), &err), err);
    assert_int_equal(top_at(place, under_model), ground_y + 12);
    assert_int_equal(top_at(place, far_end), ground_y);
    assert_int_not_equal(stamp_at(place, far_end), before);
    assert_int_equal(top_at(place, neighbour), ground_y + 20);
    test_world_close(place);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_are_read_as_mappers_spell_them),
        cmocka_unit_test(a_courtyard_is_open_and_the_relations_tags_apply),
        cmocka_unit_test(a_house_on_a_slope_has_no_gap_and_no_tall_plinth),
        cmocka_unit_test(a_building_across_four_tiles_is_one_building_in_any_order),
        cmocka_unit_test(what_is_absent_or_underground_leaves_the_surface_alone),
        cmocka_unit_test(a_canopy_has_posts_and_no_walls),
        cmocka_unit_test(parts_take_the_place_of_their_outline),
        cmocka_unit_test(a_raised_part_has_air_below_it),
        cmocka_unit_test(parts_share_a_base_and_inherit_from_the_outline),
        cmocka_unit_test(copies_and_overlaps_leave_the_taller_building_whole),
        cmocka_unit_test(thin_spires_masts_and_tanks_never_vanish),
        cmocka_unit_test(a_passage_can_be_walked_through_under_an_intact_building),
        cmocka_unit_test(untagged_heights_follow_type_size_and_neighbours),
        cmocka_unit_test(build_teams_can_have_less),
        cmocka_unit_test(absurd_values_stay_within_the_world),
        cmocka_unit_test(a_model_replaces_the_whole_footprint_beneath_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
