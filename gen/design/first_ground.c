#include "gen/design/first_ground.h"

#include <math.h>

#include "core/hash.h"
#include "gen/field/noise.h"

/* High enough for deep cuts to stay within the world. */
#define USUAL_LOWEST_M 50
#define USUAL_SIZE_M 2048
#define USUAL_HILLS_M 80

enum { HILL_PIXEL_M = 4, WIDEST_HILL_BITS = 14 /* of 64ths of a metre */, HILL_OCTAVES = 5 };

static float hills_at(int seed, int64_t x, int64_t z)
{
    float sum = 0, weight = 1;
    for (int octave = 0; octave < HILL_OCTAVES; octave++) {
        /* Each is turned against the last, or the lattice of the noise would show. */
        int64_t turned = (4 * x - 3 * z) / 5;
        z = (3 * x + 4 * z) / 5;
        x = turned;
        sum += weight * noise_at(hash_mix((uint64_t)seed, (uint64_t)octave), x, z, WIDEST_HILL_BITS - octave);
        weight *= 0.42F;
    }
    return sum;
}

static heightmap *invent(const first_ground *wanted)
{
    double size_m = isnan(wanted->measures.width_m) ? USUAL_SIZE_M : wanted->measures.width_m;
    int side = CLAMP((int)(size_m / HILL_PIXEL_M), 16, HEIGHTMAP_MOST_SIDE);
    heightmap *made = heightmap_new((field_size){side, side}, size_m, size_m);
    made->lowest_m = NAN;
    if (wanted->is_flat)
        return made;
    float lowest = INFINITY, highest = -INFINITY, *values = made->rises_m;
    double pixel = size_m / side * 64;
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        values[i] = hills_at(wanted->seed, llround(i % side * pixel), llround(row * pixel));
        lowest = MIN(lowest, values[i]);
        highest = MAX(highest, values[i]);
    }
    float height_m = (float)(isnan(wanted->measures.height_m) ? USUAL_HILLS_M : wanted->measures.height_m);
    for (int i = 0; i < side * side; i++)
        values[i] = (values[i] - lowest) / (highest - lowest) * height_m;
    return made;
}

bool first_ground_write(const char *path, const first_ground *wanted, const world_settings *world, error *err)
{
    world_settings metres = *world;
    metres.scale = 1;
    g_autoptr(geo) frame = geo_new(&metres, err);
    g_autoptr(heightmap) ground = !frame ? NULL
                                  : wanted->heightmap
                                      ? heightmap_read(wanted->heightmap, wanted->measures, err)
                                      : invent(wanted);
    if (!ground)
        return false;
    for (size_t i = 0; i < field_count(ground->size); i++)
        ground->rises_m[i] += isnan(ground->lowest_m) ? USUAL_LOWEST_M : (float)ground->lowest_m;
    placed_heights heights = {.frame = frame,
                              .corner = {-ground->width_m / 2, -ground->depth_m / 2},
                              .pixel_across = ground->width_m / ground->size.width,
                              .pixel_down = ground->depth_m / ground->size.height,
                              .size = ground->size,
                              .elevations_m = ground->rises_m};
    return heights_write(path, &heights, false, err);
}
