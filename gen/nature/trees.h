/* Trees as blocks: a trunk, limbs and a crown, shaped by species, size and seed. */
#pragma once
#include "core/chunk.h"
#include "gen/nature/species.h"

enum { WIDEST_CROWN = 10, TALLEST_TREE = 120 }; /* blocks; the first from the crown's middle */

/* What says that a tree stands there. Each gives way to the later ones. */
typedef enum { FROM_COVER, FROM_PLANTING, FROM_IMAGERY, FROM_CANOPY, FROM_MAP } tree_source;

typedef struct {
    block_pos foot;
    column_pos middle; /* of the crown, which reaches over to there when the trunk had to move */
    tree_kind kind;    /* a species */
    tree_source source;
    int height;   /* blocks, with the crown */
    float radius; /* blocks */
    uint32_t seed;
    bool is_thick;    /* the trunk also takes the three columns to the east and south */
    bool is_measured; /* it keeps under the canopy's heights */
} tree;

/* The columns that it may touch. */
static inline column_box tree_box(const tree *one)
{
    column_pos foot = column_of_block(one->foot);
    return box_union(box_grown((column_box){one->middle, one->middle}, (int)one->radius),
                     (column_box){foot, {foot.x + one->is_thick, foot.z + one->is_thick}});
}

/* For each column of a chunk, the y between which crowns may be. */
typedef struct {
    int lowest_y[CHUNK_COLUMNS];
    int highest_y[CHUNK_COLUMNS]; /* for measured trees */
} headroom;

/* Paints the parts that lie in the chunk. Leaves take the place of air, and wood that of air and leaves. */
void tree_paint(const tree *one, const headroom *room, chunk *blocks);
