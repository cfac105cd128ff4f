#include "server/players/swimming.h"

#include "server/players/gaze.h"
#include "server/world/edits.h"

typedef struct {
    task base;
    player_id swimmer;
    pose at;
    bool is_swimming;
} water_check;

static bool is_wet(world *place, pose at, double above_feet)
{
    block_state state;
    error unused; /* logged when the chunk is made for a view */
    at.y += above_feet;
    return world_block(place, pose_block(at), &state, NULL, &unused) && block_is(state, BLOCK_HAS_FLUID);
}

/* A swim starts with the eyes under water, and lasts until the feet are out of it. */
static void check_water(task *self)
{
    water_check *check = (water_check *)self;
    world *place = server_world(self->srv);
    check->is_swimming =
        is_wet(place, check->at, 0) && (check->is_swimming || is_wet(place, check->at, EYE_HEIGHT));
}

static void water_checked(task *self)
{
    g_autofree water_check *check = (water_check *)self;
    player *who = server_player(self->srv, check->swimmer);
    if (!who)
        return;
    who->awaits_water_check = false;
    who->swimming = check->is_swimming;
}

void swimming_update(player *who)
{
    if (!who->sprinting || who->flying || !player_has_chunk(who, pose_chunk(who->at))) {
        who->swimming = false;
    } else if (!who->awaits_water_check) {
        water_check *check = g_new(water_check, 1);
        *check = (water_check){{.work = check_water, .done = water_checked}, who->id, who->at, who->swimming};
        who->awaits_water_check = true;
        server_submit(who->srv, &check->base, PRIORITY_PLAYER);
    }
}
