#include <limits.h>

#include "config/values.h"
#include "core/log.h"
#include "core/text.h"
#include "server/cli/arguments.h"
#include "server/cli/import_job.h"
#include "server/cli/import_report.h"
#include "server/cli/import_sources.h"
#include "server/cli/job_run.h"
#include "server/cli/output.h"

/* A unit's name, or a length. */
static bool read_unit(const cli_option *option, const char *text, error *err)
{
    static const struct {
        const char *names;
        double metres;
    } units[] = {
        {"mm|millimet(re|er)s?", 0.001}, {"cm|centimet(re|er)s?", 0.01}, {"dm|decimet(re|er)s?", 0.1},
        {"m|met(re|er)s?", 1},           {"km|kilomet(re|er)s?", 1000},  {"in|inch(es)?", 0.0254},
        {"ft|foot|feet", 0.3048},        {"us-ft", 1200.0 / 3937},       {"yd|yards?", 0.9144},
    };
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *pattern = g_strdup_printf("^\\s*(1\\s*)?(%s)\\s*$", units[i].names);
        if (g_regex_match_simple(pattern, valid, G_REGEX_CASELESS, 0)) {
            *(double *)option->target = units[i].metres;
            return true;
        }
    }
    return value_metres(text, option->min, option->max, option->target, err) ||
           error_set(err, "expected mm, cm, dm, m, km, in, ft, us-ft, yd or metres from %g to %g, not \"%s\"",
                     option->min, option->max, text);
}

static int import_models(const cli_arguments *args, const model_options *wanted, int threads, bool json)
{
    error err;
    json_object *request = import_request(args->operands + 1, args->count - 1, wanted);
    json_object *result =
        job_run(args->operands[0], &import_job, request,
                (job_options){.threads = threads, .label = "Importing", .unit = "models"}, &err);
    json_object_put(request);
    if (!result)
        return cli_fail(&err);
    if (json) {
        cli_print_json(result);
    } else {
        import_report_print(result);
        json_object_put(result);
    }
    return EXIT_DONE;
}

int cli_import(int argc, char **argv)
{
    model_options wanted = {0};
    int up = -1, axes = -1, threads = 0;
    source_options source = {0};
    bool json = false;
    const cli_option options[] = {
        {"at", "LAT,LON", "where the model's origin goes; for files that state no place", cli_place,
         .target = &wanted.position, .given = &wanted.has_position},
        {"crs", "CRS", "the coordinate system, such as EPSG:28992, if the file names none or a wrong one",
         cli_text, .target = &wanted.crs},
        {"axes", "east-first|north-first", "the order of the file's coordinates, if it is read wrongly",
         cli_choice, .target = &axes, .choices = (const char *const[]){"east-first", "north-first", NULL}},
        {"turn", "DEGREES", "turn the model clockwise, seen from above", cli_number,
         .target = &wanted.heading, .min = -360, .max = 360},
        {"heading", "DEGREES", "another name for --turn", cli_number, .target = &wanted.heading, .min = -360,
         .max = 360},
        {"unit", "UNIT", "the model's unit: a name such as ft, in or cm, or its length in metres", read_unit,
         .target = &wanted.unit_m, .min = 1e-9, .max = 1e6},
        {"z-unit", "UNIT", "the unit of a point cloud's heights", read_unit, .target = &source.unit_m,
         .min = 1e-9, .max = 1e6},
        {"up", "x|y|z", "the model's axis that points up", cli_choice, .target = &up,
         .choices = (const char *const[]){"x", "y", "z", NULL}},
        {"layer", "NAME", "the layer of a vector file to use (all)", cli_text, .target = &source.layer},
        {"tags", "TAGS", "what its features are, as \"building=yes, height={COLUMN}\" (guessed)", cli_text,
         .target = &source.tags},
        {"where", "CONDITION", "which of them to use, as \"status = 'built'\"", cli_text,
         .target = &source.where},
        CLI_THREADS_OPTION(&threads),
        CLI_JSON_OPTION(&json),
        {0},
    };
    const cli_syntax syntax = {
        "import",
        "DIR FILE... [OPTION]...",
        "Turns 3D models (CityGML, CityJSON, KMZ, KML, Collada, OBJ, glTF; loose, zipped or in folders)\n"
        "into blocks and puts them into the world. An import that was stopped goes on when it is repeated.\n"
        "Importing a file again replaces it. This also works while the server runs.\n"
        "LAS and LAZ point clouds, and vector files such as Shapefiles, are added to the sources instead.",
        2,
        INT_MAX,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    bool is_source = false;
    for (int i = 1; i < args.count; i++) {
        error err;
        if (text_matches("\\.(tiff?|asc|hgt|img|jp2|osm|pbf)$", args.operands[i])) {
            error_set(&err,
                      "%s is a raster or a map, which import does not take: give it to init, or add a source "
                      "block with its role and path to terrablock.conf",
                      args.operands[i]);
            return cli_fail(&err);
        }
        is_source = is_source || import_role_of(args.operands[i]) != ROLE_UNSET;
    }
    if (is_source) {
        source.crs = wanted.crs;
        source.unit_m = source.unit_m > 0 ? source.unit_m : wanted.unit_m;
        source.is_placed = wanted.has_position || wanted.heading != 0 || up >= 0 || axes >= 0;
        source.as_json = json;
        return import_sources(args.operands[0], args.operands + 1, args.count - 1, source);
    }
    if (source.layer || source.tags || source.where)
        return cli_usage_error(&syntax,
                               "--layer, --tags and --where are for vector files, and not for models");
    if (source.unit_m > 0)
        return cli_usage_error(&syntax, "--z-unit is for point clouds; a model takes --unit");
    wanted.up = (up_axis)(UP_X + up);
    wanted.axes = (axis_order)(AXES_EAST_FIRST + axes);
    return import_models(&args, &wanted, threads, json);
}
