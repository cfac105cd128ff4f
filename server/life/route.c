/* A flood by cost from the start, with a bucket for each cost. Of the places at its rim, the one that lies
 * furthest the walker's way is the goal, so short dead ends are passed by. */
#include "server/life/route.h"

#include <math.h>

enum {
    REACH = ROUTE_STEPS - 1,
    SIDE = 2 * REACH + 1,
    NODES = SIDE * SIDE * FOOTING_LAYERS,
    CHUNKS_ACROSS = SIDE / CHUNK_SIZE + 2,
    STRAIGHT_COST = 5,
    DIAGONAL_COST = 7,
    EDGE_COST = 1, /* beside a kerb or a wall */
    RIM_COST = REACH * STRAIGHT_COST,
    BUCKETS = DIAGONAL_COST + EDGE_COST + 1,
    UNREACHED = UINT8_MAX,
};

struct router {
    column_pos corner;
    chunk_pos first_chunk;
    const footings *chunks[CHUNKS_ACROSS][CHUNKS_ACROSS];
    uint8_t costs[NODES];
    uint16_t parents[NODES];
    uint16_t buckets[BUCKETS][NODES];
    int bucket_sizes[BUCKETS];
};

router *router_new(void)
{
    return g_new(router, 1);
}

void router_free(router *finder)
{
    g_free(finder);
}

static inline const footing *layers_at(const router *finder, column_pos at)
{
    return footings_at(
        finder->chunks[(at.z >> 4) - finder->first_chunk.z][(at.x >> 4) - finder->first_chunk.x], at);
}

static inline int node_of(const router *finder, column_pos at, const footing *layer)
{
    return ((at.z - finder->corner.z) * SIDE + at.x - finder->corner.x) * FOOTING_LAYERS +
           (int)(layer - layers_at(finder, at));
}

static inline column_pos column_of_node(const router *finder, int node)
{
    return (column_pos){finder->corner.x + node / FOOTING_LAYERS % SIDE,
                        finder->corner.z + node / FOOTING_LAYERS / SIDE};
}

static inline void reach(router *finder, int node, int parent, int cost)
{
    if (cost >= finder->costs[node])
        return;
    finder->costs[node] = (uint8_t)cost;
    finder->parents[node] = (uint16_t)parent;
    finder->buckets[cost % BUCKETS][finder->bucket_sizes[cost % BUCKETS]++] = (uint16_t)node;
}

static inline bool is_level_with(const footing *own, const footing *other)
{
    return other && other->level == own->level;
}

static void spread(router *finder, int node, int cost)
{
    static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    column_pos at = column_of_node(finder, node);
    const footing *own = layers_at(finder, at) + node % FOOTING_LAYERS, *beside[4];
    for (int i = 0; i < 4; i++)
        beside[i] =
            footing_step(own, layers_at(finder, (column_pos){at.x + steps[i][0], at.z + steps[i][1]}));
    cost += beside[0] && beside[1] && beside[2] && beside[3] ? 0 : EDGE_COST;
    for (int i = 0, next = 1; i < 4; i++, next = (i + 1) % 4) {
        if (!beside[i])
            continue;
        column_pos to = {at.x + steps[i][0], at.z + steps[i][1]};
        reach(finder, node_of(finder, to, beside[i]), node, cost + STRAIGHT_COST);
        /* A corner is cut only where the body, which touches all four columns, cannot catch on any. */
        if (!is_level_with(own, beside[i]) || !is_level_with(own, beside[next]))
            continue;
        to = (column_pos){to.x + steps[next][0], to.z + steps[next][1]};
        const footing *across = footing_step(own, layers_at(finder, to));
        if (is_level_with(own, across))
            reach(finder, node_of(finder, to, across), node, cost + DIAGONAL_COST);
    }
}

static void begin(router *finder, walkways *ways, column_pos at)
{
    finder->corner = (column_pos){at.x - REACH, at.z - REACH};
    chunk_pos first = finder->first_chunk = chunk_of_column(finder->corner);
    for (int z = 0; z < CHUNKS_ACROSS; z++) {
        for (int x = 0; x < CHUNKS_ACROSS; x++)
            finder->chunks[z][x] = walkways_of(ways, (chunk_pos){first.x + x, first.z + z});
    }
    memset(finder->costs, UNREACHED, sizeof finder->costs);
    memset(finder->bucket_sizes, 0, sizeof finder->bucket_sizes);
}

static route trace(const router *finder, int goal)
{
    route found = {.count = 1, .goes_on = finder->costs[goal] >= RIM_COST};
    for (int node = goal; finder->costs[node] > 0; node = finder->parents[node])
        found.count++;
    for (int i = found.count, node = goal; i-- > 0; node = finder->parents[node])
        found.columns[i] = column_of_node(finder, node);
    return found;
}

route route_find(router *finder, walkways *ways, column_pos at, const footing *from, map_point way)
{
    begin(finder, ways, at);
    int goal = node_of(finder, at, from);
    reach(finder, goal, goal, 0);
    double best = -INFINITY;
    for (int cost = 0; cost < RIM_COST + BUCKETS; cost++) {
        int *waiting = &finder->bucket_sizes[cost % BUCKETS];
        while (*waiting > 0) {
            int node = finder->buckets[cost % BUCKETS][--*waiting];
            if (finder->costs[node] != cost)
                continue;
            if (cost < RIM_COST) {
                goal = node; /* the farthest, if there is no rim */
                spread(finder, node, cost);
                continue;
            }
            column_pos end = column_of_node(finder, node);
            double gain = (end.x - at.x) * way.x + (end.z - at.z) * way.z;
            goal = gain > best ? node : goal;
            best = fmax(best, gain);
        }
    }
    return trace(finder, goal);
}
