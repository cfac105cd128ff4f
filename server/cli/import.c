#include <limits.h>

#include "config/values.h"
#include "core/log.h"
#include "server/cli/arguments.h"
#include "server/cli/import_job.h"
#include "server/cli/import_lidar.h"
#include "server/cli/import_report.h"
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

int cli_import(int argc, char **argv)
{
    model_options wanted = {0};
    int up = -1, axes = -1, threads = 0;
    const char *crs = NULL;
    bool json = false;
    const cli_option options[] = {
        {"at", "LAT,LON", "where the model's origin goes; for files that state no place", cli_place,
         .target = &wanted.position, .given = &wanted.has_position},
        {"crs", "CRS", "the coordinate system, such as EPSG:28992, if the file names none or a wrong one",
         cli_text, .target = &crs},
        {"axes", "east-first|north-first", "the order of the file's coordinates, if it is read wrongly",
         cli_choice, .target = &axes, .choices = (const char *const[]){"east-first", "north-first", NULL}},
        {"heading", "DEGREES", "turn the model clockwise, seen from above", cli_number,
         .target = &wanted.heading, .min = -360, .max = 360},
        {"unit", "UNIT", "the model's unit: a name such as ft, in or cm, or its length in metres", read_unit,
         .target = &wanted.unit_m, .min = 1e-9, .max = 1e6},
        {"up", "x|y|z", "the model's axis that points up", cli_choice, .target = &up,
         .choices = (const char *const[]){"x", "y", "z", NULL}},
        {"threads", "N", "how many to work with; a running server uses its own", cli_int, .target = &threads,
         .min = 1, .max = MOST_THREADS},
        CLI_JSON_OPTION(&json),
        {0},
    };
    const cli_syntax syntax = {
        "import",
        "DIR FILE... [OPTION]...",
        "Turns 3D models (CityGML, CityJSON, KMZ, KML, Collada, OBJ, glTF; loose, zipped or in folders)\n"
        "into blocks and puts them into the world. An import that was stopped goes on when it is repeated.\n"
        "Importing a file again replaces it. This also works while the server runs.\n"
        "LAS and LAZ point clouds are added to the world's sources instead.",
        2,
        INT_MAX,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (import_has_lidar(args.operands + 1, args.count - 1))
        return import_lidar(
            args.operands[0], args.operands + 1, args.count - 1,
            (lidar_options){crs, wanted.unit_m,
                            wanted.has_position || wanted.heading != 0 || up >= 0 || axes >= 0, json});
    wanted.up = (up_axis)(UP_X + up);
    wanted.axes = (axis_order)(AXES_EAST_FIRST + axes);
    wanted.crs = crs;

    error err;
    json_object *request = import_request(args.operands + 1, args.count - 1, &wanted);
    json_object *result =
        job_run(args.operands[0], &import_job, request,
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
