#include "gen/sources/warp.h"

#include <math.h>

#include "core/hash.h"
#include "gen/field/runs.h"
#include "gen/sources/remote.h"

/* A level is fine enough while its pixels are no larger than this many cells. */
#define LARGEST_PIXEL_CELLS 1.4
/* Smaller pixels have no steps to round off. */
#define ROUNDED_FROM_CELLS 2.5

enum { COARSEST_LEVEL = 20, WIDEST_WINDOW = 2048, MOST_COARSER = 4 };

/* Like a window_point, but from the source's first pixel. */
typedef struct {
    int64_t x, y;
} fixed_point;

typedef struct {
    fixed_point
        corners[4]; /* in reading order, at the centres of the first cells of this square and the next */
    int first_x, first_z; /* of the part, within the square */
} square;

warped *warped_new(void)
{
    warped *made = g_new(warped, 1);
    memset(made->known, 0, sizeof made->known);
    return made;
}

static bool project_corner(source *from, column_pos cell, int step, warp_corner *known, pixel_point *out)
{
    map_point point = {(cell.x + 0.5) * step, (cell.z + 0.5) * step};
    warp_corner *slot = &known[hash_xz((uintptr_t)from, cell.x, cell.z) % WARP_KNOWN];
    if (slot->from != from || slot->point.x != point.x || slot->point.z != point.z) {
        if (!source_pixel_at(from, point, out))
            return false;
        *slot = (warp_corner){from, point, *out};
    }
    *out = slot->pixel;
    return true;
}

static bool project_square(source *from, grid part, int level, warp_corner *known, square *out)
{
    int32_t x = floor_div(part.x, WARP_SQUARE) * WARP_SQUARE,
            z = floor_div(part.z, WARP_SQUARE) * WARP_SQUARE;
    out->first_x = part.x - x;
    out->first_z = part.z - z;
    for (int i = 0; i < 4; i++) {
        column_pos cell = {x + (i & 1) * WARP_SQUARE, z + (i >> 1) * WARP_SQUARE};
        pixel_point at;
        if (!project_corner(from, cell, part.step, known, &at))
            return false;
        out->corners[i] = (fixed_point){llround(ldexp(ldexp(at.x, -level) - 0.5, FRACTION_BITS)),
                                        llround(ldexp(ldexp(at.y, -level) - 0.5, FRACTION_BITS))};
    }
    return true;
}

static fixed_point part_way(fixed_point from, fixed_point to, int cells)
{
    return (fixed_point){from.x + (to.x - from.x) * cells / WARP_SQUARE,
                         from.y + (to.y - from.y) * cells / WARP_SQUARE};
}

static fixed_point point_in(const square *whole, int x, int z)
{
    return part_way(part_way(whole->corners[0], whole->corners[2], whole->first_z + z),
                    part_way(whole->corners[1], whole->corners[3], whole->first_z + z), whole->first_x + x);
}

/* As `point_in`, for a whole row of the square, counted from `first`, in numbers narrow enough to vectorize.
 */
static window_row row_of(const square *whole, int z, fixed_point first)
{
    fixed_point left = part_way(whole->corners[0], whole->corners[2], z);
    fixed_point right = part_way(whole->corners[1], whole->corners[3], z);
    return (window_row){
        {(int32_t)(left.x - first.x), (int32_t)(left.y - first.y)},
        {(int32_t)((right.x - left.x) / WARP_SQUARE), (int32_t)((right.y - left.y) / WARP_SQUARE)}};
}

static pixel_box pixels_under(const square *whole, int x, int z, field_size size)
{
    fixed_point least = {INT64_MAX, INT64_MAX}, most = {INT64_MIN, INT64_MIN};
    for (int i = 0; i < 4; i++) {
        fixed_point at = point_in(whole, x + (i & 1) * (size.width - 1), z + (i >> 1) * (size.height - 1));
        least = (fixed_point){MIN(least.x, at.x >> FRACTION_BITS), MIN(least.y, at.y >> FRACTION_BITS)};
        most = (fixed_point){MAX(most.x, at.x >> FRACTION_BITS), MAX(most.y, at.y >> FRACTION_BITS)};
    }
    return (pixel_box){
        (int)least.x - WINDOW_MARGIN,
        (int)least.y - WINDOW_MARGIN,
        {(int)(most.x - least.x) + 2 * WINDOW_MARGIN + 2, (int)(most.y - least.y) + 2 * WINDOW_MARGIN + 2}};
}

static void resample(const window *pixels, const square *whole, field_size size, int channels,
                     bool is_rounded, warped *out)
{
    fixed_point first = {pixels->box.x * ((int64_t)1 << FRACTION_BITS),
                         pixels->box.y * ((int64_t)1 << FRACTION_BITS)};
    window_row rows[WARP_SQUARE + 1];
    for (int z = 0; z <= WARP_SQUARE; z++)
        rows[z] = row_of(whole, z, first);
    column_box part = {{whole->first_x, whole->first_z},
                       {whole->first_x + size.width - 1, whole->first_z + size.height - 1}};
    size_t count = field_count(pixels->box.size);
    if (bytes_are_all(pixels->labels, count, pixels->labels[0]))
        memset(out->labels, pixels->labels[0], field_count(size));
    else
        (is_rounded ? window_rounded_labels : window_labels)(pixels, rows, part, out->labels);
    out->is_whole = bytes_are_all(pixels->weights, count, UINT8_MAX);
    if (channels == 0)
        return;
    for (size_t i = 0; out->is_whole && i < field_count(size); i++)
        out->weights[i] = 1;
    if (!out->is_whole)
        window_weights(pixels, rows, part, out->weights);
    if (channels == 1)
        window_heights(pixels, rows, part, out->values[CHANNEL_VALUE]);
    else
        window_colours(pixels, rows, part,
                       (float *const[]){out->values[0], out->values[1], out->values[2], out->values[3]});
}

int warp_level(const source *from, int step)
{
    double pixel_cells = geo_blocks(from->frame, from->grid_m) / step;
    return (int)CLAMP(floor(log2(LARGEST_PIXEL_CELLS / pixel_cells)), 0, COARSEST_LEVEL);
}

/* `state` becomes that of a service's pixels. */
static bool warp_at(source *from, grid part, int level, warped *out, piece_state *state, error *err)
{
    double pixel_cells = geo_blocks(from->frame, from->grid_m) / part.step;
    square whole;
    out->is_empty = true;
    if (!boxes_overlap(box_grown(from->footprint, source_reach(from, part.step)), grid_area(part)) ||
        !project_square(from, part, level, out->known, &whole))
        return true;
    field_size extent =
        pixels_under(&whole, -whole.first_x, -whole.first_z, (field_size){WARP_SQUARE, WARP_SQUARE}).size;
    if (MAX(extent.width, extent.height) > WIDEST_WINDOW)
        return true; /* the square lies across a pole or a cut of the source's projection */

    pixel_box box = pixels_under(&whole, 0, 0, part.size);
    if (from->remote) {
        /* Most zooms of most services have nothing here, which needs no pages. */
        int fade = page_gap_apron(from, level) / 2;
        pixel_box felt = {
            box.x - fade, box.y - fade, {box.size.width + 2 * fade, box.size.height + 2 * fade}};
        *state = mosaic_state(from->downloaded, (mosaic_window){from->remote, level, box}, NULL);
        if (*state == PIECE_NONE)
            *state = mosaic_state(from->downloaded, (mosaic_window){from->remote, level, felt}, NULL);
        if (!(*state & PIECE_HERE))
            return true;
    }
    window pixels;
    bool ok = window_gather(&pixels, from, level, box, err);
    size_t count = field_count(box.size);
    /* Only in heights does nodata say something: it may be the sea. */
    bool tells_nothing = ok && (from->role != ROLE_ELEVATION || from->remote ||
                                bytes_are_all(pixels.labels, count, LABEL_OUTSIDE));
    out->is_empty = !ok || (tells_nothing && bytes_are_all(pixels.weights, count, 0));
    if (!out->is_empty)
        resample(&pixels, &whole, part.size, role_channels(from->role), pixel_cells >= ROUNDED_FROM_CELLS,
                 out);
    window_free(&pixels);
    return ok;
}

bool source_warp(source *from, grid part, warped *out, error *err)
{
    int level = warp_level(from, part.step);
    piece_state state = 0;
    out->is_empty = true;
    out->is_coming = false;
    if (from->remote && !remote_serves(from, part.step, &level))
        return true;
    bool ok = warp_at(from, part, level, out, &state, err);
    out->is_coming = state & PIECE_COMING && !(state & (PIECE_LATE | PIECE_FAILED));

    /* Meanwhile a coarser level may be at hand. For heights in the game, the next source is better. */
    bool takes_coarser =
        state & PIECE_MISSING && (provisional_demand() == DEMAND_NONE || from->role == ROLE_LANDCOVER);
    for (int more = 1;
         ok && takes_coarser && out->is_empty && more <= MOST_COARSER && level + more <= from->most_level;
         more++) {
        provisional_scope outer = provisional_begin(DEMAND_NONE);
        ok = warp_at(from, part, level + more, out, &state, err);
        provisional_drop(outer);
    }
    return ok;
}
