#include "gen/buildings/walls/doorways.h"

#include "gen/buildings/footprint.h"

enum {
    STREET_REACH_M = 40,
    FRONTING_M = 23,
    NO_STREET = 200,
    LANE_DETOUR = 24,
    ADDRESS_BONUS = 12,
    DEPTH_FOR_STEPS = 5,
    CRAMPED_DETOUR = 6
};

static bool stands_on_ground(const feature *other)
{
    return tag_is_set(other->tags, "building") && !tag_is(other->tags, "building", "roof") &&
           !tag_is(other->tags, "location", "underground") &&
           tag_number(other->tags, "layer", -9, 9, 0) >= 0 && !tag_is_set(other->tags, "min_height");
}

static bool is_built_on(const doorways *found, column_pos at)
{
    if (found->under_model[box_index(found->reach, at)] &&
        building_spans_at(found->inside->house, at).count == 0)
        return true;
    for (guint i = 0; i < found->neighbours->len; i++) {
        const feature *other = found->neighbours->pdata[i];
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
    if (!tag_value(way->tags, "highway") || way->shape == SHAPE_POINT || way->themes & THEME_STRUCTURE ||
        tag_is_among(way->tags, "highway", closed))
        return -1;
    return tag_is_among(way->tags, "highway", lanes) ? LANE_DETOUR : 0;
}

typedef struct {
    const feature *way;
    double detour, bonus;
    double distance; /* from the middle of the building */
} approach;

static float setback_of(const building_edge *edge, const GArray *approaches, map_point centre, double metre,
                        bool *faces_street)
{
    map_point middle = point_between(edge->from, edge->to, 0.5);
    double least = NO_STREET, off_centre = point_distance(middle, centre);
    EACH_IN(const approach, near, approaches)
    {
        double at_best = (near->distance - off_centre) * metre + near->detour;
        if ((at_best - near->bonus > least && (*faces_street || at_best > FRONTING_M)) ||
            !box_contains(box_grown(near->way->box, (int)(STREET_REACH_M / metre)), column_of_point(middle)))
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

/* The likeliest first, which then rules out most of the others. */
static GArray *approaches_to(const building *house, map_point centre, vicinity *near, double metre)
{
    GArray *approaches = g_array_sized_new(FALSE, FALSE, sizeof(approach), 32);
    const char *address = tag_value(house->tags, "addr:street");
    int reach = MIN((int)(STREET_REACH_M / metre), CITY_REACH / 4);
    feature_walk found = vicinity_walk(near, box_grown(house->box, reach), THEME_WAY);
    for (const feature *way; (way = feature_next(&found));) {
        approach next = {way, .detour = detour_of(way)};
        if (next.detour < 0)
            continue;
        next.bonus = address && tag_is(way->tags, "name", address) ? ADDRESS_BONUS : 0;
        next.distance = point_distance(centre, outline_nearest(way->parts, way->part_count, centre));
        g_array_append_val(approaches, next);
        approach *first = &g_array_index(approaches, approach, 0);
        if (next.distance * metre + next.detour < first->distance * metre + first->detour) {
            first[approaches->len - 1] = *first;
            *first = next;
        }
    }
    return approaches;
}

static void find_streets(GArray *found, facade *looks, const building *house, vicinity *near, double metre)
{
    map_point centre = point_between(column_centre(house->box.min), column_centre(house->box.max), 0.5);
    g_autoptr(GArray) approaches = approaches_to(house, centre, near, metre);
    int edge_count = looks->first_edges[house->volume_count];
    g_autofree float *setbacks = g_new0(float, edge_count);
    g_autofree bool *is_known = g_new0(bool, edge_count);
    EACH_IN(doorway, spot, found)
    {
        if (!is_known[spot->edge])
            setbacks[spot->edge] =
                setback_of(&house->volumes[spot->wall->volume].edges[spot->wall->edge], approaches, centre,
                           metre, &looks->rhythms[spot->edge].faces_street);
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

void doorway_inspect(const doorways *found, doorway *spot)
{
    if (spot->is_inspected)
        return;
    const building *house = found->inside->house;
    const building_wall *wall = spot->wall;
    face outward = found->looks->rhythms[spot->edge].outward;
    column_pos step = column_towards(wall->at, outward, 1), beyond = column_towards(step, outward, 1);
    ground_sample ground = survey_ground(found->around, step);
    int floor = floor_at_or_below(house, MIN((int)lroundf(ground.level) + 1, wall->to_y - 2));
    spot->is_inspected = true;
    spot->floor = CLAMP(floor, 0, spot->room.last_floor);
    spot->flaws = flaws_of(spot, found->looks, house, ground);
    if (room_at(found->inside, column_towards(wall->at, outward, -DEPTH_FOR_STEPS)).number == 0)
        spot->flaws += CRAMPED_DETOUR;
    /* An outline is no proof of a wall, so a building that others seem to enclose still gets a door. */
    if (is_built_on(found, step))
        spot->flaws += 2 * NO_STREET;
    else if (stands_on(house, beyond) || is_built_on(found, beyond))
        spot->flaws += NO_STREET;
}

static void find_neighbours(doorways *found, const city_inputs *inputs, vicinity *near)
{
    error err;
    if (!models_mark_buildings(inputs->placed, found->reach, found->under_model, &err))
        survey_fail(found->around, &err);
    feature_walk mapped = vicinity_walk(near, found->reach, THEME_BUILDING);
    for (const feature *other; (other = feature_next(&mapped));) {
        if (osm_key(other->id) != osm_key(found->inside->house->id) && stands_on_ground(other))
            g_ptr_array_add(found->neighbours, (void *)other);
    }
}

doorways doorways_of(facade *looks, rooms *inside, const city_inputs *inputs, vicinity *near)
{
    const building *house = inside->house;
    column_box reach = box_grown(house->box, 2);
    doorways found = {g_array_sized_new(FALSE, FALSE, sizeof(doorway), (guint)house->wall_count),
                      looks,
                      inside,
                      vicinity_survey(near),
                      g_ptr_array_new(),
                      reach,
                      g_malloc0(box_columns(reach))};
    find_neighbours(&found, inputs, near);
    rooms_show_floor(inside, 0);
    for (const building_wall *wall = house->walls; wall < house->walls + house->wall_count; wall++) {
        if (wall->from_y > house->base_y + 1 || wall->to_y < house->base_y + 2 ||
            house->volumes[wall->volume].is_solid)
            continue;
        const edge_rhythm *rhythm = &looks->rhythms[edge_number(looks, wall)];
        doorway spot = {wall, edge_number(looks, wall), rhythm_place(rhythm, wall->at),
                        .room = room_at(inside, column_towards(wall->at, rhythm->outward, -1))};
        if (spot.room.number != 0 && !stands_on(house, column_towards(wall->at, rhythm->outward, 1)))
            g_array_append_val(found.all, spot);
    }
    find_streets(found.all, looks, house, near, geo_metres(inputs->frame, 1));
    return found;
}

void doorways_clear(doorways *found)
{
    g_array_unref(found->all);
    g_ptr_array_unref(found->neighbours);
    g_free(found->under_model);
}
