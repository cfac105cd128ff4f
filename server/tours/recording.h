/* Changes to a tour, as commands ask for them. They are made one after another, off the loop. */
#pragma once
#include "server/commands/command.h"
#include "server/tours/shelf.h"

typedef enum { TOUR_ADD, TOUR_MOVE, TOUR_REMOVE, TOUR_SPEED, TOUR_LOOP, TOUR_DELETE } tour_change;

/* The row's tag is the change. Its first argument names the tour, and the second is its value. */
bool record_change(tour_shelf *shelf, const command_call *call, error *err);
bool find_tour(tour_shelf *shelf, const char *name, tour *out, error *err);
/* "4 waypoints, 52 s at 10 blocks a second". The caller frees it. */
char *tour_summary(const tour *path);
