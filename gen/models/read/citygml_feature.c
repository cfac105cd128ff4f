#include "gen/models/model_limits.h"
#include "gen/models/read/citygml.h"

typedef struct {
    citygml_file *city;
    gml_node *feature;
    city_object *object;
    feature_notes *notes;
    GHashTable *ids; /* made for the first link */
    GArray *numbers, *corners;
    GPtrArray *held;
    uint32_t visit; /* marks the geometry that was used, so that each polygon is used once */
    int depth;
    bool footprints, in_template;
    error *err;
} feature_reader;

void gml_index(gml_node *tree, GHashTable *ids)
{
    if (tree->id && !g_hash_table_contains(ids, tree->id))
        g_hash_table_insert(ids, (char *)tree->id, tree);
    GML_EACH (child, tree)
        gml_index(child, ids);
}

/* What an empty property links to, or NULL. */
static gml_node *follow(feature_reader *in, const gml_node *property, bool is_needed)
{
    if (!property->link || property->child)
        return NULL;
    if (!in->ids) {
        in->ids = g_hash_table_new(g_str_hash, g_str_equal);
        gml_index(in->feature, in->ids);
    }
    gml_node *target = g_hash_table_lookup(in->ids, property->link);
    target = target ? target : g_hash_table_lookup(in->city->library, property->link);
    if (!target && is_needed)
        g_ptr_array_add(in->notes->dangling, (char *)property->link);
    return target;
}

static bool go_deeper(feature_reader *in)
{
    return ++in->depth <= 2 * LIMIT_NESTING ||
           error_set(in->err, "its links nest more than %d deep", LIMIT_NESTING);
}

static size_t first_tuple_size(const char *text)
{
    size_t count = 1;
    for (; *text && !g_ascii_isspace(*text); text++)
        count += *text == ',';
    return count;
}

static bool add_points(feature_reader *in, const gml_node *list, size_t dimension)
{
    GArray *numbers = g_array_set_size(in->numbers, 0);
    if (!gml_numbers(list, numbers, in->err))
        return false;
    if (gml_is(list, "pos"))
        dimension = CLAMP(numbers->len, 2, 3);
    else if (gml_is(list, "coordinates") && list->text && first_tuple_size(list->text) > 1)
        dimension = MIN(first_tuple_size(list->text), 3);
    if (numbers->len % dimension != 0)
        return error_set(in->err, "a ring has %u numbers, which are not %zu to a corner", numbers->len,
                         dimension);
    size_t start = in->corners->len, count = numbers->len / dimension;
    g_array_set_size(in->corners, (guint)(start + count));
    for (size_t i = 0; i < count; i++) {
        const double *at = &g_array_index(numbers, double, i *dimension);
        g_array_index(in->corners, vertex, start + i) =
            (vertex){{at[0], at[1], dimension > 2 ? at[2] : 0}, NAN, NAN};
    }
    return true;
}

/* The points anywhere below the node, in order: a ring may be made of curves, and of links to points. */
static bool gather_points(feature_reader *in, gml_node *node, size_t dimension)
{
    dimension = node->dimension ? node->dimension : dimension;
    if (node->crs && !in->notes->crs && !in->in_template)
        in->notes->crs = node->crs;
    if (gml_is(node, "posList") || gml_is(node, "pos") || gml_is(node, "coordinates"))
        return add_points(in, node, dimension);
    if (in->corners->len > LIMIT_POLYGON_CORNERS)
        return error_set(in->err, "a polygon has more than %d corners", LIMIT_POLYGON_CORNERS);
    gml_node *target = follow(in, node, true);
    const gml_node *list =
        gml_child(target, "posList") ? gml_child(target, "posList") : gml_child(target, "pos");
    if (list)
        return add_points(in, list, list->dimension ? list->dimension : dimension);
    GML_EACH (child, node) {
        if (!gather_points(in, child, dimension))
            return false;
    }
    return true;
}

static void project(const surface_look *style, GArray *corners)
{
    transform to_uv;
    memcpy(to_uv.m, style->to_uv, sizeof to_uv.m);
    for (guint i = 0; i < corners->len; i++) {
        vertex *corner = &g_array_index(corners, vertex, i);
        vec3 point = transform_point(&to_uv, corner->at);
        corner->u = (float)(point.x / point.z);
        corner->v = (float)(point.y / point.z);
    }
}

static bool add_ring(feature_reader *in, gml_node *boundary, surface_look *style, size_t dimension,
                     bool is_outline)
{
    g_array_set_size(in->corners, 0);
    if (!gather_points(in, boundary, dimension))
        return false;
    if (style->is_projected)
        project(style, in->corners);
    if (!looks_of_ring(&in->city->looks, boundary->child ? boundary->child->id : NULL, in->corners,
                       is_outline ? &style->look : NULL, in->held, in->err) ||
        (is_outline && !city_start_polygon(in->object, &style->look, in->err)))
        return false;
    polygons_add_ring(in->object->polygons, (const vertex *)in->corners->data, in->corners->len);
    return true;
}

static bool add_polygon(feature_reader *in, gml_node *polygon, surface_look style, size_t dimension)
{
    gml_node *outline = gml_child(polygon, "exterior");
    outline = outline ? outline : gml_child(polygon, "outerBoundaryIs");
    if (!outline || !add_ring(in, outline, &style, dimension, true))
        return !outline;
    GML_EACH (hole, polygon) {
        if ((gml_is(hole, "interior") || gml_is(hole, "innerBoundaryIs")) &&
            !add_ring(in, hole, &style, dimension, false))
            return false;
    }
    return true;
}

static bool add_geometry(feature_reader *in, gml_node *node, surface_look style, size_t dimension);

static bool add_instance(feature_reader *in, gml_node *instance, surface_look style)
{
    gml_node *shape = gml_child(instance, "relativeGMLGeometry"),
             *point = gml_child(instance, "referencePoint");
    shape = shape ? shape : gml_child(instance, "relativeGeometry");
    if (!shape)
        return error_set(in->err, "its shape lies in a library outside the file");
    if (in->in_template)
        return error_set(in->err, "its implicit geometry is made of other implicit geometry");
    g_array_set_size(in->corners, 0);
    if (point && !gather_points(in, point, 3))
        return false;
    if (in->corners->len != 1)
        return error_set(in->err, "its implicit geometry has no reference point");
    transform placing = transform_move(g_array_index(in->corners, vertex, 0).at),
              matrix = transform_identity();
    const gml_node *stated = gml_child(instance, "transformationMatrix");
    double numbers[16];
    if (stated && !gml_fixed_numbers(stated, numbers, 16))
        return error_set(in->err, "its transformationMatrix is not 16 numbers");
    if (stated)
        memcpy(matrix.m, numbers, sizeof matrix.m);

    size_t first = in->object->polygons->polygons->len;
    uint32_t outer_visit = in->visit;
    in->visit = ++in->city->visit;
    in->in_template = true;
    bool ok = add_geometry(in, shape, style, 3);
    in->in_template = false;
    in->visit = outer_visit;
    polygons_transform(in->object->polygons, first, transform_chain(placing, matrix));
    return ok;
}

static bool add_members(feature_reader *in, gml_node *node, surface_look style, size_t dimension)
{
    if (gml_is(node, "Polygon") || gml_is(node, "Triangle") || gml_is(node, "PolygonPatch") ||
        gml_is(node, "Rectangle"))
        return add_polygon(in, node, style, dimension);
    if (gml_is(node, "ImplicitGeometry"))
        return add_instance(in, node, style);
    gml_node *target = follow(in, node, true);
    if (target)
        return add_geometry(in, target, style, dimension);
    GML_EACH (child, node) {
        /* A solid's further shells are cavities. */
        if (!gml_is(child, "interior") && !add_geometry(in, child, style, dimension))
            return false;
    }
    return true;
}

static bool add_geometry(feature_reader *in, gml_node *node, surface_look style, size_t dimension)
{
    if (node->is_open)
        return error_set(in->err, "its geometry %s is a part of itself", node->id ? node->id : node->name);
    if (node->visit == in->visit)
        return true;
    node->visit = in->visit;
    if (node->crs && !in->notes->crs && !in->in_template)
        in->notes->crs = node->crs;
    node->is_open = true;
    bool ok = go_deeper(in) && looks_of_surface(&in->city->looks, node->id, &style, in->held, in->err) &&
              add_members(in, node, style, node->dimension ? node->dimension : dimension);
    node->is_open = false;
    in->depth--;
    return ok;
}

/* One of the geometries that a building, or one of its surfaces, has at some level of detail. */
typedef struct {
    gml_node *node;
    int detail;
    mesh_role role;
    bool is_whole; /* of the building itself */
} offer;

typedef struct {
    GArray *offers;
    GPtrArray *parts;
} inventory;

/* -1 for a name that is not that of a geometry with surfaces. */
static int detail_of(const char *name)
{
    static const char *const kinds[] = {
        "MultiSurface", "Solid",      "Geometry", "ImplicitRepresentation", "FootPrint", "RoofEdge",
        "Surface",      "MultiSolid", NULL};
    bool is_one =
        strncmp(name, "lod", 3) == 0 && g_ascii_isdigit(name[3]) && g_strv_contains(kinds, name + 4);
    return is_one ? name[3] - '0' : -1;
}

static bool list_contents(feature_reader *in, gml_node *owner, mesh_role role, bool is_whole,
                          inventory *found)
{
    bool ok = go_deeper(in);
    for (gml_node *child = owner->child; ok && child; child = child->next) {
        int detail = detail_of(child->name);
        if (detail >= 0) {
            g_array_append_val(found->offers, ((offer){child, detail, role, is_whole}));
            continue;
        }
        gml_node *target = follow(in, child, false), *node = target ? target : child;
        if (!node->child || node->visit == in->visit || gml_is(node, "appearance"))
            continue;
        object_kind kind;
        city_class class = city_classify(node->name, &kind);
        mesh_role inner = role;
        if (class == CITY_PART || class == CITY_FIXTURE || class == CITY_OBJECT) {
            node->visit = in->visit;
            g_ptr_array_add(found->parts, node);
        } else if (class != CITY_INDOORS) {
            /* Geometry that a stray link leads to must still be free for its owner. */
            bool is_surface = city_role(node->name, &inner);
            node->visit = is_surface ? in->visit : node->visit;
            ok = (target && !is_surface) || list_contents(in, node, inner, false, found);
        }
    }
    in->depth--;
    return ok;
}

static bool is_opening(mesh_role role)
{
    return role == MESH_WINDOW || role == MESH_DOOR;
}

static bool offers_footprint(const GArray *offers)
{
    for (guint i = 0; i < offers->len; i++) {
        const gml_node *node = g_array_index(offers, offer, i).node;
        if (gml_is(node, "lod0FootPrint") && (node->link || node->child))
            return true;
    }
    return false;
}

static bool add_offers(feature_reader *in, const GArray *offers, int detail)
{
    const GArray *polygons = in->object->polygons->polygons;
    size_t first = polygons->len;
    bool has_role[MESH_ROLE_COUNT] = {0};
    /* Surfaces come first, so that a solid's links to them find them used. */
    for (int whole = 0; whole <= 1; whole++) {
        for (guint i = 0; i < offers->len; i++) {
            const offer *one = &g_array_index(offers, offer, i);
            if (one->is_whole != whole || (one->detail != detail && !is_opening(one->role)))
                continue;
            /* The stated height counts from the footprint, and not from the eaves. */
            if (gml_is(one->node, "lod0RoofEdge") && offers_footprint(offers))
                continue;
            surface_look style = {.look = plain_material};
            style.look.role = one->role;
            size_t own = polygons->len;
            if (!add_geometry(in, one->node, style, in->city->dimension == 2 && detail == 0 ? 2 : 3))
                return false;
            if (whole && (detail == 0 || (has_role[MESH_WALL] && has_role[MESH_ROOF])))
                city_drop_if_covered(in->object, first, own, detail > 0);
            has_role[one->role] |= polygons->len > own;
        }
    }
    return true;
}

/* Adds the faces of a building and of its parts, and gives their highest level of detail. */
static bool add_feature(feature_reader *in, gml_node *feature, int *detail)
{
    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(offer));
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    object_kind kind;
    mesh_role role = city_classify(feature->name, &kind) == CITY_FIXTURE ? MESH_FIXTURE : MESH_UNKNOWN;
    if (!go_deeper(in) || !list_contents(in, feature, role, true, &(inventory){offers, parts}))
        return false;
    const GArray *polygons = in->object->polygons->polygons;
    size_t first_of_parts = polygons->len;
    for (guint i = 0; i < parts->len; i++) {
        gml_node *part = parts->pdata[i];
        int of_part = -1;
        if (!add_feature(in, part, &of_part))
            return false;
        *detail = city_classify(part->name, &kind) == CITY_FIXTURE ? *detail : MAX(*detail, of_part);
    }
    int own = -1;
    for (guint i = 0; i < offers->len; i++) {
        const offer *one = &g_array_index(offers, offer, i);
        if (!is_opening(one->role) && (one->node->link || one->node->child))
            own = MAX(own, one->detail);
    }
    size_t first_own = polygons->len;
    if ((own == 0) == in->footprints && !add_offers(in, offers, own))
        return false;
    if (own < *detail)
        city_drop_if_covered(in->object, first_of_parts, first_own, false);
    *detail = MAX(*detail, own);
    in->depth--;
    return true;
}

static void note_attributes(city_object *object, const gml_node *feature)
{
    GML_EACH (property, feature) {
        const gml_node *holder = gml_child(property, "value") ? property : property->child;
        const char *name = property->label ? property->label : gml_text(gml_child(holder, "name"));
        const char *value = gml_text(gml_child(holder, "value"));
        if (property->text)
            city_note_attribute(object, property->name, property->text);
        else if (value)
            city_note_attribute(object, name ? name : property->name, value);
    }
}

bool citygml_feature_read(citygml_file *city, gml_node *feature, city_object *object, feature_notes *notes,
                          error *err)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) corners = g_array_new(false, false, sizeof(vertex));
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    feature_reader in = {city,    feature, object, notes,         NULL,
                         numbers, corners, held,   ++city->visit, .err = err};
    note_attributes(object, feature);
    int detail = -1;
    feature->visit = in.visit;
    bool ok = add_feature(&in, feature, &detail);
    object->is_footprint = in.footprints = detail == 0;
    if (ok && in.footprints) {
        feature->visit = in.visit = ++city->visit;
        ok = add_feature(&in, feature, &detail);
    }
    const gml_node *envelope = notes->crs ? NULL : gml_descendant(feature, "Envelope");
    notes->crs = envelope ? envelope->crs : notes->crs;
    g_clear_pointer(&in.ids, g_hash_table_unref);
    return ok;
}
