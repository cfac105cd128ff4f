/* From what the user named to the raster files in it. */
#include <cpl_string.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/files.h"
#include "core/text.h"
#include "gen/sources/raster.h"

enum { MOST_FILES = 100000 };

/* Downloads come with sidecars, previews and documents; a file that is named outright may be anything. */
static bool looks_like_raster(const char *name)
{
    return text_matches(
               "(\\.(tiff?|img|asc|xyz|dem|bil|bip|bsq|flt|hgt|nc|grd|dt[012]|jp2|jpe?g|png|webp|vrt|"
               "sdat|tar|tgz)"
               "(\\.gz)?|\\.zip|(^|/)hdr\\.adf)$",
               name) &&
           !text_matches("(^|/)(\\.|__MACOSX/)|(thumb|preview|browse)[^/]*\\.(jpe?g|png)$", name);
}

static bool add_path(const char *path, const source_setting *setting, GPtrArray *rasters, error *err);

// NOLINTNEXTLINE(misc-no-recursion): a folder, an archive in it, one in that, and no deeper
static bool add_listing(const char *folder, const source_setting *setting, GPtrArray *rasters, error *err)
{
    char **names = VSIReadDirRecursive(folder);
    if (!names)
        return true;
    int count = CSLCount(names);
    bool is_deepest = g_regex_match_simple("^/vsi\\w+/\\{/vsi", folder, G_REGEX_RAW, 0);
    bool ok = count <= MOST_FILES || error_set(err, "%s holds more than %d files", folder, MOST_FILES);
    qsort(names, (size_t)count, sizeof *names, path_compare);
    for (int i = 0; ok && i < count; i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (looks_like_raster(names[i]) &&
            !(is_deepest && text_matches("\\.(zip|tar|tgz|tar\\.gz)$", names[i])))
            ok = add_path(path, setting, rasters, err);
    }
    CSLDestroy(names);
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool add_path(const char *path, const source_setting *setting, GPtrArray *rasters, error *err)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_listing(path, setting, rasters, err);
    bool is_zip = text_matches("\\.zip$", path);
    if (is_zip || text_matches("\\.(tar|tgz|tar\\.gz)$", path)) {
        bool is_nested = g_str_has_prefix(path, "/vsi");
        g_autofree char *inside = g_strconcat(is_zip ? "/vsizip/" : "/vsitar/", is_nested ? "{" : "", path,
                                              is_nested ? "}" : "", NULL);
        char **names = VSIReadDir(inside);
        bool is_readable = names != NULL;
        CSLDestroy(names);
        return is_readable ? add_listing(inside, setting, rasters, err)
                           : error_set(err, "%s is not a whole %s archive: fetch it again", path,
                                       is_zip ? "zip" : "tar");
    }
    g_autofree char *plain = g_strconcat(text_matches("\\.gz$", path) ? "/vsigzip/" : "", path, NULL);
    raster *file = raster_open(plain, setting, err);
    if (file)
        g_ptr_array_add(rasters, file);
    return file != NULL;
}

bool rasters_find(const source_setting *setting, const char *folder, GPtrArray *rasters, error *err)
{
    g_autofree char *path = path_from(folder, setting->path);
    if (access(path, R_OK) != 0)
        return error_set(err, "cannot read the %s source %s: %s", source_role_name(setting->role), path,
                         g_strerror(errno));
    if (text_matches("\\.(pbf|osm|osm\\.(gz|bz2|xml|json))$", path) && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(err, "%s is OpenStreetMap data and not a raster: give it with --osm", path);
    if (text_matches("\\.la[sz]$", path) && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(err, "%s is a point cloud and not a raster: give it with --lidar", path);
    guint before = rasters->len;
    return add_path(path, setting, rasters, err) &&
           (rasters->len > before || error_set(err, "%s holds no raster file", path));
}
