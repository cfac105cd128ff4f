/* The ways in and around a tile, and the nodes at which they meet. */
#pragma once
#include "core/buffer.h"
#include "gen/streets/density.h"
#include "gen/streets/ribbon.h"
#include "gen/streets/section.h"

/* How far beyond the tile's grid ways are known. */
enum { NETWORK_MARGIN = 104, MOST_ARMS = 12 };

/* A node at which a way's level is fixed. */
typedef struct {
    float along, level;
    float hold;      /* how far each way it stays level, to cross a road */
    float clearance; /* how far each way it has no markings or lamps */
} joint;

/* What is beside a station. */
typedef struct {
    density around;
    bool is_lifted;             /* by a ramp */
    bool is_walled[SIDE_COUNT]; /* the land there is too far above or below for a slope */
} roadside;

typedef struct {
    const feature *mapped;
    bool has_section;
    street_section section;
    uint16_t owner; /* 0 until a column needs it */

    /* The rest only for lines on the ground that come near the tile; else `line` is NULL. */
    street_section rural;
    course *line;
    GArray *joints;
    roadside *sides;     /* by station */
    bool ends_square[2]; /* the first and the last end: where a bridge or tunnel goes on */
    buffer marked;       /* of ribbon_column: those where it may put paint, or keep other paint away */
} street;

typedef struct visit visit;

typedef struct {
    draft *tile;
    street *streets;
    size_t count;
    feature_list buildings;
    density_map *densities;
    GHashTable *nodes;
    visit *visits;
} network;

/* One way out of a node. */
typedef struct {
    street *way;
    map_point heading; /* of length 1 */
    bool is_forward;   /* in the way's own direction */
} arm;

/* NULL where there is no way. */
network *network_new(draft *tile);
void network_free(network *ways);

/* As it is in a built-up place. */
const street_section *network_section(const network *ways, street *way);
/* Those of bridges and tunnels too. Their sections are ready. Returns how many. */
size_t network_arms(const network *ways, map_point node, arm out[MOST_ARMS]);
/* The `street_level_at` a node of a line, within NETWORK_MARGIN. */
float network_level_at(const network *ways, map_point node);
/* How far along `heading` the edges of the roads of `least_rank` or more are, which cross there. */
float arms_clearance(const arm *arms, size_t count, map_point heading, float least_rank);

static inline const street_section *street_section_at(const street *way, size_t index)
{
    return way->sides[index].around.is_built_up ? &way->section : &way->rural;
}

/* Vehicles set the level, and paths give way to it. */
static inline bool street_is_driven(const street *way)
{
    return way->section.kind == WAY_ROAD || way->section.kind == WAY_RUNWAY ||
           section_has_rails(&way->section);
}

bool street_is_in_junction(const street *way, float along);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(network, network_free)
