#include "gen/layers/built_up.h"

#include "core/wide.h"
#include "gen/field/marks.h"
#include "gen/field/resample.h"
#include "gen/layers/coast.h"
#include "gen/layers/towers.h"

#define CELL_M 8.0
/* A building weighs its footprint, times how much taller or wider than a house it is. */
#define HOUSE_HEIGHT_M 6.0
#define HOUSE_SIDE_M 14.0
#define MOST_FOR_HEIGHT 6.0
#define MOST_FOR_WIDTH 2.0
/* Weights per area of the ground close by, and of the district. */
#define SUBURB_SHARE 0.03F
#define URBAN_SHARE 0.42F
#define DOWNTOWN_SHARE 0.55F
/* A harbour has few buildings of its own, so the bulky ones of its district decide how far from the sea it is
 * paved. */
#define LEAST_BULKY 1.6
#define LEAST_PORT_SHARE 0.035F
#define PAVED_M_PER_SHARE 1000.0F

enum { CLOSE_CELLS = 6, DISTRICT_CELLS = 14, BLURS = 2, WHOLE = 1024, HEAVIEST = 12 * WHOLE };

static int step_of(const geo *frame)
{
    return (int)CLAMP(geo_blocks(frame, CELL_M), 1, 12);
}

int built_up_reach(const geo *frame)
{
    return (DISTRICT_CELLS * BLURS + 3) * step_of(frame);
}

/* Spread evenly over its box. In whole numbers, so that sums do not depend on the window. */
static void add_building(int32_t *weights, int32_t *bulky_weights, grid cells, const feature *building,
                         const geo *frame)
{
    double height_m = building_rough_height_m(building);
    if (height_m == 0)
        return;
    double area = outline_area(building->parts, building->part_count);
    double bulk = fmax(CLAMP(height_m / HOUSE_HEIGHT_M, 1, MOST_FOR_HEIGHT),
                       fmin(geo_metres(frame, sqrt(fabs(area))) / HOUSE_SIDE_M, MOST_FOR_WIDTH));
    int32_t each = (int32_t)(WHOLE * bulk * area / (cells.step * cells.step) /
                             (double)field_count(grid_over(building->box, cells.step).size));
    column_box under = grid_cells_of(cells, building->box);
    for (int z = under.min.z; z <= under.max.z; z++) {
        for (int x = under.min.x; x <= under.max.x; x++) {
            size_t i = (size_t)z * cells.size.width + x;
            weights[i] = MIN(weights[i] + each, HEAVIEST);
            bulky_weights[i] = MIN(bulky_weights[i] + (bulk >= LEAST_BULKY ? each : 0), HEAVIEST);
        }
    }
}

/* Each sum is the one before it, less the weight that leaves and plus the one that enters. */
WIDE_LOOPS static void blur(int32_t *weights, size_t count, size_t radius, size_t stride)
{
    size_t reach = radius * stride;
    g_autofree int32_t *sums = g_new0(int32_t, count);
    for (size_t n = 0; n <= 2 * radius; n++) {
        for (size_t i = 0; i < stride; i++)
            sums[reach + i] += weights[i + n * stride];
    }
    for (size_t i = reach + stride; i < count - reach; i++)
        sums[i] = sums[i - stride] + weights[i + reach] - weights[i - reach - stride];
    for (size_t i = 0; i < count; i++)
        weights[i] = (int32_t)(sums[i] / (double)(2 * radius + 1));
}

static float *shares_within(const int32_t *weights, field_size size, size_t radius)
{
    size_t count = field_count(size);
    g_autofree int32_t *blurred = g_memdup2(weights, count * sizeof *weights);
    for (int i = 0; i < BLURS; i++) {
        blur(blurred, count, radius, 1);
        blur(blurred, count, radius, (size_t)size.width);
    }
    float *shares = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = (float)blurred[i] / WHOLE;
    return shares;
}

/* Nought on the edge of the suburbs and 1 on that of the centre, so that one field draws both. */
static float townness_of(float close, float district, float bulky, float to_coast_m)
{
    float inland = MAX((close - SUBURB_SHARE) / (URBAN_SHARE - SUBURB_SHARE),
                       (district - 2 * SUBURB_SHARE) / (DOWNTOWN_SHARE - 2 * SUBURB_SHARE));
    float paved_m = MIN((bulky - LEAST_PORT_SHARE) * PAVED_M_PER_SHARE, COAST_DISTANCES_M - 10);
    return paved_m > 0 && to_coast_m < COAST_DISTANCES_M ? MAX(inland, 2 * paved_m / (paved_m + to_coast_m))
                                                         : inland;
}

/* `cover` comes as whether a cell is mapped. */
WIDE_LOOPS static void classify(uint8_t *restrict cover, const float *townness, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t outskirts = cover[i] ? COVER_SUBURB : COVER_UNKNOWN;
        cover[i] = townness[i] >= 1 ? COVER_URBAN : townness[i] >= 0 ? outskirts : COVER_UNKNOWN;
    }
}

uint8_t *built_up_cover(const feature_list *buildings, const atlas_inputs *inputs, grid cells, error *err)
{
    if (buildings->count == 0)
        return g_malloc0(field_count(cells.size));
    int step = step_of(inputs->frame);
    grid coarse = grid_over(box_grown(grid_area(cells), built_up_reach(inputs->frame) - step), step);
    g_autofree int32_t *weights = g_new0(int32_t, field_count(coarse.size));
    g_autofree int32_t *bulky_weights = g_new0(int32_t, field_count(coarse.size));
    for (size_t i = 0; i < buildings->count; i++)
        add_building(weights, bulky_weights, coarse, &buildings->items[i], inputs->frame);
    g_autofree float *close = shares_within(weights, coarse.size, CLOSE_CELLS);
    g_autofree float *district = shares_within(weights, coarse.size, DISTRICT_CELLS);
    g_autofree float *bulky = shares_within(bulky_weights, coarse.size, DISTRICT_CELLS);
    grid near = grid_over(box_grown(grid_area(cells), step), step);
    g_autofree float *to_coast_m = coast_distances_m(inputs, near, err);
    if (!to_coast_m)
        return NULL;
    g_autofree float *townness = g_new(float, field_count(near.size));
    for (size_t i = 0; i < field_count(near.size); i++) {
        size_t cell = grid_index(coarse, grid_column(near, i));
        townness[i] = townness_of(close[cell], district[cell], bulky[cell], to_coast_m[i]);
    }

    g_autofree float *fine = grid_resample(near, townness, cells);
    /* A town that the data cuts off does not thin out into suburbs. */
    uint8_t *cover = g_malloc0(field_count(cells.size));
    marks_draw_coverage(cover, cells, osm_summary_of(inputs->mapped), 1);
    classify(cover, fine, field_count(cells.size));
    return cover;
}
