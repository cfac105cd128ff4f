/* A few rows of the canvas, with what is needed only until their surface is known. So few stay in the
 * processor's cache from the first stage to the last. The stages run in the order in which they are declared.
 */
#pragma once
#include "core/buffer.h"
#include "gen/streets/canvas.h"

enum { STRIP_ROWS = 16, STRIP_CELLS = STRIP_ROWS * CANVAS_SIDE };

_Static_assert(CANVAS_SIDE % STRIP_ROWS == 0, "the canvas is whole strips");

typedef enum { LINE_NONE, LINE_PATH, LINE_DRIVEN, LINE_KINDS } line_kind;

/* A mean of levels. */
typedef struct {
    float sum, weight;
} level_mean;

typedef struct {
    float merit; /* of the claim, within its coat */
    level_mean roads, paths;
    neighbour walk;  /* a sidewalk or pedestrian street; the gap is from its centre line */
    uint8_t houses;  /* their share of the ground around the road or walk, in hundredths */
    uint8_t within;  /* a `line_kind`: of the way within whose own width it is paved */
    bool is_implied; /* pavement that no tag asks for */
    bool is_walled;  /* the nearest road leaves the land as it is */
} cell_notes;

typedef struct {
    canvas *sheet;
    column_box area;
    street_cell *cells;
    const uint8_t *footprints;
    const float *to_houses; /* up to FARTHEST_HOUSE; NULL without any */
    cell_notes notes[STRIP_CELLS];
    ribbon band;
    buffer pulls[LINE_KINDS];
} strip;

enum { FARTHEST_HOUSE = 14 /* blocks */ };

static inline size_t strip_index(const strip *rows, column_pos at)
{
    return (size_t)(at.z - rows->area.min.z) * CANVAS_SIDE + (size_t)(at.x - rows->area.min.x);
}

static inline line_kind line_kind_of(const street *way)
{
    return street_is_driven(way) ? LINE_DRIVEN : LINE_PATH;
}

/* Which way paves each cell. */
void strip_claim(strip *rows);
/* Paving between roads, mapped sidewalks and house fronts. */
void strip_fill_in(strip *rows);
void strip_level(strip *rows);

/* While a way claims its columns, these keep what later stages need of them. */
void strip_note_pulls(strip *rows, const street *way, const ribbon_column *columns, size_t count);
void street_note_marked(const canvas *sheet, street *way, const ribbon_column *columns, size_t count);
