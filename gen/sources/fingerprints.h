/* Hashes of the content of source files, so that a copied or touched file remakes nothing. Each is
 * remembered in the cache for as long as the file keeps its size and date.  */
#pragma once
#include <stdint.h>

#include "core/error.h"

/* Of a file's size and date; 0 when it is gone. */
uint64_t file_version(const char *path);
/* Of its content, but for its first bytes. */
bool file_hash(const char *path, size_t skipped_bytes, uint64_t *out, error *err);

/* The file on disk behind a path that may lead into an archive. The caller frees it. */
char *file_holding(const char *gdal_path);

/* Completes the stamp of each `raster`, reading each file that is new to the cache. */
bool fingerprints_add(GPtrArray *rasters, const char *folder, error *err);
