/* What an open world is made of. For the files of this folder only. */
#pragma once

#include "core/threads.h"
#include "nbt/level.h"
#include "server/world/activity.h"
#include "server/world/edit_log.h"
#include "server/world/prewarm_queue.h"
#include "server/world/saved.h"
#include "server/world/store.h"

typedef struct change_feed change_feed;
typedef struct protections protections;
typedef struct saver saver;

struct world {
    char *folder, *save_folder;
    world_access access;
    struct world_lock *lock; /* NULL when it is open for reading */
    settings *config;
    world_height height;
    store *db;
    model_archive models;
    generator *gen;
    struct design_book *designs;

    pool *workers;
    pool *disk; /* writes regions, so that no worker waits for fsync */
    pool *edit_queue;
    pool *waiting_room; /* where builds pause for downloads */

    saved_regions *saved;
    edit_log *edits;
    protections *protected;
    cache *chunks;
    change_feed *changes;
    saver *background;
    prewarm_queue *prewarming; /* NULL unless a server runs */

    pthread_mutex_t builds_lock;
    GHashTable *builds;      /* by region, a queue of its builds, of which only the first runs */
    region_watcher *watcher; /* NULL: nobody watches */
    void *watcher_context;

    atomic_bool is_frozen;
    pthread_mutex_t level_lock;
    bool has_level; /* level.dat has been written since the world was opened */
    atomic_uint_fast64_t chunks_generated, chunks_loaded, regions_saved;
    atomic_uint_fast64_t work_counts[WORK_KINDS], work_microseconds[WORK_KINDS];
    atomic_uint_fast64_t work_peaks[WORK_KINDS][RECENT_SECONDS]; /* the second << 32 | the microseconds */
};

/* world.c */

/* The steps of `world_open`, for whoever wants to go on past one that fails. The first reads the settings and
 * takes the lock. The last needs all the others to have been tried, and a store. */
world *world_begin(const char *folder, world_options options, error *err);
bool world_open_store(world *place, error *err);
/* After a failure, every region seems empty. */
bool world_open_save(world *place, error *err);
bool world_start_making(world *place, world_options wishes, error *err);
/* With 0 wanted, as the settings say. */
int world_threads(const world *place, int wanted);
void world_free(world *place);

bool world_describe_level(world *place, level_info *out, error *err);
/* To be called before each region is written to world/. */
bool world_prepare_save(world *place, error *err);

/* geometry.c */

/* Fails, naming the setting, when the store has frozen another geometry. */
bool geometry_check(store *db, const world_settings *config, error *err);
bool geometry_is_frozen(store *db);
bool geometry_freeze(store *db, const world_settings *config, error *err);

/* changes.c */

change_feed *change_feed_new(void);
void change_feed_free(change_feed *feed);
void announce_area(world *place, column_box area);
/* For up to CHANGE_MAX_BLOCKS blocks in all. */
void announce_edits(world *place, const block_edit *edits, size_t count, int blocks);

/* protections.c */

protections *protections_open(store *db, error *err);
void protections_free(protections *areas);

/* saver.c */

saver *saver_start(world *place);
/* Saves what is due, for some seconds at most, and frees it. False when a region could not be saved. */
bool saver_finish(saver *background, error *err);
/* Blocks changed in the area: its regions are saved a little later, when more may have. */
void saver_edited(saver *background, column_box area);
/* The area's regions are looked at again when a player next touches them. */
void saver_forget(saver *background, column_box area);
/* Takes up the regions that lacked downloads, if any have arrived. */
void saver_resume(saver *background);
uint64_t saver_waiting(saver *background);
