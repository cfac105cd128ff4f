/* What a world holds and is busy with, for those who watch it. Any thread may call these. */
#pragma once
#include "server/world/area.h"
#include "server/world/world.h"

/* Changes whenever a block within the area does. Makes no chunk, but looks at each one's record. */
bool world_blocks_stamp(world *place, column_box area, uint64_t *out, error *err);

/* Of `region_pos`. Blocks. The caller frees it. */
GArray *world_saved_regions(world *place);

/* A build that finds nothing to do gives no news. */
typedef enum { REGION_BEGUN, REGION_WRITTEN, REGION_ENDED } region_news;

/* Called on any thread, and must not block. */
typedef void region_watcher(region_pos pos, region_news news, void *context);
/* Once this returns, the earlier watcher is not running. NULL: nobody watches. */
void world_watch_regions(world *place, region_watcher *watcher, void *context);

typedef enum {
    WORK_GENERATE,
    WORK_LOAD,
    WORK_LIGHT,
    WORK_COMPRESS,
    WORK_WRITE,
    WORK_MAP,
    WORK_PEDESTRIANS,
    WORK_DESIGN,
    WORK_KINDS
} work_kind;

enum { RECENT_SECONDS = 10 };

typedef struct {
    const char *name;
    uint64_t count;
    double seconds;
    double recent_longest_s; /* of one piece */
} work_total;

/* Counts one piece of work that began at that `g_get_monotonic_time`, and returns the time now. */
gint64 world_note_work(world *place, work_kind kind, gint64 start);
work_total world_work(world *place, work_kind kind);

typedef struct {
    uint64_t chunks, chunks_saved, regions;
    uint64_t disk_bytes, free_disk_bytes;
    double seconds;
} prewarm_estimate;

/* From the sizes of this world's saved chunks and the times of its work so far. Blocks. */
bool world_estimate(world *place, const chunk_area *area, bool force, prewarm_estimate *out, error *err);
