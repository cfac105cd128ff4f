#include "server/cli/import_sources.h"

#include <math.h>
#include <stdio.h>

#include "config/schema.h"
#include "core/files.h"
#include "core/log.h"
#include "gen/models/read/model_file.h"
#include "gen/setup.h"
#include "gen/sources/sources.h"
#include "gen/vector/vector.h"
#include "server/cli/arguments.h"
#include "server/cli/output.h"

#define FAR_M 25e3

source_role import_role_of(const char *path)
{
    if (lidar_is_at(path))
        return ROLE_LIDAR;
    if (!vector_is_at(path))
        return ROLE_UNSET;
    /* Beside models, a vector file is the index of their tiles. */
    g_autofree char *model = model_first_within(path);
    return model ? ROLE_UNSET : ROLE_VECTOR;
}

static bool lists(const source_setting *listed, const char *folder, const source_setting *wanted)
{
    g_autofree char *path = path_from(folder, listed->path);
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    return listed->role == wanted->role &&
           (g_str_equal(path, wanted->path) ||
            (listed->role == ROLE_LIDAR && g_str_has_prefix(wanted->path, inside))) &&
           (!listed->layer || !wanted->layer || g_ascii_strcasecmp(listed->layer, wanted->layer) == 0) &&
           (!wanted->where || g_strcmp0(listed->where, wanted->where) == 0);
}

static bool agrees(const char *listed, const char *wanted)
{
    return !wanted || g_strcmp0(listed, wanted) == 0;
}

/* A file that is listed already, by itself or by its folder, is only read again if it has changed. */
static bool add_unless_listed(settings *config, const char *folder, const source_setting *wanted, error *err)
{
    for (const source_setting *next = config->sources; next < config->sources + config->source_count;
         next++) {
        if (lists(next, folder, wanted))
            return (agrees(next->crs, wanted->crs) && agrees(next->z_unit, wanted->z_unit) &&
                    agrees(next->tags, wanted->tags)) ||
                   error_set(err, "%s is a source already: change its %s at terrablock.conf:%d", wanted->path,
                             agrees(next->tags, wanted->tags) ? "crs or z_unit" : "tags", next->line);
    }
    source_setting *added = settings_add_source(config, wanted->role, wanted->path);
    added->crs = g_strdup(wanted->crs);
    added->z_unit = g_strdup(wanted->z_unit);
    added->layer = g_strdup(wanted->layer);
    added->tags = g_strdup(wanted->tags);
    added->where = g_strdup(wanted->where);
    return true;
}

static bool add_path(settings *config, const char *folder, const char *typed, source_options options,
                     error *err)
{
    g_autofree char *path = g_canonicalize_filename(typed, NULL);
    g_autofree char *unit = options.unit_m > 0 ? g_strdup_printf("%.12g", options.unit_m) : NULL;
    source_role role = import_role_of(path);
    if (role == ROLE_UNSET)
        return error_set(err, "%s is no point cloud or vector file: import models by a command of their own",
                         typed);
    if (role == ROLE_LIDAR && (options.layer || options.tags || options.where))
        return error_set(err, "--layer, --tags and --where are for vector files, and %s is a point cloud",
                         typed);
    g_autofree char *model = role == ROLE_LIDAR ? model_first_within(path) : NULL;
    if (model)
        log_warning("only the point clouds of %s are taken; name its models, such as %s, in another import",
                    typed, model);
    return add_unless_listed(config, folder,
                             &(source_setting){.role = role,
                                               .path = path,
                                               .crs = (char *)options.crs,
                                               .z_unit = unit,
                                               .layer = (char *)options.layer,
                                               .tags = (char *)options.tags,
                                               .where = (char *)options.where},
                             err);
}

static void warn_if_far(const sources *all, const world_settings *world, column_box near)
{
    for (guint i = 0; i < all->by_role[ROLE_ELEVATION]->len; i++) {
        const source *from = all->by_role[ROLE_ELEVATION]->pdata[i];
        if (source_is_derived(all, from) && !source_touches(from, near))
            log_warning("a survey lies around %.5f,%.5f, %s this world at %.5f,%.5f: check its --crs",
                        from->first->centre.lat, from->first->centre.lon,
                        world->border > 0 ? "wholly outside" : "far from", world->origin_lat,
                        world->origin_lon);
    }
}

static bool any_has_role(char *const *paths, int count, source_role role)
{
    for (int i = 0; i < count; i++) {
        if (import_role_of(paths[i]) == role)
            return true;
    }
    return false;
}

static void print_outcome(const GString *report, size_t added, bool as_json)
{
    if (as_json) {
        json_object *result = json_object_new_object();
        json_add_int(result, "sources_added", (int64_t)added);
        json_add_text(result, "report", report->str);
        cli_print_json(result);
    } else {
        printf("%s%s A server that is running takes it at its next start.\n", report->str,
               added > 0 ? "Added to terrablock.conf; keep the files where they are."
                         : "terrablock.conf lists it already.");
    }
}

int import_sources(const char *folder, char *const *paths, int count, source_options options)
{
    error err;
    g_autofree char *settings_path = g_build_filename(folder, "terrablock.conf", NULL);
    g_autoptr(settings) config = settings_load(settings_path, &err);
    bool ok = config && (!options.is_placed ||
                         error_set(&err, "--at, --heading, --axes and --up are for models; --crs places a "
                                         "point cloud or a vector file"));
    size_t listed = config ? config->source_count : 0;
    for (int i = 0; ok && i < count; i++)
        ok = add_path(config, folder, paths[i], options, &err);
    g_autoptr(geo) frame = ok ? geo_new(&config->world, &err) : NULL;
    g_autoptr(sources) all = frame ? sources_open(config, folder, frame, 0, &err) : NULL;
    if (!all)
        return cli_fail(&err);
    column_box near = geo_square(frame, config->world.border > 0 ? config->world.border : FAR_M);
    g_autoptr(GString) report = g_string_new(NULL);
    if (any_has_role(paths, count, ROLE_LIDAR)) {
        g_string_append(report, all->surveyed->report->str);
        warn_if_far(all, &config->world, near);
    }
    if ((any_has_role(paths, count, ROLE_VECTOR) &&
         !setup_layers(config, listed, folder, frame, near, report, &err)) ||
        !settings_append_sources(config, listed, settings_path, &err))
        return cli_fail(&err);
    print_outcome(report, config->source_count - listed, options.as_json);
    return EXIT_DONE;
}
