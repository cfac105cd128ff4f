/* From a file, through the store, into chunks over made-up ground. */
#include <unistd.h>

#include "gen/buildings/footprint.h"
#include "gen/models/demo/demo_buildings.h"
#include "gen/models/models.h"
#include "server/world/import_stage.h"
#include "server/world/store_models.h"
#include "support/model_files.h"
#include "support/stored_models.h"

enum { SEA_Y = 62 };

typedef struct {
    geo *frame;
    store *db;
    model_archive archive;
    models *placed;
    int ground_y;  /* at x = 0 */
    double slope;  /* blocks up per block east */
    chunk *latest; /* painted */
    size_t replaced;
    error err;
} site;

static int ground_at(const site *land, int x)
{
    return land->ground_y + (int)floor(land->slope * x);
}

static bool surface_y(void *context, column_pos at, int *out, error *err G_GNUC_UNUSED)
{
    *out = ground_at(context, at.x);
    return true;
}

static uint64_t ground_stamp(void *context, column_box area G_GNUC_UNUSED)
{
    return (uint64_t)ground_at(context, 0);
}

static site *site_new(lat_lon origin, double scale, double rotate, int ground_y)
{
    site *land = g_new0(site, 1);
    world_settings world = {.origin_lat = origin.lat,
                            .origin_lon = origin.lon,
                            .scale = scale,
                            .rotate = rotate,
                            .sea_level_y = SEA_Y,
                            .min_y = 0,
                            .height = 512};
    land->frame = geo_new(&world, &land->err);
    land->db = store_open(path_in(scratch_folder(), "store.sqlite"), true, &land->err);
    assert_ok(land->frame && land->db && store_models_open(land->db, &land->err), land->err);
    land->archive = store_model_archive(land->db);
    land->placed =
        models_new(&land->archive, land->frame, (model_ground){land, surface_y, ground_stamp, NULL}, 1 << 24);
    land->ground_y = ground_y;
    return land;
}

static void site_free(site *land)
{
    chunk_free(land->latest);
    models_free(land->placed);
    store_close(land->db);
    geo_free(land->frame);
    g_free(land);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site, site_free)

static site *plain_site(int ground_y)
{
    return site_new((lat_lon){0, 0}, 1, 0, ground_y);
}

static batch_site site_for_batches(const site *land)
{
    return (batch_site){land->frame, geo_square(land->frame, 1000)};
}

/* `paths` ends with NULL. */
static bool try_import_all(site *land, const char *const *paths)
{
    import_target target = {land->db, site_for_batches(land), .threads = 2};
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
    g_clear_pointer(&land->latest, chunk_free);
    models_forget(land->placed);
    for (; *paths; paths++) {
        model_batch *batch = batch_new(*paths, 0);
        g_ptr_array_add(batches, batch);
        if (!import_stage(&target, &(model_options){0}, batch, &land->err))
            return false;
        if (batch->count == 0)
            return error_set(&land->err, "%s", batch->notes.why_empty);
    }
    g_auto(model_turnover) turnover = model_turnover_new();
    bool ok =
        staging_publish(land->db, batches, &turnover, &land->err) && staging_sweep(land->db, &land->err);
    land->replaced = turnover.replaced;
    return ok;
}

static bool try_import(site *land, const char *path)
{
    return try_import_all(land, (const char *[]){path, NULL});
}

static void import(site *land, const char *path)
{
    assert_ok(try_import(land, path), land->err);
}

static const char *box_kmz(const char *folder, collada_parts box, double lon, double altitude,
                           const char *mode)
{
    const char *model =
        kml_model("a.dae", 0, lon, altitude, kept_text("<altitudeMode>%s</altitudeMode>", mode));
    return write_zip(folder, "a.kmz",
                     (const char *[]){"doc.kml", kml_text(model), "a.dae", collada_text(box), NULL});
}

static const chunk *chunk_at(site *land, int x, int z)
{
    chunk_pos pos = chunk_of_column((column_pos){x, z});
    if (land->latest && land->latest->pos.x == pos.x && land->latest->pos.z == pos.z)
        return land->latest;
    chunk_free(land->latest);
    land->latest = chunk_new(pos, geo_height(land->frame));
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        chunk_fill_column(land->latest, i & 15, i >> 4, 0, ground_at(land, pos.x * CHUNK_SIZE + (i & 15)),
                          BLOCK_DIRT);
    assert_ok(models_paint(land->placed, land->latest, &land->err), land->err);
    return land->latest;
}

static int top_at(site *land, int x, int z)
{
    return chunk_top(chunk_at(land, x, z), x & 15, z & 15);
}

static block_state block_at(site *land, int x, int y, int z)
{
    return chunk_get(chunk_at(land, x, z), x & 15, y, z & 15);
}

static int air_below_top(site *land, int x, int z)
{
    int count = 0;
    for (int y = top_at(land, x, z); y >= 0; y--)
        count += block_at(land, x, y, z) == BLOCK_AIR;
    return count;
}

static uint64_t stamp_at_origin(site *land)
{
    uint64_t stamp;
    assert_ok(models_stamp(land->placed, box_of_chunk((chunk_pos){0, -1}), &stamp, &land->err), land->err);
    return stamp;
}

static void the_secretariat_stands_true_at_any_scale_and_turn(void **state G_GNUC_UNUSED)
{
    static const struct {
        double scale, rotate;
        int ground_m, top_m;
    } worlds[] = {{1, 0, 10, 164}, {0.5, 29, 8, 164}, {2, -120, 6, 164}, {1, 0, 40, 196}};
    for (size_t i = 0; i < G_N_ELEMENTS(worlds); i++) {
        double scale = worlds[i].scale;
        g_autoptr(site) land = site_new((lat_lon){40.75, -73.97}, scale, worlds[i].rotate,
                                        SEA_Y + (int)(worlds[i].ground_m * scale));
        import(land, shared_data("models/kmz/nyc_un_headquarters.kmz"));
        column_pos tower;
        assert_true(geo_to_column(land->frame, (lat_lon){40.748914, -73.968093}, &tower));
        assert_near((top_at(land, tower.x, tower.z) - SEA_Y) / scale, worlds[i].top_m, 0.5 / scale);
        char name[64];
        assert_ok(models_name_at(land->placed, tower, name, sizeof name, &land->err), land->err);
        assert_string_equal(name, "United Nations Headquarters");
    }
}

static void a_box_has_its_size_and_follows_the_turned_map(void **state G_GNUC_UNUSED)
{
    /* With east at the top of the map, north is on its left. */
    g_autoptr(site) land = site_new((lat_lon){0, 0}, 2, 90, 70);
    import(land, box_kmz(scratch_folder(), collada_box(0.1, 0.1, 0, 9.9, 3.9, 5), 0, 0, "clampToGround"));
    uint8_t mask[64][64] = {0};
    assert_ok(models_mark(land->placed, (column_box){{-32, -32}, {31, 31}}, mask[0], &land->err), land->err);
    for (int z = -32; z < 32; z++) {
        for (int x = -32; x < 32; x++)
            assert_int_equal(mask[z + 32][x + 32], x >= -8 && x < 0 && z >= -20 && z < 0);
    }
    assert_int_equal(top_at(land, -4, -10), 80);
    assert_int_equal(air_below_top(land, -4, -10), 9);
}

static void each_altitude_mode_finds_its_height(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *mode;
        double altitude, base; /* the box is 10 m tall, and the ground 20 m above the sea */
        int top_m, gap;
    } cases[] = {
        {"clampToGround", 50, 0, 30, 0},     {"clampToGround", 0, -3, 27, 0},
        {"clampToGround", 0, 8, 30, 0},      {"relativeToGround", 2, 0, 32, 0},
        {"relativeToGround", 50, 0, 80, 49}, {"absolute", 15, 8, 33, 0},
        {"absolute", 18, 0, 28, 0},          {"absolute", 0, 0, 30, 0},
        {"absolute", 60, 8, 30, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(site) land = plain_site(SEA_Y + 20);
        import(land, box_kmz(scratch_folder(), collada_box(0, 0, cases[i].base, 6, 6, cases[i].base + 10), 0,
                             cases[i].altitude, cases[i].mode));
        assert_int_equal(top_at(land, 0, -3) - SEA_Y, cases[i].top_m);
        assert_int_equal(air_below_top(land, 0, -3), cases[i].gap);
    }
}

static void a_slope_leaves_no_gap_beneath(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(100);
    land->slope = -0.5;
    import(land, box_kmz(scratch_folder(), collada_box(0, 0, 0, 30, 6, 10), 0, 0, "clampToGround"));
    for (int x = 0; x < 30; x++) {
        assert_int_equal(top_at(land, x, -3), 110);
        assert_int_equal(air_below_top(land, x, -3), x == 0 || x == 29 ? 0 : 9);
    }
}

static void a_wing_that_starts_a_step_higher_gets_its_foundation(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(100);
    land->slope = -0.5;
    collada_parts house = collada_box(0, 0, 0, 6, 6, 10);
    house.node = "<node><translate>7 0 1</translate><instance_geometry url='#g'/></node>";
    import(land, box_kmz(scratch_folder(), house, 0, 0, "clampToGround"));
    assert_int_equal(top_at(land, 12, -3), 111);
    assert_int_equal(air_below_top(land, 12, -3), 0);
}

static void models_that_rest_on_each_other_move_as_one(void **state G_GNUC_UNUSED)
{
    const char *absolute = "<altitudeMode>absolute</altitudeMode>";
    const char *features =
        kept_text("%s%s%s", kml_model("deck.dae", 0, 0, 510, absolute),
                  kml_model("pier.dae", 0, 0, 500, absolute), kml_model("pier.dae", 0, 0.001, 700, absolute));
    g_autoptr(site) land = plain_site(70);
    import(land, write_zip(scratch_folder(), "a.kmz",
                           (const char *[]){"doc.kml", kml_text(features), "pier.dae",
                                            collada_text(collada_box(0, 0, 0, 4, 4, 10)), "deck.dae",
                                            collada_text(collada_box(0, 0, 0, 20, 4, 1)), NULL}));
    assert_int_equal(top_at(land, 15, -2), 81);
    assert_int_equal(air_below_top(land, 15, -2), 9);
    assert_int_equal(top_at(land, 113, -2), 80);
}

static void a_polygon_at_an_absolute_height_reaches_the_ground(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(70);
    import(land,
           write_text(scratch_folder(), "a.kml",
                      kml_text("<Placemark><Polygon><extrude>1</extrude><altitudeMode>absolute</altitudeMode>"
                               "<outerBoundaryIs><LinearRing><coordinates>0,0,50 0.0002,0,50 0,0.0002,50"
                               "</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>")));
    assert_int_equal(top_at(land, 0, -5), SEA_Y + 50);
    assert_int_equal(air_below_top(land, 0, -5), 0);
}

static void note_plain_building(const placed_building *found, void *context)
{
    *(float *)context =
        (float)found->base_y + found->body->tops[box_index(found->body->box, (column_pos){16, -3})];
}

static void polygons_at_two_absolute_heights_are_one_plain_building(void **state G_GNUC_UNUSED)
{
#define EXTRUDED(corners)                                                                             \
    "<Polygon><extrude>1</extrude><altitudeMode>absolute</altitudeMode><outerBoundaryIs><LinearRing>" \
    "<coordinates>" corners "</coordinates></LinearRing></outerBoundaryIs></Polygon>"
    g_autoptr(site) land = plain_site(70);
    const char *low = EXTRUDED("0,0,20 0.0001,0,20 0.0001,0.0001,20 0,0.0001,20");
    const char *high = EXTRUDED("0.0001,0,50 0.0002,0,50 0.0002,0.0001,50 0.0001,0.0001,50");
    g_autofree char *both =
        g_strconcat("<Placemark><MultiGeometry>", low, high, "</MultiGeometry></Placemark>", NULL);
    import(land, write_text(scratch_folder(), "a.kml", kml_text(both)));
    assert_int_equal(top_at(land, 5, -5), SEA_Y + 20);
    assert_int_equal(air_below_top(land, 21, -5), 0);
    models_leave_buildings(land->placed, 0);
    float top = 0;
    assert_ok(
        models_visit_buildings(land->placed, box_of_square(0, -1, 16), note_plain_building, &top, &land->err),
        land->err);
    assert_near(top, SEA_Y + 50, 0.1);
}

static void importing_again_replaces(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(70);
    const char *folder = scratch_folder(), *mode = "clampToGround";
    assert_int_equal(stamp_at_origin(land), 0);
    import(land, box_kmz(folder, collada_box(0, 0, 0, 6, 6, 20), 0, 0, mode));
    uint64_t first = stamp_at_origin(land);
    import(land, box_kmz(folder, collada_box(0, 0, 0, 6, 6, 20), 0, 0, mode));
    assert_int_equal(stamp_at_origin(land), first);
    assert_int_equal(land->replaced, 1);

    /* A new version, from another folder, once the old one is gone. */
    assert_int_equal(unlink(path_in(folder, "a.kmz")), 0);
    folder = scratch_folder();
    import(land, box_kmz(folder, collada_box(0, 0, 0, 7, 6, 10), 0, 0, mode));
    assert_int_not_equal(stamp_at_origin(land), first);
    assert_int_equal(top_at(land, 3, -3), 80);

    /* Another building that happens to have the same file name, wall to wall. */
    assert_int_equal(unlink(path_in(folder, "a.kmz")), 0);
    import(land, box_kmz(scratch_folder(), collada_box(7, 0, 0, 14, 6, 5), 0, 0, mode));
    assert_int_equal(land->replaced, 0);
    import(land, box_kmz(folder, collada_box(0, 0, 0, 7, 6, 10), 0.001, 0, mode));
    assert_int_equal(top_at(land, 3, -3), 70);
    assert_int_equal(top_at(land, 10, -3), 75);
    assert_int_equal(top_at(land, 114, -3), 80);
}

static void namesakes_stay_unless_they_are_the_same(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(70);
    const char *mode = "clampToGround";
    collada_parts hall = collada_box(0, 0, 0, 20, 20, 5), tower = collada_box(0, 0, 0, 20, 18, 30);
    const char *paths[] = {box_kmz(scratch_folder(), hall, 0, 0, mode),
                           box_kmz(scratch_folder(), hall, 0, 0, mode), NULL};
    for (size_t round = 0; round < 2; round++) {
        assert_ok(try_import_all(land, paths), land->err);
        assert_int_equal(land->replaced, 2 * round);
    }
    import(land, box_kmz(scratch_folder(), tower, 0, 0, mode));
    assert_int_equal(land->replaced, 0);
    import(land, box_kmz(scratch_folder(), hall, 0, 0, mode));
    assert_int_equal(land->replaced, 2);
    assert_int_equal(top_at(land, 5, -20), 75);
    assert_int_equal(top_at(land, 5, -5), 100);
}

static void a_disk_that_fills_at_the_second_file_keeps_neither(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = plain_site(70);
    assert_ok(store_execute(land->db,
                            "CREATE TRIGGER fail BEFORE INSERT ON models WHEN new.lon > 0"
                            " BEGIN SELECT RAISE(ABORT, 'disk is full'); END",
                            &land->err),
              land->err);
    collada_parts box = collada_box(0, 0, 0, 6, 6, 5);
    assert_false(
        try_import_all(land, (const char *[]){box_kmz(scratch_folder(), box, 0, 0, "absolute"),
                                              box_kmz(scratch_folder(), box, 0.001, 0, "absolute"), NULL}));
    assert_contains(land->err.message, "disk is full");
    assert_int_equal(stamp_at_origin(land), 0);
}

static void a_failed_import_leaves_the_store_as_it_was(void **state G_GNUC_UNUSED)
{
    static const struct {
        double size, lon;
        const char *cause;
    } cases[] = {{6, 1, "outside the world"}, {6, 90, "outside the world"}, {1e30, 0, "limit is 16000 m"},
                 {NAN, 0, "not finite"},      {9000, 0, "square blocks"},   {8, 0, "disk is full"}};
    g_autoptr(site) land = plain_site(70);
    const char *folder = scratch_folder();
    import(land, box_kmz(folder, collada_box(0, 0, 0, 6, 6, 20), 0, 0, "clampToGround"));
    uint64_t before = stamp_at_origin(land);
    assert_ok(
        store_execute(
            land->db,
            "CREATE TRIGGER fail BEFORE INSERT ON models BEGIN SELECT RAISE(ABORT, 'disk is full'); END",
            &land->err),
        land->err);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(try_import(land, box_kmz(folder, collada_box(0, 0, 0, cases[i].size, cases[i].size, 5),
                                              cases[i].lon, 0, "clampToGround")));
        assert_contains(land->err.message, cases[i].cause);
        assert_int_equal(stamp_at_origin(land), before);
    }
    assert_int_equal(top_at(land, 3, -3), 90);
}

static void the_stored_mesh_gives_the_same_voxels_again(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        lat_lon near;
    } files[] = {{"nyc_un_headquarters", {40.75, -73.97}},
                 {"nyc_extruded_un", {40.75, -73.97}},
                 {"boulder_macky", {40.01, -105.27}}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(site) land = site_new(files[i].near, 1, 17, 70);
        import(land, shared_data(kept_text("models/kmz/%s.kmz", files[i].name)));
        g_autoptr(mesh) shape = stored_mesh(land->db, 1);
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(texture_store) textures = texture_store_new(warnings);
        batch_site where = site_for_batches(land);
        built_model model = {.place = stored_placement(land->db, 1)};
        g_autoptr(voxels) again = batch_voxelize(&where, shape, textures, &model, &(double){0}, &land->err);
        assert_ok(again, land->err);
        voxels_encode(again, &model.voxels);
        g_autoptr(GBytes) stored = stored_blob(land->db, "SELECT voxels FROM models WHERE id = ?1", 1);
        assert_int_equal(model.voxels.size, g_bytes_get_size(stored));
        assert_memory_equal(model.voxels.data, g_bytes_get_data(stored, NULL), model.voxels.size);
        buffer_free(&model.voxels);
    }
}

static void blobs_of_a_newer_format_are_refused(void **state G_GNUC_UNUSED)
{
    static const char *const columns[] = {"seat", "voxels"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autoptr(site) land = plain_site(70);
        import(land, box_kmz(scratch_folder(), collada_box(0, 0, 0, 6, 6, 5), 0, 0, "clampToGround"));
        g_autoptr(GBytes) seat = stored_blob(land->db, "SELECT seat FROM models WHERE id = ?1", 1);
        assert_memory_equal(g_bytes_get_data(seat, NULL), "\1\11on_ground", 11);
        const char *update =
            kept_text("UPDATE models SET %s = CAST(x'09' || substr(%s, 2) AS BLOB)", columns[i], columns[i]);
        assert_ok(store_execute(land->db, update, &land->err), land->err);
        char name[64];
        assert_false(models_name_at(land->placed, (column_pos){3, -3}, name, sizeof name, &land->err));
        assert_contains(land->err.message, "newer format");
    }
}

/* A surface of 120 x `depth` m that rises by 12 m to the east, from 10 m above one deep box. Others stand on
 * it. */
static const char *scene_with_sheet(int depth, int boxes_on_top)
{
    const char *absolute = "<altitudeMode>absolute</altitudeMode>";
    const char *features = kept_text("%s%s", kml_model("box.dae", 0.00005, 0.00005, 500, absolute),
                                     kml_model("sheet.dae", 0, 0, 510, absolute));
    for (int i = 0; i < boxes_on_top; i++)
        features = kept_text("%s%s", features, kml_model("box.dae", 0.00005, 0.0005, 515, absolute));
    collada_parts sheet = {
        .positions = kept_text("0 0.2 0 120 0.2 12 120 %d 12 0 %d 0", depth, depth),
        .primitives =
            "<triangles><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2 0 2 3</p></triangles>"};
    return write_zip(scratch_folder(), "a.kmz",
                     (const char *[]){"doc.kml", kml_text(features), "sheet.dae", collada_text(sheet),
                                      "box.dae", collada_text(collada_box(0, 0, 0, 4, 4, 10)), NULL});
}

static void a_scenes_own_terrain_meets_the_ground_and_a_roof_or_deck_does_not(void **state G_GNUC_UNUSED)
{
    static const struct {
        int depth, boxes_on_top, top, gap_at_rim, gap_inside;
    } cases[] = {{100, 12, 80, 0, 9}, {100, 1, 90, 19, 19}, {14, 12, 90, 19, 19}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(site) land = plain_site(70);
        import(land, scene_with_sheet(cases[i].depth, cases[i].boxes_on_top));
        assert_int_equal(top_at(land, 102, -5), cases[i].top);
        assert_int_equal(air_below_top(land, 102, -1), cases[i].gap_at_rim);
        assert_int_equal(air_below_top(land, 102, -5), cases[i].gap_inside);
    }
}

static void the_demo_town_keeps_its_streets_free_and_its_doors_open(void **state G_GNUC_UNUSED)
{
    g_autoptr(site) land = site_new((lat_lon){55, 12}, 1, 0, 66);
    const char *path = path_in(scratch_folder(), "town.kmz");
    assert_ok(demo_write_buildings(path, land->frame, &land->err), land->err);
    import(land, path);
    for (int street = -60; street <= 60; street += 60) {
        uint8_t mask[8 * 260] = {0};
        assert_true(
            models_mark(land->placed, (column_box){{street - 4, -130}, {street + 3, 129}}, mask, &land->err));
        assert_true(
            models_mark(land->placed, (column_box){{-130, street - 4}, {129, street + 3}}, mask, &land->err));
        assert_null(memchr(mask, 1, sizeof mask));
    }
    /* From the street into the bakery, past its shop window. */
    for (int x = -4; x > -14; x--)
        assert_true(block_at(land, x, 67, 27) == BLOCK_AIR && block_at(land, x, 68, 27) == BLOCK_AIR);
    assert_contains(block_name(block_at(land, -8, 68, 29)), "glass");
    assert_true(top_at(land, 110, 124) > 66 + 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_secretariat_stands_true_at_any_scale_and_turn),
        cmocka_unit_test(a_box_has_its_size_and_follows_the_turned_map),
        cmocka_unit_test(each_altitude_mode_finds_its_height),
        cmocka_unit_test(a_slope_leaves_no_gap_beneath),
        cmocka_unit_test(a_wing_that_starts_a_step_higher_gets_its_foundation),
        cmocka_unit_test(models_that_rest_on_each_other_move_as_one),
        cmocka_unit_test(a_polygon_at_an_absolute_height_reaches_the_ground),
        cmocka_unit_test(polygons_at_two_absolute_heights_are_one_plain_building),
        cmocka_unit_test(importing_again_replaces),
        cmocka_unit_test(a_failed_import_leaves_the_store_as_it_was),
        cmocka_unit_test(namesakes_stay_unless_they_are_the_same),
        cmocka_unit_test(a_disk_that_fills_at_the_second_file_keeps_neither),
        cmocka_unit_test(the_stored_mesh_gives_the_same_voxels_again),
        cmocka_unit_test(blobs_of_a_newer_format_are_refused),
        cmocka_unit_test(a_scenes_own_terrain_meets_the_ground_and_a_roof_or_deck_does_not),
        cmocka_unit_test(the_demo_town_keeps_its_streets_free_and_its_doors_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
