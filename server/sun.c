#include "server/sun.h"

#include <math.h>

#include "core/units.h"

enum { DAY_TICKS = 24000, NOON_TICKS = 6000, NOON_TO_SUNSET_TICKS = 6785 };

/* The Astronomical Almanac's short formulae, good to about a minute. */
int sun_ticks(lat_lon place, int64_t unix_seconds)
{
    const double j2000 = 946728000;
    double days = ((double)unix_seconds - j2000) / 86400;
    double anomaly = radians_of(357.528 + 0.9856003 * days);
    double longitude =
        radians_of(280.460 + 0.9856474 * days + 1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly));
    double tilt = radians_of(23.439);
    double declination = asin(sin(tilt) * sin(longitude));
    double ascension = atan2(cos(tilt) * sin(longitude), cos(longitude));
    double sidereal = radians_of(280.46062 + 360.98564737 * days + place.lon);
    double hour_angle = remainder(sidereal - ascension, 2 * G_PI);

    /* 0 in the polar night, and a half turn under the midnight sun. */
    double sunset = acos(fmax(-1, fmin(1, -tan(radians_of(place.lat)) * tan(declination))));
    double past_sunset = fabs(hour_angle) - sunset;
    double from_noon = past_sunset < 0 ? NOON_TO_SUNSET_TICKS * fabs(hour_angle) / sunset
                                       : NOON_TO_SUNSET_TICKS + (DAY_TICKS / 2.0 - NOON_TO_SUNSET_TICKS) *
                                                                    past_sunset / fmax(G_PI - sunset, 1e-9);
    return (DAY_TICKS + NOON_TICKS + (int)lround(copysign(from_noon, hour_angle))) % DAY_TICKS;
}
