/* The places in a building's walls where a door could be, and how well each would serve. */
#pragma once
#include "gen/buildings/inside/rooms.h"
#include "gen/buildings/walls/facade_state.h"

typedef struct {
    const building_wall *wall;
    int edge, place;
    int floor;     /* that meets the land outside */
    int room;      /* on the ground floor */
    float flaws;   /* as blocks of detour: a corner, a pier, ground at another level */
    float setback; /* of its wall from a street, likewise */
} doorway;

/* Of doorway; the caller frees it. Sets `faces_street`. `near` holds the buildings and ways around. */
GArray *doorways_of(facade *looks, rooms *inside, feature_list near, const city_inputs *inputs,
                    survey *around);

enum { STREET_REACH_M = 40 };
