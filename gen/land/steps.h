/* The steps of gen/land/land.c. */
#pragma once
#include "gen/field/marks.h"
#include "gen/land/land.h"

/* Finer imagery shows the ground between buildings; coarser imagery shows their roofs. */
#define FINE_IMAGERY_M 3.0

typedef enum {
    PATTERN_NONE,
    PATTERN_ROWS,
    PATTERN_GRAVES,
    PATTERN_COURT,
    PATTERN_FOOTBALL,
    PATTERN_BASKETBALL,
    PATTERN_TENNIS,
    PATTERN_LANES,
} land_pattern;

typedef struct {
    landcover cover; /* COVER_UNKNOWN: the rules say nothing */
    block_choices top, plant;
    block_state side, line;
    float tree_percent, wild_percent, spacing_m;
    land_pattern pattern;
    bool is_broad;
} land_look;

land_look land_look_of(const draft *tile, tag_list tags, tag_list facts);
/* Gives a dry column, by its index in the grid, the look's surface and trees. */
void land_look_apply(draft *tile, const land_look *look, size_t i);

void land_use_lay(draft *tile, block_state *plants);
/* On the columns whose number in `areas` is `number`. */
void land_pattern_draw(draft *tile, const feature *area, const land_look *look, const uint16_t *areas,
                       uint16_t number, block_state *plants);
void shadows_lift(draft *tile);

void waterside_lay(draft *tile);
void piers_lay(draft *tile);
void piers_raise(draft *tile);
void culverts_dig(draft *tile);

void barriers_raise(draft *tile);
void mapped_trees_plant(draft *tile);

/* Appends the columns of a line that lie in the area, in order, each sharing a side with the next. */
void line_columns(GArray *columns, const polyline *line, column_box area);

static inline landcover layer_cover(const draft *tile, size_t i)
{
    return (landcover)band_of(tile->land->tile, LAYER_COVER)[i];
}

static inline bool is_pier(const draft *tile, size_t i)
{
    return band_of(tile->land->tile, LAYER_DEPTH)[i] > 0 && !landcover_is_water(layer_cover(tile, i));
}

/* The outermost columns of the grid have no plan. */
static inline bool is_planned(size_t i)
{
    return i >= TILE_SIDE && i < TILE_COLUMNS - TILE_SIDE && (i + 1) % TILE_SIDE > 1;
}
