/* From the files of the surveys to their rasters and outlines. Needs an offline thread. */
#pragma once
#include "gen/lidar/scan.h"

#define OUTLINES_NAME "outlines.geojson"

typedef struct {
    char *path;
    const source_setting *setting;
} cloud_file;

typedef struct {
    GArray *clouds;                /* of cloud_file */
    GPtrArray *surfaces, *grounds; /* of raster; the first are taken over */
    double finest_cell_m;
} survey_files;

/* Writes into `folder`. Each survey gets a folder there and a group of the same name in `contents`, with its
 * `crs`, `priority`, `is_surface` and `report`. */
bool surveys_derive(survey_files *files, const char *folder, GKeyFile *contents, error *err);
