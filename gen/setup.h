/* Fitting a new world to its sources. */
#pragma once
#include "config/settings.h"
#include "gen/geo/geo.h"

typedef struct {
    bool has_origin;
    double headroom_m;
    bool has_headroom; /* otherwise it grows to hold the tallest mapped building */
} setup_options;

/* Checks every source, and settles in `config` the origin (unless given), the heights and known credits.
 * Appends what was understood and assumed to `report`, as lines for the user. Writes only to the cache. */
bool setup_world(settings *config, const char *folder, setup_options options, GString *report, error *err);

/* The same for the vector sources from `first` on, in a world that exists. Warns of those beyond `near`. */
bool setup_layers(settings *config, size_t first, const char *folder, const geo *frame, column_box near,
                  GString *report, error *err);
