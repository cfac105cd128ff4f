#include "server/gps/trackers.h"

#include <math.h>
#include <pthread.h>

#include "gen/field/outline.h"

enum { SHORTEST_TOKEN = 16 };

struct trackers {
    const generator *gen;
    const gps_settings *config;
    pthread_mutex_t lock;
    tracker items[MOST_TRACKERS];
    size_t count;
};

trackers *trackers_new(const generator *gen, const gps_settings *config, error *err)
{
    const char *token = config->tracker_token;
    if (*token && (strlen(token) < SHORTEST_TOKEN ||
                   token[strspn(token, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_")])) {
        error_set(err, "tracker_token in terrablock.conf must be at least %d letters, digits, - or _",
                  SHORTEST_TOKEN);
        return NULL;
    }
    trackers *all = g_new(trackers, 1);
    *all = (trackers){gen, config, .lock = PTHREAD_MUTEX_INITIALIZER};
    return all;
}

void trackers_free(trackers *all)
{
    g_free(all);
}

static tracker *find(trackers *all, const char *name)
{
    for (tracker *next = all->items; next < all->items + all->count; next++) {
        if (g_str_equal(next->name, name))
            return next;
    }
    return NULL;
}

static void take_out(trackers *all, tracker *gone)
{
    all->count--;
    memmove(gone, gone + 1, (size_t)(all->items + all->count - gone) * sizeof *gone);
}

static void note_age(const trackers *all, tracker *own)
{
    own->age_s = (double)(g_get_monotonic_time() - own->taken) / G_USEC_PER_SEC;
    own->is_stale = own->age_s > all->config->stale_after;
}

static bool make_room(trackers *all)
{
    if (all->count < MOST_TRACKERS)
        return true;
    tracker *oldest = all->items;
    for (tracker *next = all->items; next < all->items + all->count; next++)
        oldest = next->taken < oldest->taken ? next : oldest;
    note_age(all, oldest);
    if (oldest->is_stale)
        take_out(all, oldest);
    return all->count < MOST_TRACKERS;
}

bool trackers_report(trackers *all, const char *name, const char *source, gps_fix fix, error *err)
{
    const double highest_m = 1e5;
    double now = (double)g_get_real_time() / G_USEC_PER_SEC;
    fix.time = isnan(fix.time) ? NAN : CLAMP(fix.time, 0, now);
    fix.altitude_m = fabs(fix.altitude_m) < highest_m ? fix.altitude_m : NAN;
    fix.accuracy_m = fix.accuracy_m > 0 && fix.accuracy_m < highest_m ? fix.accuracy_m : NAN;
    tracker fresh = {.source = source, .fix = fix, .ground_y = NAN};
    g_strlcpy(fresh.name, name, sizeof fresh.name);
    fresh.taken =
        g_get_monotonic_time() - (isnan(fix.time) ? 0 : (gint64)((now - fix.time) * G_USEC_PER_SEC));
    fresh.is_inside = geo_to_map(generator_geo(all->gen), fix.place, &fresh.at) &&
                      box_contains(generator_border(all->gen), column_of_point(fresh.at));

    pthread_mutex_lock(&all->lock);
    tracker *own = find(all, name);
    bool has_room = own || make_room(all);
    if (own && !(fix.time < own->fix.time)) {
        fresh.ground_y = own->ground_y;
        *own = fresh;
    } else if (!own && has_room) {
        all->items[all->count++] = fresh;
    }
    pthread_mutex_unlock(&all->lock);
    return has_room || error_set(err, "%d GPS markers are live already, which is the most", MOST_TRACKERS);
}

void trackers_set_ground(trackers *all, const char *name, double ground_y)
{
    pthread_mutex_lock(&all->lock);
    tracker *own = find(all, name);
    if (own)
        own->ground_y = ground_y;
    pthread_mutex_unlock(&all->lock);
}

void trackers_remove(trackers *all, const char *name)
{
    pthread_mutex_lock(&all->lock);
    tracker *own = find(all, name);
    if (own)
        take_out(all, own);
    pthread_mutex_unlock(&all->lock);
}

size_t trackers_list(trackers *all, tracker out[MOST_TRACKERS])
{
    pthread_mutex_lock(&all->lock);
    size_t count = all->count;
    memcpy(out, all->items, count * sizeof *out);
    pthread_mutex_unlock(&all->lock);
    for (size_t i = 0; i < count; i++)
        note_age(all, &out[i]);
    return count;
}
