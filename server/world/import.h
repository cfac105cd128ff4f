/* Bringing files of 3D models into a world that is open for writing. */
#pragma once
#include "server/world/import_stage.h"
#include "server/world/world.h"

typedef struct {
    const GPtrArray *paths; /* absolute, of files and folders; one that comes again is passed over */
    model_options options;
    /* Counts the models of all the files; `total` is an estimate, or 0. False stops the work. May be NULL. */
    bool (*progress)(void *context, size_t done, size_t total);
    void *context;
} import_order;

/* Stores all of the files and freezes the world, or stores none. Returns a model_batch for each file. */
GPtrArray *import_files(world *place, const import_order *order, model_turnover *turnover, error *err);
/* Completes what a killed import left undone after its models took effect, and deletes what imports staged
 * that nobody has gone on with. A failure is only logged. */
void import_recover(world *place);
/* One file, with no options and no report. */
bool import_file(world *place, const char *path, error *err);
