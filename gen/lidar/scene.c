#include "gen/lidar/scene.h"

#include "gen/lidar/masks.h"

#define LOWEST_PLANT_M 0.5F
#define LOWEST_CROWN_M 2.5F
#define TALLEST_TREE_M 120.0F
#define COARSEST_CROWN_CELL_M 2

enum { BETWEEN_POINTS = 2, CROWN_NEIGHBOURS = 5 };

static void fill_between_points(scene *view)
{
    g_autofree uint8_t *seen = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++) {
        const cell *here = &view->cells[i];
        seen[i] = view->is_surface ? here->others > 0 : cell_is_seen(here);
    }
    view->covered = mask_closed(seen, view->size, GAP_CELLS);
    view->borrowed = g_malloc0(view->count);
    g_autofree uint8_t *between = mask_closed(seen, view->size, BETWEEN_POINTS);
    neighbours around = scene_neighbours(view);
    for (int round = 0; round < BETWEEN_POINTS; round++) {
        for (size_t i = scene_first(view); i < scene_end(view); i++) {
            for (int n = 0; between[i] && !seen[i] && !view->borrowed[i] && n < 8; n++) {
                if (seen[i + around.at[n]]) {
                    view->cells[i] = view->cells[i + around.at[n]];
                    view->borrowed[i] = 1;
                }
            }
        }
        for (size_t i = 0; i < view->count; i++)
            seen[i] |= view->borrowed[i];
    }
}

/* Unclassified points are also cars, lamps, wires and walls. A crown is wide, and lets some light through. */
static bool is_crown(const scene *view, const uint8_t *stands, const uint8_t *near_echo, size_t i)
{
    if (!stands[i] || view->cell_m > COARSEST_CROWN_CELL_M)
        return stands[i];
    neighbours around = scene_neighbours(view);
    int others = 0;
    for (int n = 0; n < 8; n++)
        others += stands[i + around.at[n]];
    return others >= CROWN_NEIGHBOURS && (near_echo[i] || view->tally->echoes == 0);
}

static void find_canopy(scene *view)
{
    g_autofree uint8_t *stands = g_malloc(view->count);
    g_autofree uint8_t *echoes = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++) {
        stands[i] = !view->built[i] && scene_standing_m(view, i) >= LOWEST_CROWN_M;
        echoes[i] = view->cells[i].echoes > 0;
    }
    g_autofree uint8_t *near_echo = mask_grown(echoes, view->size, 1);
    view->canopy = g_new0(float, view->count);
    for (size_t i = scene_first(view); i < scene_end(view); i++) {
        float height = scene_standing_m(view, i);
        bool is_plant = view->cells[i].plants
                            ? !view->built[i] || !(view->cells[i].high <= view->roofs[i] + LOWEST_CROWN_M)
                            : is_crown(view, stands, near_echo, i);
        view->canopy[i] = is_plant && height >= LOWEST_PLANT_M && height <= TALLEST_TREE_M ? height : 0;
    }
}

bool scene_read(scene *view)
{
    fill_between_points(view);
    if (!scene_find_ground(view))
        return false;
    g_autofree uint8_t *decks = g_malloc(view->count);
    for (size_t i = 0; i < view->count; i++)
        decks[i] = view->cells[i].decks > 0;
    view->spanned = mask_closed(decks, view->size, 1);
    scene_find_roofs(view);
    scene_find_water(view);
    find_canopy(view);
    return true;
}

void scene_clear(scene *view)
{
    void *fields[] = {view->cells, view->claimed, view->borrowed, view->covered, view->built,
                      view->wet,   view->spanned, view->ground,   view->roofs,   view->canopy};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_free(fields[i]);
}
