#include "gen/osm/id.h"

char *osm_id_text(osm_id id)
{
    return id.type == OSM_NONE ? NULL
                               : g_strdup_printf("%s/%" G_GINT64_FORMAT, osm_type_name(id.type), id.number);
}

bool osm_id_parse(const char *text, osm_id *out)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:\\S*/(?=[nwr]))?(node|way|rel(?:ation)?|layer|[nwr]|)[/: ]*(-?\\d{1,15})(?:[.,]0+|[/#?]\\S*)?$",
        text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) < 3)
        return false;
    char letter = g_ascii_tolower(*parts[1]);
    *out = (osm_id){letter == 'n'   ? OSM_NODE
                    : letter == 'r' ? OSM_RELATION
                    : letter == 'l' ? OSM_LAYER
                                    : OSM_WAY,
                    g_ascii_strtoll(parts[2], NULL, 10)};
    return true;
}
