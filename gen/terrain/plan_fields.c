/* Crops. Land cover shows no outlines, so its cropland is parted into plots with grass between them. */
#include "core/hash.h"
#include "gen/terrain/site.h"

#define STEEPEST_FIELD 0.35F

/* Plots are in quarters of a block, along axes that are turned by 14 degrees. */
enum { SEED_PLOTS = 45, PLOT_WIDTH = 4 * 70, PLOT_LENGTH = 4 * 130, PLOT_MARGIN = 4 * 2, CROPS = 6 };

/* False on a margin. */
static bool plot_at(column_pos at, uint64_t *out)
{
    int32_t across = 4 * at.x + at.z, strip = floor_div(across, PLOT_WIDTH);
    int32_t along = 4 * at.z - at.x + (int32_t)(hash_mix(SEED_PLOTS, (uint32_t)strip) % PLOT_LENGTH);
    int32_t plot = floor_div(along, PLOT_LENGTH);
    *out = hash_xz(SEED_PLOTS, strip, plot);
    return across - strip * PLOT_WIDTH >= PLOT_MARGIN && along - plot * PLOT_LENGTH >= PLOT_MARGIN;
}

static void sow(plan *made, const terrain *land, size_t i, const block_state crops[CROPS])
{
    plan_column *column = &made->columns[i];
    site here = site_at(land, i);
    uint64_t plot;
    if (!plot_at(grid_column(made->cells, i), &plot) || here.slope > STEEPEST_FIELD)
        return;
    /* The first two are ripe and the rest green. Where imagery shows no green, half the plots lie ploughed.
     */
    bool is_green = column->top == BLOCK_GRASS_BLOCK;
    uint64_t pick = !here.has_colour ? plot % CROPS : is_green ? 2 + plot % (CROPS - 2) : plot % 4;
    if (here.has_colour && !is_green && pick >= 2)
        return;
    column->top = BLOCK_FARMLAND;
    column->soil = BLOCK_DIRT;
    column->cap = crops[pick];
    blockers_mark(&made->blocked, i, true);
}

void plan_sow_fields(plan *made, const terrain *land)
{
    const block_state ripe = block_with(BLOCK_WHEAT, "age", "7");
    const block_state crops[CROPS] = {ripe,
                                      ripe,
                                      block_with(BLOCK_WHEAT, "age", "4"),
                                      block_with(BLOCK_POTATOES, "age", "7"),
                                      block_with(BLOCK_CARROTS, "age", "7"),
                                      block_with(BLOCK_BEETROOTS, "age", "3")};
    bool sows = land->inputs->settings->crops;
    for (size_t z = TILE_APRON; z < TILE_APRON + TILE_SIZE; z++) {
        for (size_t i = z * TILE_SIDE + TILE_APRON, end = i + TILE_SIZE; i < end; i++) {
            plan_column *column = &made->columns[i];
            if (column->cover != COVER_CROPS || column->use > USE_KEPT_CLEAR)
                continue;
            if (sows && column->tree_percent == TREES_AS_SEEN && !blockers_hold(&made->blocked, i))
                sow(made, land, i, crops);
            if (!sows && (column->top == BLOCK_FARMLAND || block_is(column->cap, BLOCK_IS_LEAVES)))
                column->cap = BLOCK_AIR;
            /* The game lets unsown farmland dry out. */
            if (column->top == BLOCK_FARMLAND && column->cap == BLOCK_AIR)
                column->top = BLOCK_COARSE_DIRT;
        }
    }
}
