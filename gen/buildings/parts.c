#include "gen/buildings/parts.h"

/* Where parts cover this much of an outline, slivers between and around them are slips of the pen. */
#define WHOLLY_COVERED 0.88
#define SPIRE_SHARE 0.04 /* of the outline, at most */

enum { MOST_BORROWED_EDGES = 2048, WIDEST_SLIVER = 3 };

static void clear_prism(void *item)
{
    prism *solid = item;
    footprint_clear(&solid->plan);
    relief_clear(&solid->form);
    g_free(solid->undersides);
    g_free((tag *)solid->volume.tags.items);
}

GArray *prism_list_new(void)
{
    GArray *solids = g_array_new(FALSE, FALSE, sizeof(prism));
    g_array_set_clear_func(solids, clear_prism);
    return solids;
}

void prism_take_purpose(prism *solid, building_purpose purpose)
{
    building_volume *volume = &solid->volume;
    volume->is_open = purpose == PURPOSE_CANOPY;
    volume->is_solid =
        !volume->is_open && (purpose == PURPOSE_STRUCTURE || volume->top_y - volume->bottom_y < 3 ||
                             (solid->plan.frame.width < 3 && solid->plan.frame.length < 6));
    volume->has_parapet &= !volume->is_open && !volume->is_solid;
}

/* Takes the plan and the tags. */
static prism prism_of(const building_context *context, const character *whole, building_purpose purpose,
                      footprint plan, GArray *tags, bool is_part, double height_m)
{
    prism solid = {.plan = plan, .volume.tags.count = tags->len};
    building_volume *volume = &solid.volume;
    volume->tags.items = (const tag *)(void *)g_array_free(tags, FALSE);
    measure_prism(&solid, context, whole, is_part, height_m);
    prism_take_purpose(&solid, purpose);
    return solid;
}

static prism outline_prism(const building_context *context, const character *whole, tag_list tags,
                           const footprint *outline, double height_m)
{
    footprint plan = *outline;
    plan.edges = g_array_copy(outline->edges);
    plan.columns = g_memdup2(outline->columns, box_columns(outline->box));
    return prism_of(context, whole, whole->purpose, plan, inherited_tags(tags, (tag_list){0}), false,
                    height_m);
}

static bool reaches_the_rim(const footprint *part, const footprint *outline)
{
    for (guint i = 0; i < part->edges->len; i++) {
        const building_edge *edge = footprint_edge(part, i);
        map_point beyond = point_moved(point_between(edge->from, edge->to, 0.5), edge_normal(edge), 0.5);
        if (!outline_contains(outline->rings, outline->ring_count, beyond))
            return true;
    }
    return false;
}

/* A part that begins aloft either stands on the outline's body, or has air below it. */
static bool replaces_outline(const prism *part, const prism *body, const footprint *outline, bool has_height)
{
    if (part->volume.bottom_y <= body->volume.bottom_y && !part->volume.is_open)
        return true;
    if (has_height && part->volume.bottom_y >= body->volume.eave_y - 1)
        return false;
    return reaches_the_rim(&part->plan, outline);
}

/* Where the body is the higher, its wall runs along the part's edge. */
static void cut_out(footprint *body, const footprint *part)
{
    column_box both = box_intersection(body->box, part->box);
    for (int z = both.min.z; z <= both.max.z; z++) {
        for (int x = both.min.x; x <= both.max.x; x++)
            body->columns[box_index(body->box, (column_pos){x, z})] &=
                !part->columns[box_index(part->box, (column_pos){x, z})];
    }
    for (guint i = 0; i < part->edges->len && body->edges->len < MOST_BORROWED_EDGES; i++) {
        building_edge edge = *footprint_edge(part, i);
        edge = (building_edge){edge.to, edge.from, edge.length, -edge.normal_x, -edge.normal_z, edge.start};
        g_array_append_val(body->edges, edge);
    }
}

static size_t count_columns(const footprint *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < box_columns(plan->box); i++)
        count += plan->columns[i];
    return count;
}

static bool fills_square(const footprint *plan, column_pos corner)
{
    for (int z = corner.z; z <= corner.z + WIDEST_SLIVER; z++) {
        for (int x = corner.x; x <= corner.x + WIDEST_SLIVER; x++) {
            if (!footprint_has(plan, (column_pos){x, z}))
                return false;
        }
    }
    return true;
}

static bool is_only_slivers(const footprint *rest)
{
    for (int z = rest->box.min.z; z <= rest->box.max.z; z++) {
        for (int x = rest->box.min.x; x <= rest->box.max.x; x++) {
            if (fills_square(rest, (column_pos){x, z}))
                return false;
        }
    }
    return true;
}

/* The height of an outline is often that of its tallest part, and says nothing of the rest. Returns blocks,
 * or 0 where the outline's own height holds. */
static int height_of_the_rest(const GArray *parts, const prism *body, bool has_height, int estimate)
{
    int tallest = 0, lowest_top = INT_MAX, lowest_bottom = INT_MAX;
    for (guint i = 0; i < parts->len; i++) {
        const building_volume *part = &g_array_index(parts, prism, i).volume;
        tallest = MAX(tallest, part->top_y);
        if (part->bottom_y > 0)
            lowest_bottom = MIN(lowest_bottom, part->bottom_y);
        else if (!part->is_solid)
            lowest_top = MIN(lowest_top, part->eave_y);
    }
    int lowest = MIN(lowest_top, lowest_bottom);
    if (has_height && abs(tallest - body->volume.top_y) > 1)
        return 0;
    /* Only the tower has been mapped. */
    if (has_height && parts->len == 1 && lowest_bottom == INT_MAX && tallest > 2 * estimate)
        return estimate;
    if (has_height || lowest == INT_MAX)
        return lowest < body->volume.eave_y ? lowest : 0;
    return lowest_bottom <= lowest_top || lowest < body->volume.eave_y ? lowest : 0;
}

/* The top of the part that has most of its columns next to those of `gap`. */
static int height_beside(const GArray *parts, const footprint *gap)
{
    int height = 0, most = 0;
    for (guint i = 0; i < parts->len; i++) {
        const prism *part = &g_array_index(parts, prism, i);
        int contact = 0;
        for (int z = part->plan.box.min.z; z <= part->plan.box.max.z; z++) {
            for (int x = part->plan.box.min.x; x <= part->plan.box.max.x; x++)
                contact += footprint_has(&part->plan, (column_pos){x, z}) &&
                           footprint_adjoins(gap, (column_pos){x, z});
        }
        height = contact > most ? part->volume.top_y : height;
        most = MAX(most, contact);
    }
    return height;
}

/* What a part without a height has in place of the outline's, when that is only a spire's; else 0. */
static double height_below_spire_m(tag_list outline_tags, const footprint *outline, const GPtrArray *parts)
{
    double whole_m = tagged_height_m(outline_tags), bulk_m = 0;
    bool has_spire = false;
    for (guint i = 0; i < parts->len; i++) {
        const feature *part = parts->pdata[i];
        double height_m = tagged_height_m(part->tags);
        if (outline_area(part->parts, part->part_count) > SPIRE_SHARE * outline->area)
            bulk_m = fmax(bulk_m, height_m);
        else
            has_spire |= whole_m > 0 && height_m > whole_m - 1;
    }
    return has_spire ? bulk_m : 0;
}

static void add_the_rest(GArray *parts, const building_context *context, const character *whole,
                         tag_list tags, const footprint *outline)
{
    const geo *frame = context->inputs->frame;
    prism body = outline_prism(context, whole, tags, outline, 0);
    bool has_height = tagged_height_m(tags) > 0,
         is_divided = parts->len > 0 && !tag_is_set(tags, "building:part");
    for (guint i = 0; i < parts->len && is_divided; i++) {
        if (replaces_outline(&g_array_index(parts, prism, i), &body, outline, has_height))
            cut_out(&body.plan, &g_array_index(parts, prism, i).plan);
    }
    bool is_gap = is_divided &&
                  (double)count_columns(&body.plan) < (1 - WHOLLY_COVERED) * (double)count_columns(outline);
    if (is_gap && is_only_slivers(&body.plan)) {
        clear_prism(&body);
        return;
    }
    int height = is_divided ? height_of_the_rest(parts, &body, has_height,
                                                 (int)lround(geo_blocks(frame, whole->walls_m)))
                            : 0;
    if (height > 0) {
        height = is_gap ? MAX(height, height_beside(parts, &body.plan)) : height;
        prism lower = outline_prism(context, whole, tags, outline, geo_metres(frame, height));
        footprint cut = body.plan;
        body.plan = lower.plan;
        clear_prism(&body);
        body = lower;
        body.plan = cut;
    }
    /* It comes first, so that a part of the same height wins. */
    g_array_prepend_val(parts, body);
}

GArray *prisms_of(const building_context *context, const character *whole, tag_list outline_tags,
                  const footprint *outline, const GPtrArray *parts)
{
    GArray *solids = prism_list_new();
    double untagged_m = height_below_spire_m(outline_tags, outline, parts);
    for (guint i = 0; i < parts->len; i++) {
        const feature *part = parts->pdata[i];
        prism solid =
            prism_of(context, whole, part_purpose(context->inputs->sheet, whole, part->tags),
                     footprint_trace(part->parts, part->part_count), inherited_tags(part->tags, outline_tags),
                     true, tagged_height_m(part->tags) > 0 ? 0 : untagged_m);
        g_array_append_val(solids, solid);
    }
    add_the_rest(solids, context, whole, outline_tags, outline);
    return solids;
}
