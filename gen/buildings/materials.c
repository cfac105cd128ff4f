#include "gen/buildings/materials.h"

#include <math.h>

#include "gen/models/voxelize/facade.h"

/* In Oklab: how much nearer a block must be to win although it is of another stuff, or has no stairs. */
#define OTHER_MATERIAL_HANDICAP 0.05F
#define NO_STAIRS_HANDICAP 0.05F
#define HUE_WEIGHT 2.0F

typedef struct {
    block_choices blocks;
    bool is_exclusive;
} material_style;

const style_table material_table = {
    "material",
    (const style_field[]){{.name = "blocks", STYLE_BLOCKS, offsetof(material_style, blocks)},
                          {.name = "exclusive", STYLE_SWITCH, offsetof(material_style, is_exclusive)},
                          {0}}};

typedef struct {
    block_state full, stairs, slab;
} block_family;

#define FAMILY(full, stem)                                       \
    {                                                            \
        BLOCK_##full, BLOCK_##stem##_STAIRS, BLOCK_##stem##_SLAB \
    }
#define ALIKE(name) FAMILY(name, name)
#define PLURAL(name) FAMILY(name##S, name)
#define WOOD(name) FAMILY(name##_PLANKS, name)

// clang-format off
static const block_family families[] = {
    PLURAL(BRICK), PLURAL(STONE_BRICK), PLURAL(MUD_BRICK), PLURAL(RESIN_BRICK), PLURAL(NETHER_BRICK),
    PLURAL(RED_NETHER_BRICK), PLURAL(DEEPSLATE_TILE), PLURAL(DEEPSLATE_BRICK), PLURAL(TUFF_BRICK),
    PLURAL(PRISMARINE_BRICK), PLURAL(END_STONE_BRICK), PLURAL(POLISHED_BLACKSTONE_BRICK),
    ALIKE(STONE), ALIKE(COBBLESTONE), ALIKE(GRANITE), ALIKE(POLISHED_GRANITE), ALIKE(ANDESITE),
    ALIKE(POLISHED_ANDESITE), ALIKE(POLISHED_DIORITE), ALIKE(POLISHED_TUFF), ALIKE(POLISHED_DEEPSLATE),
    ALIKE(COBBLED_DEEPSLATE), ALIKE(POLISHED_BLACKSTONE), ALIKE(SMOOTH_QUARTZ), ALIKE(SMOOTH_SANDSTONE),
    ALIKE(SMOOTH_RED_SANDSTONE), ALIKE(DARK_PRISMARINE), ALIKE(BAMBOO_MOSAIC),
    ALIKE(WAXED_CUT_COPPER), ALIKE(WAXED_EXPOSED_CUT_COPPER), ALIKE(WAXED_WEATHERED_CUT_COPPER),
    ALIKE(WAXED_OXIDIZED_CUT_COPPER),
    WOOD(OAK), WOOD(SPRUCE), WOOD(BIRCH), WOOD(JUNGLE), WOOD(ACACIA), WOOD(DARK_OAK), WOOD(MANGROVE),
    WOOD(CHERRY), WOOD(PALE_OAK), WOOD(WARPED),
    {BLOCK_SMOOTH_STONE, BLOCK_AIR, BLOCK_SMOOTH_STONE_SLAB},
};
// clang-format on

static block_family family_of(block_state block)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (families[i].full == block)
            return families[i];
    }
    return (block_family){block, BLOCK_AIR, BLOCK_AIR};
}

block_state material_stairs(block_state block)
{
    return family_of(block).stairs;
}

block_state material_slab(block_state block)
{
    return family_of(block).slab;
}

typedef struct {
    block_state block;
    oklab colour;
    float handicap;
} candidate;

static candidate candidate_of(block_state block, float handicap, building_surface use)
{
    bool lacks_stairs = use == SURFACE_PITCHED_ROOF && material_stairs(block) == BLOCK_AIR;
    return (candidate){
        block, oklab_from_rgb(use == SURFACE_WALL ? block_side_colour(block) : block_top_colour(block)),
        handicap + (lacks_stairs ? NO_STAIRS_HANDICAP : 0)};
}

/* The blocks of models, without glass; for pitched roofs also all that have stairs. */
static const GArray *any_material(building_surface use)
{
    static GArray *lists[SURFACE_PITCHED_ROOF + 1];
    if (g_once_init_enter(&lists[use])) {
        GArray *list = g_array_new(FALSE, FALSE, sizeof(candidate));
        for (const building_block *row = building_blocks; row < building_blocks + building_block_count;
             row++) {
            /* Boards on a wall tell of wood, whatever their colour. */
            bool is_boarded = use == SURFACE_WALL && g_str_has_suffix(block_name(row->block), "_planks");
            candidate choice =
                candidate_of(row->block, row->handicap + is_boarded * OTHER_MATERIAL_HANDICAP, use);
            if (!row->glass)
                g_array_append_val(list, choice);
        }
        for (size_t i = 0; use == SURFACE_PITCHED_ROOF && i < G_N_ELEMENTS(families); i++) {
            candidate choice = candidate_of(families[i].full, 0.01F, use);
            g_array_append_val(list, choice);
        }
        g_once_init_leave(&lists[use], list);
    }
    return lists[use];
}

/* Leaves the whole distance in the handicap of the best. */
static void consider(candidate *best, candidate choice, oklab wanted, float handicap)
{
    float l = wanted.l - choice.colour.l, a = wanted.a - choice.colour.a, b = wanted.b - choice.colour.b;
    choice.handicap += handicap + sqrtf(l * l + HUE_WEIGHT * HUE_WEIGHT * (a * a + b * b));
    if (choice.handicap < best->handicap)
        *best = choice;
}

block_state material_block(const style *sheet, const rgb *colour, const char *material, building_surface use)
{
    material_style stuff = {0};
    if (material)
        style_apply(sheet, &material_table, TAGS({"material", material}),
                    TAGS({"@roof", use == SURFACE_WALL ? "no" : "yes"}), &stuff);
    if (!colour)
        return block_chosen(&stuff.blocks, 0);

    oklab wanted = oklab_from_rgb(*colour);
    candidate best = {.handicap = INFINITY};
    for (int i = 0; i < stuff.blocks.count; i++)
        consider(&best, candidate_of(stuff.blocks.items[i], 0, use), wanted, 0);
    const GArray *others = any_material(use);
    for (guint i = 0; i < others->len && !(stuff.is_exclusive && stuff.blocks.count > 0); i++)
        consider(&best, g_array_index(others, candidate, i), wanted, OTHER_MATERIAL_HANDICAP);
    return best.block;
}
