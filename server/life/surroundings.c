#include "server/life/surroundings.h"

#include "core/hash.h"
#include "core/order.h"
#include "server/life/time_zone.h"

enum {
    TICKS_PER_REVIEW = 10,
    /* Further than sight, so that people walk out of it rather than turn round at its edge. */
    KNOWN_BLOCKS = LIFE_SIGHT + 2 * CHUNK_SIZE,
    HURRY_BLOCKS = 8, /* in one review: whoever flies faster would not see what was made for them */
    MOST_PATCHES = 8192,
    MOST_AWAITED = 4,
};

struct surroundings {
    server *srv;
    GTimeZone *zone;
    walkways *ways;
    GHashTable *by_chunk;
    GPtrArray *patches;      /* the nearest to a player first */
    GHashTable *last_places; /* `pose` by player_id */
    unsigned awaited;
};

static guint hash_chunk(const void *key)
{
    const chunk_pos *pos = key;
    return (guint)hash_xz(0, pos->x, pos->z);
}

static gboolean chunks_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(chunk_pos)) == 0;
}

static void patch_free(void *value)
{
    patch *own = value;
    chunk_life_free(own->life);
    g_clear_pointer(&own->zone, g_time_zone_unref);
    g_free(own);
}

surroundings *surroundings_new(server *srv, GTimeZone *zone)
{
    surroundings *near = g_new(surroundings, 1);
    *near = (surroundings){srv,
                           zone,
                           walkways_new(),
                           g_hash_table_new_full(hash_chunk, chunks_equal, NULL, patch_free),
                           g_ptr_array_new(),
                           .last_places = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return near;
}

void surroundings_free(surroundings *near)
{
    walkways_free(near->ways);
    g_hash_table_unref(near->by_chunk);
    g_ptr_array_unref(near->patches);
    g_hash_table_unref(near->last_places);
    g_free(near);
}

typedef struct {
    task base;
    surroundings *near;
    patch *target; /* not for the worker; it is kept while it is awaited */
    chunk_pos pos;
    chunk_life *life;
    GTimeZone *zone;
    lack missing;
} visit;

static void look_at_chunk(task *self)
{
    visit *own = (visit *)self;
    world *place = server_world(self->srv);
    error unused; /* logged when the chunk is made for a view */
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    g_autoptr(chunk) blocks = world_chunk_unlit(place, own->pos, &unused);
    own->life = blocks ? generator_life(world_generator(place), blocks, &unused) : NULL;
    own->missing = provisional_drop(outer).missing;
    if (!own->life || own->life->clocks->len == 0)
        return;
    lat_lon where =
        geo_to_lat_lon(generator_geo(world_generator(place)), column_centre(box_of_chunk(own->pos).min));
    own->zone = own->near->zone ? g_time_zone_ref(own->near->zone) : time_zone_at(where);
}

static void order_visits(surroundings *near);

static void end_visit(task *self)
{
    g_autofree visit *own = (visit *)self;
    patch *target = own->target;
    walkways_set(own->near->ways, own->pos, own->life ? &own->life->walks : NULL);
    chunk_life_free(target->life);
    g_clear_pointer(&target->zone, g_time_zone_unref);
    target->life = own->life;
    target->zone = own->zone;
    target->missing = own->missing;
    target->is_awaited = false;
    own->near->awaited--;
    order_visits(own->near);
}

static void visit_patch(surroundings *near, patch *target, int32_t priority)
{
    visit *own = g_new(visit, 1);
    *own = (visit){{.work = look_at_chunk, .done = end_visit}, near, target, .pos = target->pos};
    target->is_outdated = false;
    target->is_awaited = true;
    near->awaited++;
    server_submit(near->srv, &own->base, priority);
}

/* After the chunks that players wait for, unless somebody may be walking into a new wall. */
static void order_visits(surroundings *near)
{
    for (guint i = 0; i < near->patches->len && server_players(near->srv)->len > 0; i++) {
        patch *next = near->patches->pdata[i];
        bool is_urgent = next->pedestrians > 0;
        if (next->is_outdated && !next->is_awaited && near->awaited < MOST_AWAITED * (1U + is_urgent))
            visit_patch(near, next, is_urgent ? PRIORITY_PLAYER : PRIORITY_CACHE);
    }
}

static void want_around(surroundings *near, const player *who, bool may_add)
{
    column_pos feet = column_of_block(pose_block(who->at));
    column_box square = box_grown((column_box){feet, feet}, KNOWN_BLOCKS);
    chunk_pos first = chunk_of_column(square.min), last = chunk_of_column(square.max);
    for (chunk_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            double east = (pos.x + 0.5) * CHUNK_SIZE - who->at.x,
                   south = (pos.z + 0.5) * CHUNK_SIZE - who->at.z;
            double distance = sqrt(east * east + south * south);
            if (distance > KNOWN_BLOCKS || !player_has_chunk(who, pos))
                continue;
            patch *found = surroundings_patch(near, pos);
            if (!found && may_add && near->patches->len < MOST_PATCHES) {
                found = g_new(patch, 1);
                *found = (patch){pos, .is_outdated = true, .distance = distance};
                g_hash_table_insert(near->by_chunk, &found->pos, found);
                g_ptr_array_add(near->patches, found);
            }
            if (!found)
                continue;
            found->is_wanted = true;
            found->is_in_sight |= distance < LIFE_SIGHT;
            found->distance = fmin(found->distance, distance);
        }
    }
}

static int compare_distances(const void *a, const void *b)
{
    double first = (*(patch *const *)a)->distance, second = (*(patch *const *)b)->distance;
    return ORDER_OF(first, second);
}

static void review(surroundings *near)
{
    for (guint i = 0; i < near->patches->len; i++) {
        patch *next = near->patches->pdata[i];
        next->is_wanted = next->is_in_sight = false;
        next->distance = INFINITY;
    }
    g_autoptr(GHashTable) before = near->last_places;
    near->last_places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const GPtrArray *players = server_players(near->srv);
    for (guint i = 0; i < players->len; i++) {
        const player *who = players->pdata[i];
        const pose *was = g_hash_table_lookup(before, GINT_TO_POINTER(who->id));
        want_around(near, who, was && hypot(was->x - who->at.x, was->z - who->at.z) < HURRY_BLOCKS);
        g_hash_table_insert(near->last_places, GINT_TO_POINTER(who->id), g_memdup2(&who->at, sizeof who->at));
    }
    for (guint i = near->patches->len; i-- > 0;) {
        patch *next = near->patches->pdata[i];
        next->is_outdated |= !next->is_awaited && lack_is_stale(next->missing);
        if (next->is_wanted || next->is_awaited)
            continue;
        walkways_set(near->ways, next->pos, NULL);
        g_ptr_array_remove_index_fast(near->patches, i);
        g_hash_table_remove(near->by_chunk, &next->pos);
    }
    g_ptr_array_sort(near->patches, compare_distances);
}

void surroundings_tick(surroundings *near)
{
    if (server_ticks(near->srv) % TICKS_PER_REVIEW == 1)
        review(near);
    order_visits(near);
}

void surroundings_changed(surroundings *near, column_box area)
{
    if (box_width(area) == 1 && box_depth(area) == 1) {
        patch *found = surroundings_patch(near, chunk_of_column(area.min));
        if (found)
            found->is_outdated = true;
        return;
    }
    for (guint i = 0; i < near->patches->len; i++) {
        patch *next = near->patches->pdata[i];
        next->is_outdated |= boxes_overlap(area, box_of_chunk(next->pos));
    }
}

walkways *surroundings_walkways(const surroundings *near)
{
    return near->ways;
}

const GPtrArray *surroundings_patches(const surroundings *near)
{
    return near->patches;
}

patch *surroundings_patch(const surroundings *near, chunk_pos pos)
{
    return g_hash_table_lookup(near->by_chunk, &pos);
}
