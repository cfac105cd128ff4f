/* The live map: a web server of its own, plugged into the loop. See docs/map-api.md. */
#pragma once
#include "server/commands/commands.h"

typedef struct live_map live_map;

typedef struct {
    const char *bind;
    int port;
} map_address;

/* What it shows besides the world. These must outlive the server. */
typedef struct {
    struct trackers *gps;
    struct tour_shelf *tours;
} map_extras;

/* Before `server_run`; the server frees the result. It listens unless the settings turn it off. Blocks. */
live_map *map_start(server *srv, map_address at, map_extras shown, error *err);
void map_add_commands(live_map *map, commands *all);

/* Ends with a slash. NULL when the map is off. */
const char *map_link(const live_map *map);
const char *map_token(const live_map *map);
