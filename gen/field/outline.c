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
    double cell = ceil(at / step - 0.5) - origin;
    return (int)CLAMP(cell, 0, count);
}

static int compare_crossings(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

GArray *outline_spans(const polyline *rings, size_t count, grid cells)
{
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (const polyline *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 1; i < ring->count; i++) {
            map_point a = ring->points[i - 1], b = ring->points[i];
            int end = first_cell(fmax(a.z, b.z), cells.z, cells.step, cells.size.height);
            for (int z = first_cell(fmin(a.z, b.z), cells.z, cells.step, cells.size.height); z < end; z++) {
                double x = crossing_x(a, b, (cells.z + z + 0.5) * cells.step);
                uint64_t key = xz_key(z, first_cell(x, cells.x, cells.step, cells.size.width));
                g_array_append_val(crossings, key);
            }
        }
    }
    g_array_sort(crossings, compare_crossings);
    GArray *spans = g_array_sized_new(FALSE, FALSE, sizeof(span), crossings->len / 2);
    const uint64_t *keys = (const void *)crossings->data;
    for (guint i = 0; i + 1 < crossings->len; i += 2) {
        span row = {(int)(keys[i] >> 32), (int)(uint32_t)keys[i], (int)(uint32_t)keys[i + 1] - 1};
        if (row.from_x <= row.to_x)
            g_array_append_val(spans, row);
    }
    return spans;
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

map_point outline_nearest(const polyline *lines, size_t count, map_point point)
{
    map_point nearest = lines->points[0];
    double least = point_distance(nearest, point);
    for (const polyline *line = lines; line < lines + count; line++) {
        for (size_t i = 1; i < line->count; i++) {
            map_point from = line->points[i - 1], to = line->points[i];
            map_point found = point_between(from, to, segment_share(from, to, point));
            double distance = point_distance(found, point);
            nearest = distance < least ? found : nearest;
            least = MIN(least, distance);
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
