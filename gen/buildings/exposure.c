/* Which ranges of a building's columns have the outside next to them. */
#include "gen/buildings/stack.h"
#include "gen/buildings/walls/sides.h"

/* A wall that is farther than this from every edge lines a passage, or meets a model. */
#define OFF_THE_EDGE 1.6

/* Another volume's roof hides nothing, so that a wall is seen to rise from it. */
static int hidden_until(const building *house, const building_span *beside, uint16_t volume)
{
    if (house->volumes[beside->volume].is_open)
        return INT_MIN;
    if (beside->volume != volume || beside->top_y == beside->ceiling_y)
        return beside->ceiling_y;
    return beside->top_y - !block_is(beside->roof_top, BLOCK_IS_CUBE);
}

/* Whether the spans leave `y` open. Lowers `until` to the last y of which the same is true. */
static bool is_open_at(const building *house, span_list beside, uint16_t volume, int y, int *until)
{
    for (const building_span *other = beside.items; beside.count-- > 0; other++) {
        int last = hidden_until(house, other, volume);
        if (last < y || last < other->bottom_y)
            continue;
        *until = MIN(*until, other->bottom_y <= y ? last : other->bottom_y - 1);
        return other->bottom_y > y;
    }
    return true;
}

/* False if no edge is nearer than `reach`. */
static bool place_on_edge(const building_volume *volume, building_wall *wall, double reach)
{
    map_point centre = column_centre(wall->at);
    double least = reach;
    for (size_t i = 0; i < volume->edge_count; i++) {
        const building_edge *edge = &volume->edges[i];
        if (fabs(distance_along(edge_normal(edge), edge->from, centre)) >= least)
            continue;
        double share = segment_share(edge->from, edge->to, centre);
        double distance = point_distance(centre, point_between(edge->from, edge->to, share));
        if (distance < least) {
            least = distance;
            wall->edge = (uint16_t)i;
        }
    }
    wall->is_party = least > OFF_THE_EDGE + volume->is_measured;
    return least < reach;
}

/* The ranges of a column in which it has walls. They follow from its own stack and those to each side. */
typedef struct {
    uint32_t stacks[1 + SIDES];
    guint first, count; /* among the walls */
} exposure;

enum { RECENT_EXPOSURES = 64 };

typedef struct {
    const building *house;
    GArray *walls;
    exposure recent[RECENT_EXPOSURES]; /* by hash */
} search;

static void add_ranges(search *work, const building_span *own, const uint32_t beside[SIDES])
{
    GArray *walls = work->walls;
    guint first = walls->len;
    for (int y = own->bottom_y, until; y <= own->ceiling_y; y = until + 1) {
        until = own->ceiling_y;
        uint8_t open_faces = 0;
        for (int side = 0; side < SIDES; side++)
            open_faces |=
                is_open_at(work->house, building_stack(work->house, beside[side]), own->volume, y, &until)
                << (FACE_NORTH + side);
        if (!open_faces)
            continue;
        building_wall *below =
            walls->len > first ? &g_array_index(walls, building_wall, walls->len - 1) : NULL;
        if (below && below->to_y == y - 1 && below->open_faces == open_faces) {
            below->to_y = (int16_t)until;
            continue;
        }
        building_wall wall = {.from_y = (int16_t)y, (int16_t)until, own->volume, .open_faces = open_faces};
        g_array_append_val(walls, wall);
    }
}

static void add_walls(search *work, column_pos at, exposure wanted)
{
    const uint32_t *stacks = wanted.stacks;
    exposure *known =
        &work->recent[(stacks[0] * 19 + stacks[1] + stacks[2] * 2 + stacks[3] * 4 + stacks[4] * 8) %
                      RECENT_EXPOSURES];
    wanted.first = work->walls->len;
    if (memcmp(known->stacks, stacks, sizeof wanted.stacks) == 0) {
        for (guint i = 0; i < known->count; i++) {
            building_wall alike = g_array_index(work->walls, building_wall, known->first + i);
            g_array_append_val(work->walls, alike);
        }
    } else {
        span_list own = building_stack(work->house, stacks[0]);
        for (size_t i = 0; i < own.count; i++)
            add_ranges(work, &own.items[i], stacks + 1);
        wanted.count = work->walls->len - wanted.first;
        *known = wanted;
    }
    for (guint i = wanted.first; i < work->walls->len; i++) {
        building_wall *wall = &g_array_index(work->walls, building_wall, i);
        const building_volume *volume = &work->house->volumes[wall->volume];
        wall->at = at;
        if (!place_on_edge(volume, wall, OFF_THE_EDGE))
            place_on_edge(volume, wall, INFINITY);
    }
}

void find_walls(building *house)
{
    column_box box = house->box;
    int width = box_width(box), depth = box_depth(box);
    g_autoptr(GArray) walls =
        g_array_sized_new(FALSE, FALSE, sizeof(building_wall), 2 * (guint)(width + depth));
    search work = {house, .walls = walls};
    uint32_t *firsts = g_new0(uint32_t, depth + 1);
    const uint32_t *own = house->stacks;
    for (int z = 0; z < depth; z++) {
        for (int x = 0; x < width; x++, own++) {
            if (*own == NO_STACK)
                continue;
            uint32_t north = z > 0 ? own[-width] : NO_STACK, south = z + 1 < depth ? own[width] : NO_STACK;
            uint32_t west = x > 0 ? own[-1] : NO_STACK, east = x + 1 < width ? own[1] : NO_STACK;
            if ((north ^ *own) | (south ^ *own) | (west ^ *own) | (east ^ *own))
                add_walls(&work, (column_pos){box.min.x + x, box.min.z + z},
                          (exposure){.stacks = {*own, north, south, west, east}});
        }
        firsts[z + 1] = walls->len;
    }
    house->first_walls = firsts;
    house->wall_count = walls->len;
    house->walls = g_memdup2(walls->data, MAX(walls->len, 1) * sizeof(building_wall));
}
