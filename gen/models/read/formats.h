/* Telling what a file is, and which files of a download are the models. */
#pragma once
#include "gen/models/read/reading.h"

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_ZIP,
    FORMAT_XML, /* KML, Collada or something else */
    FORMAT_CITYGML,
    FORMAT_JSON, /* CityJSON or something else */
    FORMAT_CITYJSON,
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_OBJ,
} file_format;

/* From the first 64 kB. */
bool format_of(const source_file *file, file_format *out, error *err);

/* Takes the paths of an archive or a folder, and keeps those that are to be read. */
bool formats_choose(reading *session, bundle *files, GPtrArray *paths, bool in_archive, error *err);
