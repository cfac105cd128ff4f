/* Play packets that show players to each other. */
#pragma once
#include "net/items.h"
#include "net/pose.h"
#include "net/profile.h"

typedef struct {
    const profile *who;
    int mode;
    int latency_ms;
} tab_entry;

typedef enum { TAB_ADD = 0x01 | 0x04 | 0x08 | 0x10, TAB_MODE = 0x04, TAB_LATENCY = 0x10 } tab_change;

void send_tab_entries(outbox *out, tab_change change, const tab_entry *entries, size_t count);
void send_tab_removal(outbox *out, uuid id);

/* A "player" is ignored unless its tab entry came first. */
void send_entity(outbox *out, int32_t entity, uuid id, const char *type, pose at);
void send_entity_removal(outbox *out, int32_t entity);
/* `from` is what this client was last told. */
void send_entity_move(outbox *out, int32_t entity, pose from, pose to, bool on_ground);
/* Larger than a step, but with exact angles. */
void send_entity_jump(outbox *out, int32_t entity, pose to, bool on_ground);
void send_swing(outbox *out, int32_t entity, hand used);

typedef struct {
    bool crouching, sprinting, swimming, gliding, invisible, left_handed;
    uint8_t skin_parts;
} player_look;

void send_player_look(outbox *out, int32_t entity, player_look look);

/* Main hand, off hand, feet, legs, chest, head. */
enum { EQUIPMENT_PLACES = 6 };

void send_equipment(outbox *out, int32_t entity, const item_stack worn[EQUIPMENT_PLACES]);
