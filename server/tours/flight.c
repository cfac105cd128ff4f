#include "server/tours/flight.h"

#include "net/screen.h"
#include "server/players/camera.h"
#include "server/players/view.h"
#include "server/players/view_shape.h"
#include "server/state.h"

#define SHORTEST_TRANSFER_S 2.0
#define TRANSFER_SPEED 30.0 /* blocks a second, unless the tour is faster */
#define LONGEST_TRANSFER 1000.0
#define PACE_PER_TICK 0.0625

enum {
    TRANSFER = -1, /* the leg that leads to the first waypoint */
    SECONDS_AHEAD = 8,
    ORDERS_IN_ALL = 1024,
    ORDERS_AT_LEAST = 16,
    /* Behind all that any player sees now. */
    PRIORITY_AHEAD = PRIORITY_PLAYER + 2 * VIEW_REACH * VIEW_REACH,
};

/* How far along a tour something is. */
typedef struct {
    int index;
    leg curve;
    double seconds;
} progress;

struct flight {
    player *who;
    tour path;
    progress now;
    double pace; /* seconds of the tour in a real one, from 0 to 1 */
    bool is_paused;
    unsigned ticks;
    GPtrArray *orders; /* of chunk_order */
};

/* False at the end, where it stays. */
static bool advance(const tour *path, progress *at, double seconds)
{
    for (at->seconds += seconds; at->seconds > at->curve.seconds;) {
        if (!path->loops && at->index + 1 == tour_leg_count(path)) {
            at->seconds = at->curve.seconds;
            return false;
        }
        at->seconds -= at->curve.seconds;
        at->index = (at->index + 1) % tour_leg_count(path);
        at->curve = tour_leg(path, at->index);
    }
    return true;
}

static void set_out(flight *own, const tour *path, shot from, shot pace)
{
    leg first = tour_leg(path, 0);
    shot start = first.controls[0];
    bool is_cut = shots_apart(from, start) > LONGEST_TRANSFER;
    double seconds = fmax(leg_seconds(from, start, fmax(path->speed, TRANSFER_SPEED)), SHORTEST_TRANSFER_S);
    own->path = *path;
    own->now =
        is_cut ? (progress){.curve = first}
               : (progress){TRANSFER, .curve = leg_between(from, pace, start, leg_pace(&first, 0), seconds)};
    own->pace = !is_cut;
    own->is_paused = false;
    own->ticks = 0;
}

flight *flight_new(player *who, const tour *path)
{
    flight *own = g_new0(flight, 1);
    own->who = who;
    own->orders = g_ptr_array_new_with_free_func((GDestroyNotify)chunk_order_drop);
    set_out(own, path, shot_of_pose(player_eye(who)), (shot){0});
    camera_take(who);
    return own;
}

void flight_free(flight *own)
{
    g_ptr_array_unref(own->orders);
    g_free(own);
}

void flight_switch(flight *own, const tour *path)
{
    shot pace = leg_pace(&own->now.curve, own->now.seconds);
    for (int axis = 0; axis < AXES; axis++)
        pace.along[axis] *= own->pace;
    set_out(own, path, leg_at(&own->now.curve, own->now.seconds), pace);
}

void flight_pause(flight *own, bool is_paused)
{
    own->is_paused = is_paused;
}

bool flight_is_paused(const flight *own)
{
    return own->is_paused;
}

static chunk_pos chunk_within_border(const flight *own, pose at)
{
    column_box border = own->who->srv->border;
    at.x = CLAMP(at.x, border.min.x, border.max.x);
    at.z = CLAMP(at.z, border.min.z, border.max.z);
    return pose_chunk(at);
}

/* What comes into view on the way to `centre`. Chunks that are made already stay in the feed's cache. */
static void order_around(flight *own, chunk_pos centre, chunk_pos before, guint most)
{
    const player *who = own->who;
    int distance = view_distance_of(who);
    size_t count;
    const view_offset *offsets = view_offsets(distance, &count);
    for (size_t i = 0; i < count && own->orders->len < most; i++) {
        chunk_pos pos = {centre.x + offsets[i].dx, centre.z + offsets[i].dz};
        if (!view_contains(distance, offsets[i].dx, offsets[i].dz) ||
            view_contains(distance, pos.x - before.x, pos.z - before.z))
            continue;
        chunk_order *order = chunk_order_place(who->srv->feed, who->out->version, pos,
                                               PRIORITY_AHEAD + (int32_t)own->orders->len);
        if (chunk_order_is_done(order))
            chunk_order_drop(order);
        else
            g_ptr_array_add(own->orders, order);
    }
}

/* The new orders come first, so that work which both lists share goes on. */
static void order_ahead(flight *own, int flyers)
{
    GPtrArray *old = own->orders;
    own->orders = g_ptr_array_new_with_free_func((GDestroyNotify)chunk_order_drop);
    progress ahead = own->now;
    chunk_pos before = pose_chunk(own->who->at);
    for (int second = 0; second < SECONDS_AHEAD; second++) {
        advance(&own->path, &ahead, 1);
        chunk_pos centre = chunk_within_border(own, pose_of_shot(leg_at(&ahead.curve, ahead.seconds)));
        order_around(own, centre, before, (guint)MAX(ORDERS_IN_ALL / flyers, ORDERS_AT_LEAST));
        before = centre;
    }
    g_ptr_array_unref(old);
}

/* A chunk's length on. The client moves nothing in a chunk that it lacks. */
static bool has_land_ahead(const flight *own)
{
    shot pace = leg_pace(&own->now.curve, own->now.seconds);
    double share = CHUNK_SIZE / fmax(hypot(pace.along[AXIS_X], pace.along[AXIS_Z]), CHUNK_SIZE);
    pose ahead = pose_of_shot(leg_at(&own->now.curve, own->now.seconds));
    ahead.x += share * pace.along[AXIS_X];
    ahead.z += share * pace.along[AXIS_Z];
    return player_has_chunk(own->who, chunk_within_border(own, ahead));
}

static void tell_state(const flight *own, bool waits)
{
    const char *state = own->is_paused ? " is paused: /tour resume"
                        : waits        ? " waits for the land ahead"
                                       : ": sneak to leave";
    send_action_bar(own->who->out, RICH_TEXT({.words = own->path.name, .colour = "aqua"}, {.words = state}));
}

bool flight_tick(flight *own, int flyers)
{
    bool waits = !has_land_ahead(own);
    own->pace += own->is_paused || waits ? -PACE_PER_TICK : PACE_PER_TICK;
    own->pace = CLAMP(own->pace, 0, 1);
    bool goes_on = advance(&own->path, &own->now, own->pace / TICKS_PER_SECOND);
    camera_move(own->who, pose_of_shot(leg_at(&own->now.curve, own->now.seconds)));
    /* An order that is held after it is done would keep its chunk from being made anew. */
    for (guint i = own->orders->len; i-- > 0;) {
        if (chunk_order_is_done(own->orders->pdata[i]))
            g_ptr_array_remove_index_fast(own->orders, i);
    }
    if (own->ticks % TICKS_PER_SECOND == 0) {
        order_ahead(own, flyers);
        if (own->ticks == 0 || own->pace == 0)
            tell_state(own, waits);
    }
    own->ticks++;
    return goes_on;
}
