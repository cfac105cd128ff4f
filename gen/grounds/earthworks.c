/* Small changes to single columns. */
#include "gen/grounds/steps.h"

int lowest_dry_y(const plan_column *column)
{
    int lowest = column->bore ? column->ground_y : INT16_MIN;
    for (size_t n = 0; n < G_N_ELEMENTS(column_steps); n++)
        lowest = is_wet(column + column_steps[n]) ? MAX(lowest, column[column_steps[n]].water_y) : lowest;
    return MIN(lowest, column->ground_y);
}

void level_column(plan_column *column, int y)
{
    column->soil_depth = (uint16_t)(column->soil_depth + MAX(y - column->ground_y, 0));
    column->ground_y = column->water_y = (int16_t)y;
    column->cap = BLOCK_AIR;
}

void flood_column(plan_column *column, int y, int depth, block_state lining)
{
    level_column(column, y - depth);
    column->water_y = (int16_t)y;
    column->top = column->soil = lining;
    column->cover = COVER_WATER;
    column->use = USE_KEPT_CLEAR;
}

bool touches_building(const plan_column *column)
{
    bool touches = column->use == USE_BUILDING;
    for (size_t n = 0; n < G_N_ELEMENTS(column_steps); n++)
        touches |= column[column_steps[n]].use == USE_BUILDING;
    return touches;
}

void plant_flower(draft *tile, column_pos at, block_state flower)
{
    plan_column *column = ground_at(tile, at);
    if (!is_lawn(column) || flower == BLOCK_AIR || lowest_dry_y(column) > INT16_MIN)
        return;
    column->tree_percent = 0;
    /* A tunnel's roof or a building's footing may yet take the lawn's place. */
    sketch_column(tile->after_buildings, at, column->ground_y + 1, column->ground_y + 1, flower,
                  OVER_AIR_ON_GRASS);
}

GArray *columns_between(map_point from, map_point to)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(column_pos));
    column_pos first = column_of_point(from), last = column_of_point(to);
    line_columns(columns, &(polyline){(const map_point[]){from, to}, 2, false},
                 box_union((column_box){first, first}, (column_box){last, last}));
    return columns;
}
