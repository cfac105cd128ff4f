/* What the files of the map share. */
#pragma once
#include <stdatomic.h>

#include "server/map/guard.h"
#include "server/map/herald.h"
#include "server/map/http.h"
#include "server/map/map.h"
#include "server/map/streams.h"
#include "server/map/tiles.h"

struct live_map {
    /* Constant once it has started. */
    server *srv; /* for the loop, and for `server_post` */
    world *place;
    const map_settings *config;
    map_extras shown;
    region_board *regions;
    tile_store *tiles;
    char *link;
    guard *rules;
    web_server *web; /* NULL when the map is off, as are the next two */
    streams *listeners;
    herald *news;

    uint64_t design_edition;  /* the loop's: the last that visitors were told of */
    GHashTable *hidden;       /* the loop's: the UUIDs, as text, of players who are not shown */
    GHashTable *packed_files; /* the web thread's: GBytes by embedded_file */
    char *world_facts;        /* the clerk's: JSON, made on first use */
    atomic_uint_fast64_t tiles_served;
};
