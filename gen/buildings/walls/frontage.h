/* Where a building meets the street: its doors, what is written beside them, and its shop fronts. */
#pragma once
#include "gen/buildings/inside/rooms.h"
#include "gen/buildings/walls/facade_state.h"

extern const style_table shop_table;

/* Fills `doors` and `fronts`. */
void frontage_settle(facade *looks, rooms *inside, const city_inputs *inputs, vicinity *near);
