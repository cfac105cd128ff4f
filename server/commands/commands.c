#include "server/commands/commands.h"

#include <string.h>

#include "net/command_tree.h"
#include "net/wire.h"
#include "server/commands/completion.h"
#include "server/commands/console.h"
#include "server/commands/groups.h"
#include "server/commands/place_names.h"

/* The signed form starts the same way; nothing here needs its signatures. */
static void on_command(player *who, reader *in, void *all)
{
    g_autofree char *line = read_command_line(in);
    if (!in->failed)
        registry_run(all, who, line);
}

typedef struct {
    task base;
    player_id id;
    int32_t request;
    char *line;
    size_t start;
    map_point near;
    GStrv names;
} place_completion;

static void complete_place(task *self)
{
    place_completion *asked = (place_completion *)self;
    asked->names = place_names_complete(server_generator(self->srv), asked->line + asked->start, asked->near);
}

static void offer_places(task *self)
{
    g_autofree place_completion *asked = (place_completion *)self;
    player *who = server_player(self->srv, asked->id);
    if (who)
        send_completions(who->out, asked->request, asked->line, asked->start, asked->names);
    g_strfreev(asked->names);
    g_free(asked->line);
}

static void on_completion_request(player *who, reader *in, void *all)
{
    int32_t request = read_varint(in);
    g_autofree char *line = read_command_line(in);
    if (!read_end(in) || strlen(line) > COMMAND_MAX_BYTES)
        return;
    size_t start = 0;
    if (commands_expect_place(all, who, line, &start)) {
        place_completion *asked = g_new(place_completion, 1);
        *asked = (place_completion){{.work = complete_place, .done = offer_places},
                                    who->id,
                                    request,
                                    g_steal_pointer(&line),
                                    start,
                                    .near = {who->at.x, who->at.z}};
        server_submit(who->srv, &asked->base, PRIORITY_PLAYER);
        return;
    }
    g_auto(GStrv) matches = commands_complete(all, who, line, &start);
    send_completions(who->out, request, line, start, matches);
}

/* F3 + F4 in the game. */
static void on_mode_switch(player *who, reader *in, void *all)
{
    static const char *const lines[] = {"gamemode survival", "gamemode creative", "gamemode adventure",
                                        "gamemode spectator"};
    int32_t mode = read_ranged(in, 0, MODE_SPECTATOR);
    if (read_end(in))
        registry_run(all, who, lines[mode]);
}

static void on_joined(player *who, void *all)
{
    who->commands = g_new0(struct player_commands, 1);
    commands_send_tree(all, who);
}

static void on_left(player *who, void *all G_GNUC_UNUSED)
{
    g_clear_pointer(&who->commands, g_free);
}

static void on_rank_changed(player *who, void *all)
{
    commands_send_tree(all, who);
}

static void on_free(void *all)
{
    registry_free(all);
}

commands *commands_start(server *srv, error *err)
{
    static const server_hooks hooks = {
        .joined = on_joined, .left = on_left, .rank_changed = on_rank_changed, .free = on_free};
    commands *all = registry_new(srv);
    server_add_hooks(srv, &hooks, all);
    server_on_packet(srv, PLAY_IN_CHAT_COMMAND, on_command, all);
    server_on_packet(srv, PLAY_IN_CHAT_COMMAND_SIGNED, on_command, all);
    server_on_packet(srv, PLAY_IN_COMMAND_SUGGESTION, on_completion_request, all);
    server_on_packet(srv, PLAY_IN_CHANGE_GAME_MODE, on_mode_switch, all);

    add_help_commands(all);
    add_go_to_commands(all);
    add_travel_commands(all);
    if (!add_warp_commands(all, err))
        return NULL;
    add_where_commands(all);
    add_play_commands(all);
    add_moderation_commands(all);
    add_prewarm_commands(all);
    add_model_commands(all);
    add_profile_commands(all);
    add_upkeep_commands(all);
    return console_start(all, err) ? all : NULL;
}
