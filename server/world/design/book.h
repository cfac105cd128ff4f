/* The inside of a world's designs. */
#pragma once
#include <pthread.h>

#include "gen/design/fitting.h"
#include "server/world/design/designs.h"

typedef struct design_book {
    world *place;
    pthread_mutex_t state_lock;
    design_state *state;

    pthread_mutex_t turn; /* held for a whole change, and for all below */
    shape_fitter *fitter;
    GHashTable *reliefs; /* by id */
    int64_t last_id;
} design_book;

/* Gives the generator the stored designs. */
design_book *design_book_open(world *place, error *err);
/* Accepts NULL. */
void design_book_free(design_book *book);
/* It lasts until the end of the turn. */
heightmap *design_book_relief(design_book *book, int64_t id, error *err);

/* orders.c */

typedef struct {
    design_book *book;
    GHashTable *parts; /* by id: those that differ from the book's */
    GHashTable *keys;  /* the ids of new points, by the keys that their orders gave them */
    int64_t last_id;
} design_draft;

design_draft design_draft_new(design_book *book);
void design_draft_clear(design_draft *draft);
/* Fills in the ids and the summary. */
bool design_draft_obey(design_draft *draft, json_object *orders, design_outcome *out, error *err);
design_state *design_draft_state(const design_draft *draft);

/* figures.c */

/* Of `earth_shape`: those of one design, or with NULL of all that are on. `is_strict` refuses links and
 * platforms that make no sense, in any design. The caller frees it. */
GArray *design_shapes(design_book *book, const design_state *state, const char *design, bool is_strict,
                      error *err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(design_draft, design_draft_clear)
