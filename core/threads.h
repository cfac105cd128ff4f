/* Threads and locks are POSIX's throughout, since ThreadSanitizer cannot see GLib's. */
#pragma once
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

/* Ends the program if the system has no thread to give. */
static inline pthread_t thread_start(void *(*run)(void *context), void *context)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) != 0)
        g_error("cannot start a thread");
    return thread;
}

/* Makes the calling thread that much nicer than the process's first. Later calls cost nothing. */
static inline void thread_give_way(int niceness)
{
    static _Thread_local bool gives_way;
    if (!gives_way)
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, (id_t)getpid()) + niceness);
    gives_way = true;
}

/* Waits for the condition, but no longer than until `g_get_monotonic_time` reaches `time`: then false. */
static inline bool wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, gint64 time)
{
    struct timespec until = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until) == 0;
}

/* Waits for a post, but no longer than that: then false. */
static inline bool wait_for_post(sem_t *posts, gint64 microseconds)
{
    gint64 time = g_get_monotonic_time() + microseconds;
    struct timespec until = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
    return sem_clockwait(posts, CLOCK_MONOTONIC, &until) == 0;
}
