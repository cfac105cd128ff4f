/* A building whose roof was measured, by a 3D model or from the air, as prisms. */
#pragma once
#include "gen/buildings/measures.h"

/* Levels are y with fractions, as those of `ground_sample`. */
typedef struct {
    column_box box;
    const float *tops;       /* by column of the box: the roof's surface; NAN where there is none */
    const float *undersides; /* NULL, or NAN where it stands on the ground */
    const rgb *roof_colour;  /* for when neither tags nor imagery give one; may be NULL */
    bool is_model;           /* so that no model takes its place */
} measured_shape;

/* The highest of the tops; minus infinity without any. */
float measured_peak(const measured_shape *shape);

/* The outline of the columns that have a top, of which there must be one. `memory` gets its rings, to be
 * freed with g_free. */
footprint measured_outline(const measured_shape *shape, GPtrArray *memory);

/* As `prisms_of`: one for each flat or pitched roof, with heights from the level `datum`. They cover the
 * columns of `outline`; those without a top take their neighbours'. */
GArray *measured_prisms(const building_context *context, const character *whole, tag_list tags,
                        const footprint *outline, const measured_shape *shape, int datum, GPtrArray *memory);
