/* The area of a job, from the options that name it to its chunks, which only the open world can tell. */
#pragma once
#include "server/cli/area_option.h"
#include "server/world/area.h"
#include "server/world/jobs.h"

#define CLI_AREA_FILE_OPTION(path)                                                                  \
    {                                                                                               \
        "area", "FILE", "the shapes of a vector file: GeoJSON, KML, GPX, GeoPackage, shapefile...", \
            cli_text, .target = (path)                                                              \
    }

/* A new request. NULL, with a message for `cli_usage_error`, unless exactly one area is named. */
json_object *area_request_new(const cli_area *area, const char *file, error *err);
/* For a request that names no file. */
bool columns_of_request(world *place, json_object *request, column_box *out, error *err);
chunk_area *area_of_request(world *place, json_object *request, error *err);
