/* The blocks that surface a way. */
#pragma once
#include "gen/buildings/walls/sides.h"
#include "gen/streets/ribbon.h"
#include "gen/streets/section.h"

typedef enum { PART_NONE, PART_PAVEMENT, PART_KERB, PART_CARRIAGEWAY } street_part;

static inline street_part paving_part(const street_section *section, float across)
{
    /* Of two columns exactly on opposite edges, only one is inside. */
    float outside = fabsf(across + 1e-3F) - section->width / 2;
    return outside < 0                                                         ? PART_CARRIAGEWAY
           : outside >= section->pavement[across < 0 ? SIDE_LEFT : SIDE_RIGHT] ? PART_NONE
           : outside < 1                                                       ? PART_KERB
                                                                               : PART_PAVEMENT;
}

/* The surface of the carriageway, or the marking on it. */
block_state paving_marked(const street_section *section, const ribbon_column *column);

typedef struct {
    int y;           /* of `top` */
    block_state top; /* a whole block */
    block_state cap; /* on it: air, a slab or a stair */
    column_use use;
} paving;

/* For a deck or the floor of a bore: markings, raised pavements, and slabs or stairs on grades. Columns
 * beyond the section are paved like its edge. Rails are laid afterwards: see track.h. */
paving paving_at(const street_section *section, const ribbon_column *column);

/* 0 for the columns that draw a line through `offset`, one block thin at any angle, and counting up from
 * there for each line beside it. `x` and `z` give its direction. */
static inline int line_number(double offset, double x, double z)
{
    return (int)floor(offset / MAX(fabs(x), fabs(z)) + 0.5);
}

static inline int block_below(float level)
{
    return (int)level - (level < (float)(int)level);
}

static inline int top_block_y(float level)
{
    return block_below(level + 0.5F);
}

/* Twice the y of the top block, and one more for a slab. Level ground is whole blocks, and the steeper it is,
 * the more of it is slabs. `rise` is per block along the nearer axis. */
static inline int paving_halves(float level, float rise)
{
    int whole = block_below(level);
    return fabsf(level - (float)whole - 0.5F) < MIN(3 * rise, 0.25F) ? 2 * whole + 1 : 2 * top_block_y(level);
}

/* Rise per block from which there is no room for slabs. */
#define STAIR_GRADE 0.5F

/* Of the same material, or else the nearest in colour. */
block_state paving_slab(block_state block);
block_state paving_stair(block_state block, face uphill);

/* The side that a direction points to most. */
static inline face face_towards(double x, double z)
{
    return fabs(x) >= fabs(z) ? (x > 0 ? FACE_EAST : FACE_WEST) : z > 0 ? FACE_SOUTH : FACE_NORTH;
}

static inline face side_towards(column_pos from, column_pos to)
{
    return face_towards(to.x - from.x, to.z - from.z);
}
