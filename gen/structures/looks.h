/* What the style sheet says of a bridge or a tunnel. Lengths are blocks once they have been looked up. */
#pragma once
#include "gen/streets/section.h"

typedef enum { CARRIED_BY_GROUND, CARRIED_BY_DECK, CARRIED_BY_BORE } carrier;

typedef struct {
    bool is_built;
    float rise;      /* of a long deck over open ground */
    float clearance; /* over water, as a share of the span */
    float pier_spacing, lamp_spacing;
    block_state edge, girder, railing, pier, lamp_post, lamp;
} deck_look;

typedef struct {
    bool is_built, follows_ground;
    float headroom;
    block_state lining, portal, light, platform;
} bore_look;

typedef enum { FORM_BEAM, FORM_ARCH, FORM_TRUSS, FORM_SUSPENSION, FORM_CABLE_STAYED } bridge_form;

typedef struct {
    bridge_form form;
    bool has_solid_towers, has_stays;
    block_state frame, masonry, tower, trim, cable, hanger;
} span_look;

extern const style_table deck_table, bore_table, span_table;

/* A way with what carries it. Only the look of that carrier is filled in. */
typedef struct {
    const feature *mapped;
    carrier carried_by;
    int layer;
    street_section section;
    deck_look deck;
    bore_look bore;
} carried_way;

carrier carrier_of(tag_list tags);
/* False for what is not built. */
bool carried_way_of(const city_inputs *inputs, const feature *way, carrier carried_by, carried_way *out);
/* 1 for a bridge that names none, and -1 for a tunnel. */
int layer_of(tag_list tags, carrier carried_by);
/* Of the stone or steel that a support or an outline is tagged with; `fallback` if it is not. */
block_state tagged_material(const style *sheet, tag_list tags, block_state fallback);

static inline bool is_on_foot(const street_section *section)
{
    return section->kind == WAY_PATH || section->kind == WAY_STEPS || section->kind == WAY_PLATFORM;
}
