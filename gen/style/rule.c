#include "gen/style/rule.h"

#include "config/values.h"
#include "core/text.h"

static void clear_condition(void *test)
{
    g_strfreev(((condition *)test)->values);
}

void rule_init(rule *made)
{
    *made =
        (rule){g_array_new(FALSE, FALSE, sizeof(condition)), g_array_new(FALSE, FALSE, sizeof(assignment))};
    g_array_set_clear_func(made->conditions, clear_condition);
}

void rule_clear(void *made)
{
    g_array_unref(((rule *)made)->conditions);
    g_array_unref(((rule *)made)->assignments);
}

static bool is_gap(char letter)
{
    return g_ascii_isspace(letter) || letter == ',';
}

/* Words are parted by spaces or commas, except within quotes or brackets, around a sign such as = or |, and
 * in a decimal number. A comma that parts words is a word itself. The caller frees them. */
static char **words_of(const char *text)
{
    GPtrArray *words = g_ptr_array_new();
    while (*(text += strspn(text, " \t"))) {
        if (*text == ',') {
            g_ptr_array_add(words, g_strndup(text++, 1));
            continue;
        }
        GString *word = g_string_new(NULL);
        for (bool is_quoted = false, is_bracketed = false; *text; text++) {
            char last = word->len > 0 ? word->str[word->len - 1] : ' ';
            const char *next = text + strspn(text, " \t");
            is_bracketed = *text == '[' || (is_bracketed && *text != ']');
            if (*text == '"')
                is_quoted = !is_quoted;
            else if (is_quoted || !is_gap(*text) ||
                     (*text == ',' && (is_bracketed || (g_ascii_isdigit(last) && g_ascii_isdigit(text[1])))))
                g_string_append_c(word, *text);
            else if (!is_bracketed && !strchr("=|<>!", last) && !(*next && strchr("=|<>", *next)) &&
                     !g_str_has_prefix(next, "!="))
                break;
        }
        g_ptr_array_add(words, g_string_free(word, FALSE));
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

static bool read_condition(const char *word, condition *out, error *err)
{
    *out = (condition){.is_negated = *word == '!'};
    const char *key = word + out->is_negated, *sign = key + strcspn(key, "=<>!");
    g_autofree char *name = g_strndup(key, (size_t)(sign - key));
    out->key = g_intern_string(name);
    if (g_str_has_prefix(sign, "!=")) {
        out->is_negated = !out->is_negated;
        sign++;
    }
    if (!*name || *sign == '!' || (*sign && (!sign[1] || sign[1] == '=')))
        return error_set(err, "\"%s\" is no condition: write key, !key, key=a|b, key!=a, key>N or key<N",
                         word);
    if (strchr(name, '|') || text_matches("\\|(\\||$|.*[=<>])|=\\|", sign))
        return error_set(err,
                         "in \"%s\", | can only part the values of one key, as in key=a|b; for either of two "
                         "keys, write two rules",
                         word);
    if (*sign == '<' || *sign == '>') {
        out->kind = *sign == '>' ? TEST_ABOVE : TEST_BELOW;
        return value_metres(sign + 1, -1e9, 1e9, &out->limit, err);
    }
    if (*sign && strcmp(sign + 1, "*") != 0) {
        out->kind = TEST_ONE_OF;
        out->values = g_strsplit(sign + 1, "|", -1);
    }
    return true;
}

static bool share_a_value(const condition *a, const condition *b)
{
    for (char **first = a->values; *first; first++) {
        for (char **second = b->values; *second; second++) {
            if (g_ascii_strcasecmp(*first, *second) == 0)
                return true;
        }
    }
    return false;
}

static bool excludes(const condition *a, const condition *b)
{
    if (a->key != b->key || a->is_negated || b->is_negated)
        return false;
    return (a->kind == TEST_ONE_OF && b->kind == TEST_ONE_OF && !share_a_value(a, b)) ||
           (a->kind == TEST_ABOVE && b->kind == TEST_BELOW && a->limit >= b->limit);
}

static bool check_last_condition(const GArray *conditions, bool follows_comma, error *err)
{
    const condition *first = (const void *)conditions->data, *last = first + conditions->len - 1;
    for (const condition *other = first; other < last; other++) {
        if (excludes(other, last) || excludes(last, other))
            return error_set(err,
                             "all conditions must hold, and those on %s never do together; for either, write "
                             "%s=a|b or two rules",
                             last->key, last->key);
    }
    bool is_bare = last->kind == TEST_SET && !last->is_negated && *last->key != '@';
    if (follows_comma && is_bare && last > first && last[-1].kind == TEST_ONE_OF)
        return error_set(
            err, "a comma does not part values: write %s=%s|%s, or a space in its place if %s is a key",
            last[-1].key, *last[-1].values, last->key, last->key);
    return true;
}

bool rule_read_conditions(rule *made, const char *text, error *err)
{
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++) {
        condition test;
        if (strcmp(*word, "*") == 0 || strcmp(*word, ",") == 0)
            continue;
        if (text_matches("^(or|and|not|&&?)$", *word))
            return error_set(err,
                             "\"%s\" is no condition: write key=a|b or two rules for either, a space for "
                             "both, and !key for not",
                             *word);
        if (!read_condition(*word, &test, err))
            return false;
        g_array_append_val(made->conditions, test);
        if (!check_last_condition(made->conditions, word > words && strcmp(word[-1], ",") == 0, err))
            return false;
    }
    return true;
}

static bool read_block(const char *text, block_state *out, error *err)
{
    g_autofree char *name = g_ascii_strdown(text, -1);
    if (!block_parse(strcmp(name, "none") == 0 ? "air" : name, out))
        return error_set(err, "there is no block \"%s\"", text);
    return block_stand_in(*out) == *out ||
           error_set(err, "\"%s\" is newer than 1.21.4, the version of the save", text);
}

static bool read_blocks(const char *text, block_choices *out, error *err)
{
    g_auto(GStrv) names = g_strsplit(g_ascii_strcasecmp(text, "none") == 0 ? "" : text, "|", -1);
    if (g_strv_length(names) > MOST_BLOCK_CHOICES)
        return error_set(err, "a list takes at most %d blocks", MOST_BLOCK_CHOICES);
    for (; names[out->count]; out->count++) {
        if (!read_block(names[out->count], &out->items[out->count], err))
            return false;
    }
    return true;
}

/* Only a length takes a unit. */
static bool read_number(const style_field *field, const char *text, double *out, error *err)
{
    static const char lengths[] = "(width|height|depth|spacing)$|^(level|extra|highest|rise|headroom|sunk|"
                                  "gap|raised)$|^(pavement|parking)_";
    return text_matches(lengths, field->name) ? value_metres(text, field->min, field->max, out, err)
                                              : value_number(text, field->min, field->max, out, err);
}

static bool read_value(const style_field *field, const char *text, assignment *out, error *err)
{
    static const size_t sizes[] = {sizeof(float), sizeof(bool), sizeof(int), sizeof(block_state),
                                   sizeof(block_choices)};
    memset(out, 0, sizeof *out);
    out->offset = field->offset;
    out->size = sizes[field->type];
    double number = 0;
    switch (field->type) {
    case STYLE_NUMBER:
        if (!read_number(field, text, &number, err))
            return false;
        out->value.number = (float)number;
        return true;
    case STYLE_SWITCH:
        return value_switch(text, &out->value.is_on, err);
    case STYLE_CHOICE:
        return value_choice(text, field->choices, &out->value.choice, err);
    case STYLE_BLOCK:
        return read_block(text, &out->value.block, err);
    default:
        return read_blocks(text, &out->value.blocks, err);
    }
}

bool rule_read_settings(rule *made, const style_table *table, const char *text, error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const style_field *field = table->fields; field->name; field++)
        g_ptr_array_add(names, (char *)field->name);
    g_ptr_array_add(names, NULL);

    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++) {
        if (strcmp(*word, ",") == 0)
            continue;
        char *value = strchr(*word, '=');
        if (!value || !value[1])
            return error_set(err, "\"%s\" is no setting: write name=value", *word);
        *value++ = '\0';
        int index;
        assignment setting;
        if (!value_choice(*word, (const char *const *)names->pdata, &index, err))
            return error_prefix(err, "a setting of [%s]", table->name);
        if (!read_value(&table->fields[index], value, &setting, err))
            return error_prefix(err, "%s", *word);
        g_array_append_val(made->assignments, setting);
    }
    return true;
}

void rule_assign(const rule *made, void *out)
{
    for (guint i = 0; i < made->assignments->len; i++) {
        const assignment *setting = &g_array_index(made->assignments, assignment, i);
        char *field = (char *)out + setting->offset;
        /* A size that is known here spares a call. */
        if (setting->size == sizeof(float))
            memcpy(field, &setting->value, sizeof(float));
        else
            memcpy(field, &setting->value, setting->size);
    }
}
