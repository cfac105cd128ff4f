/* One model, voxelized for one world and ready to be stored. Any thread may call these. */
#pragma once
#include "gen/models/mesh/texture_store.h"
#include "gen/models/read/model_file.h"
#include "gen/models/seat.h"
#include "gen/models/voxels.h"

typedef struct {
    uint64_t hash;
    GBytes *bytes;
} model_image;

typedef struct {
    char *name;    /* NULL if the source has none */
    size_t number; /* within its file */
    object_facts facts;
    placement place;
    buffer mesh, voxels; /* encoded */
    GArray *images;      /* of model_image; NULL for none */
    column_pos anchor;
    voxel_extent extent; /* its box in the world's columns, its heights in layers */
    model_seat seat;
    uint64_t stamp;
    uint64_t content; /* a hash of the mesh, its images and its place */
    int wall_height;  /* from the ground up to a model that hangs at a stated height; only for reports */
} built_model;

typedef struct {
    const geo *frame;
    column_box border;
} batch_site;

/* Changes the source's mesh. Adds the area of its triangles to `cost`. */
bool batch_model(const batch_site *site, const source_model *source, texture_store *textures,
                 built_model *out, double *cost, error *err);
/* To be called when its voxels or seat have changed. */
void built_model_stamp(built_model *model);
void built_model_clear(built_model *model);

/* A quick test of a model that is still polygons. If it is certainly beyond the border, `why` says where. */
bool batch_is_outside(const batch_site *site, const source_model *source, error *why);

/* The step of `batch_model` that makes the voxels. It reads the model's `place`, sets its anchor and stated
 * elevation, and adds the area of its triangles to `cost`. */
voxels *batch_voxelize(const batch_site *site, const mesh *shape, texture_store *textures, built_model *model,
                       double *cost, error *err);

map_point box_middle(column_box box);
