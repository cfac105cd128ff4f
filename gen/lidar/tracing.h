/* The buildings and bridges of a survey, as a GeoJSON file whose properties are OpenStreetMap's tags. */
#pragma once
#include <ogr_api.h>
#include <ogr_srs_api.h>
#include <stdio.h>

#include "gen/lidar/scene.h"

/* A building that crosses the edge of its window's own square is kept whole up to this many cells across. */
enum { WHOLE_CELLS = 96 };

typedef struct {
    FILE *out; /* the features are written into its list */
    size_t features, buildings, bridges;
    lattice cells;
    OGRCoordinateTransformationH to_lon_lat;
} tracing;

void trace_buildings(tracing *into, const scene *view, column_box own);
void trace_bridges(tracing *into, const scene *view, column_box own);

/* Takes over a geometry that counts in cells of the lattice. `tags` are members of a JSON object. */
bool tracing_write(tracing *into, OGRGeometryH shape, const char *tags);
