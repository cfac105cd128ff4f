#include "server/gps/replay.h"

#include <math.h>

#include "gen/field/outline.h"
#include "server/gps/poles.h"

/* Seconds of the log. */
#define UNTIMED_GAP 1.0
#define LONGEST_GAP 60.0

struct replay {
    server *srv;
    trackers *all;
    caller from;
    char name[TRACKER_NAME_SIZE];
    GArray *fixes; /* NULL when none is playing */
    guint next;
    double speed, due; /* monotonic seconds */
};

static double now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double gap_after(const GArray *fixes, guint index)
{
    if (index + 1 >= fixes->len)
        return 0;
    double gap = g_array_index(fixes, gps_fix, index + 1).time - g_array_index(fixes, gps_fix, index).time;
    return gap > 0 ? fmin(gap, LONGEST_GAP) : UNTIMED_GAP;
}

const char *replay_name(const replay *own)
{
    return own->fixes ? own->name : NULL;
}

void replay_stop(replay *own)
{
    g_clear_pointer(&own->fixes, g_array_unref);
}

static void on_tick(void *context)
{
    replay *own = context;
    double now = now_s();
    if (!own->fixes || own->due > now)
        return;
    while (own->next < own->fixes->len && own->due <= now)
        own->due += gap_after(own->fixes, own->next++) / own->speed;
    gps_fix fix = g_array_index(own->fixes, gps_fix, own->next - 1);
    fix.time = NAN;
    error err;
    if (!trackers_report(own->all, own->name, "replay", fix, &err))
        reply_error(own->from, err.message);
    else if (own->next == own->fixes->len)
        reply(own->from, "The replay of %s has ended", own->name);
    else
        return;
    replay_stop(own);
}

static void on_free(void *context)
{
    replay_stop(context);
    g_free(context);
}

replay *replay_new(server *srv, trackers *all)
{
    static const server_hooks hooks = {.tick = on_tick, .free = on_free};
    replay *own = g_new(replay, 1);
    *own = (replay){.srv = srv, .all = all};
    server_add_hooks(srv, &hooks, own);
    return own;
}

typedef struct {
    task base;
    replay *own;
    caller from;
    char *path;
    double speed;
    GArray *fixes;
    guint inside; /* the border */
    double seconds;
    error err;
} log_reading;

static void read_log(task *self)
{
    log_reading *reading = (log_reading *)self;
    const generator *gen = server_generator(self->srv);
    const GArray *fixes = reading->fixes = gps_log_read(reading->path, &reading->err);
    for (guint i = 0; fixes && i < fixes->len; i++) {
        column_pos at;
        reading->inside += geo_to_column(generator_geo(gen), g_array_index(fixes, gps_fix, i).place, &at) &&
                           box_contains(generator_border(gen), at);
        reading->seconds += gap_after(fixes, i) / reading->speed;
    }
}

static void begin(task *self)
{
    g_autofree log_reading *reading = (log_reading *)self;
    g_autofree char *path = reading->path, *name = g_filename_display_basename(path);
    replay *own = reading->own;
    if (!reading->fixes) {
        reply_error(reading->from, reading->err.message);
        return;
    }
    replay_stop(own);
    *own = (replay){own->srv,      own->all, reading->from, .fixes = reading->fixes, .speed = reading->speed,
                    .due = now_s()};
    char *extension = strrchr(name, '.');
    if (extension && extension > name)
        *extension = '\0';
    tracker_name_copy(own->name, name);
    g_autofree char *length = age_in_words(ceil(reading->seconds));
    reply(own->from, "Replaying %u positions as %s, which takes %s", own->fixes->len, own->name, length);
    lat_lon first = g_array_index(own->fixes, gps_fix, 0).place;
    if (reading->inside < own->fixes->len)
        reply(own->from,
              "%u of them lie outside the world's border, and show no pole. The log begins at %.5f,%.5f",
              own->fixes->len - reading->inside, first.lat, first.lon);
}

void replay_start(replay *own, caller from, const char *path, double speed)
{
    log_reading *reading = g_new(log_reading, 1);
    *reading = (log_reading){{.work = read_log, .done = begin}, own, from, g_strdup(path), .speed = speed};
    server_submit(own->srv, &reading->base, PRIORITY_PLAYER);
}
