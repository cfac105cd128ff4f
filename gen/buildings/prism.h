/* A volume while its building is being settled. Nothing from here on depends on where it was mapped. */
#pragma once
#include "gen/buildings/relief.h"

typedef struct {
    building_volume volume;
    footprint plan;
    relief form;       /* without shares under a flat roof, unless it is measured */
    double rise;       /* blocks from the eaves to a share of 1 */
    float *undersides; /* if measured: by column of the plan, from the eaves; NAN where it stands */
    bool has_eaves;
    block_state plant, post; /* air: none */
} prism;

/* The range that it takes of a column if its roof is flat. */
building_span prism_level_span(const prism *solid, uint16_t number);
/* By column of its plan's box, where it stands; NULL if all have the level span. The caller frees the result.
 * Adds its eaves to `fittings`. */
building_span *prism_spans(const prism *solid, uint16_t number, GArray *fittings);

/* What stands on a finished building, or holds it up: plant on flat roofs, and posts under open ones. */
void prism_furnish(const prism *solid, uint16_t number, const building *house, GArray *fittings);
