#include "gen/buildings/district.h"

#include "gen/buildings/measures.h"
#include "gen/buildings/outlines.h"

#define SQUARE_M 64
#define SHED_M2 40

enum { SQUARE_OVERHEAD = 128, SQUARES_AT_HAND = 16 /* along each axis */ };

/* Of the outlines whose boxes have their centres in one square of a fixed grid. */
typedef struct {
    double built_m2, ground_m2;
    double count, log_areas; /* sheds aside */
    double tagged, log_heights;
} tally;

typedef struct {
    bool is_known;
    column_pos place;
    tally sum;
} known_square;

struct district_census {
    cache *squares;
    vicinity *near;
    const geo *frame;
    known_square at_hand[SQUARES_AT_HAND][SQUARES_AT_HAND];
};

typedef struct {
    vicinity *near;
    const geo *frame;
    column_box box;
} square;

cache *district_cache_new(size_t memory_budget)
{
    return cache_new(memory_budget, g_free);
}

static void *tally_square(void *context, size_t *size, error *err)
{
    const square *wanted = context;
    double block_m = geo_metres(wanted->frame, 1),
           square_m2 = (double)box_columns(wanted->box) * block_m * block_m;
    tally sum = {0};
    feature_walk found = vicinity_walk(wanted->near, wanted->box, THEME_BUILDING);
    for (const feature *mapped; (mapped = feature_next(&found));) {
        column_box box = mapped->box;
        column_pos centre = {floor_div(box.min.x + box.max.x, 2), floor_div(box.min.z + box.max.z, 2)};
        if (!box_contains(wanted->box, centre) || !is_outline(mapped))
            continue;
        double area_m2 = outline_area(mapped->parts, mapped->part_count) * block_m * block_m;
        sum.built_m2 += CLAMP(area_m2, 0, square_m2);
        sum.ground_m2 = square_m2;
        if (area_m2 < SHED_M2 || tag_is(mapped->tags, "wall", "no") ||
            tag_is(mapped->tags, "building", "roof"))
            continue;
        sum.count++;
        sum.log_areas += log(area_m2);
        double height_m = tagged_height_m(mapped->tags);
        sum.tagged += height_m > 0;
        sum.log_heights += height_m > 0 ? log(height_m) : 0;
    }
    *size = sizeof sum + SQUARE_OVERHEAD;
    return survey_check(vicinity_survey(wanted->near), err) ? g_memdup2(&sum, sizeof sum) : NULL;
}

district_census *district_census_new(cache *squares, vicinity *near, const geo *frame)
{
    district_census *census = g_new(district_census, 1);
    *census = (district_census){squares, near, .frame = frame};
    return census;
}

/* NULL after a failure. */
static const tally *tally_at(district_census *census, int x, int z, int side)
{
    known_square *known = &census->at_hand[z & (SQUARES_AT_HAND - 1)][x & (SQUARES_AT_HAND - 1)];
    if (known->is_known && known->place.x == x && known->place.z == z)
        return &known->sum;
    error err;
    square wanted = {census->near, census->frame, box_of_square(x, z, side)};
    g_autoptr(cache_entry) held = cache_get(census->squares, xz_key(x, z), tally_square, &wanted, &err);
    if (!held) {
        survey_fail(vicinity_survey(census->near), &err);
        return NULL;
    }
    *known = (known_square){true, {x, z}, *(const tally *)cache_value(held)};
    return &known->sum;
}

district district_around(district_census *census, map_point place)
{
    const int widest = DISTRICT_REACH / 3;
    int side = (int)CLAMP(geo_blocks(census->frame, SQUARE_M), 16, widest);
    map_point at = {place.x / side - 0.5, place.z / side - 0.5};
    column_pos first = column_of_point((map_point){at.x - 1, at.z - 1});
    tally sum = {0};
    for (int z = first.z; z < first.z + 4; z++) {
        for (int x = first.x; x < first.x + 4; x++) {
            const tally *own = tally_at(census, x, z, side);
            if (!own)
                return (district){0};
            double weight = (1 - fabs(x - at.x) / 2) * (1 - fabs(z - at.z) / 2);
            sum = (tally){sum.built_m2 + weight * own->built_m2, sum.ground_m2 + weight * own->ground_m2,
                          sum.count + weight * own->count,       sum.log_areas + weight * own->log_areas,
                          sum.tagged + weight * own->tagged,     sum.log_heights + weight * own->log_heights};
        }
    }
    /* Mappers tag the tallest first, so a few heights among many buildings say little. */
    return (district){sum.built_m2 / (sum.ground_m2 + SQUARE_M * SQUARE_M / 2.0),
                      sum.count > 0 ? exp(sum.log_areas / sum.count) : 0,
                      sum.tagged > 0 ? exp(sum.log_heights / sum.tagged) : 0,
                      sum.tagged / (sum.tagged + 0.35 * (sum.count - sum.tagged) + 0.3)};
}
