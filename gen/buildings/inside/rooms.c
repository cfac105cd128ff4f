#include "gen/buildings/inside/rooms.h"

#include "core/groups.h"

enum { HEADROOM = 2, UNNUMBERED = -1 };

floor_range floors_in_spans(const building *house, const dress *dresses, span_list spans, size_t *next)
{
    const building_span *lowest = &spans.items[(*next)++], *highest = lowest;
    if (house->volumes[lowest->volume].is_solid)
        return (floor_range){1, 0};
    bool has_floors = dresses[lowest->volume].has_floors;
    for (; *next < spans.count && spans.items[*next].bottom_y == highest->ceiling_y + 1 &&
           !house->volumes[spans.items[*next].volume].is_solid;
         (*next)++)
        highest++;
    int top_y = MIN(highest->ceiling_y, house->volumes[highest->volume].eave_y);
    int last = floor_at_or_below(house, top_y - HEADROOM);
    if (lowest->bottom_y <= house->base_y && highest->ceiling_y >= house->base_y + HEADROOM)
        last = MAX(last, 0);
    return (floor_range){floor_at_or_below(house, lowest->bottom_y - 1) + 1,
                         has_floors ? last : MIN(last, 0)};
}

static void add_range(rooms *inside, floor_range floors)
{
    if (floors.first > floors.last)
        return;
    g_array_append_val(inside->ranges, floors);
    inside->top_floor = MAX(inside->top_floor, floors.last);
}

static void add_ranges_between_walls(rooms *inside, floor_range floors, wall_list walls)
{
    for (const building_wall *wall = walls.items; wall < walls.items + walls.count; wall++) {
        int last_below = floor_at_or_below(inside->house, wall->from_y - 1 - HEADROOM);
        add_range(inside, (floor_range){floors.first, MIN(floors.last, last_below)});
        floors.first = MAX(floors.first, floor_at_or_below(inside->house, wall->to_y - 1) + 1);
    }
    add_range(inside, floors);
}

/* Its ranges are the last ones. The strip before it grows instead, if that is alike. */
static void add_strip(rooms *inside, floor_strip added)
{
    const floor_range *ranges = (const void *)inside->ranges->data;
    floor_strip *before = inside->strips->len > 0 ? strip_at(inside, inside->strips->len - 1) : NULL;
    added.range_count = inside->ranges->len - added.first_range;
    if (added.range_count == 0)
        return;
    if (before && before->z == added.z && before->last_x + 1 == added.first_x &&
        before->range_count == added.range_count &&
        memcmp(ranges + before->first_range, ranges + added.first_range,
               added.range_count * sizeof *ranges) == 0) {
        before->last_x = added.last_x;
        g_array_set_size(inside->ranges, added.first_range);
    } else {
        g_array_append_val(inside->strips, added);
    }
}

/* `floors` has those that begin with each span. */
static void add_row(rooms *inside, const floor_range *floors, int z)
{
    const building *house = inside->house;
    column_box box = house->box;
    const uint32_t *stacks = building_row(house, (column_pos){box.min.x, z});
    wall_list row = building_walls_in_row(house, (column_pos){box.min.x, z}, box.max.x);
    for (int x = box.min.x, end; x <= box.max.x; x = end) {
        wall_list walls = {row.items, 0};
        for (; row.count > 0 && row.items->at.x == x; row.items++, row.count--)
            walls.count++;
        int limit = walls.count > 0 ? x + 1 : row.count > 0 ? row.items->at.x : box.max.x + 1;
        uint32_t stack = stacks[x - box.min.x];
        for (end = x + 1; end < limit && stacks[end - box.min.x] == stack;)
            end++;
        floor_strip strip = {z, x, end - 1, .first_range = inside->ranges->len};
        for (uint32_t i = house->first_spans[stack]; i < house->first_spans[stack + 1]; i++)
            add_ranges_between_walls(inside, floors[i], walls);
        add_strip(inside, strip);
    }
}

rooms rooms_of(const building *house, const dress *dresses)
{
    guint depth = (guint)box_depth(house->box);
    rooms inside = {house, g_array_sized_new(FALSE, FALSE, sizeof(floor_strip), 2 * depth),
                    g_array_sized_new(FALSE, FALSE, sizeof(floor_range), 2 * depth),
                    g_new0(uint32_t, depth + 1), .shown = -1};
    g_autofree floor_range *floors = g_new0(floor_range, house->first_spans[house->stack_count] + 1);
    for (uint32_t stack = 0; stack < house->stack_count; stack++) {
        span_list spans = building_stack(house, stack);
        floor_range *own = floors + house->first_spans[stack];
        for (size_t i = 0, next = 0; i < spans.count; i++)
            own[i] = i == next ? floors_in_spans(house, dresses, spans, &next) : (floor_range){1, 0};
    }
    for (guint row = 0; row < depth; row++) {
        add_row(&inside, floors, house->box.min.z + (int)row);
        inside.first_strips[row + 1] = inside.strips->len;
    }
    return inside;
}

void rooms_clear(rooms *inside)
{
    g_array_unref(inside->strips);
    g_array_unref(inside->ranges);
    g_free(inside->first_strips);
}

static void join(const rooms *inside, uint32_t *earlier, uint32_t a, uint32_t b)
{
    if (!strip_at(inside, a)->shown.number || !strip_at(inside, b)->shown.number)
        return;
    a = group_leader(earlier, a);
    b = group_leader(earlier, b);
    earlier[MAX(a, b)] = MIN(a, b);
}

static void number_rooms(rooms *inside)
{
    g_autofree uint32_t *earlier = g_new(uint32_t, inside->strips->len);
    for (uint32_t i = 0, above = 0; i < inside->strips->len; i++) {
        const floor_strip *own = strip_at(inside, i), *other;
        earlier[i] = i;
        if (i > 0 && own[-1].z == own->z && own[-1].last_x + 1 == own->first_x)
            join(inside, earlier, i - 1, i);
        while ((other = strip_at(inside, above))->z < own->z - 1 ||
               (other->z < own->z && other->last_x < own->first_x))
            above++;
        for (uint32_t k = above; other->z < own->z && other->first_x <= own->last_x; k++, other++)
            join(inside, earlier, k, i);
    }
    inside->count = 0;
    for (uint32_t i = 0; i < inside->strips->len; i++) {
        room_cell *cell = &strip_at(inside, i)->shown;
        if (cell->number)
            cell->number = earlier[i] == i ? ++inside->count : strip_at(inside, earlier[i])->shown.number;
    }
}

void rooms_show_floor(rooms *inside, int floor)
{
    if (floor == inside->shown)
        return;
    inside->shown = floor;
    for (guint i = 0; i < inside->strips->len; i++) {
        floor_strip *own = strip_at(inside, i);
        own->shown.number = 0;
        for (uint32_t k = 0; k < own->range_count; k++) {
            floor_range floors = g_array_index(inside->ranges, floor_range, own->first_range + k);
            if (floors.first <= floor && floor <= floors.last)
                own->shown = (room_cell){(int16_t)floors.first, (int16_t)floors.last, UNNUMBERED};
        }
    }
    number_rooms(inside);
}

/* NULL where no floor has a room. */
static const floor_strip *strip_under(const rooms *inside, column_pos at)
{
    if (!box_contains(inside->house->box, at))
        return NULL;
    const uint32_t *row = inside->first_strips + (at.z - inside->house->box.min.z);
    for (uint32_t i = row[0]; i < row[1]; i++) {
        const floor_strip *own = strip_at(inside, i);
        if (own->last_x >= at.x)
            return own->first_x <= at.x ? own : NULL;
    }
    return NULL;
}

room_cell room_at(const rooms *inside, column_pos at)
{
    const floor_strip *own = strip_under(inside, at);
    return own ? own->shown : (room_cell){0};
}

int lowest_free_floor(const rooms *inside, column_box box)
{
    int lowest = 0;
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x;) {
            const floor_strip *own = strip_under(inside, at);
            if (!own || own->shown.number == 0)
                return INT_MAX;
            lowest = MAX(lowest, own->shown.first_floor);
            at.x = own->last_x + 1;
        }
    }
    return lowest;
}
