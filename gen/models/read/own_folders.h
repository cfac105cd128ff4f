/* The folders on disk that belong to a model: the one it lies in, with all below it; and, when that is
 * called "models", "meshes" or the like, the folders of textures beside it. No link leads out of them. */
#pragma once
#include <stdint.h>

#include "core/error.h"

/* Also gives the file's own path without links. The caller frees both. */
GStrv own_folders_of(const char *file, char **real_path, error *err);
/* The path without links if it is a regular file within the folders, else NULL. The caller frees it. */
char *own_folders_find(GStrv folders, const char *path);
/* The regular files, nearest the top first, down to a few levels and up to LIMIT_FILES_LISTED. */
GPtrArray *own_folders_list(GStrv folders);
/* The same for all of one folder. Fails when that is too much. */
GPtrArray *own_folders_walk(const char *folder, error *err);
/* In bytes; 0 when it cannot be told. */
uint64_t own_folders_size(const char *path);
