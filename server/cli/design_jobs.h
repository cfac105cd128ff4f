/* The work behind `terrablock design`, for whoever has the world open. */
#pragma once
#include "server/world/jobs.h"

/* {"orders", "summary", "heightmap": {"file", "name", "height_m"}}, or {"undo": whether to redo}.
 * Gives the outcome and the volumes that it moved. */
extern const job_kind design_change_job;
/* {"design", "with_volumes"}. Gives the designs. */
extern const job_kind design_list_job;
/* An area's request, with {"output", "is_png", "resolution_m", "is_natural"}. Gives the measures. */
extern const job_kind design_heightmap_job;
