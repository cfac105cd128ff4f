/* Taking one file through the pipeline and into the store, where it waits to be published. */
#pragma once
#include "gen/generator.h"
#include "server/world/store_staging.h"

typedef struct {
    store *db;
    batch_site site;
    generator *gen; /* for warnings about the ground; may be NULL */
    int threads;
    /* `share` of the file has given `done` models. False stops the work. May be NULL. */
    bool (*progress)(void *context, size_t done, double share);
    void *context;
} import_target;

/* Goes on where an earlier call was stopped. Messages do not name the file. */
bool import_stage(const import_target *target, const model_options *options, model_batch *batch, error *err);
