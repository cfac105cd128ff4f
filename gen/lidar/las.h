/* LAS 1.0 to 1.4 and its compressed form, LAZ. Paths are GDAL's, so they may lead into a zip archive. */
#pragma once
#include <ogr_srs_api.h>

#include "gen/lidar/point.h"

typedef enum { RECORD_WKT, RECORD_KEYS, RECORD_KEY_NUMBERS, RECORD_KEY_TEXTS, CRS_RECORDS } crs_record;

typedef struct {
    char *path;
    int minor_version, format, record_size;
    bool is_compressed, has_chunks, prefers_wkt;
    uint64_t first_point, count;
    double scale[3], offset[3];
    crs_box bounds;
    GBytes *crs_records[CRS_RECORDS]; /* NULL where it has none */
} las_file;

/* Reads the header. */
las_file *las_open(const char *path, error *err);
void las_free(las_file *file);

typedef struct {
    double z_scale, z_offset; /* from the file's unit to metres */
    uint64_t most_points;
    const char *scratch; /* a folder */
} las_reading;

bool las_read(const las_file *file, las_reading how, point_sink sink, error *err);

/* NULL if it states none. `z_unit_m` is 0 unless a key gives the unit of heights. */
OGRSpatialReferenceH las_crs(const las_file *file, double *z_unit_m);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(las_file, las_free)
