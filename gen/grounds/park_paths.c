/* Paths for a park that is only an outline: from its edges to a round bed in its widest lawn, and in a large
 * one, a walk around. They go round all that is mapped, and the streets' planner lays them like any others.
 */
#include "gen/grounds/chart.h"

enum {
    MOST_CELLS = 110, /* along a side of the chart */
    STREET_REACH = 16,
    CLEARANCE = 3, /* from a path's middle to the edge or an obstacle */
    ENTRANCE_SPACING = 80,
    BEND_SPACING = 22,
    ROUND_RADIUS = 6,
    ROUND_CORNERS = 12,
    SMALLEST_WITH_WALK = 9000, /* square blocks */
    WALKABLE = 1 << CHART_OPEN | 1 << CHART_CREEK,
};

static const tag path_tags[] = {{"highway", "footway"}, {"surface", "fine_gravel"}, {"width", "2.4"}};

typedef struct {
    grounds *work;
    park *green;
    chart mapped, lawn; /* the latter is open where a path may run */
} layout;

static void add_path(const layout *drawn, const GArray *points)
{
    if (points->len < 2)
        return;
    polyline *line = g_new(polyline, 1);
    *line = (polyline){g_memdup2(points->data, points->len * sizeof(map_point)), points->len, false};
    g_ptr_array_add(drawn->work->memory, line);
    g_ptr_array_add(drawn->work->memory, (void *)line->points);
    column_box box = NOWHERE;
    EACH_IN(const map_point, at, points)
    box = box_union(box, (column_box){column_of_point(*at), column_of_point(*at)});
    feature path = {.id = drawn->green->mapped->id,
                    .piece = 2 + drawn->work->paths->len - drawn->green->first_path,
                    .shape = SHAPE_LINE,
                    .themes = THEME_WAY,
                    .tags = {path_tags, G_N_ELEMENTS(path_tags)},
                    .box = box,
                    .parts = line,
                    .part_count = 1,
                    .whole_box = box};
    g_array_append_val(drawn->work->paths, path);
}

/* Fountains, restrooms, statues and the like. */
static void mark_nodes(layout *drawn)
{
    grid cells = drawn->mapped.cells;
    feature_list found = survey_features(drawn->work->tile->around, drawn->green->mapped->box, THEME_POINT);
    for (const feature *node = found.items; node < found.items + found.count; node++) {
        map_point at = node->parts->points[0];
        feature spot = {.shape = SHAPE_LINE, .parts = &(polyline){(const map_point[]){at, at}, 2, false}};
        if (tag_is(node->tags, "amenity", "bench") || tag_is(node->tags, "amenity", "waste_basket"))
            continue;
        if (tag_value(node->tags, "amenity") || tag_value(node->tags, "leisure") ||
            tag_value(node->tags, "historic") || tag_value(node->tags, "playground"))
            marks_draw(drawn->mapped.kinds, cells, &spot, MAX(CLEARANCE, cells.step), CHART_KEPT);
    }
}

/* Returns how far the hub is from any obstacle. */
static float find_lawn(layout *drawn)
{
    grid cells = drawn->mapped.cells;
    size_t count = field_count(cells.size);
    g_autofree uint8_t *is_free = g_malloc0(count);
    marks_draw(is_free, cells, drawn->green->mapped, 0, 1);
    for (size_t i = 0; i < count; i++) {
        chart_kind kind = drawn->mapped.kinds[i];
        is_free[i] = is_free[i] &&
                     (kind == CHART_CREEK ||
                      (CHART_LAND >> kind & 1 &&
                       !ground_is_water(survey_ground(drawn->work->tile->around, grid_column(cells, i)))));
    }
    g_autofree float *room = field_distance(is_free, 0, cells.size, MOST_CELLS / 2);
    drawn->lawn = (chart){cells, g_malloc(count)};
    for (size_t i = 0; i < count; i++) {
        drawn->lawn.kinds[i] =
            room[i] * (float)cells.step > CLEARANCE && room[i] > 1 ? CHART_OPEN : CHART_CLOSED;
        is_free[i] &= drawn->mapped.kinds[i] != CHART_CREEK;
    }
    g_autofree float *dry_room = field_distance(is_free, 0, cells.size, MOST_CELLS / 2);
    map_point middle = inner_point(drawn->green->mapped->parts, drawn->green->mapped->part_count);
    double best = -INFINITY;
    float hub_room = 0;
    for (size_t i = 0; i < count; i++) {
        map_point at = column_centre(grid_column(cells, i));
        double merit = dry_room[i] * (float)cells.step - 0.2 * point_distance(at, middle);
        if (merit > best && drawn->lawn.kinds[i] == CHART_OPEN) {
            best = merit;
            hub_room = dry_room[i] * (float)cells.step;
            drawn->green->hub = at;
        }
    }
    return hub_room;
}

/* The place itself where there is none. */
static map_point nearest_of(const chart *map, map_point to, unsigned kinds, int reach)
{
    column_box near =
        grid_cells_of(map->cells, box_grown((column_box){column_of_point(to), column_of_point(to)}, reach));
    map_point best = to;
    double least = reach;
    for (int z = near.min.z; z <= near.max.z; z++) {
        for (int x = near.min.x; x <= near.max.x; x++) {
            size_t i = (size_t)z * map->cells.size.width + x;
            map_point at = column_centre(grid_column(map->cells, i));
            if (kinds >> map->kinds[i] & 1 && point_distance(at, to) < least) {
                least = point_distance(at, to);
                best = at;
            }
        }
    }
    return best;
}

/* Adds a route's points after its first, with gentle bends on the long stretches. */
static bool wander(const layout *drawn, GArray *points, map_point to)
{
    map_point from = g_array_index(points, map_point, points->len - 1);
    g_autoptr(GArray) corners = chart_route(
        &drawn->lawn, (route_wish){from, to, WALKABLE, 0, 2 * MOST_CELLS * drawn->lawn.cells.step});
    for (guint i = 1; corners && i < corners->len; i++) {
        map_point start = g_array_index(corners, map_point, i - 1),
                  end = g_array_index(corners, map_point, i);
        int bends = (int)(point_distance(start, end) / BEND_SPACING);
        double phase = 6 * hash_fraction(hash_bytes(0, &start, sizeof start));
        for (int n = 1; n <= bends; n++) {
            map_point at = point_moved(point_between(start, end, n / (bends + 1.0)),
                                       heading_across(heading_from(start, end)), 3.5 * sin(phase + 1.4 * n));
            if (chart_is_clear(&drawn->lawn, g_array_index(points, map_point, points->len - 1), at,
                               WALKABLE) &&
                chart_is_clear(&drawn->lawn, at, end, WALKABLE))
                g_array_append_val(points, at);
        }
        g_array_append_val(points, end);
    }
    return corners != NULL;
}

static map_point round_the_hub(const park *green, int corner, double radius)
{
    double angle = 2 * G_PI * (corner % ROUND_CORNERS) / ROUND_CORNERS;
    return point_moved(green->hub, (heading){cos(angle), sin(angle)}, radius);
}

static void lead_in(const layout *drawn, map_point edge)
{
    const park *green = drawn->green;
    map_point inside = nearest_of(&drawn->lawn, edge, WALKABLE, STREET_REACH + 2 * drawn->lawn.cells.step);
    map_point street = nearest_of(&drawn->mapped, edge, CHART_STREETS, STREET_REACH);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(map_point));
    if (!chart_is_clear(&drawn->mapped, street, inside, CHART_LAND | CHART_STREETS | 1 << CHART_BARRIER))
        return;
    g_array_append_val(points, street);
    g_array_append_val(points, inside);
    if (!wander(drawn, points, green->hub))
        return;
    if (green->bed_radius > 0) {
        while (points->len > 1 && point_distance(g_array_index(points, map_point, points->len - 1),
                                                 green->hub) < ROUND_RADIUS + 2)
            g_array_set_size(points, points->len - 1);
        heading out = heading_from(green->hub, g_array_index(points, map_point, points->len - 1));
        int corner = (int)lround(atan2(out.z, out.x) / (2 * G_PI) * ROUND_CORNERS) + ROUND_CORNERS;
        map_point end = round_the_hub(green, corner, ROUND_RADIUS);
        g_array_append_val(points, end);
    }
    add_path(drawn, points);
}

/* Evenly round the outline, from the corner that is farthest from the hub. */
static void add_entrances(const layout *drawn)
{
    const polyline *ring = drawn->green->mapped->parts;
    size_t sides = ring->count - 1, first = 0;
    double length = 0;
    for (size_t i = 0; i < sides; i++) {
        length += point_distance(ring->points[i], ring->points[i + 1]);
        if (point_distance(ring->points[i], drawn->green->hub) >
            point_distance(ring->points[first], drawn->green->hub))
            first = i;
    }
    int count = (int)CLAMP(length / ENTRANCE_SPACING / 2 + 1, 1, 3) * 2, made = 0;
    double passed = 0;
    for (size_t n = 0; n < sides; n++) {
        const map_point *side = &ring->points[(first + n) % sides];
        double piece = point_distance(side[0], side[1]);
        for (; made < count && made * length / count < passed + piece; made++)
            lead_in(drawn, point_between(side[0], side[1], (made * length / count - passed) / piece));
        passed += piece;
    }
}

static void add_walk_around(const layout *drawn)
{
    const park *green = drawn->green;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(map_point));
    for (int corner = 0; corner <= ROUND_CORNERS; corner++) {
        int reach = 0;
        while (outline_contains(green->mapped->parts, 1, round_the_hub(green, corner, reach + CLEARANCE)))
            reach += CLEARANCE;
        map_point at = nearest_of(&drawn->lawn, round_the_hub(green, corner, 0.7 * reach), WALKABLE, reach);
        if (points->len > 0)
            wander(drawn, points, at);
        else if (chart_has(&drawn->lawn, column_of_point(at), WALKABLE))
            g_array_append_val(points, at);
    }
    add_path(drawn, points);
}

void park_invent_paths(grounds *work, park *bare)
{
    grid cells = grid_fitting(box_grown(bare->mapped->box, STREET_REACH), 2, MOST_CELLS);
    column_box area = grid_area(cells);
    layout drawn = {work, bare, .mapped = chart_draw(work->tile, cells, &area, 1)};
    mark_nodes(&drawn);
    float room = find_lawn(&drawn);
    if (room > 2 * ROUND_RADIUS) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(map_point));
        for (int corner = 0; corner <= ROUND_CORNERS; corner++) {
            map_point at = round_the_hub(bare, corner, ROUND_RADIUS);
            g_array_append_val(points, at);
        }
        add_path(&drawn, points);
        bare->bed_radius = ROUND_RADIUS - 2;
    }
    if (room > CLEARANCE)
        add_entrances(&drawn);
    if (room > 4 * ROUND_RADIUS &&
        outline_area(bare->mapped->parts, bare->mapped->part_count) > SMALLEST_WITH_WALK)
        add_walk_around(&drawn);
    chart_clear(&drawn.mapped);
    chart_clear(&drawn.lawn);
}
