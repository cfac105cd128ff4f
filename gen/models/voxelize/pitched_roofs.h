/* The sloping faces of a model as roofs: one block to a face, in stairs where steep and slabs where gentle.
 */
#pragma once
#include "gen/models/voxelize/surface.h"

void tile_pitched_roofs(surface *found, const mesh *shape, const transform *to_grid);
