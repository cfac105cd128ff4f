#include "gen/models/read/crs.h"

#include <proj.h>

#include "core/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PJ, proj_destroy)

struct model_crs {
    PJ_CONTEXT *context;
    PJ *to_lon_lat; /* from east and north */
    char *title;
    double unit_m, height_unit_m; /* the former is 0 for degrees */
    lat_lon area[2];              /* where it is meant to be used */
    bool north_first, order_is_given, is_settled, is_utm;
};

/* Germany's AdV and Switzerland's names. Their users write the easting first. */
static const struct {
    const char *pattern;
    int code; /* plus the number that the pattern captures */
} national_names[] = {
    {"ETRS89_UTM(\\d\\d)", 25800}, {"DE_DHDN_3GK([2-5])", 31464}, {"DE_42-83_3GK([3-5])", 2394},
    {"CH1903\\+|\\bLV95", 2056},   {"CH1903|\\bLV03", 21781},     {"CRS:?84", 4326},
};

static GMatchInfo *match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_steal_pointer(&found) : NULL;
}

/* "EPSG:2263", or "EPSG:25832+5783" for a pair. A file's text never reaches PROJ, where it could name files.
 */
static char *code_of(const char *name)
{
    g_autoptr(GMatchInfo) found = match("(EPSG|ESRI)(?:\\.xml#|[:/][\\d.]*[:/]|[:/ ])(\\d{4,6})\\b"
                                        "(?:(?:\\+|.*EPSG(?:[:/][\\d.]*)?[:/])(\\d{4,6}))?",
                                        name);
    if (found) {
        g_autofree char *authority = g_match_info_fetch(found, 1), *plane = g_match_info_fetch(found, 2),
                        *height = g_match_info_fetch(found, 3);
        return g_strconcat(g_ascii_strcasecmp(authority, "ESRI") ? "EPSG:" : "ESRI:", plane,
                           height && *height ? "+" : NULL, height, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(national_names); i++) {
        g_autoptr(GMatchInfo) named = match(national_names[i].pattern, name);
        g_autofree char *zone = named ? g_match_info_fetch(named, 1) : NULL;
        if (named)
            return g_strdup_printf("EPSG:%d", national_names[i].code +
                                                  (zone ? (int)g_ascii_strtoll(zone, NULL, 10) : 0));
    }
    return NULL;
}

static char *definition_of(const char *name, bool is_typed)
{
    if (is_typed && text_matches("^\\s*\\d+(\\+\\d+)?\\s*$", name))
        return g_strdup_printf("EPSG:%s", name + strspn(name, " "));
    if (is_typed && strstr(name, "+proj="))
        return g_strconcat(name, " +type=crs", NULL);
    return is_typed && strchr(name, '[') ? g_strdup(name) : code_of(name);
}

/* Of the first axis. */
static double unit_of(PJ_CONTEXT *context, const PJ *crs, bool *points_north)
{
    g_autoptr(PJ) unbound =
        proj_get_type(crs) == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(context, crs) : NULL;
    g_autoptr(PJ) axes = proj_crs_get_coordinate_system(context, unbound ? unbound : crs);
    const char *direction = "";
    double unit = 0;
    if (axes)
        proj_cs_get_axis_info(context, axes, 0, NULL, NULL, &direction, &unit, NULL, NULL, NULL);
    *points_north = strcmp(direction, "north") == 0;
    return axes && proj_cs_get_type(context, axes) == PJ_CS_TYPE_ELLIPSOIDAL ? 0 : unit;
}

static bool describe(model_crs *system, const PJ *whole, bool *defined_north_first)
{
    PJ_CONTEXT *context = system->context;
    bool is_pair = proj_get_type(whole) == PJ_TYPE_COMPOUND_CRS, unused;
    g_autoptr(PJ) plane = is_pair ? proj_crs_get_sub_crs(context, whole, 0) : proj_clone(context, whole);
    g_autoptr(PJ) heights = is_pair ? proj_crs_get_sub_crs(context, whole, 1) : NULL;
    PJ_TYPE type = proj_get_type(plane);
    if (type == PJ_TYPE_GEOCENTRIC_CRS || type == PJ_TYPE_VERTICAL_CRS || type == PJ_TYPE_ENGINEERING_CRS)
        return false;
    system->unit_m = unit_of(context, plane, defined_north_first);
    system->height_unit_m = heights ? unit_of(context, heights, &unused) : system->unit_m;
    system->title = g_strdup(proj_get_name(plane));
    system->is_utm = strstr(system->title, "UTM zone") && !strstr(system->title, "zE");
    lat_lon *area = system->area;
    proj_get_area_of_use(context, plane, &area[0].lon, &area[0].lat, &area[1].lon, &area[1].lat, NULL);
    g_autoptr(PJ) earth = proj_create(context, "EPSG:4326");
    g_autoptr(PJ) way = proj_create_crs_to_crs_from_pj(context, plane, earth, NULL, NULL);
    system->to_lon_lat = way ? proj_normalize_for_visualization(context, way) : NULL;
    return system->to_lon_lat != NULL;
}

model_crs *crs_new(const char *name, crs_source source, axis_order order, error *err)
{
    g_autoptr(model_crs) system = g_new(model_crs, 1);
    *system = (model_crs){.context = proj_context_create(), .area = {{-90, -180}, {90, 180}}};
    proj_log_level(system->context, PJ_LOG_NONE);
    proj_context_set_enable_network(system->context, false);
    g_autofree char *definition = definition_of(name, source == CRS_TYPED);
    g_autoptr(PJ) whole = definition ? proj_create(system->context, definition) : NULL;
    bool defined_north_first = false;
    if (!whole || !proj_is_crs(whole) || !describe(system, whole, &defined_north_first)) {
        error_set(err, "\"%.200s\" is not a known coordinate system of maps", name);
        return NULL;
    }
    /* Only the long spellings promise the defined order, and Berlin's own grid never keeps that promise. */
    bool promises = source == CRS_OF_GML && text_matches("^\\s*(urn:(x-)?ogc|https?://[^#]*$)", name) &&
                    text_matches("EPSG", name) && !g_str_has_prefix(definition, "EPSG:3068");
    system->order_is_given = order != AXES_AS_STATED;
    system->north_first =
        system->order_is_given ? order == AXES_NORTH_FIRST : promises && defined_north_first;
    return g_steal_pointer(&system);
}

void crs_free(model_crs *system)
{
    if (!system)
        return;
    proj_destroy(system->to_lon_lat);
    proj_context_destroy(system->context);
    g_free(system->title);
    g_free(system);
}

double crs_height_unit_m(const model_crs *system)
{
    return system->height_unit_m > 0 ? system->height_unit_m : 1;
}

static bool to_place(const model_crs *system, bool north_first, vec3 point, lat_lon *out)
{
    double east = north_first ? point.y : point.x, north = north_first ? point.x : point.y;
    /* German surveyors put the zone's number before the easting. */
    if (system->is_utm && east > 1e7 && east < 61e6)
        east = fmod(east, 1e6);
    PJ_XY result = proj_trans(system->to_lon_lat, PJ_FWD, proj_coord(east, north, 0, HUGE_VAL)).xy;
    *out = (lat_lon){result.y, result.x};
    return fabs(out->lat) <= 90 && fabs(out->lon) <= 180;
}

/* How many degrees the point lies outside the system's area. */
static double miss(const model_crs *system, bool north_first, vec3 point, lat_lon *place)
{
    if (!to_place(system, north_first, point, place))
        return INFINITY;
    const lat_lon *area = system->area;
    double span = area[1].lon - area[0].lon + (area[1].lon < area[0].lon ? 360 : 0);
    double sideways = fabs(remainder(place->lon - area[0].lon - span / 2, 360)) - span / 2;
    return fmax(fmax(area[0].lat - place->lat, place->lat - area[1].lat), fmax(sideways, 0));
}

static void settle_order(model_crs *system, reading *session, vec3 point)
{
    /* Countries stretch one zone over all their land. */
    const double edge = 0.1, stretch = 3;
    lat_lon place, other;
    double as_stated = miss(system, system->north_first, point, &place),
           swapped = miss(system, !system->north_first, point, &other);
    if (!system->order_is_given &&
        ((as_stated > edge && swapped <= edge) || (as_stated > stretch && swapped <= stretch)))
        system->north_first = !system->north_first;
    else if (isinf(as_stated))
        return;
    else if (as_stated > stretch)
        reading_warn(session, "it lands at %.6f,%.6f, where %s is not used; check --crs", place.lat,
                     place.lon, system->title);
    system->is_settled = true;
}

static vec3 metres_between(lat_lon from, lat_lon to)
{
    const double equator_m = 6378137, eccentricity2 = 0.00669437999014;
    double lat = proj_torad(from.lat), bend = 1 - eccentricity2 * sin(lat) * sin(lat);
    double across = equator_m / sqrt(bend), along = across * (1 - eccentricity2) / bend;
    return (vec3){proj_torad(remainder(to.lon - from.lon, 360)) * across * cos(lat),
                  proj_torad(to.lat - from.lat) * along, 0};
}

bool crs_locate(model_crs *system, reading *session, vec3 point, lat_lon *place, transform *to_metres,
                error *err)
{
    if (!system->is_settled)
        settle_order(system, session, point);
    double step = system->unit_m > 0 ? 1 / system->unit_m : 1e-5;
    lat_lon along_x, along_y;
    if (!to_place(system, system->north_first, point, place) ||
        !to_place(system, system->north_first, (vec3){point.x + step, point.y, 0}, &along_x) ||
        !to_place(system, system->north_first, (vec3){point.x, point.y + step, 0}, &along_y))
        return error_set(err, "%.10g, %.10g is no place on Earth in %s; check --crs", point.x, point.y,
                         system->title);
    vec3 x = metres_between(*place, along_x), y = metres_between(*place, along_y);
    *to_metres = (transform){{{x.x / step, y.x / step, 0, 0}, {x.y / step, y.y / step, 0, 0}, {0, 0, 1, 0}}};
    return true;
}
