/* Distances along the columns, and from those along the rows. It works in integers, so a cell's result is the
 * same in every window that holds all cells within the limit. */
#include <glib.h>
#include <math.h>

#include "core/wide.h"
#include "gen/field/field.h"

enum { SHORT_LIMIT = 48, LANES = 16 };

WIDE_LOOPS static uint16_t *distances_along_columns(const uint8_t *marks, uint8_t target, field_size size,
                                                    uint16_t limit)
{
    size_t width = (size_t)size.width, count = field_count(size);
    uint16_t *rows_away = g_new0(uint16_t, count);
    for (size_t i = 0; i < count; i++)
        rows_away[i] = marks[i] == target ? 0 : limit;
    for (size_t row = width; row < count; row += width) {
        for (size_t i = row; i < row + width; i++)
            rows_away[i] = MIN(rows_away[i], (uint16_t)(rows_away[i - width] + 1));
    }
    for (size_t end = count; end > width; end -= width) {
        for (size_t i = end - width; i < end; i++)
            rows_away[i - width] = MIN(rows_away[i - width], (uint16_t)(rows_away[i] + 1));
    }
    return rows_away;
}

/* Tries every column within the limit, many cells at a time. `squares` has a margin that wide on each side,
 * and like `least` is filled up to a multiple of LANES. */
WIDE_LOOPS static void short_distances_along_row(const uint16_t *rows_away, int width, int limit,
                                                 int16_t *restrict squares, int16_t *restrict least,
                                                 float *restrict out)
{
    int16_t lowest = INT16_MAX, highest = 0;
    for (int x = 0; x < width; x++) {
        least[x] = squares[x] = (int16_t)(rows_away[x] * rows_away[x]);
        lowest = MIN(lowest, squares[x]);
        highest = MAX(highest, squares[x]);
    }
    int padded = (width + LANES - 1) / LANES * LANES;
    for (int aside = 1; aside < limit && lowest + aside * aside < highest; aside++) {
        int16_t further = (int16_t)(aside * aside);
        for (int x = 0; x < padded; x++) {
            int16_t via = (int16_t)(MIN(squares[x - aside], squares[x + aside]) + further);
            least[x] = MIN(least[x], via);
        }
    }
    for (int x = 0; x < width; x++)
        out[x] = sqrtf(least[x]);
}

static void short_distances(const uint16_t *rows_away, field_size size, int limit, float *out)
{
    int room = size.width + LANES + 2 * limit;
    g_autofree int16_t *squares = g_new(int16_t, room);
    g_autofree int16_t *least = g_new0(int16_t, room);
    for (int x = 0; x < room; x++)
        squares[x] = (int16_t)(limit * limit);
    for (size_t row = 0; row < field_count(size); row += (size_t)size.width)
        short_distances_along_row(rows_away + row, size.width, limit, squares + limit, least, out + row);
}

static int32_t squared_via(const uint16_t *rows_away, int x, int via)
{
    return (x - via) * (x - via) + rows_away[via] * rows_away[via];
}

/* Meijster's method: each column is a parabola over the row; `vias` lists those on the lower envelope,
 * `starts` where each begins. */
static void distances_along_row(const uint16_t *rows_away, int width, int limit, int *vias, int *starts,
                                float *out)
{
    int last = -1;
    for (int x = 0; x < width; x++) {
        if (rows_away[x] >= limit)
            continue;
        while (last >= 0 &&
               squared_via(rows_away, starts[last], vias[last]) > squared_via(rows_away, starts[last], x))
            last--;
        int start = last < 0 ? 0
                             : 1 + (squared_via(rows_away, 0, x) - squared_via(rows_away, 0, vias[last])) /
                                       (2 * (x - vias[last]));
        if (start < width) {
            vias[++last] = x;
            starts[last] = start;
        }
    }
    for (int x = width - 1; x >= 0; x--) {
        out[x] =
            last < 0 ? (float)limit : sqrtf((float)MIN(squared_via(rows_away, x, vias[last]), limit * limit));
        last -= last >= 0 && x == starts[last];
    }
}

static void long_distances(const uint16_t *rows_away, field_size size, int limit, float *out)
{
    g_autofree int *vias = g_new(int, size.width);
    g_autofree int *starts = g_new0(int, size.width);
    for (size_t row = 0; row < field_count(size); row += (size_t)size.width)
        distances_along_row(rows_away + row, size.width, limit, vias, starts, out + row);
}

float *field_distance(const uint8_t *marks, uint8_t target, field_size size, int limit)
{
    g_autofree uint16_t *rows_away = distances_along_columns(marks, target, size, (uint16_t)limit);
    float *distances = g_new(float, field_count(size));
    (limit <= SHORT_LIMIT ? short_distances : long_distances)(rows_away, size, limit, distances);
    return distances;
}
