/* Where paving and the ground beside it part, the face between them is masonry, and a drop has a railing. */
#include "gen/streets/canvas.h"

enum { LOWEST_WALL = 2, LOWEST_RAILED_DROP = 3 };

static void face_with(plan_column *column, block_state wall, int foot_y)
{
    int depth = column->ground_y - foot_y;
    column->soil_depth = (uint16_t)(column->soil == wall ? MAX(column->soil_depth, depth) : depth);
    column->soil = wall;
}

/* The railing stands outside the way, so that it takes none of its width. */
static void rail_off(const canvas *sheet, column_pos at, plan_column *column, int y,
                     const street_section *section)
{
    sketch *drawn = sheet->tile->before_buildings;
    bool is_over_water = is_wet(column);
    bool is_footbridge = is_over_water && section->footbridge != BLOCK_AIR;
    sketch_column(drawn, at, is_over_water ? y : column->ground_y + 1, y,
                  is_footbridge ? section->footbridge : section->wall, OVER_ANYTHING);
    sketch_block(drawn, (block_pos){at.x, y + 1, at.z}, is_footbridge ? section->handrail : section->railing);
    column->use = USE_KEPT_CLEAR;
}

static void retain_around(canvas *sheet, column_pos at, const street_cell *cell, plan_column *column)
{
    const street_section *section = &canvas_way(sheet, cell->way)->section;
    bool is_deck = is_wet(column);
    int y = is_deck ? floor_div(sheet->halves[canvas_index(sheet, at)], 2) : column->ground_y;
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++) {
            plan_column *other = column + z * TILE_SIDE + x;
            int drop = y - other->ground_y;
            if ((drop < LOWEST_WALL && drop > -LOWEST_WALL) || other->use == USE_BUILDING)
                continue;
            if (drop < 0 && !is_wet(other))
                face_with(other, section->wall, y);
            else if (drop > 0 && !is_deck)
                face_with(column, section->wall, other->ground_y);
            if (section->railing == BLOCK_AIR ||
                (y - other->water_y < LOWEST_RAILED_DROP && !(is_deck && is_wet(other))))
                continue;
            const street_cell *next = cell + z * CANVAS_SIDE + x;
            if (next->coat == COAT_NONE && other->use == USE_FREE && !cell->is_open)
                rail_off(sheet, (column_pos){at.x + x, at.z + z}, other, y, section);
            else if (next->coat != COAT_NONE && !is_deck && cell->coat == COAT_PAVEMENT)
                sketch_block(sheet->tile->before_buildings, (block_pos){at.x, y + 1, at.z}, section->railing);
        }
    }
}

static bool may_need_wall(const plan_column *column)
{
    bool is_stepped = is_wet(column);
    for (size_t n = 0; n < G_N_ELEMENTS(column_steps); n++)
        is_stepped |= abs(column[column_steps[n]].ground_y - column->ground_y) >= LOWEST_WALL;
    return is_stepped;
}

void canvas_retain(canvas *sheet)
{
    column_box inner = box_grown(sheet->tile->area, -2);
    for (column_pos at = inner.min; at.z <= inner.max.z; at.z++) {
        at.x = inner.min.x;
        const street_cell *cell = canvas_cell(sheet, at);
        for (plan_column *column = draft_column(sheet->tile, at); at.x <= inner.max.x;
             at.x++, cell++, column++) {
            if (cell->coat != COAT_NONE && column->use != USE_BUILDING && may_need_wall(column))
                retain_around(sheet, at, cell, column);
        }
    }
}
