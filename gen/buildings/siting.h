/* How a building meets the ground, and what is taken out of it there. */
#pragma once
#include "gen/buildings/stack.h"
#include "gen/buildings/vicinity.h"
#include "gen/city/draft.h"

/* The ground under an outline, as the y of top blocks. Over water it is that of a pier's deck. */
typedef struct {
    int lowest, usual, highest;
} ground_range;

ground_range ground_under(const footprint *plan, survey *around);

/* Lifts prisms whose heights count from the ground to where they stand, and sets the base and storeys.
 * `level` is the blocks that a storey should have, and `uphill` those of wall to keep above the highest
 * ground, where it has so many. */
void site_prisms(building *house, prism *solids, ground_range ground, double level, double uphill,
                 world_height world);

/* False if models take the place of a building that is none itself. Else `*cleared` is what they and passages
 * take out of the columns of its box, or NULL for nothing; the caller frees it. */
bool site_clearances(const building *house, const footprint *plan, const city_inputs *inputs, vicinity *near,
                     bool is_model, clearance **cleared);
