#include "support/testing.h"

#include "core/hash.h"
#include "server/render/render.h"
#include "server/render/trace.h"

enum { GROUND_Y = 60, TILE = 64 };

typedef block_state block_field(int x, int y, int z);

static chunk *load_field(void *context, chunk_pos pos, error *err G_GNUC_UNUSED)
{
    block_field *field = *(block_field **)context;
    chunk *blocks = chunk_new(pos, (world_height){-1024, 2048});
    chunk_fill_layers(blocks, -1024, 31, BLOCK_STONE);
    for (int i = 0; i < 3 * SECTION_BLOCKS; i++) {
        int x = i % CHUNK_SIZE;
        int z = i / CHUNK_SIZE % CHUNK_SIZE;
        int y = 32 + i / CHUNK_COLUMNS;
        chunk_set(blocks, x, y, z, field(pos.x * CHUNK_SIZE + x, y, pos.z * CHUNK_SIZE + z));
    }
    return blocks;
}

/* A white plain with a red tower, a poppy, and a shallow and a deep pond. */
static block_state yard(int x, int y, int z)
{
    if (x >= -20 && x < -10 && z >= -20 && z < -10 && y <= GROUND_Y + 12)
        return BLOCK_RED_CONCRETE;
    if (x >= 10 && x < 20 && abs(z) > 10 && y <= GROUND_Y && y > GROUND_Y - (z < 0 ? 2 : 20))
        return BLOCK_WATER;
    if (x == -20 && z == 20 && y == GROUND_Y + 1)
        return BLOCK_POPPY;
    return y <= GROUND_Y ? BLOCK_WHITE_CONCRETE : BLOCK_AIR;
}

static block_state rubble(int x, int y, int z)
{
    bool in_hill = y < 36 + (int)(hash_xz(1, floor_div(x, 5), floor_div(z, 3)) % 12);
    return in_hill || (y < 56 && hash_xz(y, x, z) % 150 == 0) ? BLOCK_STONE : BLOCK_AIR;
}

static picture draw_yard(render_view view, int radius, int size, int threads)
{
    block_field *field = yard;
    render_options options = {{{-radius, -radius}, {radius - 1, radius - 1}},
                              view,
                              view == VIEW_ISO ? 315 : 0,
                              .tilt = 8,
                              .size = size};
    pool *workers = pool_new(threads);
    picture image;
    error err;
    assert_ok(render_area(&(chunk_source){load_field, &field, TILE}, workers, &options, &image, &err), err);
    pool_free(workers);
    return image;
}

static void the_top_view_is_a_map_with_shadows_and_depths(void **state G_GNUC_UNUSED)
{
    picture image = draw_yard(VIEW_TOP, 32, 512, 2);
    assert_int_equal(image.width, 512);
    assert_int_equal(image.height, 512);
#define AT(x, z) image.pixels[(int)(((z) + 32) * 8) * 512 + (int)(((x) + 32) * 8)]
    assert_true(AT(-19.9, -19.9).r > 2 * AT(-19.9, -19.9).g);
    assert_true(AT(-20.1, -20.1).g > 180);
    assert_true(AT(-8, -8).g < AT(0, 20).g - 40);
    assert_true(AT(15, 20).b > AT(15, 20).r + 30);
    assert_true(AT(15, -20).g > AT(15, 20).g + 30);
    assert_true(AT(-19.55, 20.45).g < 150);
    assert_true(AT(-19.9, 20.1).g > 180);
#undef AT
    g_free(image.pixels);
}

static void a_tall_world_is_cropped_and_threads_change_nothing(void **state G_GNUC_UNUSED)
{
    picture one = draw_yard(VIEW_ISO, 32, 200, 1);
    picture many = draw_yard(VIEW_ISO, 32, 200, 4);
    assert_int_equal(one.width, 200);
    assert_in_range(one.height, 100, 170);
    assert_memory_equal(one.pixels, many.pixels, sizeof(rgb) * one.width * one.height);
    g_free(one.pixels);
    g_free(many.pixels);
}

static void a_large_area_is_sampled(void **state G_GNUC_UNUSED)
{
    picture image = draw_yard(VIEW_TOP, 80, 32, 2);
    assert_int_equal(image.step, 2);
    assert_int_equal(image.width, 32);
    rgb tower = image.pixels[12 * 32 + 12];
    assert_true(tower.r > 2 * tower.g);
    g_free(image.pixels);
}

static bool is_solid_at(vec3 point, column_box area)
{
    column_pos at = {area.min.x + (int)floorf(point.x), area.min.z + (int)floorf(point.z)};
    return box_contains(area, at) && rubble(at.x, (int)floorf(point.y), at.z) != BLOCK_AIR;
}

static void rays_stop_at_the_first_block(void **state G_GNUC_UNUSED)
{
    const column_box area = {{-37, -21}, {40, 30}};
    block_field *field = rubble;
    pool *workers = pool_new(2);
    error err;
    g_autoptr(scene) view =
        scene_load(&(chunk_source){load_field, &field, TILE}, area, 1, workers, (batch){0}, &err);
    pool_free(workers);
    assert_ok(view, err);

    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        ray line = {{g_rand_double_range(dice, -10, 88), g_rand_double_range(dice, 48, 60),
                     g_rand_double_range(dice, -10, 62)},
                    vec_of_bearing(g_rand_double_range(dice, 0, 360), g_rand_double_range(dice, -40, 20))};
        ray_hit hit;
        if (is_solid_at(line.origin, area))
            continue;
        bool stopped = scene_trace(view, line, 0, &hit);
        for (int step = 0; step * 0.05F < hit.distance - 0.01F; step++) {
            vec3 point = vec_along(line.origin, line.direction, step * 0.05F);
            assert_false(point.y > view->base && is_solid_at(point, area));
        }
        if (stopped) {
            assert_true(is_solid_at(vec_along(hit.point, hit.normal, -0.01F), area));
            assert_false(is_solid_at(vec_along(hit.point, hit.normal, 0.01F), area));
            hits++;
        }
    }
    assert_true(hits > 500);
}

/* Looking north, the tower's right edge is 10.5 blocks to the left and 20.5 ahead. */
static void the_eye_view_is_in_perspective(void **state G_GNUC_UNUSED)
{
    picture image = draw_yard(VIEW_EYE, 32, 320, 2);
    assert_int_equal(image.height, 180);
    const int near_horizon = 100;
    const rgb *row = image.pixels + (size_t)near_horizon * image.width;
    int edge = image.width - 1;
    while (edge > 0 && row[edge].r <= 1.5 * row[edge].g)
        edge--;
    assert_near(edge, 160 - 90 / tan(35 * G_PI / 180) * 10.5 / 20.5, 2);
    assert_true(image.pixels[160].b > image.pixels[160].r + 20);
    assert_true(image.pixels[179 * 320 + 160].r > 180);
    g_free(image.pixels);
}

static bool fills(const look_table *looks, const char *block, int x, int y, int z)
{
    block_state state;
    assert_true(block_parse(block, &state));
    const block_shape *shape = &looks->of[state].shape;
    bool found = shape->count == 0;
    for (const shape_box *box = shape->boxes; box < shape->boxes + shape->count; box++)
        found |= x >= box->min[0] && x < box->max[0] && y >= box->min[1] && y < box->max[1] &&
                 z >= box->min[2] && z < box->max[2];
    return found;
}

static void blocks_have_their_shapes(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *block;
        int filled[3], empty[3];
    } cases[] = {
        {"oak_stairs[facing=east]", {12, 12, 8}, {4, 12, 8}},
        {"oak_stairs[facing=north,shape=outer_right]", {12, 12, 4}, {4, 12, 4}},
        {"oak_stairs[facing=north,shape=inner_left,half=top]", {4, 4, 12}, {12, 4, 12}},
        {"oak_door[facing=east]", {1, 8, 8}, {14, 8, 8}},
        {"oak_door[facing=east,open=true,hinge=left]", {8, 8, 1}, {1, 8, 8}},
        {"oak_fence[west=true]", {1, 13, 8}, {1, 10, 8}},
        {"glass_pane[south=true]", {8, 8, 15}, {8, 8, 1}},
        {"oak_wall_sign[facing=west]", {15, 8, 8}, {15, 1, 8}},
        {"lantern[hanging=true]", {8, 15, 8}, {8, 0, 8}},
        {"chain[axis=x]", {0, 8, 8}, {8, 0, 8}},
        {"rail[shape=ascending_west]", {1, 14, 3}, {14, 14, 3}},
    };
    g_autofree look_table *looks = look_table_new(false);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const int *filled = cases[i].filled, *empty = cases[i].empty;
        if (!fills(looks, cases[i].block, filled[0], filled[1], filled[2]) ||
            fills(looks, cases[i].block, empty[0], empty[1], empty[2]))
            fail_msg("%s", cases[i].block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_view_is_a_map_with_shadows_and_depths),
        cmocka_unit_test(the_eye_view_is_in_perspective),
        cmocka_unit_test(a_tall_world_is_cropped_and_threads_change_nothing),
        cmocka_unit_test(blocks_have_their_shapes),
        cmocka_unit_test(a_large_area_is_sampled),
        cmocka_unit_test(rays_stop_at_the_first_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
