#include "gen/sources/window.h"

#include "core/wide.h"

enum { ONE = 1 << FRACTION_BITS, VALUE = 0, ALONG_X, ALONG_Y, TWIST };

static void copy_page(window *out, const page *from, int channels, int32_t page_x, int32_t page_y)
{
    int32_t left = MAX(out->box.x, page_x * PAGE_SIDE), top = MAX(out->box.y, page_y * PAGE_SIDE);
    size_t width = (size_t)(MIN(out->box.x + out->box.size.width, (page_x + 1) * PAGE_SIDE) - left);
    for (int32_t y = top; y < MIN(out->box.y + out->box.size.height, (page_y + 1) * PAGE_SIDE); y++) {
        size_t to = (size_t)(y - out->box.y) * out->box.size.width + (left - out->box.x);
        size_t at = (size_t)(y - page_y * PAGE_SIDE) * PAGE_SIDE + (left - page_x * PAGE_SIDE);
        memcpy(out->labels + to, from->labels + at, width);
        memcpy(out->weights + to, from->weights + at, width);
        if (channels == COLOUR_CHANNELS)
            memcpy(out->values + to, from->values + at * COLOUR_CHANNELS, width * sizeof *out->values);
        for (size_t x = 0; channels == 1 && x < width; x++)
            out->values[to + x][VALUE] = from->values[at + x];
    }
}

/* The harmonic mean stays near the gentler side, which keeps a curve within its samples. */
static float limited_slope(float before, float at, float after)
{
    float rise = at - before, next = after - at;
    return rise * next > 0 ? 2 * rise * next / (rise + next) : 0;
}

static void add_slopes(window *pixels)
{
    size_t width = (size_t)pixels->box.size.width, count = field_count(pixels->box.size);
    float(*v)[COLOUR_CHANNELS] = pixels->values;
    for (size_t i = 1; i + 1 < count; i++)
        v[i][ALONG_X] = limited_slope(v[i - 1][VALUE], v[i][VALUE], v[i + 1][VALUE]);
    for (size_t i = width; i + width < count; i++) {
        v[i][ALONG_Y] = limited_slope(v[i - width][VALUE], v[i][VALUE], v[i + width][VALUE]);
        v[i][TWIST] = limited_slope(v[i - width][ALONG_X], v[i][ALONG_X], v[i + width][ALONG_X]);
    }
}

bool window_gather(window *out, source *from, int level, pixel_box box, error *err)
{
    size_t count = field_count(box.size);
    int channels = role_channels(from->role);
    *out = (window){box, g_malloc(count), g_malloc(count),
                    g_malloc0_n(channels ? count : 0, sizeof *out->values)};
    for (int32_t y = floor_div(box.y, PAGE_SIDE); y * PAGE_SIDE < box.y + box.size.height; y++) {
        for (int32_t x = floor_div(box.x, PAGE_SIDE); x * PAGE_SIDE < box.x + box.size.width; x++) {
            g_autoptr(cache_entry) held = page_get(from, level, x, y, err);
            if (!held)
                return false;
            copy_page(out, cache_value(held), channels, x, y);
        }
    }
    if (channels == 1)
        add_slopes(out);
    return true;
}

void window_free(window *pixels)
{
    g_free(pixels->labels);
    g_free(pixels->weights);
    g_free(pixels->values);
}

static inline float fraction_of(int32_t position)
{
    return (float)(position & (ONE - 1)) / ONE;
}

static inline bool share_a_pixel(window_point a, window_point b)
{
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> FRACTION_BITS == 0;
}

/* Cells between the same four pixels are worked out side by side, always WINDOW_OVERRUN of them. This is how
 * many of those from `x` on come out right. */
static inline int cells_in_step(window_row row, int x, int last_x)
{
    window_point first = window_point_of(row, x);
    int count = share_a_pixel(first, window_point_of(row, x + WINDOW_OVERRUN - 1)) ? WINDOW_OVERRUN : 1;
    while (count < WINDOW_OVERRUN && share_a_pixel(first, window_point_of(row, x + count)))
        count++;
    return MIN(count, last_x - x + 1);
}

WIDE_LOOPS static void weights_of_row(const window *pixels, window_row row, int x, int last_x,
                                      float *restrict out)
{
    for (int count; x <= last_x; x += count, out += count) {
        const uint8_t *upper = pixels->weights + window_index(pixels, window_point_of(row, x)),
                      *lower = upper + pixels->box.size.width;
        const float corners[] = {upper[0], upper[1], lower[0], lower[1]};
#pragma GCC unroll 1
        for (int i = 0; i < WINDOW_OVERRUN; i++) {
            window_point at = window_point_of(row, x + i);
            float across = fraction_of(at.x);
            out[i] = mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across),
                         fraction_of(at.y)) /
                     UINT8_MAX;
        }
        count = cells_in_step(row, x, last_x);
    }
}

void window_weights(const window *pixels, const window_row *rows, column_box part, float *out)
{
    for (int z = part.min.z; z <= part.max.z; z++, out += box_width(part))
        weights_of_row(pixels, rows[z], part.min.x, part.max.x, out);
}

typedef float quad
    __attribute__((vector_size(COLOUR_CHANNELS * sizeof(float)), aligned(sizeof(float)), may_alias));

WIDE_LOOPS static void colours_of_row(const window *pixels, window_row row, int first_x, int count,
                                      float *const out[COLOUR_CHANNELS], size_t first)
{
    const quad *v = (const quad *)pixels->values;
    float mixed[WINDOW_SQUARE][COLOUR_CHANNELS];
    for (int i = 0; i < count; i++) {
        window_point at = window_point_of(row, first_x + i);
        const quad *upper = v + window_index(pixels, at), *lower = upper + pixels->box.size.width;
        quad above = upper[0] + (upper[1] - upper[0]) * fraction_of(at.x);
        quad below = lower[0] + (lower[1] - lower[0]) * fraction_of(at.x);
        *(quad *)mixed[i] = above + (below - above) * fraction_of(at.y);
    }
    for (int c = 0; c < COLOUR_CHANNELS; c++) {
        for (int i = 0; i < count; i++)
            out[c][first + i] = mixed[i][c];
    }
}

void window_colours(const window *pixels, const window_row *rows, column_box part,
                    float *const out[COLOUR_CHANNELS])
{
    for (int z = part.min.z; z <= part.max.z; z++)
        colours_of_row(pixels, rows[z], part.min.x, box_width(part), out,
                       (size_t)(z - part.min.z) * box_width(part));
}

/* Hermite's weights. */
typedef struct {
    float near, near_slope, far, far_slope;
} cubic;

static inline cubic cubic_at(float t)
{
    return (cubic){(2 * t - 3) * t * t + 1, ((t - 2) * t + 1) * t, (3 - 2 * t) * t * t, (t - 1) * t * t};
}

WIDE_LOOPS static void heights_of_row(const window *pixels, window_row row, int x, int last_x,
                                      float *restrict out)
{
    for (int count; x <= last_x; x += count, out += count) {
        size_t upper = window_index(pixels, window_point_of(row, x)), lower = upper + pixels->box.size.width;
        const float *a = pixels->values[upper], *b = pixels->values[upper + 1], *c = pixels->values[lower],
                    *d = pixels->values[lower + 1];
#pragma GCC unroll 1
        for (int i = 0; i < WINDOW_OVERRUN; i++) {
            window_point at = window_point_of(row, x + i);
            cubic u = cubic_at(fraction_of(at.x)), v = cubic_at(fraction_of(at.y));
            float value = (a[VALUE] * u.near + b[VALUE] * u.far) * v.near +
                          (c[VALUE] * u.near + d[VALUE] * u.far) * v.far;
            float along_x = (a[ALONG_X] * u.near_slope + b[ALONG_X] * u.far_slope) * v.near +
                            (c[ALONG_X] * u.near_slope + d[ALONG_X] * u.far_slope) * v.far;
            float along_y = (a[ALONG_Y] * u.near + b[ALONG_Y] * u.far) * v.near_slope +
                            (c[ALONG_Y] * u.near + d[ALONG_Y] * u.far) * v.far_slope;
            float twist = (a[TWIST] * u.near_slope + b[TWIST] * u.far_slope) * v.near_slope +
                          (c[TWIST] * u.near_slope + d[TWIST] * u.far_slope) * v.far_slope;
            out[i] = (value + along_x) + (along_y + twist);
        }
        count = cells_in_step(row, x, last_x);
    }
}

void window_heights(const window *pixels, const window_row *rows, column_box part, float *out)
{
    for (int z = part.min.z; z <= part.max.z; z++, out += box_width(part))
        heights_of_row(pixels, rows[z], part.min.x, part.max.x, out);
}
