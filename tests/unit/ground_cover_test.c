/* What the ground is made of: land cover, legends, imagery and trees. */
#include "gen/sources/legend.h"
#include "support/landscape.h"

enum { GROUND_Y = 72 };

static double level(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 10;
}

static landscape plain_with(source_role role, formula_raster shape)
{
    landscape land = landscape_new();
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){level, 30, .reach_m = 300});
    landscape_add(&land, role, shape);
    return land;
}

static int wooded_columns(const landscape *land, int from_east)
{
    int count = 0;
    for (int z = -40; z < 40; z += 4) {
        g_autofree int *tops = landscape_profile(land, (column_pos){from_east, z}, (column_pos){1, 0}, 50);
        for (int i = 0; i < 50; i++)
            count += tops[i] > GROUND_Y;
    }
    return count; /* of 1000 */
}

static double forest_and_town(double east, double north, int band G_GNUC_UNUSED)
{
    return east < north ? 41 : 24;
}

static void class_edges_do_not_follow_the_pixels(void **unused G_GNUC_UNUSED)
{
    g_auto(landscape) land =
        plain_with(ROLE_LANDCOVER, (formula_raster){forest_and_town, 30, 300, .is_bytes = true});
    land.config->terrain.trees = false;
    landscape_open(&land);
    assert_contains(land.report->str, "NLCD");
    /* Squares would keep the edge at one x for 30 rows on end. */
    int last_edge = INT_MIN, straight = 0;
    for (int north = -60; north < 60; north++) {
        int edge = north + 30;
        while (landscape_block(&land, edge, GROUND_Y, north) == BLOCK_STONE ||
               landscape_block(&land, edge, GROUND_Y, north) == BLOCK_ANDESITE)
            edge--;
        assert_near(edge, north - 15, 18);
        straight = edge == last_edge ? straight + 1 : 0;
        assert_true(straight < 15);
        last_edge = edge;
    }
}

/* From west to east: red rock, asphalt, a lawn and a wood. */
static double photograph(double east, double north, int band)
{
    static const double colours[][4] = {
        {150, 92, 66, 150}, {85, 90, 92, 80}, {125, 160, 100, 235}, {50, 80, 50, 180}};
    double speckle = (int)floor(east * 7 + north * 13) % 5 == 0 ? 9 : -2;
    return colours[(int)CLAMP(floor(east / 70) + 2, 0, 3)][band] + speckle;
}

static void imagery_becomes_blocks_grass_and_trees(void **unused G_GNUC_UNUSED)
{
    for (int bands = 3; bands <= 4; bands++) {
        g_auto(landscape) land =
            plain_with(ROLE_IMAGERY, (formula_raster){photograph, 1, 140, .bands = bands, .is_bytes = true});
        landscape_open(&land);
        for (int north = -20; north < 20; north++) {
            assert_int_equal(landscape_block(&land, -100, GROUND_Y, north), BLOCK_TERRACOTTA);
            assert_int_equal(landscape_block(&land, -30, GROUND_Y, north), BLOCK_CYAN_TERRACOTTA);
            assert_int_equal(landscape_block(&land, 30, GROUND_Y, north), BLOCK_GRASS_BLOCK);
        }
        assert_int_equal(wooded_columns(&land, 10), 0);
        assert_true(wooded_columns(&land, 80) > 400);
    }
}

static double tall_in_the_east(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return east > 0 ? 25 : 0;
}

static void canopy_heights_place_trees_that_last(void **unused G_GNUC_UNUSED)
{
    g_auto(landscape) land = plain_with(ROLE_CANOPY, (formula_raster){tall_in_the_east, 1, .reach_m = 100});
    landscape_open(&land);
    assert_int_equal(wooded_columns(&land, -60), 0);
    g_autofree int *tops = landscape_profile(&land, (column_pos){20, -30}, (column_pos){1, 1}, 60);
    int highest = 0;
    for (int i = 0; i < 60; i++)
        highest = tops[i] > tops[highest] ? i : highest;
    assert_near(tops[highest] - GROUND_Y, 25, 1);
    assert_string_equal(
        block_get(landscape_block(&land, 20 + highest, tops[highest], 30 - highest), "persistent"), "true");
}

static void a_legend_reads_as_people_write_it(void **unused G_GNUC_UNUSED)
{
    const char *lists[] = {"1=water,2=grass,600-622=building", " 1 = Water; 2: LAWN;600 - 622=roof;"};
    const char *tables[] = {
        "code,class\n1,water\n2,grass\n600-622,building\n",
        "class,code\nwater,1\ngrass,2\nbuilding,600-622\n",
        "\xef\xbb\xbf"
        "1;Water\r\n\r\n2;Grass\r\n600-622;Building;with a remark\r\n;;\r\n",
        "My legend\r\r\"value\"\t\"class\"\r\"1.0\"\t\"water\"\r2\tgrass\r600-622\tbuilding",
    };
    const char *folder = scratch_folder();
    g_autofree legend *classes = g_new(legend, 1);
    error err;
    for (size_t i = 0; i < G_N_ELEMENTS(lists) + G_N_ELEMENTS(tables); i++) {
        bool is_list = i < G_N_ELEMENTS(lists);
        if (!is_list)
            assert_true(g_file_set_contents(path_in(folder, "legend.csv"), tables[i - G_N_ELEMENTS(lists)],
                                            -1, NULL));
        assert_ok(legend_read(classes, is_list ? lists[i] : "legend.csv", folder, &err), err);
        assert_int_equal(legend_class(classes, 1), COVER_WATER);
        assert_true(legend_class(classes, 2) == COVER_GRASS ||
                    (i == 1 && legend_class(classes, 2) == COVER_PARK));
        assert_int_equal(legend_class(classes, 622), COVER_BUILDING);
        assert_int_equal(legend_class(classes, 623), COVER_UNKNOWN);
    }
    assert_false(legend_read(classes, "1=water,2=lava", folder, &err));
    assert_contains(err.message, "\"lava\" is not a land cover class");
}

static void an_unknown_legend_is_asked_for(void **unused G_GNUC_UNUSED)
{
    g_autofree legend *classes = g_new(legend, 1);
    error err;
    assert_false(legend_recognise(classes, (const float[]){1, 2, 5, NAN}, 4, "cover.tif", &err));
    assert_contains(err.message, "(1, 2, 5)");
    assert_contains(err.message, "--legend");
    assert_ok(legend_recognise(classes, (const float[]){112, 311, 523, 999}, 4, "cover.tif", &err), err);
    assert_int_equal(legend_class(classes, 523), COVER_SEA);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(class_edges_do_not_follow_the_pixels),
        cmocka_unit_test(imagery_becomes_blocks_grass_and_trees),
        cmocka_unit_test(canopy_heights_place_trees_that_last),
        cmocka_unit_test(a_legend_reads_as_people_write_it),
        cmocka_unit_test(an_unknown_legend_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
