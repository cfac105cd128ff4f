/* What stands on a pitch. Its lines are a pattern of gen/land. */
#include "gen/grounds/fixture.h"
#include "gen/streets/paving.h"

#define LEAST_FILLED_SHARE 0.8 /* of its rectangle */

enum { NARROWEST_PITCH = 8, WIDEST_GOAL = 7, GOAL_HEIGHT = 3 };

static GArray *columns_across(map_point middle, heading along, double width)
{
    heading across = heading_across(along);
    return columns_between(point_moved(middle, across, -width / 2), point_moved(middle, across, width / 2));
}

static const plan_column *playing_ground(const draft *tile, column_pos at)
{
    const plan_column *column = ground_at(tile, at);
    return column && column->use <= USE_KEPT_CLEAR && !is_wet(column) && !column->bridge ? column : NULL;
}

static void raise_goal(draft *tile, map_point middle, heading along, double width, const fixture_look *look)
{
    g_autoptr(GArray) columns = columns_across(middle, along, width);
    int bar_y = (int)lroundf(survey_ground(tile->around, column_of_point(middle)).level) + GOAL_HEIGHT;
    for (guint n = 0; n < columns->len; n++) {
        column_pos at = g_array_index(columns, column_pos, n);
        const plan_column *column = playing_ground(tile, at);
        if (column && (n == 0 || n + 1 == columns->len))
            sketch_column(tile->before_buildings, at, column->ground_y + 1, bar_y - 1,
                          look->blocks[SLOT_FRAME], OVER_AIR);
        if (column)
            sketch_column(tile->before_buildings, at, bar_y, bar_y, look->blocks[SLOT_BEAM], OVER_AIR);
    }
}

static void stretch_net(draft *tile, const rectangle *frame, const fixture_look *look)
{
    g_autoptr(GArray) columns = columns_across(frame->centre, frame->axis, frame->width - 3);
    EACH_IN(const column_pos, at, columns)
    {
        const plan_column *column = playing_ground(tile, *at);
        if (column)
            sketch_column(tile->before_buildings, *at, column->ground_y + 1, column->ground_y + 1,
                          look->blocks[SLOT_MAIN], OVER_AIR);
    }
}

void pitch_equip(grounds *work, const feature *pitch, fixture_kind kind)
{
    fixture_look look = fixture_look_of(work->tile, kind, osm_key(pitch->id));
    if (pitch->is_piece || !look.is_built)
        return;
    g_auto(footprint) shape = footprint_trace(pitch->parts, pitch->part_count);
    rectangle frame = shape.frame;
    if (frame.width < NARROWEST_PITCH || shape.area < LEAST_FILLED_SHARE * frame.length * frame.width)
        return;
    if (kind == FIXTURE_NET)
        stretch_net(work->tile, &frame, &look);
    for (int end = -1; kind != FIXTURE_NET && end <= 1; end += 2) {
        map_point middle = point_moved(frame.centre, frame.axis, end * (frame.length / 2 - 1));
        if (kind == FIXTURE_GOALS)
            raise_goal(work->tile, middle, frame.axis, fmin(frame.width / 5, WIDEST_GOAL), &look);
        else
            fixture_put(work, (fixture){kind, column_of_point(middle),
                                        face_towards(-end * frame.axis.x, -end * frame.axis.z),
                                        1 << USE_KEPT_CLEAR, osm_key(pitch->id)});
    }
}
