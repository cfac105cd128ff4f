/* The thread that decides what is asked of whom and when. */
#include "gen/download/address.h"
#include "gen/download/queue.h"
#include "gen/download/shelf.h"

#define FORGOTTEN_AFTER (2 * G_TIME_SPAN_MINUTE)
#define GIVING_WAY (300 * G_TIME_SPAN_MILLISECOND)

enum {
    USUAL_CONNECTIONS = 4,
    USUAL_INTERVAL_MS = 20,
    MOST_REDIRECTS = 5,
    LONGEST_BACK_OFF_S = 60,
    REFUSAL_FACTOR = 30,
    LONGEST_RETRY_AFTER_S = 86400,
    FAILURES_OF_A_BROKEN_HOST = 8,
    BYTES_PER_REQUEST = 16 << 10, /* what the hourly limit charges for asking */
};

static host *host_of(const errand *task)
{
    return g_array_index(task->outlets, outlet, task->outlet).server;
}

static double hourly_bytes(const downloads *net)
{
    return (double)net->config->hourly_mb * (1 << 20);
}

static bool is_exempt(const errand *task)
{
    return task->waiters > 0 || task->request.is_ordered;
}

static void charge(downloads *net, const errand *task, uint64_t bytes)
{
    int64_t now = g_get_monotonic_time();
    double earned = hourly_bytes(net) * (double)(now - net->allowance_at) / G_TIME_SPAN_HOUR;
    net->allowance = MIN(net->allowance + earned, hourly_bytes(net)) - (is_exempt(task) ? 0 : (double)bytes);
    net->allowance_at = now;
}

void schedule_wake(downloads *net)
{
    net->next_look = 0;
    curl_multi_wakeup(net->multi);
}

int64_t schedule_due(downloads *net, const errand *task, const char **why)
{
    int64_t now = g_get_monotonic_time(), due = MAX(task->due, host_of(task)->paused_until);
    bool has_choice = !host_of(task)->is_rate_limiting && task->outlet + 1 < task->outlets->len;
    *why = task->failures ? task->why.message : NULL;
    if (task->try && task->request.is_large && task->expected)
        *why = NULL; /* it has resumed */
    if (task->try)
        return now;
    if (host_of(task)->paused_until > now && !has_choice)
        *why = host_of(task)->why.message;
    int64_t earned_at = net->allowance_at - (int64_t)(net->allowance / hourly_bytes(net) * G_TIME_SPAN_HOUR);
    if (is_exempt(task) || earned_at <= now)
        return has_choice ? task->due : due;
    *why = "the hourly limit is reached; see download.hourly_mb";
    return MAX(due, earned_at);
}

/* 1, 2, 4 seconds and so on, each up to a quarter longer, so that many do not come back at once. */
static int64_t back_off(int failures)
{
    int seconds = MIN(1 << MIN(failures - 1, 6), LONGEST_BACK_OFF_S);
    return (int64_t)(seconds * g_random_double_range(1, 1.25) * G_USEC_PER_SEC);
}

static void blame_host(downloads *net, const errand *task, const try_outcome *outcome)
{
    host *server = host_of(task);
    int64_t now = g_get_monotonic_time();
    bool is_limiting = outcome->verdict == TRY_RATE_LIMITED, is_down = outcome->verdict == TRY_HOST_DOWN;
    /* Requests that fail side by side count once. */
    server->failures += now >= server->paused_until;
    int failures = server->failures - (is_limiting || is_down ? 0 : FAILURES_OF_A_BROKEN_HOST);
    int64_t asked = MAX(MIN(outcome->retry_after_s, LONGEST_RETRY_AFTER_S),
                        is_limiting ? task->request.manners.pause_s : 0) *
                    G_USEC_PER_SEC;
    if (failures <= 0 && asked <= 0)
        return;
    server->paused_until = MAX(server->paused_until, now + MAX(asked, back_off(MAX(failures, 1))));
    server->is_rate_limiting = is_limiting;
    server->why = outcome->why;
    if (asked > 0)
        shelf_note_pause(net->root, server->name, g_get_real_time() + asked);
}

static bool may_follow(const errand *task, try_outcome *outcome)
{
    const char *from =
        task->location ? task->location : g_array_index(task->outlets, outlet, task->outlet).url;
    g_autofree char *name = address_host(outcome->location);
    bool loses_tls = !*task->net->mirror && g_str_has_prefix(from, "https:") &&
                     !g_str_has_prefix(outcome->location, "https:");
    if (name && !loses_tls && task->redirects < MOST_REDIRECTS)
        return true;
    outcome->verdict = TRY_REFUSED;
    return error_set(&outcome->why, "it redirects %s",
                     name && !loses_tls ? "in circles" : "to an address that is not safe");
}

static void note_failure(downloads *net, errand *task, try_outcome *outcome)
{
    error_prefix(&outcome->why, "%s", host_of(task)->name);
    blame_host(net, task, outcome);
    g_clear_pointer(&task->location, g_free);
    task->redirects = 0;
    /* Who is told to slow down does not go next door. */
    if (outcome->verdict != TRY_RATE_LIMITED && ++task->outlet < task->outlets->len)
        return;
    task->outlet %= task->outlets->len;
    task->failures = outcome->made_progress ? 1 : task->failures + 1;
    task->why = outcome->why;
    task->tried = g_get_monotonic_time();
    task->due =
        task->tried + back_off(task->failures) * (outcome->verdict == TRY_REFUSED ? REFUSAL_FACTOR : 1);
}

void schedule_conclude(downloads *net, errand *task, try_outcome *outcome)
{
    g_autofree char *location = outcome->location;
    if (outcome->verdict == TRY_SETTLED) {
        host_of(task)->failures = 0;
        net->totals.settled++;
        g_hash_table_remove(net->errands, task->path);
    } else if (outcome->verdict == TRY_LOCKED) {
        task->due = g_get_monotonic_time() + G_USEC_PER_SEC;
    } else if (outcome->verdict == TRY_REDIRECTED && may_follow(task, outcome)) {
        g_free(task->location);
        task->location = g_steal_pointer(&location);
        task->redirects++;
    } else {
        note_failure(net, task, outcome);
    }
    pthread_cond_broadcast(&net->changed);
    schedule_wake(net);
}

void schedule_tell_listeners(downloads *net)
{
    pthread_mutex_lock(&net->listeners_lock);
    for (guint i = 0; i < net->listeners->len; i++)
        g_array_index(net->listeners, listening, i).call(g_array_index(net->listeners, listening, i).context);
    pthread_mutex_unlock(&net->listeners_lock);
}

static void keep_to_budget(downloads *net)
{
    int64_t budget = (int64_t)net->config->cache_mb << 20;
    int64_t room = budget - (int64_t)shelf_trim(net->root, (uint64_t)budget);
    pthread_mutex_lock(&net->lock);
    net->room -= INT64_MAX / 2 - MAX(room, budget / 100);
    pthread_mutex_unlock(&net->lock);
}

/* The host's connection is given back only now, so that no request overtakes a 429. */
static void finish(job *finishing)
{
    errand *task = (errand *)finishing;
    downloads *net = task->net;
    try_outcome outcome;
    transfer_finish(task->try, task->code, &outcome);
    pthread_mutex_lock(&net->lock);
    task->try = NULL;
    host_of(task)->connections--;
    net->room -= (int64_t)outcome.stored;
    bool is_full = net->room < 0;
    if (is_full)
        net->room = INT64_MAX / 2; /* so that one thread alone trims */
    schedule_conclude(net, task, &outcome);
    pthread_mutex_unlock(&net->lock);
    if (outcome.verdict != TRY_REDIRECTED)
        schedule_tell_listeners(net);
    if (is_full)
        keep_to_budget(net);
}

/* Returns whether it is under way. */
static bool start(downloads *net, errand *task, int64_t now)
{
    const outlet *way = &g_array_index(task->outlets, outlet, task->outlet);
    g_autofree char *url = address_through(net->mirror, task->location ? task->location : way->url);
    try_outcome outcome;
    task->try = transfer_new(&task->request, task->path, url, net->config, &outcome);
    if (!task->try) {
        schedule_conclude(net, task, &outcome);
        return false;
    }
    int interval_ms = task->request.manners.interval_ms;
    task->is_held = false;
    way->server->connections++;
    way->server->next_start = now + (int64_t)(interval_ms ? interval_ms : USUAL_INTERVAL_MS) * 1000;
    net->totals.requests++;
    charge(net, task, BYTES_PER_REQUEST);
    curl_easy_setopt(transfer_handle(task->try), CURLOPT_PRIVATE, task);
    curl_multi_add_handle(net->multi, transfer_handle(task->try));
    g_ptr_array_add(net->running, task);
    return true;
}

/* What has failed gives way, so that one bad tile cannot hold up a host. */
static bool goes_before(const errand *a, const errand *b)
{
    if (a->request.priority != b->request.priority)
        return a->request.priority < b->request.priority;
    if (a->failures != b->failures)
        return a->failures < b->failures;
    if (a->asked / G_USEC_PER_SEC != b->asked / G_USEC_PER_SEC)
        return a->asked > b->asked;
    return a->arrival < b->arrival;
}

static errand *choose(downloads *net, int64_t now)
{
    errand *best = NULL, *task;
    GHashTableIter each;
    g_hash_table_iter_init(&each, net->errands);
    net->next_look = INT64_MAX;
    while (g_hash_table_iter_next(&each, NULL, (void **)&task)) {
        while (!task->try && !task->location && host_of(task)->paused_until > now &&
               !host_of(task)->is_rate_limiting && task->outlet + 1 < task->outlets->len && task->due <= now)
            task->outlet++;
        int most = task->request.manners.connections;
        if (task->try || host_of(task)->connections >= (most ? most : USUAL_CONNECTIONS))
            continue;
        const char *why;
        int64_t due =
            MAX(schedule_due(net, task, &why), MAX(host_of(task)->next_start, host_of(task)->paused_until));
        if (due > now)
            net->next_look = MIN(net->next_look, due);
        else if (task->failures && !task->waiters && task->followed < MIN(task->tried, now - FORGOTTEN_AFTER))
            g_hash_table_iter_remove(&each);
        else if (!best || goes_before(task, best))
            best = task;
    }
    return best;
}

static void count_progress(downloads *net)
{
    for (guint i = 0; i < net->running->len; i++) {
        errand *task = net->running->pdata[i];
        uint64_t more = transfer_progress(task->try, &task->have, &task->expected);
        net->totals.bytes += more;
        charge(net, task, more);
        if (more > 0 && !task->request.is_large)
            net->small_flowed_at = g_get_monotonic_time();
    }
}

/* An extract would take most of the line from the ground that players are waiting for. */
static void let_small_go_first(downloads *net, int64_t now)
{
    bool holds = now < net->small_flowed_at + GIVING_WAY;
    for (guint i = 0; i < net->running->len; i++) {
        errand *task = net->running->pdata[i];
        if (task->request.is_large && task->is_held != holds)
            curl_easy_pause(transfer_handle(task->try), holds ? CURLPAUSE_RECV : CURLPAUSE_CONT);
        task->is_held = holds;
    }
}

static void hand_over(downloads *net, errand *task, CURLcode code)
{
    curl_multi_remove_handle(net->multi, transfer_handle(task->try));
    g_ptr_array_remove_fast(net->running, task);
    task->code = code;
    task->finishing.run = finish;
    pool_submit(net->finishers, &task->finishing, task->request.priority);
}

static void collect(downloads *net)
{
    int left;
    for (CURLMsg *message; (message = curl_multi_info_read(net->multi, &left));) {
        errand *task = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &task);
        hand_over(net, task, message->data.result);
    }
}

void *schedule_run(void *context)
{
    downloads *net = context;
    for (;;) {
        int running;
        curl_multi_perform(net->multi, &running);
        pthread_mutex_lock(&net->lock);
        count_progress(net);
        collect(net);
        if (net->is_closing)
            break;
        int64_t now = g_get_monotonic_time();
        let_small_go_first(net, now);
        bool has_news = false;
        for (errand *task = now >= net->next_look ? choose(net, now) : NULL; task; task = choose(net, now))
            has_news |= !start(net, task, now);
        int64_t idle_ms = MIN((net->next_look - now) / 1000 + 1, running ? 250 : 60000);
        pthread_mutex_unlock(&net->lock);
        if (has_news)
            schedule_tell_listeners(net);
        curl_multi_poll(net->multi, NULL, 0, (int)idle_ms, NULL);
    }
    while (net->running->len > 0)
        hand_over(net, net->running->pdata[0], CURLE_ABORTED_BY_CALLBACK);
    pthread_mutex_unlock(&net->lock);
    return NULL;
}
