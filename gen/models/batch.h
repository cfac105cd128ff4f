/* All the models of one file, voxelized for one world and ready to be stored. */
#pragma once
#include "gen/models/read/model_file.h"
#include "gen/models/seat.h"
#include "gen/models/texture_store.h"
#include "gen/models/voxels.h"

typedef struct {
    char *name;
    object_facts facts;
    placement place;
    buffer mesh, voxels; /* encoded */
    column_pos anchor;
    voxel_extent extent; /* its box in the world's columns, its heights in layers */
    model_seat seat;
    uint64_t stamp;
    int wall_height; /* from the ground up to a model that hangs at a stated height; only for reports */
} built_model;

typedef struct {
    char *path;
    uint64_t content; /* a hash of the meshes, their images and their places */
    GArray *models;
    GHashTable *images;  /* from a uint64_t hash to GBytes */
    GPtrArray *warnings; /* texts */
    size_t skipped;
    column_box box; /* around all the models */
} model_batch;

typedef struct {
    const geo *frame;
    column_box border;
    /* Called after each model; false stops the work. May be NULL. */
    bool (*progress)(void *context, size_t models_done);
    void *context;
} batch_site;

/* Messages do not name `path`. */
model_batch *batch_build(const char *path, const model_options *options, const batch_site *site, error *err);
/* Accepts NULL. */
void batch_free(model_batch *batch);

/* The step of `batch_build` for one mesh. It reads the model's `place`, sets its anchor and stated elevation,
 * and adds the area of its triangles to `cost`. */
voxels *batch_voxelize(const batch_site *site, const mesh *shape, texture_store *textures, built_model *model,
                       double *cost, error *err);

map_point box_middle(column_box box);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(model_batch, batch_free)
