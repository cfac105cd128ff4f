/* Walls, fences and hedges, open at gates and where ways go through. */
#include "gen/land/steps.h"
#include "gen/streets/section.h"

#define TALLEST_BARRIER_M 20

typedef struct {
    block_state block;
    float height_m, gap_m, ivy_percent;
} barrier_look;

const style_table barrier_table = {
    "barrier",
    (const style_field[]){
        {"block", STYLE_BLOCK, .offset = offsetof(barrier_look, block)},
        {"height", STYLE_NUMBER, offsetof(barrier_look, height_m), .min = 0, .max = TALLEST_BARRIER_M},
        {"gap", STYLE_NUMBER, offsetof(barrier_look, gap_m), .min = 0, .max = 8},
        {"ivy", STYLE_NUMBER, offsetof(barrier_look, ivy_percent), .min = 0, .max = 100},
        {0},
    },
};

static barrier_look look_of(const draft *tile, const feature *mapped)
{
    barrier_look look = {0};
    if (tag_value(mapped->tags, "barrier") || tag_value(mapped->tags, "entrance"))
        style_apply(tile->inputs->sheet, &barrier_table, mapped->tags, (tag_list){0}, &look);
    look.height_m = (float)tag_metres(mapped->tags, "height", 0.1, TALLEST_BARRIER_M, look.height_m);
    return look;
}

static void open_way(const draft *tile, const feature *way, GArray *columns, uint8_t *is_open)
{
    g_array_set_size(columns, 0);
    line_columns(columns, way->parts, box_grown(tile->area, -1));
    for (guint n = 0; n < columns->len; n++) {
        size_t i = grid_index(tile->ground->cells, g_array_index(columns, column_pos, n));
        is_open[i] = is_open[i - 1] = is_open[i + 1] = is_open[i - TILE_SIDE] = is_open[i + TILE_SIDE] = true;
    }
}

static uint8_t *openings_of(const draft *tile)
{
    uint8_t *is_open = g_malloc0(TILE_COLUMNS);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column_pos));
    for (size_t n = 0; n < tile->invented_ways.count; n++)
        open_way(tile, &tile->invented_ways.items[n], columns, is_open);
    feature_list found = survey_features(tile->around, tile->area, THEME_WAY | THEME_POINT);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        if (next->shape == SHAPE_LINE && tag_value(next->tags, "highway") && !way_is_bridge(next->tags) &&
            !way_is_tunnel(next->tags))
            open_way(tile, next, columns, is_open);
        float gap_m = next->shape == SHAPE_POINT ? look_of(tile, next).gap_m : 0;
        if (gap_m == 0)
            continue;
        const map_point spot[] = {next->parts->points[0], next->parts->points[0]};
        feature gate = {.shape = SHAPE_LINE, .parts = &(polyline){spot, 2, false}, .part_count = 1};
        marks_draw(is_open, tile->ground->cells, &gate,
                   CLAMP(geo_blocks(tile->inputs->frame, gap_m) / 2, 1, TILE_APRON), true);
    }
    return is_open;
}

static bool takes_barrier(const draft *tile, size_t i)
{
    const plan_column *column = &tile->ground->columns[i];
    return column->use <= USE_PAVEMENT && !landcover_is_water(column->cover) && !tile->under_model[i];
}

static void raise_line(draft *tile, const polyline *line, barrier_look look, const uint8_t *is_open)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column_pos));
    line_columns(columns, line, box_grown(tile->area, -1));
    const column_pos *all = (void *)columns->data;
    int height = MAX((int)(geo_blocks(tile->inputs->frame, look.height_m) + 0.4), 1);
    for (guint n = 0; n < columns->len; n++) {
        size_t i = grid_index(tile->ground->cells, all[n]);
        if (is_open[i] || !takes_barrier(tile, i))
            continue;
        plan_column *column = &tile->ground->columns[i];
        /* On a slope it reaches up to its higher neighbour, so that the two join. */
        int top_y = column->ground_y + height;
        for (guint other = n > 0 ? n - 1 : 0; other <= n + 1 && other < columns->len; other++) {
            if (abs(all[other].x - all[n].x) + abs(all[other].z - all[n].z) == 1)
                top_y = MAX(top_y, MIN(draft_column(tile, all[other])->ground_y, column->ground_y + 2) + 1);
        }
        column->cap = BLOCK_AIR;
        column->top = column->top == BLOCK_FARMLAND ? BLOCK_DIRT : column->top;
        column->use = MAX(column->use, USE_KEPT_CLEAR);
        sketch_column(tile->before_buildings, all[n], column->ground_y + 1, top_y, look.block, OVER_AIR);
        if (look.ivy_percent > 0)
            g_array_append_vals(tile->garden_walls,
                                &(garden_wall){{all[n].x, top_y, all[n].z}, look.ivy_percent}, 1);
    }
}

void barriers_raise(draft *tile)
{
    g_autofree uint8_t *is_open = NULL;
    feature_list found = survey_features(tile->around, tile->area, THEME_LINE);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        barrier_look look = look_of(tile, next);
        if (look.block == BLOCK_AIR)
            continue;
        is_open = is_open ? is_open : openings_of(tile);
        for (size_t part = 0; part < next->part_count; part++)
            raise_line(tile, &next->parts[part], look, is_open);
    }
}
