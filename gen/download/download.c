#include <stdio.h>

#include "core/files.h"
#include "core/threads.h"
#include "gen/download/address.h"
#include "gen/download/queue.h"
#include "gen/download/shelf.h"

enum { MOST_ERRANDS = 4096, FINISHERS = 3 };

typedef enum { PEEKS, FOLLOWS, ASKS } interest;

static void errand_free(void *data)
{
    errand *task = data;
    for (guint i = 0; i < task->outlets->len; i++)
        g_free(g_array_index(task->outlets, outlet, i).url);
    g_array_unref(task->outlets);
    g_free((char *)task->request.label);
    g_free((char *)task->request.form);
    g_free(task->path);
    g_free(task->location);
    g_free(task);
}

downloads *downloads_open(const download_settings *config, const char *folder)
{
    const char *mirror = *config->mirror ? config->mirror : g_getenv("TERRABLOCK_MIRROR");
    curl_global_init(CURL_GLOBAL_DEFAULT);
    downloads *net = g_new(downloads, 1);
    *net = (downloads){.config = config,
                       .root = path_from(folder, "cache/downloads"),
                       .mirror = g_strdup(mirror ? mirror : ""),
                       .multi = curl_multi_init(),
                       .finishers = pool_new(FINISHERS),
                       .errands = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, errand_free),
                       .hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       .running = g_ptr_array_new(),
                       .allowance = (double)config->hourly_mb * (1 << 20),
                       .allowance_at = g_get_monotonic_time(),
                       .listeners = g_array_new(FALSE, FALSE, sizeof(listening))};
    pthread_mutex_init(&net->lock, NULL);
    pthread_mutex_init(&net->listeners_lock, NULL);
    pthread_cond_init(&net->changed, NULL);
    net->thread = thread_start(schedule_run, net);
    return net;
}

void downloads_close(downloads *net)
{
    if (!net)
        return;
    pthread_mutex_lock(&net->lock);
    net->is_closing = true;
    schedule_wake(net);
    pthread_mutex_unlock(&net->lock);
    pthread_join(net->thread, NULL);
    pool_free(net->finishers);
    curl_multi_cleanup(net->multi);
    g_hash_table_unref(net->errands);
    g_hash_table_unref(net->hosts);
    g_ptr_array_unref(net->running);
    g_array_unref(net->listeners);
    g_free(net->root);
    g_free(net->mirror);
    g_free(net);
}

static host *host_named(downloads *net, const char *name)
{
    host *server = g_hash_table_lookup(net->hosts, name);
    if (server)
        return server;
    server = g_new0(host, 1);
    server->name = g_strdup(name);
    int64_t pause_left = shelf_pause(net->root, name) - g_get_real_time();
    server->is_rate_limiting = pause_left > 0;
    server->paused_until = pause_left > 0 ? g_get_monotonic_time() + pause_left : 0;
    error_set(&server->why, "%s: it has asked for a pause", name);
    g_hash_table_insert(net->hosts, server->name, server);
    return server;
}

static void forget_stalest(downloads *net)
{
    errand *stalest = NULL, *task;
    GHashTableIter each;
    g_hash_table_iter_init(&each, net->errands);
    while (g_hash_table_iter_next(&each, NULL, (void **)&task)) {
        if (!task->try && !task->waiters && (!stalest || task->asked < stalest->asked))
            stalest = task;
    }
    if (stalest)
        g_hash_table_remove(net->errands, stalest->path);
}

static errand *errand_add(downloads *net, const download_request *request, const char *path, error *err)
{
    errand *task = g_new(errand, 1);
    *task = (errand){.net = net,
                     .request = *request,
                     .path = g_strdup(path),
                     .outlets = g_array_new(FALSE, FALSE, sizeof(outlet)),
                     .arrival = ++net->arrivals};
    task->request.url = NULL;
    task->request.label = g_strdup(request->label);
    task->request.form = g_strdup(request->form);
    g_auto(GStrv) urls = g_strsplit(request->url, " ", -1);
    for (size_t i = 0; urls[i]; i++) {
        g_autofree char *name = address_host(urls[i]);
        if (name)
            g_array_append_vals(task->outlets, &(outlet){g_strdup(urls[i]), host_named(net, name)}, 1);
    }
    g_autofree char *mirror_name = address_host(net->mirror);
    if (task->outlets->len == 0 || (*net->mirror && !mirror_name)) {
        error_set(err, "\"%s\" is not an http or https address",
                  task->outlets->len ? net->mirror : request->url);
        errand_free(task);
        return NULL;
    }
    if (g_hash_table_size(net->errands) >= MOST_ERRANDS)
        forget_stalest(net);
    g_hash_table_insert(net->errands, task->path, task);
    schedule_wake(net);
    return task;
}

static download_state fail(const download_request *request, const char *why, download_result *out)
{
    error_set(&out->why, "%s: %s", request->label, why);
    return out->state = DOWNLOAD_FAILED;
}

/* Under the lock, where an errand cannot settle between the look at the shelf and that at the queue. */
static errand *look_up(downloads *net, const download_request *request, const char *path, interest how,
                       download_result *out)
{
    bool may_queue = how != PEEKS;
    if (shelf_look(path, request, out) != DOWNLOAD_PENDING)
        return NULL;
    error err = {
        "it has not been downloaded, and downloads are off (offline; for a shard, --prepare this area)"};
    errand *task = g_hash_table_lookup(net->errands, path);
    if (!task && may_queue && !net->config->offline)
        task = errand_add(net, request, path, &err);
    if (!task) {
        if (may_queue || net->config->offline)
            fail(request, err.message, out);
        return NULL;
    }
    if (may_queue) {
        task->followed = g_get_monotonic_time();
        task->asked = how == ASKS ? task->followed : task->asked;
        if (request->is_ordered && !task->request.is_ordered)
            schedule_wake(net);
        task->request.is_ordered |= request->is_ordered;
        task->request.priority = MIN(task->request.priority, request->priority);
    }
    out->size = task->have;
    out->file_size = task->expected;
    const char *why;
    schedule_due(net, task, &why);
    if (why)
        fail(request, why, out);
    return task;
}

static download_state look(downloads *net, const download_request *request, interest how,
                           download_result *out)
{
    g_autofree char *path = shelf_path(net->root, request);
    if (shelf_look(path, request, out) == DOWNLOAD_PENDING) {
        pthread_mutex_lock(&net->lock);
        look_up(net, request, path, how, out);
        pthread_mutex_unlock(&net->lock);
    }
    return out->state;
}

download_state download_ask(downloads *net, const download_request *request, download_result *out)
{
    return look(net, request, ASKS, out);
}

download_state download_follow(downloads *net, const download_request *request, download_result *out)
{
    return look(net, request, FOLLOWS, out);
}

download_state download_peek(downloads *net, const download_request *request, download_result *out)
{
    return look(net, request, PEEKS, out);
}

download_state download_wait(downloads *net, const download_request *request, int patience_s,
                             download_result *out)
{
    g_autofree char *path = shelf_path(net->root, request);
    int64_t deadline = g_get_monotonic_time() + (int64_t)patience_s * G_USEC_PER_SEC;
    uint64_t joined = 0; /* the errand's arrival, since it may be freed meanwhile */
    pthread_mutex_lock(&net->lock);
    for (errand *task; (task = look_up(net, request, path, ASKS, out));) {
        if (joined != task->arrival) {
            joined = task->arrival;
            task->waiters++;
            schedule_wake(net);
        }
        const char *why;
        int64_t due = schedule_due(net, task, &why);
        if (net->is_interrupted || (why && !task->try && due > deadline)) {
            fail(request, why ? why : "the download was broken off", out);
            break;
        }
        pthread_cond_wait(&net->changed, &net->lock);
    }
    errand *left = g_hash_table_lookup(net->errands, path);
    if (left && left->arrival == joined)
        left->waiters--;
    pthread_mutex_unlock(&net->lock);
    return out->state;
}

void download_reject(downloads *net, const download_request *request, const char *reason)
{
    g_autofree char *path = shelf_path(net->root, request);
    download_result now;
    pthread_mutex_lock(&net->lock);
    errand *task = remove(path) == 0 ? look_up(net, request, path, ASKS, &now) : NULL;
    if (task && !task->try) {
        /* The same bytes would most likely come again. */
        try_outcome outcome = {.verdict = TRY_REFUSED};
        error_set(&outcome.why, "%s", reason);
        task->outlet = task->outlets->len - 1;
        schedule_conclude(net, task, &outcome);
    }
    pthread_mutex_unlock(&net->lock);
}

void downloads_interrupt(downloads *net)
{
    pthread_mutex_lock(&net->lock);
    net->is_interrupted = true;
    pthread_cond_broadcast(&net->changed);
    pthread_mutex_unlock(&net->lock);
    schedule_tell_listeners(net);
}

bool downloads_are_interrupted(downloads *net)
{
    pthread_mutex_lock(&net->lock);
    bool is_interrupted = net->is_interrupted;
    pthread_mutex_unlock(&net->lock);
    return is_interrupted;
}

void downloads_listen(downloads *net, download_listener *listener, void *context)
{
    pthread_mutex_lock(&net->listeners_lock);
    g_array_append_vals(net->listeners, &(listening){listener, context}, 1);
    pthread_mutex_unlock(&net->listeners_lock);
}

void downloads_unlisten(downloads *net, download_listener *listener, void *context)
{
    pthread_mutex_lock(&net->listeners_lock);
    for (guint i = net->listeners->len; i-- > 0;) {
        const listening *entry = &g_array_index(net->listeners, listening, i);
        if (entry->call == listener && entry->context == context)
            g_array_remove_index(net->listeners, i);
    }
    pthread_mutex_unlock(&net->listeners_lock);
}
