/* The four upright faces of a column. */
#pragma once
#include "core/block.h"
#include "core/position.h"

enum { SIDES = FACE_COUNT - FACE_NORTH };

static inline column_pos column_towards(column_pos at, face side, int steps)
{
    return (column_pos){at.x + steps * ((side == FACE_EAST) - (side == FACE_WEST)),
                        at.z + steps * ((side == FACE_SOUTH) - (side == FACE_NORTH))};
}

/* As seen from above. */
static inline face face_clockwise(face side)
{
    return side == FACE_NORTH   ? FACE_EAST
           : side == FACE_EAST  ? FACE_SOUTH
           : side == FACE_SOUTH ? FACE_WEST
                                : FACE_NORTH;
}

static inline block_state block_facing(block_state block, face side)
{
    static const char *const names[FACE_COUNT] = {"down", "up", "north", "south", "west", "east"};
    return block_with(block, "facing", names[side]);
}
