/* From a mesh to its blocks, by what it is. Any thread may call this, with a texture store of its own. */
#pragma once
#include "gen/models/voxels.h"

/* `to_grid` must put every corner within LIMIT_MODEL_REACH of the origin; `block_m` is the metres in a block.
 */
voxels *model_voxelize(const mesh *shape, const object_facts *facts, const transform *to_grid, double block_m,
                       texture_store *textures, error *err);
