/* What the cells of one window of a survey show. Heights are metres, and fields lie row by row. */
#pragma once
#include <math.h>

#include "gen/field/field.h"
#include "gen/lidar/cells.h"

/* Gaps up to twice this wide are part of the survey. The outermost cells of a window mean nothing. */
enum { GAP_CELLS = 24 };

typedef struct {
    column_box area;
    field_size size;
    size_t count;
    float cell_m;
    const point_tally *tally; /* of the whole survey */
    bool is_surface;          /* of rasters, where ground lies under everything and nothing echoes */
    cell *cells;
    uint8_t *claimed; /* within the bounds of a file */

    uint8_t *borrowed; /* lay between the points, and has a neighbour's */
    uint8_t *covered, *built, *wet, *spanned;
    float *ground; /* everywhere; on water, its surface */
    float *roofs;  /* NaN but on buildings */
    float *canopy; /* above the ground */
} scene;

/* Fills in the second half. False if the window has nothing to stand on. */
bool scene_read(scene *view);
void scene_clear(scene *view);

static inline bool scene_guesses_roofs(const scene *view)
{
    return view->tally->by_kind[POINT_BUILDING] == 0;
}

static inline float scene_area_m2(const scene *view, size_t cells)
{
    return (float)cells * view->cell_m * view->cell_m;
}

/* At least 1. */
static inline int scene_cells(const scene *view, float metres)
{
    return MAX((int)(metres / view->cell_m), 1);
}

/* Of plants and unclassified things; 0 without. */
static inline float scene_standing_m(const scene *view, size_t i)
{
    return view->cells[i].plants | view->cells[i].others ? view->cells[i].high - view->ground[i] : 0;
}

/* The offsets of the eight neighbours: the four sides first, and each beside its opposite. */
typedef struct {
    ptrdiff_t at[8];
} neighbours;

static inline neighbours scene_neighbours(const scene *view)
{
    ptrdiff_t width = view->size.width;
    return (neighbours){{-1, 1, -width, width, -width - 1, width + 1, -width + 1, width - 1}};
}

/* From the first cell to the last that has eight neighbours in the field. */
static inline size_t scene_first(const scene *view)
{
    return (size_t)view->size.width + 1;
}

static inline size_t scene_end(const scene *view)
{
    return view->count - scene_first(view);
}

/* The steps of `scene_read`. */
bool scene_find_ground(scene *view);
void scene_find_roofs(scene *view);
void scene_find_water(scene *view);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, scene_clear)
