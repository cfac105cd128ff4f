/* Follows a gpsd, and comes back to it whenever the connection is lost. For the loop. */
#pragma once
#include "server/gps/trackers.h"
#include "server/server.h"

typedef struct gpsd_link gpsd_link;

/* `address` is HOST or HOST:PORT. The server frees it. */
gpsd_link *gpsd_follow(server *srv, trackers *all, const char *address, error *err);
/* In words for an operator. */
const char *gpsd_state(const gpsd_link *link);
