#include <stdio.h>

#include "config/lat_lon.h"
#include "config/values.h"
#include "core/log.h"
#include "server/cli/arguments.h"
#include "server/cli/job_run.h"
#include "server/cli/models_job.h"
#include "server/cli/output.h"

#define FARTHEST_M 2e6

static const char *const verbs[] = {"list", "move",   "turn",  "raise", "hide",
                                    "show", "remove", "reset", "drop",  NULL};

/* The target of these is the request. A tag of -1 counts west or south. */
static bool add_metres(const cli_option *option, const char *text, error *err)
{
    double metres;
    if (!value_metres(text, -FARTHEST_M, FARTHEST_M, &metres, err))
        return false;
    const char *axis = option->tag > 0 ? option->name : g_str_equal(option->name, "west") ? "east" : "north";
    double before = json_object_get_double(json_object_object_get(option->target, axis));
    json_add_number(option->target, axis, before + option->tag * metres, 3);
    return true;
}

static bool add_place(const cli_option *option, const char *text, error *err)
{
    lat_lon place;
    if (!lat_lon_parse(text, &place, err))
        return false;
    json_object *out = json_add_object(option->target, option->name);
    json_add_number(out, "lat", place.lat, 8);
    json_add_number(out, "lon", place.lon, 8);
    return true;
}

static bool add_text(const cli_option *option, const char *text, error *err)
{
    if (!text) {
        json_add_int(option->target, option->name, 1);
        return true;
    }
    bool is_path = g_str_equal(option->name, "file") && strchr(text, '/');
    g_autofree char *whole = is_path ? g_canonicalize_filename(text, NULL) : g_strdup(text);
    json_object_object_add(option->target, option->name, json_object_new_string(whole));
    return *text || error_set(err, "it is empty");
}

static bool has_any(json_object *request, const char *const *keys)
{
    while (*keys && !json_object_object_get(request, *keys))
        keys++;
    return *keys;
}

/* Reads the operands after DIR. */
static bool take_operands(json_object *request, char **words, int count, int *verb, error *err)
{
    if (count > 0 && !value_choice(words[0], verbs, verb, err))
        return false;
    json_add_int(request, "verb", *verb);
    if (*verb == MODELS_TURN || *verb == MODELS_RAISE) {
        double amount;
        if (count < 2)
            return error_set(err, "%s needs a model and how far", verbs[*verb]);
        count--;
        if (!(*verb == MODELS_TURN ? value_number(words[count], -360, 360, &amount, err)
                                   : value_metres(words[count], -10000, 10000, &amount, err)))
            return error_prefix(err, "%s ends with how far", verbs[*verb]);
        json_add_number(request, *verb == MODELS_TURN ? "turn" : "up", amount, 3);
    }
    json_object *which = json_add_array(request, "which");
    for (int i = 1; i < count; i++)
        json_object_array_add(which, json_object_new_string(words[i]));
    if (has_any(request, (const char *const[]){"east", "north", "to", NULL}) != (*verb == MODELS_MOVE))
        return error_set(err, "move, and only move, takes --east, --west, --north, --south or --to");
    return *verb == MODELS_LIST || count > 1 ||
           has_any(request, (const char *const[]){"name", "file", "at", "tuned", "all", NULL}) ||
           error_set(err, "say which model to %s%s: its number, id or name, or --at, --name or --file",
                     verbs[*verb], *verb == MODELS_TURN || *verb == MODELS_RAISE ? " and then how far" : "");
}

static const char *text_of(json_object *model, const char *key)
{
    const char *text = json_object_get_string(json_object_object_get(model, key));
    return text ? text : "";
}

static void print_words(json_object *result, int verb, int skipped)
{
    static const char *const done[] = {NULL,     "Moved",   "Turned", "Raised", "Hid",
                                       "Showed", "Removed", "Reset",  "Dropped"};
    json_object *models = json_object_object_get(result, "models");
    size_t shown = json_object_array_length(models);
    for (size_t i = 0; i < shown; i++) {
        json_object *model = json_object_array_get_idx(models, i);
        g_autofree char *file = g_path_get_basename(text_of(model, "file"));
        g_autofree char *line = g_strdup_printf(
            "%7s  %s,%s  %s x %s m  %s (%s)%s%s", text_of(model, "number"), text_of(model, "lat"),
            text_of(model, "lon"), text_of(model, "width_m"), text_of(model, "depth_m"),
            text_of(model, "name"), file, *text_of(model, "tuning") ? ": " : "", text_of(model, "tuning"));
        g_autofree char *printable = text_printable(line);
        puts(printable);
    }
    size_t count = (size_t)json_object_get_uint64(json_object_object_get(result, "count"));
    printf("%s%s%zu %s", verb ? done[verb] : "", verb ? " " : "", count, count == 1 ? "model" : "models");
    if (verb == MODELS_LIST && (size_t)skipped + shown < count)
        printf("; for more, add --skip %zu, or choose with --at, --name or --file", (size_t)skipped + shown);
    puts(".");
}

int cli_models(int argc, char **argv)
{
    g_autoptr(json_object) request = json_object_new_object();
    int limit = 50, skip = 0, verb = MODELS_LIST;
    double radius = 0;
    bool wants_json = false;
    const cli_option options[] = {
        {"at", "LAT,LON", "choose the models at this place", add_place, .target = request},
        {"radius", "METRES", "and those this far around it", cli_metres, .target = &radius, .max = 1e6},
        {"name", "TEXT", "choose those with this in their name or id", add_text, .target = request},
        {"file", "FILE", "choose those of this file or folder", add_text, .target = request},
        {"tuned", NULL, "choose those that were tuned, the removed ones too", add_text, .target = request},
        {"all", NULL, "change all that are chosen, if there are several", add_text, .target = request},
        {"east", "METRES", "for move", add_metres, .target = request, .tag = 1},
        {"west", "METRES", "for move", add_metres, .target = request, .tag = -1},
        {"north", "METRES", "for move", add_metres, .target = request, .tag = 1},
        {"south", "METRES", "for move", add_metres, .target = request, .tag = -1},
        {"to", "LAT,LON", "for move: where its middle goes", add_place, .target = request},
        {"limit", "N", "how many to print (50)", cli_int, .target = &limit, .max = 100000},
        {"skip", "N", "how many to pass over first", cli_int, .target = &skip, .max = INT_MAX},
        CLI_JSON_OPTION(&wants_json),
        {0},
    };
    const cli_syntax syntax = {
        "models",
        "DIR [list] [OPTION]...\nDIR move MODEL... (--east METRES --north METRES | --to LAT,LON)\n"
        "DIR turn MODEL... DEGREES\nDIR raise MODEL... METRES\nDIR hide|show|remove|reset|drop MODEL...",
        "Lists and tunes imported models, also while the server runs. A MODEL is its number in the list, or "
        "its\n"
        "id or name; options can choose instead. Tunings outlast a new import, and reset undoes them, a "
        "removal\n"
        "too. drop deletes a model from the store, until its file is imported again.",
        1,
        INT_MAX,
        options};
    cli_arguments args;
    error err;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (!take_operands(request, args.operands + 1, args.count - 1, &verb, &err))
        return cli_usage_error(&syntax, "%s", err.message);
    if (radius > 0 && !json_object_object_get(request, "at"))
        return cli_usage_error(&syntax, "--radius needs --at");
    json_add_number(request, "radius", radius, 3);
    json_add_int(request, "limit", limit);
    json_add_int(request, "skip", skip);
    g_autoptr(json_object) result =
        job_run(args.operands[0], &models_job, request,
                (job_options){.label = "Tuning", .unit = "models", .only_reads = verb == MODELS_LIST}, &err);
    if (!result)
        return cli_fail(&err);
    if (wants_json)
        cli_print_json(g_steal_pointer(&result));
    else
        print_words(result, verb, skip);
    return EXIT_DONE;
}
