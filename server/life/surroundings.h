/* What is known of the chunks near players: looked at on the workers, and again when their blocks change.
 * For the loop. */
#pragma once
#include "core/provisional.h"
#include "server/life/walkways.h"
#include "server/players/player.h"

/* The game draws a figure no further away. */
enum { LIFE_SIGHT = 64 };

typedef struct {
    chunk_pos pos;
    chunk_life *life; /* NULL until it has been looked at */
    GTimeZone *zone;  /* where there are clocks */
    bool is_in_sight; /* of some player; the others lie just beyond */
    int pedestrians;  /* for the crowd to count in */

    /* The surroundings' own. */
    bool is_wanted, is_outdated, is_awaited;
    double distance;
    lack missing;
} patch;

typedef struct surroundings surroundings;

/* `zone` is borrowed. NULL: each place has its own. */
surroundings *surroundings_new(server *srv, GTimeZone *zone);
void surroundings_free(surroundings *near);
void surroundings_tick(surroundings *near);
void surroundings_changed(surroundings *near, column_box area);

walkways *surroundings_walkways(const surroundings *near);
/* Of `patch *`. They last until the next tick. */
const GPtrArray *surroundings_patches(const surroundings *near);
/* NULL when it is near nobody. */
patch *surroundings_patch(const surroundings *near, chunk_pos pos);
