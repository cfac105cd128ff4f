/* Finding, placing and reading point clouds. */
#include <cpl_string.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/text.h"
#include "core/units.h"
#include "gen/lidar/scan.h"
#include "gen/sources/raster_read.h"

#define MOST_STRAY_SHARE 0.02
#define STRAY_BEYOND_M 20

enum { MOST_FILES = 100000, SAMPLED_POINTS = 200000 };

// NOLINTNEXTLINE(misc-no-recursion): a folder, an archive in it, and no deeper
bool clouds_find(const char *path, GPtrArray *paths, error *err)
{
    if (access(path, R_OK) != 0)
        return error_set(err, "cannot read %s: %s", path, g_strerror(errno));
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!is_folder && !text_matches("\\.zip$", path)) {
        g_ptr_array_add(paths, g_strdup(path));
        return true;
    }
    g_autofree char *inside = g_strconcat(is_folder ? "" : "/vsizip/", path, NULL);
    char **names = VSIReadDirRecursive(inside);
    if (!names)
        return is_folder || error_set(err, "%s is not a whole zip archive: fetch it again", path);
    int count = CSLCount(names);
    bool ok = count <= MOST_FILES || error_set(err, "%s holds more than %d files", path, MOST_FILES);
    qsort(names, (size_t)count, sizeof *names, path_compare);
    for (int i = 0; ok && i < count; i++) {
        g_autofree char *member = g_build_filename(inside, names[i], NULL);
        if (text_matches("(^|/)(\\.|__MACOSX/)", names[i]))
            continue;
        if (text_matches("\\.la[sz]$", names[i]))
            g_ptr_array_add(paths, g_steal_pointer(&member));
        else if (is_folder && text_matches("\\.zip$", names[i]))
            ok = clouds_find(member, paths, err);
    }
    CSLDestroy(names);
    return ok;
}

/* As a raster of one pixel, it has its CRS and its unit settled by the rules of all sources. */
static bool place_cloud(scan *file, const source_setting *setting, error *err)
{
    const crs_box box = file->bounds;
    double z_unit_m;
    OGRSpatialReferenceH crs = las_crs(file->cloud, &z_unit_m);
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("MEM"), "", 1, 1, 1, GDT_Float32, NULL);
    GDALSetGeoTransform(dataset, (double[]){box.west, fmax(box.east - box.west, 1e-6), 0, box.north, 0,
                                            -fmax(box.north - box.south, 1e-6)});
    if (crs) {
        OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
        GDALSetSpatialRef(dataset, crs);
        OSRRelease(crs);
    }
    if (z_unit_m > 0)
        GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), z_unit_m == 1        ? "m"
                                                             : z_unit_m == FOOT_M ? "ft"
                                                                                  : "us-ft");
    file->place = g_new(raster, 1);
    *file->place = (raster){.setting = setting,
                            .path = g_intern_string(file->cloud->path),
                            .parts = g_array_new(FALSE, FALSE, sizeof(raster_part)),
                            .notes = g_ptr_array_new_with_free_func(g_free),
                            .size = {1, 1},
                            .bands = {{.number = 1}}};
    bool ok = raster_locate(file->place, dataset, err) && raster_choose_unit(file->place, dataset, err);
    GDALClose(dataset);
    return ok && scan_measure(file, err);
}

enum { SAMPLE_LEVELS = 7 };

typedef struct {
    const scan *file;
    GHashTable *cells[SAMPLE_LEVELS]; /* of 1, 2, 4... metres that hold a point */
    size_t count;
} sample;

static bool take_sample(void *context, const lidar_point *points, size_t count, error *err G_GNUC_UNUSED)
{
    sample *seen = context;
    for (const lidar_point *point = points; point < points + count; point++) {
        double x = (point->x - seen->file->bounds.west) * seen->file->metres_x;
        double y = (point->y - seen->file->bounds.south) * seen->file->metres_y;
        if (!(fabs(x) < 1e9 && fabs(y) < 1e9))
            continue;
        seen->count++;
        for (int level = 0; level < SAMPLE_LEVELS; level++)
            g_hash_table_add(seen->cells[level],
                             GSIZE_TO_POINTER(hash_xz(0, (int32_t)x >> level, (int32_t)y >> level)));
    }
    return true;
}

/* A strip or the edge of a survey fills little of its bounds, so the first points have their say too. */
static bool measure_spacing(scan *file, const char *scratch, error *err)
{
    double area = (file->bounds.east - file->bounds.west) * file->metres_x *
                  (file->bounds.north - file->bounds.south) * file->metres_y;
    file->spacing_m = sqrt(area / (double)file->cloud->count);
    if (file->spacing_m <= 1)
        return true;
    sample seen = {.file = file};
    for (int level = 0; level < SAMPLE_LEVELS; level++)
        seen.cells[level] = g_hash_table_new(NULL, NULL);
    bool ok = las_read(file->cloud, (las_reading){1, 0, SAMPLED_POINTS, scratch},
                       (point_sink){take_sample, &seen}, err);
    for (int level = 0; level < SAMPLE_LEVELS; level++) {
        double per_cell = (double)seen.count / MAX(g_hash_table_size(seen.cells[level]), 1);
        if (per_cell >= 3)
            file->spacing_m = fmin(file->spacing_m, (1 << level) / sqrt(per_cell));
        g_hash_table_unref(seen.cells[level]);
    }
    return ok;
}

static bool open_cloud(scan *file, const char *path, const source_setting *setting, const char *scratch,
                       error *err)
{
    if (setting->bands || setting->legend || setting->encoding || setting->nodata ||
        setting->depths != DEPTHS_AUTO)
        return error_set(err, "a point cloud takes only crs, z_unit, z_offset, priority and credit");
    file->cloud = las_open(path, err);
    if (!file->cloud || file->cloud->count == 0)
        return file->cloud != NULL;
    crs_box box = file->bounds = file->cloud->bounds;
    if (!(box.west <= box.east && box.south <= box.north && box.west > -1e9 && box.east < 1e9 &&
          box.south > -1e9 && box.north < 1e9) ||
        (box.west == box.east && box.south == box.north))
        return error_set(err, "the bounds in its header are absurd; lasinfo -repair mends them");
    return place_cloud(file, setting, err) && measure_spacing(file, scratch, err);
}

scan *scan_of_cloud(const char *path, const source_setting *setting, const char *scratch, error *err)
{
    g_autoptr(scan) file = g_new0(scan, 1);
    if (open_cloud(file, path, setting, scratch, err))
        return g_steal_pointer(&file);
    error_prefix(err, "%s", path);
    return NULL;
}

typedef struct {
    crs_box within;
    point_sink sink;
    uint64_t outside, impossible;
} sieve;

static bool sift(void *context, const lidar_point *points, size_t count, error *err)
{
    sieve *state = context;
    size_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        const lidar_point *point = &points[i];
        if (i < count) {
            bool is_inside = point->x >= state->within.west && point->x <= state->within.east &&
                             point->y >= state->within.south && point->y <= state->within.north;
            if (is_inside && point->z >= DEEPEST_M && point->z <= HIGHEST_M)
                continue;
            *(is_inside ? &state->impossible : &state->outside) += point->kind != POINT_NOISE;
        }
        if (i > start && !state->sink.take(state->sink.context, points + start, i - start, err))
            return false;
        start = i + 1;
    }
    return true;
}

bool scan_read_cloud(const scan *file, const char *scratch, point_sink sink, error *err)
{
    double x = STRAY_BEYOND_M / file->metres_x, y = STRAY_BEYOND_M / file->metres_y;
    crs_box box = file->bounds;
    sieve state = {{box.west - x, box.south - y, box.east + x, box.north + y}, .sink = sink};
    las_reading how = {file->place->value_scale, file->place->value_offset, UINT64_MAX, scratch};
    if (!las_read(file->cloud, how, (point_sink){sift, &state}, err))
        return false;
    double most = MOST_STRAY_SHARE * (double)file->cloud->count;
    if ((double)state.outside > most)
        return error_set(err,
                         "%" G_GUINT64_FORMAT " of its points lie outside the bounds in its header: it is "
                         "damaged, or needs lasinfo -repair",
                         state.outside);
    if ((double)state.impossible > most)
        return error_set(err,
                         "%" G_GUINT64_FORMAT " of its points lie at impossible heights: give their unit, "
                         "as in --z-unit ft",
                         state.impossible);
    if (state.outside + state.impossible > 0)
        log_warning("%s: %" G_GUINT64_FORMAT
                    " points lie outside its bounds or at impossible heights, and are "
                    "left out",
                    file->cloud->path, state.outside + state.impossible);
    return true;
}
