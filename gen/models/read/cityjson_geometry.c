#include "gen/models/read/cityjson.h"

/* A geometry's nested arrays, which all have the same shape. Any but the first may be NULL. */
typedef enum { BOUNDARIES, SEMANTICS, MATERIALS, TEXTURES, LIST_COUNT } list_name;

typedef struct {
    const json_cell *of[LIST_COUNT];
} lists;

typedef struct {
    cityjson_file *city;
    city_object *object;
    bool is_template;
    mesh_role role;
    GByteArray *roles; /* by semantic surface; MESH_ROLE_COUNT for one indoors */
    int32_t only_material;
    error *err;
} face_reader;

static const json_cell *template_of(const cityjson_file *city, const json_cell *geometry)
{
    int32_t index = cell_index(cell_member(geometry, "template"));
    return index >= 0 && (guint)index < city->templates->len ? city->templates->pdata[index] : NULL;
}

/* How many arrays lie around a surface; 0 for points and lines. */
static int nesting_of(const json_cell *geometry)
{
    const char *type = cell_text(cell_member(geometry, "type"));
    if (type && g_str_has_suffix(type, "Solid"))
        return strcmp(type, "Solid") == 0 ? 2 : 3;
    return type && g_str_has_suffix(type, "Surface");
}

static double detail_of(const cityjson_file *city, const json_cell *geometry)
{
    const json_cell *shape = template_of(city, geometry) ? template_of(city, geometry) : geometry;
    if (nesting_of(shape) == 0 || !cell_first(cell_member(shape, "boundaries")))
        return -1;
    const json_cell *lod = cell_member(shape, "lod");
    double detail = cell_text(lod) ? g_ascii_strtod(cell_text(lod), NULL) : cell_number(lod);
    return detail >= 0 ? detail : 1;
}

double cityjson_detail(const cityjson_file *city, const json_cell *geometries)
{
    double highest = -1;
    CELL_EACH (geometry, geometries)
        highest = fmax(highest, detail_of(city, geometry));
    return highest;
}

static bool read_vertex(const face_reader *in, const json_cell *cell, vec3 *out)
{
    const cityjson_file *city = in->city;
    int32_t index = cell_index(cell);
    size_t count =
        in->is_template ? city->template_vertices->len : spool_size(city->current->vertices) / sizeof *out;
    if (index < 0 || (size_t)index >= count)
        return error_set(in->err, "there is no vertex number %.12g", cell_number(cell));
    if (in->is_template) {
        *out = g_array_index(city->template_vertices, vec3, index);
        return true;
    }
    spool_read(city->current->vertices, (uint64_t)index * sizeof *out, out, sizeof *out);
    *out = (vec3){out->x * city->scale.x + city->shift.x, out->y * city->scale.y + city->shift.y,
                  out->z * city->scale.z + city->shift.z};
    return true;
}

/* A line of a sequence has appearances of its own; templates use those of the first line. */
static const cityjson_text *looks_of(const face_reader *in, bool line_has_any)
{
    return in->is_template || !line_has_any ? in->city->head : in->city->current;
}

/* `mapping` is the number of the texture, and then one of its points for each corner. */
static bool add_ring(const face_reader *in, const json_cell *ring, const json_cell *mapping)
{
    GArray *corners = g_array_set_size(in->city->ring, 0);
    spool *uvs = looks_of(in, spool_size(in->city->current->uvs) > 0)->uvs;
    const json_cell *uv = cell_first(mapping);
    CELL_EACH (number, ring) {
        float point[2] = {NAN, NAN};
        uv = cell_next(mapping, uv);
        if (cell_index(uv) >= 0 && (uint64_t)cell_index(uv) < spool_size(uvs) / sizeof point)
            spool_read(uvs, (uint64_t)cell_index(uv) * sizeof point, point, sizeof point);
        vertex corner = {.u = point[0], .v = point[1]};
        if (!read_vertex(in, number, &corner.at))
            return false;
        g_array_append_val(corners, corner);
    }
    polygons_add_ring(in->object->polygons, (const vertex *)corners->data, corners->len);
    return true;
}

static bool add_surface(const face_reader *in, lists surface)
{
    const cityjson_text *line = in->city->current;
    const GArray *materials = looks_of(in, line->materials->len > 0)->materials;
    const GPtrArray *textures = looks_of(in, line->textures->len > 0)->textures;
    const json_cell *mapping = cell_first(surface.of[TEXTURES]);
    /* -1 becomes too large. */
    guint number = (guint)(in->only_material >= 0 ? in->only_material : cell_index(surface.of[MATERIALS]));
    guint semantic = (guint)cell_index(surface.of[SEMANTICS]), image = (guint)cell_index(cell_first(mapping));

    material look = number < materials->len ? g_array_index(materials, material, number) : plain_material;
    look.role = semantic < in->roles->len ? in->roles->data[semantic] : in->role;
    if (look.role == MESH_ROLE_COUNT)
        return true;
    if (image < textures->len && textures->pdata[image] &&
        !city_find_image(in->city->file, textures->pdata[image], &look, in->err))
        return false;
    if (!city_start_polygon(in->object, &look, in->err))
        return false;
    CELL_EACH (ring, surface.of[BOUNDARIES]) {
        if (!add_ring(in, ring, look.image ? mapping : NULL))
            return false;
        mapping = cell_next(surface.of[TEXTURES], mapping);
    }
    return true;
}

static bool add_nested(const face_reader *in, lists parents, int nesting)
{
    if (nesting == 0)
        return add_surface(in, parents);
    lists item;
    for (int i = 0; i < LIST_COUNT; i++)
        item.of[i] = cell_first(parents.of[i]);
    while (item.of[BOUNDARIES]) {
        if (!add_nested(in, item, nesting - 1))
            return false;
        /* A solid's further shells are cavities. */
        if (nesting == 2)
            break;
        for (int i = 0; i < LIST_COUNT; i++)
            item.of[i] = cell_next(parents.of[i], item.of[i]);
    }
    return true;
}

static const json_cell *themed(const json_cell *geometry, const char *key, const char *theme)
{
    const json_cell *themes = cell_member(geometry, key), *chosen = cell_member(themes, theme);
    return chosen ? chosen : cell_member(themes, NULL);
}

static bool add_geometry(face_reader in, const json_cell *geometry)
{
    const json_cell *semantics = cell_member(geometry, "semantics"),
                    *surfaces = cell_member(semantics, "surfaces");
    g_autoptr(GByteArray) roles = g_byte_array_new();
    CELL_EACH (surface, surfaces) {
        const char *type = cell_text(cell_member(surface, "type"));
        mesh_role role = in.role;
        object_kind unused;
        if (type && !city_role(type, &role) && city_classify(type, &unused) == CITY_INDOORS)
            role = MESH_ROLE_COUNT;
        g_byte_array_append(roles, &(guint8){(guint8)role}, 1);
    }
    const json_cell *materials = themed(geometry, "material", in.city->material_theme);
    in.roles = roles;
    in.only_material = cell_index(cell_member(materials, "value"));
    lists whole = {{cell_member(geometry, "boundaries"), cell_member(semantics, "values"),
                    cell_member(materials, "values"),
                    cell_member(themed(geometry, "texture", in.city->texture_theme), "values")}};
    return add_nested(&in, whole, nesting_of(geometry));
}

static bool add_instance(face_reader in, const json_cell *instance)
{
    vec3 reference = {0};
    if (!read_vertex(&in, cell_first(cell_member(instance, "boundaries")), &reference))
        return false;
    transform matrix = transform_identity();
    const json_cell *stated = cell_member(instance, "transformationMatrix");
    double numbers[12];
    cell_numbers(stated, numbers, G_N_ELEMENTS(numbers));
    if (stated)
        memcpy(matrix.m, numbers, sizeof numbers);
    size_t first = in.object->polygons->polygons->len;
    in.is_template = true;
    if (!add_geometry(in, template_of(in.city, instance)))
        return false;
    polygons_transform(in.object->polygons, first, transform_chain(transform_move(reference), matrix));
    return true;
}

static int richness_of(const json_cell *geometry)
{
    return 4 * !!cell_member(geometry, "texture") + 2 * !!cell_member(geometry, "semantics") +
           !!cell_member(geometry, "material");
}

bool cityjson_add_faces(cityjson_file *city, const json_cell *geometries, mesh_role role, city_object *object,
                        error *err)
{
    face_reader in = {.city = city, .object = object, .role = role, .err = err};
    double detail = cityjson_detail(city, geometries);
    const json_cell *richest = NULL;
    CELL_EACH (geometry, geometries) {
        if (!template_of(city, geometry) && detail_of(city, geometry) == detail &&
            (!richest || richness_of(geometry) > richness_of(richest)))
            richest = geometry;
    }
    const GArray *polygons = object->polygons->polygons;
    size_t first = polygons->len;
    if (detail < 0 || (richest && !add_geometry(in, richest)))
        return detail < 0;
    CELL_EACH (geometry, geometries) {
        if (geometry == richest || detail_of(city, geometry) != detail)
            continue;
        size_t own = polygons->len;
        bool is_instance = template_of(city, geometry);
        if (!(is_instance ? add_instance(in, geometry) : add_geometry(in, geometry)))
            return false;
        /* A solid beside surfaces is mostly the same shape again. Several of one type are pieces of it. */
        if (!is_instance && nesting_of(geometry) != nesting_of(richest))
            city_drop_if_covered(object, first, own, true);
    }
    return true;
}
