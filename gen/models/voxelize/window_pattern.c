/* Glass may be darker than its wall, bluer, or lighter, by any amount. So each cue is cut at several
 * thresholds, and the cut whose patches look most like a pattern of windows wins. */
#include "gen/models/voxelize/window_pattern.h"

#include <math.h>
#include <stdbool.h>

#include "gen/field/field.h"

static const float glassy = 0.006F; /* the coolness from which a whole wall may be glass */

/* Pixels. */
enum {
    METRE = WALL_PIXELS_PER_METRE,
    WALL_CELL = 2 * METRE,  /* the wall's own colour is found once in each such square... */
    WALL_REACH = 4 * METRE, /* ...from what lies within this distance */
    NARROWEST = 2,
    LOWEST = 3,
    WIDEST = 5 * METRE,
    TALLEST = 10 * METRE,
    FARTHEST_SIBLING = 10 * METRE,
};

/* What makes a pixel look like glass: the weights of how it differs from the wall around it. */
typedef struct {
    float darker, lighter, cooler;
    float trust; /* pale piers between windows repeat as well as pale windows do */
} cue;

static const cue cues[] = {{1, -1, 3, 1}, {0, 0, 6, 1.1F}, {0.7F, 0.7F, 5, 0.85F}, {-1, 1, 3, 0.5F}};
static const float thresholds[] = {0.07F, 0.11F, 0.17F, 0.26F, 0.4F};

typedef struct {
    window_box box;
    float fill; /* the share of its box that it covers */
    float contrast;
} patch;

typedef struct {
    const wall_picture *wall;
    size_t count;
    float *lighter, *cooler; /* than the wall around; NAN beside it */
    float *scores;
    uint8_t *mask;
    uint32_t *pending;
} search;

static int width_of(window_box box)
{
    return box.right - box.left;
}

static int height_of(window_box box)
{
    return box.top - box.bottom;
}

/* Away from the reds and yellows of brick and stone. */
static float coolness(oklab colour)
{
    return -0.5F * colour.a - colour.b;
}

typedef struct {
    float lightness, coolness;
} tone;

/* Windows take up less than half of it, and are mostly darker and cooler. */
static tone wall_around(const wall_picture *wall, int x, int y)
{
    enum { STEP = 3, MOST = (2 * WALL_REACH / STEP + 1) * (2 * WALL_REACH / STEP + 1) };
    float lights[MOST], cools[MOST];
    size_t count = 0;
    for (int row = MAX(y - WALL_REACH, 0); row <= MIN(y + WALL_REACH, wall->height - 1); row += STEP) {
        for (int at = MAX(x - WALL_REACH, 0); at <= MIN(x + WALL_REACH, wall->width - 1); at += STEP) {
            oklab colour = wall->pixels[(size_t)row * (size_t)wall->width + (size_t)at];
            lights[count] = colour.l;
            cools[count] = coolness(colour);
            count += !isnan(colour.l);
        }
    }
    return count ? (tone){quantile(lights, count, 0.58), quantile(cools, count, 0.35)} : (tone){NAN, NAN};
}

static void compare_with_wall(search *work)
{
    const wall_picture *wall = work->wall;
    for (int bottom = 0; bottom < wall->height; bottom += WALL_CELL) {
        for (int left = 0; left < wall->width; left += WALL_CELL) {
            tone usual = wall_around(wall, left + WALL_CELL / 2, bottom + WALL_CELL / 2);
            for (int y = bottom; y < MIN(bottom + WALL_CELL, wall->height); y++) {
                for (int x = left; x < MIN(left + WALL_CELL, wall->width); x++) {
                    size_t i = (size_t)y * (size_t)wall->width + (size_t)x;
                    /* As a ratio, so that a wall in the shade counts like one in the sun. */
                    work->lighter[i] = (wall->pixels[i].l - usual.lightness) / (usual.lightness + 0.05F);
                    work->cooler[i] = coolness(wall->pixels[i]) - usual.coolness;
                }
            }
        }
    }
}

/* Blurred a little, which joins the panes of a window across its bars. */
static void score_pixels(search *work, cue by)
{
    float *scores = work->scores;
    size_t width = (size_t)work->wall->width;
    for (size_t i = 0; i < work->count; i++) {
        float light = work->lighter[i];
        scores[i] =
            isnan(light) ? 0 : (light < 0 ? -by.darker : by.lighter) * light + by.cooler * work->cooler[i];
    }
    for (size_t i = 0; i < work->count; i += width) {
        float before = scores[i];
        for (size_t x = i; x < i + width; x++) {
            float own = scores[x];
            scores[x] = 0.6F * own + 0.2F * (before + scores[x + (x + 1 < i + width)]);
            before = own;
        }
    }
}

/* Keeps what holds a window of the least size, which parts windows from the shadows of sills and pipes. */
static void cut(search *work, float threshold)
{
    size_t width = (size_t)work->wall->width;
    memset(work->mask, 0, work->count);
    for (size_t row = 0; row + (LOWEST - 1) * width < work->count; row += width) {
        bool before = false;
        for (size_t i = row; i < row + width; i++) {
            bool here = work->scores[i] > threshold && work->scores[i + width] > threshold &&
                        work->scores[i + 2 * width] > threshold;
            for (size_t up = 0; here && before && up < LOWEST; up++)
                work->mask[i + up * width] = work->mask[i + up * width - 1] = 1;
            before = here;
        }
    }
}

/* The mean score of the part of a box that lies in the picture; 0 if none does. */
static float mean_score(const search *work, window_box box)
{
    float sum = 0;
    int count = 0;
    for (int y = MAX(box.bottom, 0); y < MIN(box.top, work->wall->height); y++) {
        for (int x = MAX(box.left, 0); x < MIN(box.right, work->wall->width); x++, count++)
            sum += work->scores[(size_t)y * (size_t)work->wall->width + (size_t)x];
    }
    return sum / (float)MAX(count, 1);
}

/* Against what lies beside it and against what lies above and below, whichever is less. A ribbon has only the
 * second, and a strip only the first. */
static float contrast_of(const search *work, window_box box)
{
    float beside = mean_score(work, (window_box){box.left - 2, box.bottom, box.left, box.top}) +
                   mean_score(work, (window_box){box.right, box.bottom, box.right + 2, box.top});
    float beyond = mean_score(work, (window_box){box.left, box.bottom - 2, box.right, box.bottom}) +
                   mean_score(work, (window_box){box.left, box.top, box.right, box.top + 2});
    float around = width_of(box) > WIDEST ? beyond : height_of(box) > TALLEST ? beside : MAX(beside, beyond);
    return mean_score(work, box) - around / 2;
}

static patch take_patch(search *work, size_t start)
{
    int width = work->wall->width, height = work->wall->height;
    window_box box = {width, height, 0, 0};
    int area = 0;
    work->mask[start] = 0;
    work->pending[0] = (uint32_t)start;
    for (size_t count = 1; count > 0; area++) {
        int i = (int)work->pending[--count], x = i % width, y = i / width;
        box = (window_box){MIN(box.left, x), MIN(box.bottom, y), MAX(box.right, x + 1), MAX(box.top, y + 1)};
        const int next[] = {i - (x > 0), i + (x + 1 < width), i - (y > 0) * width,
                            i + (y + 1 < height) * width};
        for (size_t side = 0; side < G_N_ELEMENTS(next); side++) {
            if (work->mask[next[side]])
                work->pending[count++] = (uint32_t)next[side];
            work->mask[next[side]] = 0;
        }
    }
    return (patch){box, (float)area / (float)(width_of(box) * height_of(box)), 0};
}

static bool has_window_shape(patch found)
{
    int width = width_of(found.box), height = height_of(found.box);
    if (width > WIDEST)
        return height >= METRE && height <= 3 * METRE && found.fill > 0.75F;
    if (height > TALLEST)
        return width >= METRE && width <= 3 * METRE && found.fill > 0.75F;
    return found.fill > 0.6F;
}

/* Battlements and the sky between them have none. */
static bool has_wall_above(const search *work, window_box box)
{
    size_t above = (size_t)box.top * (size_t)work->wall->width + (size_t)(box.left + box.right) / 2;
    return box.top < work->wall->height && !isnan(work->lighter[above]);
}

static bool is_alike(int size, int other)
{
    return abs(size - other) <= 1 + MAX(size, other) / 4;
}

static bool share_a_row(window_box a, window_box b)
{
    return is_alike(height_of(a), height_of(b)) &&
           abs(a.bottom + a.top - b.bottom - b.top) <= 2 + height_of(a) / 3;
}

static bool share_a_column(window_box a, window_box b)
{
    return is_alike(width_of(a), width_of(b)) &&
           abs(a.left + a.right - b.left - b.right) <= 2 + width_of(a) / 3;
}

/* In how many of the two directions a patch is repeated. The patches are in order of their bottoms. */
static int repeats_of(const GArray *patches, guint index)
{
    const patch *all = (const void *)patches->data;
    window_box own = all[index].box;
    bool in_row = false, in_column = false;
    guint first = index;
    while (first > 0 && all[first - 1].box.bottom >= own.bottom - FARTHEST_SIBLING)
        first--;
    for (guint i = first; i < patches->len && all[i].box.bottom <= own.bottom + FARTHEST_SIBLING; i++) {
        window_box other = all[i].box;
        if (i == index || other.left > own.right + FARTHEST_SIBLING ||
            own.left > other.right + FARTHEST_SIBLING)
            continue;
        in_row |=
            share_a_row(own, other) && is_alike(width_of(own), width_of(other)) && width_of(own) <= WIDEST;
        in_column |= share_a_column(own, other) && height_of(own) <= TALLEST;
    }
    return in_row + in_column;
}

/* Adds the windows of one cut to `found`, and returns how convincing they are. */
static float find_pattern(search *work, float threshold, GArray *found)
{
    const float least_contrast = 0.07F, clear_contrast = 0.2F;
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(patch));
    cut(work, threshold);
    for (size_t i = 0; i < work->count; i++) {
        patch next = work->mask[i] ? take_patch(work, i) : (patch){0};
        if (next.fill > 0 && has_window_shape(next) && has_wall_above(work, next.box) &&
            (next.contrast = contrast_of(work, next.box)) > least_contrast)
            g_array_append_val(patches, next);
    }
    float merit = 0;
    for (guint i = 0; i < patches->len; i++) {
        patch one = g_array_index(patches, patch, i);
        int repeats = repeats_of(patches, i), area = width_of(one.box) * height_of(one.box);
        /* A narrow wall has room for just one. */
        bool is_plain = one.fill > 0.8F && one.contrast > clear_contrast && area >= METRE * METRE &&
                        work->wall->width <= 2 * WIDEST && height_of(one.box) >= width_of(one.box) &&
                        height_of(one.box) <= TALLEST;
        bool is_speck = (area < METRE * METRE * 3 / 4 || width_of(one.box) <= NARROWEST) &&
                        (repeats < 2 || one.contrast < clear_contrast / 2);
        if ((repeats == 0 && !is_plain) || (is_speck && one.contrast < clear_contrast))
            continue;
        g_array_append_val(found, one.box);
        merit += (0.5F + (float)repeats / 2) * one.fill * one.fill * powf((float)area, 0.75F) *
                 sqrtf(one.contrast);
    }
    return merit;
}

static void take_place(search *work, window_box box)
{
    for (int y = MAX(box.bottom - 1, 0); y < MIN(box.top + 1, work->wall->height); y++) {
        for (int x = MAX(box.left - 1, 0); x < MIN(box.right + 1, work->wall->width); x++)
            work->mask[(size_t)y * (size_t)work->wall->width + (size_t)x] = 1;
    }
}

static bool is_vacant(const search *work, window_box box)
{
    for (int y = box.bottom; y < box.top; y++) {
        if (memchr(work->mask + (size_t)y * (size_t)work->wall->width + box.left, 1, (size_t)width_of(box)))
            return false;
    }
    return true;
}

/* One box of each row or column that has at least `least`. */
static GArray *lines_of(const GArray *windows, bool (*share)(window_box a, window_box b), int least)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(window_box));
    g_autofree int *counts = g_new0(int, windows->len + 1);
    for (guint i = 0; i < windows->len; i++) {
        window_box box = g_array_index(windows, window_box, i);
        guint line = 0;
        while (line < lines->len && !share(g_array_index(lines, window_box, line), box))
            line++;
        if (counts[line]++ == 0)
            g_array_append_val(lines, box);
    }
    for (guint line = lines->len; line-- > 0;) {
        if (counts[line] < least)
            g_array_remove_index(lines, line);
    }
    return lines;
}

/* Where a row and a column cross, a trace is enough: blinds, a reflection or a branch may hide the rest. */
static void complete_grid(search *work, GArray *windows, float threshold)
{
    g_autoptr(GArray) rows = lines_of(windows, share_a_row, 2),
                      columns = lines_of(windows, share_a_column, 1);
    memset(work->mask, 0, work->count);
    for (guint i = 0; i < windows->len; i++)
        take_place(work, g_array_index(windows, window_box, i));
    for (guint r = 0; r < rows->len; r++) {
        for (guint c = 0; c < columns->len; c++) {
            window_box row = g_array_index(rows, window_box, r),
                       column = g_array_index(columns, window_box, c);
            window_box box = {column.left, row.bottom, column.right, row.top};
            if (is_alike(width_of(row), width_of(column)) && is_vacant(work, box) &&
                has_wall_above(work, box) && mean_score(work, box) > threshold / 2 &&
                contrast_of(work, box) > MAX(threshold / 3, 0.04F)) {
                g_array_append_val(windows, box);
                take_place(work, box);
            }
        }
    }
}

/* The height of a storey in pixels, by how `profile` repeats; 0 if it does not. */
static int storey_of(const float *profile, int count)
{
    float whole = 1e-4F * (float)count, best = 0.3F;
    int storey = 0;
    for (int y = 0; y < count; y++)
        whole += profile[y] * profile[y];
    for (int lag = 5 * METRE / 2; lag <= 5 * METRE && 4 * lag <= count; lag++) {
        float sum = 0;
        for (int y = lag; y < count; y++)
            sum += profile[y] * profile[y - lag];
        storey = sum / whole > best ? lag : storey;
        best = MAX(best, sum / whole);
    }
    return storey;
}

/* Leaves out the stretches of a band that are not the colour of glass, such as floors of machinery. */
static void add_ribbons(const wall_picture *wall, int bottom, int top, GArray *windows)
{
    enum { STRETCH = 8 * METRE };
    int start = 0;
    for (int left = 0; left < wall->width; left += STRETCH) {
        int right = MIN(left + STRETCH, wall->width);
        float cool = 0;
        for (int y = bottom; y < top; y++) {
            const oklab *row = wall->pixels + (size_t)y * (size_t)wall->width;
            for (int x = left; x < right; x++)
                cool += isnan(row[x].l) ? 0 : coolness(row[x]) - glassy / 3;
        }
        int end = cool > 0 ? right : left;
        if ((cool <= 0 || right == wall->width) && end > start)
            g_array_append_vals(windows, &(window_box){start, bottom, end, top}, 1);
        start = cool > 0 ? start : right;
    }
}

/* A wall of blue or green glass shows only its storeys. Each gets a ribbon, between lines of spandrels. */
static void find_curtain_wall(const search *work, GArray *windows)
{
    const wall_picture *wall = work->wall;
    g_autofree float *profile = g_new0(float, wall->height);
    size_t known = 0, cool = 0, glazed = 0;
    for (size_t i = 0; i < work->count; i++) {
        known += !isnan(work->lighter[i]);
        cool += !isnan(work->lighter[i]) && coolness(wall->pixels[i]) > glassy;
        profile[i / (size_t)wall->width] +=
            isnan(work->lighter[i]) ? 0 : work->lighter[i] / (float)wall->width;
    }
    for (guint i = 0; i < windows->len; i++)
        glazed += (size_t)width_of(g_array_index(windows, window_box, i)) *
                  (size_t)height_of(g_array_index(windows, window_box, i));
    /* Either nothing stands out from the glass, or every pane does. */
    bool has_no_pattern = 8 * glazed < known || (size_t)windows->len * 7 * METRE * METRE > known;
    int storey = 5 * cool > 2 * known && has_no_pattern ? storey_of(profile, wall->height) : 0;
    if (storey == 0)
        return;
    g_array_set_size(windows, 0);
    int pitch = (storey + METRE / 2) / METRE * METRE;
    for (int y = METRE; y + pitch <= wall->height; y += pitch)
        add_ribbons(wall, y, y + pitch - METRE, windows);
}

GArray *windows_in(const wall_picture *wall)
{
    size_t count = (size_t)wall->width * (size_t)wall->height;
    g_autofree float *values = g_new0(float, 3 * count);
    g_autofree uint8_t *mask = g_malloc0(count);
    g_autofree uint32_t *pending = g_new(uint32_t, count);
    search work = {wall, count, values, values + count, values + 2 * count, mask, pending};
    compare_with_wall(&work);
    GArray *best = g_array_new(FALSE, FALSE, sizeof(window_box));
    float most = 0, best_threshold = 0;
    const cue *best_cue = NULL;
    for (const cue *by = cues; by < cues + G_N_ELEMENTS(cues); by++) {
        score_pixels(&work, *by);
        for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
            GArray *found = g_array_new(FALSE, FALSE, sizeof(window_box));
            float merit = by->trust * find_pattern(&work, thresholds[i], found);
            g_array_unref(merit > most ? best : found);
            if (merit > most) {
                best = found;
                most = merit;
                best_cue = by;
                best_threshold = thresholds[i];
            }
        }
    }
    if (best_cue) {
        score_pixels(&work, *best_cue);
        complete_grid(&work, best, best_threshold);
    }
    find_curtain_wall(&work, best);
    return best;
}
