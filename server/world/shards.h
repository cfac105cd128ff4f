/* Sharing a pre-warm between processes that never talk: each works out the same division for itself. */
#pragma once
#include "server/world/area.h"
#include "server/world/world.h"

enum { MOST_SHARDS = 100000 };

typedef struct {
    int index, count; /* the index counts from 0 */
} shard;

/* Writes all that shards need and may not write themselves. For a world opened with WORLD_WRITE. */
bool shards_prepare(world *place, const chunk_area *area, error *err);

/* The shard's whole regions of the area, side by side and about as much work as any other's. `*out` is NULL
 * when there are too few to go round. */
bool shard_take(world *place, const chunk_area *area, shard which, chunk_area **out, error *err);
