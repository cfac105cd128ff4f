#include "gen/osm/cells.h"

#include "gen/field/outline.h"

enum {
    FINEST_CELL = 256,
    LEVEL_FACTOR = 4,
    THEME_BITS = 9,
    PAGE_BITS = 4, /* each way */
    COORDINATE_BITS = 20,
    STEPS_PER_BLOCK = 4096,
};

uint64_t cell_key_of(const feature *item)
{
    int32_t level = 0, size = FINEST_CELL, middle = 1 << (COORDINATE_BITS - 1);
    for (; size < MAX(box_width(item->box), box_depth(item->box)); size *= LEVEL_FACTOR)
        level++;
    uint64_t x = floor_div((item->box.min.x + item->box.max.x) / 2, size) + middle;
    uint64_t z = floor_div((item->box.min.z + item->box.max.z) / 2, size) + middle;
    uint64_t page = ((uint64_t)level << COORDINATE_BITS | z >> PAGE_BITS) << COORDINATE_BITS | x >> PAGE_BITS;
    uint64_t within = (1 << PAGE_BITS) - 1;
    return ((page << PAGE_BITS | (z & within)) << PAGE_BITS | (x & within)) << THEME_BITS | item->themes;
}

unsigned cell_themes(uint64_t cell_key)
{
    return cell_key & ((1 << THEME_BITS) - 1);
}

uint64_t page_key_of(uint64_t cell_key)
{
    return cell_key >> (THEME_BITS + 2 * PAGE_BITS);
}

static int64_t steps_of(double blocks)
{
    return llrint(blocks * STEPS_PER_BLOCK);
}

static map_point point_of_steps(int64_t x, int64_t z)
{
    return (map_point){(double)x / STEPS_PER_BLOCK, (double)z / STEPS_PER_BLOCK};
}

map_point point_rounded(map_point point)
{
    return point_of_steps(steps_of(point.x), steps_of(point.z));
}

column_box box_of_parts(const polyline *parts, size_t count)
{
    map_point min = parts->points[0], max = min;
    for (const polyline *part = parts; part < parts + count; part++) {
        for (const map_point *point = part->points; point < part->points + part->count; point++) {
            min = (map_point){MIN(min.x, point->x), MIN(min.z, point->z)};
            max = (map_point){MAX(max.x, point->x), MAX(max.z, point->z)};
        }
    }
    return (column_box){column_of_point(point_rounded(min)), column_of_point(point_rounded(max))};
}

/* Seven bits to a byte, with the sign in the lowest. */
static void put_number(buffer *out, int64_t number)
{
    uint64_t bits = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    for (; bits >= 0x80; bits >>= 7)
        buffer_put_u8(out, (uint8_t)(bits | 0x80));
    buffer_put_u8(out, (uint8_t)bits);
}

static int64_t take_number(const uint8_t **at)
{
    uint64_t bits = 0;
    int shift = 0;
    for (; **at & 0x80; shift += 7)
        bits |= (uint64_t)(*(*at)++ & 0x7f) << shift;
    bits |= (uint64_t) * (*at)++ << shift;
    return (int64_t)(bits >> 1 ^ (bits & 1 ? UINT64_MAX : 0));
}

/* A record is its size, these numbers, the whole box of a piece, the tags, and the parts. */
enum {
    TAG_COUNT,
    PART_COUNT,
    POINT_COUNT,
    ID_TYPE,
    ID_NUMBER,
    PIECE,
    SHAPE,
    THEMES,
    IS_PIECE,
    PARENT,
    FIELD_COUNT
};

void feature_encode(buffer *out, const feature *item)
{
    int64_t fields[FIELD_COUNT] = {[TAG_COUNT] = (int64_t)item->tags.count,
                                   [PART_COUNT] = (int64_t)item->part_count,
                                   [ID_TYPE] = item->id.type,
                                   [ID_NUMBER] = item->id.number,
                                   [PIECE] = (int64_t)item->piece,
                                   [SHAPE] = item->shape,
                                   [THEMES] = item->themes,
                                   [IS_PIECE] = item->is_piece,
                                   [PARENT] = item->parent.number};
    for (size_t i = 0; i < item->part_count; i++)
        fields[POINT_COUNT] += (int64_t)item->parts[i].count;
    size_t start = out->size;
    buffer_extend(out, sizeof(uint32_t));
    for (int i = 0; i < FIELD_COUNT; i++)
        put_number(out, fields[i]);
    buffer_put(out, &item->whole_box, item->is_piece ? sizeof item->whole_box : 0);
    for (const tag *pair = item->tags.items; pair < item->tags.items + item->tags.count; pair++) {
        buffer_put(out, pair->key, strlen(pair->key) + 1);
        buffer_put(out, pair->value, strlen(pair->value) + 1);
    }
    int64_t x = 0, z = 0;
    for (const polyline *part = item->parts; part < item->parts + item->part_count; part++) {
        put_number(out, part->is_hole ? -(int64_t)part->count : (int64_t)part->count);
        for (const map_point *point = part->points; point < part->points + part->count; point++) {
            put_number(out, steps_of(point->x) - x);
            put_number(out, steps_of(point->z) - z);
            x = steps_of(point->x);
            z = steps_of(point->z);
        }
    }
    uint32_t size = (uint32_t)(out->size - start);
    memcpy(out->data + start, &size, sizeof size);
}

/* Returns the next record. */
static const uint8_t *take_fields(const uint8_t **at, int64_t fields[FIELD_COUNT])
{
    uint32_t size;
    memcpy(&size, *at, sizeof size);
    const uint8_t *next = *at + size;
    *at += sizeof size;
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = take_number(at);
    return next;
}

/* Where the next of each goes. */
typedef struct {
    tag *tags;
    polyline *parts;
    map_point *points;
} cell_room;

static const char *take_text(const uint8_t **at)
{
    const char *text = (const char *)*at;
    *at += strlen(text) + 1;
    return text;
}

static feature take_feature(const uint8_t **at, cell_room *room)
{
    int64_t fields[FIELD_COUNT], x = 0, z = 0;
    take_fields(at, fields);
    feature item = {.id = {(osm_type)fields[ID_TYPE], fields[ID_NUMBER]},
                    .piece = (uint64_t)fields[PIECE],
                    .shape = (feature_shape)fields[SHAPE],
                    .themes = (unsigned)fields[THEMES],
                    .tags = {room->tags, (size_t)fields[TAG_COUNT]},
                    .parts = room->parts,
                    .part_count = (size_t)fields[PART_COUNT],
                    .is_piece = fields[IS_PIECE],
                    .parent = {fields[PARENT] ? OSM_RELATION : OSM_NONE, fields[PARENT]}};
    if (item.is_piece) {
        memcpy(&item.whole_box, *at, sizeof item.whole_box);
        *at += sizeof item.whole_box;
    }
    for (size_t i = 0; i < item.tags.count; i++, room->tags++) {
        room->tags->key = take_text(at);
        room->tags->value = take_text(at);
    }
    for (size_t i = 0; i < item.part_count; i++) {
        int64_t count = take_number(at);
        *room->parts++ = (polyline){room->points, (size_t)ABS(count), count < 0};
        for (int64_t j = 0; j < ABS(count); j++) {
            x += take_number(at);
            z += take_number(at);
            *room->points++ = point_of_steps(x, z);
        }
    }
    item.box = box_of_parts(item.parts, item.part_count);
    item.whole_box = item.is_piece ? item.whole_box : item.box;
    return item;
}

feature_list *cell_decode(const uint8_t *records, size_t size, size_t *memory)
{
    size_t count = 0, tags = 0, parts = 0, points = 0;
    for (const uint8_t *at = records; at < records + size; count++) {
        int64_t fields[FIELD_COUNT];
        at = take_fields(&at, fields);
        tags += (size_t)fields[TAG_COUNT];
        parts += (size_t)fields[PART_COUNT];
        points += (size_t)fields[POINT_COUNT];
    }
    *memory = sizeof(feature_list) + count * (sizeof(feature) + sizeof(column_box)) + tags * sizeof(tag) +
              parts * sizeof(polyline) + points * sizeof(map_point) + size;
    feature_list *list = g_malloc(*memory);
    feature *items = (void *)(list + 1);
    column_box *boxes = (void *)(items + count);
    cell_room room = {.tags = (void *)(boxes + count)};
    room.parts = (void *)(room.tags + tags);
    room.points = (void *)(room.parts + parts);
    const uint8_t *at = memcpy(room.points + points, records, size);
    for (size_t i = 0; i < count; i++) {
        items[i] = take_feature(&at, &room);
        boxes[i] = items[i].box;
    }
    *list = (feature_list){items, count};
    return list;
}
