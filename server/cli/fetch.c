/* Each step is a job with a progress bar of its own. */
#include "server/cli/fetch.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "gen/osm/downloads/stock.h"
#include "gen/supply.h"
#include "server/cli/area_request.h"
#include "server/cli/job_run.h"
#include "server/cli/output.h"
#include "server/world/landmarks.h"
#include "server/world/remake.h"

enum { MEGABYTE = 1000000, POLL_US = G_USEC_PER_SEC / 20 };

typedef struct {
    world *place;
    generator *gen;
    const chunk_area *area;
    const GArray *boxes; /* the area's part of each region */
    bool refresh;
    job_link *link;
    json_object *result;
} fetch_work;

static void add_need(json_object *list, const char *what, uint64_t bytes)
{
    json_object *need = json_append_object(list);
    json_add_text(need, "source", what);
    json_add_int(need, "bytes", (int64_t)bytes);
}

static bool estimate(const fetch_work *work, error *err)
{
    json_object *list = json_add_array(work->result, "estimate");
    g_autoptr(GArray) maps = osm_estimate(generator_osm(work->gen), area_bounds(work->area), work->refresh);
    for (guint i = 0; i < maps->len; i++) {
        const osm_delivery *map = &g_array_index(maps, osm_delivery, i);
        if (*map->failure.message)
            return error_set(err, "%s", map->failure.message);
        g_autofree char *what = g_strdup_printf("the map from %s", map->name);
        add_need(list, what, map->bytes);
    }
    g_autoptr(GArray) needs = supply_estimate(work->gen, work->boxes, work->refresh, err);
    for (guint i = 0; needs && i < needs->len; i++) {
        const supply_need *need = &g_array_index(needs, supply_need, i);
        add_need(list, need->label, need->bytes);
    }
    return needs != NULL;
}

static bool is_map_coming(generator *gen, column_box box)
{
    error put_off;
    provisional_scope outer = provisional_begin(DEMAND_FOR_ADMIN);
    bool is_coming = !osm_await(generator_osm(gen), box, &put_off);
    provisional_end(outer);
    return is_coming;
}

static bool fetch_map(const fetch_work *work, error *err)
{
    downloads *net = generator_downloads(work->gen);
    uint64_t before = downloads_totals(net).bytes;
    for (guint i = 0; i < work->boxes->len; i++) {
        while (is_map_coming(work->gen, g_array_index(work->boxes, column_box, i))) {
            if (!job_progress(work->link, (downloads_totals(net).bytes - before) / MEGABYTE, 0))
                return error_set(err, "stopped; the same command goes on from there");
            g_usleep(POLL_US);
        }
    }
    return osm_fetch(generator_osm(work->gen), area_bounds(work->area), work->refresh, err);
}

static bool report_progress(void *link, uint64_t done, uint64_t total)
{
    return job_progress(link, done, total);
}

static bool fetch_rasters(const fetch_work *work, error *err)
{
    if (!supply_fetch(work->gen, work->boxes, work->refresh, report_progress, work->link, err))
        return false;
    landmarks_fetch(work->place, area_bounds(work->area), work->link);
    return true;
}

static bool remake(const fetch_work *work, error *err)
{
    prewarm_progress written;
    if (!world_remake(work->place, work->area, work->link, &written, err))
        return false;
    json_add_int(work->result, "chunks", (int64_t)written.chunks);
    return true;
}

enum { STEP_ESTIMATE, STEP_MAP, STEP_RASTERS, STEP_REMAKE, STEP_COUNT };

static const struct {
    bool (*run)(const fetch_work *work, error *err);
    job_options shown;
} steps[STEP_COUNT] = {
    [STEP_ESTIMATE] = {estimate, {.label = "Estimating", .unit = "", .only_reads = true}},
    [STEP_MAP] = {fetch_map, {.label = "Fetching the map", .unit = "MB"}},
    [STEP_RASTERS] = {fetch_rasters, {.label = "Fetching the land", .unit = "squares"}},
    [STEP_REMAKE] = {remake, {.label = "Making it again", .unit = "chunks"}},
};

static GArray *boxes_of(const chunk_area *area)
{
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(column_box));
    region_walk walk = region_walk_start(area);
    region_mask mask;
    for (region_pos pos; region_walk_next(&walk, &pos, &mask);) {
        column_box box = box_intersection(box_of_region(pos), area_bounds(area));
        g_array_append_val(boxes, box);
    }
    return boxes;
}

static json_object *run_fetch(world *place, json_object *request, job_link *link, error *err)
{
    generator *gen = world_generator(place);
    downloads *net = generator_downloads(gen);
    if (!net) {
        error_set(err,
                  "this world downloads nothing; to change that, set download.enabled in terrablock.conf");
        return NULL;
    }
    g_autoptr(chunk_area) area = area_of_request(place, request, err);
    if (!area)
        return NULL;
    g_autoptr(GArray) boxes = boxes_of(area);
    g_autoptr(json_object) result = json_object_new_object();
    fetch_work work = {place, gen, area, boxes, json_get_int(request, "refresh") != 0, link, result};
    download_totals before = downloads_totals(net);
    if (!steps[(uint64_t)json_get_int(request, "step") % STEP_COUNT].run(&work, err))
        return NULL;
    download_totals after = downloads_totals(net);
    json_add_int(result, "requests", (int64_t)(after.requests - before.requests));
    json_add_int(result, "bytes", (int64_t)(after.bytes - before.bytes));
    return g_steal_pointer(&result);
}

const job_kind fetch_job = {"fetch", run_fetch};

/* Adds the step's counts to those in `totals`. */
static bool run_step(const char *folder, json_object *request, int step, int threads, json_object *totals,
                     error *err)
{
    json_add_int(request, "step", step);
    job_options options = steps[step].shown;
    options.threads = threads;
    g_autoptr(json_object) result = job_run(folder, &fetch_job, request, options, err);
    if (!result)
        return false;
    static const char *const counts[] = {"requests", "bytes", "chunks"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        json_add_int(totals, counts[i], json_get_int(totals, counts[i]) + json_get_int(result, counts[i]));
    if (step == STEP_ESTIMATE)
        json_object_object_add(totals, "estimate",
                               json_object_get(json_object_object_get(result, "estimate")));
    return true;
}

static void print_size(int64_t bytes, const char *what)
{
    g_autofree char *size = g_format_size((guint64)bytes);
    g_autofree char *printable = text_printable(what);
    printf("%11s  %s\n", size, printable);
}

static void print_estimate(json_object *list)
{
    size_t count = json_object_array_length(list);
    puts(count > 0 ? "To download, roughly:" : "All of this area has been downloaded.");
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        json_object *need = json_object_array_get_idx(list, i);
        print_size(json_get_int(need, "bytes"),
                   json_object_get_string(json_object_object_get(need, "source")));
        total += json_get_int(need, "bytes");
    }
    if (count > 1)
        print_size(total, "in all");
    fflush(stdout);
}

static bool world_downloads(const char *folder)
{
    error ignored;
    g_autofree char *path = g_build_filename(folder, "terrablock.conf", NULL);
    g_autoptr(settings) config = settings_load(path, &ignored);
    return config && config->download.enabled && !config->download.offline;
}

bool fetch_area(const char *folder, json_object *request, error *err)
{
    g_autoptr(json_object) totals = json_object_new_object();
    return !world_downloads(folder) || (run_step(folder, request, STEP_MAP, 0, totals, err) &&
                                        run_step(folder, request, STEP_RASTERS, 0, totals, err));
}

void fetch_print_estimate(const char *folder, json_object *request)
{
    if (!world_downloads(folder))
        return;
    error ignored;
    job_options options = steps[STEP_ESTIMATE].shown;
    options.only_reads = false; /* a running server may be offline */
    json_add_int(request, "step", STEP_ESTIMATE);
    g_autoptr(json_object) result = job_run(folder, &fetch_job, request, options, &ignored);
    if (result)
        print_estimate(json_object_object_get(result, "estimate"));
}

static void print_summary(json_object *totals, double seconds)
{
    int64_t requests = json_get_int(totals, "requests"), chunks = json_get_int(totals, "chunks");
    g_autofree char *size = g_format_size((guint64)json_get_int(totals, "bytes"));
    if (requests > 0)
        printf("Fetched %s with %" PRId64 " request%s in %.1f s.\n", size, requests, requests == 1 ? "" : "s",
               seconds);
    if (chunks > 0)
        printf("Made %" PRId64 " saved chunk%s again; edits are kept.\n", chunks, chunks == 1 ? "" : "s");
}

int cli_fetch(int argc, char **argv)
{
    cli_area area = {0};
    const char *file = NULL;
    bool refresh = false, only_estimates = false, as_json = false;
    int threads = 0;
    const cli_option options[] = {
        CLI_AREA_OPTIONS(&area),
        CLI_AREA_FILE_OPTION(&file),
        {"refresh", NULL, "download the area anew and make it again; edits are kept", cli_flag,
         .target = &refresh},
        {"estimate", NULL, "only say how much it would be", cli_flag, .target = &only_estimates},
        CLI_THREADS_OPTION(&threads),
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {"fetch",
                               "DIR (--bbox BOX | --radius METRES | --area FILE) [OPTION]...",
                               "Downloads the open data of an area before players come. A run that was "
                               "stopped goes on where it was.\n"
                               "While a server runs the world, that server does the work.",
                               1,
                               1,
                               options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    error err;
    g_autoptr(json_object) request = area_request_new(&area, file, &err);
    if (!request)
        return cli_usage_error(&syntax, "%s", err.message);
    json_add_bool(request, "refresh", refresh);

    gint64 start = g_get_monotonic_time();
    g_autoptr(json_object) totals = json_object_new_object();
    int last = only_estimates ? STEP_ESTIMATE : refresh ? STEP_REMAKE : STEP_RASTERS;
    for (int step = STEP_ESTIMATE; step <= last; step++) {
        if (!run_step(args.operands[0], request, step, threads, totals, &err))
            return cli_fail(&err);
        if (step == STEP_ESTIMATE && !as_json)
            print_estimate(json_object_object_get(totals, "estimate"));
    }
    double seconds = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
    json_add_number(totals, "time_s", seconds, 3);
    json_add_number(totals, "seconds", seconds, 3);
    if (as_json)
        cli_print_json(g_steal_pointer(&totals));
    else if (!only_estimates)
        print_summary(totals, seconds);
    return EXIT_DONE;
}
