#include "gen/city/sketch.h"

#include "gen/city/joins.h"
#include "gen/field/grid.h"

typedef struct {
    uint32_t cell; /* in the grid; once finished, in the chunk */
    int16_t from_y, to_y;
    block_state block;
    uint8_t mode;
} stroke;

struct sketch {
    column_box tile;
    grid cells; /* the tile and one column around it */
    GArray *strokes, *signs;
    uint32_t *chunk_starts; /* once finished: each chunk's first stroke, and the end */
};

/* Strokes by column, each column's in the order drawn. */
typedef struct {
    stroke *strokes;
    uint32_t *starts;
} stacks;

sketch *sketch_new(column_box tile)
{
    sketch *drawn = g_new(sketch, 1);
    *drawn = (sketch){tile, grid_over(box_grown(tile, 1), 1), g_array_new(FALSE, FALSE, sizeof(stroke)),
                      g_array_new(FALSE, FALSE, sizeof(chunk_sign)), NULL};
    return drawn;
}

void sketch_free(sketch *drawn)
{
    if (!drawn)
        return;
    g_array_unref(drawn->strokes);
    g_array_unref(drawn->signs);
    g_free(drawn->chunk_starts);
    g_free(drawn);
}

static uint32_t cell_of(const sketch *drawn, column_pos at)
{
    return (uint32_t)((at.z - drawn->cells.z) * drawn->cells.size.width + (at.x - drawn->cells.x));
}

void sketch_column(sketch *drawn, column_pos at, int from_y, int to_y, block_state block, stroke_mode mode)
{
    if (from_y > to_y || !box_contains(box_grown(drawn->tile, 1), at))
        return;
    stroke added = {cell_of(drawn, at), (int16_t)CLAMP(from_y, INT16_MIN, INT16_MAX),
                    (int16_t)CLAMP(to_y, INT16_MIN, INT16_MAX), block, (uint8_t)mode};
    g_array_append_val(drawn->strokes, added);
}

void sketch_block(sketch *drawn, block_pos at, block_state block)
{
    sketch_column(drawn, column_of_block(at), at.y, at.y, block, OVER_ANYTHING);
}

void sketch_sign(sketch *drawn, block_pos at, block_state sign, const sign_text *text)
{
    sketch_block(drawn, at, sign);
    if (box_contains(drawn->tile, column_of_block(at)))
        g_array_append_vals(drawn->signs, &(chunk_sign){at, *text}, 1);
}

static bool may_replace(stroke_mode mode, block_state old)
{
    bool is_air = block_is(old, BLOCK_IS_AIR);
    return mode == OVER_ANYTHING || (mode == OVER_FILLED ? !is_air : is_air) ||
           (mode == OVER_EMPTY && old == BLOCK_WATER);
}

static stacks stacks_of(const sketch *drawn)
{
    size_t columns = field_count(drawn->cells.size);
    const stroke *all = (const void *)drawn->strokes->data;
    stacks sorted = {g_new0(stroke, drawn->strokes->len), g_new0(uint32_t, columns + 2)};
    for (guint i = 0; i < drawn->strokes->len; i++)
        sorted.starts[all[i].cell + 2]++;
    for (size_t i = 2; i < columns + 2; i++)
        sorted.starts[i] += sorted.starts[i - 1];
    for (guint i = 0; i < drawn->strokes->len; i++)
        sorted.strokes[sorted.starts[all[i].cell + 1]++] = all[i];
    return sorted;
}

static block_state drawn_at(stacks sorted, uint32_t cell, int y)
{
    block_state block = BLOCK_AIR;
    for (const stroke *next = sorted.strokes + sorted.starts[cell];
         next < sorted.strokes + sorted.starts[cell + 1]; next++) {
        if (y >= next->from_y && y <= next->to_y && may_replace(next->mode, block))
            block = next->block;
    }
    return block;
}

static void keep_stroke(sketch *drawn, stacks sorted, stroke kept, uint32_t cell_in_chunk)
{
    uint32_t cell = kept.cell, row = (uint32_t)drawn->cells.size.width;
    kept.cell = cell_in_chunk;
    if (!block_joins(kept.block) || kept.block != block_default(kept.block)) {
        g_array_append_val(drawn->strokes, kept);
        return;
    }
    for (int y = kept.from_y; y <= kept.to_y; y++) {
        const block_state beside[FACE_COUNT] = {[FACE_UP] = drawn_at(sorted, cell, y + 1),
                                                [FACE_NORTH] = drawn_at(sorted, cell - row, y),
                                                [FACE_SOUTH] = drawn_at(sorted, cell + row, y),
                                                [FACE_WEST] = drawn_at(sorted, cell - 1, y),
                                                [FACE_EAST] = drawn_at(sorted, cell + 1, y)};
        stroke part = {kept.cell, (int16_t)y, (int16_t)y, block_joined(kept.block, beside), kept.mode};
        g_array_append_val(drawn->strokes, part);
    }
}

void sketch_finish(sketch *drawn)
{
    if (drawn->strokes->len == 0)
        return;
    stacks sorted = stacks_of(drawn);
    grid chunks = grid_over(drawn->tile, CHUNK_SIZE);
    drawn->chunk_starts = g_new0(uint32_t, field_count(chunks.size) + 1);
    g_array_set_size(drawn->strokes, 0);
    for (size_t n = 0; n < field_count(chunks.size); n++) {
        column_pos corner = box_of_chunk(chunk_of_column(grid_column(chunks, n))).min;
        for (int i = 0; i < CHUNK_COLUMNS; i++) {
            uint32_t cell =
                cell_of(drawn, (column_pos){corner.x + i % CHUNK_SIZE, corner.z + i / CHUNK_SIZE});
            for (uint32_t next = sorted.starts[cell]; next < sorted.starts[cell + 1]; next++)
                keep_stroke(drawn, sorted, sorted.strokes[next], (uint32_t)i);
        }
        drawn->chunk_starts[n + 1] = drawn->strokes->len;
    }
    g_free(sorted.strokes);
    g_free(sorted.starts);
}

size_t sketch_size(const sketch *drawn)
{
    return sizeof *drawn + drawn->strokes->len * sizeof(stroke) + drawn->signs->len * sizeof(chunk_sign);
}

static void paint_stroke(const stroke *next, chunk *blocks)
{
    int x = (int)next->cell % CHUNK_SIZE, z = (int)next->cell / CHUNK_SIZE;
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

void sketch_paint(const sketch *drawn, chunk *blocks)
{
    if (!drawn->chunk_starts)
        return;
    column_box area = box_of_chunk(blocks->pos);
    size_t n = grid_index(grid_over(drawn->tile, CHUNK_SIZE), area.min);
    for (uint32_t i = drawn->chunk_starts[n]; i < drawn->chunk_starts[n + 1]; i++)
        paint_stroke(&g_array_index(drawn->strokes, stroke, i), blocks);
    for (guint i = 0; i < drawn->signs->len; i++) {
        const chunk_sign *sign = &g_array_index(drawn->signs, chunk_sign, i);
        if (box_contains(area, column_of_block(sign->at)))
            chunk_put_sign(blocks, sign->at, &sign->text);
    }
}
