/* The Earth as a sphere: for rough distances, and for the grid of web maps. */
#pragma once
#include "config/lat_lon.h"

double kilometres_between(lat_lon a, lat_lon b);
/* For places a few pixels apart. */
double metres_between_near(lat_lon a, lat_lon b);

/* `down` is 0 at the top of Web Mercator's square, and 1 at its bottom. */
double mercator_latitude(double down);
double mercator_down(double lat);
