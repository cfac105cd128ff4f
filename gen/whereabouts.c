/* A place in the words that a local would use. */
#include "gen/field/outline.h"
#include "gen/generator_state.h"

#define STREET_REACH_M 60.0
/* A path by the road is still that road. */
#define PATH_HANDICAP_M 6.0

static bool name_nearest_street(generator *gen, map_point at, char *out, error *err)
{
    column_pos column = column_of_point(at);
    double least = geo_blocks(gen->frame, STREET_REACH_M);
    g_autoptr(feature_list) ways =
        osm_find(gen->mapped, box_grown((column_box){column, column}, (int32_t)least), THEME_WAY, err);
    for (size_t i = 0; ways && i < ways->count; i++) {
        const feature *way = &ways->items[i];
        const char *name = tag_value(way->tags, "name");
        if (!name || !tag_is_set(way->tags, "highway") || way->themes & THEME_STRUCTURE)
            continue;
        bool is_path = tag_is(way->tags, "highway", "footway") || tag_is(way->tags, "highway", "cycleway");
        double distance = point_distance(at, outline_nearest(way->parts, way->part_count, at)) +
                          is_path * geo_blocks(gen->frame, PATH_HANDICAP_M);
        if (distance < least)
            column_name_copy(out, name);
        least = fmin(least, distance);
    }
    return ways != NULL;
}

bool generator_whereabouts(generator *gen, block_pos feet, whereabouts *out, error *err)
{
    *out = (whereabouts){0};
    column_pos at = column_of_block(feet);
    g_autoptr(cache_entry) held = generator_plan(gen, at, err);
    if (!held || !models_name_at(gen->placed, at, out->within, sizeof out->within, err))
        return false;
    const tile_plan *made = cache_value(held);
    const plan_column *column = plan_at(made->ground, at);
    uint16_t level = feet.y < column->ground_y      ? column->bore
                     : feet.y > column->water_y + 2 ? column->bridge
                                                    : 0;
    const plan_owner *owner = city_plan_owner(made->town, level ? level : column->owner);
    out->is_on_street = level || column->use == USE_PAVEMENT || column->use == USE_ROAD;
    if (owner && owner->name && (!*out->within || column->use == USE_BUILDING))
        column_name_copy(out->is_on_street ? out->street : out->within, owner->name);
    return *out->street || name_nearest_street(gen, column_centre(at), out->street, err);
}
