/* What was understood of a survey, in lines for the user. */
#pragma once
#include "gen/lidar/cells.h"

typedef struct {
    const GPtrArray *scans;
    double cell_m;
    const point_tally *tally;
    size_t buildings, bridges;
} survey_findings;

/* The caller frees it. */
char *survey_report(const survey_findings *found);
