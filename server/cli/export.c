#include "server/world/export.h"

#include <stdio.h>

#include "server/cli/area_request.h"
#include "server/cli/job_run.h"
#include "server/cli/output.h"

static json_object *run_export(world *place, json_object *request, job_link *link, error *err)
{
    export_options options = {json_object_get_string(json_object_object_get(request, "output")),
                              json_object_get_boolean(json_object_object_get(request, "vanilla_height"))};
    chunk_area *area = area_of_request(place, request, err);
    export_report report;
    if (!area || !world_export(place, area, options, link, &report, err))
        return NULL;
    if (report.is_squeezed)
        job_warn(link, "the area is more than 384 blocks high and was squeezed; export a smaller one, or "
                       "leave out --vanilla-height, to keep its shape");
    json_object *result = json_object_new_object();
    json_add_int(result, "chunks", (int64_t)report.chunks);
    json_add_int(result, "regions", (int64_t)report.regions);
    json_add_int(result, "y_shift", report.y_shift);
    json_object_object_add(result, "squeezed", json_object_new_boolean(report.is_squeezed));
    return result;
}

static void print_summary(json_object *result, const char *output)
{
    printf("Exported %s chunks to %s.\n", json_object_get_string(json_object_object_get(result, "chunks")),
           output);
    int shift = json_object_get_int(json_object_object_get(result, "y_shift"));
    if (shift != 0)
        printf("The ground lies %d blocks %s than on the server.\n", ABS(shift),
               shift > 0 ? "higher" : "lower");
}

int cli_export(int argc, char **argv)
{
    static const job_kind export_job = {"export", run_export};
    cli_area area = {0};
    const char *file = NULL, *output = NULL;
    job_options job = {.label = "Exporting", .unit = "chunks", .only_reads = true};
    bool fits_height = false, as_json = false;
    const cli_option options[] = {
        CLI_AREA_OPTIONS(&area),
        CLI_AREA_FILE_OPTION(&file),
        {"output", "OUT", "a new folder, or a new archive if it ends in .zip", cli_text, .target = &output,
         .letter = 'o'},
        {"vanilla-height", NULL, "fit it between y = -64 and 319, so that it needs no data pack", cli_flag,
         .target = &fits_height},
        CLI_THREADS_OPTION(&job.threads),
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {
        "export",
        "DIR (--bbox BOX | --radius METRES | --area FILE) -o OUT[.zip] [OPTION]...",
        "Writes an area, with its edits, as a separate save for single player or another server.",
        1,
        1,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (!output || !*output)
        return cli_usage_error(&syntax, "name the save to write with -o");
    error err;
    json_object *request = area_request_new(&area, file, &err);
    if (!request)
        return cli_usage_error(&syntax, "%s", err.message);
    json_object_object_add(request, "output", json_object_new_string(output));
    json_object_object_add(request, "vanilla_height", json_object_new_boolean(fits_height));

    json_object *result = job_run(args.operands[0], &export_job, request, job, &err);
    json_object_put(request);
    if (!result)
        return cli_fail(&err);
    if (as_json)
        cli_print_json(json_object_get(result));
    else
        print_summary(result, output);
    json_object_put(result);
    return EXIT_DONE;
}
