#include <glib/gstdio.h>

#include "core/files.h"
#include "core/log.h"
#include "gen/supply.h"
#include "server/world/chunks.h"
#include "server/world/credits.h"
#include "server/world/design/book.h"
#include "server/world/import.h"
#include "server/world/keys.h"
#include "server/world/lock.h"
#include "server/world/store_models.h"
#include "server/world/store_tunings.h"

/* Shares of the setting memory_mb. */
enum { GENERATOR_PERCENT = 55, GENERATOR_PERCENT_IN_JOB = 70, CHUNKS_PERCENT = 10 };

static char *file_in(const world *place, const char *name)
{
    return g_build_filename(place->folder, name, NULL);
}

static bool take_lock(world *place, error *err)
{
    if (place->access == WORLD_READ)
        return true;
    place->lock = (place->access == WORLD_SHARD ? lock_share : lock_take)(place->folder, err);
    return place->lock != NULL;
}

static bool check_save_is_ours(const char *save_folder, error *err)
{
    return !level_is_foreign(save_folder) ||
           error_set(
               err,
               "%s has been opened by the game, so Terrablock will not write to it. Move it elsewhere: "
               "a new one is made, with all edits from this server. To play offline, use `terrablock export`",
               save_folder);
}

static bool load_settings(world *place, error *err)
{
    g_autofree char *path = file_in(place, "terrablock.conf");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(err, "%s is not a world: it has no terrablock.conf. Make one with `terrablock init`",
                         place->folder);
    place->config = settings_load(path, err);
    if (place->config)
        place->height = (world_height){place->config->world.min_y, place->config->world.height};
    return place->config != NULL;
}

static bool check_prepared(const world *place, error *err)
{
    g_autofree char *level = g_build_filename(place->save_folder, "level.dat", NULL);
    return (g_file_test(level, G_FILE_TEST_EXISTS) && geometry_is_frozen(place->db)) ||
           error_set(err,
                     "%s is not prepared for shards; first run the same command once with --prepare "
                     "in place of --shard",
                     place->folder);
}

static bool open_store(world *place, bool create, error *err)
{
    g_autofree char *path = file_in(place, "store.sqlite"),
                    *settings_path = file_in(place, "terrablock.conf");
    if (!create && !g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(err, "%s is missing; " RESTORE_ADVICE ", or make a new world with `terrablock init`",
                         path);
    place->db = place->access == WORLD_SHARD ? store_open_still(path, err) : store_open(path, create, err);
    return place->db && (place->access != WORLD_SHARD || check_prepared(place, err)) &&
           (geometry_check(place->db, &place->config->world, err) ||
            error_prefix(err, "%s", settings_path)) &&
           store_models_open(place->db, err) && store_tunings_open(place->db, err) &&
           (place->edits = edit_log_open(place->db, err)) &&
           (place->protected = protections_open(place->db, err)) &&
           /* Last, since an older store may lack tables. */
           (place->access == WORLD_WRITE || store_execute(place->db, "PRAGMA query_only = ON", err));
}

bool world_open_store(world *place, error *err)
{
    return open_store(place, false, err);
}

bool world_open_save(world *place, error *err)
{
    bool is_ours = check_save_is_ours(place->save_folder, err);
    place->saved = saved_new(is_ours ? place->save_folder : NULL);
    if (is_ours && place->access == WORLD_WRITE)
        saved_tidy(place->saved, NULL);
    return is_ours;
}

static size_t memory_share(const world *place, int percent)
{
    return ((size_t)place->config->server.memory_mb << 20) / 100 * (size_t)percent;
}

int world_threads(const world *place, int wanted)
{
    int threads = wanted > 0 ? wanted : place->config->server.threads;
    return threads > 0 ? threads : (int)g_get_num_processors();
}

bool world_start_making(world *place, world_options wishes, error *err)
{
    enum { WORKERS_PER_WRITER = 4 };
    int threads = world_threads(place, wishes.threads);
    place->workers = pool_new(threads);
    place->disk = pool_new((threads + WORKERS_PER_WRITER - 1) / WORKERS_PER_WRITER);
    place->edit_queue = pool_new(1);
    place->waiting_room = place->config->download.enabled ? pool_new(1) : NULL;
    place->chunks = chunk_cache_new(memory_share(place, CHUNKS_PERCENT));
    place->models = store_model_archive(place->db);
    int percent = wishes.is_for_job ? GENERATOR_PERCENT_IN_JOB : GENERATOR_PERCENT;
    generator_options options = {.config = place->config,
                                 .folder = place->folder,
                                 .models = &place->models,
                                 .workers = place->workers,
                                 .memory_budget = memory_share(place, percent)};
    place->gen = generator_open(&options, err);
    if (!place->gen || !(place->designs = design_book_open(place, err)))
        return false;
    credits_recall(place->gen, place->save_folder);
    if (place->access == WORLD_WRITE)
        place->background = saver_start(place);
    return true;
}

static world *world_new(const char *folder, world_access access)
{
    world *place = g_new0(world, 1);
    place->folder = g_canonicalize_filename(folder, NULL);
    place->save_folder = file_in(place, "world");
    place->access = access;
    place->changes = change_feed_new();
    place->builds = xz_table_new((GDestroyNotify)g_queue_free);
    pthread_mutex_init(&place->builds_lock, NULL);
    pthread_mutex_init(&place->level_lock, NULL);
    return place;
}

void world_free(world *place)
{
    prewarm_queue_free(place->prewarming);
    pool_free(place->edit_queue);
    if (place->workers)
        pool_drain(place->workers);
    pool_free(place->waiting_room);
    pool_free(place->disk);
    pool_free(place->workers);
    g_hash_table_destroy(place->builds);
    cache_free(place->chunks);
    design_book_free(place->designs);
    generator_close(place->gen);
    saved_free(place->saved);
    protections_free(place->protected);
    edit_log_free(place->edits);
    change_feed_free(place->changes);
    store_close(place->db);
    settings_free(place->config);
    lock_release(place->lock);
    g_free(place->save_folder);
    g_free(place->folder);
    g_free(place);
}

bool world_create(const char *folder, error *err)
{
    world *place = world_new(folder, WORLD_WRITE);
    bool ok =
        load_settings(place, err) && open_store(place, true, err) && folder_create(place->save_folder, err);
    world_free(place);
    return ok;
}

static void warn_if_not_roots(const char *folder)
{
    GStatBuf status;
    if (geteuid() == 0 && g_stat(folder, &status) == 0 && status.st_uid != 0)
        log_warning(
            "%s belongs to another user, who may be unable to use what root leaves in it: run commands as "
            "that user, or `chown -R` afterwards",
            folder);
}

world *world_begin(const char *folder, world_options options, error *err)
{
    world *place = world_new(folder, options.access);
    if (!load_settings(place, err) || !take_lock(place, err)) {
        world_free(place);
        return NULL;
    }
    warn_if_not_roots(place->folder);
    place->config->download.offline |= options.is_offline || options.access == WORLD_SHARD;
    return place;
}

world *world_open(const char *folder, world_options options, error *err)
{
    world *place = world_begin(folder, options, err);
    if (!place)
        return NULL;
    if (!world_open_store(place, err) || !(world_open_save(place, err) || options.access == WORLD_READ) ||
        !world_start_making(place, options, err)) {
        world_free(place);
        return NULL;
    }
    if (options.access == WORLD_WRITE)
        import_recover(place);
    return place;
}

bool world_close(world *place, error *err)
{
    pool_drain(place->edit_queue);
    bool ok = !place->background || saver_finish(place->background, err);
    world_free(place);
    return ok;
}

const char *world_folder(const world *place)
{
    return place->folder;
}

const settings *world_config(const world *place)
{
    return place->config;
}

generator *world_generator(world *place)
{
    return place->gen;
}

store *world_store(world *place)
{
    return place->db;
}

pool *world_workers(world *place)
{
    return place->workers;
}

bool world_freeze(world *place, error *err)
{
    if (!place->is_frozen && geometry_freeze(place->db, &place->config->world, err))
        place->is_frozen = true;
    return place->is_frozen;
}

bool world_describe_level(world *place, level_info *out, error *err)
{
    const settings *config = place->config;
    *out = (level_info){.name = config->world.name ? config->world.name : "Terrablock",
                        .height = place->height,
                        .border = generator_border(place->gen),
                        .game_mode = (int)config->server.game_mode,
                        .daylight_cycle = config->server.daylight != DAYLIGHT_FIXED,
                        .time = config->server.time};
    return generator_spawn(place->gen, &out->spawn, err);
}

bool world_prepare_save(world *place, error *err)
{
    pthread_mutex_lock(&place->level_lock);
    level_info level;
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    bool ok = check_save_is_ours(place->save_folder, err) && world_freeze(place, err) &&
              (place->has_level ||
               (world_describe_level(place, &level, err) && level_write(place->save_folder, &level, err))) &&
              credits_write(place->gen, place->save_folder, err);
    place->has_level = provisional_drop(outer).missing.suppliers == 0 && ok;
    pthread_mutex_unlock(&place->level_lock);
    return ok;
}

void world_tend(world *place)
{
    supply_tend(place->gen);
    if (place->background)
        saver_resume(place->background);
}

void world_models_changed(world *place, column_box area)
{
    area = generator_models_changed(place->gen, area);
    if (place->background)
        saver_forget(place->background, area);
    announce_area(place, area);
}

world_counters world_count(world *place)
{
    return (world_counters){.chunks_generated = place->chunks_generated,
                            .chunks_loaded = place->chunks_loaded,
                            .regions_saved = place->regions_saved,
                            .regions_waiting = place->background ? saver_waiting(place->background) : 0,
                            .edited_chunks = edit_log_chunk_count(place->edits),
                            .cache_bytes = cache_bytes(place->chunks)};
}

bool world_count_regions(world *place, region_census *out, error *err)
{
    return saved_census(place->saved, out, err);
}
