/* The nearest of many segments, for every cell of a grid. */
#pragma once
#include "gen/field/outline.h"

typedef struct {
    map_point from, to;
} segment;

typedef struct {
    int32_t index; /* of the segment; -1 when none is within reach */
    float share;   /* of the way along it */
    float offset;  /* the distance in blocks; negative on the segment's right */
} nearest_segment;

enum { ROUGH_CELLS = 16 };

typedef struct {
    const GArray *segments; /* none of zero length */
    double reach;
    bool is_rough; /* squares of up to ROUGH_CELLS that no segment comes near share their centre's answer */
} segment_search;

/* The same in every grid that is given all segments within reach of its cells, or of those squares.
 * The caller frees the result. */
nearest_segment *segments_nearest(segment_search search, grid cells);
/* The same answers, for boxes of cells counted from the grid's corner. Each cell is in one box. */
typedef void nearest_visitor(column_box cells, nearest_segment found, void *context);
void segments_visit_nearest(segment_search search, grid cells, nearest_visitor *visit, void *context);

/* Appends those that touch the area and have a length. */
void segments_add(GArray *segments, const polyline *line, column_box area);
bool segment_touches(segment piece, column_box area);
