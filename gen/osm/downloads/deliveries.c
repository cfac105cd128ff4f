/* Telling people where the map comes from, what it would take to fetch, and whether the services work. */
#include "gen/osm/downloads/stock_state.h"
#include "gen/osm/read/extent.h"

enum { PATIENCE_S = 2, CHECKED_M = 20, ANSWER_BYTES_PER_KM2 = 300000 };

static osm_delivery *add(GArray *list, const char *name, const char *urls)
{
    g_array_set_size(list, list->len + 1);
    osm_delivery *entry = &g_array_index(list, osm_delivery, list->len - 1);
    g_strlcpy(entry->name, name, sizeof entry->name);
    g_strlcpy(entry->url, urls, MIN(sizeof entry->url, strcspn(urls, " ") + 1));
    return entry;
}

static GArray *list_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(osm_delivery));
}

static void add_indexed(osm_stock *stock, const GArray *parcels, earth_area area, GArray *list)
{
    for (guint i = 0; i < parcels->len; i++) {
        const parcel *item = &g_array_index(parcels, parcel, i);
        if (!item->is_indexed || !parcel_touches(stock, item, area))
            continue;
        osm_delivery *entry = item->region ? add(list, item->region->name, item->region->url)
                                           : add(list, "Overpass", stock->config->overpass_url);
        g_strlcpy(entry->date, item->date, sizeof entry->date);
    }
}

GArray *osm_deliveries(osm_index *index, column_box area)
{
    GArray *list = list_new();
    osm_stock *stock = index->stock;
    if (!stock)
        return list;
    pthread_mutex_lock(&stock->lock);
    add_indexed(stock, stock->extracts, earth_area_of(index->frame, area), list);
    add_indexed(stock, stock->answers, earth_area_of(index->frame, area), list);
    pthread_mutex_unlock(&stock->lock);
    return list;
}

static bool try_request(osm_stock *stock, const download_request *request, osm_delivery *entry,
                        download_result *out)
{
    if (download_wait(stock->net, request, PATIENCE_S, out) != DOWNLOAD_DATA)
        return error_set(&entry->failure, "%s", out->why.message);
    entry->bytes = out->file_size;
    osm_date_of(out->path, request->bodies == BODY_JSON, entry->date);
    return true;
}

static void add_head(osm_stock *stock, const osm_region *region, GArray *list)
{
    osm_request room;
    download_result result;
    try_request(stock, request_extract_head(&room, stock->config, region->name, region->url),
                add(list, region->name, region->url), &result);
}

/* Apart from the keeper's own, so that no extract is asked for. A failure becomes an entry of `list`. */
static GPtrArray *regions_of(osm_stock *stock, geos_context geos, int64_t fresh_since, GArray *list)
{
    if (!*stock->config->extracts_url)
        return g_ptr_array_new();
    osm_request room;
    download_result result;
    request_list(&room, stock->config)->fresh_since = fresh_since;
    osm_delivery *entry = add(list, "The list of extracts", stock->config->extracts_url);
    const geo *frame = stock->index->frame;
    earth_area world = earth_area_of(frame, geo_square(frame, stock->world.border));
    lat_lon origin = {stock->world.origin_lat, stock->world.origin_lon};
    GPtrArray *regions = try_request(stock, &room.request, entry, &result)
                             ? regions_choose(geos, result.path, world, origin, &entry->failure)
                             : NULL;
    if (!regions)
        return g_ptr_array_new();
    g_array_set_size(list, list->len - 1);
    return regions;
}

GArray *osm_estimate(osm_index *index, column_box area, bool refresh)
{
    GArray *list = list_new();
    osm_stock *stock = index->stock;
    if (!stock)
        return list;
    bool asks_overpass = refresh && stock_suits_overpass(stock, area);
    if (asks_overpass) {
        double km2 =
            geo_metres(index->frame, box_width(area)) * geo_metres(index->frame, box_depth(area)) / 1e6;
        add(list, "Overpass", stock->config->overpass_url)->bytes = (uint64_t)(km2 * ANSWER_BYTES_PER_KM2);
    }
    geos_context geos = GEOS_init_r();
    g_autoptr(GPtrArray) regions = regions_of(stock, geos, 0, list);
    for (guint i = 0; i < regions->len; i++) {
        osm_region *region = regions->pdata[i];
        osm_request room;
        download_result result;
        bool is_lacking =
            download_peek(stock->net, request_extract(&room, stock->config, region->name, region->url),
                          &result) != DOWNLOAD_DATA;
        bool is_needed =
            region_touches(geos, region, earth_area_of(index->frame, box_grown(area, FARTHEST_LOOK))) ||
            region_touches(geos, region, earth_area_of(index->frame, stock->home));
        if ((is_lacking && is_needed) ||
            (refresh && !asks_overpass && region_touches(geos, region, earth_area_of(index->frame, area))))
            add_head(stock, region, list);
        region_free(geos, region);
    }
    GEOS_finish_r(geos);
    return list;
}

GArray *osm_check_services(osm_index *index)
{
    GArray *list = list_new();
    osm_stock *stock = index->stock;
    if (!stock)
        return list;
    if (*stock->config->overpass_url) {
        osm_request room;
        download_result result;
        fixed_box box = earth_area_of(index->frame, geo_square(index->frame, CHECKED_M)).boxes[0];
        request_answer(&room, stock->config, box)->fresh_since = g_get_real_time();
        try_request(stock, &room.request, add(list, "Overpass", stock->config->overpass_url), &result);
    }
    geos_context geos = GEOS_init_r();
    g_autoptr(GPtrArray) regions = regions_of(stock, geos, g_get_real_time(), list);
    for (guint i = 0; i < regions->len; i++) {
        if (region_touches(geos, regions->pdata[i], earth_area_of(index->frame, stock->home)))
            add_head(stock, regions->pdata[i], list);
        region_free(geos, regions->pdata[i]);
    }
    GEOS_finish_r(geos);
    return list;
}
