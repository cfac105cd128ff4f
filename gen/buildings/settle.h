/* From a mapped feature to a building that owns all that it points to. */
#pragma once
#include "gen/buildings/measured.h"

/* It has no volumes if nothing is to be drawn. The survey may have failed afterwards. With `measured`, that
 * gives the heights in place of tags and parts, and also the outline if `leader` has none. */
building *building_settle(const building_context *context, const feature *leader,
                          const measured_shape *measured);
/* Bytes, for budgets. */
size_t building_size(const building *house);
void building_free(building *house);
