#include "server/supply.h"

#include <math.h>

#include "core/log.h"
#include "gen/supply.h"
#include "net/screen.h"
#include "server/players/view.h"
#include "server/state.h"

enum {
    LOOK_AHEAD_S = 12,
    FARTHEST_AHEAD = 768, /* blocks */
    FASTEST = 250,        /* blocks a second; anything more was a teleport */
    LOG_EVERY_S = 5,
    TEND_REST = 2, /* times as long as it took */
};

typedef struct {
    server *srv;
    downloads *net;
    GHashTable *last_seen; /* a pose by player id */
    GStrv credits;         /* that the players have been shown */
    char *logged;
    uint64_t log_ms, tend_ms;
    bool is_tending, is_prefetching;
} supplies;

typedef struct {
    task base;
    supplies *state;
    uint64_t began_ms;
    GArray *ahead; /* of column_box */
} errand;

static void tell_credit(player *who, const char *credit)
{
    player_tell(who, RICH_TEXT({.words = "Data: ", .colour = "gray"}, {.words = credit, .colour = "gray"}));
}

void supply_show_credits(player *who)
{
    g_auto(GStrv) credits = generator_credits(server_generator(who->srv));
    for (char **credit = credits; *credit; credit++)
        tell_credit(who, *credit);
}

static void tell_new_credits(supplies *state, const player *except)
{
    GStrv credits = generator_credits(server_generator(state->srv));
    const GPtrArray *players = state->srv->players;
    for (char **credit = credits; *credit; credit++) {
        bool is_new = !g_strv_contains((const char *const *)state->credits, *credit);
        for (guint i = 0; is_new && i < players->len; i++) {
            if (players->pdata[i] != except)
                tell_credit(players->pdata[i], *credit);
        }
    }
    g_strfreev(state->credits);
    state->credits = credits;
}

static void tell_progress(supplies *state)
{
    server *srv = state->srv;
    g_autofree char *words = downloads_in_words(state->net);
    g_autofree char *brief =
        world_config(srv->place)->download.offline
            ? g_strdup("Offline: land here was not downloaded, and may bury what you build")
            : downloads_in_brief(state->net);
    for (guint i = 0; brief && i < srv->players->len; i++) {
        player *who = srv->players->pdata[i];
        if ((who->journey && words) || view_lacks_data(who->chunks))
            send_action_bar(who->out, RICH_TEXT({.words = brief, .colour = "yellow"}));
    }
    if (!words || server_now_ms(srv) < state->log_ms || g_strcmp0(words, state->logged) == 0)
        return;
    log_info("%s", words);
    state->log_ms = server_now_ms(srv) + LOG_EVERY_S * 1000ULL;
    g_free(state->logged);
    state->logged = g_steal_pointer(&words);
}

static void prefetch(task *self)
{
    const GArray *ahead = ((errand *)self)->ahead;
    for (guint i = 0; i < ahead->len; i++)
        supply_prefetch(server_generator(self->srv), g_array_index(ahead, column_box, i));
}

static void prefetched(task *self)
{
    g_autofree errand *work = (errand *)self;
    work->state->is_prefetching = false;
    g_array_unref(work->ahead);
}

static void add_way_ahead(GArray *ahead, const player *who, pose second_ago)
{
    double dx = who->at.x - second_ago.x, dz = who->at.z - second_ago.z, speed = hypot(dx, dz);
    if (speed < 1 || speed > FASTEST)
        return;
    double seconds = fmin(LOOK_AHEAD_S, FARTHEST_AHEAD / speed);
    for (int half = 1; half <= 2; half++) {
        column_pos at = {(int32_t)(who->at.x + dx * seconds * half / 2),
                         (int32_t)(who->at.z + dz * seconds * half / 2)};
        column_box seen = box_grown((column_box){at, at}, who->srv->config->view_distance * CHUNK_SIZE);
        g_array_append_val(ahead, seen);
    }
}

static void look_ahead(supplies *state)
{
    g_autoptr(GArray) ahead = g_array_new(false, false, sizeof(column_box));
    for (guint i = 0; i < state->srv->players->len; i++) {
        const player *who = state->srv->players->pdata[i];
        pose *before = g_hash_table_lookup(state->last_seen, GINT_TO_POINTER(who->id));
        add_way_ahead(ahead, who, *before);
        *before = who->at;
    }
    if (ahead->len == 0 || state->is_prefetching)
        return;
    errand *work = g_new(errand, 1);
    *work = (errand){{.work = prefetch, .done = prefetched}, state, .ahead = g_steal_pointer(&ahead)};
    state->is_prefetching = true;
    /* Ahead of chunks: the network can work while they are made. */
    server_submit(state->srv, &work->base, PRIORITY_PLAYER);
}

static void tend(task *self)
{
    world_tend(self->srv->place);
}

static void tended(task *self)
{
    g_autofree errand *work = (errand *)self;
    uint64_t now = server_now_ms(self->srv);
    work->state->is_tending = false;
    work->state->tend_ms = now + TEND_REST * (now - work->began_ms);
}

static void on_tick(void *context)
{
    supplies *state = context;
    server *srv = state->srv;
    if (every_seconds(srv, 1)) {
        tell_progress(state);
        tell_new_credits(state, NULL);
        look_ahead(state);
    }
    bool is_due = every_seconds(srv, 1) || supply_is_settling(server_generator(srv));
    if (!is_due || state->is_tending || server_now_ms(srv) < state->tend_ms)
        return;
    errand *work = g_new(errand, 1);
    *work = (errand){{.work = tend, .done = tended}, state, .began_ms = server_now_ms(srv)};
    state->is_tending = true;
    server_submit(srv, &work->base, PRIORITY_INTERACTIVE);
}

static void on_joined(player *who, void *context)
{
    supplies *state = context;
    tell_new_credits(state, who);
    g_hash_table_insert(state->last_seen, GINT_TO_POINTER(who->id), g_memdup2(&who->at, sizeof who->at));
}

static void on_left(player *who, void *context)
{
    g_hash_table_remove(((supplies *)context)->last_seen, GINT_TO_POINTER(who->id));
}

static void on_free(void *context)
{
    supplies *state = context;
    g_hash_table_destroy(state->last_seen);
    g_strfreev(state->credits);
    g_free(state->logged);
    g_free(state);
}

void supply_start(server *srv)
{
    static const server_hooks hooks = {
        .joined = on_joined, .left = on_left, .tick = on_tick, .free = on_free};
    generator *gen = server_generator(srv);
    if (!generator_downloads(gen))
        return;
    provisional_never_wait();
    supplies *state = g_new(supplies, 1);
    *state = (supplies){srv, generator_downloads(gen), g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        .credits = generator_credits(gen)};
    server_add_hooks(srv, &hooks, state);
}
