#include "gen/buildings/roofscape.h"

/* Blocks of rise from one column to the next. */
#define LEVEL_UNTIL 0.2F
#define SMOOTH_UNTIL 0.7F
#define SLOPE_UNTIL 3.5F

enum { MOST_ROOFS = 500, LEAST_ROOF = 12, SIDES = 4, CRUMB = UINT16_MAX };

typedef struct {
    roofscape *out;
    size_t count;
    ptrdiff_t steps[SIDES];
    uint32_t *queue;
    bool *is_level;
} division;

/* Breadth first, so that each gap takes the nearest height. */
static void fill_gaps(division *work, const footprint *outline)
{
    float *heights = work->out->heights;
    grid cells = grid_over(work->out->box, 1);
    size_t end = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (!isnan(heights[i]))
            work->queue[end++] = (uint32_t)i;
    }
    for (size_t next = 0; next < end; next++) {
        for (int side = 0; side < SIDES; side++) {
            size_t other = (size_t)(work->queue[next] + work->steps[side]);
            if (isnan(heights[other]) && footprint_has(outline, grid_column(cells, other))) {
                heights[other] = heights[work->queue[next]];
                work->queue[end++] = (uint32_t)other;
            }
        }
    }
}

/* A small rise, or a larger one that carries on a slope. */
static bool goes_on(const float *here, ptrdiff_t step)
{
    float rise = here[step] - *here;
    return fabsf(rise) <= SMOOTH_UNTIL ||
           (fabsf(rise) <= SLOPE_UNTIL && (fabsf(rise - (*here - here[-step])) < 0.5F ||
                                           fabsf(rise - (here[2 * step] - here[step])) < 0.5F));
}

static void find_level_columns(division *work)
{
    for (size_t i = 0; i < work->count; i++) {
        const float *here = work->out->heights + i;
        work->is_level[i] = !isnan(*here);
        for (int side = 0; side < SIDES && work->is_level[i]; side++)
            work->is_level[i] =
                !(fabsf(here[work->steps[side]] - *here) > LEVEL_UNTIL && goes_on(here, work->steps[side]));
    }
}

/* What is too small or too narrow for a room of its own is left as crumbs. */
static void spread_roof(division *work, size_t start)
{
    roofscape *out = work->out;
    uint16_t number = (uint16_t)(out->roof_count + 1);
    size_t end = 0;
    bool has_middle = false;
    out->roofs[start] = number;
    work->queue[end++] = (uint32_t)start;
    for (size_t next = 0; next < end; next++) {
        size_t i = work->queue[next];
        int own_sides = 0;
        for (int side = 0; side < SIDES; side++) {
            size_t other = (size_t)((ptrdiff_t)i + work->steps[side]);
            if (!out->roofs[other] && work->is_level[other] == work->is_level[i] &&
                goes_on(out->heights + i, work->steps[side])) {
                out->roofs[other] = number;
                work->queue[end++] = (uint32_t)other;
            }
            own_sides += out->roofs[other] == number;
        }
        has_middle |= own_sides == SIDES;
    }
    bool is_roof = has_middle && end >= LEAST_ROOF && number <= MOST_ROOFS;
    out->roof_count += is_roof;
    for (size_t next = 0; next < end && !is_roof; next++)
        out->roofs[work->queue[next]] = CRUMB;
}

/* Crumbs keep their heights, and join a roof that is at most `step` higher or lower. */
static void gather_crumbs(division *work, float step)
{
    roofscape *out = work->out;
    size_t end = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (out->roofs[i] && out->roofs[i] != CRUMB)
            work->queue[end++] = (uint32_t)i;
    }
    for (size_t next = 0; next < end; next++) {
        size_t i = work->queue[next];
        for (int side = 0; side < SIDES; side++) {
            size_t other = (size_t)((ptrdiff_t)i + work->steps[side]);
            if (out->roofs[other] == CRUMB && fabsf(out->heights[other] - out->heights[i]) <= step) {
                out->roofs[other] = out->roofs[i];
                work->queue[end++] = (uint32_t)other;
            }
        }
    }
}

static void take_heights(roofscape *out, const footprint *outline, const measured_shape *shape, float datum)
{
    float *height = out->heights;
    for (column_pos at = out->box.min; at.z <= out->box.max.z; at.z++) {
        for (at.x = out->box.min.x; at.x <= out->box.max.x; at.x++, height++) {
            bool is_known = footprint_has(outline, at) && box_contains(shape->box, at);
            *height = is_known ? shape->tops[box_index(shape->box, at)] - datum : NAN;
            *height = *height < 1 ? 1 : *height > INT16_MAX / 8.0F ? INT16_MAX / 8.0F : *height;
        }
    }
}

roofscape roofscape_of(const footprint *outline, const measured_shape *shape, float datum)
{
    const float unmeasured_height = 3;
    column_box box = box_grown(outline->box, 2);
    size_t count = box_columns(box);
    roofscape out = {box, g_new0(float, count), g_new0(uint16_t, count), 0};
    g_autofree uint32_t *queue = g_new(uint32_t, count);
    g_autofree bool *is_level = g_new0(bool, count);
    division work = {&out, count, {-1, 1, -box_width(box), box_width(box)}, queue, is_level};
    take_heights(&out, outline, shape, datum);
    fill_gaps(&work, outline);
    for (size_t i = 0; i < count; i++) {
        if (isnan(out.heights[i]) && footprint_has(outline, grid_column(grid_over(box, 1), i)))
            out.heights[i] = unmeasured_height;
    }
    find_level_columns(&work);
    for (size_t i = 0; i < count; i++) {
        if (!isnan(out.heights[i]) && !out.roofs[i])
            spread_roof(&work, i);
    }
    gather_crumbs(&work, SMOOTH_UNTIL);
    gather_crumbs(&work, SLOPE_UNTIL);
    gather_crumbs(&work, INFINITY);
    out.roof_count = MAX(out.roof_count, 1);
    for (size_t i = 0; i < count; i++)
        out.roofs[i] = out.roofs[i] == CRUMB ? 1 : out.roofs[i];
    return out;
}

void roofscape_clear(roofscape *roofs)
{
    g_free(roofs->heights);
    g_free(roofs->roofs);
}
