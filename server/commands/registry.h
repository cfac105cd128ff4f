/* The rows of all commands, and what a typed line means. */
#pragma once
#include "server/commands/commands.h"

typedef struct {
    const command *row;
    void *context;
    GStrv words;
} command_entry;

struct commands {
    server *srv;
    GArray *entries; /* of command_entry, in the order of /help */
};

/* What the commands remember about a player. */
struct player_commands {
    bool can_go_back;
    pose back;
    bool shows_place; /* /where live */
    bool sees_prewarm_bar, sees_profile;
};

commands *registry_new(server *srv);
void registry_free(commands *all);

static inline const command_entry *registry_entry(const commands *all, guint index)
{
    return &g_array_index(all->entries, command_entry, index);
}

/* A call with no row yet. `who` is NULL for the console. */
command_call call_from(const commands *all, player *who);
bool call_may_use(const command_call *call, const command *row);

/* A word of a line, by its bytes. */
typedef struct {
    size_t start, end;
} token;

/* Of `token`, after the slash if there is one. The caller frees it. */
GArray *line_tokens(const char *line);
bool token_is(const char *line, token word, const char *expected);

/* The line is valid UTF-8, with or without its slash. The caller is told of any mistake. */
void registry_run(const commands *all, player *who, const char *line);
