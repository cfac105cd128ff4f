/* Play packets for entities that only show something: a text, a block, an item or a human figure. */
#pragma once
#include "net/items.h"
#include "net/pose.h"
#include "net/text.h"

typedef enum { PROP_TEXT, PROP_BLOCK, PROP_ITEM, PROP_FIGURE } prop_kind;

/* The game's own nine people, each slim and wide. */
enum { FIGURE_SKINS = 18 };

typedef struct {
    float x, y, z;
} prop_vector;

typedef struct {
    prop_kind kind;
    rich_text text;    /* "\n" breaks a line, which is a quarter of a block high; it stands on its place */
    block_state block; /* reaches from its place to `size` */
    item_id item;      /* centred on its place */
    int skin;          /* below FIGURE_SKINS; nothing below this counts for a figure */

    /* It is sized, then shifted, then turned about its place. */
    prop_vector size; /* in blocks; 0 counts as 1 */
    prop_vector shift;
    float yaw, pitch; /* as a pose's: where its own +z points. A text is read from there */
    float roll;       /* degrees, clockwise for whoever it faces */

    bool faces_viewer;
    bool shows_through; /* walls: a text itself, and the outline of the others */
    bool is_bright;     /* whatever the light is */
    int glide_ticks;    /* over which a move is smoothed, up to 59 */
    int sight;          /* in blocks; 0 counts as PROP_SIGHT */
} prop_look;

enum { PROP_SIGHT = 128 };

/* A square rod from the prop's place to that place plus `reach`. */
prop_look prop_rod(block_state block, prop_vector reach, float thickness);

/* It is invisible, or a nameless default, until its look is sent. */
void send_prop(outbox *out, int32_t entity, prop_kind kind, pose at);
void send_prop_look(outbox *out, int32_t entity, const prop_look *look);
