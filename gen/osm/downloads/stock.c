/* What queries and commands want of the downloads. */
#include "core/log.h"
#include "core/provisional.h"
#include "core/threads.h"
#include "gen/osm/downloads/stock_state.h"
#include "gen/osm/read/extent.h"

#define LARGEST_OVERPASS_KM2 25

enum {
    PATIENCE_S = 10,
    TELL_EVERY_S = 10,
    LARGEST_NEAR_QUERY = 16384 /* blocks: a larger one is a survey, and wants no further extract */
};

static void on_download(void *context)
{
    osm_stock *stock = context;
    if (stock->is_whole && !downloads_are_interrupted(stock->net))
        return;
    pthread_mutex_lock(&stock->lock);
    keeper_wake(stock);
    pthread_mutex_unlock(&stock->lock);
}

static void clear_parcel(void *item)
{
    g_free(((parcel *)item)->path);
}

static GArray *parcels_new(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(parcel));
    g_array_set_clear_func(list, clear_parcel);
    return list;
}

void osm_download(osm_index *index, downloads *net, bool is_founding)
{
    const download_settings *config = &index->config->download;
    if (!net || !config->osm)
        return;
    osm_stock *stock = g_new(osm_stock, 1);
    *stock = (osm_stock){.index = index,
                         .net = net,
                         .config = config,
                         .world = index->config->world,
                         .first = geo_square(index->frame, OSM_FIRST_M),
                         .is_founding = is_founding,
                         .opened = g_get_monotonic_time(),
                         .geos = GEOS_init_r(),
                         .has_list = !*config->extracts_url,
                         .lacks_first = *config->overpass_url && !osm_covers(index, (column_pos){0, 0}),
                         .extracts = parcels_new(),
                         .answers = parcels_new()};
    stock->world.border = stock->world.border > 0 ? stock->world.border : ALWAYS_SURVEYED_M;
    stock->home = geo_square(index->frame, MIN(stock->world.border, ALWAYS_SURVEYED_M));
    pthread_mutex_init(&stock->lock, NULL);
    pthread_cond_init(&stock->changed, NULL);
    pthread_mutex_lock(&stock->lock);
    keeper_restore(stock);
    pthread_mutex_unlock(&stock->lock);
    index->stock = stock;
    stock->keeper = thread_start(keeper_run, stock);
    downloads_listen(net, on_download, stock);
}

void stock_free(osm_stock *stock)
{
    if (!stock)
        return;
    downloads_unlisten(stock->net, on_download, stock);
    pthread_mutex_lock(&stock->lock);
    stock->is_closing = true;
    keeper_wake(stock);
    pthread_mutex_unlock(&stock->lock);
    pthread_join(stock->keeper, NULL);
    for (guint i = 0; i < stock->extracts->len; i++)
        region_free(stock->geos, g_array_index(stock->extracts, parcel, i).region);
    g_array_unref(stock->extracts);
    g_array_unref(stock->answers);
    GEOS_finish_r(stock->geos);
    g_free(stock);
}

bool osm_has_far_extracts(const osm_index *index)
{
    return index->stock && index->stock->world.border > ALWAYS_SURVEYED_M;
}

static bool is_lacking_in(osm_stock *stock, const parcel *extract, column_box area)
{
    return !extract->is_indexed &&
           (extract->is_home || (!box_is_empty(area) &&
                                 parcel_touches(stock, extract, earth_area_of(stock->index->frame, area))));
}

bool stock_has_extracts(osm_stock *stock, column_box area)
{
    bool has_all = stock->has_list;
    for (guint i = 0; has_all && i < stock->extracts->len; i++)
        has_all = !is_lacking_in(stock, &g_array_index(stock->extracts, parcel, i), area);
    return has_all;
}

static bool is_final(osm_stock *stock, column_box area)
{
    return !stock->lacks_first && stock_has_extracts(stock, area);
}

static bool is_enough(osm_stock *stock, column_box area)
{
    return stock->is_founding ? !stock->lacks_first : is_final(stock, area);
}

static void want(osm_stock *stock, column_box area, bool is_ordered)
{
    bool is_news = !stock->is_asked;
    stock->is_asked = true;
    for (guint i = 0; i < stock->extracts->len; i++) {
        parcel *extract = &g_array_index(stock->extracts, parcel, i);
        if ((is_ordered ? extract->is_ordered : extract->is_wanted) || !is_lacking_in(stock, extract, area))
            continue;
        extract->is_wanted = is_news = true;
        extract->is_ordered = is_ordered;
    }
    if (is_news)
        keeper_wake(stock);
}

/* Whether waiting may still bring the area more. */
static bool is_coming(osm_stock *stock, column_box area)
{
    if (is_enough(stock, area) || downloads_are_interrupted(stock->net))
        return false;
    /* The server can ask again, so a new world does not sit out the long timeouts of Overpass. */
    if (stock->is_founding &&
        g_get_monotonic_time() > stock->opened + stock->config->timeout * 2 * G_TIME_SPAN_SECOND)
        return stock->answers->len > 0 && stock->is_busy;
    int64_t patience = stock->config->offline ? 0 : PATIENCE_S * G_TIME_SPAN_SECOND;
    return !stock->failing_since || g_get_monotonic_time() < stock->failing_since + patience ||
           (provisional_demand() == DEMAND_WAIT && stock->is_busy);
}

static void tell_of_waiting(osm_stock *stock, int64_t since)
{
    int64_t now = g_get_monotonic_time();
    if (now < MAX(since, stock->told) + TELL_EVERY_S * G_TIME_SPAN_SECOND)
        return;
    stock->told = now;
    g_autofree char *words = downloads_in_words(stock->net);
    if (words)
        log_info("%s", words);
}

/* Which extracts the area needs is known only once the list has come. */
static void wait_for(osm_stock *stock, column_box area, bool is_silent)
{
    int64_t since = g_get_monotonic_time();
    for (want(stock, area, true); is_coming(stock, area); want(stock, area, true)) {
        if (!is_silent)
            tell_of_waiting(stock, since);
        wait_until(&stock->changed, &stock->lock, g_get_monotonic_time() + G_TIME_SPAN_SECOND);
    }
}

static column_box near_part(column_box area)
{
    return MAX(box_width(area), box_depth(area)) > LARGEST_NEAR_QUERY ? (column_box){{0, 0}, {-1, -1}} : area;
}

static void ask(osm_stock *stock, column_box area)
{
    demand wanted = provisional_demand();
    if (wanted == DEMAND_WAIT)
        wait_for(stock, area, false);
    else if (wanted != DEMAND_NONE)
        want(stock, area, wanted == DEMAND_FOR_ADMIN);
}

void stock_demand(osm_stock *stock, column_box area)
{
    if (stock->is_whole)
        return;
    pthread_mutex_lock(&stock->lock);
    ask(stock, near_part(area));
    if (!is_final(stock, near_part(area)))
        provisional_note(SUPPLIER(SUPPLIER_OSM));
    pthread_mutex_unlock(&stock->lock);
}

bool osm_await(osm_index *index, column_box area, error *err)
{
    osm_stock *stock = index->stock;
    if (!stock || stock->is_whole)
        return true;
    column_box reach = near_part(box_grown(area, FARTHEST_LOOK));
    pthread_mutex_lock(&stock->lock);
    ask(stock, reach);
    /* A player waits for the first kilometre, which takes seconds, but not for an extract. */
    bool is_put_off =
        provisional_demand() == DEMAND_FOR_ADMIN
            ? is_coming(stock, reach)
            : provisional_demand() == DEMAND_SOON && stock->lacks_first && !stock->failing_since &&
                  g_get_monotonic_time() < stock->opened + PATIENCE_S * G_TIME_SPAN_SECOND / 2 &&
                  boxes_overlap(area, stock->first);
    pthread_mutex_unlock(&stock->lock);
    return !is_put_off || provisional_put_off(err);
}

bool stock_suits_overpass(const osm_stock *stock, column_box area)
{
    const geo *frame = stock->index->frame;
    double km2 = geo_metres(frame, box_width(area)) * geo_metres(frame, box_depth(area)) / 1e6;
    return *stock->config->overpass_url && km2 <= LARGEST_OVERPASS_KM2;
}

static void wait_for_keeper(osm_stock *stock)
{
    while ((stock->is_busy || (stock->has_news && stock->is_asked)) && !downloads_are_interrupted(stock->net))
        pthread_cond_wait(&stock->changed, &stock->lock);
}

/* Releases the lock meanwhile, and returns with the keeper at rest. */
static bool fetch_again(osm_stock *stock, download_request *request, int64_t since, download_result *out,
                        error *err)
{
    request->fresh_since = since;
    pthread_mutex_unlock(&stock->lock);
    bool ok = download_wait(stock->net, request, PATIENCE_S, out) == DOWNLOAD_DATA;
    pthread_mutex_lock(&stock->lock);
    wait_for_keeper(stock);
    return ok || error_set(err, "%s", out->why.message);
}

static bool refresh_answers(osm_stock *stock, earth_area area, int64_t since, error *err)
{
    for (int i = 0; i < area.count; i++) {
        osm_request room;
        download_result result;
        if (!fetch_again(stock, request_answer(&room, stock->config, area.boxes[i]), since, &result, err) ||
            !keeper_add_answer(stock, area.boxes[i], err))
            return false;
    }
    return true;
}

static bool refresh_extracts(osm_stock *stock, earth_area area, int64_t since, error *err)
{
    if (!*stock->config->extracts_url)
        return error_set(err, "Overpass is asked for at most %d km² at a time", LARGEST_OVERPASS_KM2);
    for (guint i = 0; i < stock->extracts->len; i++) {
        parcel *extract = &g_array_index(stock->extracts, parcel, i);
        osm_request room;
        download_result result;
        if (!parcel_touches(stock, extract, area))
            continue;
        if (!fetch_again(stock,
                         request_extract(&room, stock->config, extract->region->name, extract->region->url),
                         since, &result, err))
            return false;
        parcel_deliver(extract, &result);
        /* An extract is up to a day behind Overpass. */
        for (guint j = stock->answers->len; j-- > 0;) {
            const parcel *answer = &g_array_index(stock->answers, parcel, j);
            if (strcmp(answer->date, extract->date) <= 0 &&
                parcel_touches(stock, extract, (earth_area){{answer->box}, 1}))
                g_array_remove_index(stock->answers, j);
        }
    }
    return keeper_save_answers(stock, err);
}

static bool fetch(osm_stock *stock, column_box area, error *err)
{
    wait_for(stock, area, !stock->is_founding); /* `fetch` shows its own progress */
    wait_for_keeper(stock);
    return is_enough(stock, area) ||
           error_set(err, "%s",
                     *stock->trouble.message ? stock->trouble.message : "the map has not come yet");
}

bool osm_fetch(osm_index *index, column_box area, bool refresh, error *err)
{
    osm_stock *stock = index->stock;
    if (!stock)
        return true;
    int64_t since = g_get_real_time();
    pthread_mutex_lock(&stock->lock);
    bool ok = fetch(stock, box_grown(area, FARTHEST_LOOK), err);
    if (ok && refresh) {
        earth_area part = earth_area_of(index->frame, area);
        ok =
            (stock_suits_overpass(stock, area) ? refresh_answers : refresh_extracts)(stock, part, since, err);
        stock->is_asked = true;
        keeper_wake(stock);
        wait_for_keeper(stock);
        ok = ok &&
             (stock->retry_at < g_get_monotonic_time() || error_set(err, "the new map could not be indexed"));
    }
    pthread_mutex_unlock(&stock->lock);
    return ok;
}
