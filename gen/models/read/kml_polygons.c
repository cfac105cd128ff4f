/* Buildings drawn in KML itself: polygons at a height, with walls down to the ground where extruded. */
#include "gen/models/model_limits.h"
#include "gen/models/read/kml.h"

typedef struct {
    reading *session;
    source_model *model;
    bool placed;
    GArray *corners, *ring_sizes;
    error *err;
} polygon_reader;

/* A StyleMap is followed to its first pair, which is the normal look. */
static const xmlNode *find_style(const source_file *file, const xmlNode *placemark)
{
    const xmlNode *holder = placemark;
    for (int step = 0; step < 2 && !xml_child(xml_child(holder, "Style"), "PolyStyle"); step++) {
        g_autofree char *url = xml_text(xml_child(holder, "styleUrl"));
        const xmlNode *target = xml_resolve(file->ids, url);
        if (xml_is(target, "Style"))
            return target;
        holder = xml_child(target, "Pair");
    }
    return xml_child(holder, "Style");
}

/* Maps draw buildings half transparent so that the ground shows; that does not make them glass. */
static material read_material(const source_file *file, const xmlNode *placemark)
{
    material look = plain_material;
    g_autofree char *text = xml_text(xml_child(xml_child(find_style(file, placemark), "PolyStyle"), "color"));
    guint64 abgr;
    if (text && g_ascii_string_to_unsigned(text + (text[0] == '#'), 16, 0, G_MAXUINT32, &abgr, NULL))
        look = (material){.colour = {abgr & 0xff, abgr >> 8 & 0xff, abgr >> 16 & 0xff}, .opacity = 1};
    return look;
}

/* One "lon,lat[,altitude]". Returns where the next starts, or NULL. */
static const char *parse_tuple(const char *at, double values[3])
{
    for (int count = 1; count <= 3; count++) {
        char *end;
        values[count - 1] = g_ascii_strtod(at, &end);
        if (end == at || !isfinite(values[count - 1]))
            return NULL;
        at = end + strspn(end, " \t\r\n");
        if (*at != ',')
            return count >= 2 ? at : NULL;
        at++;
    }
    return at + strspn(at, " \t\r\n");
}

static bool add_corner(polygon_reader *in, const double values[3])
{
    lat_lon place = {values[1], values[0]};
    if (!kml_check_position(place, in->err))
        return false;
    if (!in->placed)
        in->model->place.position = place;
    in->placed = true;
    vertex corner = {.u = NAN, .v = NAN};
    if (!reading_offset(in->session, in->model->place.position, place, &corner.at, in->err))
        return false;
    corner.at.z = values[2];
    g_array_append_val(in->corners, corner);
    return in->corners->len <= LIMIT_POLYGON_CORNERS ||
           error_set(in->err, "a polygon has more than %d corners", LIMIT_POLYGON_CORNERS);
}

static bool read_ring(polygon_reader *in, const xmlNode *ring)
{
    const xmlNode *coordinates = xml_child(ring, "coordinates");
    g_autofree char *text = xml_text(coordinates);
    guint first = in->corners->len;
    for (const char *at = text; at && *at;) {
        double values[3] = {0};
        at = parse_tuple(at, values);
        if (!at)
            error_set(in->err, "expected longitude,latitude,altitude for each corner");
        if (!at || !add_corner(in, values))
            return xml_blame(coordinates, in->err);
    }
    size_t size = in->corners->len - first;
    const vertex *corners = &g_array_index(in->corners, vertex, first);
    if (size > 1 && vec3_length(vec3_sub(corners[0].at, corners[size - 1].at)) == 0)
        g_array_set_size(in->corners, first + (guint)--size);
    g_array_append_val(in->ring_sizes, size);
    return true;
}

static bool read_rings(polygon_reader *in, const xmlNode *polygon)
{
    g_array_set_size(in->corners, 0);
    g_array_set_size(in->ring_sizes, 0);
    if (!read_ring(in, xml_descendant(xml_child(polygon, "outerBoundaryIs"), "LinearRing")))
        return false;
    XML_EACH (boundary, polygon, "innerBoundaryIs") {
        XML_EACH (ring, boundary, "LinearRing") {
            if (!read_ring(in, ring))
                return false;
        }
    }
    return true;
}

static void add_walls(const polygon_reader *in, double foot)
{
    const vertex *ring = &g_array_index(in->corners, vertex, 0);
    for (guint r = 0; r < in->ring_sizes->len; r++) {
        size_t size = g_array_index(in->ring_sizes, size_t, r);
        for (size_t i = 0; i < size; i++) {
            vertex from = ring[i], to = ring[(i + 1) % size], below_from = from, below_to = to;
            below_from.at.z = below_to.at.z = foot;
            triangle halves[] = {{{from, to, below_to}, 0}, {{from, below_to, below_from}, 0}};
            g_array_append_vals(in->model->shape->triangles, halves, 2);
        }
        ring += size;
    }
}

static bool is_extruded(const xmlNode *polygon)
{
    g_autofree char *text = xml_text(xml_child(polygon, "extrude"));
    return text && (strcmp(text, "1") == 0 || g_ascii_strcasecmp(text, "true") == 0);
}

static bool add_polygon(polygon_reader *in, const xmlNode *polygon, kml_altitude altitude)
{
    if (!read_rings(in, polygon))
        return false;
    double lowest = INFINITY, highest = -INFINITY;
    for (guint i = 0; i < in->corners->len; i++) {
        lowest = MIN(lowest, g_array_index(in->corners, vertex, i).at.z);
        highest = MAX(highest, g_array_index(in->corners, vertex, i).at.z);
    }
    if (in->corners->len < 3 || (lowest == 0 && highest == 0))
        return true;
    placement *place = &in->model->place;
    if (is_extruded(polygon)) {
        add_walls(in, altitude == KML_ABSOLUTE ? INFINITY : 0);
        place->mode = altitude == KML_ABSOLUTE ? ALTITUDE_HANGING : place->mode;
    }
    return triangulate(&g_array_index(in->corners, vertex, 0), &g_array_index(in->ring_sizes, size_t, 0),
                       in->ring_sizes->len, 0, in->model->shape->triangles, in->err);
}

/* Under an absolute height the ground is not known yet. Walls whose feet were left at infinity end a storey
 * below the lowest roof, which makes a building of it, and are continued from there when it is seated. */
static void settle_feet(mesh *shape)
{
    const double storey_m = 4;
    triangle *facets = (void *)shape->triangles->data;
    double lowest = INFINITY;
    for (guint i = 0; i < 3 * shape->triangles->len; i++)
        lowest = MIN(lowest, facets[i / 3].corners[i % 3].at.z);
    for (guint i = 0; i < 3 * shape->triangles->len; i++) {
        vec3 *corner = &facets[i / 3].corners[i % 3].at;
        corner->z = isinf(corner->z) ? lowest - storey_m : corner->z;
    }
}

bool kml_polygons_read(const source_file *file, const xmlNode *placemark, const GPtrArray *polygons,
                       source_model *model, error *err)
{
    g_autoptr(GArray) corners = g_array_sized_new(false, false, sizeof(vertex), 1);
    g_autoptr(GArray) ring_sizes = g_array_new(false, false, sizeof(size_t));
    polygon_reader in = {file->session, model, false, corners, ring_sizes, err};
    mesh_add_material(model->shape, read_material(file, placemark));
    for (guint i = 0; i < polygons->len; i++) {
        kml_altitude altitude = kml_altitude_of(polygons->pdata[i]);
        if (altitude == KML_CLAMPED)
            continue;
        if (!in.placed)
            model->place =
                (placement){.mode = altitude == KML_ABSOLUTE ? ALTITUDE_ABSOLUTE : ALTITUDE_OVER_FOOTPRINT,
                            .scale = {1, 1, 1}};
        if (!add_polygon(&in, polygons->pdata[i], altitude))
            return false;
        if (model->shape->triangles->len > LIMIT_MODEL_TRIANGLES)
            return error_set(err, "it has more than %d triangles; simplify it", LIMIT_MODEL_TRIANGLES);
    }
    settle_feet(model->shape);
    return true;
}
