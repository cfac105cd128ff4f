#include "gen/osm/downloads/regions.h"

#include <math.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "core/order.h"
#include "gen/osm/read/extent.h"

enum { SIDE_POINTS = 5, LEAST_PARTS_OF_A_UNION = 3, LONGEST_NAME = 31 };

static fixed_box box_between(double south, double west, double north, double east)
{
    return fixed_box_around((lat_lon[]){{south, west}, {north, east}}, 2);
}

earth_area earth_area_of(const geo *frame, column_box area)
{
    lat_lon centre = geo_to_lat_lon(
        frame, (map_point){area.min.x + box_width(area) / 2.0, area.min.z + box_depth(area) / 2.0});
    double south = 90, north = -90, west = 0, east = 0;
    for (int row = 0; row < SIDE_POINTS; row++) {
        for (int column = 0; column < SIDE_POINTS; column++) {
            lat_lon at = geo_to_lat_lon(
                frame, (map_point){area.min.x + (double)box_width(area) * column / (SIDE_POINTS - 1),
                                   area.min.z + (double)box_depth(area) * row / (SIDE_POINTS - 1)});
            south = fmin(south, at.lat);
            north = fmax(north, at.lat);
            west = fmin(west, remainder(at.lon - centre.lon, 360));
            east = fmax(east, remainder(at.lon - centre.lon, 360));
        }
    }
    if (east - west > 180) /* around a pole */
        return (earth_area){
            {box_between(centre.lat < 0 ? -90 : south, -180, centre.lat < 0 ? north : 90, 180)}, 1};
    west = remainder(west + centre.lon, 360);
    east = remainder(east + centre.lon, 360);
    if (west <= east)
        return (earth_area){{box_between(south, west, north, east)}, 1};
    return (earth_area){{box_between(south, west, north, 180), box_between(south, -180, north, east)}, 2};
}

bool earth_area_touches(earth_area area, fixed_box box)
{
    return !fixed_box_is_empty(fixed_box_intersection(area.boxes[0], box)) ||
           !fixed_box_is_empty(fixed_box_intersection(area.boxes[area.count - 1], box));
}

static GEOSGeometry *shape_of_area(geos_context geos, earth_area area)
{
    g_autoptr(GPtrArray) boxes = g_ptr_array_new();
    for (int i = 0; i < area.count; i++) {
        lat_lon min = place_degrees(area.boxes[i].min), max = place_degrees(area.boxes[i].max);
        g_ptr_array_add(boxes, GEOSGeom_createRectangle_r(geos, min.lon, min.lat, max.lon, max.lat));
    }
    return geometry_collected(geos, boxes);
}

static const char *property_of(json_object *entry, const char *name)
{
    return json_get_text(json_object_object_get(entry, "properties"), name);
}

static const char *url_of(json_object *entry)
{
    return json_get_text(json_object_object_get(json_object_object_get(entry, "properties"), "urls"), "pbf");
}

static json_object *read_list(const char *path, error *err)
{
    g_autoptr(json_object) root = json_object_from_file(path);
    json_object *entries = json_object_object_get(root, "features");
    json_object *first = json_item(entries, 0);
    if (json_object_is_type(entries, json_type_array) &&
        (!first || (url_of(first) && json_object_object_get(first, "geometry"))))
        return json_object_get(entries);
    error_set(err, "this is not a list of extracts with their outlines and addresses");
    return NULL;
}

bool regions_check(const char *path, error *err)
{
    g_autoptr(json_object) entries = read_list(path, err);
    return entries != NULL;
}

typedef struct {
    json_object *entry;
    GEOSGeometry *shape;
    double area;
} outline;

static int smallest_first(const void *first, const void *second)
{
    const outline *a = first, *b = second;
    return a->area != b->area ? ORDER_OF(a->area, b->area) : strcmp(url_of(a->entry), url_of(b->entry));
}

static GArray *outlines_of(geos_context geos, json_object *entries)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(outline));
    GEOSGeoJSONReader *parser = GEOSGeoJSONReader_create_r(geos);
    for (size_t i = 0; i < json_object_array_length(entries); i++) {
        json_object *entry = json_object_array_get_idx(entries, i);
        const char *text =
            json_object_to_json_string_ext(json_object_object_get(entry, "geometry"), JSON_C_TO_STRING_PLAIN);
        GEOSGeometry *shape = url_of(entry) ? GEOSGeoJSONReader_readGeometry_r(geos, parser, text) : NULL;
        shape = geometry_mended(geos, shape, NULL);
        if (shape)
            g_array_append_vals(all, &(outline){entry, shape, geometry_area(geos, shape)}, 1);
    }
    GEOSGeoJSONReader_destroy_r(geos, parser);
    g_array_sort(all, smallest_first);
    return all;
}

/* A country that also comes in provinces, or a union such as the Alps, which is nobody's parent. Beyond its
 * parts it has only sea and foreign borderland, which are not worth gigabytes. */
static bool comes_in_parts(geos_context geos, const outline *all, guint index)
{
    const char *id = property_of(all[index].entry, "id");
    int parts = 0;
    double parts_area = 0;
    for (guint i = 0; i < index; i++) {
        if (id && g_strcmp0(property_of(all[i].entry, "parent"), id) == 0)
            return true;
        if (GEOSIntersects_r(geos, all[index].shape, all[i].shape) != 1)
            continue;
        GEOSGeometry *common = GEOSIntersection_r(geos, all[index].shape, all[i].shape);
        bool is_part = geometry_area(geos, common) > 0.9 * all[i].area;
        parts += is_part;
        parts_area += is_part * all[i].area;
        geometry_free(geos, common);
    }
    return parts >= LEAST_PARTS_OF_A_UNION && parts_area > all[index].area / 5;
}

/* The list has "us/new-york", "Brandenburg (mit Berlin)" and "Łódzkie<br />(Łódź Voivodeship)". */
static char *short_name(const char *listed)
{
    bool is_path = g_str_has_prefix(listed, "us/");
    const char *start = is_path ? listed + strlen("us/") : listed;
    g_autofree char *name = g_strstrip(g_strndup(start, strcspn(start, "<(")));
    for (size_t i = 0; is_path && name[i]; i++) {
        if (name[i] == '-')
            name[i] = ' ';
        else if (i == 0 || name[i - 1] == ' ')
            name[i] = g_ascii_toupper(name[i]);
    }
    g_autofree char *printable = text_printable(name);
    return g_utf8_substring(printable, 0, MIN(g_utf8_strlen(printable, -1), LONGEST_NAME));
}

static osm_region *region_new(geos_context geos, json_object *entry, GEOSGeometry *share,
                              const GEOSGeometry *origin)
{
    const char *name = property_of(entry, "name");
    osm_region *region = g_new(osm_region, 1);
    *region = (osm_region){short_name(name ? name : "the region"),
                           g_strndup(url_of(entry), strcspn(url_of(entry), " ")), share, 0};
    GEOSDistance_r(geos, share, origin, &region->distance);
    return region;
}

static int nearest_first(const void *first, const void *second)
{
    const osm_region *a = *(osm_region *const *)first, *b = *(osm_region *const *)second;
    return ORDER_OF(a->distance, b->distance);
}

GPtrArray *regions_choose(geos_context geos, const char *path, earth_area world, lat_lon origin, error *err)
{
    g_autoptr(json_object) entries = read_list(path, err);
    if (!entries)
        return NULL;
    g_autoptr(GArray) outlines = outlines_of(geos, entries);
    const outline *all = (const void *)outlines->data;
    GEOSGeometry *left = shape_of_area(geos, world),
                 *centre = GEOSGeom_createPointFromXY_r(geos, origin.lon, origin.lat);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; left && i < outlines->len; i++) {
        GEOSGeometry *share = GEOSIntersection_r(geos, all[i].shape, left);
        /* The origin is worth a country, but not a continent. */
        bool is_last_resort =
            property_of(all[i].entry, "parent") && share && GEOSIntersects_r(geos, share, centre) == 1;
        bool is_needed = geometry_area(geos, share) > 0 && (is_last_resort || !comes_in_parts(geos, all, i));
        if (is_needed) {
            g_ptr_array_add(chosen, region_new(geos, all[i].entry, share, centre));
            left = geometry_combined(geos, GEOSDifference_r, left, GEOSGeom_clone_r(geos, all[i].shape));
        } else {
            geometry_free(geos, share);
        }
    }
    for (guint i = 0; i < outlines->len; i++)
        geometry_free(geos, all[i].shape);
    geometry_free(geos, left);
    geometry_free(geos, centre);
    g_ptr_array_sort(chosen, nearest_first);
    return chosen;
}

void region_free(geos_context geos, osm_region *region)
{
    geometry_free(geos, region->share);
    g_free(region->name);
    g_free(region->url);
    g_free(region);
}

bool region_touches(geos_context geos, const osm_region *region, earth_area area)
{
    GEOSGeometry *shape = shape_of_area(geos, area);
    bool touches = GEOSIntersects_r(geos, region->share, shape) == 1;
    geometry_free(geos, shape);
    return touches;
}
