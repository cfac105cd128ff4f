/* Labels between a window's pixels. */
#include <math.h>

#include "gen/field/noise.h"
#include "gen/sources/window.h"

/* The most by which a label's lead in the vote falls over the width of a pixel, with room for the wobble. */
#define STEEPEST_LEAD 3.0F

enum { ONE = 1 << FRACTION_BITS, HALF = ONE / 2, SEED_X = 1, SEED_Y, SEED_GRAIN };
enum { PATCH = 4, PATCH_CORNERS = WINDOW_SQUARE / PATCH + 1 };

typedef struct {
    const window *pixels;
    const window_row *rows;
    noise_walk along_x, along_y, grain;
} polling;

typedef struct {
    uint8_t label;
    float lead; /* over all others together, up to 1 */
} verdict;

static const uint8_t *nearest_label(const window *pixels, window_point at)
{
    return pixels->labels + window_index(pixels, (window_point){at.x + HALF, at.y + HALF});
}

/* From the nearest pixel's centre: -0.5 to 0.5. */
static float off_centre(int32_t position)
{
    return (float)(((position + HALF) & (ONE - 1)) - HALF) / ONE;
}

static window_point wobbled(polling *poll, window_point at)
{
    int64_t x = (int64_t)poll->pixels->box.x * ONE + at.x, y = (int64_t)poll->pixels->box.y * ONE + at.y;
    float dx = off_centre(at.x), dy = off_centre(at.y);
    float reach = (0.08F + 0.7F * (dx * dx + dy * dy)) * ONE;
    float grain = 0.35F * noise_walk_to(&poll->grain, x, y);
    return (window_point){at.x + (int32_t)(reach * (noise_walk_to(&poll->along_x, x, y) + grain)),
                          at.y + (int32_t)(reach * (noise_walk_to(&poll->along_y, x, y) - grain))};
}

/* Nine pixels vote, weighted by a quadratic B-spline. */
static verdict elect(const window *pixels, window_point at)
{
    const uint8_t *middle = nearest_label(pixels, at);
    float dx = off_centre(at.x), dy = off_centre(at.y), votes[COVER_COUNT] = {0};
    const float across[] = {(0.5F - dx) * (0.5F - dx) / 2, 0.75F - dx * dx, (0.5F + dx) * (0.5F + dx) / 2};
    const float down[] = {(0.5F - dy) * (0.5F - dy) / 2, 0.75F - dy * dy, (0.5F + dy) * (0.5F + dy) / 2};
    uint8_t winner = *middle;
    for (int i = 0; i < 9; i++) {
        uint8_t label = middle[(i / 3 - 1) * pixels->box.size.width + i % 3 - 1];
        votes[label] += across[i % 3] * down[i / 3];
        winner = votes[label] > votes[winner] ? label : winner;
    }
    return (verdict){winner, 2 * votes[winner] - 1};
}

static bool is_among_its_like(const uint8_t *label, ptrdiff_t width)
{
    return label[-1] == *label && label[1] == *label && memcmp(label - 1, label - width - 1, 3) == 0 &&
           memcmp(label - 1, label + width - 1, 3) == 0;
}

static verdict verdict_at(polling *poll, int x, int z)
{
    window_point at = window_point_of(poll->rows[z], x);
    const uint8_t *nearest = nearest_label(poll->pixels, at);
    return is_among_its_like(nearest, poll->pixels->box.size.width) ? (verdict){*nearest, 1}
                                                                    : elect(poll->pixels, wobbled(poll, at));
}

/* In pixels, along the axis on which it is larger. */
static float patch_extent(const window_row *rows)
{
    window_point first = rows[0].start, below = rows[PATCH].start, step = rows[0].step;
    return (float)MAX(ABS(below.x - first.x) + PATCH * ABS(step.x),
                      ABS(below.y - first.y) + PATCH * ABS(step.y)) /
           ONE;
}

static void vote_in_cells(polling *poll, column_box cells, column_box part, uint8_t *out)
{
    for (int z = cells.min.z; z <= cells.max.z; z++) {
        uint8_t *row = out + (size_t)(z - part.min.z) * box_width(part);
        for (int x = cells.min.x; x <= cells.max.x; x++)
            row[x - part.min.x] = verdict_at(poll, x, z).label;
    }
}

/* A label that leads safely at all corners of a patch has all of it. The patches are fixed in the square, and
 * their corners less than a pixel from the part, which the window's margin allows. */
static void vote_in_patches(polling *poll, column_box part, float safe_lead, uint8_t *out)
{
    enum { UNSURE = UINT8_MAX };
    column_box patches = {{part.min.x / PATCH, part.min.z / PATCH}, {part.max.x / PATCH, part.max.z / PATCH}};
    uint8_t sure[PATCH_CORNERS][PATCH_CORNERS] = {0};
    for (int z = patches.min.z; z <= patches.max.z + 1; z++) {
        for (int x = patches.min.x; x <= patches.max.x + 1; x++) {
            verdict found = verdict_at(poll, x * PATCH, z * PATCH);
            sure[z][x] = found.lead >= safe_lead ? found.label : UNSURE;
        }
    }
    size_t width = (size_t)box_width(part);
    for (int z = patches.min.z; z <= patches.max.z; z++) {
        uint8_t guesses[WINDOW_SQUARE];
        for (int x = 0; x < WINDOW_SQUARE; x += PATCH)
            memset(guesses + x, sure[z][x / PATCH], PATCH);
        for (int row = MAX(z * PATCH, part.min.z); row < (z + 1) * PATCH && row <= part.max.z; row++)
            memcpy(out + (size_t)(row - part.min.z) * width, guesses + part.min.x, width);
        for (int x = patches.min.x; x <= patches.max.x; x++) {
            uint8_t own = sure[z][x];
            if (own == UNSURE || own != sure[z][x + 1] || own != sure[z + 1][x] || own != sure[z + 1][x + 1])
                vote_in_cells(poll, box_intersection(box_of_square(x, z, PATCH), part), part, out);
        }
    }
}

void window_rounded_labels(const window *pixels, const window_row *rows, column_box part, uint8_t *out)
{
    polling poll = {pixels,
                    rows,
                    {.seed = SEED_X, .size_bits = FRACTION_BITS - 1},
                    {.seed = SEED_Y, .size_bits = FRACTION_BITS - 1},
                    {.seed = SEED_GRAIN, .size_bits = FRACTION_BITS - 3}};
    float safe_lead = STEEPEST_LEAD * patch_extent(rows);
    if (safe_lead < 1)
        vote_in_patches(&poll, part, safe_lead, out);
    else
        vote_in_cells(&poll, part, part, out);
}

void window_labels(const window *pixels, const window_row *rows, column_box part, uint8_t *out)
{
    for (int z = part.min.z; z <= part.max.z; z++) {
        for (int x = part.min.x; x <= part.max.x; x++)
            *out++ = *nearest_label(pixels, window_point_of(rows[z], x));
    }
}
