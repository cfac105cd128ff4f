#include "gen/layers/tile.h"

#include <math.h>

#include "core/hash.h"
#include "core/wide.h"
#include "gen/layers/built_up.h"
#include "gen/layers/coast.h"
#include "gen/layers/mapped_water.h"
#include "gen/layers/ponds.h"
#include "gen/layers/towers.h"

/* With nothing to fade into, a source ends within a few pixels of its edge. */
#define LEAST_WEIGHT 0.95F

WIDE_LOOPS static void keep_weighty(float *restrict band, const float *values, const float *weights,
                                    size_t count, float steps)
{
    for (size_t i = 0; i < count; i++) {
        float value = rounded_to(values[i], steps);
        band[i] = weights[i] >= LEAST_WEIGHT ? value : NAN;
    }
}

static bool warp_role(band_set *out, sources *all, source_role role, layer first, float steps, error *err)
{
    g_auto(blend) values = {0};
    if (!blend_sources(&values, all, role, out->cells, err))
        return false;
    size_t count = field_count(out->cells.size);
    for (int c = 0; c < role_channels(role); c++)
        keep_weighty(band_of(out, (int)first + c), values.values[c], values.weights, count, steps);
    for (size_t i = 0; role == ROLE_IMAGERY && out->count > LAYER_PIXEL && i < count; i++) {
        const source *winner = values.weights[i] > 0 ? all->by_role[role]->pdata[values.winners[i]] : NULL;
        band_of(out, LAYER_PIXEL)[i] = winner ? (float)winner->first->pixel_m : NAN;
    }
    return true;
}

void tile_take_ground(ground_tile *out, const band_set *bands)
{
    const float *depths = band_of(bands, LAYER_DEPTH);
    bool is_dry = true;
    for (size_t i = 0; i < G_N_ELEMENTS(out->covers); i++) {
        out->covers[i] = (uint8_t)band_of(bands, LAYER_COVER)[i];
        is_dry &= depths[i] == 0;
    }
    memcpy(out->elevations_m, band_of(bands, LAYER_ELEVATION), sizeof out->elevations_m);
    out->depths_m = is_dry ? NULL : g_memdup2(depths, sizeof out->elevations_m);
}

bool tile_warp(band_set *out, const ground_tile *ground, sources *all, error *err)
{
    memcpy(band_of(out, LAYER_ELEVATION), ground->elevations_m, sizeof ground->elevations_m);
    float *covers = band_of(out, LAYER_COVER), *soils = band_of(out, LAYER_SOIL);
    for (size_t i = 0; i < G_N_ELEMENTS(ground->covers); i++)
        covers[i] = ground->covers[i];
    for (size_t i = 0; i < G_N_ELEMENTS(ground->covers); i++)
        soils[i] = landcover_classes[ground->covers[i]].soil_m;
    if (ground->depths_m)
        memcpy(band_of(out, LAYER_DEPTH), ground->depths_m, sizeof ground->elevations_m);
    else
        memset(band_of(out, LAYER_DEPTH), 0, sizeof ground->elevations_m);
    return warp_role(out, all, ROLE_IMAGERY, LAYER_RED, 1, err) &&
           (out->count <= LAYER_CANOPY || warp_role(out, all, ROLE_CANOPY, LAYER_CANOPY, 16, err));
}

int tile_building_reach(const atlas_inputs *inputs)
{
    return MAX(towers_reach(inputs), built_up_reach(inputs->frame));
}

static bool stamp_mapped(input_stamp *stamp, const atlas *world, const atlas_inputs *inputs, column_box area,
                         error *err)
{
    /* A pond that reaches into the area takes its level from the ground around all of it. */
    column_box near = box_grown(area, MAX(tile_building_reach(inputs) + POND_BLOCKS, coast_reach(world)));
    uint64_t mapped;
    if (!osm_stamp(inputs->mapped, near, ~0U, &mapped, err))
        return false;
    if (mapped != 0) {
        stamp->given = hash_mix(hash_mix(stamp->given, mapped), style_stamp(inputs->sheet));
        sources_stamp(inputs->all, ROLE_ELEVATION, box_grown(near, towers_reach(inputs)), 1, stamp);
    }
    stamp->derived = coast_links_stamp(inputs->links, near, stamp->derived);
    return mapped_water_stamp(world, inputs, area, stamp, err);
}

bool tile_stamp(input_stamp *out, tile_pos tile, const atlas *world, const atlas_inputs *inputs, error *err)
{
    column_box area = box_grown(grid_area(tile_grid(tile)), GROUND_REACH);
    *out = (input_stamp){inputs->stamp, atlas_stamp(world, area, xz_key(tile.x, tile.z))};
    for (int role = 0; role < ROLE_COUNT; role++)
        sources_stamp(inputs->all, (source_role)role, area, 1, out);
    ponds_stamp(world, inputs, area, out);
    return stamp_mapped(out, world, inputs, area, err);
}
