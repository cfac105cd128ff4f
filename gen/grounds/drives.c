/* A straight driveway from the road to a house or its garage, where there is room and the land is gentle. */
#include "gen/grounds/yard.h"
#include "gen/streets/paving.h"

#define HALF_WIDTH 1.6
#define STEEPEST 0.3

enum { SHORTEST = 7, LONGEST = 26, ALONGSIDE = 5, CAR_FROM_END = 2, NEAR_HOUSE = 4 };

typedef struct {
    map_point start; /* at the house */
    heading out;
    int length; /* to the road; 0: there is none */
} drive;

static bool has_mapped_drive(const chart *map, const building *house)
{
    column_box near = box_grown(house->box, NEAR_HOUSE);
    for (column_pos at = near.min; at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            if (chart_has(map, at, 1 << CHART_DRIVEWAY))
                return true;
        }
    }
    return false;
}

static int length_to_road(const chart *map, drive way)
{
    for (int along = 0; along <= LONGEST; along++) {
        map_point at = point_moved(way.start, way.out, along);
        if (chart_has(map, column_of_point(at), 1 << CHART_ROAD))
            return along;
        for (int aside = -2; aside <= 2; aside++) {
            column_pos beside =
                column_of_point(point_moved(at, heading_across(way.out), aside * HALF_WIDTH / 2));
            if (!chart_has(map, beside, 1 << CHART_OPEN | CHART_STREETS))
                return 0;
        }
    }
    return 0;
}

static bool is_gentle(survey *around, drive way)
{
    enum { STRIDE = 3 };
    float before = survey_ground(around, column_of_point(way.start)).level;
    for (int along = STRIDE; along < way.length + STRIDE; along += STRIDE) {
        ground_sample ground = survey_ground(around, column_of_point(point_moved(way.start, way.out, along)));
        if (ground_is_water(ground) || fabsf(ground.level - before) > STEEPEST * STRIDE)
            return false;
        before = ground.level;
    }
    return true;
}

static double distance_from(drive way, map_point at)
{
    map_point end = point_moved(way.start, way.out, way.length);
    return point_distance(at, point_between(way.start, end, segment_share(way.start, end, at)));
}

static bool crosses_walk(const yard *own, drive way)
{
    for (guint n = 0; own->walk && n < own->walk->len; n++) {
        if (distance_from(way, column_centre(g_array_index(own->walk, column_pos, n))) < HALF_WIDTH + 1)
            return true;
    }
    return false;
}

/* Along either side of a house or up to either end of a wall, and up to the middle of a garage's. */
static drive choose_drive(const neighbourhood *around, const yard *own)
{
    drive best = {0};
    heading out = own->frame.axis;
    bool is_garage = !is_home(own->home.house);
    for (int turn = 0; turn < SIDES; turn++, out = heading_across(out)) {
        double ahead = (turn % 2 ? own->frame.width : own->frame.length) / 2,
               aside = (turn % 2 ? own->frame.length : own->frame.width) / 2;
        for (int n = 0; n < (is_garage ? 1 : 4); n++) {
            bool is_alongside = !is_garage && n < 2;
            double offset =
                is_garage ? 0 : (n % 2 ? 1 : -1) * (aside + (is_alongside ? 1 + HALF_WIDTH : -HALF_WIDTH));
            drive way = {point_moved(point_moved(own->frame.centre, heading_across(out), offset), out,
                                     ahead + (is_alongside ? -ALONGSIDE : 1)),
                         out, 0};
            way.length = length_to_road(&around->map, way);
            if (way.length >= (is_garage ? 1 : SHORTEST) && (best.length == 0 || way.length < best.length) &&
                !crosses_walk(own, way) && is_gentle(around->work->tile->around, way))
                best = way;
        }
    }
    return best;
}

static void pave(neighbourhood *around, column_pos at, block_state surface)
{
    draft *tile = around->work->tile;
    plan_column *column = ground_at(tile, at);
    if (!is_vacant(column))
        return;
    column->top = surface;
    column->use = USE_PAVEMENT;
    around->is_drive[draft_index(tile, at)] = true;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        const former_column *beside = former_at(around, column_towards(at, side, 1));
        if (beside && beside->y == column->ground_y + 1 && beside->use != USE_BUILDING)
            column->cap = paving_slab(surface);
    }
}

void drive_lay(neighbourhood *around, const yard *own)
{
    const yard_look *look = &own->home.look;
    if (look->drive == BLOCK_AIR || has_mapped_drive(&around->map, own->home.house))
        return;
    drive way = choose_drive(around, own);
    if (way.length == 0)
        return;
    /* Blocks turn only by right angles, so the car's place is paved whichever way the drive runs. */
    face inward = face_towards(-way.out.x, -way.out.z);
    fixture car = {FIXTURE_CAR, column_of_point(point_moved(way.start, way.out, CAR_FROM_END)), inward,
                   1 << USE_PAVEMENT, own->home.house->seed};
    bool has_car = look->has_car && way.length >= SHORTEST;
    column_pos first = column_of_point(way.start),
               last = column_of_point(point_moved(way.start, way.out, way.length));
    column_box box = box_grown(box_union((column_box){first, first}, (column_box){last, last}), 3);
    column_box parked = has_car ? fixture_box(car) : NOWHERE;
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            map_point centre = column_centre(at);
            if (box_contains(parked, at) ||
                (distance_from(way, centre) <= HALF_WIDTH && distance_along(way.out, way.start, centre) > -1))
                pave(around, at, look->drive);
        }
    }
    if (has_car)
        g_array_append_val(around->fixtures, car);
    else if (look->has_hoop && way.length >= SHORTEST)
        g_array_append_vals(around->fixtures,
                            &(fixture){FIXTURE_HOOP, column_of_point(point_moved(way.start, way.out, 1)),
                                       face_opposite(inward), 1 << USE_PAVEMENT, car.seed},
                            1);
}
