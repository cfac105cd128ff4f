#include "server/life/walkways.h"

struct walkways {
    GHashTable *by_chunk;
    /* Most look-ups are of the same chunk as the last. */
    uint64_t last_key;
    const footings *last;
};

/* Of its own, since GLib's would give x ^ z. */
static guint hash_key(const void *key)
{
    return (guint)((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32);
}

walkways *walkways_new(void)
{
    walkways *ways = g_new0(walkways, 1);
    ways->by_chunk = g_hash_table_new(hash_key, NULL);
    return ways;
}

void walkways_free(walkways *ways)
{
    g_hash_table_unref(ways->by_chunk);
    g_free(ways);
}

void walkways_set(walkways *ways, chunk_pos pos, const footings *found)
{
    void *key = GSIZE_TO_POINTER(xz_key(pos.x, pos.z));
    if (found)
        g_hash_table_insert(ways->by_chunk, key, (void *)found);
    else
        g_hash_table_remove(ways->by_chunk, key);
    ways->last = NULL;
}

const footings *walkways_of(walkways *ways, chunk_pos pos)
{
    static const footings none;
    uint64_t key = xz_key(pos.x, pos.z);
    if (!ways->last || key != ways->last_key) {
        const footings *found = g_hash_table_lookup(ways->by_chunk, GSIZE_TO_POINTER(key));
        ways->last = found ? found : &none;
        ways->last_key = key;
    }
    return ways->last;
}
