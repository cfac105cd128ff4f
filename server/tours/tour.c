#include "server/tours/tour.h"

#define DEGREES_PER_SECOND 40.0
#define SHORTEST_LEG_S 0.5

shot shot_of_pose(pose at)
{
    return (shot){{at.x, at.y, at.z, at.yaw, at.pitch}};
}

pose pose_of_shot(shot at)
{
    return (pose){at.along[AXIS_X], at.along[AXIS_Y], at.along[AXIS_Z],
                  (float)remainder(at.along[AXIS_YAW], 360), (float)CLAMP(at.along[AXIS_PITCH], -90, 90)};
}

static double change(shot from, shot to, int axis)
{
    double plain = to.along[axis] - from.along[axis];
    return axis == AXIS_YAW ? remainder(plain, 360) : plain;
}

double shots_apart(shot a, shot b)
{
    return hypot(hypot(change(a, b, AXIS_X), change(a, b, AXIS_Z)), change(a, b, AXIS_Y));
}

leg leg_between(shot from, shot from_pace, shot to, shot to_pace, double seconds)
{
    to.along[AXIS_YAW] = from.along[AXIS_YAW] + change(from, to, AXIS_YAW);
    leg curve = {{from, from, to, to}, seconds};
    for (int axis = 0; axis < AXES; axis++) {
        curve.controls[1].along[axis] += from_pace.along[axis] * seconds / 3;
        curve.controls[2].along[axis] -= to_pace.along[axis] * seconds / 3;
    }
    return curve;
}

static shot weighed(const leg *curve, const double weights[4])
{
    shot sum = {0};
    for (int axis = 0; axis < AXES; axis++) {
        for (int i = 0; i < 4; i++)
            sum.along[axis] += weights[i] * curve->controls[i].along[axis];
    }
    return sum;
}

shot leg_at(const leg *curve, double seconds)
{
    double t = seconds / curve->seconds, u = 1 - t;
    return weighed(curve, (double[]){u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t});
}

shot leg_pace(const leg *curve, double seconds)
{
    double t = seconds / curve->seconds, u = 1 - t, k = 3 / curve->seconds;
    return weighed(curve, (double[]){-k * u * u, k * u * (u - 2 * t), k * t * (2 * u - t), k * t * t});
}

double leg_seconds(shot from, shot to, double speed)
{
    double turn = hypot(change(from, to, AXIS_YAW), change(from, to, AXIS_PITCH));
    return fmax(fmax(shots_apart(from, to) / speed, turn / DEGREES_PER_SECOND), SHORTEST_LEG_S);
}

int tour_leg_count(const tour *path)
{
    return path->count < 2 ? 0 : path->count - !path->loops;
}

static shot waypoint(const tour *path, int index)
{
    return shot_of_pose(path->waypoints[(index + path->count) % path->count]);
}

/* The mean over the legs on both sides. Height and gaze never overshoot, so the camera does not dip into the
 * ground between two waypoints just above it. */
static shot pace_at(const tour *path, int index)
{
    shot pace = {0};
    if (!path->loops && (index == 0 || index == path->count - 1))
        return pace;
    shot before = waypoint(path, index - 1), here = waypoint(path, index), after = waypoint(path, index + 1);
    double coming_s = leg_seconds(before, here, path->speed), going_s = leg_seconds(here, after, path->speed);
    for (int axis = 0; axis < AXES; axis++) {
        double coming = change(before, here, axis), going = change(here, after, axis);
        double mean = (coming + going) / (coming_s + going_s);
        double most = coming * going > 0 ? 3 * fmin(fabs(coming) / coming_s, fabs(going) / going_s) : 0;
        pace.along[axis] = axis == AXIS_X || axis == AXIS_Z ? mean : CLAMP(mean, -most, most);
    }
    return pace;
}

leg tour_leg(const tour *path, int index)
{
    shot from = waypoint(path, index), to = waypoint(path, index + 1);
    return leg_between(from, pace_at(path, index), to, pace_at(path, index + 1),
                       leg_seconds(from, to, path->speed));
}

double tour_seconds(const tour *path)
{
    double sum = 0;
    for (int i = 0; i < tour_leg_count(path); i++)
        sum += tour_leg(path, i).seconds;
    return sum;
}
