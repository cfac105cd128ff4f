/* Adding members to a JSON object, and reading them. */
#pragma once
#include <glib.h>
#include <json.h>
#include <stdbool.h>

void json_add_int(json_object *object, const char *key, int64_t value);
/* Rounded to `decimals`; null when the value is not finite. */
void json_add_number(json_object *object, const char *key, double value, int decimals);
/* null for NULL. Bytes that are not UTF-8, as in some file names, are replaced. */
void json_add_text(json_object *object, const char *key, const char *text);
void json_add_bool(json_object *object, const char *key, bool value);
/* Both return the new, empty member. */
json_object *json_add_object(json_object *object, const char *key);
json_object *json_add_array(json_object *object, const char *key);
/* Adds an empty object to an array, and returns it. */
json_object *json_append_object(json_object *array);

/* NULL or 0 where the member is absent. */
const char *json_get_text(json_object *object, const char *key);
double json_get_number(json_object *object, const char *key);
int64_t json_get_int(json_object *object, const char *key);
bool json_get_bool(json_object *object, const char *key);
const char *json_get_text_or_empty(json_object *object, const char *key);

/* 0 and NULL for what is no array, where json-c's own would abort. */
size_t json_length(json_object *array);
json_object *json_item(json_object *array, size_t index);

/* On one line. It lasts as long as the object does. */
const char *json_text(json_object *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
