/* One file on its way in: a reader feeds voxelizers, which feed a writer in the file's order. Only a few
 * hundred models are between them at any time. The calling thread reads and writes, and voxelizes too when
 * the others fall behind, so that `threads` is all that work at once. */
#pragma once
#include "gen/models/import/batch.h"

/* What there is to say of a file beside its models. */
typedef struct {
    GPtrArray *warnings;  /* texts */
    GPtrArray *skips;     /* which models were broken, and why */
    GHashTable *left_out; /* counts by type */
    size_t skipped;       /* the broken, and those outside the border */
    size_t outside;
    char *why_empty; /* for when no model was built */
    bool was_stopped;
} file_notes;

file_notes file_notes_new(void);
void file_notes_clear(file_notes *notes);

/* All are called on the calling thread. */
typedef struct {
    /* Whether an earlier run has written the model with this number. */
    bool (*has)(void *context, size_t number);
    /* Models that rise and sink together come in one call. */
    bool (*write)(void *context, built_model *models, size_t count, error *err);
    /* `share` of the file has given `done` models. False stops the work. */
    bool (*progress)(void *context, size_t done, double share);
    void *context;
} model_writer;

/* Messages do not name `path`. */
bool pipeline_run(const char *path, const model_options *options, const batch_site *site, int threads,
                  model_writer writer, file_notes *notes, error *err);
