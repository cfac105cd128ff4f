#include "gen/city/style_tables.h"

#include "gen/buildings/character.h"
#include "gen/buildings/materials.h"
#include "gen/buildings/walls/frontage.h"
#include "gen/grounds/grounds.h"
#include "gen/land/land.h"
#include "gen/layers/water_kind.h"
#include "gen/streets/furniture.h"
#include "gen/streets/section.h"
#include "gen/structures/looks.h"

// clang-format off
static const style_table *const tables[] = {
    &region_table,
    &purpose_table,
    &height_table,
    &roof_table,
    &material_table,
    &facade_style_table,
    &facade_table,
    &shop_table,
    &street_table,
    &furniture_table,
    &water_table,
    &land_table,
    &barrier_table,
    &tree_table,
    &deck_table,
    &bore_table,
    &span_table,
    &park_table,
    &bank_table,
    &amenity_table,
    &fixture_table,
    &upkeep_table,
    &yard_table,
    &power_table,
    NULL,
};
// clang-format on

style *city_style_load(const char *folder, error *err)
{
    g_autofree char *path = g_build_filename(folder, STYLE_FILE, NULL);
    return style_load(tables, path, err);
}
