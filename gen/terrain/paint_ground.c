#include <pthread.h>

#include "core/wide.h"
#include "gen/nature/ores.h"
#include "gen/terrain/plan.h"

/* The plan of a chunk with an array for each part, so that a layer of blocks is a few vector operations. */
typedef struct {
    int16_t soil_y[CHUNK_COLUMNS], ground_y[CHUNK_COLUMNS], water_y[CHUNK_COLUMNS];
    block_state soil[CHUNK_COLUMNS], top[CHUNK_COLUMNS], cap[CHUNK_COLUMNS];
    int rock_top;                /* stone in every column up to here */
    int water_bottom, water_top; /* water in every column */
    int highest;                 /* of all that is not air */
    bool has_water;
} strata;

ALWAYS_INLINE void find_strata(const plan *made, column_pos corner, strata *out)
{
    for (int z = 0, i = 0; z < CHUNK_SIZE; z++) {
        const plan_column *column = plan_at(made, (column_pos){corner.x, corner.z + z});
        for (int x = 0; x < CHUNK_SIZE; x++, i++, column++) {
            out->soil_y[i] = (int16_t)MAX(column->ground_y - column->soil_depth, INT16_MIN);
            out->ground_y[i] = column->ground_y;
            out->water_y[i] = column->water_y;
            out->soil[i] = column->soil;
            out->top[i] = column->top;
            out->cap[i] = column->cap;
        }
    }
    int lowest_soil = INT_MAX, highest_ground = INT_MIN, lowest_water = INT_MAX, highest = INT_MIN, wet = 0;
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        int ground = out->ground_y[i], water = out->water_y[i], dry = ground + (out->cap[i] != BLOCK_AIR);
        lowest_soil = MIN(lowest_soil, out->soil_y[i]);
        highest_ground = MAX(highest_ground, dry);
        lowest_water = MIN(lowest_water, water);
        highest = MAX(highest, water);
        wet |= water > ground;
    }
    out->rock_top = lowest_soil - 1;
    out->water_bottom = highest_ground + 1;
    out->water_top = lowest_water;
    out->highest = MAX(highest, highest_ground);
    out->has_water = wet;
}

ALWAYS_INLINE void paint_layer(const strata *restrict from, int16_t y, block_state *restrict layer)
{
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        block_state soil = from->soil[i], top = from->top[i], cap = from->cap[i];
        int16_t ground_y = from->ground_y[i];
        block_state state = y <= from->water_y[i] ? BLOCK_WATER : BLOCK_AIR;
        state = ((int16_t)(y - 1) == ground_y) & (cap != BLOCK_AIR) ? cap : state;
        state = y == ground_y ? top : state;
        state = y < ground_y ? soil : state;
        layer[i] = y < from->soil_y[i] ? BLOCK_STONE : state;
    }
}

WIDE_LOOPS static void paint_strata(const plan *made, chunk *blocks, strata *found)
{
    find_strata(made, box_of_chunk(blocks->pos).min, found);
    int floor_y = blocks->height.min_y;
    chunk_fill_layers(blocks, floor_y, found->rock_top, BLOCK_STONE);
    chunk_fill_layers(blocks, found->water_bottom, found->water_top, BLOCK_WATER);
    for (int y = MAX(found->rock_top + 1, floor_y); y <= MIN(found->highest, world_max_y(blocks->height));
         y++) {
        if (y >= found->water_bottom && y <= found->water_top)
            continue;
        block_state *states = section_blocks(&blocks->sections[(y - floor_y) / CHUNK_SIZE]);
        paint_layer(found, (int16_t)y, states + section_index(0, y, 0));
    }
}

typedef struct {
    block_state brink, falling;
} moving_water;

static moving_water moving;

static void find_moving_water(void)
{
    moving = (moving_water){block_with(BLOCK_WATER, "level", "1"), block_with(BLOCK_WATER, "level", "8")};
}

/* Water beside higher water gets the fall that the game would make there, so that an update changes nothing.
 */
static void paint_fall(chunk *blocks, int x, int z, const plan_column *column)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const ptrdiff_t sides[] = {-1, 1, -TILE_SIDE, TILE_SIDE};
    int top = column->water_y;
    for (size_t n = 0; n < G_N_ELEMENTS(sides); n++) {
        const plan_column *beside = column + sides[n];
        top = beside->water_y > beside->ground_y ? MAX(top, beside->water_y) : top;
    }
    if (top == column->water_y)
        return;
    pthread_once(&once, find_moving_water);
    chunk_fill_column(blocks, x, z, column->water_y + 1, top - 1, moving.falling);
    chunk_set(blocks, x, top, z, moving.brink);
}

void plan_paint_ground(const plan *made, chunk *blocks)
{
    column_pos corner = box_of_chunk(blocks->pos).min;
    strata found;
    paint_strata(made, blocks, &found);
    for (int z = 0; found.has_water && z < CHUNK_SIZE; z++) {
        const plan_column *row = plan_at(made, (column_pos){corner.x, corner.z + z});
        for (int x = 0; x < CHUNK_SIZE; x++) {
            if (row[x].water_y > row[x].ground_y && landcover_is_water(row[x].cover))
                paint_fall(blocks, x, z, &row[x]);
        }
    }
    /* A whole section of bedrock costs nothing, where a single layer would cost an array. */
    int floor_y = blocks->height.min_y;
    chunk_fill_layers(blocks, floor_y, CLAMP(found.rock_top, floor_y, floor_y + CHUNK_SIZE - 1),
                      BLOCK_BEDROCK);

    for (int cell = 0; cell < CHUNK_BIOME_CELLS; cell++) {
        column_pos middle = {corner.x + cell % 4 * BIOME_CELL_SIZE + 2,
                             corner.z + cell / 4 * BIOME_CELL_SIZE + 2};
        blocks->biomes[cell] = plan_at(made, middle)->biome;
    }
}

void plan_paint_ores(const plan *made, chunk *blocks)
{
    strata found;
    find_strata(made, box_of_chunk(blocks->pos).min, &found);
    ores_paint(blocks, found.rock_top + 1);
}
