#include "server/world/check.h"

#include <unistd.h>

#include "core/log.h"
#include "server/world/parts.h"
#include "server/world/store_models.h"

typedef struct {
    world *place;
    int threads;
    check_progress *progress;
    void *context;
    atomic_uint_fast64_t done;
    uint64_t total;
} regions_check;

typedef struct {
    job task;
    regions_check *all;
    region_pos pos;
    uint64_t sound_chunks;
    char *problem;
} region_check;

static bool passes(check_report *report, bool ok, const error *cause)
{
    if (!ok)
        g_ptr_array_add(report->problems, g_strdup(cause->message));
    return ok;
}

static void check_region(job *task)
{
    region_check *one = (region_check *)task;
    regions_check *all = one->all;
    error cause;
    if (!saved_verify(all->place->saved, one->pos, all->place->height, &one->sound_chunks, &cause))
        one->problem = g_strdup(cause.message);
    all->progress(all->context, ++all->done, all->total);
}

/* The region's corners, however the map is turned. */
static char *box_around(const geo *frame, region_pos pos)
{
    column_box box = box_of_region(pos);
    lat_lon least = {90, 180}, most = {-90, -180};
    for (int i = 0; i < 4; i++) {
        column_pos corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.z : box.min.z};
        lat_lon at = geo_to_lat_lon(frame, column_centre(corner));
        least = (lat_lon){MIN(least.lat, at.lat), MIN(least.lon, at.lon)};
        most = (lat_lon){MAX(most.lat, at.lat), MAX(most.lon, at.lon)};
    }
    return g_strdup_printf("%.6f,%.6f,%.6f,%.6f", least.lat, least.lon, most.lat, most.lon);
}

static void report_region(check_report *report, const world *place, const geo *frame, region_check *one)
{
    g_autofree char *problem = one->problem, *box = problem ? box_around(frame, one->pos) : NULL;
    g_autofree char *folder = g_shell_quote(place->folder);
    report->chunks += one->sound_chunks;
    report->regions += !problem;
    if (problem)
        g_ptr_array_add(report->problems,
                        g_strdup_printf("%s; a visit makes it again, with its edits, and so does `terrablock "
                                        "prewarm %s --bbox %s`",
                                        problem, folder, box));
}

static void check_regions(check_report *report, regions_check *all)
{
    error cause;
    g_autoptr(geo) frame = geo_new(&all->place->config->world, &cause);
    if (!passes(report, frame != NULL, &cause))
        return;
    g_autoptr(GArray) regions = saved_list(all->place->saved);
    g_autofree region_check *each = g_new(region_check, regions->len);
    all->total = regions->len;
    pool *workers = pool_new(world_threads(all->place, all->threads));
    for (guint i = 0; i < regions->len; i++) {
        each[i] = (region_check){{.run = check_region}, all, .pos = g_array_index(regions, region_pos, i)};
        pool_submit(workers, &each[i].task, PRIORITY_PREWARM);
    }
    pool_free(workers);
    for (guint i = 0; i < regions->len; i++)
        report_region(report, all->place, frame, &each[i]);
}

static bool verify_edits(world *place, chunk_pos pos, error *err)
{
    return edit_log_verify(place->edits, pos, err) ||
           error_prefix(err, "the edits of the chunk at x %d, z %d", pos.x * CHUNK_SIZE, pos.z * CHUNK_SIZE);
}

static void check_edits(check_report *report, world *place)
{
    g_autoptr(GArray) edited = edit_log_chunks(place->edits);
    for (guint i = 0; i < edited->len; i++) {
        error cause;
        report->edited_chunks +=
            passes(report, verify_edits(place, g_array_index(edited, chunk_pos, i), &cause), &cause);
    }
}

static void check_parts(check_report *report, regions_check *all)
{
    world *place = all->place;
    error cause;
    bool has_store =
        passes(report, world_open_store(place, &cause) && store_verify(place->db, &cause), &cause);
    if (has_store)
        passes(report, store_models_verify(place->db, &report->models, report->problems, &cause), &cause);
    if (passes(report, world_open_save(place, &cause), &cause))
        check_regions(report, all);
    if (!has_store)
        return;
    check_edits(report, place);
    if (access(place->folder, W_OK) == 0)
        passes(report, world_start_making(place, (world_options){.threads = all->threads}, &cause), &cause);
    else
        log_warning("the sources were not checked, since %s cannot take their index", place->folder);
}

check_report world_check(const char *folder, int threads, check_progress *progress, void *context)
{
    check_report report = {.problems = g_ptr_array_new_with_free_func(g_free)};
    error cause;
    world *place = world_begin(folder, (world_options){WORLD_READ, .is_offline = true}, &cause);
    if (passes(&report, place != NULL, &cause)) {
        check_parts(&report, &(regions_check){place, threads, progress, context, 0, 0});
        world_free(place);
    }
    return report;
}
