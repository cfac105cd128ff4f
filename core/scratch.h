/* Working memory that each thread keeps from one call to the next. */
#pragma once
#include <glib.h>

/* Zeroed at the thread's first call. The key's own function frees it when the thread ends. */
static inline void *thread_scratch(GPrivate *key, size_t size)
{
    void *own = g_private_get(key);
    if (!own)
        g_private_set(key, own = g_malloc0(size));
    return own;
}
