/* Speed, game mode and the time of day. */
#include "config/values.h"
#include "server/commands/groups.h"

#define MIN_SPEED 0.1
#define MAX_SPEED 20.0

static const char *const mode_names[] = {"creative", "adventure", "spectator", NULL};

static void tell_change(const command_call *call, const player *who, const char *what, const char *value)
{
    reply((caller){who->srv, who->id}, "Your %s is now %s", what, value);
    if (who != call->who)
        reply(call->from, "%s's %s is now %s", who->profile.name, what, value);
}

static bool show_speed(const command_call *call, error *err G_GNUC_UNUSED)
{
    reply(call->from, "Your flying speed is %g; /speed sets it, from %g to %g", call->who->speed, MIN_SPEED,
          MAX_SPEED);
    return true;
}

static bool set_speed(const command_call *call, error *err)
{
    player *who = call_player(call, 1);
    double speed = 1;
    if (!value_number(call->arguments[0].text, MIN_SPEED, MAX_SPEED, &speed, err))
        return error_prefix(err, "speed");
    player_set_speed(who, (float)speed);
    g_autofree char *value = g_strdup_printf("%g", speed);
    tell_change(call, who, "flying speed", value);
    return true;
}

static bool set_mode(const command_call *call, error *err)
{
    int index = 0;
    if (!value_choice(call->arguments[0].text, mode_names, &index, err))
        return false;
    player_set_mode(call->arguments[1].who, (game_mode)(MODE_CREATIVE + index));
    tell_change(call, call->arguments[1].who, "game mode", mode_names[index]);
    return true;
}

static bool show_time(const command_call *call, error *err G_GNUC_UNUSED)
{
    static const char *const habits[] = {[DAYLIGHT_FIXED] = "the sun stands still",
                                         [DAYLIGHT_CYCLE] = "day and night take turns",
                                         [DAYLIGHT_REAL] = "it follows the real sun"};
    g_autofree char *clock = time_of_day_text(server_time(call->from.srv));
    reply(call->from, "The time is %s, and %s", clock, habits[server_daylight(call->from.srv)]);
    return true;
}

static bool set_time(const command_call *call, error *err)
{
    int ticks = 0;
    if (!value_time_of_day(call->arguments[0].text, &ticks, err))
        return false;
    bool cycles = server_daylight(call->from.srv) == DAYLIGHT_CYCLE;
    server_set_daylight(call->from.srv, cycles ? DAYLIGHT_CYCLE : DAYLIGHT_FIXED, ticks);
    error not_ticks;
    if (value_int(call->arguments[0].text, 0, TICKS_PER_DAY, &ticks, &not_ticks))
        reply(call->from,
              "A plain number counts ticks, 1000 to the hour from 06:00; for a clock time, write %d:00",
              ticks < 24 ? ticks : 18);
    return show_time(call, err);
}

static bool set_daylight(const command_call *call, error *err)
{
    server_set_daylight(call->from.srv, (daylight_mode)call->row->tag, server_time(call->from.srv));
    return show_time(call, err);
}

/* clang-format off */
static const command rows[] = {
    {"speed", RANK_PLAYER, "show your flying speed", show_speed, .needs_player = true},
    {"speed", RANK_PLAYER, "fly so many times as fast as usual", set_speed,
     {{"factor", .type = ARGUMENT_WORD}}, .needs_player = true},
    {"speed", RANK_GAMEMASTER, "set a player's flying speed", set_speed,
     .arguments = {{"factor", .type = ARGUMENT_WORD}, {"player", .type = ARGUMENT_PLAYER}}},
    {"gamemode", RANK_GAMEMASTER, "change to creative, adventure or spectator", set_mode,
     .arguments = {{"mode", ARGUMENT_WORD, .choices = mode_names}, {"player", ARGUMENT_PLAYER, .optional = true}}},
    {"time", RANK_PLAYER, "show the time of day", .run = show_time},
    {"time set", RANK_GAMEMASTER, "set the time, as in 18:30 or noon", set_time,
     .arguments = {{"time", ARGUMENT_WORD, .choices = time_of_day_names}}},
    {"time fixed", RANK_GAMEMASTER, "hold the sun still", set_daylight, .tag = DAYLIGHT_FIXED},
    {"time cycle", RANK_GAMEMASTER, "run the game's 20-minute day", set_daylight, .tag = DAYLIGHT_CYCLE},
    {"time real", RANK_GAMEMASTER, "follow the real sun at the origin", set_daylight, .tag = DAYLIGHT_REAL},
    {0},
};
/* clang-format on */

void add_play_commands(commands *all)
{
    commands_add(all, rows, NULL);
}
