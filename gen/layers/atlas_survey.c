/* Makes the atlas: the ground first, then the water on it. */
#include "gen/layers/atlas_survey.h"

#include <math.h>

#include "gen/layers/lakes.h"
#include "gen/layers/water_kind.h"

#define HIGHEST_SEA_M 1.5F
#define LOWEST_SEA_SHORE_M (-1.0F)
#define LEAST_SEA_KM2 1.0F
#define WIDEST_CANAL_M 150.0F
#define BED_BELOW_M (-2.5F)
#define FARTHEST_SHORE_M 1000.0F

/* A laser survey is so small that every canal runs off its edge. */
static bool is_surveyed_canal(survey *work, const water_survey *water)
{
    const sources *all = work->inputs->all;
    size_t surveyed = 0;
    for (const uint32_t *cell = work->patch.cells; cell < work->patch.cells + work->patch.count; cell++)
        surveyed += work->cover.labels[*cell] == COVER_WATER &&
                    source_is_derived(all, all->by_role[ROLE_LANDCOVER]->pdata[work->cover.winners[*cell]]);
    return 2 * surveyed > work->patch.count &&
           2 * (float)work->patch.count * work->cell_m <
               WIDEST_CANAL_M * (float)lakes_rim(water, &work->patch, work->values);
}

/* Low water of land cover is the sea unless it is a small lake or lies behind a dike. */
static bool patch_is_sea(survey *work, const water_survey *water)
{
    for (size_t i = 0; i < work->patch.count; i++) {
        size_t cell = work->patch.cells[i];
        if (work->flags[cell] & ~NEAR_POLDER || work->cover.labels[cell] != COVER_WATER)
            return true;
    }
    size_t rim = lakes_rim(water, &work->patch, work->values);
    return (work->patch.touches_edge || survey_patch_km2(work) >= LEAST_SEA_KM2) &&
           (rim == 0 || quantile(work->values, rim, 0.7) >= LOWEST_SEA_SHORE_M);
}

static void settle_sea(survey *work, water_survey *water, const float *say)
{
    for (size_t i = 0; i < work->count; i++) {
        bool is_outer = water->is_water[i] && work->flags[i] & NEAR_OUTER_SEA;
        water->levels[i] = is_outer ? work->inputs->outer_sea_m : NAN;
        work->marks[i] = water->is_water[i] && !is_outer &&
                         (work->heights[i] <= HIGHEST_SEA_M || work->cover.labels[i] != COVER_WATER ||
                          (say[i] > 0 && work->flags[i] & ON_SEA_SIDE));
    }
    g_autofree uint8_t *is_open = g_memdup2(water->is_water, work->count);
    for (size_t seed = 0; survey_next_patch(work, &seed);) {
        bool is_canal = is_surveyed_canal(work, water);
        for (size_t i = 0; is_canal && i < work->patch.count; i++)
            is_open[work->patch.cells[i]] = 0;
        if (is_canal || !patch_is_sea(work, water))
            continue;
        for (size_t i = 0; i < work->patch.count; i++) {
            size_t cell = work->patch.cells[i];
            water->levels[cell] = say[cell] > 0 ? atlas_sea_m(work->inputs) : 0;
            water->shows_its_bed[cell] =
                work->heights[cell] < BED_BELOW_M && blend_is_measured(&work->ground, cell);
        }
    }
    water_survey open = *water;
    open.is_water = is_open;
    lakes_reach_banks(&open);
    for (size_t i = 0; i < work->count; i++)
        work->flags[i] |= isnan(water->levels[i]) ? 0 : NEAR_SEA;
}

static void spread_flags(survey *work, int cells)
{
    size_t width = (size_t)work->cells.size.width;
    uint8_t *flags = work->flags, *beside = work->marks;
    for (int ring = 0; ring < cells; ring++) {
        for (size_t row = 0; row < work->count; row += width) {
            for (size_t i = row; i < row + width; i++)
                beside[i] = flags[i - (i > row)] | flags[i] | flags[i + (i + 1 < row + width)];
        }
        for (size_t i = 0; i < work->count; i++)
            flags[i] = beside[i >= width ? i - width : i] | beside[i] |
                       beside[i + width < work->count ? i + width : i];
    }
}

/* Mapped lakes count too, though their levels are settled one by one. */
static bool measure_shores(survey *work, const uint8_t *is_water, float *out, error *err)
{
    g_autoptr(feature_list) lakes = osm_find_outlines(work->inputs->mapped, grid_area(work->cells), err);
    if (!lakes)
        return false;
    memcpy(work->marks, is_water, work->count);
    water_mark(work->marks, work->cells, work->inputs->sheet, lakes);
    int limit = (int)MIN(FARTHEST_SHORE_M / work->cell_m + 2, ATLAS_SIDE);
    g_autofree float *to_land = field_distance(work->marks, 0, work->cells.size, limit);
    for (size_t i = 0; i < work->count; i++)
        out[i] = fmaxf(to_land[i] - 0.5F, 0) * work->cell_m;
    return true;
}

static bool survey_water(survey *work, atlas *out, error *err)
{
    g_autofree uint8_t *is_water = g_malloc0(work->count);
    g_autofree uint8_t *shows_its_bed = g_malloc0(work->count);
    for (size_t i = 0; i < work->count; i++) {
        water_evidence seen = {work->cover.labels[i], work->ground.labels[i],
                               blend_is_measured(&work->depths, i), work->heights[i], work->flags[i]};
        is_water[i] = evidence_shows_water(seen, work->inputs->outer_sea_m);
    }
    float *say = band_of(out, ATLAS_COAST_SAY), *flags = band_of(out, ATLAS_FLAGS);
    if (!survey_follow_coast(work, is_water, say, err) ||
        !measure_shores(work, is_water, band_of(out, ATLAS_SHORE), err))
        return false;
    water_survey water = {work->cells.size,          work->cell_m, work->heights, is_water,
                          band_of(out, ATLAS_LEVEL), shows_its_bed};
    settle_sea(work, &water, say);
    for (size_t i = 0; i < work->count; i++)
        is_water[i] = is_water[i] && isnan(water.levels[i]);
    /* Somewhat smaller than the largest pond, so that none falls between the two. */
    lakes_settle(&water, POND_BLOCKS * 3 / 4 / work->cells.step, INT_MAX);

    levels_spread(water.levels, work->cells.size, 2 + SHORE_REACH / work->cells.step);
    for (size_t i = 0; i < work->count; i++) {
        flags[i] = (float)(work->flags[i] & ON_SEA_SIDE);
        work->flags[i] = (work->flags[i] & ~ON_SEA_SIDE) | (shows_its_bed[i] ? NEAR_BED : 0);
    }
    spread_flags(work, 2);
    for (size_t i = 0; i < work->count; i++)
        flags[i] += (float)work->flags[i];
    return true;
}

/* Only the labels, to keep the peak of memory low. */
static bool read_labels(blend *out, const survey *work, source_role role, error *err)
{
    sources *all = work->inputs->all;
    /* Depths tell water from land only where the land cover does not. */
    bool needs_depths = role == ROLE_BATHYMETRY && memchr(work->cover.labels, COVER_UNKNOWN, work->count);
    bool ok = atlas_await(all, work->cells, needs_depths, err) &&
              (role == ROLE_BATHYMETRY ? blend_depths(out, all, work->cells, needs_depths, err)
                                       : blend_sources(out, all, role, work->cells, err));
    g_clear_pointer(&out->weights, g_free);
    for (size_t i = 0; ok && role == ROLE_ELEVATION && i < work->count; i++)
        work->heights[i] = blend_is_measured(out, i) ? out->values[CHANNEL_VALUE][i] : NAN;
    g_clear_pointer(&out->values[CHANNEL_VALUE], g_free);
    return ok;
}

bool atlas_survey(atlas *out, const atlas_inputs *inputs, error *err)
{
    size_t count = field_count(out->cells.size);
    g_autofree uint8_t *flags = g_malloc0(count);
    g_autofree uint8_t *marks = g_malloc0(count);
    g_autofree float *values = g_new(float, count);
    g_autofree uint32_t *patch_cells = g_new(uint32_t, count);
    survey work = {.inputs = inputs,
                   .cells = out->cells,
                   .count = count,
                   .cell_m = (float)geo_metres(inputs->frame, out->cells.step),
                   .heights = band_of(out, ATLAS_HEIGHT),
                   .flags = flags,
                   .marks = marks,
                   .values = values,
                   .patch.cells = patch_cells};

    bool ok = read_labels(&work.ground, &work, ROLE_ELEVATION, err) &&
              read_labels(&work.cover, &work, ROLE_LANDCOVER, err) &&
              read_labels(&work.depths, &work, ROLE_BATHYMETRY, err);
    if (ok) {
        survey_find_flat_sea(&work);
        survey_find_void_sea(&work);
        survey_extend_ground(&work);
        ok = survey_water(&work, out, err);
    }
    blend_free(&work.ground);
    blend_free(&work.cover);
    blend_free(&work.depths);
    return ok;
}
