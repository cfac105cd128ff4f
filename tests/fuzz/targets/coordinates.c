/* Places, boxes and other values as people type them. A place is on Earth, and comes back from the map. */
#include <math.h>

#include "config/values.h"
#include "fuzz/fuzz.h"
#include "gen/geo/geo.h"

static geo *frame;

static void prepare_coordinates(void)
{
    error err;
    frame = geo_new(&(world_settings){.origin_lat = 40.7, .origin_lon = -74, .scale = 1, .rotate = 29}, &err);
}

static void check_place(lat_lon place)
{
    const double true_within_m = 2e6;
    g_assert(fabs(place.lat) <= 90 && fabs(place.lon) <= 180);
    column_pos column;
    if (geo_to_column(frame, place, &column) && hypot(column.x, column.z) < true_within_m) {
        lat_lon back = geo_to_lat_lon(frame, column_centre(column));
        g_assert(fabs(back.lat - place.lat) < 1e-4 && fabs(back.lon - place.lon) < 1e-4);
    }
}

static void check_values(const char *text)
{
    error err;
    double number;
    int whole, again;
    int64_t seconds;
    g_assert(!value_number(text, -1e9, 1e9, &number, &err) || fabs(number) <= 1e9);
    g_assert(!value_metres(text, -1e9, 1e9, &number, &err) || fabs(number) <= 1e9);
    g_assert(!value_int(text, -5, G_MAXINT, &whole, &err) || whole >= -5);
    g_assert(!value_duration(text, &seconds, &err) || (seconds >= 0 && seconds <= 100LL * 366 * 86400));
    if (value_time_of_day(text, &whole, &err)) {
        g_autofree char *clock = time_of_day_text(whole);
        g_assert(whole >= 0 && whole <= 24000 && value_time_of_day(clock, &again, &err));
    }
}

static void try_coordinates(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = input_text(bytes, size);
    lat_lon place, corners[2];
    column_box box;
    error err;
    if (lat_lon_parse(text, &place, &err)) {
        check_place(place);
    } else if (lat_lon_parse_box(text, corners, &err)) {
        check_place(corners[0]);
        check_place(corners[1]);
        g_assert(!geo_box(frame, corners, &box) || (box.min.x <= box.max.x && box.min.z <= box.max.z));
    }
    check_values(text);
}

const fuzz_target coordinates_target = {"coordinates", try_coordinates, prepare_coordinates, .is_text = true};
