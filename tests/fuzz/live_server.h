/* A server with all its parts on a tiny world, on loopback and without downloads. Its loop turns only when a
 * target lets it, on the target's thread. */
#pragma once
#include "server/map/map.h"
#include "server/state.h"

#define LIVE_SECRET "a-secret-of-the-tests" /* of its Velocity proxy and its trackers */

typedef struct {
    server *srv;
    live_map *map;
} live_server;

/* Once. It stops when the program ends. */
live_server live_server_start(void);
/* Turns the loop until no task is left, so that a fault shows during the input that caused it. */
void live_server_settle(server *srv);
