#include "gen/field/resample.h"

#include <glib.h>
#include <string.h>

#include "core/wide.h"

enum { AT_ONCE = 8 };

/* Up to AT_ONCE neighbours that lie between the same two cells of the coarse grid. */
typedef struct {
    int32_t first, left;
} batch;

/* Always works out AT_ONCE values, of which the next batch overwrites those that are too many. */
WIDE_LOOPS static void stretch_row(const float *row, const batch *batches, size_t count, const float *shares,
                                   float *restrict out)
{
    for (const batch *next = batches; next < batches + count; next++) {
        float left = row[next->left], right = row[next->left + 1];
#pragma GCC unroll 1
        for (ptrdiff_t i = 0; i < AT_ONCE; i++)
            out[next->first + i] = mix(left, right, shares[next->first + i]);
    }
}

float *grid_resample(grid cells, const float *values, grid wanted)
{
    column_pos first = grid_column(wanted, 0);
    int32_t twice = 2 * cells.step, x = 2 * first.x + 1 - cells.step - cells.x * twice,
            z = 2 * first.z + 1 - cells.step - cells.z * twice;
    g_autofree batch *batches = g_new(batch, wanted.size.width);
    g_autofree float *shares = g_new0(float, wanted.size.width + AT_ONCE);
    size_t count = 0;
    for (int i = 0; i < wanted.size.width; i++, x += 2 * wanted.step) {
        if (count == 0 || batches[count - 1].left != x / twice || batches[count - 1].first + AT_ONCE == i)
            batches[count++] = (batch){i, x / twice};
        shares[i] = (float)(x % twice) / (float)twice;
    }
    float *out = g_new(float, field_count(wanted.size) + AT_ONCE);
    g_autofree float *row = g_new0(float, cells.size.width);
    for (int n = 0; n < wanted.size.height; n++, z += 2 * wanted.step) {
        const float *above = values + (size_t)(z / twice) * cells.size.width;
        for (int i = 0; i < cells.size.width; i++)
            row[i] = mix(above[i], above[i + cells.size.width], (float)(z % twice) / (float)twice);
        stretch_row(row, batches, count, shares, out + (size_t)n * wanted.size.width);
    }
    return out;
}

uint8_t *grid_pick_bytes(grid cells, const float *values, grid wanted)
{
    size_t width = (size_t)wanted.size.width, last_row = SIZE_MAX;
    column_pos corner = grid_area(cells).min;
    g_autofree size_t *columns = g_new(size_t, width);
    for (size_t x = 0; x < width; x++)
        columns[x] = grid_index(cells, (column_pos){grid_column(wanted, x).x, corner.z});
    uint8_t *out = g_malloc(field_count(wanted.size));
    for (size_t first = 0; first < field_count(wanted.size); first += width) {
        size_t row = grid_index(cells, (column_pos){corner.x, grid_column(wanted, first).z});
        if (row == last_row)
            memcpy(out + first, out + first - width, width);
        for (size_t x = 0; row != last_row && x < width; x++)
            out[first + x] = (uint8_t)values[row + columns[x]];
        last_row = row;
    }
    return out;
}
