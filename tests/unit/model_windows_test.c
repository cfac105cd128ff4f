/* Windows found in pictures of walls, judged by the blocks that come out. Precision is the share of glass
 * blocks that lie at a window, and recall the share of windows that have a glass block. */
#include <cpl_vsi.h>

#include "gen/models/voxelize/voxelize.h"
#include "support/model_files.h"

/* In metres from the wall's lower left corner. */
typedef struct {
    double left, bottom, right, top;
} opening;

typedef struct {
    int glass, right_glass, windows, found_windows;
    int most_wall_blocks;
} score;

static void add_quad(mesh *shape, material look, double turn, opening place, double depth)
{
    const double places[4][2] = {{place.left, place.bottom},
                                 {place.right, place.bottom},
                                 {place.right, place.top},
                                 {place.left, place.top}};
    vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (vertex){{places[i][0] * cos(turn), places[i][1], places[i][0] * sin(turn) + depth},
                              (float)(i == 1 || i == 2),
                              (float)(i >= 2)};
    uint32_t number = mesh_add_material(shape, look);
    triangle halves[] = {{{corners[0], corners[1], corners[2]}, number},
                         {{corners[0], corners[2], corners[3]}, number}};
    g_array_append_vals(shape->triangles, halves, 2);
}

static voxels *blocks_of(const mesh *shape)
{
    error err;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(texture_store) textures = texture_store_new(warnings);
    transform same = transform_identity();
    voxels *blocks =
        model_voxelize(shape, &(object_facts){.kind = OBJECT_BUILDING}, &same, 1, textures, &err);
    assert_ok(blocks, err);
    assert_int_equal(warnings->len, 0);
    return blocks;
}

static bool is_glass(block_state block)
{
    return g_str_has_suffix(block_name(block), "glass");
}

static voxels *pictured_wall(GBytes *image, double width, double height, double turn)
{
    g_autoptr(mesh) shape = mesh_new();
    add_quad(shape, (material){.opacity = 1, .image = image, .image_hash = 1}, turn,
             (opening){0, 0, width, height}, 0.5);
    return blocks_of(shape);
}

static void judge(const voxels *blocks, double turn, const GArray *windows, score *sum)
{
    const double slack = 0.5;
    g_autofree bool *is_found = g_new0(bool, windows->len + 1);
    g_autoptr(GHashTable) wall_blocks = g_hash_table_new(NULL, NULL);
    for (const voxel_run *run = blocks->runs; run < blocks->runs + blocks->run_count; run++) {
        double along = (run->x + 0.5) * cos(turn) + run->z * sin(turn);
        if (!is_glass(run->block))
            g_hash_table_add(wall_blocks, GINT_TO_POINTER(run->block));
        for (int y = run->y; y < run->y + run->length && is_glass(run->block); y++) {
            bool is_right = false;
            for (guint i = 0; i < windows->len; i++) {
                opening own = g_array_index(windows, opening, i);
                bool is_at = along > own.left - slack && along < own.right + slack &&
                             y + 0.5 > own.bottom - slack && y + 0.5 < own.top + slack;
                is_right |= is_at;
                is_found[i] |= is_at;
            }
            sum->glass++;
            sum->right_glass += is_right;
        }
    }
    sum->windows += (int)windows->len;
    for (guint i = 0; i < windows->len; i++)
        sum->found_windows += is_found[i];
    sum->most_wall_blocks = MAX(sum->most_wall_blocks, (int)g_hash_table_size(wall_blocks));
}

static void expect(const char *what, score sum, double precision, double recall)
{
    print_message("%s: precision %.3f of %d blocks, recall %.3f of %d windows\n", what,
                  (double)sum.right_glass / sum.glass, sum.glass, (double)sum.found_windows / sum.windows,
                  sum.windows);
    assert_true(sum.right_glass >= precision * sum.glass);
    assert_true(sum.found_windows >= recall * sum.windows);
    assert_in_range(sum.most_wall_blocks, 1, 3);
}

enum {
    WIDTH_M = 24,
    HEIGHT_M = 15,
    PIXELS_PER_M = 8,
    WIDE = WIDTH_M * PIXELS_PER_M,
    HIGH = HEIGHT_M * PIXELS_PER_M
};

typedef struct {
    float pixels[HIGH][WIDE][3];
} canvas;

/* Without a colour, it darkens what is there. */
static void paint(canvas *sheet, opening place, const rgb *colour, double shade)
{
    for (int y = MAX((int)(place.bottom * PIXELS_PER_M), 0); y < MIN(place.top * PIXELS_PER_M, HIGH); y++) {
        for (int x = MAX((int)(place.left * PIXELS_PER_M), 0); x < MIN(place.right * PIXELS_PER_M, WIDE);
             x++) {
            float *pixel = sheet->pixels[HIGH - 1 - y][x];
            for (int c = 0; c < 3; c++)
                pixel[c] = (float)shade *
                           (colour ? (float)(uint8_t[]){colour->r, colour->g, colour->b}[c] : pixel[c]);
        }
    }
}

static void paint_windows(canvas *sheet, GRand *dice, GArray *windows)
{
    static const rgb glasses[] = {{40, 45, 55}, {70, 95, 120}, {25, 25, 25}, {130, 165, 200}},
                     white = {235, 235, 230};
    const rgb *glass = &glasses[g_rand_int_range(dice, 0, G_N_ELEMENTS(glasses))];
    double width = g_rand_double_range(dice, 0.9, 2.2), pitch = width + g_rand_double_range(dice, 1, 2.2);
    double height = g_rand_double_range(dice, 1.2, 2.1), storey = g_rand_double_range(dice, 2.9, 3.8);
    bool has_frames = g_rand_boolean(dice);
    for (int floor = 0; 1 + floor * storey + height < HEIGHT_M - 0.5; floor++) {
        for (int bay = 0; 1 + bay * pitch + width < WIDTH_M - 0.5; bay++) {
            double x = 1 + bay * pitch, y = 1 + floor * storey;
            opening own = {x, y, x + width, y + height};
            if (g_rand_double(dice) < 0.08)
                continue;
            g_array_append_val(windows, own);
            if (has_frames)
                paint(sheet, (opening){x - 0.12, y - 0.12, own.right + 0.12, own.top + 0.12}, &white, 1);
            paint(sheet, own, glass, g_rand_double_range(dice, 0.75, 1.2));
            if (has_frames)
                paint(sheet, (opening){x + width / 2, y, x + width / 2 + 0.01, own.top}, &white, 1);
            if (g_rand_double(dice) < 0.15)
                paint(sheet, (opening){x, y + 0.6 * height, own.right, own.top}, &white, 0.8); /* a blind */
        }
    }
}

/* With grain, a stain, a pipe, a cornice's shadow and a neighbour's. `windows` may be NULL for a blank wall.
 */
static GBytes *made_up_facade(GRand *dice, GArray *windows)
{
    static const rgb walls[] = {{150, 85, 70},   {215, 205, 180}, {160, 160, 158},
                                {235, 232, 225}, {110, 75, 60},   {200, 170, 110}};
    g_autofree canvas *sheet = g_new0(canvas, 1);
    paint(sheet, (opening){0, 0, WIDTH_M, HEIGHT_M}, &walls[g_rand_int_range(dice, 0, G_N_ELEMENTS(walls))],
          1);
    if (windows)
        paint_windows(sheet, dice, windows);
    double pipe = g_rand_double_range(dice, 1, WIDTH_M), stain = g_rand_double_range(dice, 1, WIDTH_M - 3);
    paint(sheet, (opening){pipe, 0, pipe + 0.15, HEIGHT_M}, NULL, 0.5);
    paint(sheet, (opening){stain, 0, stain + 2.5, 2}, NULL, 0.8);
    paint(sheet, (opening){0, HEIGHT_M - 0.6, WIDTH_M, HEIGHT_M - 0.2}, NULL, 0.55);
    paint(sheet,
          (opening){0, 0, g_rand_double_range(dice, 0, WIDTH_M), g_rand_double_range(dice, 0, HEIGHT_M)},
          NULL, 0.65);
    g_autofree uint8_t *rgba = g_malloc((size_t)WIDE * HIGH * 4);
    for (int i = 0; i < WIDE * HIGH; i++) {
        float grain = (float)g_rand_int_range(dice, -14, 15);
        for (int c = 0; c < 4; c++)
            rgba[4 * i + c] =
                c == 3 ? 255 : (uint8_t)CLAMP(sheet->pixels[i / WIDE][i % WIDE][c] + grain, 0, 255);
    }
    return png_bytes(WIDE, HIGH, rgba);
}

static void generated_facades(void **state G_GNUC_UNUSED)
{
    score sum = {0};
    for (guint32 seed = 1; seed <= 48; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(opening));
        g_autoptr(GBytes) image = made_up_facade(dice, seed % 6 ? windows : NULL);
        double turn = seed % 2 ? 0 : g_rand_double_range(dice, 0, 2 * G_PI);
        g_autoptr(voxels) blocks = pictured_wall(image, WIDTH_M, HEIGHT_M, turn);
        judge(blocks, turn, windows, &sum);
    }
    expect("generated", sum, 0.97, 0.97);
}

enum { LABEL_SIDE = 396, MOST_LABELS = 32 };

/* Model-labelled: a language model marked these by looking at each picture, stretched to a square of
 * LABEL_SIDE, and guessed its size in metres. Labels are left, top, right and bottom. */
static const struct {
    const char *file, *entry;
    double width_m, height_m;
    short labels[MOST_LABELS][4];
} photographs[] = {
    // clang-format off
    {"citygml/berlin_reichstag.zip", "Reichstag/3890_5819_appearance/ost_west.jpg", 51, 35,
     {{19, 156, 33, 198}, {64, 156, 78, 198}, {110, 156, 124, 198}, {278, 156, 292, 198}, {322, 156, 336, 198},
      {364, 156, 378, 198}, {19, 223, 33, 257}, {64, 223, 78, 257}, {110, 223, 124, 257}, {278, 223, 292, 257},
      {322, 223, 336, 257}, {365, 223, 379, 257}, {19, 277, 33, 318}, {64, 277, 78, 318}, {110, 277, 124, 318},
      {278, 277, 292, 318}, {322, 277, 336, 318}, {365, 277, 379, 318}, {180, 125, 224, 195}, {186, 228, 219, 394},
      {16, 354, 31, 393}, {62, 354, 77, 393}, {108, 354, 123, 393}, {281, 350, 296, 390}, {326, 350, 341, 390},
      {369, 350, 384, 390}}},
    {"citygml/berlin_reichstag.zip", "Reichstag/3890_5819_appearance/seite.jpg", 79, 25,
     {{8, 101, 18, 160}, {35, 103, 45, 162}, {62, 105, 72, 164}, {89, 107, 99, 166}, {116, 109, 126, 168},
      {146, 112, 156, 172}, {173, 114, 183, 174}, {200, 116, 210, 176}, {227, 118, 237, 178}, {254, 120, 264, 180},
      {285, 123, 295, 183}, {312, 125, 322, 185}, {339, 127, 349, 187}, {366, 129, 376, 189}, {6, 208, 20, 325},
      {33, 212, 47, 330}, {59, 215, 73, 333}, {86, 217, 100, 335}, {112, 220, 126, 337}, {144, 222, 158, 340},
      {170, 225, 184, 342}, {197, 227, 211, 344}, {224, 230, 238, 346}, {251, 232, 265, 348}, {283, 234, 297, 352},
      {309, 237, 323, 354}, {336, 240, 350, 356}, {363, 242, 377, 358}}},
    {"collada/macky/CU-Macky-East-WingnoCulling.jpg", NULL, 21, 13,
     {{36, 80, 76, 162}, {131, 78, 171, 162}, {226, 78, 266, 162}, {319, 78, 359, 162}, {35, 224, 77, 311},
      {224, 224, 266, 311}, {319, 224, 361, 311}, {36, 340, 76, 363}, {319, 340, 360, 363}, {134, 235, 168, 285}}},
    {"collada/macky/CU-Macky-EastnoCulling.jpg", NULL, 45, 21,
     {{19, 85, 43, 146}, {62, 85, 86, 146}, {107, 85, 131, 227}, {151, 85, 175, 227}, {196, 85, 220, 227},
      {241, 85, 263, 127}, {284, 85, 307, 127}, {328, 85, 351, 127}, {368, 85, 390, 127}, {239, 254, 264, 280},
      {283, 254, 308, 280}, {369, 254, 394, 280}, {239, 318, 264, 340}, {282, 318, 307, 340}}},
    {"collada/macky/CU-Macky-NorthnoCulling.jpg", NULL, 19, 25,
     {{80, 137, 104, 167}, {188, 137, 212, 167}, {294, 137, 318, 167}, {363, 343, 381, 360}}},
    {"kmz/nyc_un_headquarters.kmz", "images/_08.jpg", 14, 9,
     {{0, 25, 14, 96}, {63, 25, 100, 96}, {198, 22, 240, 96}, {283, 22, 326, 96}, {370, 22, 396, 96},
      {16, 137, 116, 310}, {148, 137, 376, 310}}},
    {"kmz/nyc_un_headquarters.kmz", "images/_02.jpg", 22, 120, {{0}}},
    // clang-format on
};

static void real_photographs(void **state G_GNUC_UNUSED)
{
    score sum = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(photographs); i++) {
        const char *path = shared_data(kept_text("models/%s", photographs[i].file));
        GByte *bytes;
        vsi_l_offset size;
        path = photographs[i].entry ? kept_text("/vsizip/{%s}/%s", path, photographs[i].entry) : path;
        assert_true(VSIIngestFile(NULL, path, &bytes, &size, -1));
        g_autoptr(GBytes) image = g_bytes_new_with_free_func(bytes, size, VSIFree, bytes);
        g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(opening));
        double across = photographs[i].width_m / LABEL_SIDE, up = photographs[i].height_m / LABEL_SIDE;
        for (const short(*label)[4] = photographs[i].labels; (*label)[2] > 0; label++)
            g_array_append_vals(windows,
                                (&(opening){(*label)[0] * across, (LABEL_SIDE - (*label)[3]) * up,
                                            (*label)[2] * across, (LABEL_SIDE - (*label)[1]) * up}),
                                1);
        g_autoptr(voxels) blocks = pictured_wall(image, photographs[i].width_m, photographs[i].height_m, 0);
        judge(blocks, 0, windows, &sum);
    }
    expect("model-labelled", sum, 0.85, 0.8);
}

/* A pane of a square metre, across the corners of four blocks and set back behind the wall's own. */
static void named_and_clear_panes_become_glass(void **state G_GNUC_UNUSED)
{
    const material wall = {.colour = {150, 97, 83}, .opacity = 1, .role = MESH_WALL};
    const material panes[] = {{.opacity = 1, .role = MESH_WINDOW, .unstated = true},
                              {.colour = {110, 160, 220}, .opacity = 0.4F}};
    const opening around[] = {{0, 0, 2.45, 6}, {3.45, 0, 6, 6}, {2.45, 0, 3.45, 2.45}, {2.45, 3.45, 3.45, 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(panes); i++) {
        g_autoptr(mesh) shape = mesh_new();
        for (size_t k = 0; k < G_N_ELEMENTS(around); k++)
            add_quad(shape, wall, 0, around[k], 0.9);
        add_quad(shape, panes[i], 0, (opening){2.45, 2.45, 3.45, 3.45}, 1.1);
        g_autoptr(voxels) blocks = blocks_of(shape);
        int glass = 0;
        for (const voxel_run *run = blocks->runs; run < blocks->runs + blocks->run_count; run++) {
            if (run->z == 0 && is_glass(run->block)) {
                assert_true(run->x == 2 && run->y == 2);
                glass += run->length;
            }
        }
        assert_int_equal(glass, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_facades),
        cmocka_unit_test(real_photographs),
        cmocka_unit_test(named_and_clear_panes_become_glass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
