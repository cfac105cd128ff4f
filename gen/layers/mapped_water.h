/* Mapped lakes, rivers, pools and piers on the columns of a grid. */
#pragma once
#include "gen/layers/water_kind.h"

/* What has made a column water. */
typedef enum { DRY, WET_BY_RASTERS, WET_BY_COAST, WET_BY_MAP } wetness;

typedef struct {
    uint8_t *forms;  /* WATER_LAKE, WATER_RIVER or WATER_POOL; this and the next two are NULL without any */
    float *levels_m; /* NaN on a river that has no line to follow */
    uint8_t *depths_m;
    uint8_t *shores;          /* WATER_PIER, WATER_MOLE or WATER_BEACH; NULL without any, or without water */
    uint8_t *is_near_outline; /* of a lake or river that is mapped as an area; may be NULL */
} mapped_water;

/* `wet` is the `wetness` so far: nothing is drawn in the sea, and no line in the rasters' water. The caller
 * clears `out`, even after a failure. */
bool mapped_water_draw(mapped_water *out, const uint8_t *wet, const atlas *world, const atlas_inputs *inputs,
                       grid cells, error *err);
void mapped_water_clear(mapped_water *water);
bool mapped_water_stamp(const atlas *world, const atlas_inputs *inputs, column_box area, input_stamp *stamp,
                        error *err);
