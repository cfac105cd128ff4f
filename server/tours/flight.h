/* One player on a tour. For the loop. */
#pragma once
#include "server/players/player.h"
#include "server/tours/tour.h"

typedef struct flight flight;

/* Takes the player's camera. The tour is copied, and has at least two waypoints. */
flight *flight_new(player *who, const tour *path);
/* Leaves the camera as it is. */
void flight_free(flight *own);

/* Curves away from where it is, and how it moves, to the start of that tour. */
void flight_switch(flight *own, const tour *path);
/* It slows to a halt, or gathers speed again. */
void flight_pause(flight *own, bool is_paused);
bool flight_is_paused(const flight *own);
/* False once it is over. `flyers` share the chunks that may be on order ahead. */
bool flight_tick(flight *own, int flyers);
