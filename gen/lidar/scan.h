/* One file of a survey, placed on Earth: a point cloud, or a raster whose pixels count as points.
 * Every call needs an offline thread. */
#pragma once
#include "gen/lidar/las.h"
#include "gen/sources/raster.h"

typedef struct {
    raster *place;   /* its path, CRS, unit of height and notes; for a raster, the file itself */
    las_file *cloud; /* NULL for a raster */
    crs_box bounds;
    double metres_x, metres_y; /* on the ground, per unit of the CRS */
    double spacing_m;          /* between its points */
} scan;

/* Appends the paths of the LAS and LAZ files in a file, a folder or a zip archive, in order of name. */
bool clouds_find(const char *path, GPtrArray *paths, error *err);

/* A cloud with no points gives a scan with no `place`. */
scan *scan_of_cloud(const char *path, const source_setting *setting, const char *scratch, error *err);
/* Takes over the raster, also when it fails. */
scan *scan_of_raster(raster *place, error *err);
void scan_free(scan *file);

/* Sets the metres per unit of a scan that has its place and bounds. */
bool scan_measure(scan *file, error *err);

/* Leaves out the points that lie beyond its bounds or at impossible heights, and fails if they are many. */
bool scan_read_cloud(const scan *file, const char *scratch, point_sink sink, error *err);
bool scan_read_surface(const scan *file, point_sink sink, error *err);
/* Gives the pixels of a ground model under and around a surface model, in its CRS, as ground points. */
bool scan_read_ground(const scan *surface, const raster *ground, point_sink sink, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(scan, scan_free)
