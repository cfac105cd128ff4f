/* Between polylines and GEOS, for the one thread that builds an index. NULL is a shape that GEOS could not
 * make: every function here accepts it, and hands it on. */
#pragma once
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "gen/osm/feature.h"

typedef GEOSContextHandle_t geos_context;

void geometry_free(geos_context geos, GEOSGeometry *shape);
GEOSGeometry *geometry_line(geos_context geos, polyline line);
GEOSGeometry *geometry_ring(geos_context geos, polyline ring);
/* May be invalid. */
GEOSGeometry *geometry_polygon(geos_context geos, polyline ring);

/* These three take over the shapes that they are given. */
GEOSGeometry *geometry_mended(geos_context geos, GEOSGeometry *shape, bool *was_invalid);
typedef GEOSGeometry *geometry_operation(geos_context geos, const GEOSGeometry *a, const GEOSGeometry *b);
GEOSGeometry *geometry_combined(geos_context geos, geometry_operation *combine, GEOSGeometry *a,
                                GEOSGeometry *b);
/* Of GEOSGeometry *, which is left empty. */
GEOSGeometry *geometry_collected(geos_context geos, GPtrArray *polygons);

double geometry_area(geos_context geos, const GEOSGeometry *shape);
bool geometry_inner_point(geos_context geos, const GEOSGeometry *shape, map_point *out);
bool geometry_centroid(geos_context geos, const GEOSGeometry *shape, map_point *out);
bool geometry_holds(geos_context geos, const GEOSPreparedGeometry *shape, map_point point);

/* Of polyline, owning their points. */
GArray *polylines_new(void);
/* The rings of its polygons, as a `feature` has them. */
GArray *geometry_rings(geos_context geos, const GEOSGeometry *shape);
