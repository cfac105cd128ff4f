/* Control points from a spreadsheet, which may have a title above its headings. */
#include "gen/text/sheet.h"
#include "server/design/files/point_rows.h"

#define POSITION_HEADING "(^|[,;\t|])[ \"]*(lat|latitude|x|easting|wkt|geometry)([^a-z]|$)"

typedef struct {
    int places[COLUMN_COUNT]; /* of the columns in a row; -1: none */
    int width;
} headings;

static bool take_headings(headings *head, char **cells)
{
    for (int column = 0; column < COLUMN_COUNT; column++)
        head->places[column] = -1;
    head->width = (int)g_strv_length(cells);
    for (int i = head->width; i-- > 0;) {
        point_column column = point_column_named(cells[i]);
        if (column < COLUMN_COUNT)
            head->places[column] = i;
    }
    const int *at = head->places;
    return (at[COLUMN_LAT] >= 0 && at[COLUMN_LON] >= 0) || at[COLUMN_WKT] >= 0 ||
           (at[COLUMN_X] >= 0 && (at[COLUMN_Y] >= 0 || at[COLUMN_Z] >= 0));
}

static bool add_row(point_reader *points, const headings *head, const sheet_row *given, error *err)
{
    g_autofree char *origin = g_strdup_printf("row %d", given->line);
    point_row row = {.origin = origin, .has_decimal_comma = given->separator == ';'};
    bool is_blank = true;
    for (int i = 0; given->cells[i]; i++) {
        if (!*given->cells[i])
            continue;
        if (i >= head->width)
            return error_set(err, "%s has more cells than there are headings; quote any that holds a \"%c\"",
                             origin, given->separator);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row.cells[column] = head->places[column] == i ? given->cells[i] : row.cells[column];
            is_blank &= head->places[column] != i;
        }
    }
    return is_blank || point_reader_add(points, &row, err);
}

bool point_table_read(point_reader *points, const char *path, error *err)
{
    g_autoptr(GArray) rows = sheet_read(path, POSITION_HEADING, err);
    if (!rows)
        return false;
    headings head = {0};
    bool has_headings = false;
    for (guint i = 0; i < rows->len; i++) {
        const sheet_row *row = &g_array_index(rows, sheet_row, i);
        if (!has_headings)
            has_headings = take_headings(&head, row->cells);
        else if (!add_row(points, &head, row, err))
            return false;
    }
    return has_headings ||
           error_set(err, "it needs a row of headings, such as lat,lon,elevation_m,radius_m,slope_deg");
}
