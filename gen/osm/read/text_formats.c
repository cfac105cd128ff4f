#include "gen/osm/read/text_formats.h"

#include <math.h>
#include <string.h>

#include "core/text.h"

element_draft element_draft_new(const element_sink *sink)
{
    return (element_draft){.sink = sink,
                           .tags = g_string_new(NULL),
                           .nodes = g_array_new(FALSE, FALSE, sizeof(way_node)),
                           .members = g_array_new(FALSE, FALSE, sizeof(relation_member)),
                           .roles = g_string_chunk_new(256)};
}

void element_draft_clear(element_draft *draft)
{
    g_string_free(draft->tags, TRUE);
    g_array_unref(draft->nodes);
    g_array_unref(draft->members);
    g_string_chunk_free(draft->roles);
}

void draft_add_tag(element_draft *draft, const char *key, const char *value)
{
    if (!key || !value)
        return;
    g_string_append_c(g_string_append(draft->tags, key), '\0');
    g_string_append_c(g_string_append(draft->tags, value), '\0');
}

void draft_add_node(element_draft *draft, int64_t number, fixed_place at)
{
    way_node node = {number, at};
    g_array_append_val(draft->nodes, node);
}

static void hand_over(element_draft *draft, element item)
{
    item.nodes = (const void *)draft->nodes->data;
    item.node_count = draft->nodes->len;
    if (!draft->is_stopped && item.type != OSM_NONE)
        draft->is_stopped = !draft->sink->take_element(draft->sink->context, &item);
    g_array_set_size(draft->nodes, 0);
}

void draft_add_member(element_draft *draft, osm_id id, const char *role)
{
    relation_member member = {id.type, id.number, g_string_chunk_insert(draft->roles, role ? role : "")};
    g_array_append_val(draft->members, member);
    bool has_geometry = id.type == OSM_WAY && draft->nodes->len > 0;
    hand_over(draft,
              (element){.type = has_geometry ? OSM_WAY : OSM_NONE, .number = id.number, .is_excerpt = true});
}

void draft_finish(element_draft *draft)
{
    draft->item.tags = draft->tags->str;
    draft->item.tags_size = draft->tags->len;
    draft->item.members = (const void *)draft->members->data;
    draft->item.member_count = draft->members->len;
    hand_over(draft, draft->item);
    draft->item = (element){0};
    g_string_truncate(draft->tags, 0);
    g_array_set_size(draft->members, 0);
    g_string_chunk_clear(draft->roles);
}

osm_type osm_type_named(const char *name)
{
    for (osm_type type = OSM_NODE; type <= OSM_RELATION; type++) {
        if (g_strcmp0(name, osm_type_name(type)) == 0)
            return type;
    }
    return OSM_NONE;
}

static int32_t fixed_degrees(const char *text)
{
    char *end = NULL;
    double degrees = text ? g_ascii_strtod(text, &end) : NAN;
    bool is_number = fabs(degrees) <= 180 && end > text && !end[strspn(end, " ")];
    return is_number ? (int32_t)lround(degrees * FIXED_DEGREE) : FIXED_UNKNOWN;
}

fixed_place place_in_degrees(const char *lat, const char *lon)
{
    return (fixed_place){fixed_degrees(lat), fixed_degrees(lon)};
}

bool check_remark(const char *remark, error *err)
{
    if (!text_matches("error|timed out|out of memory", remark))
        return true;
    g_autofree char *words = g_strstrip(g_strdup(remark));
    return error_set(err,
                     "the server did not finish this answer (%.300s); ask again, for a smaller area or with "
                     "a longer timeout",
                     words);
}
