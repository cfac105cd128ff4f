#include "gen/buildings/outlines.h"

#include "gen/buildings/footprint.h"
#include "gen/osm/standing.h"

enum {
    RELATION_REACH = 32, /* from an outline to a part that only its relation ties to it */
    MOST_PARTS = 2000,
    MOST_PART_COLUMNS = 8 << 20, /* in the boxes of a building's parts */
};

static bool box_holds(column_box outer, column_box inner)
{
    return box_contains(outer, inner.min) && box_contains(outer, inner.max);
}

static bool has_sane_size(const feature *mapped)
{
    return !mapped->is_piece && box_width(mapped->box) <= LARGEST_BUILDING &&
           box_depth(mapped->box) <= LARGEST_BUILDING;
}

static bool can_stand(const feature *mapped)
{
    return has_sane_size(mapped) && !lies_underground(mapped->tags);
}

bool is_outline(const feature *mapped)
{
    return mapped->shape == SHAPE_AREA && has_sane_size(mapped) && building_stands(mapped->tags);
}

static bool is_part(const feature *mapped)
{
    return mapped->shape == SHAPE_AREA && tag_is_set(mapped->tags, "building:part") &&
           !tag_is_set(mapped->tags, "building") && can_stand(mapped);
}

static bool is_bare_structure(const feature *mapped)
{
    static const char *const kinds[] = {
        "tower",   "communications_tower", "water_tower", "lighthouse", "mast",
        "chimney", "storage_tank",         "silo",        "gasometer",  "obelisk",
        NULL};
    return tag_is_among(mapped->tags, "man_made", kinds) && mapped->shape != SHAPE_LINE &&
           !(mapped->themes & THEME_BUILDING) && !tag_is(mapped->tags, "location", "roof") &&
           !tag_is(mapped->tags, "location", "rooftop") && can_stand(mapped);
}

static bool is_same(const feature *a, const feature *b)
{
    return feature_key(a) == feature_key(b);
}

static double area_of(const feature *mapped)
{
    return outline_area(mapped->parts, mapped->part_count);
}

/* Judged by a few corners, each drawn in a little so that shared walls count. */
static bool lies_inside(const feature *inner, const feature *outer)
{
    const polyline *ring = inner->parts;
    map_point centre = inner_point(inner->parts, inner->part_count);
    for (size_t i = 0; i < ring->count; i += 1 + ring->count / 16) {
        map_point corner = ring->points[i];
        if (!outline_contains(outer->parts, outer->part_count, corner) &&
            point_distance(corner, outline_nearest(outer->parts, outer->part_count, corner)) > 1)
            return false;
    }
    return outline_contains(outer->parts, outer->part_count, centre);
}

bool starts_aloft(tag_list tags)
{
    return tag_is_set(tags, "min_height") || tag_is_set(tags, "building:min_level") ||
           tag_is(tags, "building", "roof") || tag_is(tags, "wall", "no");
}

/* Of two copies the better described one stands, and a bare outline gives way to one around it. */
static bool gives_way(const feature *mapped, const feature *other)
{
    if (!box_holds(box_grown(other->box, 1), mapped->box) || is_same(mapped, other) || !is_outline(other) ||
        starts_aloft(other->tags) || starts_aloft(mapped->tags) || !lies_inside(mapped, other))
        return false;
    if (area_of(other) > 1.15 * area_of(mapped))
        return !has_height(mapped->tags) && !tag_value(mapped->tags, "name") &&
               !tag_value(mapped->tags, "man_made");
    if (area_of(mapped) > 1.15 * area_of(other))
        return false;
    if (has_height(mapped->tags) != has_height(other->tags))
        return has_height(other->tags);
    return other->tags.count != mapped->tags.count ? other->tags.count > mapped->tags.count
                                                   : osm_key(other->id) < osm_key(mapped->id);
}

static bool is_superseded(vicinity *near, const feature *mapped)
{
    feature_walk found = vicinity_walk(near, mapped->box, THEME_BUILDING);
    for (const feature *other; (other = feature_next(&found));) {
        if (gives_way(mapped, other))
            return true;
    }
    return false;
}

static column_box reach_of(const feature *mapped)
{
    return box_grown(mapped->box, mapped->parent.type == OSM_NONE ? 0 : RELATION_REACH);
}

static bool are_related(const feature *part, const feature *other)
{
    return part->parent.type != OSM_NONE && osm_key(other->parent) == osm_key(part->parent);
}

static bool surrounds(const feature *mapped, map_point point)
{
    return box_contains(mapped->box, column_of_point(point)) &&
           outline_contains(mapped->parts, mapped->part_count, point);
}

/* The smallest outline around the part, preferring those of its relation; NULL if there is none. */
static const feature *home_of(vicinity *near, const feature *part)
{
    map_point centre = inner_point(part->parts, part->part_count);
    const feature *best = NULL;
    double least = INFINITY;
    feature_walk found = vicinity_walk(near, reach_of(part), THEME_BUILDING);
    for (const feature *other; (other = feature_next(&found));) {
        bool is_related = are_related(part, other), is_around = surrounds(other, centre);
        if (!(is_related || is_around) || !is_outline(other))
            continue;
        double area = area_of(other);
        double rank =
            area + (is_related ? 0 : 2e9) + (is_around ? 0 : 1e9) + (starts_aloft(other->tags) ? 5e8 : 0);
        if (rank < least && (is_related || 2 * area > area_of(part)) && !is_superseded(near, other)) {
            best = other;
            least = rank;
        }
    }
    return best;
}

/* A mast within an outline stands on its roof, or is that very building. */
static bool is_on_a_building(vicinity *near, const feature *mapped)
{
    map_point centre = inner_point(mapped->parts, mapped->part_count);
    feature_walk found = vicinity_walk(near, mapped->box, THEME_BUILDING);
    for (const feature *other; (other = feature_next(&found));) {
        if (surrounds(other, centre) && is_outline(other))
            return true;
    }
    return false;
}

const feature *outline_leader(vicinity *near, const feature *mapped)
{
    if (is_outline(mapped))
        return is_superseded(near, mapped) ? NULL : mapped;
    if (is_part(mapped)) {
        const feature *home = home_of(near, mapped);
        return home ? home : mapped;
    }
    if (!is_bare_structure(mapped))
        return NULL;
    bool is_tall = tag_metres(mapped->tags, "height", 0, INFINITY, 0) > 40;
    return is_tall || !is_on_a_building(near, mapped) ? mapped : NULL;
}

column_box outlines_extent(survey *around, column_box area)
{
    column_box reach = box_grown(area, BUILDING_OVERHANG);
    g_autoptr(vicinity) near = vicinity_new(around, reach);
    feature_list lists[] = {survey_features(around, reach, THEME_BUILDING),
                            survey_features(around, reach, BARE_STRUCTURE_THEMES)};
    column_box extent = area;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const feature *mapped = &lists[list].items[i], *leader = outline_leader(near, mapped);
            if (leader)
                extent = box_union(extent, box_grown(box_union(mapped->box, leader->box), BUILDING_OVERHANG));
        }
    }
    return extent;
}

GPtrArray *outline_parts(vicinity *near, const feature *leader)
{
    GPtrArray *parts = g_ptr_array_new();
    if (!is_outline(leader))
        return parts;
    column_box whole = leader->box;
    size_t columns = 0;
    feature_walk found = vicinity_walk(near, reach_of(leader), THEME_BUILDING);
    for (const feature *other; parts->len < MOST_PARTS && (other = feature_next(&found));) {
        bool may_belong = is_part(other) && (are_related(other, leader) ||
                                             surrounds(leader, inner_point(other->parts, other->part_count)));
        const feature *home = may_belong ? home_of(near, other) : NULL;
        column_box grown = box_union(whole, other->box);
        if (!home || !is_same(home, leader) || columns + box_columns(other->box) > MOST_PART_COLUMNS ||
            MAX(box_width(grown), box_depth(grown)) > LARGEST_BUILDING)
            continue;
        whole = grown;
        columns += box_columns(other->box);
        g_ptr_array_add(parts, (feature *)other);
    }
    return parts;
}
