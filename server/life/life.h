/* Pedestrians and clocks, plugged into the loop. See docs/life.md. */
#pragma once
#include "server/server.h"

/* Before `server_run`; the server frees it. Blocks. */
bool life_start(server *srv, error *err);
