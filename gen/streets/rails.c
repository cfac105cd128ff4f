/* The tracks of a tile's ways on the ground. */
#include "gen/field/outline.h"
#include "gen/streets/canvas.h"
#include "gen/streets/track.h"

static void lay_track(canvas *sheet, street *way)
{
    course *line = way->line;
    for (station *here = line->stations + 1; here < line->stations + line->count - 1; here++) {
        const street_cell *cell = canvas_cell(sheet, column_of_point(here->at));
        if (cell && cell->coat == COAT_CARRIAGEWAY && fabsf(cell->level - here->level) < STACKED_BLOCKS)
            here->level = cell->level;
    }
    g_autoptr(GArray) rails = track_rails(sheet->tile->around, way->mapped, line, sheet->area);
    for (guint i = 0; i < rails->len; i++) {
        rail_piece piece = g_array_index(rails, rail_piece, i);
        street_cell *cell = canvas_cell(sheet, column_of_block(piece.at));
        cell->rail = piece.rail;
        cell->level = (float)piece.at.y - 1;
        if (cell->coat != COAT_CARRIAGEWAY) {
            cell->coat = COAT_BALLAST;
            cell->way = canvas_number(sheet, way);
        }
    }
}

/* Where tracks share cells, at points, the one laid last stays whole: the higher rank, then the longer. */
static int compare_tracks(const void *a, const void *b)
{
    const street *left = *(street *const *)a, *right = *(street *const *)b;
    float lead = left->section.rank != right->section.rank
                     ? left->section.rank - right->section.rank
                     : course_length(left->line) - course_length(right->line);
    return (lead > 0) - (lead < 0);
}

void canvas_lay_rails(canvas *sheet)
{
    g_autoptr(GPtrArray) tracks = g_ptr_array_new();
    for (street *way = sheet->ways->streets; way < sheet->ways->streets + sheet->ways->count; way++) {
        if (way->line && section_has_rails(&way->section))
            g_ptr_array_add(tracks, way);
    }
    g_ptr_array_sort(tracks, compare_tracks);
    for (guint i = 0; i < tracks->len; i++)
        lay_track(sheet, tracks->pdata[i]);
}
