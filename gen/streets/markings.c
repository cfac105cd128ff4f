/* Paint on the carriageway. */
#include "gen/field/outline.h"
#include "gen/streets/paving.h"
#include "gen/streets/strip.h"

/* In metres. */
#define CROSSING_WIDTH 3.0
#define BAY_WIDTH 3.0
#define BAY_DEPTH 5.0
#define AISLE_WIDTH 6.0

static float crossing_half_width(const canvas *sheet)
{
    return (float)geo_blocks(sheet->tile->inputs->frame, CROSSING_WIDTH / 2);
}

static bool is_crossing(const street *way)
{
    return way->section.role == ROLE_CROSSING || way->section.role == ROLE_ZEBRA;
}

static bool is_lane_line(const street_section *section, const ribbon_column *column)
{
    return fabsf(column->across) <= section->width / 2 && paving_marked(section, column) != section->surface;
}

void street_note_marked(const canvas *sheet, street *way, const ribbon_column *columns, size_t count)
{
    const street_section *section = &way->section;
    bool has_lines = street_is_driven(way) && (section->lanes > 1 || section->edge_line != BLOCK_AIR);
    float crossing_reach = is_crossing(way) ? crossing_half_width(sheet) + 2 : 0;
    for (size_t i = 0; i < count && (has_lines || crossing_reach > 0); i++) {
        const ribbon_column *column = &columns[i];
        if ((column->beyond <= 1 && fabsf(column->across) < crossing_reach) ||
            (has_lines && is_lane_line(section, column)))
            buffer_put(&way->marked, column, sizeof *column);
    }
}

/* Stripes run along the nearer axis: at their true angle, one block wide, they would be a chequerboard. */
static void paint_zebra(street_cell *cell, column_pos at, bool runs_east, block_state paint)
{
    cell->marking = (runs_east ? at.z : at.x) & 1 ? paint : BLOCK_AIR;
}

static void mark_crossing_way(canvas *sheet, const street *way, float half_width)
{
    for (size_t offset = 0; offset < way->marked.size; offset += sizeof(ribbon_column)) {
        const ribbon_column *column = (const void *)(way->marked.data + offset);
        street_cell *cell = canvas_cell(sheet, column->at);
        if (cell->coat != COAT_CARRIAGEWAY || column->beyond > 1)
            continue;
        cell->is_shared |= fabsf(column->across) < half_width + 2;
        if (way->section.role == ROLE_ZEBRA && fabsf(column->across + 1e-3F) < half_width)
            paint_zebra(cell, column->at, fabsf(column->ahead_z) > fabsf(column->ahead_x),
                        way->section.lane_line);
    }
}

/* A crossing that is only a node on the road takes the style of a way with the node's tags. */
static void mark_crossing_node(canvas *sheet, const feature *node, float half_width)
{
    arm arms[MOST_ARMS];
    map_point middle = node->parts->points[0];
    size_t count = network_arms(sheet->ways, middle, arms);
    const arm *road = NULL;
    for (const arm *next = arms; next < arms + count; next++) {
        if (is_crossing(next->way))
            return;
        road = next->way->section.kind == WAY_ROAD && next->way->line ? next : road;
    }
    if (!road)
        return;
    street_section crossing = section_of(sheet->tile->inputs, node, true);
    if (crossing.role != ROLE_ZEBRA ||
        arms_clearance(arms, count, road->heading, road->way->section.rank) > 0)
        return;
    int reach = (int)(road->way->section.width / 2 + half_width) + 3;
    column_pos centre = column_of_point(middle);
    column_box near =
        box_intersection(box_grown((column_box){centre, centre}, MIN(reach, CANVAS_MARGIN)), sheet->area);
    for (column_pos at = near.min; at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            street_cell *cell = canvas_cell(sheet, at);
            double east = at.x + 0.5 - middle.x, south = at.z + 0.5 - middle.z;
            double along = fabs(east * road->heading.x + south * road->heading.z + 1e-3);
            double across = fabs(south * road->heading.x - east * road->heading.z);
            if (cell->coat != COAT_CARRIAGEWAY || along > half_width + 2 ||
                across > road->way->section.width / 2 + 1)
                continue;
            cell->is_shared = true;
            if (along < half_width)
                paint_zebra(cell, at, fabs(road->heading.x) > fabs(road->heading.z), crossing.lane_line);
        }
    }
}

static void mark_lanes(canvas *sheet, const street *way)
{
    for (size_t offset = 0; offset < way->marked.size; offset += sizeof(ribbon_column)) {
        const ribbon_column *column = (const void *)(way->marked.data + offset);
        street_cell *cell = canvas_cell(sheet, column->at);
        if (cell->way == canvas_number(sheet, way) && !cell->is_shared &&
            is_lane_line(&way->section, column) && !street_is_in_junction(way, column->along))
            cell->marking = paving_marked(&way->section, column);
    }
}

/* Bays stand beside the mapped aisles, or else in rows along the longest side. */
static void mark_bays(canvas *sheet, const street *park)
{
    const geo *frame = sheet->tile->inputs->frame;
    double depth = geo_blocks(frame, BAY_DEPTH), rows = 2 * depth + geo_blocks(frame, AISLE_WIDTH);
    int spacing = (int)fmax(round(geo_blocks(frame, BAY_WIDTH)), 2);
    course_place edge = longest_edge(park->mapped->parts);
    column_box near = box_intersection(park->mapped->box, sheet->area);
    for (column_pos at = near.min; at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            street_cell *cell = canvas_cell(sheet, at);
            if (cell->way != canvas_number(sheet, park) || cell->coat != COAT_YARD)
                continue;
            bool has_aisle = cell->road.way && canvas_way(sheet, cell->road.way)->section.role == ROLE_AISLE;
            double inward =
                fabs((at.z + 0.5 - edge.at.z) * edge.ahead.x - (at.x + 0.5 - edge.at.x) * edge.ahead.z);
            bool is_bay = has_aisle ? cell->road.gap < depth - 0.5 : fmod(inward + depth, rows) < 2 * depth;
            bool lines_run_east = has_aisle ? abs(cell->road.out_x) > abs(cell->road.out_z)
                                            : fabs(edge.ahead.z) > fabs(edge.ahead.x);
            if (is_bay && (lines_run_east ? at.z : at.x) % spacing == 0)
                cell->marking = park->section.lane_line;
        }
    }
}

void canvas_mark(canvas *sheet, feature_list points)
{
    float half_width = crossing_half_width(sheet);
    const street *first = sheet->ways->streets, *end = first + sheet->ways->count;
    for (const street *way = first; way < end; way++) {
        if (way->line && is_crossing(way))
            mark_crossing_way(sheet, way, half_width);
    }
    for (const feature *node = points.items; node < points.items + points.count; node++) {
        if (tag_is(node->tags, "highway", "crossing") || tag_value(node->tags, "crossing"))
            mark_crossing_node(sheet, node, half_width);
    }
    for (const street *way = first; way < end; way++) {
        if (way->line && street_is_driven(way))
            mark_lanes(sheet, way);
        else if (way->section.kind == WAY_PARKING && way->mapped->shape == SHAPE_AREA)
            mark_bays(sheet, way);
    }
}
