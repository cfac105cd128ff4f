/* The buildings of the demo town. */
#pragma once
#include "gen/geo/geo.h"

/* Writes an ordinary textured KMZ. Its buildings line streets that run east and north through the origin and
 * 60 m to either side of it, and leave a square at the origin open. */
bool demo_write_buildings(const char *kmz_path, const geo *frame, error *err);
