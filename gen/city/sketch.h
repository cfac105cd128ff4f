/* Blocks that are decided while a tile is planned, and laid when its chunks are painted. Planners draw whole
 * objects in the world's coordinates; what falls outside the tile is dropped. Later strokes win. */
#pragma once
#include "core/chunk.h"

typedef struct sketch sketch;

/* What a stroke may take the place of. */
typedef enum {
    OVER_ANYTHING,
    OVER_AIR,
    OVER_EMPTY,  /* air and water */
    OVER_FILLED, /* anything but air */
    OVER_AIR_ON_GRASS,
} stroke_mode;

/* `tile` is whole chunks. */
sketch *sketch_new(column_box tile);
/* Accepts NULL. */
void sketch_free(sketch *drawn);

/* Both ends are included; nothing when `to_y` is below `from_y`. */
void sketch_column(sketch *drawn, column_pos at, int from_y, int to_y, block_state block, stroke_mode mode);
void sketch_block(sketch *drawn, block_pos at, block_state block);
void sketch_sign(sketch *drawn, block_pos at, block_state sign, const sign_text *text);

/* Joins each fence, wall, pane and bar that was drawn in its default state to its neighbours in this sketch,
 * those just outside the tile too. Nothing more may be drawn; then any thread may paint. */
void sketch_finish(sketch *drawn);
size_t sketch_size(const sketch *drawn);
void sketch_paint(const sketch *drawn, chunk *blocks);
