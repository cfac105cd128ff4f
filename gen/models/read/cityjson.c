#include "gen/models/read/cityjson.h"

#include "core/hash.h"
#include "gen/models/model_limits.h"

/* In a plain file, the share of the time that passes before the first object can be built. */
static const double spooling_share = 0.2;

typedef struct {
    cityjson_file city;
    cityjson_text first_line, later_line;
    byte_stream *stream;
    char *crs, *type;
    GByteArray *claimed; /* by object of the current text */
    buffer record;
} cityjson_reader;

static cityjson_text text_new(const char *scratch)
{
    return (cityjson_text){pile_new(scratch), spool_new(scratch), spool_new(scratch),
                           g_array_new(false, false, sizeof(material)),
                           g_ptr_array_new_with_free_func(g_free)};
}

static void text_empty(cityjson_text *text)
{
    pile_empty(text->objects);
    spool_empty(text->vertices);
    spool_empty(text->uvs);
    g_array_set_size(text->materials, 0);
    g_ptr_array_set_size(text->textures, 0);
}

static void text_clear(cityjson_text *text)
{
    pile_free(text->objects);
    spool_free(text->vertices);
    spool_free(text->uvs);
    g_array_unref(text->materials);
    g_ptr_array_unref(text->textures);
}

static bool enters(const json_path *path)
{
    static const char *const parts[] = {"vertices", "CityObjects", "appearance", NULL};
    if (path->depth == 2)
        return strcmp(path->keys[0], "appearance") == 0;
    return path->depth == 0 || g_strv_contains(parts, path->keys[0]);
}

static vec3 point_of(const json_cell *array)
{
    double xyz[3];
    cell_numbers(array, xyz, 3);
    return (vec3){xyz[0], xyz[1], xyz[2]};
}

static void keep_text(char **slot, const char *text)
{
    g_free(*slot);
    *slot = g_strdup(text);
}

static void take_appearance(cityjson_file *city, const json_path *path, const json_cell *value)
{
    cityjson_text *text = city->current;
    const char *key = path->keys[1];
    double numbers[3];
    if (strcmp(key, "vertices-texture") == 0) {
        cell_numbers(value, numbers, 2);
        spool_append(text->uvs, (float[]){(float)numbers[0], (float)numbers[1]}, 2 * sizeof(float));
    } else if (strcmp(key, "materials") == 0) {
        cell_numbers(cell_member(value, "diffuseColor"), numbers, 3);
        material look = reading_material(numbers, 1 - cell_number(cell_member(value, "transparency")));
        g_array_append_val(text->materials, look);
    } else if (strcmp(key, "textures") == 0) {
        g_ptr_array_add(text->textures, g_strdup(cell_text(cell_member(value, "image"))));
    } else if (strcmp(key, "default-theme-material") == 0) {
        keep_text(&city->material_theme, cell_text(value));
    } else if (strcmp(key, "default-theme-texture") == 0) {
        keep_text(&city->texture_theme, cell_text(value));
    }
}

static void take_templates(cityjson_file *city, const json_cell *value)
{
    g_free(city->template_cells);
    city->template_cells = g_memdup2(value, cell_span(value) * sizeof *value);
    g_ptr_array_set_size(city->templates, 0);
    g_array_set_size(city->template_vertices, 0);
    const json_cell *templates = cell_member(city->template_cells, "templates"),
                    *vertices = cell_member(value, "vertices-templates");
    CELL_EACH (geometry, templates)
        g_ptr_array_add(city->templates, (void *)geometry);
    CELL_EACH (point, vertices)
        g_array_append_vals(city->template_vertices, (vec3[]){point_of(point)}, 1);
}

static void take_metadata(cityjson_reader *in, const json_cell *value)
{
    const char *name = cell_text(cell_member(value, "referenceSystem"));
    int32_t early_code = cell_index(cell_member(cell_member(value, "crs"), "epsg"));
    g_free(in->crs);
    in->crs = name || early_code < 0 ? g_strdup(name) : g_strdup_printf("EPSG:%d", early_code);
}

static bool take(void *context, const json_path *path, const json_cell *value, error *err G_GNUC_UNUSED)
{
    cityjson_reader *in = context;
    cityjson_file *city = &in->city;
    const char *key = path->depth > 0 ? path->keys[0] : "";
    if (path->depth == 2 && strcmp(key, "vertices") == 0) {
        spool_append(city->current->vertices, (vec3[]){point_of(value)}, sizeof(vec3));
    } else if (path->depth == 2 && strcmp(key, "CityObjects") == 0) {
        in->record.size = 0;
        buffer_put(&in->record, value, cell_span(value) * sizeof *value);
        buffer_put(&in->record, path->keys[1], strlen(path->keys[1]) + 1);
        pile_put(city->current->objects, hash_text(0, path->keys[1]), in->record.data, in->record.size);
    } else if (path->depth >= 2) {
        take_appearance(city, path, value);
    } else if (strcmp(key, "type") == 0) {
        keep_text(&in->type, cell_text(value));
    } else if (strcmp(key, "transform") == 0) {
        city->scale = point_of(cell_member(value, "scale"));
        city->shift = point_of(cell_member(value, "translate"));
    } else if (strcmp(key, "metadata") == 0) {
        take_metadata(in, value);
    } else if (strcmp(key, "geometry-templates") == 0) {
        take_templates(city, value);
    }
    return true;
}

static city_class class_of(const json_cell *value, object_kind *kind)
{
    const char *type = cell_text(cell_member(value, "type"));
    return type ? city_classify(type, kind) : CITY_OTHER;
}

typedef struct {
    city_object *object;
    bool footprints; /* adds those, in place of all else */
    GArray *parts;   /* the numbers of those claimed */
    error *err;
} gathering;

static bool gather(cityjson_reader *in, const gathering *work, const json_cell *value, int depth,
                   double *detail);

static bool gather_child(cityjson_reader *in, const gathering *work, const char *id, int depth,
                         double *detail)
{
    pile *objects = in->city.current->objects;
    ptrdiff_t number = id ? pile_find(objects, hash_text(0, id)) : -1;
    if (number < 0 || in->claimed->data[number])
        return true;
    buffer record = {0};
    object_kind kind;
    bool ok = pile_get(objects, (size_t)number, &record, work->err);
    city_class class = ok ? class_of((const json_cell *)record.data, &kind) : CITY_OTHER;
    if (class == CITY_PART || class == CITY_FIXTURE) {
        double own = -1;
        in->claimed->data[number] = true;
        g_array_append_val(work->parts, number);
        ok = gather(in, work, (const json_cell *)record.data, depth, &own);
        *detail = class == CITY_PART ? fmax(*detail, own) : *detail;
    }
    buffer_free(&record);
    return ok;
}

/* Adds the faces of an object and of its parts, and gives their highest level of detail. */
static bool gather(cityjson_reader *in, const gathering *work, const json_cell *value, int depth,
                   double *detail)
{
    if (depth > LIMIT_NESTING)
        return error_set(work->err, "its parts nest more than %d deep", LIMIT_NESTING);
    const json_cell *children = cell_member(value, "children"), *geometries = cell_member(value, "geometry");
    const GArray *polygons = work->object->polygons->polygons;
    size_t first_of_parts = polygons->len;
    CELL_EACH (child, children) {
        if (!gather_child(in, work, cell_text(child), depth + 1, detail))
            return false;
    }
    size_t first_own = polygons->len;
    double own = cityjson_detail(&in->city, geometries);
    object_kind kind;
    mesh_role role = class_of(value, &kind) == CITY_FIXTURE ? MESH_FIXTURE : MESH_UNKNOWN;
    if ((own < 1) == work->footprints &&
        !cityjson_add_faces(&in->city, geometries, role, work->object, work->err))
        return false;
    if (floor(own) < floor(*detail))
        city_drop_if_covered(work->object, first_of_parts, first_own, false);
    *detail = fmax(*detail, own);
    return true;
}

static void note_attributes(city_object *object, const json_cell *attributes)
{
    const json_cell *key = attributes && attributes->kind == CELL_OBJECT ? cell_first(attributes) : NULL;
    for (const json_cell *value; (value = cell_next(attributes, key)); key = cell_next(attributes, value)) {
        /* An attribute that the standard allows several times comes as a list. */
        const json_cell *one = value->kind == CELL_ARRAY ? cell_first(value) : value;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        if (cell_text(one))
            city_note_attribute(object, cell_text(key), cell_text(one));
        else if (cell_number(one) > 0)
            city_note_attribute(object, cell_text(key),
                                g_ascii_formatd(digits, sizeof digits, "%g", cell_number(one)));
    }
}

static bool deliver(cityjson_reader *in, const json_cell *value, object_kind kind, error *err)
{
    const source_file *file = in->city.file;
    g_auto(city_object) object = city_object_new(kind, (const char *)(value + cell_span(value)));
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(ptrdiff_t));
    note_attributes(&object, cell_member(value, "attributes"));
    double detail = -1;
    bool ok = gather(in, &(gathering){&object, false, parts, err}, value, 0, &detail);
    object.is_footprint = detail >= 0 && detail < 1;
    if (ok && object.is_footprint) {
        for (guint i = 0; i < parts->len; i++)
            in->claimed->data[g_array_index(parts, ptrdiff_t, i)] = false;
        ok = gather(in, &(gathering){&object, true, parts, err}, value, 0, &detail);
    }
    if (!spool_check(in->city.current->vertices, err) || !spool_check(in->city.current->uvs, err))
        return false;
    return ok ? city_deliver(file, &object, (stated_crs){.name = in->crs, .is_east_first = true}, err)
              : reading_skip(file->session, object.facts.id, err);
}

/* First whole objects; then the parts that none of them claimed. */
static bool deliver_all(cityjson_reader *in, error *err)
{
    const source_file *file = in->city.file;
    pile *objects = in->city.current->objects;
    size_t count = pile_count(objects);
    g_byte_array_set_size(in->claimed, (guint)count + 1);
    memset(in->claimed->data, 0, count);
    for (size_t step = 0; step < 2 * count; step++) {
        size_t i = step % count;
        if (in->claimed->data[i])
            continue;
        if (!pile_get(objects, i, &in->record, err))
            return false;
        const json_cell *value = (const json_cell *)in->record.data;
        const char *type = cell_text(cell_member(value, "type"));
        object_kind kind;
        city_class class = class_of(value, &kind);
        if (step < count && (class == CITY_PART || class == CITY_FIXTURE))
            continue;
        in->claimed->data[i] = true;
        double share = spooling_share + (1 - spooling_share) * (double)MIN(step + 1, count) / (double)count;
        reading_reach(file, stream_share(in->stream) * (in->city.current == in->city.head ? share : 1));
        if (class == CITY_OTHER && type && strcmp(type, "CityObjectGroup") != 0)
            city_leave_out(file->session, type);
        else if (class != CITY_OTHER && class != CITY_INDOORS && !deliver(in, value, kind, err))
            return false;
    }
    return true;
}

static bool end_text(void *context, error *err)
{
    cityjson_reader *in = context;
    g_autofree char *type = g_steal_pointer(&in->type);
    bool is_first = in->city.current == in->city.head, is_feature = g_strcmp0(type, "CityJSONFeature") == 0;
    if (is_first && is_feature)
        return error_set(
            err, "it starts with a CityJSONFeature, and lacks the first line that gives the transform");
    if (!is_feature && g_strcmp0(type, "CityJSON") != 0)
        return error_set(err, "JSON of the type \"%.100s\" is not CityJSON", type ? type : "");
    if (!deliver_all(in, err))
        return false;
    in->city.current = &in->later_line;
    text_empty(in->city.current);
    return true;
}

bool cityjson_read(const source_file *file, error *err)
{
    g_autoptr(byte_stream) stream = stream_open(file, err);
    if (!stream)
        return false;
    const char *scratch = file->session->options->scratch;
    g_autoptr(GByteArray) claimed = g_byte_array_new();
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    g_autoptr(GArray) template_vertices = g_array_new(false, false, sizeof(vec3));
    g_autoptr(GArray) ring = g_array_new(false, false, sizeof(vertex));
    cityjson_reader in = {.city = {.file = file,
                                   .head = &in.first_line,
                                   .current = &in.first_line,
                                   .scale = {1, 1, 1},
                                   .templates = templates,
                                   .template_vertices = template_vertices,
                                   .ring = ring},
                          .first_line = text_new(scratch),
                          .later_line = text_new(scratch),
                          .stream = stream,
                          .claimed = claimed};
    bool ok = json_stream_read(stream, (json_handler){enters, take, end_text, &in}, err);
    text_clear(&in.first_line);
    text_clear(&in.later_line);
    buffer_free(&in.record);
    g_free(in.city.template_cells);
    g_free(in.city.material_theme);
    g_free(in.city.texture_theme);
    g_free(in.crs);
    g_free(in.type);
    return ok;
}
