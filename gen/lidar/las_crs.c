/* A LAS file states its CRS as WKT or as the keys of a GeoTIFF. */
#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <gdal.h>

#include "core/units.h"
#include "gen/lidar/las.h"
#include "gen/lidar/las_bytes.h"

enum { KEY_SIZE = 8, KEY_MODEL = 1024, KEY_PROJECTED_CRS = 3072, KEY_VERTICAL_UNIT = 4099 };
enum { TIFF_TEXT = 2, TIFF_SHORT = 3, TIFF_DOUBLE = 12 };

static void put_number(GByteArray *out, uint32_t value, guint size)
{
    value = GUINT32_TO_LE(value);
    g_byte_array_append(out, (const uint8_t *)&value, size);
}

static void put_tag(GByteArray *out, uint32_t tag, uint32_t type, size_t count, uint32_t value)
{
    put_number(out, tag, 2);
    put_number(out, type, 2);
    put_number(out, (uint32_t)count, 4);
    put_number(out, value, 4);
}

/* 0 when it is not there. */
static int key_value(GBytes *keys, int key)
{
    size_t size = 0;
    const uint8_t *bytes = keys ? g_bytes_get_data(keys, &size) : NULL;
    for (size_t at = KEY_SIZE; at + KEY_SIZE <= size; at += KEY_SIZE) {
        if (las_u16(bytes + at) == key && las_u16(bytes + at + 2) == 0)
            return las_u16(bytes + at + 6);
    }
    return 0;
}

/* Writers pad the list with empty keys, miscount it, and leave out the kind of CRS. */
static GByteArray *mended_keys(GBytes *keys)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(keys, &size);
    g_autoptr(GByteArray) list = g_byte_array_new();
    const uint32_t model[] = {KEY_MODEL, 0, 1, key_value(keys, KEY_PROJECTED_CRS) ? 1 : 2};
    for (size_t i = 0; !key_value(keys, KEY_MODEL) && i < G_N_ELEMENTS(model); i++)
        put_number(list, model[i], 2);
    for (size_t at = KEY_SIZE; at + KEY_SIZE <= size; at += KEY_SIZE) {
        if (las_u16(bytes + at) != 0)
            g_byte_array_append(list, bytes + at, KEY_SIZE);
    }
    GByteArray *out = g_byte_array_new();
    const uint32_t header[] = {1, 1, 0, list->len / KEY_SIZE};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        put_number(out, header[i], 2);
    return g_byte_array_append(out, list->data, list->len);
}

/* Returns where it lies in the file. Padding keeps it from fitting into its tag. */
static uint32_t put_content(GByteArray *out, GBytes *record)
{
    uint32_t at = out->len;
    if (record)
        g_byte_array_append(out, g_bytes_get_data(record, NULL), (guint)g_bytes_get_size(record));
    for (guint end = (out->len / 8 + 2) * 8; out->len < end;)
        put_number(out, 0, 1);
    return at;
}

/* GDAL reads such keys only from a TIFF, so they are put into one of a single pixel. */
static GByteArray *tiff_with_keys(const las_file *file)
{
    static const uint16_t plain_tags[][2] = {{256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, 1}};
    g_autoptr(GBytes) keys = g_byte_array_free_to_bytes(mended_keys(file->crs_records[RECORD_KEYS]));
    GByteArray *out = g_byte_array_append(g_byte_array_new(), (const uint8_t *)"II*\0\0\0\0", 8);
    uint32_t keys_at = put_content(out, keys);
    uint32_t numbers_at = put_content(out, file->crs_records[RECORD_KEY_NUMBERS]);
    uint32_t texts_at = put_content(out, file->crs_records[RECORD_KEY_TEXTS]), end = out->len;
    for (uint32_t i = texts_at; i + 1 < end; i++)
        out->data[i] = out->data[i] ? out->data[i] : '|';
    memcpy(out->data + 4, &(uint32_t){GUINT32_TO_LE(end)}, 4);
    put_number(out, G_N_ELEMENTS(plain_tags) + 3, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(plain_tags); i++)
        put_tag(out, plain_tags[i][0], TIFF_SHORT, 1, plain_tags[i][1]);
    put_tag(out, 34735, TIFF_SHORT, g_bytes_get_size(keys) / 2, keys_at);
    put_tag(out, 34736, TIFF_DOUBLE, (texts_at - numbers_at) / 8, numbers_at);
    put_tag(out, 34737, TIFF_TEXT, end - texts_at, texts_at);
    put_number(out, 0, 4);
    return out;
}

static OGRSpatialReferenceH crs_of_keys(const las_file *file)
{
    if (!file->crs_records[RECORD_KEYS])
        return NULL;
    g_autoptr(GByteArray) tiff = tiff_with_keys(file);
    g_autofree char *path = g_strdup_printf("/vsimem/keys-%p.tif", (void *)tiff);
    VSIFCloseL(VSIFileFromMemBuffer(path, tiff->data, tiff->len, FALSE));
    CPLSetThreadLocalConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_RASTER, (const char *const[]){"GTiff", NULL}, NULL, NULL);
    OGRSpatialReferenceH crs = dataset ? GDALGetSpatialRef(dataset) : NULL;
    crs = crs && (OSRIsProjected(crs) || OSRIsGeographic(crs)) ? OSRClone(crs) : NULL;
    CPLSetThreadLocalConfigOption("GTIFF_REPORT_COMPD_CS", NULL);
    if (dataset)
        GDALClose(dataset);
    VSIUnlink(path);
    return crs;
}

static OGRSpatialReferenceH crs_of_wkt(const las_file *file)
{
    GBytes *record = file->crs_records[RECORD_WKT];
    if (!record || g_bytes_get_size(record) == 0)
        return NULL;
    g_autofree char *text = g_strndup(g_bytes_get_data(record, NULL), g_bytes_get_size(record));
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    if (OSRImportFromWkt(crs, &(char *){text}) == OGRERR_NONE &&
        (OSRIsProjected(crs) || OSRIsGeographic(crs)))
        return crs;
    OSRRelease(crs);
    return NULL;
}

OGRSpatialReferenceH las_crs(const las_file *file, double *z_unit_m)
{
    int unit = key_value(file->crs_records[RECORD_KEYS], KEY_VERTICAL_UNIT);
    *z_unit_m = unit == 9001 ? 1 : unit == 9002 ? FOOT_M : unit == 9003 ? US_FOOT_M : 0;
    OGRSpatialReferenceH crs = file->prefers_wkt ? crs_of_wkt(file) : NULL;
    if (crs && OSRIsCompound(crs))
        *z_unit_m = 0;
    crs = crs ? crs : crs_of_keys(file);
    return crs ? crs : crs_of_wkt(file);
}
