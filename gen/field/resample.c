#include "gen/field/resample.h"

#include <glib.h>
#include <string.h>

enum { AT_ONCE = 4 };

static void stretch_row(const float *row, const int32_t *lefts, const float *shares, int width,
                        float *restrict out)
{
    for (int i = 0; i < width;) {
        float left = row[lefts[i]], right = row[lefts[i] + 1];
        if (i + AT_ONCE <= width && lefts[i + AT_ONCE - 1] == lefts[i]) {
            for (ptrdiff_t n = 0; n < AT_ONCE; n++)
                out[i + n] = mix(left, right, shares[i + n]);
            i += AT_ONCE;
        } else {
            out[i] = mix(left, right, shares[i]);
            i++;
        }
    }
}

float *grid_resample(grid cells, const float *values, grid wanted)
{
    column_pos first = grid_column(wanted, 0);
    int32_t twice = 2 * cells.step, x = 2 * first.x + 1 - cells.step - cells.x * twice,
            z = 2 * first.z + 1 - cells.step - cells.z * twice;
    g_autofree int32_t *lefts = g_new(int32_t, wanted.size.width);
    g_autofree float *shares = g_new(float, wanted.size.width);
    for (int i = 0; i < wanted.size.width; i++, x += 2 * wanted.step) {
        lefts[i] = x / twice;
        shares[i] = (float)(x % twice) / (float)twice;
    }
    float *out = g_new(float, field_count(wanted.size));
    g_autofree float *row = g_new0(float, cells.size.width);
    for (int n = 0; n < wanted.size.height; n++, z += 2 * wanted.step) {
        const float *above = values + (size_t)(z / twice) * cells.size.width;
        for (int i = 0; i < cells.size.width; i++)
            row[i] = mix(above[i], above[i + cells.size.width], (float)(z % twice) / (float)twice);
        stretch_row(row, lefts, shares, wanted.size.width, out + (size_t)n * wanted.size.width);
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
