/* A designer's wishes: completed on the loop when their turn comes, carried out by a worker, and answered. */
#include <inttypes.h>

#include "core/json_fields.h"
#include "gen/field/outline.h"
#include "server/design/designer.h"

#define USUAL_HEIGHT_M 5
#define USUAL_RADIUS_M 3
#define USUAL_SLOPE_DEG 35

enum { MOST_WAITING = 64, MOST_PENDING = 256 };

struct design_request {
    task base;
    designer *own;
    design_wish wish;
    bool heeds_protection, is_preview;
    json_object *orders;

    bool ok;
    error err;
    design_outcome outcome;
    earth_volumes volumes;
    GArray *ghosts;
};

json_object *order_new(const char *kind)
{
    json_object *order = json_object_new_object();
    json_add_text(order, "do", kind);
    return order;
}

static void set_if_absent(json_object *order, const char *field, double value)
{
    if (!json_object_object_get(order, field))
        order_set_number(order, field, value);
}

/* A new point is like the picked one. */
static void complete_point(json_object *order, const design_part *model)
{
    bool has_model = model && model->kind == PART_POINT;
    if (!json_object_object_get(order, "elevation_m"))
        set_if_absent(order, "height_m",
                      has_model ? model->tip.elevation_m - model->ground_m : USUAL_HEIGHT_M);
    set_if_absent(order, "radius_m", has_model ? model->tip.radius_m : USUAL_RADIUS_M);
    set_if_absent(order, "slope_deg", has_model ? model->tip.slope_deg : USUAL_SLOPE_DEG);
    if (has_model && json_object_object_get(order, "link"))
        json_add_text(order, "mode", earth_mode_names[model->mode]);
}

static bool complete_order(const designer *own, design_wish wish, error *err)
{
    g_autoptr(design_state) state = designer_state(own);
    const design_part *picked = design_part_find(state, own->picked);
    if (wish.picked_as && !picked)
        return error_set(err, "pick a point first: click its marker with the tool, or use /design pick");
    if (wish.picked_as)
        json_add_int(wish.order, wish.picked_as, picked->id);
    if (wish.toggles_link && design_part_find(state, link_id(own->picked, json_get_int(wish.order, "to"))))
        json_add_text(wish.order, "do", "unlink");
    bool is_point = g_str_equal(json_get_text(wish.order, "do"), "add");
    if (is_point || g_str_equal(json_get_text(wish.order, "do"), "stamp"))
        json_add_text(wish.order, "design", wish.picked_as ? picked->design : own->design);
    if (is_point)
        complete_point(wish.order, picked);
    return true;
}

static bool pick(designer *own, json_object *order, error *err)
{
    g_autoptr(design_state) state = designer_state(own);
    const design_part *found = design_part_find(state, json_get_int(order, "id"));
    map_point place = {json_get_number(order, "x"), json_get_number(order, "z")};
    for (guint i = 0; !json_get_text(order, "id") && i < state->parts->len; i++) {
        const design_part *part = design_part_at(state, i);
        if (part->kind <= PART_STAMP &&
            (design_is_on(state, part->design) || g_str_equal(part->design, own->design)) &&
            (!found || point_distance(part->tip.at, place) < point_distance(found->tip.at, place)))
            found = part;
    }
    if (!found || found->kind > PART_STAMP)
        return error_set(err, "there is no such point");
    own->picked = found->id;
    g_strlcpy(own->design, found->design, sizeof own->design);
    tell_of_picked(own, "Picked");
    return true;
}

static bool use_design(designer *own, json_object *order, error *err)
{
    if (!design_name_of(json_get_text(order, "design"), own->design, err))
        return false;
    own->picked = 0;
    reply(own->from, "Your new points go into the design %s", own->design);
    return true;
}

static void drop_preview(designer *own)
{
    json_object_put(own->pending);
    own->pending = json_object_new_array();
    g_clear_pointer(&own->foreseen, design_state_release);
    ghosts_show(own, NULL);
}

/* The first `count` of the pending orders. */
static json_object *pending_orders(const designer *own, size_t count)
{
    json_object *orders = json_object_new_array();
    for (size_t i = 0; i < count; i++)
        json_object_array_add(orders, json_object_get(json_object_array_get_idx(own->pending, i)));
    return orders;
}

/* Sets `needs_worker` unless that has dealt with it. */
static bool prepare(design_request *request, bool *needs_worker, error *err)
{
    designer *own = request->own;
    design_wish wish = request->wish;
    size_t pending = json_object_array_length(own->pending);
    if (wish.kind == REQUEST_PICK || wish.kind == REQUEST_USE)
        return (wish.kind == REQUEST_PICK ? pick : use_design)(own, wish.order, err);
    if ((wish.kind == REQUEST_APPLY || wish.kind == REQUEST_CANCEL) && pending == 0)
        return error_set(err, "nothing is waiting to be applied; see /design preview");
    if (wish.kind == REQUEST_REDO && pending > 0)
        return error_set(err, "apply or cancel your preview first");
    if (wish.kind == REQUEST_CANCEL || (wish.kind == REQUEST_UNDO && pending == 1)) {
        drop_preview(own);
        reply(own->from, "Dropped the preview");
        return true;
    }
    if (wish.kind == REQUEST_ORDER && pending >= MOST_PENDING)
        return error_set(err, "a preview holds at most %d changes: apply or cancel it", MOST_PENDING);
    if (wish.kind == REQUEST_ORDER && !complete_order(own, wish, err))
        return false;
    request->is_preview = wish.kind == REQUEST_ORDER
                              ? request->is_preview || pending > 0
                              : pending > 0 && (wish.kind == REQUEST_UNDO || wish.kind == REQUEST_REFRESH);
    request->orders = pending_orders(own, pending - (pending > 0 && wish.kind == REQUEST_UNDO));
    if (wish.kind == REQUEST_ORDER)
        json_object_array_add(request->orders, json_object_get(wish.order));
    *needs_worker = wish.kind != REQUEST_REFRESH || pending > 0;
    return true;
}

static bool carry_out(design_request *request, error *err)
{
    world *place = designer_world(request->own);
    generator *gen = world_generator(place);
    design_author who = {request->own->author, request->heeds_protection, NULL};
    design_wish wish = request->wish;
    map_point aim;
    if (wish.is_aimed) {
        if (!gaze_meets_ground(gen, wish.gaze, &aim, err))
            return false;
        order_set_number(wish.order, "x", aim.x);
        order_set_number(wish.order, "z", aim.z);
    }
    if (wish.kind == REQUEST_VOLUME)
        return world_design_volumes(place, json_get_text(wish.order, "design"), &request->volumes, err);
    if (!request->is_preview)
        return wish.kind == REQUEST_UNDO || wish.kind == REQUEST_REDO
                   ? world_design_undo(place, who, wish.kind == REQUEST_REDO, &request->outcome, err)
                   : world_design(place, who, request->orders, &request->outcome, err);
    g_autoptr(design_state) now = world_designs(place);
    return world_design_preview(place, who, request->orders, &request->outcome, err) &&
           generator_volumes(gen, now->works, request->outcome.state->works, &request->volumes, err) &&
           (request->ghosts = ghosts_find(gen, now->works, request->outcome.state->works, err));
}

static void work(task *self)
{
    design_request *request = (design_request *)self;
    request->ok = carry_out(request, &request->err);
}

static void tell_of_preview(const design_request *request)
{
    g_autofree char *words = g_strdup_printf("Preview: it would cut %.0f m³ and fill %.0f m³  ",
                                             request->volumes.cut_m3, request->volumes.fill_m3);
    reply_text(
        request->own->from,
        RICH_TEXT(
            {.words = words},
            {.words = "[apply]", .colour = "green", .click = CLICK_RUN_COMMAND, .target = "/design apply"},
            {.words = " "},
            {.words = "[cancel]", .colour = "red", .click = CLICK_RUN_COMMAND, .target = "/design cancel"}));
}

static void tell_of_change(const design_request *request)
{
    designer *own = request->own;
    request_kind kind = request->wish.kind;
    const GArray *ids = request->outcome.ids;
    int64_t id = kind == REQUEST_ORDER ? g_array_index(ids, int64_t, ids->len - 1) : 0;
    own->picked = id ? id : own->picked;
    if (id && design_part_find(request->outcome.state, id)) {
        const char *verb = json_get_text(request->wish.order, "do");
        tell_of_picked(own, g_str_equal(verb, "add")      ? "Placed"
                            : g_str_equal(verb, "stamp")  ? "Stamped"
                            : g_str_equal(verb, "link")   ? "Linked"
                            : g_str_equal(verb, "unlink") ? "Unlinked"
                                                          : "Changed");
    } else if (!request->is_preview) {
        reply(own->from, "%s: %s",
              kind == REQUEST_UNDO    ? "Undone"
              : kind == REQUEST_REDO  ? "Redone"
              : kind == REQUEST_APPLY ? "Applied"
                                      : "Done",
              request->outcome.summary);
    }
    if (request->is_preview && kind != REQUEST_REFRESH)
        tell_of_preview(request);
}

static void answer(design_request *request)
{
    designer *own = request->own;
    if (request->wish.kind == REQUEST_VOLUME) {
        const char *design = json_get_text(request->wish.order, "design");
        reply(own->from, "%s: cut %.0f m³, fill %.0f m³", design ? design : "The designs that are on",
              request->volumes.cut_m3, request->volumes.fill_m3);
        return;
    }
    drop_preview(own);
    if (request->is_preview) {
        json_object_put(own->pending);
        own->pending = json_object_get(request->orders);
        own->foreseen = design_state_hold(request->outcome.state);
        ghosts_show(own, request->ghosts);
    }
    tell_of_change(request);
}

static void finish_first(designer *own)
{
    design_request *request = g_queue_pop_head(&own->requests);
    if (!request->ok)
        reply_error(own->from, request->err.message);
    markers_update(own);
    json_object_put(request->wish.order);
    json_object_put(request->orders);
    design_outcome_clear(&request->outcome);
    g_clear_pointer(&request->ghosts, g_array_unref);
    g_free(request);
}

/* Whoever has a request holds the designer. */
static void take_next(designer *own)
{
    for (design_request *next; (next = g_queue_peek_head(&own->requests)); finish_first(own)) {
        bool needs_worker = false;
        next->ok = prepare(next, &needs_worker, &next->err);
        if (needs_worker) {
            server_submit(own->room->srv, &next->base, PRIORITY_INTERACTIVE);
            return;
        }
    }
    designer_release(own);
}

static void done(task *self)
{
    design_request *request = (design_request *)self;
    designer *own = request->own;
    if (request->ok)
        answer(request);
    finish_first(own);
    take_next(own);
}

bool designer_ask(designer *own, design_wish wish, error *err)
{
    if (!designer_check(own, err) ||
        (own->requests.length >= MOST_WAITING && !error_set(err, "wait for your earlier changes"))) {
        json_object_put(wish.order);
        return false;
    }
    const player *who = designer_player(own);
    design_request *request = g_new(design_request, 1);
    *request = (design_request){.base = {.work = work, .done = done},
                                .own = own,
                                .wish = wish,
                                .heeds_protection = who && who->rank < RANK_GAMEMASTER,
                                .is_preview = own->previews};
    g_queue_push_tail(&own->requests, request);
    if (own->requests.length == 1)
        take_next(designer_hold(own));
    return true;
}
