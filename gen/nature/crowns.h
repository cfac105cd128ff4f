/* Single crowns in canopy heights and in imagery. They are found over more ground than a tile has, so that
 * neighbours agree on those near their edge. */
#pragma once
#include "gen/layers/tile.h"
#include "gen/nature/trees.h"

#define LOWEST_CANOPY_M 2.5F

typedef struct {
    column_pos at;
    tree_source source;
    float height_m; /* 0 in imagery */
    float radius_m;
    float
        room_m; /* the radius that its neighbours leave it; tiles agree on it within 5 blocks of their edge */
} crown;

typedef struct {
    GArray *found; /* of crown, in an order that tiles share */
    /* By column of the tile's grid: the `tree_source` that is fine enough to show single trees there. */
    uint8_t seen_in[TILE_SIDE * TILE_SIDE];
} crowns;

/* With none found yet. */
crowns *crowns_new(void);
/* Accepts NULL. */
void crowns_free(crowns *all);
bool crowns_find(crowns *out, sources *from, const geo *frame, const band_set *tile, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(crowns, crowns_free)
