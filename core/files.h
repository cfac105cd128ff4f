/* Files that are never seen half written. All of these block. */
#pragma once
#include <stddef.h>

#include "core/error.h"

/* Temporary file, fsync, rename: after a crash the file is whole, old or new. */
bool file_replace(const char *path, const void *bytes, size_t size, error *err);
/* The same without fsync, for what can be made again and is checked when read. */
bool file_replace_cached(const char *path, const void *bytes, size_t size, error *err);

/* A file that people edit, without its byte order mark and with \n for every line end. The caller frees it.
 */
char *file_read_text(const char *path, int most_bytes, error *err);

/* The absolute form of `path`, which starts at `folder` if it is relative. The caller frees it. */
char *path_from(const char *folder, const char *path);
/* For sorting an array of paths or names by their bytes, which no locale changes. */
int path_compare(const void *a, const void *b);

/* Makes the parents too; an existing folder is fine. */
bool folder_create(const char *path, error *err);
/* Removes a folder and all in it, as far as it can, without following links. */
void folder_remove(const char *path);
