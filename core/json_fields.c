#include "core/json_fields.h"

#include <glib.h>
#include <math.h>

void json_add_int(json_object *object, const char *key, int64_t value)
{
    json_object_object_add(object, key, json_object_new_int64(value));
}

void json_add_number(json_object *object, const char *key, double value, int decimals)
{
    g_autofree char *digits = g_strdup_printf("%.*f", decimals, value);
    json_object_object_add(object, key, isfinite(value) ? json_object_new_double_s(value, digits) : NULL);
}

void json_add_text(json_object *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_object_object_add(object, key, valid ? json_object_new_string(valid) : NULL);
}

void json_add_bool(json_object *object, const char *key, bool value)
{
    json_object_object_add(object, key, json_object_new_boolean(value));
}

json_object *json_add_object(json_object *object, const char *key)
{
    json_object *member = json_object_new_object();
    json_object_object_add(object, key, member);
    return member;
}

json_object *json_add_array(json_object *object, const char *key)
{
    json_object *member = json_object_new_array();
    json_object_object_add(object, key, member);
    return member;
}

json_object *json_append_object(json_object *array)
{
    json_object *item = json_object_new_object();
    json_object_array_add(array, item);
    return item;
}

const char *json_text(json_object *object)
{
    return json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

const char *json_get_text(json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

double json_get_number(json_object *object, const char *key)
{
    return json_object_get_double(json_object_object_get(object, key));
}

int64_t json_get_int(json_object *object, const char *key)
{
    return json_object_get_int64(json_object_object_get(object, key));
}

bool json_get_bool(json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

const char *json_get_text_or_empty(json_object *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

size_t json_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}
