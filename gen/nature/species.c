#include "gen/nature/species.h"

#include <glib.h>

#include "core/hash.h"
#include "gen/field/field.h"

#define WOOD(name) BLOCK_##name##_LOG, BLOCK_##name##_WOOD

/* Above these, a warm region has the trees of a temperate one. */
#define WARM_UP_TO_M 1100
#define HOT_UP_TO_M 2100

const char *const tree_kind_names[TREE_KINDS + 2] = {
    "none",       "any",     "broadleaf", "conifer", "shrub",  "bush",     "azalea",
    "sage",       "fruit",   "cherry",    "olive",   "oak",    "beech",    "maple",
    "linden",     "plane",   "birch",     "poplar",  "willow", "spruce",   "pine",
    "stone_pine", "cypress", "juniper",   "palm",    "acacia", "tropical", "mangrove"};

/* clang-format off */
const species species_of[TREE_KINDS] = {
    /*                   wood            leaves                         metres width  bare */
    [TREE_BUSH]       = {WOOD(OAK),      BLOCK_OAK_LEAVES,              1.8F, 1.7F,  0,     {FORM_BUSH, FORM_BUSH, FORM_BUSH}},
    [TREE_AZALEA]     = {WOOD(OAK),      BLOCK_FLOWERING_AZALEA_LEAVES, 1.8F, 1.6F,  0,     {FORM_BUSH, FORM_BUSH, FORM_BUSH}},
    [TREE_SAGE]       = {WOOD(OAK),      BLOCK_BIRCH_LEAVES,            1.3F, 2,     0,     {FORM_BUSH, FORM_BUSH, FORM_BUSH}},
    [TREE_FRUIT]      = {WOOD(OAK),      BLOCK_AZALEA_LEAVES,           5,    1,     0.35F, {FORM_ROUND, FORM_VASE, FORM_OVAL}},
    [TREE_CHERRY]     = {WOOD(CHERRY),   BLOCK_CHERRY_LEAVES,           7,    1.05F, 0.33F, {FORM_VASE, FORM_ROUND, FORM_WEEPING}},
    [TREE_OLIVE]      = {WOOD(ACACIA),   BLOCK_BIRCH_LEAVES,            6,    1,     0.3F,  {FORM_ROUND, FORM_VASE, FORM_CLUMPS}},
    [TREE_OAK]        = {WOOD(OAK),      BLOCK_OAK_LEAVES,              13,   0.85F, 0.3F,  {FORM_ROUND, FORM_CLUMPS, FORM_VASE}},
    [TREE_BEECH]      = {WOOD(ACACIA),   BLOCK_DARK_OAK_LEAVES,         15,   0.7F,  0.35F, {FORM_OVAL, FORM_ROUND, FORM_VASE}},
    [TREE_MAPLE]      = {WOOD(DARK_OAK), BLOCK_OAK_LEAVES,              12,   0.75F, 0.3F,  {FORM_ROUND, FORM_OVAL, FORM_CLUMPS}},
    [TREE_LINDEN]     = {WOOD(OAK),      BLOCK_AZALEA_LEAVES,           13,   0.65F, 0.28F, {FORM_OVAL, FORM_ROUND, FORM_OVAL}},
    [TREE_PLANE]      = {WOOD(JUNGLE),   BLOCK_OAK_LEAVES,              15,   0.8F,  0.36F, {FORM_VASE, FORM_ROUND, FORM_CLUMPS}},
    [TREE_BIRCH]      = {WOOD(BIRCH),    BLOCK_BIRCH_LEAVES,            12,   0.5F,  0.33F, {FORM_OVAL, FORM_CLUMPS, FORM_OVAL}},
    [TREE_POPLAR]     = {WOOD(PALE_OAK), BLOCK_AZALEA_LEAVES,           17,   0.42F, 0.2F,  {FORM_OVAL, FORM_COLUMN, FORM_CLUMPS}},
    [TREE_WILLOW]     = {WOOD(OAK),      BLOCK_BIRCH_LEAVES,            11,   1,     0.4F,  {FORM_WEEPING, FORM_WEEPING, FORM_ROUND}},
    [TREE_SPRUCE]     = {WOOD(SPRUCE),   BLOCK_SPRUCE_LEAVES,           16,   0.44F, 0.2F,  {FORM_SPIRE, FORM_TIERS, FORM_TIERS}},
    [TREE_PINE]       = {WOOD(SPRUCE),   BLOCK_SPRUCE_LEAVES,           15,   0.46F, 0.42F, {FORM_TIERS, FORM_CLUMPS, FORM_SPIRE}},
    [TREE_STONE_PINE] = {WOOD(SPRUCE),   BLOCK_SPRUCE_LEAVES,           12,   0.9F,  0.6F,  {FORM_UMBRELLA, FORM_VASE, FORM_UMBRELLA}},
    [TREE_CYPRESS]    = {WOOD(SPRUCE),   BLOCK_SPRUCE_LEAVES,           12,   0.28F, 0.1F,  {FORM_COLUMN, FORM_COLUMN, FORM_SPIRE}},
    [TREE_JUNIPER]    = {WOOD(DARK_OAK), BLOCK_SPRUCE_LEAVES,           6,    0.8F,  0.18F, {FORM_OVAL, FORM_ROUND, FORM_SPIRE}},
    [TREE_PALM]       = {WOOD(JUNGLE),   BLOCK_JUNGLE_LEAVES,           11,   0.7F,  0.75F, {FORM_PALM, FORM_BENT_PALM, FORM_PALM}},
    [TREE_ACACIA]     = {WOOD(ACACIA),   BLOCK_ACACIA_LEAVES,           7,    1.2F,  0.6F,  {FORM_UMBRELLA, FORM_VASE, FORM_UMBRELLA}},
    [TREE_TROPICAL]   = {WOOD(JUNGLE),   BLOCK_JUNGLE_LEAVES,           18,   0.65F, 0.58F, {FORM_UMBRELLA, FORM_VASE, FORM_CLUMPS}},
    [TREE_MANGROVE]   = {WOOD(MANGROVE), BLOCK_MANGROVE_LEAVES,         7,    1,     0.4F,  {FORM_ROUND, FORM_VASE, FORM_WEEPING}},
};

enum { MIX_SIZE = 6 };

typedef struct {
    tree_kind broadleaf[MIX_SIZE], conifer[MIX_SIZE], planted[MIX_SIZE];
} flora;

#define MIX(a, b, c, d, e, f) {TREE_##a, TREE_##b, TREE_##c, TREE_##d, TREE_##e, TREE_##f}

static const flora floras[ZONE_COUNT] = {
    [ZONE_TEMPERATE]     = {MIX(BIRCH, OAK, OAK, MAPLE, BEECH, BEECH),                   MIX(SPRUCE, SPRUCE, SPRUCE, PINE, PINE, PINE),             MIX(PLANE, PLANE, MAPLE, OAK, LINDEN, LINDEN)},
    [ZONE_BOREAL]        = {MIX(BIRCH, BIRCH, BIRCH, BIRCH, BIRCH, POPLAR),              MIX(SPRUCE, SPRUCE, SPRUCE, SPRUCE, PINE, PINE),           MIX(BIRCH, BIRCH, LINDEN, LINDEN, MAPLE, MAPLE)},
    [ZONE_RAINY_COAST]   = {MIX(BIRCH, MAPLE, MAPLE, MAPLE, OAK, POPLAR),                MIX(SPRUCE, SPRUCE, SPRUCE, SPRUCE, SPRUCE, PINE),         MIX(MAPLE, MAPLE, OAK, PLANE, LINDEN, BEECH)},
    [ZONE_MEDITERRANEAN] = {MIX(OLIVE, OAK, OAK, OAK, OAK, PLANE),                       MIX(CYPRESS, STONE_PINE, STONE_PINE, STONE_PINE, PINE, PINE), MIX(OLIVE, PLANE, PLANE, OAK, OAK, LINDEN)},
    [ZONE_SUBTROPICAL]   = {MIX(OAK, OAK, OAK, MAPLE, TROPICAL, TROPICAL),               MIX(PINE, PINE, PINE, PINE, STONE_PINE, CYPRESS),          MIX(OAK, OAK, PLANE, LINDEN, TROPICAL, TROPICAL)},
    [ZONE_ARID]          = {MIX(OAK, OAK, MAPLE, PLANE, PLANE, POPLAR),                  MIX(JUNIPER, JUNIPER, JUNIPER, JUNIPER, PINE, PINE),       MIX(ACACIA, OLIVE, PLANE, PLANE, MAPLE, POPLAR)},
    [ZONE_TROPICAL]      = {MIX(TROPICAL, TROPICAL, TROPICAL, TROPICAL, TROPICAL, TROPICAL), MIX(PINE, PINE, PINE, PINE, STONE_PINE, CYPRESS),      MIX(TROPICAL, TROPICAL, TROPICAL, ACACIA, ACACIA, OAK)},
};
/* clang-format on */

static climate_zone zone_at(const habitat *place)
{
    climate_zone zone = place->region->zone;
    bool is_cool = zone == ZONE_MEDITERRANEAN || zone == ZONE_SUBTROPICAL ? place->elevation_m > WARM_UP_TO_M
                   : zone == ZONE_ARID || zone == ZONE_TROPICAL           ? place->elevation_m > HOT_UP_TO_M
                                                                          : false;
    bool is_high = place->region->tree_line_m - place->elevation_m < 500;
    return is_high && zone != ZONE_TROPICAL ? ZONE_BOREAL : is_cool ? ZONE_TEMPERATE : zone;
}

static float palm_share(const habitat *place, climate_zone zone)
{
    if (zone == ZONE_TROPICAL)
        return place->is_planted ? 0.45F : 0.12F;
    if (!place->is_planted || place->elevation_m > 700)
        return 0;
    return zone == ZONE_ARID && place->region->latitude < 37 ? 0.5F
           : zone == ZONE_SUBTROPICAL                        ? 0.25F
           : zone == ZONE_MEDITERRANEAN                      ? 0.14F
                                                             : 0;
}

static float conifer_share(const habitat *place, climate_zone zone)
{
    if (zone == ZONE_TROPICAL || place->is_planted)
        return zone == ZONE_TROPICAL ? 0 : zone == ZONE_MEDITERRANEAN || zone == ZONE_RAINY_COAST ? 0.15F : 0;
    float below_line = place->region->tree_line_m - place->elevation_m;
    float least = zone == ZONE_RAINY_COAST ? 0.6F : zone == ZONE_MEDITERRANEAN ? 0.3F : 0;
    return MAX(smooth_step(1.15F - below_line / 2200 + 0.2F * place->stand), least);
}

tree_kind species_choose(tree_kind wanted, const habitat *place, uint64_t seed)
{
    if (wanted >= FIRST_SPECIES)
        return wanted;
    climate_zone zone = zone_at(place);
    float dice = hash_fraction(seed);
    if (wanted == TREE_SHRUB)
        return zone == ZONE_ARID && !place->is_planted && dice < 0.6F ? TREE_SAGE
               : place->is_planted && dice < 0.3F                     ? TREE_AZALEA
                                                                      : TREE_BUSH;
    if (wanted == TREE_MIXED && dice < palm_share(place, zone))
        return TREE_PALM;
    bool is_conifer =
        wanted == TREE_CONIFER || (wanted == TREE_MIXED && 1 - dice < conifer_share(place, zone));
    if (!is_conifer && place->is_dry && !place->is_planted && (zone == ZONE_TROPICAL || zone == ZONE_ARID))
        return place->region->latitude < 34 ? TREE_ACACIA : TREE_JUNIPER;
    const flora *local = &floras[zone];
    /* The winters of a high desert are too cold for olives and acacias. */
    bool is_frosty = zone == ZONE_ARID && place->elevation_m > WARM_UP_TO_M && place->region->latitude >= 34;
    const tree_kind *mix = is_conifer                        ? local->conifer
                           : place->is_planted && !is_frosty ? local->planted
                                                             : local->broadleaf;
    /* Neighbours are mostly of one species, as in a stand or along a street. */
    float pick = 0.5F + 0.5F * place->stand + 0.5F * (hash_fraction(hash_mix(seed, 1)) - 0.5F);
    return mix[CLAMP((int)(pick * MIX_SIZE), 0, MIX_SIZE - 1)];
}
