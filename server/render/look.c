#include "server/render/look.h"

#include <glib.h>

typedef struct {
    const char *names; /* a regular expression */
    material material;
    shape_kind shape;
    tint tint;
} look_rule;

/* First match wins. */
static const look_rule look_rules[] = {
    {"^(.*air|light|barrier|structure_void|tripwire)$", MATERIAL_AIR, .shape = SHAPE_CUBE},
    {"^(water|bubble_column|kelp.*|.*seagrass)$", MATERIAL_WATER, .tint = TINT_WATER},
    {"^lava$|^powder_snow$", MATERIAL_SOLID, .shape = SHAPE_CUBE},
    {"glass$", MATERIAL_GLASS, .shape = SHAPE_CUBE},
    {"glass_pane$", MATERIAL_GLASS, .shape = SHAPE_PANE},
    {"^grass_block$", MATERIAL_SOLID, .tint = TINT_GRASS},
    {"^(oak|jungle|acacia|dark_oak|mangrove)_leaves$", MATERIAL_SOLID, .tint = TINT_FOLIAGE},
    {"_slab$", MATERIAL_SOLID, .shape = SHAPE_SLAB},
    {"_stairs$", MATERIAL_SOLID, .shape = SHAPE_STAIRS},
    {"^snow$|carpet$|_plate$|^leaf_litter$", MATERIAL_SOLID, .shape = SHAPE_LAYER},
    {"rail$", MATERIAL_SOLID, .shape = SHAPE_RAIL},
    {"_wall$", MATERIAL_SOLID, .shape = SHAPE_WALL},
    {"_fence$", MATERIAL_SOLID, .shape = SHAPE_FENCE},
    {"_gate$", MATERIAL_SOLID, .shape = SHAPE_GATE},
    {"_bars$", MATERIAL_SOLID, .shape = SHAPE_BARS},
    {"chain$|_rod$", MATERIAL_SOLID, .shape = SHAPE_ROD},
    {"^bamboo$", MATERIAL_SOLID, .shape = SHAPE_STALK},
    {"_door$", MATERIAL_SOLID, .shape = SHAPE_DOOR},
    {"_trapdoor$", MATERIAL_SOLID, .shape = SHAPE_TRAPDOOR},
    {"^ladder$", MATERIAL_SOLID, .shape = SHAPE_LADDER},
    {"_wall_banner$", MATERIAL_SOLID, .shape = SHAPE_BANNER},
    {"_hanging_sign$", MATERIAL_SOLID, .shape = SHAPE_HANGING_SIGN},
    {"_wall_sign$", MATERIAL_SOLID, .shape = SHAPE_WALL_SIGN},
    {"_sign$", MATERIAL_SOLID, .shape = SHAPE_SIGN},
    {"_button$", MATERIAL_PLANT, .shape = SHAPE_BUTTON},
    {"(^|copper_|soul_)lantern$", MATERIAL_PLANT, .shape = SHAPE_LANTERN},
    {"^potted_|candle$", MATERIAL_PLANT, .shape = SHAPE_TUFT},
    {"^(short_grass|fern|tall_grass|large_fern)$", MATERIAL_PLANT, SHAPE_BLADES, TINT_GRASS},
    {"^sugar_cane$", MATERIAL_PLANT, SHAPE_STALK, TINT_GRASS},
    {"^dead_bush$|^sweet_berry", MATERIAL_PLANT, .shape = SHAPE_BLADES},
    {"^(wheat|potatoes|carrots|beetroots)$", MATERIAL_PLANT, .shape = SHAPE_CROP},
    {"^vine$", MATERIAL_PLANT, SHAPE_CREEPER, TINT_FOLIAGE},
    {"^glow_lichen$", MATERIAL_PLANT, .shape = SHAPE_CREEPER},
    {"^lily_pad$", MATERIAL_SOLID, .shape = SHAPE_PAD},
    {"^pink_petals$", MATERIAL_PLANT, .shape = SHAPE_PETALS},
    {"^cactus$", MATERIAL_SOLID, .shape = SHAPE_CACTUS},
};

/* The mean colour of a flower is that of its stem. */
static const struct {
    block_state block;
    rgb petals;
} flowers[] = {
    {BLOCK_DANDELION, {250, 220, 50}},    {BLOCK_SUNFLOWER, {250, 200, 40}},
    {BLOCK_POPPY, {220, 40, 35}},         {BLOCK_ROSE_BUSH, {200, 30, 40}},
    {BLOCK_RED_TULIP, {220, 50, 40}},     {BLOCK_ORANGE_TULIP, {240, 140, 40}},
    {BLOCK_PINK_TULIP, {240, 180, 220}},  {BLOCK_WHITE_TULIP, {240, 240, 240}},
    {BLOCK_OXEYE_DAISY, {245, 245, 230}}, {BLOCK_AZURE_BLUET, {220, 228, 240}},
    {BLOCK_CORNFLOWER, {80, 110, 230}},   {BLOCK_BLUE_ORCHID, {50, 180, 240}},
    {BLOCK_ALLIUM, {180, 120, 230}},      {BLOCK_LILAC, {200, 150, 205}},
    {BLOCK_PEONY, {230, 180, 235}},       {BLOCK_LILY_OF_THE_VALLEY, {245, 245, 245}},
};
static const look_rule obstacle_rule = {.material = MATERIAL_SOLID};
static const look_rule ornament_rule = {.material = MATERIAL_PLANT, SHAPE_TUFT};

/* First match wins, and what none matches is rough. */
static const struct {
    const char *names;
    pattern pattern;
} pattern_rules[] = {
    {"door$", PATTERN_PANELLED},
    {"^brick", PATTERN_BRICKS},
    {"(nether|mud|resin)_brick|_tile", PATTERN_SMALL_BLOCKS},
    {"_brick|cut_", PATTERN_ASHLAR},
    {"_(log|wood|pillar)$", PATTERN_BARK},
    {"_planks$|_sign$|(oak|spruce|birch|jungle|acacia|mangrove|cherry)_(slab|stairs)", PATTERN_BOARDS},
    {"glass|^polished|^smooth_stone|^chiseled|(iron|gold|copper)_block|^sea_lantern|_lamp$", PATTERN_FRAMED},
    {"concrete$|terracotta$|^smooth|quartz", PATTERN_SMOOTH},
};

static float linear_of(uint8_t channel)
{
    return powf(channel / 255.0F, 2.2F);
}

static vec3 linear_from_rgb(rgb colour)
{
    return (vec3){linear_of(colour.r), linear_of(colour.g), linear_of(colour.b)};
}

static uint8_t channel_of(float linear)
{
    return (uint8_t)(powf(CLAMP(linear, 0, 1), 1 / 2.2F) * 255 + 0.5F);
}

rgb rgb_from_linear(vec3 colour)
{
    return (rgb){channel_of(colour.x), channel_of(colour.y), channel_of(colour.z)};
}

static const look_rule *rule_for(block_state state, GRegex *const *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(look_rules); i++) {
        if (g_regex_match(names[i], block_name(state), 0, NULL))
            return &look_rules[i];
    }
    return block_is(state, BLOCK_COLLIDES) ? &obstacle_rule : &ornament_rule;
}

static pattern pattern_for(block_state state, GRegex *const *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pattern_rules); i++) {
        if (g_regex_match(names[i], block_name(state), 0, NULL))
            return pattern_rules[i].pattern;
    }
    return PATTERN_ROUGH;
}

static look look_of(block_state state, const look_rule *rule, pattern surface, bool coarse)
{
    look out = {linear_from_rgb(block_top_colour(state)), linear_from_rgb(block_side_colour(state)),
                rule->material, rule->tint, .pattern = surface};
    shape_kind shape = rule->shape;
    for (size_t i = 0; rule == &ornament_rule && i < G_N_ELEMENTS(flowers); i++) {
        if (flowers[i].block == block_default(state)) {
            out.top = out.side = linear_from_rgb(flowers[i].petals);
            shape = SHAPE_FLOWER;
        }
    }
    if (!coarse)
        out.shape = shape_of(state, shape);
    else if (rule->material == MATERIAL_PLANT)
        out.material = MATERIAL_AIR;
    return out;
}

/* The blocks' colours already have the tint of the plains. */
static vec3 relative_tint(rgb wanted, rgb plains)
{
    vec3 base = linear_from_rgb(plains);
    return vec_times(linear_from_rgb(wanted), (vec3){1 / base.x, 1 / base.y, 1 / base.z});
}

static void add_tints(look_table *looks)
{
    const biome_traits *plains = &biome_traits_of[BIOME_PLAINS];
    for (int i = 0; i < BIOME_COUNT; i++) {
        looks->tints[i][TINT_NONE] = (vec3){1, 1, 1};
        looks->tints[i][TINT_GRASS] = relative_tint(biome_traits_of[i].grass, plains->grass);
        looks->tints[i][TINT_FOLIAGE] = relative_tint(biome_traits_of[i].foliage, plains->foliage);
        looks->tints[i][TINT_WATER] = relative_tint(biome_traits_of[i].water, plains->water);
    }
}

look_table *look_table_new(bool coarse)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(look_rules); i++)
        g_ptr_array_add(names, g_regex_new(look_rules[i].names, 0, 0, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(pattern_rules); i++)
        g_ptr_array_add(names, g_regex_new(pattern_rules[i].names, 0, 0, NULL));

    look_table *looks = g_new(look_table, 1);
    const look_rule *rule = NULL;
    pattern surface = PATTERN_ROUGH;
    for (int state = 0; state < BLOCK_STATE_COUNT; state++) {
        if (!rule || block_default(state) != block_default(state - 1)) {
            rule = rule_for(block_default(state), (GRegex **)names->pdata);
            surface = pattern_for(state, (GRegex **)names->pdata + G_N_ELEMENTS(look_rules));
        }
        looks->of[state] = look_of(state, rule, surface, coarse);
    }
    add_tints(looks);
    return looks;
}
