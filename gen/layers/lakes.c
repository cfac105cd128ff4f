#include "gen/layers/lakes.h"

#include <glib.h>
#include <math.h>

#include "core/wide.h"

#define FLAT_WITHIN_M 1.0F
#define NOISE_M 3.0F
#define LEVEL_RIM_SPREAD_M 6.0F
#define BANK_REACH_M 200.0F
/* Water of this size and roundness is a pond, whatever slope the heights give it. */
#define POND_WIDTH_M 600.0F
#define POND_ROUNDNESS 0.15F

/* Lakes in a chain are settled one after another, the largest first. */
enum { ROUNDS = 3 };

size_t lakes_rim(const water_survey *survey, const field_patch *patch, float *out)
{
    size_t count = 0;
    for (size_t i = 0; i < patch->count; i++) {
        size_t around[8];
        int left = field_neighbours(survey->size, patch->cells[i], around);
        while (left > 0 && survey->is_water[around[left - 1]])
            left--;
        if (left > 0)
            out[count++] = survey->heights[patch->cells[i]];
    }
    return count;
}

static float share_near(const float *values, size_t count, float centre, float within)
{
    size_t near = 0;
    for (size_t i = 0; i < count; i++)
        near += fabsf(values[i] - centre) <= within;
    return (float)near / (float)count;
}

lake_verdict lakes_judge(const water_survey *survey, const field_patch *patch, float *scratch)
{
    for (size_t i = 0; i < patch->count; i++)
        scratch[i] = survey->heights[patch->cells[i]];
    float level = quantile(scratch, patch->count, 0.5);
    bool is_flat = share_near(scratch, patch->count, level, FLAT_WITHIN_M) >= 0.5F;
    bool is_noisy = share_near(scratch, patch->count, level, NOISE_M) >= 0.5F;
    bool is_pond = (float)patch->extent * survey->cell_m <= POND_WIDTH_M &&
                   (float)patch->count >= POND_ROUNDNESS * (float)patch->extent * (float)patch->extent;

    /* Heights that fall away from a level shore are those of the bed. */
    size_t rim = lakes_rim(survey, patch, scratch);
    bool is_bowl = rim > 0 &&
                   quantile(scratch, rim, 0.85) - quantile(scratch, rim, 0.15) <= LEVEL_RIM_SPREAD_M &&
                   quantile(scratch, rim, 0.3) > level + FLAT_WITHIN_M && !is_flat;
    return (lake_verdict){is_bowl ? quantile(scratch, rim, 0.5) : level, is_pond, is_bowl,
                          !is_bowl && !is_noisy && !is_pond};
}

static void settle_body(water_survey *survey, const field_patch *patch, float *scratch)
{
    lake_verdict body = lakes_judge(survey, patch, scratch);
    for (size_t i = 0; i < patch->count && !body.is_sloping; i++) {
        size_t cell = patch->cells[i];
        float above = survey->heights[cell] - body.level;
        if (!body.is_pond && (above > NOISE_M || (above < -NOISE_M && !body.is_bowl)))
            continue;
        survey->levels[cell] = body.level;
        if (survey->shows_its_bed)
            survey->shows_its_bed[cell] = body.is_bowl;
    }
}

/* Water well below a lake is its outflow, except for a stray pixel or two. */
static bool is_within_reach(const water_survey *survey, size_t cell, float level, int step)
{
    return survey->is_water[cell] && isnan(survey->levels[cell]) &&
           (step < 2 || survey->heights[cell] >= level - NOISE_M);
}

void lakes_reach_banks(water_survey *survey)
{
    size_t count = field_count(survey->size), end = 0, next = 0;
    g_autofree uint32_t *queue = g_new(uint32_t, count);
    for (size_t cell = 0; cell < count; cell++) {
        if (survey->is_water[cell] && !isnan(survey->levels[cell]))
            queue[end++] = (uint32_t)cell;
    }
    for (int step = 0; (float)step * survey->cell_m < BANK_REACH_M; step++) {
        for (size_t ring_end = end; next < ring_end; next++) {
            size_t around[8];
            for (int i = field_neighbours(survey->size, queue[next], around) - 1; i >= 0; i--) {
                if (is_within_reach(survey, around[i], survey->levels[queue[next]], step)) {
                    survey->levels[around[i]] = survey->levels[queue[next]];
                    queue[end++] = (uint32_t)around[i];
                }
            }
        }
    }
}

/* Takes the bodies of another size out of `is_water`, so that no level can reach into them. */
static void keep_bodies(uint8_t *is_water, field_size size, field_patch *patch, int least_cells,
                        int most_cells)
{
    g_autofree uint8_t *marks = g_memdup2(is_water, field_count(size));
    for (size_t seed = 0; seed < field_count(size); seed++) {
        if (!marks[seed])
            continue;
        field_take_patch(marks, size, seed, patch);
        for (size_t i = 0; (patch->extent < least_cells || patch->extent > most_cells) && i < patch->count;
             i++)
            is_water[patch->cells[i]] = 0;
    }
}

void lakes_settle(water_survey *survey, int least_cells, int most_cells)
{
    size_t count = field_count(survey->size);
    g_autofree uint32_t *cells = g_new(uint32_t, count);
    g_autofree float *scratch = g_new(float, count);
    g_autofree uint8_t *marks = g_malloc(count);
    g_autofree uint8_t *is_water = g_memdup2(survey->is_water, count);
    field_patch patch = {.cells = cells};
    keep_bodies(is_water, survey->size, &patch, least_cells, most_cells);
    water_survey kept = *survey;
    kept.is_water = is_water;

    for (int round = 0; round < ROUNDS; round++) {
        bool has_settled = false;
        for (size_t cell = 0; cell < count; cell++)
            marks[cell] = is_water[cell] && isnan(kept.levels[cell]);
        for (size_t seed = 0; seed < count; seed++) {
            if (!marks[seed])
                continue;
            field_take_patch(marks, kept.size, seed, &patch);
            if (patch.extent >= least_cells)
                settle_body(&kept, &patch, scratch);
        }
        lakes_reach_banks(&kept);
        /* What is settled must not creep further in the next round. */
        for (size_t cell = 0; cell < count; cell++) {
            if (is_water[cell] && !isnan(kept.levels[cell])) {
                is_water[cell] = 0;
                has_settled = true;
            }
        }
        if (!has_settled)
            break;
    }
}

WIDE_LOOPS static void highest_along_row(const float *levels, size_t width, float *restrict out)
{
    for (size_t x = 1; x + 1 < width; x++)
        out[x] = MAX(MAX(levels[x - 1], levels[x + 1]), levels[x]);
    size_t inward = width > 1;
    out[0] = MAX(levels[0], levels[inward]);
    out[width - 1] = MAX(levels[width - 1 - inward], levels[width - 1]);
}

WIDE_LOOPS static void fill_row(float *restrict levels, size_t width, const float *above, const float *beside,
                                const float *below)
{
    for (size_t x = 0; x < width; x++) {
        float highest = MAX(MAX(above[x], below[x]), beside[x]);
        levels[x] = levels[x] > -INFINITY ? levels[x] : highest;
    }
}

void levels_spread(float *levels, field_size size, int cells)
{
    size_t count = field_count(size), width = (size_t)size.width;
    g_autofree float *highest_beside = g_new0(float, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = isnan(levels[i]) ? -INFINITY : levels[i];
    for (int ring = 0; ring < cells; ring++) {
        for (size_t row = 0; row < count; row += width)
            highest_along_row(levels + row, width, highest_beside + row);
        for (size_t row = 0; row < count; row += width) {
            const float *beside = highest_beside + row;
            fill_row(levels + row, width, row > 0 ? beside - width : beside, beside,
                     row + width < count ? beside + width : beside);
        }
    }
    for (size_t i = 0; i < count; i++)
        levels[i] = levels[i] > -INFINITY ? levels[i] : NAN;
}
