/* A world's tours, in the store and in memory. Any thread may call these; those that take `err` block. */
#pragma once
#include "server/tours/tour.h"
#include "server/world/world.h"

enum { MOST_TOURS = 64 };

typedef struct tour_shelf tour_shelf;

tour_shelf *tour_shelf_open(world *place, error *err);
/* Accepts NULL. */
void tour_shelf_free(tour_shelf *shelf);

/* Names ignore case. */
bool tour_shelf_find(tour_shelf *shelf, const char *name, tour *out);
/* Of `tour`, by name. It never changes, and the caller lets go of it. */
GArray *tour_shelf_list(tour_shelf *shelf);
/* For one thread at a time. A tour without waypoints is deleted. */
bool tour_shelf_put(tour_shelf *shelf, const tour *path, error *err);
