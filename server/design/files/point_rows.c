#include "server/design/files/point_rows.h"

#include <math.h>

#include "config/values.h"
#include "core/json_fields.h"

/* The first name is the one in messages. */
static const char *const column_names[COLUMN_COUNT][8] = {
    [COLUMN_LAT] = {"lat", "latitude", "lat_deg", "latitude_deg"},
    [COLUMN_LON] = {"lon", "longitude", "lng", "long", "lon_deg", "longitude_deg"},
    [COLUMN_X] = {"x", "easting"},
    [COLUMN_Y] = {"y", "northing"},
    [COLUMN_Z] = {"z"},
    [COLUMN_WKT] = {"wkt", "geometry"},
    [COLUMN_ELEVATION] = {"elevation_m", "elevation", "ele", "elev", "elev_m"},
    [COLUMN_HEIGHT] = {"height_m"},
    [COLUMN_RADIUS] = {"radius_m", "radius"},
    [COLUMN_SLOPE] = {"slope_deg", "slope", "slope_degrees"},
    [COLUMN_MODE] = {"mode"},
    [COLUMN_ID] = {"id"},
    [COLUMN_NAME] = {"name"},
    [COLUMN_DESIGN] = {"design"},
    [COLUMN_LINKS] = {"links", "link"},
    [COLUMN_PATH] = {"path"},
};

point_column point_column_named(const char *heading)
{
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *next = heading; *next; next++) {
        if (g_ascii_isalnum(*next) && word->len > 0 && !g_ascii_isalnum(next[-1]))
            g_string_append_c(word, '_');
        if (g_ascii_isalnum(*next))
            g_string_append_c(word, g_ascii_tolower(*next));
    }
    point_column column = 0;
    while (column < COLUMN_COUNT && !g_strv_contains(column_names[column], word->str))
        column++;
    return column;
}

/* Leaves `out` alone when the cell is empty. */
static bool read_cell(const point_row *row, point_column column, double *out, error *err)
{
    if (!row->cells[column])
        return true;
    g_autoptr(GString) text = g_string_new(row->cells[column]);
    const char *comma = strrchr(text->str, ','), *point = strrchr(text->str, '.');
    if (comma && point)
        g_string_replace(text, comma < point ? "," : ".", "", 0);
    if ((comma && point) || row->has_decimal_comma || column <= COLUMN_LON)
        g_string_replace(text, ",", ".", 0);
    static const char *const dropped[] = {"°", " ", "\u00a0", "\u202f", "'", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        g_string_replace(text, dropped[i], "", 0);
    bool is_length = column >= COLUMN_ELEVATION && column <= COLUMN_RADIUS;
    return (is_length ? value_metres : value_number)(text->str, -1e9, 1e9, out, err) ||
           error_prefix(err, "%s", column_names[column][0]);
}

/* One point of a row. */
typedef struct {
    bool is_in_blocks;
    double x, y, elevation_m; /* the last is NaN unless the position has one */
} vertex;

static bool set_position(const point_reader *points, json_object *order, vertex at, error *err)
{
    if (points->to_degrees && !OCTTransform(points->to_degrees, 1, &at.x, &at.y, NULL))
        return error_set(err, "its position has no place on Earth in that coordinate system");
    if (!at.is_in_blocks && !(fabs(at.x) <= 180 && fabs(at.y) <= 90))
        return error_set(err,
                         "%.10g, %.10g is no latitude and longitude; for another system, name it with --crs",
                         at.y, at.x);
    order_set_number(order, at.is_in_blocks ? "x" : "lon", at.x);
    order_set_number(order, at.is_in_blocks ? "z" : "lat", at.y);
    return true;
}

static bool set_measures(const point_reader *points, json_object *order, const point_row *row,
                         double elevation_m, error *err)
{
    double height_m = NAN, radius_m = points->options.radius_m, slope_deg = points->options.slope_deg;
    if (!read_cell(row, COLUMN_ELEVATION, &elevation_m, err) ||
        !read_cell(row, COLUMN_HEIGHT, &height_m, err) || !read_cell(row, COLUMN_RADIUS, &radius_m, err) ||
        !read_cell(row, COLUMN_SLOPE, &slope_deg, err))
        return false;
    if (isnan(elevation_m) && isnan(height_m))
        return error_set(err, "it has no elevation_m, and no height_m above the ground");
    if (isnan(radius_m) || isnan(slope_deg))
        return error_set(err, "it has no %s; %s gives one to all such points",
                         isnan(radius_m) ? "radius_m" : "slope_deg",
                         isnan(radius_m) ? "--plateau" : "--slope");
    if (!isfinite(elevation_m) && isnan(height_m))
        return error_set(err, "its elevation is not a number");
    bool is_relative = !isnan(height_m) && !row->cells[COLUMN_ELEVATION];
    order_set_number(order, is_relative ? "height_m" : "elevation_m", is_relative ? height_m : elevation_m);
    order_set_number(order, "radius_m", radius_m);
    order_set_number(order, "slope_deg", slope_deg);
    return true;
}

/* A spreadsheet may have made "3.0" or "3,00" of "3". The caller frees it. */
static char *key_of(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    bool is_whole = digits > 0 && id[digits] && strchr(".,", id[digits]) &&
                    !id[digits + 1 + strspn(id + digits + 1, "0")];
    return is_whole ? g_strndup(id, digits) : g_strdup(id);
}

/* Ids count within a design, and a message shows the key. */
static char *scoped(const point_row *row, const char *id)
{
    g_autofree char *key = key_of(id);
    const char *design = row->cells[COLUMN_DESIGN];
    return design ? g_strdup_printf("%s of %s", key, design) : g_steal_pointer(&key);
}

static void add_link(point_reader *points, const point_row *row, const char *from, const char *to)
{
    json_object *order = order_append(points->links, "link");
    json_add_text(order, "origin", row->origin);
    json_add_text(order, "from", from);
    json_add_text(order, "to", to);
}

/* Returns its key, which lasts as long as the orders. */
static const char *add_point(point_reader *points, const point_row *row, vertex at, const char *id,
                             error *err)
{
    char design[DESIGN_NAME_SIZE];
    const char *named = points->options.design ? NULL : row->cells[COLUMN_DESIGN];
    if (!design_name_of(named ? named : points->usual_design, design, err))
        return NULL;
    if (++points->count > DESIGN_MOST_POINTS) {
        error_set(err, "a world holds at most %d points", DESIGN_MOST_POINTS);
        return NULL;
    }
    g_hash_table_add(points->designs, g_strdup(design));
    json_object *order = order_append(points->orders, "add");
    g_autofree char *key = id ? scoped(row, id) : g_strdup_printf("\t%d", points->count);
    json_add_text(order, "origin", row->origin);
    json_add_text(order, "design", design);
    json_add_text(order, "key", key);
    const char *name = row->cells[COLUMN_NAME];
    json_add_text(order, "name", name && *name == '\'' ? name + 1 : name);
    json_add_text(order, "mode", row->cells[COLUMN_MODE]);
    return set_position(points, order, at, err) && set_measures(points, order, row, at.elevation_m, err)
               ? json_get_text(order, "key")
               : NULL;
}

static bool add_lone_point(point_reader *points, const point_row *row, vertex at, error *err)
{
    const char *key = add_point(points, row, at, row->cells[COLUMN_ID], err);
    if (!key)
        return false;
    g_autofree char *listed = row->cells[COLUMN_LINKS] ? key_of(row->cells[COLUMN_LINKS]) : g_strdup("");
    g_auto(GStrv) others = g_strsplit_set(listed, " ,;|", -1);
    for (char **other = others; *other; other++) {
        g_autofree char *to = scoped(row, *other);
        if (**other)
            add_link(points, row, key, to);
    }
    if (!row->cells[COLUMN_PATH])
        return true;
    char *path = scoped(row, row->cells[COLUMN_PATH]);
    const char *before = g_hash_table_lookup(points->path_ends, path);
    if (before)
        add_link(points, row, before, key);
    g_hash_table_insert(points->path_ends, path, (char *)key);
    return true;
}

static vertex vertex_of(OGRGeometryH shape, int index)
{
    return (vertex){false, OGR_G_GetX(shape, index), OGR_G_GetY(shape, index),
                    OGR_G_Is3D(shape) ? OGR_G_GetZ(shape, index) : NAN};
}

/* A double click in a GIS leaves the same vertex twice. */
static GArray *distinct_vertices(OGRGeometryH line)
{
    GArray *vertices = g_array_new(FALSE, FALSE, sizeof(vertex));
    vertex last = {.x = NAN};
    for (int i = 0; i < OGR_G_GetPointCount(line); i++) {
        vertex next = vertex_of(line, i);
        if (next.x != last.x || next.y != last.y || fabs(next.elevation_m - last.elevation_m) > 0)
            g_array_append_val(vertices, next);
        last = next;
    }
    return vertices;
}

/* An area is cut into triangles from side to side, so that no point gets many links. */
static bool add_line(point_reader *points, const point_row *row, OGRGeometryH line, bool is_area, error *err)
{
    g_autoptr(GArray) vertices = distinct_vertices(line);
    const vertex *at = (const void *)vertices->data;
    int count = (int)vertices->len;
    bool is_closed = count > 3 && at[0].x == at[count - 1].x && at[0].y == at[count - 1].y;
    count -= is_closed;
    g_autofree const char **keys = g_new0(const char *, count);
    for (int i = 0; i < count; i++) {
        if (!(keys[i] = add_point(points, row, at[i], NULL, err)))
            return false;
        if (i > 0)
            add_link(points, row, keys[i - 1], keys[i]);
    }
    if (is_closed || (is_area && count > 2))
        add_link(points, row, keys[count - 1], keys[0]);
    for (int low = 1, high = count - 1, turn = 0; is_area && high - low > 1; turn++) {
        add_link(points, row, keys[low], keys[high]);
        low += turn % 2;
        high -= !(turn % 2);
    }
    return true;
}

static bool is_convex(OGRGeometryH area)
{
    OGRGeometryH hull = OGR_G_ConvexHull(area);
    bool is_whole = hull && OGR_G_GetGeometryCount(area) == 1 && OGR_G_Area(hull) <= OGR_G_Area(area) * 1.001;
    OGR_G_DestroyGeometry(hull);
    return is_whole;
}

static bool add_geometry(point_reader *points, const point_row *row, OGRGeometryH shape, error *err)
{
    if (OGR_G_IsEmpty(shape))
        return error_set(err, "it has no position");
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(shape));
    if (type == wkbPoint)
        return add_lone_point(points, row, vertex_of(shape, 0), err);
    if (type == wkbLineString)
        return add_line(points, row, shape, false, err);
    if (type == wkbPolygon || type == wkbTriangle) {
        OGRGeometryH ring = OGR_G_GetGeometryRef(shape, 0);
        return OGR_G_GetPointCount(ring) <= 4 || is_convex(shape)
                   ? add_line(points, row, ring, true, err)
                   : error_set(err, "a platform must have no dent and no hole: split it up");
    }
    point_row part = *row;
    int count = OGR_G_GetGeometryCount(shape);
    part.cells[COLUMN_ID] = count > 1 ? NULL : row->cells[COLUMN_ID];
    for (int i = 0; i < count; i++) {
        if (!add_geometry(points, &part, OGR_G_GetGeometryRef(shape, i), err))
            return false;
    }
    return count > 0 || error_set(err, "it is neither a point, a line nor a polygon");
}

static bool add_row(point_reader *points, const point_row *row, error *err)
{
    if (row->geometry)
        return add_geometry(points, row, row->geometry, err);
    const char *const *cells = row->cells;
    bool has_degrees = cells[COLUMN_LAT] || cells[COLUMN_LON];
    if (!has_degrees && cells[COLUMN_WKT]) {
        OGRGeometryH shape = NULL;
        bool ok = OGR_G_CreateFromWkt(&(char *){(char *)cells[COLUMN_WKT]}, NULL, &shape) == OGRERR_NONE
                      ? add_geometry(points, row, shape, err)
                      : error_set(err, "its WKT cannot be read");
        OGR_G_DestroyGeometry(shape);
        return ok;
    }
    vertex at = {!has_degrees && !cells[COLUMN_Y] && !points->options.crs, NAN, NAN, NAN};
    if (!read_cell(row, has_degrees ? COLUMN_LON : COLUMN_X, &at.x, err) ||
        !read_cell(row,
                   has_degrees       ? COLUMN_LAT
                   : at.is_in_blocks ? COLUMN_Z
                                     : COLUMN_Y,
                   &at.y, err) ||
        (!at.is_in_blocks && !read_cell(row, COLUMN_Z, &at.elevation_m, err)))
        return false;
    return isnan(at.x + at.y) ? error_set(err, "it has no position") : add_lone_point(points, row, at, err);
}

bool point_reader_add(point_reader *points, const point_row *row, error *err)
{
    return add_row(points, row, err) || error_prefix(err, "%s", row->origin);
}
