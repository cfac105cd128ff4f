/* Somebody in the world. For the loop only; valid from the `joined` hook to the `left` hook. */
#pragma once
#include "net/pose.h"
#include "net/profile.h"
#include "server/allowance.h"
#include "server/players/access.h"
#include "server/server.h"

typedef struct connection connection;
typedef struct view view;
typedef struct presence presence;

struct player {
    /* For anybody to read; the functions below change them. */
    server *srv;
    player_id id; /* also the entity's */
    profile profile;
    const char *address; /* without the port */
    outbox *out;         /* what is written here is sent before the loop sleeps */
    player_rank rank;
    game_mode mode;
    pose at;
    bool on_ground, flying, sneaking, sprinting, gliding, swimming;
    float speed; /* of flight; 1 is the game's own */
    int latency_ms;

    /* Kept by server/building. The server stores them, sends them on joining, and shows them to others. */
    item_stack inventory[INVENTORY_SLOTS];
    int held_slot; /* 0 to 8 */

    /* For the parts that plug in, to set on joining and free on leaving. */
    struct player_commands *commands;
    struct player_building *building;

    /* The server's own. */
    connection *link;
    view *chunks;
    presence *seen;
    struct journey *journey;      /* the teleport that waits for its ground, or NULL */
    struct player_camera *camera; /* through which they see, or NULL */
    int32_t last_teleport;
    bool awaits_teleport; /* moves are ignored until the client confirms the last one */
    bool awaits_water_check;
    allowance chat, completions;
};

void player_tell(player *who, rich_text text);
/* They leave once the caller has returned to the loop. */
void player_kick(player *who, const char *reason);

void player_set_mode(player *who, game_mode mode);
void player_set_speed(player *who, float speed);
/* Until they leave; `server_list_add` makes it last. */
void player_set_rank(player *who, player_rank rank);

/* By the `build` setting; their mode is another matter. */
bool player_may_build(const player *who);
bool player_is_among(const player *who, build_permission allowed);
bool player_is_muted(const player *who);
/* Whether the client has been sent this chunk and still holds it. */
bool player_has_chunk(const player *who, chunk_pos pos);

typedef enum {
    LAND_ON_TOP, /* of whatever is highest in the column; y is ignored */
    LAND_NEAR,   /* at y, or at the first place above it with room to stand */
} landing;

/* `who` is NULL when they have left. `failure` is NULL when they arrived, and else says why not. */
typedef void teleport_done(player *who, const char *failure, void *context);

/* Makes the ground first, then moves the player. A later teleport replaces one that is still waiting, and
 * places beyond the border are refused. `done` may be NULL; otherwise it is called exactly once, later. */
void player_teleport(player *who, pose to, landing how, teleport_done *done, void *context);
