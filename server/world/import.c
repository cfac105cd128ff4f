#include "server/world/import.h"

#include "core/files.h"
#include "core/log.h"
#include "core/threads.h"
#include "gen/models/read/own_folders.h"
#include "server/world/tuning.h"

enum { MODELS_LISTED = 10000, DAYS_TO_RESUME = 7 };

/* Two imports of one path would stage over each other. */
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    const import_order *order;
    size_t models_before;
    double bytes_before, bytes_of_file, bytes;
} progress_relay;

static bool relay_progress(void *context, size_t done, double share)
{
    const progress_relay *relay = context;
    const import_order *order = relay->order;
    const double enough_to_tell = 0.002;
    size_t models = relay->models_before + done;
    double overall = (relay->bytes_before + share * relay->bytes_of_file) / MAX(relay->bytes, 1);
    size_t total = overall > enough_to_tell ? (size_t)((double)models / MIN(overall, 1)) : 0;
    return !order->progress || order->progress(order->context, models, total);
}

static GPtrArray *list_files(const GPtrArray *named, error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < named->len; i++) {
        const char *path = named->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_ptr_array_add(paths, g_strdup(path));
        } else if (!model_folder_list(path, paths, err)) {
            error_prefix(err, "%s", path);
            return NULL;
        }
    }
    return g_steal_pointer(&paths);
}

/* Appends a batch for each file that it starts on. */
static bool stage_all(world *place, const import_order *order, GPtrArray *batches, error *err)
{
    g_autoptr(GPtrArray) paths = list_files(order->paths, err);
    g_autofree char *scratch = g_build_filename(world_folder(place), "cache", NULL);
    if (!paths || !folder_create(scratch, err))
        return false;
    model_options options = order->options;
    options.scratch = scratch;
    generator *gen = world_generator(place);
    progress_relay relay = {.order = order};
    import_target target = {world_store(place),
                            {generator_geo(gen), generator_border(gen)},
                            gen,
                            pool_threads(world_workers(place)),
                            relay_progress,
                            &relay};
    for (guint i = 0; i < paths->len; i++)
        relay.bytes += (double)own_folders_size(paths->pdata[i]);

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t listed = 0, count = 0;
    for (guint i = 0; i < paths->len; i++) {
        relay.bytes_before += relay.bytes_of_file;
        char *path = paths->pdata[i];
        relay.bytes_of_file = (double)own_folders_size(path);
        if (!g_hash_table_add(seen, path))
            continue;
        model_batch *batch = batch_new(path, MODELS_LISTED - listed);
        g_ptr_array_add(batches, batch);
        if (!import_stage(&target, &options, batch, err))
            return error_prefix(err, "%s", path);
        relay.models_before += batch->count + batch->notes.skipped;
        listed += batch->listed->len;
        count += batch->count;
    }
    const model_batch *telling = batches->len > 0 ? batches->pdata[0] : NULL;
    for (guint i = 0; i < batches->len && telling->notes.skipped == 0; i++)
        telling = batches->pdata[i];
    return count > 0 || !telling || error_set(err, "%s: %s", telling->path, telling->notes.why_empty);
}

/* What is left behind here does no harm, and `import_recover` sweeps it. */
static void tidy_up(store *db, const GPtrArray *batches, bool is_published)
{
    const model_batch *last = batches->len > 0 ? batches->pdata[batches->len - 1] : NULL;
    if (!last || last->notes.was_stopped)
        return;
    error err;
    bool ok = true;
    for (guint i = 0; ok && i < batches->len; i++) {
        const model_batch *batch = batches->pdata[i];
        ok = (is_published && batch->count > 0) || staging_discard(db, batch, &err);
    }
    if (!ok || !staging_sweep(db, &err) || !store_sync(db, &err))
        log_warning("%s", err.message);
}

static GPtrArray *import_in_turn(world *place, const import_order *order, model_turnover *turnover,
                                 error *err)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
    bool ok = stage_all(place, order, batches, err);
    if (ok && batches->len > 0) {
        ok = (world_freeze(place, err) && staging_publish(world_store(place), batches, turnover, err)) ||
             error_prefix(err, "storing the models");
        if (ok) {
            tunings_reapply(place);
            announce_models(place, turnover->boxes);
        }
    }
    tidy_up(world_store(place), batches, ok);
    return ok ? g_steal_pointer(&batches) : NULL;
}

GPtrArray *import_files(world *place, const import_order *order, model_turnover *turnover, error *err)
{
    pthread_mutex_lock(&one_at_a_time);
    GPtrArray *batches = import_in_turn(place, order, turnover, err);
    pthread_mutex_unlock(&one_at_a_time);
    return batches;
}

void import_recover(world *place)
{
    tunings_reapply(place);
    error err;
    int64_t long_ago = (g_get_real_time() - DAYS_TO_RESUME * G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
    if (!staging_discard_before(world_store(place), long_ago, &err) ||
        !staging_sweep(world_store(place), &err))
        log_warning("%s", err.message);
}

bool import_file(world *place, const char *path, error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_canonicalize_filename(path, NULL));
    g_auto(model_turnover) turnover = model_turnover_new();
    g_autoptr(GPtrArray) batches = import_files(place, &(import_order){.paths = paths}, &turnover, err);
    return batches != NULL;
}
