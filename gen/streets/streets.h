/* Everything that is paved or railed on the ground. */
#pragma once
#include "gen/streets/course.h"
#include "gen/streets/section.h"

/* Ways on the ground that lead to a bridge or a tunnel leave their own level to meet it. */
typedef struct {
    /* Called for each way near the tile, with the levels that it would have. Changes those that a ramp moves.
     * Stations more than `STREET_MARGIN` beyond the tile's grid have no level and do not matter. False leaves
     * the way out. */
    bool (*adjust)(void *context, const feature *way, course *line);
    void *context;
} street_ramps;

enum { STREET_MARGIN = 48 };

void streets_plan(draft *tile, street_ramps ramps);
