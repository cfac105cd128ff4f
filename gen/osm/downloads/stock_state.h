/* What the files behind stock.h share. */
#pragma once
#include "core/threads.h"
#include "gen/osm/downloads/regions.h"
#include "gen/osm/downloads/requests.h"
#include "gen/osm/downloads/stock.h"
#include "gen/osm/index_state.h"

enum { FARTHEST_LOOK = 3072 }; /* blocks: of a plan beyond its tile */

/* An extract or an Overpass answer. */
typedef struct {
    osm_region *region; /* NULL for an answer */
    fixed_box box;      /* of an answer */
    bool is_home;       /* the whole world's coast and lakes are judged with it */
    bool is_wanted, is_ordered;
    char *path; /* NULL until it has arrived */
    int64_t fetched;
    char date[OSM_DATE_SIZE];
    bool is_indexed;
    int damages;
    int64_t rests_until; /* after it came damaged */
} parcel;

struct osm_stock {
    osm_index *index;
    downloads *net;
    const download_settings *config;
    world_settings world; /* with a border */
    column_box home, first;
    bool is_founding;
    int64_t opened;
    pthread_t keeper;
    atomic_bool is_closing;
    atomic_bool is_whole; /* nothing is lacking anywhere */

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    bool has_news, is_asked, is_busy;
    geos_context geos;
    bool has_list, lacks_first;
    GArray *extracts, *answers; /* of parcel; the newest answer is the last */
    uint64_t key;               /* of the edition in use */
    uint64_t failed_key;
    int64_t retry_at;
    int64_t failing_since; /* 0 while nothing that is wanted fails */
    error trouble;
    int64_t told; /* when a waiting command last said so */
};

bool stock_suits_overpass(const osm_stock *stock, column_box area);

/* These are called with the lock held. */

/* Takes in what has arrived and what is indexed already, and asks for nothing. */
void keeper_restore(osm_stock *stock);
void keeper_wake(osm_stock *stock);
/* Adds an answer that is in the cache as the newest, in place of those that lie within it. */
bool keeper_add_answer(osm_stock *stock, fixed_box box, error *err);
bool keeper_save_answers(osm_stock *stock, error *err);
void parcel_deliver(parcel *item, const download_result *result);
bool parcel_touches(osm_stock *stock, const parcel *item, earth_area area);
/* Whether the list is there, and every extract that the area or the whole world needs is indexed. */
bool stock_has_extracts(osm_stock *stock, column_box area);

/* The thread that asks for what is wanted and indexes what arrives. */
void *keeper_run(void *context);
