#include "gen/grounds/steps.h"

static bool is_furnished(const draft *tile)
{
    return geo_blocks(tile->inputs->frame, 1) >= LEAST_FURNISHED_SCALE;
}

grounds *grounds_begin(draft *tile)
{
    grounds *work = g_new(grounds, 1);
    *work = (grounds){.tile = tile,
                      .parks = g_array_new(FALSE, FALSE, sizeof(park)),
                      .paths = g_array_new(FALSE, FALSE, sizeof(feature)),
                      .memory = g_ptr_array_new_with_free_func(g_free),
                      .is_wanted = g_malloc0(TILE_COLUMNS)};
    tile->garden_walls = g_array_new(FALSE, FALSE, sizeof(garden_wall));
    if (tile->inputs->config->city.parks && is_furnished(tile)) {
        banks_shape(work);
        parks_find(work);
        tile->invented_ways = (feature_list){(const void *)work->paths->data, work->paths->len};
    }
    return work;
}

/* What is mapped comes before what is invented, and plants come last, when the ground is final. */
void grounds_finish(grounds *work, buildings *settled, const building_plan *standing)
{
    draft *tile = work->tile;
    const city_settings *chosen = &tile->inputs->config->city;
    if (!is_furnished(tile))
        return;
    if (chosen->parks)
        amenities_build(work);
    if (pools_are_sought(tile->inputs))
        pools_fill(tile);
    bool has_walls = chosen->buildings <= BUILDINGS_SHELL;
    if (chosen->yards)
        power_lines_hang(tile);
    if (chosen->yards && has_walls)
        yards_lay(work, settled);
    if (chosen->parks) {
        for (size_t i = 0; has_walls && i < building_plan_count(standing); i++)
            restroom_roof(tile, building_plan_at(standing, i));
        parks_furnish(work);
        banks_plant(work);
    }
    if (chosen->ivy)
        ivy_grow(work, has_walls ? standing : NULL);
}

void grounds_free(grounds *work)
{
    work->tile->invented_ways = (feature_list){0};
    g_clear_pointer(&work->tile->garden_walls, g_array_unref);
    g_array_unref(work->parks);
    g_array_unref(work->paths);
    g_ptr_array_unref(work->memory);
    g_free(work->waters);
    g_free(work->is_wanted);
    g_free(work);
}
