/* Each joint rests at the mean of its neighbours, weighted by nearness. Along one way that is a straight line
 * from landing to landing, and where ways fork it is still smooth. */
#include "gen/structures/network.h"

enum { MOST_ROUNDS = 400 };

/* The knots of a strand from one joint to the next. */
typedef struct {
    const knot *first, *last;
    int from, to; /* joints */
    double weight;
} run;

typedef struct {
    GArray *runs, *nodes; /* the node of each joint */
    int *joint_numbers;   /* by node: one more than its joint's index */
} framework;

static int link_count(const network *net, int node)
{
    int count = 0;
    for (int i = node_at(net, node)->first_link; i >= 0; i = link_at(net, i)->next)
        count++;
    return count;
}

static int joint_of(framework *frame, int node)
{
    if (frame->joint_numbers[node] == 0)
        frame->joint_numbers[node] = (int)g_array_append_val(frame->nodes, node)->len;
    return frame->joint_numbers[node] - 1;
}

static void add_runs(const network *net, framework *frame, const strand *way)
{
    const knot *first = knots_of(net, way), *end = first + way->knot_count;
    for (const knot *last = first + 1; last < end; last++) {
        if (last + 1 < end && link_count(net, last->node) == 2)
            continue;
        /* Steps hang from a deck, and do not pull it down. */
        double weight = (way->way.section.kind == WAY_STEPS ? 0.01 : 1) / fmax(last->along - first->along, 1);
        run added = {first, last, joint_of(frame, first->node), joint_of(frame, last->node), weight};
        g_array_append_val(frame->runs, added);
        first = last;
    }
}

/* A deck that just stops meets the land there. One that stops over water was cut. */
static void anchor_loose_ends(network *net, const strand *way)
{
    for (int end = 0; end < 2; end++) {
        int node = knots_of(net, way)[end ? way->knot_count - 1 : 0].node;
        map_point at = node_at(net, node)->at;
        if (link_count(net, node) == 1 && !ground_is_water(survey_ground(net->around, column_of_point(at)))) {
            node_at(net, node)->rest = street_level_at(net->around, at);
            node_at(net, node)->is_loose_end = true;
        }
    }
}

/* The pull on each joint that can move. Returns its product with `values`. */
static double pull(const framework *frame, const double *give, const double *values, double *out)
{
    memset(out, 0, frame->nodes->len * sizeof *out);
    for (guint i = 0; i < frame->runs->len; i++) {
        const run *next = &g_array_index(frame->runs, run, i);
        double force = next->weight * (values[next->to] - values[next->from]);
        out[next->from] += give[next->from] > 0 ? force : 0;
        out[next->to] -= give[next->to] > 0 ? force : 0;
    }
    double product = 0;
    for (guint i = 0; i < frame->nodes->len; i++)
        product += out[i] * values[i];
    return product;
}

/* Conjugate gradients. `give` is 0 for a joint that is fixed, else the inverse of its weights' sum. */
static void balance(const framework *frame, const double *give, double *levels)
{
    guint count = frame->nodes->len;
    g_autofree double *left = g_new0(double, count), *heading = g_new0(double, count),
                      *response = g_new0(double, count);
    pull(frame, give, levels, left);
    double before = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double size = 0;
        for (guint i = 0; i < count; i++)
            size += left[i] * left[i] * give[i];
        if (size < 1e-9)
            return;
        for (guint i = 0; i < count; i++)
            heading[i] = left[i] * give[i] + heading[i] * size / before;
        double step = -size / pull(frame, give, heading, response);
        for (guint i = 0; i < count; i++) {
            levels[i] += step * heading[i];
            left[i] += step * response[i];
        }
        before = size;
    }
}

static void spread_levels(const framework *frame, double *levels)
{
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (guint i = 0; i < frame->runs->len; i++) {
            const run *next = &g_array_index(frame->runs, run, i);
            double *from = &levels[next->from], *to = &levels[next->to];
            if (!isnan(*from) != !isnan(*to)) {
                *from = *to = fmax(*from, *to);
                has_spread = true;
            }
        }
    }
}

/* A bore whose portals are not in the data lies level with its lowest end. False when there is no such bore.
 */
static bool hold_lowest_end(const network *net, const framework *frame, double *levels, double *give)
{
    int lowest = -1;
    float lowest_level = INFINITY;
    for (int i = 0; i < (int)frame->nodes->len; i++) {
        int node = g_array_index(frame->nodes, int, i);
        if (!isnan(levels[i]) || !node_has(node_at(net, node), CARRIED_BY_BORE) || link_count(net, node) != 1)
            continue;
        float level = survey_ground(net->around, column_of_point(node_at(net, node)->at)).level;
        lowest = level < lowest_level ? i : lowest;
        lowest_level = fminf(level, lowest_level);
    }
    if (lowest >= 0) {
        levels[lowest] = lowest_level;
        give[lowest] = 0;
    }
    return lowest >= 0;
}

/* Joints that nothing holds stay not a number. */
static void start_levels(const network *net, const framework *frame, double *levels, double *give)
{
    const run *runs = (void *)frame->runs->data;
    for (guint i = 0; i < frame->runs->len; i++) {
        give[runs[i].from] += runs[i].weight;
        give[runs[i].to] += runs[i].weight;
    }
    for (guint i = 0; i < frame->nodes->len; i++) {
        levels[i] = node_at(net, g_array_index(frame->nodes, int, i))->rest;
        give[i] = isnan(levels[i]) ? 1 / give[i] : 0;
    }
    do
        spread_levels(frame, levels);
    while (hold_lowest_end(net, frame, levels, give));
}

void network_stretch_chords(network *net)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(run));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree int *joint_numbers = g_new0(int, net->nodes->len);
    framework frame = {runs, nodes, joint_numbers};
    for (guint i = 0; i < net->strands->len; i++) {
        const strand *way = strand_at(net, i);
        if (way->way.carried_by == CARRIED_BY_DECK)
            anchor_loose_ends(net, way);
        if (way->way.carried_by != CARRIED_BY_GROUND && !way->way.bore.follows_ground)
            add_runs(net, &frame, way);
    }
    if (runs->len == 0)
        return;
    g_autofree double *levels = g_new0(double, nodes->len), *give = g_new0(double, nodes->len);
    start_levels(net, &frame, levels, give);
    for (guint i = runs->len; i-- > 0;) {
        if (isnan(levels[g_array_index(runs, run, i).from]))
            g_array_remove_index_fast(runs, i);
    }
    for (guint i = 0; i < nodes->len; i++)
        levels[i] = isnan(levels[i]) ? 0 : levels[i];
    balance(&frame, give, levels);
    for (guint i = 0; i < runs->len; i++) {
        const run *next = &g_array_index(runs, run, i);
        float length = fmaxf(next->last->along - next->first->along, 1e-3F);
        for (const knot *here = next->first; here <= next->last; here++)
            node_at(net, here->node)->rest = mix((float)levels[next->from], (float)levels[next->to],
                                                 (here->along - next->first->along) / length);
    }
}
