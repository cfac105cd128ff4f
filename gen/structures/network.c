#include "gen/structures/network.h"

enum {
    NEAR_SPACING = 6, /* at least, between knots */
    FAR_SPACING = 20,
    FAR_DECK_REACH = 1200, /* from the corner; beyond it, a deck has knots only at junctions */
    BESIDE_ROAD = 40,
};

void network_link_to(network *net, int from, network_link link)
{
    link.next = node_at(net, from)->first_link;
    node_at(net, from)->first_link = (int)net->links->len;
    g_array_append_val(net->links, link);
}

void network_spread(const network *net, float *values, const float *costs, const float *least)
{
    guint count = net->nodes->len, head = 0, waiting = 0;
    g_autofree int *queue = g_new(int, count);
    g_autofree bool *is_waiting = g_new0(bool, count);
    for (guint i = 0; i < count; i++) {
        if ((is_waiting[i] = isfinite(values[i])))
            queue[waiting++] = (int)i;
    }
    for (; waiting > 0; waiting--, head = head + 1 == count ? 0 : head + 1) {
        int from = queue[head];
        for (int i = node_at(net, from)->first_link; i >= 0; i = link_at(net, i)->next) {
            int to = link_at(net, i)->to;
            float value = values[from] + costs[i];
            value = least && least[to] > value ? least[to] : value;
            if (!(value < values[to] - 1e-3F))
                continue;
            values[to] = value;
            if (!is_waiting[to])
                queue[(head + waiting++) % count] = to;
            is_waiting[to] = true;
        }
        is_waiting[from] = false;
    }
}

static int add_node(network *net, map_point at)
{
    network_node added = {at, -1, .is_near = box_contains(net->near, column_of_point(at)), .rest = NAN};
    g_array_append_val(net->nodes, added);
    return (int)net->nodes->len - 1;
}

/* The ways that use one point of the map. */
typedef struct {
    int uses, bore_arms;
    map_point bore_heading;           /* the sum of the directions in which bores leave it */
    bool has_rails[2], has_others[2]; /* above and below ground */
    int nodes[3];                     /* at the surface; of bores without rails, and with them */
} junction;

static void add_bore_arm(junction *met, map_point from, map_point to)
{
    double length = fmax(point_distance(from, to), 1e-9);
    met->bore_heading.x += (to.x - from.x) / length;
    met->bore_heading.z += (to.z - from.z) / length;
    met->bore_arms++;
}

/* `all` has room for every point. */
static GHashTable *find_junctions(const network *net, junction *all)
{
    GHashTable *junctions = point_table_new();
    for (guint i = 0; i < net->strands->len; i++) {
        const carried_way *way = &strand_at(net, i)->way;
        const map_point *first = way->mapped->parts->points, *end = first + way->mapped->parts->count;
        bool is_bore = way->carried_by == CARRIED_BY_BORE;
        for (const map_point *point = first; point < end; point++) {
            junction *met = g_hash_table_lookup(junctions, point);
            if (!met) {
                *(met = all++) = (junction){.nodes = {NO_NODE, NO_NODE, NO_NODE}};
                g_hash_table_insert(junctions, (void *)point, met);
            }
            met->uses++;
            (section_has_rails(&way->section) ? met->has_rails : met->has_others)[is_bore] = true;
            if (is_bore && point > first)
                add_bore_arm(met, *point, point[-1]);
            if (is_bore && point + 1 < end)
                add_bore_arm(met, *point, point[1]);
        }
    }
    return junctions;
}

/* A bore comes to the surface only where it ends in a way of its own sort. Anything else that shares its
 * nodes is a lift, an emergency exit or a slip of the mouse. */
static int node_of_junction(network *net, junction *met, const strand *way, map_point at)
{
    if (met->uses < 2)
        return NO_NODE;
    bool is_portal = point_distance(met->bore_heading, (map_point){0, 0}) > 0.75 * met->bore_arms &&
                     ((met->has_rails[0] && met->has_rails[1]) || (met->has_others[0] && met->has_others[1]));
    bool is_buried = way->way.carried_by == CARRIED_BY_BORE && !is_portal;
    int *node = &met->nodes[is_buried ? 1 + section_has_rails(&way->way.section) : 0];
    if (*node == NO_NODE)
        *node = add_node(net, at);
    return *node;
}

static float spacing_at(const network *net, const strand *way, map_point at)
{
    if (box_contains(net->near, column_of_point(at)))
        return NEAR_SPACING;
    return way->way.carried_by == CARRIED_BY_DECK &&
                   point_distance(at, box_middle(net->near)) < FAR_DECK_REACH
               ? FAR_SPACING
               : INFINITY;
}

static void weave_strand(network *net, strand *way, GHashTable *junctions)
{
    g_autoptr(course) line = course_new(way->way.mapped->parts);
    way->first_knot = net->knots->len;
    knot last = {NO_NODE, 0};
    for (size_t i = 0; i < line->count; i++) {
        const station *here = &line->stations[i];
        int node = here->node < 0
                       ? NO_NODE
                       : node_of_junction(net, g_hash_table_lookup(junctions, &here->at), way, here->at);
        if (node == NO_NODE && i > 0 && i + 1 < line->count &&
            here->along - last.along < spacing_at(net, way, here->at))
            continue;
        knot next = {node == NO_NODE ? add_node(net, here->at) : node, here->along};
        node_at(net, next.node)->carriers |= 1U << way->way.carried_by;
        if (i > 0 && next.node != last.node) {
            float length = MAX(next.along - last.along, 0.05F);
            network_link_to(net, last.node, (network_link){next.node, 0, length, way});
            network_link_to(net, next.node, (network_link){last.node, 0, length, way});
        }
        g_array_append_val(net->knots, next);
        last = next;
    }
    way->knot_count = net->knots->len - way->first_knot;
}

static bool is_driven(const network *net, int node, bool on_ground)
{
    for (int i = node_at(net, node)->first_link; i >= 0; i = link_at(net, i)->next) {
        const carried_way *way = &link_at(net, i)->along->way;
        if ((way->carried_by == CARRIED_BY_GROUND) == on_ground && !is_on_foot(&way->section))
            return true;
    }
    return false;
}

/* A path beside a road that climbs to a bridge climbs with it, but no road moves for a footbridge. */
static void find_ramps(network *net)
{
    g_autoptr(GArray) driven = g_array_new(FALSE, FALSE, sizeof(map_point));
    g_autofree float *spent = node_values(net, INFINITY), *costs = g_new(float, net->links->len);
    for (int on_foot = 0; on_foot < 2; on_foot++) {
        for (int i = 0; i < (int)net->nodes->len; i++) {
            if (!node_is_landing(node_at(net, i)) || is_driven(net, i, false) == on_foot)
                continue;
            bool is_beside_road = !on_foot;
            for (guint road = 0; road < driven->len && !is_beside_road; road++)
                is_beside_road =
                    point_distance(g_array_index(driven, map_point, road), node_at(net, i)->at) < BESIDE_ROAD;
            if (!on_foot)
                g_array_append_val(driven, node_at(net, i)->at);
            if (!on_foot || !is_driven(net, i, true))
                spent[i] = fminf(spent[i], is_beside_road ? -RAMP_REACH : -FOOT_RAMP_REACH);
        }
        for (int i = 0; i < (int)net->links->len; i++) {
            const network_link *link = link_at(net, i);
            bool is_open = link->along->way.carried_by == CARRIED_BY_GROUND &&
                           !(on_foot && is_driven(net, link->to, true));
            costs[i] = is_open ? link->length : INFINITY;
        }
        network_spread(net, spent, costs, NULL);
    }
    for (int i = 0; i < (int)net->nodes->len; i++)
        node_at(net, i)->is_ramp = spent[i] < 0;
}

void network_weave(network *net)
{
    size_t points = 0;
    for (guint i = 0; i < net->strands->len; i++)
        points += strand_at(net, i)->way.mapped->parts->count;
    g_autofree junction *all = g_new(junction, points);
    g_autoptr(GHashTable) junctions = find_junctions(net, all);
    for (guint i = 0; i < net->strands->len; i++)
        weave_strand(net, &g_array_index(net->strands, strand, i), junctions);
    find_ramps(net);
    for (int i = 0; i < (int)net->nodes->len; i++) {
        network_node *node = node_at(net, i);
        bool matters = node->is_ramp;
        for (int link = node->first_link; link >= 0; link = link_at(net, link)->next)
            matters |= node_at(net, link_at(net, link)->to)->is_ramp;
        if (node_is_landing(node) || (matters && node->is_near && node_has(node, CARRIED_BY_GROUND)))
            node->rest = street_level_at(net->around, node->at);
    }
}
