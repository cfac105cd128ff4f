#include "server/tours/tours.h"

#include "server/players/camera.h"
#include "server/tours/flight.h"
#include "server/tours/recording.h"

typedef struct {
    server *srv;
    tour_shelf *shelf;
    GArray *offered;     /* the tours whose names were last lent to a completion */
    GHashTable *flights; /* by player_id */
} tour_desk;

static flight *flight_of(const tour_desk *desk, const player *who)
{
    return g_hash_table_lookup(desk->flights, GINT_TO_POINTER(who->id));
}

static void end_flight(tour_desk *desk, player *who)
{
    g_hash_table_remove(desk->flights, GINT_TO_POINTER(who->id));
    camera_release(who);
    player_tell(who, PLAIN_TEXT("The tour is over"));
}

static bool list_tours(const command_call *call, error *err G_GNUC_UNUSED)
{
    g_autoptr(GArray) tours = tour_shelf_list(((tour_desk *)call->context)->shelf);
    if (tours->len == 0)
        reply(call->from, "There are no tours yet; operators record them with /tour add");
    for (guint i = 0; i < tours->len; i++) {
        const tour *path = &g_array_index(tours, tour, i);
        g_autofree char *summary = tour_summary(path), *line = g_strconcat("/tour play ", path->name, NULL);
        reply_text(
            call->from,
            RICH_TEXT({.words = path->name, .colour = "aqua", .click = CLICK_RUN_COMMAND, .target = line},
                      {.words = ": "}, {.words = summary}));
    }
    return true;
}

static bool show_waypoints(const command_call *call, error *err)
{
    tour path;
    if (!find_tour(((tour_desk *)call->context)->shelf, call->arguments[0].text, &path, err))
        return false;
    for (int i = 0; i < path.count; i++) {
        pose at = path.waypoints[i];
        reply(call->from, "%d: %.1f %.1f %.1f, yaw %.0f, pitch %.0f", i + 1, at.x, at.y, at.z, at.yaw,
              at.pitch);
    }
    return true;
}

static bool play(const command_call *call, error *err)
{
    tour_desk *desk = call->context;
    player *who = call_player(call, 1);
    tour path;
    if (!find_tour(desk->shelf, call->arguments[0].text, &path, err))
        return false;
    if (path.count < 2)
        return error_set(err, "the tour %s has one waypoint, and needs another: /tour add %s", path.name,
                         path.name);
    if (who->journey)
        return error_set(err, "a teleport is under way; try again in a moment");
    if (flight_of(desk, who))
        flight_switch(flight_of(desk, who), &path);
    else
        g_hash_table_insert(desk->flights, GINT_TO_POINTER(who->id), flight_new(who, &path));
    reply((caller){who->srv, who->id}, "Flying %s; sneak or /tour stop to leave, /tour pause to hold",
          path.name);
    if (who != call->who)
        reply(call->from, "%s is flying %s", who->profile.name, path.name);
    return true;
}

enum { PAUSE, RESUME, STOP };

static bool steer(const command_call *call, error *err)
{
    flight *own = flight_of(call->context, call->who);
    if (!own)
        return error_set(err, "you are not on a tour; /tour lists them");
    if (call->row->tag == STOP) {
        end_flight(call->context, call->who);
        return true;
    }
    flight_pause(own, call->row->tag == PAUSE && !flight_is_paused(own));
    reply(call->from, flight_is_paused(own) ? "Paused; /tour resume goes on" : "The tour goes on");
    return true;
}

static bool record(const command_call *call, error *err)
{
    return record_change(((tour_desk *)call->context)->shelf, call, err);
}

static void suggest_tours(const command_call *call, GPtrArray *words)
{
    tour_desk *desk = call->context;
    g_array_unref(desk->offered);
    GArray *tours = desk->offered = tour_shelf_list(desk->shelf);
    for (guint i = 0; i < tours->len; i++)
        g_ptr_array_add(words, g_array_index(tours, tour, i).name);
}

/* clang-format off */
#define TOUR {"tour", ARGUMENT_WORD, .suggest = suggest_tours}
#define NUMBER(is_optional) {"number", ARGUMENT_WORD, .optional = (is_optional)}

static const char *const switches[] = {"on", "off", NULL};

static const command rows[] = {
    {"tour", RANK_PLAYER, "list the camera tours", .run = list_tours},
    {"tour list", RANK_PLAYER, "list the camera tours", .run = list_tours},
    {"tour play", RANK_PLAYER, "fly a tour, or switch to it", play, {TOUR}, .needs_player = true},
    {"tour play", RANK_GAMEMASTER, "send a player on a tour", play,
     .arguments = {TOUR, {"player", .type = ARGUMENT_PLAYER}}},
    {"tour pause", RANK_PLAYER, "hold the camera, or go on", steer, .needs_player = true, .tag = PAUSE},
    {"tour resume", RANK_PLAYER, "go on after a pause", steer, .needs_player = true, .tag = RESUME},
    {"tour stop", RANK_PLAYER, "leave the tour", steer, .needs_player = true, .tag = STOP},
    {"tour show", RANK_PLAYER, "list a tour's waypoints", show_waypoints, .arguments = {TOUR}},
    {"tour add", RANK_GAMEMASTER, "record your view as a tour's next waypoint", record, {TOUR, NUMBER(true)},
     .needs_player = true, .tag = TOUR_ADD},
    {"tour move", RANK_GAMEMASTER, "replace a waypoint with your view", record, {TOUR, NUMBER(false)},
     .needs_player = true, .tag = TOUR_MOVE},
    {"tour remove", RANK_GAMEMASTER, "take out a waypoint, or the last", record, {TOUR, NUMBER(true)},
     .tag = TOUR_REMOVE},
    {"tour speed", RANK_GAMEMASTER, "set a tour's blocks a second", record,
     {TOUR, {"speed", .type = ARGUMENT_WORD}}, .tag = TOUR_SPEED},
    {"tour loop", RANK_GAMEMASTER, "lead a tour back to its start, without end", record,
     {TOUR, {"on|off", ARGUMENT_WORD, .choices = switches}}, .tag = TOUR_LOOP},
    {"tour delete", RANK_GAMEMASTER, "forget a tour", record, {TOUR}, .tag = TOUR_DELETE},
    {0},
};
/* clang-format on */

static void on_tick(void *context)
{
    tour_desk *desk = context;
    const GPtrArray *players = server_players(desk->srv);
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        flight *own = flight_of(desk, who);
        if (own && (who->sneaking || camera_is_overruled(who) ||
                    !flight_tick(own, (int)g_hash_table_size(desk->flights))))
            end_flight(desk, who);
    }
}

static void on_left(player *who, void *context)
{
    g_hash_table_remove(((tour_desk *)context)->flights, GINT_TO_POINTER(who->id));
}

static void on_free(void *context)
{
    tour_desk *desk = context;
    g_hash_table_unref(desk->flights);
    g_array_unref(desk->offered);
    g_free(desk);
}

void tours_start(server *srv, commands *all, tour_shelf *shelf)
{
    static const server_hooks hooks = {.tick = on_tick, .left = on_left, .free = on_free};
    tour_desk *desk = g_new(tour_desk, 1);
    *desk = (tour_desk){srv, shelf, tour_shelf_list(shelf),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)flight_free)};
    server_add_hooks(srv, &hooks, desk);
    commands_add(all, rows, desk);
}
