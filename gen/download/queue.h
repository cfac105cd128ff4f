/* What download.c, which takes requests, shares with schedule.c, which runs them. All under `lock`. */
#pragma once
#include "core/pool.h"
#include "core/threads.h"
#include "gen/download/transfer.h"

/* Times are as g_get_monotonic_time(). */
typedef struct {
    char *name;
    int connections, failures; /* in a row */
    int64_t next_start, paused_until;
    bool is_rate_limiting;
    error why; /* of the pause */
} host;

typedef struct {
    char *url;
    host *server;
} outlet;

/* A request that the cache cannot answer yet. */
typedef struct {
    job finishing;
    downloads *net;
    download_request request;
    char *path;      /* its key */
    GArray *outlets; /* the service, then its mirrors */
    guint outlet;
    char *location; /* to which the outlet has redirected */
    int redirects;
    transfer *try; /* NULL while it is queued */
    bool is_held;  /* its try is paused */
    CURLcode code;
    int failures, waiters;
    int64_t due, asked, followed, tried;
    uint64_t arrival, have, expected;
    error why;
} errand;

typedef struct {
    download_listener *call;
    void *context;
} listening;

struct downloads {
    const download_settings *config;
    char *root, *mirror;
    pthread_t thread;
    CURLM *multi;
    pool *finishers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GHashTable *errands, *hosts;
    GPtrArray *running;
    int64_t next_look;       /* at the queue */
    int64_t small_flowed_at; /* when bytes last came for a request that is not large */
    bool is_interrupted, is_closing;
    download_totals totals;
    uint64_t arrivals;
    double allowance; /* bytes left of the hourly limit */
    int64_t allowance_at;
    int64_t room; /* bytes that may be stored before the budget is looked at again */
    pthread_mutex_t listeners_lock;
    GArray *listeners;
};

void *schedule_run(void *context);
void schedule_wake(downloads *net);
/* Without the lock. */
void schedule_tell_listeners(downloads *net);
/* When the errand may next be tried, and why that is not now unless it only waits for its turn. */
int64_t schedule_due(downloads *net, const errand *task, const char **why);
/* Takes note of a try's outcome. A settled errand is freed. */
void schedule_conclude(downloads *net, errand *task, try_outcome *outcome);
