#include <inttypes.h>

#include "config/values.h"
#include "net/screen.h"
#include "server/commands/groups.h"
#include "server/commands/places.h"
#include "server/progress_words.h"
#include "server/world/prewarm_queue.h"

enum { MAX_RADIUS_M = 50000, BAR_TICKS = 5 };

/* Somebody to tell when a job ends. */
typedef struct {
    int64_t id;
    caller from;
} asker;

typedef struct {
    server *srv;
    prewarm_queue *queue;
    uuid bar;
    GArray *askers;
} prewarming;

static char *describe(const prewarm_report *report)
{
    prewarm_progress now = report->progress;
    if (report->state != JOB_RUNNING)
        return g_strdup_printf("Pre-warming (%s): %" PRIu64 " of %" PRIu64 " chunks",
                               job_state_names[report->state], now.done, now.total);
    g_autofree char *figures = progress_figures(now.done, now.total, "chunks", report->chunks_per_s);
    return g_strconcat("Pre-warming: ", figures, NULL);
}

/* The job that runs, or else the next that will. */
static const prewarm_report *current_job(const GArray *list)
{
    const prewarm_report *next = NULL;
    for (guint i = list->len; i-- > 0;) {
        const prewarm_report *report = &g_array_index(list, prewarm_report, i);
        if (report->state == JOB_RUNNING)
            return report;
        next = report->state == JOB_WAITING ? report : next;
    }
    return next;
}

/* Whoever may start a job sees the current one, from joining or being promoted until it ends. */
static void update_bars(const prewarming *state, const prewarm_report *current)
{
    g_autofree char *title = current ? describe(current) : NULL;
    float share = current ? (float)current->progress.done / (float)current->progress.total : 0;
    const GPtrArray *players = server_players(state->srv);
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        bool *shown = &who->commands->sees_prewarm_bar;
        bool wanted = current && who->rank >= RANK_ADMIN;
        if (wanted && *shown)
            send_boss_bar_update(who->out, state->bar, PLAIN_TEXT(title), share);
        else if (wanted)
            send_boss_bar_add(who->out, state->bar, PLAIN_TEXT(title), share, BAR_GREEN);
        else if (*shown)
            send_boss_bar_remove(who->out, state->bar);
        *shown = wanted;
    }
}

static void tell_outcome(caller to, const prewarm_report *report)
{
    g_autofree char *spent = duration_in_words(report->seconds);
    if (report->state == JOB_DONE)
        reply(to, "Pre-warmed %" PRIu64 " chunks in %s", report->progress.total, spent);
    else if (report->failure && to.id != 0) /* the console has it from the log */
        reply_error(to, report->failure);
}

static void on_tick(void *context)
{
    prewarming *state = context;
    if (server_ticks(state->srv) % BAR_TICKS != 0)
        return;
    g_autoptr(GArray) list = prewarm_queue_list(state->queue);
    update_bars(state, current_job(list));
    for (guint i = state->askers->len; i-- > 0;) {
        asker waiting = g_array_index(state->askers, asker, i);
        const prewarm_report *report = prewarm_report_of(list, waiting.id);
        if (report && !job_has_ended(report->state))
            continue;
        if (report)
            tell_outcome(waiting.from, report);
        g_array_remove_index(state->askers, i);
    }
}

static bool read_area(const command_call *call, column_box *out, error *err)
{
    const generator *gen = server_generator(call->from.srv);
    column_pos centre = call->who ? column_of_block(pose_block(call->who->at)) : (column_pos){0, 0};
    double radius = 0;
    lat_lon place;
    if (!value_metres(call->arguments[0].text, 1, MAX_RADIUS_M, &radius, err))
        return error_prefix(err, "radius");
    if (call->arguments[1].text &&
        !(lat_lon_parse(call->arguments[1].text, &place, err) && place_column(gen, place, &centre, err)))
        return false;
    return place_square(gen, centre, radius, out, err);
}

static bool start(const command_call *call, error *err)
{
    prewarming *state = call->context;
    column_box box = {0}, border = generator_border(server_generator(state->srv));
    g_autoptr(chunk_area) area = read_area(call, &box, err) ? area_of_box(box, border, err) : NULL;
    asker waiting = {area ? prewarm_queue_add(state->queue, area, false, NULL, err) : 0, call->from};
    if (waiting.id == 0)
        return false;
    g_array_append_val(state->askers, waiting);
    g_autoptr(GArray) list = prewarm_queue_list(state->queue);
    const prewarm_report *current = current_job(list);
    reply(call->from, "Pre-warming %" PRIu64 " chunks%s", area_chunk_count(area),
          current && current->id != waiting.id ? ", after the jobs before it" : "");
    update_bars(state, current ? current : prewarm_report_of(list, waiting.id));
    return true;
}

static bool show(const command_call *call, error *err G_GNUC_UNUSED)
{
    g_autoptr(GArray) list = prewarm_queue_list(((prewarming *)call->context)->queue);
    bool has_any = false;
    for (guint i = 0; i < list->len; i++) {
        const prewarm_report *report = &g_array_index(list, prewarm_report, i);
        if (job_has_ended(report->state))
            continue;
        g_autofree char *figures = describe(report);
        reply(call->from, "%s", figures);
        has_any = true;
    }
    if (!has_any)
        reply(call->from, "Nothing is being pre-warmed; give a radius in metres to start");
    return true;
}

/* The row's tag is the state that every open job is to take. */
static bool change_all(const command_call *call, error *err)
{
    prewarm_queue *queue = ((prewarming *)call->context)->queue;
    job_state wanted = (job_state)call->row->tag;
    g_autoptr(GArray) list = prewarm_queue_list(queue);
    bool has_any = false;
    for (guint i = 0; i < list->len; i++) {
        const prewarm_report *report = &g_array_index(list, prewarm_report, i);
        if (!prewarm_queue_change(queue, report->id, wanted, err))
            continue;
        reply(call->from, "Pre-warming %s after %" PRIu64 " of %" PRIu64 " chunks",
              wanted == JOB_WAITING  ? "goes on"
              : wanted == JOB_PAUSED ? "paused"
                                     : "stopped",
              report->progress.done, report->progress.total);
        has_any = true;
    }
    return has_any || error_set(err, "nothing is being pre-warmed");
}

static void on_free(void *context)
{
    g_autofree prewarming *state = context;
    g_array_unref(state->askers);
}

/* clang-format off */
static const command rows[] = {
    {"prewarm", RANK_ADMIN, "show how far pre-warming has come", .run = show},
    {"prewarm", RANK_ADMIN, "make and save all within so many metres of you, or of a place", start,
     .arguments = {{"radius", .type = ARGUMENT_WORD}, {"place", ARGUMENT_TEXT, .optional = true}}},
    {"prewarm pause", RANK_ADMIN, "hold all pre-warming", change_all, .tag = JOB_PAUSED},
    {"prewarm resume", RANK_ADMIN, "go on with what was paused", change_all, .tag = JOB_WAITING},
    {"prewarm cancel", RANK_ADMIN, "the same as prewarm stop", change_all, .tag = JOB_CANCELLED},
    {"prewarm stop", RANK_ADMIN, "end all pre-warming, and keep what is made", change_all, .tag = JOB_CANCELLED},
    {0},
};
/* clang-format on */

void add_prewarm_commands(commands *all)
{
    static const server_hooks hooks = {.tick = on_tick, .free = on_free};
    prewarming *state = g_new(prewarming, 1);
    *state = (prewarming){all->srv, prewarm_queue_of(server_world(all->srv)), uuid_random(),
                          .askers = g_array_new(false, false, sizeof(asker))};
    server_add_hooks(all->srv, &hooks, state);
    commands_add(all, rows, state);
}
