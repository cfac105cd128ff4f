/* The files that a model may open: the entries of its archive, or what lies in its own folders.
 * Paths are absolute within the bundle, with forward slashes. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct bundle bundle;

/* What one import has read so far, through all its bundles. */
typedef struct {
    uint64_t read, tightly_packed; /* bytes */
    bool broken;                   /* a read has failed, so the import must not go on */
    bool is_city;                  /* its textures would not fit in memory together, so they are let go */
} read_budget;

typedef struct {
    GBytes *bytes;
    uint64_t hash;
} shared_file;

/* The folders around a file on disk. `*self` is that file's path within them, for the caller to free. */
bundle *bundle_around(const char *file, read_budget *budget, char **self, error *err);
/* For reading files by their own paths; it follows no links. */
bundle *bundle_of_disk(read_budget *budget);
/* The entries of a zip file among others. */
bundle *bundle_of_archive(bundle *outer, const char *path, error *err);
/* Accepts NULL. */
void bundle_free(bundle *files);

/* The path of what a link in the file `from` means; NULL when the bundle has no such file. Forgives
 * backslashes, percent signs and letter case. The caller frees it. */
char *bundle_follow(bundle *files, const char *from, const char *link);
/* The path of a file with the link's base name, the nearest to `from` if there are several; or NULL. */
char *bundle_search(bundle *files, const char *from, const char *link);
/* The paths in an archive, which belong to the bundle. */
GPtrArray *bundle_entries(const bundle *files);

/* The rest take a path that one of the above gave. */

uint64_t bundle_size(const bundle *files, const char *path);
/* How many times larger the file is than what it takes on disk. */
double bundle_inflation(const bundle *files, const char *path);
/* A zero follows the bytes. */
GBytes *bundle_read(bundle *files, const char *path, error *err);
/* The same for a file that many models share. It belongs to the bundle, and is valid until the next call. */
const shared_file *bundle_share(bundle *files, const char *path, error *err);

/* For reading a file of any size piece by piece. */
typedef struct bundle_file bundle_file;

bundle_file *bundle_open(bundle *files, const char *path, error *err);
/* Accepts NULL. */
void bundle_file_close(bundle_file *file);
/* Gives less than `size` only at the end, and -1 on a failure. */
ptrdiff_t bundle_file_read(bundle_file *file, void *out, size_t size, error *err);

/* "http://..." and the like. */
bool link_is_remote(const char *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(bundle, bundle_free)
