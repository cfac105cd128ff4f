#include <stdio.h>

#include "config/values.h"
#include "gen/demo/demo.h"
#include "gen/download/address.h"
#include "gen/sources/sources.h"
#include "server/cli/arguments.h"
#include "server/cli/init_ground.h"
#include "server/cli/init_place.h"
#include "server/cli/output.h"
#include "server/commands/place_names.h"
#include "server/world/found.h"

#define USUAL_HEADROOM_M 640

static bool add_source(const cli_option *option, const char *text, error *err)
{
    if (!*text)
        return error_set(err, "it needs a file or a folder");
    settings_add_source(option->target, (source_role)option->tag, text);
    return true;
}

/* The tag is the field's offset. */
static void *field_of_last_source(const cli_option *option, error *err)
{
    settings *config = option->target;
    if (config->source_count > 0)
        return (char *)&config->sources[config->source_count - 1] + option->tag;
    error_set(err, "it describes the source before it, so put it after one, as in --elevation FILE --%s %s",
              option->name, option->value);
    return NULL;
}

static bool set_source_text(const cli_option *option, const char *text, error *err)
{
    char **field = field_of_last_source(option, err);
    if (!field)
        return false;
    bool is_file =
        option->tag == offsetof(source_setting, legend) && g_file_test(text, G_FILE_TEST_IS_REGULAR);
    g_free(*field);
    *field = is_file ? g_canonicalize_filename(text, NULL) : g_strstrip(g_strdup(text));
    return true;
}

static bool set_source_metres(const cli_option *option, const char *text, error *err)
{
    double *field = field_of_last_source(option, err);
    return field && value_metres(text, -20000, 20000, field, err);
}

static bool set_source_priority(const cli_option *option, const char *text, error *err)
{
    int *field = field_of_last_source(option, err);
    return field && value_int(text, -1000, 1000, field, err);
}

static bool set_source_depths(const cli_option *option, const char *text, error *err)
{
    int *field = field_of_last_source(option, err);
    return field &&
           value_choice(text, (const char *const[]){"auto", "negative", "positive", "bed", NULL}, field, err);
}

static bool set_download_text(const cli_option *option, const char *text, error *err)
{
    char **field = option->target;
    g_free(*field);
    *field = g_strdup(text);
    return strlen(text) <= (size_t)option->max || error_set(err, "it is longer than %.0f bytes", option->max);
}

static bool set_mirror(const cli_option *option, const char *text, error *err)
{
    g_autofree char *host = address_host(text);
    return host ? set_download_text(option, text, err)
                : error_set(err, "\"%s\" is not an http or https address", text);
}

/* Sources in the world's folder then move with it, and those typed as lying beside it with their parent. */
static void settle_paths(settings *config, const char *absolute_folder)
{
    g_autofree char *parent = g_path_get_dirname(absolute_folder);
    g_autofree char *inside = g_strconcat(absolute_folder, "/", NULL);
    g_autofree char *beside = g_strconcat(parent, "/", NULL);
    bool is_link = g_file_test(absolute_folder, G_FILE_TEST_IS_SYMLINK);
    for (size_t i = 0; i < config->source_count; i++) {
        g_autofree char *typed = config->sources[i].path;
        g_autofree char *path = g_canonicalize_filename(typed, NULL);
        if (g_str_has_prefix(path, inside))
            config->sources[i].path = g_strdup(path + strlen(inside));
        else if (g_str_has_prefix(path, beside) && !g_path_is_absolute(typed) && !is_link)
            config->sources[i].path = g_strconcat("../", path + strlen(beside), NULL);
        else
            config->sources[i].path = g_steal_pointer(&path);
    }
}

typedef struct {
    const char *at;
    bool is_demo, as_json;
    first_ground *ground;
} beginning;

static void print_json(const world_settings *made, const char *report)
{
    json_object *result = json_object_new_object(), *origin = json_add_object(result, "origin");
    json_add_number(origin, "lat", made->origin_lat, 7);
    json_add_number(origin, "lon", made->origin_lon, 7);
    json_add_int(result, "sea_level_y", made->sea_level_y);
    json_add_int(result, "min_y", made->min_y);
    json_add_int(result, "max_y", made->min_y + made->height - 1);
    json_add_text(result, "report", report);
    cli_print_json(result);
}

static int found(const char *folder, settings *config, setup_options setup, beginning from)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_free(config->world.name);
    config->world.name = g_utf8_make_valid(name, -1);
    settle_paths(config, absolute);

    g_autoptr(GString) report = g_string_new(NULL);
    error err;
    if (!world_found(absolute, config, setup, from.is_demo, report, &err))
        return cli_fail(&err);
    if (from.as_json) {
        print_json(&config->world, report->str);
        return EXIT_DONE;
    }
    g_autofree char *quoted = g_regex_match_simple("^[\\w./-]+$", folder, G_REGEX_RAW, 0)
                                  ? g_strdup(folder)
                                  : g_shell_quote(folder);
    printf("%sMade %s. To play in it: terrablock serve %s\n", from.is_demo ? "" : report->str,
           from.is_demo ? "the demo town" : "the world", quoted);
    return EXIT_DONE;
}

/* Returns EXIT_DONE once the origin is set, if one is given, and it is decided whether the world downloads.
 */
static int settle_origin(const cli_syntax *syntax, settings *config, beginning from)
{
    const char *at = from.at;
    bool is_demo = from.is_demo;
    download_settings *download = &config->download;
    if (is_demo && (config->source_count > 0 || download->enabled))
        return cli_usage_error(syntax, "--demo brings its own sources");
    if (!is_demo && config->source_count == 0 && !at)
        return cli_usage_error(
            syntax, "say where with --at PLACE, or give a source such as --elevation FILE, or --demo");
    download->enabled = download->enabled || (!is_demo && config->source_count == 0);
    if (download->enabled && config->world.border == 0)
        config->world.border = DOWNLOAD_BORDER_M;
    lat_lon origin = DEMO_ORIGIN;
    error err;
    if (at && !lat_lon_parse(at, &origin, &err)) {
        bool is_name = g_utf8_validate(at, -1, NULL) && place_is_name(at);
        if (!is_name || !download->enabled)
            return cli_usage_error(syntax, "--at: %s%s", err.message,
                                   is_name && !is_demo ? "; a name is looked up only with --download" : "");
        if (!init_find_place(download, at, from.as_json ? stderr : stdout, &origin, &err))
            return cli_fail(&err);
    }
    config->world.origin_lat = origin.lat;
    config->world.origin_lon = origin.lon;
    return EXIT_DONE;
}

static int start(const cli_syntax *syntax, const char *folder, settings *config, setup_options setup,
                 beginning from)
{
    error err;
    if (!init_ground_plan(from.ground, config, folder, from.at != NULL, &err))
        return cli_usage_error(syntax, "%s", err.message);
    int status = settle_origin(syntax, config, from);
    if (status != EXIT_DONE)
        return status;
    bool makes_ground = first_ground_is_wanted(from.ground);
    if (makes_ground && !init_ground_write(from.ground, config, folder, &err))
        return cli_fail(&err);
    status = found(folder, config, setup, from);
    if (makes_ground && status != EXIT_DONE)
        init_ground_remove(folder);
    return status;
}

#define SOURCE_OPTION(name, role, help)                                 \
    {                                                                   \
        name, "FILE", help, add_source, .target = config, .tag = (role) \
    }
#define DETAIL_OPTION(name, value, field, help)                                                      \
    {                                                                                                \
        name, value, help, set_source_text, .target = config, .tag = offsetof(source_setting, field) \
    }

int cli_init(int argc, char **argv)
{
    g_autoptr(settings) config = settings_new();
    setup_options setup = {.headroom_m = USUAL_HEADROOM_M};
    const char *at = NULL;
    bool is_demo = false, as_json = false;
    first_ground ground = FIRST_GROUND_UNSET;
    world_settings *world = &config->world;
    const cli_option options[] = {
        {"demo", NULL, "an invented island town, which needs no data", cli_flag, .target = &is_demo},
        {"at", "PLACE", "the origin, by name or as LAT,LON (the centre of the sources)", cli_text,
         .target = &at},
        {"download", NULL, "fill the gaps between the sources with open data", cli_flag,
         .target = &config->download.enabled},
        {"mirror", "URL", "one server that stands in for all services", set_mirror,
         .target = &config->download.mirror, .max = 1024},
        {"contact", "ADDRESS", "your web or mail address, for the services' operators", set_download_text,
         .target = &config->download.contact, .max = 256},
        {"scale", "N", "blocks per metre (1)", cli_number, .target = &world->scale, .min = 0.001, .max = 16},
        {"rotate", "DEGREES", "the bearing that points up the map (0)", cli_number, .target = &world->rotate,
         .min = -360, .max = 360},
        {"border", "METRES", "from the origin to the world's edge (the sources' extent, or 25 km)",
         cli_metres, .target = &world->border, .min = 1, .max = 1e6},
        {"headroom", "METRES", "room above the highest ground (640, or more for mapped towers)", cli_metres,
         .target = &setup.headroom_m, .given = &setup.has_headroom, .max = 10000},
        CLI_JSON_OPTION(&as_json),
        FIRST_GROUND_OPTIONS(&ground),
        SOURCE_OPTION("elevation", ROLE_ELEVATION, "heights of the ground"),
        SOURCE_OPTION("landcover", ROLE_LANDCOVER, "classes of land cover"),
        SOURCE_OPTION("imagery", ROLE_IMAGERY, "colour, with or without infrared"),
        SOURCE_OPTION("bathymetry", ROLE_BATHYMETRY, "depths of water"),
        SOURCE_OPTION("canopy", ROLE_CANOPY, "heights of trees"),
        SOURCE_OPTION("surface", ROLE_SURFACE, "heights with roofs and trees, beside those of the ground"),
        SOURCE_OPTION("lidar", ROLE_LIDAR, "LAS or LAZ points: ground, buildings, trees, water and colour"),
        SOURCE_OPTION("osm", ROLE_OSM, "OpenStreetMap: streets, buildings, water and land use"),
        SOURCE_OPTION("vector", ROLE_VECTOR, "a city's own footprints, streets, trees, water or land use"),
        DETAIL_OPTION("crs", "CRS", crs, "the source's coordinate system, such as EPSG:32618"),
        DETAIL_OPTION("z-unit", "UNIT", z_unit, "the unit of its heights: m, cm, ft or us-ft"),
        {"z-offset", "METRES", "to add to its heights", set_source_metres, .target = config,
         .tag = offsetof(source_setting, z_offset)},
        DETAIL_OPTION("bands", "LIST", bands, "its bands in order, such as bgrn, or the number of one"),
        DETAIL_OPTION("legend", "LEGEND", legend,
                      "nlcd, worldcover, corine, corine-index, 1=water,2=grass or a CSV file"),
        DETAIL_OPTION("encoding", "NAME", encoding, "terrarium or mapbox, for heights packed into colours"),
        DETAIL_OPTION("nodata", "VALUE", nodata, "a stored value that stands for no data"),
        {"depths", "KIND", "its depths are negative, positive, or elevations of the bed", set_source_depths,
         .target = config, .tag = offsetof(source_setting, depths)},
        DETAIL_OPTION("clip", "BOX", clip, "the part of an OpenStreetMap or vector file to use"),
        DETAIL_OPTION("layer", "NAME", layer, "the layer of a vector file to use (all)"),
        DETAIL_OPTION("tags", "TAGS", tags,
                      "what its features are, as \"building=yes, height={COLUMN}\" (guessed)"),
        DETAIL_OPTION("where", "CONDITION", where, "which of them to use, as \"status = 'built'\""),
        {"priority", "N", "where sources overlap, a higher one wins over a finer one (0)",
         set_source_priority, .target = config, .tag = offsetof(source_setting, priority)},
        DETAIL_OPTION("credit", "TEXT", credit, "its owner, shown to players as they join"),
        {0},
    };
    const cli_syntax syntax = {
        "init",
        "DIR --at PLACE [OPTION]...\nDIR --demo\nDIR --flat|--hills|--heightmap FILE [OPTION]...\nDIR "
        "--elevation FILE [OPTION]...\nDIR --osm FILE "
        "[OPTION]...",
        "Makes a new world. With no source, it downloads open data as needed. A source is a file, a folder\n"
        "or a zip archive of rasters, and each role takes any number. The options from --crs on describe\n"
        "the source just before them.",
        1,
        INT_MAX,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (args.count > 1)
        return cli_usage_error(&syntax,
                               "unexpected argument \"%s\"; name a place as in --at \"New York\", and for "
                               "several files, name their folder or repeat the option",
                               args.operands[1]);
    setup.has_origin = at || is_demo || first_ground_is_wanted(&ground);
    return start(&syntax, args.operands[0], config, setup, (beginning){at, is_demo, as_json, &ground});
}
