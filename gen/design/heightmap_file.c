#include "gen/design/heightmap_file.h"

#include <cpl_string.h>
#include <math.h>

#include "gen/field/outline.h"
#include "gen/sources/offline.h"
#include "gen/sources/raster.h"

#define USUAL_HEIGHT_M 100

typedef struct {
    const char *path;
    heightmap_measures given;
    heightmap *made;
    GDALDatasetH dataset;
    double width_m, depth_m;
    double scale, offset; /* from stored values to metres; the offset is NaN for a plain picture */
} reading;

static double noted(GDALDatasetH dataset, const char *key)
{
    const char *text = GDALGetMetadataItem(dataset, key, NULL);
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

static bool measure_survey(reading *work, error *err)
{
    source_setting setting = {.role = ROLE_ELEVATION, .path = (char *)work->path};
    raster *file = raster_open(work->path, &setting, err);
    if (!file)
        return false;
    double width = file->size.width, height = file->size.height;
    const double edges[4][2] = {{0, height / 2}, {width, height / 2}, {width / 2, 0}, {width / 2, height}};
    g_autoptr(geo) frame = geo_new(
        &(world_settings){
            .origin_lat = file->centre.lat, .origin_lon = file->centre.lon, .scale = 1, .height = 384},
        err);
    map_point points[4];
    bool ok = frame != NULL;
    for (int i = 0; ok && i < 4; i++) {
        lat_lon place;
        ok = (raster_place(file, edges[i][0], edges[i][1], &place) && geo_to_map(frame, place, &points[i])) ||
             error_set(err, "it covers too much of the Earth");
    }
    if (ok) {
        work->width_m = point_distance(points[0], points[1]);
        work->depth_m = point_distance(points[2], points[3]);
        work->scale = file->value_scale;
        work->offset = file->value_offset;
    }
    raster_free(file);
    return ok;
}

/* From our own notes, from its place on Earth, or by custom. */
static bool measure(reading *work, GDALRasterBandH band, error *err)
{
    GDALDataType type = GDALGetRasterDataType(band);
    double white = type == GDT_Byte ? UINT8_MAX : UINT16_MAX, to_map[6];
    work->width_m = noted(work->dataset, "width_m");
    work->depth_m = noted(work->dataset, "depth_m");
    work->offset = noted(work->dataset, "lowest_m");
    work->scale = type == GDT_UInt16 ? (noted(work->dataset, "highest_m") - work->offset) / white : NAN;
    if (work->width_m > 0 && work->depth_m > 0 && isfinite(work->scale + work->width_m + work->depth_m))
        return true;
    if (GDALGetSpatialRef(work->dataset))
        return measure_survey(work, err);
    bool has_cells = GDALGetGeoTransform(work->dataset, to_map) == CE_None;
    work->width_m = GDALGetRasterXSize(work->dataset) * (has_cells ? hypot(to_map[1], to_map[4]) : 1);
    work->depth_m = GDALGetRasterYSize(work->dataset) * (has_cells ? hypot(to_map[2], to_map[5]) : 1);
    bool is_picture = type == GDT_Byte || type == GDT_UInt16;
    work->offset = is_picture ? NAN : 0;
    work->scale =
        !is_picture ? 1 : (isnan(work->given.height_m) ? USUAL_HEIGHT_M : work->given.height_m) / white;
    return true;
}

static bool read_values(GDALRasterBandH band, field_size size, float *values, error *err)
{
    GDALColorTableH palette = GDALGetRasterColorTable(band);
    GDALRasterIOExtraArg how;
    INIT_RASTERIO_EXTRA_ARG(how);
    how.eResampleAlg = palette ? GRIORA_NearestNeighbour : GRIORA_Average;
    if (GDALRasterIOEx(band, GF_Read, 0, 0, GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band),
                       values, size.width, size.height, GDT_Float32, 0, 0, &how) != CE_None)
        return error_set(err, "it is damaged: %s", gdal_reason("its pixels cannot be read"));
    int has_nodata;
    double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    for (size_t i = 0; i < field_count(size); i++) {
        const GDALColorEntry *colour = palette ? GDALGetColorEntry(palette, (int)values[i]) : NULL;
        bool is_gap = (has_nodata && values[i] == nodata) || !(fabsf(values[i]) < 1e9F);
        values[i] = is_gap ? NAN : colour ? (float)(colour->c1 + colour->c2 + colour->c3) / 3 : values[i];
    }
    field_fill(values, size);
    return !isnan(values[0]) || error_set(err, "it holds no heights");
}

static void find_range(const float *values, size_t count, float *lowest, float *highest)
{
    *lowest = *highest = values[0];
    for (size_t i = 1; i < count; i++) {
        *lowest = MIN(*lowest, values[i]);
        *highest = MAX(*highest, values[i]);
    }
}

static bool read_dataset(reading *work, error *err)
{
    GDALRasterBandH band = GDALGetRasterBand(work->dataset, 1);
    if (!measure(work, band, err))
        return false;
    field_size size = {GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
    double shrink = fmax(1, (double)MAX(size.width, size.height) / HEIGHTMAP_MOST_SIDE);
    size = (field_size){MAX((int)lround(size.width / shrink), 1), MAX((int)lround(size.height / shrink), 1)};
    double width_m = isnan(work->given.width_m) ? work->width_m : work->given.width_m;
    if (!(width_m >= 1 && work->depth_m > 0 && work->width_m > 0))
        return error_set(err, "its size in metres is not known; give one with --size");
    work->made = heightmap_new(size, width_m, work->depth_m * width_m / work->width_m);
    float *values = work->made->rises_m, lowest, highest;
    if (!read_values(band, size, values, err))
        return false;
    find_range(values, field_count(size), &lowest, &highest);
    work->made->lowest_m = work->offset + lowest * work->scale;
    if (!isnan(work->offset) && !isnan(work->given.height_m) && highest > lowest)
        work->scale = work->given.height_m / (highest - lowest);
    for (size_t i = 0; i < field_count(size); i++)
        values[i] = (float)((values[i] - lowest) * work->scale);
    heightmap_seal(work->made);
    return true;
}

static bool read_file(void *context, error *err)
{
    reading *work = context;
    if (!g_file_test(work->path, G_FILE_TEST_EXISTS))
        return error_set(err, "there is no such file");
    work->dataset = GDALOpenEx(work->path, GDAL_OF_RASTER, NULL, NULL, NULL);
    bool ok = work->dataset && GDALGetRasterCount(work->dataset) > 0
                  ? read_dataset(work, err)
                  : error_set(err, "it is damaged, or not a picture or raster such as a PNG or a GeoTIFF");
    if (work->dataset)
        GDALClose(work->dataset);
    return ok;
}

heightmap *heightmap_read(const char *path, heightmap_measures given, error *err)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    reading work = {.path = absolute, .given = given};
    if (offline_call(read_file, &work, err))
        return work.made;
    g_clear_pointer(&work.made, heightmap_release);
    error_prefix(err, "%s", path);
    return NULL;
}

static void place(GDALDatasetH dataset, const placed_heights *heights)
{
    projected_point first = geo_to_projected(heights->frame, heights->corner),
                    across = geo_to_projected(heights->frame, (map_point){heights->pixel_across, 0}),
                    down = geo_to_projected(heights->frame, (map_point){0, heights->pixel_down});
    GDALSetGeoTransform(
        dataset, (double[]){first.east, across.east, down.east, first.north, across.north, down.north});
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRImportFromProj4(crs, geo_projection(heights->frame));
    GDALSetSpatialRef(dataset, crs);
    OSRRelease(crs);

    const char *const keys[] = {"width_m", "depth_m", "lowest_m", "highest_m"};
    const double values[] = {geo_metres(heights->frame, heights->size.width * heights->pixel_across),
                             geo_metres(heights->frame, heights->size.height * heights->pixel_down),
                             heights->lowest_m, heights->highest_m};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        GDALSetMetadataItem(dataset, keys[i], CPLSPrintf("%.9g", values[i]), NULL);
}

static bool fill(GDALRasterBandH band, const placed_heights *heights, bool as_png)
{
    double step_m = (double)(heights->highest_m - heights->lowest_m) / UINT16_MAX;
    GDALSetRasterUnitType(band, "m");
    if (as_png) {
        GDALSetRasterScale(band, step_m > 0 ? step_m : 1);
        GDALSetRasterOffset(band, heights->lowest_m);
    }
    int width = heights->size.width;
    g_autofree double *row = g_new(double, width);
    for (int z = 0; z < heights->size.height; z++) {
        const float *elevations_m = heights->elevations_m + (size_t)z * width;
        for (int x = 0; x < width; x++)
            row[x] = !as_png      ? elevations_m[x]
                     : step_m > 0 ? (elevations_m[x] - heights->lowest_m) / step_m
                                  : 0;
        if (GDALRasterIO(band, GF_Write, 0, z, width, 1, row, width, 1, GDT_Float64, 0, 0) != CE_None)
            return false;
    }
    return true;
}

bool heights_write(const char *path, placed_heights *heights, bool as_png, error *err)
{
    static const char *const png[] = {"WRITE_METADATA_AS_TEXT=YES", NULL}, *const tiff[] = {
                                                                               "COMPRESS=DEFLATE",
                                                                               "PREDICTOR=3", "TILED=YES",
                                                                               NULL};
    gdal_start();
    CPLErrorReset();
    find_range(heights->elevations_m, field_count(heights->size), &heights->lowest_m, &heights->highest_m);
    GDALDatasetH draft = GDALCreate(GDALGetDriverByName("MEM"), "", heights->size.width, heights->size.height,
                                    1, as_png ? GDT_UInt16 : GDT_Float32, NULL);
    GDALDatasetH written = NULL;
    if (draft && fill(GDALGetRasterBand(draft, 1), heights, as_png)) {
        place(draft, heights);
        written = GDALCreateCopy(GDALGetDriverByName(as_png ? "PNG" : "GTiff"), path, draft, FALSE,
                                 (char **)(as_png ? png : tiff), NULL, NULL);
    }
    if (written)
        GDALClose(written);
    if (draft)
        GDALClose(draft);
    return (written && CPLGetLastErrorType() < CE_Failure) ||
           error_set(err, "cannot write %s: %s", path, gdal_reason("unknown error"));
}
