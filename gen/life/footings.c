/* Pavements, paths, crossings and footbridges, as far as there is room to walk on them. */
#include "gen/field/outline.h"
#include "gen/life/finding.h"
#include "gen/streets/section.h"

#define CROSSING_HALF_WIDTH_M 1.5

enum { WIDEST_DRIVE = 7 /* blocks */, TELLING_HEADROOM = 4 /* blocks */ };

static size_t place_of(column_pos at)
{
    return (size_t)section_index(at.x & 15, 0, at.z & 15);
}

static void mark_strip(const life_finder *finder, map_point from, map_point to, bool *crossed)
{
    double reach = fmax(geo_blocks(finder->inputs->frame, CROSSING_HALF_WIDTH_M), 1);
    column_pos first = column_of_point(from), last = column_of_point(to);
    column_box ends = box_union((column_box){first, first}, (column_box){last, last});
    column_box near = box_intersection(box_grown(ends, (int32_t)reach + 1), finder->area);
    for (column_pos at = near.min; at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            map_point centre = column_centre(at);
            crossed[place_of(at)] |=
                point_distance(centre, point_between(from, to, segment_share(from, to, centre))) < reach;
        }
    }
}

/* A sidewalk or cycleway that lies in the road runs along it. */
static bool crosses_roads(const feature *way, const street_section *section)
{
    return section->is_ground && section->kind == WAY_PATH &&
           (section->role == ROLE_CROSSING || section->role == ROLE_ZEBRA ||
            (section->role == ROLE_PLAIN && !tag_is(way->tags, "highway", "cycleway")));
}

/* A crossing that is only a node leads straight over its road. */
static void mark_crossing_node(const life_finder *finder, map_point node, bool *crossed)
{
    map_point across = {0};
    for (const feature *way = finder->mapped.items; way < finder->mapped.items + finder->mapped.count;
         way++) {
        const polyline *line = way->parts;
        for (size_t i = 0; way->shape == SHAPE_LINE && i < line->count; i++) {
            if (!points_equal(line->points[i], node))
                continue;
            street_section section = section_of(finder->inputs, way, true);
            if (crosses_roads(way, &section))
                return;
            map_point from = line->points[i - (i > 0)], to = line->points[i + (i + 1 < line->count)];
            if (section.kind != WAY_ROAD || !section.is_ground || points_equal(from, to))
                continue;
            double share = fmin(section.width / 2 + 2, LIFE_REACH - 2) / point_distance(from, to);
            across = (map_point){(from.z - to.z) * share, (to.x - from.x) * share};
        }
    }
    if (across.x != 0 || across.z != 0)
        mark_strip(finder, (map_point){node.x - across.x, node.z - across.z},
                   (map_point){node.x + across.x, node.z + across.z}, crossed);
}

static void mark_crossings(const life_finder *finder, bool *crossed)
{
    for (const feature *next = finder->mapped.items; next < finder->mapped.items + finder->mapped.count;
         next++) {
        const map_point *points = next->parts->points;
        if (next->shape == SHAPE_POINT) {
            if ((tag_is(next->tags, "highway", "crossing") || tag_is_set(next->tags, "crossing")) &&
                !tag_is(next->tags, "crossing", "no"))
                mark_crossing_node(finder, points[0], crossed);
        } else if (next->shape == SHAPE_LINE) {
            street_section section = section_of(finder->inputs, next, true);
            for (size_t i = 1; crosses_roads(next, &section) && i < next->parts->count; i++)
                mark_strip(finder, points[i - 1], points[i], crossed);
        }
    }
}

static const char *highway_of(const life_finder *finder, const plan_column *column)
{
    const plan_owner *owner = city_plan_owner(finder->town, column->owner);
    for (size_t i = 0; owner && i < finder->mapped.count; i++) {
        if (osm_key(finder->mapped.items[i].id) == osm_key(owner->id))
            return tag_value(finder->mapped.items[i].tags, "highway");
    }
    return NULL;
}

static int steps_to_pavement(const life_finder *finder, column_pos at, int east, int south)
{
    int steps = 1;
    while (steps <= WIDEST_DRIVE &&
           plan_at(finder->ground, (column_pos){at.x + steps * east, at.z + steps * south})->use !=
               USE_PAVEMENT)
        steps++;
    return steps;
}

/* People walk all over a living street, and over a drive where it cuts their pavement. */
static bool is_shared(const life_finder *finder, column_pos at, const plan_column *column)
{
    static const int lines[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const char *highway = highway_of(finder, column);
    for (size_t i = 0; g_strcmp0(highway, "service") == 0 && i < G_N_ELEMENTS(lines); i++) {
        if (steps_to_pavement(finder, at, lines[i][0], lines[i][1]) +
                steps_to_pavement(finder, at, -lines[i][0], -lines[i][1]) <=
            WIDEST_DRIVE + 1)
            return true;
    }
    return g_strcmp0(highway, "living_street") == 0;
}

static bool is_clear(block_state block)
{
    return !block_is(block, BLOCK_COLLIDES | BLOCK_HAS_FLUID);
}

static bool is_stair(block_state block)
{
    return g_str_has_suffix(block_name(block), "_stairs");
}

/* In half blocks; 0 for what nobody stands on, such as a fence. */
static int tread_height(block_state block)
{
    if (block_is(block, BLOCK_HAS_FLUID | BLOCK_IS_LEAVES))
        return 0;
    if (block_is(block, BLOCK_IS_CUBE) || block == BLOCK_DIRT_PATH || is_stair(block))
        return 2;
    return g_str_has_suffix(block_name(block), "_slab") ? 1 + g_str_equal(block_get(block, "type"), "top")
                                                        : 0;
}

/* `y` is of the planned top block. A stair that was not planned is somebody's bench. */
static footing footing_on(const life_finder *finder, column_pos at, int y, bool may_be_stair)
{
    block_state cap = finder_block(finder, at, y + 1);
    bool has_cap = !is_clear(cap);
    y += has_cap;
    block_state floor = finder_block(finder, at, y);
    int height = tread_height(floor), clear = 0;
    while (clear < TELLING_HEADROOM && is_clear(finder_block(finder, at, y + 1 + clear)))
        clear++;
    int headroom = 2 - height + 2 * clear;
    if (height == 0 || headroom < BODY_HALVES || (has_cap && height == 2 && !(may_be_stair && is_stair(cap))))
        return (footing){0};
    return (footing){(int16_t)(2 * y + height), (uint8_t)headroom, .is_stair = is_stair(floor)};
}

static void add_footing(footings *out, column_pos at, footing found)
{
    footing *layers = out->columns[place_of(at)];
    for (int i = 0; found.headroom > 0 && i < FOOTING_LAYERS; i++) {
        if (layers[i].headroom == 0) {
            layers[i] = found;
            out->count++;
        }
        if (layers[i].level == found.level)
            return;
    }
}

void find_footings(const life_finder *finder, footings *out)
{
    bool crossed[CHUNK_COLUMNS] = {0};
    mark_crossings(finder, crossed);
    for (column_pos at = finder->area.min; at.z <= finder->area.max.z; at.z++) {
        for (at.x = finder->area.min.x; at.x <= finder->area.max.x; at.x++) {
            const plan_column *column = plan_at(finder->ground, at);
            bool is_crossing =
                (column->use == USE_RAIL && crossed[place_of(at)]) ||
                (column->use == USE_ROAD && (crossed[place_of(at)] || is_shared(finder, at, column)));
            if (column->use != USE_PAVEMENT && !is_crossing)
                continue;
            footing found = footing_on(finder, at, column->ground_y, column->cap != BLOCK_AIR);
            found.is_crossing = is_crossing;
            add_footing(out, at, found);
        }
    }
    const GArray *footways = city_plan_footways(finder->town);
    for (guint i = 0; i < footways->len; i++) {
        block_pos top = g_array_index(footways, block_pos, i);
        column_pos at = column_of_block(top);
        if (box_contains(finder->area, at))
            add_footing(out, at, footing_on(finder, at, top.y, true));
    }
}
