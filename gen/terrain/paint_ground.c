#include <pthread.h>

#include "gen/nature/ores.h"
#include "gen/terrain/plan.h"

typedef struct {
    int rock_top;                /* stone in every column up to here */
    int water_bottom, water_top; /* water in every column */
} shared_layers;

static shared_layers layers_shared_by(const plan *made, column_pos corner)
{
    shared_layers shared = {INT_MAX, INT_MIN, INT_MAX};
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const plan_column *column = plan_at(made, (column_pos){corner.x, corner.z + z});
        for (int x = 0; x < CHUNK_SIZE; x++, column++) {
            shared.rock_top = MIN(shared.rock_top, column->ground_y - column->soil_depth - 1);
            shared.water_bottom = MAX(shared.water_bottom, column->ground_y + 1);
            shared.water_top = MIN(shared.water_top, column->water_y);
        }
    }
    return shared;
}

static void paint_column(chunk *blocks, int x, int z, const plan_column *column, shared_layers shared)
{
    int soil_bottom = column->ground_y - column->soil_depth;
    chunk_fill_column(blocks, x, z, shared.rock_top + 1, soil_bottom - 1, BLOCK_STONE);
    chunk_fill_column(blocks, x, z, soil_bottom, column->ground_y - 1, column->soil);
    chunk_set(blocks, x, column->ground_y, z, column->top);
    if (column->water_y > column->ground_y)
        chunk_fill_column(blocks, x, z, column->ground_y + 1, column->water_y, BLOCK_WATER);
    if (column->cap != BLOCK_AIR)
        chunk_set(blocks, x, column->ground_y + 1, z, column->cap);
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
    shared_layers shared = layers_shared_by(made, corner);
    int floor_y = blocks->height.min_y;
    chunk_fill_layers(blocks, floor_y, shared.rock_top, BLOCK_STONE);
    chunk_fill_layers(blocks, shared.water_bottom, shared.water_top, BLOCK_WATER);
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const plan_column *row = plan_at(made, (column_pos){corner.x, corner.z + z});
        for (int x = 0; x < CHUNK_SIZE; x++) {
            paint_column(blocks, x, z, &row[x], shared);
            if (row[x].water_y > row[x].ground_y && landcover_is_water(row[x].cover))
                paint_fall(blocks, x, z, &row[x]);
        }
    }
    /* A whole section of bedrock costs nothing, where a single layer would cost an array. */
    chunk_fill_layers(blocks, floor_y, CLAMP(shared.rock_top, floor_y, floor_y + CHUNK_SIZE - 1),
                      BLOCK_BEDROCK);

    for (int cell = 0; cell < CHUNK_BIOME_CELLS; cell++) {
        column_pos middle = {corner.x + cell % 4 * BIOME_CELL_SIZE + 2,
                             corner.z + cell / 4 * BIOME_CELL_SIZE + 2};
        blocks->biomes[cell] = plan_at(made, middle)->biome;
    }
}

void plan_paint_ores(const plan *made, chunk *blocks)
{
    ores_paint(blocks, layers_shared_by(made, box_of_chunk(blocks->pos).min).rock_top + 1);
}
