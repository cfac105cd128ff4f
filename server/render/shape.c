/* Every box is given as for a block that faces north, and then turned. */
#include "server/render/shape.h"

#include <glib.h>

#define BOX(x0, y0, z0, x1, y1, z1) ((shape_box){{x0, y0, z0}, {x1, y1, z1}, PAINT_OWN})

enum { QUARTERS = 4 };

static const char *const clockwise[QUARTERS] = {"north", "east", "south", "west"};

static bool has(block_state state, const char *property, const char *value)
{
    return g_strcmp0(block_get(state, property), value) == 0;
}

static int number_of(block_state state, const char *property, int fallback)
{
    const char *value = block_get(state, property);
    return value ? (int)g_ascii_strtoll(value, NULL, 10) : fallback;
}

static int turns_of(block_state state)
{
    for (int turns = 0; turns < QUARTERS; turns++) {
        if (has(state, "facing", clockwise[turns]))
            return turns;
    }
    return (number_of(state, "rotation", 0) + 2) / 4;
}

static shape_box painted(shape_box box, box_paint paint)
{
    box.paint = paint;
    return box;
}

static void add(block_shape *out, shape_box box, int turns)
{
    for (int i = 0; i < turns % QUARTERS; i++)
        box = painted(BOX(16 - box.max[2], box.min[1], box.min[0], 16 - box.min[2], box.max[1], box.max[0]),
                      box.paint);
    out->boxes[out->count++] = box;
}

static void add_stairs(block_shape *out, block_state state, int turns)
{
    uint8_t step = has(state, "half", "top") ? 0 : 8;
    const char *corner = block_get(state, "shape");
    bool is_right = g_str_has_suffix(corner, "right");
    add(out, BOX(0, 8 - step, 0, 16, 16 - step, 16), 0);
    if (g_str_has_prefix(corner, "outer"))
        add(out, BOX(0, step, 0, 8, step + 8, 8), turns + is_right);
    else
        add(out, BOX(0, step, 0, 16, step + 8, 8), turns);
    if (g_str_has_prefix(corner, "inner"))
        add(out, BOX(0, step, 0, 16, step + 8, 8), turns + (is_right ? 1 : 3));
}

static void add_arms(block_shape *out, block_state state, const char *joined, shape_box arm)
{
    for (int turns = 0; turns < QUARTERS; turns++) {
        if (has(state, clockwise[turns], joined))
            add(out, arm, turns);
    }
}

static void add_joined(block_shape *out, block_state state, shape_kind kind)
{
    if (kind == SHAPE_WALL) {
        add(out, has(state, "up", "true") ? BOX(4, 0, 4, 12, 16, 12) : BOX(5, 0, 5, 11, 14, 11), 0);
        add_arms(out, state, "low", BOX(5, 0, 0, 11, 14, 8));
        add_arms(out, state, "tall", BOX(5, 0, 0, 11, 16, 8));
    } else if (kind == SHAPE_FENCE) {
        add(out, BOX(6, 0, 6, 10, 16, 10), 0);
        add_arms(out, state, "true", BOX(7, 12, 0, 9, 15, 8));
        add_arms(out, state, "true", BOX(7, 6, 0, 9, 9, 8));
    } else if (kind == SHAPE_BARS) {
        add(out, BOX(7, 0, 7, 9, 16, 9), 0);
        add_arms(out, state, "true", BOX(7, 0, 2, 8, 16, 4));
        add_arms(out, state, "true", BOX(7, 14, 0, 8, 16, 8));
    } else {
        add(out, BOX(7, 0, 7, 9, 16, 9), 0);
        add_arms(out, state, "true", BOX(7, 0, 0, 9, 16, 8));
    }
}

static void add_gate(block_shape *out, block_state state, int turns)
{
    add(out, BOX(0, 5, 7, 2, 16, 9), turns);
    add(out, BOX(14, 5, 7, 16, 16, 9), turns);
    if (has(state, "open", "true"))
        return;
    add(out, BOX(2, 6, 7, 14, 9, 9), turns);
    add(out, BOX(2, 12, 7, 14, 15, 9), turns);
    add(out, BOX(6, 6, 7, 10, 15, 9), turns);
}

static void add_ladder(block_shape *out, int turns)
{
    add(out, BOX(2, 0, 15, 4, 16, 16), turns);
    add(out, BOX(12, 0, 15, 14, 16, 16), turns);
    for (uint8_t y = 1; y < 16; y += 4)
        add(out, BOX(1, y, 14, 15, y + 2, 16), turns);
}

static void add_lantern(block_shape *out, block_state state)
{
    uint8_t y = has(state, "hanging", "true");
    add(out, painted(BOX(5, y, 5, 11, y + 1, 11), PAINT_IRON), 0);
    add(out, painted(BOX(5, y + 1, 5, 11, y + 6, 11), PAINT_FLAME), 0);
    add(out, painted(BOX(5, y + 6, 5, 11, y + 8, 11), PAINT_IRON), 0);
    add(out, painted(BOX(7, y + 8, 7, 9, y ? 16 : 11, 9), PAINT_IRON), 0);
}

static void add_rod(block_shape *out, block_state state, int turns)
{
    bool is_upright = has(state, "axis", "y") || has(state, "facing", "up") || has(state, "facing", "down");
    add(out, is_upright ? BOX(7, 0, 7, 9, 16, 9) : BOX(7, 7, 0, 9, 9, 16), turns + has(state, "axis", "x"));
}

/* A quarter of a block of track, counted from the north. */
static void add_track(block_shape *out, uint8_t quarter, uint8_t y, int turns)
{
    uint8_t z = quarter * 4, foot = y > 0 ? y - 3 : 0;
    add(out, painted(BOX(2, foot, z, 4, y + 2, z + 4), PAINT_STEEL), turns);
    add(out, painted(BOX(12, foot, z, 14, y + 2, z + 4), PAINT_STEEL), turns);
    add(out, painted(BOX(1, y, z + 1, 15, y + 1, z + 3), PAINT_TIMBER), turns);
}

static void add_rail(block_shape *out, block_state state)
{
    static const char *const bends[QUARTERS] = {"north_east", "south_east", "south_west", "north_west"};
    const char *course = block_get(state, "shape");
    bool ascends = g_str_has_prefix(course, "ascending");
    int turns = has(state, "shape", "east_west");
    for (int side = 0; side < QUARTERS; side++) {
        if (has(state, "shape", bends[side])) {
            add_track(out, 0, 0, side);
            add_track(out, 0, 0, side + 1);
            add(out, painted(BOX(3, 0, 4, 6, 2, 9), PAINT_STEEL), side);
            add(out, painted(BOX(6, 0, 9, 12, 2, 12), PAINT_STEEL), side);
            return;
        }
        turns = ascends && g_str_has_suffix(course, clockwise[side]) ? side : turns;
    }
    for (int quarter = 0; quarter < QUARTERS; quarter++)
        add_track(out, quarter, ascends ? 14 - 3 * quarter - quarter / 2 : 0, turns);
}

static void add_blades(block_shape *out, block_state state)
{
    static const uint8_t blades[][3] = {{2, 3, 7},   {4, 5, 11}, {8, 2, 6},   {1, 7, 13},
                                        {11, 5, 10}, {13, 2, 5}, {3, 10, 9},  {10, 14, 8},
                                        {13, 9, 6},  {6, 13, 6}, {12, 13, 10}}; /* x, z, height */
    for (size_t i = 0; i < G_N_ELEMENTS(blades); i++) {
        uint8_t x = blades[i][0], z = blades[i][1];
        add(out, BOX(x, 0, z, x + 1, has(state, "half", "lower") ? 16 : blades[i][2], z + 1), 0);
    }
}

static void add_flower(block_shape *out, block_state state)
{
    static const uint8_t stems[][3] = {{7, 7, 9}, {3, 10, 6}, {11, 4, 7}}; /* x, z, height */
    bool is_foot = has(state, "half", "lower");
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        uint8_t x = stems[i][0], z = stems[i][1], y = is_foot ? 13 : stems[i][2];
        add(out, painted(BOX(x, 0, z, x + 1, y, z + 1), PAINT_STEM), 0);
        add(out, painted(BOX(x - 1, y, z - 1, x + 2, y + 3, z + 2), is_foot ? PAINT_STEM : PAINT_OWN), 0);
    }
}

/* Leaves in patches, on each wall that it clings to. */
static void add_creeper(block_shape *out, block_state state)
{
    add_arms(out, state, "true", BOX(0, 8, 0, 7, 16, 1));
    add_arms(out, state, "true", BOX(9, 5, 0, 16, 14, 1));
    add_arms(out, state, "true", BOX(3, 0, 0, 12, 7, 1));
    if (out->count == 0)
        add(out, BOX(0, 15, 0, 16, 16, 16), 0);
}

static void add_plant(block_shape *out, block_state state, shape_kind kind)
{
    if (kind == SHAPE_BLADES)
        add_blades(out, state);
    else if (kind == SHAPE_FLOWER)
        add_flower(out, state);
    else if (kind == SHAPE_CREEPER)
        add_creeper(out, state);
    for (int turns = 0; turns < QUARTERS; turns++) {
        if (kind == SHAPE_PETALS)
            add(out, BOX(2, 1, 3, 6, 2, 7), turns);
        else if (kind == SHAPE_CROP)
            add(out, BOX(1, 0, 3, 11, (uint8_t)MIN(6 + number_of(state, "age", 0), 16), 4), turns);
    }
}

static shape_box layer_box(uint8_t thickness, bool is_at_top)
{
    return BOX(0, is_at_top ? 16 - thickness : 0, 0, 16, is_at_top ? 16 : thickness, 16);
}

static shape_box single_box(block_state state, shape_kind kind)
{
    const shape_box panel = BOX(0, 0, 13, 16, 16, 16);
    bool is_open = has(state, "open", "true");
    switch (kind) {
    case SHAPE_SLAB:
        return layer_box(8, has(state, "type", "top"));
    case SHAPE_LAYER:
        return layer_box((uint8_t)MAX(2 * number_of(state, "layers", 0), 1), false);
    case SHAPE_DOOR:
        return !is_open                      ? panel
               : has(state, "hinge", "left") ? BOX(0, 0, 0, 3, 16, 16)
                                             : BOX(13, 0, 0, 16, 16, 16);
    case SHAPE_TRAPDOOR:
        return is_open ? panel : layer_box(3, has(state, "half", "top"));
    case SHAPE_PAD:
        return BOX(2, 0, 2, 14, 1, 14);
    case SHAPE_CACTUS:
        return BOX(1, 0, 1, 15, 16, 15);
    case SHAPE_BANNER:
        return BOX(1, 0, 14, 15, 14, 15);
    case SHAPE_WALL_SIGN:
        return BOX(0, 4, 14, 16, 12, 16);
    case SHAPE_BUTTON:
        return has(state, "face", "wall")    ? BOX(5, 6, 14, 11, 10, 16)
               : has(state, "face", "floor") ? BOX(5, 0, 6, 11, 2, 10)
                                             : BOX(5, 14, 6, 11, 16, 10);
    default:
        return BOX(6, 0, 6, 10, kind == SHAPE_STALK ? 16 : 7, 10);
    }
}

block_shape shape_of(block_state state, shape_kind kind)
{
    block_shape out = {0};
    if (kind == SHAPE_CUBE || has(state, "type", "double"))
        return out;
    int turns = turns_of(state);
    switch (kind) {
    case SHAPE_STAIRS:
        add_stairs(&out, state, turns);
        break;
    case SHAPE_PANE:
    case SHAPE_BARS:
    case SHAPE_FENCE:
    case SHAPE_WALL:
        add_joined(&out, state, kind);
        break;
    case SHAPE_GATE:
        add_gate(&out, state, turns);
        break;
    case SHAPE_LADDER:
        add_ladder(&out, turns);
        break;
    case SHAPE_SIGN:
        add(&out, BOX(7, 0, 7, 9, 8, 9), 0);
        add(&out, BOX(0, 8, 7, 16, 16, 9), turns);
        break;
    case SHAPE_HANGING_SIGN:
        add(&out, BOX(1, 0, 7, 15, 10, 9), turns);
        add(&out, painted(BOX(3, 10, 7, 4, 16, 9), PAINT_IRON), turns);
        add(&out, painted(BOX(12, 10, 7, 13, 16, 9), PAINT_IRON), turns);
        break;
    case SHAPE_LANTERN:
        add_lantern(&out, state);
        break;
    case SHAPE_ROD:
        add_rod(&out, state, turns);
        break;
    case SHAPE_BLADES:
    case SHAPE_FLOWER:
    case SHAPE_PETALS:
    case SHAPE_CROP:
    case SHAPE_CREEPER:
        add_plant(&out, state, kind);
        break;
    case SHAPE_RAIL:
        add_rail(&out, state);
        break;
    default:
        add(&out, single_box(state, kind), turns);
    }
    return out;
}
