#include "server/gps/poles.h"

#include "gen/field/outline.h"
#include "server/players/props.h"

enum { BANDS = 6, POLE_SIGHT = 512, GLIDE_TICKS = 4, RETRY_TICKS = 2 * TICKS_PER_SECOND };

#define THICKNESS 0.2F

typedef struct {
    char name[TRACKER_NAME_SIZE];
    prop *parts[BANDS + 1]; /* the last is the label; NULL until the ground is known */
    map_point at;
    bool is_listed, is_outdated, is_awaited;
    uint64_t retry_tick;
    char *caption;
    bool is_grey;
} pole;

typedef struct {
    server *srv;
    trackers *all;
    GHashTable *poles; /* by name */
} pole_yard;

static void take_down(pole *own)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own->parts); i++)
        g_clear_pointer(&own->parts[i], prop_free);
}

static void pole_free(void *value)
{
    pole *own = value;
    take_down(own);
    g_free(own->caption);
    g_free(own);
}

char *age_in_words(double seconds)
{
    return seconds < 120        ? g_strdup_printf("%.0f s", floor(seconds))
           : seconds < 7200     ? g_strdup_printf("%.0f min", floor(seconds / 60))
           : seconds < 172800.0 ? g_strdup_printf("%.0f h", floor(seconds / 3600))
                                : g_strdup_printf("%.0f days", floor(seconds / 86400));
}

static char *caption_of(const tracker *own)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "\n%.6f,%.6f", own->fix.place.lat, own->fix.place.lon);
    if (!isnan(own->fix.altitude_m))
        g_string_append_printf(text, "\naltitude %.0f m", own->fix.altitude_m);
    if (!isnan(own->fix.accuracy_m))
        g_string_append_printf(text, "\nwithin %.0f m", ceil(own->fix.accuracy_m));
    if (own->is_stale) {
        g_autofree char *age = age_in_words(own->age_s);
        g_string_append_printf(text, "\nstale: %s old", age);
    }
    return g_string_free(text, false);
}

static void show_part(server *srv, prop **part, prop_look look, pose at)
{
    look.shows_through = look.is_bright = true;
    look.sight = POLE_SIGHT;
    look.glide_ticks = GLIDE_TICKS;
    prop_show(srv, part, &look, at, (prop_audience){0});
}

static pose place_of_part(pose foot, int number)
{
    foot.y += number;
    return foot;
}

/* `foot` counts only when it is first put up. */
static void dress(server *srv, pole *own, pose foot)
{
    for (int i = 0; i < BANDS; i++) {
        block_state live = i % 2 ? BLOCK_RED_CONCRETE : BLOCK_WHITE_CONCRETE;
        block_state grey = i % 2 ? BLOCK_GRAY_CONCRETE : BLOCK_LIGHT_GRAY_CONCRETE;
        show_part(srv, &own->parts[i],
                  (prop_look){.kind = PROP_BLOCK,
                              .block = own->is_grey ? grey : live,
                              .size = {THICKNESS, 1, THICKNESS},
                              .shift = {-THICKNESS / 2, 0, -THICKNESS / 2}},
                  place_of_part(foot, i));
    }
    show_part(srv, &own->parts[BANDS],
              (prop_look){.kind = PROP_TEXT,
                          .text = RICH_TEXT(
                              {.words = own->name, .colour = own->is_grey ? "gray" : "red", .bold = true},
                              {.words = own->caption, .colour = own->is_grey ? "gray" : NULL}),
                          .size = {2, 2, 2},
                          .faces_viewer = true},
              place_of_part(foot, BANDS));
}

typedef struct {
    task base;
    pole_yard *yard;
    pole *own; /* not for the worker; it is kept while it is awaited */
    map_point at;
    double ground_y; /* NAN when the land cannot be made */
} sounding;

static void find_ground(task *self)
{
    sounding *probe = (sounding *)self;
    column_report column;
    error unused; /* logged when the chunk is made for a view */
    bool ok = generator_describe(server_generator(self->srv), column_of_point(probe->at), &column, &unused);
    probe->ground_y = ok ? (double)(column.ground_y + column.water_depth + 1) : NAN;
}

static void plant(task *self)
{
    g_autofree sounding *probe = (sounding *)self;
    pole *own = probe->own;
    own->is_awaited = false;
    if (isnan(probe->ground_y)) {
        own->is_outdated = true;
        own->retry_tick = server_ticks(self->srv) + RETRY_TICKS;
        return;
    }
    trackers_set_ground(probe->yard->all, own->name, probe->ground_y);
    pose foot = {.x = probe->at.x, .y = probe->ground_y, .z = probe->at.z};
    if (!own->parts[0])
        dress(self->srv, own, foot);
    for (int i = 0; i <= BANDS; i++)
        prop_move(own->parts[i], place_of_part(foot, i));
}

static void follow(pole_yard *yard, const tracker *now)
{
    pole *own = g_hash_table_lookup(yard->poles, now->name);
    if (!own) {
        own = g_new(pole, 1);
        *own = (pole){.is_outdated = true};
        g_strlcpy(own->name, now->name, sizeof own->name);
        g_hash_table_insert(yard->poles, own->name, own);
    }
    own->is_listed = true;
    g_autofree char *caption = caption_of(now);
    if (g_strcmp0(caption, own->caption) != 0) {
        g_free(own->caption);
        own->caption = g_steal_pointer(&caption);
        own->is_grey = now->is_stale;
        if (own->parts[0])
            dress(yard->srv, own, (pose){0});
    }
    own->is_outdated |= !points_equal(own->at, now->at) || (isnan(now->ground_y) && !own->is_awaited);
    own->at = now->at;
    if (!own->is_outdated || own->is_awaited || server_ticks(yard->srv) < own->retry_tick)
        return;
    sounding *probe = g_new(sounding, 1);
    *probe =
        (sounding){{.work = find_ground, .done = plant, .awaits_downloads = true}, yard, own, .at = now->at};
    own->is_outdated = false;
    own->is_awaited = true;
    server_submit(yard->srv, &probe->base, PRIORITY_PLAYER);
}

static gboolean take_if_unlisted(void *key G_GNUC_UNUSED, void *value, void *unused G_GNUC_UNUSED)
{
    pole *own = value;
    bool was_listed = own->is_listed;
    own->is_listed = false;
    return !was_listed && !own->is_awaited;
}

static void on_tick(void *context)
{
    pole_yard *yard = context;
    tracker now[MOST_TRACKERS];
    for (size_t i = 0, count = trackers_list(yard->all, now); i < count; i++) {
        if (now[i].is_inside)
            follow(yard, &now[i]);
    }
    g_hash_table_foreach_remove(yard->poles, take_if_unlisted, NULL);
}

static void note_change(void *key G_GNUC_UNUSED, void *value, void *area)
{
    pole *own = value;
    own->is_outdated |= box_contains(*(column_box *)area, column_of_point(own->at));
}

static void on_blocks_changed(column_box area, void *context)
{
    g_hash_table_foreach(((pole_yard *)context)->poles, note_change, &area);
}

static void on_free(void *context)
{
    g_hash_table_unref(((pole_yard *)context)->poles);
    g_free(context);
}

void poles_start(server *srv, trackers *all)
{
    static const server_hooks hooks = {.tick = on_tick, .blocks_changed = on_blocks_changed, .free = on_free};
    pole_yard *yard = g_new(pole_yard, 1);
    *yard = (pole_yard){srv, all, .poles = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, pole_free)};
    server_add_hooks(srv, &hooks, yard);
}
