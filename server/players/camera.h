/* A player who sees through a camera that the server moves. They are a spectator meanwhile, whose body and
 * chunks go with it, and are saved as they were before. For the loop. */
#pragma once
#include "server/players/player.h"

typedef struct player_camera {
    pose home;
    game_mode mode;
    bool was_flying;
    int32_t entity;
    pose feet; /* where it last put them */
} player_camera;

pose player_eye(const player *who);

/* At their eyes. */
void camera_take(player *who);
/* Every tick. It stays within the border. */
void camera_move(player *who, pose eye);
/* Whether a teleport or a change of mode has come between. */
bool camera_is_overruled(const player *who);
/* They go back to where they were, unless it is overruled. */
void camera_release(player *who);
