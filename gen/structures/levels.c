/* Decks are pushed up and bores down, layer by layer, and drag their neighbours along within a grade. What
 * has been passed over or under is then pinned, so that no loop of ways can push itself for ever. */
#include "gen/structures/network.h"

enum { LOWEST_LAYER = -8, HIGHEST_LAYER = 8, MOST_SWEEPS = 160 };

/* How quickly a deck leaves its chord for the sake of water or open ground, and for a tagged height. */
#define EASY_GRADE 0.05F
#define TAGGED_GRADE 0.15F
/* What the approaches climb for the sake of water. */
#define APPROACH_RISE 2.0F
/* A ramp on a slope is this much steeper than the slope. */
#define EXTRA_GRADE 0.03F
/* Behind a portal, the ground over a bore thickens at this rate. Paths dive as steeply, and so need little
 * or no cutting. */
#define COVER_GRADE 0.35F
#define COVER 3.0F
/* Between the places that hold it up, a deck sags no more than a circle of this radius. */
#define SAG_RADIUS 6000.0F
#define OVER_RELAXATION 1.8F

/* Its values are negated levels for decks, so that both directions lower them. */
typedef struct {
    network *net;
    carrier moved;
    float sign;
    float *values, *least, *wanted;
    float *costs, *steep_costs;
    bool *is_pinned;
} push;

static void set_costs(push *state)
{
    const network *net = state->net;
    for (int from = 0; from < (int)net->nodes->len; from++) {
        for (int i = node_at(net, from)->first_link; i >= 0; i = link_at(net, i)->next) {
            const network_link *link = link_at(net, i);
            if (!link->along) {
                state->costs[i] = link->length * EASY_GRADE;
                state->steep_costs[i] = INFINITY;
                continue;
            }
            float natural = node_at(net, link->to)->rest - node_at(net, from)->rest;
            if (link->along->way.carried_by == CARRIED_BY_GROUND)
                natural = net->levels[link->to] - net->levels[from];
            natural = link->along->way.bore.follows_ground ? NAN : natural * state->sign;
            bool is_dug_path = state->moved == CARRIED_BY_BORE && link->along->way.section.kind == WAY_PATH;
            float grade = is_dug_path ? COVER_GRADE : link->along->grade;
            state->costs[i] = fmaxf(link->length * grade, natural + link->length * EXTRA_GRADE);
            state->steep_costs[i] =
                fmaxf(link->length * link->along->steepest, link->length * link->along->grade - natural);
        }
    }
}

/* How far each node can go without pulling at a pinned one. */
static void find_limits(push *state)
{
    guint count = state->net->nodes->len;
    for (guint i = 0; i < count; i++)
        state->least[i] = isnan(state->values[i]) ? NAN : state->is_pinned[i] ? -state->values[i] : INFINITY;
    network_spread(state->net, state->least, state->steep_costs, NULL);
    for (guint i = 0; i < count; i++)
        state->least[i] = state->is_pinned[i] ? state->values[i] : fminf(-state->least[i], state->values[i]);
}

static float taut_value(const push *state, int node)
{
    const network *net = state->net;
    float sum = 0, weights = 0, length = 0;
    for (int i = node_at(net, node)->first_link; i >= 0; i = link_at(net, i)->next) {
        const network_link *link = link_at(net, i);
        if (!link->along || isnan(state->values[link->to]))
            continue;
        float weight = (link->along->way.section.kind == WAY_STEPS ? 0.01F : 1) / link->length;
        sum += weight * state->values[link->to];
        weights += weight;
        length += link->length;
    }
    return weights > 0 ? (sum + length / 2 / SAG_RADIUS) / weights : state->values[node];
}

/* Lifts the dips between one crossing and the next. */
static void pull_taut(push *state)
{
    const network *net = state->net;
    g_autoptr(GArray) loose = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)net->nodes->len; i++) {
        const network_node *node = node_at(net, i);
        state->wanted[i] = state->values[i];
        if (node->carriers == 1U << CARRIED_BY_DECK && state->least[i] < state->values[i] &&
            node->first_link >= 0 && link_at(net, node->first_link)->next >= 0)
            g_array_append_val(loose, i);
    }
    float change = INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && change > 0.004F; sweep++) {
        change = 0;
        for (guint n = 0; n < loose->len; n++) {
            int i = g_array_index(loose, int, n);
            float value = mix(state->values[i], taut_value(state, i), OVER_RELAXATION);
            value = CLAMP(value, state->least[i], state->wanted[i]);
            change = MAX(change, fabsf(value - state->values[i]));
            state->values[i] = value;
        }
    }
}

static void grant_wishes(push *state)
{
    find_limits(state);
    for (guint i = 0; i < state->net->nodes->len; i++) {
        if (state->wanted[i] < state->values[i])
            state->values[i] = fmaxf(state->wanted[i], state->least[i]);
    }
    network_spread(state->net, state->values, state->costs, state->least);
}

/* From the nearest landing or loose end, in blocks. Steps can climb any height, and so do not count. */
static float *distances_inland(const network *net, carrier moved)
{
    float *inland = node_values(net, INFINITY);
    g_autofree float *costs = g_new(float, net->links->len);
    for (int i = 0; i < (int)net->nodes->len; i++) {
        const network_node *node = node_at(net, i);
        for (int n = node->first_link; n >= 0; n = link_at(net, n)->next) {
            const network_link *link = link_at(net, n);
            bool is_open = link->along && link->along->way.carried_by == moved;
            costs[n] = !is_open ? INFINITY : link->length * MAX(link->along->grade / 0.07F, 1);
        }
        if (node_is_landing(node))
            inland[i] = 0;
        else if (moved == CARRIED_BY_DECK && node->is_loose_end)
            inland[i] = -APPROACH_RISE / EASY_GRADE;
    }
    network_spread(net, inland, costs, NULL);
    return inland;
}

/* Rather than under it. */
static bool runs_along(const network *net, const strand *way, const knot *here, const bridge_span *crossing)
{
    const knot *other = here == knots_of(net, way) ? here + (way->knot_count > 1) : here - 1;
    span_place a = span_place_of(crossing, node_at(net, here->node)->at);
    span_place b = span_place_of(crossing, node_at(net, other->node)->at);
    return span_covers(crossing, a, 2) && fabsf(b.across - a.across) < fabsf(b.along - a.along) / 2 &&
           way->way.layer >= crossing->layer - 1 && way->way.section.kind != WAY_STEPS;
}

/* Far from the corner only spans count, which spares reading the ground there. */
static float deck_wish(const network *net, const strand *way, const knot *here, float inland)
{
    const network_node *node = node_at(net, here->node);
    float rest = isnan(node->rest) ? INFINITY : node->rest, wish = NAN;
    if (node->is_near) {
        ground_sample ground = survey_ground(net->around, column_of_point(node->at));
        wish = fminf(ground.level + way->way.deck.rise, rest + EASY_GRADE * inland);
        wish = ground_is_water(ground) ? fmaxf(wish, roundf(ground.level) + 1) : wish;
    }
    for (guint i = 0; i < net->spans->len; i++) {
        const bridge_span *crossing = &g_array_index(net->spans, bridge_span, i);
        float outwards = 2 * span_place_of(crossing, node->at).along / crossing->length - 1;
        if (crossing->clearance == 0 || fabsf(outwards) > 1 || !runs_along(net, way, here, crossing))
            continue;
        /* The clearance is for the middle half, and the deck curves down from there. */
        float camber = fminf(crossing->length / 100, crossing->clearance / 6) * (0.25F - outwards * outwards);
        float grade = crossing->is_clearance_tagged ? TAGGED_GRADE : EASY_GRADE;
        wish = fmaxf(wish, fminf(crossing->level - crossing->drop + crossing->clearance + camber,
                                 rest + APPROACH_RISE + grade * inland));
    }
    return wish;
}

static float bore_wish(const network *net, const strand *way, const network_node *node, float inland)
{
    column_pos at = column_of_point(node->at);
    int reach = (int)fminf(section_widest_reach(&way->way.section) + 2, TILE_APRON);
    ground_sample middle = survey_ground(net->around, at);
    float lowest = middle.bed, depth = way->way.bore.headroom + COVER;
    for (int corner = 0; corner < 4; corner++) {
        column_pos beside = {at.x + (corner & 1 ? reach : -reach), at.z + (corner & 2 ? reach : -reach)};
        lowest = fminf(lowest, survey_ground(net->around, beside).bed);
    }
    return ground_is_water(middle) ? lowest - depth
                                   : fmaxf(lowest - depth, middle.bed - COVER_GRADE * inland);
}

/* What the land and the water ask of each node. */
static void wish_for_ground(push *state)
{
    network *net = state->net;
    g_autofree float *inland = distances_inland(net, state->moved);
    for (guint n = 0; n < net->strands->len; n++) {
        const strand *way = strand_at(net, n);
        for (guint k = 0; k < way->knot_count && way->way.carried_by == state->moved; k++) {
            int i = knots_of(net, way)[k].node;
            const network_node *node = node_at(net, i);
            if (state->moved == CARRIED_BY_BORE && !node->is_near)
                continue;
            float wish = state->moved == CARRIED_BY_DECK
                             ? deck_wish(net, way, knots_of(net, way) + k, inland[i])
                             : bore_wish(net, way, node, inland[i]);
            if (isnan(wish))
                continue;
            state->wanted[i] = fminf(state->wanted[i], wish * state->sign);
            state->values[i] = isnan(state->values[i]) ? state->wanted[i] : state->values[i];
        }
    }
}

/* A road that its bridge could not climb over dips under it, along with the first bores. False if no stacking
 * has this turn. */
static bool wish_for_layer(push *state, int layer)
{
    const network *net = state->net;
    bool is_up = state->moved == CARRIED_BY_DECK, has_any = false;
    for (guint i = 0; i < net->nodes->len; i++)
        state->wanted[i] = INFINITY;
    for (guint i = 0; i < net->stackings->len; i++) {
        const stacking *pair = &g_array_index(net->stackings, stacking, i);
        if (pair->moved == state->moved ? pair->layer != layer : is_up || layer != HIGHEST_LAYER)
            continue;
        int moved = is_up ? pair->upper : pair->lower, fixed = is_up ? pair->lower : pair->upper;
        state->wanted[moved] = fminf(state->wanted[moved], state->values[fixed] - pair->gap);
        has_any = true;
    }
    for (guint i = 0; i < net->stackings->len && has_any; i++) {
        const stacking *pair = &g_array_index(net->stackings, stacking, i);
        int fixed = is_up ? pair->lower : pair->upper;
        /* One that must itself give way in this turn cannot be pinned yet. */
        if (pair->moved == state->moved && pair->layer == layer &&
            !(state->wanted[fixed] < state->values[fixed]))
            state->is_pinned[fixed] = true;
    }
    return has_any;
}

static void settle_layer(push *state, int layer)
{
    /* The second turn is for ways that cross others of their own layer. */
    for (int turn = 0; turn < 2 && wish_for_layer(state, layer); turn++) {
        bool is_unmet = false;
        for (guint i = 0; i < state->net->nodes->len; i++)
            is_unmet |= state->wanted[i] < state->values[i] - 0.01F;
        if (!is_unmet)
            return;
        grant_wishes(state);
    }
}

static void push_all(network *net, carrier moved)
{
    guint count = net->nodes->len;
    g_autofree float *values = node_values(net, 0), *least = node_values(net, 0),
                     *wanted = node_values(net, INFINITY), *costs = g_new(float, net->links->len),
                     *steep_costs = g_new(float, net->links->len);
    g_autofree bool *is_pinned = g_new(bool, count);
    bool is_up = moved == CARRIED_BY_DECK;
    push state = {net, moved, is_up ? -1 : 1, values, least, wanted, costs, steep_costs, is_pinned};
    for (guint i = 0; i < count; i++) {
        const network_node *node = node_at(net, (int)i);
        values[i] = net->levels[i] * state.sign;
        is_pinned[i] = node_has(node, is_up ? CARRIED_BY_BORE : CARRIED_BY_DECK) ||
                       (node_has(node, CARRIED_BY_GROUND) && !node->is_ramp);
    }
    for (guint i = 0; i < net->stackings->len; i++) {
        const stacking *pair = &g_array_index(net->stackings, stacking, i);
        int fixed = is_up ? pair->lower : pair->upper;
        is_pinned[fixed] |= pair->moved == moved && node_has(node_at(net, fixed), CARRIED_BY_GROUND);
    }
    set_costs(&state);
    wish_for_ground(&state);
    grant_wishes(&state);
    for (int turn = LOWEST_LAYER; turn <= HIGHEST_LAYER; turn++) {
        if (is_up && wish_for_layer(&state, turn)) {
            grant_wishes(&state);
            pull_taut(&state);
        }
        settle_layer(&state, is_up ? turn : -turn);
    }
    if (is_up) {
        pull_taut(&state);
        network_spread(net, values, costs, least);
    }
    for (guint i = 0; i < count; i++)
        net->levels[i] = values[i] * state.sign;
}

void network_settle(network *net)
{
    net->levels = node_values(net, 0);
    for (int i = 0; i < (int)net->nodes->len; i++)
        net->levels[i] = node_at(net, i)->rest;
    push_all(net, CARRIED_BY_DECK);
    push_all(net, CARRIED_BY_BORE);
}
