/* Reading and changing the designs. */
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/design/report.h"

static void list(request *req)
{
    g_autoptr(design_state) state = world_designs(req->map->place);
    answer_json(req, MHD_HTTP_OK,
                design_state_json(state, generator_geo(world_generator(req->map->place)), NULL));
}

void route_design(request *req)
{
    pass_to_workers(req, list, PRIORITY_MAP_QUICK);
}

static json_object *obey(const request *req, error *err)
{
    world *place = req->map->place;
    design_author admin = {DESIGN_AUTHOR_MAP, false, NULL};
    g_auto(design_outcome) outcome = {0};
    if (req->way->tag != DESIGN_ORDERS)
        return world_design_undo(place, admin, req->way->tag == DESIGN_REDO, &outcome, err)
                   ? design_outcome_json(&outcome)
                   : NULL;
    g_autoptr(json_object) body = json_read_body(req->body, (const char *[]){"orders", NULL}, err);
    return body && world_design(place, admin, json_object_object_get(body, "orders"), &outcome, err)
               ? design_outcome_json(&outcome)
               : NULL;
}

static void change(request *req)
{
    error err;
    json_object *result = obey(req, &err);
    if (result)
        answer_json(req, MHD_HTTP_OK, result);
    else
        answer_error(req, req->way->tag == DESIGN_ORDERS ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_CONFLICT, "%s",
                     err.message);
}

void route_change_design(request *req)
{
    pass_to_workers(req, change, PRIORITY_INTERACTIVE);
}

static void measure(request *req)
{
    const char *typed = request_query(req, "design");
    char design[DESIGN_NAME_SIZE];
    earth_volumes volumes;
    error err;
    if ((typed && !design_name_of(typed, design, &err)) ||
        !world_design_volumes(req->map->place, typed ? design : NULL, &volumes, &err)) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
        return;
    }
    json_object *out = json_object_new_object();
    json_add_volumes(out, volumes);
    answer_json(req, MHD_HTTP_OK, out);
}

void route_design_volume(request *req)
{
    pass_to_workers(req, measure, PRIORITY_MAP_QUICK);
}
