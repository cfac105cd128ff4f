#include "gen/models/voxelize.h"

#include "gen/models/facade.h"

voxels *model_voxelize(const mesh *shape, const object_facts *facts, const transform *to_grid, double block_m,
                       texture_store *textures, error *err)
{
    massing *body = massing_of(shape, facts, to_grid, block_m, textures);
    voxels *blocks = body ? voxels_of_massing(body) : NULL;
    if (!blocks) {
        g_autoptr(surface) found = surface_walk(shape, to_grid, textures, err);
        if (!found)
            return NULL;
        if (surface_count(found) == 0) {
            error_set(err, "there is nothing to draw: all of it is transparent");
            return NULL;
        }
        blocks = facade_blocks(found);
    }
    blocks->kind = facts->kind;
    return blocks;
}
