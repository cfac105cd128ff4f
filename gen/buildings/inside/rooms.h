/* Where in a building a player can stand, floor by floor. */
#pragma once
#include "gen/buildings/walls/dress.h"

/* Negative below the ground floor. */
static inline int floor_at_or_below(const building *house, int y)
{
    int above = y - house->base_y;
    return above < 0                     ? -1
           : above < house->first_storey ? 0
                                         : 1 + (above - house->first_storey) / house->storey;
}

/* Floors of one column with nothing but air between them. Empty when `first` is above `last`. */
typedef struct {
    int first, last;
} floor_range;

/* The floors that lie in the spans from `*next` on, as far as those rest on each other, and whether or not
 * there is a wall. Moves `*next` past them. */
floor_range floors_in_spans(const building *house, const dress *dresses, span_list spans, size_t *next);

typedef struct {
    int16_t first_floor, last_floor; /* of the range that it lies in */
    int32_t number;                  /* of its room, from 1; 0 where one cannot stand */
} room_cell;

/* Columns in a row that have the same floors, clear of the walls. */
typedef struct {
    int32_t z, first_x, last_x;
    uint32_t first_range, range_count;
    room_cell shown;
} floor_strip;

typedef struct {
    const building *house;
    GArray *strips;         /* by z, then x */
    GArray *ranges;         /* of floor_range */
    uint32_t *first_strips; /* by row of the building's box, and one more */
    int top_floor;
    int shown, count; /* the floor that the cells are of, and how many separate rooms it has */
} rooms;

rooms rooms_of(const building *house, const dress *dresses);
void rooms_clear(rooms *inside);
void rooms_show_floor(rooms *inside, int floor);

static inline floor_strip *strip_at(const rooms *inside, size_t index)
{
    return &g_array_index(inside->strips, floor_strip, index);
}

room_cell room_at(const rooms *inside, column_pos at);
/* The lowest floor down to which the whole box is free; INT_MAX when it is not free even on the one shown. */
int lowest_free_floor(const rooms *inside, column_box box);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rooms, rooms_clear)
