/* The pedestrians: as many as the paths in sight call for, each only while somebody sees it. For the loop. */
#pragma once
#include "server/life/surroundings.h"

typedef struct crowd crowd;

crowd *crowd_new(server *srv, surroundings *near);
void crowd_free(crowd *people);
void crowd_tick(crowd *people);
