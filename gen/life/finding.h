/* What the files behind life.h share. */
#pragma once
#include "gen/city/city.h"
#include "gen/life/life.h"

/* How far from where it is mapped a clock may stand, and how far a crossing reaches from its node. */
enum { LIFE_REACH = 20 };

typedef struct {
    const city_inputs *inputs;
    const plan *ground;
    const city_plan *town;
    const chunk *blocks;
    column_box area;     /* of the chunk */
    feature_list mapped; /* ways and points within LIFE_REACH */
} life_finder;

static inline block_state finder_block(const life_finder *finder, column_pos at, int y)
{
    return chunk_get(finder->blocks, at.x & 15, y, at.z & 15);
}

void find_footings(const life_finder *finder, footings *out);
void find_clocks(const life_finder *finder, GArray *out);
