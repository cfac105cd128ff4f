/* How far a change of the ground is felt, judged by what is mapped around it. */
#include "gen/design/design.h"
#include "gen/field/outline.h"
#include "gen/generator_state.h"

enum {
    MARK_CELL = 32,
    WAYSIDE_REACH = 20,   /* a way's width and its banks */
    GRADING_REACH = 112,  /* along a way, over which its level is smoothed */
    APPROACH_REACH = 144, /* of the ramps to a bridge or tunnel */
    FOOT_APPROACH_REACH = 56,
    LIFT_REACH = 320, /* over which a deck or bore passes a new level on to those that it meets */
    LONGEST_CULVERT = 256,
};

/* What lies along lines is marked on a coarse grid, since a box around it would hold far too much. */
typedef struct {
    survey *around;
    column_box changed;
    grid cells;
    uint8_t *marks;
} marking;

static void mark_box(marking *work, column_box box)
{
    box = box_intersection(box, grid_area(work->cells));
    grid part = grid_over(box, MARK_CELL);
    for (int row = 0; !box_is_empty(box) && row < part.size.height; row++)
        memset(work->marks + grid_index(work->cells, box.min) + (size_t)row * work->cells.size.width, 1,
               (size_t)part.size.width);
}

static column_box box_at(map_point point)
{
    return (column_box){column_of_point(point), column_of_point(point)};
}

/* Returns whether the feature runs through the area, and with `marks` marks the land beside it there. */
static bool follow(marking *work, const feature *mapped, column_box area, bool marks)
{
    bool is_met = mapped->shape != SHAPE_LINE && boxes_overlap(mapped->box, area);
    if (is_met && marks)
        mark_box(work, box_grown(box_intersection(mapped->box, area), WAYSIDE_REACH));
    for (size_t i = 1; mapped->shape == SHAPE_LINE && i < mapped->parts->count; i++) {
        map_point from = mapped->parts->points[i - 1], to = mapped->parts->points[i];
        int pieces = boxes_overlap(box_union(box_at(from), box_at(to)), area)
                         ? (int)(point_distance(from, to) / 8) + 1
                         : 0;
        for (int n = 0; n < pieces; n++) {
            column_box piece = box_union(box_at(point_between(from, to, (double)n / pieces)),
                                         box_at(point_between(from, to, (n + 1.0) / pieces)));
            is_met |= boxes_overlap(piece, area);
            if (marks && boxes_overlap(piece, area))
                mark_box(work, box_grown(piece, WAYSIDE_REACH));
        }
    }
    return is_met;
}

static void mark_ways(marking *work)
{
    column_box near = box_grown(work->changed, WAYSIDE_REACH / 2);
    feature_list ways = survey_features(work->around, near, THEME_WAY);
    for (const feature *way = ways.items; way && way < ways.items + ways.count; way++) {
        if (follow(work, way, near, false))
            follow(work, way, box_grown(work->changed, GRADING_REACH), true);
    }
}

static void mark_culverts(marking *work)
{
    feature_list waters = survey_features(work->around, work->changed, THEME_WATER);
    for (const feature *line = waters.items; line && line < waters.items + waters.count; line++) {
        if (line->shape == SHAPE_LINE && tag_value(line->tags, "tunnel") &&
            follow(work, line, work->changed, false))
            follow(work, line, box_grown(work->changed, LONGEST_CULVERT), true);
    }
}

static map_point end_of(const feature *line, int end)
{
    return line->parts->points[end ? line->parts->count - 1 : 0];
}

/* 0 for what does not come up to the streets. */
static int approach_reach(const feature *line)
{
    const char *highway = tag_value(line->tags, "highway");
    static const char *const paths[] = {"footway",    "path",     "steps", "cycleway",
                                        "pedestrian", "corridor", NULL};
    if (line->shape != SHAPE_LINE ||
        (tag_is(line->tags, "railway", "subway") && tag_value(line->tags, "tunnel")))
        return 0;
    return highway && g_strv_contains(paths, highway) ? FOOT_APPROACH_REACH : APPROACH_REACH;
}

/* By the ground along it, or under one of its ramps. */
static bool is_moved(marking *work, const feature *line)
{
    column_box near = box_grown(work->changed, approach_reach(line));
    return follow(work, line, box_grown(work->changed, WAYSIDE_REACH), false) ||
           (line->shape == SHAPE_LINE && (box_contains(near, column_of_point(end_of(line, 0))) ||
                                          box_contains(near, column_of_point(end_of(line, 1)))));
}

static void mark_structure(marking *work, const feature *line, GHashTable *ends)
{
    follow(work, line, grid_area(work->cells), true);
    for (int end = 0; line->shape == SHAPE_LINE && end < 2; end++) {
        const map_point *point = &line->parts->points[end ? line->parts->count - 1 : 0];
        if (!box_contains(box_grown(work->changed, LIFT_REACH), column_of_point(*point)))
            continue;
        g_hash_table_add(ends, (void *)point);
        mark_box(work, box_grown(box_at(*point), approach_reach(line)));
    }
}

static void mark_structures(marking *work)
{
    feature_list found = survey_features(work->around, box_grown(work->changed, LIFT_REACH), THEME_STRUCTURE);
    g_autoptr(GHashTable) ends = point_table_new();
    g_autofree bool *is_marked = g_new0(bool, found.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < found.count; i++) {
            const feature *line = &found.items[i];
            bool is_joined =
                line->shape == SHAPE_LINE && (g_hash_table_contains(ends, (map_point[]){end_of(line, 0)}) ||
                                              g_hash_table_contains(ends, (map_point[]){end_of(line, 1)}));
            if (is_marked[i] || !(is_joined || is_moved(work, line)))
                continue;
            mark_structure(work, line, ends);
            has_grown = is_marked[i] = true;
        }
    }
}

/* Takes the marks off in rectangles. */
static void add_marked(marking *work, GArray *patches)
{
    size_t width = (size_t)work->cells.size.width, count = field_count(work->cells.size);
    for (uint8_t *first; (first = memchr(work->marks, 1, count));) {
        size_t start = (size_t)(first - work->marks), run = 1, last = start;
        while (start % width + run < width && first[run])
            run++;
        for (size_t row = start; row < count && !memchr(work->marks + row, 0, run); row += width) {
            memset(work->marks + row, 0, run);
            last = row + run - 1;
        }
        column_pos from = grid_column(work->cells, start), to = grid_column(work->cells, last);
        earth_patch echo = {NOWHERE, grid_area(grid_over((column_box){from, to}, MARK_CELL))};
        g_array_append_val(patches, echo);
    }
}

bool generator_influence(generator *gen, column_box changed, GArray *patches, error *err)
{
    earth_patch own = {changed, box_grown(models_extent(gen->placed, changed), TREE_REACH)};
    /* A building's walls depend on its neighbours' heights. */
    own.influence = city_model_reach(gen->town, city_model_reach(gen->town, own.influence));
    g_array_append_val(patches, own);
    if (osm_is_empty(gen->mapped))
        return true;
    g_autoptr(survey) around = survey_new(gen->mapped, gen->stack, gen->frame);
    grid cells = grid_over(box_grown(changed, STRUCTURE_REACH), MARK_CELL);
    g_autofree uint8_t *marks = g_malloc0(field_count(cells.size));
    marking work = {around, changed, cells, marks};
    mark_culverts(&work);
    if (gen->config->city.streets) {
        mark_ways(&work);
        mark_structures(&work);
    }
    add_marked(&work, patches);
    return survey_check(around, err);
}
