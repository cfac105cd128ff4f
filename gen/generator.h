/* Unlit chunks as a pure function of the settings, the sources, the models and the position.
 * Any thread may call these, several at once; those that take `err` may block on disk. */
#pragma once
#include "core/cache.h"
#include "core/chunk.h"
#include "core/pool.h"
#include "gen/geo/geo.h"
#include "gen/models/model_archive.h"
#include "gen/osm/id.h"
#include "gen/revision.h"

typedef struct generator generator;

/* All of it must outlive the generator. */
typedef struct {
    const settings *config;
    const char *folder;          /* the world's: relative sources start here, and cache/ is in it */
    const model_archive *models; /* NULL: none */
    pool *workers;               /* writes the cache behind the callers' backs; NULL: they write it */
    size_t memory_budget;        /* bytes */
} generator_options;

generator *generator_open(const generator_options *options, error *err);
/* The pool must have been drained. Accepts NULL. */
void generator_close(generator *gen);

const geo *generator_geo(const generator *gen);
column_box generator_border(const generator *gen);
/* One line for the owner of each file, and of each service that has been used. The caller frees them. */
GStrv generator_credits(const generator *gen);
/* Counts the services as used whose credit is in this text. */
void generator_recall_credits(generator *gen, const char *text);

/* Chunks are planned in squares of this many blocks, aligned to multiples of it: neighbours come cheaply. */
int generator_tile_size(void);

/* The caller owns the chunk. */
chunk *generator_chunk(generator *gen, chunk_pos pos, error *err);
/* Keeps the plan of the chunk's tile in memory until it is released. NULL when it is not there now. */
cache_entry *generator_keep_plan(generator *gen, chunk_pos pos);
/* Changes whenever a setting, source or model that can affect the area does. Makes no chunk: microseconds. */
bool generator_stamp(generator *gen, column_box area, uint64_t *out, error *err);
/* Whether blocks saved under a stamp still stand. Those of another revision do, until an input changes. */
bool generator_stamp_holds(uint64_t saved, int saved_revision, uint64_t current);
/* To be called once the archive's content has changed in the area. Returns where blocks may differ. */
column_box generator_models_changed(generator *gen, column_box area);

/* The block in which a player's feet stand, on dry open ground as near the origin as there is any. */
bool generator_spawn(generator *gen, block_pos *out, error *err);
/* Where to put somebody who wants to see what is at a column: on it if it is a bridge, and else on open
 * ground close by, a pavement for choice. */
bool generator_approach(generator *gen, column_pos wanted, column_pos *out, error *err);

typedef enum {
    KIND_GROUND,
    KIND_WATER,
    KIND_ROAD,
    KIND_RAIL,
    KIND_BRIDGE,
    KIND_BUILDING,
    KIND_MODEL,
    KIND_TREE
} column_kind;

enum { COLUMN_NAME_SIZE = 512, IMAGERY_BANDS = 4 };

/* What one source holds at a place, before any smoothing. */
typedef struct {
    char path[COLUMN_NAME_SIZE]; /* empty when no source of the role has a value here */
    double pixel_m;
    int count;
    double values[IMAGERY_BANDS]; /* metres; a class code; or red, green, blue and infrared as stored */
} source_reading;

bool generator_read_sources(generator *gen, column_pos at, source_reading out[ROLE_COUNT], error *err);

/* "ground" and so on. */
const char *column_kind_name(column_kind kind);

typedef struct {
    osm_id id;                   /* OSM_NONE when nothing is mapped */
    char name[COLUMN_NAME_SIZE]; /* empty when it has none */
} mapped_thing;

typedef struct {
    column_kind kind;
    mapped_thing on_top, tunnel;
    double elevation_m; /* of the ground, or of the water's surface */
    double water_depth_m;
    int ground_y;          /* the top block of the ground; under water, of the bed */
    int water_depth;       /* blocks */
    const char *landcover; /* the class by name; NULL when unknown */
    source_reading sources[ROLE_COUNT];
    char model[COLUMN_NAME_SIZE]; /* empty when none stands here */
    bool is_name_inherited;       /* the model replaces `on_top`, which has a name */
} column_report;

bool generator_describe(generator *gen, column_pos at, column_report *out, error *err);

/* Each is empty when there is none. */
typedef struct {
    char within[COLUMN_NAME_SIZE]; /* a building, park or lake */
    char street[COLUMN_NAME_SIZE];
    bool is_on_street; /* else near it */
} whereabouts;

bool generator_whereabouts(generator *gen, block_pos feet, whereabouts *out, error *err);
