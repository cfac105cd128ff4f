/* The decks or the floors of bores in a tile, column by column. Ways that overlap at about one level share a
 * tread, so they merge with no wall or railing between them. */
#pragma once
#include "gen/streets/paving.h"
#include "gen/streets/streets.h"
#include "gen/structures/span.h"

/* A way whose levels are true in the tile and STREET_MARGIN around it. */
typedef struct {
    carried_way way;
    course *line;
    bool lands[2]; /* whether its first and last points meet the ground */
    uint16_t owner;
} laid_way;

/* Where two meet, the earlier kind wins. */
typedef enum {
    TREAD_WAY,
    TREAD_EDGE,  /* beside a way: the rim of a deck, or a platform */
    TREAD_MOUTH, /* open air before a portal */
} tread_kind;

typedef struct {
    const laid_way *way;
    column_pos at;
    float level, along, claim; /* the lowest claim wins */
    int next;                  /* in its column: one more than the index */
    int16_t y;
    block_state top, cap;
    uint8_t kind;
    bool is_footway;
} tread;

typedef struct {
    draft *tile;
    int *columns; /* one more than the index of the first tread */
    tread *all;
    guint count, room;
    ribbon band; /* for those who add to it */
} treads;

treads treads_new(draft *tile);
void treads_clear(treads *laid);
void treads_add(treads *laid, const laid_way *way, const ribbon_column *column, tread_kind kind);

/* Both give NULL at the end, and outside the grid. */
static inline const tread *treads_first(const treads *laid, column_pos at)
{
    int number = box_contains(laid->tile->area, at) ? laid->columns[draft_index(laid->tile, at)] : 0;
    return number > 0 ? &laid->all[number - 1] : NULL;
}

static inline const tread *treads_next(const treads *laid, const tread *after)
{
    return after->next > 0 ? &laid->all[after->next - 1] : NULL;
}

/* Closer than this, one way cannot pass over another. */
#define SAME_LEVEL 2.6F

/* The one that a player could step to from `level`. */
static inline const tread *treads_near(const treads *laid, column_pos at, float level)
{
    const tread *found = treads_first(laid, at);
    while (found && fabsf(found->level - level) >= SAME_LEVEL)
        found = treads_next(laid, found);
    return found;
}

/* Draws the surface, and the rails of the ways that have any. */
void treads_pave(const treads *laid, const GArray *ways);

/* By column of the tile's grid, a `layer_bit` for each area that covers it. `layers_of` gives 0 to leave a
 * feature out. NULL when no column has any; else the caller frees it. */
uint16_t *layers_covering(treads *laid, feature_list mapped, uint16_t (*layers_of)(const feature *));

/* The ways are `laid_way`s, and `mapped` is all that is near the tile. */
void bores_draw(draft *tile, const GArray *ways, feature_list mapped);
void decks_draw(draft *tile, const GArray *ways, feature_list mapped, const GArray *spans);

static inline uint16_t layer_bit(int layer)
{
    return (uint16_t)(1U << (layer + 8));
}

/* Whether the column lies past an end of the way that meets the ground. */
static inline bool is_past_landing(const laid_way *way, const ribbon_column *column)
{
    return column->beyond > 0 && way->lands[column->along > 0];
}

static inline void draw_column(const treads *laid, column_pos at, int from_y, int to_y, block_state block)
{
    sketch_column(laid->tile->after_buildings, at, from_y, to_y, block, OVER_ANYTHING);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(treads, treads_clear)
