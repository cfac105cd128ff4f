#include "gen/buildings/footprint.h"

/* Blocks. */
#define STRAIGHT_WITHIN 0.35
#define STEPS_WITHIN 1.3

enum { MOST_EDGES = 512, MOST_FRAMES_TRIED = 48 };

/* Positive where the inside lies to the side of `heading_across`. */
static double twice_signed_area(const polyline *ring, map_point *centre)
{
    map_point origin = ring->points[0], moment = {0};
    double twice = 0;
    for (size_t i = 2; i < ring->count; i++) {
        map_point a = {ring->points[i - 1].x - origin.x, ring->points[i - 1].z - origin.z};
        map_point b = {ring->points[i].x - origin.x, ring->points[i].z - origin.z};
        double cross = a.x * b.z - b.x * a.z;
        twice += cross;
        moment = (map_point){moment.x + (a.x + b.x) * cross, moment.z + (a.z + b.z) * cross};
    }
    *centre = fabs(twice) > 1e-9
                  ? (map_point){origin.x + moment.x / (3 * twice), origin.z + moment.z / (3 * twice)}
                  : origin;
    return twice;
}

static heading heading_between(map_point from, map_point to)
{
    double length = point_distance(from, to);
    return length > 0 ? (heading){(to.x - from.x) / length, (to.z - from.z) / length} : (heading){1, 0};
}

map_point inner_point(const polyline *rings, size_t count)
{
    map_point centre, from = rings->points[0], to = from;
    double side = twice_signed_area(rings, &centre) > 0 ? 1 : -1;
    if (outline_contains(rings, count, centre))
        return centre;
    for (size_t i = 1; i < rings->count; i++) {
        if (point_distance(rings->points[i - 1], rings->points[i]) > point_distance(from, to)) {
            from = rings->points[i - 1];
            to = rings->points[i];
        }
    }
    return point_moved(point_between(from, to, 0.5), heading_across(heading_between(from, to)), 0.2 * side);
}

static void add_edge(GArray *edges, map_point from, map_point to, double side, float *start)
{
    heading inward = heading_across(heading_between(from, to));
    building_edge edge = {
        from,  to, (float)point_distance(from, to), (float)(-inward.x * side), (float)(-inward.z * side),
        *start};
    *start += edge.length;
    g_array_append_val(edges, edge);
}

/* Douglas and Peucker's, from the point farthest from the centre, which is a true corner. */
static void straighten_ring(GArray *edges, const polyline *ring, double tolerance)
{
    map_point centre;
    double side = (twice_signed_area(ring, &centre) > 0) != ring->is_hole ? 1 : -1;
    size_t count = MAX(ring->count - 1, 1), first = 0;
    for (size_t i = 1; i < count; i++) {
        if (point_distance(ring->points[i], centre) > point_distance(ring->points[first], centre))
            first = i;
    }
    g_autofree size_t *ends = g_new(size_t, count + 1);
    size_t depth = 0, from = first;
    float start = 0;
    for (ends[depth++] = first + count; depth > 0;) {
        size_t to = ends[depth - 1], farthest = from;
        map_point a = ring->points[from % count], b = ring->points[to % count];
        double most = tolerance;
        for (size_t i = from + 1; i < to; i++) {
            map_point point = ring->points[i % count];
            double distance = point_distance(point, point_between(a, b, segment_share(a, b, point)));
            farthest = distance > most ? i : farthest;
            most = fmax(most, distance);
        }
        if (farthest != from) {
            ends[depth++] = farthest;
            continue;
        }
        add_edge(edges, a, b, side, &start);
        from = ends[--depth];
    }
}

static GArray *straight_edges(const footprint *shape, double tolerance)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(building_edge));
    do {
        g_array_set_size(edges, 0);
        for (size_t i = 0; i < MIN(shape->ring_count, MOST_EDGES / 4); i++)
            straighten_ring(edges, &shape->rings[i], tolerance);
        tolerance *= 2;
    } while (edges->len > MOST_EDGES);
    return edges;
}

rectangle footprint_frame_along(const footprint *shape, heading axis)
{
    map_point origin = footprint_edge(shape, 0)->from;
    heading across = heading_across(axis);
    double back = 0, front = 0, left = 0, right = 0;
    for (guint i = 1; i < shape->edges->len; i++) {
        double along = distance_along(axis, origin, footprint_edge(shape, i)->from);
        double aside = distance_along(across, origin, footprint_edge(shape, i)->from);
        back = MIN(back, along);
        front = MAX(front, along);
        left = MIN(left, aside);
        right = MAX(right, aside);
    }
    map_point centre = point_moved(point_moved(origin, axis, (back + front) / 2), across, (left + right) / 2);
    return (rectangle){centre, axis, front - back, right - left};
}

static rectangle smallest_frame(const footprint *shape)
{
    rectangle best = footprint_frame_along(shape, (heading){1, 0});
    for (guint i = 0; i < shape->edges->len; i++) {
        const building_edge *edge = footprint_edge(shape, i);
        if (edge->length * MOST_FRAMES_TRIED < shape->perimeter)
            continue;
        rectangle tried = footprint_frame_along(shape, heading_between(edge->from, edge->to));
        if (tried.length * tried.width < best.length * best.width)
            best = tried;
    }
    return best.length >= best.width
               ? best
               : (rectangle){best.centre, heading_across(best.axis), best.width, best.length};
}

static void mark_point(footprint *shape, map_point point)
{
    column_pos at = column_of_point(point);
    at = (column_pos){CLAMP(at.x, shape->box.min.x, shape->box.max.x),
                      CLAMP(at.z, shape->box.min.z, shape->box.max.z)};
    shape->columns[box_index(shape->box, at)] = 1;
}

static void mark_columns(footprint *shape)
{
    shape->columns = g_malloc0(box_columns(shape->box));
    g_autoptr(GArray) rows = outline_spans(shape->rings, shape->ring_count, grid_over(shape->box, 1));
    for (guint i = 0; i < rows->len; i++) {
        span row = g_array_index(rows, span, i);
        memset(shape->columns + (size_t)row.z * (size_t)box_width(shape->box) + row.from_x, 1,
               (size_t)row.to_x - (size_t)row.from_x + 1);
    }
    /* What is thinner than a block misses the centres of columns, all or some. */
    double thickness = 2 * shape->area / fmax(shape->perimeter, 1e-9);
    for (guint i = 0; thickness < 0.8 && shape->frame.length > 4 && i < shape->edges->len; i++) {
        const building_edge *edge = footprint_edge(shape, i);
        for (int step = 0; step < (int)(2 * edge->length); step++)
            mark_point(shape,
                       point_moved(point_between(edge->from, edge->to, (step + 0.5) / 2 / edge->length),
                                   edge_normal(edge), -thickness / 2));
    }
    if (rows->len == 0)
        mark_point(shape, inner_point(shape->rings, shape->ring_count));
}

static void measure_edges(footprint *shape, double tolerance)
{
    shape->edges = straight_edges(shape, tolerance);
    for (guint i = 0; i < shape->edges->len; i++)
        shape->perimeter += footprint_edge(shape, i)->length;
    shape->frame = smallest_frame(shape);
}

/* Follows the rim with the inside on its left, from the north side of a column, and notes the north sides
 * that it passes. */
static polyline follow_rim(const footprint *shape, column_pos first, uint8_t *is_passed)
{
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(map_point));
    column_pos at = first, way = {-1, 0};
    int turns = 0;
    do {
        if (way.x < 0)
            is_passed[box_index(shape->box, at)] = 1;
        column_pos right = {-way.z, way.x}, ahead = {at.x + way.x, at.z + way.z};
        column_pos round = {ahead.x + right.x, ahead.z + right.z};
        bool goes_on = footprint_has(shape, ahead);
        if (goes_on && !footprint_has(shape, round)) {
            at = ahead;
            continue;
        }
        map_point corner = {at.x + 0.5 + (way.x + right.x) / 2.0, at.z + 0.5 + (way.z + right.z) / 2.0};
        g_array_append_val(corners, corner);
        at = goes_on ? round : at;
        way = goes_on ? right : (column_pos){-right.x, -right.z};
        turns += goes_on ? 1 : -1;
    } while (at.x != first.x || at.z != first.z || way.x >= 0);
    map_point start = g_array_index(corners, map_point, 0);
    size_t count = g_array_append_val(corners, start)->len;
    return (polyline){(const void *)g_array_free(corners, FALSE), count, turns > 0};
}

static int compare_rings(const void *a, const void *b)
{
    const polyline *first = a, *second = b;
    return first->is_hole != second->is_hole
               ? first->is_hole - second->is_hole
               : (first->count < second->count) - (first->count > second->count);
}

footprint footprint_around(column_box box, uint8_t *columns, GPtrArray *memory)
{
    footprint shape = {.box = box};
    shape.columns = columns;
    GArray *rings = g_array_new(FALSE, FALSE, sizeof(polyline));
    g_autofree uint8_t *is_passed = g_malloc0(box_columns(box));
    size_t i = 0;
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++, i++) {
            shape.area += columns[i];
            if (!columns[i] || is_passed[i] || footprint_has(&shape, (column_pos){at.x, at.z - 1}))
                continue;
            polyline ring = follow_rim(&shape, at, is_passed);
            g_ptr_array_add(memory, (void *)ring.points);
            g_array_append_val(rings, ring);
        }
    }
    g_array_sort(rings, compare_rings);
    shape.ring_count = rings->len;
    shape.rings = (const void *)g_array_free(rings, FALSE);
    g_ptr_array_add(memory, (void *)shape.rings);
    measure_edges(&shape, CLAMP(sqrt(shape.area) / 5, STRAIGHT_WITHIN, STEPS_WITHIN));
    return shape;
}

footprint footprint_trace(const polyline *rings, size_t count)
{
    column_pos first = column_of_point(rings->points[0]);
    footprint shape = {rings, count, .area = fmax(outline_area(rings, count), 0), .box = {first, first}};
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 0; i < ring->count; i++) {
            column_pos at = column_of_point(ring->points[i]);
            shape.box = box_union(shape.box, (column_box){at, at});
        }
    }
    /* Small round towers keep their corners. */
    measure_edges(&shape, CLAMP(sqrt(shape.area) / 25, 0.01, STRAIGHT_WITHIN));
    mark_columns(&shape);
    return shape;
}

bool footprint_adjoins(const footprint *shape, column_pos at)
{
    for (int z = at.z - 1; z <= at.z + 1; z++) {
        for (int x = at.x - 1; x <= at.x + 1; x++) {
            if (footprint_has(shape, (column_pos){x, z}))
                return true;
        }
    }
    return false;
}

void footprint_clear(footprint *shape)
{
    g_clear_pointer(&shape->edges, g_array_unref);
    g_clear_pointer(&shape->columns, g_free);
}
