#include "gen/nature/climate.h"

#include <glib.h>
#include <math.h>

typedef struct {
    float south, north, west, east;
} degree_box;

/* Where the latitude alone would mislead. The first match wins. */
static const struct {
    degree_box box;
    climate_zone zone;
} zones[] = {
    {{32, 41, -125, -117}, ZONE_MEDITERRANEAN},  /* California */
    {{41, 61, -150, -121}, ZONE_RAINY_COAST},    /* from there to Alaska */
    {{23, 44, -121, -102}, ZONE_ARID},           /* the Great Basin to Chihuahua */
    {{-38, -30, -74, -70}, ZONE_MEDITERRANEAN},  /* central Chile */
    {{-11, -5, -77, -66}, ZONE_TROPICAL},        /* the upper Amazon */
    {{-14, -11, -73, -66}, ZONE_TROPICAL},       /* its southern part */
    {{-30, -5, -82, -66}, ZONE_ARID},            /* Atacama and Altiplano */
    {{-52, -30, -70, -64}, ZONE_ARID},           /* Patagonia */
    {{31, 42, -10, 37}, ZONE_MEDITERRANEAN},     /* the Mediterranean */
    {{42, 44.5F, 2.5F, 19}, ZONE_MEDITERRANEAN}, /* its northern shores */
    {{14, 22, 72, 73}, ZONE_TROPICAL},           /* India's monsoon coast */
    {{14, 38, -18, 73}, ZONE_ARID},              /* Sahara to Thar */
    {{36, 47, 51, 110}, ZONE_ARID},              /* Karakum to Gobi */
    {{-35, -32, 17, 26}, ZONE_MEDITERRANEAN},    /* the Cape */
    {{-32, -17, 11, 26}, ZONE_ARID},             /* Namib and Kalahari */
    {{-38, -31, 114, 141}, ZONE_MEDITERRANEAN},  /* Perth to Adelaide */
    {{-31, -19, 112, 146}, ZONE_ARID},           /* the Outback */
};

/* Large ranges keep their summers' heat, and trees climb higher there. */
static const struct {
    degree_box box;
    float metres;
} lifts[] = {
    {{30, 55, -120, -103}, 700}, /* Rockies */
    {{27, 40, 72, 104}, 1000},   /* Tibet */
    {{-28, -10, -74, -64}, 700}, /* central Andes */
    {{58, 71, 7, 32}, 400},      /* Scandinavia */
};

static bool holds(degree_box box, lat_lon place)
{
    return place.lat >= box.south && place.lat < box.north && place.lon >= box.west && place.lon < box.east;
}

static climate_zone zone_of(lat_lon place)
{
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        if (holds(zones[i].box, place))
            return zones[i].zone;
    }
    double latitude = fabs(place.lat);
    return latitude < TROPICS_DEGREES ? ZONE_TROPICAL
           : latitude < 34            ? ZONE_SUBTROPICAL
           : latitude < 58            ? ZONE_TEMPERATE
                                      : ZONE_BOREAL;
}

climate climate_at(lat_lon place)
{
    float latitude = (float)fabs(place.lat);
    /* A rough fit to the world's tree lines: 2,400 m in the Pyrenees, 500 m in Alaska. */
    climate here = {zone_of(place), latitude, fmaxf(3900 - 100 * fmaxf(latitude - 27, 0), 500),
                    place.lon < -30 && latitude < 38};
    for (size_t i = 0; i < G_N_ELEMENTS(lifts); i++)
        here.tree_line_m += holds(lifts[i].box, place) ? lifts[i].metres : 0;
    return here;
}
