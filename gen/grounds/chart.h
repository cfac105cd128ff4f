/* What is mapped, as obstacles on a grid that may reach far beyond the tile, and routes between them. */
#pragma once
#include "gen/grounds/steps.h"

/* Later ones are drawn over earlier ones. */
typedef enum {
    CHART_OPEN,
    CHART_FIELD, /* a park or farmland: it may be crossed, but is nobody's yard */
    CHART_KEPT,  /* a pitch, a playground */
    CHART_CREEK,
    CHART_WATER,
    CHART_BARRIER,
    CHART_PATH,
    CHART_DRIVEWAY,
    CHART_ROAD,
    CHART_CLOSED, /* a railway, a motorway, and all beyond the grid */
    CHART_BUILDING,
} chart_kind;

/* Sets of kinds have a bit for each. */
enum {
    CHART_LAND = 1 << CHART_OPEN | 1 << CHART_FIELD,
    CHART_STREETS = 1 << CHART_PATH | 1 << CHART_DRIVEWAY | 1 << CHART_ROAD,
};

typedef struct {
    grid cells;
    uint8_t *kinds;
} chart;

/* It is true within the `wanted` boxes. */
chart chart_draw(const draft *tile, grid cells, const column_box *wanted, size_t wanted_count);
void chart_clear(chart *map);

static inline bool chart_has(const chart *map, column_pos at, unsigned kinds)
{
    int32_t step = map->cells.step, x = (step > 1 ? floor_div(at.x, step) : at.x) - map->cells.x,
            z = (step > 1 ? floor_div(at.z, step) : at.z) - map->cells.z;
    bool is_inside = x >= 0 && z >= 0 && x < map->cells.size.width && z < map->cells.size.height;
    return kinds >> (is_inside ? map->kinds[(size_t)z * map->cells.size.width + x] : CHART_CLOSED) & 1;
}

/* Whether all between the columns of the two points is of these kinds. */
bool chart_is_clear(const chart *map, map_point from, map_point to, unsigned kinds);

typedef struct {
    map_point from, to; /* the latter only without `goals` */
    unsigned passable, goals;
    int reach; /* blocks each way from the start */
} route_wish;

/* The corners of a short route, as map_point; NULL when there is none. The caller frees it. */
GArray *chart_route(const chart *map, route_wish wish);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(chart, chart_clear)
