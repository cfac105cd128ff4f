/* How a building looks and what it holds: settled once, then constant, so any thread may paint from it. */
#pragma once
#include "gen/buildings/patches.h"
#include "gen/buildings/vicinity.h"
#include "gen/city/draft.h"

/* Adds its bytes to `size`. */
facade *facade_settle(const building *house, const city_inputs *inputs, vicinity *near, size_t *size);
/* Accepts NULL. */
void facade_free(facade *looks);

block_state facade_wall_block(const facade *looks, size_t volume);
block_state facade_trim_block(const facade *looks, size_t volume);

/* Doors with their steps and signs, and hatches in roofs. It must be known where the streets are. */
void doors_draw(const building *house, draft *tile);

/* Floors, lamps and stairs, into rooms that are air. `walls` are those in the chunk. */
void inside_paint(const building *house, wall_list walls, const patchwork *patches);
void walls_paint(const building *house, wall_list walls, const plan *ground, chunk *blocks);
/* What `walls_paint` makes of so many rows of a wall; air beyond its ends. */
void wall_blocks(const building *house, const building_wall *wall, const plan *ground, int from_y, int count,
                 block_state *out);
/* Cornices, sills, shutters, balconies and awnings: they reach one column beyond the building's box. */
void ornaments_paint(const building *house, const plan *ground, chunk *blocks);
