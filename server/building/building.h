/* Players building: their clicks, their inventory, and the builders' commands. */
#pragma once
#include "server/commands/commands.h"

typedef struct workshop workshop;

/* Before `server_run`. The server frees the result. */
workshop *building_start(server *srv, commands *all);

typedef enum { GESTURE_USE, GESTURE_OFF_HAND, GESTURE_HIT, GESTURE_SWAP, GESTURE_DROP } tool_gesture;

/* Returns whether it took the gesture, which then builds nothing. `clicked` is NULL unless a block was. */
typedef bool tool_handler(player *who, tool_gesture gesture, const block_pos *clicked, void *context);
void building_add_tool(workshop *shop, tool_handler *take, void *context);

/* Puts the item in a hand, in any game mode. One that they have already is used. */
void inventory_hand_over(player *who, item_id item);
