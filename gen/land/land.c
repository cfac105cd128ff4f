#include "gen/land/steps.h"

block_state *land_plan_ground(draft *tile)
{
    block_state *plants = g_new0(block_state, TILE_COLUMNS);
    piers_lay(tile);
    land_use_lay(tile, plants);
    shadows_lift(tile);
    waterside_lay(tile);
    return plants;
}

static bool is_untouched(const plan_column *column)
{
    return column->use <= USE_KEPT_CLEAR && column->cap == BLOCK_AIR && !is_wet(column);
}

void land_plan_fixtures(draft *tile, block_state *plants)
{
    piers_raise(tile);
    culverts_dig(tile);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        plan_column *column = &tile->ground->columns[i];
        if (plants[i] == BLOCK_AIR || !is_untouched(column) || tile->under_model[i] || column->bridge)
            continue;
        /* Crops would pop off any other block. */
        if (block_is(plants[i], BLOCK_COLLIDES) || column->top == BLOCK_FARMLAND)
            column->cap = plants[i];
        column->use = USE_KEPT_CLEAR;
    }
    g_free(plants);
    barriers_raise(tile);
    if (tile->inputs->config->terrain.trees)
        mapped_trees_plant(tile);
}

void line_columns(GArray *columns, const polyline *line, column_box area)
{
    for (size_t i = 1; i < line->count; i++) {
        column_pos at = column_of_point(line->points[i - 1]), end = column_of_point(line->points[i]);
        if (!boxes_overlap(box_union((column_box){at, at}, (column_box){end, end}), area))
            continue;
        int64_t across = llabs((int64_t)end.x - at.x), down = llabs((int64_t)end.z - at.z);
        for (int64_t x = 0, z = 0;;) {
            if (box_contains(area, at))
                g_array_append_val(columns, at);
            if (x == across && z == down)
                break;
            if ((2 * x + 1) * down < (2 * z + 1) * across) {
                at.x += end.x > at.x ? 1 : -1;
                x++;
            } else {
                at.z += end.z > at.z ? 1 : -1;
                z++;
            }
        }
    }
}
