/* Reading a file of 3D models, whatever its format, into meshes with their places on Earth. */
#pragma once
#include "gen/models/mesh/mesh.h"
#include "gen/models/mesh/object_facts.h"
#include "gen/models/mesh/polygons.h"

typedef enum { UP_AS_STATED, UP_X, UP_Y, UP_Z } up_axis;
typedef enum { AXES_AS_STATED, AXES_EAST_FIRST, AXES_NORTH_FIRST } axis_order;

/* What the user says in place of the file. `{0}` says nothing. */
typedef struct {
    bool has_position;
    lat_lon position; /* of the file's first model; the others keep their places around it */
    double heading;   /* degrees clockwise about that position, added to the file's own */
    double unit_m;    /* 0: as stated */
    up_axis up;
    const char *crs; /* NULL: as stated */
    axis_order axes;
    const char *scratch; /* a folder for temporary files; NULL: the system's */
} model_options;

typedef struct {
    const char *name;       /* may be NULL */
    mesh *shape;            /* the receiver may change it, or take what is in it */
    polygon_list *polygons; /* likewise; faces that the mesh still lacks, or NULL */
    placement place;
    object_facts facts;
} source_model;

typedef struct {
    /* Both return false to end the import. */
    bool (*receive)(void *context, const source_model *model, error *err);
    bool (*carry_on)(void *context, error *err); /* is asked often; may be NULL */
    void *context;
    GPtrArray *warnings;  /* receives texts for the user, which it must free */
    GPtrArray *skips;     /* likewise: which models are broken and why, up to LIMIT_NOTES */
    GHashTable *left_out; /* counts the objects that are not imported, by type; may be NULL */
    size_t skipped;
    const char *nothing; /* what to say of the file if it gave no model */
    double share;        /* of the file that has been read, from 0 to 1 */
} model_sink;

/* Hands over the models one by one, always in the same order. A broken one is named and counted.
 * Messages do not name `path`. */
bool model_file_read(const char *path, const model_options *options, model_sink *sink, error *err);
/* Appends the files of models in a folder and those below it, in the order of their names. */
bool model_folder_list(const char *folder, GPtrArray *paths, error *err);
/* The first file of models in a folder or zip archive, for the caller to free; NULL if there is none. */
char *model_first_within(const char *path);
