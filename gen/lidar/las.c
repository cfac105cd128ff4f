/* The header and the records of a LAS file. */
#include "gen/lidar/las.h"

#include <cpl_vsi.h>
#include <math.h>

#include "gen/lidar/las_bytes.h"

#define CUT_SHORT "it is cut short or damaged (%s); download it again"

enum {
    OLD_HEADER = 227,
    NEW_HEADER = 375,
    RECORD_HEADER = 54,
    LONG_RECORD_HEADER = 60,
    MOST_RECORDS = 10000,
    LARGEST_CRS_RECORD = 1 << 16,
};

static bool read_at(VSILFILE *in, uint64_t at, void *out, size_t size)
{
    return VSIFSeekL(in, at, SEEK_SET) == 0 && VSIFReadL(out, 1, size, in) == size;
}

static void keep_crs_record(las_file *file, VSILFILE *in, const uint8_t *header, uint64_t at, uint64_t size)
{
    static const uint16_t numbers[CRS_RECORDS] = {2112, 34735, 34736, 34737};
    if (memcmp(header + 2, "LASF_Projection", sizeof "LASF_Projection") != 0 || size > LARGEST_CRS_RECORD)
        return;
    for (int i = 0; i < CRS_RECORDS; i++) {
        if (numbers[i] != las_u16(header + 18) || file->crs_records[i])
            continue;
        g_autofree void *bytes = g_malloc0(size + 1);
        if (read_at(in, at, bytes, size))
            file->crs_records[i] = g_bytes_new_take(g_steal_pointer(&bytes), size);
    }
}

/* A download that was given its full size and then broke off ends in zeros, which read as points. A LAZ file
 * ends with a table of its chunks, whose place is before the first chunk, or else in the last bytes. */
static bool has_chunk_table(const las_file *file, VSILFILE *in)
{
    uint8_t place[8], table[8];
    if (!read_at(in, file->first_point, place, sizeof place))
        return false;
    if (las_u64(place) == UINT64_MAX &&
        (VSIFSeekL(in, 0, SEEK_END) != 0 || !read_at(in, VSIFTellL(in) - sizeof place, place, sizeof place)))
        return false;
    return las_u64(place) > file->first_point && read_at(in, las_u64(place), table, sizeof table) &&
           las_u32(table) == 0 && las_u32(table + 4) > 0;
}

/* One point may lie at the very offsets, with nothing else said of it; the last two do not. */
static bool ends_in_zeros(const las_file *file, VSILFILE *in)
{
    size_t size = 2 * (size_t)file->record_size;
    g_autofree uint8_t *records = g_malloc(size), *zeros = g_malloc0(size);
    return file->count >= 2 &&
           read_at(in, file->first_point + file->count * (uint64_t)file->record_size - size, records, size) &&
           memcmp(records, zeros, size) == 0;
}

/* LASzip trusts its list of the fields in a point, and crashes on a wrong one. */
static bool is_sound_packing(las_file *file, VSILFILE *in, uint64_t at, uint64_t size)
{
    enum { LIST_AT = 34, FIELD_SIZE = 6, MOST_FIELDS = 8, LAST_TYPE = 14, LAST_VERSION = 4 };
    uint8_t record[LIST_AT + MOST_FIELDS * FIELD_SIZE];
    if (size <= LIST_AT || size > sizeof record || !read_at(in, at, record, size) ||
        size != LIST_AT + (uint64_t)las_u16(record + LIST_AT - 2) * FIELD_SIZE)
        return false;
    file->has_chunks = las_u16(record) > 1;
    int total = 0;
    for (const uint8_t *field = record + LIST_AT; field < record + size; field += FIELD_SIZE) {
        if (las_u16(field) > LAST_TYPE || las_u16(field + 4) > LAST_VERSION)
            return false;
        total += las_u16(field + 2);
    }
    return total == file->record_size;
}

/* Those before the points have a length of 16 bits, and those after them one of 64. */
static bool read_records(las_file *file, VSILFILE *in, uint64_t at, uint32_t count, size_t header_size,
                         uint64_t end)
{
    for (uint32_t i = 0; i < count; i++) {
        uint8_t header[LONG_RECORD_HEADER];
        if (count > MOST_RECORDS || at > end || end - at < header_size ||
            !read_at(in, at, header, header_size))
            return false;
        uint64_t size = header_size == RECORD_HEADER ? las_u16(header + 20) : las_u64(header + 20);
        at += header_size;
        if (size > end - at)
            return false;
        if (file->is_compressed && memcmp(header + 2, "laszip encoded", sizeof "laszip encoded") == 0 &&
            !is_sound_packing(file, in, at, size))
            return false;
        keep_crs_record(file, in, header, at, size);
        at += size;
    }
    return true;
}

static bool take_header(las_file *file, const uint8_t *header, error *err)
{
    static const int least_sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    file->minor_version = header[25];
    if (header[24] != 1 || file->minor_version > 4)
        return error_set(err, "it is LAS %d.%d, and only 1.0 to 1.4 are read", header[24], header[25]);
    file->prefers_wkt = header[6] & 16;
    file->first_point = las_u32(header + 96);
    file->is_compressed = header[104] & 0xc0;
    file->format = header[104] & 0x3f;
    file->record_size = las_u16(header + 105);
    file->count =
        file->minor_version == 4 && las_u64(header + 247) ? las_u64(header + 247) : las_u32(header + 107);
    file->bounds = (crs_box){las_double(header + 187), las_double(header + 203), las_double(header + 179),
                             las_double(header + 195)};
    if (file->format >= (int)G_N_ELEMENTS(least_sizes) || file->record_size < least_sizes[file->format])
        return error_set(err, CUT_SHORT, "its point format is unknown");
    if (las_u16(header + 94) < (file->minor_version == 4 ? NEW_HEADER : OLD_HEADER) ||
        las_u16(header + 94) > file->first_point)
        return error_set(err, CUT_SHORT, "its header has a wrong size");
    for (size_t axis = 0; axis < 3; axis++) {
        file->scale[axis] = las_double(header + 131 + 8 * axis);
        file->offset[axis] = las_double(header + 155 + 8 * axis);
        if (!(file->scale[axis] != 0 && fabs(file->scale[axis]) < 1e6 && fabs(file->offset[axis]) < 1e12))
            return error_set(err, CUT_SHORT, "its scale or offset is absurd");
    }
    return true;
}

static bool read_header(las_file *file, VSILFILE *in, uint64_t size, error *err)
{
    uint8_t header[NEW_HEADER] = {0};
    size_t known = VSIFReadL(header, 1, sizeof header, in);
    if (known == 0)
        return error_set(err, "the file is empty; download it again");
    if (memcmp(header, "LASF", 4) != 0)
        return error_set(err, "it is not a LAS or LAZ file");
    if (known < OLD_HEADER)
        return error_set(err, CUT_SHORT, "in its header");
    if (!take_header(file, header, err))
        return false;
    if (file->first_point > size || !read_records(file, in, las_u16(header + 94), las_u32(header + 100),
                                                  RECORD_HEADER, file->first_point))
        return error_set(err, CUT_SHORT, "before its points");
    uint64_t room = (size - file->first_point) / (uint64_t)file->record_size;
    if (!file->is_compressed && room < file->count)
        return error_set(err,
                         "it is cut short, with %" G_GUINT64_FORMAT " of its %" G_GUINT64_FORMAT
                         " points; download it again",
                         room, file->count);
    if (file->is_compressed ? file->has_chunks && file->count > 0 && !has_chunk_table(file, in)
                            : ends_in_zeros(file, in))
        return error_set(err, CUT_SHORT, "its end is missing or blank");
    return file->minor_version < 4 ||
           read_records(file, in, las_u64(header + 235), las_u32(header + 243), LONG_RECORD_HEADER, size) ||
           error_set(err, CUT_SHORT, "after its points");
}

las_file *las_open(const char *path, error *err)
{
    VSIStatBufL status;
    VSILFILE *in = VSIStatL(path, &status) == 0 && VSI_ISREG(status.st_mode) ? VSIFOpenL(path, "rb") : NULL;
    if (!in) {
        error_set(err, "it is not a file that can be read");
        return NULL;
    }
    g_autoptr(las_file) file = g_new0(las_file, 1);
    file->path = g_strdup(path);
    bool ok = read_header(file, in, (uint64_t)status.st_size, err);
    VSIFCloseL(in);
    return ok ? g_steal_pointer(&file) : NULL;
}

void las_free(las_file *file)
{
    for (int i = 0; i < CRS_RECORDS; i++)
        g_clear_pointer(&file->crs_records[i], g_bytes_unref);
    g_free(file->path);
    g_free(file);
}
