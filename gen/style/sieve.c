#include "gen/style/sieve.h"

#include <math.h>

/* A set of rules is an array of these, with a bit for each. */
typedef uint64_t rule_bits;
enum { BITS = 64 };

/* A condition that is not a list of words. */
typedef struct {
    double limit;
    uint16_t rule;
    uint8_t kind;
    bool is_negated;
} comparison;

/* All the conditions on one key. The sets are of the rules that fail. */
typedef struct {
    const char *key;
    uint64_t mark;
    rule_bits *if_absent, *if_unlisted;
    GHashTable *if_listed; /* by value; NULL where no condition lists any */
    GArray *comparisons;
    bool needs_number, needs_presence;
} mesh;

struct sieve {
    const rule *rules;
    size_t count, words;
    GArray *meshes;
};

/* One bit of 64. A key whose mark none of the tags has need not be looked for. */
static uint64_t mark_of(const char *key)
{
    return UINT64_C(1) << (key[0] ? (uint8_t)key[0] * 11U + (uint8_t)key[1] : 0) % BITS;
}

static guint hash_word(const void *word)
{
    guint hash = 0;
    for (const char *letter = word; *letter; letter++)
        hash = hash * 31 + (uint8_t)(*letter | ' ');
    return hash;
}

static gboolean equal_words(const void *a, const void *b)
{
    return strcmp(a, b) == 0 || g_ascii_strcasecmp(a, b) == 0;
}

static void note_failure(rule_bits *failed, size_t number, bool fails)
{
    failed[number / BITS] |= (rule_bits)fails << number % BITS;
}

static mesh *mesh_for(sieve *sorted, GHashTable *places, const char *key)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (place == 0) {
        mesh added = {key, mark_of(key), g_new0(rule_bits, sorted->words), g_new0(rule_bits, sorted->words),
                      .comparisons = g_array_new(FALSE, FALSE, sizeof(comparison))};
        place = g_array_append_val(sorted->meshes, added)->len;
        g_hash_table_insert(places, (char *)key, GUINT_TO_POINTER(place));
    }
    return &g_array_index(sorted->meshes, mesh, place - 1);
}

/* To the conditions so far, a new word was unlisted. */
static void add_words(const sieve *sorted, mesh *own, const condition *test)
{
    if (!own->if_listed)
        own->if_listed = g_hash_table_new_full(hash_word, equal_words, NULL, g_free);
    for (char **word = test->values; *word; word++) {
        if (!g_hash_table_contains(own->if_listed, *word))
            g_hash_table_insert(own->if_listed, *word, g_memdup2(own->if_unlisted, sorted->words * BITS / 8));
    }
}

static void add_condition(const sieve *sorted, mesh *own, size_t number, const condition *test)
{
    note_failure(own->if_absent, number, !test->is_negated);
    if (test->kind != TEST_ONE_OF) {
        comparison added = {test->limit, (uint16_t)number, test->kind, test->is_negated};
        g_array_append_val(own->comparisons, added);
        own->needs_presence |= test->kind == TEST_SET;
        own->needs_number |= test->kind != TEST_SET;
        return;
    }
    add_words(sorted, own, test);
    g_autoptr(GHashTable) listed = g_hash_table_new(hash_word, equal_words);
    for (char **word = test->values; *word; word++)
        g_hash_table_add(listed, *word);
    GHashTableIter each;
    g_hash_table_iter_init(&each, own->if_listed);
    for (void *word, *failed; g_hash_table_iter_next(&each, &word, &failed);)
        note_failure(failed, number, (bool)g_hash_table_contains(listed, word) == test->is_negated);
    note_failure(own->if_unlisted, number, !test->is_negated);
}

static void clear_mesh(void *item)
{
    mesh *own = item;
    g_free(own->if_absent);
    g_free(own->if_unlisted);
    g_clear_pointer(&own->if_listed, g_hash_table_unref);
    g_array_unref(own->comparisons);
}

sieve *sieve_new(const rule *rules, size_t count)
{
    g_assert(count <= MOST_RULES);
    sieve *sorted = g_new(sieve, 1);
    *sorted = (sieve){rules, count, (count + BITS - 1) / BITS, g_array_new(FALSE, FALSE, sizeof(mesh))};
    g_array_set_clear_func(sorted->meshes, clear_mesh);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t number = 0; number < count; number++) {
        for (guint i = 0; i < rules[number].conditions->len; i++) {
            const condition *test = &g_array_index(rules[number].conditions, condition, i);
            add_condition(sorted, mesh_for(sorted, places, test->key), number, test);
        }
    }
    return sorted;
}

void sieve_free(sieve *sorted)
{
    g_array_unref(sorted->meshes);
    g_free(sorted);
}

static void note_failures(const sieve *sorted, rule_bits *failed, const rule_bits *more)
{
    for (size_t i = 0; i < sorted->words; i++)
        failed[i] |= more[i];
}

static void sift(const sieve *sorted, const mesh *own, const char *value, rule_bits *failed)
{
    if (own->if_listed) {
        const rule_bits *listed = g_hash_table_lookup(own->if_listed, value);
        note_failures(sorted, failed, listed ? listed : own->if_unlisted);
    }
    bool is_set = own->needs_presence && tag_text_is_set(value);
    double number = own->needs_number ? tag_text_metres(value) : NAN;
    for (guint i = 0; i < own->comparisons->len; i++) {
        const comparison *test = &g_array_index(own->comparisons, comparison, i);
        unsigned holds =
            is_set << TEST_SET | (number > test->limit) << TEST_ABOVE | (number < test->limit) << TEST_BELOW;
        note_failure(failed, test->rule, (holds >> test->kind & 1) == test->is_negated);
    }
}

bool sieve_apply(const sieve *sorted, tag_list tags, tag_list facts, void *out)
{
    uint64_t marks = 0;
    for (size_t i = 0; i < tags.count; i++)
        marks |= mark_of(tags.items[i].key);
    rule_bits failed[(MOST_RULES + BITS - 1) / BITS] = {0};
    for (guint i = 0; i < sorted->meshes->len; i++) {
        const mesh *own = &g_array_index(sorted->meshes, mesh, i);
        const char *value = *own->key == '@'    ? tag_value(facts, own->key)
                            : marks & own->mark ? tag_value(tags, own->key)
                                                : NULL;
        if (value)
            sift(sorted, own, value, failed);
        else
            note_failures(sorted, failed, own->if_absent);
    }
    bool any = false;
    for (size_t word = 0; word < sorted->words; word++) {
        for (rule_bits left = ~failed[word]; left; left &= left - 1) {
            size_t number = word * BITS + (size_t)__builtin_ctzll(left);
            if (number >= sorted->count)
                break;
            rule_assign(&sorted->rules[number], out);
            any = true;
        }
    }
    return any;
}
