#include "server/world/prewarm.h"

#include "server/world/region_build.h"

typedef struct {
    region_pos pos;
    int chunks;
    bool is_whole;
} begun_region;

struct prewarm {
    build_order order;
    chunk_area *area;
    atomic_bool stop;

    pthread_mutex_t lock;
    pthread_cond_t finished;
    region_walk walk;
    int building;
    uint64_t to_skip; /* chunks */
    GArray *begun;    /* of begun_region, from the first that is not settled */
    prewarm_progress progress;
    bool failed;
    error failure;
};

/* One build more than there are workers keeps them all busy while a region is being written. */
static void start_builds(prewarm *run)
{
    const world *place = run->order.place;
    int most = pool_threads(place->workers) + pool_threads(place->disk);
    region_mask wanted;
    for (region_pos pos; !run->stop && run->building < most && region_walk_next(&run->walk, &pos, &wanted);) {
        begun_region next = {pos, .chunks = region_mask_count(&wanted)};
        if (run->to_skip > 0) {
            run->to_skip -= MIN(run->to_skip, (uint64_t)next.chunks);
            continue;
        }
        g_array_append_val(run->begun, next);
        run->building++;
        region_build_start(&run->order, pos, wanted);
    }
    run->progress.finished = run->building == 0;
    if (run->progress.finished)
        pthread_cond_broadcast(&run->finished);
}

static void region_stepped(void *context, int chunks)
{
    prewarm *run = context;
    pthread_mutex_lock(&run->lock);
    run->progress.done += (uint64_t)chunks;
    pthread_mutex_unlock(&run->lock);
}

static void settle(prewarm *run, region_pos pos)
{
    begun_region *begun = (begun_region *)run->begun->data;
    for (guint i = 0; i < run->begun->len; i++)
        begun[i].is_whole |= begun[i].pos.x == pos.x && begun[i].pos.z == pos.z;
    while (run->begun->len > 0 && begun[0].is_whole) {
        run->progress.settled += (uint64_t)begun[0].chunks;
        g_array_remove_index(run->begun, 0);
    }
}

static void region_finished(void *context, region_pos pos, int chunks_written, const error *failure)
{
    prewarm *run = context;
    pthread_mutex_lock(&run->lock);
    if (failure && !run->failed) {
        run->failure = *failure;
        run->failed = true;
        run->stop = true;
    }
    if (!run->stop)
        settle(run, pos);
    run->progress.chunks += (uint64_t)chunks_written;
    run->progress.regions += chunks_written > 0;
    run->building--;
    start_builds(run);
    pthread_mutex_unlock(&run->lock);
}

static prewarm *start_run(build_order order, chunk_area *area, uint64_t settled)
{
    prewarm *run = g_new0(prewarm, 1);
    order.stop = &run->stop;
    order.stepped = region_stepped;
    order.finished = region_finished;
    order.context = run;
    run->order = order;
    run->area = area;
    run->walk = region_walk_start(area);
    run->progress = (prewarm_progress){.done = settled, .total = area_chunk_count(area), .settled = settled};
    run->to_skip = settled;
    run->begun = g_array_new(false, false, sizeof(begun_region));
    pthread_mutex_init(&run->lock, NULL);
    pthread_cond_init(&run->finished, NULL);

    pthread_mutex_lock(&run->lock);
    start_builds(run);
    pthread_mutex_unlock(&run->lock);
    return run;
}

prewarm *prewarm_start_order(build_order order, chunk_area *area)
{
    return start_run(order, area, 0);
}

prewarm *prewarm_resume(world *place, chunk_area *area, bool force, uint64_t settled)
{
    return start_run((build_order){place, PRIORITY_PREWARM, .force = force}, area, settled);
}

prewarm *prewarm_start(world *place, chunk_area *area, bool force)
{
    return prewarm_resume(place, area, force, 0);
}

void prewarm_stop(prewarm *run)
{
    run->stop = true;
}

prewarm_progress prewarm_wait(prewarm *run)
{
    pthread_mutex_lock(&run->lock);
    if (!run->progress.finished)
        wait_until(&run->finished, &run->lock, g_get_monotonic_time() + 100 * G_TIME_SPAN_MILLISECOND);
    prewarm_progress now = run->progress;
    pthread_mutex_unlock(&run->lock);
    return now;
}

bool prewarm_end(prewarm *run, error *err)
{
    while (!prewarm_wait(run).finished)
        continue;
    bool ok = !run->failed;
    if (!ok)
        *err = run->failure;
    area_free(run->area);
    g_array_unref(run->begun);
    g_free(run);
    return ok;
}
