/* The surveyed roof over a footprint. Any thread may call it. */
#pragma once
#include "gen/sources/sources.h"

/* Sets `*out` to elevations in metres by column of `box`, with NaN for none; or to NULL where no survey shows
 * a roof over most of the columns that `within` marks. The caller frees it. */
bool roof_heights(float **out, sources *all, column_box box, const uint8_t *within, error *err);
