/* Joins the built-in rows and the settings', and checks them. */
#include <math.h>

#include "config/values.h"
#include "core/text.h"
#include "gen/services/built_in.h"
#include "gen/sources/crs.h"

enum { LARGEST_TILE = 2048, MOST_PIXELS_ROUND = 1 << 29 };

#define USUAL_BYTES_PER_PIXEL 2

static void service_free(void *value)
{
    service *from = value;
    g_array_unref(from->covers);
    g_free(from->classes);
    g_free(from->label);
    g_free(from);
}

static void amend(service_setting *row, const service_setting *given)
{
#define TAKE(field) (row->field = given->field ? given->field : row->field)
    TAKE(title), TAKE(kind), TAKE(url), TAKE(query), TAKE(infrared_query), TAKE(covers), TAKE(crs);
    TAKE(encoding), TAKE(legend), TAKE(nodata), TAKE(depths), TAKE(zoom), TAKE(base_zoom), TAKE(tile_size);
    TAKE(file_degrees), TAKE(resolution), TAKE(base_resolution), TAKE(coarsest), TAKE(white), TAKE(date);
    TAKE(credit), TAKE(priority), TAKE(line);
    row->role = given->role != ROLE_UNSET ? given->role : row->role;
    row->enabled = given->enabled;
}

static service *row_named(GPtrArray *table, const char *name)
{
    for (guint i = 0; i < table->len; i++) {
        if (g_ascii_strcasecmp(((service *)table->pdata[i])->row.name, name) == 0)
            return table->pdata[i];
    }
    service *added = g_new0(service, 1);
    added->row = (service_setting){.name = (char *)name, .role = ROLE_UNSET};
    added->traits.bytes_per_pixel = USUAL_BYTES_PER_PIXEL;
    added->covers = g_array_new(FALSE, FALSE, sizeof(degree_box));
    g_ptr_array_add(table, added);
    return added;
}

static bool read_covers(service *from, error *err)
{
    g_auto(GStrv) boxes = g_strsplit(from->row.covers ? from->row.covers : "", ";", -1);
    for (char **text = boxes; *text; text++) {
        lat_lon at[2];
        if (!*g_strstrip(*text))
            continue;
        if (!lat_lon_parse_box(*text, at, err))
            return error_prefix(err, "covers");
        degree_box box = {fmin(at[0].lat, at[1].lat), fmin(at[0].lon, at[1].lon), fmax(at[0].lat, at[1].lat),
                          fmax(at[0].lon, at[1].lon)};
        g_array_append_val(from->covers, box);
    }
    return true;
}

static bool read_meaning(service *from, const char *folder, error *err)
{
    service_setting *row = &from->row;
    int packing = -1;
    double nodata = NAN;
    if (row->encoding &&
        !value_choice(row->encoding, (const char *const[]){"terrarium", "mapbox", NULL}, &packing, err))
        return error_prefix(err, "encoding");
    if (row->nodata && !value_number(row->nodata, -FLT_MAX, FLT_MAX, &nodata, err))
        return error_prefix(err, "nodata");
    from->encoding = (raster_encoding)(ENCODING_TERRARIUM + packing);
    from->nodata = (float)nodata;
    if (row->role == ROLE_BATHYMETRY && row->depths == DEPTHS_AUTO)
        row->depths = DEPTHS_NEGATIVE;
    if (row->role != ROLE_LANDCOVER)
        return true;
    from->classes = g_new0(legend, 1);
    return row->legend ? legend_read(from->classes, row->legend, folder, err)
                       : error_set(err, "land cover needs a legend");
}

static bool lay_mercator_grid(service *from, error *err)
{
    service_setting *row = &from->row;
    bool is_drawn = service_is_drawn(from);
    if (!is_drawn && !text_matches("\\{(x|TileCol|quadkey)\\}", row->url))
        return error_set(err, "its url needs {z}, {x} and {y}, or {quadkey}");
    if (text_matches("\\{(?!(z|x|-?y|quadkey|size|bbox|Tile(Matrix|Col|Row))\\})\\w+\\}", row->url))
        return error_set(err, "its url has an unknown name in braces; a tile is {z}, {x} and {y}");
    if (from->kind == KIND_COG && !row->tile_size)
        return error_set(err, "it needs a tile_size: the pixels along one file");
    row->tile_size = row->tile_size ? row->tile_size : is_drawn ? 512 : 256;
    if (!row->zoom || row->base_zoom > row->zoom)
        return error_set(err, "it needs a zoom, such as 16 for about a metre, and no base_zoom beyond that");
    if ((from->kind != KIND_COG && row->tile_size > LARGEST_TILE) ||
        ldexp(row->tile_size, row->zoom) > MOST_PIXELS_ROUND)
        return error_set(err, "its tile_size is too large");
    if (from->kind == KIND_COG && row->base_zoom)
        return error_set(err, "base_zoom is not for GeoTIFFs");
    from->left = -HALF_EQUATOR_M;
    from->top = HALF_EQUATOR_M;
    from->pixel = ldexp(2 * HALF_EQUATOR_M / row->tile_size, -row->zoom);
    return true;
}

static bool lay_grid(service *from, error *err)
{
    const service_setting *row = &from->row;
    from->cut = from->kind != KIND_COG || text_matches("\\{(x|quadkey)\\}", row->url) ? CUT_MERCATOR
                : strstr(row->url, "{lat}")                                           ? CUT_DEGREES
                                                                                      : CUT_NOT;
    if (from->cut == CUT_MERCATOR)
        return lay_mercator_grid(from, err);
    if (from->cut == CUT_DEGREES) {
        if (!row->tile_size || !row->file_degrees || 90 % row->file_degrees != 0)
            return error_set(err, "it needs a tile_size, and file_degrees that divide 90");
        from->pixel = (double)row->file_degrees / row->tile_size;
        double shift = from->traits.has_centres_on_edges ? from->pixel / 2 : 0;
        from->left = -180 - shift;
        from->top = 90 + shift;
        return true;
    }
    bool is_given = row->crs && text_matches("^EPSG:\\d{1,6}$", row->crs) && row->resolution >= 0.05;
    g_auto(OGRSpatialReferenceH) crs = is_given ? gdal_crs(row->crs) : NULL;
    if (!crs)
        return error_set(err, "a single GeoTIFF needs its crs, such as EPSG:2056, and its resolution");
    from->pixel =
        row->resolution / (OSRIsGeographic(crs) ? HALF_EQUATOR_M / 180 : OSRGetLinearUnits(crs, NULL));
    return true;
}

static bool complete(service *from, const char *folder, error *err)
{
    static const char *const kinds[] = {"xyz", "wmts", "wms", "arcgis", "cog", NULL};
    static const char *const contents[ROLE_COUNT] = {"heights", "land cover", "imagery", "depths",
                                                     "tree heights"};
    service_setting *row = &from->row;
    if (!text_matches("^[a-z0-9][a-z0-9_.-]*$", row->name))
        return error_set(err, "a name has only letters, digits, dots and hyphens");
    if (row->role > ROLE_CANOPY || !row->kind || !row->url)
        return error_set(err, "no built-in service has this name, so it needs a kind, a url and a role other "
                              "than osm");
    if (!text_matches("^(https?://\\S+ *)+$", row->url))
        return error_set(err, "its url must start with https:// or http://");
    int kind;
    if (!value_choice(row->kind, kinds, &kind, err))
        return error_prefix(err, "kind");
    from->kind = (service_kind)kind;
    row->title = row->title ? row->title : row->name;
    from->label = g_strdup_printf("%s from %s", contents[row->role], row->title);
    return read_covers(from, err) && read_meaning(from, folder, err) && lay_grid(from, err);
}

GPtrArray *service_table(const settings *config, const char *folder, error *err)
{
    g_autoptr(GPtrArray) table = g_ptr_array_new_with_free_func(service_free);
    for (const built_in_service *known = built_in_services; known->row.name; known++) {
        service *added = row_named(table, known->row.name);
        added->row = known->row;
        added->row.enabled = true;
        added->traits = known->traits;
    }
    for (size_t i = 0; i < config->service_count; i++)
        amend(&row_named(table, config->services[i].name)->row, &config->services[i]);

    for (guint i = 0; i < table->len;) {
        service *next = table->pdata[i];
        next->supplier = SUPPLIER_FIRST_RASTER + (int)i;
        if (!next->row.enabled && next->row.url) {
            g_ptr_array_remove_index(table, i);
        } else if (next->supplier < SUPPLIER_COUNT ? complete(next, folder, err)
                                                   : error_set(err, "there can be only %u services", i)) {
            i++;
        } else {
            error_prefix(err, "terrablock.conf:%d: service %s", next->row.line, next->row.name);
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}
