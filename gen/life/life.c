#include "gen/generator_state.h"
#include "gen/life/finding.h"

bool generator_has_life(const generator *gen)
{
    return !osm_is_empty(gen->mapped);
}

chunk_life *generator_life(generator *gen, const chunk *blocks, error *err)
{
    column_box area = box_of_chunk(blocks->pos);
    g_autoptr(cache_entry) held = generator_plan(gen, area.min, err);
    g_autoptr(feature_list) mapped =
        held ? osm_find(gen->mapped, box_grown(area, LIFE_REACH), THEME_WAY | THEME_POINT, err) : NULL;
    if (!mapped)
        return NULL;
    const tile_plan *made = cache_value(held);
    life_finder finder = {city_inputs_of(gen->town), made->ground, made->town, blocks, area, *mapped};
    chunk_life *life = g_new0(chunk_life, 1);
    life->clocks = g_array_new(FALSE, FALSE, sizeof(clock_site));
    if (gen->config->life.pedestrians)
        find_footings(&finder, &life->walks);
    if (gen->config->life.clocks)
        find_clocks(&finder, life->clocks);
    return life;
}

void chunk_life_free(chunk_life *life)
{
    if (life)
        g_array_unref(life->clocks);
    g_free(life);
}
