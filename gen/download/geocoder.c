#include "gen/download/geocoder.h"

#include <math.h>
#include <string.h>

#include "core/json_fields.h"
#include "core/log.h"

#define REMEMBERED_FOR (30 * G_TIME_SPAN_DAY)

enum { MOST_PLACES = 6, LONGEST_TEXT = 256, LARGEST_ANSWER = 1 << 20, PATIENCE_S = 4 };

static json_object *read_features(const char *path, error *err)
{
    g_autoptr(json_object) root = json_object_from_file(path);
    json_object *features = json_object_object_get(root, "features");
    if (json_object_is_type(features, json_type_array))
        return json_object_get(features);
    error_set(err, "its answer is not a list of places");
    return NULL;
}

static bool check_answer(const char *path, error *err)
{
    g_autoptr(json_object) features = read_features(path, err);
    return features != NULL;
}

static const char *property_of(json_object *feature, const char *name)
{
    return json_get_text_or_empty(json_object_object_get(feature, "properties"), name);
}

static void copy_printable(char *out, size_t size, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_utf8_strncpy(out, printable, size / 4 - 1);
}

/* A house has no name. */
static char *own_name(json_object *feature)
{
    if (*property_of(feature, "name"))
        return g_strdup(property_of(feature, "name"));
    return g_strstrip(
        g_strjoin(" ", property_of(feature, "housenumber"), property_of(feature, "street"), NULL));
}

static bool read_place(json_object *feature, json_object *first, named_place *out)
{
    json_object *point = json_object_object_get(json_object_object_get(feature, "geometry"), "coordinates");
    if (json_length(point) < 2)
        return false;
    g_autofree char *name = own_name(feature), *first_name = own_name(first);
    *out = (named_place){.at = {json_object_get_double(json_object_array_get_idx(point, 1)),
                                json_object_get_double(json_object_array_get_idx(point, 0))},
                         .is_namesake = g_ascii_strcasecmp(name, first_name) == 0};
    g_autoptr(GString) whole = g_string_new(name);
    const char *const parts[] = {name, property_of(feature, "city"), property_of(feature, "state"),
                                 property_of(feature, "country")};
    for (size_t i = 1, last = 0; i < G_N_ELEMENTS(parts); i++) {
        if (*parts[i] && strcmp(parts[i], parts[last]) != 0) {
            g_string_append_printf(whole, "%s%s", whole->len ? ", " : "", parts[i]);
            last = i;
        }
    }
    copy_printable(out->name, sizeof out->name, whole->str);
    const char *value = property_of(feature, "osm_value");
    copy_printable(out->kind, sizeof out->kind,
                   strcmp(value, "yes") == 0 ? property_of(feature, "osm_key") : value);
    g_strdelimit(out->kind, "_", ' ');
    return fabs(out->at.lat) <= 90 && fabs(out->at.lon) <= 180;
}

static char *search_url(const char *service, const char *text, const lat_lon *near)
{
    g_autofree char *escaped = g_uri_escape_string(text, NULL, FALSE);
    GString *url = g_string_new(NULL);
    g_string_printf(url, "%s%cq=%s&limit=%d", service, strchr(service, '?') ? '&' : '?', escaped,
                    MOST_PLACES);
    if (near)
        g_string_append_printf(url, "&lat=%.2f&lon=%.2f", near->lat, near->lon);
    return g_string_free(url, FALSE);
}

static download_request search_request(const char *url, int64_t fresh_since)
{
    return (download_request){.url = url,
                              .label = "the place search",
                              .bodies = BODY_JSON,
                              .check = check_answer,
                              .most_bytes = LARGEST_ANSWER,
                              .fresh_since = fresh_since,
                              .manners = {.connections = 1, .interval_ms = 1000}};
}

bool geocoder_check(downloads *net, const download_settings *config, error *err)
{
    g_autofree char *url = search_url(config->geocoder_url, "Greenwich", NULL);
    download_request request = search_request(url, g_get_real_time());
    download_result result;
    return download_wait(net, &request, 0, &result) == DOWNLOAD_DATA ||
           error_set(err, "%s", result.why.message);
}

GArray *geocode(downloads *net, const download_settings *config, const char *text, const lat_lon *near,
                error *err)
{
    if (strlen(text) > LONGEST_TEXT) {
        error_set(err, "a place's name may be %d bytes long", LONGEST_TEXT);
        return NULL;
    }
    g_autofree char *url = search_url(config->geocoder_url, text, near);
    download_request request = search_request(url, config->offline ? 0 : g_get_real_time() - REMEMBERED_FOR);
    download_result result;
    if (download_wait(net, &request, PATIENCE_S, &result) != DOWNLOAD_DATA) {
        error_set(err, "%s; a position as LAT,LON needs no search", result.why.message);
        return NULL;
    }
    g_autoptr(json_object) features = read_features(result.path, err);
    if (!features)
        return NULL;
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(named_place));
    for (size_t i = 0; i < json_object_array_length(features) && places->len < MOST_PLACES; i++) {
        named_place place;
        if (read_place(json_object_array_get_idx(features, i), json_object_array_get_idx(features, 0),
                       &place))
            g_array_append_val(places, place);
    }
    if (places->len > 0)
        return g_steal_pointer(&places);
    error_set(err, "no place called \"%s\" was found; check the spelling, or give LAT,LON", text);
    return NULL;
}
