/* The cache has a folder for each state of the files, named by its key. */
#include "gen/lidar/lidar.h"

#include <cpl_conv.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/order.h"
#include "core/text.h"
#include "gen/lidar/derive.h"
#include "gen/lidar/products.h"
#include "gen/sources/fingerprints.h"
#include "gen/sources/offline.h"
#include "gen/sources/seals.h"

#define CONTENTS_NAME "contents"
#define FINE_FROM_SCALE 1.5

enum { PRODUCTS_FORMAT = 2 }; /* goes up with any change to what is made */

typedef struct {
    const settings *config;
    const char *folder;
    lidar_products *made;
    survey_files files;
    uint64_t key;
} opening;

static uint64_t file_key(uint64_t key, const char *path, const source_setting *setting)
{
    g_autofree char *on_disk = file_holding(path);
    key = hash_mix(hash_text(key, strrchr(path, '/')), file_version(on_disk));
    const char *options[] = {setting->crs, setting->z_unit, setting->bands, setting->encoding,
                             setting->nodata};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        key = hash_text(key, options[i]);
    const double numbers[] = {setting->z_offset, setting->priority, setting->role};
    return hash_bytes(key, numbers, sizeof numbers);
}

static bool add_clouds(opening *open, const source_setting *setting, error *err)
{
    g_autofree char *path = path_from(open->folder, setting->path);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!clouds_find(path, paths, err))
        return false;
    for (guint i = 0; i < paths->len; i++) {
        cloud_file file = {g_strdup(paths->pdata[i]), setting};
        g_array_append_val(open->files.clouds, file);
        open->key = hash_mix(file_key(open->key, file.path, setting),
                             file_version(CPLResetExtension(file.path, "prj")));
    }
    return paths->len > 0 || error_set(err, "%s holds no .las or .laz file", path);
}

static bool add_rasters(opening *open, const source_setting *setting, GPtrArray *list, error *err)
{
    guint first = list->len;
    if (!rasters_find(setting, open->folder, list, err))
        return false;
    for (guint i = first; i < list->len; i++) {
        const raster *file = list->pdata[i];
        open->key = hash_text(hash_mix(file_key(open->key, file->path, setting), file->stamp), file->crs);
        for (guint part = 0; part < file->parts->len; part++)
            open->key = hash_mix(open->key, g_array_index(file->parts, raster_part, part).version);
    }
    return true;
}

static bool has_role(const settings *config, source_role role)
{
    for (size_t i = 0; i < config->source_count; i++) {
        if (config->sources[i].role == role)
            return true;
    }
    return false;
}

static int compare_fineness(const void *first, const void *second)
{
    const raster *a = *(raster *const *)first, *b = *(raster *const *)second;
    return ORDER_OF(a->pixel_m, b->pixel_m);
}

static bool list_files(opening *open, error *err)
{
    const settings *config = open->config;
    bool needs_ground = has_role(config, ROLE_SURFACE);
    for (const source_setting *next = config->sources; next < config->sources + config->source_count;
         next++) {
        bool ok = next->role == ROLE_LIDAR     ? add_clouds(open, next, err)
                  : next->role == ROLE_SURFACE ? add_rasters(open, next, open->files.surfaces, err)
                                               : next->role != ROLE_ELEVATION || !needs_ground ||
                                                     add_rasters(open, next, open->files.grounds, err);
        if (!ok)
            return next->line > 0 && error_prefix(err, "terrablock.conf:%d", next->line);
    }
    g_ptr_array_sort(open->files.grounds, compare_fineness);
    return true;
}

/* -1 if the file cannot be opened or the lock not be had. */
static int lock_file(const char *folder, const char *name, int flags, int lock)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int file = open(path, flags | O_CLOEXEC, 0666);
    if (file < 0 || flock(file, lock) == 0)
        return file;
    close(file);
    return -1;
}

static void setting_free(void *data)
{
    source_setting *setting = data;
    g_free(setting->path);
    g_free(setting->crs);
    g_free(setting);
}

static void take_survey(lidar_products *made, const char *folder, GKeyFile *contents, const char *name)
{
    g_autofree char *report = g_key_file_get_string(contents, name, "report", NULL);
    g_string_append(made->report, report ? report : "");
    for (product kind = 0; kind < PRODUCT_COUNT; kind++) {
        g_autofree char *path = g_build_filename(folder, name, product_kinds[kind].name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        /* Ground that is only worked out from a surface gives way to any other. */
        bool gives_way = kind == PRODUCT_GROUND && g_key_file_get_boolean(contents, name, "is_surface", NULL);
        source_setting *setting = g_new(source_setting, 1);
        *setting = (source_setting){
            product_kinds[kind].role,
            g_steal_pointer(&path),
            .crs = g_key_file_get_string(contents, name, "crs", NULL),
            .legend = (char *)product_kinds[kind].legend,
            .z_unit = product_kinds[kind].role == ROLE_LANDCOVER || product_kinds[kind].role == ROLE_IMAGERY
                          ? NULL
                          : "m",
            .priority = g_key_file_get_integer(contents, name, "priority", NULL) - gives_way};
        g_ptr_array_add(made->rasters, setting);
    }
}

static uint64_t seal_of(const char *folder, GKeyFile *unsealed)
{
    g_autofree char *text = g_key_file_to_data(unsealed, NULL, NULL);
    return hash_text(seal_of_folder(folder, CONTENTS_NAME), text);
}

static bool is_as_sealed(const char *folder, GKeyFile *contents)
{
    uint64_t seal = g_key_file_get_uint64(contents, "1", "seal", NULL);
    return g_key_file_remove_key(contents, "1", "seal", NULL) && seal == seal_of(folder, contents);
}

static bool take_products(lidar_products *made, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CONTENTS_NAME, NULL);
    g_autoptr(GKeyFile) contents = g_key_file_new();
    int hold = lock_file(folder, CONTENTS_NAME, O_RDONLY, LOCK_SH);
    if (hold < 0)
        return false;
    if (!g_key_file_load_from_file(contents, path, G_KEY_FILE_NONE, NULL) ||
        !is_as_sealed(folder, contents)) {
        close(hold);
        return false;
    }
    made->hold = hold;
    g_auto(GStrv) names = g_key_file_get_groups(contents, NULL);
    for (size_t i = 0; names[i]; i++)
        take_survey(made, folder, contents, names[i]);
    made->outlines = g_build_filename(folder, OUTLINES_NAME, NULL);
    if (!g_file_test(made->outlines, G_FILE_TEST_EXISTS))
        g_clear_pointer(&made->outlines, g_free);
    return true;
}

/* The list of contents is written last, when all else is on disk. */
static bool make_products(opening *open, const char *folder, int lock, error *err)
{
    g_autoptr(GKeyFile) contents = g_key_file_new();
    g_autofree char *path = g_build_filename(folder, CONTENTS_NAME, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        log_warning("%s is damaged, and is made again", folder);
    folder_remove(folder);
    bool ok = folder_create(folder, err) && surveys_derive(&open->files, folder, contents, err);
    g_key_file_set_uint64(contents, "1", "seal", seal_of(folder, contents));
    g_autofree char *text = g_key_file_to_data(contents, NULL, NULL);
    ok = ok && (syncfs(lock) == 0 || error_set(err, "cannot write %s: %s", folder, g_strerror(errno))) &&
         file_replace(path, text, strlen(text), err);
    if (!ok)
        folder_remove(folder);
    return ok && (take_products(open->made, folder) || error_set(err, "cannot read %s", path));
}

/* All that no running program holds. */
static void clear_away_old(const char *shelf)
{
    g_autoptr(GDir) listing = g_dir_open(shelf, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(shelf, name, NULL);
        int hold = lock_file(folder, CONTENTS_NAME, O_RDONLY | O_CREAT, LOCK_EX | LOCK_NB);
        if (hold >= 0) {
            folder_remove(folder);
            close(hold);
        }
    }
}

/* Whoever comes second waits for the lock, and then finds the work done. */
static bool open_products(void *context, error *err)
{
    opening *open = context;
    if (!list_files(open, err))
        return false;
    g_autofree char *shelf = path_from(open->folder, "cache/lidar");
    g_autofree char *folder = g_strdup_printf("%s/%016" PRIx64, shelf, open->key);
    if (take_products(open->made, folder))
        return true;
    if (!folder_create(shelf, err))
        return false;
    int lock = lock_file(shelf, "lock", O_RDWR | O_CREAT, LOCK_EX);
    if (lock < 0)
        return error_set(err, "cannot lock %s: %s", shelf, g_strerror(errno));
    bool ok = take_products(open->made, folder) || make_products(open, folder, lock, err);
    if (ok)
        clear_away_old(shelf);
    close(lock);
    return ok;
}

static void clear_cloud(void *file)
{
    g_free(((cloud_file *)file)->path);
}

lidar_products *lidar_open(const settings *config, const char *folder, error *err)
{
    g_autoptr(lidar_products) made = g_new(lidar_products, 1);
    *made = (lidar_products){g_ptr_array_new_with_free_func(setting_free), NULL, g_string_new(NULL), -1};
    if (!has_role(config, ROLE_LIDAR) && !has_role(config, ROLE_SURFACE))
        return g_steal_pointer(&made);
    g_autoptr(GArray) clouds = g_array_new(FALSE, FALSE, sizeof(cloud_file));
    g_autoptr(GPtrArray) surfaces = g_ptr_array_new_with_free_func((GDestroyNotify)raster_free);
    g_autoptr(GPtrArray) grounds = g_ptr_array_new_with_free_func((GDestroyNotify)raster_free);
    g_array_set_clear_func(clouds, clear_cloud);
    bool is_fine = config->world.scale >= FINE_FROM_SCALE;
    opening open = {config,
                    folder,
                    made,
                    {clouds, surfaces, grounds, is_fine ? 0.5 : 1},
                    hash_mix(PRODUCTS_FORMAT, is_fine)};
    return offline_call(open_products, &open, err) ? g_steal_pointer(&made) : NULL;
}

void lidar_close(lidar_products *made)
{
    if (!made)
        return;
    if (made->hold >= 0)
        close(made->hold);
    g_ptr_array_unref(made->rasters);
    g_string_free(made->report, TRUE);
    g_free(made->outlines);
    g_free(made);
}

bool lidar_is_at(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) && !text_matches("\\.zip$", path))
        return text_matches("\\.la[sz]$", path);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    error ignored;
    gdal_start();
    clouds_find(path, paths, &ignored);
    return paths->len > 0;
}
