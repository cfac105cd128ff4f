#include "gen/models/mesh/polygons.h"

#include "core/hash.h"

polygon_list *polygons_new(void)
{
    polygon_list *list = g_new(polygon_list, 1);
    *list =
        (polygon_list){g_array_new(false, false, sizeof(vertex)), g_array_new(false, false, sizeof(size_t)),
                       g_array_new(false, false, sizeof(polygon_entry))};
    return list;
}

void polygons_free(polygon_list *list)
{
    if (!list)
        return;
    g_array_unref(list->corners);
    g_array_unref(list->ring_sizes);
    g_array_unref(list->polygons);
    g_free(list);
}

static polygon_entry *entry_at(const polygon_list *list, size_t index)
{
    return &g_array_index(list->polygons, polygon_entry, index);
}

static vertex *corner_at(const polygon_list *list, size_t index)
{
    return &g_array_index(list->corners, vertex, index);
}

static size_t first_corner(const polygon_list *list, size_t polygon)
{
    return polygon < list->polygons->len ? entry_at(list, polygon)->first_corner : list->corners->len;
}

void polygons_start(polygon_list *list, uint32_t material_number)
{
    polygon_entry entry = {list->corners->len, list->ring_sizes->len, 0, material_number};
    g_array_append_val(list->polygons, entry);
}

static bool same_place(const vertex *a, const vertex *b)
{
    return a->at.x == b->at.x && a->at.y == b->at.y && a->at.z == b->at.z;
}

void polygons_add_ring(polygon_list *list, const vertex *corners, size_t count)
{
    while (count > 1 && same_place(corners, corners + count - 1))
        count--;
    size_t start = list->corners->len, kept = 0;
    g_array_set_size(list->corners, (guint)(start + count));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !same_place(corners + i - 1, corners + i))
            *corner_at(list, start + kept++) = corners[i];
    }
    g_array_set_size(list->corners, (guint)(start + kept));
    g_array_append_val(list->ring_sizes, kept);
    entry_at(list, list->polygons->len - 1)->ring_count++;
}

void polygons_truncate(polygon_list *list, size_t count)
{
    if (count >= list->polygons->len)
        return;
    g_array_set_size(list->corners, entry_at(list, count)->first_corner);
    g_array_set_size(list->ring_sizes, entry_at(list, count)->first_ring);
    g_array_set_size(list->polygons, (guint)count);
}

bounds polygons_bounds(const polygon_list *list, size_t first, size_t end)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = first_corner(list, first), last = first_corner(list, end); i < last; i++) {
        vec3 at = corner_at(list, i)->at;
        /* No comparison would notice a NAN. */
        if (!isfinite(at.x + at.y + at.z))
            at = (vec3){INFINITY, INFINITY, INFINITY};
        box.min = (vec3){MIN(box.min.x, at.x), MIN(box.min.y, at.y), MIN(box.min.z, at.z)};
        box.max = (vec3){MAX(box.max.x, at.x), MAX(box.max.y, at.y), MAX(box.max.z, at.z)};
    }
    return box;
}

void polygons_transform(polygon_list *list, size_t first, transform by)
{
    for (size_t i = first_corner(list, first); i < list->corners->len; i++)
        corner_at(list, i)->at = transform_point(&by, corner_at(list, i)->at);
}

static vertex raised(vertex corner, double height)
{
    corner.at.z += height;
    return corner;
}

void polygons_extrude(polygon_list *list, double height, uint32_t wall_material, uint32_t roof_material)
{
    if (list->corners->len == 0)
        return;
    g_autoptr(GArray) floor = g_array_copy(list->corners);
    g_autoptr(GArray) roof = g_array_copy(list->corners);
    for (guint i = 0; i < roof->len; i++)
        g_array_index(roof, vertex, i).at.z += height;
    size_t ring_count = list->ring_sizes->len;
    for (size_t p = 0, count = list->polygons->len; p < count; p++) {
        polygon_entry entry = *entry_at(list, p);
        polygons_start(list, roof_material);
        for (size_t r = 0, at = entry.first_corner; r < entry.ring_count; r++) {
            size_t size = g_array_index(list->ring_sizes, size_t, entry.first_ring + r);
            polygons_add_ring(list, &g_array_index(roof, vertex, at), size);
            at += size;
        }
    }
    for (size_t r = 0, at = 0; r < ring_count; r++) {
        size_t size = g_array_index(list->ring_sizes, size_t, r);
        for (size_t i = 0; i < size; i++) {
            vertex a = g_array_index(floor, vertex, at + i),
                   b = g_array_index(floor, vertex, at + (i + 1) % size);
            polygons_start(list, wall_material);
            polygons_add_ring(list, (vertex[]){a, b, raised(b, height), raised(a, height)}, 4);
        }
        at += size;
    }
}

static bool has_area(const vertex *corners, size_t count)
{
    const double least_m2 = 1e-9;
    for (size_t i = 2; i < count; i++) {
        if (triangle_area(corners[0].at, corners[i - 1].at, corners[i].at) > least_m2)
            return true;
    }
    return false;
}

/* The same for any order of the corners. Never 0. */
static uint64_t fingerprint(const polygon_list *list, size_t polygon)
{
    uint64_t sum = 0;
    for (size_t i = first_corner(list, polygon), end = first_corner(list, polygon + 1); i < end; i++)
        sum += hash_bytes(0, &corner_at(list, i)->at, sizeof(vec3));
    return sum | 1;
}

static bool is_new(uint64_t *seen, size_t slots, uint64_t print)
{
    size_t slot = print >> 1 & (slots - 1);
    while (seen[slot] && seen[slot] != print)
        slot = (slot + 1) & (slots - 1);
    bool absent = !seen[slot];
    seen[slot] = print;
    return absent;
}

bool polygons_cut(const polygon_list *list, mesh *shape, error *err)
{
    size_t slots = (size_t)2 << g_bit_storage(list->polygons->len);
    g_autofree uint64_t *seen = g_new0(uint64_t, slots);
    /* Of two alike, the one with a texture stays. */
    for (int textured = 1; textured >= 0; textured--) {
        for (size_t i = 0; i < list->polygons->len; i++) {
            const polygon_entry *entry = entry_at(list, i);
            bool has_image = g_array_index(shape->materials, material, entry->material).image != NULL;
            if (has_image != textured || first_corner(list, i + 1) == entry->first_corner)
                continue;
            const vertex *corners = corner_at(list, entry->first_corner);
            const size_t *sizes = &g_array_index(list->ring_sizes, size_t, entry->first_ring);
            if (has_area(corners, sizes[0]) && is_new(seen, slots, fingerprint(list, i)) &&
                !triangulate(corners, sizes, entry->ring_count, entry->material, shape->triangles, err))
                return false;
        }
    }
    return true;
}
