/* Convex polygons become fans. All others are laid flat: small ones lose their ears one by one, and
 * GEOS cuts up the rest. */
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

#include "core/order.h"
#include "gen/models/mesh/mesh.h"
#include "gen/models/model_limits.h"

typedef struct {
    double x, y;
    const vertex *corner;
} flat_point;

typedef struct {
    GEOSContextHandle_t geos;
    vertex origin;
    vec3 across, along; /* unit axes of the plane */
    flat_point *points;
    size_t count;
    uint32_t material_number;
    GArray *triangles;
} flat_polygon;

/* The mean normal, which weighs every corner; or, where lobes cancel each other, that of the largest part. */
static vec3 outline_normal(const vertex *corners, size_t count)
{
    vec3 sum = {0}, largest = {0};
    for (size_t i = 2; i < count; i++) {
        vec3 part =
            vec3_cross(vec3_sub(corners[i - 1].at, corners[0].at), vec3_sub(corners[i].at, corners[0].at));
        sum = vec3_add_scaled(sum, part, 1);
        if (vec3_dot(part, part) > vec3_dot(largest, largest))
            largest = part;
    }
    return vec3_length(sum) > vec3_length(largest) * 1e-6 ? sum : largest;
}

static bool is_convex(const vertex *corners, size_t count, vec3 normal)
{
    for (size_t i = 0; i < count; i++) {
        vec3 a = corners[i].at, b = corners[(i + 1) % count].at, c = corners[(i + 2) % count].at;
        vec3 turn = vec3_cross(vec3_sub(b, a), vec3_sub(c, b));
        vec3 from_first = vec3_cross(vec3_sub(a, corners[0].at), vec3_sub(b, corners[0].at));
        if (vec3_dot(turn, normal) < 0 || vec3_dot(from_first, normal) < 0)
            return false;
    }
    return true;
}

static vec3 unit(vec3 direction)
{
    return vec3_add_scaled((vec3){0}, direction, 1 / vec3_length(direction));
}

static int compare_points(const void *a, const void *b)
{
    const flat_point *first = a, *second = b;
    return first->x != second->x ? ORDER_OF(first->x, second->x) : ORDER_OF(first->y, second->y);
}

/* A corner of the polygon, or a new point in its plane where two edges crossed. */
static vertex lift(const flat_polygon *flat, flat_point point)
{
    const flat_point *known = bsearch(&point, flat->points, flat->count, sizeof point, compare_points);
    if (known)
        return *known->corner;
    vertex made = flat->origin;
    made.at = vec3_add_scaled(vec3_add_scaled(made.at, flat->across, point.x), flat->along, point.y);
    return made;
}

static GEOSGeometry *make_ring(GEOSContextHandle_t geos, const flat_point *points, size_t count)
{
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos, (unsigned)count + 1, 2);
    for (size_t i = 0; i <= count; i++)
        GEOSCoordSeq_setXY_r(geos, sequence, (unsigned)i, points[i % count].x, points[i % count].y);
    return GEOSGeom_createLinearRing_r(geos, sequence);
}

static GEOSGeometry *make_valid_polygon(const flat_polygon *flat, const size_t *ring_sizes, size_t ring_count)
{
    g_autofree GEOSGeometry **rings = g_new0(GEOSGeometry *, ring_count);
    unsigned made = 0;
    for (size_t i = 0, first = 0; i < ring_count; first += ring_sizes[i++]) {
        if (ring_sizes[i] >= 3)
            rings[made++] = make_ring(flat->geos, flat->points + first, ring_sizes[i]);
    }
    GEOSGeometry *polygon = GEOSGeom_createPolygon_r(flat->geos, rings[0], rings + 1, made - 1);
    GEOSMakeValidParams *repair = GEOSMakeValidParams_create_r(flat->geos);
    GEOSMakeValidParams_setMethod_r(flat->geos, repair, GEOS_MAKE_VALID_STRUCTURE);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(flat->geos, polygon, repair);
    GEOSMakeValidParams_destroy_r(flat->geos, repair);
    GEOSGeom_destroy_r(flat->geos, polygon);
    return valid;
}

static void add_pieces(const flat_polygon *flat, const GEOSGeometry *pieces)
{
    for (int i = 0; i < GEOSGetNumGeometries_r(flat->geos, pieces); i++) {
        const GEOSGeometry *ring =
            GEOSGetExteriorRing_r(flat->geos, GEOSGetGeometryN_r(flat->geos, pieces, i));
        triangle piece = {.material = flat->material_number};
        for (unsigned c = 0; c < 3; c++) {
            flat_point point = {0};
            GEOSCoordSeq_getXY_r(flat->geos, GEOSGeom_getCoordSeq_r(flat->geos, ring), c, &point.x, &point.y);
            piece.corners[c] = lift(flat, point);
        }
        g_array_append_val(flat->triangles, piece);
    }
}

static bool cut_up(flat_polygon *flat, const size_t *ring_sizes, size_t ring_count)
{
    flat->geos = GEOS_init_r();
    GEOSGeometry *polygon = make_valid_polygon(flat, ring_sizes, ring_count);
    GEOSGeometry *pieces = polygon ? GEOSConstrainedDelaunayTriangulation_r(flat->geos, polygon) : NULL;
    bool ok = pieces != NULL;
    if (ok) {
        qsort(flat->points, flat->count, sizeof *flat->points, compare_points);
        add_pieces(flat, pieces);
    }
    GEOSGeom_destroy_r(flat->geos, pieces);
    GEOSGeom_destroy_r(flat->geos, polygon);
    GEOS_finish_r(flat->geos);
    return ok;
}

static double turn_of(const flat_point *a, const flat_point *b, const flat_point *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

enum { MOST_CLIPPED = 512 };

/* One anticlockwise round of the outline, with a detour along a slit to each hole. */
typedef struct {
    const flat_point *at[MOST_CLIPPED];
    size_t count;
} tour;

static bool crosses_tour(const tour *path, const flat_point *a, const flat_point *b)
{
    for (size_t i = 0, j = path->count - 1; i < path->count; j = i++) {
        const flat_point *c = path->at[j], *d = path->at[i];
        if (turn_of(a, b, c) * turn_of(a, b, d) < 0 && turn_of(c, d, a) * turn_of(c, d, b) < 0)
            return true;
    }
    return false;
}

static bool looks_inward(const tour *path, size_t i, const flat_point *target)
{
    const flat_point *a = path->at[(i + path->count - 1) % path->count], *b = path->at[i],
                     *c = path->at[(i + 1) % path->count];
    bool first = turn_of(a, b, target) > 0, second = turn_of(b, c, target) > 0;
    return turn_of(a, b, c) >= 0 ? first && second : first || second;
}

typedef struct {
    const flat_point *points;
    size_t count, rightmost;
} hole;

static int compare_holes(const void *a, const void *b)
{
    const hole *first = a, *second = b;
    return compare_points(second->points + second->rightmost, first->points + first->rightmost);
}

/* The slit runs to the right, where no hole is left that the tour lacks. */
static bool add_hole(tour *path, hole inner)
{
    const flat_point *from = inner.points + inner.rightmost;
    size_t best = path->count;
    double least = INFINITY, area = 0;
    for (size_t i = 0; i < path->count; i++) {
        double x = path->at[i]->x - from->x, y = path->at[i]->y - from->y;
        if (x >= 0 && x * x + y * y < least && looks_inward(path, i, from) &&
            !crosses_tour(path, from, path->at[i])) {
            least = x * x + y * y;
            best = i;
        }
    }
    if (best == path->count)
        return false;
    for (size_t i = 2; i < inner.count; i++)
        area += turn_of(inner.points, inner.points + i - 1, inner.points + i);
    memmove((void *)(path->at + best + inner.count + 2), (const void *)(path->at + best),
            (path->count - best) * sizeof(void *));
    for (size_t i = 0; i <= inner.count; i++)
        path->at[best + 1 + i] =
            inner.points + (inner.rightmost + (area < 0 ? i : inner.count - i)) % inner.count;
    path->count += inner.count + 2;
    return true;
}

static bool plan_tour(const flat_polygon *flat, const size_t *ring_sizes, size_t ring_count, tour *path)
{
    if (flat->count + 2 * ring_count > MOST_CLIPPED)
        return false;
    for (path->count = 0; path->count < ring_sizes[0]; path->count++)
        path->at[path->count] = flat->points + path->count;
    hole holes[MOST_CLIPPED / 2];
    size_t count = 0;
    for (size_t i = 1, first = ring_sizes[0]; i < ring_count; first += ring_sizes[i++]) {
        hole inner = {flat->points + first, ring_sizes[i], 0};
        for (size_t c = 1; c < inner.count; c++)
            inner.rightmost = inner.points[c].x > inner.points[inner.rightmost].x ? c : inner.rightmost;
        if (inner.count >= 3)
            holes[count++] = inner;
    }
    qsort(holes, count, sizeof *holes, compare_holes);
    for (size_t i = 0; i < count; i++) {
        if (!add_hole(path, holes[i]))
            return false;
    }
    return true;
}

static bool is_ear(const tour *path, const flat_point *a, const flat_point *b, const flat_point *c)
{
    const double rounding = 1e-12 * ((a->x - c->x) * (a->x - c->x) + (a->y - c->y) * (a->y - c->y));
    if (turn_of(a, b, c) <= rounding)
        return turn_of(a, b, c) >= -rounding;
    for (size_t i = 0; i < path->count; i++) {
        const flat_point *other = path->at[i];
        if (turn_of(c, a, other) >= -rounding && turn_of(a, b, other) >= 0 && turn_of(b, c, other) >= 0 &&
            compare_points(other, a) && compare_points(other, b) && compare_points(other, c))
            return false;
    }
    return true;
}

/* Many times quicker than GEOS. If every ear is anticlockwise, together they cover just what the tour goes
 * round; where it gets stuck it adds nothing. */
static bool clip_ears(const flat_polygon *flat, const size_t *ring_sizes, size_t ring_count)
{
    tour path;
    if (!plan_tour(flat, ring_sizes, ring_count, &path))
        return false;
    const double least_area = 1e-13;
    guint before = flat->triangles->len;
    for (size_t i = 0, misses = 0; path.count >= 3 && misses < path.count; i = (i + 1) % path.count) {
        const flat_point *a = path.at[(i + path.count - 1) % path.count], *b = path.at[i],
                         *c = path.at[(i + 1) % path.count];
        if (!is_ear(&path, a, b, c)) {
            misses++;
            continue;
        }
        /* One without area would draw a line, which may lie outside the polygon. */
        if (triangle_area(a->corner->at, b->corner->at, c->corner->at) > least_area)
            g_array_append_val(flat->triangles,
                               ((triangle){{*a->corner, *b->corner, *c->corner}, flat->material_number}));
        memmove((void *)(path.at + i), (const void *)(path.at + i + 1), (--path.count - i) * sizeof(void *));
        misses = 0;
    }
    if (path.count >= 3)
        g_array_set_size(flat->triangles, before);
    return path.count < 3;
}

static bool triangulate_flat(flat_polygon flat, const vertex *corners, vec3 normal, const size_t *ring_sizes,
                             size_t ring_count)
{
    bool level = fabs(normal.z) > vec3_length(normal) / 2;
    flat.across = unit(vec3_cross(level ? (vec3){0, 1, 0} : (vec3){0, 0, 1}, normal));
    flat.along = unit(vec3_cross(normal, flat.across));
    g_autofree flat_point *points = g_new(flat_point, flat.count);
    for (size_t i = 0; i < flat.count; i++) {
        vec3 offset = vec3_sub(corners[i].at, flat.origin.at);
        points[i] = (flat_point){vec3_dot(offset, flat.across), vec3_dot(offset, flat.along), &corners[i]};
        if (!isfinite(points[i].x + points[i].y))
            return false;
    }
    flat.points = points;
    return clip_ears(&flat, ring_sizes, ring_count) || cut_up(&flat, ring_sizes, ring_count);
}

bool triangulate(const vertex *corners, const size_t *ring_sizes, size_t ring_count, uint32_t material_number,
                 GArray *triangles, error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < ring_count; i++)
        count += ring_sizes[i];
    if (count > LIMIT_POLYGON_CORNERS)
        return error_set(err, "a polygon has %zu corners, and the limit is %d", count, LIMIT_POLYGON_CORNERS);
    if (ring_count == 0 || ring_sizes[0] < 3)
        return true;

    vec3 normal = outline_normal(corners, ring_sizes[0]);
    bool simple = ring_count == 1 && (count == 3 || is_convex(corners, count, normal));
    flat_polygon flat = {
        .origin = corners[0], .count = count, .material_number = material_number, .triangles = triangles};
    if (!simple && triangulate_flat(flat, corners, normal, ring_sizes, ring_count))
        return true;
    /* Also for what GEOS gives up on: a fan may cover too much, but leaves no gap. */
    for (size_t i = 2; i < ring_sizes[0]; i++) {
        triangle piece = {{corners[0], corners[i - 1], corners[i]}, material_number};
        g_array_append_val(triangles, piece);
    }
    return true;
}
