/* How features lie in the index file. A feature is stored once, in the cell that holds its centre, on the
 * finest of several grids whose cells are at least as large as it is. Each mix of themes has its own cells.
 * A cell's box is that of its content, and a page lists up to 16 by 16 squares of cells. */
#pragma once
#include "core/buffer.h"
#include "gen/osm/feature.h"

/* Large areas of water, whole and simplified. It is none of the themes that `osm_find` gives. */
enum { THEME_OUTLINE = 1 << 8 };

typedef struct {
    uint64_t key;
    column_box box;
    uint64_t themes;
    uint64_t stamp; /* the hash of a cell's records */
} cell_entry;

uint64_t cell_key_of(const feature *item);
unsigned cell_themes(uint64_t cell_key);
uint64_t page_key_of(uint64_t cell_key);

/* To the precision that is stored. */
map_point point_rounded(map_point point);
column_box box_of_parts(const polyline *parts, size_t count);

/* Appends a record. The box is not stored, nor `whole_box` unless it is a piece. */
void feature_encode(buffer *out, const feature *item);
/* From records one after another. One block, which the caller frees with g_free. */
feature_list *cell_decode(const uint8_t *records, size_t size, size_t *memory);

/* The boxes of a decoded cell's features again, side by side, where a search finds them sooner. */
static inline const column_box *cell_boxes(const feature_list *cell)
{
    return (const void *)(cell->items + cell->count);
}
