/* The ground: as it is classified, or else the lowest surface that nothing narrow stands out of. */
#include "gen/lidar/scene.h"

#define ROUGHNESS_M 0.4F
#define GROUND_SLOPE 0.2F
#define HIGHEST_STEP_M 3.0F
#define WIDEST_REACH_M 48

static float least(float a, float b)
{
    return a < b ? a : b;
}

/* Each value becomes the least within a square that reaches `radius`. */
static void erode(float *values, float *scratch, field_size size, int radius)
{
    size_t count = field_count(size);
    for (int done = 0, step; done < radius; done += step) {
        step = MIN(done + 1, radius - done);
        /* The ends of the rows meet, in cells that mean nothing. */
        for (int axis = 0; axis < 2; axis++) {
            size_t by = (size_t)step * (axis ? (size_t)size.width : 1);
            memcpy(scratch, values, count * sizeof *values);
            for (size_t i = 0; i + by < count; i++)
                values[i] = least(values[i], scratch[i + by]);
            for (size_t i = by; i < count; i++)
                values[i] = least(values[i], scratch[i - by]);
        }
    }
}

static void negate(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = isinf(values[i]) ? INFINITY : -values[i];
}

/* A stray return from below would be taken for the ground around it. */
static bool is_pit(const scene *view, size_t i)
{
    neighbours around = scene_neighbours(view);
    int higher = 0;
    for (int n = 0; n < 8; n++) {
        const cell *next = &view->cells[i + around.at[n]];
        higher +=
            next->others && next->low > view->cells[i].low + HIGHEST_STEP_M && next->high < next->low + 1;
    }
    return higher == 8;
}

/* Zhang's progressive morphological filter. */
static void estimate_ground(scene *view)
{
    g_autofree float *surface = field_new(view->size, INFINITY);
    g_autofree float *scratch = g_new(float, view->count);
    g_autofree float *before = g_new(float, view->count);
    for (size_t i = scene_first(view); i < scene_end(view); i++) {
        if (view->cells[i].others && !is_pit(view, i))
            view->ground[i] = surface[i] = view->cells[i].low;
    }
    for (int radius = 1; radius <= MIN(MAX(scene_cells(view, WIDEST_REACH_M), 2), 2 * GAP_CELLS);
         radius += (radius + 1) / 2) {
        memcpy(before, surface, view->count * sizeof *before);
        for (int pass = 0; pass < 2; pass++) {
            erode(surface, scratch, view->size, radius);
            negate(surface, view->count);
        }
        float step = fminf(ROUGHNESS_M + GROUND_SLOPE * (float)radius * view->cell_m, HIGHEST_STEP_M);
        for (size_t i = 0; i < view->count; i++) {
            surface[i] = isinf(before[i]) ? INFINITY : surface[i];
            view->ground[i] = before[i] > surface[i] + step ? NAN : view->ground[i];
        }
    }
    for (size_t i = 0; i < view->count; i++) {
        cell *here = &view->cells[i];
        if (!isnan(view->ground[i])) {
            here->ground = view->ground[i];
            here->grounds = 1;
        }
    }
}

static bool take_ground(scene *view)
{
    bool has_any = false;
    for (size_t i = 0; i < view->count; i++) {
        const cell *here = &view->cells[i];
        bool is_measured = here->grounds && !view->borrowed[i];
        view->ground[i] = is_measured ? here->ground / (float)here->grounds : NAN;
        has_any |= is_measured;
    }
    return has_any;
}

bool scene_find_ground(scene *view)
{
    view->ground = g_new(float, view->count);
    const uint64_t *counts = view->tally->by_kind;
    bool has_ground = take_ground(view);
    if (!has_ground || counts[POINT_GROUND] + counts[POINT_ROAD] == 0) {
        estimate_ground(view);
        has_ground = take_ground(view);
    }
    field_fill(view->ground, view->size);
    return has_ground;
}
