/* NMEA as a sentence and as a log, and the other forms of a position: GPX, gpsd's lines, phones' reports. */
#include <math.h>

#include "fuzz/fuzz.h"
#include "server/gps/fix.h"

static void check_fix(gps_fix fix)
{
    g_assert(fabs(fix.place.lat) <= 90 && fabs(fix.place.lon) <= 180);
    g_assert(!isinf(fix.altitude_m) && !isinf(fix.accuracy_m) && !isinf(fix.time));
}

static void try_nmea(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = input_text(bytes, size);
    g_autoptr(GHashTable) no_fields = g_hash_table_new(g_str_hash, g_str_equal);
    char name[TRACKER_NAME_SIZE];
    gps_fix fix;
    error err;
    if (fix_from_nmea(text, &fix))
        check_fix(fix);
    if (fix_from_gpsd(text, &fix))
        check_fix(fix);
    if (fix_from_report(no_fields, text, name, &fix, &err))
        check_fix(fix);
    g_assert(*name && g_utf8_validate(name, -1, NULL) && !strpbrk(name, " \n"));

    g_autoptr(GArray) fixes = gps_log_read(input_file("log", bytes, size), &err);
    g_assert(!fixes || fixes->len > 0);
    for (guint i = 0; fixes && i < fixes->len; i++)
        check_fix(g_array_index(fixes, gps_fix, i));
}

const fuzz_target nmea_target = {"nmea", try_nmea, .is_text = true};
