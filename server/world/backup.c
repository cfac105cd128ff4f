#include "server/world/backup.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "config/settings.h"
#include "core/files.h"
#include "core/log.h"
#include "nbt/region.h"
#include "server/world/store.h"

enum { DEEPEST_FOLDER = 32 }; /* links may lead in a circle */

static const char *const left_out[] = {
    "cache",        "map-token",        "terrablock.lock",  "terrablock.sock",
    "store.sqlite", "store.sqlite-wal", "store.sqlite-shm", NULL};

typedef struct {
    bool with_regions;
    backup_report *report;
} backup;

static bool copy_file(backup *work, const char *from, const char *to, error *err)
{
    GError *cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, &cause);
    if (!file)
        return error_take(err, cause);
    size_t size = g_mapped_file_get_length(file);
    work->report->files++;
    work->report->bytes += size;
    return file_replace(to, size > 0 ? g_mapped_file_get_contents(file) : "", size, err);
}

static bool is_wanted(const backup *work, const char *name, int depth)
{
    if (depth > 0)
        return !strstr(name, REGION_STAGING_MARK);
    return !g_strv_contains(left_out, name) && (work->with_regions || strcmp(name, "world") != 0);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_FOLDER
static bool copy_folder(backup *work, const char *from, const char *to, int depth, error *err)
{
    if (depth > DEEPEST_FOLDER)
        return error_set(err, "%s is more than %d folders deep", from, DEEPEST_FOLDER);
    GError *cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(from, 0, &cause);
    bool ok = (listing || error_take(err, cause)) && folder_create(to, err);
    for (const char *name; ok && (name = g_dir_read_name(listing));) {
        g_autofree char *source = g_build_filename(from, name, NULL),
                        *copy = g_build_filename(to, name, NULL);
        if (!is_wanted(work, name, depth))
            continue;
        if (g_file_test(source, G_FILE_TEST_IS_DIR))
            ok = copy_folder(work, source, copy, depth + 1, err);
        else if (g_file_test(source, G_FILE_TEST_IS_REGULAR))
            ok = copy_file(work, source, copy, err) || !g_file_test(source, G_FILE_TEST_EXISTS);
    }
    return ok;
}

static bool copy_store(backup *work, store *db, const char *folder, error *err)
{
    g_autofree char *path = g_build_filename(folder, "store.sqlite", NULL);
    GStatBuf status;
    if (!store_copy(db, path, err))
        return false;
    work->report->files++;
    work->report->bytes += g_stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
    return true;
}

static void name_sources_left_out(const char *folder, const char *destination)
{
    g_autofree char *path = g_build_filename(folder, "terrablock.conf", NULL);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    error ignored;
    g_autoptr(settings) config = settings_load(path, &ignored);
    for (size_t i = 0; config && i < config->source_count; i++) {
        g_autofree char *source = path_from(folder, config->sources[i].path),
                        *from_copy = path_from(destination, config->sources[i].path);
        if (!g_str_has_prefix(source, inside))
            log_warning("%s lies outside the world's folder and is not in the copy%s", source,
                        strcmp(source, from_copy) == 0 ? "" : ", which finds it only beside the original");
    }
}

static bool check_destination(const char *folder, const char *destination, error *err)
{
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    if (g_str_has_prefix(destination, inside))
        return error_set(err, "%s lies inside the world; name a folder elsewhere", destination);
    g_autoptr(GDir) listing = g_dir_open(destination, 0, NULL);
    bool is_free = listing ? !g_dir_read_name(listing) : !g_file_test(destination, G_FILE_TEST_EXISTS);
    return is_free || error_set(err, "%s exists already; name a new folder", destination);
}

bool world_backup(const char *folder, const char *destination, bool with_regions, backup_report *out,
                  error *err)
{
    g_autofree char *from = g_canonicalize_filename(folder, NULL),
                    *to = g_canonicalize_filename(destination, NULL);
    g_autofree char *staged = g_strconcat(to, REGION_STAGING_MARK, NULL);
    g_autofree char *store_path = g_build_filename(from, "store.sqlite", NULL);
    if (!g_file_test(store_path, G_FILE_TEST_EXISTS))
        return error_set(err, "%s is not a world: it has no store.sqlite", from);
    store *db = check_destination(from, to, err) ? store_open(store_path, false, err) : NULL;
    if (!db)
        return false;
    *out = (backup_report){0};
    backup work = {with_regions, out};
    folder_remove(staged);
    /* The store comes last, so that no region of the copy holds an edit which its store lacks. */
    bool ok = copy_folder(&work, from, staged, 0, err) && copy_store(&work, db, staged, err) &&
              (g_rename(staged, to) == 0 || error_set(err, "cannot create %s: %s", to, g_strerror(errno)));
    store_close(db);
    if (ok)
        name_sources_left_out(from, to);
    else
        folder_remove(staged);
    return ok;
}
