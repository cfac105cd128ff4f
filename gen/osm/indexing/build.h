/* Makes an index file from OpenStreetMap files. It holds all that a query needs, and never changes. */
#pragma once
#include <stdatomic.h>

#include "gen/geo/geo.h"
#include "gen/osm/corrections.h"
#include "gen/osm/read/osm_file.h"

/* Differs whenever the index would. */
uint64_t osm_build_key(const GArray *files, const corrections *changes, const world_settings *world);

/* Replaces the file whole, or not at all. One process at a time may build in its folder.
 * `is_called_off` may be NULL. */
bool osm_build(const char *path, const GArray *files, const corrections *changes, const world_settings *world,
               const geo *frame, const atomic_bool *is_called_off, error *err);
