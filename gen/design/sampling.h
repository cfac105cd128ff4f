/* The designed ground at any resolution. On water it is the surface. Blocks. */
#pragma once
#include "gen/design/design.h"
#include "gen/design/heightmap_file.h"

/* Told of the rows that are done; returns whether to go on. */
typedef bool sampling_progress(void *context, uint64_t done, uint64_t total);

/* Fills in the elevations, for which there must be room. */
bool generator_sample_heights(generator *gen, placed_heights *out, sampling_progress *report, void *context,
                              error *err);
