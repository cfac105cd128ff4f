/* The places in a building's walls where a door could be, and how well each would serve. */
#pragma once
#include "gen/buildings/inside/rooms.h"
#include "gen/buildings/walls/facade_state.h"

typedef struct {
    const building_wall *wall;
    int edge, place;
    room_cell room;    /* behind it, on the ground floor */
    float setback;     /* of its wall from a street, as blocks of detour */
    double promise;    /* the least that it can cost in the search at hand */
    bool is_inspected; /* until then, the rest is 0 */
    int floor;         /* that meets the land outside */
    float flaws;       /* as blocks of detour: a corner, a pier, ground at another level */
} doorway;

typedef struct {
    GArray *all; /* of doorway */
    const facade *looks;
    const rooms *inside;
    survey *around;
    GPtrArray *neighbours; /* of feature */
    column_box reach;
    uint8_t *under_model; /* by column of `reach` */
} doorways;

/* Shows the ground floor, and sets `faces_street`. */
doorways doorways_of(facade *looks, rooms *inside, const city_inputs *inputs, vicinity *near);
void doorways_clear(doorways *found);
/* Few are ever in the running, so each is looked at closely only when it is. */
void doorway_inspect(const doorways *found, doorway *spot);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(doorways, doorways_clear)
