/* Control points to and from files. Both block. */
#pragma once
#include "server/world/design/report.h"

typedef struct {
    const char *design;         /* NULL: as the file says, or else its name */
    const char *crs;            /* NULL: as the file says, or else longitude and latitude */
    bool keeps_points;          /* of the designs that the file names */
    double radius_m, slope_deg; /* for points that have none; NaN: they must */
} point_reading_options;

/* The orders that put a CSV file, or any vector file that GDAL reads, into a world. */
json_object *points_read(const char *path, point_reading_options options, error *err);
/* `points` is an array as in `design_state_json`. CSV if the name ends so, and else GeoJSON. */
bool points_write(const char *path, json_object *points, error *err);

bool path_has_ending(const char *path, const char *ending);
/* The file's name without its folder and ending, as a design's. */
bool name_of_file(const char *path, char out[DESIGN_NAME_SIZE], error *err);
