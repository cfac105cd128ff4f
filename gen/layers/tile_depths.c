/* How deep a tile's water is: as measured, and elsewhere by the distance from the shore. */
#include "core/wide.h"
#include "gen/field/noise.h"
#include "gen/field/runs.h"
#include "gen/layers/atlas_sample.h"
#include "gen/layers/shaping.h"
#include "gen/layers/soundings.h"

#define LEAST_DEPTH_M 1.0F
#define QUAYSIDE_DEPTH_M 3.0F
#define WORLDWIDE_SOUNDINGS_M 20
#define OPEN_SEA_M 950

enum { SEED_BED = 11, BED_NOISE_BITS = 5, BED_STEP = 4 };

typedef struct {
    float at_shore_m, slope, most_m;
} depth_estimate;

static const depth_estimate sea_depths = {3, 0.035F, 24}, lake_depths = {2, 0.04F, 14};

/* The steps below each work on cells that are wet for one cause and have one source of depths. */
typedef struct {
    const shaping *work;
    const uint8_t *is_sea;
    float *offshore_m, *roughness;
    float *shares; /* of the depth that is measured */
} sounding;

static void sample_bed(sounding *bed)
{
    const shaping *work = bed->work;
    grid coarse = grid_over(box_grown(grid_area(work->cells), BED_STEP), BED_STEP);
    g_autofree float *offshore_m = atlas_sample_over(work->world, ATLAS_SHORE, coarse);
    g_autofree float *roughness = g_new(float, field_count(coarse.size));
    noise_walk walk = {.seed = SEED_BED, .size_bits = BED_NOISE_BITS};
    column_pos first = grid_column(coarse, 0);
    for (int z = 0, i = 0; z < coarse.size.height; z++) {
        for (int x = 0; x < coarse.size.width; x++)
            roughness[i++] = noise_walk_to(&walk, first.x + x * BED_STEP, first.z + z * BED_STEP);
    }
    bed->offshore_m = grid_resample(coarse, offshore_m, work->cells);
    bed->roughness = grid_resample(coarse, roughness, work->cells);
}

/* Worldwide maps of depths know no harbours, and put the deep sea right beside a steep coast. */
static inline float deepest_plausible_m(float offshore_m)
{
    float km = offshore_m / 1000;
    return offshore_m >= OPEN_SEA_M ? INFINITY : 8 + 100 * km + 1000 * km * km * km;
}

/* Returns whether the measurements are fine. */
WIDE_LOOPS static bool take_measured(const sounding *bed, size_t from, size_t end, float *restrict depths)
{
    const shaping *work = bed->work;
    const GPtrArray *beds = work->inputs->all->by_role[ROLE_BATHYMETRY];
    const source *survey = beds->len > 0 ? beds->pdata[work->depths.winners[from]] : NULL;
    memcpy(depths + from, work->depths.values[CHANNEL_VALUE] + from, (end - from) * sizeof *depths);
    memcpy(bed->shares + from, work->depths.weights + from, (end - from) * sizeof *depths);
    if (!survey)
        return false;
    const float *surface = work->surface, *offshore_m = bed->offshore_m;
    float *shares = bed->shares;
    if (survey->depths == DEPTHS_BED) {
        for (size_t i = from; i < end; i++)
            depths[i] += surface[i];
    }
    if (survey->remote && survey->first->pixel_m >= WORLDWIDE_SOUNDINGS_M) {
        for (size_t i = from; i < end; i++)
            depths[i] = MIN(depths[i], deepest_plausible_m(offshore_m[i]));
    }
    bool is_fine = survey->first->pixel_m < FINE_SOUNDINGS_M;
    if (!is_fine && work->wet[from] != WET_BY_RASTERS) {
        for (size_t i = from; i < end; i++)
            shares[i] *= smooth_step(depths[i] / DOUBTFUL_DEPTH_M);
    }
    return is_fine;
}

WIDE_LOOPS static void estimate(const sounding *bed, size_t from, size_t end, float *restrict out)
{
    const shaping *work = bed->work;
    const uint8_t *is_sea = bed->is_sea,
                  *mapped_m = work->wet[from] == WET_BY_MAP ? work->mapped.depths_m : NULL;
    const float *offshore_m = bed->offshore_m, *roughness = bed->roughness;
    for (size_t i = from, next; i < end; i = next) {
        next = run_end(mapped_m ? mapped_m : is_sea, i, end);
        depth_estimate guess = is_sea[i] ? sea_depths : lake_depths;
        float most_m = mapped_m ? (float)mapped_m[i] : guess.most_m;
        for (size_t n = i; n < next; n++)
            out[n] = MIN(guess.at_shore_m + guess.slope * offshore_m[n], most_m) * (1 + 0.1F * roughness[n]);
    }
}

/* Where soundings are lacking, heights that go on under the water come before the estimate. */
WIDE_LOOPS static void add_unsounded(const sounding *bed, const float *estimates, size_t from, size_t end,
                                     float *restrict depths)
{
    const shaping *work = bed->work;
    const float *surface = work->surface, *heights = work->ground.values[CHANNEL_VALUE],
                *shares = bed->shares;
    const uint8_t *labels = work->ground.labels, *flags = work->flags;
    bool is_mapped = work->wet[from] != WET_BY_RASTERS;
    for (size_t i = from; i < end; i++) {
        float below = surface[i] - heights[i], guess = estimates[i];
        float shown = is_mapped ? MAX(guess, below) : flags[i] & NEAR_BED ? below : guess;
        float unshown = is_mapped ? MAX(guess, 0) : guess;
        float mixed = mix(labels[i] >= LABEL_MEASURED ? shown : unshown, depths[i], shares[i]);
        depths[i] = shares[i] < 1 ? mixed : depths[i];
    }
}

static inline float shelved(float depth, float at_shore, float to_shore, bool is_exact)
{
    /* A pool of a few blocks would get no depth at all if fine measurements shelved too. */
    float shelf = smooth_step(0.1F + to_shore / SHORE_REACH);
    depth = mix(at_shore, depth, is_exact ? 1 : shelf);
    return MAX(depth, LEAST_DEPTH_M);
}

WIDE_LOOPS static void shelve(const sounding *bed, bool is_fine, size_t from, size_t end,
                              float *restrict depths)
{
    const shaping *work = bed->work;
    const float *to_shore = work->to_shore, *shares = bed->shares;
    float exact_from = is_fine ? 1 : INFINITY;
    for (size_t i = from, next; i < end; i = next) {
        next = run_end(work->towns, i, end);
        next = work->mapped.shores ? run_end(work->mapped.shores, i, next) : next;
        float at_shore =
            work->wet[i] == WET_BY_COAST && shaping_is_quay(work, i) ? QUAYSIDE_DEPTH_M : LEAST_DEPTH_M;
        for (size_t n = i; n < next; n++)
            depths[n] = shelved(depths[n], at_shore, to_shore[n], shares[n] >= exact_from);
    }
}

static void sound_open_water(const shaping *work, const uint8_t *is_sea, float *depths)
{
    sounding bed = {work, is_sea, .shares = g_new(float, work->count)};
    g_autofree float *estimates = g_new(float, work->count);
    sample_bed(&bed);
    for (size_t from = 0, end; from < work->count; from = end) {
        end = run_end(work->wet, from, work->count);
        for (size_t i = from, next; work->wet[from] != DRY && i < end; i = next) {
            next = run_end(work->depths.winners, i, end);
            bool is_fine = take_measured(&bed, i, next, depths);
            estimate(&bed, i, next, estimates);
            add_unsounded(&bed, estimates, i, next, depths);
            shelve(&bed, is_fine, i, next, depths);
        }
    }
    g_free(bed.offshore_m);
    g_free(bed.roughness);
    g_free(bed.shares);
}

float *shaping_depths_m(const shaping *work, const uint8_t *is_sea)
{
    float *depths = g_new0(float, work->count);
    if (work->to_shore)
        sound_open_water(work, is_sea, depths);
    for (size_t from = 0, end; work->mapped.forms && from < work->count; from = end) {
        end = run_end(work->wet, from, work->count);
        for (size_t i = from; work->wet[from] == WET_BY_MAP && i < end; i++)
            depths[i] = work->mapped.forms[i] == WATER_POOL ? (float)work->mapped.depths_m[i] : depths[i];
    }
    return depths;
}
