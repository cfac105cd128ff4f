/* The order in which a tile is planned and a chunk is painted. */
#include "core/block_entity.h"
#include "gen/design/design.h"
#include "gen/generator_state.h"

typedef struct {
    generator *gen;
    tile_pos tile;
} plan_request;

void tile_plan_free(void *made)
{
    tile_plan *whole = made;
    city_plan_free(whole->town);
    plan_free(whole->ground);
    g_free(whole);
}

static void keep_designed_paths_clear(generator *gen, plan *ground, const terrain *land)
{
    g_autoptr(earthworks) works = overlay_earthworks(generator_overlay(gen));
    if (earthworks_stamp_before(works, STAGE_COUNT, grid_area(ground->cells)) == 0)
        return;
    g_autofree bool *is_path = g_new0(bool, field_count(ground->cells.size));
    earthworks_mark_paths(works, ground->cells, band_of(land->tile, LAYER_ELEVATION), is_path);
    for (size_t i = 0; i < field_count(ground->cells.size); i++) {
        if (is_path[i] && ground->columns[i].use == USE_FREE)
            ground->columns[i].use = USE_KEPT_CLEAR;
    }
}

static bool plan_growth(generator *gen, plan *ground, const terrain *land, const uint8_t *under_model,
                        error *err)
{
    const terrain_settings *chosen = gen->planning.settings;
    for (size_t i = 0; i < field_count(ground->cells.size); i++)
        blockers_mark(&ground->roofed, i, under_model[i]);
    keep_designed_paths_clear(gen, ground, land);
    plan_mark_blockers(ground);
    if (chosen->trees) {
        g_autoptr(crowns) seen = crowns_new();
        if (chosen->crowns && !crowns_find(seen, gen->all, gen->frame, land->tile, err))
            return false;
        plan_choose_trees(ground, land, seen);
    }
    plan_sow_fields(ground, land);
    plan_sow_plants(ground, land);
    return true;
}

static void *make_plan(void *context, size_t *size, error *err)
{
    const plan_request *request = context;
    generator *gen = request->gen;
    if (!supply_await(gen, request->tile, err))
        return NULL;
    g_autoptr(cache_entry) tile = layers_tile(gen->stack, request->tile, err);
    grid cells = tile_grid(request->tile);
    g_autofree uint8_t *under_model = g_malloc0(field_count(cells.size));
    if (!tile || !models_mark(gen->placed, grid_area(cells), under_model, err))
        return NULL;

    terrain land;
    terrain_prepare(&land, cache_value(tile), &gen->planning);
    tile_plan *made = g_new(tile_plan, 1);
    made->ground = plan_make(&land);
    made->town = city_plan_make(gen->town, &land, made->ground, under_model, err);
    bool ok = made->town && plan_growth(gen, made->ground, &land, under_model, err);
    terrain_clear(&land);
    if (!ok) {
        tile_plan_free(made);
        return NULL;
    }
    *size = sizeof(plan) + made->ground->trees->len * sizeof(tree) + city_plan_size(made->town);
    return made;
}

static uint64_t key_of(generator *gen, tile_pos tile)
{
    return xz_key(tile.x, tile.z) + overlay_stamp(generator_overlay(gen), grid_area(tile_grid(tile)));
}

cache_entry *generator_plan(generator *gen, column_pos at, error *err)
{
    plan_request request = {gen, tile_of_column(at)};
    g_auto(design_pin) pin = overlay_pin(generator_overlay(gen), NULL);
    return cache_get_or_yield(gen->plans, key_of(gen, request.tile), make_plan, &request, err);
}

cache_entry *generator_keep_plan(generator *gen, chunk_pos pos)
{
    return cache_peek(gen->plans, key_of(gen, tile_of_column(box_of_chunk(pos).min)));
}

/* A later painter may have taken a sign's place. */
static void drop_stray_texts(chunk *blocks)
{
    for (guint i = blocks->signs ? blocks->signs->len : 0; i-- > 0;) {
        block_pos at = g_array_index(blocks->signs, chunk_sign, i).at;
        if (!block_is_sign(chunk_get(blocks, at.x & 15, at.y, at.z & 15)))
            chunk_remove_signs(blocks, at, at);
    }
}

chunk *generator_chunk(generator *gen, chunk_pos pos, error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(gen), NULL);
    g_autoptr(cache_entry) held = generator_plan(gen, box_of_chunk(pos).min, err);
    if (!held)
        return NULL;
    const tile_plan *made = cache_value(held);
    g_autoptr(chunk) blocks = chunk_new(pos, geo_height(gen->frame));
    plan_paint_ground(made->ground, blocks);
    if (gen->planning.settings->ores)
        plan_paint_ores(made->ground, blocks);
    city_paint(made->town, made->ground, blocks);
    if (!models_paint(gen->placed, blocks, err))
        return NULL;
    plan_paint_growth(made->ground, blocks);
    drop_stray_texts(blocks);
    return g_steal_pointer(&blocks);
}
