/* Spreads from a shape's top, square by square, for as long as the ground changes near a square's edge. */
#include "gen/design/fit.h"

#include <math.h>

#include "core/hash.h"

/* A top that is nearer than this to the ground lies on it. */
#define ON_GROUND_M 0.5
#define LEAST_FLOOD_M 0.25

enum { SPREAD_MARGIN = 16, PATCH_COLUMNS = PATCH_SIZE * PATCH_SIZE };

typedef struct {
    generator *gen;
    const earthworks *works;
    shape_formula formula;
    earth_stage stage;
    GArray *squares; /* of column_box, in the order in which they are examined */
    GHashTable *known;
    GArray *changes; /* of column_box; NULL until the squares under the top are in */
    float *ground_m, *water_m;
    float flood_m;
    bool is_too_large;
} search;

static void add_squares(search *work, column_box area)
{
    /* Players see a little way past the border. */
    area = box_intersection(area, box_grown(generator_border(work->gen), PATCH_SIZE));
    grid squares = grid_over(area, PATCH_SIZE);
    double half_diagonal_m = PATCH_SIZE * work->formula.block_m * G_SQRT2 / 2;
    for (int32_t z = squares.z; !box_is_empty(area) && z < squares.z + squares.size.height; z++) {
        for (int32_t x = squares.x; x < squares.x + squares.size.width; x++) {
            map_point middle = {(x + 0.5) * PATCH_SIZE, (z + 0.5) * PATCH_SIZE};
            bool is_first = work->changes == NULL;
            if (is_first && work->stage != STAGE_IMPRINT &&
                shape_view_from(&work->formula, middle).aside_m > 2 * half_diagonal_m)
                continue;
            work->is_too_large |= work->squares->len >= SHAPE_MOST_PATCHES;
            if (work->squares->len < SHAPE_MOST_PATCHES &&
                g_hash_table_add(work->known, GSIZE_TO_POINTER(hash_xz(0, x, z))))
                g_array_append_vals(work->squares, (column_box[]){box_of_square(x, z, PATCH_SIZE)}, 1);
        }
    }
}

/* By where the point, line or triangle between the tips lies, against the ground with its imprints. */
static bool find_mode(search *work, earth_mode *out, error *err)
{
    column_box core = shape_core(&work->formula);
    *out = EARTH_AUTO;
    for (guint n = 0; n < work->squares->len; n++) {
        column_box part = box_intersection(g_array_index(work->squares, column_box, n), core);
        grid cells = grid_over(part, 1);
        if (box_is_empty(part))
            continue;
        if (!generator_earth(work->gen, work->works, STAGE_FILL, cells, work->ground_m, NULL, err))
            return false;
        for (size_t i = 0; i < field_count(cells.size); i++) {
            shape_view view = shape_view_from(&work->formula, column_centre(grid_column(cells, i)));
            if (view.middle_m <= 0.71 * work->formula.block_m)
                *out |= (view.top_m > work->ground_m[i] + ON_GROUND_M ? EARTH_FILL : 0) |
                        (view.top_m < work->ground_m[i] - ON_GROUND_M ? EARTH_CUT : 0);
        }
    }
    *out = *out == EARTH_AUTO ? EARTH_BOTH : *out;
    return true;
}

static bool examine(search *work, column_box square, error *err)
{
    if (!generator_earth(work->gen, work->works, work->stage, grid_over(square, 1), work->ground_m,
                         work->water_m, err))
        return false;
    column_box changed = NOWHERE;
    size_t i = 0;
    for (column_pos at = square.min; at.z <= square.max.z; at.z++) {
        for (at.x = square.min.x; at.x <= square.max.x; at.x++, i++) {
            map_point place = {at.x + 0.5, at.z + 0.5};
            float ground_m = work->ground_m[i], water_m = work->water_m[i];
            if (work->stage == STAGE_CUT && water_m > ground_m &&
                shape_act(&work->formula, STAGE_CUT, place, water_m) < water_m - LEAST_FLOOD_M)
                work->flood_m = fminf(work->flood_m, water_m);
            if (shape_act(&work->formula, work->stage, place, ground_m) == ground_m)
                continue;
            if (work->stage != STAGE_IMPRINT &&
                shape_view_from(&work->formula, place).aside_m > SHAPE_MOST_SIDE_M)
                work->is_too_large = true;
            else
                changed = box_union(changed, (column_box){at, at});
        }
    }
    if (box_is_empty(changed))
        return true;
    g_array_append_val(work->changes, changed);
    add_squares(work, box_grown(changed, SPREAD_MARGIN));
    return true;
}

static bool refuse(const search *work, error *err)
{
    double most_km2 = SHAPE_MOST_PATCHES * pow(PATCH_SIZE * work->formula.block_m / 1000, 2);
    if (work->stage == STAGE_IMPRINT)
        return error_set(err, "a stamp may cover at most %.3g km²", most_km2);
    return error_set(err,
                     "the %s at point %" G_GINT64_FORMAT
                     " is too large: its side must meet the ground within %d m, "
                     "and it may cover %.3g km². Make its slope steeper, or set its mode to %s",
                     work->stage == STAGE_FILL ? "fill" : "cut", work->formula.shape.number,
                     SHAPE_MOST_SIDE_M, most_km2, work->stage == STAGE_FILL ? "cut" : "fill");
}

static shape_fit *collect(const search *work, error *err)
{
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(earth_patch));
    for (guint i = 0; i < work->changes->len; i++) {
        if (!generator_influence(work->gen, g_array_index(work->changes, column_box, i), patches, err))
            return NULL;
    }
    shape_fit *fit = g_malloc(sizeof *fit + patches->len * sizeof(earth_patch));
    *fit = (shape_fit){.examined = NOWHERE, .flood_m = work->flood_m, .patch_count = patches->len};
    for (guint i = 0; i < patches->len; i++)
        fit->patches[i] = g_array_index(patches, earth_patch, i);
    for (guint i = 0; i < work->squares->len; i++)
        fit->examined = box_union(fit->examined, g_array_index(work->squares, column_box, i));
    fit->context = earthworks_stamp_before(work->works, work->stage, fit->examined);
    return fit;
}

shape_fit *shape_fit_find(generator *gen, const earthworks *works, const earth_shape *shape,
                          earth_stage stage, bool is_strict, error *err)
{
    g_autoptr(GArray) squares = g_array_new(FALSE, FALSE, sizeof(column_box));
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(column_box));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autofree float *ground_m = g_new(float, PATCH_COLUMNS), *water_m = g_new(float, PATCH_COLUMNS);
    search work = {gen,   works,    shape_prepare(shape, geo_metres(generator_geo(gen), 1)),
                   stage, squares,  known,
                   NULL,  ground_m, water_m,
                   NAN,   false};
    add_squares(&work, box_grown(shape_core(&work.formula), 1));
    work.changes = changes;

    earth_mode mode = stage == STAGE_IMPRINT ? EARTH_BOTH : shape->mode;
    if (mode == EARTH_AUTO && !(is_strict && work.is_too_large) && !find_mode(&work, &mode, err))
        return NULL;
    bool acts = mode & (stage == STAGE_FILL ? EARTH_FILL : EARTH_CUT);
    for (guint n = 0; acts && n < squares->len && !(is_strict && work.is_too_large); n++) {
        if (!examine(&work, g_array_index(squares, column_box, n), err))
            return NULL;
    }
    if (is_strict && work.is_too_large) {
        refuse(&work, err);
        return NULL;
    }
    return collect(&work, err);
}
