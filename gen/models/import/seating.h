/* Deciding, at import, how each model will find its height and where it gets a foundation. */
#pragma once
#include "gen/models/import/batch.h"

/* For a model on its own. Its place, anchor, extent and any stated elevation must be set. */
void seating_start(built_model *model, const voxels *shape, const geo *frame);
/* Models of one file that touch each other rise and sink as one, led by the lowest, or by the terrain
 * that they brought along. */
void seating_finish(GArray *models, const geo *frame);
