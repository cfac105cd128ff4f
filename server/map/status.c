/* One list of figures, as JSON and for Prometheus. */
#include "server/map/answers.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/activity.h"

enum { STALLED_SECONDS = 5 };

typedef struct {
    const char *group; /* NULL: at the top of the JSON */
    const char *field;
    const char *metric; /* a counter if it ends with _total, else a gauge */
    const char *help;
    double value; /* in the metric's unit */
} figure;

/* The caller frees the list, which ends with {0}. */
static figure *read_figures(request *req)
{
    live_map *map = req->map;
    loop_reading loop = herald_reading(map->news);
    server_figures now = loop.figures;
    world_counters counted = world_count(map->place);
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    /* clang-format off */
    const figure figures[] = {
        {NULL, "uptime_s", "uptime_seconds", "Time since the start", now.uptime_s},
        {NULL, "players", "players", "Players online", loop.players},
        {NULL, "visitors", "map_visitors", "Open event streams", streams_count(map->listeners)},
        {"chunks", "generated", "chunks_generated_total", "Chunks generated", (double)counted.chunks_generated},
        {"chunks", "loaded", "chunks_loaded_total", "Chunks read from the save", (double)counted.chunks_loaded},
        {"chunks", "sent", "chunks_sent_total", "Chunks sent to players", (double)now.chunks_sent},
        {NULL, "regions_saved", "regions_saved_total", "Region files written", (double)counted.regions_saved},
        {NULL, "tiles_made", "map_tiles_made_total", "Surfaces and pictures made", (double)tiles_made(map->tiles)},
        {NULL, "tiles_served", "map_tiles_served_total", "Tiles sent to visitors", (double)map->tiles_served},
        {"queues", "chunks", "chunks_waiting", "Chunks that players wait for", (double)now.chunks_waiting},
        {"queues", "regions", "regions_waiting", "Regions to be completed or saved", (double)counted.regions_waiting},
        {"queues", "tiles", "map_requests_waiting", "Requests that wait for work", web_waiting(req->web)},
        {"memory", "resident_bytes", "resident_bytes", "Memory of the whole process", (double)resident},
        {"memory", "budget_bytes", "budget_bytes", "The setting memory_mb",
         world_config(map->place)->server.memory_mb * 1048576.0},
        {"memory", "chunk_cache_bytes", "chunk_cache_bytes", "Chunks in memory",
         (double)(now.chunk_cache_bytes + counted.cache_bytes)},
        {"memory", "tile_cache_bytes", "map_cache_bytes", "Tiles in memory", (double)tiles_bytes(map->tiles)},
        {"loop_delay", "p50_ms", "loop_delay_p50_seconds", "Median delay of the event loop in the last minute",
         now.loop_delay_p50_ms / 1000},
        {"loop_delay", "p99_ms", "loop_delay_p99_seconds", "Its 99th percentile", now.loop_delay_p99_ms / 1000},
        {"loop_delay", "max_ms", "loop_delay_max_seconds", "Its worst", now.loop_delay_max_ms / 1000},
        {0},
    };
    /* clang-format on */
    return g_memdup2(figures, sizeof figures);
}

void route_status(request *req)
{
    g_autofree figure *figures = read_figures(req);
    json_object *out = json_object_new_object();
    for (const figure *one = figures; one->field; one++) {
        json_object *owner = one->group ? json_object_object_get(out, one->group) : out;
        bool is_ms = g_str_has_suffix(one->field, "_ms");
        json_add_number(owner ? owner : json_add_object(out, one->group), one->field,
                        one->value * (is_ms ? 1000 : 1), g_str_has_suffix(one->metric, "_seconds") ? 2 : 0);
    }
    json_object *stages = json_add_array(out, "stages");
    for (int kind = 0; kind < WORK_KINDS; kind++) {
        work_total total = world_work(req->map->place, (work_kind)kind);
        json_object *stage = json_append_object(stages);
        json_add_text(stage, "name", total.name);
        json_add_int(stage, "count", (int64_t)total.count);
        json_add_number(stage, "total_s", total.seconds, 4);
        json_add_number(stage, "recent_max_s", total.recent_longest_s, 6);
    }
    answer_json(req, MHD_HTTP_OK, out);
}

static void begin_metric(GString *text, const char *name, const char *help, const char *type)
{
    g_string_append_printf(text, "# HELP terrablock_%s %s.\n# TYPE terrablock_%s %s\n", name, help, name,
                           type);
}

void route_metrics(request *req)
{
    g_autofree figure *figures = read_figures(req);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const figure *one = figures; one->field; one++) {
        begin_metric(text, one->metric, one->help,
                     g_str_has_suffix(one->metric, "_total") ? "counter" : "gauge");
        g_string_append_printf(text, "terrablock_%s %.15g\n", one->metric, one->value);
    }
    begin_metric(text, "stage_seconds", "Time in each stage of the work", "summary");
    for (int kind = 0; kind < WORK_KINDS; kind++) {
        work_total total = world_work(req->map->place, (work_kind)kind);
        g_string_append_printf(text,
                               "terrablock_stage_seconds_sum{stage=\"%s\"} %.6f\n"
                               "terrablock_stage_seconds_count{stage=\"%s\"} %" G_GUINT64_FORMAT "\n",
                               total.name, total.seconds, total.name, total.count);
    }
    begin_metric(text, "stage_recent_max_seconds", "Longest call of each stage in the last ten seconds",
                 "gauge");
    for (int kind = 0; kind < WORK_KINDS; kind++) {
        work_total total = world_work(req->map->place, (work_kind)kind);
        g_string_append_printf(text, "terrablock_stage_recent_max_seconds{stage=\"%s\"} %.6f\n", total.name,
                               total.recent_longest_s);
    }
    answer_text(req, "text/plain; version=0.0.4; charset=utf-8", text->str);
}

void route_health(request *req)
{
    if (g_get_monotonic_time() - herald_reading(req->map->news).taken < STALLED_SECONDS * G_TIME_SPAN_SECOND)
        answer_text(req, "text/plain; charset=utf-8", "ok\n");
    else
        answer_error(req, MHD_HTTP_SERVICE_UNAVAILABLE, "the event loop is not running");
}
