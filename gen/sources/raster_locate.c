/* Where on Earth a raster lies. */
#include <cpl_conv.h>
#include <math.h>

#include "gen/geo/sphere.h"
#include "gen/sources/crs.h"
#include "gen/sources/raster.h"

#define WEB_MERCATOR_HALF_SIDE 20037508.342789244

OGRCoordinateTransformationH raster_transform(const raster *file, bool from_lon_lat)
{
    g_auto(OGRSpatialReferenceH) lon_lat = gdal_crs("EPSG:4326");
    g_auto(OGRSpatialReferenceH) own = gdal_crs(file->crs);
    return from_lon_lat ? OCTNewCoordinateTransformation(lon_lat, own)
                        : OCTNewCoordinateTransformation(own, lon_lat);
}

/* A web map's tile is placed by its path alone: ZOOM/X/Y.png. */
static bool place_as_web_tile(raster *file)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("/(\\d{1,2})/(\\d+)/(\\d+)(?:@2x)?\\.\\w+$", file->path, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 4)
        return false;
    double tiles = exp2(g_ascii_strtod(parts[1], NULL)), side = 2 * WEB_MERCATOR_HALF_SIDE / tiles;
    double x = g_ascii_strtod(parts[2], NULL), y = g_ascii_strtod(parts[3], NULL);
    const double to_crs[6] = {
        x * side - WEB_MERCATOR_HALF_SIDE, side / file->size.width, 0, WEB_MERCATOR_HALF_SIDE - y * side, 0,
        -side / file->size.height};
    memcpy(file->to_crs, to_crs, sizeof to_crs);
    return x < tiles && y < tiles;
}

static bool has_latitude_axis(GDALDatasetH dataset)
{
    for (char **entry = GDALGetMetadata(dataset, NULL); entry && *entry; entry++) {
        if (g_str_has_suffix(*entry, "#units=degrees_north"))
            return true;
    }
    return false;
}

/* GDAL reads a .prj beside a grid, but not beside a picture. */
static OGRSpatialReferenceH crs_beside(const char *path)
{
    VSIStatBufL status;
    bool is_gzipped = g_str_has_prefix(path, "/vsigzip/");
    g_autofree char *plain = g_strdup(is_gzipped ? CPLResetExtension(path + strlen("/vsigzip/"), "") : path);
    if (is_gzipped)
        plain[strlen(plain) - 1] = '\0'; /* the dot before "gz" */
    for (const char *const *ending = (const char *const[]){"prj", "PRJ", NULL}; *ending; ending++) {
        const char *sidecar = CPLResetExtension(plain, *ending);
        if (VSIStatL(sidecar, &status) == 0)
            return gdal_crs(sidecar);
    }
    return NULL;
}

static OGRSpatialReferenceH stated_crs(raster *file, GDALDatasetH dataset)
{
    OGRSpatialReferenceH stated = GDALGetSpatialRef(dataset);
    if (!stated || OSRIsLocal(stated)) {
        if (!has_latitude_axis(dataset))
            return crs_beside(file->path);
        raster_note(file, "its latitudes and longitudes are on WGS 84");
        return gdal_crs("EPSG:4326");
    }
    OGRSpatialReferenceH crs = OSRClone(stated);
    const char *datum = OSRGetAttrValue(crs, "DATUM", 0);
    if (g_str_equal(GDALGetDescription(GDALGetDatasetDriver(dataset)), "USGSDEM") &&
        (!datum || g_ascii_strncasecmp(datum, "unknown", strlen("unknown")) == 0)) {
        raster_note(file, "the datum is NAD27, as in early USGS DEMs (--crs says otherwise)");
        OSRSetWellKnownGeogCS(crs, "NAD27");
    }
    return crs;
}

static void adopt_crs(raster *file, OGRSpatialReferenceH crs)
{
    file->vertical_unit_m = OSRIsCompound(crs) ? OSRGetTargetLinearUnits(crs, "VERT_CS", NULL) : 0;
    const char *name = OSRGetName(crs), *datum = OSRGetAttrValue(crs, "GEOGCS", 0);
    bool has_name = name && !g_str_equal(name, "unnamed") && !g_str_equal(name, "unknown");
    g_autofree char *described =
        has_name ? g_strdup(name) : g_strdup_printf("an unnamed CRS on %s", datum ? datum : "no datum");
    file->crs_name = g_intern_string(described);
    OSRStripVertical(crs);
    file->is_geographic = OSRIsGeographic(crs);
    file->crs_unit_m = file->is_geographic ? 0 : OSRGetLinearUnits(crs, NULL);
    char *text = NULL;
    OSRExportToWktEx(crs, &text, (const char *const[]){"FORMAT=WKT2_2019", NULL});
    file->crs = g_intern_string(text);
    CPLFree(text);
}

/* Finding a transform takes milliseconds, and the files of a folder share theirs. */
static OGRCoordinateTransformationH transform_to_lon_lat(const raster *file)
{
    static _Thread_local const char *last_crs;
    static _Thread_local OGRCoordinateTransformationH last;
    if (file->crs != last_crs) {
        OCTDestroyCoordinateTransformation(last);
        last = raster_transform(file, false);
        last_crs = file->crs;
    }
    return last;
}

bool raster_place(const raster *file, double x, double y, lat_lon *out)
{
    OGRCoordinateTransformationH transform = transform_to_lon_lat(file);
    GDALApplyGeoTransform((double *)file->to_crs, x, y, &out->lon, &out->lat);
    bool ok = transform && OCTTransform(transform, 1, &out->lon, &out->lat, NULL) && fabs(out->lat) <= 90 &&
              fabs(out->lon) <= 360;
    out->lon = remainder(out->lon, 360);
    return ok;
}

static bool measure(raster *file, error *err)
{
    double x = file->size.width / 2.0, y = file->size.height / 2.0, inverse[6];
    lat_lon right, below;
    if (GDALInvGeoTransform(file->to_crs, inverse) && raster_place(file, x, y, &file->centre) &&
        raster_place(file, x + 1, y, &right) && raster_place(file, x, y + 1, &below))
        file->pixel_m =
            sqrt(metres_between_near(file->centre, right) * metres_between_near(file->centre, below));
    return file->pixel_m >= 1e-3 ||
           error_set(
               err,
               "its corner (%.10g, %.10g) and pixel size make no sense in %s: give the right CRS with --crs",
               file->to_crs[0], file->to_crs[3], file->crs_name);
}

bool raster_locate(raster *file, GDALDatasetH dataset, error *err)
{
    const char *given = file->setting->crs;
    if (GDALGetGeoTransform(dataset, file->to_crs) != CE_None) {
        if (GDALGetGCPCount(dataset) > 0)
            return error_set(err, "it is placed only by control points: rectify it first, as with gdalwarp");
        if (!place_as_web_tile(file))
            return error_set(err,
                             "it does not say where it lies: put its world file (.tfw, .pgw, .wld) beside "
                             "it and give its CRS with --crs, or georeference it in a GIS");
        raster_note(file, "it is a web map tile, placed by its path");
        given = given ? given : "EPSG:3857";
    }
    g_auto(OGRSpatialReferenceH) crs = given ? gdal_crs(given) : stated_crs(file, dataset);
    if (!crs && given)
        return error_set(err, "--crs %s is not a known coordinate system; give one such as EPSG:4326", given);
    if (!crs) {
        bool may_be_degrees = fabs(file->to_crs[0]) <= 360 && fabs(file->to_crs[3]) <= 91;
        return error_set(
            err, "it does not state its coordinate system (CRS): give it after the file, as in --crs %s",
            may_be_degrees ? "EPSG:4326 for degrees" : "EPSG:32632 for UTM zone 32N");
    }
    adopt_crs(file, crs);
    return measure(file, err);
}
