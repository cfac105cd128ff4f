#include "gen/tree_list.h"

#include "gen/generator_state.h"

bool generator_list_trees(generator *gen, column_box area, tree_visitor *visit, void *context, error *err)
{
    static const char *const sources[] = {[FROM_COVER] = "landcover",
                                          [FROM_PLANTING] = "planted",
                                          [FROM_IMAGERY] = "imagery",
                                          [FROM_CANOPY] = "canopy",
                                          [FROM_MAP] = "mapped"};
    g_autoptr(cache_entry) held = generator_plan(gen, area.min, err);
    if (!held)
        return false;
    const GArray *trees = ((const tile_plan *)cache_value(held))->ground->trees;
    for (guint n = 0; n < trees->len; n++) {
        const tree *one = &g_array_index(trees, tree, n);
        column_pos foot = column_of_block(one->foot);
        if (!box_contains(area, foot) || tree_is_shrub(one->kind))
            continue;
        visit(&(listed_tree){geo_to_lat_lon(gen->frame, column_centre(foot)),
                             geo_metres(gen->frame, one->height),
                             geo_metres(gen->frame, 2 * one->radius - 0.6), sources[one->source],
                             tree_kind_names[one->kind + 1]},
              context);
    }
    return true;
}
