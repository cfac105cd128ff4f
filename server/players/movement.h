/* Moves that clients report, and teleports. */
#pragma once
#include "server/players/player.h"

void movement_start(server *srv);

/* Inside the border, and not absurdly high or deep. */
bool movement_allows(const server *srv, pose at);
/* Tells the client that it is at `who->at`. */
void movement_pin(player *who);
/* Gives up the teleport that the player is waiting for, if any. */
void movement_abandon_journey(player *who);
/* Lifts a player out of the blocks that may have appeared where they are. */
void movement_unbury(player *who);
/* The same for all who are in the area, or lean into it. */
void movement_unbury_all(server *srv, column_box area);
