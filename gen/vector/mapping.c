#include "gen/vector/mapping.h"

#include <math.h>

#include "gen/osm/tags.h"

enum { NO_COLUMN = -1 };

/* Some text, and then a column's value, less that of another. */
typedef struct {
    const char *text;
    int column, less;
} value_piece;

typedef struct {
    int tested; /* the column of the clause's condition */
    GStrv accepted;
    const char *key;
    GArray *pieces; /* none: the tag is removed */
    bool is_length;
} assignment;

struct mapping {
    GArray *assignments;
    GStringChunk *texts;
    const char *unit;
};

char *column_text(OGRFeatureH item, int column)
{
    if (!OGR_F_IsFieldSetAndNotNull(item, column))
        return g_strdup("");
    if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(item, column)) == OFTReal)
        return g_strdup_printf("%.15g", round(OGR_F_GetFieldAsDouble(item, column) * 1000) / 1000);
    return g_strstrip(g_utf8_make_valid(OGR_F_GetFieldAsString(item, column), -1));
}

int column_count(const vector_layer *layer)
{
    return OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer->handle));
}

const char *column_name(const vector_layer *layer, int column)
{
    return OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(OGR_L_GetLayerDefn(layer->handle), column));
}

char *columns_in_words(const vector_layer *layer)
{
    GString *words = g_string_new(column_count(layer) == 0 ? "none" : NULL);
    for (int i = 0; i < column_count(layer); i++)
        g_string_append_printf(words, "%s%s", i > 0 ? ", " : "", column_name(layer, i));
    return g_string_free(words, FALSE);
}

static int column_named(const vector_layer *layer, const char *name)
{
    g_autofree char *plain = g_strstrip(g_strdup(name));
    return OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer->handle), plain);
}

static bool find_column(const vector_layer *layer, const char *name, int *out, error *err)
{
    *out = column_named(layer, name);
    g_autofree char *columns = *out == NO_COLUMN ? columns_in_words(layer) : NULL;
    return !columns || error_set(err, "there is no column \"%s\"; its columns are %s", name, columns);
}

static bool is_length_key(const char *key)
{
    return g_str_has_suffix(key, "height") || g_str_equal(key, "width") || g_str_equal(key, "diameter_crown");
}

static bool read_reference(const vector_layer *layer, const char *text, value_piece *piece, error *err)
{
    g_auto(GStrv) terms = g_strsplit(text, "-", 2);
    if (column_named(layer, text) != NO_COLUMN || g_strv_length(terms) < 2)
        return find_column(layer, text, &piece->column, err);
    return find_column(layer, terms[0], &piece->column, err) &&
           find_column(layer, terms[1], &piece->less, err);
}

/* People leave out the braces, and for these keys a word can mean nothing but a column. */
static bool means_column(const vector_layer *layer, const char *key, const char *value)
{
    if (is_length_key(key) || g_str_has_suffix(key, "levels"))
        return *value && !g_ascii_isdigit(*value) && !strchr(value, '{');
    return g_regex_match_simple("name$|colou?r$|^(species|genus|lanes|addr:.*)$", key, 0, 0) &&
           column_named(layer, value) != NO_COLUMN;
}

static bool read_value(mapping *rules, const vector_layer *layer, const char *value, assignment *into,
                       error *err)
{
    value_piece whole = {"", NO_COLUMN, NO_COLUMN};
    if (means_column(layer, into->key, value))
        return read_reference(layer, value, &whole, err) && g_array_append_val(into->pieces, whole);
    g_auto(GStrv) parts = g_regex_split_simple("\\{([^{}]*)\\}", value, 0, 0);
    for (guint i = 0, count = g_strv_length(parts); i < count; i += 2) {
        if (strpbrk(parts[i], "{}"))
            return error_set(err, "the braces in \"%s\" do not match", value);
        value_piece piece = {g_string_chunk_insert(rules->texts, parts[i]), NO_COLUMN, NO_COLUMN};
        if (i + 1 < count && !read_reference(layer, parts[i + 1], &piece, err))
            return false;
        g_array_append_val(into->pieces, piece);
    }
    return true;
}

static assignment *add_assignment(mapping *rules, const char *key, int tested, const char *accepted)
{
    assignment added = {tested, g_strsplit(accepted, "|", -1), g_string_chunk_insert(rules->texts, key),
                        g_array_new(FALSE, FALSE, sizeof(value_piece)), is_length_key(key)};
    for (char **value = added.accepted; *value; value++)
        g_strstrip(*value);
    g_array_append_val(rules->assignments, added);
    return &g_array_index(rules->assignments, assignment, rules->assignments->len - 1);
}

static bool read_clause(mapping *rules, const vector_layer *layer, char *clause, error *err)
{
    int tested = NO_COLUMN;
    const char *accepted = "";
    char *arrow = strstr(clause, "->"), *equals = strchr(clause, '=');
    if (arrow) {
        if (!equals || equals > arrow)
            return error_set(err, "\"%s\" is not of the form COLUMN=VALUE -> key=value", clause);
        *arrow = *equals = '\0';
        accepted = equals + 1;
        if (!find_column(layer, g_strstrip(clause), &tested, err))
            return false;
    }
    g_auto(GStrv) pairs = g_regex_split_simple("(?<!=)[,\\s]+(?=[\\w:]+\\s*=)|,\\s*$",
                                               g_strstrip(arrow ? arrow + 2 : clause), 0, 0);
    for (char **pair = pairs; *pair; pair++) {
        for (int i = 0; g_str_equal(*pair, "*") && i < column_count(layer); i++) {
            value_piece piece = {"", i, NO_COLUMN};
            g_array_append_val(add_assignment(rules, column_name(layer, i), tested, accepted)->pieces, piece);
        }
        if (!**pair || g_str_equal(*pair, "*"))
            continue;
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        if (!halves[1] || !*g_strstrip(halves[0]))
            return error_set(err, "\"%s\" is not of the form key=value or key={COLUMN}", *pair);
        if (!read_value(rules, layer, g_strstrip(halves[1]),
                        add_assignment(rules, halves[0], tested, accepted), err))
            return false;
    }
    return true;
}

static void clear_assignment(void *item)
{
    g_strfreev(((assignment *)item)->accepted);
    g_array_unref(((assignment *)item)->pieces);
}

mapping *mapping_parse(const char *text, const vector_layer *layer, const char *unit, error *err)
{
    g_autoptr(mapping) rules = g_new(mapping, 1);
    *rules = (mapping){g_array_new(FALSE, FALSE, sizeof(assignment)), g_string_chunk_new(256), unit};
    g_array_set_clear_func(rules->assignments, clear_assignment);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) spaced = g_string_new(valid);
    g_string_replace(spaced, "=,", "= ,", 0);
    g_auto(GStrv) clauses = g_strsplit_set(spaced->str, ";\n", -1);
    for (char **clause = clauses; *clause; clause++) {
        if (!read_clause(rules, layer, *clause, err)) {
            error_prefix(err, "tags");
            return NULL;
        }
    }
    return g_steal_pointer(&rules);
}

void mapping_free(mapping *rules)
{
    g_array_unref(rules->assignments);
    g_string_chunk_free(rules->texts);
    g_free(rules);
}

static bool holds(const assignment *rule, OGRFeatureH item)
{
    if (rule->tested == NO_COLUMN)
        return true;
    g_autofree char *value = column_text(item, rule->tested);
    for (char **accepted = rule->accepted; *accepted; accepted++) {
        if (g_ascii_strcasecmp(*accepted, value) == 0 || (*value && g_str_equal(*accepted, "*")))
            return true;
    }
    return false;
}

/* NULL where a column is empty, or a length is none: registers write 0 or -9999 for unknown. */
static char *value_of(const mapping *rules, const assignment *rule, OGRFeatureH item)
{
    g_autoptr(GString) value = g_string_new(NULL);
    bool has_columns = false, has_content = false;
    for (guint i = 0; i < rule->pieces->len; i++) {
        const value_piece *piece = &g_array_index(rule->pieces, value_piece, i);
        g_string_append(value, piece->text);
        if (piece->column == NO_COLUMN)
            continue;
        g_autofree char *text = column_text(item, piece->column);
        has_columns = true;
        if (piece->less == NO_COLUMN)
            g_string_append(value, text);
        else if (*text && OGR_F_IsFieldSetAndNotNull(item, piece->less))
            g_string_append_printf(value, "%.2f",
                                   OGR_F_GetFieldAsDouble(item, piece->column) -
                                       OGR_F_GetFieldAsDouble(item, piece->less));
        has_content |= *text;
    }
    if (has_columns &&
        (!has_content || (rule->is_length && !tag_metres(TAGS({"a", value->str}), "a", 0, 1e6, 0))))
        return NULL;
    bool is_bare = rule->is_length && has_columns && tag_number(TAGS({"a", value->str}), "a", 0, 1e6, 0) > 0;
    return is_bare ? g_strconcat(value->str, " ", rules->unit, NULL) : g_strstrip(g_strdup(value->str));
}

void mapping_apply(mapping *rules, OGRFeatureH item, GString *out)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0, earlier; i < rules->assignments->len; i++) {
        const assignment *rule = &g_array_index(rules->assignments, assignment, i);
        char *value = holds(rule, item) ? value_of(rules, rule, item) : NULL;
        if (!value)
            continue;
        if (g_ptr_array_find_with_equal_func(keys, rule->key, g_str_equal, &earlier)) {
            g_free(values->pdata[earlier]);
            values->pdata[earlier] = value;
        } else {
            g_ptr_array_add(keys, (char *)rule->key);
            g_ptr_array_add(values, value);
        }
    }
    g_string_truncate(out, 0);
    for (guint i = 0; i < keys->len; i++) {
        if (*(char *)values->pdata[i])
            g_string_append_printf(out, "%s%c%s%c", (char *)keys->pdata[i], 0, (char *)values->pdata[i], 0);
    }
}
