#include "gen/models/read/formats.h"

#include "core/text.h"
#include "gen/models/read/stream.h"

enum { HEAD_BYTES = 64 << 10 };

static file_format format_of_text(const char *text, const char *path)
{
    text += strspn(text, "\xef\xbb\xbf\xfe\xff \t\r\n");
    if (*text == '<')
        return text_matches("(?s)^(?>\\s+|<!--.*?-->|<\\?.*?\\?>|<!DOCTYPE(?>[^[>]*)(?>\\[.*?\\])?\\s*>)*+"
                            "<([\\w.-]+:)?(CityModel|FeatureCollection(?=[^>]*citygml))\\b",
                            text)
                   ? FORMAT_CITYGML
                   : FORMAT_XML;
    if (*text == '{' &&
        text_matches("\"(CityJSON|CityObjects|CityJSONFeature|vertices|vertices-\\w+)\"", text))
        return FORMAT_CITYJSON;
    if (*text == '{')
        return text_matches("\"(accessors|bufferViews|buffers|meshes|scenes)\"\\s*:", text) ||
                       text_matches("\\.gltf$", path)
                   ? FORMAT_GLTF
                   : FORMAT_JSON;
    return text_matches("(?m)^[ \\t]*(v[ \\t]+[-+.\\d]|mtllib[ \\t])", text) ? FORMAT_OBJ : FORMAT_UNKNOWN;
}

bool format_of(const source_file *file, file_format *out, error *err)
{
    g_autoptr(byte_stream) stream = stream_open(file, err);
    g_autofree char *head = g_malloc0(HEAD_BYTES + 1);
    ptrdiff_t size = stream ? stream_read(stream, head, HEAD_BYTES, err) : -1;
    if (size < 0)
        return false;
    if (g_str_has_prefix(head, "PK") || g_str_has_prefix(head, "glTF")) {
        *out = *head == 'P' ? FORMAT_ZIP : FORMAT_GLB;
        return true;
    }
    /* Without its zeros, UTF-16 is near enough to ASCII. */
    char *end = head;
    for (ptrdiff_t i = 0; i < size; i++) {
        if (head[i])
            *end++ = head[i];
    }
    *end = '\0';
    *out = head[strspn(head, " \t\r\n")] ? format_of_text(head, file->path) : FORMAT_XML;
    return true;
}

typedef enum {
    SORT_CITY,
    SORT_KML,
    SORT_KMZ,
    SORT_ZIP,
    SORT_DAE,
    SORT_GLB,
    SORT_GLTF,
    SORT_OBJ,
    SORT_COUNT
} file_sort;

static const char *const endings[SORT_COUNT] = {NULL,   ".kml", ".kmz",  ".zip",
                                                ".dae", ".glb", ".gltf", ".obj"};

/* Downloads hold code lists, schemas and metadata with the same endings, so a city is told by its content. */
static bool sort_of(reading *session, bundle *files, const char *path, file_sort *out, error *err)
{
    static const char *const city_endings[] = {".gml",         ".xml",    ".citygml",  ".json",
                                               ".jsonl",       ".ndjson", ".cityjson", ".cityjsonl",
                                               ".cityjsonseq", ".gz",     NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot : "", -1);
    for (*out = SORT_KML; *out < SORT_COUNT && strcmp(ending, endings[*out]) != 0;)
        (*out)++;
    if (!g_strv_contains(city_endings, ending))
        return true;
    file_format format;
    if (!format_of(&(source_file){.session = session, .files = files, .path = path}, &format, err))
        return error_prefix(err, "%s", strrchr(path, '/') + 1);
    *out = format == FORMAT_CITYGML || format == FORMAT_CITYJSON ? SORT_CITY : SORT_COUNT;
    return true;
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

/* Ties keep their order. */
static int compare_depths(const void *a, const void *b)
{
    return (int)depth_of(*(char *const *)a) - (int)depth_of(*(char *const *)b);
}

/* Further KML files are reached through those nearest the top. */
static void keep_main_kml(GPtrArray *paths, bool only_one)
{
    g_ptr_array_sort(paths, compare_depths);
    for (guint i = 0; i < paths->len; i++) {
        if (depth_of(paths->pdata[i]) > depth_of(paths->pdata[0])) {
            g_ptr_array_set_size(paths, (gint)i);
        } else if (only_one && text_matches("/doc\\.kml$", paths->pdata[i])) {
            paths->pdata[0] = paths->pdata[i];
        }
    }
    if (only_one && paths->len > 1)
        g_ptr_array_set_size(paths, 1);
}

/* One mesh often comes in several formats. */
static void add_new_stems(GPtrArray *chosen, const GPtrArray *paths, GHashTable *stems)
{
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_hash_table_add(stems, g_strndup(path, (size_t)(strrchr(path, '.') - path))))
            g_ptr_array_add(chosen, (char *)path);
    }
}

static void choose_sorted(reading *session, GPtrArray *sorted[SORT_COUNT], bool in_archive, GPtrArray *chosen)
{
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    keep_main_kml(sorted[SORT_KML], in_archive);
    bool is_kmz =
        in_archive && sorted[SORT_KML]->len > 0 && strcmp(sorted[SORT_KML]->pdata[0], "/doc.kml") == 0;
    if (!is_kmz)
        g_ptr_array_extend(chosen, sorted[SORT_CITY], NULL, NULL);
    if (chosen->len == 0 || !in_archive)
        g_ptr_array_extend(chosen, sorted[SORT_KML], NULL, NULL);
    if (sorted[SORT_KML]->len == 0 || !in_archive) {
        g_ptr_array_extend(chosen, sorted[SORT_KMZ], NULL, NULL);
        g_ptr_array_extend(chosen, sorted[SORT_ZIP], NULL, NULL);
    }
    /* Beside files that state their place, meshes are parts of them, or the same again. */
    if (chosen->len > sorted[SORT_ZIP]->len)
        return;
    for (file_sort sort = SORT_DAE; sort < SORT_COUNT; sort++) {
        GPtrArray *meshes = sorted[sort];
        if (!in_archive || session->options->crs || meshes->len == 0) {
            add_new_stems(chosen, meshes, stems);
            continue;
        }
        g_ptr_array_sort(meshes, compare_depths);
        g_ptr_array_set_size(chosen, 0);
        g_ptr_array_add(chosen, meshes->pdata[0]);
        if (meshes->len > 1)
            reading_warn(session,
                         "the archive holds %u %s files, and only %s is read; unpack it to import the others",
                         meshes->len, endings[sort], (char *)meshes->pdata[0] + 1);
        return;
    }
}

bool formats_choose(reading *session, bundle *files, GPtrArray *paths, bool in_archive, error *err)
{
    GPtrArray *sorted[SORT_COUNT];
    for (int i = 0; i < SORT_COUNT; i++)
        sorted[i] = g_ptr_array_new();
    bool ok = true;
    for (guint i = 0; ok && i < paths->len; i++) {
        file_sort sort;
        ok = sort_of(session, files, paths->pdata[i], &sort, err);
        if (ok && sort < SORT_COUNT)
            g_ptr_array_add(sorted[sort], paths->pdata[i]);
    }
    g_ptr_array_set_size(paths, 0);
    if (ok)
        choose_sorted(session, sorted, in_archive, paths);
    for (int i = 0; i < SORT_COUNT; i++)
        g_ptr_array_unref(sorted[i]);
    return ok;
}
