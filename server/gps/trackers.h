/* The latest position of each receiver. Any thread may call these, and none blocks. */
#pragma once
#include "gen/generator.h"
#include "server/gps/fix.h"

enum { MOST_TRACKERS = 32 };

typedef struct {
    char name[TRACKER_NAME_SIZE];
    const char *source; /* "gpsd", "phone" or "replay" */
    gps_fix fix;
    gint64 taken;   /* monotonic */
    bool is_inside; /* the border; `at` and `ground_y` count only then */
    map_point at;
    double ground_y; /* the top face of the ground or water; NAN until it is known */
    double age_s;    /* this and the next are as of the listing */
    bool is_stale;
} tracker;

typedef struct trackers trackers;

/* Both must outlive it. Fails for a setting that cannot be used. */
trackers *trackers_new(const generator *gen, const gps_settings *config, error *err);
/* Accepts NULL. */
void trackers_free(trackers *all);

/* The fix's time, if it has one, says how old it is, and one that is older than the last is dropped. When
 * there are too many, the stalest gives way; false if none is stale. */
bool trackers_report(trackers *all, const char *name, const char *source, gps_fix fix, error *err);
void trackers_set_ground(trackers *all, const char *name, double ground_y);
void trackers_remove(trackers *all, const char *name);
/* In the order of their first reports. Returns how many there are. */
size_t trackers_list(trackers *all, tracker out[MOST_TRACKERS]);
