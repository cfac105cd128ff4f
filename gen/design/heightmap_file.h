/* Heightmaps to and from files. All of these block. */
#pragma once
#include "gen/design/heightmap.h"
#include "gen/geo/geo.h"

/* Both override the file. NaN: as it says, or for a plain picture a metre a pixel and 100 m up to white. */
typedef struct {
    double width_m, height_m;
} heightmap_measures;

/* From any raster that GDAL reads. Its `lowest_m` is NaN where the file does not tell. */
heightmap *heightmap_read(const char *path, heightmap_measures given, error *err);

/* Elevations in their place on a map. */
typedef struct {
    const geo *frame;
    map_point corner;
    double pixel_across, pixel_down; /* blocks */
    field_size size;
    float *elevations_m;
    float lowest_m, highest_m; /* set by writing */
} placed_heights;

/* As a GeoTIFF of metres, or as a PNG of 16 bits from the lowest to the highest. */
bool heights_write(const char *path, placed_heights *heights, bool as_png, error *err);
