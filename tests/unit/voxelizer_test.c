#include "gen/models/voxelize/facade.h"
#include "support/model_files.h"

enum { REACH = 14, SIDE = 2 * REACH + 1 };

static surface *walk(const mesh *shape, transform to_grid)
{
    error err;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(texture_store) textures = texture_store_new(warnings);
    surface *found = surface_walk(shape, &to_grid, textures, &err);
    assert_ok(found, err);
    return found;
}

static void add_quad(mesh *shape, uint32_t material_number, const vec3 at[4])
{
    vertex corners[] = {{at[0], 0, 0}, {at[1], 1, 0}, {at[2], 1, 1}, {at[3], 0, 1}};
    triangle halves[] = {{{corners[0], corners[1], corners[2]}, material_number},
                         {{corners[0], corners[2], corners[3]}, material_number}};
    g_array_append_vals(shape->triangles, halves, 2);
}

/* A lumpy ball around the origin. Uneven angles make slivers; `step` rounds corners onto the grid's planes.
 */
static mesh *random_ball(GRand *dice, double step)
{
    enum { RINGS = 9, SECTORS = 12 };
    vec3 points[RINGS][SECTORS];
    for (int ring = 0; ring < RINGS; ring++) {
        for (int sector = 0; sector < SECTORS; sector++) {
            bool pole = ring == 0 || ring == RINGS - 1;
            double radius = pole ? 8 : g_rand_double_range(dice, 6, REACH - 3),
                   polar = ring * M_PI / (RINGS - 1);
            double turn = (sector + (g_rand_boolean(dice) ? 0.9999 : 0)) * 2 * M_PI / SECTORS,
                   out = pole ? 0 : radius * sin(polar);
            points[ring][sector] =
                (vec3){round(out * cos(turn) / step) * step, round(out * sin(turn) / step) * step,
                       round(radius * cos(polar) / step) * step};
        }
    }
    mesh *shape = mesh_new();
    mesh_add_material(shape, plain_material);
    for (int ring = 1; ring < RINGS; ring++) {
        for (int sector = 0, next = 1; sector < SECTORS; sector++, next = (sector + 1) % SECTORS)
            add_quad(shape, 0,
                     (vec3[]){points[ring - 1][sector], points[ring - 1][next], points[ring][next],
                              points[ring][sector]});
    }
    return shape;
}

/* Floods from the origin through faces, edges and corners. */
static bool leaks(const surface *found)
{
    g_autofree bool *seen = g_new0(bool, SIDE *SIDE *SIDE);
    g_autofree block_pos *queue = g_new0(block_pos, SIDE * SIDE * SIDE + 1);
    assert_true(surface_find(found, 0, 0, 0) < 0);
    for (int next = 0, count = 1; next < count; next++) {
        for (int step = 0; step < 27; step++) {
            block_pos at = {queue[next].x + step % 3 - 1, queue[next].y + step / 3 % 3 - 1,
                            queue[next].z + step / 9 - 1};
            if (MAX(MAX(abs(at.x), abs(at.y)), abs(at.z)) > REACH)
                return true;
            bool *mark = &seen[((at.x + REACH) * SIDE + at.y + REACH) * SIDE + at.z + REACH];
            if (!*mark && surface_find(found, at.x, at.y, at.z) < 0)
                queue[count++] = at;
            *mark = true;
        }
    }
    return false;
}

static void closed_meshes_leave_no_gap(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 1; seed <= 150; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        bool on_grid = seed % 3 == 0;
        g_autoptr(mesh) ball = random_ball(dice, on_grid ? 1 : 1e-9);
        transform turn =
            transform_turn((vec3){g_rand_double(dice), g_rand_double(dice), 1}, on_grid ? 0 : seed * 7);
        g_autoptr(surface) closed = walk(ball, turn);
        if (leaks(closed))
            fail_msg("the ball of seed %u leaks", seed);
        g_array_set_size(ball->triangles, ball->triangles->len * 3 / 4);
        g_autoptr(surface) opened = walk(ball, turn);
        assert_true(leaks(opened));
    }
}

static void only_the_surface_is_visited(void **state G_GNUC_UNUSED)
{
    /* A sliver across a box of 10^12 voxels. A line passes through one more voxel than it crosses planes. */
    g_autoptr(mesh) shape = mesh_new();
    mesh_add_material(shape, plain_material);
    vertex from = {.at = {0.5, 0.25, 0.125}}, to = {.at = {10000.5, 10000.25, 10000.125}};
    triangle sliver = {{from, to, to}, 0};
    g_array_append_val(shape->triangles, sliver);
    g_autoptr(surface) found = walk(shape, transform_identity());
    assert_int_equal(surface_count(found), 30001);
}

/* A square wall in the plane z = 0.5, just within `side` voxels. */
static void add_wall(mesh *shape, material look, double side)
{
    side -= 0.001;
    add_quad(shape, mesh_add_material(shape, look),
             (vec3[]){{0, 0, 0.5}, {side, 0, 0.5}, {side, side, 0.5}, {0, side, 0.5}});
}

static surface *pictured_wall(int pixels, const uint8_t *rgba, int side)
{
    g_autoptr(GBytes) image = png_bytes(pixels, pixels, rgba);
    g_autoptr(mesh) shape = mesh_new();
    add_wall(shape, (material){.colour = {0, 0, 255}, .opacity = 1}, side); /* the plain back of the face */
    add_wall(shape, (material){.opacity = 1, .image = image, .image_hash = 1}, side);
    return walk(shape, transform_identity());
}

static const surface_voxel *voxel_at(const surface *found, int x, int y)
{
    ptrdiff_t index = surface_find(found, x, y, 0);
    assert_true(index >= 0);
    return surface_at(found, (size_t)index);
}

static void textures_are_averaged_and_upright(void **state G_GNUC_UNUSED)
{
    enum { PIXELS = 64 };
    uint8_t rgba[PIXELS][PIXELS][4];
    for (int y = 0; y < PIXELS; y++) {
        for (int x = 0; x < PIXELS; x++)
            memcpy(rgba[y][x],
                   (uint8_t[]){(x + y) % 2 * 200, y < PIXELS / 2 ? 255 : 0, x < PIXELS / 2 ? 0 : 80, 255}, 4);
    }
    g_autoptr(surface) found = pictured_wall(PIXELS, rgba[0][0], 4);
    assert_int_equal(surface_count(found), 16);
    assert_memory_equal(&voxel_at(found, 0, 3)->colour, (&(rgb){100, 255, 0}), sizeof(rgb));
    assert_memory_equal(&voxel_at(found, 3, 0)->colour, (&(rgb){100, 0, 80}), sizeof(rgb));
}

static void alpha_makes_glass_or_holes(void **state G_GNUC_UNUSED)
{
    for (int alpha = 0; alpha <= 128; alpha += 128) {
        const uint8_t rgba[] = {90, 90, 90, 255, 90, 90, 90, alpha};
        g_autoptr(GBytes) image = png_bytes(2, 1, rgba);
        g_autoptr(mesh) shape = mesh_new();
        add_wall(shape, (material){.opacity = 1, .image = image, .image_hash = 1}, 4);
        g_autoptr(surface) found = walk(shape, transform_identity());
        assert_int_equal(surface_count(found), alpha ? 16 : 8);
        assert_false(voxel_at(found, 0, 0)->glass);
        assert_true(!alpha || voxel_at(found, 3, 0)->glass);
    }
}

static void plain_colours_find_their_blocks(void **state G_GNUC_UNUSED)
{
    static const struct {
        material look;
        const char *block;
    } cases[] = {
        {{.colour = {150, 97, 83}, .opacity = 1}, "bricks"},
        {{.colour = {5, 5, 5}, .opacity = 1}, "black_concrete"},
        {{.colour = {110, 160, 220}, .opacity = 0.5F}, "light_blue_stained_glass"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mesh) shape = mesh_new();
        add_wall(shape, cases[i].look, 3);
        g_autoptr(surface) found = walk(shape, transform_identity());
        g_autoptr(voxels) blocks = facade_blocks(found);
        assert_int_equal(blocks->run_count, 3);
        assert_string_equal(block_name(blocks->runs[0].block), cases[i].block);
    }
}

static void a_noisy_wall_is_calm_and_keeps_its_windows(void **state G_GNUC_UNUSED)
{
    enum { PIXELS = 32, NOISE = 8 };
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    uint8_t rgba[PIXELS][PIXELS][4];
    for (int i = 0; i < PIXELS * PIXELS; i++) {
        bool window = i % 4 == 1 && i / PIXELS % 4 == 1;
        int shade = g_rand_int_range(dice, -NOISE, NOISE + 1);
        for (int c = 0; c < 4; c++)
            rgba[i / PIXELS][i % PIXELS][c] = c == 3 ? 255
                                                     : (window ? 45 : 150 - c * 15) + shade +
                                                           g_rand_int_range(dice, -NOISE / 2, NOISE / 2 + 1);
    }
    g_autoptr(surface) found = pictured_wall(PIXELS, rgba[0][0], PIXELS);
    g_autoptr(voxels) blocks = facade_blocks(found);
    g_autofree int *counts = g_new0(int, BLOCK_STATE_COUNT);
    int commonest = 0, dark = 0;
    for (size_t i = 0; i < blocks->run_count; i++) {
        voxel_run run = blocks->runs[i];
        counts[run.block] += run.length;
        commonest = MAX(commonest, counts[run.block]);
        dark += block_side_colour(run.block).g < 70 ? run.length : 0;
    }
    assert_int_equal(dark, PIXELS * PIXELS / 16);
    assert_true(commonest > (PIXELS * PIXELS - dark) * 95 / 100);
}

static void building_blocks_stay_as_they_are(void **state G_GNUC_UNUSED)
{
    const char *unstable = "^(red_)?sand$|gravel|powder|^(.*_)?ice$|snow|coral|leaves|^(exposed_|weathered_)?"
                           "(cut_)?copper|magma";
    for (size_t i = 0; i < building_block_count; i++) {
        block_state block = building_blocks[i].block;
        assert_true(block_is(block, BLOCK_IS_CUBE));
        assert_int_equal(block_traits_of[block].emission, 0);
        assert_int_equal(block_traits_of[block].opacity == 0, building_blocks[i].glass);
        assert_false(g_regex_match_simple(unstable, block_name(block), 0, 0));
    }
}

static void only_plain_images_are_decoded(void **state G_GNUC_UNUSED)
{
    error err;
    const char *virtual_raster =
        "<VRTDataset rasterXSize='1' rasterYSize='1'><VRTRasterBand band='1'/></VRTDataset>";
    g_autoptr(GBytes) xml = g_bytes_new_static(virtual_raster, strlen(virtual_raster));
    g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);
    assert_null(texture_decode(empty, &(double){0}, &err));
    assert_null(texture_decode(xml, &(double){0}, &err));
    assert_contains(err.message, "not a JPEG");

    enum { WIDE = 16385 };
    g_autofree uint8_t *pixels = g_malloc0((size_t)WIDE * 4);
    g_autoptr(GBytes) wide = png_bytes(WIDE, 1, pixels), whole = png_bytes(64, 64, pixels);
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) - 30);
    assert_null(texture_decode(wide, &(double){0}, &err));
    assert_contains(err.message, "limit is 16384");
    assert_null(texture_decode(cut, &(double){0}, &err));
    assert_contains(err.message, "damaged");
    assert_null(texture_decode(whole, &(double){4000}, &err));
    assert_contains(err.message, "4000 megapixels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_meshes_leave_no_gap),
        cmocka_unit_test(only_the_surface_is_visited),
        cmocka_unit_test(textures_are_averaged_and_upright),
        cmocka_unit_test(alpha_makes_glass_or_holes),
        cmocka_unit_test(plain_colours_find_their_blocks),
        cmocka_unit_test(a_noisy_wall_is_calm_and_keeps_its_windows),
        cmocka_unit_test(building_blocks_stay_as_they_are),
        cmocka_unit_test(only_plain_images_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
