#include "server/commands/travel.h"

#include "server/commands/groups.h"

typedef struct {
    caller from;
    pose start;
    char *destination;
} journey;

void travel_note_start(player *who, pose start)
{
    who->commands->can_go_back = true;
    who->commands->back = start;
}

static void on_arrival(player *who, const char *failure, void *context)
{
    journey *trip = context;
    if (who && failure) {
        reply_error(trip->from, failure);
    } else if (who) {
        travel_note_start(who, trip->start);
        block_pos feet = pose_block(who->at);
        if (!trip->destination)
            trip->destination = g_strdup_printf("%d %d %d", feet.x, feet.y, feet.z);
        reply((caller){who->srv, who->id}, "Teleported to %s", trip->destination);
        if (who->id != trip->from.id)
            reply(trip->from, "Teleported %s to %s", who->profile.name, trip->destination);
    }
    g_free(trip->destination);
    g_free(trip);
}

void travel(caller from, player *who, pose to, landing how, const char *destination)
{
    journey *trip = g_new(journey, 1);
    *trip = (journey){from, who->at, g_strdup(destination)};
    player_teleport(who, to, how, on_arrival, trip);
}

static bool go_to_point(const command_call *call, error *err G_GNUC_UNUSED)
{
    player *who = travel_subject(call);
    pose to = travel_destination(call)->point;
    to.yaw = who->at.yaw;
    to.pitch = who->at.pitch;
    travel(call->from, who, to, LAND_NEAR, NULL);
    return true;
}

static bool go_to_player(const command_call *call, error *err G_GNUC_UNUSED)
{
    const player *host = travel_destination(call)->who;
    travel(call->from, travel_subject(call), host->at, LAND_NEAR, host->profile.name);
    return true;
}

static bool go_to_spawn(const command_call *call, error *err G_GNUC_UNUSED)
{
    player *who = travel_subject(call);
    travel(call->from, who, pose_in_block(server_spawn(call->from.srv), who->at), LAND_NEAR, "the spawn");
    return true;
}

static bool go_back(const command_call *call, error *err)
{
    if (!call->who->commands->can_go_back)
        return error_set(err, "you have not teleported since you joined");
    travel(call->from, call->who, call->who->commands->back, LAND_NEAR, "where you were");
    return true;
}

/* clang-format off */
static const command rows[] = {
    {"tp", RANK_PLAYER, "go to a block", go_to_point,
     {{"x y z", .type = ARGUMENT_POINT}}, .needs_player = true},
    {"tp", RANK_PLAYER, "go to a player", go_to_player,
     {{"player", ARGUMENT_PLAYER, .any_rank = true}}, .needs_player = true},
    {"tp", RANK_GAMEMASTER, "send a player to a block", go_to_point,
     {{"player", .type = ARGUMENT_PLAYER}, {"x y z", .type = ARGUMENT_POINT}}, .tag = MOVES_ANOTHER},
    {"tp", RANK_GAMEMASTER, "send a player to another", go_to_player,
     {{"player", .type = ARGUMENT_PLAYER}, {"target", ARGUMENT_PLAYER, .any_rank = true}}, .tag = MOVES_ANOTHER},
    {"spawn", RANK_PLAYER, "go to the spawn", go_to_spawn, .needs_player = true},
    {"spawn", RANK_GAMEMASTER, "send a player to the spawn", go_to_spawn,
     {{"player", .type = ARGUMENT_PLAYER}}, .tag = MOVES_ANOTHER},
    {"back", RANK_PLAYER, "return to where your last teleport started", go_back, .needs_player = true},
    {0},
};
/* clang-format on */

void add_travel_commands(commands *all)
{
    commands_add(all, rows, NULL);
}
