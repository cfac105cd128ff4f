/* The faces of a model before they are cut into triangles, which is left to the voxelizing threads. */
#pragma once
#include "gen/models/mesh/mesh.h"

typedef struct {
    uint32_t first_corner, first_ring, ring_count, material;
} polygon_entry;

typedef struct {
    GArray *corners;    /* of vertex */
    GArray *ring_sizes; /* of size_t */
    GArray *polygons;   /* of polygon_entry */
} polygon_list;

polygon_list *polygons_new(void);
/* Accepts NULL. */
void polygons_free(polygon_list *list);

void polygons_start(polygon_list *list, uint32_t material_number);
/* To the latest polygon: its outline, then its holes. Corners that repeat the one before are dropped. */
void polygons_add_ring(polygon_list *list, const vertex *corners, size_t count);
/* Keeps the first `count` polygons. */
void polygons_truncate(polygon_list *list, size_t count);

/* Of the polygons from `first` up to `end`. */
bounds polygons_bounds(const polygon_list *list, size_t first, size_t end);
/* Changes the polygons from `first` on. */
void polygons_transform(polygon_list *list, size_t first, transform by);
/* Makes each polygon the floor of a prism. */
void polygons_extrude(polygon_list *list, double height, uint32_t wall_material, uint32_t roof_material);

/* Adds the triangles to the mesh whose materials the polygons use. A polygon that has no area, or the same
 * corners as another, gives none. */
bool polygons_cut(const polygon_list *list, mesh *shape, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(polygon_list, polygons_free)
