#include "gen/models/read/kml.h"

#include "gen/models/read/collada.h"

kml_altitude kml_altitude_of(const xmlNode *geometry)
{
    g_autofree char *mode = xml_text(xml_child(geometry, "altitudeMode"));
    if (mode && g_ascii_strcasecmp(mode, "absolute") == 0)
        return KML_ABSOLUTE;
    return mode && g_ascii_strncasecmp(mode, "relative", strlen("relative")) == 0 ? KML_RELATIVE
                                                                                  : KML_CLAMPED;
}

bool kml_check_position(lat_lon place, error *err)
{
    return (fabs(place.lat) <= 90 && fabs(place.lon) <= 180) ||
           error_set(err, "latitude %g and longitude %g are no place on Earth", place.lat, place.lon);
}

/* Only the Model's own children count: a LookAt or a Region has elements of the same names. */
static bool read_placement(const reading *session, const xmlNode *model, placement *place, error *err)
{
    *place = (placement){.position = {NAN, NAN}, .scale = {1, 1, 1}};
    const struct {
        const char *group, *name;
        double *value;
    } fields[] = {
        {"Location", "latitude", &place->position.lat},
        {"Location", "longitude", &place->position.lon},
        {"Location", "altitude", &place->altitude_m},
        {"Orientation", "heading", &place->heading},
        {"Orientation", "tilt", &place->tilt},
        {"Orientation", "roll", &place->roll},
        {"Scale", "x", &place->scale.x},
        {"Scale", "y", &place->scale.y},
        {"Scale", "z", &place->scale.z},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!xml_fixed_numbers(xml_child(xml_child(model, fields[i].group), fields[i].name), fields[i].value,
                               1, err))
            return false;
    }
    if (isnan(place->position.lat + place->position.lon)) {
        if (!session->options->has_position)
            return error_set(err, "its <Model> has no <Location>; add --at LAT,LON");
        place->position = session->options->position;
    }
    kml_altitude altitude = kml_altitude_of(model);
    place->mode = altitude == KML_ABSOLUTE ? ALTITUDE_ABSOLUTE : ALTITUDE_OVER_ORIGIN;
    if (altitude == KML_CLAMPED)
        place->altitude_m = 0;
    return kml_check_position(place->position, err);
}

/* The path of the file that a Model or NetworkLink points to. */
static char *linked_path(const source_file *file, const xmlNode *element, error *err)
{
    const xmlNode *link = xml_child(element, "Link");
    g_autofree char *href = xml_text(xml_child(link ? link : xml_child(element, "Url"), "href"));
    char *path = href ? bundle_follow(file->files, file->path, href) : NULL;
    if (!href)
        error_set(err, "its <%s> has no <href>", element->name);
    else if (link_is_remote(href))
        error_set(err, "it links to %s, and models are never downloaded; put the file beside this one", href);
    else if (!path)
        error_set(err, "it links to %s, which is not among the model's own files", href);
    return path;
}

static void add_alias(GHashTable *targets, const char *source, const char *target)
{
    if (source && target)
        g_hash_table_insert(targets, g_strdelimit(g_strdup(source), "\\", '/'), g_strdup(target));
}

/* Before ResourceMap there was textures.txt, with lines of "<target> <source>". */
static bool read_texture_list(const source_file *file, GHashTable *targets, error *err)
{
    g_autofree char *path = bundle_follow(file->files, file->path, "textures.txt");
    const shared_file *list = path ? bundle_share(file->files, path, err) : NULL;
    if (!list || g_bytes_get_size(list->bytes) == 0)
        return list || !path;
    g_autofree char *text = g_strndup(g_bytes_get_data(list->bytes, NULL), g_bytes_get_size(list->bytes));
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        g_auto(GStrv) parts = g_strsplit_set(line, "<>", 5);
        if (g_strv_length(parts) == 5)
            add_alias(targets, parts[3], parts[1]);
    }
    return true;
}

static bool read_aliases(const source_file *file, const xmlNode *model, GHashTable *targets, error *err)
{
    const xmlNode *map = xml_child(model, "ResourceMap");
    XML_EACH (alias, map, "Alias") {
        g_autofree char *source = xml_text(xml_child(alias, "sourceHref"));
        g_autofree char *target = xml_text(xml_child(alias, "targetHref"));
        add_alias(targets, source, target);
    }
    return map || read_texture_list(file, targets, err);
}

static mesh *read_collada(const source_file *kml, const char *path, GHashTable *targets, error *err)
{
    g_autoptr(GBytes) bytes = bundle_read(kml->files, path, err);
    g_autoptr(xmlDoc) document = bytes ? xml_parse(bytes, err) : NULL;
    if (!document)
        return NULL;
    g_autoptr(GHashTable) ids = xml_index_ids(document);
    source_file file = {kml->session, kml->files, path, kml, .root = xmlDocGetRootElement(document),
                        .ids = ids};
    if (xml_is(file.root, "COLLADA"))
        return collada_read(&file, &(texture_aliases){targets, kml->path}, err);
    error_set(err, "it is not a Collada file");
    return NULL;
}

static bool read_model(const source_file *file, const xmlNode *element, const char *name, error *err)
{
    placement place;
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *path = linked_path(file, element, err);
    if (!path || !read_placement(file->session, element, &place, err) ||
        !read_aliases(file, element, targets, err))
        return reading_skip(file->session, name, err);
    g_autoptr(mesh) shape = read_collada(file, path, targets, err);
    if (shape)
        return reading_deliver(file->session, (source_model){.name = name, .shape = shape, .place = place},
                               err);
    g_autofree char *file_name = g_path_get_basename(path);
    error_prefix(err, "%s", file_name);
    return reading_skip(file->session, name, err);
}

static void collect(const xmlNode *parent, const char *name, GPtrArray *found)
{
    XML_EACH (child, parent, NULL) {
        if (xml_is(child, name))
            g_ptr_array_add(found, child);
        else if (xml_is(child, "MultiGeometry"))
            collect(child, name, found);
    }
}

static bool read_placemark(const source_file *file, const xmlNode *placemark, error *err)
{
    g_autofree char *name = xml_text(xml_child(placemark, "name"));
    g_autoptr(GPtrArray) models = g_ptr_array_new(), polygons = g_ptr_array_new();
    collect(placemark, "Model", models);
    for (guint i = 0; i < models->len; i++) {
        if (!read_model(file, models->pdata[i], name, err))
            return false;
    }
    collect(placemark, "Polygon", polygons);
    g_autoptr(mesh) shape = mesh_new();
    source_model model = {.name = name, .shape = shape};
    if (!kml_polygons_read(file, placemark, polygons, &model, err))
        return reading_skip(file->session, name, err);
    return shape->triangles->len == 0 || reading_deliver(file->session, model, err);
}

static bool read_link(const source_file *file, const xmlNode *link, error *err)
{
    g_autofree char *name = xml_text(xml_child(link, "name"));
    g_autofree char *path = linked_path(file, link, err);
    return path ? reading_follow(file->session, file->files, path, file, err)
                : reading_skip(file->session, name, err);
}

static bool is_hidden(const xmlNode *feature)
{
    g_autofree char *text = xml_text(xml_child(feature, "visibility"));
    return text && (strcmp(text, "0") == 0 || g_ascii_strcasecmp(text, "false") == 0);
}

static bool read_feature(const source_file *file, const xmlNode *feature, error *err)
{
    size_t taken_before = file->session->taken;
    bool ok = true;
    if (xml_is(feature, "Placemark")) {
        ok = read_placemark(file, feature, err);
    } else if (xml_is(feature, "NetworkLink")) {
        ok = read_link(file, feature, err);
    } else {
        for (xmlNode *child = xml_child(feature, NULL); ok && child; child = xml_next(child->next, NULL))
            ok = read_feature(file, child, err);
    }
    if (file->session->taken > taken_before && is_hidden(feature)) {
        g_autofree char *name = xml_text(xml_child(feature, "name"));
        reading_warn(file->session, "the %s %s is switched off (visibility 0), but is built all the same",
                     feature->name, name ? name : "without a name");
    }
    return ok;
}

bool kml_read(const source_file *file, error *err)
{
    return read_feature(file, file->root, err);
}
