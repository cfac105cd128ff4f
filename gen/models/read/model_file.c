/* Tells the format from the content, and hands the file to its reader. */
#include "gen/models/read/model_file.h"

#include "core/files.h"
#include "core/text.h"
#include "gen/models/model_limits.h"
#include "gen/models/read/citygml.h"
#include "gen/models/read/cityjson.h"
#include "gen/models/read/collada.h"
#include "gen/models/read/formats.h"
#include "gen/models/read/kml.h"
#include "gen/models/read/mesh_file.h"
#include "gen/models/read/own_folders.h"

static const struct {
    const char *root;
    bool (*read)(const source_file *file, error *err);
} xml_formats[] = {
    {"kml", kml_read},
    {"Document", kml_read},
    {"Folder", kml_read},
    {"COLLADA", collada_read_alone},
};

static const char *const known_formats = "import reads CityGML, CityJSON, KMZ, KML, Collada, OBJ and glTF";

static bool blame_file(const char *path, const source_file *from, error *err)
{
    g_autofree char *name = g_path_get_basename(path);
    return from ? error_prefix(err, "%s", name) : false;
}

static bool read_xml(source_file *file, error *err)
{
    g_autoptr(GBytes) bytes = bundle_read(file->files, file->path, err);
    g_autoptr(xmlDoc) document = bytes ? xml_parse(bytes, err) : NULL;
    if (!document)
        return false;
    g_autoptr(GHashTable) ids = xml_index_ids(document);
    file->root = xmlDocGetRootElement(document);
    file->ids = ids;
    for (size_t i = 0; i < G_N_ELEMENTS(xml_formats); i++) {
        if (xml_is(file->root, xml_formats[i].root))
            return xml_formats[i].read(file, err);
    }
    return error_set(err, "XML that starts with <%s> is not a known format: %s", file->root->name,
                     known_formats);
}

static bool read_file(source_file *file, error *err);

static bool read_archive(const source_file *file, error *err)
{
    g_autoptr(bundle) entries = bundle_of_archive(file->files, file->path, err);
    g_autoptr(GPtrArray) paths = entries ? bundle_entries(entries) : NULL;
    if (!paths || !formats_choose(file->session, entries, paths, true, err))
        return false;
    double total = 1;
    for (guint i = 0; i < paths->len; i++)
        total += (double)bundle_size(entries, paths->pdata[i]);
    source_file entry = {
        .session = file->session, .files = entries, .linked_from = file, .first_share = file->first_share};
    for (guint i = 0; i < paths->len; i++) {
        entry.first_share += entry.share;
        entry.path = paths->pdata[i];
        entry.share = file->share * (double)bundle_size(entries, entry.path) / total;
        if (!read_file(&entry, err))
            return false;
    }
    if (paths->len == 0 && !file->linked_from)
        file->session->sink->nothing =
            "the archive holds no .kml, .dae, .obj, glTF, CityGML or CityJSON file";
    return true;
}

static bool check_links(const source_file *file, error *err)
{
    int depth = 0;
    for (const source_file *earlier = file->linked_from; earlier; earlier = earlier->linked_from, depth++) {
        if (earlier->files == file->files && strcmp(earlier->path, file->path) == 0)
            return error_set(err, "its links lead back to itself");
    }
    if (depth > LIMIT_LINK_DEPTH)
        return error_set(err, "links and archives nest more than %d deep", LIMIT_LINK_DEPTH);
    return ++file->session->links <= LIMIT_LINKS ||
           error_set(err, "more than %d links were followed", LIMIT_LINKS);
}

static bool read_as(source_file *file, file_format format, error *err)
{
    reading *session = file->session;
    if (format == FORMAT_CITYGML || format == FORMAT_CITYJSON) {
        session->budget.is_city = true;
        session->sink->nothing = "it holds no building, bridge, tree or street furniture";
    }
    switch (format) {
    case FORMAT_ZIP:
        return read_archive(file, err);
    case FORMAT_XML:
        return read_xml(file, err);
    case FORMAT_CITYGML:
        return citygml_read(file, err);
    case FORMAT_JSON:
    case FORMAT_CITYJSON:
        return cityjson_read(file, err);
    case FORMAT_GLTF:
    case FORMAT_GLB:
    case FORMAT_OBJ:
        return mesh_file_read(file, format, err);
    default:
        return error_set(err, "not a known format: %s", known_formats);
    }
}

static bool read_file(source_file *file, error *err)
{
    file_format format;
    return (check_links(file, err) && format_of(file, &format, err) && read_as(file, format, err)) ||
           blame_file(file->path, file->linked_from, err);
}

bool reading_follow(reading *session, bundle *files, const char *path, const source_file *from, error *err)
{
    return read_file(
        &(source_file){session, files, path, from, .first_share = session->sink->share, .share = !from}, err);
}

bool model_file_read(const char *path, const model_options *options, model_sink *sink, error *err)
{
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reading session = {.options = options, .sink = sink, .warned = warned};
    sink->nothing = "it holds no <Model>, and no polygon with a height";
    g_autofree char *self = NULL;
    g_autoptr(bundle) files = bundle_around(path, &session.budget, &self, err);
    bool ok = files && reading_follow(&session, files, self, NULL, err);
    if (options->crs && !session.used_crs && session.taken > 0)
        reading_warn(&session,
                     "--crs is not used: KML is always in latitude and longitude, and --at places Collada");
    city_finish(&session);
    geo_free(session.source_map);
    geo_free(session.target_map);
    return ok;
}

bool model_folder_list(const char *folder, GPtrArray *paths, error *err)
{
    g_autoptr(GPtrArray) all = own_folders_walk(folder, err);
    if (!all)
        return false;
    reading session = {.options = &(model_options){0}, .sink = &(model_sink){0}};
    g_autoptr(bundle) files = bundle_of_disk(&session.budget);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_ptr_array_extend(chosen, all, NULL, NULL);
    if (!formats_choose(&session, files, chosen, false, err))
        return false;
    g_ptr_array_sort(chosen, path_compare);
    for (guint i = 0; i < chosen->len; i++)
        g_ptr_array_add(paths, g_strdup(chosen->pdata[i]));
    return chosen->len > 0 || error_set(err, "the folder holds no models: %s", known_formats);
}

static char *first_in_archive(const char *path)
{
    error ignored;
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    reading session = {
        .options = &(model_options){0}, .sink = &(model_sink){.warnings = warnings}, .warned = warned};
    g_autoptr(bundle) files = bundle_of_disk(&session.budget);
    g_autoptr(bundle) entries = bundle_of_archive(files, path, &ignored);
    g_autoptr(GPtrArray) paths = entries ? bundle_entries(entries) : NULL;
    return paths && formats_choose(&session, entries, paths, true, &ignored) && paths->len > 0
               ? g_strconcat(path, paths->pdata[0], NULL)
               : NULL;
}

char *model_first_within(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return text_matches("\\.zip$", path) ? first_in_archive(path) : NULL;
    error ignored;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    model_folder_list(path, paths, &ignored);
    char *first = NULL;
    for (guint i = 0; i < paths->len && !first; i++)
        first = text_matches("\\.zip$", paths->pdata[i]) ? first_in_archive(paths->pdata[i])
                                                         : g_strdup(paths->pdata[i]);
    return first;
}
