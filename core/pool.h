/* Worker threads that run the most urgent job first. Every call is safe from any thread.
 * A running job is never interrupted, so keep each to tens of milliseconds. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lower runs sooner. Add a distance to order jobs within a class; equal jobs run in order of arrival. */
enum {
    PRIORITY_INTERACTIVE = 0,
    PRIORITY_PLAYER = 1 << 20,
    PRIORITY_CACHE = 2 << 20,
    PRIORITY_SAVE = 3 << 20,
    PRIORITY_PREWARM = 4 << 20,
};

/* Embed it in the job's own struct. The pool does not touch it once `run` has been called, so `run` may
 * free it or submit it again. */
typedef struct job {
    void (*run)(struct job *self);
    int32_t priority; /* from here on, the pool's */
    uint64_t arrival;
    void *queued;
    const void *awaited;
} job;

typedef struct pool pool;

pool *pool_new(int threads);
/* Runs what is still queued, then stops the threads. Accepts NULL. */
void pool_free(pool *workers);

void pool_submit(pool *workers, job *task, int32_t priority);
/* Submits a job again, as urgent as before, to run once `pool_wake` has been called with `awaited`. */
void pool_park(pool *workers, job *task, const void *awaited);
void pool_wake(pool *workers, const void *awaited);
/* Both return false when the job is no longer queued or parked: it is running, or has run. */
bool pool_cancel(pool *workers, job *task);
bool pool_reprioritize(pool *workers, job *task, int32_t priority);

/* Blocks until no job is queued, parked or running. Not for workers. */
void pool_drain(pool *workers);
int pool_threads(const pool *workers);
