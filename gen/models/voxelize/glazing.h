/* Making glass of a model's windows: those that its file names, and those in the photographs of its walls. */
#pragma once
#include "gen/models/voxelize/surface.h"

void glaze(surface *found, const mesh *shape, const transform *to_grid, double block_m,
           texture_store *textures);
