/* GPS markers and /gps, plugged into the loop. See docs/gps.md. */
#pragma once
#include "server/commands/commands.h"
#include "server/design/studio.h"
#include "server/gps/trackers.h"

/* Before `server_run`. The trackers must outlive the server. */
bool gps_start(server *srv, commands *all, trackers *known, studio *designs, error *err);
