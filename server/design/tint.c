/* Contour lines and a height gradient: blocks that one player is sent over each chunk, and nobody stores. */
#include "gen/design/chunk_ground.h"
#include "server/design/designer.h"
#include "server/players/view.h"
#include "server/world/keys.h"

#define CONTOUR_M 5

enum { CHUNKS_AT_ONCE = 48, BOLD_EVERY = 5, MOST_PAINTED_DEPTH = 24, RANGE_REACH = 128, RANGE_STEP = 8 };

static const block_state ramp[] = {
    BLOCK_BLUE_CONCRETE,    BLOCK_CYAN_CONCRETE,   BLOCK_LIGHT_BLUE_CONCRETE, BLOCK_GREEN_CONCRETE,
    BLOCK_LIME_CONCRETE,    BLOCK_YELLOW_CONCRETE, BLOCK_ORANGE_CONCRETE,     BLOCK_RED_CONCRETE,
    BLOCK_MAGENTA_CONCRETE, BLOCK_PINK_CONCRETE,
};

typedef struct {
    unsigned kinds;
    bool has_range;
    double lowest_m, highest_m;
} tint_style;

typedef struct {
    chunk_pos pos;
    bool is_stale;
    GArray *updates;
} tinted_chunk;

typedef struct {
    task base;
    designer *own;
    tint_style style;
    column_pos centre;
    int count;
    tinted_chunk chunks[CHUNKS_AT_ONCE];
} tint_task;

struct tinting {
    tint_style style;
    GQueue waiting; /* of xz_pointer */
    GHashTable *is_waiting;
    tint_task *under_way;
};

void tint_free(tinting *tint)
{
    if (!tint)
        return;
    g_queue_clear(&tint->waiting);
    g_hash_table_unref(tint->is_waiting);
    g_free(tint);
}

bool tint_toggle(designer *own, tint_kind kind)
{
    if (!own->tint) {
        own->tint = g_new0(tinting, 1);
        own->tint->is_waiting = xz_table_new(NULL);
    }
    own->tint->style.kinds ^= kind;
    own->tint->style.has_range &= kind != TINT_GRADIENT;
    /* Fresh chunks wipe the old tint, and ask for the new one. */
    view_refresh(designer_player(own)->chunks,
                 box_grown(generator_border(world_generator(designer_world(own))), 1024));
    return own->tint->style.kinds & kind;
}

static void wait_for_tint(tinting *tint, chunk_pos pos)
{
    if (tint->style.kinds && g_hash_table_add(tint->is_waiting, xz_pointer(pos.x, pos.z)))
        g_queue_push_tail(&tint->waiting, xz_pointer(pos.x, pos.z));
}

void tint_blocks_changed(designer *own, column_box area)
{
    tint_task *work = own->tint->under_way;
    for (int i = 0; work && i < work->count; i++)
        work->chunks[i].is_stale |= boxes_overlap(box_of_chunk(work->chunks[i].pos), area);
}

void tint_chunk_sent(designer *own, chunk_pos pos)
{
    tint_blocks_changed(own, box_of_chunk(pos));
    wait_for_tint(own->tint, pos);
}

static void find_range(tint_task *work, generator *gen)
{
    tint_style *style = &work->style;
    *style = (tint_style){style->kinds, true, INFINITY, -INFINITY};
    grid cells = grid_over(box_grown((column_box){work->centre, work->centre}, RANGE_REACH), RANGE_STEP);
    for (size_t i = 0; i < field_count(cells.size); i++) {
        ground_heights heights = {0};
        error ignored; /* chunks that cannot be made are reported already */
        generator_heights(gen, grid_column(cells, i), &heights, &ignored);
        style->lowest_m = fmin(style->lowest_m, floor(heights.designed_m));
        style->highest_m = fmax(style->highest_m, ceil(heights.designed_m));
    }
    style->highest_m = fmax(style->highest_m, style->lowest_m + 10);
}

/* Air where the block keeps its own look. */
static block_state tint_at(const tint_style *style, const geo *frame, int y, bool is_at_edge)
{
    double elevation_m = geo_elevation(frame, y), line = floor(elevation_m / CONTOUR_M + 1e-9);
    if (style->kinds & TINT_CONTOURS && is_at_edge &&
        line > floor(geo_elevation(frame, y - 1) / CONTOUR_M + 1e-9))
        return fmod(line, BOLD_EVERY) == 0 ? BLOCK_BLACK_CONCRETE : BLOCK_WHITE_CONCRETE;
    if (!(style->kinds & TINT_GRADIENT))
        return BLOCK_AIR;
    double steps = G_N_ELEMENTS(ramp),
           share = (elevation_m - style->lowest_m) / (style->highest_m - style->lowest_m);
    return ramp[(int)CLAMP(share * steps, 0, steps - 1)];
}

/* By section, so that each takes one packet. */
static int compare_heights(const void *a, const void *b)
{
    return ((const block_update *)a)->at.y - ((const block_update *)b)->at.y;
}

static GArray *paint(const tint_style *style, world *place, chunk_pos pos)
{
    generator *gen = world_generator(place);
    g_auto(design_pin) pin = overlay_pin(generator_overlay(gen), NULL);
    GArray *updates = g_array_new(FALSE, FALSE, sizeof(block_update));
    column_ground grounds[CHUNK_COLUMNS];
    error ignored;
    g_autoptr(chunk) blocks =
        generator_chunk_ground(gen, pos, grounds, &ignored) ? world_chunk_unlit(place, pos, &ignored) : NULL;
    for (int i = 0; blocks && i < CHUNK_COLUMNS; i++) {
        column_ground ground = grounds[i];
        int x = i % CHUNK_SIZE, z = i / CHUNK_SIZE;
        int lowest_y = CLAMP(ground.lowest_beside_y + 1, ground.y - MOST_PAINTED_DEPTH, ground.y);
        for (int y = lowest_y; ground.is_open && y <= ground.y; y++) {
            block_update update = {{pos.x * CHUNK_SIZE + x, y, pos.z * CHUNK_SIZE + z},
                                   tint_at(style, generator_geo(gen), y, y > ground.lowest_beside_y)};
            if (update.state != BLOCK_AIR && block_is(chunk_get(blocks, x, y, z), BLOCK_IS_CUBE))
                g_array_append_val(updates, update);
        }
    }
    g_array_sort(updates, compare_heights);
    return updates;
}

static void paint_all(task *self)
{
    tint_task *work = (tint_task *)self;
    world *place = server_world(self->srv);
    if (work->style.kinds & TINT_GRADIENT && !work->style.has_range)
        find_range(work, world_generator(place));
    for (int i = 0; i < work->count; i++)
        work->chunks[i].updates = paint(&work->style, place, work->chunks[i].pos);
}

static void send_all(task *self)
{
    tint_task *work = (tint_task *)self;
    tinting *tint = work->own->tint;
    player *who = designer_player(work->own);
    bool is_wanted = who && work->style.kinds == tint->style.kinds;
    if (is_wanted && work->style.has_range && !tint->style.has_range) {
        tint->style = work->style;
        reply(work->own->from, "Blue is %.0f m and below, and pink %.0f m and above", tint->style.lowest_m,
              tint->style.highest_m);
    }
    for (tinted_chunk *next = work->chunks; next < work->chunks + work->count; next++) {
        if (is_wanted && next->is_stale)
            wait_for_tint(tint, next->pos);
        else if (is_wanted && player_has_chunk(who, next->pos))
            send_block_updates(who->out, (block_update *)next->updates->data, next->updates->len);
        g_array_unref(next->updates);
    }
    tint->under_way = NULL;
    designer_release(work->own);
    g_free(work);
}

void tint_tick(designer *own)
{
    tinting *tint = own->tint;
    const player *who = designer_player(own);
    if (tint->under_way || g_queue_is_empty(&tint->waiting))
        return;
    tint_task *work = tint->under_way = g_new(tint_task, 1);
    *work = (tint_task){{.work = paint_all, .done = send_all},
                        designer_hold(own),
                        tint->style,
                        .centre = column_of_block(pose_block(who->at))};
    while (work->count < CHUNKS_AT_ONCE && !g_queue_is_empty(&tint->waiting)) {
        void *key = g_queue_pop_head(&tint->waiting);
        g_hash_table_remove(tint->is_waiting, key);
        chunk_pos pos = chunk_of_pointer(key);
        if (tint->style.kinds && player_has_chunk(who, pos))
            work->chunks[work->count++].pos = pos;
    }
    server_submit(own->room->srv, &work->base, PRIORITY_PLAYER + 16);
}
