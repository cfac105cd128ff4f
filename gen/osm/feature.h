/* A mapped thing, on the block grid. Constant, so any thread may read it. */
#pragma once
#include "gen/geo/geo.h"
#include "gen/osm/tags.h"

/* The last is a feature of one of the world's own vector layers. */
typedef enum { OSM_NONE, OSM_NODE, OSM_WAY, OSM_RELATION, OSM_LAYER } osm_type;

typedef struct {
    osm_type type;
    int64_t number; /* negative for what an editor has not uploaded */
} osm_id;

/* "node", "way", "relation" or "layer". */
static inline const char *osm_type_name(osm_type type)
{
    return type == OSM_NODE ? "node" : type == OSM_WAY ? "way" : type == OSM_LAYER ? "layer" : "relation";
}

/* Differs between any two ids: for tables, and as a seed. */
static inline uint64_t osm_key(osm_id id)
{
    return (uint64_t)id.number << 2 | (id.type & 3);
}

/* What a query can ask for. A feature may have several. */
typedef enum {
    THEME_BUILDING = 1 << 0,  /* areas with building or building:part */
    THEME_WAY = 1 << 1,       /* lines and areas with highway, railway, aeroway or area:highway; car parks */
    THEME_STRUCTURE = 1 << 2, /* those ways that are bridges or tunnels; man_made=bridge; bridge:support */
    THEME_COAST = 1 << 3,     /* natural=coastline, always as lines, with the land on the left */
    THEME_WATER = 1 << 4,     /* areas of water; waterway lines */
    THEME_LAND = 1 << 5,      /* other areas: land use, leisure, amenities, piers */
    THEME_LINE = 1 << 6,      /* other lines, and the outlines of areas with barrier */
    THEME_POINT = 1 << 7,     /* tagged nodes, those within ways too */
} theme;

typedef enum { SHAPE_POINT, SHAPE_LINE, SHAPE_AREA } feature_shape;

typedef struct {
    const map_point *points; /* a ring repeats its first point at the end */
    size_t count;
    bool is_hole;
} polyline;

/* A node gives the very same point wherever it is used, so ways join where their points are equal. */
typedef struct {
    osm_id id;
    /* Tells apart the features of one id: the pieces of an area, its fence, the stretches of a cut way. */
    uint64_t piece;
    feature_shape shape;
    unsigned themes;
    tag_list tags;
    column_box box; /* of the parts here */
    /* A point or line has one. An area has each outer ring followed by its holes, with the inside on the
     * left as seen from above. */
    const polyline *parts;
    size_t part_count;
    /* Large areas of water and land are cut along a fixed grid, and a query gets the pieces that it touches.
     * So are lines of over 2,000 points, at a node. */
    bool is_piece;
    column_box whole_box;
    osm_id parent; /* the type=building relation that has it as a member, if any */
} feature;

/* Differs between any two features. */
static inline uint64_t feature_key(const feature *item)
{
    return osm_key(item->id) + item->piece * 0x9e3779b97f4a7c15U;
}

/* In an order that is the same in every query: by id, then by piece. */
typedef struct {
    const feature *items;
    size_t count;
} feature_list;
