#include "gen/city/sketch.h"

#include "core/buffer.h"
#include "gen/city/joins.h"
#include "gen/field/grid.h"

typedef struct {
    int16_t from_y, to_y;
    block_state block;
    uint8_t mode;
    uint8_t column; /* in its chunk */
} stroke;

typedef struct {
    stroke line;
    int16_t x, z; /* from the tile's corner */
} placed_stroke;

/* Its lines follow it, front and back, each with its final 0. */
typedef struct {
    block_pos at;
    uint32_t size; /* with those */
} sign_heading;

struct sketch {
    column_box tile;
    buffer drawn; /* of placed_stroke, until it is finished */
    buffer signs;
    stroke *strokes;        /* once finished: by chunk, and each chunk's in the order drawn */
    uint32_t *chunk_starts; /* of those, and the end */
};

/* The strokes of each column of the tile and the ring around it, in the order drawn. */
typedef struct {
    const placed_stroke *all;
    int width;
    uint32_t *firsts, *nexts; /* one more than an index; 0 at the end */
} stacks;

sketch *sketch_new(column_box tile)
{
    sketch *drawn = g_new(sketch, 1);
    *drawn = (sketch){.tile = tile};
    return drawn;
}

void sketch_free(sketch *drawn)
{
    if (!drawn)
        return;
    buffer_free(&drawn->drawn);
    buffer_free(&drawn->signs);
    g_free(drawn->strokes);
    g_free(drawn->chunk_starts);
    g_free(drawn);
}

void sketch_column(sketch *drawn, column_pos at, int from_y, int to_y, block_state block, stroke_mode mode)
{
    if (from_y > to_y || !box_contains(box_grown(drawn->tile, 1), at))
        return;
    *(placed_stroke *)(void *)buffer_extend(&drawn->drawn, sizeof(placed_stroke)) = (placed_stroke){
        {(int16_t)CLAMP(from_y, INT16_MIN, INT16_MAX), (int16_t)CLAMP(to_y, INT16_MIN, INT16_MAX), block,
         (uint8_t)mode, (uint8_t)((at.z & 15) * CHUNK_SIZE + (at.x & 15))},
        (int16_t)(at.x - drawn->tile.min.x),
        (int16_t)(at.z - drawn->tile.min.z)};
}

void sketch_block(sketch *drawn, block_pos at, block_state block)
{
    sketch_column(drawn, column_of_block(at), at.y, at.y, block, OVER_ANYTHING);
}

void sketch_sign(sketch *drawn, block_pos at, block_state sign, const sign_text *text)
{
    sketch_block(drawn, at, sign);
    if (!box_contains(drawn->tile, column_of_block(at)))
        return;
    size_t start = drawn->signs.size;
    buffer_extend(&drawn->signs, sizeof(sign_heading));
    for (int i = 0; i < 2 * SIGN_LINES; i++) {
        const char *line = (i < SIGN_LINES ? text->front : text->back)[i % SIGN_LINES];
        buffer_put(&drawn->signs, line, strlen(line) + 1);
    }
    sign_heading heading = {at, (uint32_t)(drawn->signs.size - start)};
    memcpy(drawn->signs.data + start, &heading, sizeof heading);
}

static bool may_replace(stroke_mode mode, block_state old)
{
    bool is_air = block_is(old, BLOCK_IS_AIR);
    return mode == OVER_ANYTHING || (mode == OVER_FILLED ? !is_air : is_air) ||
           (mode == OVER_EMPTY && old == BLOCK_WATER);
}

static uint32_t *first_in_stack(stacks sorted, int x, int z)
{
    return &sorted.firsts[(z + 1) * sorted.width + x + 1];
}

static stacks stacks_of(column_box tile, const placed_stroke *all, size_t count)
{
    field_size size = grid_over(box_grown(tile, 1), 1).size;
    stacks sorted = {all, size.width, g_new0(uint32_t, field_count(size)), g_new(uint32_t, count)};
    for (size_t i = count; i-- > 0;) {
        uint32_t *first = first_in_stack(sorted, all[i].x, all[i].z);
        sorted.nexts[i] = *first;
        *first = (uint32_t)i + 1;
    }
    return sorted;
}

static block_state drawn_at(stacks sorted, int x, int y, int z)
{
    block_state block = BLOCK_AIR;
    for (uint32_t next = *first_in_stack(sorted, x, z); next > 0; next = sorted.nexts[next - 1]) {
        const stroke *line = &sorted.all[next - 1].line;
        if (y >= line->from_y && y <= line->to_y && may_replace(line->mode, block))
            block = line->block;
    }
    return block;
}

static stroke joined_at(stacks sorted, const placed_stroke *whole, int y)
{
    int x = whole->x, z = whole->z;
    const block_state beside[FACE_COUNT] = {[FACE_UP] = drawn_at(sorted, x, y + 1, z),
                                            [FACE_NORTH] = drawn_at(sorted, x, y, z - 1),
                                            [FACE_SOUTH] = drawn_at(sorted, x, y, z + 1),
                                            [FACE_WEST] = drawn_at(sorted, x - 1, y, z),
                                            [FACE_EAST] = drawn_at(sorted, x + 1, y, z)};
    return (stroke){(int16_t)y, (int16_t)y, block_joined(whole->line.block, beside), whole->line.mode,
                    whole->line.column};
}

static bool is_to_join(block_state block)
{
    return block_joins(block) && block == block_default(block);
}

/* -1 outside the tile. */
static inline int chunk_of_stroke(column_box tile, const placed_stroke *placed)
{
    return placed->x < 0 || placed->z < 0 || placed->x >= box_width(tile) || placed->z >= box_depth(tile)
               ? -1
               : placed->z / CHUNK_SIZE * (box_width(tile) / CHUNK_SIZE) + placed->x / CHUNK_SIZE;
}

static size_t chunk_count(const sketch *drawn)
{
    return field_count(grid_over(drawn->tile, CHUNK_SIZE).size);
}

void sketch_finish(sketch *drawn)
{
    const placed_stroke *all = (const void *)drawn->drawn.data;
    size_t count = drawn->drawn.size / sizeof *all, chunks = chunk_count(drawn);
    if (count == 0)
        return;
    uint32_t *starts = drawn->chunk_starts = g_new0(uint32_t, chunks + 2);
    g_autofree bool *joins = g_new(bool, count);
    for (size_t i = 0; i < count; i++) {
        const stroke *line = &all[i].line;
        joins[i] = i > 0 && line->block == all[i - 1].line.block ? joins[i - 1] : is_to_join(line->block);
        int place = chunk_of_stroke(drawn->tile, &all[i]);
        if (place >= 0)
            starts[place + 2] += joins[i] ? (uint32_t)(line->to_y - line->from_y + 1) : 1;
    }
    for (size_t i = 2; i < chunks + 2; i++)
        starts[i] += starts[i - 1];
    stroke *kept = drawn->strokes = g_new(stroke, starts[chunks + 1]);
    stacks sorted = stacks_of(drawn->tile, all, count);
    for (size_t i = 0; i < count; i++) {
        int place = chunk_of_stroke(drawn->tile, &all[i]);
        if (place >= 0 && !joins[i])
            kept[starts[place + 1]++] = all[i].line;
        for (int y = all[i].line.from_y; place >= 0 && joins[i] && y <= all[i].line.to_y; y++)
            kept[starts[place + 1]++] = joined_at(sorted, &all[i], y);
    }
    g_free(sorted.firsts);
    g_free(sorted.nexts);
    buffer_free(&drawn->drawn);
}

size_t sketch_size(const sketch *drawn)
{
    size_t strokes = drawn->chunk_starts ? drawn->chunk_starts[chunk_count(drawn)] : 0;
    return sizeof *drawn + strokes * sizeof(stroke) + drawn->signs.capacity;
}

static void paint_stroke(const stroke *next, chunk *blocks)
{
    int x = next->column % CHUNK_SIZE, z = next->column / CHUNK_SIZE;
    if (next->mode == OVER_ANYTHING) {
        chunk_fill_column(blocks, x, z, next->from_y, next->to_y, next->block);
        return;
    }
    if (next->mode == OVER_AIR_ON_GRASS && chunk_get(blocks, x, next->from_y - 1, z) != BLOCK_GRASS_BLOCK)
        return;
    for (int y = next->from_y; y <= next->to_y; y++) {
        if (may_replace(next->mode, chunk_get(blocks, x, y, z)))
            chunk_set(blocks, x, y, z, next->block);
    }
}

static void paint_sign(block_pos at, const char *lines, chunk *blocks)
{
    sign_text text = {0};
    for (int i = 0; i < 2 * SIGN_LINES; i++)
        lines +=
            g_strlcpy((i < SIGN_LINES ? text.front : text.back)[i % SIGN_LINES], lines, SIGN_LINE_SIZE) + 1;
    chunk_put_sign(blocks, at, &text);
}

void sketch_paint(const sketch *drawn, chunk *blocks)
{
    if (!drawn->chunk_starts)
        return;
    column_box area = box_of_chunk(blocks->pos);
    size_t n = grid_index(grid_over(drawn->tile, CHUNK_SIZE), area.min);
    for (uint32_t i = drawn->chunk_starts[n]; i < drawn->chunk_starts[n + 1]; i++)
        paint_stroke(&drawn->strokes[i], blocks);
    sign_heading sign;
    for (size_t offset = 0; offset < drawn->signs.size; offset += sign.size) {
        memcpy(&sign, drawn->signs.data + offset, sizeof sign);
        if (box_contains(area, column_of_block(sign.at)))
            paint_sign(sign.at, (const char *)drawn->signs.data + offset + sizeof sign, blocks);
    }
}
