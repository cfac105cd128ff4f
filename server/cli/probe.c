#include <math.h>
#include <stdio.h>

#include "core/log.h"
#include "server/cli/arguments.h"
#include "server/cli/output.h"
#include "server/commands/places.h"
#include "server/world/world.h"

typedef struct {
    lat_lon place;
    column_pos column;
    column_report report;
    int top_y;
    block_state top_block;
} finding;

static bool examine(world *place, finding *found, error *err)
{
    generator *gen = world_generator(place);
    if (!place_column(gen, found->place, &found->column, err) ||
        !generator_describe(gen, found->column, &found->report, err))
        return false;
    g_autoptr(chunk) blocks = world_chunk_unlit(place, chunk_of_column(found->column), err);
    if (!blocks)
        return false;
    int x = found->column.x - blocks->pos.x * CHUNK_SIZE;
    int z = found->column.z - blocks->pos.z * CHUNK_SIZE;
    found->top_y = chunk_top(blocks, x, z);
    found->top_block = chunk_get(blocks, x, found->top_y, z);
    return true;
}

static char *value_text(double value)
{
    return g_strdup_printf("%.7g", value);
}

static json_object *sources_as_json(const column_report *report)
{
    json_object *sources = json_object_new_object();
    for (source_role role = 0; role < ROLE_COUNT; role++) {
        const source_reading *reading = &report->sources[role];
        if (!*reading->path)
            continue;
        json_object *values = json_object_new_array();
        for (int i = 0; i < reading->count; i++) {
            g_autofree char *digits = value_text(reading->values[i]);
            double value = reading->values[i];
            json_object_array_add(values, isfinite(value) ? json_object_new_double_s(value, digits) : NULL);
        }
        json_object *source = json_object_new_object();
        json_add_text(source, "file", reading->path);
        json_object_object_add(source, "values", values);
        json_object_object_add(sources, source_role_name(role), source);
    }
    return sources;
}

static void add_mapped(json_object *out, const char *id_key, const char *name_key, const mapped_thing *thing)
{
    g_autofree char *id = osm_id_text(thing->id);
    json_add_text(out, id_key, id);
    json_add_text(out, name_key, *thing->name ? thing->name : NULL);
}

static void print_json(const finding *found)
{
    const column_report *report = &found->report;
    json_object *out = json_object_new_object();
    json_add_number(out, "lat", found->place.lat, 7);
    json_add_number(out, "lon", found->place.lon, 7);
    json_add_int(out, "x", found->column.x);
    json_add_int(out, "z", found->column.z);
    json_add_text(out, "kind", column_kind_name(report->kind));
    json_add_number(out, "elevation_m", report->elevation_m, 2);
    json_add_int(out, "ground_y", report->ground_y);
    json_add_int(out, "top_y", found->top_y);
    json_add_text(out, "top_block", block_name(found->top_block));
    json_add_int(out, "water_depth", report->water_depth);
    json_add_number(out, "water_depth_m", report->water_depth_m, 2);
    json_add_text(out, "landcover", report->landcover);
    json_add_text(out, "model", *report->model ? report->model : NULL);
    add_mapped(out, "osm", "name", &report->on_top);
    add_mapped(out, "tunnel_osm", "tunnel_name", &report->tunnel);
    json_object_object_add(out, "sources", sources_as_json(report));
    cli_print_json(out);
}

G_GNUC_PRINTF(2, 3) static void print_row(const char *label, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = text_printable(text);
    printf("%-13s %s\n", label, printable);
}

static void print_sources(const column_report *report)
{
    bool any = false;
    puts("\nWhat the sources hold here:");
    for (source_role role = 0; role < ROLE_COUNT; role++) {
        const source_reading *reading = &report->sources[role];
        g_autoptr(GString) values = g_string_new(NULL);
        for (int i = 0; i < reading->count; i++) {
            g_autofree char *digits = value_text(reading->values[i]);
            g_string_append_printf(values, "%s ", digits);
        }
        if (*reading->path)
            print_row(source_role_name(role), "%sin %s", values->str, reading->path);
        any = any || *reading->path;
    }
    if (!any)
        puts("nothing");
}

static void print_mapped(const char *label, const mapped_thing *thing)
{
    g_autofree char *id = osm_id_text(thing->id);
    if (id)
        print_row(label, "%s%s%s", id, *thing->name ? ", " : "", thing->name);
}

static void print_words(const finding *found)
{
    const column_report *report = &found->report;
    print_row("Place", "%.6f,%.6f is x %d, z %d", found->place.lat, found->place.lon, found->column.x,
              found->column.z);
    print_row("Kind", "%s", column_kind_name(report->kind));
    print_row("Elevation", "%.2f m", report->elevation_m);
    print_row("Ground", "y %d", report->ground_y);
    print_row("Top", "%s at y %d", block_name(found->top_block), found->top_y);
    if (report->water_depth > 0)
        print_row("Water depth", "%.1f m, %d in blocks", report->water_depth_m, report->water_depth);
    if (report->landcover)
        print_row("Land cover", "%s", report->landcover);
    if (*report->model)
        print_row("Model", "%s", report->model);
    print_mapped(report->on_top.id.type == OSM_LAYER ? "Own layer" : "OpenStreetMap", &report->on_top);
    print_mapped("Tunnel", &report->tunnel);
    print_sources(report);
}

int cli_probe(int argc, char **argv)
{
    bool json = false;
    const cli_option options[] = {CLI_JSON_OPTION(&json), {0}};
    const cli_syntax syntax = {"probe",
                               "DIR LAT,LON [--json]",
                               "Says what stands at a place, and which sources decided it.",
                               2,
                               INT_MAX,
                               options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;

    /* A position pasted from a web map has a space in it, and so comes as several arguments. */
    g_autoptr(GString) typed = g_string_new(args.operands[1]);
    for (int i = 2; i < args.count; i++)
        g_string_append_printf(typed, " %s", args.operands[i]);
    finding found = {0};
    error err;
    if (!lat_lon_parse(typed->str, &found.place, &err))
        return cli_usage_error(&syntax, "%s", err.message);

    world *place = world_open(args.operands[0], (world_options){.access = WORLD_READ}, &err);
    if (!place)
        return cli_fail(&err);
    int status = examine(place, &found, &err) ? EXIT_DONE : cli_fail(&err);
    if (status == EXIT_DONE)
        (json ? print_json : print_words)(&found);
    return world_close(place, &err) ? status : cli_fail(&err);
}
