/* What the files behind index.h and names.h share. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>

#include "core/cache.h"
#include "gen/osm/corrections.h"
#include "gen/osm/database.h"
#include "gen/osm/index.h"

/* One index file. A world that downloads gets a new one whenever more has arrived. */
typedef struct {
    const geo *frame;
    pthread_mutex_t lock; /* of `db` */
    database *db;         /* NULL when there is no source */
    pthread_mutex_t search_lock;
    database *search_db; /* the same file, so that a search holds up no chunk */
    GArray *pages, *files, *covers;
    osm_summary summary;
} osm_edition;

typedef struct osm_stock osm_stock;

struct osm_index {
    const settings *config;
    const geo *frame;
    char *folder;  /* the world's */
    GArray *files; /* its own, of osm_file */
    corrections *changes;
    _Atomic(osm_edition *) current;
    GPtrArray *editions; /* all stay, since queries may be reading them */
    cache *contents;     /* of pages and cells */
    osm_stock *stock;    /* NULL without downloads */
};

/* An index file in cache/osm, and what it is made of. */
typedef struct {
    const char *name;
    const GArray *files;
    const world_settings *world;
    const atomic_bool *is_called_off; /* may be NULL */
} osm_recipe;

/* Reads the whole file of that name. */
void osm_discard_damaged(const osm_index *index, const char *name);
/* Both make it the current edition. One thread at a time. The first fails unless the file is up to date. */
bool osm_load(osm_index *index, const osm_recipe *recipe, error *err);
bool osm_load_or_build(osm_index *index, const osm_recipe *recipe, error *err);

/* Whether OpenStreetMap itself covers a column. */
bool osm_covers(const osm_index *index, column_pos at);

/* Before a query reads the current edition: asks for what the area lacks, and notes it. */
void stock_demand(osm_stock *stock, column_box area);
/* Accepts NULL. */
void stock_free(osm_stock *stock);
