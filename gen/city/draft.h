/* A tile while the city is planned on it. Planners take turns, in the order of gen/city/city.c. What they
 * decide must be right over the tile's whole grid, apron included, as far as trees and joins look. */
#pragma once
#include "gen/city/sketch.h"
#include "gen/city/survey.h"
#include "gen/models/models.h"
#include "gen/style/style.h"
#include "gen/terrain/site.h"

enum { TILE_COLUMNS = TILE_SIDE * TILE_SIDE };

/* The same for every tile. */
typedef struct {
    const geo *frame;
    const settings *config;
    const style *sheet;
    double imagery_pixel_m; /* of the finest; infinite without any */
    models *placed;
} city_inputs;

typedef struct {
    const city_inputs *inputs;
    survey *around;
    const terrain *land;
    column_box area;            /* of the grid */
    plan *ground;               /* to be changed */
    const uint8_t *under_model; /* by column of the grid */
    sketch *before_buildings, *after_buildings;
    GArray *owners;   /* of plan_owner */
    GArray *footways; /* of block_pos: the top blocks of decks and tunnel floors for people on foot */
    feature_list invented_ways; /* laid with the mapped ones */
    GArray *garden_walls;       /* of garden_wall */
} draft;

/* One column of a wall that ivy may grow on. */
typedef struct {
    block_pos top;
    float ivy_percent;
} garden_wall;

/* What a column's `owner`, `bridge` and `bore` refer to. */
typedef struct {
    osm_id id;
    const char *name; /* NULL when it has none */
} plan_owner;

static inline size_t draft_index(const draft *tile, column_pos at)
{
    return (size_t)(at.z - tile->area.min.z) * TILE_SIDE + (size_t)(at.x - tile->area.min.x);
}

/* NULL outside the grid. */
static inline plan_column *draft_column(const draft *tile, column_pos at)
{
    return box_contains(tile->area, at) ? &tile->ground->columns[draft_index(tile, at)] : NULL;
}

static inline bool is_wet(const plan_column *column)
{
    return column->water_y > column->ground_y;
}

static inline bool is_paved(const plan_column *column)
{
    return column->use == USE_PAVEMENT || column->use == USE_ROAD || column->use == USE_RAIL;
}

/* From a column of the grid to those around it: first the four that share a side. */
static const ptrdiff_t column_steps[] = {
    -1, 1, -TILE_SIDE, TILE_SIDE, -TILE_SIDE - 1, -TILE_SIDE + 1, TILE_SIDE - 1, TILE_SIDE + 1};

/* A number for columns to name a feature by. Copies the name, which may be NULL. Call it once per feature. */
uint16_t draft_owner(draft *tile, osm_id id, const char *name);
