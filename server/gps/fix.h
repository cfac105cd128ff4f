/* A position as a receiver gives it, and the forms in which it comes. Any thread may call these. */
#pragma once
#include "config/lat_lon.h"

/* What is unknown is NAN. */
typedef struct {
    lat_lon place;
    double altitude_m; /* above the sea */
    double accuracy_m;
    double time; /* seconds since 1970, or in an NMEA log since some midnight */
} gps_fix;

/* NAN for NULL, and for anything but a finite number. */
double gps_number(const char *text);
/* From ISO 8601, taken as UTC unless it says otherwise, or from seconds or milliseconds. */
double gps_time(const char *text);
/* On Earth, and not the 0,0 that receivers give when they have none. */
bool fix_has_position(gps_fix fix);

/* These are false for any other line, and for one without a position. */
bool fix_from_nmea(const char *sentence, gps_fix *out);
bool fix_from_gpsd(const char *line, gps_fix *out);

enum { TRACKER_NAME_LETTERS = 32, TRACKER_NAME_SIZE = 4 * TRACKER_NAME_LETTERS + 1 };

/* A report in the OsmAnd protocol: its fields by name, or JSON if `body` holds any. */
bool fix_from_report(GHashTable *fields, const char *body, char name[TRACKER_NAME_SIZE], gps_fix *out,
                     error *err);
/* One printable word. */
void tracker_name_copy(char out[TRACKER_NAME_SIZE], const char *text);

/* The fixes of a GPX or NMEA file, of which there is at least one. Blocks. The caller frees them. */
GArray *gps_log_read(const char *path, error *err);
