#include <math.h>

#include "server/gps/fix.h"
#include "support/testing.h"

static void sentences_give_their_position_or_nothing(void **state G_GNUC_UNUSED)
{
    gps_fix fix;
    assert_true(fix_from_nmea("$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47", &fix));
    assert_near(fix.place.lat, 48.1173, 1e-9);
    assert_near(fix.altitude_m, 545.4, 0);
    assert_near(fix.time, 12 * 3600 + 35 * 60 + 19, 0);
    assert_true(fix_from_nmea("12:00 $GNRMC,120000.50,A,3351.60,S,07030.00,W,0,0,010124,,", &fix));
    assert_near(fix.place.lat, -33.86, 1e-9);
    assert_near(fix.place.lon, -70.5, 1e-9);
    static const char *const empty[] = {"$GPGGA,123519,4807.039,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47",
                                        "$GPGGA,123519,4807.038,N,01131.000,E,0,08,0.9,545.4,M,46.9,M,,",
                                        "$GPGGA,123519,,,,,1,08,0.9,545.4,M,46.9,M,,",
                                        "$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*4",
                                        "$GPRMC,120000,V,3351.60,S,07030.00,W,0,0,010124,,",
                                        "$GPRMC,120000,A,3371.60,S,07030.00,W,0,0,010124,,",
                                        "$GPGGA,123519,4807.038,N,011",
                                        "$*",
                                        "$",
                                        ""};
    for (size_t i = 0; i < G_N_ELEMENTS(empty); i++)
        assert_false(fix_from_nmea(empty[i], &fix));
}

static void gpsd_gives_the_height_above_the_sea(void **state G_GNUC_UNUSED)
{
    gps_fix fix;
    assert_true(fix_from_gpsd(
        "{\"class\":\"TPV\",\"mode\":3,\"lat\":40.7,\"lon\":-74,\"altHAE\":-22,\"altMSL\":10}", &fix));
    assert_near(fix.altitude_m, 10, 0);
    assert_false(fix_from_gpsd("{\"class\":\"TPV\",\"mode\":1,\"lat\":40.7,\"lon\":-74}", &fix));
    assert_false(fix_from_gpsd("{\"class\":\"TPV\",\"mode\":3}", &fix));
    assert_false(fix_from_gpsd("[\"TPV\"]", &fix));
}

static void times_come_in_many_forms(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {"1609459200", "1609459200000", "2021-01-01T00:00:00Z",
                                        "2021-01-01 00:00:00", "2021-01-01T01:00:00.000+01:00"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_near(gps_time(forms[i]), 1609459200, 0);
    assert_true(isnan(gps_time("{2}")) && isnan(gps_time("")) && isnan(gps_time(NULL)));
}

static void check_log(const char *name, guint least, lat_lon place, double altitude_m)
{
    error err;
    g_autoptr(GArray) fixes = gps_log_read(shared_data(name), &err);
    assert_ok(fixes, err);
    assert_true(fixes->len >= least);
    int matches = 0;
    for (guint i = 0; i < fixes->len; i++) {
        gps_fix fix = g_array_index(fixes, gps_fix, i);
        matches += hypot(fix.place.lat - place.lat, fix.place.lon - place.lon) < 1e-6 &&
                   fabs(fix.altitude_m - altitude_m) < 0.01;
    }
    assert_true(matches > 0);
}

static void real_logs_are_read(void **state G_GNUC_UNUSED)
{
    check_log("osm/track-korita.gpx", 871, (lat_lon){45.380600, 14.144491}, 733.62);
    check_log("osm/garmin-gps15h.nmea", 731 - 76, (lat_lon){41.411238, -81.870817}, 232.9);
    check_log("osm/navibe-gm720.nmea", 10, (lat_lon){60.217665, 24.892293}, -16.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_give_their_position_or_nothing),
        cmocka_unit_test(gpsd_gives_the_height_above_the_sea),
        cmocka_unit_test(times_come_in_many_forms),
        cmocka_unit_test(real_logs_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
