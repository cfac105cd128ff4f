/* Parks, yards and ivy: what lies between the streets and the buildings. Where a thing goes is settled from
 * the survey alone; whether a column takes it is decided from the columns within six blocks. */
#pragma once
#include "gen/buildings/buildings.h"

extern const style_table park_table, bank_table, amenity_table, fixture_table, upkeep_table, yard_table,
    power_table;

typedef struct grounds grounds;

/* Before the streets: shapes ponds and creeks, and sets the tile's `invented_ways`. */
grounds *grounds_begin(draft *tile);
/* Once streets, barriers and doors are there. */
void grounds_finish(grounds *work, buildings *settled, const building_plan *standing);
void grounds_free(grounds *work);

/* Whether imagery is searched for swimming pools, which needs nothing mapped. */
bool pools_are_sought(const city_inputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(grounds, grounds_free)
