#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>

#include "core/hash.h"
#include "core/log.h"
#include "core/text.h"
#include "gen/osm/feature.h"
#include "gen/sources/fingerprints.h"
#include "gen/vector/guess.h"
#include "gen/vector/mapping.h"
#include "gen/vector/vector.h"

enum { NUMBER_BITS = 48, DEEPEST_COLLECTION = 8, CURVE_STEP_DEGREES = 10 };

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRGeometryH, OGR_G_DestroyGeometry, NULL)

typedef struct {
    const source_setting *setting;
    const element_sink *sink;
    OGRCoordinateTransformationH to_lon_lat;
    GString *tags;
    GArray *nodes;
    size_t unplaced;
    bool is_stopped;
} reading;

static bool add_nodes(reading *in, OGRGeometryH line)
{
    int count = OGR_G_GetPointCount(line);
    g_autofree double *lons = g_new(double, 2 * (size_t)count + 1);
    double *lats = lons + count;
    OGR_G_GetPoints(line, lons, sizeof *lons, lats, sizeof *lats, NULL, 0);
    OCTTransform(in->to_lon_lat, count, lons, lats, NULL);
    for (int i = 0; i < count; i++) {
        if (!(fabs(lats[i]) <= 90 && fabs(lons[i]) <= 180))
            return false;
        way_node node = {0, {(int32_t)lrint(lats[i] * FIXED_DEGREE), (int32_t)lrint(lons[i] * FIXED_DEGREE)}};
        g_array_append_val(in->nodes, node);
    }
    return count > 0;
}

static bool add_rings(reading *in, OGRGeometryH polygon)
{
    static const way_node end = {0, {FIXED_UNKNOWN, FIXED_UNKNOWN}};
    OGR_G_CloseRings(polygon);
    for (int i = 0; i < OGR_G_GetGeometryCount(polygon); i++) {
        if (!add_nodes(in, OGR_G_GetGeometryRef(polygon, i)))
            return false;
        g_array_append_val(in->nodes, end);
    }
    return true;
}

/* Rows are numbered anew in each edition of a file, so the number comes from what and where the thing is. */
static int64_t number_of(const reading *in)
{
    uint64_t hash =
        hash_bytes(hash_text(0, in->tags->str), in->nodes->data, in->nodes->len * sizeof(way_node));
    return (int64_t)(hash >> (64 - NUMBER_BITS) | 1);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_COLLECTION
static void deliver(reading *in, OGRGeometryH geometry, int depth)
{
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    bool is_polygon = type == wkbPolygon || type == wkbTriangle;
    if (!is_polygon && type != wkbPoint && type != wkbLineString) {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry) && depth < DEEPEST_COLLECTION; i++)
            deliver(in, OGR_G_GetGeometryRef(geometry, i), depth + 1);
        return;
    }
    g_array_set_size(in->nodes, 0);
    if (in->is_stopped || OGR_G_IsEmpty(geometry))
        return;
    if (!(is_polygon ? add_rings(in, geometry) : add_nodes(in, geometry))) {
        in->unplaced++;
        return;
    }
    element item = {.type = OSM_LAYER,
                    .number = number_of(in),
                    .tags = in->tags->str,
                    .tags_size = in->tags->len,
                    .nodes = (const void *)in->nodes->data,
                    .node_count = in->nodes->len};
    in->is_stopped = !in->sink->take_element(in->sink->context, &item);
}

static const char *unit_of(const source_setting *setting, const layer_crs *crs)
{
    const char *given = setting->z_unit;
    return !given                                                      ? (crs->is_in_feet ? "ft" : "m")
           : text_matches("^(us[ _-]?)?f(oo|ee)?t([ _-]?us)?$", given) ? "ft"
           : text_matches("^(m|met(re|er)s?)$", given)                 ? "m"
           : text_matches("^cm$", given)                               ? "cm"
                                                                       : NULL;
}

static bool read_layer(void *context, const vector_layer *layer, error *err)
{
    reading *in = context;
    g_auto(layer_crs) crs = {0};
    if (!layer_crs_find(layer, in->setting->crs, &crs, err))
        return false;
    const char *unit = unit_of(in->setting, &crs);
    if (!unit)
        return error_set(err, "--z-unit %s is not m, cm, ft or us-ft", in->setting->z_unit);
    g_autofree char *text =
        in->setting->tags ? g_strdup(in->setting->tags) : tags_guess(layer, in->setting, &crs, err);
    g_autoptr(mapping) rules = text ? mapping_parse(text, layer, unit, err) : NULL;
    if (rules && !*text)
        log_warning("%s: layer %s is left out, since nothing tells what it holds; give it tags", layer->file,
                    layer->name);
    in->to_lon_lat = crs.to_lon_lat;
    while (rules && *text && !in->is_stopped) {
        g_auto(OGRFeatureH) item = NULL;
        if (!vector_next(layer, &item, err))
            return false;
        if (!item)
            break;
        mapping_apply(rules, item, in->tags);
        OGRGeometryH geometry = OGR_F_GetGeometryRef(item);
        g_auto(OGRGeometryH) straightened = geometry && OGR_G_HasCurveGeometry(geometry, FALSE)
                                                ? OGR_G_GetLinearGeometry(geometry, CURVE_STEP_DEGREES, NULL)
                                                : NULL;
        if (geometry && in->tags->len > 0)
            deliver(in, straightened ? straightened : geometry, 0);
    }
    return rules != NULL;
}

bool vector_read(const char *path, const source_setting *setting, const element_sink *sink, error *err)
{
    g_autoptr(GString) tags = g_string_new(NULL);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(way_node));
    reading in = {setting, sink, .tags = tags, .nodes = nodes};
    bool ok = vector_layers_visit(path, setting, read_layer, &in, err);
    if (ok && in.unplaced > 0)
        log_warning("%s: features whose coordinates are no place on Earth were left out: %zu", path,
                    in.unplaced);
    return ok;
}

uint64_t vector_version(const char *path, const source_setting *setting)
{
    uint64_t version = file_version(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        char **names = VSIReadDirRecursive(path);
        for (char **name = names; name && *name; name++) {
            g_autofree char *file = g_build_filename(path, *name, NULL);
            version += hash_text(file_version(file), *name);
        }
        CSLDestroy(names);
    }
    static const char *const sidecars[] = {"dbf", "DBF", "prj", "PRJ", "cpg", "dat", "map", "mid", "csvt"};
    for (size_t i = 0; i < G_N_ELEMENTS(sidecars); i++)
        version = hash_mix(version, file_version(CPLResetExtension(path, sidecars[i])));
    const char *const texts[] = {setting->layer, setting->tags, setting->where, setting->crs,
                                 setting->z_unit};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        version = hash_text(version, texts[i]);
    return version;
}
