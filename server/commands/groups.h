/* Each adds its rows, and whatever hooks they need. */
#pragma once
#include "server/commands/registry.h"

void add_help_commands(commands *all);
void add_go_to_commands(commands *all);
void add_travel_commands(commands *all);
/* Reads the store, and so blocks. */
bool add_warp_commands(commands *all, error *err);
void add_where_commands(commands *all);
void add_play_commands(commands *all);
void add_moderation_commands(commands *all);
void add_prewarm_commands(commands *all);
void add_model_commands(commands *all);
void add_profile_commands(commands *all);
void add_upkeep_commands(commands *all);
