/* Teleports that a command asks for. */
#pragma once
#include "server/commands/command.h"

/* Moves `who` once the ground is there, keeps the old place for /back, and says how it went.
 * Without a `destination` it names the block where they land. */
void travel(caller from, player *who, pose to, landing how, const char *destination);
/* Keeps the place for /back, after a teleport that no command asked for. */
void travel_note_start(player *who, pose start);

/* Rows with this tag name the traveller first; the others move the caller. */
enum { MOVES_ANOTHER = 1 };

static inline player *travel_subject(const command_call *call)
{
    return call->row->tag == MOVES_ANOTHER ? call->arguments[0].who : call->who;
}

static inline const argument_value *travel_destination(const command_call *call)
{
    return &call->arguments[call->row->tag == MOVES_ANOTHER];
}
