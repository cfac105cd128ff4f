#include "gen/text/sheet.h"

#include <string.h>

#include "gen/text/text_stream.h"

enum { MOST_BYTES = 16 << 20 };

GString *sheet_text(const char *path, error *err)
{
    g_autoptr(text_stream) in = text_stream_open(path, err);
    g_autoptr(GString) text = g_string_new(NULL);
    const GString *piece = NULL;
    while (in && text->len <= MOST_BYTES && (piece = text_stream_next(in, err)) && piece->len > 0)
        g_string_append_len(text, piece->str, (gssize)piece->len);
    if (!piece)
        return NULL;
    if (text->len > MOST_BYTES || strlen(text->str) != text->len) {
        error_set(err, "it is not a text of at most %d MB; save the sheet as CSV", MOST_BYTES >> 20);
        return NULL;
    }
    bool is_unicode = text_stream_is_marked(in) || g_utf8_validate(text->str, -1, NULL);
    g_autofree char *converted =
        is_unicode ? NULL : g_convert(text->str, -1, "UTF-8", "CP1252", NULL, NULL, NULL);
    if (converted)
        g_string_assign(text, converted);
    return g_steal_pointer(&text);
}

static char separator_of(const char *text, const char *heading)
{
    g_autoptr(GRegex) pattern = g_regex_new(heading, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line == '#' || !g_regex_match(pattern, *line, 0, NULL))
            continue;
        size_t counts[256] = {0};
        for (const char *at = *line; *at; at++)
            counts[(unsigned char)*at]++;
        unsigned char best = ',';
        for (const unsigned char *other = (const unsigned char *)";\t|"; *other; other++)
            best = counts[*other] > counts[best] ? *other : best;
        if (counts[best] > 0)
            return (char)best;
    }
    return ',';
}

/* A quote that does not enclose a whole cell is only itself, as in 7'4". */
static char *take_cell(const char **at, char separator)
{
    const char ends[] = {separator, '\r', '\n', '\0'}, *start = *at + strspn(*at, " ");
    const char *close = *start == '"' ? strchr(start + 1, '"') : NULL;
    while (close && close[1] == '"')
        close = strchr(close + 2, '"');
    const char *after = close ? close + 1 + strspn(close + 1, " ") : NULL;
    bool is_quoted = after && strchr(ends, *after);
    *at = is_quoted ? after : start + strcspn(start, ends);
    GString *cell =
        is_quoted ? g_string_new_len(start + 1, close - start - 1) : g_string_new_len(start, *at - start);
    if (is_quoted)
        g_string_replace(cell, "\"\"", "\"", 0);
    g_string_replace(cell, "\u00a0", " ", 0);
    return g_strstrip(g_string_free(cell, FALSE));
}

static void clear_row(void *row)
{
    g_strfreev(((sheet_row *)row)->cells);
}

GArray *sheet_read(const char *path, const char *heading, error *err)
{
    g_autoptr(GString) text = sheet_text(path, err);
    if (!text)
        return NULL;
    char separator = separator_of(text->str, heading);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(sheet_row));
    g_array_set_clear_func(rows, clear_row);
    int line = 1;
    for (const char *at = text->str; *at;) {
        const char *start = at;
        GPtrArray *cells = g_ptr_array_new();
        bool has_content = false;
        do {
            g_ptr_array_add(cells, take_cell(&at, separator));
            has_content |= *(char *)cells->pdata[cells->len - 1] != '\0';
        } while (*at == separator && at++);
        g_ptr_array_add(cells, NULL);
        sheet_row row = {line, (GStrv)g_ptr_array_free(cells, FALSE), separator};
        if (has_content && row.cells[0][0] != '#')
            g_array_append_val(rows, row);
        else
            clear_row(&row);
        at += at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
        for (; start < at; start++)
            line += *start == '\n' || (*start == '\r' && start[1] != '\n');
    }
    return rows;
}
