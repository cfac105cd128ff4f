/* Bridges and tunnels in small drawn towns. Places are metres east and north of the origin. */
#include "core/light.h"
#include "support/chunks.h"
#include "support/town.h"
#include "support/walker.h"

#include "gen/field/outline.h"

enum { SKY = 200, MOST_POINTS = 8 };

typedef struct {
    town_map *map;
    landscape land;
    walker *player;
    int ground_y; /* far from everything */
} scene;

static int set_up(void **state)
{
    scene *made = g_new0(scene, 1);
    *made = (scene){.map = town_new(), .land = landscape_new()};
    *state = made;
    return 0;
}

static int tear_down(void **state)
{
    scene *made = *state;
    g_clear_pointer(&made->player, walker_free);
    landscape_free(&made->land);
    town_free(made->map);
    g_free(made);
    return 0;
}

/* `heights` may be NULL. */
static void open_scene(scene *here, formula *heights)
{
    if (heights)
        landscape_add(&here->land, ROLE_ELEVATION, (formula_raster){heights, .pixel_m = 4, .reach_m = 600});
    landscape_add_town(&here->land, here->map);
    landscape_open(&here->land);
    here->player = walker_new(&here->land);
    here->ground_y = landscape_at(&here->land, 240, -240).ground_y;
}

static column_pos column_at(double east, double north)
{
    return column_of_point((map_point){east, -north});
}

static block_state block_at(scene *here, double east, double north, int y)
{
    return walker_block(here->player, column_at(east, north), y);
}

static int floor_at(scene *here, double east, double north, int from_y)
{
    return walker_floor(here->player, column_at(east, north), from_y);
}

static int air_above(scene *here, double east, double north, int y)
{
    int count = 0;
    while (count < 20 && block_at(here, east, north, y + count + 1) == BLOCK_AIR)
        count++;
    return count;
}

/* From the surface at the first point to the surface at the last. */
static bool can_walk(scene *here, town_path path, double reach)
{
    map_point points[MOST_POINTS];
    for (size_t i = 0; i < path.count; i++)
        points[i] = (map_point){path.points[i].east, -path.points[i].north};
    column_pos from = column_of_point(points[0]), to = column_of_point(points[path.count - 1]);
    return walker_gets(here->player, (block_pos){from.x, walker_floor(here->player, from, SKY), from.z},
                       (block_pos){to.x, walker_floor(here->player, to, SKY), to.z},
                       &(polyline){points, path.count, false}, 1, reach);
}

/* Along the line 100.5 m south of the origin, so that a scene takes few tiles. */
#define ROW (-100.5)

static void add_road(scene *here, const char *tags, double from_east, double to_east)
{
    town_way(here->map, tags, PATH({from_east, ROW}, {to_east, ROW}));
}

static void add_crossing(scene *here, const char *way_tags, const char *middle_tags, double from, double to)
{
    g_autofree char *tags = g_strjoin(" ", way_tags, middle_tags, NULL);
    add_road(here, way_tags, from - 150, from);
    add_road(here, tags, from, to);
    add_road(here, way_tags, to, to + 150);
}

static void add_river(scene *here, double west, double east)
{
    town_box(here->map, "natural=water water=river", west, -450, east, 450);
}

static int water_y_at(scene *here, int east, int north)
{
    column_report report = landscape_at(&here->land, east, north);
    assert_true(report.water_depth > 0);
    return report.ground_y + report.water_depth;
}

static void each_stretch_of_a_cut_bridge_has_its_own_level(void **state)
{
    scene *here = *state;
    add_river(here, 70, 110);
    add_river(here, 170, 210);
    add_road(here, "highway=primary", -100, 50);
    town_way(here->map, "highway=primary bridge=yes",
             PATH({50, ROW}, {130, ROW}, {140, ROW}, {150, ROW}, {230, ROW}));
    town_omit(here->map, 140, ROW);
    add_road(here, "highway=primary", 230, 360);
    open_scene(here, NULL);
    assert_true(can_walk(here, PATH({20, ROW}, {125, ROW}), 1));
    assert_true(can_walk(here, PATH({260, ROW}, {155, ROW}), 1));
}

static void a_split_bridge_is_one_smooth_deck_over_open_water(void **state)
{
    scene *here = *state;
    add_river(here, 70, 190);
    add_road(here, "highway=primary", -100, 50);
    add_road(here, "highway=primary bridge=yes layer=1", 50, 97);
    town_way(here->map, "highway=primary bridge=viaduct layer=+1", PATH({151, ROW}, {97, ROW}));
    add_road(here, "highway=primary bridge=yes", 151, 210);
    add_road(here, "highway=primary", 210, 360);
    open_scene(here, NULL);

    assert_true(can_walk(here, PATH({-20, ROW}, {290, ROW}), 1));
    int water_y = water_y_at(here, 130, -120), open_columns = 0, turns = 0, before = 0, heading = 1;
    for (int east = 75; east < 185; east++) {
        int y = floor_at(here, east, ROW, SKY);
        assert_in_range(y, water_y + 3, water_y + 12);
        open_columns += block_at(here, east, ROW, water_y) == BLOCK_WATER &&
                        block_at(here, east, ROW, water_y + 1) == BLOCK_AIR;
        turns += east > 75 && (y - before) * heading < 0;
        heading = east > 75 && y != before ? y - before : heading;
        before = y;
    }
    assert_in_range(open_columns, 95, 109);
    assert_in_range(turns, 0, 1);
    assert_int_equal(landscape_at(&here->land, 130, -101).kind, KIND_BRIDGE);
}

static void stacked_roads_clear_each_other_whatever_their_layers(void **state)
{
    scene *here = *state;
    town_way(here->map, "highway=primary", PATH({30.5, 0}, {230.5, -201}));
    add_crossing(here, "highway=primary", "bridge=yes layer=1", 70, 190);
    town_way(here->map, "highway=primary", PATH({130.5, 200}, {130.5, 10}));
    town_way(here->map, "highway=primary bridge=yes layer=5", PATH({130.5, 10}, {130.5, -210}));
    town_way(here->map, "highway=primary", PATH({130.5, -210}, {130.5, -400}));
    open_scene(here, NULL);

    int top_y = floor_at(here, 130.5, ROW, SKY), middle_y = floor_at(here, 130.5, ROW, top_y - 2);
    assert_int_equal(floor_at(here, 130.5, ROW, middle_y - 2), here->ground_y);
    assert_in_range(top_y - here->ground_y, 10, 15);
    for (int step = -60; step <= 60; step++) {
        for (int aside = -3; aside <= 3; aside++) {
            assert_true(air_above(here, 130.5 + step + aside, ROW - step, here->ground_y) >= 4);
            int y = floor_at(here, 130.5 + step, ROW + aside, middle_y + 2);
            assert_true(y > here->ground_y + 1);
            assert_true(air_above(here, 130.5 + step, ROW + aside, y) >= 4);
        }
    }
    assert_true(can_walk(here, PATH({-60, ROW}, {320, ROW}), 1));
    assert_true(can_walk(here, PATH({130.5, 170}, {130.5, -370}), 1));

    int pier_columns = 0;
    for (int north = -30; north > -90; north--)
        pier_columns += block_at(here, 130.5, north, here->ground_y + 1) == BLOCK_STONE_BRICKS;
    assert_in_range(pier_columns, 2, 8);
}

static void ways_side_by_side_share_a_deck_with_railings_only_at_its_edges(void **state)
{
    scene *here = *state;
    add_river(here, 90, 170);
    const struct {
        const char *tags;
        double north, from, to;
    } ways[] = {{"highway=primary oneway=yes lanes=2", -92, 40, 220},
                {"highway=primary oneway=yes lanes=2", -101, 75, 185},
                {"highway=footway", -107, 80, 180}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *tags = g_strconcat(ways[i].tags, " bridge=yes layer=1 lit=no", NULL);
        town_way(here->map, ways[i].tags, PATH({-100, ways[i].north}, {ways[i].from, ways[i].north}));
        town_way(here->map, tags, PATH({ways[i].from, ways[i].north}, {ways[i].to, ways[i].north}));
        town_way(here->map, ways[i].tags, PATH({ways[i].to, ways[i].north}, {360, ways[i].north}));
    }
    open_scene(here, NULL);

    for (int east = 95; east < 165; east++) {
        int lowest = INT_MAX, highest = INT_MIN;
        for (int north = -107; north <= -89; north++) {
            lowest = MIN(lowest, floor_at(here, east, north, SKY));
            highest = MAX(highest, floor_at(here, east, north, SKY));
        }
        assert_in_range(highest - lowest, 0, 1);
        assert_true(block_is(block_at(here, east, -87.5, highest + 1), BLOCK_COLLIDES) ||
                    block_is(block_at(here, east, -87.5, lowest + 1), BLOCK_COLLIDES));
    }
    assert_true(can_walk(here, PATH({-60, -106.5}, {330, -106.5}), 1));
}

static void a_promenade_between_carriageways_is_fenced(void **state)
{
    scene *here = *state;
    add_river(here, 50, 210);
    for (int side = -1; side <= 1; side += 2) {
        double north = ROW + 5.5 * side;
        town_way(here->map, "highway=primary width=8", PATH({-100, north}, {30, north}));
        town_way(here->map, "highway=primary width=8 bridge=yes layer=1 lit=no",
                 PATH({30, north}, {230, north}));
        town_way(here->map, "highway=primary width=8", PATH({230, north}, {360, north}));
    }
    add_crossing(here, "highway=footway width=3 lit=no", "bridge=yes layer=2", 30, 230);
    open_scene(here, NULL);

    assert_true(can_walk(here, PATH({1, ROW}, {255, ROW}), 1));
    assert_true(can_walk(here, PATH({1, ROW + 5.5}, {255, ROW + 5.5}), 1));
    int from_y = water_y_at(here, 130, -130) + 14;
    for (int east = 100; east < 160; east++) {
        int y = floor_at(here, east, ROW, from_y);
        for (int side = -2; side <= 2; side += 4)
            assert_true(block_default(block_at(here, east, ROW + side, y + 1)) == BLOCK_IRON_BARS ||
                        block_default(block_at(here, east, ROW + side, y + 2)) == BLOCK_IRON_BARS);
    }
}

static void no_hanger_dangles_over_a_lane(void **state)
{
    scene *here = *state;
    add_river(here, 50, 210);
    for (int side = -1; side <= 1; side++) {
        town_way(here->map,
                 side ? "highway=primary width=8 bridge=yes bridge:structure=suspension lit=no"
                      : "highway=footway width=10 bridge=yes lit=no",
                 PATH({30, ROW + 9 * side}, {230, ROW + 9 * side}));
    }
    open_scene(here, NULL);
    int bars = 0;
    for (int i = 0; i < 100 * 32; i++) {
        for (int y = here->ground_y; y < here->ground_y + 50; y++) {
            int east = 80 + i % 100, north = -116 + i / 100;
            if (block_default(block_at(here, east, north, y)) != BLOCK_IRON_BARS)
                continue;
            assert_int_not_equal(block_at(here, east, north, y - 1), BLOCK_AIR);
            bars++;
        }
    }
    assert_true(bars > 100);
}

static void steps_lead_up_to_a_footbridge_and_the_road_stays_put(void **state)
{
    scene *here = *state;
    town_way(here->map, "highway=primary", PATH({130.5, 0}, {130.5, -200}));
    add_road(here, "highway=footway", 60, 110);
    add_road(here, "highway=steps", 110, 120);
    add_road(here, "highway=footway bridge=yes layer=1", 120, 141);
    add_road(here, "highway=steps bridge=yes layer=1", 141, 151);
    add_road(here, "highway=footway", 151, 200);
    open_scene(here, NULL);

    assert_true(can_walk(here, PATH({70, ROW}, {190, ROW}), 1));
    assert_true(floor_at(here, 130.5, ROW, SKY) >= here->ground_y + 5);
    assert_int_equal(floor_at(here, 130.5, ROW, here->ground_y + 3), here->ground_y);
    assert_true(air_above(here, 130.5, ROW, here->ground_y) >= 4);
    assert_int_equal(floor_at(here, 104, ROW, SKY), here->ground_y);
}

static int highest_block(scene *here, double east, double from_north, double to_north)
{
    for (int y = SKY;; y--) {
        for (int north = (int)from_north; north <= to_north; north++) {
            if (block_at(here, east, north, y) != BLOCK_AIR)
                return y;
        }
    }
}

typedef struct {
    const char *structure;
    int low_east, high_east; /* where it should be near the deck, and well above it */
} form_case;

static const form_case forms[] = {
    {"arch", 52, 130}, {"truss", 48, 90}, {"suspension", 130, 70}, {"cable-stayed", 52, 130}};

static void a_tagged_form_rises_over_a_deck_that_stays_open(void **state)
{
    for (const form_case *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        tear_down(state);
        set_up(state);
        scene *here = *state;
        g_autofree char *tags =
            g_strconcat("man_made=bridge layer=1 bridge:structure=", form->structure, NULL);
        add_river(here, 50, 210);
        town_box(here->map, tags, 30, -106, 230, -95);
        add_crossing(here, "highway=primary lit=no", "bridge=yes layer=1", 30, 230);
        open_scene(here, NULL);
        int low_y = floor_at(here, form->low_east, ROW, water_y_at(here, 130, -130) + 11);
        assert_in_range(highest_block(here, form->low_east, -110, -90) - low_y, 1, 6);
        assert_true(highest_block(here, form->high_east, -110, -90) > low_y + 9);
        assert_true(can_walk(here, PATH({0, ROW}, {255, ROW}), 1));
    }
}

static void a_deck_passes_through_towers_that_are_mapped_as_buildings(void **state)
{
    scene *here = *state;
    add_river(here, 30, 230);
    town_box(here->map, "building=tower height=50", 75, -110, 85, -91);
    town_box(here->map, "building=tower height=50", 175, -110, 185, -91);
    add_crossing(here, "highway=primary", "bridge=yes bridge:structure=suspension layer=1", 10, 250);
    open_scene(here, NULL);

    assert_true(can_walk(here, PATH({1, ROW}, {255, ROW}), 1));
    int water_y = water_y_at(here, 130, -130);
    assert_in_range(highest_block(here, 88, -108, -93) - water_y, 35, 50);
    for (int east = 35; east < 70; east++)
        assert_int_equal(block_at(here, east, -105.5, water_y), BLOCK_WATER);
}

static void a_mapped_pier_stands_where_it_is_mapped(void **state)
{
    scene *here = *state;
    add_river(here, 100, 160);
    add_crossing(here, "highway=primary", "bridge=yes layer=1", 95, 165);
    town_box(here->map, "bridge:support=pier", 128, -104, 132, -97);
    open_scene(here, NULL);

    int water_y = water_y_at(here, 130, -130);
    for (int east = 110; east < 150; east++)
        assert_int_equal(block_at(here, east, ROW, water_y) != BLOCK_WATER, east >= 128 && east < 132);
}

static double hill(double east, double north G_GNUC_UNUSED, int band G_GNUC_UNUSED)
{
    return 20 + fmax(0, 40 - fabs(east - 130) / 2);
}

static int block_light_at(scene *here, column_pos at, int y)
{
    error err;
    chunk_pos middle = chunk_of_column(at);
    light_survey *around[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        g_autoptr(chunk) blocks =
            generator_chunk(here->land.gen, (chunk_pos){middle.x + i % 3 - 1, middle.z + i / 3 - 1}, &err);
        around[i] = light_survey_new(blocks);
    }
    g_autoptr(chunk) lit = generator_chunk(here->land.gen, middle, &err);
    light_chunk(lit, (const light_survey *const *)around);
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        light_survey_free(around[i]);
    return chunk_block_light(lit, at.x & 15, y, at.z & 15);
}

static void a_tunnel_runs_lit_and_level_under_an_untouched_hill(void **state)
{
    scene *here = *state;
    add_crossing(here, "highway=primary", "tunnel=yes layer=-1", 52, 208);
    open_scene(here, hill);

    assert_true(can_walk(here, PATH({1, ROW}, {255, ROW}), 1));
    for (int east = 75; east < 185; east++) {
        int y = floor_at(here, east, ROW, here->ground_y + 3);
        assert_in_range(y, here->ground_y - 2, here->ground_y + 2);
        assert_in_range(air_above(here, east, ROW, y), 4, 6);
        assert_near(landscape_at(&here->land, east, -101).ground_y - here->ground_y,
                    hill(east + 0.5, 0, 0) - 20, 1.5);
        assert_int_not_equal(landscape_at(&here->land, east, -101).tunnel.id.type, OSM_NONE);
    }
    int y = floor_at(here, 128, ROW, here->ground_y + 3);
    for (int east = 126; east < 132; east++)
        assert_true(block_light_at(here, column_at(east, ROW + 3), y + 1) > 0);
    assert_int_equal(block_at(here, 53, ROW, floor_at(here, 53, ROW, SKY)), BLOCK_STONE_BRICKS);
}

static void a_tunnel_under_a_harbour_is_dry_and_below_the_bed(void **state)
{
    scene *here = *state;
    add_river(here, 80, 180);
    add_crossing(here, "highway=primary", "tunnel=yes layer=-1", -40, 300);
    open_scene(here, NULL);

    assert_true(can_walk(here, PATH({-185, ROW}, {445, ROW}), 1));
    for (int east = 85; east < 175; east++) {
        column_report report = landscape_at(&here->land, east, -101);
        assert_int_equal(report.kind, KIND_WATER);
        assert_int_equal(highest_block(here, east, -106, -95), report.ground_y + report.water_depth);
        int y = floor_at(here, east, ROW, SKY);
        assert_in_range(report.ground_y - y, 7, 16);
    }
}

static void a_metro_is_one_sealed_bore_across_layers_with_nothing_above(void **state)
{
    scene *here = *state;
    add_road(here, "railway=subway tunnel=yes layer=-1 level=-1", -300, 90);
    add_road(here, "railway=subway tunnel=yes layer=-3 level=-2", 90, 400);
    town_way(here->map, "railway=subway tunnel=yes layer=-2", PATH({130.5, -10}, {130.5, -200}));
    town_box(here->map, "railway=platform tunnel=yes layer=-1", 10, -98.5, 60, -94);
    town_way(here->map, "highway=steps tunnel=yes level=-1;0", PATH({30, -96}, {30, -80}));
    town_way(here->map, "highway=service", PATH({90, ROW}, {90, -150}));
    open_scene(here, NULL);

    int below = here->ground_y - 2, upper_y = floor_at(here, 130.5, ROW, below);
    assert_true(upper_y - floor_at(here, 130.5, ROW, upper_y - 1) >= 6);
    int y = floor_at(here, -280, ROW, below);
    for (int east = -280; east < 380; east++) {
        int next_y = floor_at(here, east, ROW, y + 1);
        assert_in_range(next_y - y + 1, 0, 2);
        y = next_y;
        assert_int_equal(block_default(block_at(here, east, ROW, y + 1)), BLOCK_RAIL);
        assert_true(air_above(here, east, ROW, y + 1) >= 3);
        assert_int_equal(landscape_at(&here->land, east, -101).ground_y, here->ground_y);
    }
    assert_int_equal(floor_at(here, 40, -96, below), floor_at(here, 40, ROW, below) + 1);
    assert_int_equal(floor_at(here, 30.5, -85, here->ground_y), here->ground_y);
    assert_int_equal(block_at(here, 130.5, -203.5, floor_at(here, 130.5, -199, below) + 2),
                     BLOCK_STONE_BRICKS);
}

static void ways_through_buildings_get_no_cutting(void **state)
{
    scene *here = *state;
    town_box(here->map, "building=yes height=20", 100, -120, 130, -80);
    add_crossing(here, "highway=residential", "tunnel=yes", 99, 131);
    town_way(here->map, "highway=footway", PATH({30.5, -10}, {30.5, -40}));
    town_way(here->map, "highway=footway tunnel=yes layer=-1 level=0", PATH({30.5, -40}, {30.5, -80}));
    town_way(here->map, "highway=footway level=1", PATH({10, -45}, {50, -45}));
    open_scene(here, NULL);
    for (int east = 60; east < 170; east++) {
        assert_int_equal(floor_at(here, east, ROW, here->ground_y + 2), here->ground_y);
        assert_true(air_above(here, east, ROW, here->ground_y) >= 4);
    }
    assert_int_equal(floor_at(here, 30.5, -38, SKY), here->ground_y);
}

static void only_true_tags_and_the_switch_make_structures(void **state)
{
    scene *here = *state;
    add_crossing(here, "highway=primary", "bridge=no tunnel=no layer=-1", 100, 160);
    town_way(here->map, "highway=primary bridge=yes layer=1", PATH({30.5, -20}, {30.5, -200}));
    town_way(here->map, "highway=primary bridge=yes layer=nonsense", PATH({200, -20}, {200, -20}));
    open_scene(here, NULL);
    assert_int_equal(floor_at(here, 130, ROW, SKY), here->ground_y);
    assert_int_equal(landscape_at(&here->land, 130, -101).kind, KIND_ROAD);
    assert_int_equal(landscape_at(&here->land, 30, -101).kind, KIND_BRIDGE);

    here->land.config->city.streets = false;
    landscape_reopen(&here->land);
    assert_int_equal(landscape_at(&here->land, 30, -101).kind, KIND_GROUND);
}

static void a_long_viaduct_has_no_step_whichever_tile_comes_first(void **state)
{
    scene *here = *state;
    for (int east = -3000; east < 3000; east += 75) {
        add_road(here, "highway=motorway bridge=viaduct layer=1", east, east + 75);
        if (east % 225 == 0)
            town_way(here->map, "highway=primary", PATH({east + 20, -60}, {east + 30, -140}));
    }
    open_scene(here, hill);
    column_box west = {{0, 96}, {255, 111}}, east = {{256, 96}, {511, 111}};
    assert_true(can_walk(here, PATH({1, ROW}, {510, ROW}), 1));
    uint64_t first = landscape_hash(&here->land, west), second = landscape_hash(&here->land, east);
    landscape_reopen(&here->land);
    assert_int_equal(landscape_hash(&here->land, east), second);
    assert_int_equal(landscape_hash(&here->land, west), first);
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE(each_stretch_of_a_cut_bridge_has_its_own_level),
        SCENE(a_split_bridge_is_one_smooth_deck_over_open_water),
        SCENE(stacked_roads_clear_each_other_whatever_their_layers),
        SCENE(ways_side_by_side_share_a_deck_with_railings_only_at_its_edges),
        SCENE(a_promenade_between_carriageways_is_fenced),
        SCENE(no_hanger_dangles_over_a_lane),
        SCENE(steps_lead_up_to_a_footbridge_and_the_road_stays_put),
        SCENE(a_tagged_form_rises_over_a_deck_that_stays_open),
        SCENE(a_deck_passes_through_towers_that_are_mapped_as_buildings),
        SCENE(a_mapped_pier_stands_where_it_is_mapped),
        SCENE(a_tunnel_runs_lit_and_level_under_an_untouched_hill),
        SCENE(a_tunnel_under_a_harbour_is_dry_and_below_the_bed),
        SCENE(a_metro_is_one_sealed_bore_across_layers_with_nothing_above),
        SCENE(ways_through_buildings_get_no_cutting),
        SCENE(only_true_tags_and_the_switch_make_structures),
        SCENE(a_long_viaduct_has_no_step_whichever_tile_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
