/* The canvas gets its surface strip by strip. */
#include "gen/field/marks.h"
#include "gen/osm/standing.h"
#include "gen/streets/strip.h"

/* The tile knows its buildings only within its grid. Canopies leave the ground open. */
static void mark_footprints(canvas *sheet)
{
    feature_list buildings = sheet->ways->buildings;
    memset(sheet->footprints, 0, sizeof sheet->footprints);
    for (const feature *house = buildings.items; house < buildings.items + buildings.count; house++) {
        if (boxes_overlap(house->box, sheet->area) && building_stands(house->tags) &&
            !tag_is(house->tags, "building", "roof"))
            marks_draw(sheet->footprints, grid_over(sheet->area, 1), house, 0, 1);
    }
}

static void mark_covered(canvas *sheet, ribbon *band)
{
    for (const street *way = sheet->ways->streets; way < sheet->ways->streets + sheet->ways->count; way++) {
        if (!way->has_section || way->section.is_ground || way->section.kind == WAY_NONE ||
            way->mapped->shape != SHAPE_LINE || !way_is_bridge(way->mapped->tags))
            continue;
        g_autoptr(course) line = course_new(way->mapped->parts);
        ribbon_sweep(band, line, section_widest_reach(&way->section) + 2, sheet->area);
        for (size_t i = 0; i < band->count; i++)
            canvas_cell(sheet, band->columns[i].at)->is_covered = true;
    }
}

void canvas_surface(canvas *sheet)
{
    mark_footprints(sheet);
    g_autofree float *to_houses =
        sheet->ways->buildings.count > 0
            ? field_distance(sheet->footprints, 1, (field_size){CANVAS_SIDE, CANVAS_SIDE}, FARTHEST_HOUSE)
            : NULL;
    g_autofree strip *rows = g_new0(strip, 1);
    rows->sheet = sheet;
    for (size_t first = 0; first < CANVAS_CELLS; first += STRIP_CELLS) {
        rows->area = (column_box){canvas_column(sheet, first), canvas_column(sheet, first + STRIP_CELLS - 1)};
        rows->cells = memset(sheet->cells + first, 0, STRIP_CELLS * sizeof *rows->cells);
        rows->footprints = sheet->footprints + first;
        rows->to_houses = to_houses ? to_houses + first : NULL;
        memset(rows->notes, 0, sizeof rows->notes);
        strip_claim(rows);
        strip_fill_in(rows);
        strip_level(rows);
    }
    mark_covered(sheet, &rows->band);
    ribbon_clear(&rows->band);
    for (line_kind kind = 0; kind < LINE_KINDS; kind++)
        buffer_free(&rows->pulls[kind]);
}
