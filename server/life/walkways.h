/* The footings near players, chunk by chunk, and which steps lead from one to the next. For one thread. */
#pragma once
#include "gen/life/life.h"

typedef struct walkways walkways;

walkways *walkways_new(void);
void walkways_free(walkways *ways);
/* Borrows the footings until they are replaced. NULL: there are none. */
void walkways_set(walkways *ways, chunk_pos pos, const footings *found);
/* Never NULL. */
const footings *walkways_of(walkways *ways, chunk_pos pos);

static inline const footing *footings_at(const footings *found, column_pos at)
{
    return found->columns[section_index(at.x & 15, 0, at.z & 15)];
}

static inline const footing *walkways_at(walkways *ways, column_pos at)
{
    return footings_at(walkways_of(ways, chunk_of_column(at)), at);
}

/* Of the layers of a neighbouring column, the one that can be stepped to; NULL when there is none. */
static inline const footing *footing_step(const footing *from, const footing *layers)
{
    for (const footing *to = layers; to < layers + FOOTING_LAYERS && to->headroom > 0; to++) {
        int rise = abs(to->level - from->level), lower_room = (to->level < from->level ? to : from)->headroom;
        if (rise <= 1 + (from->is_stair || to->is_stair) && lower_room >= BODY_HALVES + rise)
            return to;
    }
    return NULL;
}
