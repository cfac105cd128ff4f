/* A source's `tags` setting: how the columns of a layer become OpenStreetMap's tags. Clauses stand between
 * semicolons, and a later one overrides an earlier one:
 *     building=yes, height={TOP - GROUND} ft, name={NAME}; USE=shed|garage -> building=shed, name= */
#pragma once
#include "gen/vector/vector_file.h"

typedef struct mapping mapping;

/* Bare numbers that are lengths are taken to be in `unit`, such as "ft". */
mapping *mapping_parse(const char *text, const vector_layer *layer, const char *unit, error *err);
void mapping_free(mapping *rules);

/* Sets `out` to keys and values by turns, each with its final zero. */
void mapping_apply(mapping *rules, OGRFeatureH item, GString *out);

/* Without the space around it; empty for null. The caller frees it. */
char *column_text(OGRFeatureH item, int column);
const char *column_name(const vector_layer *layer, int column);
int column_count(const vector_layer *layer);
/* "a, b, c". The caller frees it. */
char *columns_in_words(const vector_layer *layer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mapping, mapping_free)
