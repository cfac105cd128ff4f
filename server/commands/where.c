#include "core/log.h"
#include "net/screen.h"
#include "server/commands/groups.h"
#include "server/players/gaze.h"

enum { READ_OUT_TICKS = 10 };

static const geo *frame_of(const player *who)
{
    return generator_geo(server_generator(who->srv));
}

static lat_lon place_of(const player *who)
{
    return geo_to_lat_lon(frame_of(who), (map_point){who->at.x, who->at.z});
}

/* Of the ground under their feet. Adding 0 turns -0 into 0. */
static double elevation_of(const player *who)
{
    return round(geo_elevation(frame_of(who), pose_block(who->at).y - 1)) + 0.0;
}

static const char *facing_of(const player *who)
{
    static const char *const points[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    return points[lround(gaze_heading(who->at, frame_of(who)) / 45) % 8];
}

typedef struct {
    task base;
    caller from;
    block_pos feet;
    whereabouts found;
} enquiry;

static void look_around(task *self)
{
    enquiry *asked = (enquiry *)self;
    error err;
    if (!generator_whereabouts(server_generator(self->srv), asked->feet, &asked->found, &err))
        log_warning("%s", err.message);
}

static void name_surroundings(task *self)
{
    g_autofree enquiry *asked = (enquiry *)self;
    const whereabouts *found = &asked->found;
    if (*found->within && *found->street)
        reply(asked->from, "At %s, near %s", found->within, found->street);
    else if (*found->within)
        reply(asked->from, "At %s", found->within);
    else if (*found->street)
        reply(asked->from, "%s %s", found->is_on_street ? "On" : "Near", found->street);
}

static bool show_place(const command_call *call, error *err G_GNUC_UNUSED)
{
    const player *who = call_player(call, 0);
    lat_lon place = place_of(who);
    block_pos at = pose_block(who->at);
    g_autofree char *subject =
        who == call->who ? g_strdup("You are at ") : g_strconcat(who->profile.name, " is at ", NULL);
    g_autofree char *position = g_strdup_printf("%.6f,%.6f", place.lat, place.lon);
    g_autofree char *rest =
        g_strdup_printf(", elevation %.0f m (block %d %d %d) ", elevation_of(who), at.x, at.y, at.z);
    g_autofree char *link =
        g_strdup_printf("https://www.openstreetmap.org/?mlat=%.6f&mlon=%.6f#map=18/%.6f/%.6f", place.lat,
                        place.lon, place.lat, place.lon);
    reply_text(
        call->from,
        RICH_TEXT({.words = subject},
                  {position, "aqua", .click = CLICK_COPY, .target = position, .tooltip = "Click to copy"},
                  {.words = rest},
                  {call->who ? "[map]" : link, "aqua", .underlined = true, .click = CLICK_OPEN_URL,
                   .target = link, .tooltip = "Open in OpenStreetMap"}));
    enquiry *asked = g_new(enquiry, 1);
    *asked = (enquiry){{.work = look_around, .done = name_surroundings}, call->from, .feet = at};
    server_submit(who->srv, &asked->base, PRIORITY_INTERACTIVE);
    return true;
}

static void send_read_out(player *who)
{
    lat_lon place = place_of(who);
    g_autofree char *line =
        g_strdup_printf("%.6f,%.6f   %.0f m   %s", place.lat, place.lon, elevation_of(who), facing_of(who));
    send_action_bar(who->out, PLAIN_TEXT(line));
}

static bool toggle_read_out(const command_call *call, error *err G_GNUC_UNUSED)
{
    bool *shown = &call->who->commands->shows_place;
    *shown = !*shown;
    if (!*shown)
        send_action_bar(call->who->out, PLAIN_TEXT(""));
    reply(call->from, "The live read-out is %s", *shown ? "on; /where live turns it off" : "off");
    return true;
}

static void on_tick(void *srv)
{
    const GPtrArray *players = server_players(srv);
    if (server_ticks(srv) % READ_OUT_TICKS != 0)
        return;
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        if (who->commands->shows_place)
            send_read_out(who);
    }
}

/* clang-format off */
static const command rows[] = {
    {"where", RANK_PLAYER, "show your place on Earth and your street, with a link to a map", show_place, .needs_player = true},
    {"where", RANK_MODERATOR, "show a player's place", show_place,
     .arguments = {{"player", ARGUMENT_PLAYER, .any_rank = true}}},
    {"where live", RANK_PLAYER, "turn a read-out above the hotbar on or off", toggle_read_out, .needs_player = true},
    {0},
};
/* clang-format on */

void add_where_commands(commands *all)
{
    static const server_hooks hooks = {.tick = on_tick};
    server_add_hooks(all->srv, &hooks, all->srv);
    commands_add(all, rows, NULL);
}
