/* The loop: its start, its pulse and its end. */
#include "server/server.h"

#include <curl/curl.h>
#include <signal.h>

#include "core/log.h"
#include "server/connection.h"
#include "server/daylight.h"
#include "server/listener.h"
#include "server/listing.h"
#include "server/players/arrival.h"
#include "server/players/chat.h"
#include "server/players/gate.h"
#include "server/players/movement.h"
#include "server/players/presence.h"
#include "server/players/props.h"
#include "server/players/view.h"
#include "server/state.h"
#include "server/supply.h"
#include "server/tasks.h"
#include "server/world/changes.h"

enum { SAVE_PLAYERS_EVERY_S = 5, CHUNK_CACHE_SHARE = 8 /* an eighth of the memory */ };

static void close_handle(uv_handle_t *handle, void *unused G_GNUC_UNUSED)
{
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void tick(server *srv)
{
    srv->ticks++;
    tasks_resume(srv);
    connections_tick(srv);
    presence_tick(srv);
    props_tick(srv);
    daylight_tick(srv);
    if (every_seconds(srv, SAVE_PLAYERS_EVERY_S))
        server_save_players(srv);
    CALL_HOOKS(srv, tick);
}

static void begin_stopping(server *srv)
{
    srv->phase = SERVER_STOPPING;
    close_handle((uv_handle_t *)&srv->listener, NULL);
    for (GList *node = srv->connections.head; node; node = node->next)
        connection_close(node->data, "The server has stopped.");
    connections_reap(srv);
    world_watch_changes(srv->place, NULL, NULL);
    CALL_HOOKS(srv, stopping);
}

static void continue_stopping(server *srv)
{
    connections_tick(srv);
    tasks_resume(srv);
    if (g_queue_is_empty(&srv->connections) && tasks_are_finished(srv))
        uv_walk(&srv->loop, close_handle, NULL);
}

static void on_pulse(uv_timer_t *timer)
{
    server *srv = timer->loop->data;
    uint64_t now_ns = uv_hrtime();
    loop_delay_add(&srv->delay, ((double)now_ns - (double)srv->pulse_due_ns) / 1e6, PULSE_MS);
    uv_update_time(&srv->loop);
    srv->pulse_due_ns = now_ns + PULSE_MS * 1000000ULL;
    uv_timer_start(timer, on_pulse, PULSE_MS, 0);

    if (srv->phase == SERVER_ASKED_TO_STOP)
        begin_stopping(srv);
    if (srv->phase == SERVER_STOPPING) {
        continue_stopping(srv);
        return;
    }
    connections_reap(srv);
    arrivals_start(srv);
    views_stream(srv);
    if (server_now_ms(srv) >= srv->next_tick_ms) {
        srv->next_tick_ms = MAX(srv->next_tick_ms + TICK_MS, server_now_ms(srv));
        tick(srv);
    }
}

static void do_nothing(uv_idle_t *unused G_GNUC_UNUSED)
{
}

static void before_sleep(uv_prepare_t *handle)
{
    server *srv = handle->loop->data;
    connections_reap(srv);
    if (connections_flush(srv))
        uv_idle_stop(&srv->stay_awake);
    else
        uv_idle_start(&srv->stay_awake, do_nothing);
}

static void on_signal(uv_signal_t *handle, int number G_GNUC_UNUSED)
{
    log_info("Saving and stopping");
    server_stop(handle->loop->data);
}

static void on_world_changed(uv_async_t *handle)
{
    server_send_changes(handle->loop->data);
}

static void wake_for_change(void *context)
{
    uv_async_send(context);
}

static void watch_signals(server *srv)
{
    static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        if (stop_signals[i] == SIGHUP && hangup.sa_handler == SIG_IGN)
            continue; /* under nohup */
        uv_signal_init(&srv->loop, &srv->signals[i]);
        uv_signal_start(&srv->signals[i], on_signal, stop_signals[i]);
    }
}

static void start_loop(server *srv)
{
    if (uv_loop_init(&srv->loop) != 0)
        g_error("cannot start the event loop");
    srv->loop.data = srv;
    srv->started_ms = server_now_ms(srv);
    uv_tcp_init(&srv->loop, &srv->listener);
    uv_timer_init(&srv->loop, &srv->pulse);
    uv_idle_init(&srv->loop, &srv->stay_awake);
    uv_prepare_init(&srv->loop, &srv->before_sleep);
    uv_prepare_start(&srv->before_sleep, before_sleep);
    uv_async_init(&srv->loop, &srv->world_changed, on_world_changed);
    watch_signals(srv);
    tasks_start(srv);
}

static column_box square_around(column_box box)
{
    int32_t side = MAX(box_width(box), box_depth(box));
    column_pos min = {box.min.x - (side - box_width(box)) / 2, box.min.z - (side - box_depth(box)) / 2};
    return (column_box){min, {min.x + side - 1, min.z + side - 1}};
}

static bool prepare_auth(server *srv, error *err)
{
    if (srv->auth == AUTH_VELOCITY && srv->config->velocity_secret[0] == '\0')
        return error_set(err,
                         "auth is velocity, but velocity_secret is empty: put the content of the proxy's "
                         "forwarding.secret there, in terrablock.conf");
    const char *warning = gate_warning(srv);
    if (warning)
        log_warning("%s", warning);
    if (srv->auth != AUTH_ONLINE)
        return true;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    srv->key = server_key_new(err);
    return srv->key != NULL;
}

server *server_open(world *place, const server_options *options, error *err)
{
    server *srv = g_new0(server, 1);
    srv->place = place;
    srv->config = &world_config(place)->server;
    srv->auth = options->auth;
    srv->players = g_ptr_array_new();
    srv->hooks = g_array_new(false, false, sizeof(hooks_entry));
    srv->border = square_around(generator_border(world_generator(place)));
    srv->feed = chunk_feed_new(srv, ((size_t)srv->config->memory_mb << 20) / CHUNK_CACHE_SHARE);
    for (int i = 0; i < VERSION_COUNT; i++)
        srv->shared[i] = (outbox){.version = version_at(i), .compressed = true};
    start_loop(srv);

    if (!gate_open(srv, err) || !store_players_open(world_store(place), err) ||
        !listener_start(srv, options->bind, options->port, err) || !prepare_auth(srv, err)) {
        uv_walk(&srv->loop, close_handle, NULL);
        uv_run(&srv->loop, UV_RUN_DEFAULT);
        server_free(srv);
        return NULL;
    }
    srv->icon = listing_load_icon(world_folder(place));
    server_set_daylight(srv, srv->config->daylight, srv->config->time);
    chat_start(srv);
    movement_start(srv);
    presence_start(srv);
    views_start(srv);
    supply_start(srv);
    return srv;
}

bool server_run(server *srv, error *err)
{
    world_watch_changes(srv->place, wake_for_change, &srv->world_changed);
    arrivals_find_spawn(srv);
    srv->pulse_due_ns = uv_hrtime();
    uv_timer_start(&srv->pulse, on_pulse, 0, 0);
    uv_run(&srv->loop, UV_RUN_DEFAULT);
    return srv->failure.message[0] == '\0' || error_set(err, "%s", srv->failure.message);
}

void server_stop(server *srv)
{
    if (srv->phase == SERVER_RUNNING)
        srv->phase = SERVER_ASKED_TO_STOP;
}

void server_free(server *srv)
{
    CALL_HOOKS(srv, free);
    tasks_free(srv);
    uv_loop_close(&srv->loop);
    chunk_feed_free(srv->feed);
    gate_close(srv);
    for (int i = 0; i < VERSION_COUNT; i++) {
        outbox_free(&srv->shared[i]);
        buffer_free(&srv->registries[i][false]);
        buffer_free(&srv->registries[i][true]);
    }
    server_key_free(srv->key);
    g_ptr_array_unref(srv->players);
    g_array_unref(srv->hooks);
    g_free(srv->icon);
    g_free(srv->address);
    g_free(srv);
}

const char *server_address(const server *srv)
{
    return srv->address;
}

world *server_world(const server *srv)
{
    return srv->place;
}

generator *server_generator(const server *srv)
{
    return world_generator(srv->place);
}

uint64_t server_ticks(const server *srv)
{
    return srv->ticks;
}

block_pos server_spawn(const server *srv)
{
    return srv->spawn;
}

void server_add_hooks(server *srv, const server_hooks *hooks, void *context)
{
    hooks_entry entry = {hooks, context};
    g_array_append_val(srv->hooks, entry);
}

void server_on_packet(server *srv, packet_kind kind, packet_handler *handler, void *context)
{
    g_assert(!srv->handlers[kind].call);
    srv->handlers[kind] = (handler_entry){handler, context};
}

server_figures server_measure(const server *srv)
{
    delay_summary delay = loop_delay_summary(&srv->delay);
    server_figures figures = {.uptime_s = (double)(server_now_ms(srv) - srv->started_ms) / 1000,
                              .loop_delay_p50_ms = delay.p50_ms,
                              .loop_delay_p99_ms = delay.p99_ms,
                              .loop_delay_max_ms = delay.max_ms,
                              .chunks_sent = srv->chunks_sent};
    chunk_feed_measure(srv->feed, &figures);
    return figures;
}
