/* Parks, yards and ivy. The origin is a corner of four tiles, so what lies about it is planned in parts. */
#include "support/skyline.h"
#include "support/walker.h"

enum { GROUND_Y = 64 }; /* of a world without heights */

#define BOX(west, south, east, north) ((column_box){{west, south}, {east, north}})

typedef struct {
    int east, y, north;
} spot;

static block_state block_at(skyline *view, spot at)
{
    return skyline_block(view, at.east, at.y, at.north);
}

static spot beside(spot at, face side)
{
    block_pos moved = block_beside((block_pos){at.east, at.y, -at.north}, side);
    return (spot){moved.x, moved.y, -moved.z};
}

static const char *const side_names[FACE_COUNT] = {"down", "up", "north", "south", "west", "east"};

/* Of spot: the blocks whose names end so, in the top 17 of each column. */
static GArray *find(skyline *view, column_box area, const char *ending)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(spot));
    for (spot at = {.north = area.min.z}; at.north <= area.max.z; at.north++) {
        for (at.east = area.min.x; at.east <= area.max.x; at.east++) {
            int top = skyline_top(view, at.east, at.north);
            for (at.y = top - 16; at.y <= top; at.y++) {
                block_state block = block_at(view, at);
                if (block != BLOCK_AIR && block != BLOCK_STONE && g_str_has_suffix(block_name(block), ending))
                    g_array_append_val(found, at);
            }
        }
    }
    return found;
}

static int count(skyline *view, column_box area, const char *ending)
{
    g_autoptr(GArray) found = find(view, area, ending);
    return (int)found->len;
}

static bool is_glass(block_state block)
{
    return strstr(block_name(block), "glass") != NULL;
}

static bool has(block_state block, const char *property)
{
    return g_strcmp0(block_get(block, property), "true") == 0;
}

/* By the game's rules; NULL if the block would stay as it is. */
static const char *fault_of(skyline *view, spot at)
{
    block_state block = block_at(view, at), kind = block_default(block);
    block_state below = block_at(view, beside(at, FACE_DOWN)), above = block_at(view, beside(at, FACE_UP));
    bool is_watered = false;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        if (kind != BLOCK_VINE && kind != BLOCK_LADDER && kind != BLOCK_SUGAR_CANE && block != BLOCK_WATER)
            break;
        block_state next = block_at(view, beside(at, side));
        if (kind == BLOCK_VINE && (is_glass(next) || g_str_has_suffix(block_name(next), "_door")))
            return "covers a window or a door";
        if (kind == BLOCK_VINE && has(block, side_names[side]) && !block_is(next, BLOCK_IS_CUBE) &&
            !(block_default(above) == BLOCK_VINE && has(above, side_names[side])))
            return "clings to nothing";
        if (kind == BLOCK_LADDER &&
            strcmp(block_get(block, "facing"), side_names[face_opposite(side)]) == 0 &&
            !block_is(next, BLOCK_IS_CUBE))
            return "leans on nothing";
        if (block == BLOCK_WATER && !block_is(next, BLOCK_COLLIDES) && !block_is(next, BLOCK_HAS_FLUID))
            return "runs out";
        is_watered |= block_is(block_at(view, beside(beside(at, FACE_DOWN), side)), BLOCK_HAS_FLUID);
    }
    if (kind == BLOCK_SUGAR_CANE && below != BLOCK_SUGAR_CANE && !(is_watered && below == BLOCK_GRASS_BLOCK))
        return "has no wet soil";
    if (kind == BLOCK_POPPY && below != BLOCK_GRASS_BLOCK)
        return "has no soil";
    if ((kind == BLOCK_LILY_PAD && below != BLOCK_WATER) ||
        ((kind == BLOCK_SAND || block == BLOCK_WATER) && below == BLOCK_AIR))
        return "has nothing under it";
    return block_is(block, BLOCK_IS_LEAVES) && !has(block, "persistent") ? "decays" : NULL;
}

static void assert_all_stays(skyline *view, column_box area)
{
    g_autoptr(GArray) all = find(view, area, "");
    for (guint i = 0; i < all->len; i++) {
        spot at = g_array_index(all, spot, i);
        const char *fault = fault_of(view, at);
        if (fault)
            fail_msg("%s at %d, %d, %d %s", block_name(block_at(view, at)), at.east, at.y, at.north, fault);
    }
}

static skyline opened(const town_map *map, formula *heights, const char *rules)
{
    skyline view = skyline_new();
    view.land.config->terrain.grass = false;
    if (heights)
        landscape_add(&view.land, ROLE_ELEVATION, (formula_raster){heights, 2, .reach_m = 130});
    assert_true(g_file_set_contents(path_in(view.land.folder, "terrablock.style"), rules, -1, NULL));
    skyline_open(&view, map);
    return view;
}

static bool can_walk(skyline *view, spot from, spot to, double reach)
{
    g_autoptr(walker) player = walker_new(&view->land);
    column_pos ends[] = {{from.east, -from.north - 1}, {to.east, -to.north - 1}};
    const map_point line[] = {column_centre(ends[0]), column_centre(ends[1])};
    return walker_gets(player, (block_pos){ends[0].x, walker_floor(player, ends[0], from.y), ends[0].z},
                       (block_pos){ends[1].x, walker_floor(player, ends[1], to.y), ends[1].z},
                       &(polyline){line, 2, false}, 1, reach);
}

static town_map *street_of_houses(void)
{
    town_map *map = town_new();
    town_way(map, "highway=residential sidewalk=both", PATH({-70, -12}, {70, -12}));
    town_box(map, "building=house building:levels=2 abandoned=yes", -32, 6, -20, 15);
    town_box(map, "building=house building:levels=2 name=Kept", -6, 6, 6, 15);
    town_ring(map, "building=house building:levels=2 abandoned=yes",
              PATH({22, 5}, {33, 9}, {30, 17}, {19, 13}));
    town_way(map, "power=minor_line", PATH({-30, -20}, {30, -20}));
    return map;
}

static const char yard_rules[] = "[upkeep]\nname=Kept -> upkeep=100\n"
                                 "[yard]\n* -> car=yes boundary=oak_leaves[persistent=true] height=1 beds=0\n"
                                 "[fixture]\n@fixture=car -> main=pink_concrete\n"
                                 "@fixture=mailbox -> main=purpur_slab\n";

static void a_house_has_a_drive_a_mailbox_and_a_hedge(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = street_of_houses();
    g_auto(skyline) view = opened(map, NULL, yard_rules);
    assert_int_equal(count(&view, BOX(-45, -10, 45, 20), "purpur_slab"), 3);
    assert_int_equal(count(&view, BOX(-45, -7, 45, -3), "purpur_slab"), 3);
    assert_int_equal(count(&view, BOX(-45, -10, 45, 20), "pink_concrete"), 3 * 8);
    /* Halfway between two houses, unbroken where tiles meet; clipped behind one and not behind the other. */
    for (int north = -4; north < 24; north++)
        assert_true(count(&view, BOX(-14, north, -13, north), "leaves") > 0);
    assert_int_equal(count(&view, BOX(-5, 24, 4, 30), "leaves"), 10);
    assert_true(count(&view, BOX(-31, 24, -22, 30), "leaves") > 12);

    assert_true(count(&view, BOX(-31, -21, -29, -19), "_log") >= 8);
    for (int east = -29; east < 29; east++)
        assert_in_range(count(&view, BOX(east, -23, east, -17), "chain"), 2, 4);
    assert_all_stays(&view, BOX(-45, -10, 45, 30));

    view.land.config->city.yards = view.land.config->city.ivy = false;
    skyline_reopen(&view);
    static const char *const gone[] = {"purpur_slab", "pink_concrete", "leaves", "chain", "vine"};
    for (size_t i = 0; i < G_N_ELEMENTS(gone); i++)
        assert_int_equal(count(&view, BOX(-35, -23, 0, 16), gone[i]), 0);
}

static double hillside(double east G_GNUC_UNUSED, double north, int band G_GNUC_UNUSED)
{
    return 30 + 0.55 * CLAMP(north, -8, 5);
}

static void steps_lead_up_to_each_door_and_ivy_spares_the_windows(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = street_of_houses();
    town_way(map, "barrier=wall", PATH({-10, -3}, {10, -3}));
    g_auto(skyline) view = opened(map, hillside, yard_rules);
    g_autoptr(GArray) doors = find(&view, BOX(-45, 0, 45, 20), "_door");
    assert_int_equal(doors->len, 3 * 2);
    for (guint i = 0; i < doors->len; i += 2) {
        spot step = g_array_index(doors, spot, i);
        step.north--;
        assert_true(can_walk(&view, step, (spot){step.east, step.y, -12}, 7));
    }
    assert_true(count(&view, BOX(-34, 4, -18, 17), "vine") > 40);
    assert_true(count(&view, BOX(17, 3, 35, 19), "vine") > 40);
    assert_int_equal(count(&view, BOX(-8, 4, 8, 17), "vine"), 0);
    g_autoptr(GArray) vines = find(&view, BOX(-35, 3, 36, 20), "vine");
    int hanging = 0;
    for (guint i = 0; i < vines->len; i++) {
        bool is_held = false;
        for (face side = FACE_NORTH; side < FACE_COUNT; side++)
            is_held |= block_is(block_at(&view, beside(g_array_index(vines, spot, i), side)), BLOCK_IS_CUBE);
        hanging += !is_held;
    }
    assert_true(hanging > 0);
    assert_all_stays(&view, BOX(-45, -10, 45, 30));
}

static double street_on_a_ledge(double east G_GNUC_UNUSED, double north, int band G_GNUC_UNUSED)
{
    return north < -9 ? 36 : 30;
}

static void a_ladder_leads_from_a_door_up_the_wall_of_a_street(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "highway=residential sidewalk=no", PATH({-70, -12}, {70, -12}));
    town_box(map, "building=house", -26, -8, -14, 2);
    town_box(map, "building=house", -6, -7, 6, 2);
    g_auto(skyline) view = opened(map, street_on_a_ledge, "");
    assert_true(count(&view, BOX(-26, -10, -14, -9), "ladder") >= 4);
    assert_true(count(&view, BOX(-6, -10, 6, -8), "ladder") >= 4);
    assert_all_stays(&view, BOX(-28, -12, 8, -8));
}

static double below_the_street(double east G_GNUC_UNUSED, double north, int band G_GNUC_UNUSED)
{
    return 30 - 0.7 * CLAMP(north, -4, 16);
}

static void a_sunken_door_drains_no_pool_and_has_no_flowers_on_its_jambs(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "highway=residential", PATH({0, -12}, {180, -12}));
    for (int n = 0; n < 3; n++) {
        int west = 4 + 20 * n;
        town_box(map, "building=house building:levels=1", west, 6, west + 12, 15);
        town_box(map, "leisure=swimming_pool", west, -2, west + 12, 4 - n);
    }
    for (int n = 0; n < 6; n++) {
        double west = 70 + 18.3 * n, side = 5 + n;
        town_ring(map, "building=house building:levels=1",
                  PATH({west, 0}, {west + 7, side}, {west + 7 - side, side + 7}, {west - side, 7}));
    }
    g_auto(skyline) view = opened(map, below_the_street, "[yard]\n* -> beds=100 flowers=poppy\n");
    assert_true(count(&view, BOX(0, -3, 60, 5), "water") > 100);
    assert_true(count(&view, BOX(60, 0, 120, 20), "poppy") > 30);
    assert_all_stays(&view, BOX(60, -4, 175, 20));
    assert_all_stays(&view, BOX(0, -4, 60, 8));
}

static void no_flower_or_reed_is_under_a_trunk(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "landuse=flowerbed", 2, 2, 50, 8);
    town_box(map, "natural=water water=pond", 2, 20, 50, 30);
    for (int east = 5; east < 50; east += 6) {
        town_node(map, "natural=tree genus=Quercus height=8", east + 0.5, 5.5);
        town_node(map, "natural=tree genus=Quercus height=8", east + 0.5, 19.5);
    }
    g_auto(skyline) view = opened(map, NULL, "[bank]\n* -> reeds=100 rocks=0\n");
    view.land.config->terrain.trees = true;
    skyline_reopen(&view);
    int trunks = 0;
    for (int east = 2; east < 50; east++) {
        for (int north = 2; north < 20; north++)
            trunks += block_default(skyline_block(&view, east, GROUND_Y + 1, north)) == BLOCK_OAK_LOG;
    }
    assert_int_equal(trunks, 16);
    assert_all_stays(&view, BOX(2, 2, 50, 21));
}

static void a_bare_park_gets_paths_and_benches_but_no_water(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "leisure=park", -40, -30, 40, 30);
    town_box(map, "leisure=pitch sport=tennis", -34, 10, -12, 22);
    town_box(map, "leisure=park", 60, -30, 110, 30);
    town_way(map, "highway=footway", PATH({60, 0}, {110, 0}));
    town_node(map, "amenity=bench", 80.5, 6.5);
    g_auto(skyline) view = opened(map, NULL, "");
    for (int quarter = 0; quarter < 4; quarter++) {
        int west = quarter % 2 * 40 - 40, south = quarter / 2 * 30 - 30;
        assert_true(count(&view, BOX(west, south, west + 39, south + 29), "packed_mud") > 20);
    }
    assert_int_equal(count(&view, BOX(-34, 10, -13, 21), "packed_mud"), 0);
    assert_true(count(&view, BOX(-24, 10, -22, 21), "glass_pane") >= 9);
    assert_int_equal(count(&view, BOX(-40, -30, 40, 30), "water"), 0);
    g_autoptr(GArray) seats = find(&view, BOX(-40, -30, 40, 30), "spruce_stairs");
    assert_true(seats->len >= 6);
    for (guint i = 0; i < seats->len; i++) {
        spot at = g_array_index(seats, spot, i);
        face back = FACE_NORTH;
        while (strcmp(side_names[back], block_get(block_at(&view, at), "facing")) != 0)
            back++;
        for (int away = 0; away < 4 && block_at(&view, beside(at, FACE_DOWN)) != BLOCK_PACKED_MUD; away++)
            at = beside(at, face_opposite(back));
        assert_int_equal(block_at(&view, beside(at, FACE_DOWN)), BLOCK_PACKED_MUD);
    }

    assert_int_equal(count(&view, BOX(60, -30, 110, 30), "packed_mud"), 0);
    assert_int_equal(count(&view, BOX(60, -30, 110, 30), "spruce_stairs"), 2);
    assert_string_equal(block_get(skyline_block(&view, 80, GROUND_Y + 1, 6), "facing"), "north");

    view.land.config->city.parks = false;
    skyline_reopen(&view);
    assert_int_equal(count(&view, BOX(-40, -30, 40, 30), "packed_mud"), 0);
}

static double valley(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 30 - 0.04 * east;
}

static void water_has_reeds_lilies_rocks_and_a_footbridge(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "natural=water water=pond", -50, 15, -20, 37);
    town_way(map, "waterway=stream", PATH({-60, -5}, {60, 5}));
    town_way(map, "highway=path", PATH({0.5, -25}, {0.5, 25}));
    for (int has_heights = 0; has_heights < 2; has_heights++) {
        g_auto(skyline) view = opened(map, has_heights ? valley : NULL, "");
        assert_true(count(&view, BOX(-50, 15, -21, 36), "lily_pad") > 10);
        assert_true(count(&view, BOX(-52, 13, -19, 38), "sugar_cane") > 10);
        assert_int_equal(count(&view, BOX(-50, 26, -50, 26), "water"), 1);
        assert_int_equal(count(&view, BOX(-35, 26, -35, 26), "water"), 3);
        assert_true(count(&view, BOX(-58, -10, 58, 10), "_slab") > 8);
        assert_int_equal(count(&view, BOX(-58, -10, 58, 10), "lily_pad"), 0);

        for (int east = -3; east <= 3; east++)
            assert_true(count(&view, BOX(east, -3, east, 3), "water") > 0);
        assert_true(count(&view, BOX(0, -3, 0, 3), "spruce_planks") > 0);
        assert_true(count(&view, BOX(-3, -3, -1, 3), "spruce_fence") > 0);
        assert_true(count(&view, BOX(1, -3, 3, 3), "spruce_fence") > 0);
        int above = skyline_top(&view, 0, 0) + 2;
        assert_true(can_walk(&view, (spot){0, above, -10}, (spot){0, above, 10}, 1.5));
        assert_all_stays(&view, BOX(-55, -10, 55, 40));
    }
}

static void mapped_amenities_stand_whole(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_node(map, "amenity=fountain", 0.5, 0.5);
    town_node(map, "amenity=toilets", 2.5, 20.5);
    town_box(map, "building=toilets", 20, 20, 29, 26);
    town_box(map, "leisure=playground", -40, -8, -20, 8);
    town_box(map, "leisure=playground", 20, -8, 40, 8);
    town_node(map, "playground=slide", 25, 0);
    town_box(map, "leisure=pitch sport=soccer", -30, -50, 30, -15);
    g_auto(skyline) view = opened(map, valley, "");
    assert_int_equal(count(&view, BOX(-4, -4, 4, 4), "water"), 20);
    assert_int_equal(count(&view, BOX(-2, 16, 7, 25), "_door"), 4);
    for (int west = -2; west <= 20; west += 22) {
        assert_true(count(&view, BOX(west, 16, west + 9, 26), "_log") >= 8);
        g_autoptr(GArray) panes = find(&view, BOX(west, 16, west + 9, 26), "glass");
        int skylights = 0;
        for (guint i = 0; i < panes->len; i++) {
            spot at = g_array_index(panes, spot, i);
            skylights += at.y == skyline_top(&view, at.east, at.north);
        }
        assert_true(skylights >= 4);
    }
    assert_int_equal(count(&view, BOX(-40, -8, -20, 8), "chain"), 4);
    assert_int_equal(count(&view, BOX(20, -8, 40, 8), "chain"), 0);
    assert_int_equal(count(&view, BOX(20, -8, 40, 8), "ladder"), 2);
    assert_true(count(&view, BOX(-30, -38, -27, -27), "diorite_wall") >= 4);
    assert_true(count(&view, BOX(27, -38, 30, -27), "diorite_wall") >= 4);
    assert_all_stays(&view, BOX(-42, -10, 42, 28));
}

/* A pool of 10 by 6 m, and a turquoise roof, which is brighter in infrared. */
static double back_gardens(double east, double north, int band)
{
    static const double lawn[] = {90, 120, 80, 180}, pool[] = {100, 175, 195, 50},
                        roof[] = {130, 190, 190, 145};
    return (fabs(north) > 3 ? lawn : fabs(east) < 5 ? pool : fabs(east - 30) < 5 ? roof : lawn)[band];
}

static void a_pool_that_imagery_shows_holds_water(void **unused G_GNUC_UNUSED)
{
    g_auto(skyline) view = skyline_new();
    landscape_add(&view.land, ROLE_ELEVATION, (formula_raster){hillside, 2, .reach_m = 60});
    landscape_add(&view.land, ROLE_IMAGERY, (formula_raster){back_gardens, 1, 60, .bands = 4, true});
    landscape_open(&view.land);
    assert_in_range(count(&view, BOX(-8, -8, 8, 8), "water"), 2 * 40, 2 * 60);
    assert_int_equal(count(&view, BOX(20, -8, 40, 8), "water"), 0);
    assert_all_stays(&view, BOX(-8, -8, 8, 8));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_house_has_a_drive_a_mailbox_and_a_hedge),
        cmocka_unit_test(steps_lead_up_to_each_door_and_ivy_spares_the_windows),
        cmocka_unit_test(a_ladder_leads_from_a_door_up_the_wall_of_a_street),
        cmocka_unit_test(a_sunken_door_drains_no_pool_and_has_no_flowers_on_its_jambs),
        cmocka_unit_test(no_flower_or_reed_is_under_a_trunk),
        cmocka_unit_test(a_bare_park_gets_paths_and_benches_but_no_water),
        cmocka_unit_test(water_has_reeds_lilies_rocks_and_a_footbridge),
        cmocka_unit_test(mapped_amenities_stand_whole),
        cmocka_unit_test(a_pool_that_imagery_shows_holds_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
