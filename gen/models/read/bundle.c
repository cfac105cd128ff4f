#include "gen/models/read/bundle.h"

#include <errno.h>
#include <stdio.h>
#include <zip.h>

#include "core/hash.h"
#include "gen/models/model_limits.h"
#include "gen/models/read/own_folders.h"

enum { SHARED_BYTES = 32 << 20 };

typedef struct {
    char *path;
    zip_uint64_t entry;
} listed_file;

struct bundle {
    read_budget *budget;
    GBytes *archive_bytes; /* of one within another */
    uint64_t archive_size;
    double inflation; /* how many times larger it is than it was on disk */
    size_t shared_bytes;
    zip_t *archive; /* NULL: folders */
    GStrv folders;
    GPtrArray *listing;  /* of listed_file; for folders, made when a file is first missed */
    GHashTable *by_path; /* both as written and in lower case */
    GHashTable *shared;  /* paths to shared_file */
    GHashTable *by_name; /* base names in lower case, to arrays of listed_file */
};

static void free_listed(void *element)
{
    g_free(((listed_file *)element)->path);
    g_free(element);
}

static char *folded(const char *path)
{
    g_autofree char *composed = g_utf8_normalize(path, -1, G_NORMALIZE_DEFAULT_COMPOSE);
    return composed ? g_utf8_strdown(composed, -1) : g_ascii_strdown(path, -1);
}

static char *folded_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return folded(slash ? slash + 1 : path);
}

static void start_listing(bundle *files)
{
    files->listing = g_ptr_array_new_with_free_func(free_listed);
    files->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    files->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void list_file(bundle *files, const char *path, zip_uint64_t entry)
{
    listed_file *file = g_new(listed_file, 1);
    *file = (listed_file){g_strdup(path), entry};
    g_ptr_array_add(files->listing, file);
    g_autofree char *lower = folded(path), *name = folded_name(path);
    if (!g_hash_table_contains(files->by_path, lower))
        g_hash_table_insert(files->by_path, g_steal_pointer(&lower), file);
    g_hash_table_insert(files->by_path, g_strdup(path), file);
    GPtrArray *namesakes = g_hash_table_lookup(files->by_name, name);
    if (!namesakes) {
        namesakes = g_ptr_array_new();
        g_hash_table_insert(files->by_name, g_steal_pointer(&name), namesakes);
    }
    g_ptr_array_add(namesakes, file);
}

static void need_listing(bundle *files)
{
    if (files->listing)
        return;
    start_listing(files);
    g_autoptr(GPtrArray) paths = own_folders_list(files->folders);
    for (guint i = 0; i < paths->len; i++)
        list_file(files, paths->pdata[i], 0);
}

bundle *bundle_of_disk(read_budget *budget)
{
    return g_memdup2(&(bundle){.budget = budget, .inflation = 1, .folders = g_new0(char *, 1)},
                     sizeof(bundle));
}

bundle *bundle_around(const char *file, read_budget *budget, char **self, error *err)
{
    GStrv folders = own_folders_of(file, self, err);
    if (!folders)
        return NULL;
    bundle *files = g_new(bundle, 1);
    *files = (bundle){.budget = budget, .inflation = 1, .folders = folders};
    return files;
}

static char *joined(const char *folder, const char *link)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(link), "\\", '/');
    return g_canonicalize_filename(slashed, folder);
}

static bool open_archive(bundle *files, const char *path, error *err)
{
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = files->archive_bytes
                               ? zip_source_buffer_create(g_bytes_get_data(files->archive_bytes, NULL),
                                                          files->archive_size, 0, &cause)
                               : zip_source_file_create(path, 0, -1, &cause);
    files->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!files->archive) {
        zip_source_free(source);
        error_set(err, "the archive is damaged or cut short (%s); copy or download it again",
                  zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    return files->archive != NULL;
}

static bool list_archive(bundle *files, error *err)
{
    zip_int64_t count = zip_get_num_entries(files->archive, 0);
    if (count > LIMIT_FILES_LISTED)
        return error_set(err, "the archive has more than %d entries", LIMIT_FILES_LISTED);
    start_listing(files);
    uint64_t room = files->archive_size;
    for (zip_uint64_t i = 0; i < (zip_uint64_t)count; i++) {
        zip_stat_t stated;
        if (zip_stat_index(files->archive, i, 0, &stated) != 0 || stated.comp_size > room)
            return error_set(err, "the archive is damaged: its entries overlap");
        room -= stated.comp_size;
        const char *name = zip_get_name(files->archive, i, 0);
        if (!name || g_str_has_suffix(name, "/") || g_str_has_prefix(name, "__MACOSX/"))
            continue;
        g_autofree char *path = joined("/", name);
        list_file(files, path, i);
    }
    return true;
}

static zip_uint64_t entry_of(const bundle *files, const char *path)
{
    return ((const listed_file *)g_hash_table_lookup(files->by_path, path))->entry;
}

static zip_stat_t sizes_of(const bundle *files, const char *path)
{
    zip_stat_t stated = {0};
    if (files->archive)
        zip_stat_index(files->archive, entry_of(files, path), 0, &stated);
    else
        stated.size = stated.comp_size = own_folders_size(path);
    return stated;
}

uint64_t bundle_size(const bundle *files, const char *path)
{
    return sizes_of(files, path).size;
}

double bundle_inflation(const bundle *files, const char *path)
{
    zip_stat_t stated = sizes_of(files, path);
    return files->inflation * MAX((double)stated.size / (double)MAX(stated.comp_size, 1), 1);
}

bundle *bundle_of_archive(bundle *outer, const char *path, error *err)
{
    g_autoptr(bundle) files = g_new(bundle, 1);
    *files = (bundle){.budget = outer->budget,
                      .archive_size = bundle_size(outer, path),
                      .inflation = bundle_inflation(outer, path)};
    if ((!outer->archive || (files->archive_bytes = bundle_read(outer, path, err))) &&
        open_archive(files, path, err) && list_archive(files, err))
        return g_steal_pointer(&files);
    outer->budget->broken = true;
    return NULL;
}

void bundle_free(bundle *files)
{
    if (!files)
        return;
    g_clear_pointer(&files->archive, zip_discard);
    g_clear_pointer(&files->archive_bytes, g_bytes_unref);
    g_clear_pointer(&files->by_path, g_hash_table_unref);
    g_clear_pointer(&files->by_name, g_hash_table_unref);
    g_clear_pointer(&files->listing, g_ptr_array_unref);
    g_clear_pointer(&files->shared, g_hash_table_unref);
    g_strfreev(files->folders);
    g_free(files);
}

bool link_is_remote(const char *link)
{
    return strstr(link, "://") && g_ascii_strncasecmp(link, "file:", 5) != 0;
}

static char *find_path(bundle *files, const char *folder, const char *link)
{
    g_autofree char *path = joined(folder, link);
    char *real = files->folders ? own_folders_find(files->folders, path) : NULL;
    if (real)
        return real;
    need_listing(files);
    g_autofree char *lower = folded(path);
    const listed_file *file = g_hash_table_lookup(files->by_path, path);
    if (!file)
        file = g_hash_table_lookup(files->by_path, lower);
    return file ? g_strdup(file->path) : NULL;
}

char *bundle_follow(bundle *files, const char *from, const char *link)
{
    if (link_is_remote(link))
        return NULL;
    if (g_ascii_strncasecmp(link, "file://", 7) == 0)
        link += 7;
    g_autofree char *folder = g_path_get_dirname(from), *unescaped = g_uri_unescape_string(link, NULL);
    char *path = find_path(files, folder, link);
    return path || !unescaped ? path : find_path(files, folder, unescaped);
}

static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

char *bundle_search(bundle *files, const char *from, const char *link)
{
    need_listing(files);
    g_autofree char *unescaped = g_uri_unescape_string(link, NULL);
    g_autofree char *path = joined("/", unescaped ? unescaped : link), *name = folded_name(path);
    const GPtrArray *namesakes = g_hash_table_lookup(files->by_name, name);
    const char *best = NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *other = ((const listed_file *)namesakes->pdata[i])->path;
        if (!best || shared_length(other, from) > shared_length(best, from))
            best = other;
    }
    return g_strdup(best);
}

GPtrArray *bundle_entries(const bundle *files)
{
    GPtrArray *paths = g_ptr_array_sized_new(files->listing->len);
    for (guint i = 0; i < files->listing->len; i++)
        g_ptr_array_add(paths, ((const listed_file *)files->listing->pdata[i])->path);
    return paths;
}

struct bundle_file {
    read_budget *budget;
    zip_file_t *entry;
    FILE *loose;
    uint64_t left;
};

static bool check_packing(const bundle *files, const char *path, error *err)
{
    if (bundle_inflation(files, path) > LIMIT_PACKING_RATIO)
        files->budget->tightly_packed += MIN(bundle_size(files, path), UINT32_MAX);
    return files->budget->tightly_packed <= (uint64_t)LIMIT_PACKING_FREE_MB << 20 ||
           error_set(err, "it unpacks to more than %d times its size, which is refused", LIMIT_PACKING_RATIO);
}

bundle_file *bundle_open(bundle *files, const char *path, error *err)
{
    bundle_file file = {.budget = files->budget, .left = bundle_size(files, path)};
    if (!files->archive) {
        if (!(file.loose = fopen(path, "re")))
            error_set(err, "%s", g_strerror(errno));
    } else if (check_packing(files, path, err) &&
               !(file.entry = zip_fopen_index(files->archive, entry_of(files, path), 0))) {
        error_set(err, "cannot unpack it (%s); unpack the archive yourself, and import the folder",
                  zip_strerror(files->archive));
    }
    files->budget->broken |= !file.loose && !file.entry;
    return file.loose || file.entry ? g_memdup2(&file, sizeof file) : NULL;
}

void bundle_file_close(bundle_file *file)
{
    if (file && file->entry)
        zip_fclose(file->entry);
    if (file && file->loose)
        fclose(file->loose);
    g_free(file);
}

ptrdiff_t bundle_file_read(bundle_file *file, void *out, size_t size, error *err)
{
    size = MIN(size, file->left);
    file->left -= size;
    /* An entry's checksum is tested by the read that finds its end. */
    bool whole = file->loose ? fread(out, 1, size, file->loose) == size
                             : zip_fread(file->entry, out, size) == (zip_int64_t)size &&
                                   (file->left > 0 || zip_fread(file->entry, &(char){0}, 1) == 0);
    if (whole)
        return (ptrdiff_t)size;
    file->budget->broken = true;
    error_set(err, "%s",
              file->loose ? "it cannot be read to its end"
                          : "it is damaged in the archive; copy or download that again");
    return -1;
}

static bool charge(read_budget *budget, uint64_t size, error *err)
{
    if (size > (uint64_t)LIMIT_FILE_MB << 20)
        return error_set(err, "it is larger than the limit of %d MB", LIMIT_FILE_MB);
    budget->read += size;
    return budget->read <= (uint64_t)LIMIT_TOTAL_MB << 20 ||
           error_set(err, "the import has read more than the limit of %d MB; split the file", LIMIT_TOTAL_MB);
}

GBytes *bundle_read(bundle *files, const char *path, error *err)
{
    uint64_t size = bundle_size(files, path);
    bundle_file *file = bundle_open(files, path, err);
    g_autofree char *data = file && charge(files->budget, size, err) ? g_malloc0(size + 1) : NULL;
    bool ok = data && bundle_file_read(file, data, size, err) >= 0;
    bundle_file_close(file);
    files->budget->broken |= !ok;
    return ok ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

static void free_shared(void *value)
{
    g_bytes_unref(((shared_file *)value)->bytes);
    g_free(value);
}

const shared_file *bundle_share(bundle *files, const char *path, error *err)
{
    if (!files->shared)
        files->shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shared);
    shared_file *file = g_hash_table_lookup(files->shared, path);
    GBytes *bytes = file ? NULL : bundle_read(files, path, err);
    if (bytes) {
        files->shared_bytes += g_bytes_get_size(bytes);
        if (files->budget->is_city && files->shared_bytes > SHARED_BYTES) {
            g_hash_table_remove_all(files->shared);
            files->shared_bytes = g_bytes_get_size(bytes);
        }
        file = g_new(shared_file, 1);
        *file = (shared_file){bytes, hash_bytes(0, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))};
        g_hash_table_insert(files->shared, g_strdup(path), file);
    }
    return file;
}
