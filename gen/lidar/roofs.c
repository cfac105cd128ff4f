/* Which cells are roofs, and how high. */
#include "gen/lidar/masks.h"
#include "gen/lidar/scene.h"

#define LOWEST_ROOF_M 1.5F
#define LOWEST_GUESSED_M 2.2F
#define SMALLEST_BUILDING_M2 6
#define SMALLEST_PLANE_M2 12
#define SMALLEST_COURT_M2 6
#define LARGEST_SKYLIGHT_M2 2000
#define COARSEST_CELL_M 2
#define STRAIGHT_WITHIN_M 0.16F
#define PLANE_SHARE 0.17F
#define PIT_M 1.5F
#define THICKEST_ROOF_M 3.0F
#define SPIKE_M 6.0F

enum { PLANE_REACH = 3 };

static bool is_solid(const scene *view, size_t i)
{
    const cell *here = &view->cells[i];
    return here->others > here->plants && !view->spanned[i] && scene_standing_m(view, i) >= LOWEST_GUESSED_M;
}

/* Whatever its pitch, a roof runs straight along at least two of the four lines through most cells. */
static bool is_plane(const scene *view, const uint8_t *solid, size_t i)
{
    const cell *here = &view->cells[i];
    if (!view->is_surface && (here->grounds || 2 * here->echoes > here->others))
        return false;
    neighbours around = scene_neighbours(view);
    int straight = 0;
    for (int n = 0; n < 8; n += 2) {
        size_t a = i + around.at[n], b = i + around.at[n + 1];
        straight += solid[a] && solid[b] &&
                    fabsf(view->cells[a].high + view->cells[b].high - 2 * here->high) <
                        STRAIGHT_WITHIN_M * (0.5F + view->cell_m);
    }
    return straight >= 2;
}

typedef struct {
    scene *view;
    uint8_t *mask;
    float least_m2;
} patch_work;

static void drop_if_small(void *context, const field_patch *patch)
{
    const patch_work *work = context;
    for (size_t i = 0; scene_area_m2(work->view, patch->count) < work->least_m2 && i < patch->count; i++)
        work->mask[patch->cells[i]] = 0;
}

static void drop_small(scene *view, uint8_t *mask, float least_m2)
{
    mask_visit(mask, view->size, drop_if_small, &(patch_work){view, mask, least_m2});
}

static bool lies_among_planes(const scene *view, const uint8_t *solid, const uint8_t *planes, size_t i)
{
    int solids = 0, flats = 0;
    for (ptrdiff_t row = -PLANE_REACH; row <= PLANE_REACH; row++) {
        for (size_t n = i + row * view->size.width - PLANE_REACH;
             n <= i + row * view->size.width + PLANE_REACH; n++) {
            solids += solid[n];
            flats += planes[n];
        }
    }
    return (float)flats >= PLANE_SHARE * (float)solids;
}

/* Without a class for buildings: high things with planes in them, which crowns have only by chance. */
static uint8_t *guess_roofs(scene *view)
{
    g_autofree uint8_t *solid = g_malloc0(view->count);
    g_autofree uint8_t *planes = g_malloc0(view->count);
    g_autofree uint8_t *cores = g_malloc0(view->count);
    for (size_t i = 0; i < view->count; i++)
        solid[i] = is_solid(view, i);
    for (size_t i = scene_first(view); i < scene_end(view); i++)
        planes[i] = solid[i] && is_plane(view, solid, i);
    for (size_t i = PLANE_REACH * scene_first(view); i < view->count - PLANE_REACH * scene_first(view); i++)
        cores[i] = solid[i] && lies_among_planes(view, solid, planes, i);
    drop_small(view, cores, SMALLEST_PLANE_M2);
    g_autofree uint8_t *near = mask_closed(cores, view->size, scene_cells(view, 2));
    for (size_t i = 0; i < view->count; i++)
        near[i] &= solid[i];
    uint8_t *roofs = mask_opened(near, view->size, 1);
    drop_small(view, roofs, SMALLEST_PLANE_M2);
    return roofs;
}

/* Glass, slate and the crowns above leave holes in a roof. A court shows its ground. */
static void fill_if_hole(void *context, const field_patch *patch)
{
    scene *view = context;
    float area = scene_area_m2(view, patch->count);
    if (patch->touches_edge || area > LARGEST_SKYLIGHT_M2)
        return;
    size_t floors = 0;
    for (const uint32_t *i = patch->cells; i < patch->cells + patch->count; i++) {
        const cell *here = &view->cells[*i];
        floors += view->is_surface ? here->others && !is_solid(view, *i) : here->grounds > 0;
    }
    for (size_t i = 0; (area < SMALLEST_COURT_M2 || floors <= patch->count / 20) && i < patch->count; i++)
        view->built[patch->cells[i]] = 1;
}

/* At the eaves a cell may hold only returns from the wall, and above a roof a bird or a mast. */
static float mended_height(const scene *view, const float *measured, size_t i)
{
    neighbours around = scene_neighbours(view);
    float near[8], highest = -INFINITY;
    size_t count = 0, alike = 0;
    for (int n = 0; n < 8; n++) {
        float height = measured[i + around.at[n]];
        if (!isnan(height)) {
            near[count++] = height;
            alike += height < measured[i] + PIT_M;
            highest = MAX(highest, height);
        }
    }
    if (count >= 3 && measured[i] > highest + SPIKE_M)
        return highest;
    return count > 0 && alike <= count / 3 ? quantile(near, count, 0.5) : measured[i];
}

/* Branches over a roof are often classed with it. */
static bool is_tangled(const scene *view, size_t i)
{
    const cell *here = &view->cells[i];
    if (!here->roofs ||
        (here->roof - here->roof_low < THICKEST_ROOF_M && !(here->plants && here->low < here->roof)))
        return false;
    neighbours around = scene_neighbours(view);
    for (int n = 0; n < 8; n++) {
        const cell *next = &view->cells[i + around.at[n]];
        if (next->plants && next->high > here->roof - PIT_M)
            return true;
    }
    return false;
}

void scene_find_roofs(scene *view)
{
    bool guesses = scene_guesses_roofs(view);
    view->roofs = field_new(view->size, NAN);
    view->built = guesses && view->cell_m <= COARSEST_CELL_M ? guess_roofs(view) : g_malloc0(view->count);
    g_autofree float *measured = field_new(view->size, NAN);
    for (size_t i = scene_first(view); i < scene_end(view); i++) {
        const cell *here = &view->cells[i];
        if (here->roofs && here->roofs >= here->grounds && here->roof >= view->ground[i] + LOWEST_ROOF_M)
            view->built[i] = 1;
        if (view->built[i] && !is_tangled(view, i))
            measured[i] = guesses ? here->high : here->roof;
    }
    if (!memchr(view->built, 1, view->count))
        return;
    drop_small(view, view->built, SMALLEST_BUILDING_M2);
    g_autofree uint8_t *open = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++)
        open[i] = !view->built[i];
    mask_visit(open, view->size, fill_if_hole, view);
    for (size_t i = scene_first(view); i < scene_end(view); i++) {
        if (view->built[i] && !isnan(measured[i]))
            view->roofs[i] = mended_height(view, measured, i);
    }
}
