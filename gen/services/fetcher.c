#include "gen/services/fetcher.h"

#include <inttypes.h>

#include "core/pool.h"
#include "core/threads.h"

#define SECONDS(count) ((gint64)(count)*G_TIME_SPAN_SECOND)

enum {
    SILENCE_S = 3,       /* from a service, after which players stop waiting for it */
    LONGEST_WAIT_S = 12, /* for one piece, however briskly others come */
    PATIENCE_S = 12,     /* of a command with a failing service */
    FORGET_S = 300,      /* then only what somebody still looks at is asked for again */
    LOOK_EVERY_MS = 250,
};

typedef struct {
    char *key, *url;
    download_request request;
    int supplier;
    piece_state state;
    gint64 asked;
    uint64_t received;
} errand;

typedef struct {
    gint64 delivered, failing_since, forgotten; /* 0: never */
    bool is_stalled;
    error failure;
} standing;

struct fetcher {
    downloads *net;
    bool is_offline;
    int64_t fresh_since;
    pthread_mutex_t lock;
    GHashTable *open; /* of errands, by key */
    standing services[SUPPLIER_COUNT];

    pthread_t watcher;
    sem_t nudges;
    atomic_bool is_ending;
};

static void errand_clear(void *value)
{
    g_free(((errand *)value)->key);
    g_free(((errand *)value)->url);
}

static void errand_release(void *value)
{
    g_atomic_rc_box_release_full(value, errand_clear);
}

static _Thread_local bool is_saving;

void fetcher_ask_as_saver(bool on)
{
    is_saving = on;
}

static int32_t priority_of(demand wanted)
{
    if (wanted == DEMAND_SOON)
        return is_saving ? PRIORITY_SAVE : PRIORITY_PLAYER;
    return wanted == DEMAND_ASK ? PRIORITY_CACHE : PRIORITY_PREWARM;
}

static download_request download_of(const fetcher *errands, const piece_request *piece)
{
    const service *from = piece->from;
    return (download_request){.url = piece->url,
                              .label = from->label,
                              .offset = piece->offset,
                              .length = piece->length,
                              .bodies = from->kind == KIND_COG ? BODY_TIFF : BODY_RASTER,
                              .may_be_absent = service_may_lack_files(from) && piece->offset == 0,
                              .is_slow = service_is_drawn(from),
                              .is_ordered = piece->wanted == DEMAND_FOR_ADMIN,
                              .fresh_since = errands->fresh_since,
                              .priority = priority_of(piece->wanted)};
}

static char *key_of(const piece_request *piece)
{
    return g_strdup_printf("%d %" PRIu64 " %" PRIu64 " %s", piece->from->supplier, piece->offset,
                           piece->length, piece->url);
}

/* The functions from here to `look` need the lock. */
static errand *errand_for(fetcher *errands, const piece_request *piece)
{
    g_autofree char *key = key_of(piece);
    errand *open = g_hash_table_lookup(errands->open, key);
    if (open)
        return open;
    int supplier = piece->from->supplier;
    open = g_atomic_rc_box_new(errand);
    *open = (errand){g_steal_pointer(&key),
                     g_strdup(piece->url),
                     download_of(errands, piece),
                     supplier,
                     errands->services[supplier].is_stalled ? PIECE_LATE : PIECE_COMING,
                     .asked = g_get_monotonic_time()};
    open->request.url = open->url;
    g_hash_table_insert(errands->open, open->key, open);
    return open;
}

static void note_failure(standing *service, const error *why)
{
    service->failure = *why;
    service->failing_since = service->failing_since ? service->failing_since : g_get_monotonic_time();
}

/* Returns the state that it has now. */
static piece_state follow(fetcher *errands, errand *open, gint64 now)
{
    standing *service = &errands->services[open->supplier];
    download_result result;
    download_state state = download_follow(errands->net, &open->request, &result);
    if (state == DOWNLOAD_FAILED) {
        note_failure(service, &result.why);
        return PIECE_FAILED;
    }
    if (state != DOWNLOAD_PENDING) {
        service->delivered = now;
        service->failing_since = 0;
        service->is_stalled = false;
        return PIECE_HERE;
    }
    if (result.size > open->received)
        service->delivered = now;
    open->received = result.size;
    bool is_silent = now - MAX(open->asked, service->delivered) > SECONDS(SILENCE_S);
    if (open->state != PIECE_COMING || !(is_silent || now - open->asked > SECONDS(LONGEST_WAIT_S)))
        return open->state;
    service->is_stalled |= is_silent;
    return PIECE_LATE;
}

static bool is_forgotten(fetcher *errands, const errand *open, gint64 now)
{
    standing *service = &errands->services[open->supplier];
    /* All of a service's at once, since each time makes chunks again. */
    if (now - open->asked > SECONDS(FORGET_S))
        service->forgotten = now;
    return open->state != PIECE_COMING && open->asked <= service->forgotten;
}

static void look(fetcher *errands)
{
    supplier_set changed = 0;
    gint64 now = g_get_monotonic_time();
    pthread_mutex_lock(&errands->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, errands->open);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        errand *open = value;
        piece_state before = open->state;
        open->state = follow(errands, open, now);
        bool is_over = open->state == PIECE_HERE || is_forgotten(errands, open, now);
        changed |= is_over || open->state != before ? SUPPLIER(open->supplier) : 0;
        if (is_over)
            g_hash_table_iter_remove(&each);
    }
    if (changed)
        provisional_arrived(changed);
    pthread_mutex_unlock(&errands->lock);
}

static void nudge(void *context)
{
    sem_post(&((fetcher *)context)->nudges);
}

static void *watch(void *context)
{
    fetcher *errands = context;
    while (!errands->is_ending) {
        look(errands);
        wait_for_post(&errands->nudges, LOOK_EVERY_MS * G_TIME_SPAN_MILLISECOND);
        while (sem_trywait(&errands->nudges) == 0)
            continue;
    }
    return NULL;
}

fetcher *fetcher_new(downloads *net, bool is_offline, int64_t fresh_since)
{
    fetcher *errands = g_new0(fetcher, 1);
    errands->net = net;
    errands->is_offline = is_offline;
    errands->fresh_since = fresh_since;
    pthread_mutex_init(&errands->lock, NULL);
    errands->open = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, errand_release);
    sem_init(&errands->nudges, 0, 0);
    errands->watcher = thread_start(watch, errands);
    downloads_listen(net, nudge, errands);
    return errands;
}

void fetcher_free(fetcher *errands)
{
    downloads_unlisten(errands->net, nudge, errands);
    errands->is_ending = true;
    nudge(errands);
    pthread_join(errands->watcher, NULL);
    sem_destroy(&errands->nudges);
    g_hash_table_destroy(errands->open);
    pthread_mutex_destroy(&errands->lock);
    g_free(errands);
}

piece_state fetcher_get(fetcher *errands, const piece_request *request, GBytes **bytes)
{
    download_request wanted = download_of(errands, request);
    download_result result;
    download_state state =
        (request->wanted == DEMAND_NONE ? download_peek : download_ask)(errands->net, &wanted, &result);
    if (state == DOWNLOAD_ABSENT)
        return PIECE_NONE;
    if (state == DOWNLOAD_DATA) {
        char *content;
        size_t size;
        if (!g_file_get_contents(result.path, &content, &size, NULL))
            return fetcher_reject(errands, request, "its copy in the cache cannot be read");
        *bytes = g_bytes_new_take(content, size);
        return PIECE_HERE;
    }
    if (request->wanted == DEMAND_NONE)
        return PIECE_UNASKED;

    pthread_mutex_lock(&errands->lock);
    errand *open = errands->is_offline ? NULL : errand_for(errands, request);
    if (state == DOWNLOAD_FAILED)
        note_failure(&errands->services[request->from->supplier], &result.why);
    if (open) {
        open->request.priority = MIN(open->request.priority, wanted.priority);
        open->request.is_ordered |= wanted.is_ordered;
    }
    piece_state found = open && state != DOWNLOAD_FAILED ? open->state : PIECE_FAILED;
    pthread_mutex_unlock(&errands->lock);
    return found;
}

piece_state fetcher_reject(fetcher *errands, const piece_request *request, const char *reason)
{
    download_request wanted = download_of(errands, request);
    error why;
    error_set(&why, "%s: %s", request->from->label, reason);
    download_reject(errands->net, &wanted, reason);
    pthread_mutex_lock(&errands->lock);
    note_failure(&errands->services[request->from->supplier], &why);
    errand_for(errands, request)->state = PIECE_FAILED;
    pthread_mutex_unlock(&errands->lock);
    return PIECE_FAILED;
}

static void wait_for(fetcher *errands, const errand *open)
{
    pthread_mutex_lock(&errands->lock);
    gint64 now = g_get_monotonic_time(), since = errands->services[open->supplier].failing_since;
    download_request request = open->request;
    gint64 patience = SECONDS(PATIENCE_S) - (since ? now - since : 0);
    pthread_mutex_unlock(&errands->lock);
    download_result result;
    int patience_s = (int)(MAX(patience, 0) / G_TIME_SPAN_SECOND);
    if (download_wait(errands->net, &request, patience_s, &result) == DOWNLOAD_FAILED) {
        /* Its patience is spent, so the other pieces are not waited for in turn. */
        pthread_mutex_lock(&errands->lock);
        errands->services[open->supplier].failure = result.why;
        errands->services[open->supplier].failing_since = MIN(now - SECONDS(PATIENCE_S), -1);
        pthread_mutex_unlock(&errands->lock);
    }
}

bool fetcher_wait(fetcher *errands, lack missing)
{
    g_autoptr(GPtrArray) awaited = g_ptr_array_new_with_free_func(errand_release);
    pthread_mutex_lock(&errands->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, errands->open);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const errand *open = value;
        gint64 since = errands->services[open->supplier].failing_since;
        bool is_given_up =
            open->state == PIECE_FAILED && since && g_get_monotonic_time() - since >= SECONDS(PATIENCE_S);
        if (missing.suppliers & SUPPLIER(open->supplier) && !is_given_up)
            g_ptr_array_add(awaited, g_atomic_rc_box_acquire(value));
    }
    pthread_mutex_unlock(&errands->lock);
    for (guint i = 0; i < awaited->len; i++)
        wait_for(errands, awaited->pdata[i]);
    look(errands);
    return lack_is_stale(missing);
}

bool fetcher_failure(fetcher *errands, supplier_set suppliers, error *out)
{
    bool has_one = false;
    pthread_mutex_lock(&errands->lock);
    for (int i = 0; i < SUPPLIER_COUNT && !has_one; i++) {
        has_one = suppliers & SUPPLIER(i) && errands->services[i].failure.message[0];
        if (has_one)
            *out = errands->services[i].failure;
    }
    pthread_mutex_unlock(&errands->lock);
    return has_one;
}
