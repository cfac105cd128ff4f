/* Trees by their sources and species, and what grows low. */
#include "gen/nature/blockers.h"
#include "gen/nature/trees.h"
#include "gen/tree_list.h"
#include "support/town.h"

enum { GROUND_Y = 72, FLAT_Y = 64 };

typedef struct {
    listed_tree facts;
    column_pos at;
} seen_tree;

typedef struct {
    const landscape *land;
    GArray *trees;
} listing;

static void keep_tree(const listed_tree *one, void *context)
{
    listing *list = context;
    seen_tree kept = {.facts = *one};
    assert_true(geo_to_column(generator_geo(list->land->gen), one->place, &kept.at));
    g_array_append_val(list->trees, kept);
}

/* In the square east and north of the origin, which is one tile. */
static GArray *trees_of(const landscape *land, int side)
{
    listing list = {land, g_array_new(FALSE, FALSE, sizeof(seen_tree))};
    error err;
    assert_ok(
        generator_list_trees(land->gen, (column_box){{0, -side}, {side - 1, -1}}, keep_tree, &list, &err),
        err);
    return list.trees;
}

static const listed_tree *only_tree_near(const GArray *trees, int east, int north)
{
    const listed_tree *found = NULL;
    for (guint n = 0; n < trees->len; n++) {
        const seen_tree *one = &g_array_index(trees, seen_tree, n);
        if (hypot(one->at.x - east, one->at.z + north) <= 6) {
            assert_null(found);
            found = &one->facts;
        }
    }
    assert_non_null(found);
    return found;
}

/* Of blocks whose names match, in `count` chunks from this one eastwards. */
static int count_blocks(const landscape *land, chunk_pos first, int count, const char *pattern)
{
    int found = 0;
    g_autofree int *counts = g_new0(int, BLOCK_STATE_COUNT);
    for (int n = 0; n < count; n++) {
        error err;
        g_autoptr(chunk) blocks = generator_chunk(land->gen, (chunk_pos){first.x + n, first.z}, &err);
        assert_ok(blocks, err);
        for (const section *part = blocks->sections; part < blocks->sections + blocks->section_count;
             part++) {
            for (int i = 0; part->blocks && i < SECTION_BLOCKS; i++)
                counts[part->blocks[i]]++;
        }
    }
    for (int state = 0; state < BLOCK_STATE_COUNT; state++)
        found += counts[state] && g_pattern_match_simple(pattern, block_name(state)) ? counts[state] : 0;
    return found;
}

static double level(double east G_GNUC_UNUSED, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 10;
}

/* East, north, height and radius. The last stands on the edge of two tiles. */
static const double domes[][4] = {
    {30.5, 30.5, 24, 7}, {60.5, 30.5, 9, 3}, {30.5, 60.5, 18, 5}, {1.5, 45.5, 20, 8}};

static double canopy_of_domes(double east, double north, int band G_GNUC_UNUSED)
{
    for (size_t n = 0; n < G_N_ELEMENTS(domes); n++) {
        double out = hypot(east - domes[n][0], north - domes[n][1]) / domes[n][3];
        if (out < 1)
            return domes[n][2] * (1 - 0.4 * out * out);
    }
    return 0;
}

static void the_map_comes_first_then_the_canopy_then_land_cover(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "natural=wood", -20, 10, 180, 80);
    town_node(map, "natural=tree species='salix babylonica'", 32.5, 61.5);
    town_node(map, "natural=tree genus=Phoenix height=12 diameter_crown=7", 60.5, 60.5);
    g_auto(landscape) land = landscape_new();
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){level, 30, .reach_m = 300});
    landscape_add(&land, ROLE_CANOPY, (formula_raster){canopy_of_domes, 1, .reach_m = 90});
    landscape_add_town(&land, map);
    landscape_open(&land);

    g_autoptr(GArray) measured = trees_of(&land, 80);
    assert_int_equal(measured->len, 5);
    for (size_t n = 0; n < G_N_ELEMENTS(domes); n++) {
        const listed_tree *one = only_tree_near(measured, (int)domes[n][0], (int)domes[n][1]);
        assert_string_equal(one->source, n == 2 ? "mapped" : "canopy");
        assert_near(one->height_m, domes[n][2], 0.6);
        assert_near(one->crown_m, 2 * domes[n][3], 2);
    }
    assert_string_equal(only_tree_near(measured, 32, 61)->species, "willow");
    const listed_tree *palm = only_tree_near(measured, 60, 60);
    assert_string_equal(palm->species, "palm");
    assert_near(palm->height_m, 12, 0.1);
    assert_near(palm->crown_m, 7, 0.1);
    assert_true(count_blocks(&land, (chunk_pos){8, -3}, 2, "*_log") > 40);

    int west = count_blocks(&land, (chunk_pos){-1, -3}, 1, "*_leaves"),
        east = count_blocks(&land, (chunk_pos){0, -3}, 1, "*_leaves");
    assert_in_range(west, east / 4, east);
}

static void every_species_has_its_height_hides_its_trunk_and_varies(void **unused G_GNUC_UNUSED)
{
    static const headroom open = {0};
    for (int kind = FIRST_SPECIES; kind < TREE_KINDS; kind++) {
        int last_volume = 0, changes = 0;
        for (uint32_t seed = 0; seed < 12; seed++) {
            int height = seed < 6 ? 12 : 3 * (int)seed - 14, volume = 0;
            tree one = {{8, 0, 8},   {8, 8}, (tree_kind)kind, FROM_MAP, height, 1.5F + (float)height / 5,
                        .seed = seed};
            g_autoptr(chunk) blocks = chunk_new((chunk_pos){0, 0}, (world_height){0, 32});
            tree_paint(&one, &open, blocks);
            int highest = -1;
            for (int i = 0; i < CHUNK_COLUMNS; i++) {
                int top = chunk_top(blocks, i % CHUNK_SIZE, i / CHUNK_SIZE);
                highest = MAX(highest, top);
                volume += top + 1;
                assert_true(top < 0 ||
                            box_contains(tree_box(&one), (column_pos){i % CHUNK_SIZE, i / CHUNK_SIZE}));
            }
            assert_int_equal(highest, height - 1);
            assert_string_equal(block_get(chunk_get(blocks, 8, chunk_top(blocks, 8, 8), 8), "persistent"),
                                "true");
            assert_true(tree_is_shrub(one.kind) || chunk_get(blocks, 8, 0, 8) == species_of[kind].log);
            changes += seed > 0 && seed < 6 && volume != last_volume;
            last_volume = volume;
        }
        assert_true(changes >= 3);
    }
}

static int count_species(lat_lon place, float elevation_m, bool is_planted, tree_kind first, tree_kind last)
{
    climate region = climate_at(place);
    int count = 0;
    for (int n = 0; n < 100; n++) {
        habitat here = {&region, elevation_m, (float)(n % 10) / 5 - 0.9F, is_planted, false};
        tree_kind kind = species_choose(TREE_MIXED, &here, (uint64_t)n * 0x9e3779b97f4a7c15U);
        count += kind >= first && kind <= last;
    }
    return count;
}

static void species_follow_climate_and_altitude(void **unused G_GNUC_UNUSED)
{
    const lat_lon miami = {25.8, -80.2}, nice = {43.7, 7.3}, new_york = {40.7, -74}, andorra = {42.5, 1.5};
    assert_true(count_species(miami, 2, true, TREE_PALM, TREE_PALM) > 10);
    assert_true(count_species(nice, 20, true, TREE_PALM, TREE_PALM) > 5);
    assert_int_equal(count_species(new_york, 10, true, TREE_OAK, TREE_PLANE), 100);
    assert_true(count_species(andorra, 1900, false, TREE_SPRUCE, TREE_PINE) > 85);
    assert_true(count_species(andorra, 400, false, TREE_SPRUCE, TREE_PINE) < 40);

    const lat_lon mumbai = {19.08, 72.88}, pucallpa = {-8.38, -74.55}, puerto_maldonado = {-12.6, -69.19},
                  lima = {-12.05, -77.04}, arequipa = {-16.4, -71.54}, karachi = {24.86, 67.01};
    const lat_lon wet[] = {mumbai, pucallpa, puerto_maldonado}, dry[] = {lima, arequipa, karachi};
    for (size_t i = 0; i < G_N_ELEMENTS(wet); i++) {
        assert_int_equal(climate_at(wet[i]).zone, ZONE_TROPICAL);
        assert_int_equal(climate_at(dry[i]).zone, ZONE_ARID);
    }
    const lat_lon zion = {37.25, -112.96}, phoenix = {33.4, -112.1};
    assert_int_equal(count_species(zion, 1300, true, TREE_OAK, TREE_POPLAR), 100);
    assert_true(count_species(phoenix, 330, true, TREE_OLIVE, TREE_OLIVE) > 0);
}

static void grass_reaches_every_edge_of_what_blocks_it(void **unused G_GNUC_UNUSED)
{
    g_autoptr(town_map) map = town_new();
    town_box(map, "landuse=meadow", 0, 0, 200, 64);
    town_box(map, "leisure=pitch sport=baseball", 8, 4, 188, 12);
    g_auto(landscape) land = landscape_new();
    land.config->terrain.grass = true;
    land.config->terrain.trees = land.config->city.parks = false;
    landscape_add_town(&land, map);
    landscape_open(&land);

    int by_row[CHUNK_SIZE] = {0};
    for (int x = 1; x < 11; x++) {
        error err;
        g_autoptr(chunk) blocks = generator_chunk(land.gen, (chunk_pos){x, -1}, &err);
        assert_ok(blocks, err);
        for (int i = 0; i < CHUNK_COLUMNS; i++)
            by_row[i / CHUNK_SIZE] +=
                chunk_get(blocks, i % CHUNK_SIZE, FLAT_Y + 1, i / CHUNK_SIZE) != BLOCK_AIR;
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        bool is_pitch = z >= 4 && z < 12;
        assert_in_range(by_row[z], is_pitch ? 0 : 40, is_pitch ? 0 : 120);
    }
}

static void the_mask_blocks_what_is_marked_and_all_beyond_it(void **unused G_GNUC_UNUSED)
{
    blockers mask = {.corner = {-264, 248}};
    blockers_mark(&mask, 2 * TILE_SIDE + 70, true);
    assert_true(blockers_at(&mask, (column_pos){-194, 250}));
    assert_false(blockers_at(&mask, (column_pos){-195, 250}) || blockers_at(&mask, (column_pos){-194, 251}));
    assert_true(blockers_at(&mask, (column_pos){-265, 250}) && blockers_at(&mask, (column_pos){-194, 520}));
}

/* At 47 degrees trees end near 1,900 m. Each band is 64 m wide. */
static double terraces(double east, double north, int band G_GNUC_UNUSED)
{
    return east < 64 ? 1200 + 0.5 * north : east < 128 ? 2200 + 0.75 * north : 2800;
}

static double crops_in_the_north(double east G_GNUC_UNUSED, double north, int band G_GNUC_UNUSED)
{
    return north > 200 ? 82 : NAN;
}

static void each_part_grows_in_its_place_until_it_is_turned_off(void **unused G_GNUC_UNUSED)
{
    g_auto(landscape) land = landscape_new();
    landscape_add(&land, ROLE_ELEVATION, (formula_raster){terraces, 4, 200, .east = 128, .north = 128});
    landscape_add(&land, ROLE_LANDCOVER,
                  (formula_raster){crops_in_the_north, 10, 200, 128, 128, .is_bytes = true})
        ->legend = g_strdup("82=crops");
    terrain_settings *chosen = &land.config->terrain;
    chosen->undergrowth = chosen->ores = true;
    landscape_open(&land);
    assert_int_equal(count_blocks(&land, (chunk_pos){5, -4}, 2, "*_log"), 0);
    const struct {
        bool *setting;
        chunk_pos at;
        const char *blocks;
    } parts[] = {
        {&chosen->undergrowth, {1, -4}, "*fern"},  {&chosen->trees, {1, -4}, "spruce_leaves"},
        {&chosen->alpine, {5, -4}, "cobblestone"}, {&chosen->crops, {11, -15}, "farmland"},
        {&chosen->ores, {1, -4}, "*_ore"},
    };
    assert_true(count_blocks(&land, (chunk_pos){11, -4}, 2, "snow_block") > 400);
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        assert_true(count_blocks(&land, parts[n].at, 2, parts[n].blocks) > 10);
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        *parts[n].setting = false;
    landscape_reopen(&land);
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        assert_int_equal(count_blocks(&land, parts[n].at, 2, parts[n].blocks), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_comes_first_then_the_canopy_then_land_cover),
        cmocka_unit_test(every_species_has_its_height_hides_its_trunk_and_varies),
        cmocka_unit_test(species_follow_climate_and_altitude),
        cmocka_unit_test(grass_reaches_every_edge_of_what_blocks_it),
        cmocka_unit_test(the_mask_blocks_what_is_marked_and_all_beyond_it),
        cmocka_unit_test(each_part_grows_in_its_place_until_it_is_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
