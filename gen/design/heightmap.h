/* A rectangle of heights with no place on Earth. Constant once filled, and shared by counting. */
#pragma once
#include "core/error.h"
#include "gen/field/field.h"

enum { HEIGHTMAP_MOST_SIDE = 2048 };

typedef struct {
    uint64_t hash;
    field_size size;
    double width_m, depth_m, lowest_m;
    float rises_m[]; /* above the lowest point, row by row from the top */
} heightmap;

/* All zeros. */
heightmap *heightmap_new(field_size size, double width_m, double depth_m);
/* Once its values are in. */
void heightmap_seal(heightmap *relief);
heightmap *heightmap_hold(heightmap *relief);
void heightmap_release(heightmap *relief);

/* At shares of its width and depth. */
float heightmap_sample(const heightmap *relief, double across, double down);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(heightmap, heightmap_release)
