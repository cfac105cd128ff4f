/* From a LAS file to its coordinate system and its points. LAZ is LASzip's to decode. */
#include "gen/lidar/las.h"

#include <math.h>

#include "fuzz/fuzz.h"
#include "gen/sources/offline.h"

static bool take_points(void *context, const lidar_point *points, size_t count, error *err G_GNUC_UNUSED)
{
    *(uint64_t *)context += count;
    for (const lidar_point *point = points; point < points + count; point++)
        g_assert(isfinite(point->x) && isfinite(point->y) && isfinite(point->z) && point->kind < POINT_KINDS);
    return true;
}

/* GDAL takes a hundred times as long as all the rest, and most changes leave these records alone. */
static bool has_new_crs(const las_file *file)
{
    static bool seen[1 << 20];
    guint hash = file->prefers_wkt;
    for (int i = 0; i < CRS_RECORDS; i++)
        hash = hash * 31 + (file->crs_records[i] ? g_bytes_hash(file->crs_records[i]) : 0);
    bool *mark = &seen[hash % sizeof seen], is_new = !*mark;
    *mark = true;
    return is_new;
}

static bool read_crs(void *file, error *err G_GNUC_UNUSED)
{
    double z_unit_m;
    OGRSpatialReferenceH crs = las_crs(file, &z_unit_m);
    g_assert(z_unit_m >= 0 && z_unit_m <= 1);
    if (crs)
        OSRRelease(crs);
    return true;
}

static void try_las(const uint8_t *bytes, size_t size)
{
    error err;
    g_autoptr(las_file) file = las_open(input_file("input.las", bytes, size), &err);
    if (!file)
        return;
    if (has_new_crs(file))
        offline_call(read_crs, file, &err);
    if (file->is_compressed)
        return;
    uint64_t count = 0;
    las_reading how = {.z_scale = 1, .most_points = UINT64_MAX};
    g_assert(las_read(file, how, (point_sink){take_points, &count}, &err) && count == file->count);
}

static void put_blank(buffer *out, size_t size)
{
    memset(buffer_extend(out, size), 0, size);
}

static void set_number(buffer *out, size_t at, uint64_t value, size_t size)
{
    memcpy(out->data + at, &(uint64_t){GUINT64_TO_LE(value)}, size);
}

typedef struct {
    const char *user;
    uint16_t number;
    const void *content;
    size_t size;
} record;

static void put_record(buffer *out, record given, size_t header_size)
{
    size_t start = out->size;
    put_blank(out, header_size);
    g_strlcpy((char *)out->data + start + 2, given.user, 16);
    set_number(out, start + 18, given.number, 2);
    set_number(out, start + 20, given.size, 2);
    buffer_put(out, given.content, given.size);
}

/* The offsets are those of the ASPRS specification. Version 1.4 gets its record after the points. */
static void sow_file(uint8_t minor, uint8_t format, size_t point_size, record extra)
{
    enum { POINTS = 3 };
    buffer seed = {0};
    put_blank(&seed, minor == 4 ? 375 : 227);
    memcpy(seed.data, (const char[]){'L', 'A', 'S', 'F'}, 4);
    set_number(&seed, 24, 1 | minor << 8, 2);
    set_number(&seed, 94, seed.size, 2);
    set_number(&seed, 104, format | point_size << 8 | (uint64_t)POINTS << 24, 7);
    memcpy(seed.data + 131, (const double[]){0.01, 0.01, 0.01, 5e5, 4e6, 0}, 6 * sizeof(double));
    if (extra.user && minor < 4) {
        set_number(&seed, 100, 1, 4);
        put_record(&seed, extra, 54);
    }
    set_number(&seed, 96, seed.size, 4);
    for (size_t i = 0; i < POINTS * point_size; i++)
        buffer_put_u8(&seed, (uint8_t)(i * 7));
    if (extra.user && minor == 4) {
        set_number(&seed, 6, 16, 2);
        set_number(&seed, 235, seed.size, 8);
        set_number(&seed, 243, 1, 4);
        put_record(&seed, extra, 60);
    }
    seed_add(&seed);
}

static void sow_las(void)
{
    static const char wkt[] = "GEOGCS[\"a\",DATUM[\"b\",SPHEROID[\"c\",6378137,298]],PRIMEM[\"d\",0],"
                              "UNIT[\"degree\",0.0174532925199433]]";
    static const uint16_t keys[] = {1, 1, 0, 2, 3072, 0, 1, 32618, 4099, 0, 1, 9002};
    static const uint16_t packing[] = {[0] = 2, [16] = 1, 6, 20, 2};
    sow_file(0, 0, 20, (record){0});
    sow_file(2, 3, 34, (record){"LASF_Projection", 34735, keys, sizeof keys});
    sow_file(2, 0x80, 20, (record){"laszip encoded", 22204, packing, sizeof packing});
    sow_file(4, 6, 30, (record){"LASF_Projection", 2112, wkt, sizeof wkt});
    sow_file(4, 8, 38, (record){0});
}

const fuzz_target las_target = {"las", try_las, .sow = sow_las};
