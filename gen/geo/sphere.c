#include "gen/geo/sphere.h"

#include "core/units.h"

#define EARTH_RADIUS_KM 6371
#define METRES_PER_DEGREE 111195.0

double kilometres_between(lat_lon a, lat_lon b)
{
    double north = sin(radians_of(b.lat - a.lat) / 2), east = sin(radians_of(b.lon - a.lon) / 2);
    double narrowing = cos(radians_of(a.lat)) * cos(radians_of(b.lat));
    return 2 * EARTH_RADIUS_KM * asin(fmin(1, sqrt(north * north + narrowing * east * east)));
}

double metres_between_near(lat_lon a, lat_lon b)
{
    return hypot(remainder(b.lon - a.lon, 360) * cos(radians_of(a.lat)), b.lat - a.lat) * METRES_PER_DEGREE;
}

double mercator_latitude(double down)
{
    return degrees_of(atan(sinh(G_PI * (1 - 2 * down))));
}

double mercator_down(double lat)
{
    return 0.5 - asinh(tan(radians_of(lat))) / (2 * G_PI);
}
