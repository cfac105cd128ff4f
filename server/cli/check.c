#include "server/world/check.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/log.h"
#include "server/cli/arguments.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"
#include "server/players/access_file.h"

static void print_json(const check_report *report)
{
    json_object *result = json_object_new_object();
    json_add_bool(result, "ok", report->problems->len == 0);
    json_add_int(result, "regions", (int64_t)report->regions);
    json_add_int(result, "chunks", (int64_t)report->chunks);
    json_add_int(result, "edited_chunks", (int64_t)report->edited_chunks);
    json_add_int(result, "models", (int64_t)report->models);
    json_object *list = json_add_array(result, "problems");
    for (guint i = 0; i < report->problems->len; i++)
        json_add_text(json_append_object(list), "message", report->problems->pdata[i]);
    cli_print_json(result);
}

static void show_progress(void *bar, uint64_t done, uint64_t total)
{
    progress_update(bar, done, total);
}

static void check_lists(const char *folder, GPtrArray *problems)
{
    GPtrArray *lists[LIST_COUNT] = {0};
    error cause;
    if (!access_files_load(folder, lists, &cause))
        g_ptr_array_add(problems, g_strdup(cause.message));
    access_lists_free(lists);
}

int cli_check(int argc, char **argv)
{
    bool as_json = false;
    int threads = 0;
    const cli_option options[] = {CLI_THREADS_OPTION(&threads), CLI_JSON_OPTION(&as_json), {0}};
    const cli_syntax syntax = {
        "check",
        "DIR [OPTION]...",
        "Verifies a world's settings, lists, sources, store, edits, models and saved chunks.\n"
        "It writes only to cache/.",
        1,
        1,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    progress *bar = progress_start("Checking", "regions");
    check_report report = world_check(args.operands[0], threads, show_progress, bar);
    progress_end(bar);
    g_autoptr(GPtrArray) problems = report.problems;
    check_lists(args.operands[0], problems);
    for (guint i = 0; i < problems->len; i++)
        log_error("%s", (const char *)problems->pdata[i]);
    if (as_json)
        print_json(&report);
    else if (problems->len == 0)
        printf("The world is sound. Regions: %" PRIu64 ", saved chunks: %" PRIu64 ", edited chunks: %" PRIu64
               ", models: %" PRIu64 ".\n",
               report.regions, report.chunks, report.edited_chunks, report.models);
    return problems->len == 0 ? EXIT_DONE : EXIT_FAILED;
}
