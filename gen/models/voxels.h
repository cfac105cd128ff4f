/* A model's blocks, relative to its anchor. Layer 0 takes the place of the top block of the ground. */
#pragma once
#include <glib.h>

#include "core/block.h"
#include "core/buffer.h"
#include "gen/models/voxelize/massing.h"

/* `length` equal blocks, from `y` upwards. */
typedef struct {
    int16_t x, y, z;
    uint16_t length;
    block_state block;
} voxel_run;

typedef struct {
    voxel_run *runs; /* in order of z, x and y */
    size_t run_count;
    object_kind kind;
    massing *body; /* of a plain building, whose runs are only its shell; else NULL */
} voxels;

typedef struct {
    column_box box;
    int min_y, max_y;
    size_t count;
} voxel_extent;

/* Takes `body`. */
voxels *voxels_of_massing(massing *body);
/* Accepts NULL. */
void voxels_free(voxels *shape);
/* There must be at least one voxel. */
voxel_extent voxels_extent(const voxels *shape, column_pos anchor);
/* The index of the first run that is in the column or after it. */
size_t voxels_seek(const voxels *shape, column_pos at);

/* Whether a run is the lowest of its column. */
static inline bool voxels_starts_column(const voxels *shape, size_t index)
{
    const voxel_run *run = &shape->runs[index];
    return index == 0 || run[-1].x != run->x || run[-1].z != run->z;
}

/* Compressed, with blocks by name. */
void voxels_encode(const voxels *shape, buffer *out);
/* NULL when the bytes are damaged, or of another format. */
voxels *voxels_decode(reader packed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(voxels, voxels_free)
