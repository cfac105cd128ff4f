/* A table as a spreadsheet saves it or a person types it: in UTF-8, UTF-16 or Windows-1252. */
#pragma once
#include "core/error.h"

typedef struct {
    int line;
    GStrv cells; /* without the space around them */
    char separator;
} sheet_row;

/* All of it as UTF-8, for tables whose rows have a looser form. The caller frees it. */
GString *sheet_text(const char *path, error *err);

/* Of sheet_row, without empty rows and those that start with #. Cells are parted by whichever of comma,
 * semicolon, tab and bar stands most in the first line that `heading` matches. The caller frees it. */
GArray *sheet_read(const char *path, const char *heading, error *err);
