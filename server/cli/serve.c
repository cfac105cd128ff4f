#include <stdio.h>
#include <sys/resource.h>

#include "gen/supply.h"
#include "server/building/building.h"
#include "server/cli/arguments.h"
#include "server/cli/design_jobs.h"
#include "server/cli/fetch.h"
#include "server/cli/import_job.h"
#include "server/cli/models_job.h"
#include "server/cli/output.h"
#include "server/design/studio.h"
#include "server/gps/gps.h"
#include "server/life/life.h"
#include "server/map/map.h"
#include "server/tours/tours.h"
#include "server/world/landmarks.h"
#include "server/world/prewarm_queue.h"

/* Each connection is an open file, and the usual soft limit is 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool plug_in(server *srv, live_map *map, map_extras shown, error *err)
{
    commands *all = commands_start(srv, err);
    if (!all)
        return false;
    studio *designs = studio_start(srv, all, building_start(srv, all));
    map_add_commands(map, all);
    tours_start(srv, all, shown.tours);
    return gps_start(srv, all, shown.gps, designs, err) && life_start(srv, err);
}

static void print_addresses(const server *srv, const live_map *map)
{
    printf("Listening on %s for Minecraft Java Edition %s\n", server_address(srv), version_names());
    if (map_link(map))
        printf("Map:   %s\nAdmin: %s#token=%s\n", map_link(map), map_link(map), map_token(map));
    fflush(stdout);
}

static bool serve(world *place, const server_options *options, map_address map_at, error *err)
{
    static const job_kind *const job_kinds[] = {&prewarm_job, &import_job,        &models_job,
                                                &fetch_job,   &design_change_job, NULL};
    server *srv = server_open(place, options, err);
    if (!srv)
        return false;
    map_extras shown = {.gps = trackers_new(world_generator(place), &world_config(place)->gps, err)};
    shown.tours = shown.gps ? tour_shelf_open(place, err) : NULL;
    live_map *map =
        shown.tours && prewarm_queue_start(place, err) ? map_start(srv, map_at, shown, err) : NULL;
    job_server *jobs = map ? job_server_start(place, job_kinds, err) : NULL;
    if (jobs)
        print_addresses(srv, map);
    bool has_started = jobs && plug_in(srv, map, shown, err);
    /* What has been started is ended by the loop. */
    if (!has_started)
        server_stop(srv);
    landmark_watch *landmarks = has_started ? landmarks_watch(place) : NULL;
    error failure;
    bool has_run = server_run(srv, has_started ? err : &failure);
    /* A job may be waiting for a download, and the last save is waiting for the job. */
    downloads *net = generator_downloads(world_generator(place));
    if (net)
        downloads_interrupt(net);
    prewarm_queue_halt(prewarm_queue_of(place));
    job_server_stop(jobs);
    landmarks_unwatch(landmarks);
    server_free(srv);
    tour_shelf_free(shown.tours);
    trackers_free(shown.gps);
    return has_started && has_run;
}

int cli_serve(int argc, char **argv)
{
    const char *bind = NULL, *map_bind = NULL;
    int port = -1, map_port = -1, threads = 0;
    bool no_auth = false, offline = false;
    const cli_option options[] = {
        {"bind", "ADDRESS", "the address to listen on, such as 127.0.0.1", cli_text, .target = &bind},
        {"port", "N", "the port to listen on; 0 takes any that is free", cli_int, .target = &port,
         .max = 65535},
        {"map-bind", "ADDRESS", "the address of the web map", cli_text, .target = &map_bind},
        {"map-port", "N", "the port of the web map", cli_int, .target = &map_port, .max = 65535},
        {"no-auth", NULL, "let anyone in under any name", cli_flag, .target = &no_auth},
        {"offline", NULL, "use what has been downloaded, and ask for nothing more", cli_flag,
         .target = &offline},
        CLI_THREADS_OPTION(&threads),
        {0},
    };
    const cli_syntax syntax = {
        "serve", "DIR [OPTION]...", "Runs the server until Ctrl-C. Options override terrablock.conf.", 1, 1,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;

    allow_many_files();
    error err;
    world *place =
        world_open(args.operands[0],
                   (world_options){.access = WORLD_WRITE, .threads = threads, .is_offline = offline}, &err);
    if (!place)
        return cli_fail(&err);
    const server_settings *config = &world_config(place)->server;
    server_options chosen = {.bind = bind ? bind : config->bind,
                             .port = port >= 0 ? port : config->port,
                             .auth = no_auth ? AUTH_NONE : config->auth};
    /* Whoever takes any free port runs several servers, whose maps must not collide either. */
    if (map_port < 0)
        map_port = chosen.port == 0 ? 0 : world_config(place)->map.port;
    map_address map_at = {map_bind ? map_bind : world_config(place)->map.bind, map_port};
    int status = serve(place, &chosen, map_at, &err) ? EXIT_DONE : cli_fail(&err);
    return world_close(place, &err) ? status : cli_fail(&err);
}
