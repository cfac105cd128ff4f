#include "gen/city/city.h"

#include "core/hash.h"
#include "gen/buildings/buildings.h"
#include "gen/buildings/outlines.h"
#include "gen/buildings/walls/facade.h"
#include "gen/grounds/grounds.h"
#include "gen/grounds/yard.h"
#include "gen/land/land.h"
#include "gen/streets/streets.h"
#include "gen/structures/replaced.h"
#include "gen/structures/structures.h"

struct city {
    city_inputs inputs;
    osm_index *mapped;
    layers *stack;
    buildings *houses;
    structures *crossings;
};

struct city_plan {
    sketch *before_buildings, *after_buildings;
    GArray *owners, *footways;
    building_plan *standing;
};

city *city_new(const city_inputs *inputs, osm_index *mapped, layers *stack, size_t memory_budget)
{
    city *town = g_new0(city, 1);
    *town = (city){.inputs = *inputs, .mapped = mapped, .stack = stack};
    town->houses = buildings_new(memory_budget / 8 * 7);
    town->crossings = structures_new(&town->inputs, memory_budget / 8);
    return town;
}

void city_free(city *town)
{
    if (!town)
        return;
    buildings_free(town->houses);
    structures_free(town->crossings);
    g_free(town);
}

const city_inputs *city_inputs_of(const city *town)
{
    return &town->inputs;
}

void city_forget(city *town)
{
    buildings_forget(town->houses);
}

column_box city_model_reach(city *town, column_box area)
{
    error err;
    column_box farthest = box_grown(area, LARGEST_BUILDING + 2 * BUILDING_OVERHANG);
    if (town->inputs.config->city.buildings == BUILDINGS_OFF)
        return area;
    if (MAX(box_width(area), box_depth(area)) > LARGEST_BUILDING)
        return farthest;
    column_box modelled = models_building_extent(town->inputs.placed, area);
    if (osm_is_empty(town->mapped))
        return modelled;
    g_autoptr(survey) around = survey_new(town->mapped, town->stack, town->inputs.frame);
    column_box extent = box_union(modelled, outlines_extent(around, area));
    return survey_check(around, &err) ? extent : farthest;
}

static column_box with_yards(const city *town, column_box area)
{
    return box_grown(area, town->inputs.config->city.yards ? YARD_REACH : 0);
}

column_box city_model_influence(city *town, column_box area)
{
    error err;
    column_box changed = box_union(city_model_reach(town, area), with_yards(town, area));
    if (osm_is_empty(town->mapped))
        return changed;
    column_box farthest = box_union(changed, box_grown(area, LARGEST_BUILDING + STREET_MARGIN));
    if (MAX(box_width(area), box_depth(area)) > LARGEST_BUILDING)
        return farthest;
    g_autoptr(survey) around = survey_new(town->mapped, town->stack, town->inputs.frame);
    changed = box_union(changed, replaceable_bridges_extent(around, area));
    return survey_check(around, &err) ? changed : farthest;
}

bool city_has_models_near(city *town, column_box area)
{
    return models_may_touch(town->inputs.placed, box_grown(area, LARGEST_BUILDING + 2 * BUILDING_OVERHANG));
}

bool city_models_stamp(city *town, column_box area, uint64_t *out, error *err)
{
    models *placed = town->inputs.placed;
    *out = 0;
    if (!city_has_models_near(town, area))
        return true;
    if (!models_stamp(placed, box_union(city_model_reach(town, area), with_yards(town, area)), out, err))
        return false;
    if (osm_is_empty(town->mapped))
        return true;
    g_autoptr(survey) around = survey_new(town->mapped, town->stack, town->inputs.frame);
    *out += replaced_bridges_stamp(placed, around, area);
    return survey_check(around, err);
}

uint64_t city_builder_stamp(const city_inputs *inputs)
{
    const city_settings *chosen = &inputs->config->city;
    const uint64_t parts[] = {style_stamp(inputs->sheet), chosen->buildings, chosen->signs, chosen->yards,
                              chosen->ivy};
    return hash_bytes(hash_bytes(0, &inputs->imagery_pixel_m, sizeof inputs->imagery_pixel_m), parts,
                      sizeof parts);
}

/* A deck or a bore is followed to its ends: to the ways that it meets, and the ground and water there. */
static bool stamp_structures(city *town, column_box tiles, uint64_t *out, error *err)
{
    if (!osm_stamp(town->mapped, box_grown(tiles, CITY_REACH), THEME_STRUCTURE, out, err))
        return false;
    if (*out == 0)
        return true;
    column_box far_area = box_grown(tiles, STRUCTURE_REACH);
    input_stamp ground = {0};
    for (source_role role = 0; role < ROLE_COUNT; role++) {
        if (role == ROLE_ELEVATION || role == ROLE_BATHYMETRY || role == ROLE_LANDCOVER)
            sources_stamp(layers_inputs(town->stack)->all, role, far_area, 1, &ground);
    }
    if (!osm_stamp(town->mapped, far_area, THEME_STRUCTURE | THEME_WAY | THEME_WATER | THEME_COAST, out, err))
        return false;
    *out = hash_mix(*out, ground.given);
    return true;
}

bool city_stamp(city *town, column_box area, uint64_t *out, error *err)
{
    column_box tiles = grid_area(grid_over(area, TILE_SIZE));
    /* A building is settled from all that lies under it. */
    column_box near_area = box_grown(tiles, MAX(CITY_REACH, LARGEST_BUILDING + 4 * BUILDING_OVERHANG));
    uint64_t near, far;
    input_stamp ground;
    *out = pools_are_sought(&town->inputs) ? hash_mix(0, style_stamp(town->inputs.sheet)) : 0;
    if (!osm_stamp(town->mapped, near_area, ~0U, &near, err))
        return false;
    if (near == 0)
        return true;
    if (!stamp_structures(town, tiles, &far, err) || !layers_stamp(town->stack, near_area, &ground, err))
        return false;
    const city_settings *chosen = &town->inputs.config->city;
    const uint64_t parts[] = {near,
                              far,
                              ground.given,
                              style_stamp(town->inputs.sheet),
                              chosen->buildings,
                              chosen->streets,
                              chosen->signs,
                              chosen->parks,
                              chosen->yards,
                              chosen->ivy};
    /* The finest imagery anywhere decides whether roofs and shadows are read from it. */
    double pixel_m = town->inputs.imagery_pixel_m;
    *out = hash_bytes(hash_bytes(0, &pixel_m, sizeof pixel_m), parts, sizeof parts);
    return true;
}

static void clear_owner(void *owner)
{
    g_free((char *)((plan_owner *)owner)->name);
}

/* Buildings claim their ground first, so that nothing else is put on it, and are finished last, when it is
 * known where the streets are. */
static void take_turns(city *town, draft *tile, city_plan *made)
{
    bool has_map = !osm_is_empty(town->mapped);
    block_state *plants = has_map ? land_plan_ground(tile) : NULL;

    made->standing = buildings_claim(town->houses, tile);
    g_autoptr(grounds) between = grounds_begin(tile);

    if (has_map) {
        g_autoptr(structure_set) crossings = structures_near(town->crossings, tile);
        streets_plan(tile, structures_ramps(crossings));
        structures_plan(crossings, tile);
        land_plan_fixtures(tile, plants);
    }

    for (size_t i = 0; i < building_plan_count(made->standing); i++)
        doors_draw(building_plan_at(made->standing, i), tile);
    grounds_finish(between, town->houses, made->standing);
}

city_plan *city_plan_make(city *town, const terrain *land, plan *ground, const uint8_t *under_model,
                          error *err)
{
    column_box area = grid_area(ground->cells), own = box_grown(area, -TILE_APRON);
    city_plan *made = g_new(city_plan, 1);
    *made = (city_plan){.before_buildings = sketch_new(own),
                        .after_buildings = sketch_new(own),
                        .owners = g_array_new(FALSE, FALSE, sizeof(plan_owner)),
                        .footways = g_array_new(FALSE, FALSE, sizeof(block_pos))};
    g_array_set_clear_func(made->owners, clear_owner);
    if (osm_is_empty(town->mapped) && !models_may_touch(town->inputs.placed, area) &&
        !pools_are_sought(&town->inputs))
        return made;

    g_autoptr(survey) around = survey_new(town->mapped, town->stack, town->inputs.frame);
    draft tile = {&town->inputs,
                  around,
                  land,
                  area,
                  ground,
                  under_model,
                  made->before_buildings,
                  made->after_buildings,
                  made->owners,
                  .footways = made->footways};
    take_turns(town, &tile, made);
    if (!survey_check(around, err)) {
        city_plan_free(made);
        return NULL;
    }
    sketch_finish(made->before_buildings);
    sketch_finish(made->after_buildings);
    return made;
}

void city_plan_free(city_plan *made)
{
    if (!made)
        return;
    sketch_free(made->before_buildings);
    sketch_free(made->after_buildings);
    building_plan_free(made->standing);
    g_array_unref(made->owners);
    g_array_unref(made->footways);
    g_free(made);
}

size_t city_plan_size(const city_plan *made)
{
    return sketch_size(made->before_buildings) + sketch_size(made->after_buildings) +
           building_plan_size(made->standing) + made->owners->len * 2 * sizeof(plan_owner) +
           made->footways->len * sizeof(block_pos);
}

const plan_owner *city_plan_owner(const city_plan *made, uint16_t number)
{
    return number > 0 ? &g_array_index(made->owners, plan_owner, number - 1) : NULL;
}

const GArray *city_plan_footways(const city_plan *made)
{
    return made->footways;
}

const building_plan *city_plan_buildings(const city_plan *made)
{
    return made->standing;
}

void city_paint(const city_plan *made, const plan *ground, chunk *blocks)
{
    sketch_paint(made->before_buildings, blocks);
    buildings_paint(made->standing, ground, blocks);
    sketch_paint(made->after_buildings, blocks);
}
