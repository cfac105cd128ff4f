#include "fuzz/live_server.h"

#include <signal.h>
#include <stdio.h>

#include "server/building/building.h"
#include "server/design/studio.h"
#include "server/gps/gps.h"
#include "server/tours/tours.h"
#include "server/world/prewarm_queue.h"
#include "support/testing.h"
#include "support/worlds.h"

static live_server live;
static map_extras shown;

static void stop(void)
{
    world *place = server_world(live.srv);
    server_stop(live.srv);
    uv_run(&live.srv->loop, UV_RUN_DEFAULT);
    prewarm_queue_halt(prewarm_queue_of(place));
    server_free(live.srv);
    tour_shelf_free(shown.tours);
    trackers_free(shown.gps);
    test_world_close(place);
}

static void pause_loop(server *srv, void *context G_GNUC_UNUSED)
{
    uv_stop(&srv->loop);
}

static bool start(world *place, error *err)
{
    server *srv = live.srv = server_open(place, &(server_options){"127.0.0.1", 0, AUTH_VELOCITY}, err);
    if (!srv || !(shown.gps = trackers_new(world_generator(place), &world_config(place)->gps, err)) ||
        !(shown.tours = tour_shelf_open(place, err)) || !prewarm_queue_start(place, err) ||
        !(live.map = map_start(srv, (map_address){"127.0.0.1", 0}, shown, err)))
        return false;
    commands *all = commands_start(srv, err);
    if (!all)
        return false;
    studio *designs = studio_start(srv, all, building_start(srv, all));
    map_add_commands(live.map, all);
    tours_start(srv, all, shown.tours);
    server_post(srv, pause_loop, NULL);
    return gps_start(srv, all, shown.gps, designs, err) && server_run(srv, err);
}

live_server live_server_start(void)
{
    const char *folder = test_world_create(0);
    test_world_configure(folder, "world { border = 16 height = 128 } download { enabled = false }\n"
                                 "server { view_distance = 2 velocity_secret = " LIVE_SECRET " }\n"
                                 "gps { tracker_token = " LIVE_SECRET " }");
    signal(SIGPIPE, SIG_IGN);
    error err = {"the console's input cannot be closed"};
    if (!freopen("/dev/null", "r", stdin) || !start(test_world_open(folder, WORLD_WRITE, 1), &err))
        g_error("%s", err.message);
    /* Ctrl-C is libFuzzer's. */
    for (size_t i = 0; i < G_N_ELEMENTS(live.srv->signals); i++) {
        if (live.srv->signals[i].loop)
            uv_signal_stop(&live.srv->signals[i]);
    }
    atexit(stop);
    live_server_settle(live.srv);
    return live;
}

void live_server_settle(server *srv)
{
    uv_run(&srv->loop, UV_RUN_NOWAIT);
    while (srv->tasks > 0)
        uv_run(&srv->loop, UV_RUN_ONCE);
}
