#include "gen/nature/plants.h"
#include "gen/terrain/plan.h"

enum { OVER_PEOPLE = 3, OVER_TRAFFIC = 5 };

static int lowest_leaf_y(const plan *made, size_t i)
{
    const plan_column *column = &made->columns[i];
    if (column->use == USE_BUILDING || column->bridge || blockers_hold(&made->roofed, i))
        return INT16_MAX;
    int clear = column->use > USE_PAVEMENT                               ? OVER_TRAFFIC
                : column->use != USE_FREE || column->cover == COVER_ROAD ? OVER_PEOPLE
                                                                         : column->water_y > column->ground_y;
    return MAX(column->ground_y, column->water_y) + 1 + clear;
}

static size_t cell_in(const plan *made, const chunk *blocks, int column)
{
    column_pos corner = box_of_chunk(blocks->pos).min;
    return (size_t)(corner.z - made->cells.z + column / CHUNK_SIZE) * TILE_SIDE +
           (corner.x - made->cells.x + column % CHUNK_SIZE);
}

static void paint_trees(const plan *made, chunk *blocks)
{
    column_box area = box_of_chunk(blocks->pos), reach = box_grown(area, TREE_REACH);
    headroom room;
    bool has_room = false;
    for (guint n = 0; n < made->trees->len; n++) {
        const tree *one = &g_array_index(made->trees, tree, n);
        if (!box_contains(reach, one->middle) || !boxes_overlap(tree_box(one), area))
            continue;
        for (int column = 0; !has_room && column < CHUNK_COLUMNS; column++) {
            size_t i = cell_in(made, blocks, column);
            room.lowest_y[column] = lowest_leaf_y(made, i);
            room.highest_y[column] = made->columns[i].ground_y + made->canopy[i];
        }
        has_room = true;
        tree_paint(one, &room, blocks);
    }
}

void plan_paint_growth(const plan *made, chunk *blocks)
{
    paint_trees(made, blocks);
    for (int n = 0; n < CHUNK_COLUMNS; n++) {
        size_t i = cell_in(made, blocks, n);
        const plan_column *column = &made->columns[i];
        int x = n % CHUNK_SIZE, z = n / CHUNK_SIZE;
        /* A later painter may have taken the soil. */
        if (made->plants[i] != PLANT_NONE && chunk_get(blocks, x, column->ground_y, z) == column->top)
            plant_paint(made->plants[i], blocks, x, column->ground_y, z);
    }
}
