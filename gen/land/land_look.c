/* The [land] table of the style sheet. */
#include "gen/land/steps.h"

/* In the order of `landcover`. */
static const char *const covers[COVER_COUNT + 1] = {
    "none",  "sea",      "water", "wetland", "mangrove", "forest", "broadleaf", "conifer",
    "shrub", "grass",    "crops", "orchard", "tundra",   "park",   "suburb",    "urban",
    "road",  "building", "bare",  "rock",    "sand",     "snow"};
static const char *const patterns[] = {"none",       "rows",   "graves", "court", "football",
                                       "basketball", "tennis", "lanes",  NULL};

const style_table land_table = {
    "land",
    (const style_field[]){
        {"cover", STYLE_CHOICE, offsetof(land_look, cover), .choices = covers},
        {"broad", STYLE_SWITCH, .offset = offsetof(land_look, is_broad)},
        {"top", STYLE_BLOCKS, .offset = offsetof(land_look, top)},
        {"side", STYLE_BLOCK, .offset = offsetof(land_look, side)},
        {"trees", STYLE_NUMBER, offsetof(land_look, tree_percent), .min = 0, .max = 100},
        {"wild", STYLE_NUMBER, offsetof(land_look, wild_percent), .min = 0, .max = 100},
        {"pattern", STYLE_CHOICE, offsetof(land_look, pattern), .choices = patterns},
        {"plant", STYLE_BLOCKS, .offset = offsetof(land_look, plant)},
        {"spacing", STYLE_NUMBER, offsetof(land_look, spacing_m), .min = 0, .max = 50},
        {"line", STYLE_BLOCK, .offset = offsetof(land_look, line)},
        {0},
    },
};

land_look land_look_of(const draft *tile, tag_list tags, tag_list facts)
{
    land_look look = {.wild_percent = -1};
    style_apply(tile->inputs->sheet, &land_table, tags, facts, &look);
    look.cover = landcover_is_water(look.cover) ? COVER_UNKNOWN : look.cover;
    return look;
}

/* In patches rather than specks. */
static block_state top_at(const terrain *land, const block_choices *tops, size_t i)
{
    float place = (0.5F + 0.45F * land->patches[i] + 0.2F * land->grain[i]) * (float)tops->count;
    return tops->items[CLAMP((int)place, 0, tops->count - 1)];
}

void land_look_apply(draft *tile, const land_look *look, size_t i)
{
    plan_column *column = &tile->ground->columns[i];
    landcover seen = layer_cover(tile, i);
    bool is_vague = seen == COVER_UNKNOWN || seen == COVER_SUBURB || seen == COVER_URBAN;
    if (look->is_broad && !is_vague)
        return;
    site here = site_at(tile->land, i);
    here.cover = look->cover;
    here.has_colour = here.has_colour && tile->inputs->imagery_pixel_m <= FINE_IMAGERY_M &&
                      !tile_is_coarser(tile->land->tile, i, FINE_IMAGERY_M);
    bool is_pictured = here.has_colour && look->is_broad;
    plan_cover_column(column, tile->land, &here);
    column->tree_percent = is_pictured ? TREES_AS_SEEN : (uint8_t)look->tree_percent;
    column->wildness = look->wild_percent < 0 ? 0 : (uint8_t)(SHORN + 2.54F * look->wild_percent);
    if (is_pictured || look->top.count == 0 || (look->pattern == PATTERN_NONE && site_is_cliff(&here)))
        return;
    column->top = top_at(tile->land, &look->top, i);

    column->soil = look->side != BLOCK_AIR ? look->side : ground_styles[look->cover].soil;
}
