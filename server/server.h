/* The running server, as the parts that plug into it see it. One thread, the loop, owns everything here and
 * never waits; only the calls that say so may come from another. */
#pragma once
#include <uv.h>

#include "net/blocks.h"
#include "net/text.h"
#include "server/world/world.h"

typedef struct server server;
typedef struct player player;

/* Never 0 and never used twice, so it is what to hold while work is off the loop. */
typedef int32_t player_id;

enum { TICKS_PER_SECOND = 20, TICKS_PER_DAY = 24000 };

typedef struct {
    const char *bind;
    int port; /* 0: any that is free */
    auth_mode auth;
} server_options;

/* Listens, but answers nobody before `server_run`. The world must outlive the server. */
server *server_open(world *place, const server_options *options, error *err);
/* "127.0.0.1:25565" */
const char *server_address(const server *srv);
/* Returns once the server has stopped and every task is done. False when it stopped for a failure. */
bool server_run(server *srv, error *err);
/* Sends everybody away and ends `server_run`, starting once the caller has returned to the loop. */
void server_stop(server *srv);
/* After `server_run`. */
void server_free(server *srv);

world *server_world(const server *srv);
generator *server_generator(const server *srv);
/* Since the start; 1 in the first `tick` hook. */
uint64_t server_ticks(const server *srv);
/* Where the feet of a new player stand. Known before anybody joins. */
block_pos server_spawn(const server *srv);

/* Any may be NULL. */
typedef struct {
    void (*joined)(player *who, void *context); /* after `login`, before the first chunk */
    void (*left)(player *who, void *context);
    void (*rank_changed)(player *who, void *context);
    void (*chunk_sent)(player *who, chunk_pos pos, void *context);
    void (*tick)(void *context);
    void (*blocks_changed)(column_box area, void *context);
    /* Everybody has left. End threads here; tasks may still be submitted. */
    void (*stopping)(void *context);
    /* The last task is done and the loop has ended. */
    void (*free)(void *context);
} server_hooks;

/* `hooks` must outlive the server. */
void server_add_hooks(server *srv, const server_hooks *hooks, void *context);

/* If the reader has failed when the handler returns, the player is dropped. */
typedef void packet_handler(player *who, reader *in, void *context);
/* One handler for each PLAY_IN_ kind; packets without one are skipped. */
void server_on_packet(server *srv, packet_kind kind, packet_handler *handler, void *context);

/* Work off the loop. Embed it as the first member of the task's own struct. */
typedef struct task {
    job base;                        /* the server's */
    pool *queue;                     /* the server's */
    server *srv;                     /* set on submitting */
    void (*work)(struct task *self); /* on a worker: touches no player */
    void (*done)(struct task *self); /* then on the loop, always, even while stopping; frees the task */
    /* `work` is run again, a little later, for as long as it is put off (core/provisional.h). */
    bool awaits_downloads;
    /* `work` is run again after it has failed by yielding (core/cache.h). */
    bool yields;
} task;

/* On the world's workers. */
void server_submit(server *srv, task *work, int32_t priority);
/* On `world_edit_queue`, in the order of submitting: for the store. */
void server_submit_ordered(server *srv, task *work);
/* From any thread, until the `stopping` hooks have returned: `call` runs on the loop. */
void server_post(server *srv, void (*call)(server *srv, void *context), void *context);

/* Of `player *`, in the order of joining. Nobody joins or leaves during a handler, hook or `done`. */
const GPtrArray *server_players(const server *srv);
/* NULL when they are not here. Names ignore case. */
player *server_player(const server *srv, player_id id);
player *server_player_named(const server *srv, const char *name);
/* To every player and the log. */
void server_broadcast(server *srv, rich_text text);
/* Stores every player's position, mode and inventory, before any later `server_submit_ordered`. */
void server_save_players(server *srv);

/* Players hear of every change to the world by themselves. This tells them now, as is due before an edit is
 * acknowledged. */
void server_send_changes(server *srv);

/* `time` is in ticks from 06:00, and means nothing to DAYLIGHT_REAL. */
void server_set_daylight(server *srv, daylight_mode mode, int time);
daylight_mode server_daylight(const server *srv);
int server_time(const server *srv);

typedef struct {
    double uptime_s;
    double loop_delay_p50_ms, loop_delay_p99_ms, loop_delay_max_ms; /* over the last minute */
    uint64_t chunks_sent, chunks_encoded;
    size_t chunks_waiting, chunk_cache_bytes;
} server_figures;

server_figures server_measure(const server *srv);
