/* GPS markers for visitors, and the reports of phones. */
#include <math.h>

#include "server/commands/places.h"
#include "server/gps/trackers.h"
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"

json_object *markers_json(trackers *known)
{
    tracker all[MOST_TRACKERS];
    const tracker *end = all + trackers_list(known, all);
    json_object *out = json_object_new_object(), *list = json_add_array(out, "markers");
    for (const tracker *next = all; next < end; next++) {
        if (!next->is_inside)
            continue;
        json_object *entry = json_append_object(list);
        json_add_text(entry, "name", next->name);
        json_add_text(entry, "source", next->source);
        json_add_number(entry, "x", next->at.x, 2);
        json_add_number(entry, "y", next->ground_y, 0);
        json_add_number(entry, "z", next->at.z, 2);
        json_add_number(entry, "lat", next->fix.place.lat, 7);
        json_add_number(entry, "lon", next->fix.place.lon, 7);
        json_add_number(entry, "altitude_m", next->fix.altitude_m, 1);
        json_add_number(entry, "accuracy_m", next->fix.accuracy_m, 1);
        json_add_number(entry, "age_s", floor(next->age_s), 0);
        json_add_bool(entry, "stale", next->is_stale);
    }
    return out;
}

void route_markers(request *req)
{
    answer_json(req, MHD_HTTP_OK, markers_json(req->map->shown.gps));
}

static enum MHD_Result add_field(void *fields, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name,
                                 const char *value)
{
    if (value)
        g_hash_table_insert(fields, g_ascii_strdown(name, -1), g_utf8_make_valid(value, -1));
    return MHD_YES;
}

/* Those of the query, and of a body that is a form. */
static GHashTable *read_fields(const request *req)
{
    GHashTable *fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    MHD_get_connection_values(req->link, MHD_GET_ARGUMENT_KIND, add_field, fields);
    GUriParamsIter form;
    g_uri_params_iter_init(&form, req->body->str, -1, "&", G_URI_PARAMS_WWW_FORM);
    for (char *name, *value; g_uri_params_iter_next(&form, &name, &value, NULL); g_free(name), g_free(value))
        add_field(fields, MHD_POSTDATA_KIND, name, value);
    return fields;
}

static bool may_report(const request *req, const char *token)
{
    const char *own = world_config(req->map->place)->gps.tracker_token;
    token = token ? token : bearer_token(request_header(req, "Authorization"));
    return token && ((*own && tokens_equal(token, own)) || tokens_equal(token, guard_token(req->map->rules)));
}

void route_report(request *req)
{
    g_autoptr(GHashTable) fields = read_fields(req);
    char name[TRACKER_NAME_SIZE];
    gps_fix fix;
    error err;
    if (!may_report(req, g_hash_table_lookup(fields, "token"))) {
        answer_error(req, MHD_HTTP_UNAUTHORIZED,
                     "a report needs token= with the tracker_token of terrablock.conf");
    } else if (!fix_from_report(fields, req->body->str, name, &fix, &err)) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
    } else if (!trackers_report(req->map->shown.gps, name, "phone", fix, &err)) {
        answer_error(req, MHD_HTTP_CONFLICT, "%s", err.message);
    } else {
        /* Not a failure, or the app would send it again for ever. */
        column_pos unused;
        bool is_inside = place_column(world_generator(req->map->place), fix.place, &unused, &err);
        json_object *out = json_object_new_object();
        json_add_text(out, "name", name);
        json_add_text(out, "warning", is_inside ? NULL : err.message);
        answer_json(req, MHD_HTTP_OK, out);
    }
}
