#include "server/players/camera.h"

#include "net/entities.h"
#include "server/players/gaze.h"
#include "server/players/movement.h"
#include "server/players/props.h"
#include "server/state.h"

/* Over which the client smooths each move. */
enum { GLIDE_TICKS = 3 };

pose player_eye(const player *who)
{
    pose eye = who->at;
    eye.y += EYE_HEIGHT;
    return eye;
}

/* Not a prop, which would vanish if it outran the chunks. */
void camera_take(player *who)
{
    player_camera *own = who->camera = g_new(player_camera, 1);
    *own = (player_camera){who->at, who->mode, who->flying, props_next_entity(who->srv), who->at};
    player_set_mode(who, MODE_SPECTATOR);
    send_prop(who->out, own->entity, PROP_BLOCK, player_eye(who));
    send_prop_look(who->out, own->entity,
                   &(prop_look){.kind = PROP_BLOCK, .block = BLOCK_AIR, .glide_ticks = GLIDE_TICKS});
    send_varint(who->out, PLAY_OUT_SET_CAMERA, own->entity);
}

void camera_move(player *who, pose eye)
{
    column_box border = who->srv->border;
    eye.x = CLAMP(eye.x, border.min.x, border.max.x + 0.5);
    eye.z = CLAMP(eye.z, border.min.z, border.max.z + 0.5);
    pose feet = eye;
    feet.y -= EYE_HEIGHT;
    if (pose_equal(feet, who->at))
        return;
    /* A step would round the angles, which shows in a slow pan. */
    send_entity_jump(who->out, who->camera->entity, eye, false);
    who->at = who->camera->feet = feet;
    movement_pin(who);
}

static bool has_been_moved(const player *who)
{
    return who->journey || !pose_equal(who->at, who->camera->feet);
}

bool camera_is_overruled(const player *who)
{
    return has_been_moved(who) || who->mode != MODE_SPECTATOR;
}

void camera_release(player *who)
{
    if (!camera_is_overruled(who))
        player_teleport(who, who->camera->home, LAND_NEAR, NULL, NULL);
    g_autofree player_camera *own = g_steal_pointer(&who->camera);
    send_varint(who->out, PLAY_OUT_SET_CAMERA, who->id);
    send_entity_removal(who->out, own->entity);
    if (who->mode != MODE_SPECTATOR)
        return;
    who->flying = own->was_flying;
    player_set_mode(who, own->mode);
}
