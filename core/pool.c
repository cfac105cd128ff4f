#include "core/pool.h"

#include <signal.h>

#include "core/threads.h"

enum {
    RUSH_US = 5 * G_TIME_SPAN_SECOND,
    PLAYERS_TURNS = 2, /* times as long as saving gets in a rush */
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    GSequence *queue, *parked;
    uint64_t arrivals;
    int running;
    gint64 rush_began; /* since when there has always been work for players; 0: there is none */
    gint64 owed_us;    /* to saving, times PLAYERS_TURNS */
    bool stopping;
    int thread_count;
    pthread_t threads[];
};

static int compare_jobs(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const job *a = first, *b = second;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void dequeue(job *task)
{
    g_sequence_remove(task->queued);
    task->queued = NULL;
}

static bool is_idle(const pool *workers)
{
    return workers->running == 0 && g_sequence_is_empty(workers->queue) &&
           g_sequence_is_empty(workers->parked);
}

static job *first_from(pool *workers, int32_t priority)
{
    job just_before = {.priority = priority - 1, .arrival = UINT64_MAX};
    GSequenceIter *found = g_sequence_search(workers->queue, &just_before, compare_jobs, NULL);
    return g_sequence_iter_is_end(found) ? NULL : g_sequence_get(found);
}

/* A crowd that keeps the workers busy has the same places planned again and again. Only saving and
 * pre-warming end that, so in a long rush they get a share. Returns the job that waits for it. */
static job *passed_over(pool *workers, const job *first, gint64 now)
{
    bool is_for_players = first->priority < PRIORITY_SAVE;
    workers->rush_began = !is_for_players ? 0 : workers->rush_began ? workers->rush_began : now;
    if (first->priority < PRIORITY_PLAYER || !is_for_players || now - workers->rush_began < RUSH_US)
        return NULL;
    return first_from(workers, PRIORITY_SAVE);
}

/* Called with the lock held, which it gives up meanwhile. */
static void run_next(pool *workers)
{
    gint64 start = g_get_monotonic_time();
    job *first = g_sequence_get(g_sequence_get_begin_iter(workers->queue));
    job *saving = passed_over(workers, first, start);
    job *task = saving && workers->owed_us > 0 ? saving : first;
    int weight = !saving ? 0 : task == saving ? -PLAYERS_TURNS : 1;
    dequeue(task);
    workers->running++;
    pthread_mutex_unlock(&workers->lock);
    task->run(task);
    pthread_mutex_lock(&workers->lock);
    workers->running--;
    workers->owed_us += weight * (g_get_monotonic_time() - start);
}

static void *work(void *context)
{
    pool *workers = context;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        if (g_sequence_is_empty(workers->queue)) {
            workers->rush_began = 0;
            pthread_cond_wait(&workers->has_work, &workers->lock);
            continue;
        }
        run_next(workers);
        if (is_idle(workers))
            pthread_cond_broadcast(&workers->is_idle);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

pool *pool_new(int threads)
{
    pool *workers = g_malloc0(sizeof *workers + (size_t)threads * sizeof(pthread_t));
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->is_idle, NULL);
    workers->queue = g_sequence_new(NULL);
    workers->parked = g_sequence_new(NULL);
    workers->thread_count = threads;

    /* Threads inherit the mask: Ctrl-C must reach the thread that handles it. */
    sigset_t stop_signals, before;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, &before);
    for (int i = 0; i < threads; i++)
        workers->threads[i] = thread_start(work, workers);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return workers;
}

void pool_free(pool *workers)
{
    if (!workers)
        return;
    pool_drain(workers);
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    g_sequence_free(workers->queue);
    g_sequence_free(workers->parked);
    g_free(workers);
}

void pool_submit(pool *workers, job *task, int32_t priority)
{
    pthread_mutex_lock(&workers->lock);
    task->priority = priority;
    task->arrival = workers->arrivals++;
    task->queued = g_sequence_insert_sorted(workers->queue, task, compare_jobs, NULL);
    pthread_cond_signal(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
}

void pool_park(pool *workers, job *task, const void *awaited)
{
    pthread_mutex_lock(&workers->lock);
    task->awaited = awaited;
    task->queued = g_sequence_insert_sorted(workers->parked, task, compare_jobs, NULL);
    pthread_mutex_unlock(&workers->lock);
}

void pool_wake(pool *workers, const void *awaited)
{
    pthread_mutex_lock(&workers->lock);
    for (GSequenceIter *next = g_sequence_get_begin_iter(workers->parked); !g_sequence_iter_is_end(next);) {
        job *task = g_sequence_get(next);
        next = g_sequence_iter_next(next);
        if (task->awaited == awaited) {
            dequeue(task);
            task->queued = g_sequence_insert_sorted(workers->queue, task, compare_jobs, NULL);
        }
    }
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
}

bool pool_cancel(pool *workers, job *task)
{
    pthread_mutex_lock(&workers->lock);
    bool was_queued = task->queued != NULL;
    if (was_queued)
        dequeue(task);
    if (is_idle(workers))
        pthread_cond_broadcast(&workers->is_idle);
    pthread_mutex_unlock(&workers->lock);
    return was_queued;
}

bool pool_reprioritize(pool *workers, job *task, int32_t priority)
{
    pthread_mutex_lock(&workers->lock);
    bool is_queued = task->queued != NULL;
    if (is_queued && task->priority != priority) {
        task->priority = priority;
        g_sequence_sort_changed(task->queued, compare_jobs, NULL);
    }
    pthread_mutex_unlock(&workers->lock);
    return is_queued;
}

void pool_drain(pool *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (!is_idle(workers))
        pthread_cond_wait(&workers->is_idle, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

int pool_threads(const pool *workers)
{
    return workers->thread_count;
}
