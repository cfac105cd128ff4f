/* Each house has the ground that is nearest to it, within a rectangle and up to any street or mapped barrier.
 * Hedges and walls run where that ends. */
#include "gen/grounds/yard.h"

enum { FARTHEST_CORNER = 20, SEED_HEDGE = 821, SEED_BEDS };

typedef struct {
    uint16_t number; /* of the yard, from 1 */
    float distance;
} claim;

/* How far a point lies beyond the rectangle's ends and sides. */
static map_point beyond(const rectangle *frame, map_point at)
{
    return (map_point){
        fmax(fabs(distance_along(frame->axis, frame->centre, at)) - frame->length / 2, 0),
        fmax(fabs(distance_along(heading_across(frame->axis), frame->centre, at)) - frame->width / 2, 0)};
}

static void claim_plot(const neighbourhood *around, const yard *own, uint16_t number, claim *claims)
{
    const draft *tile = around->work->tile;
    const building *house = own->home.house;
    column_box box = box_grown(house->box, FARTHEST_CORNER);
    if (!is_home(house) || !boxes_overlap(box, tile->area))
        return;
    double depth = fmin(geo_blocks(tile->inputs->frame, own->home.look.depth_m), FARTHEST_CORNER / G_SQRT2);
    g_autofree uint8_t *is_seen = g_malloc0(box_columns(box));
    g_autofree column_pos *queue = g_new(column_pos, box_columns(box));
    size_t count = 0;
    for (const building_wall *wall = house->walls; wall < house->walls + house->wall_count; wall++) {
        if (!is_seen[box_index(box, wall->at)])
            queue[count++] = wall->at;
        is_seen[box_index(box, wall->at)] = true;
    }
    for (size_t n = 0; n < count; n++) {
        for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
            column_pos at = column_towards(queue[n], side, 1);
            if (!box_contains(box, at) || is_seen[box_index(box, at)])
                continue;
            is_seen[box_index(box, at)] = true;
            map_point off = beyond(&own->frame, column_centre(at));
            if (MAX(off.x, off.z) > depth ||
                !chart_has(&around->map, at, 1 << CHART_OPEN | 1 << CHART_DRIVEWAY))
                continue;
            queue[count++] = at;
            claim *held = box_contains(tile->area, at) ? &claims[draft_index(tile, at)] : NULL;
            float distance = (float)sqrt(off.x * off.x + off.z * off.z);
            if (held && (!held->number || distance < held->distance))
                *held = (claim){number, distance};
        }
    }
}

static void yield_to_large_buildings(const neighbourhood *around, const GPtrArray *small, claim *claims)
{
    const draft *tile = around->work->tile;
    grid cells =
        grid_over(box_intersection(box_grown(tile->area, FARTHEST_CORNER), grid_area(around->map.cells)), 1);
    column_box area = grid_area(cells);
    g_autofree uint8_t *is_large = g_malloc(field_count(cells.size));
    uint8_t *next = is_large;
    for (column_pos at = area.min; at.z <= area.max.z; at.z++) {
        for (at.x = area.min.x; at.x <= area.max.x; at.x++)
            *next++ = chart_has(&around->map, at, 1 << CHART_BUILDING);
    }
    for (guint n = 0; n < small->len; n++) {
        const building *house = small->pdata[n];
        if (boxes_overlap(house->box, area))
            building_mark(is_large, cells, house, 0);
    }
    g_autofree float *distances = field_distance(is_large, 1, cells.size, FARTHEST_CORNER);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        if (claims[i].number &&
            distances[box_index(area, grid_column(tile->ground->cells, i))] < claims[i].distance)
            claims[i].number = 0;
    }
}

static bool is_street(const former_column *was)
{
    return was->use >= USE_PAVEMENT && was->use != USE_BUILDING;
}

/* Of two neighbours, the first has the hedge. Corners count, so that it is unbroken. */
static bool is_boundary(const neighbourhood *around, const claim *claims, column_pos at,
                        const yard_look *look)
{
    const draft *tile = around->work->tile;
    uint16_t own = claims[draft_index(tile, at)].number;
    bool is_edge = false;
    for (int n = 0; n < 9; n++) {
        column_pos beside = {at.x + n % 3 - 1, at.z + n / 3 - 1};
        size_t i = draft_index(tile, beside);
        if (claims[i].number == own && !is_street(&around->former[i]))
            continue;
        if (is_street(&around->former[i]))
            is_edge |= look->has_front && !chart_has(&around->map, beside, 1 << CHART_DRIVEWAY);
        else if (claims[i].number)
            is_edge |= claims[i].number > own;
        else
            is_edge |= chart_has(&around->map, beside, CHART_LAND);
    }
    return is_edge;
}

/* A sliver of a yard would be all hedge. */
static bool encloses_ground(const neighbourhood *around, const claim *claims, column_pos at,
                            const yard_look *look)
{
    const draft *tile = around->work->tile;
    for (int n = 0; n < 9; n++) {
        column_pos beside = {at.x + n % 3 - 1, at.z + n / 3 - 1};
        const former_column *was = former_at(around, beside);
        if (was && !is_street(was) &&
            claims[draft_index(tile, beside)].number == claims[draft_index(tile, at)].number &&
            !is_boundary(around, claims, beside, look))
            return true;
    }
    return false;
}

static void raise_boundary(const neighbourhood *around, const yard *own, column_pos at, plan_column *column)
{
    draft *tile = around->work->tile;
    const yard_look *look = &own->home.look;
    uint64_t seed = hash_xz(SEED_HEDGE, at.x, at.z);
    block_state block = block_chosen(&look->boundary, seed);
    bool is_hedge = block_is(block, BLOCK_IS_LEAVES);
    int top_y = column->ground_y + MAX((int)(geo_blocks(tile->inputs->frame, look->boundary_m) + 0.4), 1);
    if (is_hedge)
        top_y += is_lucky(seed, look->raggedness) + is_lucky(seed, look->raggedness / 3);
    /* On a slope a thin wall reaches up to its higher neighbour, so that the two join. */
    for (face side = FACE_NORTH; !is_hedge && side < FACE_COUNT; side++) {
        const former_column *beside = former_at(around, column_towards(at, side, 1));
        top_y = beside && beside->y == column->ground_y + 1 ? MAX(top_y, beside->y + 1) : top_y;
    }
    column->use = USE_KEPT_CLEAR;
    column->top = block_is(block, BLOCK_IS_CUBE) && !is_hedge ? BLOCK_DIRT : column->top;
    sketch_column(tile->before_buildings, at, column->ground_y + 1, top_y, block, OVER_AIR);
    if (!is_hedge && look->ivy_percent > 0)
        g_array_append_vals(tile->garden_walls, &(garden_wall){{at.x, top_y, at.z}, look->ivy_percent}, 1);
    face side = FACE_NORTH + (seed >> 8) % SIDES;
    const plan_column *beside = ground_at(tile, column_towards(at, side, 1));
    if (is_hedge && is_lawn(beside) && is_lucky(hash_mix(seed, 1), look->raggedness) &&
        top_y > beside->ground_y + 2)
        sketch_column(tile->before_buildings, column_towards(at, side, 1), top_y - 1, top_y - 1, block,
                      OVER_AIR);
}

static void plant_by_wall(draft *tile, const yard *own, column_pos at, plan_column *column)
{
    const yard_look *look = &own->home.look;
    uint64_t seed = hash_xz(SEED_BEDS, at.x, at.z);
    if (is_lucky(seed, look->flower_percent))
        plant_flower(tile, at, block_chosen(&look->flowers, own->home.house->seed + seed % 2));
    column->tree_percent = 0;
}

void plots_lay(neighbourhood *around, const GPtrArray *small)
{
    enum { SHRUBS_IN = 12 /* columns, at 100 percent */ };
    draft *tile = around->work->tile;
    const yard *yards = (const void *)around->yards->data;
    g_autofree claim *claims = g_new0(claim, TILE_COLUMNS);
    for (guint n = 0; n < MIN(around->yards->len, UINT16_MAX); n++)
        claim_plot(around, &yards[n], (uint16_t)(n + 1), claims);
    yield_to_large_buildings(around, small, claims);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        if (!claims[i].number || !is_vacant(&tile->ground->columns[i]))
            continue;
        column_pos at = grid_column(tile->ground->cells, i);
        plan_column *column = ground_at(tile, at);
        const yard *own = &yards[claims[i].number - 1];
        const yard_look *look = &own->home.look;
        if (!column || column->cover == COVER_URBAN || column->cover == COVER_ROAD || is_pier(tile, i))
            continue;
        column->wildness = (uint8_t)(1 + 254 * powf(look->wildness / 100, 2));
        if (touches_building(column))
            plant_by_wall(tile, own, at, column);
        else if (own->walk && look->boundary.count > 0 && is_boundary(around, claims, at, look) &&
                 encloses_ground(around, claims, at, look))
            raise_boundary(around, own, at, column);
        else if (tile->inputs->config->terrain.trees && is_lawn(column) &&
                 is_lucky(hash_xz(SEED_BEDS, at.x, at.z), look->shrub_percent / SHRUBS_IN))
            plan_ask_tree(tile->ground, (tree_wish){.at = at, .kind = TREE_SHRUB, .height_m = 2});
    }
}
