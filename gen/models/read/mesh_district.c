#include "gen/models/read/mesh_district.h"

#include "core/groups.h"
#include "core/hash.h"

enum { LEAST_BUILDINGS = 10, GRID_SIDE = 128 };

static const double least_width_m = 200;

/* Faces that hang together. Kept at the number of the polygon that leads them. */
typedef struct {
    uint32_t next; /* polygon of the same leader; 0 after the last */
    vec3 middle;   /* of its corners, at the height of the lowest */
    size_t corners;
} piece;

static void join(uint32_t *leaders, uint32_t a, uint32_t b)
{
    a = group_leader(leaders, a);
    b = group_leader(leaders, b);
    leaders[MAX(a, b)] = MIN(a, b);
}

static const vertex *corners_of(const polygon_list *list, uint32_t polygon, size_t *count)
{
    const polygon_entry *entry = &g_array_index(list->polygons, polygon_entry, polygon);
    *count = g_array_index(list->ring_sizes, size_t, entry->first_ring);
    return &g_array_index(list->corners, vertex, entry->first_corner);
}

static void join_by_corners(const polygon_list *list, uint32_t *leaders)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < list->polygons->len; i++) {
        leaders[i] = i;
        size_t count;
        const vertex *corners = corners_of(list, i, &count);
        for (size_t c = 0; c < count; c++) {
            void *key = GSIZE_TO_POINTER(hash_bytes(0, &corners[c].at, sizeof(vec3)));
            guint owner = GPOINTER_TO_UINT(g_hash_table_lookup(owners, key));
            if (owner)
                join(leaders, owner - 1, i);
            else
                g_hash_table_insert(owners, key, GUINT_TO_POINTER(i + 1));
        }
    }
}

static void find_middles(const polygon_list *list, uint32_t *leaders, piece *pieces)
{
    for (uint32_t i = 0; i < list->polygons->len; i++)
        pieces[i].middle.z = INFINITY;
    for (uint32_t i = 0; i < list->polygons->len; i++) {
        piece *whole = &pieces[group_leader(leaders, i)];
        size_t count;
        const vertex *corners = corners_of(list, i, &count);
        for (size_t c = 0; c < count; c++) {
            double base = fmin(whole->middle.z, corners[c].at.z);
            whole->middle = vec3_add_scaled(whole->middle, vec3_sub(corners[c].at, whole->middle),
                                            1 / (double)++whole->corners);
            whole->middle.z = base;
        }
    }
    for (uint32_t i = 0; i < list->polygons->len; i++)
        pieces[i].middle = pieces[group_leader(leaders, i)].middle;
}

static bool covers(const vertex *corners, size_t count, vec3 point)
{
    bool inside = false;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        vec3 a = corners[i].at, b = corners[j].at;
        inside ^=
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

static int cell_of(double at, double min, double max)
{
    return max > min ? (int)CLAMP((at - min) / (max - min) * GRID_SIDE, 0, GRID_SIDE - 1) : 0;
}

/* A piece whose middle is over or under a face of another, and whose base is a storey higher or lower,
 * belongs to it: a water tank on a roof, a pier under a deck. */
static void join_by_cover(const polygon_list *list, uint32_t *leaders, const piece *pieces, double unit_m)
{
    bounds all = polygons_bounds(list, 0, SIZE_MAX);
    g_autofree uint32_t *cells =
        g_new0(uint32_t, (size_t)GRID_SIDE * GRID_SIDE); /* lists of pieces, from 1 */
    g_autofree uint32_t *later = g_new0(uint32_t, list->polygons->len);
    const double storey_m = 3;
    size_t count;
    for (uint32_t i = 0; i < list->polygons->len; i++) {
        vec3 at = pieces[i].middle;
        uint32_t *cell =
            &cells[cell_of(at.y, all.min.y, all.max.y) * GRID_SIDE + cell_of(at.x, all.min.x, all.max.x)];
        if (leaders[i] == i) {
            later[i] = *cell;
            *cell = i + 1;
        }
    }
    for (uint32_t i = 0; i < list->polygons->len; i++) {
        bounds box = polygons_bounds(list, i, i + 1);
        const vertex *corners = corners_of(list, i, &count);
        for (int y = cell_of(box.min.y, all.min.y, all.max.y); y <= cell_of(box.max.y, all.min.y, all.max.y);
             y++) {
            for (int x = cell_of(box.min.x, all.min.x, all.max.x);
                 x <= cell_of(box.max.x, all.min.x, all.max.x); x++) {
                for (uint32_t other = cells[y * GRID_SIDE + x]; other; other = later[other - 1]) {
                    vec3 middle = pieces[other - 1].middle;
                    if (fabs(middle.z - pieces[i].middle.z) * unit_m > storey_m &&
                        covers(corners, count, middle))
                        join(leaders, i, other - 1);
                }
            }
        }
    }
}

static bool deliver_piece(const source_file *file, const city_object *whole, const piece *pieces,
                          uint32_t first, size_t number, error *err)
{
    g_autofree char *id = g_strdup_printf("%s-%zu", strrchr(file->path, '/') + 1, number);
    g_auto(city_object) object = city_object_new(OBJECT_UNKNOWN, id);
    uint32_t i = first;
    do {
        size_t count;
        const vertex *corners = corners_of(whole->polygons, i, &count);
        uint32_t look = g_array_index(whole->polygons->polygons, polygon_entry, i).material;
        if (!city_start_polygon(&object, &g_array_index(whole->shape->materials, material, look), err))
            return false;
        polygons_add_ring(object.polygons, corners, count);
        i = pieces[i].next;
    } while (i);
    return city_deliver(file, &object, (stated_crs){0}, err);
}

bool district_deliver(const source_file *file, const city_object *whole, bounds box, bool *is_district,
                      error *err)
{
    const polygon_list *list = whole->polygons;
    bool on_map = file->session->options->crs != NULL;
    double width = MIN(box.max.x - box.min.x, box.max.y - box.min.y);
    if (!isfinite(width) || (!on_map && width < least_width_m))
        return true;
    g_autofree piece *pieces = g_new0(piece, list->polygons->len);
    g_autofree uint32_t *leaders = g_new(uint32_t, list->polygons->len);
    join_by_corners(list, leaders);
    find_middles(list, leaders, pieces);
    join_by_cover(list, leaders, pieces,
                  file->session->options->unit_m > 0 ? file->session->options->unit_m : 1);
    size_t count = 0;
    for (uint32_t i = list->polygons->len; i-- > 0;) {
        uint32_t leader = group_leader(leaders, i);
        count += leader == i;
        if (leader != i) {
            pieces[i].next = pieces[leader].next;
            pieces[leader].next = i;
        }
    }
    *is_district = count >= (on_map ? 2 : LEAST_BUILDINGS);
    if (*is_district)
        city_set_origin(file->session, reading_ground_point(box));
    size_t number = 0;
    for (uint32_t i = 0; *is_district && i < list->polygons->len; i++) {
        if (leaders[i] == i && !deliver_piece(file, whole, pieces, i, ++number, err))
            return false;
    }
    return true;
}
