/* Prisms become one building: the spans of each column, and the walls around them. */
#pragma once
#include "gen/buildings/prism.h"

/* What is taken out of a column: everything below this y. */
typedef int16_t clearance;
enum { CLEAR_NOTHING = INT16_MIN, CLEAR_ALL = INT16_MAX };

/* Fills in the spans, walls and fittings of `house`, which has its box and volumes; the caller frees them.
 * `cleared` is by column of the box, or NULL. */
void stack_prisms(building *house, const prism *solids, const clearance *cleared);

/* Fills in the walls of a building that has its spans. */
void find_walls(building *house);
