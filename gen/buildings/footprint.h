/* A polygon as buildings need it: straight edges, the rectangle around it, and its columns. */
#pragma once
#include "gen/buildings/building.h"
#include "gen/field/outline.h"

/* A direction on the map, of length 1; or none, of length 0. */
typedef struct {
    double x, z;
} heading;

static inline heading heading_across(heading way)
{
    return (heading){-way.z, way.x};
}

static inline heading edge_normal(const building_edge *edge)
{
    return (heading){edge->normal_x, edge->normal_z};
}

/* How far `point` lies beyond `origin` that way. */
static inline double distance_along(heading way, map_point origin, map_point point)
{
    return (point.x - origin.x) * way.x + (point.z - origin.z) * way.z;
}

static inline map_point point_moved(map_point from, heading way, double distance)
{
    return (map_point){from.x + way.x * distance, from.z + way.z * distance};
}

static inline size_t box_columns(column_box box)
{
    return (size_t)box_width(box) * (size_t)box_depth(box);
}

static inline size_t box_index(column_box box, column_pos at)
{
    return (size_t)(at.z - box.min.z) * (size_t)box_width(box) + (size_t)(at.x - box.min.x);
}

typedef struct {
    map_point centre;
    heading axis;
    double length, width; /* along the axis and across it */
} rectangle;

typedef struct {
    const polyline *rings;
    size_t ring_count;
    GArray *edges; /* of building_edge, ring after ring, each in its order; never empty */
    double area, perimeter;
    rectangle frame; /* the smallest, with its axis the long way */
    column_box box;
    uint8_t *columns; /* 1 where it stands, by column of `box`; however thin it is, there is one */
} footprint;

/* `rings` must outlive it, and the first must have a point. */
footprint footprint_trace(const polyline *rings, size_t count);
/* Takes `columns`, of which one must be set. Its edges run straight along their steps. `memory` gets its
 * rings, to be freed with g_free. */
footprint footprint_around(column_box box, uint8_t *columns, GPtrArray *memory);
void footprint_clear(footprint *shape);

static inline bool footprint_has(const footprint *shape, column_pos at)
{
    return box_contains(shape->box, at) && shape->columns[box_index(shape->box, at)];
}

/* Whether it has the column or one of the eight around it. */
bool footprint_adjoins(const footprint *shape, column_pos at);

static inline const building_edge *footprint_edge(const footprint *shape, size_t index)
{
    return &g_array_index(shape->edges, building_edge, index);
}

rectangle footprint_frame_along(const footprint *shape, heading axis);

/* The centre of gravity if that is inside, and else a point just within the longest edge. */
map_point inner_point(const polyline *rings, size_t count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(footprint, footprint_clear)
