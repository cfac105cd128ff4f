/* A log, played as if it were happening now. One at a time; for the loop. */
#pragma once
#include "server/commands/command.h"
#include "server/gps/trackers.h"

typedef struct replay replay;

/* Before `server_run`; the server frees it. */
replay *replay_new(server *srv, trackers *all);
/* Reads the file off the loop, and then answers the caller and takes the place of any other replay. */
void replay_start(replay *own, caller from, const char *path, double speed);
/* The name of its tracker; NULL when none is playing. */
const char *replay_name(const replay *own);
void replay_stop(replay *own);
