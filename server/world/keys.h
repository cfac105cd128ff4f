/* Hash tables whose keys are the `xz_key` of a chunk or a region, held in the pointer itself. */
#pragma once
#include <glib.h>

#include "core/hash.h"
#include "core/position.h"

_Static_assert(sizeof(void *) >= sizeof(uint64_t), "a pointer holds a key");

static inline void *xz_pointer(int32_t x, int32_t z)
{
    return GSIZE_TO_POINTER(xz_key(x, z));
}

static inline region_pos region_of_pointer(const void *key)
{
    return (region_pos){(int32_t)(GPOINTER_TO_SIZE(key) >> 32), (int32_t)GPOINTER_TO_SIZE(key)};
}

static inline chunk_pos chunk_of_pointer(const void *key)
{
    region_pos same = region_of_pointer(key);
    return (chunk_pos){same.x, same.z};
}

static inline guint xz_pointer_hash(const void *key)
{
    return (guint)hash_mix(0, GPOINTER_TO_SIZE(key));
}

static inline GHashTable *xz_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(xz_pointer_hash, NULL, NULL, free_value);
}
