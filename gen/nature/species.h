/* Which trees there are, and which of them grow where. */
#pragma once
#include "core/block.h"
#include "gen/nature/climate.h"

typedef enum {
    /* These four leave the species to `species_choose`. */
    TREE_MIXED,
    TREE_BROADLEAF,
    TREE_CONIFER,
    TREE_SHRUB,

    TREE_BUSH,
    TREE_AZALEA,
    TREE_SAGE,
    TREE_FRUIT,
    TREE_CHERRY,
    TREE_OLIVE,
    TREE_OAK,
    TREE_BEECH,
    TREE_MAPLE,
    TREE_LINDEN,
    TREE_PLANE,
    TREE_BIRCH,
    TREE_POPLAR,
    TREE_WILLOW,
    TREE_SPRUCE,
    TREE_PINE,
    TREE_STONE_PINE,
    TREE_CYPRESS,
    TREE_JUNIPER,
    TREE_PALM,
    TREE_ACACIA,
    TREE_TROPICAL,
    TREE_MANGROVE,
    TREE_KINDS,
    FIRST_SPECIES = TREE_BUSH,
} tree_kind;

/* "none", then each kind by name, then NULL. */
extern const char *const tree_kind_names[TREE_KINDS + 2];

typedef enum {
    FORM_BUSH,
    FORM_ROUND,
    FORM_OVAL,
    FORM_VASE,
    FORM_UMBRELLA,
    FORM_CLUMPS,
    FORM_WEEPING,
    FORM_COLUMN,
    FORM_SPIRE,
    FORM_TIERS,
    FORM_PALM,
    FORM_BENT_PALM,
} tree_form;

enum { FORMS_OF_A_SPECIES = 3 };

typedef struct {
    block_state log, limb, leaves;
    float height_m;
    float width_share, bare_share; /* of the height: the crown's diameter, and the trunk below it */
    tree_form forms[FORMS_OF_A_SPECIES];
} species;

/* From FIRST_SPECIES on. */
extern const species species_of[TREE_KINDS];

typedef struct {
    const climate *region;
    float elevation_m;
    float stand; /* from -1 to 1, alike for neighbours */
    bool is_planted, is_dry;
} habitat;

tree_kind species_choose(tree_kind wanted, const habitat *place, uint64_t seed);

static inline bool tree_is_shrub(tree_kind kind)
{
    return kind >= TREE_SHRUB && kind <= TREE_SAGE;
}
