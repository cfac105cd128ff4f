#include "server/world/activity.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#include "core/hash.h"
#include "server/world/parts.h"

/* What is assumed of a chunk of town until the world has figures of its own. */
#define USUAL_CHUNK_SECONDS 700e-6
enum { USUAL_CHUNK_BYTES = 6000, TELLING_CHUNKS = 1024, MOST_REGIONS_WEIGHED = 32 };

static uint64_t history_stamp(world *place, column_box area, const saved_region *region, uint64_t stamp)
{
    chunk_pos first = chunk_of_column(area.min), last = chunk_of_column(area.max);
    for (chunk_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            /* What another revision saved stands until it is made again. */
            uint64_t revision = region->records[region_slot_of(pos)].revision;
            revision = revision > 0 ? revision : GENERATOR_REVISION;
            stamp = hash_mix(stamp, revision << 32 | edit_log_version(place->edits, pos));
        }
    }
    return stamp;
}

bool world_blocks_stamp(world *place, column_box area, uint64_t *out, error *err)
{
    if (!generator_stamp(place->gen, area, out, err))
        return false;
    region_range range = regions_of_box(area);
    for (region_pos pos = range.min; pos.z <= range.max.z; pos.z++) {
        for (pos.x = range.min.x; pos.x <= range.max.x; pos.x++) {
            g_autoptr(cache_entry) held = saved_get(place->saved, pos, err);
            if (!held)
                return false;
            *out = history_stamp(place, box_intersection(area, box_of_region(pos)), cache_value(held), *out);
        }
    }
    return true;
}

GArray *world_saved_regions(world *place)
{
    return saved_list(place->saved);
}

void world_watch_regions(world *place, region_watcher *watcher, void *context)
{
    pthread_mutex_lock(&place->builds_lock);
    place->watcher = watcher;
    place->watcher_context = context;
    pthread_mutex_unlock(&place->builds_lock);
}

gint64 world_note_work(world *place, work_kind kind, gint64 start)
{
    gint64 now = g_get_monotonic_time();
    place->work_counts[kind]++;
    place->work_microseconds[kind] += (uint64_t)(now - start);
    uint64_t second = (uint64_t)now / G_USEC_PER_SEC;
    atomic_uint_fast64_t *peak = &place->work_peaks[kind][second % RECENT_SECONDS];
    uint_fast64_t own = second << 32 | (uint64_t)MIN(now - start, UINT32_MAX), old = *peak;
    while (old < own && !atomic_compare_exchange_weak(peak, &old, own))
        continue;
    return now;
}

static double recent_longest_s(world *place, work_kind kind)
{
    uint64_t now = (uint64_t)g_get_monotonic_time() / G_USEC_PER_SEC;
    uint32_t longest = 0;
    for (int i = 0; i < RECENT_SECONDS; i++) {
        uint64_t peak = place->work_peaks[kind][i];
        if ((peak >> 32) + RECENT_SECONDS > now)
            longest = MAX(longest, (uint32_t)peak);
    }
    return (double)longest / G_USEC_PER_SEC;
}

work_total world_work(world *place, work_kind kind)
{
    static const char *const names[WORK_KINDS] = {"generate", "load", "light",       "compress",
                                                  "write",    "map",  "pedestrians", "design"};
    return (work_total){names[kind], place->work_counts[kind],
                        (double)place->work_microseconds[kind] / G_USEC_PER_SEC,
                        recent_longest_s(place, kind)};
}

static double seconds_per_chunk(world *place)
{
    static const work_kind steps[] = {WORK_GENERATE, WORK_LIGHT, WORK_COMPRESS};
    double seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        work_total total = world_work(place, steps[i]);
        if (total.count < TELLING_CHUNKS)
            return USUAL_CHUNK_SECONDS;
        seconds += total.seconds / (double)total.count;
    }
    return seconds;
}

typedef struct {
    uint64_t chunks_in_area;
    uint64_t chunks, bytes; /* of the regions that were looked at */
} saved_tally;

static void tally_region(const saved_region *region, region_pos pos, const region_mask *wanted,
                         saved_tally *tally)
{
    struct stat file;
    if (stat(region->path, &file) != 0)
        return;
    tally->bytes += (uint64_t)file.st_size;
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        bool is_saved = region->records[slot].revision > 0;
        tally->chunks += is_saved;
        tally->chunks_in_area += is_saved && region_mask_has(wanted, chunk_of_slot(pos, slot));
    }
}

static bool tally_saved(world *place, const chunk_area *area, saved_tally *out, error *err)
{
    g_autoptr(GArray) regions = saved_list(place->saved);
    for (guint i = 0; i < regions->len; i++) {
        region_pos pos = g_array_index(regions, region_pos, i);
        region_mask wanted = area_mask(area, pos);
        if (i >= MOST_REGIONS_WEIGHED && region_mask_count(&wanted) == 0)
            continue;
        g_autoptr(cache_entry) held = saved_get(place->saved, pos, err);
        if (!held)
            return false;
        tally_region(cache_value(held), pos, &wanted, out);
    }
    return true;
}

bool world_estimate(world *place, const chunk_area *area, bool force, prewarm_estimate *out, error *err)
{
    saved_tally saved = {0};
    if (!tally_saved(place, area, &saved, err))
        return false;
    *out = (prewarm_estimate){.chunks = area_chunk_count(area),
                              .chunks_saved = saved.chunks_in_area,
                              .regions = area_region_count(area)};
    uint64_t missing = out->chunks - out->chunks_saved;
    out->disk_bytes =
        missing * (saved.chunks >= TELLING_CHUNKS ? saved.bytes / saved.chunks : USUAL_CHUNK_BYTES);
    out->seconds =
        (double)(force ? out->chunks : missing) * seconds_per_chunk(place) / pool_threads(place->workers);
    struct statvfs disk;
    out->free_disk_bytes = statvfs(place->folder, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : 0;
    return true;
}
