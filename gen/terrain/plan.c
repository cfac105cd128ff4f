#include "gen/terrain/plan.h"

#include "core/hash.h"
#include "gen/terrain/site.h"

#define COLD_SEA_DEGREES 55
/* Darker ground in imagery is a shadow, not a material. */
#define DARKEST_GROUND 78.0F
/* Scrub and its shadows make a cliff darker from above than its rock is. */
#define USUAL_ROCK 105.0F
#define STRATA_CONTRAST 0.09F
#define SCREE_BELOW_TREE_LINE_M 150.0F
#define DARKEST_SNOW 205.0F

enum { SEED_STRATA = 31, STRATUM_BLOCKS = 3 };

static biome biome_of(const site *here, const ground_style *style, double latitude)
{
    bool is_tropical = fabs(latitude) < TROPICS_DEGREES;
    if (style->climate == BIOME_OCEAN)
        return is_tropical                         ? BIOME_WARM_OCEAN
               : fabs(latitude) > COLD_SEA_DEGREES ? BIOME_COLD_OCEAN
                                                   : BIOME_OCEAN;
    if (style->climate == BIOME_FOREST && is_tropical)
        return BIOME_JUNGLE;
    /* The game would lay snow on a high taiga, and it never rains in a savanna. */
    bool is_parched = style->palette == PALETTE_EARTH && here->has_colour && here->greenness < 0.2F;
    return is_parched ? BIOME_SAVANNA : style->climate;
}

static uint8_t channel_byte(float value)
{
    return (uint8_t)CLAMP(value, 0, UINT8_MAX);
}

static block_state match_colour(const terrain *land, const site *here, ground_palette palette, int y)
{
    float lightness = (here->red + 2 * here->green + here->blue) / 4;
    float gain = 1 + 0.025F * here->grain;
    if (palette == PALETTE_ROCK) {
        float stratum = 2 * hash_fraction(hash_xz(SEED_STRATA, floor_div(y, STRATUM_BLOCKS), 0)) - 1;
        gain *= CLAMP(USUAL_ROCK / (lightness + 1), 1, 1.4F) * (1 + STRATA_CONTRAST * stratum);
    }
    float lift = MAX(DARKEST_GROUND - lightness * gain, 0);
    rgb colour = {channel_byte(here->red * gain + lift), channel_byte(here->green * gain + lift),
                  channel_byte(here->blue * gain + lift)};
    return ground_palette_match(land->inputs->palettes, palette, colour);
}

static bool is_grassy(const site *here, const ground_style *style)
{
    if (here->has_colour)
        return here->greenness + style->green_bias + 0.12F * here->grain > 0;
    return style->grass_share >= 1 || style->grass_share > 0.5F + 0.3F * here->patches + 0.2F * here->grain;
}

/* Scree lies below cliffs at the angle of loose stones, and snow lasts longest in the shade. */
static void cover_heights(plan_column *column, const terrain *land, const site *here)
{
    float above = here->elevation_m - land->region.tree_line_m;
    bool is_open = here->cover == COVER_UNKNOWN || here->cover == COVER_TUNDRA || here->cover == COVER_ROCK ||
                   here->cover == COVER_BARE;
    if (above < -SCREE_BELOW_TREE_LINE_M || !is_open ||
        (here->has_colour && column->top == BLOCK_GRASS_BLOCK))
        return;
    bool is_white = here->has_colour
                        ? MIN(MIN(here->red, here->green), here->blue) > DARKEST_SNOW && above > 0
                        : above + 260 * here->shade + 110 * here->patches + 25 * here->grain > 620;
    bool is_loose =
        here->slope + 0.12F * here->patches + 0.13F * here->grain + MIN(above, 300) / 2500 > 0.72F;
    if (is_white) {
        column->top = BLOCK_SNOW_BLOCK;
        column->soil = BLOCK_STONE;
    } else if (is_loose && !here->has_colour) {
        column->top = here->grain > 0.35F    ? BLOCK_ANDESITE
                      : here->grain < -0.45F ? BLOCK_TUFF
                                             : BLOCK_COBBLESTONE;
        column->soil = BLOCK_COBBLESTONE;
        column->tree_percent = 0;
    }
}

static void cover_land(plan_column *column, const terrain *land, const site *here)
{
    bool is_cliff = site_is_cliff(here);
    const ground_style *style = &ground_styles[is_cliff ? COVER_ROCK : here->cover];
    column->soil = style->soil;
    if (!is_cliff && is_grassy(here, style)) {
        column->top = BLOCK_GRASS_BLOCK;
        column->soil = BLOCK_DIRT;
    } else if (here->has_colour && style->palette != PALETTE_NONE && land->inputs->settings->imagery_colour) {
        column->top = column->soil = match_colour(land, here, style->palette, column->ground_y);
    } else {
        column->top = style->bare[here->patches + 0.5F * here->grain > 0.2F];
    }
    /* The face of a cliff shows all the way down to its neighbour. */
    if (is_cliff)
        column->soil_depth = (uint16_t)MIN(2 * here->slope + 2, 1024);
    else if (land->inputs->settings->alpine)
        cover_heights(column, land, here);
}

void plan_cover_column(plan_column *column, const terrain *land, const site *here)
{
    column->cover = (uint8_t)here->cover;
    column->biome = (uint8_t)biome_of(here, &ground_styles[here->cover], land->inputs->origin.lat);
    cover_land(column, land, here);
}

static plan_column plan_one(const terrain *land, size_t i)
{
    const geo *frame = land->inputs->frame;
    site here = site_at(land, i);
    const ground_style *style = &ground_styles[here.cover];
    int16_t surface_y = (int16_t)geo_surface_y(frame, here.elevation_m);
    plan_column column = {.ground_y = surface_y,
                          .water_y = surface_y,
                          .cover = (uint8_t)here.cover,
                          .tree_percent = TREES_AS_SEEN,
                          .biome = (uint8_t)biome_of(&here, style, land->inputs->origin.lat),
                          .soil_depth =
                              (uint16_t)(band_of(land->tile, LAYER_SOIL)[i] / land->block_m + 0.99F)};
    if (!landcover_is_water(here.cover)) {
        cover_land(&column, land, &here);
        return column;
    }
    float depth_m = band_of(land->tile, LAYER_DEPTH)[i];
    column.ground_y = (int16_t)MIN(geo_surface_y(frame, here.elevation_m - depth_m), surface_y - 1);
    column.top = style->bare[depth_m + 3 * here.patches + here.grain > 9];
    column.soil = style->soil;
    return column;
}

/* A lone block of another colour is noise; a line or a patch is part of the picture. */
static void remove_specks(plan *made)
{
    g_autofree block_state *tops = g_new(block_state, G_N_ELEMENTS(made->columns));
    for (size_t i = 0; i < G_N_ELEMENTS(made->columns); i++)
        tops[i] = made->columns[i].water_y == made->columns[i].ground_y ? made->columns[i].top : BLOCK_WATER;
    for (size_t i = TILE_SIDE; i < G_N_ELEMENTS(made->columns) - TILE_SIDE; i++) {
        block_state own = tops[i], west = tops[i - 1], east = tops[i + 1], north = tops[i - TILE_SIDE],
                    south = tops[i + TILE_SIDE];
        if (own == west || own == east || own == north || own == south || own == BLOCK_WATER)
            continue;
        block_state common = west == east || west == north || west == south ? west
                             : north == east || north == south              ? north
                                                                            : own;
        if (common != BLOCK_WATER && made->columns[i].cover != COVER_ROAD)
            made->columns[i].top = common;
    }
}

plan *plan_make(const terrain *land)
{
    plan *made = g_new0(plan, 1);
    made->cells = land->tile->cells;
    made->blocked.corner = made->roofed.corner = grid_area(made->cells).min;
    made->trees = g_array_new(FALSE, FALSE, sizeof(tree));
    made->wishes = g_array_new(FALSE, FALSE, sizeof(tree_wish));
    for (size_t z = 1; z < TILE_SIDE - 1; z++) {
        for (size_t i = z * TILE_SIDE + 1; i < (z + 1) * TILE_SIDE - 1; i++)
            made->columns[i] = plan_one(land, i);
    }
    remove_specks(made);
    return made;
}

void plan_free(plan *made)
{
    g_array_unref(made->trees);
    g_array_unref(made->wishes);
    g_free(made);
}
