/* A surveyor's pole on the ground under each tracker. For the loop. */
#pragma once
#include "server/gps/trackers.h"
#include "server/server.h"

/* Before `server_run`. */
void poles_start(server *srv, trackers *all);

/* "12 s", "5 min" and so on. The caller frees it. */
char *age_in_words(double seconds);
