#include "server/life/walker.h"

#include "core/hash.h"
#include "core/units.h"
#include "gen/field/outline.h"

/* In blocks. The game's figure is 0.6 wide. */
#define HALF_WIDTH 0.301
#define PERSONAL_SPACE 0.9
#define NEAR_ENOUGH 1.4
/* In blocks a second. */
#define SLOWEST 1.0
#define FASTEST 1.6

enum {
    STEPS_PER_SECOND = 10,
    FORESIGHT_STEPS = 15,
    PATIENCE_STEPS = 25,
    SHORTEST_WALK = 8, /* columns */
    CAREFUL_COLUMNS = 3,
    ROOM_PROBES = 5,
};

walker walker_standing(column_pos at, const footing *on, uint64_t dice)
{
    double bearing = 2 * G_PI * hash_fraction(hash_mix(dice, 1));
    return (walker){.self.at = {.x = at.x + 0.5, .y = on->level / 2.0, .z = at.z + 0.5},
                    .level = on->level,
                    .stride =
                        (SLOWEST + (FASTEST - SLOWEST) * hash_fraction(hash_mix(dice, 2))) / STEPS_PER_SECOND,
                    .lane = 0.5 + 0.35 * hash_fraction(hash_mix(dice, 3)),
                    .way = {cos(bearing), sin(bearing)}};
}

static map_point point_of(pose at)
{
    return (map_point){at.x, at.z};
}

static double dot(map_point a, map_point b)
{
    return a.x * b.x + a.z * b.z;
}

static const footing *footing_under(const walker *own, walkways *ways)
{
    const footing *layers = walkways_at(ways, column_of_point(point_of(own->self.at)));
    for (int i = 0; i < FOOTING_LAYERS; i++) {
        if (layers[i].headroom > 0 && layers[i].level == own->level)
            return &layers[i];
    }
    return NULL;
}

typedef struct {
    map_point at;
    int level, feet; /* under its middle, and the highest that it touches */
} stance;

static bool stand(walkways *ways, const footing *from, map_point at, stance *out)
{
    const footing *middle = footing_step(from, walkways_at(ways, column_of_point(at)));
    if (!middle)
        return false;
    *out = (stance){at, middle->level, middle->level};
    int ceiling = INT_MAX;
    for (int i = 0; i < 4; i++) {
        map_point corner = {at.x + (i & 1 ? HALF_WIDTH : -HALF_WIDTH),
                            at.z + (i & 2 ? HALF_WIDTH : -HALF_WIDTH)};
        const footing *under = footing_step(middle, walkways_at(ways, column_of_point(corner)));
        if (!under)
            return false;
        out->feet = MAX(out->feet, under->level);
        ceiling = MIN(ceiling, under->level + under->headroom);
    }
    return ceiling >= out->feet + BODY_HALVES;
}

bool walker_wants_route(const walker *own)
{
    /* The end of a route may be that of a dead end, which the next will show in time. */
    int spare = own->plan.goes_on ? own->plan.count / 2 : 0;
    return own->next + spare >= own->plan.count || own->steps_in_vain > PATIENCE_STEPS;
}

bool walker_find_route(walker *own, router *finder, walkways *ways)
{
    const double habit = 0.25, least_gain = 0.3;
    const footing *on = footing_under(own, ways);
    if (!on)
        return false;
    map_point here = point_of(own->self.at), ahead = point_direction((map_point){0}, own->self.pace);
    own->plan = route_find(finder, ways, column_of_point(here), on,
                           (map_point){own->way.x + habit * ahead.x, own->way.z + habit * ahead.z});
    own->careful = own->steps_in_vain > PATIENCE_STEPS ? MIN(CAREFUL_COLUMNS, own->plan.count) : 0;
    own->next = own->steps_in_vain = 0;
    own->offset = 0;
    /* Where no path leads its way, it goes where one does, rather than to and fro. */
    map_point taken = point_direction(here, column_centre(own->plan.columns[own->plan.count - 1]));
    if (dot(taken, own->way) < least_gain)
        own->way = taken;
    return own->plan.count > SHORTEST_WALK;
}

static void take(walker *own, stance next)
{
    const float quickest_turn = 30;
    pose *at = &own->self.at;
    own->self.pace = (map_point){next.at.x - at->x, next.at.z - at->z};
    float turn = remainderf((float)degrees_of(atan2(-own->self.pace.x, own->self.pace.z)) - at->yaw, 360);
    /* Each change of yaw is another packet. */
    float yaw =
        fabsf(turn) < 4 ? at->yaw : remainderf(at->yaw + CLAMP(turn, -quickest_turn, quickest_turn), 360);
    *at = (pose){next.at.x, next.feet / 2.0, next.at.z, .yaw = yaw};
    own->level = next.level;
}

static bool step_carefully(walker *own, walkways *ways, const footing *on)
{
    map_point here = point_of(own->self.at), goal = column_centre(own->plan.columns[own->next]);
    double distance = point_distance(here, goal);
    stance next;
    if (!stand(ways, on, distance > own->stride ? point_between(here, goal, own->stride / distance) : goal,
               &next))
        return false;
    take(own, next);
    if (distance <= own->stride) {
        own->next++;
        own->steps_in_vain = 0;
    }
    return true;
}

static map_point route_direction(const walker *own)
{
    const route *plan = &own->plan;
    return point_direction(column_centre(plan->columns[MAX(own->next - 2, 0)]),
                           column_centre(plan->columns[MIN(own->next + 2, plan->count - 1)]));
}

static map_point moved_right(map_point from, map_point ahead, double distance)
{
    return (map_point){from.x - ahead.z * distance, from.z + ahead.x * distance};
}

/* To the left if `step` is negative. */
static double room_beside(walkways *ways, const footing *on, map_point from, map_point ahead, double step)
{
    int steps = 0;
    while (steps < ROOM_PROBES &&
           (on = footing_step(
                on, walkways_at(ways, column_of_point(moved_right(from, ahead, (steps + 1) * step))))))
        steps++;
    return steps * fabs(step);
}

/* Between the next columns, which irons out the grid's stairs, and over to its own lane. */
static map_point heading_wanted(walker *own, walkways *ways, const footing *on)
{
    const double probe = 0.7, drift = 0.08;
    const route *plan = &own->plan;
    map_point along = route_direction(own);
    map_point aim = point_between(column_centre(plan->columns[own->next]),
                                  column_centre(plan->columns[MIN(own->next + 1, plan->count - 1)]), 0.5);
    double left = room_beside(ways, on, aim, along, -probe), right = room_beside(ways, on, aim, along, probe);
    own->offset += drift * (own->lane * (left + right) - left - own->offset);
    own->offset = CLAMP(own->offset, -left, right);
    return point_direction(point_of(own->self.at), moved_right(aim, along, own->offset));
}

static bool has_come_to_next(const walker *own)
{
    map_point next = column_centre(own->plan.columns[own->next]), here = point_of(own->self.at);
    return point_distance(here, next) < NEAR_ENOUGH + fabs(own->offset) &&
           dot((map_point){next.x - here.x, next.z - here.z}, route_direction(own)) < NEAR_ENOUGH;
}

/* By how close the others would come, and how soon. */
static double jostling(const walker *own, map_point pace, const body *others, size_t count)
{
    double sum = 0;
    for (const body *other = others; other < others + count; other++) {
        map_point apart = {other->at.x - own->self.at.x, other->at.z - own->self.at.z};
        map_point closing = {pace.x - other->pace.x, pace.z - other->pace.z};
        double when = dot(apart, closing) / (dot(closing, closing) + 1e-9);
        when = CLAMP(when, 1, FORESIGHT_STEPS);
        double gap = point_distance(apart, (map_point){closing.x * when, closing.z * when});
        if (gap < PERSONAL_SPACE)
            sum += (PERSONAL_SPACE - gap) * (1.5 - when / FORESIGHT_STEPS);
    }
    return sum;
}

typedef struct {
    double ahead, right, cost;
} swerve;

/* The right is preferred, so that two who meet do not both choose the same side of the path. */
static const swerve swerves[] = {
    {1, 0, 0},      {0.97, 0.22, 0.04}, {0.97, -0.22, 0.06}, {0.87, 0.5, 0.16}, {0.87, -0.5, 0.2},
    {0.6, 0, 0.22}, {0.57, 0.7, 0.36},  {0.57, -0.7, 0.42},  {0.2, 0.8, 0.7},   {0.2, -0.8, 0.8},
};

static bool step_freely(walker *own, walkways *ways, const footing *on, const body *others, size_t count)
{
    const double fickleness = 0.15, manners = 3;
    map_point here = point_of(own->self.at), wanted = heading_wanted(own, ways, on);
    double least = INFINITY;
    stance best, next;
    for (const swerve *turn = swerves; turn < swerves + G_N_ELEMENTS(swerves) && turn->cost < least; turn++) {
        map_point pace = {(wanted.x * turn->ahead - wanted.z * turn->right) * own->stride,
                          (wanted.z * turn->ahead + wanted.x * turn->right) * own->stride};
        double cost = turn->cost + fickleness * point_distance(pace, own->self.pace) / own->stride +
                      manners * jostling(own, pace, others, count);
        if (cost < least && stand(ways, on, (map_point){here.x + pace.x, here.z + pace.z}, &next)) {
            best = next;
            least = cost;
        }
    }
    if (least < INFINITY)
        take(own, best);
    return least < INFINITY;
}

bool walker_step(walker *own, walkways *ways, const body *others, size_t count)
{
    const footing *on = footing_under(own, ways);
    map_point here = point_of(own->self.at);
    stance now;
    if (!on || !stand(ways, on, here, &now))
        return false;
    for (; own->next >= own->careful && own->next < own->plan.count && has_come_to_next(own); own->next++)
        own->steps_in_vain = 0;
    if (own->next == own->plan.count)
        return true;
    own->steps_in_vain++;
    if (!(own->next < own->careful ? step_carefully(own, ways, on)
                                   : step_freely(own, ways, on, others, count)))
        own->steps_in_vain = PATIENCE_STEPS + 1;
    return true;
}
