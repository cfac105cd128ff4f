/* Ways that cross or lie over one another are stacked, and those that run side by side are tied. */
#include "gen/structures/network.h"

enum {
    BIN_SIZE = 16,
    LONGEST_SEGMENT = 12,
    WIDEST_HALF = 10, /* of the other way, as far as the search goes */
    WIDEST_GAP = 6,   /* between the edges of two ways on one deck */
    LONGEST_OVERLAP = 24,
    /* Ways that join within this distance along them are merging, and cannot be at different levels. */
    MERGING_REACH = 100,
    CROSSING_REACH = 14,
    ABUTMENT_REACH = 25,
};

#define PARALLEL 0.85
/* From a road's surface to that of the deck over it: four clear blocks, whatever the rounding and slabs. */
#define DECK_GAP 6.5F
#define ROOF_GAP 2.5F

/* From a knot to the next. */
typedef struct {
    const strand *way;
    const knot *from;
} segment;

/* With what tells at a glance that it is too far off. */
typedef struct {
    segment part;
    map_point ends[2];
    float half_width;
    carrier carried_by;
    int next; /* in its bin */
} binned_segment;

typedef struct {
    segment nearest;
    double distance, share;
} neighbour;

typedef struct {
    network *net;
    grid cells;
    int *bins;
    GArray *segments, *beside, *queue;
    guint *places; /* by strand: where it is in `beside`, if it is there */
    float *walked; /* by node, from `walked_from` */
    int walked_from;
} overlap_search;

static map_point point_of(const network *net, const knot *tied)
{
    return node_at(net, tied->node)->at;
}

static double cosine_of(const network *net, segment first, segment second)
{
    map_point a = point_of(net, first.from), b = point_of(net, first.from + 1);
    map_point c = point_of(net, second.from), d = point_of(net, second.from + 1);
    return fabs((b.x - a.x) * (d.x - c.x) + (b.z - a.z) * (d.z - c.z)) /
           fmax(point_distance(a, b) * point_distance(c, d), 1e-9);
}

static bool is_left_of(map_point from, map_point to, map_point point)
{
    return (to.x - from.x) * (point.z - from.z) < (to.z - from.z) * (point.x - from.x);
}

static bool segments_cross(const binned_segment *first, const binned_segment *second)
{
    map_point a = first->ends[0], b = first->ends[1], c = second->ends[0], d = second->ends[1];
    return is_left_of(a, b, c) != is_left_of(a, b, d) && is_left_of(c, d, a) != is_left_of(c, d, b);
}

/* Fills `walked` as far as MERGING_REACH, and leaves the nodes that it reached in the queue. */
static void walk_from(overlap_search *search, int start)
{
    if (search->walked_from == start)
        return;
    for (guint i = 0; i < search->queue->len; i++)
        search->walked[g_array_index(search->queue, int, i)] = INFINITY;
    g_array_set_size(search->queue, 0);
    g_array_append_val(search->queue, start);
    search->walked[start] = 0;
    search->walked_from = start;
    for (guint head = 0; head < search->queue->len; head++) {
        int from = g_array_index(search->queue, int, head);
        for (int i = node_at(search->net, from)->first_link; i >= 0; i = link_at(search->net, i)->next) {
            const network_link *link = link_at(search->net, i);
            if (!link->along || link->along->way.section.kind == WAY_STEPS)
                continue;
            float distance = search->walked[from] + link->length;
            if (distance < MERGING_REACH && distance < search->walked[link->to]) {
                search->walked[link->to] = distance;
                g_array_append_vals(search->queue, &link->to, 1);
            }
        }
    }
}

static float walked_to(overlap_search *search, int node, segment other)
{
    walk_from(search, node);
    return fminf(search->walked[other.from[0].node], search->walked[other.from[1].node]);
}

static bool is_near_landing(overlap_search *search, int node)
{
    walk_from(search, node);
    for (guint i = 0; i < search->queue->len; i++) {
        int other = g_array_index(search->queue, int, i);
        if (search->walked[other] < ABUTMENT_REACH && node_is_landing(node_at(search->net, other)))
            return true;
    }
    return false;
}

static float rest_of(const network *net, segment part)
{
    return node_at(net, part.from->node)->rest;
}

/* Whether `own` goes over or under `other`, rather than the other way about. `own` is not on the ground. */
static bool gives_way(const network *net, segment own, segment other)
{
    const carried_way *a = &own.way->way, *b = &other.way->way;
    float sign = a->carried_by == CARRIED_BY_DECK ? 1 : -1;
    float apart = sign * (rest_of(net, own) - rest_of(net, other));
    if (b->carried_by == CARRIED_BY_GROUND)
        return true;
    /* In a mountain, where the portals are says more than the layers do. */
    if (fabsf(apart) > (a->layer == b->layer ? 1 : 2 * DECK_GAP))
        return apart > 0;
    return a->layer != b->layer ? sign * (float)(a->layer - b->layer) > 0
                                : a->mapped->id.number > b->mapped->id.number;
}

static void stack(network *net, const strand *own, int node, const strand *other, int other_node)
{
    bool is_deck = own->way.carried_by == CARRIED_BY_DECK;
    network_node *met = node_at(net, other_node);
    if (!met->is_near || !node_at(net, node)->is_near || node == other_node)
        return;
    if (other->way.carried_by == CARRIED_BY_GROUND && isnan(met->rest))
        met->rest = street_level_at(net->around, met->at);
    float scale = fmaxf((float)geo_blocks(net->inputs->frame, 1), 1);
    stacking added = {is_deck ? node : other_node, is_deck ? other_node : node,
                      is_deck ? DECK_GAP * scale : own->way.bore.headroom + ROOF_GAP, own->way.layer,
                      own->way.carried_by};
    g_array_append_val(net->stackings, added);
}

/* The knots of a strand within `reach` of a segment of it. */
static void widen(const network *net, segment part, double reach, const knot *out[2])
{
    const knot *first = knots_of(net, part.way), *last = first + part.way->knot_count - 1;
    for (out[0] = part.from; out[0] > first && part.from[0].along - out[0][-1].along < reach;)
        out[0]--;
    for (out[1] = part.from + 1; out[1] < last && out[1][1].along - part.from[1].along < reach;)
        out[1]++;
}

static void stack_crossing(overlap_search *search, segment own, segment other)
{
    network *net = search->net;
    const carried_way *a = &own.way->way, *b = &other.way->way;
    double cosine = cosine_of(net, own, other), sine = sqrt(fmax(1 - cosine * cosine, 0.01));
    bool may_merge = cosine > PARALLEL && a->carried_by == b->carried_by;
    bool is_flat_crossing = a->carried_by == b->carried_by && a->layer == b->layer &&
                            (may_merge || (section_has_rails(&a->section) && section_has_rails(&b->section)));
    if (is_flat_crossing || !gives_way(net, own, other) ||
        walked_to(search, own.from->node, other) < (may_merge ? MERGING_REACH : CROSSING_REACH))
        return;
    double own_half = section_widest_reach(&a->section) + 1,
           other_half = section_widest_reach(&b->section) + 1;
    const knot *owns[2], *others[2];
    widen(net, own, fmin((other_half + own_half * cosine) / sine, LONGEST_OVERLAP), owns);
    widen(net, other, fmin((own_half + other_half * cosine) / sine, LONGEST_OVERLAP), others);
    for (const knot *here = owns[0]; here <= owns[1]; here++) {
        for (const knot *there = others[0]; there <= others[1]; there++) {
            if (point_distance(point_of(net, here), point_of(net, there)) <
                own_half + other_half + LONGEST_SEGMENT)
                stack(net, own.way, here->node, other.way, there->node);
        }
    }
}

/* The node is kept at the other way's level beside it. */
static void tie(network *net, int node, const neighbour *other)
{
    const knot *from = other->nearest.from;
    int end = other->share > 0.5;
    float offset = (float)fabs(other->share - end) * (from[1].along - from[0].along);
    if (from[end].node != node)
        network_link_to(net, from[end].node, (network_link){node, 0, offset, NULL});
}

static void meet_beside(overlap_search *search, segment own, int node, const neighbour *met)
{
    network *net = search->net;
    segment other = met->nearest;
    const carried_way *a = &own.way->way, *b = &other.way->way;
    bool is_deck = a->carried_by == CARRIED_BY_DECK;
    double own_half = section_widest_reach(&a->section), other_half = section_widest_reach(&b->section);
    double gap = met->distance - own_half - other_half;
    if (gap > (is_deck ? WIDEST_GAP : 3) || cosine_of(net, own, other) < PARALLEL)
        return;
    bool is_over = is_deck ? met->distance < fmax(own_half, other_half) : gap < 2;
    /* A footway on the next layer is far more often beside the traffic than over it. */
    is_over &= !(is_deck && b->carried_by == CARRIED_BY_DECK && is_on_foot(&a->section) &&
                 b->section.kind == WAY_ROAD && a->layer == b->layer + 1);
    if (b->carried_by == CARRIED_BY_GROUND) {
        if (is_over && !is_near_landing(search, node) && walked_to(search, node, other) > MERGING_REACH)
            stack(net, own.way, node, other.way, other.from[met->share > 0.5].node);
        return;
    }
    bool is_apart = fabsf(rest_of(net, own) - rest_of(net, other)) > DECK_GAP - 2;
    bool is_level =
        !is_apart && (a->layer == b->layer || (is_over && walked_to(search, node, other) < MERGING_REACH));
    /* A path on a higher layer may be above the road beside it, but is not below it. */
    bool is_raised_path = is_deck && !is_over && is_on_foot(&a->section) && a->layer > b->layer;
    if (is_level || is_raised_path) {
        if (a->section.kind != WAY_STEPS && b->section.kind != WAY_STEPS)
            tie(net, node, met);
    } else if (is_over && gives_way(net, own, other)) {
        stack(net, own.way, node, other.way, other.from[met->share > 0.5].node);
    }
}

static void note_nearest(overlap_search *search, map_point at, const binned_segment *binned, double reach)
{
    const network *net = search->net;
    segment other = binned->part;
    map_point from = binned->ends[0], to = binned->ends[1];
    double share = segment_share(from, to, at), distance = point_distance(point_between(from, to, share), at);
    if (distance > reach)
        return;
    guint *place = &search->places[other.way - strand_at(net, 0)];
    neighbour found = {other, distance, share}, *all = (void *)search->beside->data;
    if (*place >= search->beside->len || all[*place].nearest.way != other.way)
        *place = g_array_append_val(search->beside, found)->len - 1;
    else if (distance < all[*place].distance)
        all[*place] = found;
}

/* A way that goes on from where this one ends is not beside it. */
static bool is_abreast(const network *net, map_point at, const neighbour *met)
{
    map_point from = point_of(net, met->nearest.from), to = point_of(net, met->nearest.from + 1);
    map_point foot = point_between(from, to, met->share);
    return fabs((at.x - foot.x) * (to.x - from.x) + (at.z - foot.z) * (to.z - from.z)) <
           2 * point_distance(from, to);
}

/* `end` is 0 or 1: the knot of the segment that looks about. */
static void look_about(overlap_search *search, int index, int end)
{
    network *net = search->net;
    const binned_segment *all = (const void *)search->segments->data, *own = &all[index];
    int node = own->part.from[end].node, reach = (int)own->half_width + WIDEST_HALF + WIDEST_GAP;
    map_point at = node_at(net, node)->at;
    column_box area = box_around(at, reach);
    size_t first = grid_index(search->cells, area.min), last = grid_index(search->cells, area.max);
    size_t width = (size_t)search->cells.size.width;
    g_array_set_size(search->beside, 0);
    for (size_t row = first / width; row <= last / width; row++) {
        for (size_t bin = row * width + first % width; bin <= row * width + last % width; bin++) {
            for (int i = search->bins[bin]; i > 0; i = all[i - 1].next) {
                const binned_segment *other = &all[i - 1];
                double beside = own->half_width + other->half_width + WIDEST_GAP + 1;
                double east = other->ends[0].x - at.x, south = other->ends[0].z - at.z;
                double farthest = MAX(beside, LONGEST_SEGMENT + 1) + LONGEST_SEGMENT;
                if (east * east + south * south > farthest * farthest || other->part.way == own->part.way ||
                    (other->carried_by != own->carried_by && other->carried_by != CARRIED_BY_GROUND))
                    continue;
                if (end == 0 && segments_cross(own, other))
                    stack_crossing(search, own->part, other->part);
                note_nearest(search, at, other, beside);
            }
        }
    }
    for (guint i = 0; i < search->beside->len; i++) {
        const neighbour *met = &g_array_index(search->beside, neighbour, i);
        if (is_abreast(net, at, met))
            meet_beside(search, own->part, node, met);
    }
}

static void bin_segments(overlap_search *search, const strand *way)
{
    const network *net = search->net;
    const knot *first = knots_of(net, way);
    for (const knot *from = first; from + 1 < first + way->knot_count; from++) {
        if (!node_at(net, from[0].node)->is_near || !node_at(net, from[1].node)->is_near ||
            from[1].along - from[0].along > LONGEST_SEGMENT)
            continue;
        map_point middle = point_between(point_of(net, from), point_of(net, from + 1), 0.5);
        int *bin = &search->bins[grid_index(search->cells, column_of_point(middle))];
        binned_segment added = {{way, from},
                                {point_of(net, from), point_of(net, from + 1)},
                                section_widest_reach(&way->way.section),
                                way->way.carried_by,
                                *bin};
        g_array_append_val(search->segments, added);
        *bin = (int)search->segments->len;
    }
}

void network_find_overlaps(network *net)
{
    grid cells = grid_over(net->near, BIN_SIZE);
    g_autofree int *bins = g_new0(int, field_count(cells.size));
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(binned_segment));
    g_autoptr(GArray) beside = g_array_new(FALSE, FALSE, sizeof(neighbour));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree guint *places = g_new0(guint, net->strands->len);
    g_autofree float *walked = node_values(net, INFINITY);
    overlap_search search = {net, cells, bins, segments, beside, queue, places, walked, NO_NODE};
    for (guint i = 0; i < net->strands->len; i++)
        bin_segments(&search, strand_at(net, i));
    for (int i = 0; i < (int)segments->len; i++) {
        segment own = g_array_index(segments, binned_segment, i).part;
        if (own.way->way.carried_by == CARRIED_BY_GROUND)
            continue;
        look_about(&search, i, 0);
        if (own.from + 2 == knots_of(net, own.way) + own.way->knot_count)
            look_about(&search, i, 1);
    }
}
