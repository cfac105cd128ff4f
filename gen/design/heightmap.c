#include "gen/design/heightmap.h"

#include "core/hash.h"

heightmap *heightmap_new(field_size size, double width_m, double depth_m)
{
    heightmap *relief = g_atomic_rc_box_alloc0(sizeof *relief + field_count(size) * sizeof(float));
    relief->size = size;
    relief->width_m = width_m;
    relief->depth_m = depth_m;
    return relief;
}

void heightmap_seal(heightmap *relief)
{
    const double measures[] = {relief->size.width, relief->width_m, relief->depth_m};
    relief->hash = hash_bytes(hash_bytes(0, measures, sizeof measures), relief->rises_m,
                              field_count(relief->size) * sizeof(float));
}

heightmap *heightmap_hold(heightmap *relief)
{
    return g_atomic_rc_box_acquire(relief);
}

void heightmap_release(heightmap *relief)
{
    g_atomic_rc_box_release(relief);
}

float heightmap_sample(const heightmap *relief, double across, double down)
{
    int width = relief->size.width, height = relief->size.height;
    double x = CLAMP(across * width - 0.5, 0, width - 1), z = CLAMP(down * height - 0.5, 0, height - 1);
    int left = (int)x, top = (int)z, right = MIN(left + 1, width - 1);
    const float *upper = relief->rises_m + (size_t)top * width,
                *lower = relief->rises_m + (size_t)MIN(top + 1, height - 1) * width;
    float share = (float)(x - left);
    return mix(mix(upper[left], upper[right], share), mix(lower[left], lower[right], share),
               (float)(z - top));
}
