#include "gen/buildings/inside/shafts.h"
#include "gen/buildings/materials.h"

/* Each square of this side has a lamp in every floor, which shines both up and down. A period that divides a
 * chunk lets its light compress well. */
enum { LAMP_SPACING = 8, MOST_FLOORS = 4096 / 3 };

typedef struct {
    const building *house;
    const patchwork *patches;
    chunk *blocks;
    column_box area;             /* of the chunk */
    bool is_busy[CHUNK_COLUMNS]; /* with a wall or a shaft, so no place for a lamp */
} interior;

static void lay_floors(const interior *work, const patch *own)
{
    const building *house = work->house;
    for (size_t next = 0; next < own->spans.count;) {
        const building_span *lowest = &own->spans.items[next];
        block_state block = house->looks->dresses[lowest->volume].blocks[PART_FLOOR];
        floor_range floors = floors_in_spans(house, house->looks->dresses, own->spans, &next);
        for (int floor = floors.first; floor <= MIN(floors.last, MOST_FLOORS); floor++) {
            int y = building_floor_y(house, floor);
            if (floor == 0 || y > lowest->bottom_y)
                patch_fill(work->patches, own, y, y, block);
        }
    }
}

typedef struct {
    bool is_tried[CHUNK_COLUMNS + 1]; /* by patch */
    int untried;
    bool is_lit[MOST_FLOORS + 1];
} lighting;

static void set_lamps(const interior *work, int x, int z, lighting *square)
{
    const building *house = work->house;
    int column = section_index(x, 0, z), number = work->patches->numbers[column];
    if (square->is_tried[number] || work->is_busy[column])
        return;
    square->is_tried[number] = true;
    square->untried--;
    span_list spans = work->patches->items[number - 1].spans;
    for (size_t next = 0; next < spans.count;) {
        block_state lamp = house->looks->dresses[spans.items[next].volume].blocks[PART_LAMP];
        floor_range floors = floors_in_spans(house, house->looks->dresses, spans, &next);
        for (int floor = floors.first; lamp && floor <= MIN(floors.last, MOST_FLOORS); floor++) {
            if (!square->is_lit[floor])
                chunk_set(work->blocks, x, building_floor_y(house, floor), z, lamp);
            square->is_lit[floor] = true;
        }
    }
}

/* From the middle outwards, so that the first column which has a floor gets its lamp. */
static void light_square(const interior *work, int x, int z)
{
    static const int outwards[LAMP_SPACING] = {4, 3, 5, 2, 6, 1, 7, 0};
    lighting square;
    square.untried = work->patches->count;
    square.is_tried[0] = true;
    memset(square.is_tried + 1, 0, (size_t)square.untried);
    memset(square.is_lit, 0,
           (size_t)CLAMP(floor_at_or_below(work->house, work->house->top_y), 0, MOST_FLOORS) + 1);
    for (int ring = 0; ring < LAMP_SPACING && square.untried > 0; ring++) {
        for (int i = 0; i <= ring; i++) {
            set_lamps(work, x + outwards[ring], z + outwards[i], &square);
            set_lamps(work, x + outwards[i], z + outwards[ring], &square);
        }
    }
}

static void fill(const interior *work, column_pos at, int from_y, int to_y, block_state block)
{
    if (box_contains(work->area, at))
        chunk_fill_column(work->blocks, at.x & 15, at.z & 15, from_y, to_y, block);
}

/* It rises by four blocks in a turn whatever the height of a storey, and is open to every floor. A wide one
 * goes by half blocks round a newel, and a narrow one by stairs. */
static void wind_stair(const interior *work, const shaft *well, block_state floor, int from_y, int to_y)
{
    bool is_wide = well->kind == SHAFT_WIDE;
    block_state step = is_wide ? material_slab(floor) : material_stairs(floor), steps[SIDES];
    step = step ? step : is_wide ? BLOCK_STONE_SLAB : BLOCK_STONE_STAIRS;
    for (int side = 0; side < SIDES; side++)
        steps[side] = block_facing(step, FACE_NORTH + side);
    column_pos at = well->core.min;
    face heading = FACE_EAST;
    for (int y = from_y; y <= to_y; y++, heading = face_clockwise(heading)) {
        at = column_towards(at, heading, 1);
        fill(work, at, y, y, steps[heading - FACE_NORTH]);
        if (is_wide) {
            at = column_towards(at, heading, 1);
            fill(work, at, y, y, floor);
        }
    }
    if (is_wide)
        fill(work, (column_pos){well->core.min.x + 1, well->core.min.z + 1}, from_y, to_y, floor);
}

static void paint_shaft(const interior *work, const shaft *well)
{
    const building *house = work->house;
    int from_y = building_floor_y(house, well->first_floor) + 1,
        to_y = building_floor_y(house, well->last_floor);
    span_list spans = building_spans_at(house, well->core.min);
    g_assert(spans.count > 0);
    block_state floor = house->looks->dresses[spans.items->volume].blocks[PART_FLOOR];
    if (well->kind == SHAFT_LADDER) {
        fill(work, well->core.min, from_y, to_y, floor);
        fill(work, well->core.max, from_y, to_y, block_facing(BLOCK_LADDER, FACE_EAST));
        return;
    }
    for (column_pos at = well->core.min; at.z <= well->core.max.z; at.z++) {
        for (at.x = well->core.min.x; at.x <= well->core.max.x; at.x++)
            fill(work, at, from_y, to_y, BLOCK_AIR);
    }
    wind_stair(work, well, floor, from_y, to_y);
}

void inside_paint(const building *house, wall_list walls, const patchwork *patches)
{
    chunk *blocks = patches->blocks;
    interior work = {house, patches, blocks, .area = box_of_chunk(blocks->pos)};
    for (const building_wall *wall = walls.items; wall < walls.items + walls.count; wall++)
        work.is_busy[section_index(wall->at.x & 15, 0, wall->at.z & 15)] = true;
    EACH_IN(const shaft, well, house->looks->shafts)
    {
        column_box taken = box_intersection(well->core, work.area);
        for (int z = taken.min.z; z <= taken.max.z; z++) {
            for (int x = taken.min.x; x <= taken.max.x; x++)
                work.is_busy[section_index(x & 15, 0, z & 15)] = true;
        }
    }
    for (int i = 0; i < patches->count; i++)
        lay_floors(&work, &patches->items[i]);
    for (int i = 0; i < 4; i++) {
        column_box square = box_of_square(2 * blocks->pos.x + i % 2, 2 * blocks->pos.z + i / 2, LAMP_SPACING);
        if (boxes_overlap(square, house->box))
            light_square(&work, square.min.x & 15, square.min.z & 15);
    }
    EACH_IN(const shaft, well, house->looks->shafts)
    {
        if (well->kind != SHAFT_HATCH && boxes_overlap(well->core, work.area))
            paint_shaft(&work, well);
    }
}
