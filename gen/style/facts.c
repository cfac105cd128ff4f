#include "gen/style/facts.h"

#include "config/values.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SHAPING "purpose", "height", "roof"
#define DRESSING "facade_style", "facade"

/* They are whole numbers, unless one of the last three fields says otherwise. */
typedef struct {
    const char *const *tables, *const *names;
    const char *const *words;
    const char *chosen_in; /* the table whose setting of the same name gives it */
    bool is_text;
} fact_group;

static const fact_group groups[] = {
    {WORDS("region", DRESSING), .names = WORDS("@lat", "@lon")},
    {WORDS(SHAPING, DRESSING), .names = WORDS("@area", "@height")},
    {WORDS(SHAPING), .names = WORDS("@length", "@width", "@fill", "@shared", "@slope", "@chance", "@cover",
                                    "@grain", "@around", "@waterside")},
    {WORDS(SHAPING), WORDS("@landuse"), .is_text = true},
    {WORDS(SHAPING, DRESSING), WORDS("@region"), .chosen_in = "region"},
    {WORDS("height", "roof", DRESSING), WORDS("@purpose"), .chosen_in = "purpose"},
    {WORDS("purpose", "roof"), WORDS("@part"), .words = WORDS("yes")},
    {WORDS("roof"), WORDS("@shape"), .chosen_in = "roof"},
    {WORDS("material"), WORDS("@roof"), .words = WORDS("yes", "no")},
    {WORDS(DRESSING), .names = WORDS("@year", "@dice", "@second_dice")},
    {WORDS(DRESSING), WORDS("@raised", "@tower", "@pitched"), .words = WORDS("yes", "no")},
    {WORDS(DRESSING), WORDS("@coloured"), .words = WORDS("yes")},
    {WORDS(DRESSING), WORDS("@material"), .is_text = true},
    {WORDS("facade"), WORDS("@style"), .chosen_in = "facade_style"},
    {WORDS("land"), WORDS("@centre"), .words = WORDS("yes")},
    {WORDS("land"), WORDS("@ground"), .words = WORDS("suburb", "centre", "bank", "quay", "beach", "rocks")},
    {WORDS("tree"), WORDS("@genus"), .is_text = true},
    {WORDS("water"), WORDS("@line"), .words = WORDS("yes", "no")},
    {WORDS("water"), .names = WORDS("@blocks")},
    {WORDS("street"), WORDS("@built_up"), .words = WORDS("yes", "no")},
    {WORDS("street_furniture"), WORDS("@beside_road"), .words = WORDS("yes", "no")},
    {WORDS("bridge", "tunnel"), WORDS("@kind"), .words = WORDS("road", "rail", "path", "steps", "platform")},
    {WORDS("span"), WORDS("@kind"), .words = WORDS("road", "rail", "path")},
    {WORDS("span"), .names = WORDS("@water", "@drop", "@pylons")},
    {WORDS("span"), WORDS("@tower"), .is_text = true},
    {WORDS("park"), .names = WORDS("@area")},
    {WORDS("bank"), WORDS("@water"), .words = WORDS("creek", "pond", "lake")},
    {WORDS("fixture"), WORDS("@fixture"), .chosen_in = "amenity"},
    {WORDS("yard"), .names = WORDS("@upkeep", "@dice", "@second_dice")},
    {WORDS("yard"), WORDS("@region"), .chosen_in = "region"},
    {WORDS("yard"), WORDS("@purpose"), .chosen_in = "purpose"},
};

static const fact_group *group_of(const char *name, const char *table, error *err)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const fact_group *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
        for (size_t i = 0; g_strv_contains(group->tables, table) && group->names[i]; i++) {
            if (strcmp(group->names[i], name) == 0)
                return group;
            g_ptr_array_add(known, (char *)group->names[i]);
        }
    }
    g_autofree char *expected =
        known->len > 0 ? choices_in_words((const char *const *)known->pdata) : g_strdup("tags only");
    error_set(err, "[%s] has no fact %s; its rules can test %s", table, name, expected);
    return NULL;
}

/* NULL where there is no fixed list. */
static const char *const *values_of(const fact_group *group, const style_table *const *tables)
{
    for (; group->chosen_in && *tables; tables++) {
        for (const style_field *field = (*tables)->fields; field->name; field++) {
            if (strcmp((*tables)->name, group->chosen_in) == 0 && strcmp(field->name, *group->names + 1) == 0)
                return field->choices;
        }
    }
    return group->words;
}

static bool check_test(const condition *test, const fact_group *group, const char *const *words, error *err)
{
    if (test->kind == TEST_ABOVE || test->kind == TEST_BELOW)
        return !(words || group->is_text) ||
               error_set(err, "%s is a word and not a number: test it with = or !=", test->key);
    for (char **value = test->values; value && *value && !group->is_text; value++) {
        int unused;
        if (!(words ? value_choice(*value, words, &unused, err)
                    : value_int(*value, INT32_MIN, INT32_MAX, &unused, err)))
            return error_prefix(err, "%s", test->key);
    }
    return true;
}

bool facts_check(const rule *made, const style_table *table, const style_table *const *tables, error *err)
{
    for (guint i = 0; i < made->conditions->len; i++) {
        const condition *test = &g_array_index(made->conditions, condition, i);
        if (*test->key != '@')
            continue;
        const fact_group *group = group_of(test->key, table->name, err);
        if (!group || !check_test(test, group, values_of(group, tables), err))
            return false;
    }
    return true;
}
