/* What grows in a part of the Earth, roughly, where no data says. */
#pragma once
#include "config/lat_lon.h"

#define TROPICS_DEGREES 23.5

typedef enum {
    ZONE_TEMPERATE,
    ZONE_BOREAL,
    ZONE_RAINY_COAST,
    ZONE_MEDITERRANEAN,
    ZONE_SUBTROPICAL,
    ZONE_ARID,
    ZONE_TROPICAL,
    ZONE_COUNT,
} climate_zone;

typedef struct {
    climate_zone zone;
    float latitude; /* north or south */
    float tree_line_m;
    bool has_cacti;
} climate;

climate climate_at(lat_lon place);
