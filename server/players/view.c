#include "server/players/view.h"

#include "gen/supply.h"
#include "net/chunks.h"
#include "net/screen.h"
#include "server/connection.h"
#include "server/players/movement.h"
#include "server/players/view_shape.h"
#include "server/state.h"

enum {
    GRID_SIDE = 128, /* a power of two that holds the widest view */
    /* Chunks on order: shared out among the players, within these bounds for each. */
    ORDERS_IN_ALL = 2048,
    ORDERS_MIN = 8,
    ORDERS_MAX = 256,
    FIRST_CHUNKS_PER_TICK = 9,
    MOST_CHUNKS_PER_TICK = 1024,
    MOST_UNANSWERED_BATCHES = 10,
    BATCH_WORTH_SENDING = 32, /* fewer wait for the end of a tick */
    RETRY_MS = 10000,
    CATCH_UP_MS = 200,       /* before a chunk that changed while it was on order is ordered again */
    REPLACE_EVERY_MS = 1000, /* provisional chunks, however often downloads arrive */
    STREAM_BUDGET_NS = 2000000,
};

typedef enum { CHUNK_ABSENT, CHUNK_HELD, CHUNK_PROVISIONAL, CHUNK_OUTDATED } chunk_status;

struct view {
    player *who;
    chunk_pos centre;
    int distance;
    uint8_t grid[GRID_SIDE][GRID_SIDE]; /* of chunk_status; wraps around */

    GQueue orders;      /* nearest first */
    size_t next_offset; /* all before it are held, on order, failed or outdated */
    uint64_t renew_ms;  /* when to order the outdated ones again; 0: there are none */
    uint64_t retry_ms;  /* when to order the failed ones again; 0: none failed */

    lack missing;         /* by the provisional ones */
    uint64_t replace_ms;  /* not before then */
    uint64_t put_off_ms;  /* when an order last was */
    bool replaces_ground; /* the chunk that the player is in was provisional, and is on order again */

    double chunks_per_tick, quota;
    uint64_t quota_ms, batch_ms;
    int unanswered, most_unanswered;
    bool was_cut_short; /* the last batch, by a full connection */
};

static uint8_t *status_of(view *own, chunk_pos pos)
{
    return &own->grid[pos.z & (GRID_SIDE - 1)][pos.x & (GRID_SIDE - 1)];
}

static bool keeps(const view *own, chunk_pos pos)
{
    return view_contains(own->distance + VIEW_KEPT_RINGS, pos.x - own->centre.x, pos.z - own->centre.z);
}

bool player_has_chunk(const player *who, chunk_pos pos)
{
    return keeps(who->chunks, pos) && *status_of(who->chunks, pos) != CHUNK_ABSENT;
}

static bool is_current(view *own, chunk_pos pos)
{
    return *status_of(own, pos) == CHUNK_HELD || *status_of(own, pos) == CHUNK_PROVISIONAL;
}

static void place_orders(view *own)
{
    server *srv = own->who->srv;
    guint most = CLAMP(ORDERS_IN_ALL / srv->players->len, ORDERS_MIN, ORDERS_MAX);
    size_t count;
    const view_offset *offsets = view_offsets(own->distance, &count);
    for (; own->next_offset < count && own->orders.length < most; own->next_offset++) {
        int dx = offsets[own->next_offset].dx, dz = offsets[own->next_offset].dz;
        chunk_pos pos = {own->centre.x + dx, own->centre.z + dz};
        if (!is_current(own, pos) && view_contains(own->distance, dx, dz))
            g_queue_push_tail(&own->orders, chunk_order_place(srv->feed, own->who->out->version, pos,
                                                              PRIORITY_PLAYER + dx * dx + dz * dz));
    }
}

static void drop_orders(GQueue *orders)
{
    while (!g_queue_is_empty(orders))
        chunk_order_drop(g_queue_pop_head(orders));
}

/* The new orders come first, so that work which both lists share goes on. */
static void start_over(view *own)
{
    GQueue old = own->orders;
    g_queue_init(&own->orders);
    own->next_offset = 0;
    own->renew_ms = 0;
    place_orders(own);
    drop_orders(&old);
}

int view_distance_of(const player *who)
{
    return CLAMP(who->link->options.view_distance, VIEW_DISTANCE_MIN, who->srv->config->view_distance);
}

view *view_new(player *who)
{
    view *own = g_new0(view, 1);
    own->who = who;
    own->centre = pose_chunk(who->at);
    own->distance = view_distance_of(who);
    own->chunks_per_tick = own->quota = FIRST_CHUNKS_PER_TICK;
    own->most_unanswered = 1;
    send_view_centre(who->out, own->centre);
    return own;
}

void view_free(view *own)
{
    drop_orders(&own->orders);
    g_free(own);
}

/* At most once in a pulse, however fast a client reports moves or changes its view distance. */
static void follow(view *own)
{
    chunk_pos before = own->centre, now = pose_chunk(own->who->at);
    bool has_moved = now.x != before.x || now.z != before.z;
    if (!has_moved && own->distance == view_distance_of(own->who))
        return;
    size_t count;
    const view_offset *offsets = view_offsets(own->distance + VIEW_KEPT_RINGS, &count);
    own->centre = now;
    own->distance = view_distance_of(own->who);
    if (has_moved)
        send_view_centre(own->who->out, now);
    for (size_t i = 0; i < count; i++) {
        chunk_pos pos = {before.x + offsets[i].dx, before.z + offsets[i].dz};
        if (*status_of(own, pos) != CHUNK_ABSENT && !keeps(own, pos)) {
            *status_of(own, pos) = CHUNK_ABSENT;
            send_forget_chunk(own->who->out, pos);
        }
    }
    start_over(own);
}

void view_refresh(view *own, column_box area)
{
    area = box_intersection(area, box_grown(box_of_chunk(own->centre), VIEW_REACH * CHUNK_SIZE));
    if (box_is_empty(area))
        return;
    chunk_pos first = chunk_of_column(area.min), last = chunk_of_column(area.max);
    for (int32_t z = first.z; z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            if (is_current(own, (chunk_pos){x, z}))
                *status_of(own, (chunk_pos){x, z}) = CHUNK_OUTDATED;
        }
    }
    /* Once for all the changes of a pulse, of which a rollback makes thousands. */
    own->renew_ms = server_now_ms(own->who->srv);
}

bool view_lacks_data(const view *own)
{
    return (own->put_off_ms && server_now_ms(own->who->srv) < own->put_off_ms + REPLACE_EVERY_MS) ||
           (own->missing.suppliers && memchr(own->grid, CHUNK_PROVISIONAL, sizeof own->grid));
}

/* Waits for the orders at hand, or a stream of arrivals would keep the far chunks from ever being sent. */
static void replace_provisional(view *own, uint64_t now)
{
    if (now < own->replace_ms || own->orders.length > 0 || !lack_is_stale(own->missing) ||
        supply_is_settling(world_generator(own->who->srv->place)))
        return;
    own->replaces_ground |= *status_of(own, own->centre) == CHUNK_PROVISIONAL;
    uint8_t *statuses = (uint8_t *)own->grid;
    for (size_t i = 0; i < sizeof own->grid; i++)
        statuses[i] = statuses[i] == CHUNK_PROVISIONAL ? CHUNK_OUTDATED : statuses[i];
    own->missing = (lack){0};
    own->replace_ms = now + REPLACE_EVERY_MS;
    own->renew_ms = now;
}

static void note_failure(view *own)
{
    if (own->retry_ms != 0)
        return;
    own->retry_ms = server_now_ms(own->who->srv) + RETRY_MS;
    send_action_bar(own->who->out,
                    RICH_TEXT({.words = "Some of the land here cannot be made. The server's log says why.",
                               .colour = "red"}));
}

static void hand_over(view *own, const chunk_order *order)
{
    server *srv = own->who->srv;
    chunk_pos pos = chunk_order_pos(order);
    send_frames(own->who->out, chunk_order_frames(order));
    lack missing = chunk_order_lacks(order);
    *status_of(own, pos) = chunk_order_is_outdated(order) ? CHUNK_OUTDATED
                           : missing.suppliers            ? CHUNK_PROVISIONAL
                                                          : CHUNK_HELD;
    own->missing = lack_merged(own->missing, missing);
    if (own->replaces_ground && pos.x == own->centre.x && pos.z == own->centre.z) {
        own->replaces_ground = false;
        movement_unbury(own->who);
    }
    CALL_HOOKS_WITH(srv, chunk_sent, own->who, pos, entry.context);
    srv->chunks_sent++;
    world_touch(srv->place, pos);
}

/* An outdated chunk is better than a hole, but would take back changes that the client has been told of. */
static bool is_worth_sending(view *own, const chunk_order *order)
{
    return !chunk_order_is_outdated(order) || *status_of(own, chunk_order_pos(order)) == CHUNK_ABSENT;
}

static bool nearest_is_done(view *own)
{
    return own->orders.head && chunk_order_is_done(own->orders.head->data);
}

static void send_batch(view *own, int most)
{
    player *who = own->who;
    int count = 0;
    while (count < most && nearest_is_done(own) && connection_has_room(who->link)) {
        chunk_order *order = g_queue_pop_head(&own->orders);
        if (chunk_order_is_outdated(order))
            own->renew_ms = server_now_ms(who->srv) + CATCH_UP_MS;
        if (chunk_order_was_put_off(order)) {
            own->put_off_ms = server_now_ms(who->srv);
            own->renew_ms = own->renew_ms ? own->renew_ms : own->put_off_ms + CATCH_UP_MS;
        } else if (!chunk_order_frames(order)) {
            note_failure(own);
        } else if (is_worth_sending(own, order)) {
            if (count++ == 0)
                send_empty(who->out, PLAY_OUT_CHUNK_BATCH_START);
            hand_over(own, order);
        }
        chunk_order_drop(order);
        place_orders(own);
    }
    if (count == 0)
        return;
    send_varint(who->out, PLAY_OUT_CHUNK_BATCH_FINISHED, count);
    own->unanswered++;
    own->was_cut_short = !connection_has_room(who->link);
    own->quota = MAX(own->quota - count, 0);
    own->batch_ms = server_now_ms(who->srv);
}

void view_send_ground(view *own)
{
    follow(own);
    place_orders(own);
    if (!is_current(own, own->centre))
        send_batch(own, 1);
}

static bool batch_is_due(view *own, uint64_t now)
{
    if (own->unanswered >= own->most_unanswered)
        return false;
    if (own->was_cut_short || now >= own->batch_ms + TICK_MS)
        return true;
    int ready = 0;
    for (GList *node = own->orders.head;
         node && ready < BATCH_WORTH_SENDING && chunk_order_is_done(node->data); node = node->next)
        ready++;
    return MIN(ready, own->quota) >= BATCH_WORTH_SENDING;
}

/* An outdated order is left to finish, or one that is slower than the edits never would. */
static bool renewal_is_due(view *own, uint64_t now)
{
    return own->renew_ms != 0 && now >= own->renew_ms &&
           !(own->orders.head && chunk_order_is_outdated(own->orders.head->data));
}

static void stream(view *own, uint64_t now)
{
    follow(own);
    if (own->retry_ms != 0 && now >= own->retry_ms) {
        own->retry_ms = 0;
        start_over(own);
    }
    replace_provisional(own, now);
    if (renewal_is_due(own, now))
        start_over(own);
    double earned = own->chunks_per_tick * (double)(now - own->quota_ms) / TICK_MS;
    own->quota = MIN(own->quota + earned, own->chunks_per_tick + 1);
    own->quota_ms = now;
    if (batch_is_due(own, now))
        send_batch(own, (int)own->quota);
}

void views_stream(server *srv)
{
    uint64_t end = uv_hrtime() + STREAM_BUDGET_NS;
    for (guint served = 0; served < srv->players->len && uv_hrtime() < end; served++) {
        player *who = srv->players->pdata[srv->next_to_stream++ % srv->players->len];
        stream(who->chunks, server_now_ms(srv));
    }
}

static void on_batch_received(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    const double slowest = 0.01;
    view *own = who->chunks;
    double wanted = reader_f32(in);
    if (!read_end(in) || own->unanswered == 0)
        return;
    own->unanswered--;
    own->most_unanswered = MOST_UNANSWERED_BATCHES;
    own->chunks_per_tick = fmin(fmax(wanted, slowest), MOST_CHUNKS_PER_TICK); /* NaN is the slowest */
}

void views_start(server *srv)
{
    server_on_packet(srv, PLAY_IN_CHUNK_BATCH_RECEIVED, on_batch_received, NULL);
}
