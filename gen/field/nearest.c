/* Squares of a fixed grid are quartered, and each passes on only the segments that can be nearest in it. */
#include "gen/field/nearest.h"

enum { WIDEST_SQUARE = 1024 };

typedef struct {
    segment_search search;
    grid cells;
    nearest_visitor *visit;
    void *context;
} searching;

typedef struct {
    int32_t index;
    double squared; /* distance from the centre of the last square */
} candidate;

static inline double squared_distance(segment piece, map_point point)
{
    double share = segment_share(piece.from, piece.to, point);
    map_point near = share < 1 ? point_between(piece.from, piece.to, share) : piece.to;
    return (near.x - point.x) * (near.x - point.x) + (near.z - point.z) * (near.z - point.z);
}

static double leftwards(segment piece, map_point point)
{
    return (piece.to.z - piece.from.z) * (point.x - piece.from.x) -
           (piece.to.x - piece.from.x) * (point.z - piece.from.z);
}

static double off_the_line(segment piece, map_point point)
{
    return fabs(leftwards(piece, point)) / point_distance(piece.from, piece.to);
}

/* Beyond a corner two segments are equally near, and the one seen more squarely tells the side. */
static candidate measure(const segment *all, candidate *candidates, size_t count, map_point point)
{
    candidate best = {-1, INFINITY};
    for (candidate *next = candidates; next < candidates + count; next++) {
        next->squared = squared_distance(all[next->index], point);
        if (next->squared < best.squared ||
            (next->squared == best.squared &&
             off_the_line(all[next->index], point) > off_the_line(all[best.index], point)))
            best = *next;
    }
    return best;
}

static void answer(const searching *work, column_box part, nearest_segment found)
{
    int32_t x = work->cells.x, z = work->cells.z;
    work->visit((column_box){{part.min.x - x, part.min.z - z}, {part.max.x - x, part.max.z - z}}, found,
                work->context);
}

/* `square` counts cells. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of WIDEST_SQUARE
static void search_square(const searching *work, column_box square, candidate *candidates, size_t count)
{
    grid cells = work->cells;
    column_box part = box_intersection(
        square,
        (column_box){{cells.x, cells.z}, {cells.x + cells.size.width - 1, cells.z + cells.size.height - 1}});
    if (box_is_empty(part))
        return;
    const segment *all = (const void *)work->search.segments->data;
    int side = box_width(square);
    map_point centre = {(square.min.x + side / 2.0) * cells.step, (square.min.z + side / 2.0) * cells.step};
    candidate best = measure(all, candidates, count, centre);
    double distance = sqrt(best.squared), radius = (side - 1) * cells.step * 0.71;
    if (distance > work->search.reach + radius) {
        answer(work, part, (nearest_segment){.index = -1});
    } else if (side == 1 || (work->search.is_rough && side <= ROUGH_CELLS && distance > 1.5 * radius &&
                             distance <= work->search.reach)) {
        segment piece = all[best.index];
        answer(work, part,
               (nearest_segment){best.index, (float)segment_share(piece.from, piece.to, centre),
                                 (float)copysign(distance, leftwards(piece, centre))});
    } else {
        candidate few[64];
        g_autofree candidate *many = count > G_N_ELEMENTS(few) ? g_new(candidate, count) : NULL;
        candidate *kept = many ? many : few;
        size_t kept_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (candidates[i].squared <= (distance + 2 * radius) * (distance + 2 * radius))
                kept[kept_count++] = candidates[i];
        }
        for (int n = 0; n < 4; n++) {
            column_pos corner = {square.min.x + n % 2 * side / 2, square.min.z + n / 2 * side / 2};
            search_square(work, (column_box){corner, {corner.x + side / 2 - 1, corner.z + side / 2 - 1}},
                          kept, kept_count);
        }
    }
}

void segments_visit_nearest(segment_search search, grid cells, nearest_visitor *visit, void *context)
{
    searching work = {search, cells, visit, context};
    g_autofree candidate *all = g_new(candidate, search.segments->len);
    for (guint i = 0; i < search.segments->len; i++)
        all[i].index = (int32_t)i;
    for (int32_t z = floor_div(cells.z, WIDEST_SQUARE); z * WIDEST_SQUARE < cells.z + cells.size.height;
         z++) {
        for (int32_t x = floor_div(cells.x, WIDEST_SQUARE); x * WIDEST_SQUARE < cells.x + cells.size.width;
             x++)
            search_square(&work, box_of_square(x, z, WIDEST_SQUARE), all, search.segments->len);
    }
}

typedef struct {
    nearest_segment *answers;
    size_t width;
} answer_sheet;

static void write_down(column_box cells, nearest_segment found, void *context)
{
    const answer_sheet *sheet = context;
    for (int32_t z = cells.min.z; z <= cells.max.z; z++) {
        for (int32_t x = cells.min.x; x <= cells.max.x; x++)
            sheet->answers[z * sheet->width + x] = found;
    }
}

nearest_segment *segments_nearest(segment_search search, grid cells)
{
    answer_sheet sheet = {g_new(nearest_segment, field_count(cells.size)), (size_t)cells.size.width};
    segments_visit_nearest(search, cells, write_down, &sheet);
    return sheet.answers;
}

bool segment_touches(segment piece, column_box area)
{
    return MAX(piece.from.x, piece.to.x) >= area.min.x && MIN(piece.from.x, piece.to.x) <= area.max.x + 1 &&
           MAX(piece.from.z, piece.to.z) >= area.min.z && MIN(piece.from.z, piece.to.z) <= area.max.z + 1;
}

void segments_add(GArray *segments, const polyline *line, column_box area)
{
    for (size_t i = 1; i < line->count; i++) {
        segment piece = {line->points[i - 1], line->points[i]};
        if (!points_equal(piece.from, piece.to) && segment_touches(piece, area))
            g_array_append_val(segments, piece);
    }
}
