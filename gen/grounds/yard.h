/* The yards in and around a tile, while they are laid out. */
#pragma once
#include "gen/grounds/chart.h"
#include "gen/grounds/fixture.h"
#include "gen/grounds/household.h"

/* How far from its house anything of a yard can lie. */
enum { YARD_REACH = 53 };

typedef struct {
    household home;
    rectangle frame;
    GArray *walk; /* of column_pos, from the doorstep to the street; NULL without one */
} yard;

/* A column as the streets and doors left it. */
typedef struct {
    int16_t y;
    uint8_t use;
    bool has_cap;
} former_column;

typedef struct {
    grounds *work;
    chart map;
    GArray *yards;    /* in an order that tiles share */
    GArray *fixtures; /* to be put up once all is paved */
    former_column *former;
    uint8_t *is_drive;
} neighbourhood;

/* NULL where `ground_at` is. */
static inline const former_column *former_at(const neighbourhood *around, column_pos at)
{
    return ground_at(around->work->tile, at) ? &around->former[draft_index(around->work->tile, at)] : NULL;
}

static inline void building_mark(uint8_t *marks, grid cells, const building *house, uint8_t value)
{
    feature outline = {.shape = SHAPE_AREA, .parts = house->rings, .part_count = house->ring_count};
    marks_draw(marks, cells, &outline, 0, value);
}

void walk_lay(neighbourhood *around, yard *own);
void drive_lay(neighbourhood *around, const yard *own);
/* Lawns, hedges and walls. `small` are the houses and outbuildings: yards keep away from all others. */
void plots_lay(neighbourhood *around, const GPtrArray *small);
