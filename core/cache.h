/* Values that can be made again, kept within a byte budget and shared between threads. A value never
 * changes once made. Threads that want the same missing value wait for the one that makes it.
 * A provisional value (core/provisional.h) is made again once something that it lacks has arrived. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "core/error.h"
#include "core/pool.h"

typedef struct cache cache;
typedef struct cache_entry cache_entry;

/* Returns the value and sets its size in bytes, or returns NULL and fills `err`. Failures are not kept. */
typedef void *cache_maker(void *context, size_t *size, error *err);

cache *cache_new(size_t budget, void (*free_value)(void *));
/* Every entry must have been released. Accepts NULL. */
void cache_free(cache *store);

/* The entry is held, and so stays in memory, until it is released. NULL when `make` fails. */
cache_entry *cache_get(cache *store, uint64_t key, cache_maker *make, void *context, error *err);
/* Never waits for a maker: NULL unless the value is ready, and not provisional. */
cache_entry *cache_peek(cache *store, uint64_t key);
const void *cache_value(const cache_entry *entry);
/* Accepts NULL. */
void cache_release(cache_entry *entry);

/* Rather than have its worker wait for another thread's maker, a job can yield: between `begin` and `end`,
 * `cache_get_or_yield` fails where `cache_get` would wait. It is for slow values whose callers pass on a
 * failure and lose little by it. The job then hands itself to `cache_resume`, and runs again when the value
 * is there. */
typedef struct {
    cache *store; /* NULL: it did not yield */
    uint64_t key;
} cache_yield;

cache_entry *cache_get_or_yield(cache *store, uint64_t key, cache_maker *make, void *context, error *err);
void cache_yielding_begin(void);
cache_yield cache_yielding_end(void);
void cache_resume(cache_yield to, pool *workers, job *task);

/* Later calls make the value anew, even if it is being made now. Those who hold the old one keep it. */
void cache_forget(cache *store, uint64_t key);
void cache_forget_all(cache *store);
size_t cache_bytes(cache *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cache_entry, cache_release)
