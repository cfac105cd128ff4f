/* The walkway from a house's door to the street, with its steps and its mailbox. */
#include "gen/grounds/yard.h"
#include "gen/streets/paving.h"

enum {
    SIGHT = 5, /* columns each way that a level depends on */
    LONGEST_STRAIGHT = 16,
    RAILED_DROP = 3,
    PASSABLE = CHART_LAND | 1 << CHART_BARRIER,
    UNKNOWN = INT16_MIN,
};

/* Straight out if the street is near, and else round what is in the way. */
static GArray *corners_from(const chart *map, map_point start, heading out)
{
    for (int away = 0; away <= LONGEST_STRAIGHT; away++) {
        map_point end = point_moved(start, out, away);
        if (chart_has(map, column_of_point(end), CHART_STREETS) &&
            chart_is_clear(map, start, end, PASSABLE | CHART_STREETS))
            return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(map_point)),
                                       (map_point[]){start, end}, 2);
    }
    return chart_route(map, (route_wish){start, start, PASSABLE, CHART_STREETS, YARD_REACH - 3});
}

static GArray *route_from(const chart *map, const building *house, const door *entry)
{
    column_pos step = column_towards(entry->at, entry->outward, 1),
               next = column_towards(step, entry->outward, 1);
    bool has_room = chart_has(map, next, PASSABLE | CHART_STREETS);
    const building_volume *volume = &house->volumes[entry->volume];
    heading out = edge_normal(&volume->edges[entry->edge - house->looks->first_edges[entry->volume]]);
    g_autoptr(GArray) corners = corners_from(map, column_centre(has_room ? next : step), out);
    if (!corners)
        return NULL;
    g_array_prepend_vals(corners, (map_point[]){column_centre(step)}, 1);
    GArray *walk = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(column_pos)), step);
    for (guint i = 1; i < corners->len; i++) {
        g_autoptr(GArray) piece =
            columns_between(g_array_index(corners, map_point, i - 1), g_array_index(corners, map_point, i));
        g_array_append_vals(walk, (column_pos *)(void *)piece->data + 1, piece->len - 1);
    }
    return walk;
}

typedef struct {
    column_pos at;
    int ground_y, y; /* before and after */
    bool is_fixed;   /* the doorstep, or the street */
    bool is_paved;
    bool is_gate; /* through a mapped barrier, or the railing of a street */
} tread;

static tread tread_at(const neighbourhood *around, column_pos at, bool is_first)
{
    const former_column *was = former_at(around, at);
    if (!was)
        return (tread){at, UNKNOWN, UNKNOWN, .is_fixed = true};
    tread found = {at, was->y, was->y, was->use != USE_FREE, was->use >= USE_PAVEMENT, false};
    if (was->use == USE_KEPT_CLEAR && !is_first) {
        found.ground_y += was->has_cap;
        for (int n = 0; n < 9; n++) {
            const former_column *beside = former_at(around, (column_pos){at.x + n % 3 - 1, at.z + n / 3 - 1});
            if (beside && beside->use >= USE_PAVEMENT && beside->use != USE_BUILDING &&
                beside->y >= was->y + RAILED_DROP) {
                found.ground_y = MAX(found.ground_y, beside->y);
                found.is_gate = true;
            }
        }
        found.is_fixed = found.is_gate || !chart_has(&around->map, at, 1 << CHART_BARRIER);
        found.is_gate |= !found.is_fixed;
    }
    found.y = found.ground_y;
    return found;
}

/* Halfway between cutting and filling to a step per block, and then within reach of what is fixed. */
static int level_of(const tread *treads, int count, int own)
{
    int cut = treads[own].ground_y, filled = cut, least = INT16_MIN, most = INT16_MAX;
    for (int way = -1; way <= 1; way += 2) {
        for (int away = 1, n = own + way; away <= SIGHT && n >= 0 && n < count; away++, n += way) {
            if (treads[n].ground_y == UNKNOWN)
                break;
            cut = MIN(cut, treads[n].ground_y + away);
            filled = MAX(filled, treads[n].ground_y - away);
            if (treads[n].is_fixed) {
                least = MAX(least, treads[n].ground_y - away + 1);
                most = MIN(most, treads[n].ground_y + away);
                break;
            }
        }
    }
    return MIN(MAX(floor_div(cut + filled, 2), least), most);
}

/* A stair is cut into the higher of two columns. */
static void pave(draft *tile, const tread *here, block_state surface)
{
    plan_column *column = ground_at(tile, here->at);
    if (!column || column->use >= USE_PAVEMENT || is_wet(column) || column->bridge ||
        (here->is_fixed && !here->is_gate))
        return;
    int lowest = lowest_dry_y(column), before = here->y - here[-1].y, after = here->y - here[1].y;
    if (here->is_gate)
        sketch_column(tile->before_buildings, here->at, CLAMP(here->y, lowest, column->ground_y) + 1,
                      here->y + 4, BLOCK_AIR, OVER_ANYTHING);
    bool has_stair = !here->is_fixed && MAX(before, after) == 1 && here->y > lowest;
    int former_y = column->ground_y;
    level_column(column, MAX(here->y - has_stair, lowest));
    if (column->ground_y > former_y)
        column->soil = surface;
    if (here->is_gate)
        sketch_column(tile->after_buildings, here->at, former_y + 1, column->ground_y, surface,
                      OVER_ANYTHING);
    column->top = surface;
    column->use = USE_PAVEMENT;
    if (has_stair)
        column->cap = before == after
                          ? paving_slab(surface)
                          : paving_stair(surface, side_towards(here[before == 1 ? -1 : 1].at, here->at));
    if (has_stair && here->is_gate)
        sketch_block(tile->before_buildings, (block_pos){here->at.x, here->y, here->at.z}, column->cap);
}

/* Where even stairs are not steep enough, as from a doorstep at the foot of a street's wall. */
static void lean_ladder(draft *tile, column_pos low, column_pos high)
{
    const plan_column *foot = ground_at(tile, low), *head = ground_at(tile, high);
    if (!foot || !head || foot->use == USE_FREE || foot->use > USE_PAVEMENT || is_wet(foot) ||
        head->use == USE_FREE || head->use == USE_BUILDING || head->bore ||
        head->ground_y < foot->ground_y + 2)
        return;
    sketch_column(tile->after_buildings, low, foot->ground_y + 1, head->ground_y,
                  block_facing(BLOCK_LADDER, side_towards(high, low)), OVER_ANYTHING);
    sketch_column(tile->before_buildings, low, head->ground_y + 1, head->ground_y + 3, BLOCK_AIR,
                  OVER_ANYTHING);
}

/* Beside the last column before the street, or the one before that. */
static void place_mailbox(neighbourhood *around, const yard *own, const tread *treads, int count)
{
    int last = count - 1;
    while (last > 0 && treads[last].is_paved)
        last--;
    if (last + 1 < count && treads[last].ground_y == UNKNOWN)
        return;
    for (int n = MIN(last, count - 2); n >= MAX(last - 3, 0); n--) {
        face out = side_towards(treads[n].at, treads[n + 1].at);
        for (int side = 1; side >= -1; side -= 2) {
            column_pos at = column_towards(treads[n].at, face_clockwise(out), side);
            const plan_column *column = ground_at(around->work->tile, at);
            if (!is_vacant(column) || abs(column->ground_y - treads[n].y) > 2 || (n == 0 && last > 0))
                continue;
            g_array_append_vals(around->fixtures,
                                &(fixture){FIXTURE_MAILBOX, at, out, 0, own->home.house->seed}, 1);
            return;
        }
    }
}

void walk_lay(neighbourhood *around, yard *own)
{
    const building *house = own->home.house;
    const yard_look *look = &own->home.look;
    if (!is_home(house) || look->walk.count == 0)
        return;
    EACH_IN(const door, entry, house->looks->doors)
    own->walk = own->walk ? own->walk : route_from(&around->map, house, entry);
    int count = own->walk ? (int)own->walk->len : 0;
    if (count < 2)
        return;
    g_autofree tread *treads = g_new(tread, count + 1);
    for (int n = 0; n < count; n++)
        treads[n] = tread_at(around, g_array_index(own->walk, column_pos, n), n == 0);
    treads[0].is_fixed = true;
    for (int n = 1; n < count; n++)
        treads[n].y = treads[n].is_fixed ? treads[n].y : level_of(treads, count, n);
    treads[count] = treads[count - 1];
    for (int n = 1; n < count; n++)
        pave(around->work->tile, &treads[n],
             block_chosen(&look->walk, hash_xz(house->seed, treads[n].at.x, treads[n].at.z)));
    for (int n = 1; n < count; n++) {
        if (!treads[n].is_paved)
            lean_ladder(around->work->tile, treads[n].at, treads[n - 1].at);
        if (!treads[n - 1].is_paved || !treads[n].is_paved)
            lean_ladder(around->work->tile, treads[n - 1].at, treads[n].at);
    }
    if (look->has_mailbox)
        place_mailbox(around, own, treads, count);
}
