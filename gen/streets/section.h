/* What a way is, and what lies across it. Lengths are blocks once a section has been made. */
#pragma once
#include "gen/city/draft.h"

typedef enum {
    WAY_NONE, /* proposed, abandoned, indoors: nothing is built */
    WAY_ROAD,
    WAY_PATH,
    WAY_STEPS,
    WAY_RAIL,
    WAY_TRAM, /* rails that lie in the street, where there is one */
    WAY_RUNWAY,
    WAY_PLATFORM,
    WAY_PARKING,
} way_kind;

typedef enum {
    ROLE_PLAIN,
    ROLE_SIDEWALK, /* a pavement that is mapped apart from its road */
    ROLE_CROSSING,
    ROLE_ZEBRA,
    ROLE_AISLE, /* of a car park */
} way_role;

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } way_side;

typedef struct {
    way_kind kind;
    float rank;                 /* where ways overlap, the higher one shows */
    float width;                /* kerb to kerb, or of the ballast */
    float pavement[SIDE_COUNT]; /* beyond the kerbs; 0: none */
    float parking[SIDE_COUNT];  /* within the kerbs */
    float lanes, lane_width;
    float steepest;     /* rise over run */
    float lamp_spacing; /* 0: unlit */
    float raised;       /* half blocks above the street */
    way_role role;
    bool is_one_way;
    bool is_measured;  /* the width is tagged */
    bool has_frontage; /* in a town, paving runs from it to the house fronts */
    bool is_ground;    /* false for bridges, tunnels and what is underground; true for passages */
    block_state surface, footway, kerb, wall, railing;
    block_state footbridge, handrail;              /* where it crosses water; air: it is no footbridge */
    block_state centre_line, lane_line, edge_line; /* air: none */
} street_section;

extern const style_table street_table;

/* Pavements and lamps that no tag mentions are implied where `is_built_up`. */
street_section section_of(const city_inputs *inputs, const feature *way, bool is_built_up);

/* From the centre line to the outer edge of the pavement. */
static inline float section_reach(const street_section *section, way_side side)
{
    return section->width / 2 + section->pavement[side];
}

static inline float section_widest_reach(const street_section *section)
{
    return section->width / 2 + MAX(section->pavement[SIDE_LEFT], section->pavement[SIDE_RIGHT]);
}

static inline bool section_has_rails(const street_section *section)
{
    return section->kind == WAY_RAIL || section->kind == WAY_TRAM;
}

bool way_is_bridge(tag_list tags);
/* Not a passage through a building. */
bool way_is_tunnel(tag_list tags);
