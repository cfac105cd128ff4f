/* /profile: the stages' counters, as /metrics has them, in the sidebar. */
#include "net/screen.h"
#include "server/commands/groups.h"
#include "server/world/activity.h"

enum { TICKS_PER_UPDATE = 10, LINES = WORK_KINDS + 1, FIGURES_SIZE = 96 };

typedef struct {
    const char *name;
    char figures[FIGURES_SIZE];
} profile_line;

static void read_lines(server *srv, profile_line lines[LINES])
{
    for (int kind = 0; kind < WORK_KINDS; kind++) {
        work_total total = world_work(server_world(srv), (work_kind)kind);
        lines[kind].name = total.name;
        g_snprintf(lines[kind].figures, FIGURES_SIZE, "%.2f s, %" G_GUINT64_FORMAT " calls, max %.1f ms",
                   total.seconds, total.count, total.recent_longest_s * 1000);
    }
    server_figures now = server_measure(srv);
    lines[WORK_KINDS].name = "loop delay";
    g_snprintf(lines[WORK_KINDS].figures, FIGURES_SIZE, "p99 %.1f ms, max %.1f ms", now.loop_delay_p99_ms,
               now.loop_delay_max_ms);
}

static void send_lines(player *who, const profile_line lines[LINES])
{
    for (int i = 0; i < LINES; i++)
        send_sidebar_line(who->out, i, PLAIN_TEXT(lines[i].name),
                          RICH_TEXT({.words = lines[i].figures, .colour = "yellow"}));
}

static bool toggle(const command_call *call, error *err G_GNUC_UNUSED)
{
    profile_line lines[LINES];
    read_lines(call->from.srv, lines);
    player *who = call->who;
    if (!who) {
        for (int i = 0; i < LINES; i++)
            reply(call->from, "%-12s %s", lines[i].name, lines[i].figures);
    } else if ((who->commands->sees_profile = !who->commands->sees_profile)) {
        send_sidebar(who->out, PLAIN_TEXT("Time, calls, recent maximum"));
        send_lines(who, lines);
        reply(call->from,
              "The sidebar shows the work since the start, and each stage's longest call of the last %d s; "
              "/profile hides it",
              RECENT_SECONDS);
    } else {
        send_sidebar_removal(who->out);
        reply(call->from, "The profile is hidden");
    }
    return true;
}

static const command rows[] = {
    {"profile", RANK_MODERATOR, "show or hide each stage's time, calls and recent maximum", .run = toggle},
    {0},
};

static void on_tick(void *context)
{
    server *srv = context;
    if (server_ticks(srv) % TICKS_PER_UPDATE != 0)
        return;
    profile_line lines[LINES] = {0};
    const GPtrArray *players = server_players(srv);
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        if (!who->commands->sees_profile)
            continue;
        if (!lines[0].name)
            read_lines(srv, lines);
        send_lines(who, lines);
    }
}

static void on_rank_changed(player *who, void *context G_GNUC_UNUSED)
{
    if (who->commands->sees_profile && who->rank < rows->rank) {
        who->commands->sees_profile = false;
        send_sidebar_removal(who->out);
    }
}

void add_profile_commands(commands *all)
{
    static const server_hooks hooks = {.tick = on_tick, .rank_changed = on_rank_changed};
    server_add_hooks(all->srv, &hooks, all->srv);
    commands_add(all, rows, NULL);
}
