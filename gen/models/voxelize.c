#include "gen/models/voxelize.h"

#include "gen/models/facade.h"
#include "gen/models/glazing.h"
#include "gen/models/pitched_roofs.h"
#include "gen/models/small_objects.h"

/* Something slender is moved to the middle of a column, or a pole could come out two blocks wide. */
static transform centred(const mesh *shape, const transform *to_grid)
{
    bounds box = mesh_bounds(shape, to_grid);
    vec3 foot = {0};
    double count = 0;
    for (guint i = 0; i < shape->triangles->len; i++) {
        vec3 at[3];
        facet_on_grid(&g_array_index(shape->triangles, triangle, i), to_grid, at);
        for (int c = 0; c < 3; c++) {
            foot = vec3_add_scaled(foot, at[c], at[c].y < box.min.y + 0.25);
            count += at[c].y < box.min.y + 0.25;
        }
    }
    foot = (vec3){foot.x / MAX(count, 1), 0, foot.z / MAX(count, 1)};
    return transform_chain(
        transform_move((vec3){floor(foot.x) + 0.5 - foot.x, 0, floor(foot.z) + 0.5 - foot.z}), *to_grid);
}

static voxels *voxelize_surface(const mesh *shape, object_kind kind, const transform *to_grid, double block_m,
                                texture_store *textures, error *err)
{
    bool is_small = kind == OBJECT_TREE || kind == OBJECT_FURNITURE;
    transform placed = is_small ? centred(shape, to_grid) : *to_grid;
    g_autoptr(surface) found = surface_walk(shape, &placed, textures, err);
    if (!found)
        return NULL;
    if (surface_count(found) == 0) {
        error_set(err, "there is nothing to draw: all of it is transparent");
        return NULL;
    }
    if (kind == OBJECT_BUILDING || kind == OBJECT_UNKNOWN)
        glaze(found, shape, &placed, block_m, textures);
    if (!is_small)
        tile_pitched_roofs(found, shape, &placed);
    voxels *blocks = facade_blocks(found);
    if (kind != OBJECT_FURNITURE)
        return kind == OBJECT_TREE || (kind == OBJECT_UNKNOWN && resembles_a_tree(blocks)) ? as_tree(blocks) : blocks;
    bounds box = mesh_bounds(shape, &placed);
    return as_furniture(blocks, box.max.y - box.min.y);
}

voxels *model_voxelize(const mesh *shape, const object_facts *facts, const transform *to_grid, double block_m,
                       texture_store *textures, error *err)
{
    massing *body = massing_of(shape, facts, to_grid, block_m, textures);
    g_autoptr(voxels) blocks = body ? voxels_of_massing(body)
                                    : voxelize_surface(shape, facts->kind, to_grid, block_m, textures, err);
    if (blocks && blocks->run_count == 0)
        error_set(err, "there is nothing to draw: all of it lies in the ground");
    if (!blocks || blocks->run_count == 0)
        return NULL;
    blocks->kind = facts->kind;
    return g_steal_pointer(&blocks);
}
