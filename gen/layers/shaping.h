/* The state that the steps of shaping one tile's ground share. */
#pragma once
#include "gen/layers/mapped_water.h"
#include "gen/layers/ponds.h"

typedef struct {
    const atlas *world;
    const atlas_inputs *inputs;
    grid cells;
    size_t count;
    float block_m;
    blend ground, cover, depths;
    mapped_water mapped;
    pond_levels ponds;
    uint8_t *towns; /* by `built_up_cover` */
    uint8_t *wet, *flags;
    float *surface;       /* of water and land alike */
    float *to_shore;      /* NULL where there is no water but pools */
    float *mapped_levels; /* of the mapped water here or close by */
} shaping;

static inline water_form shaping_shore(const shaping *work, size_t i)
{
    return work->mapped.shores ? work->mapped.shores[i] : WATER_NONE;
}

/* Where a shore is a wall. */
static inline bool shaping_is_quay(const shaping *work, size_t i)
{
    return work->towns[i] == COVER_URBAN && shaping_shore(work, i) != WATER_BEACH;
}

/* Sets the water's surface, and makes the banks meet and hold it. */
bool shaping_settle_surface(shaping *work, error *err);
/* For every wet cell; the others are left out. The caller frees them. */
float *shaping_depths_m(const shaping *work, const uint8_t *is_sea);
