#include "gen/structures/district.h"

#include "gen/structures/network.h"

/* A shorter way that is far off lifts nothing here. */
enum { SHORTEST_FAR_SPAN = 150 };

typedef struct {
    const network *net;
    const carried_way *way;
} span_request;

/* A length of 0 stands for none. */
static void *make_span(void *context, size_t *size, error *err)
{
    const span_request *request = context;
    g_autofree bridge_span *crossing = g_new0(bridge_span, 1);
    if (!span_find(request->net->inputs, request->net->around, request->way, crossing))
        crossing->length = 0;
    *size = sizeof *crossing;
    return survey_check(request->net->around, err) ? g_steal_pointer(&crossing) : NULL;
}

static void find_spans(network *net, cache *spans)
{
    for (guint i = 0; i < net->strands->len; i++) {
        span_request request = {net, &strand_at(net, i)->way};
        column_box box = request.way->mapped->box;
        bool is_short = box_width(box) + box_depth(box) < SHORTEST_FAR_SPAN;
        if (request.way->carried_by != CARRIED_BY_DECK || (is_short && !boxes_overlap(box, net->near)))
            continue;
        error cause;
        g_autoptr(cache_entry) held = cache_get(
            spans,
            feature_key(request.way->mapped) + survey_design_stamp(net->around, box_grown(box, TILE_SIZE)),
            make_span, &request, &cause);
        const bridge_span *crossing = held ? cache_value(held) : NULL;
        if (!crossing)
            survey_fail(net->around, &cause);
        else if (crossing->length > 0)
            g_array_append_vals(net->spans, crossing, 1);
    }
    spans_thin_out(net->spans);
}

/* Returns its size, or 0 if there is nothing to keep. */
static size_t keep_profile(const network *net, const strand *way, GHashTable *profiles)
{
    size_t size = sizeof(profile) + way->knot_count * sizeof(profile_point);
    const knot *knots = knots_of(net, way);
    g_autofree profile *kept = g_malloc(size);
    *kept = (profile){way->way.carried_by,
                      way->way.layer,
                      {node_is_landing(node_at(net, knots[0].node)),
                       node_is_landing(node_at(net, knots[way->knot_count - 1].node))},
                      way->knot_count};
    bool is_ground = way->way.carried_by == CARRIED_BY_GROUND, matters = !is_ground;
    for (guint i = 0; i < way->knot_count; i++) {
        float value = net->levels[knots[i].node];
        if (is_ground)
            value = isnan(value) ? 0 : value - node_at(net, knots[i].node)->rest;
        kept->points[i] = (profile_point){knots[i].along, value};
        matters |= value != 0;
    }
    if (!matters || way->knot_count < 2 || !boxes_overlap(way->way.mapped->box, net->near))
        return 0;
    g_hash_table_insert(profiles, GSIZE_TO_POINTER(feature_key(way->way.mapped)), g_steal_pointer(&kept));
    return size + 4 * sizeof(void *);
}

district *district_settle(const city_inputs *inputs, survey *around, cache *spans, tile_pos corner,
                          size_t *size)
{
    district *made = g_new(district, 1);
    *made = (district){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_array_new(FALSE, FALSE, sizeof(bridge_span))};
    g_autoptr(GArray) strands = g_array_new(FALSE, FALSE, sizeof(strand));
    g_autoptr(GArray) knots = g_array_new(FALSE, FALSE, sizeof(knot));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(network_node));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(network_link));
    g_autoptr(GArray) stackings = g_array_new(FALSE, FALSE, sizeof(stacking));
    column_pos middle = {corner.x * TILE_SIZE, corner.z * TILE_SIZE};
    column_box near = box_grown((column_box){middle, {middle.x - 1, middle.z - 1}}, NEAR_REACH);
    network net = {inputs, around, near, strands, knots, nodes, links, stackings, made->spans, NULL};
    network_gather(&net);
    *size = 64 * sizeof(void *);
    if (strands->len == 0)
        return made;
    find_spans(&net, spans);
    network_weave(&net);
    network_stretch_chords(&net);
    network_find_overlaps(&net);
    network_settle(&net);
    for (guint i = 0; i < strands->len; i++)
        *size += keep_profile(&net, strand_at(&net, i), made->profiles);
    *size += made->spans->len * sizeof(bridge_span);
    g_free(net.levels);
    return made;
}

void district_free(void *settled)
{
    district *made = settled;
    g_hash_table_unref(made->profiles);
    g_array_unref(made->spans);
    g_free(made);
}
