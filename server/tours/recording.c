#include "server/tours/recording.h"

#include "config/values.h"
#include "server/players/camera.h"

#define SLOWEST_TOUR 0.5
#define FASTEST_TOUR 100.0

typedef struct {
    task base;
    caller from;
    tour_shelf *shelf;
    tour_change kind;
    char name[GIVEN_NAME_SIZE];
    pose eye;
    int number; /* of a waypoint, from 1; 0: the end */
    double speed;
    bool loops;

    tour result;
    bool ok;
    error err;
} recording;

bool find_tour(tour_shelf *shelf, const char *name, tour *out, error *err)
{
    return tour_shelf_find(shelf, name, out) ||
           error_set(err, "there is no tour named %s; /tour lists them", name);
}

char *tour_summary(const tour *path)
{
    if (path->count < 2)
        return g_strdup("1 waypoint; it needs another");
    return g_strdup_printf("%d waypoints, %.0f s at %g blocks a second%s", path->count, tour_seconds(path),
                           path->speed, path->loops ? ", looping" : "");
}

static bool begin_tour(recording *own, error *err)
{
    g_autoptr(GArray) tours = tour_shelf_list(own->shelf);
    own->result = (tour){.speed = USUAL_TOUR_SPEED};
    g_strlcpy(own->result.name, own->name, sizeof own->result.name);
    return tours->len < MOST_TOURS ||
           error_set(err, "a world may have %d tours; delete one first", MOST_TOURS);
}

static bool change_waypoints(recording *own, error *err)
{
    tour *path = &own->result;
    int last = path->count + (own->kind == TOUR_ADD);
    own->number = own->number > 0 ? own->number : last;
    if (own->number > last)
        return error_set(err, "the tour %s has no waypoint %d, only %d", path->name, own->number,
                         path->count);
    if (last > MOST_WAYPOINTS)
        return error_set(err, "a tour may have %d waypoints", MOST_WAYPOINTS);
    pose *at = &path->waypoints[own->number - 1];
    size_t bytes_after = (size_t)(last - own->number) * sizeof *at;
    if (own->kind == TOUR_REMOVE) {
        memmove(at, at + 1, bytes_after);
        path->count--;
        return true;
    }
    if (own->kind == TOUR_ADD)
        memmove(at + 1, at, bytes_after);
    *at = own->eye;
    path->count = last;
    return true;
}

static bool change_tour(recording *own, error *err)
{
    if (!find_tour(own->shelf, own->name, &own->result, err) &&
        (own->kind != TOUR_ADD || !begin_tour(own, err)))
        return false;
    if (own->kind == TOUR_SPEED)
        own->result.speed = own->speed;
    else if (own->kind == TOUR_LOOP)
        own->result.loops = own->loops;
    else if (own->kind == TOUR_DELETE)
        own->result.count = 0;
    else if (!change_waypoints(own, err))
        return false;
    return tour_shelf_put(own->shelf, &own->result, err);
}

static void store_change(task *self)
{
    recording *own = (recording *)self;
    own->ok = change_tour(own, &own->err);
}

static void report_change(task *self)
{
    static const char *const verbs[] = {
        [TOUR_ADD] = "Added", [TOUR_MOVE] = "Moved", [TOUR_REMOVE] = "Removed"};
    g_autofree recording *own = (recording *)self;
    g_autofree char *summary = own->ok ? tour_summary(&own->result) : NULL;
    if (!own->ok)
        reply_error(own->from, own->err.message);
    else if (own->result.count == 0)
        reply(own->from, "Deleted the tour %s", own->result.name);
    else if (own->kind <= TOUR_REMOVE)
        reply(own->from, "%s waypoint %d. %s has %s", verbs[own->kind], own->number, own->result.name,
              summary);
    else
        reply(own->from, "%s has %s", own->result.name, summary);
}

static bool read_value(recording *own, const char *text, error *err)
{
    if (own->kind == TOUR_SPEED)
        return value_number(text, SLOWEST_TOUR, FASTEST_TOUR, &own->speed, err) ||
               error_prefix(err, "blocks a second");
    if (own->kind == TOUR_LOOP)
        return value_switch(text, &own->loops, err);
    return !text || value_int(text, 1, MOST_WAYPOINTS, &own->number, err) || error_prefix(err, "waypoint");
}

bool record_change(tour_shelf *shelf, const command_call *call, error *err)
{
    const char *name = call->arguments[0].text;
    if (!given_name_check(name, "tour", err))
        return false;
    g_autofree recording *own = g_new(recording, 1);
    *own = (recording){{.work = store_change, .done = report_change},
                       call->from,
                       shelf,
                       .kind = (tour_change)call->row->tag};
    g_strlcpy(own->name, name, sizeof own->name);
    if (call->who) {
        own->eye = player_eye(call->who);
        own->eye.yaw = remainderf(own->eye.yaw, 360);
    }
    if (!read_value(own, call->arguments[1].text, err))
        return false;
    server_submit_ordered(call->from.srv, &((recording *)g_steal_pointer(&own))->base);
    return true;
}
