/* Polygons and lines on the block grid. */
#pragma once
#include <glib.h>
#include <math.h>

#include "gen/field/grid.h"
#include "gen/osm/feature.h"

static inline column_pos column_of_point(map_point point)
{
    return (column_pos){(int32_t)floor(point.x), (int32_t)floor(point.z)};
}

/* The cells of one row from `from_x` to `to_x`, both included, counted from the grid's corner. */
typedef struct {
    int z, from_x, to_x;
} span;

/* The cells whose centres lie inside an odd number of the rings, row by row. Polygons that share an edge
 * share no cell and leave none out. The caller frees the result. */
GArray *outline_spans(const polyline *rings, size_t count, grid cells);
bool outline_contains(const polyline *rings, size_t count, map_point point);
/* In square blocks, less the holes. */
double outline_area(const polyline *rings, size_t count);

/* The point of the segment nearest to `point`, as a share of the way from `from` to `to`. */
static inline double segment_share(map_point from, map_point to, map_point point)
{
    double x = to.x - from.x, z = to.z - from.z, squared = x * x + z * z;
    double share = squared > 0 ? ((point.x - from.x) * x + (point.z - from.z) * z) / squared : 0;
    return CLAMP(share, 0, 1);
}

static inline map_point point_between(map_point from, map_point to, double share)
{
    return (map_point){from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share};
}

static inline double point_distance(map_point a, map_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* Of length 1, unless the points are the same. */
static inline map_point point_direction(map_point from, map_point to)
{
    double length = fmax(point_distance(from, to), 1e-9);
    return (map_point){(to.x - from.x) / length, (to.z - from.z) / length};
}

static inline bool points_equal(map_point a, map_point b)
{
    return a.x == b.x && a.z == b.z;
}

/* The nearest point on any of the lines. */
map_point outline_nearest(const polyline *lines, size_t count, map_point point);

/* Keys are `map_point`s, which must outlive the table. */
GHashTable *point_table_new(void);
