#include "gen/osm/tags.h"

#include <glib.h>
#include <math.h>

#include "gen/osm/colour_names.h"

#define FOOT_M 0.3048
#define INCH_M 0.0254

/* Most keys differ within two letters, and then a call of strcmp would cost more than it does. */
static bool is_same_text(const char *a, const char *b)
{
    return a[0] == b[0] && (!a[0] || (a[1] == b[1] && strcmp(a, b) == 0));
}

const char *tag_value(tag_list tags, const char *key)
{
    for (size_t i = 0; i < tags.count; i++) {
        if (is_same_text(tags.items[i].key, key))
            return tags.items[i].value;
    }
    return NULL;
}

bool tag_is(tag_list tags, const char *key, const char *value)
{
    const char *own = tag_value(tags, key);
    return own && value ? is_same_text(own, value) : own == value;
}

bool tag_is_among(tag_list tags, const char *key, const char *const *values)
{
    const char *own = tag_value(tags, key);
    while (own && *values && !is_same_text(own, *values))
        values++;
    return own && *values;
}

bool tag_text_is_set(const char *text)
{
    switch (*text) {
    case 'n':
    case 'N':
        return g_ascii_strcasecmp(text, "no") != 0;
    case 'f':
    case 'F':
        return g_ascii_strcasecmp(text, "false") != 0;
    default:
        return text[*text == '0'] != '\0';
    }
}

bool tag_is_set(tag_list tags, const char *key)
{
    const char *value = tag_value(tags, key);
    return value && tag_text_is_set(value);
}

static const char *after_spaces(const char *text)
{
    while (*text && !g_ascii_isgraph(*text) && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

/* Plain decimals only: strtod would also take "nan", "1e9" and "0x10". */
static double take_decimal(const char **text)
{
    const char *at = after_spaces(*text);
    double sign = *at == '-' ? -1 : 1, digits = 0, divisor = 1;
    at += *at == '-' || *at == '+';
    const char *first = at;
    for (; g_ascii_isdigit(*at); at++)
        digits = digits * 10 + (*at - '0');
    bool has_digits = at > first;
    if (*at == '.' || *at == ',') {
        for (at++; g_ascii_isdigit(*at); at++) {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
            has_digits = true;
        }
    }
    if (!has_digits)
        return NAN;
    *text = after_spaces(at);
    return sign * digits / divisor;
}

/* 0 when no unit follows. */
static double take_unit(const char **text)
{
    /* A name comes before any that it begins with. */
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"metres", 1},      {"meters", 1},    {"metre", 1},   {"meter", 1},   {"mm", 0.001},
                 {"mi", 1609.344},   {"m", 1},         {"м", 1},       {"km", 1000},   {"cm", 0.01},
                 {"feet", FOOT_M},   {"foot", FOOT_M}, {"ft", FOOT_M}, {"''", INCH_M}, {"'", FOOT_M},
                 {"’", FOOT_M},      {"′", FOOT_M},    {"\"", INCH_M}, {"”", INCH_M},  {"″", INCH_M},
                 {"inches", INCH_M}, {"in", INCH_M}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        size_t length = strlen(units[i].name);
        if (g_ascii_strncasecmp(*text, units[i].name, length) == 0) {
            *text = after_spaces(*text + length + ((*text)[length] == '.'));
            return units[i].metres;
        }
    }
    return 0;
}

static double read_quantity(const char *text, bool is_length)
{
    const char *rest = text;
    double plain = take_decimal(&rest);
    if (!*rest)
        return plain;
    /* In "30-40 ft" the unit is of both. */
    double largest = -INFINITY, awaiting_unit = -INFINITY;
    for (text = after_spaces(text + (*text == '~'));; text = g_utf8_next_char(text)) {
        double value = take_decimal(&text), unit = is_length ? take_unit(&text) : 0;
        if (isnan(value))
            return NAN;
        if (unit == FOOT_M && g_ascii_isdigit(*text)) {
            value += take_decimal(&text) / 12;
            take_unit(&text);
        }
        awaiting_unit = fmax(awaiting_unit, value);
        if (unit > 0) {
            largest = fmax(largest, awaiting_unit * unit);
            awaiting_unit = -INFINITY;
        }
        if (!*text)
            return fmax(largest, awaiting_unit);
        if (*text != ';' && *text != '-' && !g_str_has_prefix(text, "–"))
            return NAN;
    }
}

double tag_text_metres(const char *text)
{
    return read_quantity(text, true);
}

static double quantity_within(const char *text, bool is_length, double min, double max, double fallback)
{
    double value = text ? read_quantity(text, is_length) : NAN;
    return value >= min && value <= max ? value : fallback;
}

double tag_number(tag_list tags, const char *key, double min, double max, double fallback)
{
    return quantity_within(tag_value(tags, key), false, min, max, fallback);
}

double tag_metres(tag_list tags, const char *key, double min, double max, double fallback)
{
    return quantity_within(tag_value(tags, key), true, min, max, fallback);
}

double tag_bearing(tag_list tags, const char *key, double fallback)
{
    static const char *const points[] = {"N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE",
                                         "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"};
    static const char *const words[] = {"north", "northeast", "east", "southeast",
                                        "south", "southwest", "west", "northwest"};
    const char *value = tag_value(tags, key);
    if (!value)
        return fallback;
    g_autofree char *text = g_strstrip(g_strdup(value));
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        if (g_ascii_strcasecmp(text, points[i]) == 0 ||
            (i % 2 == 0 && g_ascii_strcasecmp(text, words[i / 2]) == 0))
            return 22.5 * (double)i;
    }
    const char *rest = text;
    double degrees = take_decimal(&rest);
    return fabs(degrees) <= 360 && (!*rest || strcmp(rest, "°") == 0) ? fmod(degrees + 360, 360) : fallback;
}

bool tag_colour(tag_list tags, const char *key, rgb *out)
{
    const char *value = tag_value(tags, key);
    if (!value)
        return false;
    char word[24];
    size_t length = 0;
    /* "Light_Grey" and "light grey" are lightgrey; of a list the first counts. */
    for (; *value && *value != ';' && length < sizeof word - 1; value++) {
        if (!strchr(" _-#", *value))
            word[length++] = g_ascii_tolower(*value);
    }
    word[length] = '\0';
    if ((length != 3 && length != 6) || strspn(word, "0123456789abcdef") != length)
        return colour_named(word, out);
    uint8_t channels[3];
    for (size_t i = 0, digits = length / 3; i < 3; i++)
        channels[i] = (uint8_t)(g_ascii_xdigit_value(word[i * digits]) * 16 +
                                g_ascii_xdigit_value(word[i * digits + digits - 1]));
    *out = (rgb){channels[0], channels[1], channels[2]};
    return true;
}
