#include "gen/streets/streets.h"

#include "gen/streets/canvas.h"
#include "gen/streets/profile.h"

/* Returns whether any way comes near the tile. */
static bool settle_ways(network *ways, street_ramps ramps)
{
    bool is_any_near = false;
    for (street *way = ways->streets; way < ways->streets + ways->count; way++) {
        if (!boxes_overlap(way->mapped->box, box_grown(ways->tile->area, STREET_MARGIN)))
            continue;
        const street_section *section = network_section(ways, way);
        int reach = (int)(section->width / 2) + CANVAS_MARGIN + 2 * VERGE_BLOCKS;
        if (section->kind == WAY_NONE || !section->is_ground ||
            !boxes_overlap(way->mapped->box, box_grown(ways->tile->area, reach)))
            continue;
        is_any_near = true;
        if (way->mapped->shape == SHAPE_LINE && section->kind != WAY_PARKING)
            profile_settle(ways, way, ramps);
    }
    return is_any_near;
}

void streets_plan(draft *tile, street_ramps ramps)
{
    g_autoptr(network) ways = tile->inputs->config->city.streets ? network_new(tile) : NULL;
    if (!ways)
        return;
    feature_list points = survey_features(tile->around, box_grown(tile->area, STREET_MARGIN), THEME_POINT);
    if (!settle_ways(ways, ramps) && points.count == 0)
        return;
    g_autofree canvas *sheet = g_new(canvas, 1);
    sheet->ways = ways;
    sheet->tile = tile;
    sheet->area = box_grown(tile->area, CANVAS_MARGIN);
    canvas_surface(sheet);
    canvas_lay_rails(sheet);
    canvas_mark(sheet, points);
    canvas_lay(sheet);
    canvas_retain(sheet);
    canvas_furnish(sheet, points);
}
