/* From a file's records to points. */
#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <unistd.h>

#include "gen/lidar/las.h"
#include "gen/lidar/las_bytes.h"
#include "gen/lidar/laz.h"
#include "gen/sources/fingerprints.h"

enum { BATCH_BYTES = 1 << 20, FIRST_EXTENDED_FORMAT = 6, MOST_LAZ_SHRINKING = 10 };

/* Where a record has its colour and its infrared; 0 for nowhere. */
static const uint8_t colour_at[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
static const uint8_t infrared_at[] = {0, 0, 0, 0, 0, 0, 0, 0, 36, 0, 36};

/* By ASPRS class. 26 is a bridge in the Netherlands, and 65 and 66 are artefacts in France. */
static const uint8_t kinds[UINT8_MAX + 1] = {
    [2] = POINT_GROUND, [3] = POINT_PLANT,   [4] = POINT_PLANT,   [5] = POINT_PLANT,   [6] = POINT_BUILDING,
    [7] = POINT_NOISE,  [8] = POINT_GROUND,  [9] = POINT_WATER,   [10] = POINT_GROUND, [11] = POINT_ROAD,
    [13] = POINT_NOISE, [14] = POINT_NOISE,  [15] = POINT_NOISE,  [16] = POINT_NOISE,  [17] = POINT_BRIDGE,
    [18] = POINT_NOISE, [20] = POINT_GROUND, [21] = POINT_GROUND, [22] = POINT_NOISE,  [26] = POINT_BRIDGE,
    [40] = POINT_NOISE, [41] = POINT_WATER,  [42] = POINT_WATER,  [45] = POINT_NOISE,  [65] = POINT_NOISE,
    [66] = POINT_NOISE,
};

typedef struct {
    const las_file *file;
    las_reading how;
    int format;
    size_t record_size;
    uint16_t brightest[4]; /* so far; many files keep 8 bits in fields of 16 */
} decoder;

static void decode_colours(decoder *from, const uint8_t *records, size_t count, lidar_point *out)
{
    size_t channels = infrared_at[from->format] ? 4 : colour_at[from->format] ? 3 : 0;
    records += colour_at[from->format];
    for (size_t c = 0; c < channels; c++) {
        for (size_t i = 0; i < count; i++)
            from->brightest[c] = MAX(from->brightest[c], las_u16(records + i * from->record_size + 2 * c));
    }
    for (size_t c = 0; c < channels; c++) {
        int brightest =
            c == 3 ? from->brightest[3] : from->brightest[0] | from->brightest[1] | from->brightest[2];
        int shift = brightest > UINT8_MAX ? 8 : 0;
        for (size_t i = 0; i < count; i++)
            out[i].colour[c] = (uint8_t)(las_u16(records + i * from->record_size + 2 * c) >> shift);
    }
}

static void decode(decoder *from, const uint8_t *records, size_t count, lidar_point *out)
{
    const double *scale = from->file->scale, *offset = from->file->offset;
    bool is_extended = from->format >= FIRST_EXTENDED_FORMAT;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *record = records + i * from->record_size;
        double z =
            ((int32_t)las_u32(record + 8) * scale[2] + offset[2]) * from->how.z_scale + from->how.z_offset;
        bool is_withheld = record[15] & (is_extended ? 4 : 128);
        out[i] =
            (lidar_point){(int32_t)las_u32(record) * scale[0] + offset[0],
                          (int32_t)las_u32(record + 4) * scale[1] + offset[1], (float)CLAMP(z, -1e9, 1e9),
                          is_withheld ? POINT_NOISE : kinds[is_extended ? record[16] : record[15] & 31],
                          .is_echo = is_extended ? (record[14] & 15) < record[14] >> 4
                                                 : (record[14] & 7) < (record[14] >> 3 & 7)};
    }
    decode_colours(from, records, count, out);
}

/* LASzip opens only files on disk. */
static laz_reader *open_packed(const las_file *file, const char *scratch, error *err)
{
    if (!g_str_has_prefix(file->path, "/vsi"))
        return laz_open(file->path, err);
    g_autofree char *archive = file_holding(file->path);
    g_autofree char *copy = g_build_filename(scratch, "unzipped.laz", NULL);
    VSIStatBufL inner, outer;
    laz_reader *reader = NULL;
    if (VSIStatL(file->path, &inner) != 0 || VSIStatL(archive, &outer) != 0 ||
        inner.st_size / MOST_LAZ_SHRINKING > outer.st_size)
        error_set(err, "it is over %d times the size of its archive, which no LAZ file is",
                  MOST_LAZ_SHRINKING);
    else if (CPLCopyFile(copy, file->path) != 0)
        error_set(err, "it cannot be unpacked into %s", scratch);
    else
        reader = laz_open(copy, err);
    unlink(copy);
    return reader;
}

static bool read_batches(decoder *from, laz_reader *packed, VSILFILE *plain, point_sink sink, error *err)
{
    size_t batch = BATCH_BYTES / from->record_size;
    g_autofree uint8_t *records = g_malloc0(BATCH_BYTES);
    g_autofree lidar_point *points = g_new(lidar_point, batch);
    for (uint64_t left = MIN(from->file->count, from->how.most_points); left > 0;) {
        size_t count = (size_t)MIN(left, batch);
        if (packed && !laz_read(packed, from->file->format >= FIRST_EXTENDED_FORMAT, records, count, err))
            return false;
        if (plain && VSIFReadL(records, from->record_size, count, plain) != count)
            return error_set(err, "it is cut short or damaged; download it again");
        decode(from, records, count, points);
        if (!sink.take(sink.context, points, count, err))
            return false;
        left -= count;
    }
    return true;
}

bool las_read(const las_file *file, las_reading how, point_sink sink, error *err)
{
    if (file->is_compressed) {
        g_autoptr(laz_reader) packed = open_packed(file, how.scratch, err);
        int format = colour_at[file->format] ? 8 : FIRST_EXTENDED_FORMAT;
        return packed && read_batches(&(decoder){file, how, format, .record_size = LAZ_RECORD_SIZE}, packed,
                                      NULL, sink, err);
    }
    VSILFILE *plain = VSIFOpenL(file->path, "rb");
    if (!plain)
        return error_set(err, "it is not a file that can be read");
    VSIFSeekL(plain, file->first_point, SEEK_SET);
    bool ok = read_batches(&(decoder){file, how, file->format, .record_size = (size_t)file->record_size},
                           NULL, plain, sink, err);
    VSIFCloseL(plain);
    return ok;
}
