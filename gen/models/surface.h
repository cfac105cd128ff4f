/* Voxelizing by walking each triangle: every voxel that a triangle touches is kept, so a closed mesh is
 * closed to a flood fill even through edges and corners, and the cost follows the area. */
#pragma once
#include "gen/models/mesh.h"
#include "gen/models/texture_store.h"

typedef struct {
    int16_t x, y, z;
    rgb colour; /* the mean over the voxel of the material that covers most of it */
    bool glass;
    bool photographic; /* the colour comes from an image */
} surface_voxel;

typedef struct surface surface;

bool material_is_glass(const material *look);

/* About how many voxels the walk would visit. */
double surface_cost(const mesh *shape, const transform *to_grid);
/* `to_grid` must put every corner within LIMIT_MODEL_REACH of the origin. Voxel (x, y, z) spans x to x + 1,
 * and so on. */
surface *surface_walk(const mesh *shape, const transform *to_grid, texture_store *textures, error *err);
/* Accepts NULL. */
void surface_free(surface *found);

size_t surface_count(const surface *found);
const surface_voxel *surface_at(const surface *found, size_t index);
/* The voxel's index, or -1. */
ptrdiff_t surface_find(const surface *found, int x, int y, int z);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(surface, surface_free)
