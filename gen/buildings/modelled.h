/* The buildings of imported models, each with the tags of the mapped one whose place it takes. */
#pragma once
#include "gen/buildings/settle.h"

/* One of the separate buildings that a model may hold. */
typedef struct {
    const placed_building *model;
    const uint32_t *numbers; /* by column of the model's box */
    uint32_t number;
    column_box box; /* in the world */
    uint64_t key;
} model_piece;

/* Calls `visit` for each that touches the area. The survey may have failed afterwards. */
void model_pieces_visit(const building_context *context, column_box area,
                        void (*visit)(const model_piece *piece, void *visitor), void *visitor);

building *model_piece_settle(const building_context *context, const model_piece *piece);
