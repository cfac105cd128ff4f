#include "server/players/presence.h"

#include "net/entities.h"
#include "net/wire.h"
#include "server/connection.h"
#include "server/players/swimming.h"
#include "server/players/view.h"
#include "server/state.h"

enum { SIGHT_BLOCKS = 256, TICKS_PER_UPDATE = 2, TAB_ENTRIES_PER_PACKET = 32, LATENCY_EVERY_S = 15 };

typedef struct {
    pose at;
    player_look look;
    item_stack worn[EQUIPMENT_PLACES];
} appearance;

struct presence {
    GPtrArray *watchers; /* in the order of joining, like the server's players */
    appearance shown;    /* to all of them */
};

static appearance appearance_of(const player *who)
{
    const item_stack *slots = who->inventory;
    return (appearance){
        .at = who->at,
        .look = {.crouching = who->sneaking && !who->flying,
                 .sprinting = who->sprinting,
                 .swimming = who->swimming,
                 .gliding = who->gliding,
                 .invisible = who->mode == MODE_SPECTATOR,
                 .left_handed = who->link->options.left_handed,
                 .skin_parts = who->link->options.skin_parts},
        .worn = {slots[SLOT_HOTBAR + who->held_slot], slots[SLOT_OFF_HAND], slots[SLOT_HEAD + 3],
                 slots[SLOT_HEAD + 2], slots[SLOT_HEAD + 1], slots[SLOT_HEAD]},
    };
}

typedef struct {
    tab_change change;
    player *const *players;
    guint count;
} tab_news;

static void write_tab_news(outbox *out, const void *context)
{
    const tab_news *news = context;
    tab_entry entries[TAB_ENTRIES_PER_PACKET];
    size_t count = 0;
    for (guint i = 0; i < news->count; i++) {
        const player *who = news->players[i];
        entries[count++] = (tab_entry){&who->profile, who->mode, who->latency_ms};
        if (count == TAB_ENTRIES_PER_PACKET || i + 1 == news->count) {
            send_tab_entries(out, news->change, entries, count);
            count = 0;
        }
    }
}

void presence_show_own_look(player *who)
{
    send_player_look(who->out, who->id, appearance_of(who).look);
}

void presence_join(player *who)
{
    const GPtrArray *players = who->srv->players;
    who->seen = g_new(presence, 1);
    *who->seen = (presence){g_ptr_array_new(), appearance_of(who)};
    write_tab_news(who->out, &(tab_news){TAB_ADD, (player **)players->pdata, players->len - 1});
    send_to_each(who->srv, players, write_tab_news, &(tab_news){TAB_ADD, &who, 1});
    presence_show_own_look(who);
}

void presence_mode_changed(player *who)
{
    send_to_each(who->srv, who->srv->players, write_tab_news, &(tab_news){TAB_MODE, &who, 1});
    presence_show_own_look(who);
}

void presence_leave(player *who)
{
    for (guint i = 0; i < who->seen->watchers->len; i++) {
        const player *watcher = who->seen->watchers->pdata[i];
        send_entity_removal(watcher->out, who->id);
    }
    for (guint i = 0; i < who->srv->players->len; i++) {
        const player *other = who->srv->players->pdata[i];
        g_ptr_array_remove(other->seen->watchers, who);
        send_tab_removal(other->out, who->profile.id);
    }
    g_ptr_array_unref(who->seen->watchers);
    g_free(who->seen);
}

typedef struct {
    const player *who;
    appearance now;
} appearance_news;

static void write_differences(outbox *out, const void *context)
{
    const appearance_news *news = context;
    const player *who = news->who;
    const appearance *before = &who->seen->shown, *now = &news->now;
    if (!pose_equal(before->at, now->at))
        send_entity_move(out, who->id, before->at, now->at, who->on_ground);
    if (memcmp(&before->look, &now->look, sizeof now->look) != 0)
        send_player_look(out, who->id, now->look);
    if (!stacks_equal(before->worn, now->worn, EQUIPMENT_PLACES))
        send_equipment(out, who->id, now->worn);
}

static bool can_see(const player *watcher, const player *who, chunk_pos where)
{
    return fabs(watcher->at.x - who->at.x) <= SIGHT_BLOCKS &&
           fabs(watcher->at.z - who->at.z) <= SIGHT_BLOCKS && watcher != who &&
           (who->mode != MODE_SPECTATOR || watcher->mode == MODE_SPECTATOR) &&
           player_has_chunk(watcher, where);
}

static void introduce(const player *who, outbox *out)
{
    const appearance *shown = &who->seen->shown;
    send_entity(out, who->id, who->profile.id, "player", shown->at);
    send_player_look(out, who->id, shown->look);
    send_equipment(out, who->id, shown->worn);
}

static void update_watchers(player *who)
{
    GPtrArray *watchers = who->seen->watchers;
    chunk_pos where = pose_chunk(who->at);
    guint next = 0;
    for (guint i = 0; i < who->srv->players->len; i++) {
        player *other = who->srv->players->pdata[i];
        bool saw = next < watchers->len && watchers->pdata[next] == other;
        bool sees = can_see(other, who, where);
        if (sees && !saw) {
            g_ptr_array_insert(watchers, (int)next, other);
            introduce(who, other->out);
        } else if (saw && !sees) {
            g_ptr_array_remove_index(watchers, next);
            send_entity_removal(other->out, who->id);
        }
        next += sees;
    }
}

void presence_tick(server *srv)
{
    const GPtrArray *players = srv->players;
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        if ((srv->ticks + (uint64_t)who->id) % TICKS_PER_UPDATE != 0)
            continue;
        if (who->seen->watchers->len > 0)
            swimming_update(who);
        appearance_news news = {who, appearance_of(who)};
        send_to_each(srv, who->seen->watchers, write_differences, &news);
        who->seen->shown = news.now;
        update_watchers(who);
    }
    if (every_seconds(srv, LATENCY_EVERY_S))
        send_to_each(srv, players, write_tab_news,
                     &(tab_news){TAB_LATENCY, (player **)players->pdata, players->len});
}

typedef struct {
    player_id entity;
    hand used;
} swing;

static void write_swing(outbox *out, const void *context)
{
    const swing *arm = context;
    send_swing(out, arm->entity, arm->used);
}

/* `punch`, which replaces `swing` in 26.3, names no hand. */
static void on_swing(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    swing arm = {who->id, who->out->version->protocol >= PROTOCOL_26_3
                              ? HAND_MAIN
                              : read_ranged(in, HAND_MAIN, HAND_OFF)};
    if (read_end(in))
        send_to_each(who->srv, who->seen->watchers, write_swing, &arm);
}

static void on_options(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    client_options options;
    if (!read_client_options(in, &options))
        return;
    who->link->options = options;
    presence_show_own_look(who);
}

void presence_start(server *srv)
{
    server_on_packet(srv, PLAY_IN_SWING, on_swing, NULL);
    server_on_packet(srv, PLAY_IN_PUNCH, on_swing, NULL);
    server_on_packet(srv, PLAY_IN_CLIENT_INFORMATION, on_options, NULL);
}
