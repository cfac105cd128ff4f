/* Angles and lengths in the units that data comes in. */
#pragma once
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define FOOT_M 0.3048
#define US_FOOT_M (1200.0 / 3937)

/* Of either kind. */
static inline bool unit_is_foot(double unit_m)
{
    return fabs(unit_m - FOOT_M) < 1e-5;
}

static inline double radians_of(double degrees)
{
    return degrees * G_PI / 180;
}

static inline double degrees_of(double radians)
{
    return radians * 180 / G_PI;
}
