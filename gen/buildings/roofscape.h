/* The measured heights over an outline, divided into roofs: each is flat or pitched, and ends at a step. */
#pragma once
#include "gen/buildings/measured.h"

typedef struct {
    column_box box;  /* the outline's, and two columns around it */
    float *heights;  /* by column, above the datum; NAN outside the outline */
    uint16_t *roofs; /* by column, from 1; 0 outside */
    int roof_count;
} roofscape;

roofscape roofscape_of(const footprint *outline, const measured_shape *shape, float datum);
void roofscape_clear(roofscape *roofs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(roofscape, roofscape_clear)
