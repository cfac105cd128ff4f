/* The streets of a tile, column by column, while they are worked out. The stages run in the order in which
 * they are declared. The canvas is wider than the tile's grid by as far as they look, so the grid comes out
 * the same in every tile that shares it. */
#pragma once
#include "gen/streets/network.h"

enum {
    CANVAS_MARGIN = 16,
    CANVAS_SIDE = TILE_SIDE + 2 * CANVAS_MARGIN,
    CANVAS_CELLS = CANVAS_SIDE * CANVAS_SIDE,
    VERGE_BLOCKS = 8, /* how far beside a road the land is shaped */
    PATH_VERGE_BLOCKS = 3,
};

/* Ways this far apart in level are one above the other: each keeps the cells nearer to it, with a wall
 * between. */
#define STACKED_BLOCKS 2.5F

/* Later ones cover earlier ones. */
typedef enum {
    COAT_NONE,
    COAT_YARD, /* car parks and aprons */
    COAT_PATH,
    COAT_SQUARE,
    COAT_STEPS,
    COAT_PAVEMENT,
    COAT_BALLAST,
    COAT_PLATFORM,
    COAT_CARRIAGEWAY,
} coat;

/* The nearest way of some kind. */
typedef struct {
    float gap;
    uint16_t way;        /* one more than its index; 0: none is near */
    int8_t out_x, out_z; /* the direction away from it, of length OUTWARD_LENGTH */
} neighbour;

enum { OUTWARD_LENGTH = 100 };

typedef struct {
    float level;
    neighbour road; /* the gap is from its kerb */
    uint16_t way;   /* that has paved it; one more than its index */
    block_state marking, rail;
    uint8_t coat;
    bool is_touched : 1; /* by a way or its verge */
    bool is_shared : 1;  /* by two carriageways, or near a crossing */
    bool is_covered : 1; /* by a bridge */
    bool is_open : 1;    /* at the end of a way that goes on as a bridge or tunnel */
    bool is_furnished : 1;
    bool is_steep : 1;
} street_cell;

typedef struct {
    network *ways;
    draft *tile;
    column_box area;
    uint8_t footprints[CANVAS_CELLS]; /* 1 under a building */
    street_cell cells[CANVAS_CELLS];
    int16_t halves[CANVAS_CELLS]; /* of paved cells: twice the y of the top block, and one more for a slab */
} canvas;

static inline size_t canvas_index(const canvas *sheet, column_pos at)
{
    return (size_t)(at.z - sheet->area.min.z) * CANVAS_SIDE + (size_t)(at.x - sheet->area.min.x);
}

static inline column_pos canvas_column(const canvas *sheet, size_t index)
{
    return (column_pos){sheet->area.min.x + (int32_t)(index % CANVAS_SIDE),
                        sheet->area.min.z + (int32_t)(index / CANVAS_SIDE)};
}

/* NULL outside the canvas. */
static inline street_cell *canvas_cell(canvas *sheet, column_pos at)
{
    return box_contains(sheet->area, at) ? &sheet->cells[canvas_index(sheet, at)] : NULL;
}

/* `number` is not 0. */
static inline street *canvas_way(const canvas *sheet, uint16_t number)
{
    return &sheet->ways->streets[number - 1];
}

static inline uint16_t canvas_number(const canvas *sheet, const street *way)
{
    return (uint16_t)(way - sheet->ways->streets + 1);
}

/* From a cell to those beside it, in the order of FACE_NORTH to FACE_EAST. */
static const ptrdiff_t canvas_steps[] = {-CANVAS_SIDE, CANVAS_SIDE, -1, 1};

/* Fills every cell: the way that paves it, and its level if it is paved or beside a way. */
void canvas_surface(canvas *sheet);
/* Rails, with ballast where they are not in a street. */
void canvas_lay_rails(canvas *sheet);
/* Lane lines, crossings and parking bays. `points` are those on the canvas. */
void canvas_mark(canvas *sheet, feature_list points);
/* Levels become blocks, slabs and stairs in the tile's columns. */
void canvas_lay(canvas *sheet);
/* Retaining walls, and railings above drops and water. */
void canvas_retain(canvas *sheet);
/* Lamps, signals, benches and signs. */
void canvas_furnish(canvas *sheet, feature_list points);
