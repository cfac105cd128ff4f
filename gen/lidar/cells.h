/* Points summed up in the cells of a lattice. Memory is fixed: the cells wait in a scratch file. */
#pragma once
#include "core/position.h"
#include "gen/lidar/point.h"

/* A height counts only where its count is above 0. Counts stop at 255. */
typedef struct {
    float ground;     /* the sum over `grounds` */
    float roof, deck; /* the highest */
    float roof_low;
    float high, low;                /* of plants and others */
    uint8_t grounds, waters, roads; /* the first includes the other two */
    uint8_t roofs, decks, plants, others, echoes;
    uint8_t colour[4]; /* of the highest point */
} cell;

static inline bool cell_is_seen(const cell *here)
{
    return here->grounds | here->roofs | here->decks | here->plants | here->others;
}

/* The size of a cell in the units of the CRS. Cell 0,0 has its corner at the CRS's origin, and rows run
 * south as columns of the world do. */
typedef struct {
    double width, height;
} lattice;

column_box lattice_box(lattice cells, crs_box box);

typedef struct {
    uint64_t points, by_kind[POINT_KINDS], echoes;
    bool has_colour, has_infrared;
} point_tally;

typedef struct cell_store cell_store;

cell_store *cell_store_new(lattice cells, const char *scratch, error *err);
void cell_store_free(cell_store *store);
point_sink cell_store_sink(cell_store *store);
const point_tally *cell_store_tally(const cell_store *store);

/* Of column_pos: the squares of `side` cells that hold a point, row by row. The caller frees it. */
GArray *cell_store_squares(const cell_store *store, int side);
/* Row by row. The caller frees it. */
cell *cell_store_read(cell_store *store, column_box area, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cell_store, cell_store_free)
