/* The scene is first read into a graph, each node once, and so measured before any instance is expanded. */
#include "gen/models/read/collada.h"

#include "gen/models/model_limits.h"

typedef struct {
    const collada_geometry *geometry;
    uint32_t *materials; /* the mesh's number for each of the geometry's symbols */
} instance;

typedef struct {
    transform local;
    GArray *instances;
    GPtrArray *children;     /* those with triangles */
    double triangles, nodes; /* once expanded */
    int height;
    bool complete;
} scene_node;

typedef struct {
    const source_file *file;
    const texture_aliases *aliases;
    GHashTable *nodes, *geometries, *materials, *arrays; /* by element */
    mesh *shape;
    error *err;
} scene_reader;

static void clear_instance(void *element)
{
    g_free(((instance *)element)->materials);
}

static void free_node(void *value)
{
    scene_node *node = value;
    g_array_unref(node->instances);
    g_ptr_array_unref(node->children);
    g_free(node);
}

static bool add_transform(scene_node *node, const xmlNode *element, error *err)
{
    double v[12] = {0};
    transform step = transform_identity();
    bool ok = true;
    if (xml_is(element, "matrix")) {
        memcpy(v, step.m, sizeof v);
        ok = xml_fixed_numbers(element, v, 12, err);
        memcpy(step.m, v, sizeof v);
    } else if (xml_is(element, "translate")) {
        ok = xml_fixed_numbers(element, v, 3, err);
        step = transform_move((vec3){v[0], v[1], v[2]});
    } else if (xml_is(element, "rotate")) {
        ok = xml_fixed_numbers(element, v, 4, err);
        step = transform_turn((vec3){v[0], v[1], v[2]}, v[3]);
    } else if (xml_is(element, "scale")) {
        v[0] = v[1] = v[2] = 1;
        ok = xml_fixed_numbers(element, v, 3, err);
        step = transform_scale((vec3){v[0], v[1], v[2]});
    }
    node->local = transform_chain(node->local, step);
    return ok;
}

static bool material_number(scene_reader *in, xmlNode *element, uint32_t *number)
{
    const uint32_t *known = g_hash_table_lookup(in->materials, element);
    if (known)
        *number = *known;
    else if (collada_material_add(in->file, element, in->aliases, in->shape, number, in->err))
        g_hash_table_insert(in->materials, element, g_memdup2(number, sizeof *number));
    else
        return false;
    return true;
}

static bool bind_materials(scene_reader *in, const xmlNode *element, const instance *use)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    XML_EACH (binding, xml_descendant(element, "technique_common"), "instance_material") {
        const char *symbol = xml_attribute(binding, "symbol");
        if (symbol)
            g_hash_table_insert(targets, (char *)symbol, (char *)xml_attribute(binding, "target"));
    }
    for (guint i = 0; i < use->geometry->symbols->len; i++) {
        const char *symbol = use->geometry->symbols->pdata[i];
        const char *target = symbol ? g_hash_table_lookup(targets, symbol) : NULL;
        if (!material_number(in, xml_resolve(in->file->ids, target ? target : symbol), &use->materials[i]))
            return false;
    }
    return true;
}

static xmlNode *instanced(const scene_reader *in, const xmlNode *element)
{
    const char *url = xml_attribute(element, "url");
    xmlNode *target = xml_resolve(in->file->ids, url);
    if (!target)
        reading_warn(in->file->session, "the part %s is not in the model's file, and is left out",
                     url ? url : "");
    return target;
}

static bool add_instance(scene_reader *in, scene_node *node, const xmlNode *element)
{
    xmlNode *target = instanced(in, element);
    if (xml_is(target, "controller"))
        target = xml_resolve(in->file->ids, xml_attribute(xml_child(target, "skin"), "source"));
    collada_geometry *geometry = g_hash_table_lookup(in->geometries, target);
    if (!geometry) {
        geometry = collada_geometry_read(in->file, target, in->arrays, in->err);
        if (!geometry)
            return false;
        g_hash_table_insert(in->geometries, target, geometry);
    }
    instance use = {geometry, g_new(uint32_t, geometry->symbols->len)};
    g_array_append_val(node->instances, use);
    node->triangles += geometry->triangles->len;
    node->nodes += geometry->symbols->len;
    return bind_materials(in, element, &use);
}

static const scene_node *read_node(scene_reader *in, xmlNode *element, int depth);

static bool add_child(scene_reader *in, scene_node *node, xmlNode *element, int depth)
{
    const scene_node *child = read_node(in, element, depth + 1);
    if (child && child->triangles > 0) {
        g_ptr_array_add(node->children, (scene_node *)child);
        node->triangles += child->triangles;
        node->nodes += child->nodes;
        node->height = MAX(node->height, child->height + 1);
    }
    return child != NULL;
}

static bool add_content(scene_reader *in, scene_node *node, xmlNode *element, int depth)
{
    if (xml_is(element, "node"))
        return add_child(in, node, element, depth);
    if (xml_is(element, "instance_node"))
        return add_child(in, node, instanced(in, element), depth);
    if (xml_is(element, "instance_geometry") || xml_is(element, "instance_controller"))
        return add_instance(in, node, element);
    return add_transform(node, element, in->err);
}

static bool within_limits(const scene_node *node, int depth, error *err)
{
    if (depth + node->height > LIMIT_NESTING)
        return error_set(err, "its nodes nest more than %d deep", LIMIT_NESTING);
    return MAX(node->triangles, node->nodes / 4) <= LIMIT_MODEL_TRIANGLES ||
           error_set(err, "its instances come to more than %d triangles; simplify it", LIMIT_MODEL_TRIANGLES);
}

static const scene_node *read_node(scene_reader *in, xmlNode *element, int depth)
{
    scene_node *node = g_hash_table_lookup(in->nodes, element);
    if (node && !node->complete) {
        error_set(in->err, "it contains an instance of itself");
        xml_blame(element, in->err);
        return NULL;
    }
    if (node)
        return node;
    node = g_new(scene_node, 1);
    *node = (scene_node){.local = transform_identity(),
                         .instances = g_array_new(false, false, sizeof(instance)),
                         .children = g_ptr_array_new(),
                         .nodes = 1};
    g_array_set_clear_func(node->instances, clear_instance);
    g_hash_table_insert(in->nodes, element, node);
    XML_EACH (child, element, NULL) {
        if (!within_limits(node, depth, in->err) || !add_content(in, node, child, depth))
            return NULL;
    }
    node->complete = true;
    return within_limits(node, depth, in->err) ? node : NULL;
}

static void expand(const scene_node *node, transform outer, mesh *shape)
{
    transform placed = transform_chain(outer, node->local);
    for (guint i = 0; i < node->instances->len; i++) {
        const instance *use = &g_array_index(node->instances, instance, i);
        for (guint t = 0; t < use->geometry->triangles->len; t++) {
            triangle facet = g_array_index(use->geometry->triangles, triangle, t);
            facet.material = use->materials[facet.material];
            for (int c = 0; c < 3; c++)
                facet.corners[c].at = transform_point(&placed, facet.corners[c].at);
            g_array_append_val(shape->triangles, facet);
        }
    }
    for (guint i = 0; i < node->children->len; i++)
        expand(node->children->pdata[i], placed, shape);
}

static bool read_unit(const source_file *file, double *metres, error *err)
{
    *metres = file->session->options->unit_m;
    if (*metres > 0)
        return true;
    const char *stated = xml_attribute(xml_child(xml_child(file->root, "asset"), "unit"), "meter");
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    bool parsed = xml_parse_numbers(stated, numbers, err);
    *metres = numbers->len > 0 ? g_array_index(numbers, double, 0) : 1;
    return (parsed && *metres > 0 && isfinite(*metres)) ||
           error_set(err, "its unit of \"%s\" metres makes no sense; give one with --unit", stated);
}

static transform upright(const source_file *file)
{
    static const char *const names[] = {[UP_X] = "X_UP", [UP_Y] = "Y_UP", [UP_Z] = "Z_UP"};
    g_autofree char *stated = xml_text(xml_child(xml_child(file->root, "asset"), "up_axis"));
    up_axis up = file->session->options->up;
    for (up_axis axis = UP_X; stated && up == UP_AS_STATED && axis <= UP_Z; axis++) {
        if (g_ascii_strcasecmp(stated, names[axis]) == 0)
            up = axis;
    }
    return reading_upright(up == UP_AS_STATED ? UP_Y : up);
}

static xmlNode *find_scene(const source_file *file)
{
    const xmlNode *chosen = xml_child(xml_child(file->root, "scene"), "instance_visual_scene");
    xmlNode *scene = xml_resolve(file->ids, xml_attribute(chosen, "url"));
    return xml_is(scene, "visual_scene") ? scene : xml_descendant(file->root, "visual_scene");
}

mesh *collada_read(const source_file *file, const texture_aliases *aliases, error *err)
{
    g_autoptr(mesh) shape = mesh_new();
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(NULL, NULL, NULL, free_node);
    g_autoptr(GHashTable) geometries =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)collada_geometry_free);
    g_autoptr(GHashTable) materials = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) arrays = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    scene_reader in = {file, aliases, nodes, geometries, materials, arrays, shape, err};
    double unit;
    const scene_node *scene = read_unit(file, &unit, err) ? read_node(&in, find_scene(file), 0) : NULL;
    if (!scene)
        return NULL;
    expand(scene, transform_chain(transform_scale((vec3){unit, unit, unit}), upright(file)), shape);
    return g_steal_pointer(&shape);
}

bool collada_read_alone(const source_file *file, error *err)
{
    const model_options *options = file->session->options;
    g_autoptr(mesh) shape = collada_read(file, NULL, err);
    if (!shape)
        return false;
    if (!options->has_position && shape->triangles->len > 0)
        return error_set(err, "a Collada file does not say where on Earth it stands; add --at LAT,LON");
    transform as_is = transform_identity();
    mesh_transform(shape,
                   transform_move(vec3_sub((vec3){0}, reading_ground_point(mesh_bounds(shape, &as_is)))));
    placement place = {.position = options->position, .mode = ALTITUDE_OVER_FOOTPRINT, .scale = {1, 1, 1}};
    return reading_deliver(file->session, (source_model){.shape = shape, .place = place}, err);
}
