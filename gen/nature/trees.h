/* Plain trees: a trunk and a crown, shaped by kind, height and seed. */
#pragma once
#include "core/chunk.h"

enum { WIDEST_CROWN = 4, TALLEST_TREE = 64 }; /* blocks; the first from the trunk */

typedef enum {
    TREE_SHRUB,
    TREE_FRUIT,
    TREE_BROADLEAF,
    TREE_CONIFER,
    TREE_TROPICAL,
    TREE_MANGROVE,
    TREE_MIXED, /* to be decided by the climate */
    TREE_WILLOW,
} tree_kind;

typedef struct {
    block_pos foot;
    tree_kind kind;
    int height; /* blocks, with the crown */
    uint32_t seed;
} tree;

float tree_usual_height_m(tree_kind kind);

/* Paints the parts that lie in the chunk. Leaves only take the place of air, from each column's `lowest_y`
 * up. */
void trees_paint(const tree *trees, size_t count, const int lowest_y[CHUNK_COLUMNS], chunk *blocks);
