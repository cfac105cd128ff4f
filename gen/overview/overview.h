/* The world from afar, drawn straight from the sources with no chunk made. Any thread may call these, and
 * those that take `err` may block. */
#pragma once
#include "gen/field/grid.h"
#include "gen/overview/surface.h"

/* Changes whenever anything that an overview shows does. Looks at every model's entry. */
bool overview_stamp(generator *gen, uint64_t *out, error *err);

/* Costs nothing, and changes whenever that stamp may have. */
unsigned overview_edition(generator *gen);

/* `cells` is SURFACE_SIDE across, and `out` starts as zeros. */
bool overview_surface(generator *gen, grid cells, surface_tile *out, error *err);

typedef enum {
    SAMPLE_GROUND,
    SAMPLE_LAND_USE, /* the same, with mapped areas, ways and buildings in the cover */
    SAMPLE_IMAGERY,
} sample_kind;

/* A value for each cell of a grid, NaN where there is none. */
typedef struct {
    float *elevation_m, *depth_m; /* on water, the elevation is of its surface */
    uint8_t *cover;               /* a `landcover` */
    float *colours[IMAGERY_BANDS];
} overview_samples;

/* Adds the first three members, or the last. The caller clears `out`, even after a failure. */
bool overview_sample(generator *gen, grid cells, sample_kind kind, overview_samples *out, error *err);
void overview_samples_clear(overview_samples *samples);

typedef struct {
    float lowest_m, highest_m; /* of the land within the border */
    bool has_imagery, has_infrared, has_landcover;
} overview_facts;

bool overview_survey(generator *gen, overview_facts *out, error *err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(overview_samples, overview_samples_clear)
