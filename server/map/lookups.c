/* Finding a place, and telling what stands at one. */
#include <math.h>

#include "gen/field/outline.h"
#include "gen/search.h"
#include "server/commands/places.h"
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"

enum { LONGEST_QUERY = 512, MOST_RESULTS = 10 };

static void add_position(json_object *out, const generator *gen, column_pos at)
{
    json_add_int(out, "x", at.x);
    json_add_int(out, "z", at.z);
    lat_lon place = json_add_lat_lon(out, generator_geo(gen), column_centre(at));
    /* Six decimals are a tenth of a metre. */
    int decimals = geo_metres(generator_geo(gen), 1) < 0.25 ? 7 : 6;
    g_autofree char *command = g_strdup_printf("/goto %.*f,%.*f", decimals, place.lat, decimals, place.lon);
    json_add_text(out, "goto", command);
}

static void add_result(json_object *results, const generator *gen, const char *name, const char *kind,
                       column_pos at)
{
    json_object *entry = json_append_object(results);
    json_add_text(entry, "name", name);
    json_add_text(entry, "kind", kind);
    add_position(entry, gen, at);
}

static bool read_coordinate(const char *text, int32_t *out)
{
    char *end = NULL;
    double value = text ? floor(g_ascii_strtod(text, &end)) : NAN;
    if (!(fabs(value) < INT32_MAX) || end == text || *end)
        return false;
    *out = (int32_t)value;
    return true;
}

static bool add_matches(json_object *results, const request *req, error *err)
{
    generator *gen = world_generator(req->map->place);
    column_pos near;
    if (!read_coordinate(request_query(req, "x"), &near.x) ||
        !read_coordinate(request_query(req, "z"), &near.z))
        near = (column_pos){0, 0};
    g_autoptr(GArray) matches =
        generator_search(gen, request_query(req, "q"), column_centre(near), MOST_RESULTS, err);
    for (guint i = 0; matches && i < matches->len; i++) {
        const osm_match *match = &g_array_index(matches, osm_match, i);
        add_result(results, gen, match->name, match->kind, column_of_point(match->point));
    }
    return matches != NULL;
}

static void search(request *req)
{
    generator *gen = world_generator(req->map->place);
    const char *text = request_query(req, "q");
    g_autoptr(json_object) out = json_object_new_object();
    json_object *results = json_add_array(out, "results");
    lat_lon place;
    column_pos at;
    error err;
    if (lat_lon_parse(text, &place, &err) && place_column(gen, place, &at, &err)) {
        g_autofree char *name = g_strdup_printf("%.6f,%.6f", place.lat, place.lon);
        add_result(results, gen, name, "position", at);
    } else if (!add_matches(results, req, &err)) {
        answer_failure(req, &err);
        return;
    }
    answer_json(req, MHD_HTTP_OK, g_steal_pointer(&out));
}

static bool is_usable(const char *text)
{
    return text && strlen(text) <= LONGEST_QUERY && g_utf8_validate(text, -1, NULL);
}

void route_search(request *req)
{
    if (is_usable(request_query(req, "q")))
        pass_to_workers(req, search, PRIORITY_MAP_QUICK);
    else
        answer_error(req, MHD_HTTP_BAD_REQUEST, "q must be text of at most %d bytes", LONGEST_QUERY);
}

static void add_mapped(json_object *out, const column_report *report)
{
    const mapped_thing *thing = &report->on_top;
    const char *name = *report->model && !report->is_name_inherited ? report->model : thing->name;
    g_autofree char *id = osm_id_text(thing->id);
    json_add_text(out, "name", *name ? name : NULL);
    json_add_text(out, "osm", id);
}

static void describe_point(request *req)
{
    column_pos at = *(column_pos *)req->notes;
    generator *gen = world_generator(req->map->place);
    column_report report;
    error err;
    g_autoptr(chunk) blocks = generator_describe(gen, at, &report, &err)
                                  ? world_chunk_unlit(req->map->place, chunk_of_column(at), &err)
                                  : NULL;
    if (!blocks) {
        answer_failure(req, &err);
        return;
    }
    int top_y = chunk_top(blocks, at.x & 15, at.z & 15);
    json_object *out = json_object_new_object();
    add_position(out, gen, at);
    json_add_number(out, "elevation_m", report.elevation_m, 2);
    json_add_int(out, "ground_y", report.ground_y);
    json_add_int(out, "top_y", top_y);
    json_add_text(out, "top_block", block_name(chunk_get(blocks, at.x & 15, top_y, at.z & 15)));
    json_add_int(out, "water_depth", report.water_depth);
    json_add_number(out, "water_depth_m", report.water_depth_m, 2);
    json_add_text(out, "kind", column_kind_name(report.kind));
    add_mapped(out, &report);
    json_add_text(out, "landcover", report.landcover);
    answer_json(req, MHD_HTTP_OK, out);
}

/* A place too far away to project becomes a column beyond any border. */
static bool read_column(const request *req, const geo *frame, column_pos *out)
{
    const char *text = request_query(req, "at");
    if (!text)
        return read_coordinate(request_query(req, "x"), &out->x) &&
               read_coordinate(request_query(req, "z"), &out->z);
    lat_lon place;
    error ignored;
    if (!is_usable(text) || !lat_lon_parse(text, &place, &ignored))
        return false;
    if (!geo_to_column(frame, place, out))
        *out = (column_pos){INT32_MAX, INT32_MAX};
    return true;
}

void route_point(request *req)
{
    const generator *gen = world_generator(req->map->place);
    column_pos *at = req->notes = g_new0(column_pos, 1);
    if (!read_column(req, generator_geo(gen), at))
        answer_error(req, MHD_HTTP_BAD_REQUEST, "give x and z in blocks, or at as LAT,LON");
    else if (!box_contains(generator_border(gen), *at))
        answer_error(req, MHD_HTTP_NOT_FOUND, "that lies outside the world's border");
    else
        pass_to_workers(req, describe_point, PRIORITY_MAP_COARSE);
}
