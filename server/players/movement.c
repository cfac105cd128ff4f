#include "server/players/movement.h"

#include "core/log.h"
#include "core/provisional.h"
#include "net/play.h"
#include "net/wire.h"
#include "server/limits.h"
#include "server/players/landing.h"
#include "server/players/presence.h"
#include "server/players/view.h"
#include "server/state.h"

enum { HIGHEST_Y = 20000, VOID_DEPTH = 64 };

enum { FARTHEST_SCOUT = 8 }; /* in chunks: half a tile */

typedef struct journey {
    task base;
    player_id traveller;
    const game_version *version;
    pose to;
    landing how;
    atomic_bool is_abandoned;
    error failure; /* empty when there is none */
    teleport_done *done;
    void *context;
    GQueue scouts; /* of chunk_order */
} journey;

bool movement_allows(const server *srv, pose at)
{
    return at.x >= srv->border.min.x && at.x < srv->border.max.x + 1 && at.z >= srv->border.min.z &&
           at.z < srv->border.max.z + 1 && fabs(at.y) <= HIGHEST_Y;
}

void movement_pin(player *who)
{
    who->last_teleport = who->last_teleport % INT32_MAX + 1;
    who->awaits_teleport = true;
    send_teleport(who->out, who->last_teleport, who->at);
}

void movement_abandon_journey(player *who)
{
    if (who->journey)
        who->journey->is_abandoned = true;
    who->journey = NULL;
}

static void prepare_ground(task *self)
{
    journey *trip = (journey *)self;
    if (trip->is_abandoned || trip->failure.message[0] != '\0')
        return;
    error err;
    if (!landing_prepare(self->srv, trip->version, trip->how, &trip->to, &err) &&
        !provisional_was_put_off()) {
        log_error("the ground at %.0f,%.0f: %s", trip->to.x, trip->to.z, err.message);
        error_set(&trip->failure, "The land there cannot be made. The server's log says why.");
    }
}

/* While one worker makes the ground, the others begin on the tiles around it. */
static void send_scouts(player *who, journey *trip, chunk_pos goal)
{
    const int distances[] = {1, MIN(view_distance_of(who) * 2 / 3, FARTHEST_SCOUT)};
    for (int i = 0; i < 4 * (int)G_N_ELEMENTS(distances); i++) {
        int far = distances[i / 4];
        chunk_pos pos = {goal.x + (i & 1 ? far : -far), goal.z + (i & 2 ? far : -far)};
        g_queue_push_tail(&trip->scouts,
                          chunk_order_place(who->srv->feed, trip->version, pos, PRIORITY_PLAYER + far));
    }
}

static void arrive(task *self)
{
    journey *trip = (journey *)self;
    player *who = server_player(self->srv, trip->traveller);
    if (trip->is_abandoned)
        error_set(&trip->failure, "Another teleport took its place.");
    const char *failure = trip->failure.message[0] != '\0' ? trip->failure.message : NULL;
    if (who && who->journey == trip)
        who->journey = NULL;
    if (who && !failure) {
        who->at = trip->to;
        view_send_ground(who->chunks);
        movement_pin(who);
    }
    g_queue_clear_full(&trip->scouts, (GDestroyNotify)chunk_order_drop);
    if (trip->done)
        trip->done(who, failure, trip->context);
    g_free(trip);
}

void player_teleport(player *who, pose to, landing how, teleport_done *done, void *context)
{
    if (how == LAND_ON_TOP)
        to.y = 0;
    journey *trip = g_new(journey, 1);
    *trip = (journey){.base = {.work = prepare_ground, .done = arrive, .awaits_downloads = true},
                      .traveller = who->id,
                      .version = who->out->version,
                      .to = to,
                      .how = how,
                      .done = done,
                      .context = context};
    if (movement_allows(who->srv, to)) {
        movement_abandon_journey(who);
        who->journey = trip;
    } else {
        error_set(&trip->failure, "That place is beyond the world's border.");
    }
    bool is_far = who->journey == trip && !player_has_chunk(who, pose_chunk(to));
    server_submit(who->srv, &trip->base, PRIORITY_INTERACTIVE);
    if (is_far)
        send_scouts(who, trip, pose_chunk(to));
}

typedef struct {
    task base;
    player_id id;
    const game_version *version;
    pose at;
    bool is_buried;
} burial;

static void examine_burial(task *self)
{
    burial *check = (burial *)self;
    pose room = check->at;
    error ignored; /* the chunk's own order reports it */
    check->is_buried = landing_prepare(self->srv, check->version, LAND_NEAR, &room, &ignored) &&
                       !pose_equal(room, check->at);
}

static void end_burial(task *self)
{
    g_autofree burial *check = (burial *)self;
    player *who = server_player(self->srv, check->id);
    /* A teleport under way takes them elsewhere, and this one would replace it. */
    if (who && check->is_buried && !who->journey)
        player_teleport(who, who->at, LAND_NEAR, NULL, NULL);
}

void movement_unbury(player *who)
{
    if (who->mode == MODE_SPECTATOR)
        return;
    burial *check = g_new(burial, 1);
    *check =
        (burial){{.work = examine_burial, .done = end_burial}, who->id, who->out->version, .at = who->at};
    server_submit(who->srv, &check->base, PRIORITY_INTERACTIVE);
}

void movement_unbury_all(server *srv, column_box area)
{
    for (guint i = 0; i < srv->players->len; i++) {
        player *who = srv->players->pdata[i];
        if (box_contains(box_grown(area, 1), column_of_block(pose_block(who->at))))
            movement_unbury(who);
    }
}

static void on_teleport_accepted(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    int32_t id;
    if (read_teleport_accepted(in, who->out->version, &id) && id == who->last_teleport)
        who->awaits_teleport = false;
}

/* They fell through a shaft that has no bottom to land on. */
static void leave_the_shaft(player *who, const char *failure, void *unused G_GNUC_UNUSED)
{
    if (!who || failure || who->at.y > world_config(who->srv->place)->world.min_y)
        return;
    player_teleport(who, pose_in_block(server_spawn(who->srv), who->at), LAND_NEAR, NULL, NULL);
}

static void on_move(player *who, reader *in, void *kind)
{
    pose to = who->at;
    bool on_ground;
    if (!read_move(in, *(const packet_kind *)kind, &to, &on_ground) || who->awaits_teleport || who->camera)
        return;
    double length = hypot(hypot(to.x - who->at.x, to.z - who->at.z), to.y - who->at.y);
    if (length > LONGEST_MOVE || !movement_allows(who->srv, to)) {
        movement_pin(who);
        return;
    }
    who->at = to;
    who->on_ground = on_ground;
    /* A client starts to glide by itself, and goes on until it is told to stop. */
    if (who->gliding && (on_ground || who->flying)) {
        who->gliding = false;
        presence_show_own_look(who);
    }
    if (to.y < world_config(who->srv->place)->world.min_y - VOID_DEPTH && !who->journey)
        player_teleport(who, to, LAND_ON_TOP, leave_the_shaft, NULL);
}

static void on_input(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    read_player_input(in, &who->sneaking);
}

static void on_command(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    read_player_command(in, &who->sprinting, &who->gliding);
}

static void on_abilities(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    bool flying;
    if (read_abilities(in, &flying) && who->mode == MODE_CREATIVE)
        who->flying = flying;
}

/* From the spectator's menu. */
static void on_teleport_to_entity(player *who, reader *in, void *unused G_GNUC_UNUSED)
{
    uuid id = read_uuid(in);
    if (!read_end(in) || who->mode != MODE_SPECTATOR || who->journey)
        return;
    for (guint i = 0; i < who->srv->players->len; i++) {
        const player *other = who->srv->players->pdata[i];
        if (uuid_equal(other->profile.id, id))
            player_teleport(who, other->at, LAND_NEAR, NULL, NULL);
    }
}

void movement_start(server *srv)
{
    static const packet_kind moves[] = {PLAY_IN_MOVE_PLAYER_POS, PLAY_IN_MOVE_PLAYER_POS_ROT,
                                        PLAY_IN_MOVE_PLAYER_ROT, PLAY_IN_MOVE_PLAYER_STATUS_ONLY};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        server_on_packet(srv, moves[i], on_move, (void *)&moves[i]);
    server_on_packet(srv, PLAY_IN_ACCEPT_TELEPORTATION, on_teleport_accepted, NULL);
    server_on_packet(srv, PLAY_IN_TELEPORT_TO_ENTITY, on_teleport_to_entity, NULL);
    server_on_packet(srv, PLAY_IN_PLAYER_INPUT, on_input, NULL);
    server_on_packet(srv, PLAY_IN_PLAYER_COMMAND, on_command, NULL);
    server_on_packet(srv, PLAY_IN_PLAYER_ABILITIES, on_abilities, NULL);
}
