#include "gen/models/read/city.h"

#include "gen/models/model_limits.h"
#include "gen/models/read/crs.h"

enum { LINKS_REMEMBERED = 10000, MATERIALS_SEARCHED = 64, TYPES_COUNTED = 100 };

struct city_state {
    char *crs_name;
    model_crs *system; /* of that name; NULL when unknown */
    bool has_origin;
    vec3 origin; /* the coordinates that --at stands for */
    bundle *images_of;
    char *images_from;
    GHashTable *images; /* links to paths, which are NULL for the missing */
    size_t missing_images;
    char *first_missing;
};

static city_state *state_of(reading *session)
{
    if (!session->city) {
        session->city = g_new0(city_state, 1);
        session->city->images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    return session->city;
}

city_class city_classify(const char *type, object_kind *kind)
{
    static const struct {
        const char *type;
        city_class class;
        object_kind kind;
    } types[] = {
        {"Building", CITY_OBJECT, OBJECT_BUILDING},
        {"BuildingPart", CITY_PART, OBJECT_BUILDING},
        {"BuildingConstructiveElement", CITY_PART, OBJECT_BUILDING},
        {"BuildingInstallation", CITY_FIXTURE, OBJECT_STRUCTURE},
        {"Bridge", CITY_OBJECT, OBJECT_BRIDGE},
        {"BridgePart", CITY_PART, OBJECT_BRIDGE},
        {"BridgeConstructionElement", CITY_PART, OBJECT_BRIDGE},
        {"BridgeConstructiveElement", CITY_PART, OBJECT_BRIDGE},
        {"BridgeInstallation", CITY_FIXTURE, OBJECT_BRIDGE},
        {"SolitaryVegetationObject", CITY_OBJECT, OBJECT_TREE},
        {"CityFurniture", CITY_OBJECT, OBJECT_FURNITURE},
        {"OtherConstruction", CITY_OBJECT, OBJECT_STRUCTURE},
        {"GenericCityObject", CITY_OBJECT, OBJECT_STRUCTURE},
        {"GenericOccupiedSpace", CITY_OBJECT, OBJECT_STRUCTURE},
    };
    static const char *const indoors[] = {"Room",
                                          "BuildingRoom",
                                          "BridgeRoom",
                                          "BuildingFurniture",
                                          "BridgeFurniture",
                                          "IntBuildingInstallation",
                                          "IntBridgeInstallation",
                                          "BuildingUnit",
                                          "Storey",
                                          "BuildingStorey",
                                          "InteriorWallSurface",
                                          NULL};
    /* Properties start in lower case, and they are most of what is asked. */
    if (g_ascii_islower(*type))
        return CITY_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        *kind = types[i].kind;
        if (*type == *types[i].type && strcmp(type, types[i].type) == 0)
            return types[i].class;
    }
    /* Extensions derive their own, such as +NoiseBuilding. */
    *kind = OBJECT_BUILDING;
    if (g_str_has_suffix(type, "Building"))
        return CITY_OBJECT;
    if (g_str_has_suffix(type, "BuildingPart"))
        return CITY_PART;
    return g_strv_contains(indoors, type) ? CITY_INDOORS : CITY_OTHER;
}

bool city_role(const char *type, mesh_role *role)
{
    static const struct {
        const char *type;
        mesh_role role;
    } roles[] = {
        {"WallSurface", MESH_WALL},
        {"RoofSurface", MESH_ROOF},
        {"GroundSurface", MESH_GROUND},
        {"ClosureSurface", MESH_CLOSURE},
        {"OuterFloorSurface", MESH_FLOOR},
        {"OuterCeilingSurface", MESH_CEILING},
        {"Window", MESH_WINDOW},
        {"WindowSurface", MESH_WINDOW},
        {"Door", MESH_DOOR},
        {"DoorSurface", MESH_DOOR},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (*type == *roles[i].type && strcmp(type, roles[i].type) == 0) {
            *role = roles[i].role;
            return true;
        }
    }
    return false;
}

city_object city_object_new(object_kind kind, const char *id)
{
    enum { LONGEST_ID = 200 };
    char *valid = id ? g_utf8_make_valid(id, (gssize)strnlen(id, LONGEST_ID)) : NULL;
    return (city_object){
        .facts = {.kind = kind, .id = valid}, .shape = mesh_new(), .polygons = polygons_new()};
}

void city_object_clear(city_object *object)
{
    object_facts_clear(&object->facts);
    mesh_free(object->shape);
    polygons_free(object->polygons);
}

void city_note_attribute(city_object *object, const char *name, const char *value)
{
    if (strcmp(name, "measuredHeight") == 0 || strcmp(name, "height") == 0)
        object->stated_height = g_ascii_strtod(value, NULL);
    else
        object_facts_note(&object->facts, name, value);
}

static uint32_t material_number(mesh *shape, const material *look)
{
    for (guint i = shape->materials->len, tried = 0; i-- > 0 && tried < MATERIALS_SEARCHED; tried++) {
        const material *known = &g_array_index(shape->materials, material, i);
        if (known->role == look->role && known->image_hash == look->image_hash &&
            known->unstated == look->unstated && known->opacity == look->opacity &&
            memcmp(&known->colour, &look->colour, sizeof look->colour) == 0)
            return i;
    }
    return mesh_add_material(shape, *look);
}

bool city_start_polygon(city_object *object, const material *look, error *err)
{
    if (object->polygons->corners->len > LIMIT_MODEL_TRIANGLES ||
        object->polygons->polygons->len > LIMIT_MODEL_TRIANGLES)
        return error_set(err, "it has more than %d corners", LIMIT_MODEL_TRIANGLES);
    polygons_start(object->polygons, material_number(object->shape, look));
    return true;
}

static bool spans(double min, double max, double inner_min, double inner_max)
{
    const double least_share = 0.9;
    return MIN(max, inner_max) - MAX(min, inner_min) >= least_share * (inner_max - inner_min);
}

void city_drop_if_covered(city_object *object, size_t earlier, size_t later, bool in_height)
{
    bounds a = polygons_bounds(object->polygons, earlier, later),
           b = polygons_bounds(object->polygons, later, SIZE_MAX);
    if (spans(a.min.x, a.max.x, b.min.x, b.max.x) && spans(a.min.y, a.max.y, b.min.y, b.max.y) &&
        (!in_height || spans(a.min.z, a.max.z, b.min.z, b.max.z)))
        polygons_truncate(object->polygons, later);
}

static const char *image_path(const source_file *file, const char *link)
{
    city_state *city = state_of(file->session);
    if (city->images_of != file->files || g_strcmp0(city->images_from, file->path) != 0 ||
        g_hash_table_size(city->images) > LINKS_REMEMBERED) {
        g_hash_table_remove_all(city->images);
        g_free(city->images_from);
        city->images_from = g_strdup(file->path);
        city->images_of = file->files;
    }
    char *path;
    if (g_hash_table_lookup_extended(city->images, link, NULL, (void **)&path))
        return path;
    path = bundle_follow(file->files, file->path, link);
    path = path ? path : bundle_search(file->files, file->path, link);
    if (!path && city->missing_images++ == 0)
        city->first_missing = g_strdup(link);
    g_hash_table_insert(city->images, g_strdup(link), path);
    return path;
}

bool city_find_image(const source_file *file, const char *link, material *look, error *err)
{
    const char *path = image_path(file, link);
    const shared_file *image = path ? bundle_share(file->files, path, err) : NULL;
    if (image) {
        look->image = image->bytes;
        look->image_hash = image->hash;
        look->image_name = (char *)link;
    }
    return !path || image || error_prefix(err, "%s", link);
}

static bool ask_for_place(reading *session, stated_crs stated, error *err)
{
    g_autoptr(model_crs) outer = stated.has_anchor && stated.anchor_name
                                     ? crs_new(stated.anchor_name, CRS_OF_GML, AXES_AS_STATED, err)
                                     : NULL;
    lat_lon anchor;
    transform unused;
    if (outer && crs_locate(outer, session, stated.anchor, &anchor, &unused, err))
        return error_set(
            err,
            "its coordinates are in the local system \"%.200s\"; place it with --at LAT,LON (its "
            "anchor is at %.6f,%.6f), or name the anchor's system with --crs",
            stated.name, anchor.lat, anchor.lon);
    const char *remedy =
        "name it, as in --crs EPSG:28992, or place a model in local coordinates with --at LAT,LON";
    if (stated.name)
        return error_set(err, "its coordinate system, \"%.200s\", is not a known one; %s", stated.name,
                         remedy);
    return error_set(err, "it does not say what its coordinate system is; %s", remedy);
}

/* Leaves `system` NULL for local coordinates. */
static bool choose_system(reading *session, stated_crs stated, error *err)
{
    const model_options *options = session->options;
    city_state *city = state_of(session);
    const char *name = options->crs ? options->crs : stated.name;
    if (g_strcmp0(name, city->crs_name) != 0) {
        if (++session->crs_changes > LIMIT_CRS_CHANGES)
            return error_set(err, "its coordinate system changes more than %d times; name one with --crs",
                             LIMIT_CRS_CHANGES);
        g_free(city->crs_name);
        crs_free(city->system);
        city->crs_name = g_strdup(name);
        crs_source source = options->crs ? CRS_TYPED : stated.is_east_first ? CRS_EAST_FIRST : CRS_OF_GML;
        city->system = name ? crs_new(name, source, options->axes, err) : NULL;
        if (options->crs && !city->system)
            return error_prefix(err, "--crs");
    }
    session->used_crs |= city->system != NULL;
    return city->system || options->has_position || ask_for_place(session, stated, err);
}

/* Some exporters write a huge number, or none, where they have no height. */
static void mend_heights(reading *session, city_object *object, double unit_m)
{
    const double lowest_m = -1000, highest_m = 9000;
    GArray *corners = object->polygons->corners;
    double base = INFINITY;
    size_t absurd = 0;
    for (guint i = 0; i < corners->len; i++) {
        double z = g_array_index(corners, vertex, i).at.z;
        if (z * unit_m >= lowest_m && z * unit_m <= highest_m)
            base = MIN(base, z);
        else
            absurd++;
    }
    if (absurd == 0 || absurd == corners->len)
        return;
    for (guint i = 0; i < corners->len; i++) {
        double *z = &g_array_index(corners, vertex, i).at.z;
        *z = *z * unit_m >= lowest_m && *z * unit_m <= highest_m ? *z : base;
    }
    reading_warn(session, "%s has corners at impossible heights, which are put at its base",
                 object->facts.id ? object->facts.id : "an object");
}

void city_set_origin(reading *session, vec3 origin)
{
    state_of(session)->origin = origin;
    session->city->has_origin = true;
}

static bool locate_locally(reading *session, bounds box, vec3 base, double unit_m, lat_lon *place, error *err)
{
    city_state *city = session->city;
    if (!city->has_origin) {
        bounds metres = {vec3_add_scaled((vec3){0}, box.min, unit_m),
                         vec3_add_scaled((vec3){0}, box.max, unit_m)};
        city_set_origin(session, reading_ground_point(metres));
    }
    return reading_local_place(session, vec3_sub(vec3_add_scaled((vec3){0}, base, unit_m), city->origin),
                               place, err);
}

/* Turns the polygons into metres about the middle of the object's base. */
static bool place_object(reading *session, city_object *object, placement *place, error *err)
{
    model_crs *system = session->city->system;
    double unit_m = session->options->unit_m > 0 ? session->options->unit_m
                    : system                     ? crs_height_unit_m(system)
                                                 : 1;
    if (object->is_footprint) {
        if (!(object->stated_height > 0))
            return error_set(err, "it has only a footprint, and no height");
        material wall = plain_material, roof = plain_material;
        wall.role = MESH_WALL;
        roof.role = MESH_ROOF;
        polygons_extrude(object->polygons, object->stated_height, mesh_add_material(object->shape, wall),
                         mesh_add_material(object->shape, roof));
    }
    if (object->polygons->corners->len == 0)
        return error_set(err, "there is nothing to draw: it has no surfaces");
    mend_heights(session, object, unit_m);
    bounds box = polygons_bounds(object->polygons, 0, SIZE_MAX);
    vec3 base = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, box.min.z};
    if (!isfinite(base.x + base.y + base.z))
        return error_set(err, "some of its coordinates are not finite numbers");
    transform to_metres = transform_scale((vec3){unit_m, unit_m, 1});
    if (system ? !crs_locate(system, session, base, &place->position, &to_metres, err)
               : !locate_locally(session, box, base, unit_m, &place->position, err))
        return false;
    to_metres.m[2][2] = unit_m;
    polygons_transform(object->polygons, 0,
                       transform_chain(to_metres, transform_move(vec3_sub((vec3){0}, base))));
    place->altitude_m = base.z * unit_m;
    return true;
}

bool city_deliver(const source_file *file, city_object *object, stated_crs stated, error *err)
{
    reading *session = file->session;
    /* A city's textures may come to any size, as long as each object's are few. */
    session->budget.read = 0;
    if (object->polygons->corners->len > 0 && !choose_system(session, stated, err))
        return false;
    if (state_of(session)->system && stated.has_anchor)
        polygons_transform(object->polygons, 0, transform_move(stated.anchor));
    source_model model = {.name = object->facts.name ? object->facts.name : object->facts.id,
                          .shape = object->shape,
                          .polygons = object->polygons,
                          .place = {.mode = ALTITUDE_SURVEYED, .scale = {1, 1, 1}},
                          .facts = object->facts};
    if (!place_object(session, object, &model.place, err))
        return reading_skip(session, object->facts.id, err);
    return reading_deliver(session, model, err);
}

void city_leave_out(reading *session, const char *type)
{
    GHashTable *counts = session->sink->left_out;
    size_t count = counts ? GPOINTER_TO_SIZE(g_hash_table_lookup(counts, type)) : 0;
    if (counts && (count > 0 || g_hash_table_size(counts) < TYPES_COUNTED))
        g_hash_table_insert(counts, g_strdup(type), GSIZE_TO_POINTER(count + 1));
}

void city_finish(reading *session)
{
    city_state *city = g_steal_pointer(&session->city);
    if (!city)
        return;
    if (city->missing_images == 1)
        reading_warn(session, "the texture %s is not among the model's own files; it gets a plain colour",
                     city->first_missing);
    else if (city->missing_images > 1)
        reading_warn(session,
                     "%zu textures, such as %s, are not among the model's own files; they get a plain colour",
                     city->missing_images, city->first_missing);
    crs_free(city->system);
    g_hash_table_unref(city->images);
    g_free(city->crs_name);
    g_free(city->images_from);
    g_free(city->first_missing);
    g_free(city);
}
