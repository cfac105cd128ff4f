/* What the layers say of one column, in the terms that plans decide by. */
#pragma once
#include <math.h>

#include "gen/nature/crowns.h"
#include "gen/terrain/ground_style.h"
#include "gen/terrain/plan.h"

struct terrain {
    const plan_inputs *inputs;
    const band_set *tile;
    float block_m;
    climate region;                  /* at the origin */
    float *colours[COLOUR_CHANNELS]; /* lightly blurred */
    float *patches, *grain;          /* noise from -1 to 1, wide and fine */
};

void terrain_prepare(terrain *land, const band_set *tile, const plan_inputs *inputs);
void terrain_clear(terrain *land);

typedef struct {
    landcover cover;
    float elevation_m;
    float slope; /* rise over run */
    float shade; /* the part of it that faces away from the equator */
    bool has_colour;
    float red, green, blue;
    float greenness; /* about -1 on bare ground, 0 where plants begin, 1 on a lawn */
    float patches, grain;
} site;

/* Not for the outermost columns of the apron. */
static inline site site_at(const terrain *land, size_t i)
{
    const float *heights = band_of(land->tile, LAYER_ELEVATION);
    float across = heights[i + 1] - heights[i - 1], down = heights[i + TILE_SIDE] - heights[i - TILE_SIDE];
    site here = {.cover = (landcover)band_of(land->tile, LAYER_COVER)[i],
                 .elevation_m = heights[i],
                 .slope = sqrtf(across * across + down * down) / (2 * land->block_m),
                 .shade = (land->inputs->origin.lat < 0 ? -down : down) / (2 * land->block_m),
                 .red = land->colours[CHANNEL_RED][i],
                 .green = land->colours[CHANNEL_GREEN][i],
                 .blue = land->colours[CHANNEL_BLUE][i],
                 .patches = land->patches[i],
                 .grain = land->grain[i]};
    here.has_colour = !isnan(here.red);

    /* NDVI, or without infrared the excess of green; the numbers are where each begins and where it is lush.
     */
    float infrared = land->colours[CHANNEL_INFRARED][i];
    if (!isnan(infrared))
        here.greenness = ((infrared - here.red) / (infrared + here.red + 1) - 0.17F) / 0.17F;
    else if (here.has_colour)
        here.greenness =
            ((2 * here.green - here.red - here.blue) / (here.red + here.green + here.blue + 30) - 0.055F) /
            0.08F;

    /* With nothing else to go by, mountains still end in tundra, rock and snow. */
    if (here.cover == COVER_UNKNOWN && !here.has_colour) {
        float above = here.elevation_m - land->region.tree_line_m + 80 * here.patches + 20 * here.grain;
        here.cover = above > 900   ? COVER_SNOW
                     : above > 450 ? COVER_ROCK
                     : above > 150 ? COVER_TUNDRA
                                   : COVER_UNKNOWN;
    }
    return here;
}

static inline bool cover_is_town(landcover cover)
{
    return cover >= COVER_PARK && cover <= COVER_BUILDING;
}

/* From about 43 degrees, and from 55 where the imagery shows thick growth. */
static inline bool site_is_cliff(const site *here)
{
    return here->slope + 0.12F * here->grain > 0.95F + 0.5F * smooth_step(here->greenness - 0.4F);
}

/* Gives a dry column the class, biome and surface of the site. */
void plan_cover_column(plan_column *column, const terrain *land, const site *here);
/* That a place which could have a tree has one. */
float tree_chance(const terrain *land, const site *here, const plan_column *column);

/* The last steps of a plan, in their order, when all that is built has taken its ground. */
void plan_mark_blockers(plan *made);
void plan_choose_trees(plan *made, const terrain *land, const crowns *seen);
void plan_sow_fields(plan *made, const terrain *land);
void plan_sow_plants(plan *made, const terrain *land);
