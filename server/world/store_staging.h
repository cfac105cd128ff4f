/* How imported models enter and leave the store. They are written in short transactions under a path that
 * nothing else looks at, and a whole command's files then take effect in one more. */
#pragma once
#include "gen/models/import/pipeline.h"
#include "server/world/store.h"

/* What a report says of a model. */
typedef struct {
    char *name;
    object_kind kind;
    column_box box;
    int height; /* in blocks */
    size_t voxels, number;
    uint64_t content;
} model_summary;

/* One file of an import. */
typedef struct {
    char *path;
    int64_t id;       /* its row; 0 while it has none */
    bool is_complete; /* all its models are staged */
    file_notes notes;
    size_t count, resumed, voxels, by_kind[OBJECT_KIND_COUNT];
    int tallest;
    column_box box;   /* around all the models */
    uint64_t content; /* a hash of the meshes, their images and their places */
    GArray *listed;   /* the first model_summary */
    size_t most_listed;
    GByteArray *stored; /* by number: whether an earlier run staged it */
    GHashTable *images; /* the hashes of those staged */
} model_batch;

model_batch *batch_new(const char *path, size_t most_listed);
/* Accepts NULL. */
void batch_free(model_batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(model_batch, batch_free)

/* Takes up what an earlier run staged from the path, if it had the same signature. */
bool staging_open(store *db, model_batch *batch, uint64_t signature, error *err);
bool staging_add(store *db, model_batch *batch, const built_model *models, size_t count, error *err);
bool staging_complete(store *db, model_batch *batch, error *err);
/* Marks what was staged for `staging_sweep`. */
bool staging_discard(store *db, const model_batch *batch, error *err);
/* The same for all that was last taken up before this Unix time. */
bool staging_discard_before(store *db, int64_t time, error *err);
/* Deletes the models that were discarded or replaced, a few at a time. */
bool staging_sweep(store *db, error *err);

/* What came and went. */
typedef struct {
    GArray *boxes; /* column_box, which together cover those models */
    size_t replaced;
    GPtrArray *replaced_paths;
} model_turnover;

model_turnover model_turnover_new(void);
void model_turnover_clear(model_turnover *turnover);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_turnover, model_turnover_clear)

/* Makes every model_batch that has models take effect, or none. Each replaces what was imported from its
 * path, and from any file of its name on mostly the same ground that is gone or had the same content. A
 * namesake that stays there adds a warning to the batch. */
bool staging_publish(store *db, const GPtrArray *batches, model_turnover *turnover, error *err);
