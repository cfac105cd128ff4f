#include "gen/buildings/inside/shafts.h"
#include "gen/buildings/walls/frontage.h"

static void clear_door(void *entry)
{
    g_free(((door *)entry)->number);
    g_free(((door *)entry)->name);
}

facade *facade_settle(const building *house, const city_inputs *inputs, vicinity *near, size_t *size)
{
    facade *looks = g_new(facade, 1);
    *looks = (facade){.dresses = dress_building(house, inputs),
                      .first_edges = g_new0(int, house->volume_count + 1),
                      .doors = g_array_new(FALSE, FALSE, sizeof(door)),
                      .fronts = g_array_new(FALSE, FALSE, sizeof(front)),
                      .shafts = g_array_new(FALSE, FALSE, sizeof(shaft))};
    g_array_set_clear_func(looks->doors, clear_door);
    for (size_t i = 0; i < house->volume_count; i++)
        looks->first_edges[i + 1] = looks->first_edges[i] + (int)house->volumes[i].edge_count;
    size_t edge_count = (size_t)looks->first_edges[house->volume_count];
    looks->rhythms = g_new0(edge_rhythm, edge_count + 1);
    for (size_t i = 0; i < house->volume_count; i++)
        rhythm_of_volume(&house->volumes[i], looks->rhythms + looks->first_edges[i]);

    g_auto(rooms) inside = rooms_of(house, looks->dresses);
    frontage_settle(looks, &inside, inputs, near);
    if (inputs->config->city.buildings == BUILDINGS_FULL)
        shafts_settle(looks, &inside);

    enum { ARRAYS_BYTES = 300, TEXTS_BYTES = 48 };
    *size += sizeof *looks + ARRAYS_BYTES + house->volume_count * (sizeof(dress) + sizeof(int)) +
             edge_count * sizeof(edge_rhythm) + looks->doors->len * (sizeof(door) + TEXTS_BYTES) +
             looks->fronts->len * sizeof(front) + looks->shafts->len * sizeof(shaft);
    return looks;
}

void facade_free(facade *looks)
{
    if (!looks)
        return;
    g_free(looks->dresses);
    g_free(looks->first_edges);
    g_free(looks->rhythms);
    g_array_unref(looks->doors);
    g_array_unref(looks->fronts);
    g_array_unref(looks->shafts);
    g_free(looks);
}

block_state facade_wall_block(const facade *looks, size_t volume)
{
    return looks->dresses[volume].blocks[PART_WALL];
}

block_state facade_trim_block(const facade *looks, size_t volume)
{
    return looks->dresses[volume].blocks[PART_TRIM];
}
