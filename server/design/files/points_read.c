#include <gdal.h>

#include "gen/sources/crs.h"
#include "gen/sources/offline.h"
#include "gen/sources/unpacking.h"
#include "server/design/files/point_rows.h"

bool path_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && g_ascii_strcasecmp(path + length - tail, ending) == 0;
}

bool name_of_file(const char *path, char out[DESIGN_NAME_SIZE], error *err)
{
    g_autofree char *base = g_path_get_basename(path);
    char *dot = strrchr(base, '.');
    if (dot && dot != base)
        *dot = '\0';
    g_autofree char *valid = g_utf8_make_valid(base, -1);
    char *end = valid + MIN(strlen(valid), DESIGN_NAME_SIZE - 16);
    while ((*end & 0xc0) == 0x80)
        end--;
    *end = '\0';
    return design_name_of(valid, out, err);
}

static bool use_crs(point_reader *points, OGRSpatialReferenceH crs, error *err)
{
    OCTDestroyCoordinateTransformation(points->to_degrees);
    points->to_degrees = crs ? gdal_to_degrees(crs) : NULL;
    return !crs || points->to_degrees ||
           error_set(err, "its CRS has no known place on Earth; save it in WGS 84");
}

static bool use_given_crs(point_reader *points, error *err)
{
    const char *typed = points->options.crs;
    g_auto(OGRSpatialReferenceH) crs = gdal_crs(typed);
    return crs ? use_crs(points, crs, err)
               : error_set(err, "--crs: \"%s\" is not a known coordinate system", typed);
}

/* GDAL writes a list as "(2:a,b)". */
static char *text_of_field(OGRFeatureH item, int field)
{
    char *text = g_strstrip(g_strdup(OGR_F_GetFieldAsString(item, field)));
    OGRFieldType type = OGR_Fld_GetType(OGR_F_GetFieldDefnRef(item, field));
    bool is_list =
        type == OFTIntegerList || type == OFTInteger64List || type == OFTStringList || type == OFTRealList;
    if (is_list && strchr(text, ':'))
        memset(text, ' ', strcspn(text, ":") + 1);
    return is_list || g_str_equal(text, "[ ]") ? g_strstrip(g_strdelimit(text, ")[]", ' ')) : text;
}

static bool add_feature(point_reader *points, OGRFeatureH item, int number, error *err)
{
    g_autofree char *origin = g_strdup_printf("feature %d", number);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    point_row row = {.origin = origin, .geometry = OGR_F_GetGeometryRef(item)};
    for (int field = 0; field < OGR_F_GetFieldCount(item); field++) {
        point_column column = point_column_named(OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(item, field)));
        if (column == COLUMN_COUNT || !OGR_F_IsFieldSetAndNotNull(item, field))
            continue;
        char *text = text_of_field(item, field);
        g_ptr_array_add(texts, text);
        row.cells[column] = *text ? text : row.cells[column];
    }
    /* A GeoJSON feature's own id, or a GeoPackage's. */
    g_autofree char *own_id = g_strdup_printf("%lld", OGR_F_GetFID(item));
    bool has_links = OGR_F_GetFieldIndex(item, "links") >= 0 && OGR_F_GetFieldIndex(item, "id") < 0;
    row.cells[COLUMN_ID] = has_links ? own_id : row.cells[COLUMN_ID];
    return point_reader_add(points, &row, err);
}

static bool read_layer(point_reader *points, OGRLayerH sheet, int *number, error *err)
{
    bool ok = points->options.crs || use_crs(points, OGR_L_GetSpatialRef(sheet), err);
    while (ok) {
        CPLErrorReset();
        OGRFeatureH item = OGR_L_GetNextFeature(sheet);
        ok = CPLGetLastErrorType() < CE_Failure || error_set(err, "it is damaged: %s", gdal_reason(""));
        if (!item)
            break;
        ok = ok && add_feature(points, item, ++*number, err);
        OGR_F_Destroy(item);
    }
    return ok;
}

static bool read_vectors(point_reader *points, const char *path, error *err)
{
    if (!unpacking_check(path, err))
        return false;
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_VECTOR, NULL, NULL, NULL);
    if (!dataset)
        return error_set(err,
                         "it is damaged, or neither CSV nor a vector file such as GeoJSON or a GeoPackage");
    bool ok = true;
    for (int i = 0, number = 0; ok && i < GDALDatasetGetLayerCount(dataset); i++)
        ok = read_layer(points, GDALDatasetGetLayer(dataset, i), &number, err);
    GDALClose(dataset);
    return ok;
}

typedef struct {
    point_reader *points;
    const char *path;
} file_request;

static bool read_file(void *context, error *err)
{
    const file_request *request = context;
    point_reader *points = request->points;
    const char *path = request->path;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(err, "there is no such file");
    bool is_table =
        path_has_ending(path, ".csv") || path_has_ending(path, ".tsv") || path_has_ending(path, ".txt");
    bool ok = (!points->options.crs || use_given_crs(points, err)) &&
              (is_table ? point_table_read : read_vectors)(points, path, err);
    OCTDestroyCoordinateTransformation(points->to_degrees);
    return ok && (points->count > 0 || error_set(err, "it holds no points"));
}

static void append_all(json_object *to, json_object *from)
{
    for (size_t i = 0; i < json_object_array_length(from); i++)
        json_object_array_add(to, json_object_get(json_object_array_get_idx(from, i)));
}

json_object *points_read(const char *path, point_reading_options options, error *err)
{
    g_autoptr(json_object) added = json_object_new_array(), links = json_object_new_array();
    g_autoptr(GHashTable) designs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          path_ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    point_reader points = {options, .orders = added, .links = links, .designs = designs,
                           .path_ends = path_ends};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!(options.design ? design_name_of(options.design, points.usual_design, err)
                         : name_of_file(path, points.usual_design, err)) ||
        !offline_call(read_file, &(file_request){&points, absolute}, err))
        return NULL;
    if (g_hash_table_size(designs) > DESIGN_MOST_DESIGNS) {
        error_set(err, "a world holds at most %d designs", DESIGN_MOST_DESIGNS);
        return NULL;
    }
    json_object *orders = json_object_new_array();
    g_autoptr(GList) names = g_hash_table_get_keys(designs);
    for (const GList *name = names; name && !options.keeps_points; name = name->next)
        json_add_text(order_append(orders, "clear"), "design", name->data);
    append_all(orders, added);
    append_all(orders, links);
    for (const GList *name = names; name; name = name->next)
        json_add_text(order_append(orders, "on"), "design", name->data);
    return orders;
}
