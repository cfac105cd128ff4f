/* What the parts of building share. Blocks are read and written in tasks, one after another, off the loop. */
#pragma once
#include "server/building/building.h"
#include "server/building/rules/rules.h"
#include "server/commands/commands.h"
#include "server/world/edits.h"

/* One for the server. */
struct workshop {
    uint64_t tasks_submitted;
    tool_handler *tool; /* NULL: none */
    void *tool_context;
};

struct player_building {
    int tasks_waiting;
    int32_t sequence_owed; /* of an edit that was turned down at once, to be acknowledged after the others */
    bool writes_sign;      /* the editor has been opened for the sign below */
    block_pos sign;
};

/* The first member of each kind of task. */
typedef struct build_task {
    task base;
    bool (*run)(struct build_task *self, error *err); /* off the loop */
    /* On the loop, after `err` has been shown. `who` is NULL for the console, and for one who has left. */
    void (*finish)(struct build_task *self, player *who);
    int32_t sequence; /* to acknowledge afterwards; negative: none */

    /* The rest is set on submitting. */
    workshop *shop;
    uint64_t number;
    caller from;
    editor author;
    bool overrides_protection;
    draft blocks;
    bool ok, unreadable;
    error err;
} build_task;

/* Takes a task from g_new, to be freed once finished. False when the caller has too many waiting. */
bool build_submit(workshop *shop, caller from, build_task *work, error *err);
/* Acknowledges an edit that is not even tried. */
void build_decline(player *who, int32_t sequence);

/* For `run`. */
world *build_world(const build_task *work);
/* These fail with the reason when any of the box is outside the world, is protected, or either. */
bool build_check_extent(const build_task *work, block_pos min, block_pos max, error *err);
bool build_check_protection(const build_task *work, column_box area, error *err);
bool build_check_area(const build_task *work, block_pos min, block_pos max, error *err);
/* Stores the changes of the draft, or says why not. */
bool build_commit(build_task *work, error *err);

/* By mode and by the `build` setting. */
bool builder_check(const player *who, error *err);

void listen_for_clicks(server *srv, workshop *shop);
void listen_for_inventory(server *srv);
extern const command building_commands[];

/* The player's hands. */
const char *item_in_hand(const player *who, hand which);
void inventory_pick(player *who, block_state state);
void inventory_act(player *who, action_kind action);
