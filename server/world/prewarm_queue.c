/* One thread, the foreman, starts and watches the runs and does all the writing to the store. */
#include "server/world/prewarm_queue.h"

#include <inttypes.h>
#include <math.h>

#include "core/log.h"
#include "server/world/parts.h"
#include "server/world/store_jobs.h"

enum { MOST_OPEN_JOBS = 32, SAVE_EVERY_SECONDS = 5 };

struct prewarm_queue {
    world *place;
    pthread_t foreman;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GPtrArray *jobs; /* of stored_job; only the foreman removes any */
    int64_t last_id;
    bool is_halted;
};

static stored_job *job_at(const prewarm_queue *queue, guint index)
{
    return queue->jobs->pdata[index];
}

static int count_open(const prewarm_queue *queue)
{
    int count = 0;
    for (guint i = 0; i < queue->jobs->len; i++)
        count += !job_has_ended(job_at(queue, i)->report.state);
    return count;
}

static void set_state(prewarm_queue *queue, stored_job *entry, job_state state)
{
    entry->report.state = state;
    entry->report.chunks_per_s = 0;
    entry->is_unsaved = true;
    pthread_cond_broadcast(&queue->changed);
}

/* Gives up the lock while it writes. Returns whether there was anything to write. */
static bool save_one(prewarm_queue *queue)
{
    for (guint i = 0; i < queue->jobs->len; i++) {
        stored_job *entry = job_at(queue, i);
        if (!entry->is_unsaved)
            continue;
        entry->is_unsaved = false;
        prewarm_report copy = prewarm_report_copy(&entry->report);
        pthread_mutex_unlock(&queue->lock);
        error err;
        if (!world_freeze(queue->place, &err) || !store_put_job(queue->place->db, &copy, entry->area, &err))
            log_error("pre-warm job %" PRId64 " will not outlast a restart: %s", copy.id, err.message);
        prewarm_report_clear(&copy);
        pthread_mutex_lock(&queue->lock);
        return true;
    }
    return false;
}

static void forget_old_jobs(prewarm_queue *queue)
{
    int ended = (int)queue->jobs->len - count_open(queue);
    for (guint i = 0; ended > ENDED_JOBS_KEPT && i < queue->jobs->len; i++) {
        if (job_has_ended(job_at(queue, i)->report.state)) {
            g_ptr_array_remove_index(queue->jobs, i--);
            ended--;
        }
    }
}

static void note_progress(prewarm_report *report, const prewarm_report *before, prewarm_progress now,
                          double seconds)
{
    report->progress.done = MAX(report->progress.done, now.done);
    report->progress.settled = now.settled;
    report->progress.chunks = before->progress.chunks + now.chunks;
    report->progress.regions = before->progress.regions + now.regions;
    report->seconds = before->seconds + seconds;
    if (report->state == JOB_RUNNING)
        report->chunks_per_s = (double)(now.done - before->progress.settled) / fmax(seconds, 1e-3);
}

static void run_job(prewarm_queue *queue, stored_job *entry)
{
    set_state(queue, entry, JOB_RUNNING);
    prewarm_report *report = &entry->report, before = *report;
    gint64 start = g_get_monotonic_time(), saved = start;
    pthread_mutex_unlock(&queue->lock);
    prewarm *run =
        prewarm_resume(queue->place, area_decode(entry->area), before.force, before.progress.settled);
    prewarm_progress now;
    while (true) {
        now = prewarm_wait(run);
        gint64 time = g_get_monotonic_time();
        pthread_mutex_lock(&queue->lock);
        note_progress(report, &before, now, (double)(time - start) / G_USEC_PER_SEC);
        if (now.finished)
            break;
        if (report->state != JOB_RUNNING || queue->is_halted)
            prewarm_stop(run);
        if (time - saved > SAVE_EVERY_SECONDS * G_TIME_SPAN_SECOND) {
            entry->is_unsaved = true;
            saved = time;
        }
        while (save_one(queue))
            continue;
        pthread_mutex_unlock(&queue->lock);
    }
    error err;
    job_state next = report->state == JOB_RUNNING ? JOB_WAITING : report->state;
    if (!prewarm_end(run, &err)) {
        log_error("pre-warming failed: %s", err.message);
        report->failure = g_strdup(err.message);
        next = JOB_FAILED;
    } else if (now.done == now.total && next != JOB_CANCELLED) {
        next = JOB_DONE;
    }
    set_state(queue, entry, next);
}

static stored_job *first_waiting(const prewarm_queue *queue)
{
    for (guint i = 0; i < queue->jobs->len; i++) {
        if (job_at(queue, i)->report.state == JOB_WAITING)
            return job_at(queue, i);
    }
    return NULL;
}

static void *oversee(void *context)
{
    prewarm_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (true) {
        if (save_one(queue))
            continue;
        if (queue->is_halted)
            break;
        forget_old_jobs(queue);
        stored_job *next = first_waiting(queue);
        if (next)
            run_job(queue, next);
        else
            pthread_cond_wait(&queue->changed, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool prewarm_queue_start(world *place, error *err)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(stored_job_free);
    if (!store_load_jobs(place->db, jobs, err))
        return false;
    prewarm_queue *queue = place->prewarming = g_new0(prewarm_queue, 1);
    queue->place = place;
    queue->jobs = g_steal_pointer(&jobs);
    queue->last_id = queue->jobs->len > 0 ? job_at(queue, queue->jobs->len - 1)->report.id : 0;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    if (first_waiting(queue))
        log_info("Pre-warming goes on where it was; /prewarm shows it.");
    queue->foreman = thread_start(oversee, queue);
    return true;
}

prewarm_queue *prewarm_queue_of(world *place)
{
    return place->prewarming;
}

void prewarm_queue_halt(prewarm_queue *queue)
{
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->is_halted = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->foreman, NULL);
}

void prewarm_queue_free(prewarm_queue *queue)
{
    if (queue)
        g_ptr_array_unref(queue->jobs);
    g_free(queue);
}

int64_t prewarm_queue_add(prewarm_queue *queue, const chunk_area *area, bool force, const char *polygon,
                          error *err)
{
    stored_job *entry = g_new0(stored_job, 1);
    entry->area = area_encode(area);
    entry->report = (prewarm_report){.force = force,
                                     .box = area_bounds(area),
                                     .polygon = g_strdup(polygon),
                                     .progress.total = area_chunk_count(area)};
    int64_t id = 0;
    pthread_mutex_lock(&queue->lock);
    if (queue->is_halted) {
        error_set(err, "no more jobs are taken");
    } else if (count_open(queue) >= MOST_OPEN_JOBS) {
        error_set(err, "%d pre-warm jobs are open already; cancel one, or wait", MOST_OPEN_JOBS);
    } else {
        id = entry->report.id = ++queue->last_id;
        g_ptr_array_add(queue->jobs, entry);
        set_state(queue, entry, JOB_WAITING);
    }
    pthread_mutex_unlock(&queue->lock);
    if (id == 0)
        stored_job_free(entry);
    return id;
}

static bool change_job(prewarm_queue *queue, int64_t id, job_state wanted, error *err)
{
    if (queue->is_halted)
        return error_set(err, "job %" PRId64 " goes on when the server next starts", id);
    for (guint i = 0; i < queue->jobs->len; i++) {
        stored_job *entry = job_at(queue, i);
        if (entry->report.id != id)
            continue;
        if (job_has_ended(entry->report.state))
            return error_set(err, "job %" PRId64 " has ended", id);
        if (wanted != JOB_WAITING || entry->report.state == JOB_PAUSED)
            set_state(queue, entry, wanted);
        return true;
    }
    return error_set(err, "there is no job %" PRId64, id);
}

bool prewarm_queue_change(prewarm_queue *queue, int64_t id, job_state wanted, error *err)
{
    pthread_mutex_lock(&queue->lock);
    bool ok = change_job(queue, id, wanted, err);
    pthread_mutex_unlock(&queue->lock);
    return ok;
}

GArray *prewarm_queue_list(prewarm_queue *queue)
{
    GArray *list = g_array_new(false, false, sizeof(prewarm_report));
    g_array_set_clear_func(list, prewarm_report_clear);
    pthread_mutex_lock(&queue->lock);
    for (guint i = 0; i < queue->jobs->len; i++) {
        prewarm_report copy = prewarm_report_copy(&job_at(queue, i)->report);
        g_array_append_val(list, copy);
    }
    pthread_mutex_unlock(&queue->lock);
    return list;
}

const prewarm_report *prewarm_report_of(const GArray *list, int64_t id)
{
    for (guint i = 0; i < list->len; i++) {
        if (g_array_index(list, prewarm_report, i).id == id)
            return &g_array_index(list, prewarm_report, i);
    }
    return NULL;
}
