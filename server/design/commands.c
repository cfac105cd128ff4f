#include "config/values.h"
#include "server/design/designer.h"

static designer *designer_calling(const command_call *call)
{
    return designer_of(call->context, call->from.id);
}

/* Takes over the order, and asks for it if its arguments could be read. */
static bool ask_if(bool ok, const command_call *call, design_wish wish, error *err)
{
    if (!ok)
        json_object_put(wish.order);
    return ok && designer_ask(designer_calling(call), wish, err);
}

static const char *verb_of(const command_call *call)
{
    return call->row->words + strlen("design ");
}

/* Nothing is set for an argument that was left out. The order's own limits are checked with it. */
static bool set_number(json_object *order, const char *field, const char *text, error *err)
{
    double value;
    if (!text)
        return true;
    bool is_in_degrees = g_str_has_suffix(field, "_deg") && g_str_has_suffix(text, "°");
    g_autofree char *number = g_strndup(text, strlen(text) - (is_in_degrees ? strlen("°") : 0));
    if (!(g_str_has_suffix(field, "_m") ? value_metres : value_number)(number, -1e6, 1e6, &value, err))
        return false;
    order_set_number(order, field, value);
    return true;
}

static bool set_id(json_object *order, const char *field, const char *text, error *err)
{
    int id;
    if (!value_int(text, 1, INT32_MAX, &id, err))
        return error_prefix(err, "the number of a point");
    json_add_int(order, field, id);
    return true;
}

static json_object *at_feet(json_object *order, const command_call *call)
{
    order_set_number(order, "x", floor(call->who->at.x) + 0.5);
    order_set_number(order, "z", floor(call->who->at.z) + 0.5);
    return order;
}

static json_object *at_point(json_object *order, const command_call *call)
{
    pose at = call->arguments[0].point;
    order_set_number(order, "x", at.x);
    order_set_number(order, "z", at.z);
    order_set_number(order, "elevation_m", elevation_of_feet(designer_frame(designer_calling(call)), at.y));
    return order;
}

static bool hand_tool(const command_call *call, error *err)
{
    designer *own = designer_calling(call);
    if (!designer_check(own, err))
        return false;
    inventory_hand_over(call->who, own->room->tool);
    reply(call->from,
          "Right-click the ground to place a point, or a marker to pick it; sneak to link it too. Hit a "
          "block to raise the picked point, and sneak to lower it. F moves it to where you look, and Q "
          "deletes it. /help design has the rest.");
    return true;
}

static bool place(const command_call *call, error *err)
{
    const argument_value *given = call->arguments;
    bool is_at_point = call->row->arguments[0].type == ARGUMENT_POINT;
    json_object *order = (is_at_point ? at_point : at_feet)(order_new("add"), call);
    return ask_if((is_at_point || set_number(order, "height_m", given[0].text, err)) &&
                      set_number(order, "radius_m", given[1].text, err) &&
                      set_number(order, "slope_deg", given[2].text, err),
                  call, (design_wish){.order = order, .picked_as = call->row->tag ? "link" : NULL}, err);
}

static bool stamp(const command_call *call, error *err)
{
    const argument_value *given = call->arguments;
    json_object *order = at_feet(order_new("stamp"), call);
    json_add_text(order, "heightmap", given[0].text);
    return ask_if(set_number(order, "turn_deg", given[1].text, err) &&
                      set_number(order, "strength", given[2].text, err) &&
                      set_number(order, "width_m", given[3].text, err),
                  call, (design_wish){.order = order}, err);
}

static bool pick(const command_call *call, error *err)
{
    const char *id = call->arguments[0].text;
    json_object *order = call->who ? at_feet(order_new("pick"), call) : order_new("pick");
    return ask_if(!id || set_id(order, "id", id, err), call,
                  (design_wish){.kind = REQUEST_PICK, .order = order}, err);
}

static bool move(const command_call *call, error *err)
{
    json_object *order = (call->arguments[0].text ? at_point : at_feet)(order_new("change"), call);
    return ask_if(true, call, (design_wish){.order = order, .picked_as = "id"}, err);
}

static bool link_points(const command_call *call, error *err)
{
    const char *first = call->arguments[0].text, *second = call->arguments[1].text;
    json_object *order = order_new(verb_of(call));
    return ask_if(set_id(order, "to", second ? second : first, err) &&
                      (!second || set_id(order, "from", first, err)),
                  call, (design_wish){.order = order, .picked_as = second ? NULL : "from"}, err);
}

static bool delete_part(const command_call *call, error *err)
{
    const char *id = call->arguments[0].text;
    json_object *order = order_new("remove");
    return ask_if(!id || set_id(order, "id", id, err), call,
                  (design_wish){.order = order, .picked_as = id ? NULL : "id"}, err);
}

static const char *const properties[] = {"mode",  "name", "height",   "elevation", "raise", "radius",
                                         "slope", "turn", "strength", "size",      "fade",  NULL};

static bool set_property(const command_call *call, error *err)
{
    static const char *const fields[] = {"mode",     "name",     "height_m",  "elevation_m",
                                         "raise_m",  "radius_m", "slope_deg", "turn_deg",
                                         "strength", "width_m",  "fade_m"};
    enum { TEXT_FIELDS = 2 };
    int chosen;
    if (!value_choice(call->arguments[0].text, properties, &chosen, err))
        return false;
    json_object *order = order_new("change");
    if (chosen < TEXT_FIELDS)
        json_add_text(order, fields[chosen], call->arguments[1].text);
    return ask_if(chosen < TEXT_FIELDS || set_number(order, fields[chosen], call->arguments[1].text, err),
                  call, (design_wish){.order = order, .picked_as = "id"}, err);
}

/* The tag is the kind of request. */
static bool ask(const command_call *call, error *err)
{
    char design[DESIGN_NAME_SIZE];
    const char *typed = call->arguments[0].text;
    if (typed && !design_name_of(typed, design, err))
        return false;
    json_object *order = order_new(verb_of(call));
    json_add_text(order, "design", typed ? design : NULL);
    return ask_if(true, call, (design_wish){.kind = (request_kind)call->row->tag, .order = order}, err);
}

static bool list(const command_call *call, error *err)
{
    if (!designer_check(designer_calling(call), err))
        return false;
    tell_of_designs(designer_calling(call));
    return true;
}

static bool toggle_preview(const command_call *call, error *err)
{
    designer *own = designer_calling(call);
    if (!designer_check(own, err))
        return false;
    if (own->previews && own->foreseen)
        return error_set(err, "apply or cancel your preview first");
    own->previews = !own->previews;
    reply(call->from, own->previews ? "Your changes now show in glass, to you alone, until /design apply"
                                    : "Your changes now move the ground at once");
    return true;
}

static bool toggle_markers(const command_call *call, error *err)
{
    designer *own = designer_calling(call);
    if (!designer_check(own, err))
        return false;
    own->hides_markers = !own->hides_markers;
    markers_update(own);
    reply(call->from, "Markers are %s", own->hides_markers ? "off" : "on");
    return true;
}

static bool toggle_tint(const command_call *call, error *err G_GNUC_UNUSED)
{
    bool is_on = tint_toggle(designer_calling(call), (tint_kind)call->row->tag);
    reply(call->from, "%s %s",
          call->row->tag == TINT_CONTOURS ? "Contour lines are" : "The height gradient is",
          is_on ? "on, for you alone" : "off");
    return true;
}

static void suggest_designs(const command_call *call, GPtrArray *words)
{
    const design_state *state = ((studio *)call->context)->shown;
    for (guint i = 0; i < state->parts->len; i++) {
        if (design_part_at(state, i)->kind == PART_SWITCH)
            g_ptr_array_add(words, (char *)design_part_at(state, i)->design);
    }
}

#define WORD(word)                            \
    {                                         \
        .name = (word), .type = ARGUMENT_WORD \
    }
#define PERHAPS(word)                                           \
    {                                                           \
        .name = (word), .type = ARGUMENT_WORD, .optional = true \
    }
#define DESIGN                                                              \
    {                                                                       \
        .name = "design", .type = ARGUMENT_WORD, .suggest = suggest_designs \
    }

/* clang-format off */
const command design_commands[] = {
    {"design", RANK_MODERATOR, "take the tool that reshapes the ground", hand_tool, .needs_player = true},
    {"design place", RANK_MODERATOR, "put a control point that high above the ground where you are", place,
     {PERHAPS("height"), PERHAPS("radius"), PERHAPS("slope")}, .needs_player = true},
    {"design extend", RANK_MODERATOR, "the same, linked to the picked point", place,
     {PERHAPS("height"), PERHAPS("radius"), PERHAPS("slope")}, .needs_player = true, .tag = true},
    {"design at", RANK_MODERATOR, "put a control point at a position", place,
     .arguments = {{.name = "x y z", .type = ARGUMENT_POINT}, PERHAPS("radius"), PERHAPS("slope")}},
    {"design stamp", RANK_MODERATOR, "stamp a heightmap where you are", stamp,
     {WORD("heightmap"), PERHAPS("turn"), PERHAPS("strength"), PERHAPS("size")}, .needs_player = true},
    {"design pick", RANK_MODERATOR, "pick a point, or the nearest", pick, .arguments = {PERHAPS("point")}},
    {"design move", RANK_MODERATOR, "move the picked point to where you are", move, .needs_player = true},
    {"design move", RANK_MODERATOR, "move it to a position", move,
     .arguments = {{.name = "x y z", .type = ARGUMENT_POINT}}},
    {"design set", RANK_MODERATOR, "change its height, radius, slope and so on", set_property,
     .arguments = {{.name = "property", .choices = properties}, {.name = "value", .type = ARGUMENT_TEXT}}},
    {"design link", RANK_MODERATOR, "link a point to the picked one, or to another", link_points,
     .arguments = {WORD("point"), PERHAPS("other")}},
    {"design unlink", RANK_MODERATOR, "part them again", link_points,
     .arguments = {WORD("point"), PERHAPS("other")}},
    {"design delete", RANK_MODERATOR, "delete a point, or the picked one", delete_part,
     .arguments = {PERHAPS("point")}},
    {"design remove", RANK_MODERATOR, "the same as design delete", delete_part, .arguments = {PERHAPS("point")}},
    {"design undo", RANK_MODERATOR, "take back your last change", ask, .tag = REQUEST_UNDO},
    {"design redo", RANK_MODERATOR, "put it back", ask, .tag = REQUEST_REDO},
    {"design preview", RANK_MODERATOR, "see changes before they are applied, or no longer", toggle_preview,
     .needs_player = true},
    {"design apply", RANK_MODERATOR, "apply your preview", ask, .needs_player = true, .tag = REQUEST_APPLY},
    {"design cancel", RANK_MODERATOR, "drop your preview", ask, .needs_player = true, .tag = REQUEST_CANCEL},
    {"design list", RANK_MODERATOR, "list the designs", list, .tag = 0},
    {"design use", RANK_MODERATOR, "put your new points into this design", ask, {DESIGN}, .tag = REQUEST_USE},
    {"design on", RANK_MODERATOR, "switch a design on", ask, {DESIGN}, .tag = REQUEST_ORDER},
    {"design off", RANK_MODERATOR, "switch it off", ask, {DESIGN}, .tag = REQUEST_ORDER},
    {"design only", RANK_MODERATOR, "switch it on, and all others off", ask, {DESIGN}, .tag = REQUEST_ORDER},
    {"design discard", RANK_MODERATOR, "delete all of it", ask, {DESIGN}, .tag = REQUEST_ORDER},
    {"design volume", RANK_MODERATOR, "measure its cut and fill, or those of all that are on", ask,
     {{.name = "design", .optional = true, .suggest = suggest_designs}}, .tag = REQUEST_VOLUME},
    {"design markers", RANK_MODERATOR, "hide or show the markers", toggle_markers, .needs_player = true},
    {"design contours", RANK_PLAYER, "show or hide contour lines, every 5 m", toggle_tint,
     .needs_player = true, .tag = TINT_CONTOURS},
    {"design gradient", RANK_PLAYER, "show or hide colours by height", toggle_tint,
     .needs_player = true, .tag = TINT_GRADIENT},
    {0},
};
/* clang-format on */
