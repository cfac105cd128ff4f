#include "server/gps/gps.h"

#include <math.h>

#include "config/values.h"
#include "core/files.h"
#include "server/commands/places.h"
#include "server/commands/travel.h"
#include "server/gps/gpsd.h"
#include "server/gps/poles.h"
#include "server/gps/replay.h"

#define SLOWEST_REPLAY 0.1
#define FASTEST_REPLAY 1000.0
#define FARTHEST_DROP_M 1000.0

typedef struct {
    trackers *known;
    studio *designs;
    replay *player;
    const gpsd_link *daemon;        /* NULL when the settings name none */
    tracker offered[MOST_TRACKERS]; /* whose names are lent to a completion */
} gps_desk;

static bool list_markers(const command_call *call, error *err G_GNUC_UNUSED)
{
    gps_desk *desk = call->context;
    tracker all[MOST_TRACKERS];
    size_t count = trackers_list(desk->known, all);
    for (const tracker *next = all; next < all + count; next++) {
        g_autofree char *age = age_in_words(next->age_s);
        reply(call->from, "%s (%s): %.6f,%.6f, %s old%s%s", next->name, next->source, next->fix.place.lat,
              next->fix.place.lon, age, next->is_stale ? ", stale" : "",
              next->is_inside ? "" : ", outside the world's border");
    }
    if (count == 0)
        reply(call->from, "No GPS position has come yet: from gpsd, a phone or /gps replay");
    if (desk->daemon && call->rank >= RANK_MODERATOR)
        reply(call->from, "%s", gpsd_state(desk->daemon));
    return true;
}

/* Without a name, the freshest. */
static bool find_marker(const command_call *call, const char *name, tracker *out, error *err)
{
    tracker all[MOST_TRACKERS];
    const tracker *found = NULL, *end = all + trackers_list(((gps_desk *)call->context)->known, all);
    for (const tracker *next = all; next < end; next++) {
        if ((!name || g_ascii_strcasecmp(name, next->name) == 0) && (!found || next->taken > found->taken))
            found = next;
    }
    if (!found)
        return name ? error_set(err, "there is no GPS marker named %s; /gps lists them", name)
                    : error_set(err, "no GPS position has come yet");
    *out = *found;
    return true;
}

static bool go_to_marker(const command_call *call, error *err)
{
    tracker marker = {0};
    column_pos at;
    if (!find_marker(call, call->arguments[0].text, &marker, err) ||
        !place_to_visit(server_generator(call->from.srv), marker.fix.place, marker.name, &at, err))
        return false;
    travel(call->from, call->who, pose_in_block((block_pos){at.x, 0, at.z}, call->who->at), LAND_ON_TOP,
           marker.name);
    return true;
}

static bool drop_point(const command_call *call, error *err)
{
    const generator *gen = server_generator(call->from.srv);
    const char *name = call->arguments[0].text, *height = call->arguments[1].text;
    tracker marker = {0};
    column_pos at;
    double above_m = 0;
    /* A number by itself is the height, unless a marker is called so. */
    if (name && !height && !find_marker(call, name, &marker, err) &&
        value_metres(name, -FARTHEST_DROP_M, FARTHEST_DROP_M, &above_m, err))
        name = NULL;
    if (!find_marker(call, name, &marker, err) || !place_column(gen, marker.fix.place, &at, err) ||
        (height && !value_metres(height, -FARTHEST_DROP_M, FARTHEST_DROP_M, &above_m, err)))
        return false;
    if (isnan(marker.ground_y))
        return error_set(err, "the ground under %s is still being made; try again in a moment", marker.name);
    double ground_m = geo_elevation(generator_geo(gen), (int)marker.ground_y - 1);
    if (!studio_drop_point(((gps_desk *)call->context)->designs, call->from, marker.at, ground_m + above_m,
                           err))
        return false;
    g_autofree char *age = age_in_words(marker.age_s);
    if (marker.is_stale)
        reply(call->from, "The position of %s is stale: %s old", marker.name, age);
    return true;
}

static bool remove_marker(const command_call *call, error *err)
{
    gps_desk *desk = call->context;
    tracker marker = {0};
    if (!find_marker(call, call->arguments[0].text, &marker, err))
        return false;
    if (g_strcmp0(replay_name(desk->player), marker.name) == 0)
        replay_stop(desk->player);
    trackers_remove(desk->known, marker.name);
    reply(call->from, "Removed %s, until it reports again", marker.name);
    return true;
}

/* A file's name may have spaces, so the speed is a number after the last. */
static bool start_replay(const command_call *call, error *err)
{
    g_autofree char *file = g_strdup(call->arguments[0].text);
    char *last = strrchr(file, ' ');
    double speed = 1;
    if (last && g_regex_match_simple("^ -?[0-9.,]+x?$", last, 0, 0)) {
        *last++ = '\0';
        if (!value_number(g_strdelimit(last, "x", ' '), SLOWEST_REPLAY, FASTEST_REPLAY, &speed, err))
            return error_prefix(err, "speed");
    }
    g_autofree char *unquoted = strchr("\"'", *file) ? g_shell_unquote(g_strstrip(file), NULL) : NULL;
    g_autofree char *path =
        path_from(world_folder(server_world(call->from.srv)), unquoted ? unquoted : g_strstrip(file));
    replay_start(((gps_desk *)call->context)->player, call->from, path, speed);
    return true;
}

static bool stop_replay(const command_call *call, error *err)
{
    replay *playing = ((gps_desk *)call->context)->player;
    if (!replay_name(playing))
        return error_set(err, "no log is being replayed");
    reply(call->from, "Stopped the replay of %s", replay_name(playing));
    replay_stop(playing);
    return true;
}

static void suggest_markers(const command_call *call, GPtrArray *words)
{
    gps_desk *desk = call->context;
    for (size_t i = 0, count = trackers_list(desk->known, desk->offered); i < count; i++)
        g_ptr_array_add(words, desk->offered[i].name);
}

/* clang-format off */
#define MARKER {"marker", ARGUMENT_WORD, .optional = true, .suggest = suggest_markers}

static const command rows[] = {
    {"gps", RANK_PLAYER, "list the GPS markers", .run = list_markers},
    {"gps goto", RANK_PLAYER, "go to a GPS marker", go_to_marker, {MARKER}, .needs_player = true},
    {"gps drop", RANK_PLAYER, "put a design's control point where a GPS marker stands", drop_point,
     .arguments = {MARKER, {"height", ARGUMENT_WORD, .optional = true}}},
    {"gps remove", RANK_GAMEMASTER, "take a GPS marker away", remove_marker, .arguments = {MARKER}},
    {"gps replay", RANK_OWNER, "play a GPX or NMEA file; a number after it is the speed", start_replay,
     .arguments = {{"file", .type = ARGUMENT_TEXT}}},
    {"gps stop", RANK_GAMEMASTER, "stop the replay", .run = stop_replay},
    {0},
};
/* clang-format on */

bool gps_start(server *srv, commands *all, trackers *known, studio *designs, error *err)
{
    static const server_hooks hooks = {.free = g_free};
    gps_desk *desk = g_new(gps_desk, 1);
    *desk = (gps_desk){.known = known, .designs = designs, .player = replay_new(srv, known)};
    server_add_hooks(srv, &hooks, desk);
    poles_start(srv, known);
    commands_add(all, rows, desk);
    const char *address = world_config(server_world(srv))->gps.gpsd;
    return !*address || (desk->daemon = gpsd_follow(srv, known, address, err));
}
