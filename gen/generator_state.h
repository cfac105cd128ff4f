/* What the files behind generator.h share. */
#pragma once
#include <stdatomic.h>

#include "gen/city/city.h"
#include "gen/generator.h"
#include "gen/layers/layers.h"
#include "gen/models/models.h"
#include "gen/terrain/plan.h"

struct generator {
    uint64_t serial; /* from 1; no other generator of the process has had it */
    const settings *config;
    geo *frame;
    sources *all;
    style *sheet;
    osm_index *mapped;
    layers *stack;
    city *town;
    models *placed;
    pthread_rwlock_t models_lock; /* no stamp may be of newer models than the plans are */
    atomic_uint imports;
    plan_inputs planning;
    cache *plans;
    uint64_t settings_stamp;
    downloads *net; /* NULL in a world that downloads nothing */
    cache *wishes;  /* the states of what tiles need */
};

typedef struct {
    plan *ground;
    city_plan *town;
} tile_plan;

void tile_plan_free(void *made);
/* Holds the `tile_plan` of the tile that has the column. */
cache_entry *generator_plan(generator *gen, column_pos at, error *err);

/* Has what planning a tile needs downloaded, as the thread's demand says. */
bool supply_await(generator *gen, tile_pos tile, error *err);

/* Cuts a long name between letters. */
static inline void column_name_copy(char *out, const char *name)
{
    g_utf8_strncpy(out, name, COLUMN_NAME_SIZE / 4 - 1);
}
