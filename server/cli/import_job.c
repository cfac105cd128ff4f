#include "server/cli/import_job.h"

#include "core/json_fields.h"
#include "server/cli/import_report.h"
#include "server/cli/output.h"

enum { WARNINGS_SHOWN = 20 };

json_object *import_request(char *const *paths, int count, const model_options *options)
{
    json_object *request = json_object_new_object(), *files = json_object_new_array();
    for (int i = 0; i < count; i++) {
        g_autofree char *absolute = g_canonicalize_filename(paths[i], NULL);
        json_object_array_add(files, json_object_new_string(absolute));
    }
    json_object_object_add(request, "files", files);
    if (options->has_position) {
        json_object_object_add(request, "lat", json_object_new_double(options->position.lat));
        json_object_object_add(request, "lon", json_object_new_double(options->position.lon));
    }
    json_object_object_add(request, "heading", json_object_new_double(options->heading));
    json_object_object_add(request, "unit", json_object_new_double(options->unit_m));
    json_add_int(request, "up", options->up);
    json_add_int(request, "axes", options->axes);
    if (options->crs)
        json_add_text(request, "crs", options->crs);
    return request;
}

static model_options options_of(json_object *request)
{
    int up = json_object_get_int(json_object_object_get(request, "up"));
    int axes = json_object_get_int(json_object_object_get(request, "axes"));
    return (model_options){.has_position = json_object_object_get(request, "lat") != NULL,
                           .position = {json_get_number(request, "lat"), json_get_number(request, "lon")},
                           .heading = json_get_number(request, "heading"),
                           .unit_m = json_get_number(request, "unit"),
                           .up = (up_axis)CLAMP(up, UP_AS_STATED, UP_Z),
                           .crs = json_object_get_string(json_object_object_get(request, "crs")),
                           .axes = (axis_order)CLAMP(axes, AXES_AS_STATED, AXES_NORTH_FIRST)};
}

static GPtrArray *paths_of(json_object *request)
{
    GPtrArray *paths = g_ptr_array_new();
    json_object *files = json_object_object_get(request, "files");
    size_t count = json_object_is_type(files, json_type_array) ? json_object_array_length(files) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = json_object_get_string(json_object_array_get_idx(files, i));
        if (path)
            g_ptr_array_add(paths, (char *)path);
    }
    return paths;
}

static bool show_progress(void *link, size_t done, size_t total)
{
    return job_progress(link, done, total);
}

static void pass_on(job_link *link, const char *path, const char *prefix, const GPtrArray *texts)
{
    for (guint i = 0; i < MIN(texts->len, WARNINGS_SHOWN); i++)
        job_warn(link, "%s: %s%s", path, prefix, (const char *)texts->pdata[i]);
    if (texts->len > WARNINGS_SHOWN)
        job_warn(link, "%s: %s%u more", path, *prefix ? prefix : "and ", texts->len - WARNINGS_SHOWN);
}

static void pass_on_warnings(job_link *link, const GPtrArray *batches)
{
    guint empty = 0;
    for (guint i = 0; i < batches->len; i++) {
        const model_batch *batch = batches->pdata[i];
        if (batch->count > 0) {
            pass_on(link, batch->path, "", batch->notes.warnings);
            pass_on(link, batch->path, "skipped ", batch->notes.skips);
        } else if (empty++ < WARNINGS_SHOWN) {
            job_warn(link, "%s: %s", batch->path, batch->notes.why_empty);
        }
    }
    if (empty > WARNINGS_SHOWN)
        job_warn(link, "%u more files gave no model", empty - WARNINGS_SHOWN);
}

/* A mesh in another unit, or a toy, comes out as a few blocks. */
static void warn_if_tiny(job_link *link, const geo *frame, const GPtrArray *batches)
{
    const double least_building_m = 4;
    for (guint i = 0; i < MIN(batches->len, WARNINGS_SHOWN); i++) {
        const model_batch *batch = batches->pdata[i];
        double size_m =
            geo_metres(frame, MAX(MAX(box_width(batch->box), box_depth(batch->box)), batch->tallest));
        if (batch->count == 1 && batch->by_kind[OBJECT_UNKNOWN] == 1 && size_m <= least_building_m)
            job_warn(link, "%s: it is no more than %g m in size; if that is too small, give its --unit",
                     batch->path, size_m);
    }
}

static json_object *run_import(world *place, json_object *request, job_link *link, error *err)
{
    g_autoptr(GPtrArray) paths = paths_of(request);
    import_order order = {paths, options_of(request), show_progress, link};
    g_auto(model_turnover) turnover = model_turnover_new();
    g_autoptr(GPtrArray) batches = import_files(place, &order, &turnover, err);
    if (!batches)
        return NULL;
    const geo *frame = generator_geo(world_generator(place));
    pass_on_warnings(link, batches);
    if (order.options.unit_m == 0)
        warn_if_tiny(link, frame, batches);
    if (batches->len > 1 && order.options.has_position)
        job_warn(link,
                 "--at puts all %u files in one place, on top of each other; to keep them apart, import them "
                 "one by one, or leave it out for files that state their place",
                 batches->len);
    return import_report(frame, batches, &turnover);
}

const job_kind import_job = {"import", run_import};
