#include "gen/field/outline.h"

#include "core/hash.h"

#include <stdlib.h>

/* The same to the last bit whichever way the edge runs. */
static double crossing_x(map_point a, map_point b, double z)
{
    map_point low = a.z < b.z ? a : b, high = a.z < b.z ? b : a;
    return low.x + (z - low.z) * (high.x - low.x) / (high.z - low.z);
}

/* The first cell whose centre is at or past `at`, kept within the grid or one past it. */
static int first_cell(double at, int32_t origin, int step, int count)
{
    double edge = CLAMP(at / step - 0.5, origin, (double)origin + count);
    int cell = (int)edge;
    return cell + (cell < edge) - origin;
}

static int compare_crossings(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

typedef struct {
    int first, end;
} row_range;

static row_range rows_between(map_point a, map_point b, grid cells)
{
    return (row_range){first_cell(MIN(a.z, b.z), cells.z, cells.step, cells.size.height),
                       first_cell(MAX(a.z, b.z), cells.z, cells.step, cells.size.height)};
}

/* Where the crossings of each row begin among all, and one more. The caller frees it. */
static int *count_crossings(const polyline *rings, size_t count, grid cells)
{
    int *firsts = g_new0(int, cells.size.height + 1);
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 1; i < ring->count; i++) {
            row_range rows = rows_between(ring->points[i - 1], ring->points[i], cells);
            firsts[rows.first]++;
            firsts[rows.end]--;
        }
    }
    for (int z = 0, in_row = 0, total = 0; z <= cells.size.height; z++) {
        in_row += firsts[z];
        firsts[z] = total;
        total += in_row;
    }
    return firsts;
}

GArray *outline_spans(const polyline *rings, size_t count, grid cells)
{
    g_autofree int *ends = count_crossings(rings, count, cells);
    int total = ends[cells.size.height];
    g_autofree int *crossings = g_new0(int, total + 1);
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 1; i < ring->count; i++) {
            map_point a = ring->points[i - 1], b = ring->points[i];
            row_range rows = rows_between(a, b, cells);
            for (int z = rows.first; z < rows.end; z++)
                crossings[ends[z]++] = first_cell(crossing_x(a, b, (cells.z + z + 0.5) * cells.step), cells.x,
                                                  cells.step, cells.size.width);
        }
    }
    GArray *spans = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(span)), (guint)total / 2);
    guint found = 0;
    for (int z = 0, first = 0; first < total; first = ends[z++]) {
        if (ends[z] - first > 2)
            qsort(crossings + first, (size_t)(ends[z] - first), sizeof *crossings, compare_crossings);
        for (const int *pair = crossings + first; pair + 1 < crossings + ends[z]; pair += 2) {
            if (pair[0] != pair[1])
                g_array_index(spans, span, found++) =
                    (span){z, MIN(pair[0], pair[1]), MAX(pair[0], pair[1]) - 1};
        }
    }
    return g_array_set_size(spans, found);
}

bool outline_contains(const polyline *rings, size_t count, map_point point)
{
    bool is_inside = false;
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 1; i < ring->count; i++) {
            map_point a = ring->points[i - 1], b = ring->points[i];
            is_inside ^= (a.z > point.z) != (b.z > point.z) && crossing_x(a, b, point.z) <= point.x;
        }
    }
    return is_inside;
}

double outline_area(const polyline *rings, size_t count)
{
    double total = 0;
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        double twice = 0;
        for (size_t i = 1; i < ring->count; i++)
            twice += (ring->points[i].x - ring->points[i - 1].x) *
                     (ring->points[i].z + ring->points[i - 1].z - 2 * ring->points[0].z);
        total += fabs(twice) / (ring->is_hole ? -2 : 2);
    }
    return total;
}

static double squared_distance(map_point a, map_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

map_point outline_nearest(const polyline *lines, size_t count, map_point point)
{
    map_point nearest = lines->points[0];
    double least = squared_distance(nearest, point);
    for (const polyline *line = lines; line < lines + count; line++) {
        for (size_t i = 1; i < line->count; i++) {
            map_point from = line->points[i - 1], to = line->points[i];
            /* No point of it is nearer than its box, which takes no division to tell. */
            map_point in_box = {CLAMP(point.x, MIN(from.x, to.x), MAX(from.x, to.x)),
                                CLAMP(point.z, MIN(from.z, to.z), MAX(from.z, to.z))};
            if (squared_distance(in_box, point) > least)
                continue;
            map_point found = point_between(from, to, segment_share(from, to, point));
            double squared = squared_distance(found, point);
            nearest = squared < least ? found : nearest;
            least = MIN(least, squared);
        }
    }
    return nearest;
}

static guint hash_point(const void *key)
{
    const map_point *point = key;
    return (guint)hash_mix((uint64_t)(int64_t)(point->x * 64), (uint64_t)(int64_t)(point->z * 64));
}

static gboolean equal_points(const void *first, const void *second)
{
    return points_equal(*(const map_point *)first, *(const map_point *)second);
}

GHashTable *point_table_new(void)
{
    return g_hash_table_new(hash_point, equal_points);
}
