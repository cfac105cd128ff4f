#include "server/world/area.h"

#include "core/buffer.h"
#include "server/world/keys.h"

struct chunk_area {
    column_box bounds;
    uint64_t chunk_count;
    GHashTable *masks; /* NULL: all of `bounds` */
};

region_range regions_of_box(column_box box)
{
    return (region_range){region_of_chunk(chunk_of_column(box.min)),
                          region_of_chunk(chunk_of_column(box.max))};
}

region_mask region_mask_of_box(column_box box, region_pos region)
{
    region_mask mask = {0};
    column_box part = box_intersection(box, box_of_region(region));
    if (box_is_empty(part))
        return mask;
    chunk_pos first = chunk_of_column(part.min), last = chunk_of_column(part.max);
    uint32_t row = UINT32_MAX >> (REGION_CHUNKS - 1 - (last.x - first.x)) << (first.x & (REGION_CHUNKS - 1));
    for (int z = first.z; z <= last.z; z++)
        mask.rows[z & (REGION_CHUNKS - 1)] = row;
    return mask;
}

int region_mask_count(const region_mask *mask)
{
    int count = 0;
    for (int z = 0; z < REGION_CHUNKS; z++)
        count += __builtin_popcount(mask->rows[z]);
    return count;
}

chunk_area *area_of_box(column_box box, column_box border, error *err)
{
    box = box_intersection(box, border);
    if (box_is_empty(box)) {
        error_set(err, "the area lies outside the world's border");
        return NULL;
    }
    chunk_area *area = g_new0(chunk_area, 1);
    area->bounds = box_union(box_of_chunk(chunk_of_column(box.min)), box_of_chunk(chunk_of_column(box.max)));
    area->chunk_count = (uint64_t)box_width(area->bounds) * (uint64_t)box_depth(area->bounds) / CHUNK_COLUMNS;
    return area;
}

static void include_mask(void *key, void *value, void *context)
{
    chunk_area *area = context;
    const region_mask *mask = value;
    region_pos region = region_of_pointer(key);
    for (int z = 0; z < REGION_CHUNKS; z++) {
        uint32_t row = mask->rows[z];
        if (row == 0)
            continue;
        chunk_pos first = {region.x * REGION_CHUNKS + __builtin_ctz(row), region.z * REGION_CHUNKS + z};
        chunk_pos last = {(region.x + 1) * REGION_CHUNKS - 1 - __builtin_clz(row), first.z};
        column_box span = box_union(box_of_chunk(first), box_of_chunk(last));
        area->bounds = area->chunk_count > 0 ? box_union(area->bounds, span) : span;
        area->chunk_count += (uint64_t)__builtin_popcount(row);
    }
}

chunk_area *area_of_masks(GHashTable *masks)
{
    chunk_area *area = g_new0(chunk_area, 1);
    area->masks = masks;
    g_hash_table_foreach(masks, include_mask, area);
    if (area->chunk_count == 0)
        g_clear_pointer(&area, area_free);
    return area;
}

void area_free(chunk_area *area)
{
    if (area && area->masks)
        g_hash_table_destroy(area->masks);
    g_free(area);
}

static void put_mask(void *key, void *value, void *out)
{
    buffer_put_u64(out, GPOINTER_TO_SIZE(key));
    for (int z = 0; z < REGION_CHUNKS; z++)
        buffer_put_u32(out, ((const region_mask *)value)->rows[z]);
}

/* The bounds, and then any masks. */
GBytes *area_encode(const chunk_area *area)
{
    buffer out = {0};
    buffer_put_u64(&out, xz_key(area->bounds.min.x, area->bounds.min.z));
    buffer_put_u64(&out, xz_key(area->bounds.max.x, area->bounds.max.z));
    if (area->masks)
        g_hash_table_foreach(area->masks, put_mask, &out);
    GBytes *bytes = g_bytes_new(out.data, out.size);
    buffer_free(&out);
    return bytes;
}

static column_pos read_column(reader *in)
{
    int32_t x = (int32_t)reader_u32(in);
    return (column_pos){x, (int32_t)reader_u32(in)};
}

chunk_area *area_decode(GBytes *bytes)
{
    reader in = {.at = g_bytes_get_data(bytes, NULL), .left = g_bytes_get_size(bytes)};
    column_pos min = read_column(&in), max = read_column(&in);
    error ignored;
    if (in.failed || in.left == 0)
        return in.failed ? NULL : area_of_box((column_box){min, max}, (column_box){min, max}, &ignored);
    g_autoptr(GHashTable) masks = xz_table_new(g_free);
    while (in.left > 0 && !in.failed) {
        region_mask *mask = g_new(region_mask, 1);
        g_hash_table_insert(masks, GSIZE_TO_POINTER(reader_u64(&in)), mask);
        for (int z = 0; z < REGION_CHUNKS; z++)
            mask->rows[z] = reader_u32(&in);
    }
    return in.failed ? NULL : area_of_masks(g_steal_pointer(&masks));
}

column_box area_bounds(const chunk_area *area)
{
    return area->bounds;
}

uint64_t area_chunk_count(const chunk_area *area)
{
    return area->chunk_count;
}

uint64_t area_region_count(const chunk_area *area)
{
    region_range range = regions_of_box(area->bounds);
    return area->masks
               ? g_hash_table_size(area->masks)
               : (uint64_t)(range.max.x - range.min.x + 1) * (uint64_t)(range.max.z - range.min.z + 1);
}

region_mask area_mask(const chunk_area *area, region_pos region)
{
    if (!area->masks)
        return region_mask_of_box(area->bounds, region);
    const region_mask *mask = g_hash_table_lookup(area->masks, xz_pointer(region.x, region.z));
    return mask ? *mask : (region_mask){0};
}

region_walk region_walk_start(const chunk_area *area)
{
    region_range range = regions_of_box(area->bounds);
    return (region_walk){area, range, range.min, range.min.x};
}

bool region_walk_next(region_walk *walk, region_pos *pos, region_mask *mask)
{
    /* In strips this wide, the tiles that two regions share are still in memory for the second. */
    enum { STRIP_REGIONS = 4 };
    while (walk->strip_x <= walk->range.max.x) {
        *pos = walk->next;
        if (++walk->next.x > MIN(walk->strip_x + STRIP_REGIONS - 1, walk->range.max.x)) {
            if (++walk->next.z > walk->range.max.z) {
                walk->next.z = walk->range.min.z;
                walk->strip_x += STRIP_REGIONS;
            }
            walk->next.x = walk->strip_x;
        }
        *mask = area_mask(walk->area, *pos);
        if (region_mask_count(mask) > 0)
            return true;
    }
    return false;
}

bool area_visit(const chunk_area *area, bool (*visit)(chunk_pos pos, void *context), void *context)
{
    region_range range = regions_of_box(area->bounds);
    for (region_pos region = range.min; region.z <= range.max.z; region.z++) {
        for (region.x = range.min.x; region.x <= range.max.x; region.x++) {
            region_mask mask = area_mask(area, region);
            for (int z = 0; z < REGION_CHUNKS; z++) {
                for (uint32_t row = mask.rows[z]; row; row &= row - 1) {
                    chunk_pos pos = {region.x * REGION_CHUNKS + __builtin_ctz(row),
                                     region.z * REGION_CHUNKS + z};
                    if (!visit(pos, context))
                        return false;
                }
            }
        }
    }
    return true;
}
