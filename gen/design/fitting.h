/* Finds where shapes meet the ground. That takes the ground itself, so what was found is remembered, also in
 * the cache on disk. One thread at a time may use a fitter. */
#pragma once
#include "core/provisional.h"
#include "gen/design/design.h"

enum {
    SHAPE_MOST_SIDE_M = 1000,  /* from the edge of its top to where it meets the ground */
    SHAPE_MOST_PATCHES = 1024, /* squares of PATCH_SIZE */
};

typedef struct shape_fitter shape_fitter;

shape_fitter *fitter_new(generator *gen, const char *folder);
/* Accepts NULL. */
void fitter_free(shape_fitter *fitter);

/* From an array of `earth_shape`. A new shape beyond the limits is an error if `is_strict`, and else is cut
 * off there. Blocks. */
earthworks *fitter_settle(shape_fitter *fitter, const GArray *shapes, bool is_strict, error *err);
/* The downloads that the last settling did without. */
lack fitter_lack(const shape_fitter *fitter);
/* Writes what was used lately to the cache. Blocks. */
void fitter_save(shape_fitter *fitter);
