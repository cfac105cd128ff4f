#include "core/files.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>

static bool replace(const char *path, const void *bytes, size_t size, GFileSetContentsFlags flags, error *err)
{
    GError *cause = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)size, flags, 0666, &cause) || error_take(err, cause);
}

bool file_replace(const char *path, const void *bytes, size_t size, error *err)
{
    return replace(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, err);
}

bool file_replace_cached(const char *path, const void *bytes, size_t size, error *err)
{
    return replace(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                   err);
}

char *file_read_text(const char *path, int most_bytes, error *err)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        error_set(err, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode) || status.st_size > most_bytes) {
        bool is_small = most_bytes < 1 << 20;
        error_set(err, "%s is not a text file of at most %d %s", path,
                  is_small ? most_bytes : most_bytes >> 20, is_small ? "bytes" : "MB");
        return NULL;
    }
    g_autofree char *bytes = NULL;
    gsize size = 0;
    GError *cause = NULL;
    if (!g_file_get_contents(path, &bytes, &size, &cause)) {
        error_take(err, cause);
        return NULL;
    }
    if (strlen(bytes) != size) {
        error_set(err, "%s is not UTF-8; save the file as UTF-8", path);
        return NULL;
    }
    g_autoptr(GRegex) line_end = g_regex_new("\\r\\n?", G_REGEX_RAW, 0, NULL);
    const char *text = g_str_has_prefix(bytes, "\ufeff") ? bytes + strlen("\ufeff") : bytes;
    return g_regex_replace_literal(line_end, text, -1, 0, "\n", 0, NULL);
}

char *path_from(const char *folder, const char *path)
{
    g_autofree char *start = g_canonicalize_filename(folder, NULL);
    return g_canonicalize_filename(path, start);
}

int path_compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool folder_create(const char *path, error *err)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           error_set(err, "cannot create the folder %s: %s", path, g_strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *walk G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
