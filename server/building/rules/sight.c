/* What a player can see and reach. */
#include "server/building/rules/block_rules.h"
#include "server/players/gaze.h"

static double gap(double point, int32_t block)
{
    return MAX(MAX(block - point, point - block - 1), 0);
}

bool within_reach(pose from, block_pos at, double reach)
{
    return hypot(hypot(gap(from.x, at.x), gap(from.z, at.z)), gap(from.y + EYE_HEIGHT, at.y)) <= reach;
}

bool stops_sight(block_state state, bool stop_at_fluid)
{
    if (same_block(state, BLOCK_WATER) || same_block(state, BLOCK_LAVA))
        return stop_at_fluid;
    return !block_is(state, BLOCK_IS_AIR);
}

bool rules_trace(const draft *blocks, pose from, double reach, bool stop_at_fluid, block_pos *out)
{
    const double step = 1.0 / 32;
    for (int i = 0; i * step <= reach; i++) {
        block_pos at = gaze_block(from, i * step);
        if (i > 0 && same_position(at, *out))
            continue;
        *out = at;
        if (stops_sight(draft_get(blocks, at), stop_at_fluid))
            return true;
    }
    return false;
}

bool sign_faces(block_state sign, block_pos at, pose viewer)
{
    if (rule_of(sign)->held == HELD_BEHIND)
        return true;
    double turn = state_index(sign, "rotation") * G_PI / 8, x = -sin(turn), z = cos(turn);
    if (facing_of(sign) != FACE_COUNT) {
        block_pos front = block_beside((block_pos){0}, facing_of(sign));
        x = front.x;
        z = front.z;
    }
    return (viewer.x - at.x - 0.5) * x + (viewer.z - at.z - 0.5) * z >= 0;
}
