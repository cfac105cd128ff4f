/* Decides when the regions that players have touched or edited are completed and saved. */
#include "core/log.h"
#include "core/threads.h"
#include "server/world/keys.h"
#include "server/world/region_build.h"

enum {
    EDIT_DELAY_SECONDS = 10, /* gathers a builder's edits into one write; the store has them already */
    CLOSING_SECONDS = 6,
    MOST_TOUCHED = 4096, /* waiting; beyond that the oldest is left for its next visit */
    MOST_LACKING = 256,  /* likewise the newest, of those that wait for downloads */
};

typedef struct {
    region_pos pos;
    gint64 due; /* monotonic */
} waiting_region;

typedef struct {
    region_pos pos;
    lack missing;
} lacking_region;

typedef struct {
    GQueue queue;      /* of waiting_region, the first due first */
    GHashTable *known; /* regions that need not be queued again */
} region_queue;

struct saver {
    build_order order;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    region_queue touched, edited;
    int building;
    gint64 hurry_until; /* what was due before then is due now */
    gint64 deadline;    /* 0 until the world closes */
    bool wants_sync;
    atomic_bool stop;
    GHashTable *unsaved; /* regions whose last build failed */
    GHashTable *lacking; /* of lacking_region */
    error failure;
};

static void enqueue(saver *background, region_queue *waiting, region_pos pos, gint64 due)
{
    if (!g_hash_table_add(waiting->known, xz_pointer(pos.x, pos.z)))
        return;
    g_queue_push_tail(&waiting->queue, g_memdup2(&(waiting_region){pos, due}, sizeof(waiting_region)));
    pthread_cond_signal(&background->changed);
}

static gint64 after_delay(void)
{
    return g_get_monotonic_time() + EDIT_DELAY_SECONDS * G_TIME_SPAN_SECOND;
}

static void region_finished(void *context, region_pos pos, int chunks_written G_GNUC_UNUSED,
                            const error *failure)
{
    saver *background = context;
    pthread_mutex_lock(&background->lock);
    if (failure) {
        if (g_hash_table_size(background->unsaved) == 0)
            log_error("cannot save a region, and will try again: %s", failure->message);
        background->failure = *failure;
        g_hash_table_add(background->unsaved, xz_pointer(pos.x, pos.z));
        if (!background->deadline)
            enqueue(background, &background->edited, pos, after_delay());
    } else {
        g_hash_table_remove(background->unsaved, xz_pointer(pos.x, pos.z));
    }
    background->building--;
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->lock);
}

static void region_lacks(void *context, region_pos pos, lack missing)
{
    saver *background = context;
    pthread_mutex_lock(&background->lock);
    if (g_hash_table_size(background->lacking) < MOST_LACKING)
        g_hash_table_insert(background->lacking, xz_pointer(pos.x, pos.z),
                            g_memdup2(&(lacking_region){pos, missing}, sizeof(lacking_region)));
    else
        g_hash_table_remove(background->touched.known, xz_pointer(pos.x, pos.z));
    pthread_mutex_unlock(&background->lock);
}

void saver_resume(saver *background)
{
    pthread_mutex_lock(&background->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, background->lacking);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        const lacking_region *region = value;
        if (!lack_is_stale(region->missing))
            continue;
        g_hash_table_remove(background->touched.known, key);
        enqueue(background, &background->touched, region->pos, 0);
        g_hash_table_iter_remove(&each);
    }
    pthread_mutex_unlock(&background->lock);
}

/* When the next region with edits is due; G_MAXINT64 when there is none. */
static gint64 next_edit_due(saver *background)
{
    const waiting_region *first = g_queue_peek_head(&background->edited.queue);
    if (!first)
        return G_MAXINT64;
    return background->deadline || first->due <= background->hurry_until ? 0 : first->due;
}

/* Making a tile of terrain cannot be interrupted, so half of the workers stay free for players. Edits have
 * one more place, so that they do not wait for a whole region of new terrain. */
static bool has_room(const saver *background, bool for_edits)
{
    int workers = pool_threads(background->order.place->workers);
    int most = background->deadline ? workers + 1 : MAX(workers / 2, 1) + for_edits;
    return !background->stop && background->building < most;
}

static bool start_next(saver *background)
{
    bool has_edits = next_edit_due(background) <= g_get_monotonic_time();
    if (!has_room(background, has_edits))
        return false;
    g_autofree waiting_region *next =
        g_queue_pop_head(has_edits ? &background->edited.queue : &background->touched.queue);
    if (!next)
        return false;
    if (has_edits)
        g_hash_table_remove(background->edited.known, xz_pointer(next->pos.x, next->pos.z));
    background->wants_sync |= has_edits;
    background->building++;
    column_box border = generator_border(background->order.place->gen);
    region_build_start(&background->order, next->pos, region_mask_of_box(border, next->pos));
    return true;
}

static void sync_store(saver *background)
{
    background->wants_sync = false;
    pthread_mutex_unlock(&background->lock);
    error err;
    if (!store_sync(background->order.place->db, &err))
        log_error("%s", err.message);
    pthread_mutex_lock(&background->lock);
}

static void *schedule(void *context)
{
    saver *background = context;
    pthread_mutex_lock(&background->lock);
    while (true) {
        background->stop = background->deadline && g_get_monotonic_time() >= background->deadline;
        if (start_next(background))
            continue;
        if (background->wants_sync)
            sync_store(background);
        else if (background->deadline && background->building == 0)
            break;
        else if (background->deadline)
            wait_until(&background->changed, &background->lock,
                       background->stop ? G_MAXINT64 : background->deadline);
        else
            wait_until(&background->changed, &background->lock,
                       has_room(background, true) ? next_edit_due(background) : G_MAXINT64);
    }
    pthread_mutex_unlock(&background->lock);
    return NULL;
}

saver *saver_start(world *place)
{
    saver *background = g_new0(saver, 1);
    background->order = (build_order){place,
                                      PRIORITY_SAVE,
                                      .stop = &background->stop,
                                      .finished = region_finished,
                                      .lacks = region_lacks,
                                      .context = background};
    background->touched.known = xz_table_new(NULL);
    background->edited.known = xz_table_new(NULL);
    background->lacking = xz_table_new(g_free);
    background->unsaved = xz_table_new(NULL);
    pthread_mutex_init(&background->lock, NULL);
    pthread_cond_init(&background->changed, NULL);
    background->thread = thread_start(schedule, background);
    return background;
}

static void region_queue_clear(region_queue *waiting)
{
    g_queue_clear_full(&waiting->queue, g_free);
    g_hash_table_destroy(waiting->known);
}

bool saver_finish(saver *background, error *err)
{
    pthread_mutex_lock(&background->lock);
    background->deadline = g_get_monotonic_time() + CLOSING_SECONDS * G_TIME_SPAN_SECOND;
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->lock);
    pthread_join(background->thread, NULL);

    if (background->stop)
        log_info(
            "Some regions were left to be completed when they are next visited. Every edit is in the store.");
    bool ok = g_hash_table_size(background->unsaved) == 0 ||
              error_set(err, "not every region was saved: %s", background->failure.message);
    g_hash_table_destroy(background->unsaved);
    g_hash_table_destroy(background->lacking);
    region_queue_clear(&background->touched);
    region_queue_clear(&background->edited);
    g_free(background);
    return ok;
}

/* Light reaches one chunk beyond a change. */
static region_range regions_lit_by(const saver *background, column_box area)
{
    return regions_of_box(
        box_intersection(box_grown(area, CHUNK_SIZE), generator_border(background->order.place->gen)));
}

void saver_edited(saver *background, column_box area)
{
    region_range range = regions_lit_by(background, area);
    pthread_mutex_lock(&background->lock);
    gint64 due = after_delay();
    for (region_pos pos = range.min; pos.z <= range.max.z; pos.z++) {
        for (pos.x = range.min.x; pos.x <= range.max.x; pos.x++)
            enqueue(background, &background->edited, pos, due);
    }
    pthread_mutex_unlock(&background->lock);
}

void saver_forget(saver *background, column_box area)
{
    region_range range = regions_lit_by(background, area);
    pthread_mutex_lock(&background->lock);
    for (region_pos pos = range.min; pos.z <= range.max.z; pos.z++) {
        for (pos.x = range.min.x; pos.x <= range.max.x; pos.x++)
            g_hash_table_remove(background->touched.known, xz_pointer(pos.x, pos.z));
    }
    pthread_mutex_unlock(&background->lock);
}

uint64_t saver_waiting(saver *background)
{
    pthread_mutex_lock(&background->lock);
    uint64_t count =
        background->touched.queue.length + background->edited.queue.length + (unsigned)background->building;
    pthread_mutex_unlock(&background->lock);
    return count;
}

void world_touch(world *place, chunk_pos pos)
{
    saver *background = place->background;
    if (!background || !boxes_overlap(box_of_chunk(pos), generator_border(place->gen)))
        return;
    pthread_mutex_lock(&background->lock);
    enqueue(background, &background->touched, region_of_chunk(pos), 0);
    if (background->touched.queue.length > MOST_TOUCHED) {
        g_autofree waiting_region *oldest = g_queue_pop_head(&background->touched.queue);
        g_hash_table_remove(background->touched.known, xz_pointer(oldest->pos.x, oldest->pos.z));
    }
    pthread_mutex_unlock(&background->lock);
}

void world_save_soon(world *place)
{
    saver *background = place->background;
    if (!background)
        return;
    pthread_mutex_lock(&background->lock);
    background->hurry_until = after_delay();
    background->wants_sync = true;
    pthread_cond_signal(&background->changed);
    pthread_mutex_unlock(&background->lock);
}
