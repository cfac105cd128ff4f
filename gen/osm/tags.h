/* OpenStreetMap's tags, and their values as mappers really spell them. Nothing here depends on the locale. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "core/colour.h"

typedef struct {
    const char *key, *value; /* valid UTF-8 */
} tag;

typedef struct {
    const tag *items;
    size_t count;
} tag_list;

/* TAGS({"highway", "primary"}, {"lanes", "2"}) */
#define TAGS(...) ((tag_list){(const tag[]){__VA_ARGS__}, sizeof(const tag[]){__VA_ARGS__} / sizeof(tag)})

/* NULL when absent. */
const char *tag_value(tag_list tags, const char *key);
bool tag_is(tag_list tags, const char *key, const char *value);
/* `values` ends with NULL. */
bool tag_is_among(tag_list tags, const char *key, const char *const *values);
/* Present, and not "no", "false" or "0". */
bool tag_is_set(tag_list tags, const char *key);

/* Each of these returns `fallback` for a tag that is absent, unreadable or out of range. Of a list or a range
 * ("3;4", "3-4") the largest counts. */
double tag_number(tag_list tags, const char *key, double min, double max, double fallback);
/* Metres, from "12", "12,5 m", "40 ft" or 7'4". */
double tag_metres(tag_list tags, const char *key, double min, double max, double fallback);
/* Degrees clockwise from true north, from "90" or "ESE". */
double tag_bearing(tag_list tags, const char *key, double fallback);

/* As `tag_is_set` and `tag_metres`, of a value that is at hand. NaN for no length. */
bool tag_text_is_set(const char *text);
double tag_text_metres(const char *text);

/* From "#a52", "#AA5522" or a CSS name. */
bool tag_colour(tag_list tags, const char *key, rgb *out);
