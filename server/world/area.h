/* A set of chunks to work on. Constant once made. */
#pragma once
#include "gen/geo/geo.h"

typedef struct chunk_area chunk_area;

/* Bit x of row z stands for the chunk at (x, z) within a region. */
typedef struct {
    uint32_t rows[REGION_CHUNKS];
} region_mask;

/* Both corners included. */
typedef struct {
    region_pos min, max;
} region_range;

region_range regions_of_box(column_box box);
region_mask region_mask_of_box(column_box box, region_pos region);

/* The chunks that `box` touches within the world's `border`. Fails when there are none. */
chunk_area *area_of_box(column_box box, column_box border, error *err);
/* The same for the shapes of a vector file, in any format and CRS that GDAL reads. Blocks. */
chunk_area *area_of_file(const char *path, const geo *frame, column_box border, error *err);
/* The same for a ring of points whose last is its first. Blocks. */
chunk_area *area_of_polygon(const map_point *ring, size_t count, column_box border, error *err);
/* From `region_mask`s by `xz_pointer`, which it takes over. NULL when they are empty. */
chunk_area *area_of_masks(GHashTable *masks);
/* Accepts NULL. */
void area_free(chunk_area *area);

/* For the store. The inverse gives NULL for bytes that are damaged. */
GBytes *area_encode(const chunk_area *area);
chunk_area *area_decode(GBytes *bytes);

/* Holds whole chunks. */
column_box area_bounds(const chunk_area *area);
uint64_t area_chunk_count(const chunk_area *area);
uint64_t area_region_count(const chunk_area *area);
region_mask area_mask(const chunk_area *area, region_pos region);

/* Gives an area's regions in an order that keeps neighbours close. */
typedef struct {
    const chunk_area *area;
    region_range range;
    region_pos next;
    int32_t strip_x;
} region_walk;

region_walk region_walk_start(const chunk_area *area);
bool region_walk_next(region_walk *walk, region_pos *pos, region_mask *mask);

/* Calls `visit` for each chunk, region by region, for as long as it returns true. Returns whether it did. */
bool area_visit(const chunk_area *area, bool (*visit)(chunk_pos pos, void *context), void *context);

int region_mask_count(const region_mask *mask);

static inline bool region_mask_has(const region_mask *mask, chunk_pos pos)
{
    return mask->rows[pos.z & (REGION_CHUNKS - 1)] >> (pos.x & (REGION_CHUNKS - 1)) & 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(chunk_area, area_free)
