#include "gen/sources/legend.h"

#include <cpl_vsi.h>
#include <string.h>

#include "core/files.h"
#include "core/text.h"
#include "gen/text/sheet.h"

enum { LARGEST_TABLE = 1 << 20, CORINE_SEA_INDEX = 44, MOST_CODES_SHOWN = 12 };

typedef enum { NLCD, WORLDCOVER, CORINE, CORINE_INDEX, KNOWN_COUNT } known_legend;

static const char corine_credit[] = "Land cover: © European Union, Copernicus Land Monitoring Service";

static const struct {
    const char *name, *title, *credit, *codes;
} known[KNOWN_COUNT] = {
    [NLCD] = {"nlcd", "NLCD", "Land cover: NLCD, U.S. Geological Survey",
              "11=water,12=snow,21=park,22=suburb,23-24=urban,31=bare,41=broadleaf,42=conifer,43=forest,"
              "51-52=shrub,71-72=grass,73-74=tundra,81=grass,82=crops,90=wetland,95=wetland"},
    [WORLDCOVER] = {"worldcover", "ESA WorldCover", "Land cover: © ESA WorldCover project, CC BY 4.0",
                    "10=forest,20=shrub,30=grass,40=crops,50=urban,60=bare,70=snow,80=water,90=wetland,"
                    "95=mangrove,100=tundra"},
    [CORINE] =
        {"corine", "CORINE", corine_credit,
         "111=urban,112=suburb,121-124=urban,131-133=bare,141-142=park,211-213=crops,221-223=orchard,"
         "231=grass,241-243=crops,244=orchard,311=broadleaf,312=conifer,313=forest,321=grass,"
         "322-324=shrub,331=sand,332=rock,333=tundra,334=bare,335=snow,411-412=wetland,421-422=wetland,"
         "423=sand,511-512=water,521-523=sea"},
    [CORINE_INDEX] = {"corine-index", "CORINE, numbered 1 to 44", corine_credit,
                      "1=urban,2=suburb,3-6=urban,7-9=bare,10-11=park,12-14=crops,15-17=orchard,18=grass,"
                      "19-21=crops,22=orchard,23=broadleaf,24=conifer,25=forest,26=grass,27-29=shrub,30=sand,"
                      "31=rock,32=tundra,33=bare,34=snow,35-38=wetland,39=sand,40-41=water,42-44=sea"},
};

/* What publishers fill the unclassified with, often without declaring it. */
static const int blank_codes[] = {0, 48, 127, 128, 250, 255, 990, 995, 999};

static bool unknown_class(const char *name, error *err)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < COVER_COUNT; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", landcover_classes[i].name);
    return error_set(err, "\"%s\" is not a land cover class; the classes are %s", name, names->str);
}

static bool add_entry(legend *out, const GMatchInfo *match, error *err)
{
    g_autofree char *first = g_match_info_fetch(match, 1);
    g_autofree char *last = g_match_info_fetch(match, 2);
    g_autofree char *name = g_match_info_fetch(match, 3);
    guint64 from = g_ascii_strtoull(first, NULL, 10), to = *last ? g_ascii_strtoull(last, NULL, 10) : from;
    landcover cover;
    if (from > to || to >= LEGEND_CODES)
        return error_set(err, "the codes of \"%s\" must rise and lie below %d", name, LEGEND_CODES);
    if (!landcover_find(name, &cover))
        return unknown_class(name, err);
    memset(out->class_of + from, (int)cover, to - from + 1);
    return true;
}

/* Rows that do not start with a digit are headings and comments, where `is_table`. */
static bool add_rows(legend *out, char **rows, bool is_table, error *err)
{
    g_autoptr(GRegex) entry = g_regex_new("^[\\s\"',;|]*(\\d+)(?:[.,]0+)?(?:\\s*-\\s*(\\d+))?[\\s\"'=:,;|]+"
                                          "([a-z][a-z -]*?)[\\s\"']*(?:[,;|\\t#].*)?$",
                                          G_REGEX_CASELESS, 0, NULL);
    int entries = 0;
    for (int i = 0; rows[i]; i++) {
        const char *start = rows[i] + strspn(rows[i], " \t\r\"',;|");
        if (!*start || (is_table && !g_ascii_isdigit(*start)))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        bool ok = g_regex_match(entry, g_strstrip(rows[i]), 0, &match)
                      ? add_entry(out, match, err)
                      : error_set(err, "\"%s\" is not a code and a class, such as 1=water", rows[i]);
        if (!ok)
            return is_table ? error_prefix(err, "line %d", i + 1) : false;
        entries++;
    }
    return entries > 0 || error_set(err, "it gives no code with a class, such as 1=water");
}

static bool read_list(legend *out, const char *list, error *err)
{
    g_autofree char *valid = g_utf8_make_valid(list, -1);
    g_auto(GStrv) rows = g_strsplit_set(valid, ",;\n", -1);
    return add_rows(out, rows, false, err);
}

static bool read_known(legend *out, int which, error *err)
{
    *out = (legend){.title = known[which].title, .credit = known[which].credit};
    return read_list(out, known[which].codes, err);
}

/* NULL when the file is missing or too large. The caller frees it with VSIFree. */
static char *small_file(const char *path, size_t *size)
{
    GByte *bytes = NULL;
    vsi_l_offset length = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !VSIIngestFile(NULL, path, &bytes, &length, LARGEST_TABLE))
        return NULL;
    *size = length;
    return (char *)bytes;
}

/* "water,1" becomes "1,water". */
static void put_codes_first(char **rows)
{
    g_autoptr(GRegex) reversed = g_regex_new(
        "^[\\s\"]*([a-z][a-z-]*)\"?\\s*[,;=\\t][\\s\"]*(\\d[\\d.-]*)[\\s\",;]*$", G_REGEX_CASELESS, 0, NULL);
    for (int i = 0; rows[i]; i++) {
        g_autofree char *row = rows[i];
        rows[i] = g_regex_replace(reversed, row, -1, 0, "\\2,\\1", 0, NULL);
    }
}

static bool read_table(legend *out, const char *path, error *err)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(err,
                         "%s is not nlcd, worldcover, corine, corine-index, a list such as "
                         "\"1=water,2=grass\" or a file",
                         path);
    g_autoptr(GString) text = sheet_text(path, err);
    if (!text)
        return error_prefix(err, "%s", path);
    if (text->len > LARGEST_TABLE)
        return error_set(err, "%s is larger than 1 MB", path);
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    g_auto(GStrv) rows = g_regex_split_simple("\\R", valid, 0, 0);
    put_codes_first(rows);
    return add_rows(out, rows, true, err) || error_prefix(err, "%s", path);
}

bool legend_read(legend *out, const char *text, const char *folder, error *err)
{
    for (int i = 0; i < KNOWN_COUNT; i++) {
        if (g_ascii_strcasecmp(text, known[i].name) == 0)
            return read_known(out, i, err);
    }
    *out = (legend){.title = "the given legend"};
    g_autofree char *path = path_from(folder, text);
    bool is_list = strpbrk(text, "=:") && !g_file_test(path, G_FILE_TEST_EXISTS);
    return (is_list ? read_list(out, text, err) : read_table(out, path, err)) ||
           error_prefix(err, "its legend");
}

/* Any small numbers would fit 1 to 44, so that legend needs more evidence. */
static bool is_called_corine(const char *path)
{
    size_t size;
    g_autofree char *table_path = g_strconcat(path, ".vat.dbf", NULL);
    char *table = small_file(table_path, &size);
    bool has_codes = table && memmem(table, size, "CODE_", strlen("CODE_"));
    VSIFree(table);
    g_autofree char *name = g_path_get_basename(path);
    return has_codes || text_matches("corine|clc", name);
}

static bool has_all(const legend *classes, const bool *is_used)
{
    for (int code = 0; code < LEGEND_CODES; code++) {
        if (is_used[code] && classes->class_of[code] == COVER_UNKNOWN)
            return false;
    }
    return true;
}

bool legend_recognise(legend *out, const float *values, size_t count, const char *path, error *err)
{
    g_autofree bool *is_used = g_new0(bool, LEGEND_CODES);
    for (size_t i = 0; i < count; i++) {
        if (values[i] >= 0 && values[i] < LEGEND_CODES)
            is_used[(int)values[i]] = true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(blank_codes); i++)
        is_used[blank_codes[i]] = false;

    bool is_corine = is_called_corine(path) || is_used[CORINE_SEA_INDEX];
    for (int i = is_corine ? CORINE : NLCD; i < (is_corine ? KNOWN_COUNT : CORINE_INDEX); i++) {
        if (read_known(out, i, err) && has_all(out, is_used))
            return true;
    }
    g_autoptr(GString) codes = g_string_new(NULL);
    for (int code = 0, shown = 0; code < LEGEND_CODES && shown <= MOST_CODES_SHOWN; code++) {
        if (is_used[code] && shown++ < MOST_CODES_SHOWN)
            g_string_append_printf(codes, "%s%d", codes->len ? ", " : "", code);
        else if (is_used[code])
            g_string_append(codes, " and more");
    }
    return error_set(err,
                     "its values (%s) are not those of NLCD, WorldCover or CORINE: say what they mean with "
                     "--legend, such as --legend \"1=water,2=grass,5=building\"",
                     codes->str);
}
