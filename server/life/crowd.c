#include "server/life/crowd.h"

#include "core/hash.h"
#include "core/order.h"
#include "core/units.h"
#include "server/life/walker.h"
#include "server/players/props.h"
#include "server/world/activity.h"

enum {
    /* A route is the dearest thing here. Each pedestrian needs one about every 200 ticks. */
    ROUTES_PER_TICK = 3,
    PEDESTRIANS_PER_ROUTE = 150,
    TRIES_PER_TICK = 12, /* at a place to appear in */
    MOST_NOTICED = 8,
    SIGHT_ABOVE = 96,
    /* Nobody appears nearer to a player, or nearer before their eyes. */
    UNSEEN_BEHIND = 10,
    UNSEEN_AHEAD = 32,
};

typedef struct {
    walker legs;
    prop *figure; /* NULL once it has vanished */
} pedestrian;

/* Players are among them, with no pedestrian. */
typedef struct {
    body self;
    pedestrian *who;
} passer_by;

struct crowd {
    server *srv;
    const life_settings *config;
    surroundings *near;
    router *finder;
    GPtrArray *people;
    GArray *from_west; /* of passer_by */
    int routes_left;   /* in this tick */
};

static void pedestrian_free(void *value)
{
    pedestrian *who = value;
    prop_free(who->figure);
    g_free(who);
}

crowd *crowd_new(server *srv, surroundings *near)
{
    crowd *people = g_new(crowd, 1);
    *people = (crowd){srv,
                      &world_config(server_world(srv))->life,
                      near,
                      router_new(),
                      g_ptr_array_new_with_free_func(pedestrian_free),
                      .from_west = g_array_new(FALSE, FALSE, sizeof(passer_by))};
    return people;
}

void crowd_free(crowd *people)
{
    g_ptr_array_unref(people->people);
    g_array_unref(people->from_west);
    router_free(people->finder);
    g_free(people);
}

static int compare_eastings(const void *a, const void *b)
{
    double first = ((const passer_by *)a)->self.at.x, second = ((const passer_by *)b)->self.at.x;
    return ORDER_OF(first, second);
}

static void line_up(crowd *people)
{
    const GPtrArray *players = server_players(people->srv);
    g_array_set_size(people->from_west, 0);
    for (guint i = 0; i < players->len; i++) {
        const player *who = players->pdata[i];
        if (who->mode != MODE_SPECTATOR)
            g_array_append_vals(people->from_west, &(passer_by){.self.at = who->at}, 1);
    }
    for (guint i = 0; i < people->people->len; i++) {
        pedestrian *who = people->people->pdata[i];
        g_array_append_vals(people->from_west, &(passer_by){who->legs.self, who}, 1);
    }
    g_array_sort(people->from_west, compare_eastings);
}

static size_t notice(const GArray *from_west, guint index, body out[MOST_NOTICED])
{
    const passer_by *all = (const void *)from_west->data;
    pose at = all[index].self.at;
    size_t count = 0;
    guint first = index;
    while (first > 0 && at.x - all[first - 1].self.at.x < WALKER_NOTICE)
        first--;
    for (guint i = first;
         i < from_west->len && all[i].self.at.x - at.x < WALKER_NOTICE && count < MOST_NOTICED; i++) {
        if (i != index && fabs(all[i].self.at.z - at.z) < WALKER_NOTICE && fabs(all[i].self.at.y - at.y) < 2)
            out[count++] = all[i].self;
    }
    return count;
}

static bool walk_on(crowd *people, pedestrian *who, guint index)
{
    walkways *ways = surroundings_walkways(people->near);
    if (walker_wants_route(&who->legs) && people->routes_left-- > 0 &&
        !walker_find_route(&who->legs, people->finder, ways))
        return false;
    body others[MOST_NOTICED];
    return walker_step(&who->legs, ways, others, notice(people->from_west, index, others));
}

/* Half of them in each tick. */
static void move_all(crowd *people)
{
    line_up(people);
    for (guint i = 0; i < people->from_west->len; i++) {
        pedestrian *who = g_array_index(people->from_west, passer_by, i).who;
        if (!who || (server_ticks(people->srv) + (uint64_t)prop_entity(who->figure)) % TICKS_PER_STEP != 0)
            continue;
        if (prop_is_seen(who->figure) && walk_on(people, who, i))
            prop_move(who->figure, who->legs.self.at);
        else
            g_clear_pointer(&who->figure, prop_free);
    }
    for (guint i = people->people->len; i-- > 0;) {
        if (!((pedestrian *)people->people->pdata[i])->figure)
            g_ptr_array_remove_index_fast(people->people, i);
    }
}

static bool is_near_in_height(const player *who, void *context)
{
    return fabs(who->at.y - ((const pedestrian *)context)->legs.self.at.y) < SIGHT_ABOVE;
}

static bool may_appear(const crowd *people, pose at)
{
    const GPtrArray *players = server_players(people->srv);
    bool is_in_sight = false;
    for (guint i = 0; i < players->len; i++) {
        const player *who = players->pdata[i];
        double east = at.x - who->at.x, south = at.z - who->at.z, squared = east * east + south * south;
        if (squared > LIFE_SIGHT * LIFE_SIGHT || fabs(at.y - who->at.y) >= SIGHT_ABOVE)
            continue;
        double yaw = radians_of(who->at.yaw);
        if (sqrt(squared) < (south * cos(yaw) - east * sin(yaw) > 0 ? UNSEEN_AHEAD : UNSEEN_BEHIND))
            return false;
        is_in_sight = true;
    }
    for (guint i = 0; is_in_sight && i < people->people->len; i++) {
        pose other = ((const pedestrian *)people->people->pdata[i])->legs.self.at;
        if (fabs(other.x - at.x) < 1 && fabs(other.z - at.z) < 1)
            return false;
    }
    return is_in_sight;
}

static void try_to_add(crowd *people, const patch *where, int number, uint64_t dice)
{
    const footing *all = where->life->walks.columns[0];
    int index = 0;
    for (; all[index].headroom == 0 || number-- > 0; index++)
        continue;
    column_pos corner = box_of_chunk(where->pos).min;
    column_pos at = {corner.x + index / FOOTING_LAYERS % CHUNK_SIZE,
                     corner.z + index / FOOTING_LAYERS / CHUNK_SIZE};
    g_autofree pedestrian *who = g_new0(pedestrian, 1);
    who->legs = walker_standing(at, &all[index], dice);
    if (all[index].is_crossing || !may_appear(people, who->legs.self.at))
        return;
    people->routes_left--;
    if (!walker_find_route(&who->legs, people->finder, surroundings_walkways(people->near)) ||
        !who->legs.plan.goes_on)
        return;
    prop_look look = {
        .kind = PROP_FIGURE, .skin = (int)(hash_mix(dice, 0) % FIGURE_SKINS), .sight = LIFE_SIGHT};
    who->figure = prop_new(people->srv, &look, who->legs.self.at,
                           (prop_audience){.admits = is_near_in_height, .context = who});
    g_ptr_array_add(people->people, g_steal_pointer(&who));
}

static int footings_in_sight(const patch *own)
{
    return own->life && own->is_in_sight ? own->life->walks.count : 0;
}

/* Returns how many footings are in sight. */
static int take_census(crowd *people)
{
    const GPtrArray *patches = surroundings_patches(people->near);
    int total = 0;
    for (guint i = 0; i < patches->len; i++) {
        patch *next = patches->pdata[i];
        next->pedestrians = 0;
        total += footings_in_sight(next);
    }
    for (guint i = 0; i < people->people->len; i++) {
        patch *home = surroundings_patch(people->near,
                                         pose_chunk(((pedestrian *)people->people->pdata[i])->legs.self.at));
        if (home)
            home->pedestrians++;
    }
    return total;
}

/* On any footing in sight, unless its chunk has its share. */
static void replenish(crowd *people)
{
    int total = take_census(people);
    if (total == 0)
        return;
    double wanted = fmin(total * people->config->crowding / 1000, people->config->max_pedestrians);
    for (int i = 0; i < TRIES_PER_TICK && people->people->len + 0.5 < wanted && people->routes_left > 0;
         i++) {
        uint64_t dice = hash_mix(server_ticks(people->srv), (uint64_t)i);
        int number = (int)(dice % (uint64_t)total);
        patch **where = (patch **)surroundings_patches(people->near)->pdata;
        for (; number >= footings_in_sight(*where); where++)
            number -= footings_in_sight(*where);
        if ((*where)->pedestrians < 2 * wanted * footings_in_sight(*where) / total)
            try_to_add(people, *where, number, hash_xz(dice, (*where)->pos.x, (*where)->pos.z));
    }
}

void crowd_tick(crowd *people)
{
    gint64 start = g_get_monotonic_time();
    people->routes_left = ROUTES_PER_TICK + (int)people->people->len / PEDESTRIANS_PER_ROUTE;
    move_all(people);
    replenish(people);
    if (people->people->len > 0)
        world_note_work(server_world(people->srv), WORK_PEDESTRIANS, start);
}
