/* Designing in the game. For the loop. */
#pragma once
#include "server/building/building.h"

typedef struct studio studio;

/* Before `server_run`. The server frees it. */
studio *studio_start(server *srv, commands *all, workshop *shop);

/* Puts a control point there as /design would, and answers the caller. False when they may not design. */
bool studio_drop_point(studio *room, caller from, map_point at, double elevation_m, error *err);
