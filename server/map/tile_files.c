#include "server/map/tile_files.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/order.h"

enum { DISK_BLOCK = 4096 };

/* A file is this and then the bytes. */
typedef struct {
    uint64_t stamp, checksum;
} file_head;

typedef struct {
    GList link;
    char *name;
    uint64_t size;
    time_t written;
} kept_file;

struct tile_files {
    char *folder;
    uint64_t budget;
    atomic_flag has_failed;
    pthread_mutex_t lock;
    GHashTable *by_name; /* of kept_file; NULL until the folder has been read */
    GQueue by_use;       /* the longest unused first */
    uint64_t bytes;
};

tile_files *tile_files_new(const char *folder, uint64_t budget)
{
    tile_files *files = g_new0(tile_files, 1);
    files->folder = g_strdup(folder);
    files->budget = budget;
    pthread_mutex_init(&files->lock, NULL);
    return files;
}

void tile_files_free(tile_files *files)
{
    g_clear_pointer(&files->by_name, g_hash_table_unref);
    g_free(files->folder);
    g_free(files);
}

static void forget(tile_files *files, const char *name)
{
    kept_file *kept = g_hash_table_lookup(files->by_name, name);
    if (!kept)
        return;
    files->bytes -= kept->size;
    g_queue_unlink(&files->by_use, &kept->link);
    g_hash_table_remove(files->by_name, name);
}

static void remember(tile_files *files, const char *name, uint64_t size, time_t written)
{
    forget(files, name);
    kept_file *kept = g_new(kept_file, 1);
    *kept = (kept_file){{.data = kept}, g_strdup(name), (size / DISK_BLOCK + 1) * DISK_BLOCK, written};
    g_hash_table_insert(files->by_name, kept->name, kept);
    g_queue_push_tail_link(&files->by_use, &kept->link);
    files->bytes += kept->size;
}

static int compare_ages(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    time_t first = ((const kept_file *)a)->written, second = ((const kept_file *)b)->written;
    return ORDER_OF(first, second);
}

static void read_folder(tile_files *files)
{
    files->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) listing = g_dir_open(files->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(files->folder, name, NULL);
        struct stat file;
        if (stat(path, &file) == 0)
            remember(files, name, (uint64_t)file.st_size, file.st_mtime);
    }
    g_queue_sort(&files->by_use, compare_ages, NULL);
}

static void note_use(tile_files *files, const char *path, size_t size)
{
    pthread_mutex_lock(&files->lock);
    if (!files->by_name)
        read_folder(files);
    remember(files, strrchr(path, '/') + 1, size, 0);
    while (files->bytes > files->budget) {
        const kept_file *oldest = g_queue_peek_head(&files->by_use);
        g_autofree char *old_path = g_build_filename(files->folder, oldest->name, NULL);
        unlink(old_path);
        forget(files, oldest->name);
    }
    pthread_mutex_unlock(&files->lock);
}

/* The stamp is not in the name, so that a tile's new file replaces its stale one. */
static char *path_of(const tile_files *files, tile_id id)
{
    return g_strdup_printf("%s/%d.%d.%d.surface", files->folder, id.level, id.x, id.z);
}

bool tile_files_has(tile_files *files, tile_id id, uint64_t stamp)
{
    g_autofree char *path = path_of(files, id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    file_head head;
    bool has = read(file, &head, sizeof head) == sizeof head && head.stamp == stamp;
    close(file);
    return has;
}

GBytes *tile_files_read(tile_files *files, tile_id id, uint64_t stamp)
{
    g_autofree char *path = path_of(files, id), *content = NULL;
    size_t size;
    file_head head;
    if (!g_file_get_contents(path, &content, &size, NULL) || size < sizeof head)
        return NULL;
    memcpy(&head, content, sizeof head);
    if (head.stamp != stamp || head.checksum != hash_bytes(0, content + sizeof head, size - sizeof head))
        return NULL;
    note_use(files, path, size);
    return g_bytes_new(content + sizeof head, size - sizeof head);
}

void tile_files_write(tile_files *files, tile_id id, uint64_t stamp, GBytes *packed)
{
    size_t size;
    const void *bytes = g_bytes_get_data(packed, &size);
    file_head head = {stamp, hash_bytes(0, bytes, size)};
    g_autoptr(GByteArray) content = g_byte_array_append(g_byte_array_new(), (const void *)&head, sizeof head);
    g_byte_array_append(content, bytes, (guint)size);
    g_autofree char *path = path_of(files, id);
    error err;
    if (files->budget == 0 ||
        (folder_create(files->folder, &err) && file_replace_cached(path, content->data, content->len, &err)))
        note_use(files, path, content->len);
    else if (!atomic_flag_test_and_set(&files->has_failed))
        log_warning("the map's tiles cannot be cached: %s", err.message);
}
