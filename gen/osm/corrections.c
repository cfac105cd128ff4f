#include "gen/osm/corrections.h"

#include <math.h>

#include "config/values.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/text.h"
#include "gen/osm/id.h"
#include "gen/text/sheet.h"

#define ID_HEADING "(osm|openstreetmap|object)?[ _@]?(id|url|link)|osm|object"
#define TALLEST_M 1100

typedef enum {
    AS_NOTE,
    AS_ID,
    AS_TYPE,
    AS_PRESENCE,
    AS_ABSENCE,
    AS_LENGTH,
    AS_COUNT,
    AS_COLOUR,
    AS_ROOF,
    AS_TAGS,
    AS_TEXT
} column_use;

typedef struct {
    const char *pattern;
    column_use use;
    const char *keys; /* the first is set; the others would contradict it, and are removed */
} known_heading;

static const known_heading headings[] = {
    {ID_HEADING, AS_ID, NULL},
    {"(osm )?type", AS_TYPE, NULL},
    {"presen(t|ce)|exists?|visible|show|keep", AS_PRESENCE, NULL},
    {"absent|removed?|deleted?|hide|hidden", AS_ABSENCE, NULL},
    {"(building )?height", AS_LENGTH, "height building:height est_height building:levels"},
    {"roof height", AS_LENGTH, "roof:height roof:angle roof:levels"},
    {"min height", AS_LENGTH, "min_height building:min_level"},
    {"width", AS_LENGTH, "width"},
    {"(building )?levels|floors|storeys|stories", AS_COUNT,
     "building:levels height building:height est_height"},
    {"((building|wall|facade) )?colou?r", AS_COLOUR, "building:colour building:facade:colour colour"},
    {"roof colou?r", AS_COLOUR, "roof:colour"},
    {"roof( shape| type)?", AS_ROOF, "roof:shape roof:height roof:angle roof:levels"},
    {"name", AS_TEXT, "name"},
    {"tags", AS_TAGS, NULL},
    {"notes?|comments?|remarks?|reason|why|description|source|date|", AS_NOTE, NULL},
};

typedef struct {
    column_use use;
    const char *heading, *keys, *unit;
} column;

typedef struct {
    corrections *set;
    GHashTable *by_key;
    GArray *columns;
    correction *row;
} loading;

/* False, and a note, if it is unknown. */
static bool column_of(loading *load, const char *heading, column *out)
{
    g_autofree char *words = g_strdelimit(g_ascii_strdown(heading, -1), "_:-()[]?", ' ');
    g_auto(GStrv) parts =
        g_regex_split_simple(" +(?:in +)?(m|ft|feet|metres|meters|cm) *$", words, G_REGEX_RAW, 0);
    *out = (column){AS_NOTE, g_string_chunk_insert(load->set->texts, heading), NULL,
                    g_string_chunk_insert(load->set->texts, parts[0] && parts[1] ? parts[1] : "m")};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autofree char *whole = g_strdup_printf("^ *(%s) *$", headings[i].pattern);
        if (text_matches(whole, parts[0] ? parts[0] : "")) {
            out->use = headings[i].use;
            out->keys = headings[i].keys;
            return true;
        }
    }
    if (!g_regex_match_simple("^([a-z_]+(:[a-z_]+)+|building|surface|material|highway|landuse|natural)$",
                              heading, G_REGEX_RAW, 0))
        return false;
    out->use = AS_TEXT;
    out->keys = out->heading;
    return true;
}

static void set_tag(loading *load, const char *key, const char *value)
{
    GArray *tags = load->row->tags;
    tag pair = {g_string_chunk_insert_const(load->set->texts, key),
                g_string_chunk_insert_const(load->set->texts, value)};
    for (guint i = tags->len; i-- > 0;) {
        if (g_array_index(tags, tag, i).key == pair.key)
            g_array_remove_index(tags, i);
    }
    g_array_append_val(tags, pair);
}

static bool set_tags(loading *load, const char *keys, const char *value)
{
    g_auto(GStrv) all = g_strsplit(keys, " ", -1);
    for (char **key = all + 1; *key; key++) {
        if (!tag_value((tag_list){(const void *)load->row->tags->data, load->row->tags->len}, *key))
            set_tag(load, *key, "");
    }
    set_tag(load, all[0], value);
    return true;
}

static bool take_number(loading *load, const column *from, const char *text, error *err)
{
    g_autofree char *written_out = text_matches("^\\d(\\.\\d+)?e[+-]?\\d\\d?$", text)
                                       ? g_strdup_printf("%.3f", g_ascii_strtod(text, NULL))
                                       : NULL;
    const char *number = written_out ? written_out : text;
    bool is_length = from->use == AS_LENGTH,
         is_bare = !isnan(tag_number(TAGS({"a", number}), "a", -1e9, 1e9, NAN));
    g_autofree char *whole =
        is_length && is_bare ? g_strconcat(number, " ", from->unit, NULL) : g_strdup(number);
    double least = g_str_has_prefix(from->keys, "min_") ? 0 : 0.1;
    double value = is_length ? tag_metres(TAGS({"a", whole}), "a", least, TALLEST_M, NAN)
                             : tag_number(TAGS({"a", whole}), "a", least, 250, NAN);
    if (text_matches("^[1-9],\\d{3}(\\D|$)", text))
        return error_set(err, "\"%s\" can be read in two ways; write it without the comma", text);
    if (isnan(value))
        return is_length ? error_set(err, "\"%s\" is not a length from 0.1 to %d m, such as 25 or 80 ft",
                                     text, TALLEST_M)
                         : error_set(err, "\"%s\" is not a number from 1 to 250", text);
    g_autofree char *plain = g_strdup_printf("%.2f", value);
    return set_tags(load, from->keys, plain);
}

static bool take_colour(loading *load, const char *keys, const char *text, error *err)
{
    /* A spreadsheet takes 008000 for a number. */
    g_autofree char *whole = text_matches("^\\d{4,5}$|^0$", text)
                                 ? g_strdup_printf("%06d", (int)strtol(text, NULL, 10))
                                 : g_strdup(text);
    rgb colour;
    if (!tag_colour(TAGS({"a", whole}), "a", &colour))
        return error_set(err, "\"%s\" is not a colour such as red or #aa5522", text);
    g_autofree char *plain = g_strdup_printf("#%02x%02x%02x", colour.r, colour.g, colour.b);
    return set_tags(load, keys, plain);
}

static bool take_roof(loading *load, const column *from, const char *text, error *err)
{
    static const char *const shapes[] = {"flat",    "gabled",  "hipped",    "half-hipped", "gambrel",
                                         "mansard", "saltbox", "round",     "skillion",    "pyramidal",
                                         "cone",    "dome",    "half-dome", "onion",       NULL};
    g_autofree char *word = g_strdelimit(g_strdup(text), "_ ", '-');
    int shape;
    if (text_matches("^(gable|pitched|hip|pyramid|conical|shed|lean-to|barrel)$", word))
        return set_tags(load, from->keys, word);
    error no_colour;
    return value_choice(word, shapes, &shape, err) ? set_tags(load, from->keys, shapes[shape])
                                                   : take_colour(load, "roof:colour", text, &no_colour);
}

static bool take_presence(loading *load, bool means_absence, const char *text, error *err)
{
    if (text_matches("^(absent|removed?|deleted?|hide|hidden|gone|demolished)$", text))
        return load->row->is_absent = true;
    bool is_so = text_matches("^(x|y|present|show|keep)$", text);
    if (!is_so && !text_matches("^n$", text) && !value_switch(text, &is_so, err))
        return false;
    load->row->is_absent = is_so == means_absence;
    return true;
}

static bool take_cell(loading *load, const column *from, const char *text, error *err);

/* "height=25, roof=dome surface=grass", or a word such as "remove". */
// NOLINTNEXTLINE(misc-no-recursion): a pair is never itself a list
static bool take_pairs(loading *load, const char *text, error *err)
{
    g_auto(GStrv) pairs = g_regex_split_simple("[,;\\s]+(?=[\\w:]+\\s*=)", text, 0, 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        column named;
        if (!halves[0])
            continue;
        if (!halves[1]) {
            if (!text_matches("^(absent|removed?|deleted?|hide|hidden)$", halves[0]))
                return error_set(err, "\"%s\" is not of the form key=value", *pair);
            load->row->is_absent = true;
        } else if (!column_of(load, g_strstrip(halves[0]), &named) || !*g_strstrip(halves[1]) ||
                   named.use == AS_TAGS) {
            set_tag(load, halves[0], g_strstrip(halves[1]));
        } else if (!take_cell(load, &named, halves[1], err)) {
            return false;
        }
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool take_cell(loading *load, const column *from, const char *text, error *err)
{
    if (from->use <= AS_TYPE || text_matches("^(|-|n/a)$", text))
        return true;
    bool ok =
        g_utf8_validate(text, -1, NULL) || error_set(err, "the text is not UTF-8; save the file as UTF-8");
    ok = ok && (from->use <= AS_ABSENCE  ? take_presence(load, from->use == AS_ABSENCE, text, err)
                : from->use <= AS_COUNT  ? take_number(load, from, text, err)
                : from->use == AS_COLOUR ? take_colour(load, from->keys, text, err)
                : from->use == AS_ROOF   ? take_roof(load, from, text, err)
                : from->use == AS_TAGS   ? take_pairs(load, text, err)
                                         : set_tags(load, from->keys, text));
    return ok || (from->use != AS_TAGS && error_prefix(err, "%s", from->heading));
}

static bool start_row(loading *load, const char *id_text, int line, error *err)
{
    osm_id id;
    if (!osm_id_parse(id_text, &id))
        return error_set(err, "\"%s\" is not an id such as way/123456, which `terrablock probe` shows",
                         id_text);
    load->row = g_hash_table_lookup(load->by_key, GSIZE_TO_POINTER(osm_key(id)));
    if (load->row)
        return true;
    load->row = g_new(correction, 1);
    *load->row = (correction){id, line, false, g_array_new(FALSE, FALSE, sizeof(tag))};
    g_ptr_array_add(load->set->all, load->row);
    g_hash_table_insert(load->by_key, GSIZE_TO_POINTER(osm_key(id)), load->row);
    return true;
}

static const char *cell_for(const loading *load, const sheet_row *row, column_use use)
{
    for (guint i = 0; i < load->columns->len && row->cells[i]; i++) {
        if (g_array_index(load->columns, column, i).use == use)
            return row->cells[i];
    }
    return "";
}

static bool take_row(loading *load, const sheet_row *row, error *err)
{
    const char *number = cell_for(load, row, AS_ID), *type = cell_for(load, row, AS_TYPE);
    bool has_type = text_matches("^(n|w|r|node|way|relation)$", type) && text_matches("^[\\d-]", number);
    g_autofree char *id = g_strconcat(has_type ? type : "", number, NULL);
    if (!start_row(load, id, row->line, err))
        return false;
    for (guint i = 0; row->cells[i]; i++) {
        if (i >= load->columns->len && *row->cells[i])
            return error_set(err,
                             "\"%s\" stands beyond the last heading; put quotes around a cell with a comma",
                             row->cells[i]);
        if (i < load->columns->len &&
            !take_cell(load, &g_array_index(load->columns, column, i), row->cells[i], err))
            return false;
    }
    return true;
}

/* Sets `columns` if the row has a heading for the id. */
static bool take_headings(loading *load, const sheet_row *row, error *err)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column));
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    bool has_id = false;
    for (char **cell = row->cells; *cell; cell++) {
        column next;
        if (!column_of(load, *cell, &next))
            g_ptr_array_add(unknown, *cell);
        has_id |= next.use == AS_ID;
        g_array_append_val(columns, next);
    }
    for (guint i = 0; has_id && i < unknown->len; i++) {
        const char *meant =
            choice_resembling(unknown->pdata[i], (const char *const[]){"height", "colour", "roof colour",
                                                                       "present", "levels", NULL});
        if (meant)
            return error_set(err, "unknown heading \"%s\"; did you mean %s?", (char *)unknown->pdata[i],
                             meant);
        log_warning(CORRECTIONS_FILE ": the column \"%s\" is not used; other tags go under the heading tags",
                    (char *)unknown->pdata[i]);
    }
    if (has_id) {
        g_array_set_size(load->columns, 0);
        g_array_append_vals(load->columns, columns->data, columns->len);
    }
    return true;
}

/* Above any headings stand titles, or lines such as "way/123 height=25". */
static bool take_line(loading *load, const sheet_row *row, bool *is_used, error *err)
{
    if (load->columns->len > 0 && !text_matches("^(" ID_HEADING ")$", cell_for(load, row, AS_ID)))
        return take_row(load, row, err);
    g_autofree char *joined = g_strjoinv(",", row->cells);
    g_autofree char *line = g_utf8_make_valid(joined, -1);
    g_auto(GStrv) parts = g_regex_split_simple(
        "^((?:(?:node|way|relation) )?[^\\s,]+?):?[\\s,]+(.*?)[\\s,]*$", line, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) >= 3 && (text_matches("[\\s,][\\w:]+=", line) ||
                                      (!g_ascii_isdigit(*line) && osm_id_parse(parts[1], &(osm_id){0})))) {
        *is_used = true;
        return start_row(load, parts[1], row->line, err) &&
               (take_pairs(load, parts[2], err) ||
                error_prefix(err, "there are no headings such as id,height,colour,roof,present above it"));
    }
    bool ok = take_headings(load, row, err);
    *is_used |= load->columns->len > 0;
    return ok;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const tag *)a)->key, ((const tag *)b)->key);
}

static bool take_rows(corrections *set, const GArray *rows, error *err)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column));
    loading load = {set, by_key, .columns = columns};
    bool is_used = rows->len == 0;
    for (guint i = 0; i < rows->len; i++) {
        const sheet_row *row = &g_array_index(rows, sheet_row, i);
        if (!take_line(&load, row, &is_used, err))
            return error_prefix(err, CORRECTIONS_FILE ":%d", row->line);
    }
    for (guint i = 0; i < set->all->len; i++) {
        const correction *each = set->all->pdata[i];
        uint64_t own = hash_mix(osm_key(each->id), each->is_absent);
        /* So that moving a column remakes nothing. */
        g_array_sort(each->tags, compare_keys);
        for (guint n = 0; n < each->tags->len; n++)
            own = hash_text(hash_text(own, g_array_index(each->tags, tag, n).key),
                            g_array_index(each->tags, tag, n).value);
        set->stamp += own;
    }
    return is_used || error_set(err, CORRECTIONS_FILE
                                ": it needs a row of headings, such as id,height,colour,roof,present");
}

static void correction_free(void *item)
{
    g_array_unref(((correction *)item)->tags);
    g_free(item);
}

corrections *corrections_load(const char *folder, error *err)
{
    g_autoptr(corrections) set = g_new(corrections, 1);
    *set = (corrections){g_ptr_array_new_with_free_func(correction_free), g_string_chunk_new(4096), 0};
    g_autofree char *path = g_build_filename(folder, CORRECTIONS_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&set);
    g_autoptr(GArray) rows = sheet_read(path, "(^|[,;\t|])[ \"]*(" ID_HEADING ")[ \"]*($|[,;\t|])", err);
    if (!rows)
        error_prefix(err, CORRECTIONS_FILE);
    return rows && take_rows(set, rows, err) ? g_steal_pointer(&set) : NULL;
}

void corrections_free(corrections *set)
{
    if (!set)
        return;
    g_ptr_array_unref(set->all);
    g_string_chunk_free(set->texts);
    g_free(set);
}
