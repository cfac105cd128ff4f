/* XML and JSON, as editors and Overpass write them, and what the two readers share. libosmium's reader would
 * miss an editor's deletions, a server's remarks and the geometry that comes with a relation. */
#pragma once
#include "gen/osm/feature.h"
#include "gen/osm/read/element.h"
#include "gen/text/text_stream.h"

bool osm_xml_read(text_stream *in, const element_sink *sink, error *err);
bool osm_json_read(text_stream *in, const element_sink *sink, error *err);

/* The element that is being read. */
typedef struct {
    const element_sink *sink;
    bool is_stopped; /* by the sink */
    element item;
    GString *tags;
    GArray *nodes, *members;
    GStringChunk *roles;
} element_draft;

element_draft element_draft_new(const element_sink *sink);
void element_draft_clear(element_draft *draft);

void draft_add_tag(element_draft *draft, const char *key, const char *value);
void draft_add_node(element_draft *draft, int64_t number, fixed_place at);
/* The nodes added since the last member are this one's geometry. */
void draft_add_member(element_draft *draft, osm_id id, const char *role);
/* Hands `item` with all that was added to the sink, and starts anew. */
void draft_finish(element_draft *draft);

/* OSM_NONE for any other word, and for NULL. */
osm_type osm_type_named(const char *name);
/* Unknown unless both are numbers in range. */
fixed_place place_in_degrees(const char *lat, const char *lon);
/* Fails if a server's remark says that its answer is incomplete. */
bool check_remark(const char *remark, error *err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(element_draft, element_draft_clear)
