/* Trees that are mapped one by one, or as rows. */
#include "gen/land/steps.h"

#define TALLEST_TREE_M 116
#define WIDEST_CROWN_M 60

enum { LONGEST_GENUS = 32 };

typedef struct {
    int kind; /* 0 for none, or a tree_kind plus one */
    float height_m, spacing_m;
} tree_look;

const style_table tree_table = {
    "tree",
    (const style_field[]){
        {"kind", STYLE_CHOICE, offsetof(tree_look, kind), .choices = tree_kind_names},
        {"height", STYLE_NUMBER, offsetof(tree_look, height_m), .min = 1, .max = TALLEST_TREE_M},
        {"spacing", STYLE_NUMBER, offsetof(tree_look, spacing_m), .min = 1, .max = 100},
        {0},
    },
};

/* The first word of a Latin name, under whichever key it has. */
static void read_genus(tag_list tags, char out[LONGEST_GENUS])
{
    static const char *const keys[] = {"genus", "species", "taxon", "genus:la", "species:la"};
    const char *name = NULL;
    for (size_t n = 0; n < G_N_ELEMENTS(keys) && !name; n++)
        name = tag_value(tags, keys[n]);
    g_strlcpy(out, name ? name : "", LONGEST_GENUS);
    out[strcspn(out, " _;,")] = 0;
}

static void plant(draft *tile, const feature *mapped, tree_look look, map_point point)
{
    plan_ask_tree(tile->ground,
                  (tree_wish){column_of_point(point), (tree_kind)(look.kind - 1),
                              (float)tag_metres(mapped->tags, "height", 1, TALLEST_TREE_M, 0),
                              (float)tag_metres(mapped->tags, "diameter_crown", 1, WIDEST_CROWN_M, 0),
                              look.height_m, FROM_MAP});
}

/* Evenly, from one end to the other. */
static void plant_row(draft *tile, const feature *row, tree_look look)
{
    const polyline *line = row->parts;
    double length = 0, passed = 0;
    for (size_t i = 1; i < line->count; i++)
        length += point_distance(line->points[i - 1], line->points[i]);
    double spacing =
        length / fmax(round(length / fmax(geo_blocks(tile->inputs->frame, look.spacing_m), 2)), 1);
    int planted = 0;
    for (size_t i = 1; i < line->count && length > 0; i++) {
        double piece = point_distance(line->points[i - 1], line->points[i]);
        for (; piece > 0 && planted * spacing <= passed + piece + 1e-6; planted++)
            plant(tile, row, look,
                  point_between(line->points[i - 1], line->points[i], (planted * spacing - passed) / piece));
        passed += piece;
    }
}

void mapped_trees_plant(draft *tile)
{
    feature_list found =
        survey_features(tile->around, box_grown(tile->area, TILE_APRON), THEME_POINT | THEME_LINE);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        tree_look look = {0};
        char genus[LONGEST_GENUS];
        if (!tag_value(next->tags, "natural"))
            continue;
        read_genus(next->tags, genus);
        style_apply(tile->inputs->sheet, &tree_table, next->tags,
                    *genus ? TAGS({"@genus", genus}) : (tag_list){0}, &look);
        if (look.kind > 0 && next->shape == SHAPE_POINT)
            plant(tile, next, look, next->parts->points[0]);
        else if (look.kind > 0)
            plant_row(tile, next, look);
    }
}
