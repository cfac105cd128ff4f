/* What the clicks and keys of the design tool mean. */
#include "gen/field/outline.h"
#include "server/design/designer.h"
#include "server/players/gaze.h"

#define AIM_STEP 0.5

/* The game follows a click on a block that did nothing with one into the air. */
enum { ECHO_MICROSECONDS = 150000, AIM_REACH = 300 };

bool gaze_meets_ground(generator *gen, pose gaze, map_point *out, error *err)
{
    map_offset ahead = gaze_direction(gaze);
    for (int step = 1; step * AIM_STEP <= AIM_REACH; step++) {
        double along = step * AIM_STEP;
        column_pos at = column_of_point((map_point){gaze.x + along * ahead.x, gaze.z + along * ahead.z});
        ground_heights heights;
        if (!box_contains(generator_border(gen), at))
            break;
        if (!generator_heights(gen, at, &heights, err))
            return false;
        *out = column_centre(at);
        if (gaze.y + EYE_HEIGHT + along * ahead.y <=
            geo_surface_y(generator_geo(gen), heights.designed_m) + 1)
            return true;
    }
    return error_set(err, "aim at a marker, or at ground within %d blocks", AIM_REACH);
}

static design_wish aimed(design_wish wish, const player *who, const block_pos *clicked)
{
    wish.is_aimed = !clicked;
    wish.gaze = who->at;
    if (clicked) {
        order_set_number(wish.order, "x", clicked->x + 0.5);
        order_set_number(wish.order, "z", clicked->z + 0.5);
    }
    return wish;
}

static design_wish wish_of_use(const designer *own, const player *who, const block_pos *clicked)
{
    int64_t id = marker_in_sight(own, who->at);
    if (!id)
        return aimed((design_wish){.order = order_new("add"), .picked_as = who->sneaking ? "link" : NULL},
                     who, clicked);
    design_wish wish =
        who->sneaking ? (design_wish){.order = order_new("link"), .picked_as = "from", .toggles_link = true}
                      : (design_wish){.kind = REQUEST_PICK, .order = order_new("pick")};
    json_add_int(wish.order, who->sneaking ? "to" : "id", id);
    return wish;
}

static design_wish wish_of(const designer *own, const player *who, tool_gesture gesture,
                           const block_pos *clicked)
{
    if (gesture == GESTURE_USE)
        return wish_of_use(own, who, clicked);
    design_wish wish = {.order = order_new(gesture == GESTURE_DROP ? "remove" : "change"), .picked_as = "id"};
    if (gesture == GESTURE_HIT)
        order_set_number(wish.order, "raise_m", who->sneaking ? -1 : 1);
    return gesture == GESTURE_SWAP ? aimed(wish, who, NULL) : wish;
}

bool tool_take(player *who, tool_gesture gesture, const block_pos *clicked, void *room)
{
    designer *own = designer_of(room, who->id);
    item_stack held = who->inventory[SLOT_HOTBAR + who->held_slot];
    error err;
    if (held.count == 0 || held.item != own->room->tool || !designer_check(own, &err))
        return false;
    gint64 now = g_get_monotonic_time();
    bool is_echo = gesture == GESTURE_USE && !clicked && now < own->block_clicked + ECHO_MICROSECONDS;
    own->block_clicked = gesture == GESTURE_USE && clicked ? now : 0;
    if (gesture != GESTURE_OFF_HAND && !is_echo &&
        !designer_ask(own, wish_of(own, who, gesture, clicked), &err))
        reply_error(own->from, err.message);
    return true;
}
