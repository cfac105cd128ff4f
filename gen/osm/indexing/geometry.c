#include "gen/osm/indexing/geometry.h"

void geometry_free(geos_context geos, GEOSGeometry *shape)
{
    if (shape)
        GEOSGeom_destroy_r(geos, shape);
}

static GEOSCoordSequence *sequence_of(geos_context geos, polyline line)
{
    return GEOSCoordSeq_copyFromBuffer_r(geos, (const void *)line.points, (unsigned)line.count, 0, 0);
}

GEOSGeometry *geometry_line(geos_context geos, polyline line)
{
    return GEOSGeom_createLineString_r(geos, sequence_of(geos, line));
}

GEOSGeometry *geometry_ring(geos_context geos, polyline ring)
{
    return GEOSGeom_createLinearRing_r(geos, sequence_of(geos, ring));
}

GEOSGeometry *geometry_polygon(geos_context geos, polyline ring)
{
    GEOSGeometry *shell = geometry_ring(geos, ring);
    return shell ? GEOSGeom_createPolygon_r(geos, shell, NULL, 0) : NULL;
}

GEOSGeometry *geometry_mended(geos_context geos, GEOSGeometry *shape, bool *was_invalid)
{
    if (!shape || GEOSisValid_r(geos, shape) == 1)
        return shape;
    if (was_invalid)
        *was_invalid = true;
    GEOSMakeValidParams *method = GEOSMakeValidParams_create_r(geos);
    GEOSMakeValidParams_setMethod_r(geos, method, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(geos, method, 0);
    GEOSGeometry *mended = GEOSMakeValidWithParams_r(geos, shape, method);
    GEOSMakeValidParams_destroy_r(geos, method);
    geometry_free(geos, shape);
    return mended;
}

/* Shapes that only touch leave lines and points in a result, which no further operation accepts. */
static GEOSGeometry *polygons_only(geos_context geos, GEOSGeometry *shape)
{
    int type = shape ? GEOSGeomTypeId_r(geos, shape) : GEOS_POLYGON;
    if (type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON)
        return shape;
    g_autoptr(GPtrArray) polygons = g_ptr_array_new();
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, shape); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN_r(geos, shape, i);
        if (GEOSGeomTypeId_r(geos, part) == GEOS_POLYGON)
            g_ptr_array_add(polygons, GEOSGeom_clone_r(geos, part));
    }
    geometry_free(geos, shape);
    return geometry_collected(geos, polygons);
}

GEOSGeometry *geometry_combined(geos_context geos, geometry_operation *combine, GEOSGeometry *a,
                                GEOSGeometry *b)
{
    GEOSGeometry *result = a && b ? combine(geos, a, b) : NULL;
    geometry_free(geos, a);
    geometry_free(geos, b);
    return polygons_only(geos, result);
}

GEOSGeometry *geometry_collected(geos_context geos, GPtrArray *polygons)
{
    GEOSGeometry *all =
        GEOSGeom_createCollection_r(geos, GEOS_MULTIPOLYGON, (GEOSGeometry **)polygons->pdata, polygons->len);
    g_ptr_array_set_size(polygons, 0);
    return all;
}

double geometry_area(geos_context geos, const GEOSGeometry *shape)
{
    double area = 0;
    return shape && GEOSArea_r(geos, shape, &area) ? area : 0;
}

static bool take_point(geos_context geos, GEOSGeometry *point, map_point *out)
{
    bool is_found = point && GEOSisEmpty_r(geos, point) == 0 && GEOSGeomGetX_r(geos, point, &out->x) == 1 &&
                    GEOSGeomGetY_r(geos, point, &out->z) == 1;
    geometry_free(geos, point);
    return is_found;
}

bool geometry_inner_point(geos_context geos, const GEOSGeometry *shape, map_point *out)
{
    return shape && take_point(geos, GEOSPointOnSurface_r(geos, shape), out);
}

bool geometry_centroid(geos_context geos, const GEOSGeometry *shape, map_point *out)
{
    return shape && take_point(geos, GEOSGetCentroid_r(geos, shape), out);
}

bool geometry_holds(geos_context geos, const GEOSPreparedGeometry *shape, map_point point)
{
    GEOSGeometry *probe = GEOSGeom_createPointFromXY_r(geos, point.x, point.z);
    bool is_inside = GEOSPreparedIntersects_r(geos, shape, probe) == 1;
    geometry_free(geos, probe);
    return is_inside;
}

static void clear_polyline(void *line)
{
    g_free((void *)((polyline *)line)->points);
}

GArray *polylines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(polyline));
    g_array_set_clear_func(lines, clear_polyline);
    return lines;
}

static void add_ring(geos_context geos, GArray *rings, const GEOSGeometry *ring, bool is_hole)
{
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(geos, ring);
    unsigned count = 0;
    char is_anticlockwise = 0;
    GEOSCoordSeq_getSize_r(geos, sequence, &count);
    GEOSCoordSeq_isCCW_r(geos, sequence, &is_anticlockwise);
    map_point *points = g_new(map_point, count);
    GEOSCoordSeq_copyToBuffer_r(geos, sequence, (void *)points, 0, 0);
    /* z points south, so GEOS sees the map from below. */
    for (unsigned i = 0; is_anticlockwise != is_hole && i < count / 2; i++) {
        map_point first = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = first;
    }
    polyline line = {points, count, is_hole};
    g_array_append_val(rings, line);
}

GArray *geometry_rings(geos_context geos, const GEOSGeometry *shape)
{
    GArray *rings = polylines_new();
    for (int i = 0; shape && i < GEOSGetNumGeometries_r(geos, shape); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN_r(geos, shape, i);
        if (GEOSGeomTypeId_r(geos, part) != GEOS_POLYGON || GEOSisEmpty_r(geos, part))
            continue;
        add_ring(geos, rings, GEOSGetExteriorRing_r(geos, part), false);
        for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos, part); hole++)
            add_ring(geos, rings, GEOSGetInteriorRingN_r(geos, part, hole), true);
    }
    return rings;
}
