/* /tour, plugged into the loop. See docs/tours.md. */
#pragma once
#include "server/commands/commands.h"
#include "server/tours/shelf.h"

/* Before `server_run`. The shelf must outlive the server. */
void tours_start(server *srv, commands *all, tour_shelf *shelf);
