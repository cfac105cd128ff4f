#include "server/players/arrival.h"

#include "core/log.h"
#include "net/play.h"
#include "server/daylight.h"
#include "server/players/camera.h"
#include "server/players/gate.h"
#include "server/players/landing.h"
#include "server/players/movement.h"
#include "server/players/presence.h"
#include "server/players/props.h"
#include "server/players/view.h"
#include "server/state.h"
#include "server/supply.h"
#include "server/tasks.h"

typedef struct {
    task base;
    bool ok;
    error err;
    block_pos spawn;
    lack missing;
} spawn_search;

static void search_spawn(task *self)
{
    spawn_search *search = (spawn_search *)self;
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    search->ok = generator_spawn(server_generator(self->srv), &search->spawn, &search->err);
    search->missing = provisional_end(outer).missing;
}

static void spawn_found(task *self)
{
    spawn_search *search = (spawn_search *)self;
    if (search->ok) {
        self->srv->spawn = search->spawn;
        self->srv->spawn_lacks = search->missing;
        self->srv->knows_spawn = true;
    } else if (!self->srv->knows_spawn) {
        self->srv->failure = search->err;
        server_stop(self->srv);
    }
    g_free(search);
}

void arrivals_find_spawn(server *srv)
{
    srv->spawn_lacks = (lack){0};
    spawn_search *search = g_new0(spawn_search, 1);
    search->base = (task){.work = search_spawn, .done = spawn_found, .awaits_downloads = true};
    server_submit(srv, &search->base, PRIORITY_INTERACTIVE);
}

typedef struct {
    task base;
    uint64_t link;
    const game_version *version;
    player_record record;
    bool ok;
    error err;
} arrival;

static pose spawn_pose(const server *srv)
{
    const float north = 180;
    return pose_in_block(srv->spawn, (pose){.yaw = north});
}

static void make_ground(task *self)
{
    arrival *coming = (arrival *)self;
    pose at = coming->record.at;
    coming->ok = landing_prepare(self->srv, coming->version, LAND_NEAR, &at, &coming->err);
    if (coming->record.mode != MODE_SPECTATOR)
        coming->record.at = at;
}

static void end_arrival(task *self)
{
    arrival *coming = (arrival *)self;
    connection *link = connection_find(self->srv, coming->link);
    if (link && coming->ok) {
        link->record = coming->record;
        link->stage = STAGE_FINISH_CONFIGURATION;
        send_empty(&link->out, CONFIG_OUT_FINISH_CONFIGURATION);
    } else if (link) {
        log_error("%s cannot join: %s", coming->record.name, coming->err.message);
        connection_close(link, "Your place in the world could not be loaded. The server's log says why.");
    }
    g_free(coming);
}

static void load_record(task *self)
{
    arrival *coming = (arrival *)self;
    coming->ok = store_player_load(world_store(self->srv->place), &coming->record, &coming->err);
}

static void record_loaded(task *self)
{
    arrival *coming = (arrival *)self;
    if (!coming->ok || !connection_find(self->srv, coming->link)) {
        end_arrival(self);
        return;
    }
    if (!movement_allows(self->srv, coming->record.at))
        coming->record.at = spawn_pose(self->srv);
    self->work = make_ground;
    self->done = end_arrival;
    self->awaits_downloads = true;
    server_submit(self->srv, self, PRIORITY_INTERACTIVE);
}

void arrivals_start(server *srv)
{
    /* What was open ground may be a roof, now that more has been downloaded. */
    if (srv->phase == SERVER_RUNNING && every_seconds(srv, 1) && lack_is_stale(srv->spawn_lacks))
        arrivals_find_spawn(srv);
    for (GList *node = srv->connections.head; node && srv->knows_spawn; node = node->next) {
        connection *link = node->data;
        if (link->stage != STAGE_SPAWN)
            continue;
        link->stage = STAGE_GROUND;
        arrival *coming = g_new(arrival, 1);
        *coming = (arrival){
            .base = {.work = load_record, .done = record_loaded},
            .link = link->id,
            .version = link->out.version,
            .record = {
                .id = link->profile.id, .at = spawn_pose(srv), .mode = srv->config->game_mode, .speed = 1}};
        g_strlcpy(coming->record.name, link->profile.name, sizeof coming->record.name);
        /* Behind the save of the session that this one may have replaced. */
        tasks_submit_record(srv, &coming->base);
    }
}

static void send_world(player *who)
{
    const server *srv = who->srv;
    send_login(who->out, &(world_entry){.entity = who->id,
                                        .mode = who->mode,
                                        .max_players = srv->config->max_players,
                                        .view_distance = srv->config->view_distance,
                                        .sea_level = world_config(srv->place)->world.sea_level_y + 1,
                                        .authenticated = srv->auth != AUTH_NONE});
    player_set_speed(who, who->speed);
    send_varint(who->out, PLAY_OUT_SET_HELD_SLOT, who->held_slot);
    send_permission_level(who->out, who->id, who->rank);
    movement_pin(who);
    send_border(who->out, srv->border);
    send_spawn_position(who->out, srv->spawn);
    daylight_tell(who);
    send_inventory(who->out, who->inventory);
    send_game_event(who->out, EVENT_CHUNKS_FOLLOW, 0);
}

static void announce(const player *who, const char *deed)
{
    server_broadcast(who->srv, RICH_TEXT({.words = who->profile.name, .colour = "yellow"},
                                         {.words = deed, .colour = "yellow"}));
}

void player_enter(connection *link)
{
    server *srv = link->srv;
    const player_record *record = &link->record;
    player *who = g_new(player, 1);
    *who = (player){.srv = srv,
                    .id = ++srv->last_player,
                    .profile = link->profile, /* the connection keeps the properties */
                    .address = link->address,
                    .out = &link->out,
                    .rank = gate_rank(link),
                    .mode = record->mode,
                    .at = record->at,
                    .flying = record->flying || record->mode == MODE_SPECTATOR,
                    .speed = record->speed,
                    .held_slot = record->held_slot,
                    .link = link};
    memcpy(who->inventory, record->inventory, sizeof who->inventory);
    link->who = who;
    g_ptr_array_add(srv->players, who);

    char id[UUID_TEXT_SIZE];
    log_info("%s (%s) connects from %s with Minecraft %s", who->profile.name,
             uuid_format(who->profile.id, id), who->address, who->out->version->name);
    send_world(who);
    who->chunks = view_new(who);
    presence_join(who);
    announce(who, " joined the game");
    supply_show_credits(who);
    CALL_PLAYER_HOOKS(who, joined);
    view_send_ground(who->chunks);
    send_full_health(who->out);
}

typedef struct {
    task base;
    size_t count;
    player_record records[];
} saving;

static void write_records(task *self)
{
    saving *batch = (saving *)self;
    error err;
    if (!store_players_save(world_store(self->srv->place), batch->records, batch->count, &err))
        log_error("saving the players: %s", err.message);
}

static void records_written(task *self)
{
    g_free(self);
}

/* Returns whether anything differed. */
static bool update_record(player_record *record, const player *who)
{
    player_camera own = {who->at, who->mode, .was_flying = who->flying};
    const player_camera *kept = who->camera ? who->camera : &own;
    bool is_same = pose_equal(record->at, kept->home) && record->mode == kept->mode &&
                   record->flying == kept->was_flying && record->speed == who->speed &&
                   record->held_slot == who->held_slot &&
                   stacks_equal(record->inventory, who->inventory, INVENTORY_SLOTS);
    record->at = kept->home;
    record->mode = kept->mode;
    record->flying = kept->was_flying;
    record->speed = who->speed;
    record->held_slot = who->held_slot;
    memcpy(record->inventory, who->inventory, sizeof record->inventory);
    return !is_same;
}

static void save(server *srv, player *const *players, guint count, bool even_unchanged)
{
    saving *batch = g_malloc(sizeof *batch + count * sizeof *batch->records);
    *batch = (saving){.base = {.work = write_records, .done = records_written}};
    for (guint i = 0; i < count; i++) {
        player_record *record = &players[i]->link->record;
        if (update_record(record, players[i]) || even_unchanged)
            batch->records[batch->count++] = *record;
    }
    if (batch->count > 0)
        tasks_submit_record(srv, &batch->base);
    else
        g_free(batch);
}

void server_save_players(server *srv)
{
    save(srv, (player **)srv->players->pdata, srv->players->len, false);
}

void player_leave(player *who)
{
    CALL_PLAYER_HOOKS(who, left);
    save(who->srv, &who, 1, true);
    g_ptr_array_remove(who->srv->players, who);
    movement_abandon_journey(who);
    presence_leave(who);
    props_forget(who);
    view_free(who->chunks);
    announce(who, " left the game");
    who->link->who = NULL;
    g_free(who->camera);
    g_free(who);
}
