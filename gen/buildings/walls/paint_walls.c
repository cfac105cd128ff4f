/* Each column of wall is composed from the bottom up, and then copied into the chunk. */
#include "gen/buildings/inside/rooms.h"
#include "gen/buildings/walls/bays.h"
#include "gen/city/joins.h"

enum { MOST_ROWS = 4096, SHOP_WINDOW = 4, GATE_WIDTH = 3, TALLEST_FRONT = 4, TALLEST_WINDOW = 9 };

typedef struct {
    int from_y, to_y;
    block_state rows[MOST_ROWS];
} composition;

static inline void put(composition *out, int from_y, int to_y, block_state block)
{
    for (int y = MAX(from_y, out->from_y); y <= MIN(to_y, out->to_y); y++)
        out->rows[y - out->from_y] = block;
}

static void compose_masonry(const wall_column *column, composition *out)
{
    const building *house = column->house;
    const dress *worn = column->worn;
    bool is_quoin = worn->has_quoins && (column->place <= 0 || column->place >= column->rhythm->count - 1);
    put(out, out->from_y, out->to_y,
        worn->blocks[is_quoin && !column->wall->is_party ? PART_TRIM : PART_WALL]);
    if (column->wall->is_party)
        return;
    if (worn->blocks[PART_BASE] && worn->base_floors > 0)
        put(out, out->from_y, building_floor_y(house, worn->base_floors) - 1, worn->blocks[PART_BASE]);
    if (worn->blocks[PART_PLINTH])
        put(out, out->from_y, house->base_y + worn->plinth_height, worn->blocks[PART_PLINTH]);
}

static void compose_courses(const wall_column *column, composition *out)
{
    const dress *worn = column->worn;
    int top_y = MIN(out->to_y, column->house->volumes[column->wall->volume].eave_y - 2);
    if (worn->course_floors == 0 || column->wall->is_party)
        return;
    for (int floor = MAX(worn->base_floors, 1), y; (y = building_floor_y(column->house, floor)) <= top_y;
         floor += worn->course_floors)
        put(out, y, y, worn->blocks[PART_TRIM]);
}

/* A pane is watertight only between two columns of its own wall. Narrows `rows` to where that is so. */
static block_state pane_for(const wall_column *column, window_rows *rows)
{
    face outward = column->rhythm->outward, along = face_clockwise(outward);
    column_pos at = column->wall->at;
    if (!column->worn->pane || !column->rhythm->is_square || column->wall->open_faces != 1 << outward ||
        building_walls_at(column->house, column_towards(at, outward, -1)).count > 0)
        return column->worn->blocks[PART_GLASS];
    block_state beside[FACE_COUNT] = {0};
    for (int side = -1; side <= 1; side += 2) {
        wall_list next = building_walls_at(column->house, column_towards(at, along, side));
        if (next.count != 1)
            return column->worn->blocks[PART_GLASS];
        *rows = (window_rows){MAX(rows->from_y, next.items->from_y), MIN(rows->to_y, next.items->to_y)};
        beside[side > 0 ? along : face_opposite(along)] = BLOCK_STONE;
    }
    return block_joined(column->worn->pane, beside);
}

static void compose_rows(const wall_column *column, composition *out)
{
    const dress *worn = column->worn;
    window_rows paned = {out->from_y, out->to_y}, window;
    block_state pane = pane_for(column, &paned);
    int last_y = out->to_y; /* of the window below, once there is one */
    for (int floor = first_window_floor(column); building_floor_y(column->house, floor) < column->highest_y;
         floor++) {
        if (!window_on_floor(column, column->opening, floor, &window))
            continue;
        if (worn->blocks[PART_SPANDREL] && floor > worn->base_floors)
            put(out, last_y + 1, window.from_y - 1, worn->blocks[PART_SPANDREL]);
        put(out, window.from_y, window.to_y,
            window.from_y >= paned.from_y && window.to_y <= paned.to_y ? pane : worn->blocks[PART_GLASS]);
        last_y = window.to_y;
    }
}

/* Tiers of tall windows, whose heads are pointed where they are wide enough. */
static void compose_tall(const wall_column *column, composition *out)
{
    const building_volume *volume = &column->house->volumes[column->wall->volume];
    bay opening = column->opening;
    int from_y = MAX(column->house->base_y + 3, volume->bottom_y + 2),
        top_y = volume->eave_y - 1 - volume->is_flat;
    from_y -= top_y - from_y < 1;
    int tallest = MIN(TALLEST_WINDOW, 3 * column->worn->window_height), gap = 3;
    int tiers = MAX((top_y - from_y + 1 + gap + tallest / 2) / (tallest + gap), 1),
        period = (top_y - from_y + 1 + gap) / tiers;
    bool is_shoulder = opening.last - opening.first >= 2 &&
                       (column->place == opening.first || column->place == opening.last);
    for (int tier = 0; tier < tiers; tier++, from_y += period) {
        int to_y = from_y + MIN(period - gap, tallest + 2) - 1 - is_shoulder;
        put(out, MAX(from_y, column->lowest_y), MIN(to_y, column->highest_y),
            column->worn->blocks[PART_GLASS]);
    }
}

static void compose_high(const wall_column *column, composition *out)
{
    const building_volume *volume = &column->house->volumes[column->wall->volume];
    int to_y = volume->eave_y - 1 - (volume->eave_y - column->house->base_y > 5);
    int from_y = MAX(to_y - column->worn->window_height + 1, column->house->base_y + 2);
    put(out, MAX(from_y, column->lowest_y), MIN(to_y, column->highest_y), column->worn->blocks[PART_GLASS]);
}

static void compose_front(const wall_column *column, composition *out)
{
    const front *own = column->ground_front;
    const building *house = column->house;
    bool is_gate = own->kind == FRONT_GATES;
    int floor_y = building_floor_y(house, own->floor);
    int top_y =
        MIN(MIN(building_floor_y(house, own->floor + 1) - 1, floor_y + TALLEST_FRONT), column->highest_y);
    int count = own->last - own->first + 1, place = column->place - own->first;
    bay opening = bay_at(count, is_gate ? GATE_WIDTH : SHOP_WINDOW, 1, place);
    /* Its windows reach to both ends, whatever is left over. */
    bool is_inner = column->place > own->first && column->place < own->last;
    bool is_pier = !opening.is_window && (is_gate || !is_inner ||
                                          (bay_at(count, SHOP_WINDOW, 1, place - 1).is_window &&
                                           bay_at(count, SHOP_WINDOW, 1, place + 1).is_window));
    if (own->kind == FRONT_SHOP)
        put(out, floor_y + 1, MIN(top_y + 1, column->highest_y), column->worn->blocks[PART_TRIM]);
    if (!is_pier)
        put(out, MAX(floor_y + 1, column->lowest_y), top_y,
            column->worn->blocks[is_gate ? PART_GATE : PART_SHOP_GLASS]);
}

static void copy_into(const composition *made, column_pos at, chunk *blocks)
{
    for (int y = made->from_y; y <= made->to_y;) {
        block_state *states = section_blocks(&blocks->sections[(y - blocks->height.min_y) >> 4]) +
                              section_index(at.x & 15, y, at.z & 15);
        for (int end = MIN(made->to_y, y | 15); y <= end; y++, states += CHUNK_COLUMNS)
            *states = made->rows[y - made->from_y];
    }
}

/* Within the range that `made` has. */
static void compose(const building *house, const building_wall *wall, const plan *ground, composition *made)
{
    wall_column column = wall_column_of(house, wall, ground);
    window_kind windows = column.opening.is_window ? column.worn->windows : WINDOWS_NONE;
    compose_masonry(&column, made);
    compose_courses(&column, made);
    if (windows == WINDOWS_ROWS)
        compose_rows(&column, made);
    else if (windows == WINDOWS_TALL)
        compose_tall(&column, made);
    else if (windows == WINDOWS_HIGH)
        compose_high(&column, made);
    if (column.ground_front)
        compose_front(&column, made);
}

void walls_paint(const building *house, wall_list walls, const plan *ground, chunk *blocks)
{
    composition made;
    for (const building_wall *wall = walls.items; wall < walls.items + walls.count; wall++) {
        made.from_y = MAX(wall->from_y, blocks->height.min_y);
        made.to_y = MIN(wall->to_y, world_max_y(blocks->height));
        compose(house, wall, ground, &made);
        copy_into(&made, wall->at, blocks);
    }
}

void wall_blocks(const building *house, const building_wall *wall, const plan *ground, int from_y, int count,
                 block_state *out)
{
    composition made = {MAX(wall->from_y, from_y), MIN(wall->to_y, from_y + count - 1), {BLOCK_AIR}};
    compose(house, wall, ground, &made);
    for (int y = from_y; y < from_y + count; y++)
        out[y - from_y] = y >= made.from_y && y <= made.to_y ? made.rows[y - made.from_y] : BLOCK_AIR;
}
