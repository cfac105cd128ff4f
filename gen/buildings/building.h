/* A building once its shape is settled: the same in every tile, and constant, so any thread may read it.
 * Lengths are in blocks, and ranges include both ends. */
#pragma once
#include "core/chunk.h"
#include "gen/osm/feature.h"

/* What it is for, as tagged or else as guessed from its size and neighbours. */
typedef enum {
    PURPOSE_HOUSE,
    PURPOSE_TERRACE, /* a house that shares walls */
    PURPOSE_APARTMENTS,
    PURPOSE_OFFICE,
    PURPOSE_RETAIL,
    PURPOSE_CIVIC,
    PURPOSE_WORSHIP,
    PURPOSE_INDUSTRIAL,
    PURPOSE_FARM,
    PURPOSE_PARKING,
    PURPOSE_GARAGE,
    PURPOSE_SHED,
    PURPOSE_GREENHOUSE,
    PURPOSE_STRUCTURE, /* no rooms, windows or doors: a chimney, a tank, a mast, a bridge's tower */
    PURPOSE_CANOPY,    /* a roof on posts, with no walls */
} building_purpose;

/* As style sheets spell them; ends with NULL. */
extern const char *const building_purposes[];

/* A straight stretch of wall from corner to corner; nodes that barely bend it are left out. */
typedef struct {
    map_point from, to;
    float length;
    float normal_x, normal_z; /* outward, of length 1 */
    float start;              /* how far round its ring it begins, for rhythms that go on round a curve */
} building_edge;

/* A part, or what parts leave of the outline: a prism with a roof. */
typedef struct {
    tag_list tags; /* its own, then those that it inherits */
    const polyline *rings;
    size_t ring_count;
    const building_edge *edges;
    size_t edge_count;
    column_box box;
    int bottom_y; /* of its lowest floor: the building's base_y unless it begins higher */
    int eave_y;   /* the top block of its lowest wall; a flat roof lies at this y */
    int top_y;
    bool is_flat;
    bool is_solid; /* too thin or too low for rooms, such as a spire or a pillar, or a structure */
    bool is_open;  /* a roof with no walls: its spans have their ceiling below their bottom */
    bool has_parapet;
    bool is_measured; /* each column has a height of its own, even under a flat roof */
    block_state roof_block;
} building_volume;

/* A solid range of one column. Those of a column never overlap, and are in order from the bottom. */
typedef struct {
    int16_t bottom_y;  /* its floor; under a span that stands on the ground there is a foundation */
    int16_t ceiling_y; /* the last block of wall or room; the roof begins above it */
    int16_t top_y;     /* of the roof; ceiling_y where another span goes on above and there is none */
    uint16_t volume;
    block_state roof_top; /* the block at top_y */
} building_span;

/* A range of one column that has the outside of the building to its north, south, west or east. It reaches
 * from the ground (below base_y on a slope) or a lower roof up to the roof, so gables are included. */
typedef struct {
    column_pos at;
    int16_t from_y, to_y;
    uint16_t volume, edge; /* the volume's edge that is nearest */
    uint8_t open_faces;    /* a bit per `face` */
    bool is_party;         /* plain: the side of a passage or, as given to painters, hidden by a neighbour */
} building_wall;

typedef enum { FITTING_EAVE, FITTING_POST, FITTING_PLANT } fitting_kind;

/* Blocks outside the spans. A post rises from the ground. */
typedef struct {
    column_pos at;
    int16_t from_y, to_y;
    block_state block;
    uint16_t volume;
    fitting_kind kind;
} building_fitting;

typedef struct facade facade;

typedef struct {
    osm_id id;     /* OSM_NONE if it comes from elsewhere */
    tag_list tags; /* of the outline */
    uint64_t seed;
    building_purpose purpose;
    const polyline *rings; /* of the outline */
    size_t ring_count;
    column_box box; /* of all that it paints, eaves included */
    double area;    /* of the outline */
    lat_lon place;
    int base_y; /* of the lowest floor's blocks, which a slope may bury on one side */
    int top_y;
    int first_storey, storey; /* from floor to floor, at least 3; shared by all volumes */
    const building_volume *volumes;
    size_t volume_count;
    const building_wall *walls;  /* by z, then x, then y */
    const uint32_t *first_walls; /* by row of `box`, and one more */
    size_t wall_count;
    /* Columns that have the same spans share a stack of them, nearly always. */
    const uint32_t *stacks;      /* the number of each column's, row by row of `box` */
    const uint32_t *first_spans; /* by stack, and one more */
    const building_span *spans;
    uint32_t stack_count;
    const building_fitting *fittings;
    size_t fitting_count;
    facade *looks;
    bool is_replaced; /* by models, so that it has no volumes */
} building;

/* The ground floor is 0. */
static inline int building_floor_y(const building *house, int floor)
{
    return house->base_y + (floor > 0 ? house->first_storey + (floor - 1) * house->storey : 0);
}

typedef struct {
    const building_span *items;
    size_t count;
} span_list;

enum { NO_STACK = 0 }; /* it has no spans */

static inline span_list building_stack(const building *house, uint32_t stack)
{
    const uint32_t *first = house->first_spans + stack;
    return (span_list){house->spans + first[0], first[1] - first[0]};
}

/* The stacks from a column of the box eastwards. */
static inline const uint32_t *building_row(const building *house, column_pos at)
{
    return house->stacks + (size_t)(at.z - house->box.min.z) * box_width(house->box) +
           (at.x - house->box.min.x);
}

/* Of any column; none outside the building. A passage is a gap under or between spans. */
static inline span_list building_spans_at(const building *house, column_pos at)
{
    return box_contains(house->box, at) ? building_stack(house, *building_row(house, at))
                                        : (span_list){house->spans, 0};
}

typedef struct {
    const building_wall *items;
    size_t count;
} wall_list;

/* Of any column, from the bottom. */
wall_list building_walls_at(const building *house, column_pos at);

/* Those of one row, from `first` to the column at `last_x`. */
wall_list building_walls_in_row(const building *house, column_pos first, int32_t last_x);
