#include "server/gps/fix.h"

#include <math.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "net/text.h"

double gps_number(const char *text)
{
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : NAN;
    return end != text && isfinite(value) && !end[strspn(end, " \t\r\n")] ? value : NAN;
}

double gps_time(const char *text)
{
    const double latest_seconds = 1e11;
    double number = gps_number(text);
    if (!text || !isnan(number))
        return number > latest_seconds ? number / 1000 : number > 0 ? number : NAN;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(text, utc);
    return moment ? (double)g_date_time_to_unix(moment) + g_date_time_get_microsecond(moment) / 1e6 : NAN;
}

bool fix_has_position(gps_fix fix)
{
    return fabs(fix.place.lat) <= 90 && fabs(fix.place.lon) <= 180 &&
           (fix.place.lat != 0 || fix.place.lon != 0);
}

/* 4042.70 is 40 degrees and 42.70 minutes. */
static double nmea_degrees(char *const *fields, const char *plus, const char *minus)
{
    double packed = gps_number(fields[0]), minutes = fmod(packed, 100);
    double sign = g_str_equal(fields[1], plus) ? 1 : g_str_equal(fields[1], minus) ? -1 : NAN;
    return minutes >= 0 && minutes < 60 ? sign * (floor(packed / 100) + minutes / 60) : NAN;
}

static double nmea_time(const char *field)
{
    double packed = gps_number(field);
    return floor(packed / 10000) * 3600 + fmod(floor(packed / 100), 100) * 60 + fmod(packed, 100);
}

/* Loggers put their own stamps around a sentence, and some leave out its checksum. */
static char **nmea_fields(const char *line)
{
    const char *start = strchr(line, '$');
    if (!start)
        return NULL;
    start++;
    size_t length = strcspn(start, "*\r\n");
    int sum = 0;
    for (size_t i = 0; i < length; i++)
        sum ^= (unsigned char)start[i];
    const char *stated = start + length + 1;
    if (start[length] == '*' && (!g_ascii_isxdigit(stated[0]) || sum != g_ascii_xdigit_value(stated[0]) * 16 +
                                                                            g_ascii_xdigit_value(stated[1])))
        return NULL;
    g_autofree char *content = g_strndup(start, length);
    return g_strsplit(content, ",", 0);
}

bool fix_from_nmea(const char *sentence, gps_fix *out)
{
    enum { TALKER = 2, GGA_FIELDS = 11, RMC_FIELDS = 10, GLL_FIELDS = 7 };
    g_auto(GStrv) fields = nmea_fields(sentence);
    guint count = fields ? g_strv_length(fields) : 0;
    if (count == 0 || strlen(fields[0]) < TALKER || fields[0][0] == 'P')
        return false;
    const char *kind = fields[0] + TALKER;
    int position = 0, time = 1;
    *out = (gps_fix){.altitude_m = NAN, .accuracy_m = NAN};
    if (g_str_equal(kind, "GGA") && count >= GGA_FIELDS && gps_number(fields[6]) > 0) {
        position = 2;
        out->altitude_m = gps_number(fields[9]);
    } else if (g_str_equal(kind, "RMC") && count >= RMC_FIELDS && g_str_equal(fields[2], "A")) {
        position = 3;
    } else if (g_str_equal(kind, "GLL") && count >= GLL_FIELDS && g_str_equal(fields[6], "A")) {
        position = 1;
        time = 5;
    } else {
        return false;
    }
    out->place =
        (lat_lon){nmea_degrees(fields + position, "N", "S"), nmea_degrees(fields + position + 2, "E", "W")};
    out->time = nmea_time(fields[time]);
    return fix_has_position(*out);
}

static double number_in(json_object *object, const char *key)
{
    return gps_number(json_get_text(object, key));
}

/* Its time is left out: it is live, though a replayed log's date is old. */
bool fix_from_gpsd(const char *line, gps_fix *out)
{
    enum { FLAT_FIX = 2 };
    g_autoptr(json_object) report = json_tokener_parse(line);
    double mode = number_in(report, "mode");
    const char *altitude = json_get_text(report, "altMSL") ? "altMSL" : "alt";
    *out = (gps_fix){{number_in(report, "lat"), number_in(report, "lon")},
                     mode > FLAT_FIX ? number_in(report, altitude) : NAN,
                     number_in(report, "eph"),
                     NAN};
    return g_strcmp0(json_get_text(report, "class"), "TPV") == 0 && mode >= FLAT_FIX &&
           fix_has_position(*out);
}

void tracker_name_copy(char out[TRACKER_NAME_SIZE], const char *text)
{
    g_autofree char *printable = text_printable(text);
    char typable[TRACKER_NAME_SIZE];
    text_copy_typable(typable, sizeof typable, g_strdelimit(g_strstrip(printable), " ", '_'));
    g_utf8_strncpy(out, *typable ? typable : "phone", TRACKER_NAME_LETTERS);
}

static const char *field_of(GHashTable *fields, const char *name, const char *other_name)
{
    const char *value = g_hash_table_lookup(fields, name);
    return value ? value : g_hash_table_lookup(fields, other_name);
}

static gps_fix fix_of_fields(GHashTable *fields)
{
    gps_fix fix = {
        {gps_number(field_of(fields, "lat", "latitude")), gps_number(field_of(fields, "lon", "longitude"))},
        gps_number(field_of(fields, "altitude", "alt")),
        gps_number(field_of(fields, "accuracy", "acc")),
        gps_time(field_of(fields, "timestamp", "time"))};
    const char *pair = g_hash_table_lookup(fields, "location"), *valid = g_hash_table_lookup(fields, "valid");
    error unused; /* it has no position then */
    if (pair && !lat_lon_parse(pair, &fix.place, &unused))
        fix.place.lat = NAN;
    if (valid && (g_str_equal(valid, "0") || g_ascii_strcasecmp(valid, "false") == 0))
        fix.place.lat = NAN;
    return fix;
}

bool fix_from_report(GHashTable *fields, const char *body, char name[TRACKER_NAME_SIZE], gps_fix *out,
                     error *err)
{
    g_autoptr(json_object) report = json_tokener_parse(body);
    json_object *location = json_object_object_get(report, "location"),
                *at = json_object_object_get(location, "coords");
    const char *id = field_of(fields, "id", "deviceid");
    id = id ? id : json_get_text(report, "device_id");
    tracker_name_copy(name, id ? id : "");
    *out = at ? (gps_fix){{number_in(at, "latitude"), number_in(at, "longitude")},
                          number_in(at, "altitude"),
                          number_in(at, "accuracy"),
                          gps_time(json_get_text(location, "timestamp"))}
              : fix_of_fields(fields);
    return fix_has_position(*out) || error_set(err, "the report has no position: it needs lat from -90 to 90 "
                                                    "and lon from -180 to 180, not both 0");
}
