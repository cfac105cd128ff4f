#include "gen/osm/indexing/rings.h"

#include "core/order.h"
#include "gen/field/outline.h"

bool polyline_is_closed(polyline line)
{
    return points_equal(line.points[0], line.points[line.count - 1]);
}

double polyline_length(polyline line)
{
    double length = 0;
    for (size_t i = 1; i < line.count; i++)
        length += point_distance(line.points[i - 1], line.points[i]);
    return length;
}

typedef struct {
    map_point at;
    size_t line;
} line_end;

typedef struct {
    const polyline *lines;
    line_end *ends; /* sorted */
    size_t end_count;
    bool *is_used;
} joining;

static int compare_points(map_point a, map_point b)
{
    return a.x != b.x ? ORDER_OF(a.x, b.x) : ORDER_OF(a.z, b.z);
}

static int compare_ends(const void *first, const void *second)
{
    const line_end *a = first, *b = second;
    int order = compare_points(a->at, b->at);
    return order ? order : ORDER_OF(a->line, b->line);
}

static const polyline *take_line_at(joining *join, map_point at)
{
    size_t low = 0, high = join->end_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_points(join->ends[middle].at, at) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < join->end_count && points_equal(join->ends[low].at, at); low++) {
        size_t line = join->ends[low].line;
        if (!join->is_used[line]) {
            join->is_used[line] = true;
            return &join->lines[line];
        }
    }
    return NULL;
}

static void extend(joining *join, GArray *chain)
{
    for (;;) {
        map_point last = g_array_index(chain, map_point, chain->len - 1);
        const polyline *next =
            points_equal(last, g_array_index(chain, map_point, 0)) ? NULL : take_line_at(join, last);
        if (!next)
            return;
        bool is_forward = points_equal(next->points[0], last);
        for (size_t i = 1; i < next->count; i++)
            g_array_append_vals(chain, &next->points[is_forward ? i : next->count - 1 - i], 1);
    }
}

static polyline chain_from(joining *join, polyline first)
{
    g_autoptr(GArray) forward = g_array_new(FALSE, FALSE, sizeof(map_point));
    g_array_append_vals(forward, first.points, (guint)first.count);
    extend(join, forward);
    GArray *backward = g_array_sized_new(FALSE, FALSE, sizeof(map_point), forward->len);
    for (guint i = forward->len; i-- > 0;)
        g_array_append_val(backward, g_array_index(forward, map_point, i));
    extend(join, backward);
    size_t count = backward->len;
    return (polyline){(void *)g_array_free(backward, FALSE), count, first.is_hole};
}

GArray *lines_joined(const polyline *lines, size_t count)
{
    g_autofree line_end *ends = g_new(line_end, 2 * count + 1);
    g_autofree bool *is_used = g_new0(bool, count + 1);
    joining join = {lines, ends, 0, is_used};
    for (size_t i = 0; i < count; i++) {
        if (polyline_is_closed(lines[i]))
            continue;
        ends[join.end_count++] = (line_end){lines[i].points[0], i};
        ends[join.end_count++] = (line_end){lines[i].points[lines[i].count - 1], i};
    }
    qsort(ends, join.end_count, sizeof *ends, compare_ends);
    GArray *chains = polylines_new();
    for (size_t i = 0; i < count; i++) {
        if (is_used[i])
            continue;
        is_used[i] = true;
        polyline chain = chain_from(&join, lines[i]);
        g_array_append_val(chains, chain);
    }
    return chains;
}

typedef struct nested_ring {
    polyline line;
    double area;
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
    bool is_hole;
    GPtrArray *holes; /* of GEOSGeometry */
} nested_ring;

typedef struct {
    geos_context geos;
    const nested_ring *child;
    nested_ring *parent;
} parent_search;

static int compare_areas(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const nested_ring *a = first, *b = second;
    return (a->area < b->area) - (a->area > b->area);
}

/* Rings may touch, and a hole may stick out a little, so several points have a vote. */
static bool encloses(geos_context geos, nested_ring *outer, const nested_ring *inner)
{
    enum { VOTES = 8 };
    if (!outer->prepared)
        outer->prepared = GEOSPrepare_r(geos, outer->polygon);
    map_point middle;
    if (!geometry_inner_point(geos, inner->polygon, &middle) ||
        !geometry_holds(geos, outer->prepared, middle))
        return false;
    for (size_t vote = 0; vote < VOTES && !inner->line.is_hole; vote++) {
        if (!geometry_holds(geos, outer->prepared, inner->line.points[vote * inner->line.count / VOTES]))
            return false;
    }
    /* The same ring twice is a slip, and no hole. */
    return inner->line.is_hole != outer->line.is_hole || inner->area < outer->area * (1 - 1e-9);
}

/* Rings are in order of size, so the parent is the last before the child that encloses it. */
static void consider_parent(void *item, void *context)
{
    parent_search *search = context;
    nested_ring *ring = item;
    bool are_both_holes = ring->is_hole && ring->line.is_hole && search->child->line.is_hole;
    if (ring < search->child && (!search->parent || ring > search->parent) && !are_both_holes &&
        encloses(search->geos, ring, search->child))
        search->parent = ring;
}

static void find_parents(geos_context geos, nested_ring *rings, size_t count, bool are_all)
{
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, 10);
    for (size_t i = 0; i < count; i++)
        GEOSSTRtree_insert_r(geos, tree, rings[i].polygon, &rings[i]);
    for (nested_ring *ring = rings; ring < rings + count; ring++) {
        parent_search search = {geos, ring, NULL};
        GEOSSTRtree_query_r(geos, tree, ring->polygon, consider_parent, &search);
        ring->is_hole = search.parent ? !search.parent->is_hole : ring->line.is_hole && !are_all;
        if (ring->is_hole && search.parent)
            g_ptr_array_add(search.parent->holes, geometry_ring(geos, ring->line));
    }
    GEOSSTRtree_destroy_r(geos, tree);
}

GEOSGeometry *rings_nested(geos_context geos, const polyline *lines, size_t count, bool are_all)
{
    if (count == 1 && are_all)
        return geometry_polygon(geos, lines[0]);
    g_autofree nested_ring *rings = g_new(nested_ring, count);
    for (size_t i = 0; i < count; i++)
        rings[i] = (nested_ring){lines[i], fabs(outline_area(&lines[i], 1)), geometry_polygon(geos, lines[i]),
                                 .holes = g_ptr_array_new()};
    g_qsort_with_data(rings, (int)count, sizeof *rings, compare_areas, NULL);
    find_parents(geos, rings, count, are_all);
    g_autoptr(GPtrArray) polygons = g_ptr_array_new();
    for (nested_ring *ring = rings; ring < rings + count; ring++) {
        if (!ring->is_hole)
            g_ptr_array_add(polygons,
                            GEOSGeom_createPolygon_r(geos, geometry_ring(geos, ring->line),
                                                     (GEOSGeometry **)ring->holes->pdata, ring->holes->len));
        if (ring->prepared)
            GEOSPreparedGeom_destroy_r(geos, ring->prepared);
        geometry_free(geos, ring->polygon);
        g_ptr_array_unref(ring->holes);
    }
    return geometry_collected(geos, polygons);
}
