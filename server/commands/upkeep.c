/* Watching, saving and stopping the server. */
#include <inttypes.h>

#include "core/log.h"
#include "server/commands/groups.h"
#include "server/progress_words.h"
#include "server/world/store.h"

#define MEGABYTES(bytes) ((double)(bytes) / (1 << 20))

typedef struct {
    task base;
    caller from;
    region_census regions;
    bool ok;
    error err;
} errand;

static task *new_errand(const command_call *call, void (*work)(task *), void (*done)(task *))
{
    errand *job = g_new(errand, 1);
    *job = (errand){{.work = work, .done = done}, .from = call->from};
    return &job->base;
}

G_GNUC_PRINTF(3, 4) static void reply_figure(caller to, const char *label, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *figures = g_strdup_vprintf(format, args);
    va_end(args);
    reply_text(to, RICH_TEXT({.words = label, .colour = "gray"}, {.words = figures}));
}

static void count_regions(task *self)
{
    errand *job = (errand *)self;
    job->ok = world_count_regions(server_world(self->srv), &job->regions, &job->err);
}

static void report_status(task *self)
{
    g_autofree errand *job = (errand *)self;
    world *place = server_world(self->srv);
    server_figures now = server_measure(self->srv);
    world_counters counted = world_count(place);
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    g_autofree char *uptime = duration_in_words(now.uptime_s);

    reply_figure(job->from, "Terrablock " TERRABLOCK_VERSION ": ", "up %s, %u online, %d threads", uptime,
                 server_players(self->srv)->len, pool_threads(world_workers(place)));
    reply_figure(job->from, "Loop delay: ", "median %.1f ms, 99th percentile %.1f ms, worst %.1f ms",
                 now.loop_delay_p50_ms, now.loop_delay_p99_ms, now.loop_delay_max_ms);
    reply_figure(job->from,
                 "Memory: ", "%.0f MB in all, %.0f MB of it chunks; caches and queues may take %d MB",
                 MEGABYTES(resident), MEGABYTES(now.chunk_cache_bytes + counted.cache_bytes),
                 world_config(place)->server.memory_mb);
    reply_figure(job->from, "Chunks: ",
                 "%" PRIu64 " generated, %" PRIu64 " loaded, %" PRIu64 " encoded, %" PRIu64
                 " sent, %zu waiting, %" PRIu64 " edited",
                 counted.chunks_generated, counted.chunks_loaded, now.chunks_encoded, now.chunks_sent,
                 now.chunks_waiting, counted.edited_chunks);
    if (job->ok)
        reply_figure(job->from,
                     "Regions: ", "%" PRIu64 " saved, %" PRIu64 " waiting, %" PRIu64 " from an older program",
                     job->regions.saved, counted.regions_waiting, job->regions.outdated);
    else
        reply_error(job->from, job->err.message);
}

static bool show_status(const command_call *call, error *err G_GNUC_UNUSED)
{
    server_submit(call->from.srv, new_errand(call, count_regions, report_status), PRIORITY_PLAYER);
    return true;
}

static void sync_store(task *self)
{
    errand *job = (errand *)self;
    job->ok = store_sync(world_store(server_world(self->srv)), &job->err);
}

static void report_saved(task *self)
{
    g_autofree errand *job = (errand *)self;
    if (job->ok)
        reply(job->from, "Saved the players and their edits; regions follow in the background");
    else
        reply_error(job->from, job->err.message);
}

static bool save_all(const command_call *call, error *err G_GNUC_UNUSED)
{
    server_save_players(call->from.srv);
    world_save_soon(server_world(call->from.srv));
    server_submit_ordered(call->from.srv, new_errand(call, sync_store, report_saved));
    return true;
}

static bool stop_server(const command_call *call, error *err G_GNUC_UNUSED)
{
    log_info("Saving and stopping");
    server_stop(call->from.srv);
    return true;
}

static const command rows[] = {
    {"status", RANK_MODERATOR, "show load, memory, chunks and regions", .run = show_status},
    {"save-all", RANK_OWNER, "write everything to disk now", .run = save_all},
    {"stop", RANK_OWNER, "save, and stop the server", .run = stop_server},
    {0},
};

void add_upkeep_commands(commands *all)
{
    commands_add(all, rows, NULL);
}
