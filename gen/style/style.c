#include "gen/style/style.h"

#include "config/values.h"
#include "core/embedded.h"
#include "core/files.h"
#include "core/hash.h"
#include "gen/style/facts.h"
#include "gen/style/sieve.h"

enum { MOST_STYLE_BYTES = 1 << 20 };

extern const embedded_file built_in_styles[];

struct style {
    const style_table *const *tables;
    GPtrArray *names;  /* of the tables; ends with NULL */
    GPtrArray *rules;  /* a GArray for each table */
    GPtrArray *sieves; /* of those rules */
    uint64_t stamp;
};

typedef struct {
    style *sheet;
    int table;      /* -1 before the first heading */
    rule *unclosed; /* which an indented line goes on with */
} reading;

/* A # begins a comment unless it is part of a value, as in colour=#a52. */
static void drop_comment(char *line)
{
    for (char *at = line; (at = strchr(at, '#')); at++) {
        if (at == line || g_ascii_isspace(at[-1])) {
            *at = '\0';
            return;
        }
    }
}

static bool read_line(reading *state, char *line, error *err)
{
    bool is_indented = g_ascii_isspace(*line);
    size_t length = strlen(g_strstrip(line));
    if (length == 0)
        return true;
    if (*line == '[' && line[length - 1] == ']') {
        line[length - 1] = '\0';
        state->unclosed = NULL;
        return value_choice(line + 1, (const char *const *)state->sheet->names->pdata, &state->table, err);
    }
    if (state->table < 0)
        return error_set(err, "a rule needs the name of its table above it, such as [%s]",
                         (const char *)state->sheet->names->pdata[0]);
    const style_table *table = state->sheet->tables[state->table];
    char *arrow = strstr(line, "->");
    if (!arrow)
        return is_indented && state->unclosed ? rule_read_settings(state->unclosed, table, line, err)
                                              : error_set(err, "a rule is CONDITIONS -> SETTINGS");
    GArray *rules = state->sheet->rules->pdata[state->table];
    if (rules->len == MOST_RULES)
        return error_set(err, "a table takes at most %d rules", MOST_RULES);
    g_array_set_size(rules, rules->len + 1);
    state->unclosed = &g_array_index(rules, rule, rules->len - 1);
    rule_init(state->unclosed);
    *arrow = '\0';
    return rule_read_conditions(state->unclosed, line, err) &&
           facts_check(state->unclosed, table, state->sheet->tables, err) &&
           rule_read_settings(state->unclosed, table, arrow + 2, err);
}

/* The stamp leaves out comments and empty lines, so that adding one remakes nothing. */
static bool read_rules(style *sheet, const char *name, const char *text, uint64_t *stamp, error *err)
{
    reading state = {sheet, -1, NULL};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    *stamp = 0;
    for (int i = 0; lines[i]; i++) {
        drop_comment(lines[i]);
        if (*g_strchomp(lines[i]))
            *stamp = hash_text(*stamp, lines[i]);
        if (!read_line(&state, lines[i], err))
            return error_prefix(err, "%s:%d", name, i + 1);
    }
    return true;
}

style *style_load(const style_table *const *tables, const char *path, error *err)
{
    g_autoptr(style) sheet = g_new0(style, 1);
    *sheet = (style){tables, g_ptr_array_new_null_terminated(1, NULL, TRUE),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     g_ptr_array_new_with_free_func((GDestroyNotify)sieve_free), 0};
    for (; *tables; tables++) {
        GArray *rules = g_array_new(FALSE, FALSE, sizeof(rule));
        g_array_set_clear_func(rules, rule_clear);
        g_ptr_array_add(sheet->rules, rules);
        g_ptr_array_add(sheet->names, (char *)(*tables)->name);
    }
    for (const embedded_file *file = built_in_styles; file->name; file++) {
        if (!read_rules(sheet, file->name, file->bytes, &(uint64_t){0}, err))
            return NULL;
    }
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *text = file_read_text(path, MOST_STYLE_BYTES, err);
        if (!text || !read_rules(sheet, path, text, &sheet->stamp, err))
            return NULL;
    }
    for (guint i = 0; i < sheet->rules->len; i++) {
        const GArray *rules = sheet->rules->pdata[i];
        g_ptr_array_add(sheet->sieves, sieve_new((const void *)rules->data, rules->len));
    }
    return g_steal_pointer(&sheet);
}

void style_free(style *sheet)
{
    if (!sheet)
        return;
    g_ptr_array_unref(sheet->names);
    g_ptr_array_unref(sheet->sieves);
    g_ptr_array_unref(sheet->rules);
    g_free(sheet);
}

uint64_t style_stamp(const style *sheet)
{
    return sheet->stamp;
}

bool style_apply(const style *sheet, const style_table *table, tag_list tags, tag_list facts, void *out)
{
    size_t index = 0;
    for (; sheet->tables[index] != table; index++)
        g_assert(sheet->tables[index]);
    return sieve_apply(sheet->sieves->pdata[index], tags, facts, out);
}

char *style_built_in(void)
{
    GString *text = g_string_new(NULL);
    for (const embedded_file *file = built_in_styles; file->name; file++)
        g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", file->bytes);
    return g_string_free(text, FALSE);
}
