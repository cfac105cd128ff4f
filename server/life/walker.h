/* One pedestrian on the move. It steers round others but never waits for them, so nobody can be held up, and
 * takes no step that its body does not fit. For one thread. */
#pragma once
#include "net/pose.h"
#include "server/life/route.h"

enum { TICKS_PER_STEP = 2 };
/* Within it, others are steered round. */
#define WALKER_NOTICE 3.0

/* Anybody who is in the way. */
typedef struct {
    pose at;
    map_point pace; /* blocks a step */
} body;

typedef struct {
    body self;
    int level; /* of the footing under its middle */
    double stride;
    double lane;   /* where it likes to walk: 0 is the left edge of a path, and 1 the right */
    double offset; /* to the right of the route, which cuts every bend */
    map_point way; /* where it is bound, of length 1 */
    route plan;
    int next;          /* the column of the plan that it is making for */
    int steps_in_vain; /* since it last reached one */
    int careful;       /* up to this column of the plan it goes from middle to middle, which always fits */
} walker;

/* It has no route yet. */
walker walker_standing(column_pos at, const footing *on, uint64_t dice);

bool walker_wants_route(const walker *own);
/* Both return false when it has to vanish: its ground is gone, or it is built in or shut in. */
bool walker_find_route(walker *own, router *finder, walkways *ways);
bool walker_step(walker *own, walkways *ways, const body *others, size_t count);
