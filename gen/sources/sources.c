#include "gen/sources/sources.h"

#include <math.h>

#include "gen/sources/offline.h"
#include "gen/sources/source_check.h"

/* Farther out, the projection's scale is off by more than 0.3%. */
#define WIDEST_DEFAULT_BORDER_M 500e3
#define BORDER_WITHOUT_SOURCES_M 1000

typedef struct {
    const settings *config;
    const char *folder;
    const geo *frame;
    sources *all;
} opening;

static bool name_line(const source_setting *setting, error *err)
{
    return setting->line > 0 && error_prefix(err, "terrablock.conf:%d", setting->line);
}

static bool find_rasters(void *context, error *err)
{
    opening *open = context;
    for (size_t i = 0; i < open->config->source_count; i++) {
        if (open->config->sources[i].role < ROLE_SURFACE &&
            !rasters_find(&open->config->sources[i], open->folder, open->all->rasters, err))
            return name_line(&open->config->sources[i], err);
    }
    if (!rasters_join_bands(open->all->rasters, err))
        return false;
    const lidar_products *surveyed = open->all->surveyed = lidar_open(open->config, open->folder, err);
    for (guint i = 0; surveyed && i < surveyed->rasters->len; i++) {
        if (!rasters_find(surveyed->rasters->pdata[i], open->folder, open->all->rasters, err))
            return error_prefix(err, "remove cache/lidar, so that it is made again");
    }
    return surveyed != NULL;
}

bool source_is_derived(const sources *all, const source *from)
{
    return g_ptr_array_find(all->surveyed->rasters, from->first->setting, NULL);
}

static void add_to_role(opening *open, const raster *file, source_role role)
{
    GPtrArray *list = open->all->by_role[role];
    for (guint i = 0; i < list->len; i++) {
        if (source_adopt(list->pdata[i], file))
            return;
    }
    g_ptr_array_add(list, source_new(file, role, open->frame, open->all->pages, &open->all->readers));
}

/* Only a file of a priority below 0 gives way to the services. */
static int rank_of(const source *from)
{
    return from->remote ? 1 : from->first->setting->priority >= 0 ? 0 : 2;
}

static int compare_sources(const void *first, const void *second)
{
    int ranks = rank_of(*(source *const *)first) - rank_of(*(source *const *)second);
    if (ranks != 0)
        return ranks;
    const raster *a = (*(source *const *)first)->first, *b = (*(source *const *)second)->first;
    if (a->setting->priority != b->setting->priority)
        return a->setting->priority > b->setting->priority ? -1 : 1;
    /* In steps of a tenth, so that the same survey in two map zones counts as equally fine. */
    return (int)(lround(10 * log(a->pixel_m)) - lround(10 * log(b->pixel_m)));
}

void sources_sort(sources *all)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        g_ptr_array_sort(all->by_role[role], compare_sources);
}

static bool gives_heights_too(const sources *all, const source *bed)
{
    for (guint i = 0; i < all->rasters->len; i++) {
        const raster *file = all->rasters->pdata[i];
        if (file->path == bed->first->path && file->setting->role == ROLE_ELEVATION)
            return true;
    }
    return false;
}

static bool settle(const opening *open, source *from, error *err)
{
    if (from->role == ROLE_BATHYMETRY && gives_heights_too(open->all, from))
        from->depths = DEPTHS_BED;
    return source_settle(from, open->folder, err) || name_line(from->first->setting, err);
}

static bool open_sources(void *context, error *err)
{
    opening *open = context;
    sources *all = open->all;
    if (!find_rasters(open, err))
        return false;
    for (guint i = 0; i < all->rasters->len; i++) {
        const raster *file = all->rasters->pdata[i];
        add_to_role(open, file, file->setting->role);
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        for (guint i = 0; i < all->by_role[role]->len; i++) {
            if (!settle(open, all->by_role[role]->pdata[i], err))
                return false;
        }
    }

    /* A grid of the sea bed usually has the land too, which is better than no heights at all. */
    GPtrArray *heights = all->by_role[ROLE_ELEVATION], *beds = all->by_role[ROLE_BATHYMETRY];
    bool lacks_heights = heights->len == 0 && !open->config->download.enabled;
    for (guint i = 0; lacks_heights && i < beds->len; i++) {
        const source *bed = beds->pdata[i];
        for (guint j = 0; bed->depths != DEPTHS_POSITIVE && j < bed->pieces->len; j++)
            add_to_role(open, g_array_index(bed->pieces, piece, j).file, ROLE_ELEVATION);
    }
    for (guint i = 0; lacks_heights && i < heights->len; i++) {
        if (!settle(open, heights->pdata[i], err))
            return false;
    }
    sources_sort(all);
    return true;
}

static sources *sources_new(size_t memory_budget)
{
    sources *all = g_new0(sources, 1);
    all->rasters = g_ptr_array_new_with_free_func((GDestroyNotify)raster_free);
    pthread_mutex_init(&all->readers.lock, NULL);
    all->pages = cache_new(memory_budget, g_free);
    for (int role = 0; role < ROLE_COUNT; role++)
        all->by_role[role] = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    return all;
}

sources *sources_open(const settings *config, const char *folder, const geo *frame, size_t memory_budget,
                      error *err)
{
    g_autoptr(sources) all = sources_new(memory_budget);
    return offline_call(open_sources, &(opening){config, folder, frame, all}, err) ? g_steal_pointer(&all)
                                                                                   : NULL;
}

void sources_free(sources *all)
{
    if (!all)
        return;
    for (int role = 0; role < ROLE_COUNT; role++)
        g_ptr_array_unref(all->by_role[role]);
    raster_readers_close(&all->readers);
    g_ptr_array_unref(all->rasters);
    lidar_close(all->surveyed);
    cache_free(all->pages);
    mosaics_free(all->downloaded);
    g_clear_pointer(&all->services, g_ptr_array_unref);
    g_free(all->markers);
    g_free(all);
}

/* Of a mosaic, the file nearest its middle, since the very middle may be a gap between files. */
static lat_lon middle_of(const GPtrArray *rasters, const raster *member)
{
    lat_lon mean = {0};
    g_autoptr(GArray) centres = g_array_new(FALSE, FALSE, sizeof(lat_lon));
    for (guint i = 0; i < rasters->len; i++) {
        const raster *file = rasters->pdata[i];
        if (file->setting != member->setting || fabs(log(file->pixel_m / member->pixel_m)) > 0.1)
            continue;
        g_array_append_val(centres, file->centre);
        mean.lat += file->centre.lat;
        mean.lon += remainder(file->centre.lon - member->centre.lon, 360);
    }
    mean = (lat_lon){mean.lat / centres->len, member->centre.lon + mean.lon / centres->len};
    lat_lon nearest = member->centre;
    double least = INFINITY;
    for (guint i = 0; i < centres->len; i++) {
        lat_lon centre = g_array_index(centres, lat_lon, i);
        double distance = hypot(centre.lat - mean.lat, remainder(centre.lon - mean.lon, 360));
        nearest = distance < least ? centre : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

/* A survey is cut into squares anywhere, so this is the place on any of them that is nearest its middle. */
static lat_lon middle_of_survey(const GPtrArray *rasters, const raster *member)
{
    double x = 0, y = 0, area = 0, least = INFINITY;
    lat_lon nearest = member->centre;
    for (guint i = 0; i < rasters->len; i++) {
        const raster *file = rasters->pdata[i];
        if (file->setting != member->setting)
            continue;
        double own = (double)field_count(file->size);
        area += own;
        x += (file->to_crs[0] + file->to_crs[1] * file->size.width / 2 - x) * own / area;
        y += (file->to_crs[3] + file->to_crs[5] * file->size.height / 2 - y) * own / area;
    }
    for (guint i = 0; i < rasters->len; i++) {
        const raster *file = rasters->pdata[i];
        const double *to_crs = file->to_crs;
        if (file->setting != member->setting)
            continue;
        double column = (x - to_crs[0]) / to_crs[1], row = (y - to_crs[3]) / to_crs[5];
        double near_column = CLAMP(column, 0, file->size.width), near_row = CLAMP(row, 0, file->size.height);
        double distance = hypot(near_column - column, near_row - row);
        if (distance < least && raster_place(file, near_column, near_row, &nearest))
            least = distance;
    }
    return nearest;
}

bool sources_centre(const settings *config, const char *folder, lat_lon *out, error *err)
{
    g_autoptr(sources) all = sources_new(0);
    if (!offline_call(find_rasters, &(opening){config, folder, NULL, all}, err))
        return false;
    if (all->rasters->len == 0)
        return error_set(err, "there is no source to take the origin from");
    const raster *finest = all->rasters->pdata[0];
    for (guint i = 1; i < all->rasters->len; i++) {
        const raster *file = all->rasters->pdata[i];
        finest = file->pixel_m < finest->pixel_m ? file : finest;
    }
    bool is_derived = g_ptr_array_find(all->surveyed->rasters, finest->setting, NULL);
    *out = (is_derived ? middle_of_survey : middle_of)(all->rasters, finest);
    return true;
}

static bool verify(void *context, error *err)
{
    enum { SAMPLES = 256 };
    sources *all = context;
    const GPtrArray *rasters = all->rasters;
    bool ok = true;
    for (guint i = 0; ok && i < 2 * rasters->len; i++) {
        const raster *file = rasters->pdata[i / 2];
        /* The first row too, which some formats store last. */
        pixel_box row = {0, i % 2 ? file->size.height - 1 : 0, {file->size.width, 1}};
        g_autofree float *values =
            raster_read(&all->readers, file, row, (field_size){MIN(row.size.width, SAMPLES), 1}, err);
        ok = values != NULL;
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        for (guint i = 0; ok && i < all->by_role[role]->len; i++)
            ok = source_is_derived(all, all->by_role[role]->pdata[i]) ||
                 source_check(all->by_role[role]->pdata[i], err);
    }

    return ok;
}

bool sources_verify(sources *all, error *err)
{
    return offline_call(verify, all, err);
}

column_box sources_extent(const sources *all, column_box limit)
{
    column_box extent = NOWHERE;
    for (int role = 0; role < ROLE_COUNT; role++) {
        for (guint i = 0; i < all->by_role[role]->len; i++) {
            const GArray *pieces = ((const source *)all->by_role[role]->pdata[i])->pieces;
            for (guint j = 0; j < pieces->len; j++) {
                column_box near = box_intersection(g_array_index(pieces, piece, j).footprint, limit);
                extent = box_is_empty(near) ? extent : box_union(extent, near);
            }
        }
    }
    return extent;
}

column_box sources_border(const sources *all, const osm_index *mapped, const world_settings *world,
                          const geo *frame)
{
    if (world->border > 0 || all->services)
        return geo_square(frame, world->border > 0 ? world->border : DOWNLOAD_BORDER_M);
    column_box limit = geo_square(frame, WIDEST_DEFAULT_BORDER_M), extent = sources_extent(all, limit);
    column_box covered = mapped ? osm_extent(mapped, limit) : NOWHERE;
    extent = box_is_empty(covered) ? extent : box_union(extent, covered);
    return box_is_empty(extent) ? geo_square(frame, BORDER_WITHOUT_SOURCES_M)
                                : box_union(extent, box_of_square(0, 0, 1));
}

void sources_stamp(const sources *all, source_role role, column_box area, int step, input_stamp *stamp)
{
    for (guint i = 0; i < all->by_role[role]->len; i++)
        source_stamp(all->by_role[role]->pdata[i], area, step, stamp);
}
