#include <stdio.h>
#include <string.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "gen/download/geocoder.h"
#include "gen/osm/downloads/stock.h"
#include "gen/supply.h"
#include "server/cli/arguments.h"
#include "server/cli/output.h"
#include "server/world/world.h"

static const column_pos origin = {0, 0};

typedef struct {
    const char *role, *name;
    const char *state, *date, *failure; /* the last two may be NULL or empty */
    double resolution_m;                /* 0: not known */
    uint64_t bytes;                     /* likewise */
} finding;

static void add_finding(json_object *list, finding found)
{
    bool fails = found.failure && *found.failure;
    json_object *row = json_append_object(list);
    json_add_text(row, "role", found.role);
    json_add_text(row, "source", found.name);
    json_add_text(row, "state", fails ? "fails" : found.state);
    if (found.resolution_m > 0)
        json_add_number(row, "resolution_m", found.resolution_m, found.resolution_m < 10 ? 1 : 0);
    if (found.bytes > 0)
        json_add_int(row, "bytes", (int64_t)found.bytes);
    if (found.date && *found.date)
        json_add_text(row, "date", found.date);
    if (fails)
        json_add_text(row, "failure", found.failure);
}

static finding finding_of(const service_report *report, const source_reading *winner)
{
    static const char *const states[] = {"covers", "no data here", "elsewhere", "fails"};
    finding found = {source_role_name(report->role), report->title, states[report->verdict],
                     .failure = report->failure.message};
    if (report->verdict == SERVICE_HAS_VALUE) {
        found.state = strcmp(winner->path, report->name) == 0 ? "in use" : found.state;
        found.date = report->date;
        found.resolution_m = report->resolution_m;
    }
    return found;
}

static bool check_rasters(generator *gen, json_object *list, error *err)
{
    g_autoptr(GArray) reports = supply_check(gen, origin);
    source_reading winners[ROLE_COUNT] = {0};
    provisional_scope outer = provisional_begin(DEMAND_NONE);
    bool ok = generator_read_sources(gen, origin, winners, err);
    provisional_drop(outer);
    for (source_role role = 0; ok && role < ROLE_COUNT; role++) {
        const source_reading *winner = &winners[role];
        if (*winner->path && g_file_test(winner->path, G_FILE_TEST_EXISTS))
            add_finding(list, (finding){source_role_name(role), winner->path, "in use",
                                        .resolution_m = winner->pixel_m});
        for (guint i = 0; i < reports->len; i++) {
            const service_report *report = &g_array_index(reports, service_report, i);
            if (report->role == role)
                add_finding(list, finding_of(report, winner));
        }
    }
    return ok;
}

static void add_deliveries(json_object *list, GArray *deliveries, const char *state)
{
    for (guint i = 0; i < deliveries->len; i++) {
        const osm_delivery *map = &g_array_index(deliveries, osm_delivery, i);
        g_autofree char *day = g_strndup(map->date, strcspn(map->date, "T"));
        add_finding(list, (finding){source_role_name(ROLE_OSM), map->name, state, day, map->failure.message,
                                    .bytes = map->bytes});
    }
    g_array_unref(deliveries);
}

static bool check_all(world *place, json_object *list, error *err)
{
    generator *gen = world_generator(place);
    const download_settings *config = &world_config(place)->download;
    if (config->enabled && config->offline)
        return error_set(err, "no service can be checked while download.offline is set in terrablock.conf");
    if (!check_rasters(gen, list, err))
        return false;
    add_deliveries(list, osm_deliveries(generator_osm(gen), (column_box){origin, origin}), "in use");
    add_deliveries(list, osm_check_services(generator_osm(gen)), "answers");
    error failure;
    if (config->enabled && config->goto_geocoder) {
        bool works = geocoder_check(generator_downloads(gen), config, &failure);
        add_finding(list,
                    (finding){"places", "Photon", "answers", .failure = works ? NULL : failure.message});
    }
    return true;
}

static void print_row(json_object *row)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const char *failure = json_get_text(row, "failure"); /* it names its source */
    g_string_printf(line, "%-11s %-13s %s", json_get_text(row, "role"), json_get_text(row, "state"),
                    failure ? failure : json_get_text(row, "source"));
    if (json_get_text(row, "resolution_m"))
        g_string_append_printf(line, ", %s m", json_get_text(row, "resolution_m"));
    g_autofree char *size = g_format_size(json_object_get_uint64(json_object_object_get(row, "bytes")));
    if (json_get_text(row, "bytes"))
        g_string_append_printf(line, ", %s", size);
    if (json_get_text(row, "date"))
        g_string_append_printf(line, " (%s)", json_get_text(row, "date"));
    g_autofree char *printable = text_printable(line->str);
    puts(printable);
}

int cli_doctor(int argc, char **argv)
{
    bool as_json = false;
    const cli_option options[] = {CLI_JSON_OPTION(&as_json), {0}};
    const cli_syntax syntax = {"doctor",
                               "DIR [--json]",
                               "Asks every service anew, and says which source covers the world's origin.",
                               1,
                               1,
                               options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    error err, closing;
    world *place = world_open(args.operands[0], (world_options){.access = WORLD_READ}, &err);
    if (!place)
        return cli_fail(&err);
    g_autoptr(json_object) out = json_object_new_object();
    json_object *list = json_add_array(out, "sources");
    bool is_checked = check_all(place, list, &err);
    if (!world_close(place, &closing) || !is_checked)
        return cli_fail(is_checked ? &closing : &err);

    int failures = 0;
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        failures += json_get_text(json_object_array_get_idx(list, i), "failure") != NULL;
        if (!as_json)
            print_row(json_object_array_get_idx(list, i));
    }
    json_add_bool(out, "ok", failures == 0);
    if (as_json)
        cli_print_json(g_steal_pointer(&out));
    if (failures == 0)
        return EXIT_DONE;
    fflush(stdout);
    log_error("%d service%s; terrablock.conf can give another address, or turn one off", failures,
              failures == 1 ? " fails" : "s fail");
    return EXIT_FAILED;
}
