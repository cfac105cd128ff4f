#include "core/cache.h"

#include <assert.h>
#include <pthread.h>

#include "core/hash.h"
#include "core/provisional.h"

struct cache_entry {
    uint64_t key;
    cache *owner;
    void *value; /* NULL while it is being made */
    size_t size;
    lack missing;
    int holders;
    bool forgotten;
    pool *parked_in; /* where jobs await the value, if any do */
    GList idle_link;
};

struct cache {
    pthread_mutex_t lock;
    pthread_cond_t made;
    GHashTable *entries;
    GQueue idle; /* entries that nobody holds, the longest unused first */
    size_t bytes, idle_bytes, budget;
    void (*free_value)(void *);
};

static _Thread_local bool may_yield;
static _Thread_local cache_yield yielded;

/* GLib's own folds the halves together, which makes keys of (x, z) collide along diagonals. */
static guint hash_key(const void *key)
{
    return (guint)hash_mix(0, *(const uint64_t *)key);
}

cache *cache_new(size_t budget, void (*free_value)(void *))
{
    cache *store = g_new0(cache, 1);
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->made, NULL);
    store->entries = g_hash_table_new(hash_key, g_int64_equal);
    store->budget = budget;
    store->free_value = free_value;
    return store;
}

static void destroy(cache_entry *entry)
{
    entry->owner->bytes -= entry->size;
    if (entry->value)
        entry->owner->free_value(entry->value);
    g_free(entry);
}

static void end_idling(cache_entry *entry)
{
    g_queue_unlink(&entry->owner->idle, &entry->idle_link);
    entry->owner->idle_bytes -= entry->size;
}

static void forget(cache_entry *entry)
{
    if (entry->forgotten)
        return;
    entry->forgotten = true;
    g_hash_table_remove(entry->owner->entries, &entry->key);
    if (entry->holders == 0) {
        end_idling(entry);
        destroy(entry);
    }
}

/* However much is held, some room stays for the rest, or each use of a value would make it again. */
static void trim(cache *store)
{
    while (store->bytes > store->budget && store->idle_bytes > store->budget / 4)
        forget(g_queue_peek_head(&store->idle));
}

static cache_entry *hold(cache_entry *entry)
{
    if (entry->holders++ == 0)
        end_idling(entry);
    return entry;
}

static void release(cache_entry *entry)
{
    if (--entry->holders > 0)
        return;
    if (entry->forgotten) {
        destroy(entry);
    } else {
        g_queue_push_tail_link(&entry->owner->idle, &entry->idle_link);
        entry->owner->idle_bytes += entry->size;
    }
}

/* Called with the lock held, which it gives up while the maker runs. */
static cache_entry *make_entry(cache *store, uint64_t key, cache_maker *make, void *context, error *err)
{
    cache_entry *entry = g_new(cache_entry, 1);
    *entry = (cache_entry){.key = key, .owner = store, .holders = 1, .idle_link.data = entry};
    g_hash_table_insert(store->entries, &entry->key, entry);

    pthread_mutex_unlock(&store->lock);
    size_t size = 0;
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    void *value = make(context, &size, err);
    lack missing = provisional_end(outer).missing;
    pthread_mutex_lock(&store->lock);

    pthread_cond_broadcast(&store->made);
    if (entry->parked_in)
        pool_wake(entry->parked_in, entry);
    if (!value) {
        if (!entry->forgotten)
            g_hash_table_remove(store->entries, &key);
        g_free(entry);
        return NULL;
    }
    entry->value = value;
    entry->missing = missing;
    entry->size = size + sizeof *entry;
    store->bytes += entry->size;
    trim(store);
    return entry;
}

static cache_entry *get(cache *store, uint64_t key, cache_maker *make, void *context, bool yields, error *err)
{
    pthread_mutex_lock(&store->lock);
    cache_entry *entry;
    while ((entry = g_hash_table_lookup(store->entries, &key)) && !entry->value) {
        if (yields) {
            pthread_mutex_unlock(&store->lock);
            yielded = (cache_yield){store, key};
            error_set(err, "another thread is making it");
            return NULL;
        }
        pthread_cond_wait(&store->made, &store->lock);
    }
    if (entry && entry->missing.suppliers && lack_is_stale(entry->missing))
        forget(g_steal_pointer(&entry));
    if (entry)
        provisional_inherit(entry->missing);
    entry = entry ? hold(entry) : make_entry(store, key, make, context, err);
    pthread_mutex_unlock(&store->lock);
    return entry;
}

cache_entry *cache_get(cache *store, uint64_t key, cache_maker *make, void *context, error *err)
{
    return get(store, key, make, context, false, err);
}

cache_entry *cache_get_or_yield(cache *store, uint64_t key, cache_maker *make, void *context, error *err)
{
    return get(store, key, make, context, may_yield, err);
}

void cache_yielding_begin(void)
{
    may_yield = true;
    yielded = (cache_yield){0};
}

cache_yield cache_yielding_end(void)
{
    may_yield = false;
    return yielded;
}

void cache_resume(cache_yield to, pool *workers, job *task)
{
    pthread_mutex_lock(&to.store->lock);
    cache_entry *entry = g_hash_table_lookup(to.store->entries, &to.key);
    if (entry && !entry->value && (!entry->parked_in || entry->parked_in == workers)) {
        entry->parked_in = workers;
        pool_park(workers, task, entry);
    } else {
        pool_submit(workers, task, task->priority);
    }
    pthread_mutex_unlock(&to.store->lock);
}

cache_entry *cache_peek(cache *store, uint64_t key)
{
    pthread_mutex_lock(&store->lock);
    cache_entry *entry = g_hash_table_lookup(store->entries, &key);
    entry = entry && entry->value && !entry->missing.suppliers ? hold(entry) : NULL;
    pthread_mutex_unlock(&store->lock);
    return entry;
}

const void *cache_value(const cache_entry *entry)
{
    /* Its holder may have handed it to the maker of another value. */
    provisional_inherit(entry->missing);
    return entry->value;
}

void cache_release(cache_entry *entry)
{
    if (!entry)
        return;
    cache *store = entry->owner;
    pthread_mutex_lock(&store->lock);
    release(entry);
    trim(store);
    pthread_mutex_unlock(&store->lock);
}

void cache_forget(cache *store, uint64_t key)
{
    pthread_mutex_lock(&store->lock);
    cache_entry *entry = g_hash_table_lookup(store->entries, &key);
    if (entry)
        forget(entry);
    pthread_mutex_unlock(&store->lock);
}

void cache_forget_all(cache *store)
{
    pthread_mutex_lock(&store->lock);
    GList *entries = g_hash_table_get_values(store->entries);
    for (GList *link = entries; link; link = link->next)
        forget(link->data);
    g_list_free(entries);
    pthread_mutex_unlock(&store->lock);
}

size_t cache_bytes(cache *store)
{
    pthread_mutex_lock(&store->lock);
    size_t bytes = store->bytes;
    pthread_mutex_unlock(&store->lock);
    return bytes;
}

void cache_free(cache *store)
{
    if (!store)
        return;
    cache_forget_all(store);
    assert(store->bytes == 0);
    g_hash_table_destroy(store->entries);
    g_free(store);
}
