#include "gen/structures/supports.h"

enum { PIER_SHIFT = 4, MAPPED_PIER_REACH = 24, TALL_PIER = 14, TWO_LEGS_FROM = 10 };

typedef struct {
    const treads *laid;
    GPtrArray *supports;
    const GArray *spans;
} pier_site;

static const tread *lowest_deck(const treads *laid, column_pos at)
{
    const tread *lowest = treads_first(laid, at);
    for (const tread *other = lowest; other; other = treads_next(laid, other))
        lowest = other->y < lowest->y ? other : lowest;
    return lowest;
}

static const tread *highest_deck(const treads *laid, column_pos at)
{
    const tread *highest = treads_first(laid, at);
    for (const tread *other = highest; other; other = treads_next(laid, other))
        highest = other->y > highest->y ? other : highest;
    return highest;
}

static void fill_under(const treads *laid, column_pos at, const tread *deck, block_state block)
{
    if (deck)
        draw_column(laid, at, lowest_free_y(laid, deck), deck->y - 1,
                    block == BLOCK_AIR ? deck->way->way.deck.pier : block);
}

/* Where the footprint is wider than the deck, it rises to its tagged height. */
static void draw_mapped(const treads *laid, const feature *support)
{
    const draft *tile = laid->tile;
    if (support->shape == SHAPE_POINT) {
        for (int i = 0; i < 9; i++) {
            column_pos at = {support->box.min.x + i % 3 - 1, support->box.min.z + i / 3 - 1};
            fill_under(laid, at, lowest_deck(laid, at), BLOCK_AIR);
        }
        return;
    }
    if (support->shape != SHAPE_AREA || !boxes_overlap(support->box, tile->area))
        return;
    span_look look = {0};
    const char *material = tag_value(support->tags, "material");
    style_apply(tile->inputs->sheet, &span_table, support->tags, TAGS({"@tower", material ? material : ""}),
                &look);
    block_state block = look.has_solid_towers ? look.tower : look.masonry;
    double height = geo_blocks(tile->inputs->frame, tag_metres(support->tags, "height", 1, 60, 2));
    int top_y = (int)(survey_ground(tile->around, column_of_point(box_middle(support->box))).level + height);
    g_autoptr(GArray) rows = outline_spans(support->parts, support->part_count, tile->ground->cells);
    for (guint i = 0; i < rows->len; i++) {
        span row = g_array_index(rows, span, i);
        for (int x = row.from_x; x <= row.to_x; x++) {
            column_pos at = {tile->area.min.x + x, tile->area.min.z + row.z};
            plan_column *ground = draft_column(tile, at);
            fill_under(laid, at, highest_deck(laid, at), block);
            if (!treads_first(laid, at) && !is_paved(ground))
                draw_column(laid, at, ground->ground_y + 1, top_y, block);
            ground->use = ground->use == USE_FREE ? USE_KEPT_CLEAR : ground->use;
        }
    }
}

static bool is_held_otherwise(const pier_site *site, map_point point)
{
    for (guint i = 0; i < site->spans->len; i++) {
        const bridge_span *crossing = &g_array_index(site->spans, bridge_span, i);
        if (crossing->look.form != FORM_BEAM && span_covers(crossing, span_place_of(crossing, point), 2))
            return true;
    }
    for (guint i = 0; i < site->supports->len; i++) {
        const feature *support = site->supports->pdata[i];
        if (box_contains(box_grown(support->box, MAPPED_PIER_REACH), column_of_point(point)))
            return true;
    }
    return false;
}

/* A leg keeps a block away from ways, buildings and lower decks. A path that shares a road's deck needs none.
 */
static bool has_room(const treads *laid, const laid_way *way, column_box leg, float level)
{
    column_box area = box_grown(leg, 1);
    for (int z = area.min.z; z <= area.max.z; z++) {
        for (int x = area.min.x; x <= area.max.x; x++) {
            column_pos at = {x, z};
            const plan_column *ground = draft_column(laid->tile, at);
            const tread *lowest = lowest_deck(laid, at);
            bool is_within = box_contains(leg, at);
            if (!ground || laid->tile->under_model[draft_index(laid->tile, at)] ||
                ground->use > USE_PAVEMENT || (is_within && (ground->use == USE_PAVEMENT || !lowest)) ||
                (lowest && lowest != treads_near(laid, at, level)))
                return false;
        }
    }
    for (int i = 0; i < 4 && is_on_foot(&way->way.section); i++) {
        column_pos at = {leg.min.x + (i & 1 ? 3 : -3), leg.min.z + (i & 2 ? 3 : -3)};
        const tread *beside = treads_near(laid, at, level);
        if (beside && !is_on_foot(&beside->way->way.section))
            return false;
    }
    return true;
}

static void draw_leg(const treads *laid, const laid_way *way, float along, float across)
{
    int side = is_on_foot(&way->way.section) ? 1 : 2;
    for (int shift = 0; shift <= PIER_SHIFT; shift += PIER_SHIFT) {
        course_place place = course_at(way->line, along + (float)shift);
        map_point middle = place_beside(place, across);
        column_pos corner =
            column_of_point((map_point){middle.x - (side - 1) / 2.0, middle.z - (side - 1) / 2.0});
        column_box leg = {corner, {corner.x + side - 1, corner.z + side - 1}};
        if (!has_room(laid, way, leg, place.level))
            continue;
        for (int i = 0; i < side * side; i++) {
            column_pos at = {corner.x + i % side, corner.z + i / side};
            fill_under(laid, at, lowest_deck(laid, at), way->way.deck.pier);
        }
        return;
    }
}

static void draw_regular(const pier_site *site, const laid_way *way)
{
    const draft *tile = site->laid->tile;
    float length = course_length(way->line), width = 2 * section_widest_reach(&way->way.section);
    int count = (int)(length / way->way.deck.pier_spacing);
    for (int i = 0; i < count; i++) {
        float along = length * ((float)i + 0.5F) / (float)count;
        course_place place = course_at(way->line, along);
        if (!box_contains(box_grown(tile->area, (int)width), column_of_point(place.at)) ||
            is_held_otherwise(site, place.at))
            continue;
        ground_sample ground = survey_ground(tile->around, column_of_point(place.at));
        /* Over water, a high bridge leaves wider channels. */
        if (ground_is_water(ground) && place.level - ground.level > TALL_PIER && i % 2 == 1)
            continue;
        int legs = 1 + (width >= TWO_LEGS_FROM);
        for (int leg = 0; leg < legs; leg++)
            draw_leg(site->laid, way, along, legs == 1 ? 0 : (leg ? 1.0F : -1) * (width / 2 - 1));
    }
}

static bool is_tower(const GArray *spans, const feature *support)
{
    for (guint i = 0; i < spans->len && tag_is(support->tags, "bridge:support", "pylon"); i++) {
        const bridge_span *crossing = &g_array_index(spans, bridge_span, i);
        if (span_is_hung(crossing) &&
            span_covers(crossing, span_place_of(crossing, box_middle(support->box)), 8))
            return true;
    }
    return false;
}

void piers_draw(const treads *laid, const GArray *ways, feature_list mapped, const GArray *spans)
{
    g_autoptr(GPtrArray) supports = g_ptr_array_new();
    for (const feature *next = mapped.items; next < mapped.items + mapped.count; next++) {
        if (!tag_is_set(next->tags, "bridge:support") || is_tower(spans, next))
            continue;
        g_ptr_array_add(supports, (void *)next);
        draw_mapped(laid, next);
    }
    for (guint i = 0; i < ways->len; i++)
        draw_regular(&(pier_site){laid, supports, spans}, &g_array_index(ways, laid_way, i));
}
