/* What the readers of the formats share while one file is being read. */
#pragma once
#include "gen/geo/geo.h"
#include "gen/models/read/bundle.h"
#include "gen/models/read/model_file.h"
#include "gen/models/read/xml.h"

typedef struct city_state city_state;

typedef struct {
    const model_options *options;
    model_sink *sink;
    read_budget budget;
    size_t taken, triangles, links, crs_changes;
    bool used_crs;
    city_state *city;
    GHashTable *warned;
    geo *source_map; /* about the first position in the file, unscaled and unturned */
    geo *target_map; /* the same about the position that the user gave */
} reading;

/* A file being read. */
typedef struct source_file {
    reading *session;
    bundle *files;
    const char *path;
    const struct source_file *linked_from; /* NULL for the file that the user named */
    double first_share, share;             /* its part of the file that the user named */
    xmlNode *root;                         /* of KML and Collada */
    GHashTable *ids;
} source_file;

/* Reads a file of any format, and what it links to. Fails only when the import must end. */
bool reading_follow(reading *session, bundle *files, const char *path, const source_file *from, error *err);

/* Both fail only when the import must end. `err` holds the reason for skipping. */
bool reading_deliver(reading *session, source_model model, error *err);
bool reading_skip(reading *session, const char *name, error *err);
/* Adds a warning unless it has been given before. */
void reading_warn(reading *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Metres east and north from one place to another nearby. */
bool reading_offset(reading *session, lat_lon from, lat_lon to, vec3 *out, error *err);
/* The place at an offset from the position that the user gave. */
bool reading_local_place(reading *session, vec3 offset, lat_lon *out, error *err);
/* The point of a lone model that --at stands for: its origin, if that could be on the ground by the building.
 */
vec3 reading_ground_point(bounds box);
/* Turns the axis up to z. */
transform reading_upright(up_axis up);
/* Red, green, blue and opacity from 0 to 1; NAN for what is not stated. */
material reading_material(const double colour[3], double opacity);

/* Notes that this share of the file has been read. */
void reading_reach(const source_file *file, double share);
/* False when the import is to stop. */
bool reading_carry_on(reading *session, error *err);
