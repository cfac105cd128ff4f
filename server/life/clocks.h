/* The faces of the clocks that a player is near. For the loop. */
#pragma once
#include "server/life/surroundings.h"

typedef struct clocks clocks;

clocks *clocks_new(server *srv, const surroundings *near);
void clocks_free(clocks *all);
void clocks_tick(clocks *all);
