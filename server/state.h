/* The inside of the server, for the files that make up the loop. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>

#include "core/provisional.h"
#include "net/crypto.h"
#include "net/login.h"
#include "server/chunk_feed.h"
#include "server/loop_delay.h"
#include "server/players/player.h"

/* Chunks go out, and the loop's delay is measured, at every pulse; every fifth is a tick. */
enum { PULSE_MS = 10, TICK_MS = 1000 / TICKS_PER_SECOND };

typedef enum { SERVER_RUNNING, SERVER_ASKED_TO_STOP, SERVER_STOPPING } server_phase;

typedef struct {
    packet_handler *call;
    void *context;
} handler_entry;

typedef struct {
    const server_hooks *hooks;
    void *context;
} hooks_entry;

struct server {
    world *place;
    const server_settings *config;
    auth_mode auth;
    server_phase phase;
    error failure; /* empty when there was none */

    uv_loop_t loop;
    uv_timer_t pulse;
    uv_prepare_t before_sleep;
    uv_idle_t stay_awake;
    uv_signal_t signals[3];
    uv_async_t world_changed;
    uint64_t started_ms, pulse_due_ns, ticks, next_tick_ms;
    loop_delay delay;

    uv_tcp_t listener;
    char *address;
    char host[ADDRESS_SIZE]; /* the address without its port */
    GQueue connections;
    uint64_t connections_made;
    uint8_t read_buffer[16 * 1024];

    /* Work off the loop. */
    pool *logins;
    size_t tasks; /* submitted and not done */
    uv_async_t mail_arrived;
    pthread_mutex_t mail_lock;
    GQueue mail;
    GQueue put_off; /* tasks */

    server_key *key;
    char *icon;
    buffer registries[VERSION_COUNT][2]; /* frames, by whether the client has the core pack */
    GPtrArray *lists[LIST_COUNT];
    uint64_t list_changes;
    bool whitelist_is_on;

    GPtrArray *players;
    player_id last_player;
    GQueue props;
    uint64_t props_made;
    size_t next_to_stream;
    outbox shared[VERSION_COUNT]; /* for `send_to_each` */
    handler_entry handlers[PACKET_COUNT];
    GArray *hooks; /* of hooks_entry */

    column_box border; /* a square, as the client has it */
    block_pos spawn;
    bool knows_spawn;
    lack spawn_lacks;
    chunk_feed *feed;
    uint64_t chunks_sent;

    daylight_mode daylight;
    int time_when_set;
    uint64_t time_set_ms;
};

static inline uint64_t server_now_ms(const server *srv)
{
    return uv_now(&srv->loop);
}

/* For `uv_read_start`: all sockets share one buffer, since what is read is used at once. */
static inline void server_lend_buffer(uv_handle_t *socket, size_t suggested G_GNUC_UNUSED, uv_buf_t *out)
{
    server *srv = socket->loop->data;
    *out = uv_buf_init((char *)srv->read_buffer, sizeof srv->read_buffer);
}

static inline bool every_seconds(const server *srv, int seconds)
{
    return srv->ticks % ((uint64_t)seconds * TICKS_PER_SECOND) == 0;
}

/* Calls one of the `server_hooks` of every part that has it. */
#define CALL_HOOKS_WITH(srv, name, ...)                                     \
    for (guint part = 0; part < (srv)->hooks->len; part++) {                \
        hooks_entry entry = g_array_index((srv)->hooks, hooks_entry, part); \
        if (entry.hooks->name)                                              \
            entry.hooks->name(__VA_ARGS__);                                 \
    }
#define CALL_HOOKS(srv, name) CALL_HOOKS_WITH(srv, name, entry.context)
#define CALL_PLAYER_HOOKS(who, name) CALL_HOOKS_WITH((who)->srv, name, who, entry.context)

typedef void packet_writer(outbox *out, const void *context);

/* Calls `write` once for each version among the players, and gives them all the result. */
void send_to_each(server *srv, const GPtrArray *players, packet_writer *write, const void *context);
