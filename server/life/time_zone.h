/* What time people keep at a place. */
#pragma once
#include "config/lat_lon.h"

/* That of the nearest town, or far from any the ships'. The first call reads a file. The caller frees it. */
GTimeZone *time_zone_at(lat_lon place);
