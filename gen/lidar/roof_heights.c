#include "gen/lidar/roof_heights.h"

#include <math.h>

#include "gen/sources/source_page.h"

#define LEAST_SHARE 0.4

/* Each column takes the pixel under it: interpolating would make a ramp of every step between two roofs. */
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
    g_autoptr(cache_entry) held = NULL;
    column_pos held_at = {0};
    for (int z = 0, i = 0; z < depth; z++) {
        for (int x = 0; x < width; x++, i++) {
            out[i] = NAN;
            if (!within[i])
                continue;
            column_pos pixel = {
                (int32_t)floor(corner.x + (east.x - corner.x) * x / width + (south.x - corner.x) * z / depth),
                (int32_t)floor(corner.y + (east.y - corner.y) * x / width +
                               (south.y - corner.y) * z / depth)};
            column_pos at = {floor_div(pixel.x, PAGE_SIDE), floor_div(pixel.z, PAGE_SIDE)};
            if (!held || at.x != held_at.x || at.z != held_at.z) {
                cache_release(held);
                held = page_get(from, 0, at.x, at.z, err);
                held_at = at;
            }
            if (!held)
                return false;
            const page *pixels = cache_value(held);
            int index = (pixel.z - at.z * PAGE_SIDE) * PAGE_SIDE + pixel.x - at.x * PAGE_SIDE;
            if (pixels->labels[index] >= LABEL_MEASURED) {
                out[i] = pixels->values[index];
                ++*found;
            }
        }
    }
    return true;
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
