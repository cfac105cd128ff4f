/* Reading a file of 3D models, whatever its format, into meshes with their places on Earth. */
#pragma once
#include "gen/models/mesh.h"
#include "gen/models/object_facts.h"

typedef enum { UP_AS_STATED, UP_X, UP_Y, UP_Z } up_axis;

/* What the user says in place of the file. `{0}` says nothing. */
typedef struct {
    bool has_position;
    lat_lon position; /* of the file's first model; the others keep their places around it */
    double heading;   /* degrees clockwise about that position, added to the file's own */
    double unit_m;    /* 0: as stated */
    up_axis up;
    const char *crs; /* NULL: as stated */
} model_options;

typedef struct {
    const char *name; /* may be NULL */
    mesh *shape;      /* has triangles; the receiver may change it, but not keep it */
    placement place;
    object_facts facts;
} source_model;

typedef enum { MODEL_TAKEN, MODEL_SKIPPED, MODEL_ENDS_IMPORT } model_outcome;

typedef struct {
    /* Fills `err` unless the model was taken. */
    model_outcome (*receive)(void *context, const source_model *model, error *err);
    void *context;
    GPtrArray *warnings; /* receives texts for the user, which it must free */
    size_t skipped;
} model_sink;

/* Hands over the models one by one. A broken one among good ones is warned of and counted.
 * Fails when none was taken. Messages do not name `path`. */
bool model_file_read(const char *path, const model_options *options, model_sink *sink, error *err);
