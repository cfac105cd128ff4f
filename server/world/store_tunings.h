/* What the admin has changed about imported models, and finding models among very many. */
#pragma once
#include "gen/models/import/batch.h"
#include "server/world/store.h"

typedef enum { MODEL_SHOWN, MODEL_HIDDEN, MODEL_REMOVED } model_state;

extern const char *const model_state_names[];

/* Counted from the model as it was imported. */
typedef struct {
    double east_m, north_m, up_m;
    double turn; /* degrees clockwise about its middle */
    model_state state;
} tuning;

typedef struct {
    int64_t id;
    char *name, *object_id, *kind, *file; /* the second and third may be NULL */
    column_box box;                       /* where it stands, or would */
    tuning tuned;
} model_listing;

void model_listing_clear(model_listing *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_listing, model_listing_clear)

/* What is not given does not narrow the choice. */
typedef struct {
    int64_t id;
    const char *name;  /* or object id, whole */
    const char *words; /* within either */
    const char *file;  /* its path, its name, or its folder */
    const column_box *area;
    bool only_tuned, with_removed;
} model_filter;

bool store_tunings_open(store *db, error *err);

/* Of int64_t, in the order of importing. The caller frees it. */
GArray *store_models_find(store *db, const model_filter *filter, error *err);
bool store_model_listing(store *db, int64_t id, model_listing *out, error *err);
/* The smallest model with blocks over the column or next to it; 0 if there is none. */
bool store_model_at(store *db, column_pos at, int64_t *out, error *err);

/* Sets its facts, place, anchor, box, seat, stamp and voxels as they were imported. Free it with
 * `imported_model_clear`, also after a failure. */
bool store_model_as_imported(store *db, int64_t id, built_model *out, error *err);
void imported_model_clear(built_model *model);
/* With its images. */
mesh *store_model_mesh(store *db, int64_t id, error *err);
/* In a transaction. Keeps what is needed to undo it. */
bool store_model_tune(store *db, int64_t id, tuning tuned, const built_model *result, error *err);

/* Gives the tunings of models that were replaced to their successors. Returns the ids of those, which are yet
 * to be tuned. */
GArray *store_tunings_hand_on(store *db, error *err);

/* In a transaction. Deletes the model and its tuning, and its file if nothing else is left of that. */
bool store_model_drop(store *db, int64_t id, error *err);
