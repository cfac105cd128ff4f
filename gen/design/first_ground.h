/* The ground of a world that starts from no survey. */
#pragma once
#include "gen/design/heightmap_file.h"

typedef struct {
    bool is_flat, has_hills;
    const char *heightmap;
    heightmap_measures measures;
    int seed;
} first_ground;

/* Writes it as a GeoTIFF around the origin of `world`. Blocks. */
bool first_ground_write(const char *path, const first_ground *wanted, const world_settings *world,
                        error *err);
