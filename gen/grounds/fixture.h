/* Small things of a fixed shape. fixture_shapes.c has the shapes, and the [fixture] table their blocks. */
#pragma once
#include "gen/grounds/steps.h"

typedef enum {
    FIXTURE_NONE,
    FIXTURE_BENCH,
    FIXTURE_PICNIC_TABLE,
    FIXTURE_FOUNTAIN,
    FIXTURE_RESTROOM,
    FIXTURE_POOL,
    FIXTURE_SWING,
    FIXTURE_SLIDE,
    FIXTURE_SANDPIT,
    FIXTURE_SEESAW,
    FIXTURE_CLIMBING_FRAME,
    FIXTURE_HOOP,
    FIXTURE_MAILBOX,
    FIXTURE_CAR,
    /* These take their shape from what is mapped. */
    FIXTURE_PLAYGROUND,
    FIXTURE_GOALS,
    FIXTURE_NET,
    FIXTURE_COUNT,
} fixture_kind;

typedef enum {
    SLOT_MAIN,
    SLOT_FRAME,
    SLOT_BEAM,
    SLOT_FLOOR,
    SLOT_ROOF,
    SLOT_GLASS,
    SLOT_SEAT,
    SLOT_STAIRS,
    SLOT_DETAIL,
    SLOT_DOOR,
    SLOT_HANGING,
    SLOT_COUNT,
} fixture_slot;

typedef struct {
    block_state blocks[SLOT_COUNT];
    bool is_built;
} fixture_look;

/* As style sheets spell them; ends with NULL. */
extern const char *const fixture_names[];

fixture_look fixture_look_of(const draft *tile, fixture_kind kind, uint64_t seed);

enum { FIXTURE_LAYERS = 6 };

/* At most seven blocks each way, so that every tile which holds some of it sees all of its ground. */
typedef struct {
    const char *layers[FIXTURE_LAYERS]; /* from the ground's own; rows from back to front, parted by / */
    bool is_roofed;
} fixture_shape;

extern const fixture_shape fixture_shapes[FIXTURE_COUNT];

typedef struct {
    fixture_kind kind;
    column_pos at; /* of its middle */
    face facing;
    unsigned uses; /* a bit for each `column_use` that it may stand on, besides USE_FREE */
    uint64_t seed;
} fixture;

/* The columns that it stands on. */
column_box fixture_box(fixture piece);
/* Does nothing where there is no room, or another was wanted. Ask alike in every tile that it touches. */
void fixture_put(grounds *work, fixture piece);

/* With goals, hoops or a net. */
void pitch_equip(grounds *work, const feature *pitch, fixture_kind kind);
