#include <math.h>
#include <stdio.h>

#include "config/values.h"
#include "core/json_fields.h"
#include "server/cli/area_request.h"
#include "server/cli/design_jobs.h"
#include "server/cli/job_run.h"
#include "server/cli/output.h"
#include "server/design/files/point_files.h"

typedef struct {
    const cli_syntax *syntax;
    const char *folder, *verb, *operand;
    point_reading_options points;
    cli_area area;
    const char *output;
    double resolution_m, size_m, height_m, turn_deg, strength, fade_m;
    bool is_natural, as_json;
} design_call;

static void set_if_given(json_object *object, const char *key, double value)
{
    if (!isnan(value))
        order_set_number(object, key, value);
}

/* Frees the request. `file` is named in an error. */
static int change(const design_call *call, json_object *request, const char *file)
{
    error err;
    g_autoptr(json_object) result = job_run(call->folder, &design_change_job, request,
                                            (job_options){.label = "Designing", .unit = "steps"}, &err);
    json_object_put(request);
    if (!result && file)
        error_prefix(&err, "%s", file);
    if (!result)
        return cli_fail(&err);
    if (call->as_json) {
        cli_print_json(g_steal_pointer(&result));
        return EXIT_DONE;
    }
    const char *how = g_str_equal(call->verb, "undo")   ? "Undone"
                      : g_str_equal(call->verb, "redo") ? "Redone"
                                                        : "Done";
    printf("%s: %s. That cut %.0f m³ and filled %.0f m³.\n", how, json_get_text(result, "summary"),
           json_get_number(result, "cut_m3"), json_get_number(result, "fill_m3"));
    return EXIT_DONE;
}

static int run_import(const design_call *call)
{
    error err;
    json_object *orders = points_read(call->operand, call->points, &err);
    if (!orders) {
        error_prefix(&err, "%s", call->operand);
        return cli_fail(&err);
    }
    int count = 0;
    g_autoptr(GString) designs = g_string_new(NULL);
    for (size_t i = 0; i < json_object_array_length(orders); i++) {
        json_object *order = json_object_array_get_idx(orders, i);
        count += g_str_equal(json_get_text(order, "do"), "add");
        if (g_str_equal(json_get_text(order, "do"), "on"))
            g_string_append_printf(designs, "%s%s", designs->len ? ", " : "", json_get_text(order, "design"));
    }
    g_autofree char *done =
        g_strdup_printf("import %d point%s into %s", count, count == 1 ? "" : "s", designs->str);
    json_object *request = json_object_new_object();
    json_object_object_add(request, "orders", orders);
    json_add_text(request, "summary", done);
    return change(call, request, call->operand);
}

static int run_stamp(const design_call *call)
{
    char name[DESIGN_NAME_SIZE];
    error err;
    if (!name_of_file(call->operand, name, &err))
        return cli_fail(&err);
    json_object *request = json_object_new_object();
    json_object *order = order_append(json_add_array(request, "orders"), "stamp");
    json_add_text(order, "heightmap", name);
    json_add_text(order, "design", call->points.design);
    order_set_number(order, call->area.has_centre ? "lat" : "x", call->area.centre.lat);
    order_set_number(order, call->area.has_centre ? "lon" : "z", call->area.centre.lon);
    set_if_given(order, "width_m", call->size_m);
    set_if_given(order, "turn_deg", call->turn_deg);
    set_if_given(order, "strength", call->strength);
    set_if_given(order, "fade_m", call->fade_m);
    if (strpbrk(call->operand, "./") || g_file_test(call->operand, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *path = g_canonicalize_filename(call->operand, NULL);
        json_object *file = json_add_object(request, "heightmap");
        json_object_object_add(file, "file", json_object_new_string(path));
        json_add_text(file, "name", name);
        set_if_given(file, "height_m", call->height_m);
    } else if (!isnan(call->height_m)) {
        json_object_put(request);
        return cli_usage_error(call->syntax,
                               "--height goes with a file; scale a stored heightmap with --strength");
    }
    return change(call, request, NULL);
}

static int run_order(const design_call *call)
{
    bool takes_id = g_str_equal(call->verb, "remove");
    int id = 0;
    error err;
    if (takes_id && !value_int(call->operand, 1, INT32_MAX, &id, &err))
        return cli_usage_error(call->syntax, "the id of a point or stamp: %s", err.message);
    json_object *request = json_object_new_object();
    json_object *order = order_append(json_add_array(request, "orders"), call->verb);
    if (takes_id)
        json_add_int(order, "id", id);
    else
        json_add_text(order, "design", call->operand);
    return change(call, request, NULL);
}

static int run_undo(const design_call *call)
{
    json_object *request = json_object_new_object();
    json_add_bool(request, "undo", g_str_equal(call->verb, "redo"));
    return change(call, request, NULL);
}

static json_object *fetch_designs(const design_call *call, const char *typed, bool with_volumes, error *err)
{
    char design[DESIGN_NAME_SIZE];
    if (typed && !design_name_of(typed, design, err))
        return NULL;
    g_autoptr(json_object) request = json_object_new_object();
    json_add_text(request, "design", typed ? design : NULL);
    json_add_bool(request, "with_volumes", with_volumes);
    return job_run(call->folder, &design_list_job, request,
                   (job_options){.label = "Reading", .unit = "designs", .only_reads = true}, err);
}

static void print_parts(json_object *parts, const char *design)
{
    for (size_t i = 0; i < json_object_array_length(parts); i++) {
        json_object *part = json_object_array_get_idx(parts, i),
                    *links = json_object_object_get(part, "links");
        if (!g_str_equal(json_get_text(part, "design"), design))
            continue;
        printf("%6s  %.6f,%.6f  ", json_get_text(part, "id"), json_get_number(part, "lat"),
               json_get_number(part, "lon"));
        if (!links)
            printf("stamp of %s, %g m wide, turn %g°, strength %g", json_get_text(part, "heightmap"),
                   json_get_number(part, "width_m"), json_get_number(part, "turn_deg"),
                   json_get_number(part, "strength"));
        else
            printf("%.1f m (%+.1f), radius %g m, slope %g°, %s", json_get_number(part, "elevation_m"),
                   json_get_number(part, "elevation_m") - json_get_number(part, "ground_m"),
                   json_get_number(part, "radius_m"), json_get_number(part, "slope_deg"),
                   json_get_text(part, "mode"));
        for (size_t n = 0; links && n < json_object_array_length(links); n++)
            printf("%s %s", n ? "" : ", linked to",
                   json_object_get_string(json_object_array_get_idx(links, n)));
        printf("%s%s\n", links && *json_get_text(part, "name") ? "  " : "",
               links ? json_get_text(part, "name") : "");
    }
}

static int run_list(const design_call *call)
{
    bool with_volumes = g_str_equal(call->verb, "volume");
    error err;
    g_autoptr(json_object) result =
        fetch_designs(call, call->operand ? call->operand : call->points.design, with_volumes, &err);
    if (!result)
        return cli_fail(&err);
    if (call->as_json) {
        cli_print_json(g_steal_pointer(&result));
        return EXIT_DONE;
    }
    json_object *designs = json_object_object_get(result, "designs");
    for (size_t i = 0; i < json_object_array_length(designs); i++) {
        json_object *design = json_object_array_get_idx(designs, i);
        printf("%s (%s)", json_get_text(design, "name"), json_get_number(design, "on") != 0 ? "on" : "off");
        if (with_volumes) {
            printf(": cut %.0f m³, fill %.0f m³\n", json_get_number(design, "cut_m3"),
                   json_get_number(design, "fill_m3"));
            continue;
        }
        putchar('\n');
        print_parts(json_object_object_get(result, "points"), json_get_text(design, "name"));
        print_parts(json_object_object_get(result, "stamps"), json_get_text(design, "name"));
    }
    if (json_object_array_length(designs) == 0)
        puts("This world has no designs.");
    else if (with_volumes && json_object_array_length(designs) > 1)
        printf("All that are on: cut %.0f m³, fill %.0f m³\n", json_get_number(result, "cut_m3"),
               json_get_number(result, "fill_m3"));
    return EXIT_DONE;
}

static int export_points(const design_call *call, const char *path)
{
    error err;
    g_autoptr(json_object) designs = fetch_designs(call, call->points.design, false, &err);
    json_object *points = json_object_object_get(designs, "points");
    if (!designs || !points_write(path, points, &err))
        return cli_fail(&err);
    size_t count = json_object_array_length(points);
    if (call->as_json)
        printf("{\"points\":%zu}\n", count);
    else
        printf("Wrote %zu point%s to %s\n", count, count == 1 ? "" : "s", path);
    return EXIT_DONE;
}

static int export_heightmap(const design_call *call, const char *path)
{
    error err;
    const cli_area *area = &call->area;
    g_autoptr(json_object) request = area->has_box || area->has_radius || area->has_centre
                                         ? area_request_new(area, NULL, &err)
                                         : json_object_new_object();
    if (!request)
        return cli_usage_error(call->syntax, "name the area with --bbox, or with --radius and perhaps --at");
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    json_object_object_add(request, "output", json_object_new_string(absolute));
    json_add_bool(request, "is_png", path_has_ending(path, ".png"));
    json_add_bool(request, "is_natural", call->is_natural);
    set_if_given(request, "resolution_m", call->resolution_m);
    g_autoptr(json_object) result =
        job_run(call->folder, &design_heightmap_job, request,
                (job_options){.label = "Exporting", .unit = "rows", .only_reads = true}, &err);
    if (!result)
        return cli_fail(&err);
    if (call->as_json)
        cli_print_json(g_steal_pointer(&result));
    else
        printf("Wrote %s: %s x %s pixels for %s x %s m; lowest %s m, highest %s m\n", path,
               json_get_text(result, "width"), json_get_text(result, "height"),
               json_get_text(result, "width_m"), json_get_text(result, "depth_m"),
               json_get_text(result, "lowest_m"), json_get_text(result, "highest_m"));
    return EXIT_DONE;
}

static int run_export(const design_call *call)
{
    const char *path = call->operand ? call->operand : call->output ? call->output : "";
    if (path_has_ending(path, ".csv") || path_has_ending(path, ".geojson") || path_has_ending(path, ".json"))
        return export_points(call, path);
    if (call->points.design)
        return cli_usage_error(call->syntax,
                               "a heightmap shows the designs that are on, so --design does not apply");
    if (path_has_ending(path, ".tif") || path_has_ending(path, ".tiff") || path_has_ending(path, ".png"))
        return export_heightmap(call, path);
    return cli_usage_error(call->syntax,
                           "name a .geojson or .csv file for the points, or a .tif or .png for the heights");
}

typedef enum { OPERAND_NONE, OPERAND_OPTIONAL, OPERAND_NEEDED } operand_use;

static const struct {
    const char *name;
    int (*run)(const design_call *call);
    operand_use operand;
} verbs[] = {
    {"import", run_import, OPERAND_NEEDED}, {"export", run_export, OPERAND_OPTIONAL},
    {"stamp", run_stamp, OPERAND_NEEDED},   {"list", run_list, OPERAND_OPTIONAL},
    {"volume", run_list, OPERAND_OPTIONAL}, {"on", run_order, OPERAND_NEEDED},
    {"off", run_order, OPERAND_NEEDED},     {"only", run_order, OPERAND_NEEDED},
    {"discard", run_order, OPERAND_NEEDED}, {"remove", run_order, OPERAND_NEEDED},
    {"undo", run_undo, OPERAND_NONE},       {"redo", run_undo, OPERAND_NONE},
};

static int run_verb(design_call *call, const char *typed)
{
    const char *names[G_N_ELEMENTS(verbs) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        names[i] = verbs[i].name;
    int chosen;
    error err;
    if (!value_choice(typed, names, &chosen, &err))
        return cli_usage_error(call->syntax, "%s", err.message);
    call->verb = names[chosen];
    if (verbs[chosen].operand == (call->operand ? OPERAND_NONE : OPERAND_NEEDED))
        return cli_usage_error(call->syntax, "%s takes %s argument", call->verb, call->operand ? "no" : "an");
    if (call->area.has_radius && !g_str_equal(call->verb, "export"))
        return cli_usage_error(call->syntax, "--radius is the area of an export; see --plateau and --size");
    return verbs[chosen].run(call);
}

int cli_design(int argc, char **argv)
{
    design_call call = {.points = {.radius_m = NAN, .slope_deg = NAN}};
    call.resolution_m = call.size_m = call.height_m = call.turn_deg = call.strength = call.fade_m = NAN;
    const cli_option options[] = {
        {"design", "NAME", "the design to import or stamp into, or to export", cli_text,
         .target = &call.points.design},
        {"add", NULL, "import: keep the points that the design has", cli_flag,
         .target = &call.points.keeps_points},
        {"crs", "CRS", "import: the file's coordinate system", cli_text, .target = &call.points.crs},
        {"plateau", "METRES", "import: the radius of points that have none", cli_metres,
         .target = &call.points.radius_m, .max = DESIGN_MOST_RADIUS_M},
        {"slope", "DEGREES", "import: the slope of points that have none", cli_number,
         .target = &call.points.slope_deg, .min = 1, .max = 89},
        {"output", "FILE", "export: the file to write", cli_text, .target = &call.output, .letter = 'o'},
        CLI_AREA_OPTIONS(&call.area),
        {"resolution", "METRES", "export: the size of a pixel (a block)", cli_metres,
         .target = &call.resolution_m, .min = 0.01, .max = 1e4},
        {"natural", NULL, "export: the heights without any design", cli_flag, .target = &call.is_natural},
        {"size", "METRES", "stamp: its width (the file's own, or a metre a pixel)", cli_metres,
         .target = &call.size_m, .min = 1, .max = 1e5},
        {"height", "METRES", "stamp: from black to white (the file's own, or 100)", cli_metres,
         .target = &call.height_m, .max = 1e4},
        {"turn", "DEGREES", "stamp: clockwise", cli_number, .target = &call.turn_deg, .min = -360,
         .max = 360},
        {"strength", "N", "stamp: the factor of its heights; below 0 it digs (1)", cli_number,
         .target = &call.strength, .min = -100, .max = 100},
        {"fade", "METRES", "stamp: over which its edge fades out (a twentieth of its width)", cli_metres,
         .target = &call.fade_m, .max = 1e5},
        CLI_JSON_OPTION(&call.as_json),
        {0},
    };
    const cli_syntax syntax = {
        "design",
        "DIR import FILE [OPTION]...\n"
        "DIR export FILE.geojson|FILE.csv [--design NAME]\n"
        "DIR export FILE.tif|FILE.png [--bbox BOX | --radius METRES] [OPTION]...\n"
        "DIR stamp HEIGHTMAP [--at LAT,LON] [OPTION]...\n"
        "DIR list|volume [NAME]\n"
        "DIR on|off|only|discard NAME\n"
        "DIR remove ID\n"
        "DIR undo|redo",
        "Reshapes the ground with control points and heightmaps. Points have a position,\n"
        "elevation_m, radius_m and slope_deg. This also works while the server runs.",
        2,
        3,
        options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    call.syntax = &syntax;
    call.folder = args.operands[0];
    call.operand = args.count > 2 ? args.operands[2] : NULL;
    return run_verb(&call, args.operands[1]);
}
