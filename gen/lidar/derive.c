#include "gen/lidar/derive.h"

#include <errno.h>

#include "core/log.h"
#include "gen/lidar/products.h"
#include "gen/lidar/report.h"
#include "gen/lidar/tracing.h"

#define WIDEST_SPACING 1.25 /* cells between points */
#define NEWS_EVERY_US (5 * G_TIME_SPAN_SECOND)

enum { SQUARE_CELLS = 1024, APRON_CELLS = WHOLE_CELLS + 32, ALIGNED_CELLS = 32 };

/* Files of one kind, CRS, priority and about one density, whose cells are one lattice. */
typedef struct {
    GPtrArray *scans;
    double cell_m;
} survey_group;

typedef struct {
    survey_files *files;
    const char *folder;
    GKeyFile *contents;
    tracing outlines;
    int64_t last_news;
} deriving;

static void group_free(void *data)
{
    g_ptr_array_unref(((survey_group *)data)->scans);
    g_free(data);
}

static void join_group(GPtrArray *groups, scan *file, double finest_m)
{
    double wanted_m = file->cloud ? file->spacing_m / WIDEST_SPACING : file->spacing_m * 0.98;
    /* Half a metre takes twice the points that a metre would. */
    if (file->cloud && file->spacing_m > 0.4)
        finest_m = 1;
    double cell_m = exp2(ceil(log2(fmax(wanted_m, file->cloud ? finest_m : 0.5))));
    for (guint i = 0; i < groups->len; i++) {
        survey_group *group = groups->pdata[i];
        const scan *first = group->scans->pdata[0];
        if (first->place->crs == file->place->crs && !first->cloud == !file->cloud &&
            first->place->setting->priority == file->place->setting->priority &&
            fabs(log2(cell_m / group->cell_m)) < 1.5) {
            group->cell_m = file->cloud ? fmin(group->cell_m, cell_m) : fmax(group->cell_m, cell_m);
            g_ptr_array_add(group->scans, file);
            return;
        }
    }
    survey_group *group = g_new(survey_group, 1);
    *group = (survey_group){g_ptr_array_new_with_free_func((GDestroyNotify)scan_free), cell_m};
    g_ptr_array_add(group->scans, file);
    g_ptr_array_add(groups, group);
}

static bool gather(deriving *work, GPtrArray *groups, error *err)
{
    survey_files *files = work->files;
    for (guint i = 0; i < files->clouds->len; i++) {
        const cloud_file *cloud = &g_array_index(files->clouds, cloud_file, i);
        scan *file = scan_of_cloud(cloud->path, cloud->setting, work->folder, err);
        if (!file)
            return false;
        if (file->place)
            join_group(groups, file, files->finest_cell_m);
        else
            scan_free(file);
    }
    while (files->surfaces->len > 0) {
        scan *file = scan_of_raster(g_ptr_array_steal_index(files->surfaces, 0), err);
        if (!file)
            return false;
        join_group(groups, file, files->finest_cell_m);
    }
    return groups->len > 0 ||
           error_set(err, "%s holds no points", g_array_index(files->clouds, cloud_file, 0).path);
}

static void tell_progress(deriving *work, const char *step, guint done, guint total)
{
    if (g_get_monotonic_time() - work->last_news < NEWS_EVERY_US)
        return;
    work->last_news = g_get_monotonic_time();
    log_info("Preparing the survey: %s %u of %u", step, done + 1, total);
}

/* `grounds` has the finest first. One that is far coarser than another under the same file is left out. */
static bool read_ground(const scan *surface, const GPtrArray *grounds, cell_store *store, error *err)
{
    const point_tally *tally = cell_store_tally(store);
    double finest_m = INFINITY;
    for (guint i = 0; i < grounds->len; i++) {
        const raster *ground = grounds->pdata[i];
        uint64_t before = tally->points;
        if (ground->pixel_m < 2 * finest_m && !scan_read_ground(surface, ground, cell_store_sink(store), err))
            return false;
        finest_m = tally->points > before ? fmin(finest_m, ground->pixel_m) : finest_m;
    }
    return true;
}

static bool read_points(deriving *work, const survey_group *group, cell_store *store, error *err)
{
    for (guint i = 0; i < group->scans->len; i++) {
        const scan *file = group->scans->pdata[i];
        tell_progress(work, "reading file", i, group->scans->len);
        if (file->cloud && !scan_read_cloud(file, work->folder, cell_store_sink(store), err))
            return error_prefix(err, "%s", file->place->path);
        if (!file->cloud && !(scan_read_surface(file, cell_store_sink(store), err) &&
                              read_ground(file, work->files->grounds, store, err)))
            return false;
    }
    return true;
}

/* The square with its apron, but no more than its files need. Empty if none reaches it. */
static column_box window_of(const survey_group *group, lattice cells, column_box own)
{
    column_box most = box_grown(own, APRON_CELLS), window = {most.max, most.min};
    for (guint i = 0; i < group->scans->len; i++) {
        column_box box = lattice_box(cells, ((const scan *)group->scans->pdata[i])->bounds);
        if (boxes_overlap(box, most))
            window = box_union(window, box_grown(box, 2 * GAP_CELLS + 2));
    }
    /* Gaps are then filled alike in neighbouring windows. */
    window.min = (column_pos){window.min.x & -ALIGNED_CELLS, window.min.z & -ALIGNED_CELLS};
    return box_intersection(window, most);
}

static uint8_t *claimed_cells(const survey_group *group, lattice cells, column_box area)
{
    size_t width = (size_t)box_width(area);
    uint8_t *claimed = g_malloc0(width * (size_t)box_depth(area));
    for (guint i = 0; i < group->scans->len; i++) {
        column_box box =
            box_intersection(lattice_box(cells, ((const scan *)group->scans->pdata[i])->bounds), area);
        for (int32_t z = box.min.z; !box_is_empty(box) && z <= box.max.z; z++)
            memset(claimed + (size_t)(z - area.min.z) * width + (box.min.x - area.min.x), 1,
                   (size_t)box_width(box));
    }
    return claimed;
}

static bool derive_square(deriving *work, const survey_group *group, cell_store *store,
                          const product_place *to, column_box own, error *err)
{
    column_box area = window_of(group, to->cells, own);
    if (!boxes_overlap(area, own) || box_is_empty(area))
        return true;
    field_size size = {box_width(area), box_depth(area)};
    g_auto(scene) view = {area,
                          size,
                          field_count(size),
                          (float)group->cell_m,
                          cell_store_tally(store),
                          .is_surface = !((const scan *)group->scans->pdata[0])->cloud,
                          .cells = cell_store_read(store, area, err),
                          .claimed = claimed_cells(group, to->cells, area)};
    if (!view.cells)
        return false;
    if (!scene_read(&view))
        return true;
    trace_buildings(&work->outlines, &view, own);
    trace_bridges(&work->outlines, &view, own);
    return products_write(to, &view, own, err);
}

static bool derive_squares(deriving *work, const survey_group *group, cell_store *store,
                           const product_place *to, error *err)
{
    g_autoptr(GArray) squares = cell_store_squares(store, SQUARE_CELLS);
    work->outlines.cells = to->cells;
    work->outlines.to_lon_lat = raster_transform(((const scan *)group->scans->pdata[0])->place, false);
    bool ok = true;
    for (guint i = 0; ok && i < squares->len; i++) {
        column_pos at = g_array_index(squares, column_pos, i);
        tell_progress(work, "square", i, squares->len);
        ok = derive_square(work, group, store, to, box_of_square(at.x, at.z, SQUARE_CELLS), err);
    }
    OCTDestroyCoordinateTransformation(work->outlines.to_lon_lat);
    return ok;
}

static bool derive_group(deriving *work, const survey_group *group, const char *name, error *err)
{
    const scan *first = group->scans->pdata[0];
    g_autofree char *folder = g_build_filename(work->folder, name, NULL);
    product_place to = {
        folder, first->place->crs, {group->cell_m / first->metres_x, group->cell_m / first->metres_y}};
    g_autoptr(cell_store) store = cell_store_new(to.cells, work->folder, err);
    tracing before = work->outlines;
    if (!store || !read_points(work, group, store, err) || !derive_squares(work, group, store, &to, err))
        return false;
    survey_findings found = {group->scans, group->cell_m, cell_store_tally(store),
                             work->outlines.buildings - before.buildings,
                             work->outlines.bridges - before.bridges};
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return error_set(err, "%s has neither ground nor anything to work it out from", first->place->path);
    g_autofree char *report = survey_report(&found);
    g_key_file_set_string(work->contents, name, "crs", to.crs);
    g_key_file_set_integer(work->contents, name, "priority", first->place->setting->priority);
    g_key_file_set_boolean(work->contents, name, "is_surface", !first->cloud);
    g_key_file_set_string(work->contents, name, "report", report);
    return true;
}

bool surveys_derive(survey_files *files, const char *folder, GKeyFile *contents, error *err)
{
    deriving work = {files, folder, contents, .last_news = g_get_monotonic_time()};
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    if (!gather(&work, groups, err))
        return false;
    g_autofree char *path = g_build_filename(folder, OUTLINES_NAME, NULL);
    FILE *out = work.outlines.out = fopen(path, "we");
    if (!out)
        return error_set(err, "cannot write %s: %s", path, g_strerror(errno));
    (void)fputs("{\"type\":\"FeatureCollection\",\"features\":[\n", out);
    bool ok = true;
    for (guint i = 0; ok && i < groups->len; i++) {
        g_autofree char *name = g_strdup_printf("%u", i + 1);
        ok = derive_group(&work, groups->pdata[i], name, err);
    }
    bool is_written = fputs("]}\n", out) >= 0 && !ferror(out);
    if (fclose(out) != 0 || !is_written)
        return ok && error_set(err, "cannot write %s: %s", path, g_strerror(errno));
    if (work.outlines.features == 0)
        (void)remove(path);
    return ok;
}
