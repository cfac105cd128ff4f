#include "server/map/herald.h"

#include <math.h>

#include "server/map/answers.h"
#include "server/map/hiding.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/players/gaze.h"

enum { BEAT_TICKS = 4, CHECK_BEATS = 10, MOST_EDIT_BOXES = 64 };

typedef struct {
    char name[PLAYER_NAME_SIZE];
    uuid id;
    pose at;
    bool is_hidden;
} seen_player;

struct herald {
    job beat;
    live_map *map;
    pool *thread;
    atomic_bool is_beating, has_newcomer;

    pthread_mutex_t lock;
    loop_reading reading;
    GArray *players; /* of seen_player; replaced, never changed */
    GArray *edits;   /* of column_box */

    /* Its own thread's. */
    unsigned beats;
    char *told_players, *told_jobs, *told_markers;
};

static json_object *players_json(herald *news, bool with_hidden)
{
    pthread_mutex_lock(&news->lock);
    g_autoptr(GArray) players = g_array_ref(news->players);
    pthread_mutex_unlock(&news->lock);
    const geo *frame = generator_geo(world_generator(news->map->place));
    json_object *out = json_object_new_object(), *list = json_add_array(out, "players");
    for (guint i = 0; i < players->len; i++) {
        const seen_player *who = &g_array_index(players, seen_player, i);
        if (who->is_hidden && !with_hidden)
            continue;
        char id[UUID_TEXT_SIZE];
        json_object *entry = json_append_object(list);
        json_add_text(entry, "name", who->name);
        json_add_text(entry, "uuid", uuid_format(who->id, id));
        json_add_number(entry, "x", who->at.x, 2);
        json_add_number(entry, "y", who->at.y, 2);
        json_add_number(entry, "z", who->at.z, 2);
        json_add_lat_lon(entry, frame, (map_point){who->at.x, who->at.z});
        json_add_number(entry, "yaw", remainder(who->at.yaw, 360), 0);
        json_add_number(entry, "heading", fmod(round(gaze_heading(who->at, frame)), 360), 0);
        if (with_hidden)
            json_add_bool(entry, "hidden", who->is_hidden);
    }
    return out;
}

/* Frees `state`. */
static void tell_if_changed(herald *news, const char *event, json_object *state, char **told)
{
    const char *text = json_text(state);
    if (g_strcmp0(text, *told) != 0) {
        g_free(*told);
        *told = g_strdup(text);
        streams_send(news->map->listeners, event, text);
    }
    json_object_put(state);
}

static void tell_edits(herald *news)
{
    pthread_mutex_lock(&news->lock);
    g_autoptr(GArray) boxes = g_array_copy(news->edits);
    g_array_set_size(news->edits, 0);
    pthread_mutex_unlock(&news->lock);
    g_autoptr(json_object) event = json_object_new_object();
    json_object *list = json_add_array(event, "boxes");
    for (guint i = 0; i < boxes->len; i++)
        json_set_box(json_append_object(list), g_array_index(boxes, column_box, i));
    if (boxes->len > 0)
        streams_send(news->map->listeners, "edits", json_text(event));
}

static void tell_regions(herald *news)
{
    static const char *const names[] = {
        [REGION_NONE] = "none", [REGION_GENERATING] = "generating", [REGION_SAVED] = "saved"};
    g_autoptr(GArray) changed = regions_take_changes(news->map->regions);
    g_autoptr(json_object) event = json_object_new_object();
    json_object *list = json_add_array(event, "regions");
    for (guint i = 0; i < changed->len; i++) {
        region_report region = g_array_index(changed, region_report, i);
        json_object *entry = json_append_object(list);
        json_add_int(entry, "x", region.pos.x);
        json_add_int(entry, "z", region.pos.z);
        json_add_text(entry, "state", names[region.state]);
    }
    if (changed->len > 0)
        streams_send(news->map->listeners, "regions", json_text(event));
}

static void beat(job *task)
{
    herald *news = (herald *)task;
    if (atomic_exchange(&news->has_newcomer, false)) {
        g_clear_pointer(&news->told_players, g_free);
        g_clear_pointer(&news->told_jobs, g_free);
        g_clear_pointer(&news->told_markers, g_free);
    }
    if (streams_count(news->map->listeners) > 0) {
        tell_if_changed(news, "players", players_json(news, false), &news->told_players);
        tell_if_changed(news, "jobs", jobs_json(prewarm_queue_of(news->map->place), false), &news->told_jobs);
        tell_if_changed(news, "gps", markers_json(news->map->shown.gps), &news->told_markers);
    }
    tell_edits(news);
    tell_regions(news);
    if (++news->beats % CHECK_BEATS == 0)
        streams_check(news->map->listeners);
    news->is_beating = false;
}

static void take_reading(herald *news)
{
    const live_map *map = news->map;
    const GPtrArray *players = server_players(map->srv);
    GArray *seen = g_array_sized_new(false, false, sizeof(seen_player), players->len);
    for (guint i = 0; i < players->len; i++) {
        const player *who = players->pdata[i];
        seen_player copy = {.id = who->profile.id,
                            .at = who->at,
                            .is_hidden = !map->config->show_players || hiding_has(map, who)};
        g_strlcpy(copy.name, who->profile.name, sizeof copy.name);
        g_array_append_val(seen, copy);
    }
    loop_reading reading = {g_get_monotonic_time(), news->reading.figures, players->len};
    if (server_ticks(news->map->srv) % TICKS_PER_SECOND == 0)
        reading.figures = server_measure(map->srv);
    pthread_mutex_lock(&news->lock);
    g_clear_pointer(&news->players, g_array_unref);
    news->players = seen;
    news->reading = reading;
    pthread_mutex_unlock(&news->lock);
}

herald *herald_new(live_map *map)
{
    herald *news = g_new0(herald, 1);
    news->beat.run = beat;
    news->map = map;
    news->thread = pool_new(1);
    news->edits = g_array_new(false, false, sizeof(column_box));
    pthread_mutex_init(&news->lock, NULL);
    take_reading(news);
    return news;
}

void herald_free(herald *news)
{
    if (!news)
        return;
    pool_free(news->thread);
    g_array_unref(news->players);
    g_array_unref(news->edits);
    g_free(news->told_players);
    g_free(news->told_jobs);
    g_free(news->told_markers);
    g_free(news);
}

void herald_tick(herald *news)
{
    if (server_ticks(news->map->srv) % BEAT_TICKS != 0)
        return;
    take_reading(news);
    if (!atomic_exchange(&news->is_beating, true))
        pool_submit(news->thread, &news->beat, 0);
}

void herald_note_edit(herald *news, column_box area)
{
    pthread_mutex_lock(&news->lock);
    column_box *last =
        news->edits->len > 0 ? &g_array_index(news->edits, column_box, news->edits->len - 1) : NULL;
    if (last && (news->edits->len == MOST_EDIT_BOXES || boxes_overlap(box_grown(*last, CHUNK_SIZE), area)))
        *last = box_union(*last, area);
    else
        g_array_append_val(news->edits, area);
    pthread_mutex_unlock(&news->lock);
}

loop_reading herald_reading(herald *news)
{
    pthread_mutex_lock(&news->lock);
    loop_reading reading = news->reading;
    pthread_mutex_unlock(&news->lock);
    return reading;
}

void route_events(request *req)
{
    streams_open(req->map->listeners, req);
    req->map->news->has_newcomer = true;
}

void route_players(request *req)
{
    answer_json(req, MHD_HTTP_OK, players_json(req->map->news, req->way->is_admin));
}
