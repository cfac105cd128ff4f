#include "server/life/time_zone.h"

#include <math.h>
#include <stdio.h>

#include "core/log.h"
#include "core/units.h"

/* GeoNames' towns of over 15,000 people, from the package libtimezonemap-data. */
#define TOWNS_PATH "/usr/share/libtimezonemap/ui/cities15000.txt"
#define FARTHEST_TOWN_DEGREES 15.0

typedef struct {
    float lat, lon;
    const char *zone;
} town;

static void *read_towns(void *unused G_GNUC_UNUSED)
{
    enum { LATITUDE = 4, LONGITUDE = 5, ZONE = 17 };
    GArray *towns = g_array_new(FALSE, FALSE, sizeof(town));
    FILE *file = fopen(TOWNS_PATH, "re");
    if (!file) {
        log_warning("%s is missing, so clocks go by longitude: install libtimezonemap-data, or set time_zone",
                    TOWNS_PATH);
        return towns;
    }
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        char *rest = line, *fields[ZONE + 1];
        for (int i = 0; i <= ZONE; i++)
            fields[i] = strsep(&rest, "\t");
        if (!fields[ZONE])
            continue;
        town next = {(float)g_ascii_strtod(fields[LATITUDE], NULL),
                     (float)g_ascii_strtod(fields[LONGITUDE], NULL), g_intern_string(fields[ZONE])};
        g_array_append_val(towns, next);
    }
    free(line);
    fclose(file);
    return towns;
}

GTimeZone *time_zone_at(lat_lon place)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *towns = g_once(&once, read_towns, NULL);
    double least = FARTHEST_TOWN_DEGREES * FARTHEST_TOWN_DEGREES, narrowing = cos(radians_of(place.lat));
    const char *name = NULL;
    for (guint i = 0; i < towns->len; i++) {
        const town *next = &g_array_index(towns, town, i);
        double north = next->lat - place.lat, east = fabs(next->lon - place.lon);
        east = MIN(east, 360 - east) * narrowing;
        if (north * north + east * east < least) {
            least = north * north + east * east;
            name = next->zone;
        }
    }
    GTimeZone *zone = name ? g_time_zone_new_identifier(name) : NULL;
    return zone ? zone : g_time_zone_new_offset((int32_t)lround(place.lon / 15) * 3600);
}
