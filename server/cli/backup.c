#include "server/world/backup.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/cli/arguments.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"

static void show_progress(void *bar, uint64_t done, uint64_t total)
{
    progress_update(bar, done, total);
}

int cli_backup(int argc, char **argv)
{
    const char *output = NULL;
    bool skips_regions = false, with_downloads = false, as_json = false;
    const cli_option options[] = {
        {"output", "OUT", "a new folder", cli_text, .target = &output, .letter = 'o'},
        {"no-regions", NULL, "leave out world/, which can be made again", cli_flag, .target = &skips_regions},
        {"with-downloads", NULL, "also copy the open data in cache/downloads", cli_flag,
         .target = &with_downloads},
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {"backup",
                               "DIR [-o] OUT [OPTION]...",
                               "Copies a world as it is at one moment, also while a server runs it.\n"
                               "The copy is a world's folder: serve it, or move it into the other's place.",
                               1,
                               2,
                               options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if ((output != NULL) == (args.count == 2))
        return cli_usage_error(&syntax, "name one folder to write the copy to");
    output = output ? output : args.operands[1];

    error err;
    backup_report copied;
    progress *bar = progress_start("Copying", "files");
    bool ok =
        world_backup(args.operands[0], output,
                     (backup_options){with_downloads, !skips_regions, show_progress, bar}, &copied, &err);
    progress_end(bar);
    if (!ok)
        return cli_fail(&err);
    if (as_json) {
        json_object *result = json_object_new_object();
        json_add_int(result, "files", (int64_t)copied.files);
        json_add_int(result, "bytes", (int64_t)copied.bytes);
        cli_print_json(result);
    } else {
        g_autofree char *size = g_format_size(copied.bytes);
        printf("Copied %" PRIu64 " files (%s) to %s.\n", copied.files, size, output);
    }
    return EXIT_DONE;
}
