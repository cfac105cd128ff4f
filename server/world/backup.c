#include "server/world/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "config/settings.h"
#include "core/files.h"
#include "core/log.h"
#include "nbt/region.h"
#include "server/world/store.h"

enum { DEEPEST_FOLDER = 32 }; /* links may lead in a circle */

#define DOWNLOADS "cache/downloads"

static const char *const left_out[] = {"map-token",    "terrablock.lock",  "terrablock.sock",  "lost+found",
                                       "store.sqlite", "store.sqlite-wal", "store.sqlite-shm", NULL};

typedef struct {
    backup_options options;
    const char *from, *to, *staged;
    GStatBuf staged_status;
    GPtrArray *folders, *files; /* their paths within the world */
    backup_report *report;
} backup;

static bool is_wanted(const backup *work, const char *member)
{
    if (g_str_equal(member, "cache") || g_str_equal(member, DOWNLOADS))
        return work->options.with_downloads;
    if (g_str_has_prefix(member, "cache/") && !g_str_has_prefix(member, DOWNLOADS "/"))
        return false;
    return !g_strv_contains(left_out, member) && !strstr(member, REGION_STAGING_MARK) &&
           (work->options.with_regions || !g_str_equal(member, "world"));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_FOLDER
static bool list_folder(backup *work, const char *inner, int depth, error *err)
{
    g_autofree char *folder = g_build_filename(work->from, inner, NULL);
    if (depth > DEEPEST_FOLDER)
        return error_set(err, "%s is more than %d folders deep", folder, DEEPEST_FOLDER);
    g_ptr_array_add(work->folders, g_strdup(inner));
    GError *cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    bool ok = listing || error_take(err, cause);
    for (const char *name; ok && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL),
                        *member = g_build_filename(inner, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) != 0)
            ok = errno == ENOENT || error_set(err, "cannot read %s: %s", path, g_strerror(errno));
        else if (status.st_dev == work->staged_status.st_dev && status.st_ino == work->staged_status.st_ino)
            ok = error_set(err, "%s lies inside the world; name a folder elsewhere", work->to);
        else if (S_ISDIR(status.st_mode) && is_wanted(work, member))
            ok = list_folder(work, member, depth + 1, err);
        else if (S_ISREG(status.st_mode) && is_wanted(work, member))
            g_ptr_array_add(work->files, g_steal_pointer(&member));
    }
    return ok;
}

/* The settings may hold secrets. Some disks for backups have no permissions, which is no reason to fail. */
static void copy_permissions(const backup *work, const char *inner)
{
    g_autofree char *from = g_build_filename(work->from, inner, NULL),
                    *to = g_build_filename(work->staged, inner, NULL);
    GStatBuf status;
    if (g_stat(from, &status) != 0)
        return;
    g_chmod(to, (status.st_mode & ACCESSPERMS) | S_IWUSR);
    int only_root_may G_GNUC_UNUSED = chown(to, status.st_uid, status.st_gid);
}

/* One that has gone since it was listed is passed over. */
static bool copy_file(backup *work, const char *inner, error *err)
{
    g_autofree char *from = g_build_filename(work->from, inner, NULL),
                    *to = g_build_filename(work->staged, inner, NULL);
    GError *cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, &cause);
    if (!file)
        return error_take(err, cause) || !g_file_test(from, G_FILE_TEST_EXISTS);
    size_t size = g_mapped_file_get_length(file);
    work->report->files++;
    work->report->bytes += size;
    bool ok = file_replace(to, size > 0 ? g_mapped_file_get_contents(file) : "", size, err);
    copy_permissions(work, inner);
    return ok;
}

static bool copy_store(backup *work, store *db, error *err)
{
    g_autofree char *path = g_build_filename(work->staged, "store.sqlite", NULL);
    GStatBuf status;
    /* Or a damaged copy would in time replace every sound one. */
    if (!store_verify(db, err) || !store_copy(db, path, err))
        return false;
    copy_permissions(work, "store.sqlite");
    work->report->files++;
    work->report->bytes += g_stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
    return true;
}

static bool copy_all(backup *work, store *db, error *err)
{
    bool ok = list_folder(work, "", 0, err);
    for (guint i = 0; ok && i < work->folders->len; i++) {
        g_autofree char *path = g_build_filename(work->staged, work->folders->pdata[i], NULL);
        ok = folder_create(path, err);
    }
    for (guint i = 0; ok && i < work->files->len; i++) {
        work->options.progress(work->options.context, i, work->files->len + 1);
        ok = copy_file(work, work->files->pdata[i], err);
    }
    /* The store comes last, so that no region of the copy holds an edit which its store lacks. */
    ok = ok && copy_store(work, db, err);
    for (guint i = work->folders->len; ok && i > 0; i--)
        copy_permissions(work, work->folders->pdata[i - 1]);
    return ok;
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool is_held(int folder)
{
    return flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* Makes the folder in which the copy grows, in place of any that a killed backup left. It is ours until the
 * descriptor is closed. */
static int claim_staging(backup *work, error *err)
{
    g_autofree char *parent = g_path_get_dirname(work->staged);
    int earlier = open_folder(work->staged), own = -1;
    if (earlier >= 0 && !is_held(earlier))
        folder_remove(work->staged);
    if (earlier >= 0)
        close(earlier);
    if (!folder_create(parent, err))
        return -1;
    if (g_mkdir(work->staged, S_IRWXU) == 0 && (own = open_folder(work->staged)) >= 0 && !is_held(own) &&
        fstat(own, &work->staged_status) == 0)
        return own;
    if (errno == EEXIST || errno == EWOULDBLOCK)
        error_set(err, "another backup is being written to %s", work->to);
    else
        error_set(err, "cannot create %s: %s", work->staged, g_strerror(errno));
    if (own >= 0)
        close(own);
    return -1;
}

static bool put_in_place(const backup *work, error *err)
{
    g_autofree char *parent = g_path_get_dirname(work->to);
    if (g_rename(work->staged, work->to) != 0)
        return error_set(err, "cannot create %s: %s", work->to, g_strerror(errno));
    int folder = open_folder(parent);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

static void name_sources_left_out(const char *folder, const char *destination)
{
    g_autofree char *path = g_build_filename(folder, "terrablock.conf", NULL);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    error cause;
    g_autoptr(settings) config = settings_load(path, &cause);
    if (!config)
        log_warning("the copy cannot be served as it is: %s", cause.message);
    for (size_t i = 0; config && i < config->source_count; i++) {
        g_autofree char *source = path_from(folder, config->sources[i].path),
                        *from_copy = path_from(destination, config->sources[i].path);
        if (!g_str_has_prefix(source, inside))
            log_warning("%s lies outside the world's folder and is not in the copy%s", source,
                        strcmp(source, from_copy) == 0 ? ""
                                                       : ", which finds it only beside the original: "
                                                         "elsewhere, correct its path in terrablock.conf");
    }
}

static bool check_destination(const char *folder, const char *destination, error *err)
{
    g_autofree char *inside = g_strconcat(folder, "/", NULL), *parent = g_path_get_dirname(destination);
    if (g_str_has_prefix(destination, inside))
        return error_set(err, "%s lies inside the world; name a folder elsewhere", destination);
    GStatBuf own, above;
    if (g_lstat(destination, &own) != 0)
        return true;
    g_autoptr(GDir) listing = g_dir_open(destination, 0, NULL);
    if (!listing || g_dir_read_name(listing))
        return error_set(err, "%s exists already; name a new folder", destination);
    return (S_ISDIR(own.st_mode) && g_stat(parent, &above) == 0 && own.st_dev == above.st_dev) ||
           error_set(err, "%s is a link or a disk of its own; name a new folder inside it", destination);
}

bool world_backup(const char *folder, const char *destination, backup_options options, backup_report *out,
                  error *err)
{
    g_autofree char *from = g_canonicalize_filename(folder, NULL),
                    *to = g_canonicalize_filename(destination, NULL);
    g_autofree char *staged = g_strconcat(to, REGION_STAGING_MARK, NULL);
    g_autofree char *store_path = g_build_filename(from, "store.sqlite", NULL);
    if (!g_file_test(store_path, G_FILE_TEST_EXISTS))
        return error_set(err, "%s is not a world: it has no store.sqlite", from);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    backup work = {options, from, to, staged, .folders = folders, .files = files, .report = out};
    *out = (backup_report){0};

    store *db = check_destination(from, to, err) ? store_open(store_path, false, err) : NULL;
    int claim = db ? claim_staging(&work, err) : -1;
    bool ok = claim >= 0 && copy_all(&work, db, err) && put_in_place(&work, err);
    store_close(db);
    g_autofree char *downloads = g_build_filename(from, DOWNLOADS, NULL);
    if (ok)
        name_sources_left_out(from, to);
    else if (claim >= 0)
        folder_remove(staged);
    if (ok && !options.with_downloads && g_file_test(downloads, G_FILE_TEST_IS_DIR))
        log_warning("the downloads are not in the copy, which will fetch the map as it is then; "
                    "--with-downloads keeps them");
    if (claim >= 0)
        close(claim);
    return ok;
}
