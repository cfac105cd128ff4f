#include "server/chunk_feed.h"

#include "core/cache.h"
#include "core/log.h"
#include "net/chunks.h"
#include "server/allowance.h"
#include "server/state.h"
#include "server/tasks.h"
#include "server/world/keys.h"

struct chunk_feed {
    server *srv;
    cache *packets;     /* of buffers */
    GHashTable *orders; /* by key; not the outdated ones */
    size_t waiting;
    atomic_uint_fast64_t encoded;
    allowance complaints;
};

typedef struct {
    chunk_feed *feed;
    const game_version *version;
    chunk_pos pos;
} chunk_wish;

struct chunk_order {
    task making;
    chunk_wish wish;
    uint64_t key;
    int32_t priority;
    int holders;
    bool is_being_made, is_outdated;
    /* The worker's while it is being made. */
    cache_entry *packet;
    char *failure;
    provisional_scope outcome;
};

static uint64_t key_of(int version_index, chunk_pos pos)
{
    const uint64_t mask = (1 << 28) - 1;
    return (uint64_t)version_index << 56 | ((uint64_t)pos.x & mask) << 28 | ((uint64_t)pos.z & mask);
}

static void *encode(void *context, size_t *size, error *err)
{
    const chunk_wish *wish = context;
    g_autoptr(chunk) blocks = world_chunk(wish->feed->srv->place, wish->pos, err);
    if (!blocks)
        return NULL;
    outbox out = {.version = wish->version, .compressed = true};
    send_chunk(&out, blocks);
    wish->feed->encoded++;

    buffer *frames = NULL;
    if (out.frames.size <= FRAME_MAX) {
        *size = sizeof *frames + out.frames.size;
        frames = g_malloc(*size);
        *frames =
            (buffer){.data = memcpy(frames + 1, out.frames.data, out.frames.size), .size = out.frames.size};
    } else {
        error_set(err, "it is larger than a packet may be");
    }
    outbox_free(&out);
    return frames;
}

static cache_entry *get_packet(chunk_wish *wish, error *err)
{
    return cache_get_or_yield(wish->feed->packets, key_of(wish->version->index, wish->pos), encode, wish,
                              err);
}

bool chunk_feed_prepare(chunk_feed *feed, const game_version *version, chunk_pos pos, error *err)
{
    g_autoptr(cache_entry) packet = get_packet(&(chunk_wish){feed, version, pos}, err);
    return packet != NULL;
}

static void make(task *self)
{
    chunk_order *order = (chunk_order *)self;
    error err;
    provisional_scope outer = provisional_begin(DEMAND_SOON);
    order->packet = get_packet(&order->wish, &err);
    order->outcome = provisional_drop(outer);
    g_free(order->failure);
    order->failure = order->packet || order->outcome.was_put_off ? NULL : g_strdup(err.message);
}

static void set_being_made(chunk_order *order, bool is_being_made)
{
    order->is_being_made = is_being_made;
    order->wish.feed->waiting += is_being_made ? 1 : -1;
}

static void destroy(chunk_order *order)
{
    if (!order->is_outdated)
        g_hash_table_remove(order->wish.feed->orders, GSIZE_TO_POINTER(order->key));
    cache_release(order->packet);
    g_free(order->failure);
    g_free(order);
}

static void made(task *self)
{
    chunk_order *order = (chunk_order *)self;
    set_being_made(order, false);
    /* One broken source fails every chunk, again and again. */
    if (order->failure && allowance_take(&order->wish.feed->complaints, 1, 0.1, 3, server_now_ms(self->srv)))
        log_error("chunk %d,%d: %s", order->wish.pos.x, order->wish.pos.z, order->failure);
    g_clear_pointer(&order->failure, g_free);
    if (order->holders == 0)
        destroy(order);
}

chunk_order *chunk_order_place(chunk_feed *feed, const game_version *version, chunk_pos pos, int32_t priority)
{
    uint64_t key = key_of(version->index, pos);
    chunk_order *order = g_hash_table_lookup(feed->orders, GSIZE_TO_POINTER(key));
    if (!order) {
        order = g_new(chunk_order, 1);
        *order = (chunk_order){.making = {.work = make, .done = made, .yields = true},
                               .wish = {feed, version, pos},
                               .key = key,
                               .priority = priority,
                               .packet = cache_peek(feed->packets, key)};
        g_hash_table_insert(feed->orders, GSIZE_TO_POINTER(order->key), order);
        if (!order->packet) {
            set_being_made(order, true);
            server_submit(feed->srv, &order->making, priority);
        }
    } else if (priority < order->priority &&
               (!order->is_being_made ||
                pool_reprioritize(order->making.queue, &order->making.base, priority))) {
        order->priority = priority;
    }
    order->holders++;
    return order;
}

void chunk_order_drop(chunk_order *order)
{
    if (--order->holders > 0)
        return;
    if (order->is_being_made && tasks_cancel(&order->making))
        set_being_made(order, false);
    if (!order->is_being_made)
        destroy(order);
}

chunk_pos chunk_order_pos(const chunk_order *order)
{
    return order->wish.pos;
}

bool chunk_order_is_done(const chunk_order *order)
{
    return !order->is_being_made;
}

const buffer *chunk_order_frames(const chunk_order *order)
{
    return order->packet ? cache_value(order->packet) : NULL;
}

bool chunk_order_was_put_off(const chunk_order *order)
{
    return !order->packet && order->outcome.was_put_off;
}

lack chunk_order_lacks(const chunk_order *order)
{
    return order->outcome.missing;
}

bool chunk_order_is_outdated(const chunk_order *order)
{
    return order->is_outdated;
}

static void forget_chunk(chunk_feed *feed, chunk_pos pos)
{
    for (int version = 0; version < VERSION_COUNT; version++) {
        uint64_t key = key_of(version, pos);
        cache_forget(feed->packets, key);
        chunk_order *order = g_hash_table_lookup(feed->orders, GSIZE_TO_POINTER(key));
        if (order)
            order->is_outdated = true;
        g_hash_table_remove(feed->orders, GSIZE_TO_POINTER(key));
    }
}

static void forget_everything(chunk_feed *feed)
{
    cache_forget_all(feed->packets);
    GHashTableIter orders;
    void *order;
    g_hash_table_iter_init(&orders, feed->orders);
    while (g_hash_table_iter_next(&orders, NULL, &order))
        ((chunk_order *)order)->is_outdated = true;
    g_hash_table_remove_all(feed->orders);
}

void chunk_feed_forget(chunk_feed *feed, column_box area)
{
    enum { MOST_ONE_BY_ONE = 4096 };
    chunk_pos first = chunk_of_column(area.min), last = chunk_of_column(area.max);
    if ((int64_t)(last.x - first.x + 1) * (last.z - first.z + 1) > MOST_ONE_BY_ONE) {
        forget_everything(feed);
        return;
    }
    for (int32_t z = first.z; z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++)
            forget_chunk(feed, (chunk_pos){x, z});
    }
}

void chunk_feed_measure(chunk_feed *feed, server_figures *out)
{
    out->chunks_encoded = feed->encoded;
    out->chunks_waiting = feed->waiting;
    out->chunk_cache_bytes = cache_bytes(feed->packets);
}

chunk_feed *chunk_feed_new(server *srv, size_t budget)
{
    chunk_feed *feed = g_new0(chunk_feed, 1);
    feed->srv = srv;
    feed->packets = cache_new(budget, g_free);
    feed->orders = xz_table_new(NULL);
    return feed;
}

void chunk_feed_free(chunk_feed *feed)
{
    g_hash_table_destroy(feed->orders);
    cache_free(feed->packets);
    g_free(feed);
}
