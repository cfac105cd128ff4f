#include "gen/sources/fingerprints.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "gen/sources/raster.h"

typedef struct {
    uint64_t key; /* of the path and version; first, for g_int64_hash */
    uint64_t content;
} fingerprint;

typedef struct {
    GHashTable *known; /* a set of fingerprint */
    GArray *used;
    bool has_news;
} ledger;

uint64_t file_version(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return hash_mix(hash_mix((uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec),
                    (uint64_t)status.st_mtim.tv_nsec);
}

char *file_holding(const char *gdal_path)
{
    g_autoptr(GRegex) wrapping = g_regex_new("^(/vsi\\w+/\\{?)+", G_REGEX_RAW, 0, NULL);
    char *path = g_regex_replace_literal(wrapping, gdal_path, -1, 0, "", 0, NULL);
    for (char *slash; !g_file_test(path, G_FILE_TEST_EXISTS) && (slash = strrchr(path, '/'));)
        *slash = '\0';
    return path;
}

bool file_hash(const char *path, size_t skipped_bytes, uint64_t *out, error *err)
{
    enum { BLOCK = 1 << 20 };
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set(err, "cannot read %s: %s", path, g_strerror(errno));
    g_autofree uint8_t *bytes = g_malloc(BLOCK);
    (void)fseeko(file, (off_t)skipped_bytes, SEEK_SET);
    *out = 0;
    for (size_t size = BLOCK; size == BLOCK;) {
        size = fread(bytes, 1, BLOCK, file);
        *out = hash_bytes(*out, bytes, size);
    }
    (void)fclose(file);
    return true;
}

static bool add_to_raster(ledger *book, raster *file, error *err)
{
    for (guint i = 0; i < file->parts->len; i++) {
        raster_part part = g_array_index(file->parts, raster_part, i);
        fingerprint print = {.key = hash_text(part.version, part.path)};
        const fingerprint *known = g_hash_table_lookup(book->known, &print);
        if (known)
            print = *known;
        else if (!file_hash(part.path, 0, &print.content, err))
            return false;
        if (!known)
            g_hash_table_add(book->known, g_memdup2(&print, sizeof print));
        book->has_news = book->has_news || !known;
        g_array_append_val(book->used, print);
        file->stamp = hash_mix(file->stamp, print.content);
    }
    return true;
}

/* The file ends with a fingerprint of those before it. */
static fingerprint seal_of(const void *prints, size_t size)
{
    return (fingerprint){size, hash_bytes(0, prints, size)};
}

/* False if the file is there, and damaged. */
static bool recall(const char *path, GHashTable *known)
{
    g_autofree char *stored = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &stored, &size, NULL))
        return true;
    if (size < sizeof(fingerprint))
        return false;
    size -= sizeof(fingerprint);
    fingerprint seal = seal_of(stored, size);
    if (memcmp(stored + size, &seal, sizeof seal) != 0)
        return false;
    for (gsize at = 0; at < size; at += sizeof(fingerprint))
        g_hash_table_add(known, g_memdup2(stored + at, sizeof(fingerprint)));
    return true;
}

bool fingerprints_add(GPtrArray *rasters, const char *folder, error *err)
{
    g_autofree char *cache_folder = g_build_filename(folder, "cache", NULL);
    g_autofree char *path = g_build_filename(cache_folder, "fingerprints", NULL);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    bool is_damaged = !recall(path, known);
    if (is_damaged)
        log_warning("%s is damaged, and is made again", path);

    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(fingerprint));
    ledger book = {known, used, is_damaged};
    for (guint i = 0; i < rasters->len; i++) {
        if (!add_to_raster(&book, rasters->pdata[i], err))
            return false;
    }
    fingerprint seal = seal_of(used->data, used->len * sizeof(fingerprint));
    g_array_append_val(used, seal);
    error harmless; /* they are worked out again next time */
    if (book.has_news && folder_create(cache_folder, &harmless))
        file_replace_cached(path, used->data, used->len * sizeof(fingerprint), &harmless);
    return true;
}
