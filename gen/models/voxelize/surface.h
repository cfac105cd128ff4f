/* Voxelizing by walking each triangle: every voxel that a triangle touches is kept, so a closed mesh is
 * closed to a flood fill even through edges and corners, and the cost follows the area. */
#pragma once
#include "core/block.h"
#include "gen/models/mesh/mesh.h"
#include "gen/models/mesh/texture_store.h"

typedef struct {
    int16_t x, y, z;
    rgb colour; /* the mean over the voxel of the material that covers most of it */
    bool glass;
    bool photographic; /* the colour comes from an image */
    bool is_pictured_window;
    bool is_upright;   /* that triangle is a wall rather than a roof */
    uint32_t facet;    /* the triangle that has the most area in it */
    block_state block; /* air while it is left to its colour */
} surface_voxel;

typedef struct surface surface;

bool material_is_glass(const material *look);
/* Makes it glass of that material. */
void surface_voxel_glaze(surface_voxel *voxel, const material *look);
/* Gives the corners on the grid, and returns the normal, which is twice as long as the area. */
vec3 facet_on_grid(const triangle *facet, const transform *to_grid, vec3 corners[3]);

/* About how many voxels the walk would visit. */
double surface_cost(const mesh *shape, const transform *to_grid);
/* `to_grid` must put every corner within LIMIT_MODEL_REACH of the origin. Voxel (x, y, z) spans x to x + 1,
 * and so on. */
surface *surface_walk(const mesh *shape, const transform *to_grid, texture_store *textures, error *err);
/* Accepts NULL. */
void surface_free(surface *found);

size_t surface_count(const surface *found);
const surface_voxel *surface_at(const surface *found, size_t index);
surface_voxel *surface_edit(surface *found, size_t index);
/* NULL where there is none. */
surface_voxel *surface_voxel_at(surface *found, int x, int y, int z);
/* The voxel's index, or -1. */
ptrdiff_t surface_find(const surface *found, int x, int y, int z);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(surface, surface_free)
