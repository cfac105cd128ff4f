/* Vector layers and corrections, alone and against OpenStreetMap. */
#include <gdal_utils.h>

#include "gen/field/outline.h"
#include "gen/sources/offline.h"
#include "gen/supply.h"
#include "gen/vector/vector.h"
#include "support/mapped.h"

#define METRES "+proj=tmerc +lat_0=47 +lon_0=9 +datum=WGS84 +units=m"
#define FEET "+proj=tmerc +lat_0=47 +lon_0=9 +datum=WGS84 +units=ft"
#define BOX(west, east) "\"POLYGON((" #west " 0," #east " 0," #east " 20," #west " 20," #west " 0))\""

static const char *write_text(const char *folder, const char *name, const char *text)
{
    assert_true(g_file_set_contents(path_in(folder, name), text, -1, NULL));
    return path_in(folder, name);
}

static source_setting *add_layer(mapped *area, const char *name, const char *table, const char *tags)
{
    source_setting *layer =
        settings_add_source(area->config, ROLE_VECTOR, write_text(area->folder, name, table));
    layer->crs = g_strdup(METRES);
    layer->tags = g_strdup(tags);
    return layer;
}

/* The only one there; an empty list if there is none. */
static tag_list tags_at(mapped *area, unsigned themes, double east, double north)
{
    map_point point = {east, -north};
    feature_list near =
        mapped_find(area, box_grown((column_box){column_of_point(point), column_of_point(point)}, 1), themes);
    tag_list tags = {0};
    for (const feature *item = near.items; item < near.items + near.count; item++) {
        if (item->shape == SHAPE_AREA   ? outline_contains(item->parts, item->part_count, point)
            : item->shape == SHAPE_LINE ? point_distance(outline_nearest(item->parts, 1, point), point) < 1
                                        : true) {
            assert_int_equal(tags.count, 0);
            tags = item->tags;
        }
    }
    return tags;
}

static void assert_tag(tag_list tags, const char *key, const char *value)
{
    assert_string_equal(tag_value(tags, key) ? tag_value(tags, key) : "", value);
}

static double height_at(mapped *area, double east)
{
    return tag_metres(tags_at(area, THEME_BUILDING, east, 10), "height", 0, 1000, 0);
}

static void columns_become_tags(void **state G_GNUC_UNUSED)
{
    g_auto(mapped) area = mapped_new(LANDSCAPE_ORIGIN);
    add_layer(
        &area, "a.csv",
        "WKT,Top,Base,Use,Title,Status\n" BOX(0, 20) ",110,10,Shed,\"A, b=c\",built\n" BOX(
            30, 50) ",0,0,home,,built\n" BOX(60, 80) ",50,0,pond,,built\n" BOX(90,
                                                                               110) ",50,0,home,,planned\n",
        "building=yes height={top - base} ft, name=Title; Use=barn|shed -> building=shed;"
        "Use=pond -> building=, natural=water")
        ->where = g_strdup("Status = 'built'");
    mapped_open(&area);
    assert_near(height_at(&area, 10), 30.48, 0.001);
    assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "building", "shed");
    assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "name", "A, b=c");
    assert_int_equal(tags_at(&area, THEME_BUILDING, 40, 10).count, 1);
    assert_true(mapped_covers(&area, THEME_WATER, 70, 10));
    assert_false(mapped_covers(&area, THEME_BUILDING, 70, 10) ||
                 mapped_covers(&area, THEME_BUILDING, 100, 10));
}

static void convert(const char *from, const char *to, const char *options)
{
    gdal_start();
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(options, NULL, &words, NULL));
    GDALVectorTranslateOptions *parsed = GDALVectorTranslateOptionsNew(words, NULL);
    GDALDatasetH in = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALDatasetH out = GDALVectorTranslate(to, NULL, 1, &in, parsed, NULL);
    assert_non_null(out);
    GDALClose(out);
    GDALClose(in);
    GDALVectorTranslateOptionsFree(parsed);
}

static void a_shapefile_in_feet_is_understood(void **state G_GNUC_UNUSED)
{
    g_auto(mapped) area = mapped_new(LANDSCAPE_ORIGIN);
    const char *path = path_in(area.folder, "BldgFootprints.shp");
    convert(write_text(area.folder, "a.csv", "WKT,BLDG_HGT,NUM_FLOORS\n" BOX(0, 100) ",50,4\n"), path,
            "-a_srs '" FEET "'");
    settings_add_source(area.config, ROLE_VECTOR, path);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    error err;
    assert_ok(vector_sources_settle(area.config, 0, area.folder, notes, &err), err);
    assert_string_equal(area.config->sources->tags,
                        "building=yes, height={BLDG_HGT} ft, building:levels={NUM_FLOORS}");
    mapped_open(&area);
    assert_near(tag_metres(tags_at(&area, THEME_BUILDING, 29, 3), "height", 0, 100, 0), 15.24, 0.001);
    assert_false(mapped_covers(&area, THEME_BUILDING, 32, 3));

    assert_int_equal(remove(path_in(area.folder, "BldgFootprints.prj")), 0);
    g_clear_pointer(&area.config->sources->tags, g_free);
    assert_ok(vector_sources_settle(area.config, 0, area.folder, notes, &err), err);
    assert_contains(notes->pdata[0], "assumed: layer BldgFootprints is in degrees");
}

static void what_is_lacking_is_asked_for(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *crs, *layer, *tags, *message;
    } cases[] = {{NULL, NULL, "building=yes", "--crs"},
                 {METRES, "b", "building=yes", "no layer \"b\", but a"},
                 {METRES, NULL, "height={H}", "no column \"H\"; its columns are WKT, Top"},
                 {METRES, NULL, "building", "not of the form key=value"},
                 {METRES, NULL, "height={Top", "braces"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(mapped) area = mapped_new(LANDSCAPE_ORIGIN);
        source_setting *layer = add_layer(&area, "a.csv", "WKT,Top\n" BOX(500, 520) ",3\n", cases[i].tags);
        g_free(layer->crs);
        layer->crs = g_strdup(cases[i].crs);
        layer->layer = g_strdup(cases[i].layer);
        error err;
        assert_false(mapped_try(&area, &err));
        assert_contains(err.message, cases[i].message);
    }
}

static void layers_win_where_both_have_the_thing(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=church name=Kirk height=9", 1, 1, 21, 21);
    town_box(map, "building=house height=7", 21, 1, 41, 21);
    town_way(map, "highway=primary name=High", PATH({0, -30}, {200, -30}));
    town_way(map, "highway=primary bridge=yes", PATH({200, -30}, {240, -30}));
    town_way(map, "highway=service", PATH({50, -30}, {50, -90}));
    town_node(map, "natural=tree leaf_type=needleleaved", 0, 50);
    town_box(map, "landuse=farmland", 105, 5, 115, 15);
    g_auto(mapped) area = mapped_new(LANDSCAPE_ORIGIN);
    mapped_add_town(&area, map);
    add_layer(&area, "a.csv", "WKT,h\n" BOX(0, 20) ",30\n", "building=yes, height={h}");
    add_layer(&area, "b.csv", "WKT,a\n\"LINESTRING(300 -33,100 -33)\",1\n", "highway=road");
    add_layer(&area, "c.csv", "x,y,h\n2,52,20\n", "natural=tree, height={h}");
    add_layer(&area, "d.csv", "WKT,a\n" BOX(100, 120) ",1\n", "natural=wood");
    add_layer(&area, "e.csv", "WKT,h\n" BOX(22, 40) ",50\n" BOX(60, 80) ",60\n", "building=yes, height={h}")
        ->priority = -1;
    mapped_open(&area);

    assert_near(height_at(&area, 10), 30, 0);
    assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "name", "Kirk");
    assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "building", "church");
    assert_near(height_at(&area, 30), 7, 0);
    assert_near(height_at(&area, 70), 60, 0);

    assert_tag(tags_at(&area, THEME_WAY, 20, -30), "name", "High");
    assert_int_equal(tags_at(&area, THEME_WAY, 150, -30).count, 0);
    assert_tag(tags_at(&area, THEME_WAY, 150, -33), "highway", "primary");
    assert_tag(tags_at(&area, THEME_WAY, 220, -30), "bridge", "yes");
    assert_int_equal(tags_at(&area, THEME_WAY, 220, -33).count, 0);
    assert_tag(tags_at(&area, THEME_WAY, 280, -33), "name", "High");
    assert_tag(tags_at(&area, THEME_WAY, 50, -35), "highway", "service");

    assert_int_equal(mapped_find(&area, EVERYWHERE, THEME_POINT).count, 1);
    assert_tag(tags_at(&area, THEME_POINT, 2, 52), "leaf_type", "needleleaved");
    assert_tag(tags_at(&area, THEME_LAND, 110, 10), "natural", "wood");
}

static void correct(mapped *area, const char *text)
{
    write_text(area->folder, "corrections.csv", text);
    mapped_open(area);
}

static void corrections_are_read_as_people_write_them(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "id,height,colour,roof,present\nway/1,30.48,red,gabled,\nway/2,,,,no\n",
        "\ufeffMy town\r\n\r\nOSM ID;Height (ft);Color;Roof "
        "shape;Remove;Note\r\nW1;100,0;#F00;Gabled;;\"a;\nb\"\r\n2;;;;x;\r\n;;;;;\r\n",
        "type\tid\troof\tcolour\theight\tpresent\nway\t1\tgabled\tRed\t100'\tTRUE\nway\t2\t\t\t\tFALSE",
        "# typed\nhttps://www.openstreetmap.org/way/1#map=19/47/9 height=3.048E+01, colour=red "
        "roof=gabled\nway 2 remove\n",
    };
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes height=9 roof:shape=flat building:facade:colour=blue", 0, 0, 20, 20);
    town_box(map, "building=yes", 30, 0, 50, 20);
    g_auto(mapped) area = mapped_town(map);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        correct(&area, texts[i]);
        assert_string_equal(area.log->str, "");
        assert_near(height_at(&area, 10), 30.48, 0.001);
        assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "building:colour", "#ff0000");
        assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "building:facade:colour", "");
        assert_tag(tags_at(&area, THEME_BUILDING, 10, 10), "roof:shape", "gabled");
        assert_false(mapped_covers(&area, THEME_BUILDING, 40, 10));
    }
    correct(&area, "id,height\nnode/99999,5\n");
    assert_contains(area.log->str, "corrections.csv:2: node/99999 is not in this world's map");

    static const char *const mistakes[][2] = {
        {"id,height\n\n1.23E+08,5\n", ":3: \"1.23E+08\" is not an id"},
        {"id,hieght\n1,5\n", ":1: unknown heading \"hieght\"; did you mean height?"},
        {"id,height\n1,12,5\n", ":2: \"5\" stands beyond"},
        {"id;height\n1;1,050\n", "two ways"},
        {"id,colour\n1,reddish\n", ":2: colour: \"reddish\""},
        {"1,25\n", "headings"}};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        error err;
        write_text(area.folder, "corrections.csv", mistakes[i][0]);
        assert_false(mapped_try(&area, &err));
        assert_contains(err.message, mistakes[i][1]);
    }
}

static void corrections_reach_parts_and_heirs_and_nothing_else(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes height=100", 0, 0, 20, 20);
    town_box(map, "building=yes", 30, 0, 50, 20);
    town_box(map, "building=yes", 60, 0, 80, 20);
    osm_id part = town_box(map, "building:part=yes height=60 min_height=10", 2, 2, 8, 8);
    town_box(map, "building:part=yes height=60", 32, 2, 38, 8);
    town_box(map, "building=yes", 1000, 0, 1020, 20);
    g_auto(mapped) area = mapped_new(LANDSCAPE_ORIGIN);
    mapped_add_town(&area, map);
    add_layer(&area, "a.csv", "WKT,h\n" BOX(61, 81) ",30\n", "building=yes, height={h}");
    mapped_open(&area);
    column_box near = {{0, -20}, {20, 0}}, far = {{1000, -20}, {1020, 0}};
    uint64_t near_stamp = mapped_stamp(&area, near), far_stamp = mapped_stamp(&area, far);

    correct(&area, "id,height,colour,present,roof:material\nw1,50,white,,copper\nw2,,,no\nw3,12,,\n");
    assert_tag(mapped_feature(&area, part)->tags, "roof:material", "copper");
    assert_near(tag_metres(mapped_feature(&area, part)->tags, "height", 0, 100, 0), 30, 0);
    assert_near(tag_metres(mapped_feature(&area, part)->tags, "min_height", 0, 100, 0), 5, 0);
    assert_tag(mapped_feature(&area, part)->tags, "building:colour", "#ffffff");
    assert_false(mapped_covers(&area, THEME_BUILDING, 35, 5));
    assert_near(height_at(&area, 70), 12, 0);
    assert_int_not_equal(mapped_stamp(&area, near), near_stamp);
    assert_int_equal(mapped_stamp(&area, far), far_stamp);
}

static void delft_has_the_kinds_of_its_survey(void **state G_GNUC_UNUSED)
{
    static const struct {
        lat_lon place;
        const char *kind;
    } probes[] = {{{52.011313, 4.367930}, "building"}, {{52.011913, 4.366649}, "building"},
                  {{52.011369, 4.366596}, "building"}, {{52.011891, 4.365157}, "building"},
                  {{52.012586, 4.366983}, "water"},    {{52.011801, 4.366637}, "road"},
                  {{52.011065, 4.366843}, "bridge"}};
    g_auto(landscape) land = landscape_new();
    settings_add_source(land.config, ROLE_ELEVATION, shared_data("sites/delft/dtm-50cm.tif"));
    settings_add_source(land.config, ROLE_VECTOR, shared_data("sites/delft/bgt.gpkg"));
    error err;
    /* In the north-west corner, so that one tile holds them all. */
    assert_ok(landscape_try(&land, &(lat_lon){52.0127, 4.3649}, &err), err);
    assert_contains(land.report->str, "160 buildings");
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++)
        assert_string_equal(column_kind_name(landscape_at_place(&land, probes[i].place).kind),
                            probes[i].kind);
    column_report planted = landscape_at_place(&land, (lat_lon){52.011567, 4.367181});
    g_autoptr(feature_list) grounds = osm_find(generator_osm(land.gen), EVERYWHERE, THEME_LAND, &err);
    size_t parks = 0;
    for (const feature *item = grounds->items; item < grounds->items + grounds->count; item++)
        parks += osm_key(item->id) == osm_key(planted.on_top.id) && tag_is(item->tags, "leisure", "park");
    assert_int_equal(parks, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_become_tags),
        cmocka_unit_test(a_shapefile_in_feet_is_understood),
        cmocka_unit_test(what_is_lacking_is_asked_for),
        cmocka_unit_test(layers_win_where_both_have_the_thing),
        cmocka_unit_test(corrections_are_read_as_people_write_them),
        cmocka_unit_test(corrections_reach_parts_and_heirs_and_nothing_else),
        cmocka_unit_test(delft_has_the_kinds_of_its_survey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
