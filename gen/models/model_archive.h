/* Where imported models are kept, as the generator sees it. */
#pragma once
#include "core/buffer.h"
#include "core/error.h"
#include "gen/models/seat.h"

typedef struct {
    int64_t id;
    uint64_t stamp; /* of the voxels, the anchor and the seat */
    column_box box;
    column_pos anchor; /* the column of voxel (0, y, 0) */
    model_seat seat;
} model_entry;

/* Any thread may call these, several at once. */
typedef struct model_archive {
    void *context;
    /* Appends the model_entry of every model whose bounding box touches the area. */
    bool (*find)(void *context, column_box area, GArray *entries, error *err);
    /* Gives the name, for the caller to free, and what `voxels_encode` wrote. The name stays NULL when the
     * model has been replaced since it was found. */
    bool (*load)(void *context, int64_t id, char **name, buffer *voxels, error *err);
    /* Of all that `find` could give, without loading their entries. */
    bool (*sum_stamps)(void *context, uint64_t *out, error *err);
} model_archive;
