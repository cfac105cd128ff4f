#include "server/world/check.h"

#include "server/world/parts.h"

static bool passes(check_report *report, bool ok, const error *cause)
{
    if (!ok)
        g_ptr_array_add(report->problems, g_strdup(cause->message));
    return ok;
}

static void check_regions(check_report *report, const char *folder, world_height height)
{
    g_autofree char *save_folder = g_build_filename(folder, "world", NULL);
    saved_regions *saved = saved_new(save_folder);
    g_autoptr(GArray) regions = saved_list(saved);
    for (guint i = 0; i < regions->len; i++) {
        error cause;
        region_pos pos = g_array_index(regions, region_pos, i);
        report->regions += passes(report, saved_verify(saved, pos, height, &report->chunks, &cause), &cause);
    }
    saved_free(saved);
}

static bool replay(world *place, chunk_pos pos, error *err)
{
    g_autoptr(chunk) blocks = chunk_new(pos, place->height);
    return edit_log_replay(place->edits, place->gen, blocks, err) ||
           error_prefix(err, "the edits of the chunk at x %d, z %d", pos.x * CHUNK_SIZE, pos.z * CHUNK_SIZE);
}

static void check_edits(check_report *report, world *place)
{
    g_autoptr(GArray) edited = edit_log_chunks(place->edits);
    for (guint i = 0; i < edited->len; i++) {
        error cause;
        report->edited_chunks +=
            passes(report, replay(place, g_array_index(edited, chunk_pos, i), &cause), &cause);
    }
}

static bool check_store(const char *folder, error *err)
{
    g_autofree char *path = g_build_filename(folder, "store.sqlite", NULL);
    store *db = store_open(path, false, err);
    bool ok = db && store_verify(db, err);
    store_close(db);
    return ok;
}

check_report world_check(const char *folder)
{
    check_report report = {.problems = g_ptr_array_new_with_free_func(g_free)};
    error cause;
    g_autoptr(settings) config = world_load_settings(folder, &cause);
    if (!passes(&report, config != NULL, &cause))
        return report;
    g_autofree char *save_folder = g_build_filename(folder, "world", NULL);
    if (passes(&report, world_check_save_is_ours(save_folder, &cause), &cause))
        check_regions(&report, folder, (world_height){config->world.min_y, config->world.height});
    if (!passes(&report, check_store(folder, &cause), &cause))
        return report;
    world *place = world_open(folder, (world_options){WORLD_READ, .is_offline = true}, &cause);
    if (passes(&report, place != NULL, &cause)) {
        check_edits(&report, place);
        passes(&report, world_close(place, &cause), &cause);
    }
    return report;
}
