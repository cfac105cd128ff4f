/* Terrain that came with a scene: one wide, uneven surface with nothing at its sides. */
#pragma once
#include "gen/geo/geo.h"
#include "gen/models/voxels.h"

/* By its shape alone, which a large roof may share. */
bool ground_sheet_resembles(const voxels *shape, const geo *frame);
/* A copy with a wall of earth from its outer rim down to its lowest layer. Holes get none, as tunnels start
 * there. */
voxels *ground_sheet_with_skirt(const voxels *shape);
