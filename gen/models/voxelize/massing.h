/* A plain building as heights by column, from which gen/buildings makes one with rooms and facades. */
#pragma once
#include "core/position.h"
#include "gen/models/mesh/object_facts.h"
#include "gen/models/mesh/texture_store.h"

typedef struct {
    bool is_known;
    rgb colour;
} known_colour;

/* Levels are layers with fractions: a flat roof is the block at its rounded level. */
typedef struct {
    column_box box;    /* from the model's anchor */
    float base;        /* its lowest level */
    float *tops;       /* by column of the box; NAN beside the building */
    float *undersides; /* NAN where it stands on the ground */
    known_colour walls, roof;
    int storeys, year; /* 0: unknown */
} massing;

/* NULL when heights would not do the model justice: it has pictures or windows of its own, it has decks above
 * each other, or it is no building. `block_m` is the metres in a block. */
massing *massing_of(const mesh *shape, const object_facts *facts, const transform *to_grid, double block_m,
                    texture_store *textures);
/* Accepts NULL. */
void massing_free(massing *body);

void massing_encode(const massing *body, buffer *out);
/* NULL when the bytes are damaged. */
massing *massing_decode(reader *in);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(massing, massing_free)
