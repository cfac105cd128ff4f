#include "gen/lidar/roof_heights.h"

#include <math.h>

#include "gen/sources/source_page.h"

#define LEAST_SHARE 0.4
#define STEEPEST_SLOPE 2.0

typedef struct {
    source *from;
    cache_entry *held;
    column_pos held_at;
    bool has_failed;
    error *err;
} roof_reader;

static float pixel_at(roof_reader *reader, int32_t x, int32_t y)
{
    column_pos at = {floor_div(x, PAGE_SIDE), floor_div(y, PAGE_SIDE)};
    if (!reader->has_failed && (!reader->held || at.x != reader->held_at.x || at.z != reader->held_at.z)) {
        cache_release(reader->held);
        reader->held = page_get(reader->from, 0, at.x, at.z, reader->err);
        reader->held_at = at;
        reader->has_failed = !reader->held;
    }
    if (!reader->held)
        return NAN;
    const page *pixels = cache_value(reader->held);
    int index = (y - at.z * PAGE_SIDE) * PAGE_SIDE + x - at.x * PAGE_SIDE;
    return pixels->labels[index] >= LABEL_MEASURED ? pixels->values[index] : NAN;
}

/* Between the pixels of one roof only, or every step from roof to roof would become a ramp. */
static float roof_at(roof_reader *reader, pixel_point at)
{
    float own = pixel_at(reader, (int32_t)floor(at.x), (int32_t)floor(at.y));
    if (isnan(own))
        return NAN;
    double sum = 0, weights = 0;
    for (int corner = 0; corner < 4; corner++) {
        double x = floor(at.x - 0.5) + (corner & 1), y = floor(at.y - 0.5) + (corner >> 1);
        float height = pixel_at(reader, (int32_t)x, (int32_t)y);
        if (fabsf(height - own) <= STEEPEST_SLOPE * reader->from->grid_m) {
            double weight = (1 - fabs(x + 0.5 - at.x)) * (1 - fabs(y + 0.5 - at.y));
            sum += weight * height;
            weights += weight;
        }
    }
    return (float)(sum / weights);
}

static bool read_roofs(float *out, size_t *found, source *from, column_box box, const uint8_t *within,
                       error *err)
{
    int width = box_width(box), depth = box_depth(box);
    map_point start = column_centre(box.min);
    pixel_point corner, east, south;
    *found = 0;
    if (!source_pixel_at(from, start, &corner) ||
        !source_pixel_at(from, (map_point){start.x + width, start.z}, &east) ||
        !source_pixel_at(from, (map_point){start.x, start.z + depth}, &south))
        return true;
    roof_reader reader = {from, .err = err};
    for (int z = 0, i = 0; z < depth; z++) {
        for (int x = 0; x < width; x++, i++) {
            pixel_point at = {corner.x + (east.x - corner.x) * x / width + (south.x - corner.x) * z / depth,
                              corner.y + (east.y - corner.y) * x / width + (south.y - corner.y) * z / depth};
            out[i] = within[i] ? roof_at(&reader, at) : NAN;
            *found += !isnan(out[i]);
        }
    }
    cache_release(reader.held);
    return !reader.has_failed;
}

bool roof_heights(float **out, sources *all, column_box box, const uint8_t *within, error *err)
{
    const GPtrArray *list = all->by_role[ROLE_SURFACE];
    size_t count = (size_t)box_width(box) * (size_t)box_depth(box), wanted = 0, found;
    *out = NULL;
    for (size_t i = 0; list->len > 0 && i < count; i++)
        wanted += within[i] != 0;
    for (guint i = 0; i < list->len && !*out; i++) {
        if (!source_touches(list->pdata[i], box))
            continue;
        g_autofree float *heights = g_new(float, count);
        if (!read_roofs(heights, &found, list->pdata[i], box, within, err))
            return false;
        if (found > 0 && (double)found >= LEAST_SHARE * (double)wanted)
            *out = g_steal_pointer(&heights);
    }
    return true;
}
