#include "gen/layers/towers.h"

#include "core/wide.h"
#include "gen/field/marks.h"
#include "gen/field/resample.h"
#include "gen/layers/land_heights.h"
#include "gen/osm/standing.h"

#define STOREY_M 3.0
#define HOUSE_STOREYS 2
#define LEAST_HILL_M 3.0F
#define LEAST_SHARE 0.25F /* of the hill that the building would make */
#define SAME_GROUND_M 2.0F
#define WIDEST_SKIRT_M 130.0

enum { WIDEST_TOWER = 160, PAIRS = 8, LEAST_SKIRT = 6 };

typedef struct {
    const atlas_inputs *inputs;
    grid cells;
    blend ground;
} surroundings;

typedef struct {
    map_point centre;
    float height, per_x, per_z;
} plane;

double building_rough_height_m(const feature *building)
{
    tag_list tags = building->tags;
    if (!building_stands(tags))
        return 0;
    return tag_metres(tags, "height", 1, 1000,
                      STOREY_M * tag_number(tags, "building:levels", 1, 200, HOUSE_STOREYS));
}

/* How far a hill spreads beyond the building that makes it, in blocks. */
static int skirt_of(const geo *frame, double pixel_m)
{
    return (int)geo_blocks(frame, fmin(1.5 * pixel_m, WIDEST_SKIRT_M)) + LEAST_SKIRT;
}

static double extreme_pixel_m(const atlas_inputs *inputs, double (*better)(double, double))
{
    const GPtrArray *list = inputs->all->by_role[ROLE_ELEVATION];
    double pixel_m = NAN;
    for (guint i = 0; i < list->len; i++) {
        const source *from = list->pdata[i];
        /* The fine heights of services are of the bare ground. */
        if (!from->remote || from->first->pixel_m >= COARSE_PIXEL_M)
            pixel_m = better(pixel_m, from->first->pixel_m);
    }
    return isnan(pixel_m) ? 0 : pixel_m;
}

int towers_reach(const atlas_inputs *inputs)
{
    return skirt_of(inputs->frame, extreme_pixel_m(inputs, fmax));
}

static float hill_made_by(const feature *building, const geo *frame, double pixel_m)
{
    if (MAX(box_width(building->box), box_depth(building->box)) > WIDEST_TOWER)
        return 0;
    double pixel = geo_blocks(frame, pixel_m), area = outline_area(building->parts, building->part_count);
    return (float)(building_rough_height_m(building) * fmin(area / (pixel * pixel), 1));
}

static float height_at(const surroundings *around, map_point point)
{
    return grid_sample(around->cells, around->ground.values[CHANNEL_VALUE], column_of_point(point));
}

/* From pairs of opposite points around the box, whose mean is the centre's height on any even slope. In fine
 * heights some lie on other roofs, so the low pairs count; in coarse ones the high pairs do, which spares
 * ridges. */
static plane ground_around(const surroundings *around, column_box box, bool is_coarse)
{
    static const map_point spokes[PAIRS] = {{1, 0}, {1, 0.4},  {0.85, 0.85},  {0.4, 1},
                                            {0, 1}, {-0.4, 1}, {-0.85, 0.85}, {-1, 0.4}};
    map_point half = {box_width(box) / 2.0, box_depth(box) / 2.0};
    plane ground = {.centre = {box.min.x + half.x, box.min.z + half.z}};
    float means[PAIRS], sorted[PAIRS], rises[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        double x = spokes[i].x * half.x, z = spokes[i].z * half.z;
        float ahead = height_at(around, (map_point){ground.centre.x + x, ground.centre.z + z});
        float behind = height_at(around, (map_point){ground.centre.x - x, ground.centre.z - z});
        means[i] = sorted[i] = (ahead + behind) / 2;
        rises[i] = (ahead - behind) / 2;
    }
    ground.height = quantile(sorted, PAIRS, is_coarse ? 0.7 : 0.15);

    /* Least squares, leaning to level where too few pairs are left. */
    double xx = 1, xz = 0, zz = 1, x_rise = 0, z_rise = 0;
    for (int i = 0; i < PAIRS; i++) {
        if (means[i] > ground.height + SAME_GROUND_M)
            continue;
        double x = spokes[i].x * half.x, z = spokes[i].z * half.z;
        xx += x * x;
        xz += x * z;
        zz += z * z;
        x_rise += x * rises[i];
        z_rise += z * rises[i];
    }
    ground.per_x = (float)((x_rise * zz - z_rise * xz) / (xx * zz - xz * xz));
    ground.per_z = (float)((z_rise * xx - x_rise * xz) / (xx * zz - xz * xz));
    return ground;
}

WIDE_LOOPS static void cut_hill(float *restrict cuts, const float *heights, grid cells,
                                const surroundings *around, const feature *building)
{
    column_box box = building->box;
    column_pos middle = {(box.min.x + box.max.x) / 2, (box.min.z + box.max.z) / 2};
    float pixel_m = heights_pixel_m(&around->ground, around->inputs, grid_index(around->cells, middle));
    float most = hill_made_by(building, around->inputs->frame, pixel_m);
    if (most < LEAST_HILL_M)
        return;
    int skirt = skirt_of(around->inputs->frame, pixel_m);
    bool is_coarse = pixel_m >= COARSE_PIXEL_M;
    plane ground = ground_around(around, box_grown(box, skirt), is_coarse);
    if (height_at(around, ground.centre) - ground.height <
        MAX(LEAST_HILL_M, (is_coarse ? 1 : 2) * LEAST_SHARE * most))
        return;
    /* A fine scan shows the roof as it is, whatever the tags say. */
    float deepest = is_coarse ? 1.5F * most : INFINITY;
    column_box near = grid_cells_of(cells, box_grown(box, skirt));
    for (int z = near.min.z; z <= near.max.z; z++) {
        for (int x = near.min.x; x <= near.max.x; x++) {
            map_point at = grid_centre(cells, x, z);
            map_point edge = {CLAMP(at.x, box.min.x, box.max.x + 1), CLAMP(at.z, box.min.z, box.max.z + 1)};
            float weight = smooth_step(2 - 2 * (float)point_distance(at, edge) / (float)skirt);
            size_t i = (size_t)z * cells.size.width + x;
            float above = heights[i] - ground.height - ground.per_x * (float)(at.x - ground.centre.x) -
                          ground.per_z * (float)(at.z - ground.centre.z);
            float cut = weight * MIN(above, deepest);
            cuts[i] = cut > cuts[i] ? cut : cuts[i];
        }
    }
}

bool towers_remove(float *heights, grid cells, const feature_list *buildings, const atlas *world,
                   const atlas_inputs *inputs, error *err)
{
    double finest_m = extreme_pixel_m(inputs, fmin);
    int reach = towers_reach(inputs), step = finest_m < COARSE_PIXEL_M ? 2 : finest_m < 50 ? 8 : 16;
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    column_box needed = NOWHERE;
    for (size_t i = 0; finest_m > 0 && i < buildings->count; i++) {
        const feature *next = &buildings->items[i];
        if (boxes_overlap(box_grown(next->box, reach), grid_area(cells)) &&
            hill_made_by(next, inputs->frame, finest_m) >= LEAST_HILL_M) {
            g_ptr_array_add(suspects, (void *)next);
            needed = box_union(needed, next->box);
        }
    }
    if (suspects->len == 0)
        return true;
    surroundings around = {inputs, grid_over(box_grown(needed, reach + 2 * step), step), {0}};
    bool ok = atlas_heights(world, inputs->all, around.cells, &around.ground, err);
    g_autofree float *cuts = g_new0(float, field_count(cells.size));
    for (guint i = 0; ok && i < suspects->len; i++)
        cut_hill(cuts, heights, cells, &around, suspects->pdata[i]);
    for (size_t i = 0; i < field_count(cells.size); i++)
        heights[i] -= cuts[i];
    blend_free(&around.ground);
    return ok;
}
