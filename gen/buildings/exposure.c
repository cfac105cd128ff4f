/* Which ranges of a building's columns have the outside next to them. */
#include "gen/buildings/stack.h"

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

static void place_on_edge(const building_volume *volume, building_wall *wall)
{
    map_point centre = {wall->at.x + 0.5, wall->at.z + 0.5};
    double least = INFINITY;
    for (size_t i = 0; i < volume->edge_count; i++) {
        const building_edge *edge = &volume->edges[i];
        if (fabs(distance_along(edge_normal(edge), edge->from, centre)) >= least)
            continue;
        double share = segment_share(edge->from, edge->to, centre);
        double distance = point_distance(centre, point_between(edge->from, edge->to, share));
        if (distance < least) {
            least = distance;
            wall->edge = (uint16_t)i;
            wall->along = (float)share * edge->length;
        }
    }
    wall->is_party = least > OFF_THE_EDGE + volume->is_measured;
}

static void add_walls(const building *house, column_pos at, const building_span *own,
                      const span_list beside[FACE_COUNT], GArray *walls)
{
    guint first = walls->len;
    for (int y = own->bottom_y, until; y <= own->ceiling_y; y = until + 1) {
        until = own->ceiling_y;
        uint8_t open_faces = 0;
        for (face side = FACE_NORTH; side < FACE_COUNT; side++)
            open_faces |= is_open_at(house, beside[side], own->volume, y, &until) << side;
        if (!open_faces)
            continue;
        building_wall *below =
            walls->len > first ? &g_array_index(walls, building_wall, walls->len - 1) : NULL;
        if (below && below->to_y == y - 1 && below->open_faces == open_faces) {
            below->to_y = (int16_t)until;
            continue;
        }
        building_wall wall = {at, (int16_t)y, (int16_t)until, own->volume, .open_faces = open_faces};
        place_on_edge(&house->volumes[own->volume], &wall);
        g_array_append_val(walls, wall);
    }
}

static bool is_same_range(span_list a, span_list b)
{
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

GArray *find_walls(const building *house)
{
    GArray *walls = g_array_new(FALSE, FALSE, sizeof(building_wall));
    for (int z = house->box.min.z; z <= house->box.max.z; z++) {
        for (int x = house->box.min.x; x <= house->box.max.x; x++) {
            span_list own = building_spans_at(house, (column_pos){x, z}), beside[FACE_COUNT];
            bool is_surrounded = true;
            for (face side = FACE_NORTH; own.count > 0 && side < FACE_COUNT; side++) {
                beside[side] =
                    building_spans_at(house, column_of_block(block_beside((block_pos){x, 0, z}, side)));
                is_surrounded = is_surrounded && is_same_range(own, beside[side]);
            }
            for (size_t i = 0; i < own.count && !is_surrounded; i++)
                add_walls(house, (column_pos){x, z}, &own.items[i], beside, walls);
        }
    }
    return walls;
}
