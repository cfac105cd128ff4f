/* Models as what they are: buildings with rooms in the place of mapped ones, trees, bridges and furniture. */
#include "gen/models/import/seating.h"
#include "gen/models/voxelize/voxelize.h"
#include "support/skyline.h"

/* A world with one model, whose origin is the world's. */
typedef struct {
    skyline view;
    built_model model;
    model_archive archive;
} scene;

static void add_face(mesh *shape, mesh_role role, const vec3 *at, size_t count)
{
    material look = plain_material;
    look.role = role;
    look.unstated = true;
    uint32_t number = mesh_add_material(shape, look);
    for (size_t i = 2; i < count; i++) {
        triangle facet = {{{.at = at[0]}, {.at = at[i - 1]}, {.at = at[i]}}, number};
        g_array_append_val(shape->triangles, facet);
    }
}

/* Its roof rises by `rise` to a ridge that runs east. */
static void add_house(mesh *shape, vec3 low, vec3 high, double rise)
{
    double w = low.x, e = high.x, s = low.y, n = high.y, middle = (s + n) / 2, ridge = high.z + rise;
    add_face(shape, MESH_UNKNOWN, (vec3[]){{w, s, low.z}, {e, s, low.z}, {e, n, low.z}, {w, n, low.z}}, 4);
    for (int side = 0; side < 2; side++) {
        double x = side ? e : w, y = side ? n : s;
        add_face(shape, MESH_WALL, (vec3[]){{w, y, low.z}, {e, y, low.z}, {e, y, high.z}, {w, y, high.z}}, 4);
        add_face(shape, MESH_WALL,
                 (vec3[]){{x, s, low.z}, {x, n, low.z}, {x, n, high.z}, {x, middle, ridge}, {x, s, high.z}},
                 5);
        add_face(shape, MESH_ROOF,
                 (vec3[]){{w, y, high.z}, {e, y, high.z}, {e, middle, ridge}, {w, middle, ridge}}, 4);
    }
}

static bool find_model(void *context, column_box area, GArray *entries, error *err G_GNUC_UNUSED)
{
    const built_model *model = context;
    model_entry entry = {.id = 1, .stamp = 1, .box = model->extent.box, .seat = model->seat};
    if (boxes_overlap(area, entry.box))
        g_array_append_val(entries, entry);
    return true;
}

static bool load_model(void *context, int64_t id G_GNUC_UNUSED, char **name, buffer *out,
                       error *err G_GNUC_UNUSED)
{
    const built_model *model = context;
    *name = g_strdup("ID_17");
    buffer_put(out, model->voxels.data, model->voxels.size);
    return true;
}

static double plain(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 20;
}

/* `map` may be NULL. */
static scene *scene_new(const town_map *map)
{
    scene *world = g_new0(scene, 1);
    world->view = skyline_new();
    landscape_add(&world->view.land, ROLE_ELEVATION, (formula_raster){plain, 10, .reach_m = 200});
    if (map)
        landscape_add_town(&world->view.land, map);
    return world;
}

/* The mesh's z = 0 is `above` blocks over the ground. */
static void scene_open(scene *world, const mesh *shape, object_kind kind, int above)
{
    error err;
    landscape *land = &world->view.land;
    landscape_open(land);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_autoptr(texture_store) textures = texture_store_new(warnings);
    transform to_grid = {{{1, 0, 0, 0}, {0, 0, 1, 0.5}, {0, -1, 0, 0}}};
    g_autoptr(voxels) blocks =
        model_voxelize(shape, &(object_facts){.kind = kind}, &to_grid, 1, textures, &err);
    assert_ok(blocks, err);
    double elevation_m = landscape_at(land, 0, 0).elevation_m + above;
    world->model = (built_model){.place = {.mode = ALTITUDE_SURVEYED, .altitude_m = elevation_m},
                                 .extent = voxels_extent(blocks, (column_pos){0, 0}),
                                 .seat.elevation_m = elevation_m};
    seating_start(&world->model, blocks, generator_geo(land->gen));
    voxels_encode(blocks, &world->model.voxels);
    world->archive = (model_archive){.context = &world->model, .find = find_model, .load = load_model};
    generator_close(land->gen);
    land->gen = generator_open(&(generator_options){.config = land->config,
                                                    .folder = land->folder,
                                                    .memory_budget = 100 << 20,
                                                    .models = &world->archive},
                               &err);
    assert_ok(land->gen, err);
}

static void scene_free(scene *world)
{
    skyline_clear(&world->view);
    buffer_free(&world->model.voxels);
    g_free(world);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(scene, scene_free)

static block_state block_over(scene *world, int east, int north, int height)
{
    return skyline_block(&world->view, east, skyline_ground(&world->view, east, north) + height, north);
}

/* Of the blocks from the ground up to `height`, those whose name has `part`; or with NULL, those that shine.
 */
static int count_blocks(scene *world, column_box area, int height, const char *part)
{
    int count = 0, ground = skyline_ground(&world->view, 0, 0);
    for (int north = area.min.z; north <= area.max.z; north++) {
        for (int east = area.min.x; east <= area.max.x; east++) {
            for (int y = ground; y <= ground + height; y++) {
                block_state block = skyline_block(&world->view, east, y, north);
                count += part ? strstr(block_name(block), part) != NULL : block_traits_of[block].emission > 0;
            }
        }
    }
    return count;
}

static void a_plain_model_is_a_building_in_the_place_of_the_mapped_one(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    osm_id mapped =
        town_box(map, "building=house height=40 name='Old Mill' building:material=sandstone", 1, 1, 19, 11);
    g_autoptr(scene) world = scene_new(map);
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){0, 0, 0}, (vec3){16, 10, 7}, 5);
    scene_open(world, shape, OBJECT_BUILDING, 0);

    column_report report = landscape_at(&world->view.land, 8, 5);
    assert_int_equal(report.kind, KIND_BUILDING);
    assert_string_equal(report.model, "ID_17");
    assert_string_equal(report.on_top.name, "Old Mill");
    assert_true(report.is_name_inherited && report.on_top.id.number == mapped.number);
    assert_true(skyline_height(&world->view, 18, 5) < 3);
    for (int row = 0; row < 5; row++) {
        assert_int_equal(skyline_height(&world->view, 8, row), 8 + row);
        assert_string_equal(block_get(block_over(world, 8, row, 8 + row), "facing"), "north");
        assert_string_equal(block_get(block_over(world, 8, 9 - row, 8 + row), "facing"), "south");
    }
    column_box house = {{0, 0}, {15, 9}}, inside = {{2, 2}, {13, 7}};
    assert_true(count_blocks(world, house, 7, "sandstone") > 100);
    assert_true(count_blocks(world, house, 7, "glass") > 10);
    assert_int_equal(count_blocks(world, house, 7, "_door"), 2);
    assert_true(count_blocks(world, inside, 7, NULL) > 0);
    /* Two floors of 72 blocks among eight layers. */
    assert_in_range(count_blocks(world, inside, 7, "air"), 6 * 72 - 20, 6 * 72 + 8);
}

static void a_gentle_roof_is_slabs(void **state G_GNUC_UNUSED)
{
    g_autoptr(scene) world = scene_new(NULL);
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){0, 0, 0}, (vec3){14, 12, 6}, 3);
    scene_open(world, shape, OBJECT_UNKNOWN, 0);
    for (int north = 0; north < 6; north++) {
        int top = skyline_height(&world->view, 7, north);
        bool is_slab = strstr(block_name(block_over(world, 7, north, top)), "slab");
        assert_near(top - 0.5 * is_slab, 6 + (north + 0.5) / 2, 0.3);
    }
}

static void a_terraced_house_needs_no_party_walls(void **state G_GNUC_UNUSED)
{
    g_autoptr(scene) world = scene_new(NULL);
    g_autoptr(mesh) shape = mesh_new();
    add_face(shape, MESH_ROOF, (vec3[]){{0, 0, 12}, {6, 0, 12}, {6, 14, 12}, {0, 14, 12}}, 4);
    for (int north = 0; north <= 14; north += 14)
        add_face(shape, MESH_WALL, (vec3[]){{0, north, 0}, {6, north, 0}, {6, north, 12}, {0, north, 12}}, 4);
    scene_open(world, shape, OBJECT_BUILDING, 0);
    assert_int_equal(count_blocks(world, (column_box){{0, 0}, {5, 13}}, 3, "_door"), 2);
}

static double blue_roofs(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band)
{
    return (double[]){45, 50, 140}[band];
}

static void steps_and_overhangs_stay_and_imagery_colours_the_roof(void **state G_GNUC_UNUSED)
{
    g_autoptr(scene) world = scene_new(NULL);
    landscape_add(&world->view.land, ROLE_IMAGERY,
                  (formula_raster){blue_roofs, 1, 40, .bands = 3, .is_bytes = true});
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){0, 0, 0}, (vec3){12, 12, 20}, 0);
    add_house(shape, (vec3){12, 0, 0}, (vec3){24, 12, 6}, 2);
    add_house(shape, (vec3){-6, 0, 12}, (vec3){0, 12, 20}, 0);
    scene_open(world, shape, OBJECT_BUILDING, 0);
    assert_int_equal(skyline_height(&world->view, 3, 3), 20);
    assert_int_equal(skyline_height(&world->view, 18, 5), 8);
    rgb roof = block_top_colour(block_over(world, 3, 3, 20));
    assert_true(roof.b > 2 * roof.r);
    for (int height = 2; height <= 13; height++)
        assert_int_equal(block_over(world, -4, 6, height) == BLOCK_AIR, height < 13);
}

static void decks_above_each_other_keep_their_shape_and_the_mapped_name(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=yes name=Lookout", 0, 0, 20, 20);
    g_autoptr(scene) world = scene_new(map);
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){8, 8, 0}, (vec3){12, 12, 60}, 0);
    add_house(shape, (vec3){0, 0, 10}, (vec3){20, 20, 13}, 0);
    add_house(shape, (vec3){0, 0, 57}, (vec3){20, 20, 60}, 10);
    scene_open(world, shape, OBJECT_UNKNOWN, 0);
    assert_int_equal(count_blocks(world, (column_box){{0, 0}, {5, 5}}, 55, "air") -
                         count_blocks(world, (column_box){{0, 0}, {5, 5}}, 14, "air"),
                     36 * 41);
    assert_true(count_blocks(world, (column_box){{5, 0}, {5, 19}}, 72, "stairs") >= 18);
    column_report report = landscape_at(&world->view.land, 10, 10);
    assert_int_equal(report.kind, KIND_MODEL);
    assert_true(report.is_name_inherited);
    assert_string_equal(report.on_top.name, "Lookout");
}

static void a_tree_has_a_trunk_and_leaves_and_replaces_no_house(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "building=shed height=2 roof:shape=flat", 1, -2, 4, 2);
    g_autoptr(scene) world = scene_new(map);
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){-0.2, -0.2, 0}, (vec3){0.2, 0.2, 5}, 0);
    add_house(shape, (vec3){-3, -3, 5}, (vec3){3, 3, 10}, 0);
    scene_open(world, shape, OBJECT_TREE, 0);
    column_box crown = {{-4, -4}, {4, 4}};
    assert_int_equal(count_blocks(world, crown, 4, "oak_log"), 5);
    assert_in_range(count_blocks(world, crown, 12, "leaves"), 6 * 6 * 5, 7 * 7 * 6);
    assert_int_equal(landscape_at(&world->view.land, -2, 0).kind, KIND_TREE);
    assert_true(block_is(block_over(world, 2, 0, 2), BLOCK_IS_CUBE));
}

static void a_deck_stays_in_the_air_and_a_lamp_is_a_post(void **state G_GNUC_UNUSED)
{
    g_autoptr(scene) crossing = scene_new(NULL), street = scene_new(NULL);
    g_autoptr(mesh) deck = mesh_new(), lamp = mesh_new();
    add_house(deck, (vec3){0, 0, 0}, (vec3){30, 8, 1}, 0);
    scene_open(crossing, deck, OBJECT_BRIDGE, 6);
    assert_int_equal(landscape_at(&crossing->view.land, 15, 4).kind, KIND_BRIDGE);
    for (int height = 2; height <= 8; height++)
        assert_int_equal(block_over(crossing, 15, 4, height) != BLOCK_AIR, height == 6 || height == 7);

    add_house(lamp, (vec3){-0.1, -0.1, 0}, (vec3){0.1, 0.1, 4}, 0);
    scene_open(street, lamp, OBJECT_FURNITURE, 0);
    assert_int_equal(count_blocks(street, (column_box){{-2, -2}, {2, 2}}, 6, "_wall"), 4);
}

static uint64_t stamp_at(scene *world, int east, int north)
{
    uint64_t stamp;
    error err;
    assert_ok(generator_stamp(world->view.land.gen, box_of_square(east, -north, 1), &stamp, &err), err);
    return stamp;
}

/* Returns the area that the generator says has changed. */
static column_box take_model_away(scene *world)
{
    column_box box = world->model.extent.box;
    world->model.extent.box = box_of_square(1000, 1000, 16);
    return generator_models_changed(world->view.land.gen, box);
}

static void a_bridge_replaces_the_way_along_it_and_not_one_across(void **state G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_way(map, "highway=residential bridge=yes", PATH({-110, 0}, {240, 0}));
    town_way(map, "highway=footway bridge=yes layer=2", PATH({40, -40}, {40, 40}));
    g_autoptr(scene) world = scene_new(map);
    g_autoptr(mesh) deck = mesh_new();
    add_house(deck, (vec3){-20, -4, 0}, (vec3){240, 4, 1}, 0);
    scene_open(world, deck, OBJECT_BRIDGE, 6);
    assert_int_not_equal(landscape_at(&world->view.land, -105, 0).kind, KIND_BRIDGE);
    assert_int_equal(landscape_at(&world->view.land, 40, 20).kind, KIND_BRIDGE);
    uint64_t before = stamp_at(world, -105, 0);
    assert_true(box_contains(take_model_away(world), (column_pos){-105, 0}));
    assert_int_equal(landscape_at(&world->view.land, -105, 0).kind, KIND_BRIDGE);
    assert_int_not_equal(stamp_at(world, -105, 0), before);
}

static void the_stamp_covers_the_yard_and_ivy_of_a_model(void **state G_GNUC_UNUSED)
{
    g_autoptr(mesh) shape = mesh_new();
    add_house(shape, (vec3){0, 0, 0}, (vec3){10, 8, 5}, 3);
    uint64_t stamps[2];
    for (int has_ivy = 0; has_ivy < 2; has_ivy++) {
        g_autoptr(scene) world = scene_new(NULL);
        world->view.land.config->city.yards = true;
        world->view.land.config->city.ivy = has_ivy;
        scene_open(world, shape, OBJECT_BUILDING, 0);
        stamps[has_ivy] = stamp_at(world, 45, 4);
        assert_true(box_contains(take_model_away(world), (column_pos){45, -4}));
        assert_int_not_equal(stamp_at(world, 45, 4), stamps[has_ivy]);
    }
    assert_int_not_equal(stamps[0], stamps[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_model_is_a_building_in_the_place_of_the_mapped_one),
        cmocka_unit_test(a_gentle_roof_is_slabs),
        cmocka_unit_test(a_terraced_house_needs_no_party_walls),
        cmocka_unit_test(steps_and_overhangs_stay_and_imagery_colours_the_roof),
        cmocka_unit_test(decks_above_each_other_keep_their_shape_and_the_mapped_name),
        cmocka_unit_test(a_tree_has_a_trunk_and_leaves_and_replaces_no_house),
        cmocka_unit_test(a_deck_stays_in_the_air_and_a_lamp_is_a_post),
        cmocka_unit_test(a_bridge_replaces_the_way_along_it_and_not_one_across),
        cmocka_unit_test(the_stamp_covers_the_yard_and_ivy_of_a_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
