#include "gen/layers/band_file.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <inttypes.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <stdatomic.h>
#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "gen/revision.h"
#include "gen/sources/offline.h"

static const char seal_key[] = "TERRABLOCK_SEAL";

/* The stamp, then a checksum of the values. The caller frees it. */
static char *seal_of(const band_set *bands, bool with_checksum)
{
    uint64_t stamp = hash_mix(bands->stamp, GENERATOR_REVISION);
    if (!with_checksum)
        return g_strdup_printf("%016" PRIx64, stamp);
    size_t size = field_count(bands->cells.size) * (size_t)bands->count * sizeof(float);
    return g_strdup_printf("%016" PRIx64 "-%016" PRIx64, stamp, hash_bytes(0, bands->values, size));
}

/* Each band is one block, which goes straight to its place and not through GDAL's cache. */
static bool read_bands(GDALDatasetH dataset, const band_set *bands)
{
    for (int i = 0; i < bands->count; i++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, i + 1);
        field_size block;
        GDALGetBlockSize(band, &block.width, &block.height);
        if (block.width != bands->cells.size.width || block.height != bands->cells.size.height ||
            GDALGetRasterDataType(band) != GDT_Float32 ||
            GDALReadBlock(band, 0, 0, band_of(bands, i)) != CE_None)
            return false;
    }
    return true;
}

void band_file_place(GDALDatasetH dataset, grid cells, const geo *frame)
{
    map_point corner = {(double)cells.x * cells.step, (double)cells.z * cells.step};
    projected_point first = geo_to_projected(frame, corner);
    projected_point across = geo_to_projected(frame, (map_point){cells.step, 0});
    projected_point down = geo_to_projected(frame, (map_point){0, cells.step});
    GDALSetGeoTransform(
        dataset, (double[]){first.east, across.east, down.east, first.north, across.north, down.north});

    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRImportFromProj4(crs, geo_projection(frame));
    GDALSetSpatialRef(dataset, crs);
    OSRRelease(crs);
}

static bool encode(const char *memory_path, const band_set *bands, const geo *frame)
{
    field_size size = bands->cells.size;
    g_autofree char *one_strip = g_strdup_printf("BLOCKYSIZE=%d", size.height);
    const char *const options[] = {"COMPRESS=ZSTD", "ZSTD_LEVEL=1", "INTERLEAVE=BAND", one_strip, NULL};
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), memory_path, size.width, size.height,
                                      bands->count, GDT_Float32, (char **)options);
    if (!dataset)
        return false;
    band_file_place(dataset, bands->cells, frame);
    g_autofree char *seal = seal_of(bands, true);
    GDALSetMetadataItem(dataset, seal_key, seal, NULL);
    bool ok = true;
    for (int i = 0; i < bands->count; i++) {
        GDALSetDescription(GDALGetRasterBand(dataset, i + 1), bands->names[i]);
        GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, i + 1), NAN);
    }
    for (int i = 0; ok && i < bands->count; i++)
        ok = GDALWriteBlock(GDALGetRasterBand(dataset, i + 1), 0, 0, band_of(bands, i)) == CE_None;
    GDALClose(dataset);
    return ok;
}

void band_file_write(const char *path, const band_set *bands, const geo *frame)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    gdal_start();
    g_autofree char *memory_path = g_strdup_printf("/vsimem/bands-%p.tif", (const void *)bands);
    g_autofree char *folder = g_path_get_dirname(path);
    error err;
    bool ok = encode(memory_path, bands, frame) ||
              error_set(&err, "%s", gdal_reason("GDAL cannot write a GeoTIFF"));
    vsi_l_offset size = 0;
    GByte *bytes = VSIGetMemFileBuffer(memory_path, &size, TRUE);
    ok = ok && folder_create(folder, &err) && file_replace_cached(path, bytes, size, &err);
    CPLFree(bytes);
    if (!ok && !atomic_flag_test_and_set(&has_warned))
        log_warning("going on without the cache: %s", err.message);
}

bool band_file_read(const char *path, band_set *bands)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    gdal_start();
    const char *const drivers[] = {"GTiff", NULL}, *const only_itself[] = {CPLGetFilename(path), NULL};
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_RASTER, drivers, NULL, only_itself);
    g_autofree char *stored = dataset ? g_strdup(GDALGetMetadataItem(dataset, seal_key, NULL)) : NULL;
    g_autofree char *stamp = seal_of(bands, false);
    bool is_current = stored && g_str_has_prefix(stored, stamp);
    bool is_read = is_current && GDALGetRasterCount(dataset) == bands->count && read_bands(dataset, bands);
    if (dataset)
        GDALClose(dataset);

    g_autofree char *seal = is_read ? seal_of(bands, true) : NULL;
    bool is_whole = is_read && g_str_equal(stored, seal);
    if ((!stored || (is_current && !is_whole)) && unlink(path) == 0)
        log_warning("%s is damaged, and is made again", path);
    return is_whole;
}
