/* What surveyors call things, in the names of layers and columns and in the values of columns. */
#pragma once
#include "gen/osm/feature.h"

/* The values of a layer's columns are read within its family, or within all if it has none. */
typedef enum { FAMILY_NONE, FAMILY_BUILDING, FAMILY_WAY, FAMILY_COVER, FAMILY_BARRIER, FAMILY_POINT } family;

typedef struct {
    const char *pattern;
    family kin;
    const char *tags[SHAPE_AREA + 1]; /* NULL where it is no such thing; empty where it is left out */
    bool is_value_only;               /* too weak or too narrow to tell what a layer is */
} known_thing;

/* NULL if the text names none. */
const known_thing *thing_in_name(const char *text, feature_shape shape);
const known_thing *thing_in_value(const char *text, feature_shape shape, family kin);

typedef struct {
    const char *key, *pattern;
    family kin; /* FAMILY_NONE: any */
} known_column;

/* Of those with one key, the earlier is the better. Ends with {0}. */
extern const known_column known_columns[];

/* Whether a column's name suggests that it tells kinds apart. */
bool names_kinds(const char *column);
/* In lower case, with spaces between its words: "RoofHeight_2" gives "roof height 2". The caller frees it. */
char *name_in_words(const char *name);
