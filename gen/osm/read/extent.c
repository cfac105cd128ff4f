#include "gen/osm/read/extent.h"

#include <math.h>

#include "core/hash.h"
#include "core/order.h"
#include "gen/osm/feature.h"

#define FIRST_PACKED (INT64_C(1) << 60)
#define LONGITUDES (INT64_C(360) * FIXED_DEGREE + 1)

lat_lon place_degrees(fixed_place at)
{
    return (lat_lon){(double)at.lat / FIXED_DEGREE, (double)at.lon / FIXED_DEGREE};
}

fixed_box fixed_box_around(const lat_lon *places, size_t count)
{
    fixed_box box = NO_PLACES;
    for (size_t i = 0; i < count; i++) {
        fixed_place at = {(int32_t)lround(places[i].lat * FIXED_DEGREE),
                          (int32_t)lround(places[i].lon * FIXED_DEGREE)};
        box = fixed_box_union(box, (fixed_box){at, at});
    }
    return box;
}

fixed_box fixed_box_union(fixed_box a, fixed_box b)
{
    return (fixed_box){{MIN(a.min.lat, b.min.lat), MIN(a.min.lon, b.min.lon)},
                       {MAX(a.max.lat, b.max.lat), MAX(a.max.lon, b.max.lon)}};
}

fixed_box fixed_box_intersection(fixed_box a, fixed_box b)
{
    return (fixed_box){{MAX(a.min.lat, b.min.lat), MAX(a.min.lon, b.min.lon)},
                       {MIN(a.max.lat, b.max.lat), MIN(a.max.lon, b.max.lon)}};
}

bool fixed_box_is_empty(fixed_box box)
{
    return box.min.lat > box.max.lat || box.min.lon > box.max.lon;
}

void sample_offer(value_sample *sample, int64_t value)
{
    uint64_t slot = sample->offered++;
    if (sample->count < G_N_ELEMENTS(sample->values))
        sample->count++;
    else
        slot = hash_mix(0, slot) % sample->offered;
    if (slot < sample->count)
        sample->values[slot] = value;
}

int64_t place_packed(fixed_place at)
{
    fixed_place least = WHOLE_EARTH.min;
    return FIRST_PACKED + ((int64_t)at.lat - least.lat) * LONGITUDES + ((int64_t)at.lon - least.lon);
}

bool is_packed_place(int64_t number)
{
    return number >= FIRST_PACKED;
}

fixed_place place_unpacked(int64_t number)
{
    fixed_place least = WHOLE_EARTH.min;
    return (fixed_place){(int32_t)((number - FIRST_PACKED) / LONGITUDES + least.lat),
                         (int32_t)((number - FIRST_PACKED) % LONGITUDES + least.lon)};
}

extent *extent_new(void)
{
    extent *seen = g_new0(extent, 1);
    seen->stated = g_array_new(FALSE, FALSE, sizeof(fixed_box));
    seen->all = NO_PLACES;
    return seen;
}

void extent_free(extent *seen)
{
    g_array_unref(seen->stated);
    g_free(seen);
}

/* A box half way round the Earth is that of a larger file, or of one across the date line. */
void extent_take_bounds(extent *seen, fixed_box bounds)
{
    enum { MOST_BOXES = 1024 };
    if (place_is_known(bounds.min) && place_is_known(bounds.max) && bounds.min.lat < bounds.max.lat &&
        bounds.min.lon < bounds.max.lon && (int64_t)bounds.max.lon - bounds.min.lon < 180 * FIXED_DEGREE &&
        seen->stated->len < MOST_BOXES)
        g_array_append_val(seen->stated, bounds);
}

static void take_place(extent *seen, fixed_place at)
{
    if (!place_is_known(at))
        return;
    seen->all = fixed_box_union(seen->all, (fixed_box){at, at});
    sample_offer(&seen->places, place_packed(at));
}

void extent_take_element(extent *seen, const element *item)
{
    if (item->type == OSM_NODE && !item->is_deleted)
        take_place(seen, item->at);
    for (size_t i = 0; i < item->node_count; i++)
        take_place(seen, item->nodes[i].at);
}

static int compare_whole(const void *first, const void *second)
{
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return ORDER_OF(a, b);
}

/* From the bulk of the values outwards, as long as the next is near. A ferry's few nodes are not. */
static void without_strays(int32_t *values, size_t count, int32_t *min, int32_t *max)
{
    enum { TAIL_SHARE = 50, REACH_SHARE = 4, LEAST_REACH = FIXED_DEGREE / 200 };
    qsort(values, count, sizeof *values, compare_whole);
    size_t low = count / TAIL_SHARE, high = count - 1 - low;
    int64_t reach = MAX(((int64_t)values[high] - values[low]) / REACH_SHARE, LEAST_REACH);
    int64_t least = values[low] - reach, most = values[high] + reach;
    while (low > 0 && values[low - 1] >= least)
        low--;
    while (high < count - 1 && values[high + 1] <= most)
        high++;
    *min = *min >= least ? *min : values[low];
    *max = *max <= most ? *max : values[high];
}

static fixed_box bulk_of(const extent *seen)
{
    size_t count = seen->places.count;
    g_autofree int32_t *lats = g_new(int32_t, count);
    g_autofree int32_t *lons = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++) {
        fixed_place at = place_unpacked(seen->places.values[i]);
        lats[i] = at.lat;
        lons[i] = at.lon;
    }
    fixed_box box = seen->all;
    without_strays(lats, count, &box.min.lat, &box.max.lat);
    without_strays(lons, count, &box.min.lon, &box.max.lon);
    return box;
}

static int32_t moved_within(int32_t value, int by, int32_t limit)
{
    return CLAMP(value + by, -limit, limit);
}

GArray *extent_boxes(extent *seen, bool *are_stated)
{
    /* Open sea has no nodes, so bounds hold this far beyond them. Farther, they are those of a larger file.
     */
    enum { SLACK = FIXED_DEGREE / 20 };
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(fixed_box));
    *are_stated = false;
    if (seen->places.count == 0)
        return boxes;
    fixed_place limit = WHOLE_EARTH.max;
    fixed_box near = {{moved_within(seen->all.min.lat, -SLACK, limit.lat),
                       moved_within(seen->all.min.lon, -SLACK, limit.lon)},
                      {moved_within(seen->all.max.lat, SLACK, limit.lat),
                       moved_within(seen->all.max.lon, SLACK, limit.lon)}};
    for (guint i = 0; i < seen->stated->len; i++) {
        fixed_box box = fixed_box_intersection(g_array_index(seen->stated, fixed_box, i), near);
        if (!fixed_box_is_empty(box))
            g_array_append_val(boxes, box);
    }
    *are_stated = boxes->len > 0;
    if (!*are_stated) {
        fixed_box bulk = bulk_of(seen);
        g_array_append_val(boxes, bulk);
    }
    return boxes;
}
