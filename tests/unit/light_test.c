#include "core/light.h"
#include "support/chunks.h"
#include "support/testing.h"

/* 5 x 5 chunks, so that the reference also sees what lies beyond a neighbourhood. */
enum { SIDE = 5, WIDTH = SIDE * CHUNK_SIZE, HEIGHT = 80, MIN_Y = -32, CELLS = WIDTH * WIDTH * HEIGHT };

typedef struct {
    chunk *chunks[SIDE][SIDE];
} scene;

static scene scene_new(void)
{
    scene made;
    for (int i = 0; i < SIDE * SIDE; i++)
        made.chunks[i / SIDE][i % SIDE] =
            chunk_new((chunk_pos){i % SIDE, i / SIDE}, (world_height){MIN_Y, HEIGHT});
    return made;
}

static void scene_free(scene *view)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        chunk_free(view->chunks[i / SIDE][i % SIDE]);
}

static chunk *chunk_at(const scene *view, block_pos at)
{
    return view->chunks[at.z / CHUNK_SIZE][at.x / CHUNK_SIZE];
}

static void fill(scene *view, block_pos min, block_pos max, const char *name)
{
    block_state state;
    assert_true(block_parse(name, &state));
    for (block_pos at = min; at.z <= MIN(max.z, WIDTH - 1); at.z++) {
        for (at.x = min.x; at.x <= MIN(max.x, WIDTH - 1); at.x++)
            chunk_fill_column(chunk_at(view, at), at.x & 15, at.z & 15, min.y, max.y, state);
    }
}

static void fill_layers(scene *view, int from_y, int to_y, block_state state)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        chunk_fill_layers(view->chunks[i / SIDE][i % SIDE], from_y, to_y, state);
}

/* Lights the inner 3 x 3 chunks from one survey of each. */
static void light_scene(scene *view)
{
    light_survey *surveys[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        surveys[i / SIDE][i % SIDE] = light_survey_new(view->chunks[i / SIDE][i % SIDE]);
    for (int inner = 0; inner < NEIGHBOURHOOD; inner++) {
        chunk_pos centre = chunk_neighbour((chunk_pos){2, 2}, inner);
        const light_survey *around[NEIGHBOURHOOD];
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            around[i] = surveys[chunk_neighbour(centre, i).z][chunk_neighbour(centre, i).x];
        light_chunk(view->chunks[centre.z][centre.x], around);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        light_survey_free(surveys[i / SIDE][i % SIDE]);
}

static int sky_at(const scene *view, block_pos at)
{
    return chunk_sky_light(chunk_at(view, at), at.x & 15, at.y, at.z & 15);
}

static int lamp_at(const scene *view, block_pos at)
{
    return chunk_block_light(chunk_at(view, at), at.x & 15, at.y, at.z & 15);
}

static block_traits traits_at(const scene *view, block_pos at)
{
    return block_traits_of[chunk_get(chunk_at(view, at), at.x & 15, at.y, at.z & 15)];
}

static int cell_of(block_pos at)
{
    return ((at.y - MIN_Y) * WIDTH + at.z) * WIDTH + at.x;
}

static block_pos place_of(int cell)
{
    return (block_pos){cell % WIDTH, cell / (WIDTH * WIDTH) + MIN_Y, cell / WIDTH % WIDTH};
}

/* The game's rule, block by block. Sky light starts in one more layer, above the world. */
static uint8_t *reference_light(const scene *view, bool sky)
{
    uint8_t *levels = g_malloc0(CELLS + WIDTH * WIDTH);
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(int));
    for (int cell = 0; cell < CELLS + WIDTH * WIDTH; cell++) {
        levels[cell] = sky ? (cell >= CELLS) * FULL_LIGHT : traits_at(view, place_of(cell)).emission;
        if (levels[cell] > 0)
            g_array_append_val(queue, cell);
    }
    for (guint next = 0; next < queue->len; next++) {
        block_pos from = place_of(g_array_index(queue, int, next));
        int level = levels[cell_of(from)];
        for (face side = 0; side < FACE_COUNT; side++) {
            block_pos to = block_beside(from, side);
            if (MIN(to.x, to.z) < 0 || MAX(to.x, to.z) >= WIDTH || to.y < MIN_Y || to.y >= MIN_Y + HEIGHT)
                continue;
            block_traits entered = traits_at(view, to);
            bool falls_freely = sky && side == FACE_DOWN && level == FULL_LIGHT && entered.opacity == 0;
            int arriving = falls_freely ? level : level - MAX(entered.opacity, 1), cell = cell_of(to);
            if (arriving <= levels[cell] || traits_at(view, from).sealed_faces >> side & 1 ||
                entered.sealed_faces >> face_opposite(side) & 1)
                continue;
            levels[cell] = (uint8_t)arriving;
            g_array_append_val(queue, cell);
        }
    }
    return levels;
}

static scene random_scene(GRand *random, int kinds)
{
    static const char *const blocks[] = {"stone",
                                         "air",
                                         "stone",
                                         "water",
                                         "oak_leaves",
                                         "glass",
                                         "air",
                                         "glowstone",
                                         "torch",
                                         "magma_block",
                                         "redstone_torch",
                                         "oak_slab[type=bottom]",
                                         "oak_slab[type=top]",
                                         "oak_stairs[facing=east]",
                                         "oak_stairs[facing=west,half=top]",
                                         "oak_stairs[facing=north]",
                                         "oak_stairs[facing=south,shape=inner_left,waterlogged=true]"};
    static const block_state strata[] = {BLOCK_STONE, BLOCK_WATER, BLOCK_AIR, BLOCK_LAVA};
    scene view = scene_new();
    fill_layers(&view, MIN_Y, MIN_Y + g_rand_int_range(random, 0, 40),
                strata[g_rand_int_range(random, 0, 4)]);
    for (int boxes = g_rand_int_range(random, 5, 300); boxes > 0; boxes--) {
        block_pos min = place_of(g_rand_int_range(random, 0, CELLS));
        int size = 1 << g_rand_int_range(random, 0, 7);
        block_pos max = {min.x + g_rand_int_range(random, 0, size),
                         min.y + g_rand_int_range(random, 0, size) / 3,
                         min.z + g_rand_int_range(random, 0, size)};
        fill(&view, min, max, blocks[g_rand_int_range(random, 0, MIN(kinds, (int)G_N_ELEMENTS(blocks)))]);
    }
    return view;
}

static void agrees_with_a_flood_fill_on_random_scenes(void **state G_GNUC_UNUSED)
{
    for (int seed = 0; seed < 14; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        scene view = random_scene(random, 3 + 2 * seed);
        light_scene(&view);
        g_autofree uint8_t *sky = reference_light(&view, true), *lamps = reference_light(&view, false);
        for (int cell = 0; cell < CELLS; cell++) {
            block_pos at = place_of(cell);
            bool is_inner = MIN(at.x, at.z) >= CHUNK_SIZE && MAX(at.x, at.z) < WIDTH - CHUNK_SIZE;
            if (is_inner && (sky_at(&view, at) != sky[cell] || lamp_at(&view, at) != lamps[cell]))
                fail_msg("seed %d at %d %d %d: sky %d for %d, lamps %d for %d", seed, at.x, at.y, at.z,
                         sky_at(&view, at), sky[cell], lamp_at(&view, at), lamps[cell]);
        }
        scene_free(&view);
    }
}

static void fades_by_one_under_a_roof_across_a_chunk_edge(void **state G_GNUC_UNUSED)
{
    scene view = scene_new();
    fill_layers(&view, MIN_Y, 0, BLOCK_STONE);
    fill(&view, (block_pos){28, 4, 0}, (block_pos){WIDTH, 4, WIDTH}, "stone");
    fill(&view, (block_pos){47, 1, 47}, (block_pos){47, 1, 47}, "torch");
    light_scene(&view);
    for (int x = 27; x < 48; x++)
        assert_int_equal(sky_at(&view, (block_pos){x, 1, 40}), MAX(15 - (x - 27), 0));
    assert_int_equal(lamp_at(&view, (block_pos){47, 1, 47}), 14);
    assert_int_equal(lamp_at(&view, (block_pos){50, 2, 49}), 8);
    assert_int_equal(lamp_at(&view, (block_pos){47, 5, 47}), 0);
    scene_free(&view);
}

static void needs_no_arrays_in_rock_deep_water_or_open_air(void **state G_GNUC_UNUSED)
{
    scene view = scene_new();
    fill_layers(&view, MIN_Y, -17, BLOCK_STONE);
    fill_layers(&view, -16, 15, BLOCK_WATER);
    light_scene(&view);
    assert_int_equal(sky_at(&view, (block_pos){40, 15, 40}), 14);
    assert_int_equal(sky_at(&view, (block_pos){40, 2, 40}), 1);
    for (int i = 0; i < HEIGHT / CHUNK_SIZE; i++) {
        const section *part = &view.chunks[2][2]->sections[i];
        assert_int_equal(part->sky_light != NULL, i == 2);
        assert_int_equal(part->sky_fill, i > 2 ? 15 : 0);
        assert_null(part->block_light);
    }
    scene_free(&view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_flood_fill_on_random_scenes),
        cmocka_unit_test(fades_by_one_under_a_roof_across_a_chunk_edge),
        cmocka_unit_test(needs_no_arrays_in_rock_deep_water_or_open_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
