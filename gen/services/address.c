/* Where a service keeps the tile or file for a place. */
#include <math.h>

#include "core/text.h"
#include "gen/geo/sphere.h"
#include "gen/services/service.h"

bool service_is_drawn(const service *from)
{
    return from->kind == KIND_ARCGIS || from->kind == KIND_WMS;
}

bool service_may_lack_files(const service *from)
{
    return !service_is_drawn(from) && from->cut != CUT_NOT;
}

bool service_covers(const service *from, degree_box area)
{
    for (guint i = 0; i < from->covers->len; i++) {
        degree_box box = g_array_index(from->covers, degree_box, i);
        for (int turn = -360; turn <= 360; turn += 360) {
            if (area.south < box.north && area.north > box.south && area.west + turn < box.east &&
                area.east + turn > box.west)
                return true;
        }
    }
    return from->covers->len == 0;
}

static degree_box area_of(const service *from, file_name name)
{
    double side = from->cut == CUT_DEGREES ? from->row.file_degrees : ldexp(360, -name.zoom);
    double west = name.x * side - 180;
    if (from->cut == CUT_DEGREES)
        return (degree_box){90 - (name.y + 1) * side, west, 90 - name.y * side, west + side};
    return (degree_box){mercator_latitude(ldexp(name.y + 1, -name.zoom)), west,
                        mercator_latitude(ldexp(name.y, -name.zoom)), west + side};
}

bool service_has_file(const service *from, file_name *name)
{
    if (from->cut == CUT_NOT)
        return true;
    int32_t across = from->cut == CUT_DEGREES ? 360 / from->row.file_degrees : 1 << name->zoom;
    name->x = (name->x % across + across) % across;
    return name->y >= 0 && name->y < (from->cut == CUT_DEGREES ? across / 2 : across) &&
           service_covers(from, area_of(from, *name));
}

static void fill_in(GString *url, const char *mark, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void fill_in(GString *url, const char *mark, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_string_replace(url, mark, text, 0);
}

static void fill_in_tile(GString *url, const service *from, file_name name)
{
    char quadkey[32] = "";
    for (int bit = name.zoom - 1, i = 0; bit >= 0; bit--)
        quadkey[i++] = (char)('0' + (name.x >> bit & 1) + 2 * (name.y >> bit & 1));
    double side = ldexp(2 * HALF_EQUATOR_M, -name.zoom);
    g_string_replace(url, "{TileMatrix}", "{z}", 0);
    g_string_replace(url, "{TileCol}", "{x}", 0);
    g_string_replace(url, "{TileRow}", "{y}", 0);
    fill_in(url, "{z}", "%d", name.zoom);
    fill_in(url, "{x}", "%d", name.x);
    fill_in(url, "{y}", "%d", name.y);
    fill_in(url, "{-y}", "%d", (1 << name.zoom) - 1 - name.y);
    fill_in(url, "{quadkey}", "%s", quadkey);
    fill_in(url, "{size}", "%d", from->row.tile_size);
    fill_in(url, "{bbox}", "%.6f,%.6f,%.6f,%.6f", name.x * side - HALF_EQUATOR_M,
            HALF_EQUATOR_M - (name.y + 1) * side, (name.x + 1) * side - HALF_EQUATOR_M,
            HALF_EQUATOR_M - name.y * side);
}

static void add_fields(GString *url, const char *fields)
{
    if (!strchr("?&", url->str[url->len - 1]))
        g_string_append_c(url, strchr(url->str, '?') ? '&' : '?');
    g_string_append(url, fields);
}

static char *pattern_of(const service *from, const char *address, const char *query)
{
    GString *url = g_string_new(address);
    if (from->kind == KIND_ARCGIS) {
        g_string_append(url, g_str_has_suffix(address, "/") ? "exportImage" : "/exportImage");
        add_fields(url, "bbox={bbox}&bboxSR=3857&imageSR=3857&size={size},{size}&f=image");
    } else if (from->kind == KIND_WMS) {
        add_fields(url, "service=WMS&version=1.1.1&request=GetMap&srs=EPSG:3857&bbox={bbox}&width={size}"
                        "&height={size}");
    }
    if (query)
        add_fields(url, query);
    if (from->kind == KIND_WMS && !text_matches("[?&]styles=", url->str))
        add_fields(url, "styles=");
    g_string_replace(url, " ", "%20", 0);
    return g_string_free(url, FALSE);
}

char *service_url(const service *from, file_name name, bool for_infrared)
{
    g_auto(GStrv) addresses = g_strsplit(from->row.url, " ", -1);
    GString *url = g_string_new(NULL);
    for (char **address = addresses; *address; address++) {
        if (!**address)
            continue;
        g_autofree char *pattern =
            pattern_of(from, *address, for_infrared ? from->row.infrared_query : from->row.query);
        g_string_append_printf(url, "%s%s", url->len ? " " : "", pattern);
    }
    if (from->cut == CUT_MERCATOR)
        fill_in_tile(url, from, name);
    if (from->cut == CUT_DEGREES) {
        degree_box area = area_of(from, name);
        fill_in(url, "{lat}", "%c%02.0f", area.south < 0 ? 'S' : 'N', fabs(area.south));
        fill_in(url, "{lon}", "%c%03.0f", area.west < 0 ? 'W' : 'E', fabs(area.west));
    }
    return g_string_free(url, FALSE);
}
