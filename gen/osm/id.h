/* Ids as openstreetmap.org writes them. */
#pragma once
#include "gen/osm/feature.h"

/* "way/123"; NULL for no id. The caller frees it. */
char *osm_id_text(osm_id id);
/* Also takes "Way 123", "w123", an address on openstreetmap.org, and a bare number for a way. */
bool osm_id_parse(const char *text, osm_id *out);
