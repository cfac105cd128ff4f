/* The chunks around one player: sent nearest first at the client's pace, and taken back when left behind. */
#pragma once
#include "server/players/player.h"

/* Around `who->at`. */
view *view_new(player *who);
void view_free(view *own);

/* Moves the view to the player now, and sends the chunk underfoot whatever the client's pace, if it is ready.
 */
void view_send_ground(view *own);
/* Sends the chunks that touch the area again. */
void view_refresh(view *own, column_box area);

/* In chunks. */
int view_distance_of(const player *who);

void views_start(server *srv);
/* Gives each client what it has room for, as far as a few milliseconds go. */
void views_stream(server *srv);
/* Whether chunks in view wait for downloads, or are provisional. */
bool view_lacks_data(const view *own);
