#include "server/building/rules/states.h"

#include <fnmatch.h>
#include <glib.h>

#include "server/players/gaze.h"

const char *face_name(face side)
{
    static const char *const names[] = {"down", "up", "north", "south", "west", "east", "none"};
    return names[side];
}

bool is_level(face side)
{
    return side >= FACE_NORTH && side <= FACE_EAST;
}

face clockwise(face side)
{
    static const face next[] = {FACE_DOWN, FACE_UP, FACE_EAST, FACE_WEST, FACE_NORTH, FACE_SOUTH, FACE_COUNT};
    return next[side];
}

face anticlockwise(face side)
{
    return clockwise(clockwise(clockwise(side)));
}

face heading_of(pose gaze)
{
    static const face quarters[] = {FACE_SOUTH, FACE_WEST, FACE_NORTH, FACE_EAST};
    return quarters[(int)floor(fmod(gaze.yaw, 360) / 90 + 4.5) % 4];
}

face direction_of(pose gaze)
{
    map_offset ahead = gaze_direction(gaze);
    if (fabs(ahead.y) > MAX(fabs(ahead.x), fabs(ahead.z)))
        return ahead.y < 0 ? FACE_DOWN : FACE_UP;
    return heading_of(gaze);
}

bool name_matches(const char *name, const char *patterns)
{
    for (const char *at = patterns; name && *at; at += *at == ' ') {
        char pattern[BLOCK_TEXT_SIZE];
        size_t length = strcspn(at, " ");
        g_strlcpy(pattern, at, MIN(length + 1, sizeof pattern));
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        at += length;
    }
    return false;
}

bool same_block(block_state a, block_state b)
{
    return block_default(a) == block_default(b);
}

bool state_is(block_state state, const char *property, const char *value)
{
    return g_strcmp0(block_get(state, property), value) == 0;
}

bool state_flag(block_state state, const char *property)
{
    return state_is(state, property, "true");
}

block_state with_flag(block_state state, const char *property, bool value)
{
    return block_with(state, property, value ? "true" : "false");
}

face facing_of(block_state state)
{
    face side = 0;
    while (side < FACE_COUNT && !state_is(state, "facing", face_name(side)))
        side++;
    return side;
}

block_state with_facing(block_state state, face side)
{
    return block_with(state, "facing", face_name(side));
}

int state_index(block_state state, const char *property)
{
    const char *value = block_get(state, property);
    return value ? (int)g_ascii_strtoll(value, NULL, 10) : 0;
}

block_state with_number(block_state state, const char *property, int value)
{
    char text[16];
    g_snprintf(text, sizeof text, "%d", value);
    return block_with(state, property, text);
}

bool holds_water(block_state state)
{
    if (same_block(state, BLOCK_WATER) || same_block(state, BLOCK_LAVA))
        return state == BLOCK_WATER;
    return block_is(state, BLOCK_HAS_FLUID);
}

bool is_sturdy(block_state state, face side)
{
    if (block_traits_of[state].sealed_faces >> side & 1)
        return true;
    return block_is(state, BLOCK_IS_CUBE) && !block_is(state, BLOCK_IS_LEAVES) &&
           !name_matches(block_name(state), "barrier *pumpkin jack_o_lantern melon *shulker_box");
}
