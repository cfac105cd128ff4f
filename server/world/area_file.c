/* The chunks that the shapes of a vector file, or a polygon, touch. */
#include <cpl_string.h>
#include <gdal.h>
#include <gdal_alg.h>
#include <math.h>

#include "core/text.h"
#include "gen/sources/crs.h"
#include "gen/sources/offline.h"
#include "gen/sources/unpacking.h"
#include "server/world/area.h"
#include "server/world/keys.h"

enum { MOST_REGIONS = 1 << 20 }; /* in the shapes' bounding box: about 275,000 km² at scale 1 */

typedef struct {
    const char *path;
    const geo *frame;
    column_box border;
    GPtrArray *shapes; /* in chunks */
    OGREnvelope extent;
    bool lacks_crs;
    GHashTable *masks;
} area_reading;

static bool project_vertices(OGRGeometryH shape, const geo *frame)
{
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++) {
        if (!project_vertices(OGR_G_GetGeometryRef(shape, i), frame))
            return false;
    }
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(shape));
    for (int i = 0; (type == wkbPoint || type == wkbLineString) && i < OGR_G_GetPointCount(shape); i++) {
        lat_lon place = {OGR_G_GetY(shape, i), OGR_G_GetX(shape, i)};
        map_point point;
        if (!geo_to_map(frame, place, &point))
            return false;
        OGR_G_SetPoint_2D(shape, i, point.x / CHUNK_SIZE, point.z / CHUNK_SIZE);
    }
    return true;
}

static bool is_in_degrees(OGRGeometryH shape)
{
    OGREnvelope box;
    OGR_G_GetEnvelope(shape, &box);
    return box.MinX >= -360 && box.MaxX <= 360 && box.MinY >= -90 && box.MaxY <= 90;
}

static void keep_shape(area_reading *reading, OGRGeometryH shape)
{
    OGREnvelope box, *all = &reading->extent;
    OGR_G_GetEnvelope(shape, &box);
    *all = (OGREnvelope){fmin(all->MinX, box.MinX), fmax(all->MaxX, box.MaxX), fmin(all->MinY, box.MinY),
                         fmax(all->MaxY, box.MaxY)};
    g_ptr_array_add(reading->shapes, shape);
}

/* Shapes too far away to project lie outside the world, and are left out. */
static void add_shape(area_reading *reading, OGRGeometryH original, OGRCoordinateTransformationH to_degrees)
{
    const double longest_edge = 0.01; /* degrees: a parallel is curved on the map */
    OGRGeometryH shape = OGR_G_GetLinearGeometry(original, 0, NULL);
    if (shape && wkbFlatten(OGR_G_GetGeometryType(shape)) == wkbLineString)
        shape = OGR_G_ForceToPolygon(shape); /* only if it is closed */
    bool is_placed =
        shape && (!to_degrees || OGR_G_Transform(shape, to_degrees) == OGRERR_NONE) && is_in_degrees(shape);
    if (is_placed)
        OGR_G_Segmentize(shape, longest_edge);
    if (!is_placed || !project_vertices(shape, reading->frame)) {
        OGR_G_DestroyGeometry(shape);
        return;
    }
    keep_shape(reading, shape);
}

/* GDAL's own result does not tell a file that is cut short from one that has ended. */
static bool next_feature(OGRLayerH layer, OGRFeatureH *out, error *err)
{
    CPLErrorReset();
    *out = OGR_L_GetNextFeature(layer);
    if (CPLGetLastErrorType() < CE_Failure)
        return true;
    OGR_F_Destroy(*out);
    return error_set(err, "it is damaged: %s", gdal_reason("a shape cannot be read"));
}

/* A layer without a CRS is taken for longitude and latitude: if it is not, it will miss the world. */
static bool read_layer(area_reading *reading, OGRLayerH layer, int *found, error *err)
{
    OGRSpatialReferenceH crs = OGR_L_GetSpatialRef(layer);
    OGRCoordinateTransformationH to_degrees = crs ? gdal_to_degrees(crs) : NULL;
    if (crs && !to_degrees)
        return error_set(err, "its CRS has no known place on Earth; save it in WGS 84");
    bool ok = true;
    for (OGRFeatureH feature; (ok = next_feature(layer, &feature, err)) && feature; OGR_F_Destroy(feature)) {
        OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
        if (!shape || OGR_G_IsEmpty(shape))
            continue;
        add_shape(reading, shape, to_degrees);
        reading->lacks_crs |= !crs;
        ++*found;
    }
    OCTDestroyCoordinateTransformation(to_degrees);
    return ok;
}

static GDALDatasetH open_vectors(const char *path)
{
    if (!text_matches("\\.zip$", path))
        return GDALOpenEx(path, GDAL_OF_VECTOR, NULL, NULL, NULL);
    /* A zipped folder has its files further down. */
    g_autofree char *root = g_strconcat("/vsizip/", path, NULL);
    GDALDatasetH dataset = GDALOpenEx(root, GDAL_OF_VECTOR, NULL, NULL, NULL);
    char **entries = dataset ? NULL : VSIReadDirRecursive(root);
    for (char **entry = entries; !dataset && entry && *entry; entry++) {
        g_autofree char *inner = g_build_filename(root, *entry, NULL);
        dataset = GDALOpenEx(inner, GDAL_OF_VECTOR, NULL, NULL, NULL);
    }
    CSLDestroy(entries);
    return dataset;
}

static bool read_shapes(area_reading *reading, error *err)
{
    if (!unpacking_check(reading->path, err))
        return false;
    GDALDatasetH dataset = open_vectors(reading->path);
    if (!dataset)
        return error_set(err,
                         "it is damaged, or not a vector file that GDAL reads, such as GeoJSON, KML, GPX, a "
                         "GeoPackage or a shapefile");
    bool ok = true;
    int found = 0;
    for (int i = 0; ok && i < GDALDatasetGetLayerCount(dataset); i++)
        ok = read_layer(reading, GDALDatasetGetLayer(dataset, i), &found, err);
    GDALClose(dataset);
    return ok && (found > 0 || error_set(err, "it holds no shapes"));
}

static void keep_masks(area_reading *reading, const uint8_t *touched, chunk_pos first, int width)
{
    for (int z = 0; z < REGION_CHUNKS; z++) {
        for (int x = 0; x < width; x++) {
            chunk_pos pos = {first.x + x, first.z + z};
            if (!touched[z * width + x] || !boxes_overlap(box_of_chunk(pos), reading->border))
                continue;
            void *key = xz_pointer(region_of_chunk(pos).x, region_of_chunk(pos).z);
            region_mask *mask = g_hash_table_lookup(reading->masks, key);
            if (!mask)
                g_hash_table_insert(reading->masks, key, mask = g_new0(region_mask, 1));
            mask->rows[z] |= 1U << (pos.x & (REGION_CHUNKS - 1));
        }
    }
}

/* One row of regions, a pixel to a chunk. */
static bool burn_row(area_reading *reading, chunk_pos first, int width, const double *ones, error *err)
{
    GDALDatasetH canvas = GDALCreate(GDALGetDriverByName("MEM"), "", width, REGION_CHUNKS, 1, GDT_Byte, NULL);
    GDALSetGeoTransform(canvas, (double[]){first.x, 1, 0, first.z, 0, 1});
    g_autofree uint8_t *touched = g_malloc_n((size_t)width, REGION_CHUNKS);
    bool ok = GDALRasterizeGeometries(canvas, 1, (int[]){1}, (int)reading->shapes->len,
                                      reading->shapes->pdata, NULL, NULL, ones,
                                      (char *[]){"ALL_TOUCHED=TRUE", NULL}, NULL, NULL) == CE_None &&
              GDALRasterIO(GDALGetRasterBand(canvas, 1), GF_Read, 0, 0, width, REGION_CHUNKS, touched, width,
                           REGION_CHUNKS, GDT_Byte, 0, 0) == CE_None;
    GDALClose(canvas);
    if (ok)
        keep_masks(reading, touched, first, width);
    return ok || error_set(err, "%s", gdal_reason("its shapes cannot be drawn"));
}

static int32_t column_within(double chunks, int32_t low, int32_t high)
{
    return (int32_t)floor(CLAMP(chunks * CHUNK_SIZE, low, high));
}

static bool burn_shapes(area_reading *reading, error *err)
{
    column_box edge = reading->border;
    OGREnvelope all = reading->extent;
    region_range range = regions_of_box((column_box){
        {column_within(all.MinX, edge.min.x, edge.max.x), column_within(all.MinY, edge.min.z, edge.max.z)},
        {column_within(all.MaxX, edge.min.x, edge.max.x), column_within(all.MaxY, edge.min.z, edge.max.z)}});
    int64_t across = range.max.x - range.min.x + 1;
    if (across * (range.max.z - range.min.z + 1) > MOST_REGIONS)
        return error_set(err, "its shapes span more than %d regions; split it into several files",
                         MOST_REGIONS);

    g_autofree double *ones = g_new(double, reading->shapes->len);
    for (guint i = 0; i < reading->shapes->len; i++)
        ones[i] = 1;
    bool ok = true;
    for (int32_t z = range.min.z; ok && z <= range.max.z; z++)
        ok = burn_row(reading, (chunk_pos){range.min.x * REGION_CHUNKS, z * REGION_CHUNKS},
                      (int)across * REGION_CHUNKS, ones, err);
    return ok;
}

static bool read_area(void *context, error *err)
{
    area_reading *reading = context;
    if (!g_file_test(reading->path, G_FILE_TEST_EXISTS))
        return error_set(err, "there is no such file");
    return read_shapes(reading, err) && (reading->shapes->len == 0 || burn_shapes(reading, err));
}

chunk_area *area_of_file(const char *path, const geo *frame, column_box border, error *err)
{
    gdal_start();
    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func(OGR_G_DestroyGeometry);
    area_reading reading = {path,
                            frame,
                            border,
                            shapes,
                            {INFINITY, -INFINITY, INFINITY, -INFINITY},
                            .masks = xz_table_new(g_free)};
    bool ok = offline_call(read_area, &reading, err);
    chunk_area *area = area_of_masks(reading.masks);
    if (ok && area)
        return area;
    if (ok && reading.lacks_crs)
        error_set(err, "it states no CRS, and as longitude and latitude it misses this world. Keep a "
                       "shapefile's .prj beside it, or give it one with `ogr2ogr -a_srs`");
    else if (ok)
        error_set(err, "its shapes lie outside the world's border");
    error_prefix(err, "%s", path);
    area_free(area);
    return NULL;
}

chunk_area *area_of_polygon(const map_point *ring, size_t count, column_box border, error *err)
{
    gdal_start();
    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func(OGR_G_DestroyGeometry);
    area_reading reading = {.border = border,
                            .shapes = shapes,
                            .extent = {INFINITY, -INFINITY, INFINITY, -INFINITY},
                            .masks = xz_table_new(g_free)};
    OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
    for (size_t i = 0; i < count; i++)
        OGR_G_AddPoint_2D(line, ring[i].x / CHUNK_SIZE, ring[i].z / CHUNK_SIZE);
    keep_shape(&reading, OGR_G_ForceToPolygon(line));
    bool ok = burn_shapes(&reading, err);
    g_autoptr(chunk_area) area = area_of_masks(reading.masks);
    if (ok && !area)
        error_set(err, "the area lies outside the world's border");
    return ok ? g_steal_pointer(&area) : NULL;
}
