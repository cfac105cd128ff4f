#include "gen/models/read/citygml_looks.h"

#include "core/hash.h"
#include "gen/models/mesh/texture.h"
#include "gen/models/read/city.h"

/* A record is a count, that many doubles, and then an image's link. */
typedef enum { RECORD_MATERIAL, RECORD_PROJECTION, RECORD_RING } record_kind;

typedef struct {
    const double *numbers; /* NULL: there is no such record */
    size_t count;
    const char *link;
} record;

static void put(citygml_looks *looks, pile *into, record_kind kind, const char *id, record content)
{
    if (!id)
        return;
    buffer *bytes = &looks->record;
    bytes->size = 0;
    buffer_put(bytes, &(uint64_t){content.count}, sizeof(uint64_t));
    buffer_put(bytes, content.numbers, content.count * sizeof(double));
    buffer_put(bytes, content.link, strlen(content.link) + 1);
    pile_put(into, hash_text(kind, id + (*id == '#')), bytes->data, bytes->size);
}

static bool get(citygml_looks *looks, record_kind kind, const char *id, record *out, error *err)
{
    *out = (record){0};
    if (!id || pile_count(looks->of_feature) + pile_count(looks->of_file) == 0)
        return true;
    uint64_t key = hash_text(kind, id);
    pile *from = pile_find(looks->of_feature, key) >= 0 ? looks->of_feature : looks->of_file;
    ptrdiff_t number = pile_find(from, key);
    if (number < 0)
        return true;
    if (!pile_get(from, (size_t)number, &looks->record, err)) {
        looks->file->session->budget.broken = true;
        return false;
    }
    const uint64_t *count = (const uint64_t *)looks->record.data;
    *out = (record){(const double *)(count + 1), *count, (const char *)(count + 1 + *count)};
    return true;
}

static void put_for_targets(citygml_looks *looks, pile *into, record_kind kind, const gml_node *data,
                            record content)
{
    GML_EACH (target, data) {
        if (gml_is(target, "target"))
            put(looks, into, kind, target->text ? target->text : target->link, content);
    }
}

static void keep_material(citygml_looks *looks, pile *into, const gml_node *data)
{
    double numbers[4] = {NAN, NAN, NAN, 0};
    gml_fixed_numbers(gml_child(data, "diffuseColor"), numbers, 3);
    gml_fixed_numbers(gml_child(data, "transparency"), numbers + 3, 1);
    put_for_targets(looks, into, RECORD_MATERIAL, data, (record){numbers, 4, ""});
}

/* Version 3 names each ring in an element of its own, and the earlier ones in an attribute. */
static void keep_rings(citygml_looks *looks, pile *into, const gml_node *list, const char *image)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    const gml_node *ring = gml_child(list, "ring");
    error ignored;
    GML_EACH (points, list) {
        if (!gml_is(points, "textureCoordinates"))
            continue;
        const char *id = points->link ? points->link : gml_text(ring);
        if (gml_numbers(points, g_array_set_size(numbers, 0), &ignored) && numbers->len > 0)
            put(looks, into, RECORD_RING, id, (record){(const double *)numbers->data, numbers->len, image});
        for (ring = ring ? ring->next : NULL; ring && !gml_is(ring, "ring");)
            ring = ring->next;
    }
}

static void keep_parameterized(citygml_looks *looks, pile *into, const gml_node *data, const char *image)
{
    GML_EACH (use, data) {
        double matrix[12];
        keep_rings(looks, into, gml_descendant(use, "TexCoordList"), image);
        if (gml_fixed_numbers(gml_descendant(use, "worldToTexture"), matrix, 12))
            put(looks, into, RECORD_PROJECTION,
                use->link ? use->link : gml_text(gml_descendant(use, "target")), (record){matrix, 12, image});
    }
}

/* "a.jpg" has "a.jgw", "a.jpgw" or "a.wld". */
static bool read_world_file(const source_file *file, const char *image, double terms[6])
{
    const char *dot = strrchr(image, '.');
    int stem = dot ? (int)(dot - image) : 0;
    g_auto(GStrv) links = g_new0(char *, 4);
    if (!dot || !dot[1])
        return false;
    links[0] = g_strdup_printf("%.*s.%c%cw", stem, image, dot[1], dot[strlen(dot) - 1]);
    links[1] = g_strconcat(image, "w", NULL);
    links[2] = g_strdup_printf("%.*s.wld", stem, image);
    for (GStrv link = links; *link; link++) {
        error ignored;
        g_autofree char *path = bundle_follow(file->files, file->path, *link);
        g_autoptr(GBytes) bytes = path ? bundle_read(file->files, path, &ignored) : NULL;
        g_autofree char *text =
            bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
        if (text && gml_fixed_numbers(&(gml_node){.text = g_strstrip(text)}, terms, 6))
            return true;
    }
    return false;
}

static bool keep_georeferenced(citygml_looks *looks, pile *into, const gml_node *data, const char *image,
                               error *err)
{
    material look = {0};
    int width, height;
    looks->file->session->budget.read = 0;
    if (!city_find_image(looks->file, image, &look, err))
        return false;
    if (!look.image || !texture_measure(look.image, &width, &height))
        return true;
    /* As in a world file: x and y for a step in column, for a step in row, and at the first pixel's middle.
     */
    double t[6], turn[4], point[3];
    const gml_node *reference = gml_descendant(gml_child(data, "referencePoint"), "pos");
    bool stated = gml_fixed_numbers(gml_child(data, "orientation"), turn, 4) &&
                  (gml_fixed_numbers(reference, point, 2) || gml_fixed_numbers(reference, point, 3));
    bool prefers_own = stated && g_strcmp0(gml_text(gml_child(data, "preferWorldFile")), "false") == 0;
    if (prefers_own || !read_world_file(looks->file, image, t)) {
        if (!stated)
            return true;
        memcpy(t, (double[]){turn[0], turn[2], turn[1], turn[3], point[0], point[1]}, sizeof t);
    }
    double area = t[0] * t[3] - t[1] * t[2];
    double u[] = {t[3] / area / width, -t[2] / area / width},
           v[] = {t[1] / area / height, -t[0] / area / height};
    const double matrix[12] = {u[0], u[1], 0, 0.5 / width - u[0] * t[4] - u[1] * t[5],
                               v[0], v[1], 0, 1 - 0.5 / height - v[0] * t[4] - v[1] * t[5],
                               0,    0,    0, 1};
    put_for_targets(looks, into, RECORD_PROJECTION, data, (record){matrix, 12, image});
    return true;
}

bool looks_keep(citygml_looks *looks, pile *into, const gml_node *tree, error *err)
{
    bool is_material = gml_is(tree, "X3DMaterial"), is_mapped = gml_is(tree, "ParameterizedTexture");
    if (!is_material && !is_mapped && !gml_is(tree, "GeoreferencedTexture")) {
        GML_EACH (child, tree) {
            if (child->child && !looks_keep(looks, into, child, err))
                return false;
        }
        return true;
    }
    const char *image = gml_text(gml_child(tree, "imageURI")), *front = gml_text(gml_child(tree, "isFront"));
    if (front && (*front == 'f' || *front == '0'))
        return true;
    if (is_material)
        keep_material(looks, into, tree);
    else if (image && is_mapped)
        keep_parameterized(looks, into, tree, image);
    else if (image)
        return keep_georeferenced(looks, into, tree, image, err);
    return true;
}

/* The bundle may let go of an image while a material that was not yet added still points to it. */
static bool attach(citygml_looks *looks, const char *link, material *look, GPtrArray *held, error *err)
{
    char *name = g_strdup(link);
    g_ptr_array_add(held, g_bytes_new_take(name, strlen(name)));
    if (!city_find_image(looks->file, name, look, err))
        return false;
    if (look->image)
        g_ptr_array_add(held, g_bytes_ref(look->image));
    return true;
}

bool looks_of_surface(citygml_looks *looks, const char *id, surface_look *out, GPtrArray *held, error *err)
{
    record found;
    if (!get(looks, RECORD_MATERIAL, id, &found, err))
        return false;
    if (found.numbers) {
        material stated = reading_material(found.numbers, 1 - found.numbers[3]);
        out->look.colour = stated.colour;
        out->look.opacity = stated.opacity;
        out->look.unstated = stated.unstated;
    }
    if (!get(looks, RECORD_PROJECTION, id, &found, err))
        return false;
    if (!found.numbers)
        return true;
    out->is_projected = true;
    memcpy(out->to_uv, found.numbers, sizeof out->to_uv);
    return attach(looks, found.link, &out->look, held, err);
}

bool looks_of_ring(citygml_looks *looks, const char *id, GArray *corners, material *look, GPtrArray *held,
                   error *err)
{
    record found;
    if (!get(looks, RECORD_RING, id, &found, err))
        return false;
    /* The last corner repeats the first, and some exporters give it no point of the texture. */
    size_t points = found.count / 2;
    if (points == 0 || points + 1 < corners->len)
        return true;
    for (size_t i = 0; i < corners->len; i++) {
        vertex *corner = &g_array_index(corners, vertex, i);
        corner->u = (float)found.numbers[2 * (i % points)];
        corner->v = (float)found.numbers[2 * (i % points) + 1];
    }
    return !look || attach(looks, found.link, look, held, err);
}
