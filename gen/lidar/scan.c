/* What all scans share, and rasters as points. */
#include "gen/lidar/scan.h"

#include <math.h>

#include "gen/geo/sphere.h"
#include "gen/sources/raster_read.h"

#define WIDEST_CLOUD_M 200e3

enum { READ_SIDE = 256, GROUND_MARGIN_PIXELS = 2 };

/* Rounded, so that neighbouring files get the same cells. */
static double metres_per_unit(const raster *place, lat_lon from, lat_lon to, double units)
{
    double metres = metres_between_near(from, to) / units;
    return fabs(metres - place->crs_unit_m) < 0.03 * metres ? place->crs_unit_m
                                                            : exp2(round(16 * log2(metres)) / 16);
}

bool scan_measure(scan *file, error *err)
{
    const raster *place = file->place;
    crs_box box = file->bounds;
    double step = place->is_geographic ? 1e-4 : 10, x = (box.west + box.east) / 2,
           y = (box.south + box.north) / 2;
    raster plain = *place;
    memcpy(plain.to_crs, (const double[]){0, 1, 0, 0, 0, 1}, sizeof plain.to_crs);
    lat_lon east, north;
    if (raster_place(&plain, x + step, y, &east) && raster_place(&plain, x, y + step, &north)) {
        file->metres_x = metres_per_unit(place, place->centre, east, step);
        file->metres_y = metres_per_unit(place, place->centre, north, step);
    }
    double farthest =
        fmax(fmax(-box.west, box.east) * file->metres_x, fmax(-box.south, box.north) * file->metres_y);
    if (!(file->metres_x > 1e-4 && file->metres_y > 1e-4 && farthest < 2e8))
        return error_set(err, "its coordinates make no sense in %s: give the right CRS with --crs",
                         place->crs_name);
    double side = fmax((box.east - box.west) * file->metres_x, (box.north - box.south) * file->metres_y);
    return side <= WIDEST_CLOUD_M ||
           error_set(
               err,
               "it is %.0f km across, and a file of a survey may be %.0f: its bounds or its CRS are wrong",
               side / 1000, WIDEST_CLOUD_M / 1000);
}

scan *scan_of_raster(raster *place, error *err)
{
    g_autoptr(scan) file = g_new(scan, 1);
    *file = (scan){place, .bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY}, .spacing_m = place->pixel_m};
    for (int corner = 0; corner < 4; corner++) {
        double x, y;
        GDALApplyGeoTransform(place->to_crs, corner & 1 ? place->size.width : 0,
                              corner & 2 ? place->size.height : 0, &x, &y);
        crs_box box = file->bounds;
        file->bounds =
            (crs_box){fmin(box.west, x), fmin(box.south, y), fmax(box.east, x), fmax(box.north, y)};
    }
    if (scan_measure(file, err))
        return g_steal_pointer(&file);
    error_prefix(err, "%s", place->path);
    return NULL;
}

void scan_free(scan *file)
{
    g_clear_pointer(&file->place, raster_free);
    g_clear_pointer(&file->cloud, las_free);
    g_free(file);
}

typedef struct {
    const raster *file;
    point_kind kind;
    OGRCoordinateTransformationH to_survey; /* NULL in the same CRS */
    point_sink sink;
} pixel_reading;

static bool read_square(const pixel_reading *how, raster_readers *readers, pixel_box box, error *err)
{
    g_autofree float *heights = raster_read(readers, how->file, box, box.size, err);
    if (!heights)
        return false;
    g_autofree lidar_point *points = g_new(lidar_point, field_count(box.size));
    size_t count = 0;
    for (int row = 0; row < box.size.height; row++) {
        double xs[READ_SIDE], ys[READ_SIDE];
        for (int i = 0; i < box.size.width; i++)
            GDALApplyGeoTransform((double *)how->file->to_crs, box.x + i + 0.5, box.y + row + 0.5, &xs[i],
                                  &ys[i]);
        if (how->to_survey)
            OCTTransform(how->to_survey, box.size.width, xs, ys, NULL);
        for (int i = 0; i < box.size.width; i++) {
            float z = heights[(size_t)row * box.size.width + i];
            if (!isnan(z) && isfinite(xs[i]))
                points[count++] = (lidar_point){xs[i], ys[i], z, .kind = (uint8_t)how->kind};
        }
    }
    return how->sink.take(how->sink.context, points, count, err);
}

static bool read_pixels(const pixel_reading *how, pixel_box box, error *err)
{
    raster_readers readers = {.lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = true;
    for (int y = 0; ok && y < box.size.height; y += READ_SIDE) {
        for (int x = 0; ok && x < box.size.width; x += READ_SIDE) {
            field_size size = {MIN(READ_SIDE, box.size.width - x), MIN(READ_SIDE, box.size.height - y)};
            ok = read_square(how, &readers, (pixel_box){box.x + x, box.y + y, size}, err);
        }
    }
    raster_readers_close(&readers);
    return ok;
}

bool scan_read_surface(const scan *file, point_sink sink, error *err)
{
    return read_pixels(&(pixel_reading){file->place, POINT_OTHER, NULL, sink},
                       (pixel_box){0, 0, file->place->size}, err);
}

static OGRCoordinateTransformationH transform_between(const raster *from, const raster *to)
{
    if (from->crs == to->crs)
        return NULL;
    OGRSpatialReferenceH ends[] = {OSRNewSpatialReference(from->crs), OSRNewSpatialReference(to->crs)};
    for (int i = 0; i < 2; i++)
        OSRSetAxisMappingStrategy(ends[i], OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH transform = OCTNewCoordinateTransformation(ends[0], ends[1]);
    for (int i = 0; i < 2; i++)
        OSRRelease(ends[i]);
    return transform;
}

/* Empty where they do not meet. */
static pixel_box pixels_under(const scan *surface, const raster *ground)
{
    crs_box box = surface->bounds, pixels = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    double xs[] = {box.west, box.east, box.west, box.east},
           ys[] = {box.south, box.south, box.north, box.north};
    double to_pixel[6];
    OGRCoordinateTransformationH transform = transform_between(surface->place, ground);
    bool ok =
        (surface->place->crs == ground->crs || (transform && OCTTransform(transform, 4, xs, ys, NULL))) &&
        GDALInvGeoTransform((double *)ground->to_crs, to_pixel);
    OCTDestroyCoordinateTransformation(transform);
    for (int i = 0; ok && i < 4; i++) {
        double x, y;
        GDALApplyGeoTransform(to_pixel, xs[i], ys[i], &x, &y);
        pixels = (crs_box){fmin(pixels.west, x), fmin(pixels.south, y), fmax(pixels.east, x),
                           fmax(pixels.north, y)};
    }
    double left = fmax(pixels.west - GROUND_MARGIN_PIXELS, 0),
           top = fmax(pixels.south - GROUND_MARGIN_PIXELS, 0);
    double right = fmin(pixels.east + GROUND_MARGIN_PIXELS, ground->size.width);
    double bottom = fmin(pixels.north + GROUND_MARGIN_PIXELS, ground->size.height);
    if (!(left < right && top < bottom))
        return (pixel_box){0};
    return (pixel_box){(int)left, (int)top, {(int)right - (int)left, (int)bottom - (int)top}};
}

bool scan_read_ground(const scan *surface, const raster *ground, point_sink sink, error *err)
{
    pixel_box box = pixels_under(surface, ground);
    if (box.size.width == 0)
        return true;
    pixel_reading how = {ground, POINT_GROUND, transform_between(ground, surface->place), sink};
    bool ok = read_pixels(&how, box, err);
    OCTDestroyCoordinateTransformation(how.to_survey);
    return ok;
}
