/* How far a change of the ground is felt, judged by what is mapped around it. */
#include "gen/design/design.h"
#include "gen/generator_state.h"

enum {
    CROWN_REACH = 2 * TILE_APRON,
    GRADING_REACH = 120,  /* along a way, over which its level is smoothed */
    WAYSIDE_REACH = 32,   /* its width and its banks */
    APPROACH_REACH = 160, /* of the ramps to a bridge or tunnel */
    LONGEST_CULVERT = 256,
};

static column_box add_ways(survey *around, column_box changed, column_box felt)
{
    feature_list ways = survey_features(around, box_grown(changed, CROWN_REACH), THEME_WAY);
    for (size_t i = 0; i < ways.count; i++) {
        column_box graded = box_intersection(ways.items[i].box, box_grown(changed, GRADING_REACH));
        felt = box_union(felt, box_grown(graded, WAYSIDE_REACH));
    }
    return felt;
}

static column_box add_culverts(survey *around, column_box changed, column_box felt)
{
    feature_list waters = survey_features(around, changed, THEME_WATER);
    for (size_t i = 0; i < waters.count; i++) {
        const feature *line = &waters.items[i];
        if (line->shape == SHAPE_LINE && tag_value(line->tags, "tunnel"))
            felt = box_union(felt, box_intersection(box_grown(line->box, CROWN_REACH),
                                                    box_grown(changed, LONGEST_CULVERT)));
    }
    return felt;
}

/* A deck or a bore passes its level on to those that it meets, and they to their ramps. */
static column_box add_structures(survey *around, column_box changed, column_box felt)
{
    column_box reached = NOWHERE, searched = box_grown(changed, APPROACH_REACH);
    for (int round = 0; round < 2 && !box_is_empty(searched); round++) {
        feature_list found = survey_features(around, searched, THEME_STRUCTURE);
        for (size_t i = 0; i < found.count; i++)
            reached = box_union(reached, found.items[i].box);
        searched = reached = box_intersection(reached, box_grown(changed, STRUCTURE_REACH));
    }
    return box_is_empty(reached) ? felt : box_union(felt, box_grown(reached, APPROACH_REACH));
}

bool generator_influence(generator *gen, column_box changed, column_box *out, error *err)
{
    *out = box_grown(models_extent(gen->placed, changed), CROWN_REACH);
    if (osm_is_empty(gen->mapped))
        return true;
    /* A building's walls depend on its neighbours' heights. */
    *out = city_model_reach(gen->town, city_model_reach(gen->town, *out));
    g_autoptr(survey) around = survey_new(gen->mapped, gen->stack, gen->frame);
    *out = add_culverts(around, changed, *out);
    if (gen->config->city.streets)
        *out = add_structures(around, changed, add_ways(around, changed, *out));
    return survey_check(around, err);
}
