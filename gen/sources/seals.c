#include "gen/sources/seals.h"

#include <glib/gstdio.h>

#include "core/files.h"
#include "core/hash.h"
#include "gen/sources/fingerprints.h"

enum { MOST_SEALED_BYTES = 256 << 20 };

static uint64_t size_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static uint64_t content_of(const char *path, size_t skipped_bytes)
{
    error unreadable; /* and so unlike its seal */
    uint64_t hash = 0;
    file_hash(path, skipped_bytes, &hash, &unreadable);
    return hash;
}

uint32_t seal_of_file(const char *path, size_t skipped_bytes)
{
    return size_of(path) > MOST_SEALED_BYTES ? 0 : (uint32_t)content_of(path, skipped_bytes) | 1;
}

uint32_t seal_of_folder(const char *folder, const char *skipped_name)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(folder));
    uint64_t size = 0, hash = 0;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GDir) listing = g_dir_open(paths->pdata[i], 0, NULL);
        size += listing ? 0 : size_of(paths->pdata[i]);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            if (strcmp(name, skipped_name) != 0)
                g_ptr_array_add(paths, g_build_filename(paths->pdata[i], name, NULL));
        }
    }
    if (size > MOST_SEALED_BYTES)
        return 0;
    g_ptr_array_sort(paths, path_compare);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        hash = hash_mix(hash_text(hash, path + strlen(folder)), content_of(path, 0));
    }
    return (uint32_t)hash | 1;
}
