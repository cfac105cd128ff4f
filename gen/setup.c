#include "gen/setup.h"

#include <inttypes.h>
#include <math.h>

#include "core/log.h"
#include "core/units.h"
#include "gen/layers/relief.h"
#include "gen/osm/downloads/stock.h"
#include "gen/osm/read/osm_file.h"
#include "gen/osm/report.h"
#include "gen/services/landmark.h"
#include "gen/sources/remote.h"
#include "gen/vector/vector.h"

#define SUSPICIOUS_SUNKEN_SHARE 0.05
#define ABOVE_TALLEST_M 30
#define TUNNEL_LAYER_M 12

static void report_line(GString *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void report_line(GString *report, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = text_printable(line);
    g_string_append_printf(report, "%s\n", printable);
}

static char *content_of(const source *from)
{
    const raster *file = from->first;
    if (from->role == ROLE_LANDCOVER)
        return g_strdup_printf("classes of %s", from->classes->title);
    if (from->role == ROLE_IMAGERY)
        return g_strdup_printf("%s%s",
                               file->bands[CHANNEL_INFRARED].number ? "colour and infrared" : "colour",
                               stretch_changes_colours(&from->curve) ? ", stretched" : "");
    static const char *const kinds[] = {[DEPTHS_AUTO] = "heights",
                                        [DEPTHS_NEGATIVE] = "negative depths",
                                        [DEPTHS_POSITIVE] = "positive depths",
                                        [DEPTHS_BED] = "elevations of the bed"};
    const char *kind = kinds[from->depths];
    if (file->value_scale == 1 || unit_is_foot(file->value_scale))
        return g_strdup_printf("%s in %s", kind, file->value_scale == 1 ? "metres" : "feet");
    return g_strdup_printf("%s in steps of %g m", kind, file->value_scale);
}

static void report_source(GString *report, const sources *all, const source *from, column_box border)
{
    const raster *file = from->first;
    if (from->remote)
        return;
    if (source_is_derived(all, from)) {
        if (from->role == ROLE_ELEVATION && !source_touches(from, border))
            log_warning("a survey lies around %.5f,%.5f, wholly outside this world", file->centre.lat,
                        file->centre.lon);
        return;
    }
    guint files = 0;
    for (guint i = 0; i < from->pieces->len; i++)
        files += i == 0 ||
                 g_array_index(from->pieces, piece, i).file != g_array_index(from->pieces, piece, i - 1).file;
    g_autofree char *others =
        files > 1 ? g_strdup_printf(" and %u more on its grid", files - 1) : g_strdup("");
    g_autofree char *content = content_of(from);
    report_line(report, "%-11s %s%s", source_role_name(from->role), file->path, others);
    report_line(report, "%-11s %d x %d pixels of %.3g m in %s; %s", "", file->size.width, file->size.height,
                file->pixel_m, file->crs_name, content);
    for (guint i = 0; i < file->notes->len; i++)
        report_line(report, "%-11s assumed: %s", "", (const char *)file->notes->pdata[i]);
    if (!source_touches(from, border))
        log_warning("%s lies around %.5f,%.5f, wholly outside this world", file->path, file->centre.lat,
                    file->centre.lon);
}

static void report_services(GString *report, const GPtrArray *list)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    const service *last = NULL;
    for (guint i = 0; i < list->len; i++) {
        service *next = ((const source *)list->pdata[i])->remote;
        if (next && g_hash_table_add(listed, next)) {
            g_string_append_printf(titles, "%s%s", last ? ", then " : "", next->row.title);
            last = next;
        }
    }
    if (last)
        report_line(report, "%-11s downloaded from %s", source_role_name(last->row.role), titles->str);
}

static void report_layer(GString *report, const osm_file *file, const osm_file_summary *summary,
                         column_box border)
{
    const source_setting *layer = file->layer;
    report_line(report, "%-11s %s%s%s", source_role_name(ROLE_VECTOR), file->path,
                layer->layer ? ", layer " : "", layer->layer ? layer->layer : "");
    if (summary->is_empty) {
        log_warning("%s gives nothing with the tags %s", file->path, layer->tags);
        return;
    }
    report_line(report, "%-11s features: %" PRIu64 " in %.4f,%.4f,%.4f,%.4f", "", summary->layer_features,
                summary->south_west.lat, summary->south_west.lon, summary->north_east.lat,
                summary->north_east.lon);
    report_line(report, "%-11s tags: %s", "", layer->tags);
    if (!boxes_overlap(summary->box, border))
        log_warning("%s lies around %.4f,%.4f, wholly outside this world or its clip; is its CRS right?",
                    file->path, summary->south_west.lat, summary->south_west.lon);
}

static void report_osm(GString *report, const GArray *files, const osm_summary *summary, bool has_traced,
                       column_box border)
{
    for (guint i = 0; i < files->len; i++) {
        const osm_file_summary *file = &summary->files[i];
        const char *path = g_array_index(files, osm_file, i).path;
        if (g_array_index(files, osm_file, i).layer) {
            report_layer(report, &g_array_index(files, osm_file, i), file, border);
            continue;
        }
        report_line(report, "%-11s %s", source_role_name(ROLE_OSM), path);
        g_autofree char *box = file->is_empty ? g_strdup("")
                                              : g_strdup_printf(" in %.4f,%.4f,%.4f,%.4f",
                                                                file->south_west.lat, file->south_west.lon,
                                                                file->north_east.lat, file->north_east.lon);
        report_line(report, "%-11s nodes: %" PRIu64 ", ways: %" PRIu64 ", relations: %" PRIu64 "%s", "",
                    file->nodes, file->ways, file->relations, box);
        if (!file->is_empty && !file->is_stated)
            report_line(report, "%-11s assumed: it covers the area of its nodes, since it states no bounds",
                        "");
        if (!file->is_empty && !boxes_overlap(file->box, border))
            log_warning("%s lies%s, wholly outside this world or its clip", path, box);
    }
    g_autofree char *content = osm_totals_in_words(&summary->totals);
    bool is_downloaded = summary->file_count > files->len + has_traced;
    if (is_downloaded) {
        report_line(report, "%-11s downloaded: a kilometre around the origin from Overpass, the rest later",
                    source_role_name(ROLE_OSM));
        if (summary->totals.features[g_bit_nth_lsf(THEME_BUILDING, -1)] == 0)
            report_line(report, "%-11s 0 buildings are mapped there", "");
    }
    if (*content)
        report_line(report, "%-11s %s; names and addresses: %" PRIu64, "city", content,
                    summary->totals.names);
    else if (files->len > 0)
        log_warning("OpenStreetMap gives nothing to build here: no street, building, water or land use");
}

static bool check_origin(const sources *all, const osm_index *mapped, const GArray *osm_files,
                         const world_settings *world, error *err)
{
    column_box origin = {{-1, -1}, {0, 0}};
    if (all->services || !box_is_empty(sources_extent(all, origin)) ||
        !box_is_empty(osm_extent(mapped, box_grown(origin, CHUNK_SIZE))))
        return true;
    const char *path;
    lat_lon centre;
    if (all->rasters->len > 0) {
        const raster *file = all->rasters->pdata[0];
        path = file->path;
        centre = file->centre;
    } else {
        const osm_file_summary *file = osm_summary_of(mapped)->files;
        guint first = 0;
        for (; file->is_empty && first + 1 < osm_files->len; first++)
            file++;
        path = g_array_index(osm_files, osm_file, first).path;
        centre = (lat_lon){(file->south_west.lat + file->north_east.lat) / 2,
                           (file->south_west.lon + file->north_east.lon) / 2};
    }
    return error_set(
        err,
        "%.6f,%.6f lies outside all sources; %s is around %.5f,%.5f. Give LAT,LON with the latitude "
        "first, or leave out --at to take the centre",
        world->origin_lat, world->origin_lon, path, centre.lat, centre.lon);
}

/* With the wrong tile, all that is mapped would lie in the sea. */
static bool check_heights_meet_map(const sources *all, const osm_index *mapped, const GArray *osm_files,
                                   error *err)
{
    const GPtrArray *heights = all->by_role[ROLE_ELEVATION];
    const osm_file_summary *files = osm_summary_of(mapped)->files, *bare = NULL;
    for (const osm_file_summary *file = files; file && file < files + osm_files->len; file++) {
        if (file->is_empty || box_is_empty(file->box))
            continue;
        for (guint i = 0; i < heights->len; i++) {
            if (source_touches(heights->pdata[i], file->box))
                return true;
        }
        bare = file;
    }
    if (!bare || heights->len == 0)
        return true;
    const raster *tile = ((const source *)heights->pdata[0])->first;
    return error_set(
        err,
        "no elevation source touches the OpenStreetMap data: %s is around %.3f,%.3f, but %s is "
        "around %.3f,%.3f. Give heights for that place, or leave out --elevation for flat ground",
        tile->path, tile->centre.lat, tile->centre.lon, g_array_index(osm_files, osm_file, bare - files).path,
        (bare->south_west.lat + bare->north_east.lat) / 2, (bare->south_west.lon + bare->north_east.lon) / 2);
}

static void report_what_is_missing(GString *report, const sources *all, const osm_index *mapped)
{
    const GPtrArray *heights = all->by_role[ROLE_ELEVATION];
    bool has_height = heights->len == 0;
    for (guint i = 0; i < heights->len; i++)
        has_height = has_height || source_touches(heights->pdata[i], box_grown(box_of_square(0, 0, 1), 1));
    if (!has_height)
        log_warning("no elevation source covers the origin; --at chooses another place");
    if (heights->len == 0 && !osm_is_empty(mapped))
        report_line(report, "%-11s flat; hills need --elevation", "ground");
    if (all->by_role[ROLE_LANDCOVER]->len == 0 && osm_is_empty(mapped) && all->surveyed->rasters->len == 0)
        report_line(report, "%-11s only the sea; lakes and rivers need --landcover or --osm", "water");
}

static void credit_known_sources(settings *config, const sources *all)
{
    for (size_t i = 0; i < config->source_count; i++) {
        if (config->sources[i].role == ROLE_OSM && !config->sources[i].credit)
            config->sources[i].credit = g_strdup(OSM_CREDIT);
    }
    for (guint i = 0; i < all->by_role[ROLE_LANDCOVER]->len; i++) {
        const source *from = all->by_role[ROLE_LANDCOVER]->pdata[i];
        source_setting *setting = from->remote || source_is_derived(all, from)
                                      ? NULL
                                      : &config->sources[from->first->setting - config->sources];
        if (setting && !setting->credit)
            setting->credit = g_strdup(from->classes->credit);
    }
}

#define NEEDS_HEIGHTS "a new world needs the heights around it, and they could not be downloaded"

/* Services that have moved would make a world of nothing but sea. */
static bool check_gaps_are_real(const sources *all, downloads *net, error *err)
{
    for (guint i = 0; net && i < all->services->len; i++) {
        const service *remote = all->services->pdata[i];
        if (remote->row.role == ROLE_ELEVATION && !landmark_check(net, remote, err))
            return error_prefix(err, NEEDS_HEIGHTS);
    }
    return true;
}

/* A stalled service is waited for only if no other has the heights. */
static bool measure_relief(relief_survey *out, sources *all, const geo *frame, column_box border, error *err)
{
    for (demand wanted = DEMAND_SOON;; g_usleep(10 * G_TIME_SPAN_MILLISECOND)) {
        provisional_scope outer = provisional_begin(wanted);
        bool ok = relief_measure(out, all, frame, border, err);
        provisional_scope own = provisional_drop(outer);
        if (own.was_put_off)
            continue;
        supplier_set heights = 0;
        for (guint i = 0; i < all->by_role[ROLE_ELEVATION]->len; i++) {
            const service *remote = ((const source *)all->by_role[ROLE_ELEVATION]->pdata[i])->remote;
            heights |= remote ? SUPPLIER(remote->supplier) & own.missing.suppliers : 0;
        }
        if (!ok || out->is_whole || !heights)
            return ok;
        if (wanted == DEMAND_WAIT) {
            if (!fetcher_failure(mosaics_fetcher(all->downloaded), heights, err))
                error_set(err, "no service answers");
            return error_prefix(err, NEEDS_HEIGHTS);
        }
        wanted = DEMAND_WAIT;
    }
}

/* The map of the first kilometre comes while the heights do. */
static bool survey(relief_survey *out, sources *all, osm_index *mapped, const geo *frame, column_box border,
                   error *err)
{
    error no_map;
    provisional_scope outer = provisional_begin(DEMAND_ASK);
    osm_await(mapped, box_of_square(0, 0, 1), &no_map);
    provisional_drop(outer);
    if (!measure_relief(out, all, frame, border, err))
        return false;
    if (!osm_fetch(mapped, box_of_square(0, 0, 1), false, &no_map))
        log_warning("streets and buildings will come later: %s", no_map.message);
    return true;
}

static void choose_heights(world_settings *world, relief_survey found, const osm_totals *city,
                           setup_options options, GString *report)
{
    found.ground.dug_m = city->deepest_layer < 0 ? (1 - city->deepest_layer) * TUNNEL_LAYER_M : 0;
    double towers_m = options.has_headroom ? 0 : city->tallest_m + ABOVE_TALLEST_M;
    height_range_choose(world, found.ground, fmax(options.headroom_m, towers_m));
    if (found.sunken_share > SUSPICIOUS_SUNKEN_SHARE) {
        log_warning("%.0f%% of the ground lies far below sea level and stays dry; if that is the sea bed, "
                    "give the same "
                    "file with --bathymetry too",
                    100 * found.sunken_share);
    }
    report_line(report, "%-11s about %.0f to %.0f m; blocks from y = %d to %d, with sea level at y = %d",
                "heights", round(found.ground.lowest) + 0.0, round(found.ground.highest) + 0.0, world->min_y,
                world->min_y + world->height - 1, world->sea_level_y);
}

/* Streets are finer than any raster, and the city is where people want to be. */
static bool choose_origin(settings *config, const char *folder, const GArray *osm_files, error *err)
{
    lat_lon centre;
    if (!(osm_files->len > 0 ? osm_centre(osm_files, &centre, err)
                             : sources_centre(config, folder, &centre, err)))
        return false;
    config->world.origin_lat = round(centre.lat * 1e6) / 1e6;
    config->world.origin_lon = round(centre.lon * 1e6) / 1e6;
    return true;
}

bool setup_world(settings *config, const char *folder, setup_options options, GString *report, error *err)
{
    enum { MEMORY_BUDGET = 32 << 20 };
    world_settings *world = &config->world;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!vector_sources_settle(config, 0, folder, notes, err))
        return false;
    g_autoptr(GArray) osm_files = osm_files_find(config, folder, err);
    if (!osm_files || (!options.has_origin && !choose_origin(config, folder, osm_files, err)))
        return false;
    g_autoptr(geo) frame = geo_new(world, err);
    g_autoptr(downloads) net = config->download.enabled ? downloads_open(&config->download, folder) : NULL;
    g_autoptr(sources) all = frame ? sources_open(config, folder, frame, MEMORY_BUDGET, err) : NULL;
    bool has_sources = all && sources_verify(all, err) &&
                       (!net || sources_add_services(all, config, folder, frame, net, err));
    g_autoptr(osm_index) mapped = has_sources ? osm_open(config, folder, frame, 0, err) : NULL;
    if (!mapped || !check_origin(all, mapped, osm_files, world, err))
        return false;
    if (!check_heights_meet_map(all, mapped, osm_files, err))
        return false;
    credit_known_sources(config, all);

    osm_download(mapped, net, true);
    column_box border = sources_border(all, mapped, world, frame);
    relief_survey found;
    if (!survey(&found, all, mapped, frame, border, err) ||
        (!found.is_whole && !check_gaps_are_real(all, net, err)))
        return false;
    for (int role = 0; role < ROLE_COUNT; role++) {
        for (guint i = 0; i < all->by_role[role]->len; i++)
            report_source(report, all, all->by_role[role]->pdata[i], border);
        report_services(report, all->by_role[role]);
    }
    g_string_append(report, all->surveyed->report->str);
    report_osm(report, osm_files, osm_summary_of(mapped), all->surveyed->outlines != NULL, border);
    for (guint i = 0; i < notes->len; i++)
        report_line(report, "%-11s %s", "", (const char *)notes->pdata[i]);
    report_line(report, "%-11s %.6f,%.6f, in a world of %.3g x %.3g km at %g %s to the metre", "origin",
                world->origin_lat, world->origin_lon, geo_metres(frame, box_width(border)) / 1000,
                geo_metres(frame, box_depth(border)) / 1000, world->scale,
                world->scale == 1 ? "block" : "blocks");
    report_what_is_missing(report, all, mapped);
    if (net && found.ground.highest <= 0 && found.ground.lowest < 0)
        log_warning("all of this world lies below sea level; in LAT,LON the latitude comes first");
    choose_heights(world, found, &osm_summary_of(mapped)->totals, options, report);
    return true;
}

bool setup_layers(settings *config, size_t first, const char *folder, const geo *frame, column_box near,
                  GString *report, error *err)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!vector_sources_settle(config, first, folder, notes, err))
        return false;
    g_autoptr(GArray) files = osm_files_find(config, folder, err);
    g_autoptr(osm_index) mapped = files ? osm_open(config, folder, frame, 0, err) : NULL;
    if (!mapped)
        return false;
    for (guint i = 0; i < files->len; i++) {
        const osm_file *file = &g_array_index(files, osm_file, i);
        if (file->layer && file->layer >= config->sources + first)
            report_layer(report, file, &osm_summary_of(mapped)->files[i], near);
    }
    for (guint i = 0; i < notes->len; i++)
        report_line(report, "%-11s %s", "", (const char *)notes->pdata[i]);
    return true;
}
