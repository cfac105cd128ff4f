/* The boxes that a block which is no cube is drawn as. */
#pragma once
#include "core/block.h"

typedef enum {
    SHAPE_CUBE,
    SHAPE_SLAB,
    SHAPE_STAIRS,
    SHAPE_LAYER,
    SHAPE_TUFT,
    SHAPE_STALK,
    SHAPE_BLADES,
    SHAPE_FLOWER,
    SHAPE_PETALS,
    SHAPE_CROP,
    SHAPE_CREEPER,
    SHAPE_PAD,
    SHAPE_CACTUS,
    SHAPE_PANE,
    SHAPE_BARS,
    SHAPE_FENCE,
    SHAPE_GATE,
    SHAPE_WALL,
    SHAPE_DOOR,
    SHAPE_TRAPDOOR,
    SHAPE_LADDER,
    SHAPE_BANNER,
    SHAPE_SIGN,
    SHAPE_WALL_SIGN,
    SHAPE_HANGING_SIGN,
    SHAPE_LANTERN,
    SHAPE_ROD,
    SHAPE_BUTTON,
    SHAPE_RAIL,
} shape_kind;

/* A block has one colour, so its fittings bring theirs. */
typedef enum { PAINT_OWN, PAINT_STEEL, PAINT_IRON, PAINT_TIMBER, PAINT_FLAME, PAINT_STEM } box_paint;

/* In sixteenths of a block. */
typedef struct {
    uint8_t min[3], max[3];
    uint8_t paint;
} shape_box;

enum { SHAPE_MAX_BOXES = 12 };

typedef struct {
    uint8_t count; /* 0: a full cube */
    shape_box boxes[SHAPE_MAX_BOXES];
} block_shape;

block_shape shape_of(block_state state, shape_kind kind);
