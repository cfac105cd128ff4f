#include "gen/models/import/ground_sheet.h"

static const double least_area_m2 = 10000, least_relief_m = 3;
/* A deck or a road is longer than this many times its width. */
static const double longest_aspect = 8;

bool ground_sheet_resembles(const voxels *shape, const geo *frame)
{
    voxel_extent extent = voxels_extent(shape, (column_pos){0, 0});
    double columns = 0, length = MAX(box_width(extent.box), box_depth(extent.box));
    for (size_t i = 0; i < shape->run_count; i++)
        columns += voxels_starts_column(shape, i);
    bool is_one_surface = (double)extent.count < 2 * columns;
    return is_one_surface && columns * longest_aspect > length * length &&
           geo_metres(frame, geo_metres(frame, columns)) >= least_area_m2 &&
           geo_metres(frame, extent.max_y - extent.min_y) > least_relief_m;
}

/* The first and last column of one line through the sheet. */
typedef struct {
    bool seen;
    int first, last;
} line_ends;

static void extend(line_ends *line, int at)
{
    *line = (line_ends){true, line->seen ? line->first : at, at};
}

static bool is_end(line_ends line, int at)
{
    return at == line.first || at == line.last;
}

voxels *ground_sheet_with_skirt(const voxels *shape)
{
    voxel_extent extent = voxels_extent(shape, (column_pos){0, 0});
    column_pos corner = extent.box.min;
    g_autofree line_ends *along_x = g_new0(line_ends, box_depth(extent.box));
    g_autofree line_ends *along_z = g_new0(line_ends, box_width(extent.box));
    for (size_t i = 0; i < shape->run_count; i++) {
        voxel_run run = shape->runs[i];
        extend(&along_x[run.z - corner.z], run.x);
        extend(&along_z[run.x - corner.x], run.z);
    }
    size_t longest_rim = 2 * (size_t)(box_width(extent.box) + box_depth(extent.box));
    voxels *skirted = g_new(voxels, 1);
    *skirted = (voxels){g_new(voxel_run, shape->run_count + longest_rim), .kind = shape->kind};
    for (size_t i = 0; i < shape->run_count; i++) {
        voxel_run run = shape->runs[i];
        bool on_rim = is_end(along_x[run.z - corner.z], run.x) || is_end(along_z[run.x - corner.x], run.z);
        if (on_rim && run.y > extent.min_y && voxels_starts_column(shape, i))
            skirted->runs[skirted->run_count++] = (voxel_run){run.x, (int16_t)extent.min_y, run.z,
                                                              (uint16_t)(run.y - extent.min_y), BLOCK_DIRT};
        skirted->runs[skirted->run_count++] = run;
    }
    return skirted;
}
