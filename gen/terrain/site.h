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
    float *slopes, *greenness;       /* these three as in a `site` */
    uint32_t *tones;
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
    uint32_t tone; /* `ground_tone` with the gain of the grain */
} site;

/* Darker ground in imagery is a shadow, not a material. */
#define DARKEST_GROUND 78.0F

static inline float grain_gain(float grain)
{
    return 1 + 0.025F * grain;
}

static inline uint32_t channel_byte(float value)
{
    value = value > 0 ? value : 0;
    return (uint32_t)(int32_t)MIN(value, UINT8_MAX);
}

/* The colour that a block should have, as 0xRRGGBB. */
static inline uint32_t ground_tone(float red, float green, float blue, float gain)
{
    float lift = MAX(DARKEST_GROUND - (red + 2 * green + blue) / 4 * gain, 0);
    return channel_byte(red * gain + lift) << 16 | channel_byte(green * gain + lift) << 8 |
           channel_byte(blue * gain + lift);
}

/* Not for the outermost columns of the apron. */
static inline site site_at(const terrain *land, size_t i)
{
    const float *heights = band_of(land->tile, LAYER_ELEVATION);
    float down = heights[i + TILE_SIDE] - heights[i - TILE_SIDE];
    site here = {.cover = (landcover)band_of(land->tile, LAYER_COVER)[i],
                 .elevation_m = heights[i],
                 .slope = land->slopes[i],
                 .shade = (land->inputs->origin.lat < 0 ? -down : down) / (2 * land->block_m),
                 .red = land->colours[CHANNEL_RED][i],
                 .green = land->colours[CHANNEL_GREEN][i],
                 .blue = land->colours[CHANNEL_BLUE][i],
                 .greenness = land->greenness[i],
                 .tone = land->tones[i],
                 .patches = land->patches[i],
                 .grain = land->grain[i]};
    here.has_colour = !isnan(here.red);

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
