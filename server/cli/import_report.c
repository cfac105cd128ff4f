#include "server/cli/import_report.h"

#include <stdio.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "server/cli/output.h"

enum { LINES_LISTED = 20 };

static void add_box(json_object *entry, const geo *frame, column_box box, int height)
{
    lat_lon centre = geo_to_lat_lon(frame, box_middle(box));
    json_add_number(entry, "lat", centre.lat, 6);
    json_add_number(entry, "lon", centre.lon, 6);
    json_add_int(entry, "x", floor_div(box.min.x + box.max.x, 2));
    json_add_int(entry, "z", floor_div(box.min.z + box.max.z, 2));
    json_add_number(entry, "width_m", geo_metres(frame, box_width(box)), 1);
    json_add_number(entry, "depth_m", geo_metres(frame, box_depth(box)), 1);
    json_add_number(entry, "height_m", geo_metres(frame, height), 1);
}

static json_object *describe(const geo *frame, const char *path, const model_summary *model)
{
    json_object *entry = json_object_new_object();
    json_add_text(entry, "name", model->name);
    json_add_text(entry, "file", path);
    json_add_text(entry, "kind", object_kind_names[model->kind]);
    add_box(entry, frame, model->box, model->height);
    json_add_int(entry, "voxels", (int64_t)model->voxels);
    return entry;
}

static json_object *describe_file(const geo *frame, const model_batch *batch)
{
    json_object *entry = json_object_new_object();
    json_add_text(entry, "file", batch->path);
    json_add_int(entry, "count", (int64_t)batch->count);
    add_box(entry, frame, batch->box, batch->tallest);
    return entry;
}

static void count_up(json_object *counts, const char *key, size_t more)
{
    json_add_int(counts, key, json_object_get_int64(json_object_object_get(counts, key)) + (int64_t)more);
}

static json_object *list_paths(const GPtrArray *paths)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(paths->pdata[i], -1);
        json_object_array_add(list, json_object_new_string(valid));
    }
    return list;
}

static void add_batch(json_object *result, const geo *frame, const model_batch *batch)
{
    count_up(result, "buildings", batch->by_kind[OBJECT_UNKNOWN] + batch->by_kind[OBJECT_BUILDING]);
    count_up(result, "imported", batch->count);
    count_up(result, "voxels", batch->voxels);
    count_up(result, "skipped", batch->notes.skipped);
    count_up(result, "resumed", batch->resumed);
    for (object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        if (batch->by_kind[kind] > 0)
            count_up(json_object_object_get(result, "kinds"), object_kind_names[kind], batch->by_kind[kind]);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, batch->notes.left_out);
    for (void *type, *count; g_hash_table_iter_next(&each, &type, &count);) {
        g_autofree char *valid = g_utf8_make_valid(type, -1);
        count_up(json_object_object_get(result, "left_out"), valid, GPOINTER_TO_SIZE(count));
    }
    for (guint i = 0; i < batch->notes.skips->len; i++) {
        json_object *entry = json_object_new_object();
        json_add_text(entry, "file", batch->path);
        json_add_text(entry, "reason", batch->notes.skips->pdata[i]);
        json_object_array_add(json_object_object_get(result, "skipped_models"), entry);
    }
    if (batch->count > 0)
        json_object_array_add(json_object_object_get(result, "files"), describe_file(frame, batch));
    for (guint i = 0; i < batch->listed->len; i++)
        json_object_array_add(json_object_object_get(result, "models"),
                              describe(frame, batch->path, &g_array_index(batch->listed, model_summary, i)));
}

json_object *import_report(const geo *frame, const GPtrArray *batches, const model_turnover *turnover)
{
    json_object *result =
        json_tokener_parse("{\"buildings\": 0, \"imported\": 0, \"voxels\": 0, \"skipped\": 0,"
                           " \"resumed\": 0, \"kinds\": {}, \"left_out\": {}, \"skipped_models\": [],"
                           " \"files\": [], \"models\": []}");
    json_add_int(result, "replaced", (int64_t)turnover->replaced);
    json_object_object_add(result, "replaced_files", list_paths(turnover->replaced_paths));
    for (guint i = 0; i < batches->len; i++)
        add_batch(result, frame, batches->pdata[i]);
    return result;
}

static void print_model(json_object *model)
{
    g_autofree char *name = text_printable(json_object_get_string(json_object_object_get(model, "name")));
    printf("%s: at %.6f,%.6f (x %.0f, z %.0f), %g x %g m, %g m tall\n", name, json_get_number(model, "lat"),
           json_get_number(model, "lon"), json_get_number(model, "x"), json_get_number(model, "z"),
           json_get_number(model, "width_m"), json_get_number(model, "depth_m"),
           json_get_number(model, "height_m"));
}

static void print_file(json_object *file)
{
    g_autofree char *path = text_printable(json_object_get_string(json_object_object_get(file, "file")));
    printf("%s: %.0f around %.6f,%.6f (x %.0f, z %.0f), over %g x %g m, up to %g m tall\n", path,
           json_get_number(file, "count"), json_get_number(file, "lat"), json_get_number(file, "lon"),
           json_get_number(file, "x"), json_get_number(file, "z"), json_get_number(file, "width_m"),
           json_get_number(file, "depth_m"), json_get_number(file, "height_m"));
}

static void print_counts(const char *title, json_object *counts)
{
    const char *before = title;
    json_object_object_foreach(counts, key, count)
    {
        g_autofree char *name = text_printable(key);
        printf("%s %s %s", before, name, json_object_get_string(count));
        before = ",";
    }
    if (before != title)
        putchar('\n');
}

static void print_replaced(json_object *path)
{
    g_autofree char *text = text_printable(json_object_get_string(path));
    printf("Replaced the earlier import of %s\n", text);
}

static void print_list(json_object *report, const char *key, void (*print_line)(json_object *entry))
{
    json_object *list = json_object_object_get(report, key);
    size_t count = json_object_array_length(list);
    for (size_t i = 0; i < MIN(count, LINES_LISTED); i++)
        print_line(json_object_array_get_idx(list, i));
    if (count > LINES_LISTED)
        printf("... and %zu more, which --json lists\n", count - LINES_LISTED);
}

void import_report_print(json_object *report)
{
    size_t count = (size_t)json_get_number(report, "imported");
    if (count <= LINES_LISTED)
        print_list(report, "models", print_model);
    if (count > json_object_array_length(json_object_object_get(report, "files")) || count > LINES_LISTED)
        print_list(report, "files", print_file);
    if (json_get_number(report, "buildings") < (double)count)
        print_counts("By kind:", json_object_object_get(report, "kinds"));
    print_counts("Left out:", json_object_object_get(report, "left_out"));
    print_list(report, "replaced_files", print_replaced);
    printf("Imported %zu model%s of %.0f blocks", count, count == 1 ? "" : "s",
           json_get_number(report, "voxels"));
    if (json_get_number(report, "resumed") > 0)
        printf(", %.0f of them by an earlier run", json_get_number(report, "resumed"));
    if (json_get_number(report, "replaced") > 0)
        printf(", in place of %.0f imported before", json_get_number(report, "replaced"));
    if (json_get_number(report, "skipped") > 0)
        printf("; skipped %.0f", json_get_number(report, "skipped"));
    puts(".");
}
