#include "gen/design/chunk_ground.h"

#include "gen/generator_state.h"

bool generator_chunk_ground(generator *gen, chunk_pos pos, column_ground out[CHUNK_COLUMNS], error *err)
{
    column_pos corner = box_of_chunk(pos).min;
    g_autoptr(cache_entry) held = generator_plan(gen, corner, err);
    for (int i = 0; held && i < CHUNK_COLUMNS; i++) {
        const plan_column *column =
            plan_at(((const tile_plan *)cache_value(held))->ground,
                    (column_pos){corner.x + i % CHUNK_SIZE, corner.z + i / CHUNK_SIZE});
        int16_t across = MIN(column[-1].water_y, column[1].water_y),
                along = MIN(column[-TILE_SIDE].water_y, column[TILE_SIDE].water_y);
        out[i] = (column_ground){column->ground_y, MIN(across, along),
                                 column->water_y == column->ground_y && column->use != USE_BUILDING};
    }
    return held != NULL;
}
