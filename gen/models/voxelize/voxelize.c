#include "gen/models/voxelize/voxelize.h"

#include "gen/models/voxelize/facade.h"
#include "gen/models/voxelize/glazing.h"
#include "gen/models/voxelize/pitched_roofs.h"
#include "gen/models/voxelize/small_objects.h"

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

/* What its file gives no colour goes with the walls or roofs that have one, or else is the grey of stone. */
static void colour_the_unstated(surface *found, const mesh *shape)
{
    struct {
        double r, g, b, count;
    } sums[2] = {{128, 128, 128, 1}, {150, 150, 148, 1}};
    g_autoptr(GPtrArray) unstated = g_ptr_array_new();
    for (size_t i = 0; i < surface_count(found); i++) {
        surface_voxel *voxel = surface_edit(found, i);
        uint32_t number = g_array_index(shape->triangles, triangle, voxel->facet).material;
        if (voxel->glass)
            continue;
        if (!voxel->photographic && g_array_index(shape->materials, material, number).unstated) {
            g_ptr_array_add(unstated, voxel);
            continue;
        }
        sums[voxel->is_upright].r += voxel->colour.r;
        sums[voxel->is_upright].g += voxel->colour.g;
        sums[voxel->is_upright].b += voxel->colour.b;
        sums[voxel->is_upright].count++;
    }
    for (guint i = 0; i < unstated->len; i++) {
        surface_voxel *voxel = unstated->pdata[i];
        double count = sums[voxel->is_upright].count;
        voxel->colour =
            (rgb){(uint8_t)(sums[voxel->is_upright].r / count), (uint8_t)(sums[voxel->is_upright].g / count),
                  (uint8_t)(sums[voxel->is_upright].b / count)};
    }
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
    if (kind != OBJECT_UNKNOWN)
        colour_the_unstated(found, shape);
    if (!is_small)
        tile_pitched_roofs(found, shape, &placed);
    voxels *blocks = facade_blocks(found);
    if (kind != OBJECT_FURNITURE)
        return kind == OBJECT_TREE || (kind == OBJECT_UNKNOWN && resembles_a_tree(blocks)) ? as_tree(blocks)
                                                                                           : blocks;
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
