/* From a Collada <material> through its effect to a colour, an opacity and an image. */
#include "gen/models/read/collada.h"

static const char *const shaders[] = {"lambert", "phong", "blinn", "constant"};
/* Unlit materials, as photogrammetry writes them, keep their picture in the emission. */
static const char *const colour_slots[] = {"diffuse", "emission", "ambient"};

static const struct {
    const char *name;
    bool by_luminance, inverted;
} opaque_modes[] = {
    {"A_ONE", false, false},
    {"A_ZERO", false, true},
    {"RGB_ONE", true, false},
    {"RGB_ZERO", true, true},
};

static const xmlNode *find_shader(const xmlNode *effect)
{
    const xmlNode *technique = xml_child(xml_child(effect, "profile_COMMON"), "technique");
    const xmlNode *shader = NULL;
    for (size_t i = 0; !shader && i < G_N_ELEMENTS(shaders); i++)
        shader = xml_child(technique, shaders[i]);
    return shader;
}

static const xmlNode *find_slot(const xmlNode *shader)
{
    static const char *const contents[] = {"texture", "color"};
    for (size_t content = 0; content < G_N_ELEMENTS(contents); content++) {
        for (size_t i = 0; i < G_N_ELEMENTS(colour_slots); i++) {
            const xmlNode *found = xml_child(xml_child(shader, colour_slots[i]), contents[content]);
            if (found)
                return found;
        }
    }
    return NULL;
}

/* Red, green, blue and alpha; alpha may be left out. */
static bool read_colour(const xmlNode *element, double rgba[4], error *err)
{
    return xml_fixed_numbers(element, rgba, 4, err) || xml_fixed_numbers(element, rgba, 3, err);
}

static bool read_opacity(const xmlNode *shader, double *opacity, error *err)
{
    const xmlNode *transparent = xml_child(shader, "transparent");
    double rgba[4] = {1, 1, 1, 1}, factor = 1;
    if (!read_colour(xml_child(transparent, "color"), rgba, err) ||
        !xml_fixed_numbers(xml_child(xml_child(shader, "transparency"), "float"), &factor, 1, err))
        return false;
    size_t mode = G_N_ELEMENTS(opaque_modes) - 1;
    while (mode > 0 && g_strcmp0(xml_attribute(transparent, "opaque"), opaque_modes[mode].name) != 0)
        mode--;
    double luminance = 0.212671 * rgba[0] + 0.715160 * rgba[1] + 0.072169 * rgba[2];
    double amount = (opaque_modes[mode].by_luminance ? luminance : rgba[3]) * factor;
    *opacity = opaque_modes[mode].inverted ? 1 - amount : amount;
    return true;
}

static const xmlNode *find_parameter(const xmlNode *shader, const char *name)
{
    for (const xmlNode *scope = shader->parent; name && !xml_is(scope, "library_effects") && scope;
         scope = scope->parent) {
        XML_EACH (parameter, scope, "newparam") {
            if (g_strcmp0(xml_attribute(parameter, "sid"), name) == 0)
                return parameter;
        }
    }
    return NULL;
}

/* A texture names a sampler, which names a surface, which names an image; exporters skip any of the steps. */
static char *image_link(const source_file *file, const xmlNode *shader, const xmlNode *texture_element)
{
    static const char *const steps[] = {"source", "init_from"};
    g_autofree char *name = g_strdup(xml_attribute(texture_element, "texture"));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const xmlNode *parameter = find_parameter(shader, name);
        char *next = g_strdup(xml_attribute(xml_descendant(parameter, "instance_image"), "url"));
        if (next || (next = xml_text(xml_descendant(parameter, steps[i])))) {
            g_free(name);
            name = next;
        }
    }
    const xmlNode *image = xml_resolve(file->ids, name);
    return xml_is(image, "image") ? xml_text(xml_child(image, "init_from")) : NULL;
}

static char *find_image(const source_file *file, const char *link, const texture_aliases *aliases)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(link), "\\", '/');
    const char *alias = aliases ? g_hash_table_lookup(aliases->targets, slashed) : NULL;
    char *path = bundle_follow(file->files, file->path, alias ? alias : link);
    if (!path && alias)
        path = bundle_follow(file->files, aliases->kml_path, alias);
    return path ? path : bundle_search(file->files, file->path, alias ? alias : link);
}

static bool attach_image(const source_file *file, const texture_aliases *aliases, material *look, error *err)
{
    g_autofree char *path = find_image(file, look->image_name, aliases);
    if (!path) {
        reading_warn(file->session,
                     "the texture %s is not among the model's own files; it gets a plain colour",
                     look->image_name);
        return true;
    }
    const shared_file *image = bundle_share(file->files, path, err);
    if (!image)
        return error_prefix(err, "%s", look->image_name);
    look->image = image->bytes;
    look->image_hash = image->hash;
    return true;
}

bool collada_material_add(const source_file *file, const xmlNode *element, const texture_aliases *aliases,
                          mesh *shape, uint32_t *number, error *err)
{
    const xmlNode *effect =
        xml_resolve(file->ids, xml_attribute(xml_child(element, "instance_effect"), "url"));
    const xmlNode *shader = find_shader(effect), *slot = find_slot(shader);
    double opacity, rgba[4] = {0, 0, 0, 1};
    if (!read_opacity(shader, &opacity, err) || (xml_is(slot, "color") && !read_colour(slot, rgba, err)))
        return false;
    material look =
        reading_material(xml_is(slot, "color") ? rgba : (double[]){NAN, NAN, NAN}, opacity * rgba[3]);

    g_autofree char *link = xml_is(slot, "texture") ? image_link(file, shader, slot) : NULL;
    look.image_name = link;
    if (link && !attach_image(file, aliases, &look, err))
        return false;
    *number = mesh_add_material(shape, look);
    return true;
}
