/* A camera tour, and the curve through its waypoints. */
#pragma once
#include <glib.h>

#include "net/pose.h"
#include "server/commands/given_names.h"

enum { MOST_WAYPOINTS = 100 };

#define USUAL_TOUR_SPEED 10.0

typedef struct {
    char name[GIVEN_NAME_SIZE];
    double speed; /* blocks a second */
    bool loops;
    int count;
    pose waypoints[MOST_WAYPOINTS]; /* of the eye */
} tour;

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_YAW, AXIS_PITCH, AXES };

/* Where a camera is and looks, or how fast that changes in a second. Its yaw runs on past a full turn. */
typedef struct {
    double along[AXES];
} shot;

shot shot_of_pose(pose at);
pose pose_of_shot(shot at);
double shots_apart(shot a, shot b);

/* A cubic Bézier curve, whose parameter goes evenly from 0 to 1 in `seconds`. */
typedef struct {
    shot controls[4];
    double seconds;
} leg;

/* It turns the short way round. */
leg leg_between(shot from, shot from_pace, shot to, shot to_pace, double seconds);
shot leg_at(const leg *curve, double seconds);
shot leg_pace(const leg *curve, double seconds);
/* What moving and turning from one to the other takes. */
double leg_seconds(shot from, shot to, double speed);

/* From each waypoint to the next, with no jolt between. Unless it loops it starts and ends at rest. */
int tour_leg_count(const tour *path);
leg tour_leg(const tour *path, int index);
double tour_seconds(const tour *path);
