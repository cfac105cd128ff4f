/* A source's values at the cells of a grid. Positions are projected exactly at the corners of fixed squares
 * and interpolated in integers between them, so a cell's value never depends on who asked for it. */
#pragma once
#include "gen/sources/window.h"

enum {
    WARP_SQUARE = WINDOW_SQUARE,
    WARP_ROOM = WARP_SQUARE * WARP_SQUARE + WINDOW_OVERRUN,
    WARP_KNOWN = 128
};

typedef struct {
    const source *from; /* NULL: unused */
    map_point point;
    pixel_point pixel;
} warp_corner;

/* Row by row, as wide as the grid that was asked for. */
typedef struct {
    bool is_empty;  /* nothing else is filled in */
    bool is_coming; /* the gaps are about to be downloaded, so no lesser source need be */
    bool is_whole;  /* every weight is 1 */
    uint8_t labels[WARP_ROOM];
    float weights[WARP_ROOM];
    float values[COLOUR_CHANNELS][WARP_ROOM];
    warp_corner known[WARP_KNOWN]; /* four squares share each corner, and projecting takes locks */
} warped;

/* Serves any number of squares. The caller frees it with g_free. */
warped *warped_new(void);

/* The level of its pixels that suits cells of this step. */
int warp_level(const source *from, int step);

/* `part` lies within one square of WARP_SQUARE cells, counted from the origin. */
bool source_warp(source *from, grid part, warped *out, error *err);
