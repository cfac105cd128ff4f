/* A world's folder, opened: settings, store, generator and saved regions behind one door.
 * Any thread may call these. Those that take `err` may block, and so are not for the event loop. */
#pragma once
#include "config/settings.h"
#include "core/chunk.h"
#include "core/pool.h"
#include "gen/generator.h"

typedef struct world world;
typedef struct store store;

typedef enum {
    WORLD_READ,  /* takes no lock and writes only to the cache, so it works beside a server */
    WORLD_WRITE, /* holds the world's lock */
    WORLD_SHARD, /* one of many that write regions, each its own, and nothing else but the cache */
} world_access;

typedef struct {
    world_access access;
    int threads;     /* 0: as the settings say */
    bool is_offline; /* whatever they say */
    bool is_for_job; /* there will be no players and no map, so their memory goes to the generator */
} world_options;

/* Adds the store and world/ to a folder that holds its settings. */
bool world_create(const char *folder, error *err);
world *world_open(const char *folder, world_options options, error *err);
/* Finishes the saving that is due, then frees everything. False when something could not be saved. */
bool world_close(world *place, error *err);

const char *world_folder(const world *place);
const settings *world_config(const world *place);
generator *world_generator(world *place);
store *world_store(world *place);
pool *world_workers(world *place);

/* Fixes origin, rotation, scale and the height mapping. To be called before anything that depends on them is
 * stored. */
bool world_freeze(world *place, error *err);

/* As a player sees it: from its saved region if that is current, else generated; with edits; lit.
 * The caller owns it. */
chunk *world_chunk(world *place, chunk_pos pos, error *err);
/* The same blocks with no promise of light, which is cheaper. */
chunk *world_chunk_unlit(world *place, chunk_pos pos, error *err);

/* A player has been sent this chunk: its region gets completed and saved in the background. Never blocks. */
void world_touch(world *place, chunk_pos pos);
/* To be called after the models in the store have changed within the area. */
void world_models_changed(world *place, column_box area);
/* For a worker, every second or so: follows up on downloads that have arrived. */
void world_tend(world *place);
/* Saves the regions with new edits now rather than a little later. Never blocks. */
void world_save_soon(world *place);

typedef struct {
    uint64_t chunks_generated, chunks_loaded; /* since the world was opened */
    uint64_t regions_saved;
    uint64_t regions_waiting; /* to be completed or saved */
    uint64_t edited_chunks;
    size_t cache_bytes; /* of the chunks that the world itself keeps */
} world_counters;

/* Never blocks. */
world_counters world_count(world *place);

typedef struct {
    uint64_t saved;
    uint64_t
        outdated; /* hold chunks of another revision of the generator, which `prewarm --force` makes again */
} region_census;

/* Reads the head of every region file. */
bool world_count_regions(world *place, region_census *out, error *err);
