#include "gen/buildings/siting.h"

#include "gen/streets/section.h"

#define REPLACED_FROM 0.25 /* of the footprint under models */
#define ROAD_HEADROOM_M 4.0

enum { GROUND_SAMPLES = 48, LEAST_STOREY = 3, WALL_ABOVE_GROUND = 2 };

static float standing_level(survey *around, map_point point)
{
    ground_sample ground = survey_ground(around, column_of_point(point));
    return ground.level + (ground_is_water(ground) ? 1.0F : 0.0F);
}

ground_range ground_under(const footprint *plan, survey *around)
{
    float levels[GROUND_SAMPLES + 1] = {standing_level(around, inner_point(plan->rings, plan->ring_count))};
    size_t count = 1;
    float lowest = levels[0], highest = levels[0];
    double spacing = fmax(plan->perimeter / GROUND_SAMPLES, 3), next = 0;
    for (guint i = 0; i < plan->edges->len; i++) {
        const building_edge *edge = footprint_edge(plan, i);
        float corner = standing_level(around, edge->from);
        lowest = fminf(lowest, corner);
        highest = fmaxf(highest, corner);
        for (; next < edge->length && count < G_N_ELEMENTS(levels); next += spacing, count++) {
            levels[count] = standing_level(around, point_between(edge->from, edge->to, next / edge->length));
            lowest = fminf(lowest, levels[count]);
            highest = fmaxf(highest, levels[count]);
        }
        next -= edge->length;
    }
    return (ground_range){(int)lroundf(lowest), (int)lroundf(quantile(levels, count, 0.5)),
                          (int)lroundf(highest)};
}

static void lift(building_volume *volume, int by, int base_y, int highest_y)
{
    int too_high = MAX(volume->top_y + by - highest_y, 0);
    volume->top_y += by - too_high;
    volume->eave_y += by - too_high;
    volume->bottom_y = volume->bottom_y == 0 ? base_y : MIN(volume->bottom_y + by, volume->eave_y);
    if (volume->eave_y < base_y) {
        volume->eave_y = volume->top_y = MAX(volume->top_y, base_y);
        volume->bottom_y = base_y;
        volume->is_flat = true;
    }
}

/* Heights count from the usual ground. Downhill there are further storeys, so that no plinth is tall. */
void site_prisms(building *house, prism *solids, ground_range ground, double level, double uphill,
                 world_height world)
{
    int walls = 0;
    for (size_t i = 0; i < house->volume_count; i++)
        walls = MAX(walls, solids[i].volume.eave_y);
    int headroom = house->purpose == PURPOSE_CANOPY ? LEAST_STOREY : WALL_ABOVE_GROUND;
    headroom = MAX(headroom, MIN(walls, (int)lround(uphill)));
    int datum = MAX(ground.usual, ground.highest + MIN(headroom - walls, 0));
    house->storey = MAX((int)floor(level + 0.4), LEAST_STOREY);
    int lower_storeys = house->purpose >= PURPOSE_GARAGE ? 0 : (datum - ground.lowest) / house->storey;
    house->base_y = datum - lower_storeys * house->storey;
    /* The ground floor takes up what is left over, so that the top floor is whole. */
    house->first_storey =
        house->storey + (lower_storeys == 0 && walls > house->storey ? MIN(walls % house->storey, 2) : 0);
    house->top_y = house->base_y;
    for (size_t i = 0; i < house->volume_count; i++) {
        lift(&solids[i].volume, datum, house->base_y, world_max_y(world));
        house->top_y = MAX(house->top_y, solids[i].volume.top_y);
    }
}

static clearance *nothing_cleared(column_box box)
{
    clearance *cleared = g_new(clearance, box_columns(box));
    for (size_t i = 0; i < box_columns(box); i++)
        cleared[i] = CLEAR_NOTHING;
    return cleared;
}

typedef struct {
    map_point from, to;
    double reach; /* to either side */
    int headroom;
} passage;

/* It goes on a little past its ends, which are often nodes of the very wall. */
static void clear_passage(const building *house, survey *around, passage way, clearance **cleared)
{
    column_pos from = column_of_point(way.from), to = column_of_point(way.to);
    column_box box = box_grown(box_union((column_box){from, from}, (column_box){to, to}), (int)way.reach + 1);
    box = box_intersection(box, house->box);
    for (int z = box.min.z; z <= box.max.z; z++) {
        for (int x = box.min.x; x <= box.max.x; x++) {
            map_point centre = {x + 0.5, z + 0.5};
            map_point nearest = point_between(way.from, way.to, segment_share(way.from, way.to, centre));
            if (point_distance(centre, nearest) > way.reach)
                continue;
            *cleared = *cleared ? *cleared : nothing_cleared(house->box);
            clearance *column = &(*cleared)[box_index(house->box, (column_pos){x, z})];
            int street_y = (int)ceilf(survey_ground(around, column_of_point(nearest)).level - 0.1F);
            *column = (clearance)MAX(*column, MAX(street_y + way.headroom, house->base_y) + 1);
        }
    }
}

static bool passes_through(tag_list tags)
{
    return tag_is(tags, "tunnel", "building_passage") ||
           (tag_is_set(tags, "covered") && !way_is_tunnel(tags) && !way_is_bridge(tags));
}

/* A neighbour's passage must not bite into this building's wall, and one that ends at a wall stops there. */
static bool runs_inside(const footprint *plan, map_point from, map_point to)
{
    int steps = (int)fmin(point_distance(from, to), 2 * box_width(plan->box) + 256) + 1;
    for (int i = 0; i < steps; i++) {
        if (footprint_has(plan, column_of_point(point_between(from, to, (i + 0.5) / steps))))
            return true;
    }
    return false;
}

static void clear_passages(const building *house, const footprint *plan, const city_inputs *inputs,
                           vicinity *near, clearance **cleared)
{
    feature_walk found = vicinity_walk(near, plan->box, THEME_WAY);
    for (const feature *way; (way = feature_next(&found));) {
        if (way->shape != SHAPE_LINE || !passes_through(way->tags))
            continue;
        street_section section = section_of(inputs, way, false);
        bool is_on_foot = section.kind == WAY_PATH || section.kind == WAY_STEPS;
        double reach = fmaxf(section_reach(&section, SIDE_LEFT), section_reach(&section, SIDE_RIGHT));
        int headroom =
            MAX((int)lround(geo_blocks(inputs->frame, is_on_foot ? 3 : ROAD_HEADROOM_M)), LEAST_STOREY);
        for (size_t k = 1; section.kind != WAY_NONE && section.is_ground && k < way->parts->count; k++) {
            passage stretch = {way->parts->points[k - 1], way->parts->points[k], fmax(reach, 1.1), headroom};
            if (runs_inside(plan, stretch.from, stretch.to))
                clear_passage(house, vicinity_survey(near), stretch, cleared);
        }
    }
}

bool site_clearances(const building *house, const footprint *plan, const city_inputs *inputs, vicinity *near,
                     bool is_model, clearance **cleared)
{
    error err;
    size_t columns = 0, covered = 0;
    g_autofree uint8_t *under_model = g_malloc0(box_columns(house->box));
    *cleared = NULL;
    if (!is_model && !models_mark_buildings(inputs->placed, house->box, under_model, &err)) {
        survey_fail(vicinity_survey(near), &err);
        return false;
    }
    if (memchr(under_model, 1, box_columns(house->box))) {
        *cleared = nothing_cleared(house->box);
        for (size_t i = 0; i < box_columns(house->box); i++) {
            bool stands = footprint_has(plan, grid_column(grid_over(house->box, 1), i));
            columns += stands;
            covered += stands && under_model[i];
            (*cleared)[i] = under_model[i] ? CLEAR_ALL : CLEAR_NOTHING;
        }
    }
    if (house->purpose != PURPOSE_CANOPY)
        clear_passages(house, plan, inputs, near, cleared);
    return covered == 0 || (double)covered < REPLACED_FROM * (double)columns;
}
