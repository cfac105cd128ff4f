/* What the parts of the studio share. */
#pragma once
#include "server/design/studio.h"
#include "server/players/props.h"
#include "server/world/design/report.h"

typedef struct design_request design_request;
typedef struct tinting tinting;

struct studio {
    server *srv;
    item_id tool;
    command *rows;
    GHashTable *designers; /* by player_id; the console is 0 */
    design_state *shown;   /* to the players */
    task refit;
    bool is_refitting;
};

/* It outlives its player while work for it is off the loop. */
typedef struct {
    studio *room;
    caller from;
    char author[PLAYER_NAME_SIZE];
    bool has_left;
    char design[DESIGN_NAME_SIZE]; /* that new points go into */
    int64_t picked;                /* 0: none */
    GQueue requests;               /* the first is under way */
    gint64 block_clicked;          /* when the tool last was */

    bool previews;
    json_object *pending;   /* the orders that wait for /design apply */
    design_state *foreseen; /* with them; NULL when there are none */
    GPtrArray *ghosts;      /* of prop */

    bool hides_markers;
    GHashTable *markers;
    tinting *tint; /* NULL until it is asked for */
} designer;

designer *designer_of(studio *room, player_id id);
designer *designer_hold(designer *own);
void designer_release(designer *own);
/* NULL for the console, and for one who has left. */
player *designer_player(const designer *own);
bool designer_check(const designer *own, error *err);
/* What they see: the designs with their pending orders. The caller releases it. */
design_state *designer_state(const designer *own);

static inline world *designer_world(const designer *own)
{
    return server_world(own->room->srv);
}

static inline const geo *designer_frame(const designer *own)
{
    return generator_geo(world_generator(designer_world(own)));
}

/* Where feet would stand on ground of that elevation, and the inverse. */
double feet_y_of(const geo *frame, double elevation_m);
double elevation_of_feet(const geo *frame, double y);

/* requests.c */

typedef enum {
    REQUEST_ORDER,
    REQUEST_PICK, /* `order` has the id, or else a position to which the nearest is taken */
    REQUEST_UNDO,
    REQUEST_REDO,
    REQUEST_APPLY,
    REQUEST_CANCEL,
    REQUEST_REFRESH, /* of the preview */
    REQUEST_VOLUME,
    REQUEST_USE,
} request_kind;

typedef struct {
    request_kind kind;
    json_object *order; /* may be NULL */
    /* These wait for the requests before, which may pick another point. */
    const char *picked_as; /* the field that gets the picked point's id, or NULL */
    bool toggles_link;
    bool is_aimed; /* its position is where `gaze` meets the ground */
    pose gaze;
} design_wish;

/* Takes over the order. A designer's wishes are dealt with one by one, and each is answered. */
bool designer_ask(designer *own, design_wish wish, error *err);
json_object *order_new(const char *kind);

/* answers.c */

void tell_of_picked(const designer *own, const char *lead);
void tell_of_designs(const designer *own);

/* markers.c */

GHashTable *markers_new(void);
void markers_update(designer *own);
/* The point or stamp that the player looks at; 0: none. */
int64_t marker_in_sight(const designer *own, pose gaze);
/* Its lines are between `separator`s. The caller frees it. */
char *part_label(const design_state *state, const geo *frame, const design_part *part, const char *separator);

/* preview.c */

/* Of a private type: boxes that show what would be filled and cut. Blocks. */
GArray *ghosts_find(generator *gen, const earthworks *before, const earthworks *after, error *err);
/* With NULL, none. */
void ghosts_show(designer *own, const GArray *ghosts);

/* tint.c */

typedef enum { TINT_CONTOURS = 1, TINT_GRADIENT = 2 } tint_kind;

/* Returns whether it is now shown. */
bool tint_toggle(designer *own, tint_kind kind);
void tint_chunk_sent(designer *own, chunk_pos pos);
void tint_blocks_changed(designer *own, column_box area);
void tint_tick(designer *own);
/* Accepts NULL. */
void tint_free(tinting *tint);

/* tool.c */

/* Blocks. */
bool gaze_meets_ground(generator *gen, pose gaze, map_point *out, error *err);
bool tool_take(player *who, tool_gesture gesture, const block_pos *clicked, void *room);

/* commands.c */

extern const command design_commands[];
