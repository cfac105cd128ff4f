#include "gen/osm/read/osm_file.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#include "config/lat_lon.h"
#include "core/files.h"
#include "core/text.h"
#include "gen/osm/read/extent.h"
#include "gen/osm/read/pbf.h"
#include "gen/osm/read/text_formats.h"
#include "gen/vector/vector.h"

static bool read_clip(const char *text, fixed_box *out, error *err)
{
    lat_lon corners[2];
    *out = WHOLE_EARTH;
    if (!text)
        return true;
    if (!lat_lon_parse_box(text, corners, err))
        return error_prefix(err, "clip");
    *out = fixed_box_around(corners, 2);
    return true;
}

/* Other JSON and XML in a folder, such as a raster's sidecar, says so by a second ending. */
static bool is_named_like_osm(const char *name)
{
    return text_matches("\\.(osm|pbf|(?<!\\.aux\\.|\\.geo\\.)(xml|json))(\\.gz|\\.bz2)?$", name);
}

static bool add_folder(GArray *files, osm_file model, const char *folder, error *err)
{
    GError *cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return error_take(err, cause);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, path_compare);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_named_like_osm(path)) {
            model.path = g_strdup(path);
            g_array_append_val(files, model);
        } else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   !add_folder(files, model, path, err)) {
            return false;
        }
    }
    return true;
}

static bool add_source(GArray *files, const source_setting *setting, const char *folder, error *err)
{
    g_autofree char *path = path_from(folder, setting->path);
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(err, "cannot read %s: %s", path, g_strerror(errno));
    osm_file file = {.priority = setting->priority, .is_in_folder = S_ISDIR(status.st_mode)};
    bool has_raster_details =
        setting->z_offset != 0 || setting->bands || setting->legend || setting->encoding || setting->nodata;
    file.layer = setting->role == ROLE_VECTOR ? setting : NULL;
    if (file.layer && has_raster_details)
        return error_set(err,
                         "%s is a vector file, which takes only layer, tags, where, crs, z_unit, clip, "
                         "priority and credit",
                         path);
    if (!file.layer && (has_raster_details || setting->crs || setting->z_unit))
        return error_set(err, "%s is OpenStreetMap, which takes only clip, priority and credit", path);
    if (!read_clip(setting->clip, &file.clip, err))
        return false;
    guint before = files->len;
    if (file.is_in_folder && !file.layer)
        return add_folder(files, file, path, err) &&
               (files->len > before || error_set(err, "%s holds no .osm, .pbf, .xml or .json file", path));
    if (!S_ISREG(status.st_mode) && !file.is_in_folder)
        return error_set(err, "%s is neither a file nor a folder", path);
    file.path = g_steal_pointer(&path);
    g_array_append_val(files, file);
    return true;
}

static bool take_source(GArray *files, const source_setting *setting, const char *folder, error *err)
{
    if (setting->role != ROLE_VECTOR && (setting->layer || setting->tags || setting->where))
        return error_set(err, "layer, tags and where are for a vector file, and %s is given as %s",
                         setting->path, source_role_name(setting->role));
    if (setting->role == ROLE_OSM || setting->role == ROLE_VECTOR)
        return add_source(files, setting, folder, err);
    return !setting->clip ||
           error_set(err, "clip is for OpenStreetMap, and %s is a raster; border limits the whole world",
                     setting->path);
}

static void clear_file(void *file)
{
    g_free(((osm_file *)file)->path);
}

GArray *osm_files_find(const settings *config, const char *folder, error *err)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(osm_file));
    g_array_set_clear_func(files, clear_file);
    for (size_t i = 0; i < config->source_count; i++) {
        const source_setting *setting = &config->sources[i];
        if (!take_source(files, setting, folder, err)) {
            if (setting->line > 0)
                error_prefix(err, "terrablock.conf:%d", setting->line);
            return NULL;
        }
    }
    return g_steal_pointer(&files);
}

static bool read_pbf(const char *path, const element_sink *sink, error *err)
{
    char cause[256];
    return pbf_read(path, sink, cause, sizeof cause) ||
           error_set(err, "the file is cut short or damaged (%s); download it again", cause);
}

static bool read_any(const char *path, const element_sink *sink, error *err)
{
    enum { PBF_MARK_WITHIN = 32 };
    g_autoptr(text_stream) in = text_stream_open(path, err);
    const GString *start = in ? text_stream_peek(in, err) : NULL;
    if (!start)
        return false;
    if (memmem(start->str, MIN(start->len, PBF_MARK_WITHIN), "OSMHeader", strlen("OSMHeader")))
        return read_pbf(path, sink, err);
    const char *text = start->str + strspn(start->str, " \t\r\n");
    if (text == start->str + start->len)
        return error_set(err, "the file is empty; download or save it again");
    if (g_ascii_strncasecmp(text, "<!doctype html", strlen("<!doctype html")) == 0)
        return error_set(err,
                         "this is a web page, perhaps a server's error message, and not OpenStreetMap data");
    if (*text == '<' || *text == '{')
        return (*text == '<' ? osm_xml_read : osm_json_read)(in, sink, err);
    if (g_str_has_prefix(text, "PK\3\4"))
        return error_set(err, "this is a zip archive; unpack it first");
    if (g_utf8_validate_len(start->str, start->len, NULL))
        return error_set(err, "this is not OpenStreetMap data, but a text that begins \"%.*s\"",
                         (int)MIN(strcspn(text, "\r\n"), 120), text);
    return error_set(err, "this is not OpenStreetMap data as PBF, XML or JSON");
}

bool osm_file_read(const osm_file *file, const element_sink *sink, error *err)
{
    return (file->layer ? vector_read(file->path, file->layer, sink, err)
                        : read_any(file->path, sink, err)) ||
           error_prefix(err, "%s", file->path);
}
