#include "gen/buildings/walls/doorways.h"

#include "gen/buildings/footprint.h"

enum {
    FRONTING_M = 23,
    NO_STREET = 200,
    LANE_DETOUR = 24,
    ADDRESS_BONUS = 12,
    DEPTH_FOR_STEPS = 5,
    CRAMPED_DETOUR = 6
};

static bool stands_on_ground(const feature *other)
{
    return other->themes & THEME_BUILDING && tag_is_set(other->tags, "building") &&
           !tag_is(other->tags, "building", "roof") && !tag_is(other->tags, "location", "underground") &&
           tag_number(other->tags, "layer", -9, 9, 0) >= 0 && !tag_is_set(other->tags, "min_height");
}

typedef struct {
    const building *house;
    GPtrArray *mapped;
    column_box box;
    uint8_t *under_model;
} neighbourhood;

static bool is_built_on(const neighbourhood *neighbours, column_pos at)
{
    if (neighbours->under_model[box_index(neighbours->box, at)] &&
        building_spans_at(neighbours->house, at).count == 0)
        return true;
    for (guint i = 0; i < neighbours->mapped->len; i++) {
        const feature *other = neighbours->mapped->pdata[i];
        if (box_contains(other->box, at) &&
            outline_contains(other->parts, other->part_count, column_centre(at)))
            return true;
    }
    return false;
}

static bool stands_on(const building *house, column_pos at)
{
    span_list own = building_spans_at(house, at);
    return own.count > 0 && own.items[0].bottom_y <= house->base_y + 2 &&
           own.items[0].ceiling_y >= own.items[0].bottom_y;
}

/* How much less a way invites a front door than a street does; negative for one that does not. */
static double detour_of(const feature *way)
{
    static const char *const lanes[] = {"footway", "path", "service", "track", "steps", "cycleway", NULL};
    static const char *const closed[] = {"motorway", "motorway_link", "corridor",
                                         "proposed", "elevator",      NULL};
    const char *kind = way->themes & THEME_WAY ? tag_value(way->tags, "highway") : NULL;
    if (!kind || way->shape == SHAPE_POINT || way->themes & THEME_STRUCTURE || g_strv_contains(closed, kind))
        return -1;
    return g_strv_contains(lanes, kind) ? LANE_DETOUR : 0;
}

typedef struct {
    const feature *way;
    double detour, bonus;
} approach;

static float setback_of(const building_edge *edge, const GArray *approaches, double metre, bool *faces_street)
{
    map_point middle = point_between(edge->from, edge->to, 0.5);
    double least = NO_STREET;
    EACH_IN(const approach, near, approaches)
    {
        if (!box_contains(box_grown(near->way->box, (int)(STREET_REACH_M / metre)), column_of_point(middle)))
            continue;
        map_point nearest = outline_nearest(near->way->parts, near->way->part_count, middle);
        double distance = point_distance(middle, nearest) + 0.01;
        double ahead =
            ((nearest.x - middle.x) * edge->normal_x + (nearest.z - middle.z) * edge->normal_z) / distance;
        double setback = distance * metre * (2 - ahead) + near->detour + (ahead < 0.5 ? STREET_REACH_M : 0);
        *faces_street |= setback < FRONTING_M;
        least = fmin(least, setback - near->bonus);
    }
    /* A stub of wall makes a poor front. */
    return (float)least + 12 / (edge->length + 1);
}

static void find_streets(GArray *found, facade *looks, const building *house, feature_list near, double metre)
{
    g_autoptr(GArray) approaches = g_array_new(FALSE, FALSE, sizeof(approach));
    const char *address = tag_value(house->tags, "addr:street");
    for (const feature *way = near.items; way < near.items + near.count; way++) {
        approach next = {way, detour_of(way), 0};
        next.bonus = next.detour >= 0 && address && tag_is(way->tags, "name", address) ? ADDRESS_BONUS : 0;
        if (next.detour >= 0)
            g_array_append_val(approaches, next);
    }
    int edge_count = looks->first_edges[house->volume_count];
    g_autofree float *setbacks = g_new0(float, edge_count);
    g_autofree bool *is_known = g_new0(bool, edge_count);
    EACH_IN(doorway, spot, found)
    {
        if (!is_known[spot->edge])
            setbacks[spot->edge] = setback_of(&house->volumes[spot->wall->volume].edges[spot->wall->edge],
                                              approaches, metre, &looks->rhythms[spot->edge].faces_street);
        is_known[spot->edge] = true;
        spot->setback = setbacks[spot->edge];
    }
}

static float flaws_of(const doorway *spot, const facade *looks, const building *house, ground_sample ground)
{
    const edge_rhythm *rhythm = &looks->rhythms[spot->edge];
    const dress *worn = &looks->dresses[spot->wall->volume];
    float rise = fabsf(ground.level - (float)building_floor_y(house, spot->floor));
    return (spot->wall->open_faces != 1 << rhythm->outward ? 1.2F : 0) +
           (bay_at(rhythm->count, worn->window_width, worn->pier_width, spot->place).is_window ? 0 : 1) +
           (spot->place < 1 || spot->place > rhythm->count - 2 ? 4 : 0) + 2 * fmaxf(rise - 1, 0) +
           (ground_is_water(ground) ? NO_STREET : 0);
}

GArray *doorways_of(facade *looks, rooms *inside, feature_list near, const city_inputs *inputs,
                    survey *around)
{
    const building *house = inside->house;
    g_autoptr(GPtrArray) mapped = g_ptr_array_new();
    column_box reach = box_grown(house->box, 2);
    g_autofree uint8_t *under_model = g_malloc0(box_columns(reach));
    const neighbourhood neighbours = {house, mapped, reach, under_model};
    error err;
    if (!models_mark_buildings(inputs->placed, reach, under_model, &err))
        survey_fail(around, &err);
    for (const feature *other = near.items; other < near.items + near.count; other++) {
        if (boxes_overlap(other->box, reach) && osm_key(other->id) != osm_key(house->id) &&
            stands_on_ground(other))
            g_ptr_array_add(mapped, (void *)other);
    }
    rooms_show_floor(inside, 0);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(doorway));
    for (const building_wall *wall = house->walls; wall < house->walls + house->wall_count; wall++) {
        if (wall->from_y > house->base_y + 1 || wall->to_y < house->base_y + 2 ||
            house->volumes[wall->volume].is_solid)
            continue;
        const edge_rhythm *rhythm = &looks->rhythms[edge_number(looks, wall)];
        column_pos step = column_towards(wall->at, rhythm->outward, 1);
        room_cell behind = room_at(inside, column_towards(wall->at, rhythm->outward, -1));
        if (behind.number == 0 || stands_on(house, step))
            continue;
        ground_sample ground = survey_ground(around, step);
        int floor = floor_at_or_below(house, MIN((int)lroundf(ground.level) + 1, wall->to_y - 2));
        doorway spot = {wall, edge_number(looks, wall), rhythm_place(rhythm, wall->at),
                        CLAMP(floor, 0, behind.last_floor), .room = behind.number};
        spot.flaws = flaws_of(&spot, looks, house, ground);
        if (room_at(inside, column_towards(wall->at, rhythm->outward, -DEPTH_FOR_STEPS)).number == 0)
            spot.flaws += CRAMPED_DETOUR;
        /* An outline is no proof of a wall, so a building that others seem to enclose still gets a door. */
        column_pos beyond = column_towards(step, rhythm->outward, 1);
        if (is_built_on(&neighbours, step))
            spot.flaws += 2 * NO_STREET;
        else if (stands_on(house, beyond) || is_built_on(&neighbours, beyond))
            spot.flaws += NO_STREET;
        g_array_append_val(found, spot);
    }
    find_streets(found, looks, house, near, geo_metres(inputs->frame, 1));
    return found;
}
