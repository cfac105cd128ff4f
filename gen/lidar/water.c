/* Water returns little light, so it is found by its few returns and by the gaps around them. */
#include "gen/lidar/masks.h"
#include "gen/lidar/scene.h"

#define SMALLEST_WATER_M2 10
#define SMALLEST_SILENT_M2 100
#define EVEN_BANKS_M 2.0F
#define LEVEL_WITHIN_M 0.6F
#define BELOW_BANKS_M 0.2F
#define UNDER_CROWNS_M 12
#define WIDEST_SHOAL_M 12
#define SHORTEST_CROSSING_M 12
#define SLENDERNESS 5
#define COARSEST_CELL_M 2

typedef struct {
    scene *view;
    const uint8_t *mask;
    GArray *heights; /* of float */
} water_work;

static bool is_land(const scene *view, size_t i)
{
    return view->cells[i].grounds > 2 * view->cells[i].waters || view->built[i];
}

static float height_at(const water_work *work, double share)
{
    return quantile((void *)work->heights->data, work->heights->len, share);
}

typedef struct {
    size_t all, wet, built, outside;
} rim;

/* Also lists the heights of its banks. */
static rim rim_of(water_work *work, const field_patch *patch)
{
    const scene *view = work->view;
    rim found = {0};
    g_array_set_size(work->heights, 0);
    for (size_t i = 0; i < patch->count; i++) {
        size_t around[8];
        for (int n = field_neighbours(view->size, patch->cells[i], around) - 1; n >= 0; n--) {
            size_t next = around[n];
            if (work->mask[next])
                continue;
            found.all++;
            found.wet += view->wet[next];
            found.built += view->built[next];
            found.outside += !view->covered[next];
            if (view->cells[next].grounds)
                g_array_append_val(work->heights, view->ground[next]);
        }
    }
    return found;
}

static void flood(scene *view, const field_patch *patch, uint8_t is_wet)
{
    for (size_t i = 0; i < patch->count; i++)
        view->wet[patch->cells[i]] = is_wet;
}

/* A gap with no water in or beside it may also be a dark roof, a shadow or the edge of the survey. */
static void judge_gap(void *context, const field_patch *patch)
{
    water_work *work = context;
    rim edge = rim_of(work, patch);
    bool has_even_banks =
        work->heights->len > 0 && height_at(work, 0.75) - height_at(work, 0.25) < EVEN_BANKS_M;
    if (edge.wet > 0 || (scene_area_m2(work->view, patch->count) >= SMALLEST_SILENT_M2 && has_even_banks &&
                         edge.built + edge.outside < edge.all / 3))
        flood(work->view, patch, 1);
}

/* A gap too wide to count as surveyed is a lake or the sea if water lies along it. */
static void judge_expanse(void *context, const field_patch *patch)
{
    water_work *work = context;
    rim edge = rim_of(work, patch);
    if (edge.wet > 0 && edge.wet >= (edge.all - edge.outside) / 2)
        flood(work->view, patch, 1);
}

/* Crowns, boats and bridges hide it. */
static void spread_under_cover(scene *view, const uint8_t *hidden)
{
    for (int step = scene_cells(view, UNDER_CROWNS_M); step > 0; step--) {
        g_autofree uint8_t *near = mask_grown(view->wet, view->size, 1);
        for (size_t i = 0; i < view->count; i++)
            view->wet[i] |= near[i] & hidden[i];
    }
}

static void settle_level(void *context, const field_patch *patch)
{
    water_work *work = context;
    scene *view = work->view;
    if (scene_area_m2(view, patch->count) < SMALLEST_WATER_M2) {
        flood(view, patch, 0);
        return;
    }
    g_array_set_size(work->heights, 0);
    for (const uint32_t *i = patch->cells; i < patch->cells + patch->count; i++) {
        if (view->cells[*i].waters && !view->borrowed[*i])
            g_array_append_val(work->heights, view->ground[*i]);
    }
    bool has_returns = work->heights->len > 0;
    if (!has_returns)
        rim_of(work, patch);
    if (work->heights->len == 0 ||
        (has_returns && height_at(work, 0.8) - height_at(work, 0.2) > LEVEL_WITHIN_M))
        return;
    float level = has_returns ? height_at(work, 0.5) : height_at(work, 0.05) - BELOW_BANKS_M;
    for (size_t i = 0; i < patch->count; i++)
        view->ground[patch->cells[i]] = level;
}

static void flood_gaps(water_work *work)
{
    scene *view = work->view;
    g_autofree uint8_t *mask = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++)
        mask[i] = view->covered[i] && !is_land(view, i);
    g_autofree uint8_t *hidden = mask_opened(mask, view->size, 1);
    work->mask = mask;
    for (size_t i = 0; i < view->count; i++)
        mask[i] = hidden[i] && !cell_is_seen(&view->cells[i]);
    mask_visit(mask, view->size, judge_gap, work);
    if (!memchr(view->wet, 1, view->count))
        return;
    spread_under_cover(view, hidden);
    for (size_t i = 0; i < view->count; i++)
        mask[i] = view->claimed[i] && !view->covered[i];
    mask_visit(mask, view->size, judge_expanse, work);
}

static bool has_water_on_both_sides(const scene *view, size_t cell)
{
    neighbours around = scene_neighbours(view);
    bool is_wet[8] = {0};
    for (int n = 0; n < 8; n++) {
        size_t i = cell;
        for (int step = scene_cells(view, 2 * WIDEST_SHOAL_M); step > 0 && (i += around.at[n]) < view->count;
             step--)
            is_wet[n] |= view->wet[i];
        if (n % 2 && is_wet[n] && is_wet[n - 1])
            return true;
    }
    return false;
}

/* A guessed roof that is long, narrow and somewhere between waters is a bridge. */
static void judge_crossing(void *context, const field_patch *patch)
{
    scene *view = context;
    size_t over_water = 0;
    for (size_t i = 0; i < patch->count; i++)
        over_water += has_water_on_both_sides(view, patch->cells[i]);
    bool is_bridge = over_water > 0 && patch->extent >= scene_cells(view, SHORTEST_CROSSING_M) &&
                     SLENDERNESS * patch->count < (size_t)patch->extent * patch->extent;
    for (const uint32_t *i = patch->cells; is_bridge && i < patch->cells + patch->count; i++) {
        cell *here = &view->cells[*i];
        here->deck = here->low;
        here->decks = here->others;
        here->others = view->built[*i] = 0;
        view->spanned[*i] = 1;
        view->roofs[*i] = NAN;
    }
}

/* Without a class of their own, the returns from water pass for ground. */
static void close_over_shoals(scene *view)
{
    g_autofree uint8_t *between =
        mask_closed(view->wet, view->size, scene_cells(view, WIDEST_SHOAL_M / 2.0F));
    g_autofree float *levels = g_new(float, view->count);
    for (size_t i = 0; i < view->count; i++)
        levels[i] = view->wet[i] ? view->ground[i] : NAN;
    field_fill(levels, view->size);
    for (size_t i = 0; i < view->count; i++) {
        if (between[i] && !view->built[i] && view->ground[i] < levels[i] + LEVEL_WITHIN_M) {
            view->wet[i] = 1;
            view->ground[i] = levels[i];
        }
    }
}

void scene_find_water(scene *view)
{
    const uint64_t *counts = view->tally->by_kind;
    g_autoptr(GArray) heights = g_array_new(FALSE, FALSE, sizeof(float));
    water_work work = {view, .heights = heights};
    view->wet = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++)
        view->wet[i] = view->cells[i].waters && !is_land(view, i);
    /* In a survey of the ground alone, the gaps are where the buildings were. */
    if (!view->is_surface && view->cell_m <= COARSEST_CELL_M &&
        counts[POINT_OTHER] + counts[POINT_BUILDING] > 0)
        flood_gaps(&work);
    g_autofree uint8_t *wet = g_memdup2(view->wet, view->count);
    work.mask = wet;
    mask_visit(wet, view->size, settle_level, &work);
    if (counts[POINT_WATER] == 0 && memchr(view->wet, 1, view->count)) {
        close_over_shoals(view);
        if (scene_guesses_roofs(view))
            mask_visit(view->built, view->size, judge_crossing, view);
    }
    for (size_t i = 0; i < view->count; i++)
        view->covered[i] |= view->wet[i];
}
