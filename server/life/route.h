/* The next stretch of a walk: along whichever path leads its way. For one thread. */
#pragma once
#include "server/life/walkways.h"

enum { ROUTE_STEPS = 32 };

/* Each column adjoins the one before, and the first is where it starts. */
typedef struct {
    column_pos columns[ROUTE_STEPS];
    int count;
    bool goes_on; /* beyond its end; else the start is in a small enclosure */
} route;

typedef struct router router;

router *router_new(void);
void router_free(router *finder);

/* `from` is a layer of the column. The longer `way` is, the more it is worth a detour. */
route route_find(router *finder, walkways *ways, column_pos at, const footing *from, map_point way);
