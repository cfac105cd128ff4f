/* Every decision about the ground of one tile, taken once in two dimensions. */
#pragma once
#include "core/chunk.h"
#include "gen/layers/tile.h"
#include "gen/nature/blockers.h"
#include "gen/nature/trees.h"

/* What has taken a column. Only free ground grows trees unasked. */
typedef enum {
    USE_FREE,
    USE_KEPT_CLEAR, /* a pitch, a doorstep, a fence */
    USE_PAVEMENT,   /* for people on foot */
    USE_ROAD,
    USE_RAIL,
    USE_BUILDING,
} column_use;

enum {
    TREES_AS_SEEN = UINT8_MAX,
    TREE_REACH = 16, /* from a leaf to the farthest column that decides where its tree stands */
    SHORN = 1,       /* the wildness of a lawn that is kept too short for flowers */
};

typedef struct {
    int16_t ground_y;
    int16_t water_y; /* equal to ground_y on land */
    block_state top, soil;
    block_state cap;     /* on the top block: air, or a slab, a stair or a rail */
    uint16_t soil_depth; /* blocks under the top one */
    uint8_t cover, biome, use;
    uint8_t tree_percent; /* of the places where one could stand, or as the rasters suggest */
    uint8_t wildness;     /* of a lawn, from 1 (mown) to 255 (gone wild); 0: as its cover has it */

    uint16_t owner, bridge,
        bore; /* what lies on, over and under it, as numbers of `draft_owner`; 0: nothing */
} plan_column;

typedef struct {
    column_pos at;
    tree_kind kind;
    float height_m, crown_m; /* the second is a diameter; 0: as usual */
    float usual_m;           /* the height where nothing else gives one; 0: that of its species */
    tree_source source;
} tree_wish;

typedef struct {
    grid cells;
    plan_column columns[TILE_SIDE * TILE_SIDE]; /* true within the tile, and close enough to it for trees */
    GArray *trees;    /* of tree: all that reach into the tile, in an order that tiles share */
    GArray *wishes;   /* of tree_wish */
    blockers blocked; /* filled in last, from all that has taken a column */
    blockers roofed;  /* under a model or any part of a building, where leaves would be indoors */
    uint8_t plants[TILE_SIDE * TILE_SIDE]; /* of `plant`, within the tile */
    uint8_t canopy[TILE_SIDE * TILE_SIDE]; /* blocks above the ground that measured trees may reach */
} plan;

typedef struct ground_palettes ground_palettes;

typedef struct {
    const geo *frame;
    const terrain_settings *settings;
    ground_palettes *palettes;
    lat_lon origin;
} plan_inputs;

typedef struct terrain terrain;

/* The bare ground, with no trees yet. */
plan *plan_make(const terrain *land);
void plan_free(plan *made);

static inline const plan_column *plan_at(const plan *made, column_pos at)
{
    return &made->columns[(at.z - made->cells.z) * TILE_SIDE + (at.x - made->cells.x)];
}

/* Every tile whose grid holds the place must ask alike. A planted tree gives way to mapped ones and to what
 * canopy heights or fine imagery show; a shrub stays. The trunk may move a little to find free ground. */
static inline void plan_ask_tree(plan *made, tree_wish wish)
{
    g_array_append_val(made->wishes, wish);
}

/* Rock, soil, water and biomes. */
void plan_paint_ground(const plan *made, chunk *blocks);
void plan_paint_ores(const plan *made, chunk *blocks);
/* Trees and plants, only into air. Leaves keep out of buildings and bridges, and above the heads of those on
 * a way. */
void plan_paint_growth(const plan *made, chunk *blocks);
