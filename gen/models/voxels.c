#include "gen/models/voxels.h"

#include "gen/buildings/footprint.h"
#include "gen/buildings/materials.h"
#include "gen/models/packing.h"

enum { RUNS_ONLY_FORMAT = 1, VOXELS_FORMAT = 2, RUN_BYTES = 10 };

typedef struct {
    int bottom, top;
} layer_range;

static layer_range layers_at(const massing *body, column_pos at)
{
    size_t i = box_index(body->box, at);
    if (!box_contains(body->box, at) || isnan(body->tops[i]))
        return (layer_range){INT16_MAX, INT16_MIN};
    int top = (int)floorf(body->tops[i] + 0.5F);
    int bottom = (int)floorf((isnan(body->undersides[i]) ? body->base : body->undersides[i]) + 0.5F);
    return (layer_range){MIN(bottom, top), top};
}

static void add_run(voxels *shape, column_pos at, int from, int to, block_state block)
{
    if (from <= to)
        shape->runs[shape->run_count++] =
            (voxel_run){(int16_t)at.x, (int16_t)from, (int16_t)at.z, (uint16_t)(to - from + 1), block};
}

voxels *voxels_of_massing(massing *body)
{
    voxels *shape = g_new(voxels, 1);
    *shape = (voxels){g_new(voxel_run, 3 * box_columns(body->box)), .body = body};
    block_state wall = material_block(
        NULL, body->walls.is_known ? &body->walls.colour : &plain_material.colour, NULL, SURFACE_WALL);
    block_state roof =
        body->roof.is_known ? material_block(NULL, &body->roof.colour, NULL, SURFACE_FLAT_ROOF) : wall;
    for (column_pos at = body->box.min; at.z <= body->box.max.z; at.z++) {
        for (at.x = body->box.min.x; at.x <= body->box.max.x; at.x++) {
            layer_range own = layers_at(body, at), room = {own.bottom + 1, own.top - 1};
            if (own.bottom > own.top)
                continue;
            for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
                layer_range beside =
                    layers_at(body, column_of_block(block_beside((block_pos){at.x, 0, at.z}, side)));
                room = (layer_range){MAX(room.bottom, beside.bottom), MIN(room.top, beside.top)};
            }
            bool is_hollow = room.bottom <= room.top;
            add_run(shape, at, own.bottom, (is_hollow ? room.bottom : own.top) - 1, wall);
            if (is_hollow)
                add_run(shape, at, room.top + 1, own.top - 1, wall);
            add_run(shape, at, own.top, own.top, roof);
        }
    }
    shape->runs = g_renew(voxel_run, shape->runs, shape->run_count);
    return shape;
}

void voxels_free(voxels *shape)
{
    if (!shape)
        return;
    massing_free(shape->body);
    g_free(shape->runs);
    g_free(shape);
}

voxel_extent voxels_extent(const voxels *shape, column_pos anchor)
{
    voxel_extent extent = {{{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}}, INT16_MAX, INT16_MIN, 0};
    for (size_t i = 0; i < shape->run_count; i++) {
        const voxel_run *run = &shape->runs[i];
        extent.box = box_union(extent.box, box_of_square(anchor.x + run->x, anchor.z + run->z, 1));
        extent.min_y = MIN(extent.min_y, run->y);
        extent.max_y = MAX(extent.max_y, run->y + run->length - 1);
        extent.count += run->length;
    }
    return extent;
}

size_t voxels_seek(const voxels *shape, column_pos at)
{
    size_t low = 0, high = shape->run_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const voxel_run *run = &shape->runs[middle];
        if (run->z < at.z || (run->z == at.z && run->x < at.x))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Writes the name of each block in use, and numbers it from 1 in `numbers`. An empty name ends the list. */
static void put_names(const voxels *shape, uint16_t *numbers, buffer *out)
{
    uint16_t count = 0;
    for (size_t i = 0; i < shape->run_count; i++) {
        block_state block = shape->runs[i].block;
        if (numbers[block])
            continue;
        numbers[block] = ++count;
        char text[BLOCK_TEXT_SIZE];
        size_t length = strlen(block_format(block, text));
        buffer_put_u8(out, (uint8_t)length);
        buffer_put(out, text, length);
    }
    buffer_put_u8(out, 0);
}

static void put_runs(const voxels *shape, buffer *out)
{
    g_autofree uint16_t *numbers = g_new0(uint16_t, BLOCK_STATE_COUNT);
    put_names(shape, numbers, out);
    voxel_run previous = {0};
    for (size_t i = 0; i < shape->run_count; i++) {
        voxel_run run = shape->runs[i];
        /* Steps repeat where positions do not, and so compress better. */
        buffer_put_u16(out, (uint16_t)(run.z - previous.z));
        buffer_put_u16(out, (uint16_t)(run.x - previous.x));
        buffer_put_u16(out, (uint16_t)run.y);
        buffer_put_u16(out, run.length);
        buffer_put_u16(out, (uint16_t)(numbers[run.block] - 1));
        previous = run;
    }
}

void voxels_encode(const voxels *shape, buffer *out)
{
    buffer plain = {0};
    buffer_put_u8(&plain, (uint8_t)shape->kind);
    buffer_put_u8(&plain, shape->body != NULL);
    if (shape->body)
        massing_encode(shape->body, &plain);
    else
        put_runs(shape, &plain);
    blob_pack(VOXELS_FORMAT, &plain, out);
    buffer_free(&plain);
}

static bool read_names(reader *in, GArray *blocks)
{
    for (size_t length; (length = reader_u8(in)) > 0;) {
        const uint8_t *bytes = reader_take(in, length);
        g_autofree char *text = g_strndup((const char *)bytes, length);
        block_state block;
        if (!text || !block_parse(text, &block))
            return false;
        g_array_append_val(blocks, block);
    }
    return !in->failed;
}

static voxels *read_runs(reader in)
{
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(block_state));
    if (!read_names(&in, blocks) || in.left % RUN_BYTES != 0)
        return NULL;
    g_autoptr(voxels) shape = g_new0(voxels, 1);
    shape->run_count = in.left / RUN_BYTES;
    shape->runs = g_new(voxel_run, shape->run_count);
    voxel_run run = {0};
    for (size_t i = 0; i < shape->run_count; i++) {
        run.z = (int16_t)(run.z + reader_u16(&in));
        run.x = (int16_t)(run.x + reader_u16(&in));
        run.y = (int16_t)reader_u16(&in);
        run.length = reader_u16(&in);
        uint16_t number = reader_u16(&in);
        if (number >= blocks->len)
            return NULL;
        run.block = g_array_index(blocks, block_state, number);
        shape->runs[i] = run;
    }
    return g_steal_pointer(&shape);
}

static voxels *read_plain(reader in, uint8_t format)
{
    if (format == RUNS_ONLY_FORMAT)
        return read_runs(in);
    uint8_t kind = reader_u8(&in), is_massing = reader_u8(&in);
    if (kind >= OBJECT_KIND_COUNT)
        return NULL;
    massing *body = is_massing ? massing_decode(&in) : NULL;
    voxels *shape = body ? voxels_of_massing(body) : is_massing ? NULL : read_runs(in);
    if (shape)
        shape->kind = (object_kind)kind;
    return shape;
}

voxels *voxels_decode(reader packed)
{
    buffer plain = {0};
    uint8_t format = packed.left > 0 && *packed.at == RUNS_ONLY_FORMAT ? RUNS_ONLY_FORMAT : VOXELS_FORMAT;
    voxels *shape = blob_unpack(format, packed, &plain)
                        ? read_plain((reader){plain.data, plain.size, false}, format)
                        : NULL;
    buffer_free(&plain);
    return shape;
}
