#include "gen/buildings/modelled.h"

#include "core/hash.h"

#define INHERITS_FROM 0.25 /* of the smaller of the two footprints */

typedef struct {
    column_box area;
    void (*visit)(const model_piece *piece, void *visitor);
    void *visitor;
} piece_walk;

/* Numbers the columns that touch the first, even by a corner, and returns their box. */
static column_box number_piece(const massing *body, uint32_t *numbers, uint32_t number, column_pos *pending)
{
    column_box box = {pending[0], pending[0]};
    numbers[box_index(body->box, pending[0])] = number;
    for (size_t count = 1; count > 0;) {
        column_pos from = pending[--count];
        box = box_union(box, (column_box){from, from});
        column_box around = box_intersection(box_grown((column_box){from, from}, 1), body->box);
        for (column_pos at = around.min; at.z <= around.max.z; at.z++) {
            for (at.x = around.min.x; at.x <= around.max.x; at.x++) {
                size_t i = box_index(body->box, at);
                if (!numbers[i] && !isnan(body->tops[i])) {
                    numbers[i] = number;
                    pending[count++] = at;
                }
            }
        }
    }
    return box;
}

static void visit_pieces(const placed_building *model, void *context)
{
    const piece_walk *walk = context;
    const massing *body = model->body;
    g_autofree uint32_t *numbers = g_new0(uint32_t, box_columns(body->box));
    g_autofree column_pos *pending = g_new(column_pos, box_columns(body->box));
    model_piece piece = {.model = model, .numbers = numbers};
    for (size_t i = 0; i < box_columns(body->box); i++) {
        if (numbers[i] || isnan(body->tops[i]))
            continue;
        pending[0] = grid_column(grid_over(body->box, 1), i);
        column_box box = number_piece(body, numbers, ++piece.number, pending);
        piece.box = (column_box){{box.min.x + model->anchor.x, box.min.z + model->anchor.z},
                                 {box.max.x + model->anchor.x, box.max.z + model->anchor.z}};
        piece.key = hash_mix(model->key, piece.number);
        if (boxes_overlap(piece.box, walk->area))
            walk->visit(&piece, walk->visitor);
    }
}

void model_pieces_visit(const building_context *context, column_box area,
                        void (*visit)(const model_piece *piece, void *visitor), void *visitor)
{
    error err;
    piece_walk walk = {area, visit, visitor};
    if (!models_visit_buildings(context->inputs->placed, area, visit_pieces, &walk, &err))
        survey_fail(context->around, &err);
}

static double columns_within(const measured_shape *shape, const feature *mapped)
{
    g_autoptr(GArray) rows = outline_spans(mapped->parts, mapped->part_count, grid_over(shape->box, 1));
    double count = 0;
    for (guint i = 0; i < rows->len; i++) {
        span row = g_array_index(rows, span, i);
        for (int x = row.from_x; x <= row.to_x; x++)
            count += !isnan(shape->tops[(size_t)row.z * (size_t)box_width(shape->box) + (size_t)x]);
    }
    return count;
}

/* The mapped building that has most of the shape's `columns`; NULL if none has enough. */
static const feature *outline_beneath(vicinity *near, const measured_shape *shape, double columns)
{
    const feature *best = NULL;
    double most = 0;
    feature_walk found = vicinity_walk(near, shape->box, THEME_BUILDING);
    for (const feature *mapped; (mapped = feature_next(&found));) {
        if (!is_outline(mapped))
            continue;
        double shared = columns_within(shape, mapped), area = outline_area(mapped->parts, mapped->part_count);
        if (shared > most && shared >= INHERITS_FROM * fmin(columns, area) && outline_leader(near, mapped)) {
            best = mapped;
            most = shared;
        }
    }
    return best;
}

building *model_piece_settle(const building_context *context, const model_piece *piece)
{
    const placed_building *model = piece->model;
    const massing *body = model->body;
    size_t count = box_columns(piece->box), columns = 0, i = 0;
    g_autofree float *tops = g_new(float, count), *undersides = g_new(float, count);
    for (column_pos at = piece->box.min; at.z <= piece->box.max.z; at.z++) {
        for (at.x = piece->box.min.x; at.x <= piece->box.max.x; at.x++, i++) {
            size_t own = box_index(body->box, (column_pos){at.x - model->anchor.x, at.z - model->anchor.z});
            columns += piece->numbers[own] == piece->number;
            tops[i] = piece->numbers[own] == piece->number ? body->tops[own] + (float)model->base_y : NAN;
            undersides[i] = body->undersides[own] + (float)model->base_y;
        }
    }
    measured_shape shape = {piece->box, tops, undersides, body->roof.is_known ? &body->roof.colour : NULL,
                            true};
    const feature *mapped = outline_beneath(context->near, &shape, (double)columns);

    /* What the map says comes first, and so wins. */
    char colour[8], storeys[8], year[8];
    rgb walls = body->walls.colour;
    g_snprintf(colour, sizeof colour, "#%02x%02x%02x", walls.r, walls.g, walls.b);
    g_snprintf(storeys, sizeof storeys, "%d", body->storeys);
    g_snprintf(year, sizeof year, "%d", body->year);
    tag_list own = mapped ? mapped->tags : TAGS({"building", "yes"});
    const tag stated[] = {{"building:colour", body->walls.is_known ? colour : NULL},
                          {"building:levels", body->storeys > 0 ? storeys : NULL},
                          {"start_date", body->year > 0 ? year : NULL}};
    g_autoptr(GArray) tags = inherited_tags(own, (tag_list){0});
    for (size_t k = 0; k < G_N_ELEMENTS(stated); k++) {
        if (stated[k].value && !tag_value(own, stated[k].key))
            g_array_append_val(tags, stated[k]);
    }
    osm_id unmapped = {OSM_NONE, (int64_t)(hash_xz('m', piece->box.min.x, piece->box.min.z) >> 3)};
    feature leader = {mapped ? mapped->id : unmapped, .shape = SHAPE_AREA, .themes = THEME_BUILDING,
                      .tags = {(const void *)tags->data, tags->len}, .box = piece->box};
    return building_settle(context, &leader, &shape);
}
