#include "gen/field/marks.h"

column_box grid_cells_of(grid cells, column_box area)
{
    grid over = grid_over(area, cells.step);
    column_pos first = {over.x - cells.x, over.z - cells.z};
    return box_intersection(
        (column_box){first, {first.x + over.size.width - 1, first.z + over.size.height - 1}},
        (column_box){{0, 0}, {cells.size.width - 1, cells.size.height - 1}});
}

column_box grid_cells_near(grid cells, map_point from, map_point to, double radius)
{
    column_pos first = column_of_point(from), last = column_of_point(to);
    return grid_cells_of(cells, box_grown(box_union((column_box){first, first}, (column_box){last, last}),
                                          (int32_t)radius + 1));
}

static bool is_within(map_point from, map_point to, double radius, map_point point)
{
    return point_distance(point, point_between(from, to, segment_share(from, to, point))) <= radius;
}

/* The cells of a row that are near enough lie side by side, so only the ends of that stretch are sought. */
static void draw_segment(uint8_t *marks, grid cells, map_point from, map_point to, double radius,
                         uint8_t value)
{
    column_box near = grid_cells_near(cells, from, to, radius);
    bool is_level = fabs(to.z - from.z) < 1;
    for (int z = near.min.z; near.min.x <= near.max.x && z <= near.max.z; z++) {
        double down = grid_centre(cells, 0, z).z - from.z;
        double first = is_level ? 0 : (down - radius) / (to.z - from.z);
        double last = is_level ? 1 : (down + radius) / (to.z - from.z);
        double a = point_between(from, to, CLAMP(first, 0, 1)).x,
               b = point_between(from, to, CLAMP(last, 0, 1)).x;
        int west = (int)MAX(floor((MIN(a, b) - radius) / cells.step) - cells.x, near.min.x);
        int east = (int)MIN(floor((MAX(a, b) + radius) / cells.step) - cells.x, near.max.x);
        while (west <= east && !is_within(from, to, radius, grid_centre(cells, west, z)))
            west++;
        while (east > west && !is_within(from, to, radius, grid_centre(cells, east, z)))
            east--;
        if (west <= east)
            memset(marks + (size_t)z * cells.size.width + west, value, (size_t)(east - west) + 1);
    }
}

void marks_draw(uint8_t *marks, grid cells, const feature *shape, double radius, uint8_t value)
{
    if (shape->shape != SHAPE_AREA) {
        for (size_t i = 1; i < shape->parts->count; i++)
            draw_segment(marks, cells, shape->parts->points[i - 1], shape->parts->points[i], radius, value);
        return;
    }
    g_autoptr(GArray) spans = outline_spans(shape->parts, shape->part_count, cells);
    for (guint i = 0; i < spans->len; i++) {
        span row = g_array_index(spans, span, i);
        memset(marks + (size_t)row.z * cells.size.width + row.from_x, value,
               (size_t)(row.to_x - row.from_x) + 1);
    }
}

void marks_draw_coverage(uint8_t *marks, grid cells, const osm_summary *summary, uint8_t value)
{
    for (size_t i = 0; i < summary->cover_count; i++) {
        const map_point *corners = summary->covers[i].corners;
        const map_point ring[] = {corners[0], corners[1], corners[2], corners[3], corners[0]};
        feature quad = {
            .shape = SHAPE_AREA, .parts = &(polyline){ring, G_N_ELEMENTS(ring), false}, .part_count = 1};
        marks_draw(marks, cells, &quad, 0, value);
    }
}
