/* Designed ground, as the rest of the program sees it. Any thread may call these; those with `err` block. */
#pragma once
#include "gen/design/overlay.h"
#include "gen/generator.h"

design_overlay *generator_overlay(const generator *gen);
/* From now on chunks are made with these. Returns `column_box`es that hold every block that may differ. */
GArray *generator_set_earthworks(generator *gen, earthworks *works);

/* Appends the `earth_patch`es in which blocks can differ once the ground of these columns has moved. */
bool generator_influence(generator *gen, column_box changed, GArray *patches, error *err);

/* The ground over a grid of step 1, under any water, with the stages of `works` before `stage`. `water_m`,
 * which may be NULL, gets the level of natural water, and NaN on land. */
bool generator_earth(generator *gen, const earthworks *works, earth_stage stage, grid cells, float *ground_m,
                     float *water_m, error *err);

/* At one place, on water of its surface. */
typedef struct {
    double natural_m, designed_m;
} ground_heights;

bool generator_heights(generator *gen, column_pos at, ground_heights *out, error *err);

typedef struct {
    double cut_m3, fill_m3;
} earth_volumes;

/* What is dug and heaped up to get from one to the other. `before` may be NULL. */
bool generator_volumes(generator *gen, const earthworks *before, const earthworks *after, earth_volumes *out,
                       error *err);
