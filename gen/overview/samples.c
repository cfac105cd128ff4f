/* The sources on a coarse grid: as the layers have them, without the shaping of banks and ponds. */
#include <math.h>

#include "core/hash.h"
#include "gen/design/design.h"
#include "gen/layers/soundings.h"
#include "gen/overview/mapped.h"
#include "gen/overview/overview.h"

#define LEAST_IMAGERY_WEIGHT 0.5F
/* The atlas's water further than this from the ground is another than the one here. */
#define FARTHEST_LEVEL_M 10

static float depth_at(const generator *gen, const atlas *world, const blend *depths, size_t i, column_pos at,
                      float level)
{
    float estimate = fminf(3 + 0.035F * atlas_sample(world, ATLAS_SHORE, at), 24);
    if (depths->weights[i] == 0)
        return estimate;
    const source *survey = gen->all->by_role[ROLE_BATHYMETRY]->pdata[depths->winners[i]];
    float measured = depths->values[CHANNEL_VALUE][i] + (survey->depths == DEPTHS_BED ? level : 0);
    bool may_hold_land =
        survey->first->pixel_m >= FINE_SOUNDINGS_M && atlas_sample(world, ATLAS_COAST_SAY, at) > 0;
    float trust = may_hold_land ? smooth_step(measured / DOUBTFUL_DEPTH_M) : 1;
    return fmaxf(mix(estimate, measured, trust * depths->weights[i]), 1);
}

static landcover water_by_rasters(water_evidence seen, float outer_sea_m)
{
    if (!evidence_shows_water(seen, outer_sea_m))
        return COVER_UNKNOWN;
    return seen.cover == COVER_WATER && !(seen.flags & NEAR_SEA) ? COVER_WATER : COVER_SEA;
}

static float water_level(const generator *gen, const atlas *world, column_pos at, landcover water,
                         float ground_m)
{
    float level = band_of(world, ATLAS_LEVEL)[grid_index(world->cells, at)];
    if (water == COVER_SEA && atlas_flags(world, at) & NEAR_OUTER_SEA)
        return (float)gen->config->world.outer_sea;
    if (water == COVER_SEA)
        return isnan(level) ? atlas_sea_m(layers_inputs(gen->stack)) : level;
    return fabsf(level - ground_m) < FARTHEST_LEVEL_M ? level : ground_m;
}

static bool sample_ground(generator *gen, grid cells, overview_samples *out, error *err)
{
    const atlas *world = layers_atlas(gen->stack, err);
    g_auto(blend) ground = {0}, cover = {0}, depths = {0};
    if (!world || !atlas_heights(world, gen->all, cells, &ground, err) ||
        !blend_sources(&cover, gen->all, ROLE_LANDCOVER, cells, err) ||
        !blend_depths(&depths, gen->all, cells, atlas_is_by_sea(world, grid_area(cells)), err))
        return false;
    out->elevation_m = g_steal_pointer(&ground.values[CHANNEL_VALUE]);
    out->cover = g_steal_pointer(&cover.labels);
    out->depth_m = field_new(cells.size, 0);
    g_autofree uint8_t *waters = g_malloc(field_count(cells.size));
    for (size_t i = 0; i < field_count(cells.size); i++) {
        water_evidence seen = {out->cover[i], ground.labels[i], blend_is_measured(&depths, i),
                               out->elevation_m[i], atlas_flags(world, grid_column(cells, i))};
        waters[i] = (uint8_t)water_by_rasters(seen, (float)gen->config->world.outer_sea);
    }
    if (!mapped_water_mark(waters, gen, cells, err))
        return false;
    for (size_t i = 0; i < field_count(cells.size); i++) {
        out->cover[i] = waters[i] || landcover_is_water(out->cover[i]) ? waters[i] : out->cover[i];
        if (!waters[i])
            continue;
        column_pos at = grid_column(cells, i);
        out->elevation_m[i] = water_level(gen, world, at, waters[i], out->elevation_m[i]);
        out->depth_m[i] = depth_at(gen, world, &depths, i, at, out->elevation_m[i]);
    }
    g_autoptr(earthworks) works = overlay_earthworks(generator_overlay(gen));
    earthworks_reshape(works, cells, out->elevation_m, out->depth_m, out->cover);
    return true;
}

static bool sample_land_use(generator *gen, grid cells, overview_samples *out, error *err)
{
    g_auto(mapped_cells) drawn = {0};
    if (!sample_ground(gen, cells, out, err) || !mapped_cells_draw(&drawn, gen, cells, err))
        return false;
    for (size_t i = 0; drawn.values && i < field_count(cells.size); i++) {
        const mapped_cell *cell = &drawn.values[i];
        landcover seen = out->cover[i] == COVER_UNKNOWN ? cell->town : out->cover[i];
        const land_look *look = mapped_look(&drawn, i, seen);
        out->cover[i] = (uint8_t)(cell->outline_m > 0   ? COVER_BUILDING
                                  : cell->paved >= 0.5F ? COVER_ROAD
                                  : look                ? look->cover
                                                        : seen);
    }
    return true;
}

static bool sample_imagery(generator *gen, grid cells, overview_samples *out, error *err)
{
    g_auto(blend) imagery = {0};
    if (!blend_sources(&imagery, gen->all, ROLE_IMAGERY, cells, err))
        return false;
    for (int c = 0; c < IMAGERY_BANDS; c++) {
        out->colours[c] = g_steal_pointer(&imagery.values[c]);
        for (size_t i = 0; i < field_count(cells.size); i++)
            out->colours[c][i] = imagery.weights[i] >= LEAST_IMAGERY_WEIGHT ? out->colours[c][i] : NAN;
    }
    return true;
}

bool overview_sample(generator *gen, grid cells, sample_kind kind, overview_samples *out, error *err)
{
    return (kind == SAMPLE_GROUND     ? sample_ground
            : kind == SAMPLE_LAND_USE ? sample_land_use
                                      : sample_imagery)(gen, cells, out, err);
}

void overview_samples_clear(overview_samples *samples)
{
    g_free(samples->elevation_m);
    g_free(samples->depth_m);
    g_free(samples->cover);
    for (int c = 0; c < IMAGERY_BANDS; c++)
        g_free(samples->colours[c]);
}

bool overview_survey(generator *gen, overview_facts *out, error *err)
{
    const atlas *world = layers_atlas(gen->stack, err);
    if (!world)
        return false;
    const GPtrArray *imagery = gen->all->by_role[ROLE_IMAGERY];
    *out = (overview_facts){INFINITY, -INFINITY, .has_imagery = imagery->len > 0,
                            .has_landcover =
                                gen->all->by_role[ROLE_LANDCOVER]->len > 0 || !osm_is_empty(gen->mapped)};
    for (guint i = 0; i < imagery->len; i++)
        out->has_infrared |=
            ((const source *)imagery->pdata[i])->first->bands[CHANNEL_INFRARED].number != BAND_NONE;
    column_box border = box_grown(generator_border(gen), world->cells.step);
    for (size_t i = 0; i < field_count(world->cells.size); i++) {
        if (band_of(world, ATLAS_SHORE)[i] == 0 && box_contains(border, grid_column(world->cells, i))) {
            out->lowest_m = fminf(out->lowest_m, band_of(world, ATLAS_HEIGHT)[i]);
            out->highest_m = fmaxf(out->highest_m, band_of(world, ATLAS_HEIGHT)[i]);
        }
    }
    if (isinf(out->lowest_m))
        out->lowest_m = out->highest_m = 0;
    return true;
}

bool overview_stamp(generator *gen, uint64_t *out, error *err)
{
    const atlas *world = layers_atlas(gen->stack, err);
    column_box border = generator_border(gen);
    uint64_t mapped, imported;
    if (!world || !osm_stamp(gen->mapped, border, ~0U, &mapped, err) ||
        !models_catalogue_stamp(gen->placed, &imported, err))
        return false;
    const uint64_t parts[] = {gen->settings_stamp,
                              world->stamp,
                              style_stamp(gen->sheet),
                              gen->config->city.buildings,
                              gen->config->city.streets,
                              mapped,
                              imported,
                              hash_bytes(0, &border, sizeof border)};
    *out = hash_bytes(0, parts, sizeof parts);
    return true;
}

unsigned overview_edition(generator *gen)
{
    return gen->imports;
}
