/* Every edition is made afresh from all that has arrived, in a fixed order. So what spans downloads is merged
 * as it is for local files, and the order of arrival leaves no trace. */
#include <stdio.h>

#include "core/files.h"
#include "core/log.h"
#include "core/provisional.h"
#include "core/threads.h"
#include "gen/osm/downloads/stock_state.h"
#include "gen/osm/indexing/build.h"
#include "gen/osm/read/extent.h"

#define LOOK_EVERY (20 * G_TIME_SPAN_SECOND)
#define RETRY_INDEXING_AFTER (5 * G_TIME_SPAN_MINUTE)

enum { MOST_ANSWERS = 900 };

void keeper_wake(osm_stock *stock)
{
    stock->has_news = true;
    pthread_cond_broadcast(&stock->changed);
}

static parcel *parcel_at(const GArray *list, guint i)
{
    return &g_array_index(list, parcel, i);
}

static char *answers_path(const osm_stock *stock)
{
    return g_build_filename(stock->index->folder, "cache/downloads/overpass-boxes.kept", NULL);
}

bool keeper_save_answers(osm_stock *stock, error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < stock->answers->len; i++) {
        fixed_box box = parcel_at(stock->answers, i)->box;
        g_string_append_printf(text, "%d %d %d %d\n", box.min.lat, box.min.lon, box.max.lat, box.max.lon);
    }
    g_autofree char *path = answers_path(stock);
    return file_replace(path, text->str, text->len, err);
}

void parcel_deliver(parcel *item, const download_result *result)
{
    if (item->path && item->fetched == result->fetched)
        return;
    g_free(item->path);
    item->path = g_strdup(result->path);
    item->fetched = result->fetched;
    item->is_indexed = false;
    osm_date_of(item->path, !item->region, item->date);
}

static void append_answer(osm_stock *stock, fixed_box box)
{
    osm_request room;
    download_result result;
    if (download_peek(stock->net, request_answer(&room, stock->config, box), &result) != DOWNLOAD_DATA)
        return;
    parcel answer = {.box = box};
    parcel_deliver(&answer, &result);
    g_array_append_val(stock->answers, answer);
}

bool keeper_add_answer(osm_stock *stock, fixed_box box, error *err)
{
    for (guint i = stock->answers->len; i-- > 0;) {
        const parcel *older = parcel_at(stock->answers, i);
        fixed_box both = fixed_box_union(older->box, box);
        if (memcmp(&both, &box, sizeof box) == 0 || (i == 0 && stock->answers->len >= MOST_ANSWERS))
            g_array_remove_index(stock->answers, i);
    }
    append_answer(stock, box);
    return keeper_save_answers(stock, err);
}

static void load_answers(osm_stock *stock)
{
    g_autofree char *path = answers_path(stock), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    int32_t numbers[4];
    for (guint i = 0; words[i]; i++) {
        numbers[i % 4] = (int32_t)g_ascii_strtoll(words[i], NULL, 10);
        if (i % 4 == 3)
            append_answer(stock, (fixed_box){{numbers[0], numbers[1]}, {numbers[2], numbers[3]}});
    }
}

static void note_trouble(osm_stock *stock, const error *why)
{
    if (!*stock->trouble.message)
        stock->trouble = *why;
}

static bool has_come(osm_stock *stock, const download_request *request, bool may_ask, download_result *out)
{
    download_state state = (may_ask ? download_ask : download_peek)(stock->net, request, out);
    if (may_ask && state == DOWNLOAD_FAILED)
        note_trouble(stock, &out->why);
    return state == DOWNLOAD_DATA;
}

bool parcel_touches(osm_stock *stock, const parcel *item, earth_area area)
{
    return item->region ? region_touches(stock->geos, item->region, area)
                        : earth_area_touches(area, item->box);
}

static void look_for_list(osm_stock *stock)
{
    osm_request room;
    download_result result;
    if (stock->has_list || !has_come(stock, request_list(&room, stock->config), stock->is_asked, &result))
        return;
    const geo *frame = stock->index->frame;
    earth_area world = earth_area_of(frame, geo_square(frame, stock->world.border));
    lat_lon origin = {stock->world.origin_lat, stock->world.origin_lon};
    /* Nobody else uses `geos` before there are extracts. */
    pthread_mutex_unlock(&stock->lock);
    g_autoptr(GPtrArray) regions = regions_choose(stock->geos, result.path, world, origin, &result.why);
    pthread_mutex_lock(&stock->lock);
    if (!regions) {
        download_reject(stock->net, &room.request, result.why.message);
        return;
    }
    for (guint i = 0; i < regions->len; i++) {
        parcel extract = {.region = regions->pdata[i]};
        extract.is_home = parcel_touches(stock, &extract, earth_area_of(frame, stock->home));
        extract.is_wanted = extract.is_ordered = extract.is_home;
        g_array_append_val(stock->extracts, extract);
    }
    stock->has_list = true;
}

static void look_for_extracts(osm_stock *stock)
{
    for (guint i = 0; i < stock->extracts->len; i++) {
        parcel *extract = parcel_at(stock->extracts, i);
        osm_request room;
        download_request *request =
            request_extract(&room, stock->config, extract->region->name, extract->region->url);
        request->is_ordered = extract->is_ordered;
        request->priority += (int32_t)i;
        download_result result;
        if (g_get_monotonic_time() < extract->rests_until) {
            error_set(&result.why, "%s came damaged, and will be fetched again later", request->label);
            note_trouble(stock, &result.why);
        } else if (!extract->path &&
                   has_come(stock, request, stock->is_asked && extract->is_wanted, &result)) {
            parcel_deliver(extract, &result);
        }
    }
}

static bool have_home_extracts_come(const osm_stock *stock)
{
    bool have_all = stock->extracts->len > 0;
    for (guint i = 0; i < stock->extracts->len; i++)
        have_all =
            have_all && (parcel_at(stock->extracts, i)->path || !parcel_at(stock->extracts, i)->is_home);
    return have_all;
}

/* Overpass is spared once the extracts can answer. */
static void look_for_first(osm_stock *stock)
{
    if (!stock->lacks_first || stock->answers->len > 0 || have_home_extracts_come(stock))
        return;
    earth_area area = earth_area_of(stock->index->frame, stock->first);
    bool have_all = true;
    for (int i = 0; i < area.count; i++) {
        osm_request room;
        download_result result;
        have_all &=
            has_come(stock, request_answer(&room, stock->config, area.boxes[i]), stock->is_asked, &result);
    }
    error err;
    for (int i = 0; have_all && i < area.count; i++) {
        if (!keeper_add_answer(stock, area.boxes[i], &err))
            log_warning("%s", err.message);
    }
}

/* A world that is first served months after `init` gets extracts that are newer than its answer. */
static bool is_outdated(osm_stock *stock, const parcel *answer, guint extract_count)
{
    g_autoptr(GDateTime) fetched = g_date_time_new_from_unix_utc(answer->fetched / G_USEC_PER_SEC);
    g_autofree char *date = g_date_time_format(fetched, "%FT%TZ");
    bool has_newer = false;
    for (guint i = 0; i < stock->extracts->len; i++) {
        const parcel *extract = parcel_at(stock->extracts, i);
        if (!parcel_touches(stock, extract, (earth_area){{answer->box}, 1}))
            continue;
        if (i >= extract_count || !extract->path || strcmp(extract->date, date) <= 0)
            return false;
        has_newer = true;
    }
    return has_newer;
}

static void clear_file(void *file)
{
    g_free(((osm_file *)file)->path);
}

static void add_file(GArray *files, osm_file file)
{
    file.path = g_strdup(file.path);
    g_array_append_val(files, file);
}

/* With those among the first `extract_count` extracts that have arrived. */
static GArray *files_of(osm_stock *stock, guint extract_count)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(osm_file));
    g_array_set_clear_func(files, clear_file);
    for (guint i = 0; i < stock->index->files->len; i++)
        add_file(files, g_array_index(stock->index->files, osm_file, i));
    osm_file file = {.priority = PRIORITY_OF_EXTRACTS, .clip = WHOLE_EARTH, .is_downloaded = true};
    for (guint i = 0; i < extract_count; i++) {
        file.path = parcel_at(stock->extracts, i)->path;
        if (file.path)
            add_file(files, file);
    }
    for (guint i = 0; i < stock->answers->len; i++) {
        const parcel *answer = parcel_at(stock->answers, i);
        file = (osm_file){answer->path,          file.priority + 1, WHOLE_EARTH,
                          .is_downloaded = true, .is_answer = true, .box = answer->box};
        if (!is_outdated(stock, answer, extract_count))
            add_file(files, file);
    }
    return files;
}

static void mark_indexed(GArray *parcels, const GArray *files)
{
    for (guint i = 0; i < parcels->len; i++) {
        parcel *item = parcel_at(parcels, i);
        item->is_indexed = false;
        for (guint j = 0; j < files->len; j++)
            item->is_indexed |= g_strcmp0(item->path, g_array_index(files, osm_file, j).path) == 0;
    }
}

static void note_edition(osm_stock *stock, const GArray *files, uint64_t key)
{
    stock->key = key;
    mark_indexed(stock->extracts, files);
    mark_indexed(stock->answers, files);
    stock->lacks_first = stock->lacks_first && stock->answers->len == 0;
}

static void note_failed_indexing(osm_stock *stock, uint64_t key, const error *why)
{
    log_warning("cannot index OpenStreetMap: %s", why->message);
    stock->failed_key = key;
    stock->retry_at = g_get_monotonic_time() + RETRY_INDEXING_AFTER;
    for (guint i = 0; i < stock->extracts->len; i++) {
        parcel *extract = parcel_at(stock->extracts, i);
        if (!extract->path || !g_str_has_prefix(why->message, extract->path))
            continue;
        (void)remove(extract->path);
        g_clear_pointer(&extract->path, g_free);
        extract->damages++;
        extract->rests_until =
            g_get_monotonic_time() + (G_TIME_SPAN_SECOND << MIN(6 * (extract->damages - 1), 16));
    }
    keeper_wake(stock);
}

static osm_recipe recipe_of(osm_stock *stock, const GArray *files)
{
    return (osm_recipe){"downloads.sqlite", files, &stock->world, &stock->is_closing};
}

static void index_arrivals(osm_stock *stock, guint extract_count)
{
    g_autoptr(GArray) files = files_of(stock, extract_count);
    uint64_t key = osm_build_key(files, stock->index->changes, &stock->world);
    error err = {"OpenStreetMap could not be indexed, as said above"};
    if (key == stock->key || files->len == stock->index->files->len) {
        note_edition(stock, files, key);
        return;
    }
    if (key == stock->failed_key && g_get_monotonic_time() < stock->retry_at) {
        note_trouble(stock, &err);
        return;
    }
    osm_recipe recipe = recipe_of(stock, files);
    pthread_mutex_unlock(&stock->lock);
    bool ok = osm_load_or_build(stock->index, &recipe, &err);
    pthread_mutex_lock(&stock->lock);
    if (ok)
        note_edition(stock, files, key);
    else if (!stock->is_closing)
        note_failed_indexing(stock, key, &err);
}

static void publish(osm_stock *stock)
{
    bool has_all = stock->has_list;
    for (guint i = 0; i < stock->extracts->len; i++)
        has_all = has_all && parcel_at(stock->extracts, i)->is_indexed;
    if (stock->extracts->len > 0 && stock_has_extracts(stock, stock->first))
        stock->lacks_first = false;
    stock->is_whole = has_all && !stock->lacks_first;
    if (!*stock->trouble.message)
        stock->failing_since = 0;
    else if (!stock->failing_since)
        stock->failing_since = g_get_monotonic_time();
}

void keeper_restore(osm_stock *stock)
{
    load_answers(stock);
    if (!stock->is_founding)
        look_for_list(stock);
    look_for_extracts(stock);
    osm_discard_damaged(stock->index, recipe_of(stock, NULL).name);
    /* The last process may have ended before it had indexed all. */
    for (guint count = stock->extracts->len + 1; count-- > 0;) {
        g_autoptr(GArray) files = files_of(stock, count);
        osm_recipe recipe = recipe_of(stock, files);
        error outdated;
        if (osm_load(stock->index, &recipe, &outdated)) {
            note_edition(stock, files, osm_build_key(files, stock->index->changes, &stock->world));
            break;
        }
    }
    publish(stock);
}

static void keep(osm_stock *stock)
{
    uint64_t key = stock->key;
    bool was_whole = stock->is_whole, had_list = stock->has_list, lacked_first = stock->lacks_first;
    *stock->trouble.message = '\0';
    look_for_first(stock);
    if (stock->is_founding || (stock->lacks_first && stock->answers->len > 0))
        index_arrivals(stock, 0);
    if (!stock->is_founding && lacked_first == stock->lacks_first) {
        look_for_list(stock);
        /* Overpass is not missed for long where extracts are coming. */
        if (stock->extracts->len > 0)
            *stock->trouble.message = '\0';
        look_for_extracts(stock);
        index_arrivals(stock, stock->extracts->len);
    }
    publish(stock);
    stock->has_news |= lacked_first != stock->lacks_first;
    bool is_home_complete = had_list != stock->has_list && stock_has_extracts(stock, stock->first);
    bool has_edition = key != stock->key && stock->index->current->db;
    if (has_edition || was_whole != stock->is_whole || is_home_complete)
        provisional_arrived(SUPPLIER(SUPPLIER_OSM));
}

void *keeper_run(void *context)
{
    osm_stock *stock = context;
    pthread_mutex_lock(&stock->lock);
    while (!stock->is_closing) {
        if (stock->is_asked) {
            stock->has_news = false;
            stock->is_busy = true;
            keep(stock);
            stock->is_busy = false;
            pthread_cond_broadcast(&stock->changed);
        }
        int64_t until = g_get_monotonic_time() + (stock->failing_since ? G_TIME_SPAN_SECOND : LOOK_EVERY);
        while (!(stock->has_news && stock->is_asked) && !stock->is_closing &&
               wait_until(&stock->changed, &stock->lock, until)) {
            /* others wait on the same condition */
        }
    }
    pthread_mutex_unlock(&stock->lock);
    return NULL;
}
