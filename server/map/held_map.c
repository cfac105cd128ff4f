#include "server/map/held_map.h"

#include "core/log.h"
#include "core/provisional.h"
#include "net/maps.h"
#include "server/building/building.h"
#include "server/map/http.h"
#include "server/map/layers.h"

enum {
    UPDATE_TICKS = 5,
    REDRAW_TICKS = 10 * TICKS_PER_SECOND, /* for what has been built since */
    STRAY_PIXELS = 8,                     /* from the middle, before the picture moves along */
    MOST_ARROWS = 20,
};

typedef struct {
    server *srv;
    tile_store *tiles;
    item_id item;
    GHashTable *by_player; /* of held_map, by player_id */
} held_maps;

/* Pixels of a level's tiles: each is 2^level blocks wide. */
typedef struct {
    int level;
    column_pos middle;
} map_frame;

typedef struct {
    int level; /* that the player has asked for */
    map_frame shown;
    uint64_t drawn_at; /* 0: never */
    bool is_drawing;
} held_map;

typedef struct {
    task base;
    held_maps *maps;
    player_id id;
    map_frame frame;
    GArray *steps; /* of tile_id: a task makes one, so that chunks for players come in between */
    guint next;
    uint8_t pixels[HELD_MAP_PIXELS];
} drawing;

static held_map *map_of(held_maps *maps, const player *who)
{
    void *key = GINT_TO_POINTER(who->id);
    if (!g_hash_table_contains(maps->by_player, key))
        g_hash_table_insert(maps->by_player, key, g_new0(held_map, 1));
    return g_hash_table_lookup(maps->by_player, key);
}

static map_arrow arrow_of(const player *who, map_frame frame)
{
    return (map_arrow){ldexp(who->at.x, -frame.level) - frame.middle.x,
                       ldexp(who->at.z, -frame.level) - frame.middle.z, who->at.yaw, NULL};
}

static double strays_by(map_arrow arrow)
{
    return fmax(fabs(arrow.x), fabs(arrow.z));
}

/* Others are marked only where the viewer could see them in the world anyway. */
static void send_arrows(player *who, map_frame frame, const uint8_t *pixels)
{
    map_arrow arrows[MOST_ARROWS] = {arrow_of(who, frame)};
    size_t count = 2 * strays_by(arrows[0]) < HELD_MAP_SIDE;
    const GPtrArray *players = server_players(who->srv);
    for (guint i = 0; i < players->len && count < MOST_ARROWS; i++) {
        const player *other = players->pdata[i];
        arrows[count] = arrow_of(other, frame);
        arrows[count].name = other->profile.name;
        count += other != who && other->mode != MODE_SPECTATOR &&
                 2 * strays_by(arrows[count]) < HELD_MAP_SIDE && player_has_chunk(who, pose_chunk(other->at));
    }
    send_map(who->out, arrows, count, pixels);
}

static column_box window_of(map_frame frame)
{
    column_pos corner = {frame.middle.x - HELD_MAP_SIDE / 2, frame.middle.z - HELD_MAP_SIDE / 2};
    return (column_box){corner, {corner.x + HELD_MAP_SIDE - 1, corner.z + HELD_MAP_SIDE - 1}};
}

static void copy_tile(drawing *work, tile_id id, GBytes *packed)
{
    column_box window = window_of(work->frame);
    g_autofree rgba *picture = picture_unpack(packed);
    column_box whole = box_of_square(id.x, id.z, PICTURE_SIDE), part = box_intersection(whole, window);
    for (int32_t z = part.min.z; z <= part.max.z; z++) {
        for (int32_t x = part.min.x; x <= part.max.x; x++) {
            rgba from = picture[(z - whole.min.z) * PICTURE_SIDE + x - whole.min.x];
            work->pixels[(z - window.min.z) * HELD_MAP_SIDE + x - window.min.x] =
                from.a > 0 ? map_pixel((rgb){from.r, from.g, from.b}) : 0;
        }
    }
}

static bool plan_steps(drawing *work, error *err)
{
    column_box range = tiles_over(window_of(work->frame), 0).range;
    tile_id id = {FORM_PICTURE, map_layer_named("blocks"), .level = work->frame.level};
    for (id.z = range.min.z; id.z <= range.max.z; id.z++) {
        for (id.x = range.min.x; id.x <= range.max.x; id.x++) {
            if (tiles_exists(work->maps->tiles, id) && !tiles_plan(work->maps->tiles, id, work->steps, err))
                return false;
        }
    }
    return true;
}

static void take_step(drawing *work)
{
    error err;
    if (work->next == 0 && !plan_steps(work, &err))
        log_warning("%s", err.message);
    if (work->next == work->steps->len)
        return;
    tile_id id = g_array_index(work->steps, tile_id, work->next++);
    g_autoptr(GBytes) packed = tiles_get(work->maps->tiles, id, &err);
    if (!packed)
        log_warning("%s", err.message);
    else if (id.form == FORM_PICTURE)
        copy_tile(work, id, packed);
}

static void draw(task *self)
{
    /* It shows kilometres, which are not worth downloading for it. */
    provisional_scope outer = provisional_begin(DEMAND_NONE);
    take_step((drawing *)self);
    provisional_drop(outer);
}

static void show_drawing(task *self)
{
    drawing *work = (drawing *)self;
    player *who = server_player(self->srv, work->id);
    if (who && work->next < work->steps->len) {
        server_submit(self->srv, self, PRIORITY_MAP_COARSE);
        return;
    }
    if (who) {
        held_map *own = map_of(work->maps, who);
        *own = (held_map){own->level, work->frame, server_ticks(self->srv), false};
        send_arrows(who, own->shown, work->pixels);
    }
    g_array_unref(work->steps);
    g_free(work);
}

static void keep_up(held_maps *maps, player *who)
{
    held_map *own = map_of(maps, who);
    if (own->drawn_at > 0)
        send_arrows(who, own->shown, NULL);
    bool is_current = own->drawn_at > 0 && server_ticks(maps->srv) < own->drawn_at + REDRAW_TICKS &&
                      own->shown.level == own->level && strays_by(arrow_of(who, own->shown)) < STRAY_PIXELS;
    if (is_current || own->is_drawing)
        return;
    block_pos feet = pose_block(who->at);
    drawing *work = g_new0(drawing, 1);
    work->base = (task){.work = draw, .done = show_drawing};
    work->maps = maps;
    work->id = who->id;
    work->steps = g_array_new(false, false, sizeof(tile_id));
    work->frame =
        (map_frame){own->level, {floor_div(feet.x, 1 << own->level), floor_div(feet.z, 1 << own->level)}};
    own->is_drawing = true;
    server_submit(maps->srv, &work->base, PRIORITY_MAP_QUICK);
}

static void on_tick(void *context)
{
    held_maps *maps = context;
    const GPtrArray *players = server_players(maps->srv);
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        bool holds_it = who->inventory[SLOT_HOTBAR + who->held_slot].item == maps->item ||
                        who->inventory[SLOT_OFF_HAND].item == maps->item;
        if (holds_it && (server_ticks(maps->srv) + i) % UPDATE_TICKS == 0)
            keep_up(maps, who);
    }
}

static void on_left(player *who, void *context)
{
    g_hash_table_remove(((held_maps *)context)->by_player, GINT_TO_POINTER(who->id));
}

static void on_free(void *context)
{
    g_hash_table_unref(((held_maps *)context)->by_player);
    g_free(context);
}

/* The row's tag is added to the level. */
static bool hand_over(const command_call *call, error *err)
{
    held_maps *maps = call->context;
    if (call->who->mode == MODE_SPECTATOR)
        return error_set(err, "spectators cannot hold a map");
    held_map *own = map_of(maps, call->who);
    own->level = CLAMP(own->level + call->row->tag, 0, tiles_max_level(maps->tiles));
    inventory_hand_over(call->who, maps->item);
    double metres = geo_metres(generator_geo(server_generator(maps->srv)), HELD_MAP_SIDE << own->level);
    reply_text(call->from,
               RICH_TEXT({.words = "The map in your hand follows you. "},
                         {"[zoom in]", "aqua", .click = CLICK_RUN_COMMAND, .target = "/map in"},
                         {.words = " "},
                         {"[zoom out]", "aqua", .click = CLICK_RUN_COMMAND, .target = "/map out"}));
    reply(call->from, "It is %.0f m across", metres);
    return true;
}

/* clang-format off */
static const command rows[] = {
    {"map", RANK_PLAYER, "get a map that follows you", hand_over, .needs_player = true},
    {"map in", RANK_PLAYER, "show half as much on it", hand_over, .needs_player = true, .tag = -1},
    {"map out", RANK_PLAYER, "show twice as much on it", hand_over, .needs_player = true, .tag = 1},
    {0},
};
/* clang-format on */

void held_maps_start(server *srv, commands *all, tile_store *tiles)
{
    static const server_hooks hooks = {.left = on_left, .tick = on_tick, .free = on_free};
    held_maps *maps = g_new(held_maps, 1);
    *maps = (held_maps){srv, tiles, item_find("filled_map"), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    server_add_hooks(srv, &hooks, maps);
    commands_add(all, rows, maps);
}
