#include "gen/design/shape.h"

#include "core/hash.h"
#include "core/units.h"
#include "gen/field/outline.h"

uint64_t shape_hash(const earth_shape *shape)
{
    if (shape->tip_count == 0)
        return hash_bytes(shape->relief->hash, &shape->print, sizeof shape->print);
    return hash_bytes(shape->mode, shape->tips, (size_t)shape->tip_count * sizeof(cone_tip));
}

double signed_area(map_point a, map_point b, map_point c)
{
    return ((b.x - a.x) * (c.z - a.z) - (c.x - a.x) * (b.z - a.z)) / 2;
}

shape_formula shape_prepare(const earth_shape *shape, double block_m)
{
    const cone_tip *tips = shape->tips;
    return (shape_formula){*shape,
                           block_m,
                           tan(radians_of(tips[0].slope_deg)),
                           shape->tip_count == 3 ? signed_area(tips[0].at, tips[1].at, tips[2].at) : 0,
                           cos(radians_of(shape->print.turn_deg)),
                           sin(radians_of(shape->print.turn_deg))};
}

static column_box box_reaching(map_point middle, double across, double down)
{
    return (column_box){column_of_point((map_point){middle.x - across, middle.z - down}),
                        column_of_point((map_point){middle.x + across, middle.z + down})};
}

static double imprint_depth_m(const earth_shape *shape)
{
    return shape->print.width_m * shape->relief->depth_m / shape->relief->width_m;
}

column_box shape_core(const shape_formula *formula)
{
    const earth_shape *shape = &formula->shape;
    if (shape->tip_count == 0) {
        double across = shape->print.width_m / 2 / formula->block_m,
               down = imprint_depth_m(shape) / 2 / formula->block_m;
        double along = fabs(formula->cos_turn), aslant = fabs(formula->sin_turn);
        return box_reaching(shape->print.centre, across * along + down * aslant,
                            down * along + across * aslant);
    }
    column_box box = box_reaching(shape->tips[0].at, 0, 0);
    for (int i = 0; i < shape->tip_count; i++) {
        double radius = shape->tips[i].radius_m / formula->block_m;
        box = box_union(box, box_reaching(shape->tips[i].at, radius, radius));
    }
    return box;
}

static shape_view view_of_edge(const shape_formula *formula, const cone_tip *from, const cone_tip *to,
                               map_point place)
{
    double share = from == to ? 0 : segment_share(from->at, to->at, place);
    shape_view view = {.top_m = from->elevation_m + (to->elevation_m - from->elevation_m) * share,
                       .middle_m =
                           point_distance(place, point_between(from->at, to->at, share)) * formula->block_m};
    view.aside_m = MAX(view.middle_m - (from->radius_m + (to->radius_m - from->radius_m) * share), 0);
    double slope_deg = from->slope_deg + (to->slope_deg - from->slope_deg) * share;
    view.drop_m = view.aside_m * (slope_deg == formula->shape.tips[0].slope_deg ? formula->gradient
                                                                                : tan(radians_of(slope_deg)));
    return view;
}

shape_view shape_view_from(const shape_formula *formula, map_point place)
{
    const cone_tip *tips = formula->shape.tips;
    if (formula->shape.tip_count < 3)
        return view_of_edge(formula, &tips[0], &tips[formula->shape.tip_count - 1], place);
    shape_view nearest = {.middle_m = INFINITY};
    double plane_m = 0;
    for (int i = 0; i < 3; i++) {
        const cone_tip *from = &tips[(i + 1) % 3], *to = &tips[(i + 2) % 3];
        double weight = signed_area(from->at, to->at, place) / formula->area;
        plane_m += weight * tips[i].elevation_m;
        shape_view view = weight < 0 ? view_of_edge(formula, from, to, place) : nearest;
        nearest = view.middle_m < nearest.middle_m ? view : nearest;
    }
    return isinf(nearest.middle_m) ? (shape_view){.top_m = plane_m} : nearest;
}

static float imprint_rise_m(const shape_formula *formula, map_point place)
{
    const imprint *print = &formula->shape.print;
    double x = (place.x - print->centre.x) * formula->block_m,
           z = (place.z - print->centre.z) * formula->block_m;
    double across = x * formula->cos_turn + z * formula->sin_turn,
           down = z * formula->cos_turn - x * formula->sin_turn;
    double depth_m = imprint_depth_m(&formula->shape);
    double inside_m = MIN(print->width_m / 2 - fabs(across), depth_m / 2 - fabs(down));
    if (inside_m <= 0)
        return 0;
    float weight = inside_m < print->fade_m ? smooth_step((float)(inside_m / print->fade_m)) : 1;
    return weight * (float)print->strength *
           heightmap_sample(formula->shape.relief, across / print->width_m + 0.5, down / depth_m + 0.5);
}

float shape_act(const shape_formula *formula, earth_stage stage, map_point place, float ground_m)
{
    if (stage == STAGE_IMPRINT)
        return ground_m + imprint_rise_m(formula, place);
    shape_view view = shape_view_from(formula, place);
    return stage == STAGE_FILL ? MAX(ground_m, (float)(view.top_m - view.drop_m))
                               : MIN(ground_m, (float)(view.top_m + view.drop_m));
}
