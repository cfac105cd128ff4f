#include "server/tasks.h"

#include <stdatomic.h>

#include "core/cache.h"
#include "core/provisional.h"
#include "core/threads.h"
#include "server/state.h"
#include "server/world/edits.h"

enum { LOGIN_THREADS = 16, RECORD_PRIORITY = 0, ORDERED_PRIORITY = 1 };

/* A crowd keeps the loop busy, which then waits for its turn behind the workers unless they give way. Only
 * root could take that back, so it lasts. */
enum { CROWD_PLAYERS = 50, WORKERS_NICENESS = 10 };
static atomic_bool has_seen_crowd;

typedef struct {
    void (*call)(server *srv, void *context);
    void *context;
} letter;

static void read_mail(uv_async_t *handle)
{
    server *srv = handle->loop->data;
    pthread_mutex_lock(&srv->mail_lock);
    GQueue mail = srv->mail;
    g_queue_init(&srv->mail);
    pthread_mutex_unlock(&srv->mail_lock);

    for (GList *link = mail.head; link; link = link->next) {
        const letter *next = link->data;
        next->call(srv, next->context);
    }
    g_queue_clear_full(&mail, g_free);
}

void server_post(server *srv, void (*call)(server *srv, void *context), void *context)
{
    letter *posted = g_new(letter, 1);
    *posted = (letter){call, context};
    /* The wake-up is under the lock, or the loop could read the letter and end before it. */
    pthread_mutex_lock(&srv->mail_lock);
    g_queue_push_tail(&srv->mail, posted);
    uv_async_send(&srv->mail_arrived);
    pthread_mutex_unlock(&srv->mail_lock);
}

void tasks_start(server *srv)
{
    pthread_mutex_init(&srv->mail_lock, NULL);
    uv_async_init(&srv->loop, &srv->mail_arrived, read_mail);
    srv->logins = srv->auth == AUTH_ONLINE ? pool_new(LOGIN_THREADS) : NULL;
}

static void finish_task(server *srv, void *context)
{
    task *work = context;
    srv->tasks--;
    work->done(work);
}

static void put_off(server *srv, void *work)
{
    g_queue_push_tail(&srv->put_off, work);
}

static void run_task(job *self)
{
    task *work = (task *)self;
    if (has_seen_crowd && work->queue == world_workers(work->srv->place))
        thread_give_way(WORKERS_NICENESS);
    provisional_scope outer = provisional_begin(work->awaits_downloads ? DEMAND_SOON : DEMAND_USUAL);
    if (work->yields)
        cache_yielding_begin();
    work->work(work);
    cache_yield yield = work->yields ? cache_yielding_end() : (cache_yield){0};
    bool was_put_off = provisional_drop(outer).was_put_off;
    if (yield.store)
        cache_resume(yield, work->queue, self);
    else
        server_post(work->srv, was_put_off && work->awaits_downloads ? put_off : finish_task, work);
}

void tasks_resume(server *srv)
{
    for (task *work; (work = g_queue_pop_head(&srv->put_off));) {
        work->awaits_downloads = srv->phase == SERVER_RUNNING;
        pool_submit(work->queue, &work->base, work->base.priority);
    }
}

static void submit(server *srv, pool *workers, task *work, int32_t priority)
{
    work->srv = srv;
    work->queue = workers;
    work->base.run = run_task;
    srv->tasks++;
    pool_submit(workers, &work->base, priority);
}

void server_submit(server *srv, task *work, int32_t priority)
{
    if (srv->players->len >= CROWD_PLAYERS)
        has_seen_crowd = true;
    submit(srv, world_workers(srv->place), work, priority);
}

void server_submit_ordered(server *srv, task *work)
{
    submit(srv, world_edit_queue(srv->place), work, ORDERED_PRIORITY);
}

void tasks_submit_record(server *srv, task *work)
{
    submit(srv, world_edit_queue(srv->place), work, RECORD_PRIORITY);
}

void tasks_submit_login(server *srv, task *work)
{
    submit(srv, srv->logins, work, 0);
}

bool tasks_cancel(task *work)
{
    bool was_queued = pool_cancel(work->queue, &work->base);
    work->srv->tasks -= was_queued;
    return was_queued;
}

bool tasks_are_finished(server *srv)
{
    pthread_mutex_lock(&srv->mail_lock);
    bool has_mail = !g_queue_is_empty(&srv->mail);
    pthread_mutex_unlock(&srv->mail_lock);
    return !has_mail && srv->tasks == 0;
}

void tasks_free(server *srv)
{
    pool_free(srv->logins);
}
