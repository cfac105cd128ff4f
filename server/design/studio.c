#include "core/log.h"
#include "server/design/designer.h"
#include "server/players/movement.h"

enum { MARKER_TICKS = 10, REFIT_TICKS = 20 };

static designer *designer_new(studio *room, player_id id, const char *author)
{
    designer *own = g_rc_box_new(designer);
    *own = (designer){room,
                      {room->srv, id},
                      .design = DESIGN_USUAL_NAME,
                      .pending = json_object_new_array(),
                      .ghosts = g_ptr_array_new_with_free_func((GDestroyNotify)prop_free),
                      .markers = markers_new()};
    g_strlcpy(own->author, author, sizeof own->author);
    g_hash_table_insert(room->designers, GINT_TO_POINTER(id), own);
    return own;
}

designer *designer_of(studio *room, player_id id)
{
    return g_hash_table_lookup(room->designers, GINT_TO_POINTER(id));
}

designer *designer_hold(designer *own)
{
    return g_rc_box_acquire(own);
}

static void clear_designer(void *value)
{
    designer *own = value;
    json_object_put(own->pending);
    g_clear_pointer(&own->foreseen, design_state_release);
    g_ptr_array_unref(own->ghosts);
    g_hash_table_unref(own->markers);
    tint_free(own->tint);
}

void designer_release(designer *own)
{
    g_rc_box_release_full(own, clear_designer);
}

player *designer_player(const designer *own)
{
    return own->has_left ? NULL : server_player(own->room->srv, own->from.id);
}

bool designer_check(const designer *own, error *err)
{
    static const char *const who_may[] = {[BUILD_WHITELISTED] = "only whitelisted players",
                                          [BUILD_OPERATORS] = "only operators",
                                          [BUILD_NOBODY] = "nobody in the game"};
    const player *who = designer_player(own);
    build_permission allowed = world_config(designer_world(own))->server.design;
    return !who || player_is_among(who, allowed) || error_set(err, "%s may design here", who_may[allowed]);
}

design_state *designer_state(const designer *own)
{
    return own->foreseen ? design_state_hold(own->foreseen) : world_designs(designer_world(own));
}

double feet_y_of(const geo *frame, double elevation_m)
{
    return geo_level(frame, elevation_m) + 1;
}

double elevation_of_feet(const geo *frame, double y)
{
    return geo_elevation(frame, -1) + geo_metres(frame, y);
}

bool studio_drop_point(studio *room, caller from, map_point at, double elevation_m, error *err)
{
    json_object *order = order_new("add");
    order_set_number(order, "x", at.x);
    order_set_number(order, "z", at.z);
    order_set_number(order, "elevation_m", elevation_m);
    return designer_ask(designer_of(room, from.id), (design_wish){.order = order}, err);
}

static void on_joined(player *who, void *room)
{
    designer_new(room, who->id, who->profile.name);
}

static void on_left(player *who, void *context)
{
    studio *room = context;
    designer *own = designer_of(room, who->id);
    own->has_left = true;
    ghosts_show(own, NULL);
    g_hash_table_remove_all(own->markers);
    g_hash_table_remove(room->designers, GINT_TO_POINTER(who->id));
}

static void on_chunk_sent(player *who, chunk_pos pos, void *room)
{
    designer *own = designer_of(room, who->id);
    if (own && own->tint)
        tint_chunk_sent(own, pos);
}

static void on_blocks_changed(column_box area, void *context)
{
    studio *room = context;
    const GPtrArray *players = server_players(room->srv);
    for (guint i = 0; i < players->len; i++) {
        designer *own = designer_of(room, ((player *)players->pdata[i])->id);
        if (own && own->tint)
            tint_blocks_changed(own, area);
    }
}

static void refit(task *self)
{
    error err;
    if (!world_design_refit(server_world(self->srv), &err))
        log_warning("fitting the designs to the ground: %s", err.message);
}

static void end_refit(task *self)
{
    ((studio *)((char *)self - offsetof(studio, refit)))->is_refitting = false;
}

static void follow_downloads(studio *room)
{
    if (room->is_refitting || !lack_is_stale(room->shown->missing))
        return;
    room->is_refitting = true;
    room->refit = (task){.work = refit, .done = end_refit};
    server_submit(room->srv, &room->refit, PRIORITY_PLAYER);
}

/* Changes also come from the map and the command line, so the edition is watched. */
static void on_tick(void *context)
{
    studio *room = context;
    g_autoptr(design_state) before = room->shown;
    room->shown = world_designs(server_world(room->srv));
    bool is_news = room->shown != before;
    if (server_ticks(room->srv) % REFIT_TICKS == 0)
        follow_downloads(room);
    const GPtrArray *players = server_players(room->srv);
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        designer *own = designer_of(room, who->id);
        error ignored;
        if (!own)
            continue;
        if (is_news)
            movement_unbury(who);
        if (is_news && own->foreseen)
            designer_ask(own, (design_wish){.kind = REQUEST_REFRESH}, &ignored);
        if (is_news || (server_ticks(room->srv) + i) % MARKER_TICKS == 0)
            markers_update(own);
        if (own->tint)
            tint_tick(own);
    }
}

static void on_free(void *context)
{
    studio *room = context;
    g_hash_table_unref(room->designers);
    design_state_release(room->shown);
    g_free(room->rows);
    g_free(room);
}

/* The rows' rank keeps them out of the help of those who cannot use them. */
static command *ranked_rows(build_permission allowed)
{
    size_t count = 0;
    while (design_commands[count].words)
        count++;
    command *rows = g_memdup2(design_commands, (count + 1) * sizeof *rows);
    for (size_t i = 0; i < count && allowed < BUILD_OPERATORS; i++)
        rows[i].rank = RANK_PLAYER;
    return rows;
}

studio *studio_start(server *srv, commands *all, workshop *shop)
{
    static const server_hooks hooks = {.joined = on_joined,
                                       .left = on_left,
                                       .chunk_sent = on_chunk_sent,
                                       .tick = on_tick,
                                       .blocks_changed = on_blocks_changed,
                                       .free = on_free};
    studio *room = g_new(studio, 1);
    *room = (studio){srv, item_find("blaze_rod"), ranked_rows(world_config(server_world(srv))->server.design),
                     .designers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)designer_release)};
    room->shown = world_designs(server_world(srv));
    designer_new(room, 0, DESIGN_AUTHOR_CONSOLE);
    server_add_hooks(srv, &hooks, room);
    commands_add(all, room->rows, room);
    building_add_tool(shop, tool_take, room);
    return room;
}
