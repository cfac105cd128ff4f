#include "core/json_fields.h"
#include "core/log.h"
#include "server/commands/places.h"
#include "server/commands/travel.h"
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"

typedef struct {
    char name[PLAYER_NAME_SIZE + 1]; /* so that a name which is cut short is nobody's */
    column_pos to;
    pose start;
} teleport_order;

static void on_arrival(player *who, const char *failure, void *context)
{
    request *req = context;
    const teleport_order *order = req->notes;
    if (!who || failure) {
        answer_error(req, MHD_HTTP_CONFLICT, "%s", who ? failure : "the player has left");
        return;
    }
    travel_note_start(who, order->start);
    player_tell(who, PLAIN_TEXT("An admin has teleported you from the map"));
    log_info("%s was teleported to %d %d from the map", who->profile.name, order->to.x, order->to.z);
    json_object *out = json_object_new_object();
    json_add_text(out, "player", who->profile.name);
    json_add_int(out, "x", order->to.x);
    json_add_int(out, "z", order->to.z);
    answer_json(req, MHD_HTTP_OK, out);
}

static void send_player(request *req)
{
    teleport_order *order = req->notes;
    player *who = server_player_named(req->map->srv, order->name);
    if (!who) {
        answer_error(req, MHD_HTTP_NOT_FOUND, "no player of that name is here");
        return;
    }
    order->start = who->at;
    player_teleport(who, pose_in_block((block_pos){order->to.x, 0, order->to.z}, who->at), LAND_ON_TOP,
                    on_arrival, req);
}

static bool read_order(const request *req, teleport_order *out, error *err)
{
    const generator *gen = world_generator(req->map->place);
    g_autoptr(json_object) body =
        json_read_body(req->body, (const char *[]){"player", "x", "z", "at", NULL}, err);
    if (!body)
        return false;
    const char *name = json_get_text(body, "player");
    const char *at = json_get_text(body, "at");
    if (!name)
        return error_set(err, "name the player");
    g_strlcpy(out->name, name, sizeof out->name);
    lat_lon place;
    if (at)
        return lat_lon_parse(at, &place, err) && place_column(gen, place, &out->to, err);
    return json_read_column(body, "x", "z", &out->to, err) &&
           (box_contains(generator_border(gen), out->to) ||
            error_set(err, "that lies outside the world's border"));
}

void route_teleport(request *req)
{
    error err;
    req->notes = g_new0(teleport_order, 1);
    if (read_order(req, req->notes, &err))
        pass_to_loop(req, send_player);
    else
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
}
