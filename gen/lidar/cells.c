#include "gen/lidar/cells.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum {
    BLOCK_BITS = 7,
    BLOCK_SIDE = 1 << BLOCK_BITS,
    BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE,
    MOST_WAITING = 2 << 20,
    /* So that scattered points cannot fill the disk. */
    FREE_BLOCKS = 1024,
    LEAST_POINTS_A_BLOCK = 100,
};
#define BLOCK_BYTES (BLOCK_CELLS * sizeof(cell))

typedef struct {
    float z;
    uint16_t cell;
    uint8_t kind, is_echo, colour[4];
} waiting_point;

enum { CHUNK_POINTS = 340 };

typedef struct chunk_of_points {
    struct chunk_of_points *next;
    size_t count;
    waiting_point points[CHUNK_POINTS];
} chunk_of_points;

typedef struct {
    uint64_t key; /* first, for g_int64_hash */
    column_pos pos;
    off_t at; /* in the scratch file; -1 until it is written */
    chunk_of_points *first, *last;
} block;

struct cell_store {
    lattice cells;
    int scratch;
    off_t scratch_size;
    GHashTable *blocks;
    block *recent;
    size_t waiting;
    point_tally tally;
};

column_box lattice_box(lattice cells, crs_box box)
{
    return (column_box){{(int32_t)floor(box.west / cells.width), (int32_t)floor(-box.north / cells.height)},
                        {(int32_t)floor(box.east / cells.width), (int32_t)floor(-box.south / cells.height)}};
}

static void block_free(void *data)
{
    block *square = data;
    for (chunk_of_points *next; square->first; square->first = next) {
        next = square->first->next;
        g_free(square->first);
    }
    g_free(square);
}

cell_store *cell_store_new(lattice cells, const char *scratch, error *err)
{
    g_autofree char *path = g_build_filename(scratch, "cells", NULL);
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        error_set(err, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    unlink(path);
    cell_store *store = g_new(cell_store, 1);
    *store = (cell_store){cells, file,
                          .blocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, block_free, NULL)};
    return store;
}

void cell_store_free(cell_store *store)
{
    close(store->scratch);
    g_hash_table_unref(store->blocks);
    g_free(store);
}

static void count_up(uint8_t *count)
{
    *count += *count < UINT8_MAX;
}

static void raise_to(float *height, uint8_t *count, float z)
{
    *height = *count ? MAX(*height, z) : z;
    count_up(count);
}

static void add_point(cell *to, const waiting_point *point)
{
    float z = point->z;
    bool has_high = to->plants | to->others;
    if ((!has_high || z >= to->high) && (!to->roofs || z >= to->roof) && (!to->decks || z >= to->deck))
        memcpy(to->colour, point->colour, sizeof to->colour);
    if (point->is_echo)
        count_up(&to->echoes);
    if (point->kind == POINT_BUILDING) {
        to->roof_low = to->roofs ? MIN(to->roof_low, z) : z;
        raise_to(&to->roof, &to->roofs, z);
    } else if (point->kind == POINT_BRIDGE) {
        raise_to(&to->deck, &to->decks, z);
    } else if (point->kind == POINT_PLANT || point->kind == POINT_OTHER) {
        to->high = has_high ? MAX(to->high, z) : z;
        to->low = has_high ? MIN(to->low, z) : z;
        count_up(point->kind == POINT_PLANT ? &to->plants : &to->others);
    } else if (to->grounds < UINT8_MAX) {
        to->ground += z;
        to->grounds++;
        to->waters += point->kind == POINT_WATER;
        to->roads += point->kind == POINT_ROAD;
    }
}

static bool load(const cell_store *store, const block *square, cell *out, error *err)
{
    if (square->at >= 0)
        return pread(store->scratch, out, BLOCK_BYTES, square->at) == BLOCK_BYTES ||
               error_set(err, "cannot read its scratch file: %s", g_strerror(errno));
    memset(out, 0, BLOCK_BYTES);
    return true;
}

static bool flush_block(cell_store *store, block *square, cell *cells, error *err)
{
    if (!load(store, square, cells, err))
        return false;
    for (chunk_of_points *next; square->first; square->first = next) {
        for (size_t i = 0; i < square->first->count; i++)
            add_point(&cells[square->first->points[i].cell], &square->first->points[i]);
        next = square->first->next;
        g_free(square->first);
    }
    square->last = NULL;
    if (square->at < 0) {
        square->at = store->scratch_size;
        store->scratch_size += (off_t)BLOCK_BYTES;
    }
    errno = ENOSPC; /* which a short write does not set */
    return pwrite(store->scratch, cells, BLOCK_BYTES, square->at) == BLOCK_BYTES ||
           error_set(err, "cannot write to the world's cache: %s", g_strerror(errno));
}

static bool flush(cell_store *store, error *err)
{
    g_autofree cell *cells = g_malloc(BLOCK_BYTES);
    GHashTableIter each;
    g_hash_table_iter_init(&each, store->blocks);
    for (void *square; g_hash_table_iter_next(&each, &square, NULL);) {
        if (((block *)square)->first && !flush_block(store, square, cells, err))
            return false;
    }
    store->waiting = 0;
    return true;
}

static uint64_t key_of(column_pos pos)
{
    return (uint64_t)(uint32_t)pos.x << 32 | (uint32_t)pos.z * 40503U;
}

static block *block_at(cell_store *store, column_pos pos, error *err)
{
    uint64_t key = key_of(pos);
    if (store->recent && store->recent->key == key)
        return store->recent;
    store->recent = g_hash_table_lookup(store->blocks, &key);
    if (store->recent)
        return store->recent;
    if (g_hash_table_size(store->blocks) > FREE_BLOCKS + store->tally.points / LEAST_POINTS_A_BLOCK) {
        error_set(err, "its points are scattered too far and thinly to be a survey; it may be damaged");
        return NULL;
    }
    store->recent = g_new(block, 1);
    *store->recent = (block){key, pos, .at = -1};
    g_hash_table_add(store->blocks, store->recent);
    return store->recent;
}

static waiting_point *room_in(cell_store *store, block *square)
{
    if (!square->last || square->last->count == CHUNK_POINTS) {
        chunk_of_points *added = g_new(chunk_of_points, 1);
        added->next = NULL;
        added->count = 0;
        *(square->last ? &square->last->next : &square->first) = added;
        square->last = added;
        store->waiting += CHUNK_POINTS;
    }
    return &square->last->points[square->last->count++];
}

static int32_t floored(double value)
{
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static bool take_points(void *context, const lidar_point *points, size_t count, error *err)
{
    cell_store *store = context;
    point_tally *tally = &store->tally;
    for (const lidar_point *point = points; point < points + count; point++) {
        double x = point->x / store->cells.width, z = -point->y / store->cells.height;
        tally->points++;
        tally->by_kind[point->kind]++;
        if (point->kind == POINT_NOISE || !(fabs(x) < 1e9 && fabs(z) < 1e9))
            continue;
        tally->echoes += point->is_echo;
        tally->has_colour |= point->colour[0] != point->colour[1] || point->colour[1] != point->colour[2];
        tally->has_infrared |= point->colour[3] != 0;
        column_pos at = {floored(x), floored(z)};
        block *square = block_at(store, (column_pos){at.x >> BLOCK_BITS, at.z >> BLOCK_BITS}, err);
        if (!square)
            return false;
        waiting_point *added = room_in(store, square);
        *added = (waiting_point){
            point->z, (uint16_t)((at.z & (BLOCK_SIDE - 1)) * BLOCK_SIDE + (at.x & (BLOCK_SIDE - 1))),
            point->kind, .is_echo = point->is_echo};
        memcpy(added->colour, point->colour, sizeof added->colour);
    }
    return store->waiting < MOST_WAITING || flush(store, err);
}

point_sink cell_store_sink(cell_store *store)
{
    return (point_sink){take_points, store};
}

const point_tally *cell_store_tally(const cell_store *store)
{
    return &store->tally;
}

static int compare_squares(const void *first, const void *second)
{
    const column_pos *a = first, *b = second;
    return a->z != b->z ? a->z - b->z : a->x - b->x;
}

GArray *cell_store_squares(const cell_store *store, int side)
{
    GArray *squares = g_array_new(FALSE, FALSE, sizeof(column_pos));
    GHashTableIter each;
    g_hash_table_iter_init(&each, store->blocks);
    for (void *square; g_hash_table_iter_next(&each, &square, NULL);) {
        column_pos pos = ((const block *)square)->pos;
        pos = (column_pos){floor_div(pos.x * BLOCK_SIDE, side), floor_div(pos.z * BLOCK_SIDE, side)};
        g_array_append_val(squares, pos);
    }
    g_array_sort(squares, compare_squares);
    column_pos *all = (void *)squares->data;
    guint kept = 0;
    for (guint i = 0; i < squares->len; i++) {
        if (kept == 0 || compare_squares(&all[kept - 1], &all[i]) != 0)
            all[kept++] = all[i];
    }
    return g_array_set_size(squares, kept);
}

cell *cell_store_read(cell_store *store, column_box area, error *err)
{
    if (store->waiting > 0 && !flush(store, err))
        return NULL;
    size_t width = (size_t)box_width(area);
    g_autofree cell *out = g_new0(cell, width * (size_t)box_depth(area));
    g_autofree cell *cells = g_malloc(BLOCK_BYTES);
    for (int32_t z = area.min.z >> BLOCK_BITS; z <= area.max.z >> BLOCK_BITS; z++) {
        for (int32_t x = area.min.x >> BLOCK_BITS; x <= area.max.x >> BLOCK_BITS; x++) {
            const block *square = g_hash_table_lookup(store->blocks, &(uint64_t){key_of((column_pos){x, z})});
            if (square && !load(store, square, cells, err))
                return NULL;
            column_box whole = box_of_square(x, z, BLOCK_SIDE), part = box_intersection(whole, area);
            for (int32_t row = part.min.z; square && row <= part.max.z; row++)
                memcpy(out + (size_t)(row - area.min.z) * width + (part.min.x - area.min.x),
                       cells + (size_t)(row - whole.min.z) * BLOCK_SIDE + (part.min.x - whole.min.x),
                       (size_t)box_width(part) * sizeof(cell));
        }
    }
    return g_steal_pointer(&out);
}
