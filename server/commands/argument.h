/* The arguments of a command's row, and their values in a typed line. */
#pragma once
#include "server/commands/registry.h"

int argument_count(const command *row);
/* How many words of a line it takes; the rest of the line takes at least one. */
guint argument_width(const command_argument *argument);
bool argument_names_player(const command_argument *argument);
bool arguments_fit(const command *row, guint word_count);

/* Fills in the call's arguments from words that fit its row. `texts` takes over their strings. */
bool arguments_read(command_call *call, const char *line, const token *words, guint word_count,
                    GPtrArray *texts, error *err);

/* "kick <player> [reason]". The caller frees it. */
char *command_usage(const command *row);
