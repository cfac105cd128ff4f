#include "server/cli/import_lidar.h"

#include <math.h>
#include <stdio.h>

#include "config/schema.h"
#include "core/files.h"
#include "core/log.h"
#include "gen/sources/sources.h"
#include "server/cli/arguments.h"
#include "server/cli/output.h"

#define FAR_M 25e3

bool import_has_lidar(char *const *paths, int count)
{
    for (int i = 0; i < count; i++) {
        if (lidar_is_at(paths[i]))
            return true;
    }
    return false;
}

/* A file that is listed already, by itself or by its folder, is only read again if it has changed. */
static bool add_cloud(settings *config, const char *folder, const char *typed, lidar_options options,
                      error *err)
{
    g_autofree char *path = g_canonicalize_filename(typed, NULL);
    g_autofree char *unit = options.unit_m > 0 ? g_strdup_printf("%.12g", options.unit_m) : NULL;
    if (!lidar_is_at(path))
        return error_set(err, "%s is no point cloud: import models and point clouds one after the other",
                         typed);
    for (const source_setting *next = config->sources; next < config->sources + config->source_count;
         next++) {
        g_autofree char *listed = path_from(folder, next->path);
        g_autofree char *inside = g_strconcat(listed, "/", NULL);
        if (next->role != ROLE_LIDAR || !(g_str_equal(listed, path) || g_str_has_prefix(path, inside)))
            continue;
        return ((!options.crs || g_strcmp0(options.crs, next->crs) == 0) &&
                (!unit || g_strcmp0(unit, next->z_unit) == 0)) ||
               error_set(err, "%s is a source already: change its crs or z_unit at terrablock.conf:%d", typed,
                         next->line);
    }
    source_setting *added = settings_add_source(config, ROLE_LIDAR, path);
    added->crs = g_strdup(options.crs);
    added->z_unit = g_steal_pointer(&unit);
    return true;
}

static void warn_if_far(const sources *all, const world_settings *world, const geo *frame)
{
    column_box near = geo_square(frame, world->border > 0 ? world->border : FAR_M);
    for (guint i = 0; i < all->by_role[ROLE_ELEVATION]->len; i++) {
        const source *from = all->by_role[ROLE_ELEVATION]->pdata[i];
        if (source_is_derived(all, from) && !source_touches(from, near))
            log_warning("a survey lies around %.5f,%.5f, %s this world at %.5f,%.5f: check its --crs",
                        from->first->centre.lat, from->first->centre.lon,
                        world->border > 0 ? "wholly outside" : "far from", world->origin_lat,
                        world->origin_lon);
    }
}

int import_lidar(const char *folder, char *const *paths, int count, lidar_options options)
{
    error err;
    g_autofree char *settings_path = g_build_filename(folder, "terrablock.conf", NULL);
    g_autoptr(settings) config = settings_load(settings_path, &err);
    bool ok =
        config &&
        (!options.is_placed ||
         error_set(&err, "--at, --heading, --axes and --up are for models; --crs places a point cloud"));
    size_t listed = config ? config->source_count : 0;
    for (int i = 0; ok && i < count; i++)
        ok = add_cloud(config, folder, paths[i], options, &err);
    g_autoptr(geo) frame = ok ? geo_new(&config->world, &err) : NULL;
    g_autoptr(sources) all = frame ? sources_open(config, folder, frame, 0, &err) : NULL;
    if (!all || !settings_append_sources(config, listed, settings_path, &err))
        return cli_fail(&err);
    warn_if_far(all, &config->world, frame);
    if (options.as_json) {
        json_object *result = json_object_new_object();
        json_add_int(result, "sources_added", (int64_t)(config->source_count - listed));
        json_add_text(result, "report", all->surveyed->report->str);
        cli_print_json(result);
    } else {
        printf("%s%s A server that is running takes it at its next start.\n", all->surveyed->report->str,
               listed < config->source_count ? "Added to terrablock.conf; keep the files where they are."
                                             : "terrablock.conf lists it already.");
    }
    return EXIT_DONE;
}
