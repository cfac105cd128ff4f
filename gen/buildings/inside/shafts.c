/* Floors with the same rooms form a band. From the top band down, a room that no shaft from above passes
 * through gets one of its own, which goes as far down as it can. */
#include "gen/buildings/inside/shafts.h"

enum { MOST_SHAFTS = 96, LEAST_ROOM_FOR_WIDE = 150, LEAST_FLOORS_FOR_HATCH = 3, DOOR_CLEARANCE = 4 };

/* From the core's north-west column. A narrow stair may have one side against a wall. */
static const shaft layouts[] = {
    {SHAFT_WIDE, {{0, 0}, {2, 2}}, .landing = {{-1, -1}, {3, 3}}},
    {SHAFT_NARROW, {{0, 0}, {1, 1}}, .landing = {{-1, -1}, {2, 2}}},
    {SHAFT_NARROW, {{0, 0}, {1, 1}}, .landing = {{0, -1}, {2, 2}}},
    {SHAFT_NARROW, {{0, 0}, {1, 1}}, .landing = {{-1, 0}, {2, 2}}},
    {SHAFT_LADDER, {{0, 0}, {1, 0}}, .landing = {{0, 0}, {1, 1}}},
    {SHAFT_LADDER, {{0, 0}, {1, 0}}, .landing = {{0, 0}, {2, 0}}},
};
static const shaft hatch_layout = {SHAFT_HATCH, {{0, 0}, {1, 0}}, .landing = {{-1, -1}, {2, 1}}};

typedef struct {
    int size;
    int64_t sum_x, sum_z;
    guint first_strip, last_strip;
    bool is_served;
} room_summary;

typedef struct {
    facade *looks;
    const rooms *inside;
    floor_range band;
} search;

static column_box moved(column_box box, column_pos by)
{
    return (column_box){{box.min.x + by.x, box.min.z + by.z}, {box.max.x + by.x, box.max.z + by.z}};
}

static bool crosses_another(const facade *looks, const shaft *tried)
{
    EACH_IN(const shaft, other, looks->shafts)
    {
        if (other->first_floor <= tried->last_floor && tried->first_floor <= other->last_floor &&
            (boxes_overlap(other->core, tried->landing) || boxes_overlap(other->landing, tried->core)))
            return true;
    }
    return false;
}

/* The fewest free columns between a door and the box, up to `most`. */
static int clearance_of(const door *entry, column_box box, int most)
{
    int free = 0;
    column_pos other_leaf = column_towards(entry->at, face_clockwise(entry->outward), entry->width - 1);
    while (free < most && !box_contains(box, column_towards(entry->at, entry->outward, -1 - free)) &&
           !box_contains(box, column_towards(other_leaf, entry->outward, -1 - free)))
        free++;
    return free;
}

static int64_t crowding_of(const facade *looks, const shaft *tried)
{
    int least = DOOR_CLEARANCE;
    EACH_IN(const door, entry, looks->doors)
    least = tried->first_floor <= entry->top_floor ? clearance_of(entry, tried->core, least) : least;
    return least == 0 ? INT32_MAX : (DOOR_CLEARANCE - least) * 100;
}

/* The middle of a large room, and the back of a small one. */
static column_pos wanted_place(const facade *looks, const room_summary *room)
{
    column_pos middle = {(int32_t)floor((double)room->sum_x / room->size),
                         (int32_t)floor((double)room->sum_z / room->size)};
    if (room->size >= LEAST_ROOM_FOR_WIDE || looks->doors->len == 0)
        return middle;
    column_pos entrance = g_array_index(looks->doors, door, 0).at;
    return (column_pos){2 * middle.x - entrance.x, 2 * middle.z - entrance.z};
}

/* The cheapest place for one layout so far. Of equals, the first in rows from the north-west wins. */
typedef struct {
    const shaft *layout;
    column_pos wanted;
    int needed; /* the floor that it must reach */
    int64_t least;
    shaft best;
} placing;

/* A ladder goes no further than it must, and a stair as far down as it can. */
static int64_t cost_of_ending(const placing *place, int floor)
{
    return place->layout->kind >= SHAFT_LADDER ? 0 : (int64_t)floor << 20;
}

static void try_shaft(const search *work, placing *place, column_pos at)
{
    const shaft *layout = place->layout;
    int lowest = lowest_free_floor(work->inside, moved(layout->landing, at));
    if (lowest > place->needed)
        return;
    shaft tried = {layout->kind, moved(layout->core, at), moved(layout->landing, at),
                   layout->kind >= SHAFT_LADDER ? place->needed : lowest, work->band.last};
    int64_t cost = abs(at.x - place->wanted.x) + abs(at.z - place->wanted.z) + cost_of_ending(place, lowest);
    if (cost > place->least)
        return;
    cost += crowding_of(work->looks, &tried);
    column_pos rival = place->best.core.min;
    bool is_earlier = at.z != rival.z ? at.z < rival.z : at.x < rival.x;
    if (cost < INT32_MAX && cost < place->least + is_earlier && !crosses_another(work->looks, &tried)) {
        place->least = cost;
        place->best = tried;
    }
}

/* Its columns within `reach` of the wanted place, as far as they can beat the best. */
static void try_strip(const search *work, placing *place, const floor_strip *strip, int reach)
{
    int64_t aside = MIN(reach, place->least - cost_of_ending(place, strip->shown.first_floor)) -
                    abs(strip->z - place->wanted.z);
    if (aside < 0)
        return;
    int last_x = MIN(strip->last_x, place->wanted.x + (int)aside);
    for (int x = MAX(strip->first_x, place->wanted.x - (int)aside); x <= last_x; x++)
        try_shaft(work, place, (column_pos){x, strip->z});
}

static bool add_shaft(const search *work, const shaft *layout, int number, const room_summary *room)
{
    /* What is found nearby rules out most of the rest. */
    static const int reaches[] = {0, 3, 12, INT16_MAX};
    placing place = {layout, wanted_place(work->looks, room),
                     layout->kind == SHAFT_HATCH ? work->band.last : MAX(work->band.first - 1, 0),
                     .least = INT32_MAX};
    for (size_t k = 0; k < G_N_ELEMENTS(reaches) && (k == 0 || place.least > reaches[k - 1]); k++) {
        for (guint i = room->first_strip; i <= room->last_strip; i++) {
            const floor_strip *strip = strip_at(work->inside, i);
            if (strip->shown.number == number && strip->shown.first_floor <= place.needed)
                try_strip(work, &place, strip, reaches[k]);
        }
    }
    if (place.least < INT32_MAX)
        g_array_append_val(work->looks->shafts, place.best);
    return place.least < INT32_MAX;
}

static room_summary *summarise_rooms(const search *work)
{
    const rooms *inside = work->inside;
    room_summary *all = g_new0(room_summary, inside->count + 1);
    for (guint i = 0; i < inside->strips->len; i++) {
        const floor_strip *strip = strip_at(inside, i);
        room_summary *room = &all[strip->shown.number];
        int size = (strip->last_x - strip->first_x + 1) * (int)strip->range_count;
        room->first_strip = room->size == 0 ? i : room->first_strip;
        room->last_strip = i;
        room->size += size;
        room->sum_x += ((int64_t)strip->first_x + strip->last_x) * size / 2;
        room->sum_z += (int64_t)strip->z * size;
    }
    EACH_IN(const shaft, other, work->looks->shafts)
    {
        if (other->first_floor <= MAX(work->band.first - 1, 0))
            all[room_at(inside, other->core.min).number].is_served = true;
    }
    return all;
}

static void serve_band(const search *work)
{
    g_autofree room_summary *all = summarise_rooms(work);
    for (int number = 1; number <= work->inside->count && work->looks->shafts->len < MOST_SHAFTS; number++) {
        room_summary *room = &all[number];
        for (size_t i = room->size < LEAST_ROOM_FOR_WIDE; i < G_N_ELEMENTS(layouts) && !room->is_served; i++)
            room->is_served = add_shaft(work, &layouts[i], number, room);
        if (room->is_served && work->band.last == work->inside->top_floor &&
            work->band.last >= LEAST_FLOORS_FOR_HATCH)
            add_shaft(work, &hatch_layout, number, room);
    }
}

void shafts_settle(facade *looks, rooms *inside)
{
    g_autofree bool *begins_band = g_new0(bool, inside->top_floor + 2);
    EACH_IN(const floor_range, floors, inside->ranges)
    begins_band[floors->first] = begins_band[floors->last + 1] = true;
    for (int last = inside->top_floor, first = last; last > 0; last = --first) {
        while (first > 0 && !begins_band[first])
            first--;
        rooms_show_floor(inside, first);
        serve_band(&(search){looks, inside, {first, last}});
    }
    EACH_IN(door, entry, looks->doors)
    {
        EACH_IN(const shaft, other, looks->shafts)
        entry->depth = other->first_floor <= entry->top_floor && other->kind != SHAFT_HATCH
                           ? clearance_of(entry, other->core, entry->depth)
                           : entry->depth;
    }
}

void hatches_draw(const building *house, sketch *drawn)
{
    EACH_IN(const shaft, hatch, house->looks->shafts)
    {
        span_list spans = building_spans_at(house, hatch->core.max);
        const building_span *top = &spans.items[spans.count - 1];
        int floor_y = building_floor_y(house, hatch->last_floor);
        if (hatch->kind != SHAFT_HATCH || !house->volumes[top->volume].is_flat ||
            house->volumes[top->volume].is_solid || top->top_y > floor_y + 3 * house->storey)
            continue;
        sketch_column(drawn, hatch->core.min, floor_y + 1, top->ceiling_y,
                      facade_wall_block(house->looks, top->volume), OVER_ANYTHING);
        sketch_column(drawn, hatch->core.max, floor_y + 1, top->top_y - 1,
                      block_facing(BLOCK_LADDER, FACE_EAST), OVER_ANYTHING);
        block_state lid = block_with(block_facing(BLOCK_SPRUCE_TRAPDOOR, FACE_EAST), "half", "top");
        sketch_column(drawn, hatch->core.max, top->top_y, top->top_y, lid, OVER_ANYTHING);
    }
}
