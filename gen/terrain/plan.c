#include "gen/terrain/plan.h"

#include "core/hash.h"
#include "gen/terrain/site.h"

#define COLD_SEA_DEGREES 55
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

static uint32_t rock_tone(const site *here, int y)
{
    float lightness = (here->red + 2 * here->green + here->blue) / 4;
    float stratum = 2 * hash_fraction(hash_xz(SEED_STRATA, floor_div(y, STRATUM_BLOCKS), 0)) - 1;
    float gain = CLAMP(USUAL_ROCK / (lightness + 1), 1, 1.4F) * (1 + STRATA_CONTRAST * stratum);
    return ground_tone(here->red, here->green, here->blue, grain_gain(here->grain) * gain);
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
        uint32_t tone = style->palette == PALETTE_ROCK ? rock_tone(here, column->ground_y) : here->tone;
        column->top = column->soil = ground_palette_match(land->inputs->palettes, style->palette, tone);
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

/* Neighbours often have the same elevation, and on water nearly always. */
typedef struct {
    float elevation_m;
    int16_t y;
} known_surface;

static int16_t surface_y_of(known_surface *last, const geo *frame, float elevation_m)
{
    if (elevation_m != last->elevation_m)
        *last = (known_surface){elevation_m, (int16_t)geo_surface_y(frame, elevation_m)};
    return last->y;
}

/* Flattened, so that only those parts of a site are read that its column needs. */
__attribute__((flatten)) static void plan_row(plan_column *restrict columns, const terrain *land,
                                              size_t first, size_t end)
{
    const geo *frame = land->inputs->frame;
    const float *soils_m = band_of(land->tile, LAYER_SOIL), *depths_m = band_of(land->tile, LAYER_DEPTH);
    known_surface top = {.elevation_m = NAN}, bed = top;
    for (size_t i = first; i < end; i++) {
        plan_column *column = &columns[i];
        site here = site_at(land, i);
        const ground_style *style = &ground_styles[here.cover];
        column->ground_y = column->water_y = surface_y_of(&top, frame, here.elevation_m);
        column->cover = (uint8_t)here.cover;
        column->tree_percent = TREES_AS_SEEN;
        column->biome = (uint8_t)biome_of(&here, style, land->inputs->origin.lat);
        column->soil_depth = (uint16_t)(soils_m[i] / land->block_m + 0.99F);
        if (!landcover_is_water(here.cover)) {
            cover_land(column, land, &here);
            continue;
        }
        int bed_y = surface_y_of(&bed, frame, here.elevation_m - depths_m[i]);
        column->ground_y = (int16_t)MIN(bed_y, column->water_y - 1);
        column->top = style->bare[depths_m[i] + 3 * here.patches + here.grain > 9];
        column->soil = style->soil;
    }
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
    for (size_t z = 1; z < TILE_SIDE - 1; z++)
        plan_row(made->columns, land, z * TILE_SIDE + 1, (z + 1) * TILE_SIDE - 1);
    remove_specks(made);
    return made;
}

void plan_free(plan *made)
{
    g_array_unref(made->trees);
    g_array_unref(made->wishes);
    g_free(made);
}
