/* What projects from a wall, by one column and into free air only. */
#include "gen/buildings/walls/bays.h"
#include "gen/city/joins.h"

enum { HEADROOM = 3, HIGHEST_AWNING = 4 };

/* The column in front of a wall. */
typedef struct {
    chunk *blocks;
    column_pos at;
    int ground_y;
    bool is_raised; /* by a slab */
    int clear_y;    /* shutters and balconies begin here, above whoever passes */
} forecourt;

static void put(const forecourt *out, int y, block_state block)
{
    int x = out->at.x & 15, z = out->at.z & 15;
    if (block != BLOCK_AIR && chunk_get(out->blocks, x, y, z) == BLOCK_AIR)
        chunk_set(out->blocks, x, y, z, block);
}

static bool has_balcony(const wall_column *column, int places)
{
    bay opening = bay_beside(column, places);
    switch (column->worn->balconies) {
    case BALCONIES_MIDDLE:
        if (!opening.is_window) {
            bay before = bay_beside(column, places - 1), after = bay_beside(column, places + 1);
            return column->rhythm->faces_street && (before.is_middle || after.is_middle) &&
                   column->place + places > 0 && column->place + places < column->rhythm->count - 1;
        }
        return column->rhythm->faces_street && opening.is_middle;
    case BALCONIES_ALTERNATE:
        return opening.is_window && opening.number % 2 == (column->rhythm->count > 12);
    case BALCONIES_ALL:
        return column->rhythm->count > 8 && column->place + places > 0 &&
               column->place + places < column->rhythm->count - 1;
    default:
        return false;
    }
}

static block_state railing_for(const wall_column *column, column_pos at)
{
    face outward = column->rhythm->outward;
    block_state railing = dress_turned(column->worn, PART_RAILING, outward);
    if (!block_joins(railing))
        return railing;
    block_state beside[FACE_COUNT] = {0};
    beside[face_opposite(outward)] = BLOCK_STONE;
    for (int side = -1; side <= 1; side += 2) {
        face along = side > 0 ? face_clockwise(outward) : face_opposite(face_clockwise(outward));
        column_pos behind = column_towards(column->wall->at, along, 1);
        if (building_spans_at(column->house, column_towards(at, along, 1)).count > 0)
            beside[along] = BLOCK_STONE;
        else if (building_spans_at(column->house, behind).count > 0 &&
                 has_balcony(column, rhythm_place(column->rhythm, behind) - column->place))
            beside[along] = railing;
    }
    return block_joined(railing, beside);
}

static void paint_by_windows(const wall_column *column, const forecourt *out)
{
    const dress *worn = column->worn;
    bool is_balcony = has_balcony(column, 0);
    bay opening = column->opening;
    block_state sill = opening.is_window && column->rhythm->is_square ? worn->blocks[PART_SILL] : BLOCK_AIR,
                shutter = BLOCK_AIR;
    if (!opening.is_window && worn->blocks[PART_SHUTTER]) {
        opening = bay_beside(column, -1).is_window ? bay_beside(column, -1) : bay_beside(column, 1);
        shutter = opening.is_window ? dress_turned(worn, PART_SHUTTER, column->rhythm->outward) : BLOCK_AIR;
    }
    if (!is_balcony && !sill && !shutter)
        return;
    block_state railing = is_balcony ? railing_for(column, out->at) : BLOCK_AIR;
    int top_y = MIN(column->highest_y, column->house->volumes[column->wall->volume].eave_y);
    for (int floor = first_window_floor(column), y; (y = building_floor_y(column->house, floor)) < top_y;
         floor++) {
        window_rows window;
        if (!window_on_floor(column, opening, floor, &window))
            continue;
        if (is_balcony && floor > 0 && y >= MAX(out->clear_y, out->ground_y + HEADROOM) &&
            y >= column->wall->from_y) {
            put(out, y, worn->blocks[PART_BALCONY]);
            put(out, y + 1, railing);
            continue;
        }
        if (window.from_y > out->ground_y + HEADROOM)
            put(out, window.from_y - 1, sill);
        for (int row = window.from_y; shutter && window.from_y >= out->clear_y && row <= window.to_y; row++)
            put(out, row, shutter);
    }
}

static void paint_before(const building *house, const building_wall *wall, face side, const plan *ground,
                         const forecourt *out)
{
    const building_volume *volume = &house->volumes[wall->volume];
    const dress *worn = &house->looks->dresses[wall->volume];
    const edge_rhythm *rhythm = &house->looks->rhythms[edge_number(house->looks, wall)];
    if (volume->is_flat && !volume->is_solid && wall->to_y >= volume->eave_y - 1 &&
        wall->from_y < volume->eave_y - 2 && volume->eave_y > out->ground_y + 2 * HEADROOM &&
        (side == rhythm->outward || rhythm->is_square))
        put(out, volume->eave_y, dress_turned(worn, PART_CORNICE, side));
    bool adorns_windows =
        worn->windows == WINDOWS_ROWS && (worn->balconies != BALCONIES_NONE || worn->blocks[PART_SHUTTER] ||
                                          (worn->blocks[PART_SILL] && rhythm->is_square));
    if (side != rhythm->outward || (!adorns_windows && house->looks->fronts->len == 0))
        return;
    wall_column column = wall_column_of(house, wall, ground);
    const front *own = column.ground_front;
    int awning_y = own ? MIN(building_floor_y(house, own->floor + 1),
                             building_floor_y(house, own->floor) + HIGHEST_AWNING)
                       : 0;
    if (own && column.place > own->first && column.place < own->last &&
        awning_y >= out->ground_y + HEADROOM + out->is_raised && awning_y <= wall->to_y + 1)
        put(out, awning_y, own->awning);
    if (adorns_windows)
        paint_by_windows(&column, out);
}

static void adorn_side(const building *house, const building_wall *wall, face side, const plan *ground,
                       chunk *blocks)
{
    column_pos at = column_towards(wall->at, side, 1);
    if (!box_contains(box_of_chunk(blocks->pos), at))
        return;
    const plan_column *below = plan_at(ground, at);
    int clear_y = below->water_y + (below->use == USE_PAVEMENT                         ? HEADROOM + 1
                                    : below->use == USE_ROAD || below->use == USE_RAIL ? 2 * HEADROOM
                                                                                       : 0);
    if (below->use != USE_BUILDING || building_spans_at(house, at).count > 0)
        paint_before(house, wall, side, ground,
                     &(forecourt){blocks, at, below->water_y, below->cap != BLOCK_AIR, clear_y});
}

void ornaments_paint(const building *house, const plan *ground, chunk *blocks)
{
    column_box near = box_intersection(box_grown(box_of_chunk(blocks->pos), 1), house->box);
    for (int z = near.min.z; z <= near.max.z; z++) {
        wall_list row = building_walls_in_row(house, (column_pos){near.min.x, z}, near.max.x);
        for (const building_wall *wall = row.items; row.count-- > 0; wall++) {
            for (unsigned sides = wall->is_party ? 0 : wall->open_faces; sides; sides &= sides - 1)
                adorn_side(house, wall, (face)__builtin_ctz(sides), ground, blocks);
        }
    }
}
