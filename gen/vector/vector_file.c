#include "gen/vector/vector_file.h"

#include <cpl_string.h>
#include <math.h>

#include "core/files.h"
#include "core/text.h"
#include "core/units.h"
#include "gen/sources/crs.h"
#include "gen/sources/offline.h"
#include "gen/sources/unpacking.h"
#include "gen/vector/vector.h"

enum { MOST_FILES = 100000 };

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(GDALDatasetH, GDALClose, NULL)

typedef struct {
    const char *path;
    const source_setting *setting;
    layer_visitor *visit;
    void *context;
    GString *others; /* the names of the layers that were passed over */
    size_t visited;
} visiting;

static GDALDatasetH open_dataset(const char *path)
{
    /* With an @, a driver that lacks the option does not complain. */
    static const char *const options[] = {"@WRITE_GFS=NO",
                                          "@DOWNLOAD_SCHEMA=NO",
                                          "@X_POSSIBLE_NAMES=lon,long,lng,longitude,x,easting",
                                          "@Y_POSSIBLE_NAMES=lat,latitude,y,northing",
                                          "@GEOM_POSSIBLE_NAMES=the_geom,geom,geometry,wkt",
                                          NULL};
    CPLErrorReset();
    return GDALOpenEx(path, GDAL_OF_VECTOR | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, NULL, options, NULL);
}

static bool visit_layer(visiting *walk, const vector_layer *layer, error *err)
{
    const source_setting *setting = walk->setting;
    if (OGR_L_GetGeomType(layer->handle) == wkbNone)
        return true;
    if (setting->layer && g_ascii_strcasecmp(setting->layer, layer->name) != 0) {
        g_string_append_printf(walk->others, "%s%s", walk->others->len ? ", " : "", layer->name);
        return true;
    }
    walk->visited++;
    bool ok = !setting->where || OGR_L_SetAttributeFilter(layer->handle, setting->where) == OGRERR_NONE ||
              error_set(err, "where: %s", gdal_reason("it is not a condition such as status = 'built'"));
    return (ok && walk->visit(walk->context, layer, err)) || error_prefix(err, "layer %s", layer->name);
}

static bool visit_file(visiting *walk, const char *path, bool may_be_other, error *err)
{
    g_auto(GDALDatasetH) dataset = open_dataset(path);
    if (!dataset)
        return may_be_other ||
               error_set(err, "it cannot be read as a vector file: %s", gdal_reason("the format is unknown"));
    if (g_str_equal(GDALGetDescription(GDALGetDatasetDriver(dataset)), "OSM"))
        return error_set(err, "it is OpenStreetMap data: give it with --osm");
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH handle = GDALDatasetGetLayer(dataset, i);
        if (!handle)
            return error_set(err, "%s", gdal_reason("a layer is damaged"));
        if (!visit_layer(walk, &(vector_layer){handle, OGR_L_GetName(handle), path}, err))
            return false;
    }
    return true;
}

/* Downloads come with sidecars and documents, and some of those are JSON or tables. */
static bool visit_folder(visiting *walk, const char *folder, error *err)
{
    char **names = VSIReadDirRecursive(folder);
    int count = CSLCount(names);
    bool ok = count <= MOST_FILES || error_set(err, "it holds more than %d files", MOST_FILES);
    if (count > 0)
        qsort(names, (size_t)count, sizeof *names, path_compare);
    for (int i = 0; ok && i < count; i++) {
        if (!text_matches("\\.(shp|gpkg|geojson[ls]?|json|fgb|gml|kml|kmz|tab|mif|sqlite|csv|dxf|gpx|gdb/)$",
                          names[i]) ||
            text_matches("(^|/)(\\.|__MACOSX/)", names[i]))
            continue;
        g_autofree char *path = g_canonicalize_filename(names[i], "/");
        g_autofree char *whole = g_strconcat(folder, path, NULL);
        ok = (unpacking_check(whole, err) &&
              visit_file(walk, whole, text_matches("\\.(json|csv)$", whole), err)) ||
             error_prefix(err, "%s", names[i]);
    }
    CSLDestroy(names);
    return ok;
}

static bool visit_path(void *context, error *err)
{
    visiting *walk = context;
    bool is_zip = text_matches("\\.zip$", walk->path);
    const char *prefix = is_zip ? "/vsizip/" : text_matches("\\.gz$", walk->path) ? "/vsigzip/" : "";
    g_autofree char *path = g_strconcat(prefix, walk->path, NULL);
    bool is_folder = is_zip || (g_file_test(path, G_FILE_TEST_IS_DIR) && !text_matches("\\.gdb$", path));
    if (!unpacking_check(walk->path, err) ||
        !(is_folder ? visit_folder(walk, path, err) : visit_file(walk, path, false, err)))
        return false;
    if (walk->visited == 0 && walk->others->len > 0)
        return error_set(err, "it has no layer \"%s\", but %s", walk->setting->layer, walk->others->str);
    return walk->visited > 0 || error_set(err, "it holds no layer with points, lines or polygons%s",
                                          is_zip ? ", or is not a whole zip archive" : "");
}

bool vector_layers_visit(const char *path, const source_setting *setting, layer_visitor *visit, void *context,
                         error *err)
{
    g_autoptr(GString) others = g_string_new(NULL);
    return offline_call(visit_path, &(visiting){path, setting, visit, context, others, 0}, err);
}

static bool starts_as_geojson(const char *path)
{
    char head[4096] = "";
    FILE *in = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!in)
        return false;
    head[fread(head, 1, sizeof head - 1, in)] = '\0';
    fclose(in);
    return strstr(head, "\"FeatureCollection\"") != NULL;
}

bool vector_is_at(const char *path)
{
    static const char *const ending = "\\.(shp|gpkg|geojson[ls]?(\\.gz)?|fgb|tab|mif|sqlite|dxf|gpx|gdb/?)$";
    bool is_zip = text_matches("\\.zip$", path);
    if (text_matches(ending, path))
        return true;
    if (!is_zip && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return text_matches("\\.csv$", path) || (text_matches("\\.json$", path) && starts_as_geojson(path));
    gdal_start();
    g_autofree char *folder = g_strconcat(is_zip ? "/vsizip/" : "", path, NULL);
    char **names = VSIReadDirRecursive(folder);
    bool found = false;
    for (char **name = names; name && *name && !found; name++)
        found = text_matches(ending, *name);
    CSLDestroy(names);
    return found;
}

bool vector_next(const vector_layer *layer, OGRFeatureH *out, error *err)
{
    CPLErrorReset();
    *out = OGR_L_GetNextFeature(layer->handle);
    return CPLGetLastErrorType() < CE_Failure ||
           error_set(err, "the file is cut short or damaged (%s)", gdal_reason(""));
}

/* Of the first feature that has a place; 0,0 if none has. */
static OGREnvelope first_place(const vector_layer *layer)
{
    OGREnvelope box = {0};
    OGR_L_ResetReading(layer->handle);
    while (box.MinX == 0 && box.MinY == 0) {
        g_auto(OGRFeatureH) item = OGR_L_GetNextFeature(layer->handle);
        if (!item)
            break;
        if (OGR_F_GetGeometryRef(item))
            OGR_G_GetEnvelope(OGR_F_GetGeometryRef(item), &box);
    }
    OGR_L_ResetReading(layer->handle);
    return box;
}

static OGRSpatialReferenceH stated_crs(const vector_layer *layer)
{
    OGRSpatialReferenceH stated = OGR_L_GetSpatialRef(layer->handle);
    const char *name = stated ? OSRGetName(stated) : NULL;
    return !stated || OSRIsLocal(stated) || (name && text_matches("^undefined", name)) ? NULL
                                                                                       : OSRClone(stated);
}

bool layer_crs_find(const vector_layer *layer, const char *given, layer_crs *out, error *err)
{
    *out = (layer_crs){0};
    g_auto(OGRSpatialReferenceH) lon_lat = gdal_crs("EPSG:4326");
    g_auto(OGRSpatialReferenceH) crs = given ? gdal_crs(given) : stated_crs(layer);
    if (given && !crs)
        return error_set(err, "--crs %s is not a known coordinate system; give one such as EPSG:4326", given);
    OGREnvelope first = first_place(layer);
    bool may_be_degrees = fabs(first.MinX) <= 180 && fabs(first.MinY) <= (crs ? 180 : 90);
    /* GeoJSON without a CRS claims degrees, whatever it holds. */
    if (!may_be_degrees && (!crs || OSRIsGeographic(crs)))
        return error_set(
            err,
            "its coordinates, such as %.10g, %.10g, are not longitude and latitude, and %s: give "
            "its coordinate system after the file, as in --crs EPSG:32632 for UTM zone 32N",
            first.MinX, first.MinY, given ? "--crs says that they are" : "it states no other CRS");
    out->is_assumed = !crs;
    crs = crs ? crs : OSRClone(lon_lat);
    g_strlcpy(out->name, OSRGetName(crs) ? OSRGetName(crs) : "an unnamed CRS", sizeof out->name);
    double unit_m = OSRIsCompound(crs)    ? OSRGetTargetLinearUnits(crs, "VERT_CS", NULL)
                    : OSRIsProjected(crs) ? OSRGetLinearUnits(crs, NULL)
                                          : 1;
    out->is_in_feet = unit_is_foot(unit_m);
    out->to_lon_lat = OCTNewCoordinateTransformation(crs, lon_lat);
    return out->to_lon_lat ||
           error_set(err, "%s cannot be related to the Earth: give the right one with --crs", out->name);
}

void layer_crs_clear(layer_crs *crs)
{
    OCTDestroyCoordinateTransformation(crs->to_lon_lat);
}
