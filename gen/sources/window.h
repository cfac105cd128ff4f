/* The pixels under one square of a grid, and ways to read between them. */
#pragma once
#include "gen/sources/source_page.h"

enum { FRACTION_BITS = 16, WINDOW_MARGIN = 3, WINDOW_SQUARE = 64, WINDOW_OVERRUN = 8 };

/* Pixels from the centre of the window's first one, times 2^FRACTION_BITS. */
typedef struct {
    int32_t x, y;
} window_point;

typedef struct {
    pixel_box box;
    uint8_t *labels, *weights;
    float (*values)[COLOUR_CHANNELS]; /* for one channel: the value and its slopes along x, y and both */
} window;

/* The caller frees it, even after a failure. */
bool window_gather(window *out, source *from, int level, pixel_box box, error *err);
void window_free(window *pixels);

/* The pixel above and to the left of a point. */
static inline size_t window_index(const window *pixels, window_point at)
{
    return (size_t)(at.y >> FRACTION_BITS) * (size_t)pixels->box.size.width + (size_t)(at.x >> FRACTION_BITS);
}

/* Where a row of cells lies. */
typedef struct {
    window_point start, step;
} window_row;

static inline window_point window_point_of(window_row row, int cell)
{
    return (window_point){row.start.x + row.step.x * cell, row.start.y + row.step.y * cell};
}

/* Each of these fills in a part of a square, row by row, and may write WINDOW_OVERRUN values beyond. `rows`
 * are the square's, and the first of the next. The part must lie WINDOW_MARGIN pixels inside the window. */
void window_weights(const window *pixels, const window_row *rows, column_box part, float *out);
void window_colours(const window *pixels, const window_row *rows, column_box part,
                    float *const out[COLOUR_CHANNELS]);
/* Cubic, through the pixels' values, and without the ringing that would dig a trench at the foot of a cliff.
 */
void window_heights(const window *pixels, const window_row *rows, column_box part, float *out);
void window_labels(const window *pixels, const window_row *rows, column_box part, uint8_t *out);
/* Edges between labels are curved and ragged, and only a pixel's middle is sure to keep its own. */
void window_rounded_labels(const window *pixels, const window_row *rows, column_box part, uint8_t *out);
