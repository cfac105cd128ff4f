#include "gen/download/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/files.h"
#include "core/order.h"
#include "gen/download/address.h"

#define ABSENT_FOR (30 * G_TIME_SPAN_DAY)
#define IN_USE_FOR (2 * G_TIME_SPAN_MINUTE)

enum { NAME_DIGITS = 32 };

static int64_t microseconds(struct timespec time)
{
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static struct timespec timespec_of(int64_t time)
{
    return (struct timespec){time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
}

/* The kernel's own stamps lag behind the clock that `fresh_since` is read from. */
static void date(const char *path, int64_t time)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){timespec_of(time), timespec_of(time)}, 0);
}

char *shelf_path(const char *root, const download_request *request)
{
    g_autofree char *url = g_strndup(request->url, strcspn(request->url, " "));
    g_autofree char *host = address_host(url);
    g_autofree char *asked = g_strjoin("\n", url, request->form, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, asked, -1);
    name[NAME_DIGITS] = '\0';
    if (request->length == 0)
        return g_strdup_printf("%s/%s/%s%s", root, host ? host : "-", name, request->is_kept ? ".kept" : "");
    return g_strdup_printf("%s/%s/%s.ranges/%" PRIu64 "+%" PRIu64, root, host ? host : "-", name,
                           request->offset, request->length);
}

/* One mark speaks for all ranges of a file. */
static char *absent_path(const char *path, const download_request *request)
{
    g_autofree char *whole = request->length ? g_path_get_dirname(path) : g_strdup(path);
    return g_strconcat(whole, ".absent", NULL);
}

static char *size_path(const char *range_path)
{
    g_autofree char *folder = g_path_get_dirname(range_path);
    return g_build_filename(folder, "size.kept", NULL);
}

static uint64_t noted_size(const char *range_path)
{
    g_autofree char *path = size_path(range_path);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoull(text, NULL, 10) : 0;
}

download_state shelf_look(const char *path, const download_request *request, download_result *out)
{
    int64_t now = g_get_real_time();
    struct stat status;
    out->path[0] = out->why.message[0] = '\0';
    out->size = out->file_size = 0;
    out->fetched = 0;
    if (stat(path, &status) == 0 && microseconds(status.st_mtim) >= request->fresh_since) {
        if (now - microseconds(status.st_atim) > IN_USE_FOR / 2)
            utimensat(AT_FDCWD, path, (struct timespec[]){timespec_of(now), {.tv_nsec = UTIME_OMIT}}, 0);
        g_strlcpy(out->path, path, sizeof out->path);
        out->size = (uint64_t)status.st_size;
        out->file_size = request->length ? noted_size(path) : out->size;
        out->fetched = microseconds(status.st_mtim);
        return out->state = DOWNLOAD_DATA;
    }
    g_autofree char *mark = absent_path(path, request);
    if (stat(mark, &status) != 0 ||
        microseconds(status.st_mtim) < MAX(request->fresh_since, now - ABSENT_FOR))
        return out->state = DOWNLOAD_PENDING;
    out->fetched = microseconds(status.st_mtim);
    return out->state = DOWNLOAD_ABSENT;
}

/* Transfers under way keep their parts. */
static void remove_ranges(const char *range_path)
{
    g_autofree char *path = g_path_get_dirname(range_path);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *range = g_build_filename(path, name, NULL);
        if (!strstr(name, ".part"))
            (void)remove(range);
    }
}

/* Ranges of two editions of a file must not be read together. Whoever reads its start relies on no other. */
static bool note_size(const char *path, uint64_t offset, uint64_t file_size, error *err)
{
    uint64_t noted = noted_size(path);
    if (noted == file_size)
        return true;
    if (noted != 0) {
        remove_ranges(path);
        if (offset > 0)
            return error_set(err, "the file has changed since other parts of it were fetched");
    }
    g_autofree char *note = size_path(path);
    g_autofree char *text = g_strdup_printf("%" PRIu64, file_size);
    return file_replace_cached(note, text, strlen(text), err);
}

bool shelf_put(const char *path, const download_request *request, const char *part, uint64_t file_size,
               error *err)
{
    if (request->length && !note_size(path, request->offset, file_size, err))
        return false;
    g_autofree char *mark = absent_path(path, request);
    (void)remove(mark);
    date(part, g_get_real_time());
    return rename(part, path) == 0 || error_set(err, "cannot write %s: %s", path, g_strerror(errno));
}

bool shelf_put_absent(const char *path, const download_request *request, error *err)
{
    g_autofree char *mark = absent_path(path, request);
    if (!file_replace_cached(mark, "", 0, err))
        return false;
    date(mark, g_get_real_time());
    return true;
}

bool shelf_has_data(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

typedef struct {
    char *path;
    int64_t used;
    uint64_t bytes;
} shelved;

static uint64_t list_removable(const char *root, GArray *files)
{
    uint64_t total = 0;
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(root));
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(GDir) folder = g_dir_open(folders->pdata[i], 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
            struct stat status;
            if (strstr(name, ".kept") || lstat(path, &status) != 0)
                continue;
            if (S_ISDIR(status.st_mode)) {
                g_ptr_array_add(folders, g_steal_pointer(&path));
            } else if (status.st_size > 0) {
                int64_t used = MAX(microseconds(status.st_atim), microseconds(status.st_mtim));
                shelved file = {g_steal_pointer(&path), used, (uint64_t)status.st_size};
                g_array_append_val(files, file);
                total += file.bytes;
            }
        }
    }
    return total;
}

static int longest_unused_first(const void *a, const void *b)
{
    int64_t first = ((const shelved *)a)->used, second = ((const shelved *)b)->used;
    return ORDER_OF(first, second);
}

uint64_t shelf_trim(const char *root, uint64_t budget)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(shelved));
    uint64_t total = list_removable(root, files);
    uint64_t goal = total > budget ? budget - budget / 10 : total;
    int64_t in_use_since = g_get_real_time() - IN_USE_FOR;
    g_array_sort(files, longest_unused_first);
    for (guint i = 0; i < files->len; i++) {
        shelved *file = &g_array_index(files, shelved, i);
        if (total > goal && file->used < in_use_since && remove(file->path) == 0)
            total -= file->bytes;
        g_free(file->path);
    }
    return total;
}

void shelf_note_pause(const char *root, const char *host, int64_t until)
{
    g_autofree char *path = g_build_filename(root, host, "paused", NULL);
    error ignored; /* this process keeps the pause all the same */
    if (file_replace_cached(path, "", 0, &ignored))
        date(path, until);
}

int64_t shelf_pause(const char *root, const char *host)
{
    g_autofree char *path = g_build_filename(root, host, "paused", NULL);
    struct stat status;
    return stat(path, &status) == 0 ? microseconds(status.st_mtim) : 0;
}
