#include "server/world/prewarm.h"
#include "server/world/landmarks.h"

#include <inttypes.h>
#include <stdio.h>

#include "config/values.h"
#include "server/cli/area_request.h"
#include "server/cli/fetch.h"
#include "server/cli/job_run.h"
#include "server/cli/output.h"
#include "server/world/prewarm_queue.h"
#include "server/world/shards.h"

static json_object *result_of(prewarm_progress written)
{
    json_object *result = json_object_new_object();
    json_add_int(result, "chunks", (int64_t)written.chunks);
    json_add_int(result, "regions", (int64_t)written.regions);
    json_add_int(result, "skipped", (int64_t)(written.total - written.chunks));
    return result;
}

/* Takes over the area. */
static json_object *warm(world *place, chunk_area *area, json_object *request, job_link *link, error *err)
{
    bool force = json_object_get_boolean(json_object_object_get(request, "force"));
    prewarm_progress written = {0};
    prewarm_queue *queue = prewarm_queue_of(place);
    if (queue ? prewarm_queue_follow(queue, area, force, link, &written, err)
              : prewarm_follow(prewarm_start(place, area, force), link, &written, err))
        return result_of(written);
    if (written.chunks > 0 && !force)
        job_warn(link, "%" PRIu64 " chunks were saved; the same command goes on from there", written.chunks);
    return NULL;
}

static json_object *run_prewarm(world *place, json_object *request, job_link *link, error *err)
{
    chunk_area *area = area_of_request(place, request, err);
    if (area)
        landmarks_fetch(place, area_bounds(area), link);
    if (!area || !json_object_get_boolean(json_object_object_get(request, "prepare")))
        return area ? warm(place, area, request, link, err) : NULL;
    json_object *result = shards_prepare(place, area, err) ? result_of((prewarm_progress){0}) : NULL;
    if (result)
        json_add_int(result, "area_regions", (int64_t)area_region_count(area));
    area_free(area);
    return result;
}

static json_object *run_shard(world *place, json_object *request, job_link *link, error *err)
{
    shard which = {json_object_get_int(json_object_object_get(request, "shard")),
                   json_object_get_int(json_object_object_get(request, "shards"))};
    g_autoptr(chunk_area) whole = area_of_request(place, request, err);
    chunk_area *own = NULL;
    if (!whole || !shard_take(place, whole, which, &own, err))
        return NULL;
    if (own)
        return warm(place, own, request, link, err);
    job_warn(link, "shard %d has nothing to do: the area has too few regions for %d", which.index,
             which.count);
    return result_of((prewarm_progress){0});
}

const job_kind prewarm_job = {"prewarm", run_prewarm};
static const job_kind shard_job = {"shard", run_shard};

static bool read_shard(const cli_option *option, const char *text, error *err)
{
    shard *which = option->target;
    g_auto(GStrv) numbers = g_strsplit(text, "/", -1);
    return (g_strv_length(numbers) == 2 && value_int(numbers[1], 1, MOST_SHARDS, &which->count, err) &&
            value_int(numbers[0], 0, which->count - 1, &which->index, err)) ||
           error_set(err, "\"%s\" is not I/N, where N is at most %d and I counts from 0 to N - 1", text,
                     MOST_SHARDS);
}

static void print_summary(json_object *result, double seconds)
{
    int64_t chunks = json_object_get_int64(json_object_object_get(result, "chunks"));
    int64_t regions = json_object_get_int64(json_object_object_get(result, "regions"));
    int64_t skipped = json_object_get_int64(json_object_object_get(result, "skipped"));
    const char *to_share = json_object_get_string(json_object_object_get(result, "area_regions"));
    if (to_share)
        printf("Ready for shards. Regions to share: %s.\n", to_share);
    if (chunks > 0)
        printf("Saved %" PRId64 " chunk%s in %" PRId64 " region%s in %.1f s (%.0f a second).\n", chunks,
               chunks == 1 ? "" : "s", regions, regions == 1 ? "" : "s", seconds, (double)chunks / seconds);
    if (skipped > 0)
        printf("%" PRId64 " chunk%s up to date; --force makes them again.\n", skipped,
               skipped == 1 ? " was" : "s were");
}

int cli_prewarm(int argc, char **argv)
{
    cli_area area = {0};
    const char *file = NULL;
    bool force = false, prepares = false, as_json = false;
    shard which = {0};
    job_options job = {.label = "Pre-warming", .unit = "chunks"};
    const cli_option options[] = {
        CLI_AREA_OPTIONS(&area),
        CLI_AREA_FILE_OPTION(&file),
        CLI_THREADS_OPTION(&job.threads),
        {"force", NULL, "make saved chunks again too; edits are kept", cli_flag, .target = &force},
        {"prepare", NULL, "only download and index what shards will need", cli_flag, .target = &prepares},
        {"shard", "I/N", "do part I of N, counting from 0, after --prepare", read_shard, .target = &which,
         .given = &job.is_shard},
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {
        "prewarm",
        "DIR (--bbox BOX | --radius METRES | --area FILE) [OPTION]...",
        "Makes and saves an area before players come. A run that was stopped goes on where it was.\n"
        "While a server runs the world, that server does the work.",
        1,
        1,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (prepares && job.is_shard)
        return cli_usage_error(&syntax, "give --prepare once, and then --shard for each part; not both");
    error err;
    g_autoptr(json_object) request = area_request_new(&area, file, &err);
    if (!request)
        return cli_usage_error(&syntax, "%s", err.message);
    json_add_bool(request, "force", force);
    json_add_bool(request, "prepare", prepares);
    json_add_int(request, "shard", which.index);
    json_add_int(request, "shards", which.count);
    if (!as_json && !job.is_shard)
        fetch_print_estimate(args.operands[0], request);

    gint64 start = g_get_monotonic_time();
    if (prepares && !fetch_area(args.operands[0], request, &err))
        return cli_fail(&err);
    json_object *result =
        job_run(args.operands[0], job.is_shard ? &shard_job : &prewarm_job, request, job, &err);
    double seconds = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
    if (!result)
        return cli_fail(&err);
    json_add_number(result, "time_s", seconds, 3);
    json_add_number(result, "seconds", seconds, 3);
    if (as_json)
        cli_print_json(json_object_get(result));
    else
        print_summary(result, seconds);
    json_object_put(result);
    return EXIT_DONE;
}
