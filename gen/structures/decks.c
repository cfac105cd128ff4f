/* Decks, with railings wherever there is a drop beside them. */
#include "gen/structures/supports.h"

enum {
    HEADROOM = 4,
    WIDEST_FILL = 9, /* from a way to the edge of its bridge's outline */
    SOLID_BELOW = 3, /* a deck this near the land stands on it */
    LAMP_POST_HEIGHT = 4,
    POST_SPACING = 8,
    OPEN_AT_ENDS = 8, /* of a path, where it may join the road beside it */
};

/* Wide enough for a railing to join up on a diagonal. */
#define RIM 1.45F

static uint16_t outline_layers(const feature *mapped)
{
    if (mapped->shape != SHAPE_AREA)
        return 0;
    return tag_is(mapped->tags, "man_made", "bridge") ? layer_bit(layer_of(mapped->tags, CARRIED_BY_DECK))
                                                      : 0;
}

static void lay_deck(treads *laid, const laid_way *way, const uint16_t *outlines)
{
    const street_section *section = &way->way.section;
    bool may_fill = outlines && section->kind != WAY_STEPS;
    ribbon_sweep(&laid->band, way->line, section_widest_reach(section) + (may_fill ? WIDEST_FILL : RIM),
                 laid->tile->area);
    for (size_t i = 0; i < laid->band.count; i++) {
        const ribbon_column *column = &laid->band.columns[i];
        float outside = fabsf(column->across) - section_reach(section, ribbon_side(column));
        if (is_past_landing(way, column))
            continue;
        if (outside <= 0)
            treads_add(laid, way, column, TREAD_WAY);
        else if (outside <= RIM ||
                 (may_fill && column->beyond < 2 &&
                  outlines[draft_index(laid->tile, column->at)] & layer_bit(way->way.layer)))
            treads_add(laid, way, column, TREAD_EDGE);
    }
}

int lowest_free_y(const treads *laid, const tread *deck)
{
    const plan_column *ground = draft_column(laid->tile, deck->at);
    bool is_over_way = is_paved(ground) && deck->y - ground->ground_y >= SOLID_BELOW;
    int y = ground->ground_y + (is_over_way ? DECK_CLEARANCE : 1);
    for (const tread *other = treads_first(laid, deck->at); other; other = treads_next(laid, other))
        y = other->y < deck->y ? MAX(y, other->y + DECK_CLEARANCE) : y;
    return y;
}

static void draw_underside(const treads *laid, const tread *deck)
{
    plan_column *ground = draft_column(laid->tile, deck->at);
    const carried_way *way = &deck->way->way;
    bool is_land = !is_wet(ground);
    int lowest_y = lowest_free_y(laid, deck);
    if (is_land && deck->y - ground->ground_y < SOLID_BELOW)
        draw_column(laid, deck->at, lowest_y, deck->y - 1, way->deck.pier);
    else if (way->deck.girder != BLOCK_AIR && deck->y - 1 >= MAX(lowest_y, ground->water_y + 2))
        draw_column(laid, deck->at, deck->y - 1, deck->y - 1, way->deck.girder);

    bool is_highest = true;
    for (const tread *other = treads_first(laid, deck->at); other; other = treads_next(laid, other))
        is_highest &= other->y <= deck->y;
    if (is_highest)
        ground->bridge = deck->way->owner;
    if (ground->use == USE_FREE)
        ground->use = USE_KEPT_CLEAR;
}

static bool meets_street(const treads *laid, column_pos at, float level)
{
    const plan_column *ground = draft_column(laid->tile, at);
    return ground && is_paved(ground) && fabsf((float)ground->ground_y - level) < 1.6F;
}

static bool needs_railing(const treads *laid, const tread *edge)
{
    if (edge->kind != TREAD_EDGE || meets_street(laid, edge->at, edge->level))
        return false;
    for (int i = 0; i < 9; i++) {
        column_pos at = {edge->at.x + i % 3 - 1, edge->at.z + i / 3 - 1};
        if (!treads_near(laid, at, edge->level) && !meets_street(laid, at, edge->level))
            return true;
    }
    return false;
}

static int railing_y(const tread *edge)
{
    return edge->y + 1 + (edge->cap != BLOCK_AIR);
}

/* An edge gives way to a street that is too close beneath it. */
static void draw_edge(const treads *laid, const tread *edge)
{
    const deck_look *look = &edge->way->way.deck;
    if (edge->y < lowest_free_y(laid, edge) - 1 && edge->y > draft_column(laid->tile, edge->at)->ground_y)
        return;
    bool has_railing = look->railing != BLOCK_AIR && needs_railing(laid, edge);
    draw_column(laid, edge->at, edge->y, has_railing ? railing_y(edge) - 1 : edge->y, look->edge);
    if (has_railing)
        draw_column(laid, edge->at, railing_y(edge), railing_y(edge), look->railing);
    else if (edge->cap != BLOCK_AIR)
        draw_column(laid, edge->at, edge->y + 1, edge->y + 1, paving_slab(look->edge));
}

/* No pier may pass through the lower of two decks, so the upper one stands on its rim. */
static void draw_post(const treads *laid, const tread *edge)
{
    if ((int)edge->along % POST_SPACING != 0 || !needs_railing(laid, edge))
        return;
    for (const tread *other = treads_first(laid, edge->at); other; other = treads_next(laid, other)) {
        if (other->kind == TREAD_EDGE && other->y < edge->y && edge->y - other->y < 2 * DECK_CLEARANCE)
            draw_column(laid, edge->at, other->y + 1, edge->y - 1, edge->way->way.deck.pier);
    }
}

static void clear_headroom(const treads *laid, const tread *deck)
{
    int to_y = deck->y + HEADROOM + (deck->cap != BLOCK_AIR);
    draw_column(laid, deck->at, deck->y + 1, MAX(to_y, draft_column(laid->tile, deck->at)->ground_y + 1),
                BLOCK_AIR);
}

/* Of the paths next to a tread, the one on the highest layer. */
static const tread *path_beside(const treads *laid, const tread *own)
{
    const tread *path = NULL;
    for (int i = 0; i < 9; i++) {
        const tread *next =
            treads_near(laid, (column_pos){own->at.x + i % 3 - 1, own->at.z + i / 3 - 1}, own->level);
        if (next && next->kind == TREAD_WAY && is_on_foot(&next->way->way.section) &&
            (!path || next->way->way.layer > path->way->way.layer))
            path = next;
    }
    return path;
}

static bool has_lower_layer_near(const treads *laid, column_pos at, const tread *path)
{
    for (int i = 0; i < 25; i++) {
        for (const tread *next = treads_first(laid, (column_pos){at.x + i % 5 - 2, at.z + i / 5 - 2}); next;
             next = treads_next(laid, next)) {
            if (next->way->way.layer < path->way->way.layer && abs(next->y - path->y) < DECK_CLEARANCE)
                return true;
        }
    }
    return false;
}

/* A path on a higher layer than the way beside it shares its deck, but is fenced off. */
static void draw_divider(const treads *laid, const tread *between)
{
    const tread *path = path_beside(laid, between);
    if (!path || path->way->way.deck.railing == BLOCK_AIR ||
        fminf(path->along, course_length(path->way->line) - path->along) < OPEN_AT_ENDS ||
        !has_lower_layer_near(laid, between->at, path))
        return;
    for (const tread *other = treads_first(laid, between->at); other; other = treads_next(laid, other)) {
        if (other != between && abs(other->y - between->y) < DECK_CLEARANCE &&
            (other->y > between->y || (other->kind == TREAD_WAY && is_on_foot(&other->way->way.section) &&
                                       between->y - other->y < HEADROOM)))
            return;
    }
    int y = MAX(railing_y(path), railing_y(between));
    draw_column(laid, between->at, between->y, y - 1, path->way->way.deck.edge);
    draw_column(laid, between->at, y, y, path->way->way.deck.railing);
}

/* On the outermost column of the way's own rim. */
static void draw_lamp(const treads *laid, const laid_way *way, course_place place, way_side side)
{
    const deck_look *look = &way->way.deck;
    double reach = section_reach(&way->way.section, side) + RIM / 2;
    column_pos at = column_of_point(place_beside(place, side == SIDE_LEFT ? -reach : reach));
    const tread *edge = treads_near(laid, at, place.level);
    if (!edge || edge->kind != TREAD_EDGE || meets_street(laid, at, edge->level))
        return;
    int top_y = edge->y + LAMP_POST_HEIGHT + !is_on_foot(&way->way.section);
    for (const tread *other = treads_first(laid, at); other; other = treads_next(laid, other)) {
        if (other != edge && abs(other->y - edge->y) <= LAMP_POST_HEIGHT + 2)
            return;
    }
    draw_column(laid, at, edge->y, railing_y(edge) - 1, look->edge);
    draw_column(laid, at, railing_y(edge), top_y - 1, look->lamp_post);
    draw_column(laid, at, top_y, top_y, look->lamp);
}

static void draw_lamps(const treads *laid, const laid_way *way)
{
    float length = course_length(way->line);
    int count = way->way.deck.lamp == BLOCK_AIR ? 0 : (int)roundf(length / way->way.deck.lamp_spacing);
    for (int i = 0; i < count; i++) {
        course_place place = course_at(way->line, length * ((float)i + 0.5F) / (float)count);
        for (way_side side = 0; side < SIDE_COUNT; side++) {
            if (!is_on_foot(&way->way.section) || (int)side == i % 2)
                draw_lamp(laid, way, place, side);
        }
    }
}

void decks_draw(draft *tile, const GArray *ways, feature_list mapped, const GArray *spans)
{
    g_auto(treads) laid = treads_new(tile);
    g_autofree uint16_t *outlines = layers_covering(&laid, mapped, outline_layers);
    for (guint i = 0; i < ways->len; i++)
        lay_deck(&laid, &g_array_index(ways, laid_way, i), outlines);
    const tread *all = laid.all;
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind == TREAD_EDGE)
            clear_headroom(&laid, &all[i]);
    }
    for (guint i = 0; i < laid.count; i++)
        draw_underside(&laid, &all[i]);
    piers_draw(&laid, ways, mapped, spans);
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind == TREAD_EDGE)
            draw_edge(&laid, &all[i]);
    }
    for (guint i = 0; i < laid.count; i++)
        draw_post(&laid, &all[i]);
    for (guint i = 0; i < ways->len; i++)
        draw_lamps(&laid, &g_array_index(ways, laid_way, i));
    for (guint i = 0; i < spans->len; i++)
        span_draw(&laid, ways, mapped, &g_array_index(spans, bridge_span, i));
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind == TREAD_WAY)
            clear_headroom(&laid, &all[i]);
    }
    treads_pave(&laid, ways);
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind == TREAD_EDGE || all[i].way->way.section.kind == WAY_ROAD)
            draw_divider(&laid, &all[i]);
    }
}
