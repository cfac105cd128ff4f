/* Which buildings stand on a tile, and the order in which they are painted. Any thread may call these. */
#pragma once
#include "gen/buildings/building.h"
#include "gen/city/draft.h"

typedef struct buildings buildings;
/* Those that touch one tile's grid. It keeps them in memory. */
typedef struct building_plan building_plan;

buildings *buildings_new(size_t memory_budget);
void buildings_free(buildings *settled);
void buildings_forget(buildings *settled);

/* The mapped ones and those of models. Marks the columns where they stand on the ground as USE_BUILDING. */
building_plan *buildings_claim(buildings *settled, draft *tile);
/* Those of models and of the wanted outlines in an area, which may lie beyond the tile. Claims nothing. */
building_plan *buildings_near(buildings *settled, draft *tile, column_box area,
                              bool (*is_wanted)(const city_inputs *inputs, const feature *outline));
/* Here and below, NULL is a plan with none. */
void building_plan_free(building_plan *standing);
size_t building_plan_size(const building_plan *standing);

size_t building_plan_count(const building_plan *standing);
const building *building_plan_at(const building_plan *standing, size_t index);
/* Those whose boxes touch the area, in their order. The caller frees the list. */
GPtrArray *building_plan_within(const building_plan *standing, column_box area);
building_detail building_plan_detail(const building_plan *standing);

/* For each building: its foundation, the ground floor and the air of its rooms; the inside; the walls; the
 * roofs. */
void buildings_paint(const building_plan *standing, const plan *ground, chunk *blocks);
