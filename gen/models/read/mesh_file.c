#include "gen/models/read/mesh_file.h"

#include "core/hash.h"
#include "core/json_fields.h"
#include "gen/models/model_limits.h"
#include "gen/models/read/assimp_run.h"
#include "gen/models/read/city.h"
#include "gen/models/read/decimal.h"
#include "gen/models/read/mesh_district.h"

typedef struct {
    const source_file *file;
    bool is_obj;
    GArray *files;      /* of assimp_file */
    GPtrArray *linkers; /* the paths of the files that may name textures */
    vec3 origin;        /* of the coordinates that assimp sees */
    GArray *stated;     /* of assimp_material */
    mesh *looks;        /* a material for each of those */
} mesh_reader;

static void clear_file(void *element)
{
    assimp_file *file = element;
    g_free(file->name);
    g_bytes_unref(file->bytes);
}

static void add_file(mesh_reader *in, const char *name, GBytes *bytes)
{
    g_array_append_val(in->files, ((assimp_file){g_strdup(name), bytes}));
}

/* Leaves `found` false for a file that is not among the model's own. */
static bool add_linked(mesh_reader *in, const char *link, bool *found, error *err)
{
    const source_file *file = in->file;
    char *path = bundle_follow(file->files, file->path, link);
    path = path ? path : bundle_search(file->files, file->path, link);
    *found = path != NULL;
    if (!path)
        return true;
    g_ptr_array_add(in->linkers, path);
    if (++file->session->links > LIMIT_LINKS)
        return error_set(err, "more than %d links were followed", LIMIT_LINKS);
    GBytes *bytes = bundle_read(file->files, path, err);
    if (bytes)
        add_file(in, link, bytes);
    return bytes || error_prefix(err, "%s", link);
}

static bool add_materials_file(mesh_reader *in, const char *start, const char *end, GString *out, error *err)
{
    g_autofree char *link = g_strstrip(g_strndup(start, (size_t)(end - start)));
    bool found;
    if (!add_linked(in, link, &found, err))
        return false;
    if (found)
        g_string_append_printf(out, "mtllib %s\n", link);
    else
        reading_warn(in->file->session, "%s is not among the model's own files; it gets plain colours", link);
    return true;
}

/* assimp keeps 32-bit floats, in which a northing is good to half a metre. So each vertex counts from the
 * first. */
static const char *add_vertex(mesh_reader *in, const char *at, bool is_first, GString *out)
{
    double xyz[3];
    const char *next = at;
    for (int i = 0; i < 3; i++) {
        const char *start = next + strspn(next, " \t");
        xyz[i] = decimal_read(start, &next);
        if (next == start || !isfinite(xyz[i]) || (*next && !g_ascii_isspace(*next)))
            return at;
    }
    const double near = 1e4;
    if (is_first && fabs(xyz[0]) + fabs(xyz[1]) + fabs(xyz[2]) > near)
        in->origin = (vec3){round(xyz[0]), round(xyz[1]), round(xyz[2])};
    if (vec3_length(in->origin) == 0)
        return at;
    const double moved[] = {xyz[0] - in->origin.x, xyz[1] - in->origin.y, xyz[2] - in->origin.z};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < 3; i++)
        g_string_append(g_string_append_c(out, ' '),
                        g_ascii_formatd(digits, sizeof digits, "%.9g", moved[i]));
    return next;
}

static bool prepare_obj(mesh_reader *in, GBytes *bytes, error *err)
{
    size_t size;
    const char *at = g_bytes_get_data(bytes, &size), *stop = at + size;
    g_autoptr(GString) text = g_string_sized_new(size + 1);
    bool is_first = true;
    for (at += g_str_has_prefix(at, "\xef\xbb\xbf") ? 3 : 0; at < stop;) {
        at += strspn(at, " \t");
        const char *end = at + strcspn(at, "\r\n");
        if (strncmp(at, "mtllib", 6) == 0) {
            if (!add_materials_file(in, at + 6, end, text, err))
                return false;
            at = end;
        } else if (at[0] == 'v' && (at[1] == ' ' || at[1] == '\t')) {
            at = add_vertex(in, at + 1, is_first, g_string_append_c(text, 'v'));
            is_first = false;
        }
        g_string_append_c(g_string_append_len(text, at, MAX(end - at, 0)), '\n');
        at = end + 1 + (end[0] == '\r' && end[1] == '\n');
    }
    g_array_prepend_val(
        in->files, ((assimp_file){g_strdup("model.obj"), g_string_free_to_bytes(g_steal_pointer(&text))}));
    return true;
}

static bool count_uses(json_object *numbers, uint8_t *used, size_t count)
{
    for (size_t i = 0; i < json_length(numbers); i++) {
        uint64_t number = json_object_get_uint64(json_object_array_get_idx(numbers, i));
        if (number < count && used[number]++)
            return false;
    }
    return true;
}

/* glTF's nodes form trees. Anything else could lead back to itself, or double at every level. */
static bool check_nodes(json_object *document, error *err)
{
    json_object *nodes = json_object_object_get(document, "nodes"),
                *scenes = json_object_object_get(document, "scenes");
    size_t count = json_length(nodes),
           shown = json_object_get_uint64(json_object_object_get(document, "scene"));
    g_autofree uint8_t *used = g_malloc0(count + 1);
    bool ok =
        shown >= json_length(scenes) ||
        count_uses(json_object_object_get(json_object_array_get_idx(scenes, shown), "nodes"), used, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = count_uses(json_object_object_get(json_object_array_get_idx(nodes, i), "children"), used, count);
    return ok || error_set(err, "one of its nodes is a child of itself, or of two parents");
}

static bool add_buffers(mesh_reader *in, json_object *document, error *err)
{
    json_object *buffers = json_object_object_get(document, "buffers");
    const char *required = json_object_to_json_string(json_object_object_get(document, "extensionsRequired"));
    if (strstr(required, "meshopt_compression"))
        return error_set(
            err,
            "it is packed with meshopt, which is not read; export it without compression, or with Draco");
    for (size_t i = 0; i < json_length(buffers); i++) {
        const char *link = json_get_text(json_object_array_get_idx(buffers, i), "uri");
        bool found = true;
        if (link && !g_str_has_prefix(link, "data:") && !add_linked(in, link, &found, err))
            return false;
        if (!found)
            return error_set(err, "its data, %.200s, is not among the model's own files", link);
    }
    return true;
}

static bool prepare_gltf(mesh_reader *in, GBytes *bytes, bool is_binary, error *err)
{
    enum { LENGTH_AT = 12, TEXT_AT = 20 };
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    add_file(in, is_binary ? "model.glb" : "model.gltf", g_bytes_ref(bytes));
    if (is_binary) {
        uint32_t length = UINT32_MAX;
        if (size >= TEXT_AT)
            memcpy(&length, text + LENGTH_AT, sizeof length);
        if (GUINT32_FROM_LE(length) + (size_t)TEXT_AT > size)
            return error_set(err, "it is cut short; copy or download it again");
        text += TEXT_AT;
        size = GUINT32_FROM_LE(length);
    } else if (g_str_has_prefix(text, "\xef\xbb\xbf")) {
        text += 3;
        size -= 3;
    }
    json_tokener *parser = json_tokener_new_ex(LIMIT_NESTING);
    json_object *document = json_tokener_parse_ex(parser, text, (int)size);
    bool ok = document
                  ? check_nodes(document, err) && add_buffers(in, document, err)
                  : error_set(err, "not well-formed JSON at byte %zu", json_tokener_get_parse_end(parser));
    json_object_put(document);
    json_tokener_free(parser);
    return ok;
}

static bool read_record(FILE *records, void *out, size_t size)
{
    return size == 0 || fread(out, size, 1, records) == 1;
}

static bool find_image(const mesh_reader *in, const char *link, material *look, error *err)
{
    source_file linker = *in->file;
    for (guint i = 0; in->is_obj && i < in->linkers->len; i++) {
        g_autofree char *path = bundle_follow(linker.files, in->linkers->pdata[i], link);
        linker.path = path ? in->linkers->pdata[i] : linker.path;
    }
    return city_find_image(&linker, link, look, err);
}

static bool read_material(mesh_reader *in, FILE *records, error *err)
{
    assimp_material stated;
    if (!read_record(records, &stated, sizeof stated))
        return error_set(err, "it is damaged");
    g_autofree char *link = g_malloc0(stated.link_size + (size_t)1);
    void *data = g_malloc(stated.image_size);
    g_autoptr(GBytes) image = g_bytes_new_take(data, stated.image_size);
    if (!read_record(records, link, stated.link_size) || !read_record(records, data, stated.image_size))
        return error_set(err, "it is damaged");
    material look = {.image_name = link};
    if (stated.image_size > 0)
        look = (material){
            .image = image, .image_hash = hash_bytes(0, data, stated.image_size), .image_name = link};
    else if (*link && !find_image(in, link, &look, err))
        return false;
    mesh_add_material(in->looks, look);
    g_array_append_val(in->stated, stated);
    return true;
}

/* glTF's colours are linear. */
static double to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static material look_of(const mesh_reader *in, const assimp_face *facet)
{
    const double tint_steps = 63;
    const assimp_material *stated = &g_array_index(in->stated, assimp_material, facet->material);
    const material *textured = &g_array_index(in->looks->materials, material, facet->material);
    bool is_tinted = fminf(facet->tint[0], fminf(facet->tint[1], facet->tint[2])) < 0.999F;
    double colour[3];
    for (int i = 0; i < 3; i++) {
        colour[i] = is_tinted && (isnan(stated->colour[i]) || in->is_obj) ? 1 : stated->colour[i];
        colour[i] *= is_tinted ? facet->tint[i] : 1;
        colour[i] = in->is_obj ? colour[i] : to_srgb(colour[i]);
        colour[i] = is_tinted ? round(colour[i] * tint_steps) / tint_steps : colour[i];
    }
    /* assimp adds a white material, last, for what has none in a glTF. */
    if (!in->is_obj && !is_tinted && facet->material + 1 == in->stated->len)
        colour[0] = NAN;
    material look = reading_material(colour, stated->opacity);
    look.image = textured->image;
    look.image_hash = textured->image_hash;
    look.image_name = textured->image_name;
    return look;
}

static bool read_faces(mesh_reader *in, FILE *records, city_object *object, error *err)
{
    assimp_counts counts = {0};
    read_record(records, &counts, sizeof counts);
    for (uint32_t i = 0; i < counts.materials; i++) {
        if (!read_material(in, records, err))
            return false;
    }
    g_autoptr(GArray) corners = g_array_new(false, false, sizeof(vertex));
    for (assimp_face facet; read_record(records, &facet, sizeof facet);) {
        if (facet.corners > LIMIT_POLYGON_CORNERS)
            return error_set(err, "a polygon has %u corners, and the limit is %d", facet.corners,
                             LIMIT_POLYGON_CORNERS);
        g_array_set_size(corners, facet.corners);
        if (facet.material >= counts.materials ||
            !read_record(records, corners->data, facet.corners * sizeof(vertex)))
            return error_set(err, "it is damaged");
        material look = look_of(in, &facet);
        if (!city_start_polygon(object, &look, err))
            return false;
        polygons_add_ring(object->polygons, (const vertex *)corners->data, facet.corners);
    }
    return object->polygons->polygons->len > 0 || error_set(err, "there is nothing to draw: it has no faces");
}

static bool deliver(const mesh_reader *in, city_object *object, error *err)
{
    reading *session = in->file->session;
    const model_options *options = session->options;
    if (!options->has_position && !options->crs)
        return error_set(err,
                         "%s file does not say where on Earth it stands; add --at LAT,LON, or --crs if its "
                         "coordinates are a map's",
                         in->is_obj ? "an OBJ" : "a glTF");
    up_axis usual = in->is_obj && options->crs ? UP_Z : UP_Y;
    polygons_transform(object->polygons, 0,
                       transform_chain(reading_upright(options->up == UP_AS_STATED ? usual : options->up),
                                       transform_move(in->origin)));
    double unit = options->unit_m > 0 && !options->crs ? options->unit_m : 1;
    bounds box = polygons_bounds(object->polygons, 0, SIZE_MAX);
    box = (bounds){vec3_add_scaled((vec3){0}, box.min, unit), vec3_add_scaled((vec3){0}, box.max, unit)};
    bool is_district = false;
    if (!district_deliver(in->file, object, box, &is_district, err))
        return false;
    if (is_district || options->crs)
        return is_district || city_deliver(in->file, object, (stated_crs){0}, err);
    polygons_transform(object->polygons, 0,
                       transform_chain(transform_move(vec3_sub((vec3){0}, reading_ground_point(box))),
                                       transform_scale((vec3){unit, unit, unit})));
    placement place = {.position = options->position, .mode = ALTITUDE_OVER_FOOTPRINT, .scale = {1, 1, 1}};
    return reading_deliver(
        session, (source_model){.shape = object->shape, .polygons = object->polygons, .place = place}, err);
}

bool mesh_file_read(const source_file *file, file_format format, error *err)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(assimp_file));
    g_autoptr(GArray) stated = g_array_new(false, false, sizeof(assimp_material));
    g_autoptr(GPtrArray) linkers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(mesh) looks = mesh_new();
    g_array_set_clear_func(files, clear_file);
    mesh_reader in = {file, format == FORMAT_OBJ, files, linkers, .stated = stated, .looks = looks};
    g_autoptr(GBytes) bytes = bundle_read(file->files, file->path, err);
    if (!bytes ||
        !(in.is_obj ? prepare_obj(&in, bytes, err) : prepare_gltf(&in, bytes, format == FORMAT_GLB, err)))
        return false;
    g_clear_pointer(&bytes, g_bytes_unref);
    FILE *records = assimp_run((const assimp_file *)files->data, files->len, err);
    if (!records)
        return false;
    g_array_set_size(files, 0);
    g_auto(city_object) object = city_object_new(OBJECT_UNKNOWN, NULL);
    bool ok = read_faces(&in, records, &object, err);
    fclose(records);
    return ok && deliver(&in, &object, err);
}
