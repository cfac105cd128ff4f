#include "gen/buildings/walls/frontage.h"

#include "core/hash.h"
#include "gen/buildings/walls/doorways.h"
#include "gen/field/outline.h"

enum {
    MOST_DOORS = 64,
    DOOR_GAP = 3,     /* the least distance from one door to the next */
    SAME_DOOR = 4,    /* a shop or an address this near to a door is taken to mean it */
    SHOP_REACH_M = 5, /* of its front, to either side of its door */
    GATES_REACH_M = 9,
    BACK_DETOUR = 12,
};

typedef struct {
    bool has_front;
    block_choices awnings;
} shop_style;

const style_table shop_table = {
    "shop", (const style_field[]){{"front", STYLE_SWITCH, .offset = offsetof(shop_style, has_front)},
                                  {"awning", STYLE_BLOCKS, .offset = offsetof(shop_style, awnings)},
                                  {0}}};

typedef struct {
    facade *looks;
    const building *house;
    const city_inputs *inputs;
    const doorways *places;
    GPtrArray *nodes; /* of feature: those within the outline or on it */
} frontage;

static int columns_apart(column_pos a, column_pos b)
{
    return MAX(abs(a.x - b.x), abs(a.z - b.z));
}

/* NULL when there is none within `reach`. */
static door *door_near(const frontage *work, column_pos at, int reach)
{
    door *nearest = NULL;
    EACH_IN(door, other, work->looks->doors)
    {
        if (columns_apart(other->at, at) <= reach) {
            nearest = other;
            reach = columns_apart(other->at, at) - 1;
        }
    }
    return nearest;
}

static bool is_taken(const frontage *work, const doorway *spot)
{
    EACH_IN(const door, other, work->looks->doors)
    {
        if (columns_apart(other->at, spot->wall->at) < DOOR_GAP + other->width - 1)
            return true;
    }
    return false;
}

/* What a door is wanted near. With no `point`, that is the street. */
typedef struct {
    const map_point *point;
    double back_detour; /* for a wall that faces no street */
    int room;           /* 0: any */
    bool must_be_free;
} wish;

/* No more than the true cost until the doorway has been inspected. */
static inline double cost_of(const frontage *work, const doorway *spot, const wish *wanted)
{
    const edge_rhythm *rhythm = &work->looks->rhythms[spot->edge];
    if (wanted->room && spot->room.number != wanted->room)
        return INFINITY;
    if (wanted->point)
        return point_distance(*wanted->point, column_centre(spot->wall->at)) + spot->flaws / 4 +
               (rhythm->faces_street ? 0 : wanted->back_detour);
    /* A narrow house has its door to one side, which leaves room for a window or a shop. */
    double share = rhythm->count > 12 ? 0.5 : work->house->seed & 1 ? 0.2 : 0.8;
    return spot->setback + spot->flaws + 0.4 * fabs(spot->place - share * (rhythm->count - 1));
}

static double true_cost_of(const frontage *work, doorway *spot, const wish *wanted)
{
    if (wanted->must_be_free && is_taken(work, spot))
        return INFINITY;
    doorway_inspect(work->places, spot);
    return cost_of(work, spot, wanted);
}

/* The first of the cheapest. The most promising one sets a price that rules out most, unseen. */
static const doorway *best_doorway(const frontage *work, wish wanted)
{
    doorway *best = NULL;
    double least = INFINITY;
    EACH_IN(doorway, spot, work->places->all)
    {
        spot->promise = cost_of(work, spot, &wanted);
        best = spot->promise < least ? spot : best;
        least = MIN(least, spot->promise);
    }
    least = best ? true_cost_of(work, best, &wanted) : INFINITY;
    EACH_IN(doorway, spot, work->places->all)
    {
        double cost =
            spot->promise <= least && spot->promise < INFINITY ? true_cost_of(work, spot, &wanted) : INFINITY;
        if (cost < least || (cost < INFINITY && cost == least && spot < best)) {
            least = cost;
            best = spot;
        }
    }
    return least < INFINITY ? best : NULL;
}

static bool has_doorway_at(const frontage *work, int edge, column_pos at)
{
    EACH_IN(const doorway, spot, work->places->all)
    {
        if (spot->edge == edge && columns_apart(spot->wall->at, at) == 0)
            return true;
    }
    return false;
}

/* NULL when there is no room for it. Valid until the next is added. */
static door *add_door(frontage *work, const doorway *spot, bool is_main)
{
    GArray *doors = work->looks->doors;
    if (!spot || doors->len == MOST_DOORS || is_taken(work, spot))
        return NULL;
    const building_wall *wall = spot->wall;
    door added = {wall->at,    work->looks->rhythms[spot->edge].outward,
                  1,           wall->volume,
                  spot->edge,  spot->place,
                  spot->floor, .top_y = wall->to_y};
    if (is_main && work->looks->dresses[wall->volume].door_width > 1 &&
        has_doorway_at(work, spot->edge, column_towards(wall->at, face_clockwise(added.outward), 1)))
        added.width = 2;
    g_array_append_val(doors, added);
    return &g_array_index(doors, door, doors->len - 1);
}

/* Returns whether one of them is for everyday use. */
static bool add_mapped_doors(frontage *work, bool main_only)
{
    static const char *const side_doors[] = {"emergency", "exit", "service", "garage", NULL};
    bool has_way_in = false;
    for (guint i = 0; i < work->nodes->len; i++) {
        const feature *node = work->nodes->pdata[i];
        if (!tag_is_set(node->tags, "entrance") || tag_is(node->tags, "entrance", "main") != main_only)
            continue;
        const doorway *spot = best_doorway(work, (wish){.point = node->parts->points});
        bool is_near =
            spot && point_distance(column_centre(spot->wall->at), node->parts->points[0]) < SAME_DOOR;
        door *added = is_near ? add_door(work, spot, main_only) : NULL;
        if (added) {
            added->is_mapped = true;
            has_way_in |= !g_strv_contains(side_doors, tag_value(node->tags, "entrance"));
        }
    }
    return has_way_in;
}

static void add_front_doors(frontage *work)
{
    const doorway *best = best_doorway(work, (wish){.must_be_free = true});
    if (!best)
        return;
    const building_edge *edge = &work->house->volumes[best->wall->volume].edges[best->wall->edge];
    int spacing = work->looks->dresses[best->wall->volume].door_spacing;
    int count = spacing > 0 ? (int)lroundf(edge->length / (float)spacing) : 1;
    work->looks->rhythms[best->edge].faces_street = true;
    if (count < 2)
        add_door(work, best, true);
    for (int i = 0; count >= 2 && i < count; i++) {
        map_point wanted = point_between(edge->from, edge->to, (i + 0.5) / count);
        add_door(work, best_doorway(work, (wish){&wanted, .back_detour = BACK_DETOUR}), true);
    }
}

static void add_doors_to_closed_rooms(frontage *work, const rooms *inside)
{
    g_autofree bool *is_served = g_new0(bool, inside->count + 1);
    EACH_IN(const door, entry, work->looks->doors)
    is_served[room_at(inside, column_towards(entry->at, entry->outward, -1)).number] = true;
    EACH_IN(const doorway, spot, work->places->all)
    {
        if (!is_served[spot->room.number])
            add_door(work, best_doorway(work, (wish){.room = spot->room.number, .must_be_free = true}),
                     false);
        is_served[spot->room.number] = true;
    }
}

static void add_front(frontage *work, const doorway *spot, front_kind kind, double reach_m,
                      block_state awning)
{
    int reach = (int)geo_blocks(work->inputs->frame, reach_m), count = work->looks->rhythms[spot->edge].count;
    front added = {spot->edge, spot->place - reach, spot->place + reach, spot->floor, kind, awning};
    /* It takes in a leftover that is too short for a window. */
    added.first = added.first < DOOR_GAP ? 0 : added.first;
    added.last = added.last >= count - DOOR_GAP ? count - 1 : added.last;
    g_array_append_val(work->looks->fronts, added);
}

static void add_shop(frontage *work, const feature *node, const shop_style *style)
{
    const doorway *spot = best_doorway(work, (wish){node->parts->points, .back_detour = BACK_DETOUR});
    if (!spot || work->looks->fronts->len >= MOST_DOORS)
        return;
    add_front(work, spot, FRONT_SHOP, SHOP_REACH_M,
              block_chosen(&style->awnings, hash_mix(0, osm_key(node->id))));
    map_point middle = column_centre(spot->wall->at);
    const doorway *vacant = best_doorway(work, (wish){&middle, BACK_DETOUR, .must_be_free = true});
    door *entry = door_near(work, spot->wall->at, SAME_DOOR);
    if ((!entry || !entry->is_mapped || entry->name) && vacant &&
        columns_apart(vacant->wall->at, spot->wall->at) <= SAME_DOOR)
        entry = add_door(work, vacant, false);
    if (entry && !entry->name)
        entry->name = g_strdup(tag_value(node->tags, "name"));
}

static void add_address(frontage *work, const feature *node, const char *number)
{
    EACH_IN(const door, other, work->looks->doors)
    {
        if (g_strcmp0(other->number, number) == 0)
            return;
    }
    const doorway *spot =
        best_doorway(work, (wish){node->parts->points,
                                  .back_detour = tag_is_set(node->tags, "entrance") ? 0 : BACK_DETOUR});
    door *entry = spot ? door_near(work, spot->wall->at, SAME_DOOR) : NULL;
    /* A lone address in the middle of a house belongs to its front door. */
    if (!entry && work->looks->doors->len == 1 && !g_array_index(work->looks->doors, door, 0).number)
        entry = &g_array_index(work->looks->doors, door, 0);
    entry = entry ? entry : add_door(work, spot, false);
    if (entry && !entry->number)
        entry->number = g_strdup(number);
}

static void add_tenants(frontage *work)
{
    if (work->looks->doors->len == 0)
        return;
    door *first = &g_array_index(work->looks->doors, door, 0);
    first->number = g_strdup(tag_value(work->house->tags, "addr:housenumber"));
    const char *name = tag_value(work->house->tags, "name");
    first->name = g_strdup(name ? name : tag_value(work->house->tags, "addr:housename"));
    for (guint i = 0; i < work->nodes->len; i++) {
        const feature *node = work->nodes->pdata[i];
        shop_style style = {0};
        style_apply(work->inputs->sheet, &shop_table, node->tags, (tag_list){0}, &style);
        if (style.has_front)
            add_shop(work, node, &style);
        if (tag_value(node->tags, "addr:housenumber"))
            add_address(work, node, tag_value(node->tags, "addr:housenumber"));
    }
}

/* They come after the mapped shops, which so take their place. */
static void add_fronts_of_style(frontage *work)
{
    g_autofree bool *is_done = g_new0(bool, work->looks->first_edges[work->house->volume_count]);
    EACH_IN(doorway, spot, work->places->all)
    {
        const dress *worn = &work->looks->dresses[spot->wall->volume];
        const edge_rhythm *rhythm = &work->looks->rhythms[spot->edge];
        if (is_done[spot->edge] || abs(spot->place - rhythm->count / 2) > 2 || worn->front == FRONT_PLAIN ||
            !rhythm->faces_street)
            continue;
        is_done[spot->edge] = true;
        doorway_inspect(work->places, spot);
        doorway middle = {.edge = spot->edge, .place = rhythm->count / 2, .floor = spot->floor};
        add_front(work, &middle, worn->front,
                  worn->front == FRONT_GATES ? GATES_REACH_M : geo_metres(work->inputs->frame, rhythm->count),
                  worn->front == FRONT_SHOP ? worn->blocks[PART_AWNING] : BLOCK_AIR);
    }
}

static bool belongs_to(const feature *node, const building *house)
{
    if (node->shape != SHAPE_POINT)
        return false;
    map_point at = node->parts->points[0];
    return outline_contains(house->rings, house->ring_count, at) ||
           point_distance(at, outline_nearest(house->rings, house->ring_count, at)) <
               (tag_is_set(node->tags, "entrance") ? 1 : 0.1);
}

void frontage_settle(facade *looks, rooms *inside, const city_inputs *inputs, vicinity *near)
{
    const building *house = inside->house;
    if (inside->strips->len == 0)
        return;
    g_auto(doorways) places = doorways_of(looks, inside, inputs, near);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    feature_walk found = vicinity_walk(near, house->box, THEME_POINT);
    for (const feature *node; (node = feature_next(&found));) {
        if (belongs_to(node, house))
            g_ptr_array_add(nodes, (void *)node);
    }
    frontage work = {looks, house, inputs, &places, nodes};
    bool has_main = add_mapped_doors(&work, true);
    if (!add_mapped_doors(&work, false) && !has_main)
        add_front_doors(&work);
    add_doors_to_closed_rooms(&work, inside);
    add_tenants(&work);
    add_fronts_of_style(&work);
    EACH_IN(door, entry, looks->doors)
    {
        entry->top_floor = MIN(room_at(inside, column_towards(entry->at, entry->outward, -1)).last_floor,
                               floor_at_or_below(house, entry->top_y - 2));
        while (entry->depth < TILE_APRON &&
               room_at(inside, column_towards(entry->at, entry->outward, -1 - entry->depth)).number)
            entry->depth++;
    }
}
