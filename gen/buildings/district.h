/* What the buildings around a place are like, for guessing at one that says little of itself. */
#pragma once
#include "core/cache.h"
#include "gen/buildings/vicinity.h"

enum { DISTRICT_REACH = 384 }; /* blocks, at any scale */

typedef struct {
    double cover;     /* the share of the ground that is built on, leaving out empty stretches */
    double grain_m2;  /* of a usual footprint, sheds aside */
    double height_m;  /* of a usual tagged building; 0 without any */
    double certainty; /* of that height, from 0 to 1 */
} district;

/* What one thread has at hand of the counts in `squares`, a cache that all share. */
typedef struct district_census district_census;

cache *district_cache_new(size_t memory_budget);
/* The caller frees it with g_free. */
district_census *district_census_new(cache *squares, vicinity *near, const geo *frame);
district district_around(district_census *census, map_point place);
