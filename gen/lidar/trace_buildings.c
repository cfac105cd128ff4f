#include <cpl_conv.h>
#include <gdal_alg.h>

#include "gen/lidar/tracing.h"

#define STRAIGHT_WITHIN_CELLS 0.8
#define SMALLEST_CELLS 4

static void project(const tracing *into, OGRGeometryH line)
{
    for (int i = 0; i < OGR_G_GetPointCount(line); i++) {
        double x = OGR_G_GetX(line, i) * into->cells.width, y = -OGR_G_GetY(line, i) * into->cells.height;
        OCTTransform(into->to_lon_lat, 1, &x, &y, NULL);
        OGR_G_SetPoint_2D(line, i, x, y);
    }
}

bool tracing_write(tracing *into, OGRGeometryH shape, const char *tags)
{
    if (OGR_G_GetGeometryCount(shape) == 0)
        project(into, shape);
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++)
        project(into, OGR_G_GetGeometryRef(shape, i));
    char *text = OGR_G_ExportToJsonEx(shape, (char *[]){"COORDINATE_PRECISION=7", NULL});
    bool ok = text != NULL;
    if (ok)
        (void)fprintf(into->out, "%s{\"type\":\"Feature\",\"properties\":{%s},\"geometry\":%s}\n",
                      into->features++ > 0 ? "," : "", tags, text);
    CPLFree(text);
    OGR_G_DestroyGeometry(shape);
    return ok;
}

/* Through the middles of its steps, which lie nearer to the true wall than their corners do. */
static OGRGeometryH without_steps(OGRGeometryH ring)
{
    OGRGeometryH out = OGR_G_CreateGeometry(wkbLinearRing);
    for (int i = 0; i + 1 < OGR_G_GetPointCount(ring); i++) {
        double x = OGR_G_GetX(ring, i), y = OGR_G_GetY(ring, i);
        double along_x = OGR_G_GetX(ring, i + 1) - x, along_y = OGR_G_GetY(ring, i + 1) - y;
        double share = 0.5 / hypot(along_x, along_y);
        OGR_G_AddPoint_2D(out, x + share * along_x, y + share * along_y);
        if (share < 0.5)
            OGR_G_AddPoint_2D(out, x + (1 - share) * along_x, y + (1 - share) * along_y);
    }
    OGR_G_CloseRings(out);
    return out;
}

static OGRGeometryH straightened(OGRGeometryH stepped)
{
    OGRGeometryH smooth = OGR_G_CreateGeometry(wkbPolygon);
    for (int i = 0; i < OGR_G_GetGeometryCount(stepped); i++)
        OGR_G_AddGeometryDirectly(smooth, without_steps(OGR_G_GetGeometryRef(stepped, i)));
    OGRGeometryH simple = OGR_G_SimplifyPreserveTopology(smooth, STRAIGHT_WITHIN_CELLS);
    OGR_G_DestroyGeometry(smooth);
    return simple;
}

static void write_building(tracing *into, OGRGeometryH shape)
{
    if (OGR_G_GetGeometryType(shape) == wkbPolygon && OGR_G_Area(shape) >= SMALLEST_CELLS)
        into->buildings += tracing_write(into, OGR_G_Clone(shape), "\"building\":\"yes\"");
}

static void write_part_within(tracing *into, OGRGeometryH shape, column_box own)
{
    OGRGeometryH square = OGR_G_CreateGeometry(wkbPolygon), ring = OGR_G_CreateGeometry(wkbLinearRing);
    for (int corner = 0; corner <= 4; corner++)
        OGR_G_AddPoint_2D(ring, corner & 2 ? own.max.x + 1 : own.min.x,
                          (corner + 1) & 2 ? own.max.z + 1 : own.min.z);
    OGR_G_AddGeometryDirectly(square, ring);
    OGRGeometryH parts = OGR_G_Intersection(shape, square);
    bool is_one = parts && OGR_G_GetGeometryType(parts) == wkbPolygon;
    for (int i = 0; parts && i < (is_one ? 1 : OGR_G_GetGeometryCount(parts)); i++)
        write_building(into, is_one ? parts : OGR_G_GetGeometryRef(parts, i));
    OGR_G_DestroyGeometry(parts);
    OGR_G_DestroyGeometry(square);
}

static void take_outline(tracing *into, OGRGeometryH stepped, column_box own)
{
    OGREnvelope edges;
    OGR_G_GetEnvelope(stepped, &edges);
    column_box box = {{(int32_t)edges.MinX, (int32_t)edges.MinY},
                      {(int32_t)edges.MaxX - 1, (int32_t)edges.MaxY - 1}};
    bool is_whole = MAX(box_width(box), box_depth(box)) <= WHOLE_CELLS ||
                    (box_contains(own, box.min) && box_contains(own, box.max));
    if (is_whole ? !box_contains(own, box.min) : !boxes_overlap(own, box))
        return;
    OGRGeometryH shape = straightened(stepped);
    if (shape && is_whole)
        write_building(into, shape);
    else if (shape)
        write_part_within(into, shape, own);
    OGR_G_DestroyGeometry(shape);
}

void trace_buildings(tracing *into, const scene *view, column_box own)
{
    if (!memchr(view->built, 1, view->count))
        return;
    field_size size = view->size;
    GDALDatasetH mask =
        GDALCreate(GDALGetDriverByName("MEM"), "", size.width, size.height, 1, GDT_Byte, NULL);
    GDALDatasetH shapes = GDALCreate(GDALGetDriverByName("Memory"), "", 0, 0, 0, GDT_Unknown, NULL);
    GDALRasterBandH band = GDALGetRasterBand(mask, 1);
    OGRLayerH layer = GDALDatasetCreateLayer(shapes, "", NULL, wkbPolygon, NULL);
    GDALSetGeoTransform(mask, (double[]){view->area.min.x, 1, 0, view->area.min.z, 0, 1});
    if (GDALRasterIO(band, GF_Write, 0, 0, size.width, size.height, view->built, size.width, size.height,
                     GDT_Byte, 0, 0) == CE_None)
        GDALPolygonize(band, band, layer, -1, NULL, NULL, NULL);
    OGR_L_ResetReading(layer);
    for (OGRFeatureH next; (next = OGR_L_GetNextFeature(layer)); OGR_F_Destroy(next))
        take_outline(into, OGR_F_GetGeometryRef(next), own);
    GDALClose(shapes);
    GDALClose(mask);
}
