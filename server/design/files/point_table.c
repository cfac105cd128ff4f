/* CSV as spreadsheets save it: any separator, a title above the headings, and empty rows. */
#include <cpl_csv.h>
#include <cpl_string.h>

#include "core/files.h"
#include "server/design/files/point_rows.h"

enum { MOST_BYTES = 16 << 20, MOST_TITLE_ROWS = 20 };

typedef struct {
    VSILFILE *file;
    char separator;
    int row;
    int places[COLUMN_COUNT]; /* of the columns in a row; -1: none */
    int width;
} table;

/* Frees the row before. */
static bool next_row(table *sheet, char ***cells)
{
    CSLDestroy(*cells);
    *cells = CSVReadParseLine2L(sheet->file, sheet->separator);
    sheet->row++;
    return *cells != NULL;
}

static bool take_headings(table *sheet, char **cells)
{
    for (int column = 0; column < COLUMN_COUNT; column++)
        sheet->places[column] = -1;
    sheet->width = CSLCount(cells);
    for (int i = sheet->width; i-- > 0;) {
        point_column column = point_column_named(cells[i]);
        if (column < COLUMN_COUNT)
            sheet->places[column] = i;
    }
    const int *at = sheet->places;
    return (at[COLUMN_LAT] >= 0 && at[COLUMN_LON] >= 0) || at[COLUMN_WKT] >= 0 ||
           (at[COLUMN_X] >= 0 && (at[COLUMN_Y] >= 0 || at[COLUMN_Z] >= 0));
}

static bool find_headings(table *sheet)
{
    char **cells = NULL;
    bool is_found = false;
    for (const char *separator = ",;\t|"; *separator && !is_found; separator++) {
        VSIRewindL(sheet->file);
        *sheet = (table){.file = sheet->file, .separator = *separator};
        while (!is_found && sheet->row < MOST_TITLE_ROWS && next_row(sheet, &cells))
            is_found = take_headings(sheet, cells);
    }
    CSLDestroy(cells);
    return is_found;
}

static bool add_row(point_reader *points, const table *sheet, char **cells, error *err)
{
    g_autofree char *origin = g_strdup_printf("row %d", sheet->row);
    point_row row = {.origin = origin, .has_decimal_comma = sheet->separator == ';'};
    bool is_blank = true;
    for (int i = 0; cells[i] && *cells[0] != '#'; i++) {
        if (!*g_strstrip(cells[i]))
            continue;
        if (i >= sheet->width)
            return error_set(err, "%s has more cells than there are headings; quote any that holds a \"%c\"",
                             origin, sheet->separator);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row.cells[column] = sheet->places[column] == i ? cells[i] : row.cells[column];
            is_blank &= sheet->places[column] != i;
        }
    }
    return is_blank || point_reader_add(points, &row, err);
}

bool point_table_read(point_reader *points, const char *path, error *err)
{
    g_autofree char *read = file_read_text(path, MOST_BYTES, err);
    if (!read)
        return false;
    g_autofree char *text = g_utf8_validate(read, -1, NULL)
                                ? g_steal_pointer(&read)
                                : g_convert(read, -1, "UTF-8", "CP1252", NULL, NULL, NULL);
    if (!text)
        return error_set(err, "save it as UTF-8");
    g_autofree char *name = g_strdup_printf("/vsimem/points-%p.csv", (void *)text);
    table sheet = {.file = VSIFileFromMemBuffer(name, (GByte *)text, strlen(text), FALSE)};
    bool ok = find_headings(&sheet) ||
              error_set(err, "it needs a row of headings, such as lat,lon,elevation_m,radius_m,slope_deg");
    char **cells = NULL;
    while (ok && next_row(&sheet, &cells))
        ok = add_row(points, &sheet, cells, err);
    CSLDestroy(cells);
    VSIFCloseL(sheet.file);
    VSIUnlink(name);
    return ok;
}
