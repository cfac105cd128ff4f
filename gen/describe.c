/* What stands at one column, and which sources decided it. */
#include <math.h>

#include "gen/generator_state.h"

static bool read_role(generator *gen, source_role role, column_pos at, source_reading *out, error *err)
{
    const GPtrArray *list = gen->all->by_role[role];
    const atlas *world = layers_atlas(gen->stack, err);
    if (!world)
        return false;
    bool takes_services = role != ROLE_BATHYMETRY || atlas_flags(world, at) & NEAR_SEA;
    for (guint i = 0; i < list->len; i++) {
        source *from = list->pdata[i];
        if (from->remote && !takes_services)
            continue;
        const raster *file = NULL;
        float values[COLOUR_CHANNELS];
        if (!source_read_pixel(from, column_centre(at), &file, values, err))
            return false;
        if (!file || (role == ROLE_LANDCOVER && legend_class(from->classes, values[0]) == COVER_UNKNOWN))
            continue;
        g_strlcpy(out->path, file->path, sizeof out->path);
        out->pixel_m = file->pixel_m;
        for (out->count = 0; out->count < raster_channels(file) && !isnan(values[out->count]); out->count++)
            out->values[out->count] = values[out->count];
        break;
    }
    return true;
}

bool generator_read_sources(generator *gen, column_pos at, source_reading out[ROLE_COUNT], error *err)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (!read_role(gen, (source_role)role, at, &out[role], err))
            return false;
    }
    return true;
}

static column_kind kind_of(const column_report *report, const plan_column *column, const chunk *blocks,
                           column_pos at, object_kind modelled)
{
    int x = at.x & 15, z = at.z & 15;
    if (*report->model)
        return modelled == OBJECT_BUILDING ? KIND_BUILDING
               : modelled == OBJECT_BRIDGE ? KIND_BRIDGE
               : modelled == OBJECT_TREE   ? KIND_TREE
                                           : KIND_MODEL;
    if (column->bridge)
        return KIND_BRIDGE;
    if (column->use >= USE_PAVEMENT)
        return column->use == USE_BUILDING ? KIND_BUILDING : column->use == USE_RAIL ? KIND_RAIL : KIND_ROAD;
    if (landcover_is_water(column->cover))
        return KIND_WATER;
    if (column->cover == COVER_ROAD || column->cover == COVER_BUILDING)
        return column->cover == COVER_ROAD ? KIND_ROAD : KIND_BUILDING;
    return block_is(chunk_get(blocks, x, chunk_top(blocks, x, z), z), BLOCK_IS_LEAVES) ? KIND_TREE
                                                                                       : KIND_GROUND;
}

const char *column_kind_name(column_kind kind)
{
    static const char *const names[] = {
        [KIND_GROUND] = "ground", [KIND_WATER] = "water",       [KIND_ROAD] = "road",   [KIND_RAIL] = "rail",
        [KIND_BRIDGE] = "bridge", [KIND_BUILDING] = "building", [KIND_MODEL] = "model", [KIND_TREE] = "tree",
    };
    return names[kind];
}

static void name_owner(const tile_plan *made, uint16_t number, mapped_thing *out)
{
    const plan_owner *owner = city_plan_owner(made->town, number);
    if (!owner)
        return;
    out->id = owner->id;
    column_name_copy(out->name, owner->name ? owner->name : "");
}

bool generator_describe(generator *gen, column_pos at, column_report *out, error *err)
{
    *out = (column_report){0};
    g_autoptr(cache_entry) held_tile = layers_tile(gen->stack, tile_of_column(at), err);
    g_autoptr(cache_entry) held_plan = held_tile ? generator_plan(gen, at, err) : NULL;
    g_autoptr(chunk) blocks = held_plan ? generator_chunk(gen, chunk_of_column(at), err) : NULL;
    if (!blocks || !models_name_at(gen->placed, at, out->model, sizeof out->model, err))
        return false;
    object_kind modelled;
    if (!models_kind_at(gen->placed, at, &modelled, err) ||
        !generator_read_sources(gen, at, out->sources, err))
        return false;

    const band_set *tile = cache_value(held_tile);
    size_t i = grid_index(tile->cells, at);
    const tile_plan *made = cache_value(held_plan);
    const plan_column *column = plan_at(made->ground, at);
    name_owner(made, column->bridge ? column->bridge : column->owner, &out->on_top);
    name_owner(made, column->bore, &out->tunnel);
    out->is_name_inherited = *out->model && *out->on_top.name && column->use == USE_BUILDING;
    landcover cover = (landcover)band_of(tile, LAYER_COVER)[i];
    out->kind = kind_of(out, column, blocks, at, modelled);
    out->elevation_m = band_of(tile, LAYER_ELEVATION)[i];
    out->water_depth_m = band_of(tile, LAYER_DEPTH)[i];
    out->ground_y = column->ground_y;
    out->water_depth = column->water_y - column->ground_y;
    out->landcover = cover == COVER_UNKNOWN ? NULL : landcover_classes[cover].name;
    return true;
}
