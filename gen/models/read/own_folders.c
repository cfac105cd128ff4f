#include "gen/models/read/own_folders.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "gen/models/model_limits.h"

enum { SEARCH_DEPTH = 4 };

static const char *const geometry_folders[] = {"models",   "model",  "meshes", "mesh",
                                               "geometry", "source", "dae",    NULL};
static const char *const texture_folders[] = {"textures", "texture", "images", "materials",
                                              "maps",     "files",   NULL};

static bool is_one_of(const char *name, const char *const *names)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(names, lower);
}

static void add_texture_folders(const char *parent, GPtrArray *folders)
{
    struct dirent **entries = NULL;
    int count = scandir(parent, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(parent, entries[i]->d_name, NULL);
        if (is_one_of(entries[i]->d_name, texture_folders) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(folders, g_strconcat(path, "/", NULL));
        free(entries[i]);
    }
    free((void *)entries);
}

GStrv own_folders_of(const char *file, char **real_path, error *err)
{
    g_autofree char *real = realpath(file, NULL);
    if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
        error_set(err, "%s", real ? "not a regular file" : g_strerror(errno));
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *name = g_path_get_basename(folder), *parent = g_path_get_dirname(folder);
    GPtrArray *folders = g_ptr_array_new();
    g_ptr_array_add(folders, g_build_path("/", folder, "/", NULL));
    if (is_one_of(name, geometry_folders))
        add_texture_folders(parent, folders);
    g_ptr_array_add(folders, NULL);
    *real_path = g_steal_pointer(&real);
    return (GStrv)g_ptr_array_free(folders, false);
}

static bool lies_within(GStrv folders, const char *path)
{
    for (GStrv folder = folders; *folder; folder++) {
        if (g_str_has_prefix(path, *folder))
            return true;
    }
    return false;
}

char *own_folders_find(GStrv folders, const char *path)
{
    g_autofree char *real = lies_within(folders, path) ? realpath(path, NULL) : NULL;
    bool own = real && lies_within(folders, real) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
    return own ? g_steal_pointer(&real) : NULL;
}

static void list_folder(const char *folder, GPtrArray *files, GPtrArray *subfolders, size_t *room)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(folder, entries[i]->d_name, NULL);
        struct stat status;
        if (entries[i]->d_name[0] != '.' && *room > 0 && --*room > 0 && lstat(path, &status) == 0 &&
            (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            g_ptr_array_add(S_ISDIR(status.st_mode) ? subfolders : files, g_steal_pointer(&path));
        free(entries[i]);
    }
    free((void *)entries);
}

GPtrArray *own_folders_list(GStrv folders)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    for (GStrv folder = folders; *folder; folder++)
        g_ptr_array_add(queue, g_strdup(*folder));
    size_t room = LIMIT_FILES_LISTED;
    guint next = 0;
    for (int depth = 0; depth < SEARCH_DEPTH; depth++) {
        for (guint end = queue->len; next < end && room > 0; next++)
            list_folder(queue->pdata[next], files, queue, &room);
    }
    return files;
}

GPtrArray *own_folders_walk(const char *folder, error *err)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queue, g_strdup(folder));
    size_t room = LIMIT_FOLDER_FILES;
    for (guint next = 0; next < queue->len && room > 0; next++)
        list_folder(queue->pdata[next], files, queue, &room);
    if (room > 0)
        return g_steal_pointer(&files);
    error_set(err, "the folder holds more than %d files; name the folders within it", LIMIT_FOLDER_FILES);
    return NULL;
}

uint64_t own_folders_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}
