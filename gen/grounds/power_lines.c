/* Mapped power lines: a pole or pylon at each node, and wires that sag between them. */
#include "gen/field/nearest.h"
#include "gen/grounds/steps.h"

#define SAG 0.03 /* of a span */

enum { TALLEST_M = 100, MARGIN = 12, WIRE_CLEARANCE = 5, MOST_NUDGE = 5 };

typedef struct {
    float height_m, wires, spread_m, base_m;
    block_state post, arm, wire;
} power_look;

const style_table power_table = {
    "power",
    (const style_field[]){
        {"height", STYLE_NUMBER, offsetof(power_look, height_m), .max = TALLEST_M},
        {"wires", STYLE_NUMBER, offsetof(power_look, wires), .min = 1, .max = 6},
        {"spread", STYLE_NUMBER, offsetof(power_look, spread_m), .max = 16},
        {"base", STYLE_NUMBER, offsetof(power_look, base_m), .max = 12},
        {"post", STYLE_BLOCK, .offset = offsetof(power_look, post)},
        {"arm", STYLE_BLOCK, .offset = offsetof(power_look, arm)},
        {"wire", STYLE_BLOCK, .offset = offsetof(power_look, wire)},
        {0},
    },
};

typedef struct {
    map_point at;
    heading across;
    int ground_y, wire_y; /* the arm lies above the wires */
} support;

static support support_of(const draft *tile, const polyline *line, size_t index, const power_look *look)
{
    map_point at = column_centre(column_of_point(line->points[index]));
    heading along =
        heading_from(line->points[index - (index > 0)], line->points[index + (index + 1 < line->count)]);
    int ground_y = (int)lroundf(survey_ground(tile->around, column_of_point(at)).level);
    return (support){at, heading_across(along), ground_y,
                     ground_y + (int)geo_blocks(tile->inputs->frame, look->height_m) - 1};
}

static void draw_level_line(draft *tile, map_point from, map_point to, int y, block_state block)
{
    g_autoptr(GArray) columns = columns_between(from, to);
    block = block_with(block, "axis", fabs(to.x - from.x) > fabs(to.z - from.z) ? "x" : "z");
    EACH_IN(const column_pos, at, columns)
    sketch_column(tile->before_buildings, *at, y, y, block, OVER_AIR);
}

static bool raise_post(draft *tile, map_point at, int to_y, block_state block)
{
    plan_column *column = ground_at(tile, column_of_point(at));
    if (!column || column->use > USE_PAVEMENT || column->bridge)
        return false;
    column->use = MAX(column->use, USE_KEPT_CLEAR);
    sketch_column(tile->before_buildings, column_of_point(at), column->ground_y + 1, to_y, block,
                  OVER_ANYTHING);
    return true;
}

/* Four legs that close in, storey by storey, with a ring at each. */
static void raise_pylon(draft *tile, support held, const power_look *look)
{
    int rings = (int)MAX(geo_blocks(tile->inputs->frame, look->base_m) / 2, 1), from_y = held.ground_y;
    for (int half = rings; half >= 1; half--) {
        int to_y = half == 1 ? held.wire_y + 2 : from_y + (held.wire_y - held.ground_y) / (rings + 1);
        const map_point corners[] = {{held.at.x - half, held.at.z - half},
                                     {held.at.x + half, held.at.z - half},
                                     {held.at.x + half, held.at.z + half},
                                     {held.at.x - half, held.at.z + half}};
        for (int n = 0; n < 4; n++) {
            if (half == rings)
                raise_post(tile, corners[n], to_y, look->post);
            else
                sketch_column(tile->before_buildings, column_of_point(corners[n]), from_y, to_y, look->post,
                              OVER_AIR);
            draw_level_line(tile, corners[n], corners[(n + 1) % 4], to_y, look->arm);
            map_point inner = point_between(corners[n], held.at, 1.0 / half);
            draw_level_line(tile, corners[n], inner, to_y, look->arm);
        }
        from_y = to_y;
    }
}

/* A pole that is mapped within a road, whose width is a guess, stands aside and reaches over. */
static void raise_support(draft *tile, support held, const power_look *look)
{
    double half = geo_blocks(tile->inputs->frame, look->spread_m) / 2;
    if (look->base_m > 0)
        raise_pylon(tile, held, look);
    for (int n = 0; look->base_m == 0 && n <= 2 * MOST_NUDGE; n++) {
        int aside = n % 2 ? (n + 1) / 2 : -n / 2;
        map_point foot = point_moved(held.at, held.across, aside);
        if (raise_post(tile, foot, held.wire_y + 1, look->post)) {
            draw_level_line(tile, foot, held.at, held.wire_y + 1, look->arm);
            break;
        }
    }
    draw_level_line(tile, point_moved(held.at, held.across, -half), point_moved(held.at, held.across, half),
                    held.wire_y + 1, look->arm);
}

static void hang_wire(draft *tile, const support ends[2], double aside, block_state wire)
{
    map_point from = point_moved(ends[0].at, ends[0].across, aside),
              to = point_moved(ends[1].at, ends[1].across, aside);
    double across = fabs(to.x - from.x), down = fabs(to.z - from.z);
    int steps = (int)ceil(fmax(fmax(across, down), 1));
    double sag = fmin(SAG * point_distance(from, to), (ends[0].wire_y - ends[0].ground_y) / 3.0);
    wire = block_with(wire, "axis", across > down ? "x" : "z");
    block_state link = block_with(wire, "axis", "y");
    block_pos before = {0};
    for (int n = 0; n <= steps; n++) {
        double share = (double)n / steps;
        column_pos at = column_of_point(point_between(from, to, share));
        const plan_column *column = ground_at(tile, at);
        int y = (int)lround(mix((float)ends[0].wire_y, (float)ends[1].wire_y, (float)share) -
                            4 * sag * share * (1 - share));
        y = column ? MAX(y, column->water_y + WIRE_CLEARANCE) : y;
        sketch_column(tile->before_buildings, at, y, y, wire, OVER_AIR);
        /* Where it steps, a link hangs over the lower piece. */
        if (n > 0 && y != before.y)
            sketch_column(tile->before_buildings, y < before.y ? at : column_of_block(before),
                          MIN(y, before.y) + 1, MAX(y, before.y), link, OVER_AIR);
        before = (block_pos){at.x, y, at.z};
    }
}

void power_lines_hang(draft *tile)
{
    column_box near = box_grown(tile->area, MARGIN);
    feature_list found = survey_features(tile->around, near, THEME_LINE);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        power_look look = {0};
        if (tag_value(next->tags, "power"))
            style_apply(tile->inputs->sheet, &power_table, next->tags, (tag_list){0}, &look);
        const polyline *line = next->parts;
        double spread = geo_blocks(tile->inputs->frame, look.spread_m);
        for (size_t i = 0; look.height_m > 0 && i < line->count; i++) {
            if (box_contains(near, column_of_point(line->points[i])))
                raise_support(tile, support_of(tile, line, i, &look), &look);
            if (i == 0 || !segment_touches((segment){line->points[i - 1], line->points[i]}, near))
                continue;
            const support ends[] = {support_of(tile, line, i - 1, &look), support_of(tile, line, i, &look)};
            for (int n = 0, wires = (int)look.wires; n < wires; n++)
                hang_wire(tile, ends, wires > 1 ? spread * (n / (wires - 1.0) - 0.5) : 0, look.wire);
        }
    }
}
