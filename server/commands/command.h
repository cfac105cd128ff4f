/* What a command is made of. One table row gives a form of a command its parsing, rank, help and completion,
 * in the game and on the console alike. Everything here runs on the loop. */
#pragma once
#include "server/players/player.h"

enum { COMMAND_MAX_ARGUMENTS = 4, COMMAND_MAX_BYTES = 2048 };

/* Who gave a command. It may be kept while work is off the loop. */
typedef struct {
    server *srv;
    player_id id; /* 0: the console */
} caller;

typedef enum {
    ARGUMENT_WORD,
    ARGUMENT_TEXT,      /* the rest of the line */
    ARGUMENT_PLACE,     /* the same, completed from the names in the map data */
    ARGUMENT_PLAYER,    /* somebody who is here; left out, it is the caller */
    ARGUMENT_NAME,      /* of a player who need not be here */
    ARGUMENT_BLOCK,     /* "oak_stairs[facing=north]" */
    ARGUMENT_BLOCK_POS, /* x y z; "~" and "~5" count from the caller's feet */
    ARGUMENT_POINT,     /* the same with fractions; a whole x or z means the middle of the block */
} argument_type;

typedef struct {
    const char *text; /* as typed; NULL when it was left out */
    union {
        player *who;       /* ARGUMENT_PLAYER */
        block_state block; /* ARGUMENT_BLOCK */
        block_pos at;      /* ARGUMENT_BLOCK_POS */
        pose point;        /* ARGUMENT_POINT */
    };
} argument_value;

typedef struct command command;

typedef struct {
    caller from;
    player *who; /* NULL: the console */
    player_rank rank;
    const command *row;
    void *context; /* as given to `commands_add` */
    argument_value arguments[COMMAND_MAX_ARGUMENTS];
} command_call;

typedef struct {
    const char *name;
    argument_type type;
    bool optional;              /* only the last ones may be */
    bool any_rank;              /* the player is not acted on, and so may outrank the caller */
    const char *const *choices; /* offered as completions, and not enforced; ends with NULL */
    /* Adds more completions, as borrowed strings. The call has no arguments yet. */
    void (*suggest)(const command_call *call, GPtrArray *words);
} command_argument;

/* Of the rows whose words start the line, those with the most words count, and of these the first that takes
 * as many arguments as were typed. */
struct command {
    const char *words; /* "warp set" */
    player_rank rank;  /* the least that may use it */
    const char *help;  /* a phrase in lower case */
    /* When it returns false, the caller is shown `err`. Read numbers with config/values.h. */
    bool (*run)(const command_call *call, error *err);
    command_argument arguments[COMMAND_MAX_ARGUMENTS];
    bool needs_player; /* refused on the console */
    int tag;           /* for a `run` that serves several rows */
};

/* These say nothing to a player who has left. */
void reply(caller to, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reply_error(caller to, const char *message);
void reply_text(caller to, rich_text text);

#define CONSOLE_NAME "Server"

/* The one whom this argument names, or the caller where the row has no such argument. */
static inline player *call_player(const command_call *call, int argument)
{
    return call->arguments[argument].text ? call->arguments[argument].who : call->who;
}

/* A player's name, or the console's. */
const char *caller_name(const command_call *call);
/* Fails when the player, here or not, outranks the caller. Arguments that name players have passed it. */
bool call_may_act_on(const command_call *call, const char *name, error *err);
