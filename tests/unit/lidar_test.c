/* Point clouds and surface models: an invented village whose every measure is known, and real surveys. */

#include "core/hash.h"
#include "gen/lidar/laz.h"
#include "gen/lidar/scan.h"
#include "gen/sources/sources.h"
#include "support/landscape.h"

/* The corner of four squares of the cache lies in the middle of the house. */
#define VILLAGE_CRS "+proj=tmerc +lat_0=47 +lon_0=9 +datum=WGS84"
#define GROUND_M 500

enum { REACH_M = 60, UNCLASSIFIED = 1, GROUND, TREE = 5, BUILDING, NOISE, WATER = 9, BRIDGE = 17 };

typedef struct {
    double z;
    int kind; /* 0: nothing returns */
} hit;

static double chance(double east, double north)
{
    return hash_fraction(hash_xz(1, (int32_t)(east * 16), (int32_t)(north * 16)));
}

/* A gabled house with eaves at 6 m and a ridge at 12, a block of 20 m, a tree of 15, a canal and its bridge.
 */
static hit village(double east, double north)
{
    double from_trunk = hypot(east + 35, north - 30);
    if (fabs(east) < 12 && fabs(north) < 6)
        return (hit){GROUND_M + 12 - fabs(north), BUILDING};
    if (east > 25 && east < 41 && north > 20 && north < 36)
        return (hit){GROUND_M + 20, BUILDING};
    if (from_trunk < 7 && chance(east, north) < 0.8)
        return (hit){GROUND_M + 15 - from_trunk * from_trunk / 8 - 5 * chance(north, east), TREE};
    if (fabs(north + 35) < 6 && fabs(east) < 3)
        return (hit){GROUND_M, BRIDGE};
    if (fabs(north + 35) < 6)
        return (hit){GROUND_M - 2, chance(east, north) < 0.01 ? WATER : 0};
    return chance(east, north) < 0.0005 ? (hit){GROUND_M + 300, NOISE} : (hit){GROUND_M, GROUND};
}

typedef struct {
    int minor, format;
    double unit_m; /* of heights; 0 for metres */
    bool is_unclassified;
    int reach_m; /* 0 for the whole village */
    const char *wkt;
} las_shape;

#define PUT(bytes, at, type, value) memcpy((bytes) + (at), &(type){value}, sizeof(type))

static void append_point(GByteArray *out, las_shape shape, size_t size, double east, double north, hit found)
{
    static const size_t colour_at[] = {[2] = 20, [3] = 28, [5] = 28, [7] = 30, [8] = 30, [10] = 30};
    uint8_t record[80] = {0};
    PUT(record, 0, int32_t, (int32_t)lround((east - 1000) * 100));
    PUT(record, 4, int32_t, (int32_t)lround(north * 100));
    PUT(record, 8, int32_t, (int32_t)lround(found.z / (shape.unit_m ? shape.unit_m : 1) * 100));
    record[14] = (uint8_t)(1 | (found.kind == TREE ? 2 : 1) << (shape.format < 6 ? 3 : 4));
    record[shape.format < 6 ? 15 : 16] =
        (uint8_t)(shape.is_unclassified && found.kind != NOISE ? 0 : found.kind);
    for (size_t c = 0; colour_at[shape.format] && c < 3; c++)
        PUT(record, colour_at[shape.format] + 2 * c, uint16_t, (uint16_t)((200 - 60 * c) << 8));
    g_byte_array_append(out, record, (guint)size);
}

/* From the tables of the LAS 1.4 specification. Each record has three extra bytes. */
static GByteArray *village_las(las_shape shape)
{
    static const uint16_t sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    uint16_t header_size = shape.minor == 4   ? 375
                           : shape.minor == 3 ? 235
                                              : 227,
             size = sizes[shape.format] + 3;
    int reach = shape.reach_m ? shape.reach_m : REACH_M;
    uint8_t header[375] = "LASF", record[60] = "\0\0LASF_Projection";
    GByteArray *out = g_byte_array_append(g_byte_array_new(), header, header_size);
    for (int row = -2 * reach; row < 2 * reach; row++) {
        for (int column = -2 * reach; column < 2 * reach; column++) {
            hit found = village(column / 2.0 + 0.25, row / 2.0 + 0.25);
            if (found.kind)
                append_point(out, shape, size, column / 2.0 + 0.25, row / 2.0 + 0.25, found);
        }
    }
    const double numbers[] = {0.01, 0.01, 0.01, 1000, 0, 0, reach, -reach, reach, -reach};
    header[24] = 1;
    header[25] = (uint8_t)shape.minor;
    header[104] = (uint8_t)shape.format;
    PUT(header, 94, uint16_t, header_size);
    PUT(header, 96, uint32_t, header_size);
    PUT(header, 105, uint16_t, size);
    PUT(header, shape.format < 6 ? 107 : 247, uint32_t, (out->len - header_size) / size);
    memcpy(header + 131, numbers, sizeof numbers);
    if (shape.wkt) {
        header[6] = 16;
        PUT(header, 235, uint64_t, out->len);
        PUT(header, 243, uint32_t, 1);
        PUT(record, 18, uint16_t, 2112);
        PUT(record, 20, uint64_t, strlen(shape.wkt));
        g_byte_array_append(out, record, sizeof record);
        g_byte_array_append(out, (const uint8_t *)shape.wkt, (guint)strlen(shape.wkt));
    }
    memcpy(out->data, header, header_size);
    return out;
}

static source_setting *add_bytes(landscape *land, const GByteArray *bytes)
{
    const char *path = path_in(scratch_folder(), "village.las");
    assert_true(g_file_set_contents(path, (const char *)bytes->data, bytes->len, NULL));
    source_setting *added = settings_add_source(land->config, ROLE_LIDAR, path);
    added->crs = g_strdup(VILLAGE_CRS);
    return added;
}

static source_setting *add_village(landscape *land, las_shape shape)
{
    g_autoptr(GByteArray) bytes = village_las(shape);
    return add_bytes(land, bytes);
}

static int top_m(const landscape *land, column_pos at)
{
    g_autofree int *top = landscape_profile(land, at, (column_pos){0, 0}, 1);
    return *top - land->config->world.sea_level_y;
}

static void check_roof(const landscape *land, int east, int north, double height_m)
{
    assert_int_equal(landscape_at(land, east, north).kind, KIND_BUILDING);
    assert_near(top_m(land, (column_pos){east, -north}), GROUND_M + height_m, 1);
}

static void check_village(const landscape *land)
{
    check_roof(land, 5, 0, 11.5);
    check_roof(land, -5, 5, 7.5);
    check_roof(land, 28, 23, 20);
    assert_int_equal(landscape_at(land, -8, 3).on_top.id.number, landscape_at(land, 8, -3).on_top.id.number);
    assert_int_not_equal(landscape_at(land, 15, 0).kind, KIND_BUILDING);
    assert_near(landscape_at(land, 33, 28).elevation_m, GROUND_M, 0.2);
    assert_near(landscape_at(land, 33, 28).sources[ROLE_CANOPY].values[0], 0, 0);
    column_report tree = landscape_at(land, -35, 30);
    assert_int_not_equal(tree.kind, KIND_BUILDING);
    assert_near(tree.sources[ROLE_CANOPY].values[0], 12.5, 2.5);
}

static void classes_give_ground_roofs_trees_water_and_bridges(void **state G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    add_village(&land, (las_shape){4, 7, .unit_m = 0.3048})->z_unit = g_strdup("ft");
    landscape_open(&land);
    assert_contains(land.report->str, "buildings traced: 2, bridges: 1");
    check_village(&land);
    column_report canal = landscape_at(&land, 30, -35);
    assert_int_equal(canal.kind, KIND_WATER);
    assert_near(canal.elevation_m, GROUND_M - 2, 0.1);
    for (int north = -39; north <= -30; north += 9)
        assert_int_equal(landscape_at(&land, 0, north).kind, KIND_BRIDGE);
    assert_int_equal(landscape_at(&land, 8, -35).kind, KIND_WATER);
    const double *colour = landscape_at(&land, 20, -10).sources[ROLE_IMAGERY].values;
    assert_true(colour[0] == 200 && colour[1] == 140 && colour[2] == 80);
}

static void points_without_classes_are_told_apart_by_shape(void **state G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    add_village(&land, (las_shape){2, 0, .is_unclassified = true});
    landscape_open(&land);
    check_village(&land);
}

static double village_surface(double east, double north, int band G_GNUC_UNUSED)
{
    hit found = village(east, north);
    return found.kind && found.kind != NOISE ? found.z : NAN;
}

static double level_ground(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return GROUND_M;
}

static void a_surface_model_over_a_ground_model_does_the_same(void **state G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){level_ground, .pixel_m = 5, .reach_m = 100});
    landscape_add(&land, ROLE_SURFACE, (formula_raster){village_surface, .pixel_m = 1, .reach_m = REACH_M});
    landscape_open(&land);
    check_village(&land);
}

/* The western half of the house is mapped, 30 m high; so are a shed that the survey lacks, and the bridge. */
static void what_is_mapped_keeps_its_outline_and_takes_the_roof(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *tags;
        double corners[5][2];
    } ways[] = {
        {"building' v='house'/><tag k='height' v='30", {{-12, -6}, {0, -6}, {0, 6}, {-12, 6}, {-12, -6}}},
        {"building' v='yes'/><tag k='roof:shape' v='flat'/><tag k='height' v='9",
         {{30, -10}, {40, -10}, {40, 0}, {30, 0}, {30, -10}}},
        {"highway' v='footway'/><tag k='bridge' v='yes", {{0, -42}, {0, -38}, {0, -35}, {0, -32}, {0, -28}}},
    };
    g_autoptr(GString) map = g_string_new("<osm>");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_string_append_printf(map, "<way id='%zu'><tag k='%s'/>", i + 1, ways[i].tags);
        for (size_t n = 0; n < 5; n++)
            g_string_append_printf(map, "<nd lat='%.7f' lon='%.7f'/>", 47 + ways[i].corners[n][1] / 111171,
                                   9 + ways[i].corners[n][0] / 76056);
        g_string_append(map, "</way>");
    }
    g_auto(landscape) land = landscape_new();
    const char *path = path_in(scratch_folder(), "village.osm");
    assert_true(g_file_set_contents(path, g_string_append(map, "</osm>")->str, -1, NULL));
    settings_add_source(land.config, ROLE_OSM, path);
    add_village(&land, (las_shape){.minor = 2, .format = 1});
    landscape_open(&land);
    check_roof(&land, -6, 0, 11.5);
    check_roof(&land, 6, 0, 11.5);
    check_roof(&land, 33, -3, 9);
    assert_int_equal(landscape_at(&land, -6, 0).on_top.id.number, 1);
    assert_int_not_equal(landscape_at(&land, 6, 0).on_top.id.type, OSM_WAY);
    for (int east = -2; east <= 2; east += 2) {
        column_report deck = landscape_at(&land, east, -35);
        assert_true(deck.kind == KIND_WATER || deck.on_top.id.number == 3);
    }
}

static bool check_points(void *context, const lidar_point *points, size_t count, error *err G_GNUC_UNUSED)
{
    const las_shape *shape = context;
    bool has_colour = strchr("\2\3\5\7\10\12", shape->format) && shape->format;
    assert_int_equal(count, 16);
    assert_near(points[0].x, -0.75, 1e-9);
    assert_near(points[15].y, 0.75, 1e-9);
    assert_near(points[15].z, GROUND_M + 11.25, 1e-3);
    assert_int_equal(points[15].kind, POINT_BUILDING);
    assert_int_equal(points[15].colour[1], has_colour ? 140 : 0);
    return true;
}

static void every_version_and_point_format_is_read(void **state G_GNUC_UNUSED)
{
    const char *path = path_in(scratch_folder(), "tiny.las");
    for (int format = 0; format <= 10; format++) {
        las_shape shape = {format < 4 ? format : format < 6 ? 3 : 4, format, .reach_m = 1};
        g_autoptr(GByteArray) bytes = village_las(shape);
        assert_true(g_file_set_contents(path, (const char *)bytes->data, bytes->len, NULL));
        error err;
        g_autoptr(las_file) file = las_open(path, &err);
        assert_ok(file, err);
        assert_int_equal(file->count, 16);
        assert_ok(
            las_read(file, (las_reading){1, 0, UINT64_MAX, NULL}, (point_sink){check_points, &shape}, &err),
            err);
    }
}

static void a_crs_after_the_points_places_degrees(void **state G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    g_autoptr(GByteArray) bytes =
        village_las((las_shape){4, 6, .reach_m = 20, .wkt = SRS_WKT_WGS84_LAT_LONG});
    const double degrees[] = {0.01 / 76056,
                              0.01 / 111171,
                              0.01,
                              9 + 1000.0 / 76056,
                              47,
                              0,
                              9 + 20.0 / 76056,
                              9 - 20.0 / 76056,
                              47 + 20.0 / 111171,
                              47 - 20.0 / 111171};
    memcpy(bytes->data + 131, degrees, sizeof degrees);
    g_clear_pointer(&add_bytes(&land, bytes)->crs, g_free);
    landscape_open(&land);
    check_roof(&land, 9, 0, 11.5);
    assert_int_not_equal(landscape_at(&land, 15, 0).kind, KIND_BUILDING);
}

static void damaged_files_are_refused(void **state G_GNUC_UNUSED)
{
    static const struct {
        size_t at, size; /* what is overwritten; with a size of 0, where the file ends */
        uint8_t value;
        const char *message;
    } cases[] = {
        {0, 0, 0, "is empty"},
        {100, 0, 0, "in its header"},
        {1000, 0, 0, "with 33 of its 400 points"},
        {0, 1, 'X', "not a LAS"},
        {25, 1, 9, "LAS 1.9"},
        {104, 1, 11, "point format"},
        {105, 2, 0, "point format"},
        {96, 4, 0xff, "before its points"},
        {100, 4, 0xff, "before its points"},
        {131, 8, 0, "scale or offset"},
        {179, 8, 0xff, "bounds"},
        {179, 8, 0x41, "km across"},
        {227, 4000, 0x55, "outside the bounds"},
        {227 + 200 * 23, 200 * 23, 0, "missing or blank"},
        {107, 4, 0, "holds no points"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(landscape) land = landscape_new();
        g_autoptr(GByteArray) bytes = village_las((las_shape){2, 0, .reach_m = 5});
        memset(bytes->data + cases[i].at, cases[i].value, cases[i].size);
        add_bytes(&land, cases[i].size ? bytes : g_byte_array_set_size(bytes, (guint)cases[i].at));
        error err;
        assert_null(lidar_open(land.config, land.folder, &err));
        assert_contains(err.message, "village.las");
        assert_contains(err.message, cases[i].message);
    }
}

static void need_laszip(void)
{
    error err;
    if (laz_is_available(&err))
        return;
    if (g_getenv("CI"))
        fail_msg("%s", err.message);
    print_message("%s\n", err.message);
    skip();
}

typedef struct {
    lat_lon place;
    double metres;
} true_point;

typedef struct {
    const char *name, *crs;
    true_point ground, highest;
} real_file;

/* The greatest value within a cell of the place, since a point may lie on the edge of one. */
static double value_near(sources *all, const geo *frame, source_role role, lat_lon place, int reach)
{
    map_point centre;
    double most = -INFINITY;
    assert_true(geo_to_map(frame, place, &centre));
    for (int i = 0; all->by_role[role]->len > 0 && i < 9; i++) {
        const raster *file;
        float values[COLOUR_CHANNELS];
        int east = (i % 3 - 1) * reach, south = (i / 3 - 1) * reach;
        error err;
        assert_ok(source_read_pixel(all->by_role[role]->pdata[0],
                                    (map_point){centre.x + east, centre.z + south}, &file, values, &err),
                  err);
        most = file ? fmax(most, values[0]) : most;
    }
    return most;
}

static void check_real_file(real_file wanted)
{
    g_autoptr(settings) config = settings_new();
    g_autofree char *name = g_strconcat("lidar/", wanted.name, NULL);
    settings_add_source(config, ROLE_LIDAR, shared_data(name))->crs = g_strdup(wanted.crs);
    config->world.origin_lat = wanted.ground.place.lat;
    config->world.origin_lon = wanted.ground.place.lon;
    error err;
    g_autoptr(geo) frame = geo_new(&config->world, &err);
    g_autoptr(sources) all = sources_open(config, scratch_folder(), frame, 1 << 20, &err);
    assert_ok(all, err);
    assert_near(value_near(all, frame, ROLE_ELEVATION, wanted.ground.place, 0), wanted.ground.metres, 1);
    double crown = value_near(all, frame, ROLE_ELEVATION, wanted.highest.place, 0) +
                   value_near(all, frame, ROLE_CANOPY, wanted.highest.place, 1);
    assert_near(fmax(crown, value_near(all, frame, ROLE_SURFACE, wanted.highest.place, 1)),
                wanted.highest.metres, 1.5);
}

static void real_las_files_land_at_their_true_points(void **state G_GNUC_UNUSED)
{
    check_real_file((real_file){"nebraska-ftus-1.4.las",
                                NULL,
                                {{41.4548372, -97.0625778}, 412.76},
                                {{41.4547997, -97.0625814}, 427.93}});
    check_real_file((real_file){"mississippi-unit-override.las",
                                NULL,
                                {{32.9895132, -91.1454578}, 32.61},
                                {{32.9927298, -91.1494770}, 69.72}});
}

static void real_laz_files_land_at_their_true_points(void **state G_GNUC_UNUSED)
{
    need_laszip();
    check_real_file((real_file){"autzen-feet-rgb.laz",
                                NULL,
                                {{44.0504892, -123.0714661}, 131.24},
                                {{44.0509064, -123.0724410}, 158.65}});
    check_real_file((real_file){
        "france-rgbnir-1.4.laz", NULL, {{43.4386511, 2.9754524}, 92.82}, {{43.4328266, 2.9876547}, 266.03}});
    check_real_file((real_file){"delft-ahn3-no-crs.laz",
                                "EPSG:28992",
                                {{52.0112979, 4.3681605}, 0.37},
                                {{52.0107791, 4.3686145}, 26.33}});
}

static void damaged_laz_files_are_refused(void **state G_GNUC_UNUSED)
{
    need_laszip();
    enum { WRONG_FIELDS, HALF_MISSING, HALF_BLANK, DAMAGES };
    for (int damage = 0; damage < DAMAGES; damage++) {
        g_auto(landscape) land = landscape_new();
        char *content;
        gsize size;
        uint32_t first_point;
        assert_true(g_file_get_contents(shared_data("lidar/france-rgbnir-1.4.laz"), &content, &size, NULL));
        memcpy(&first_point, content + 96, sizeof first_point);
        if (damage == WRONG_FIELDS)
            memset(content + first_point - 40, 200, 30);
        if (damage == HALF_BLANK)
            memset(content + size / 2, 0, size - size / 2);
        g_autoptr(GByteArray) bytes =
            g_byte_array_new_take((uint8_t *)content, size >> (damage == HALF_MISSING));
        g_clear_pointer(&add_bytes(&land, bytes)->crs, g_free);
        error err;
        assert_null(lidar_open(land.config, land.folder, &err));
        assert_contains(err.message, "cut short or damaged");
    }
}

static void delft_stands_from_its_points_alone(void **state G_GNUC_UNUSED)
{
    static const struct {
        lat_lon place;
        column_kind kind;
        double top_m;
    } probes[] = {
        {{52.011313, 4.367930}, KIND_BUILDING, 13.76}, {{52.011913, 4.366649}, KIND_BUILDING, 8.65},
        {{52.011369, 4.366596}, KIND_BUILDING, 8.83},  {{52.011891, 4.365157}, KIND_BUILDING, 11.51},
        {{52.012586, 4.366983}, KIND_WATER, -0.2},     {{52.011065, 4.366843}, KIND_BRIDGE, 1.39},
        {{52.011999, 4.365642}, KIND_TREE, 13.48},
    };
    need_laszip();
    g_auto(landscape) land = landscape_new();
    settings_add_source(land.config, ROLE_LIDAR, shared_data("sites/delft/lidar"))->crs =
        g_strdup("EPSG:28992");
    error err;
    assert_ok(landscape_try(&land, NULL, &err), err);
    land.config->world.height = 832; /* as `init` chooses, which makes the atlas coarser */
    landscape_reopen(&land);
    assert_string_equal(landscape_at_place(&land, (lat_lon){52.0121, 4.3678}).landcover, "water");
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        column_pos at;
        assert_true(geo_to_column(generator_geo(land.gen), probes[i].place, &at));
        assert_string_equal(column_kind_name(landscape_at_place(&land, probes[i].place).kind),
                            column_kind_name(probes[i].kind));
        assert_near(top_m(&land, at), probes[i].top_m, probes[i].kind == KIND_TREE ? 3 : 1.5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_and_point_format_is_read),
        cmocka_unit_test(classes_give_ground_roofs_trees_water_and_bridges),
        cmocka_unit_test(points_without_classes_are_told_apart_by_shape),
        cmocka_unit_test(a_surface_model_over_a_ground_model_does_the_same),
        cmocka_unit_test(what_is_mapped_keeps_its_outline_and_takes_the_roof),
        cmocka_unit_test(a_crs_after_the_points_places_degrees),
        cmocka_unit_test(damaged_files_are_refused),
        cmocka_unit_test(real_las_files_land_at_their_true_points),
        cmocka_unit_test(real_laz_files_land_at_their_true_points),
        cmocka_unit_test(damaged_laz_files_are_refused),
        cmocka_unit_test(delft_stands_from_its_points_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
