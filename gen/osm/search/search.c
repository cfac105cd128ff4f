/* The full-text index gives the keys of all that have the words. The most promising of those are read, and
 * ranked by how well their names fit. */
#include "core/order.h"
#include "gen/field/outline.h"
#include "gen/osm/index_state.h"
#include "gen/osm/names.h"
#include "gen/osm/search/entry.h"
#include "gen/osm/search/words.h"

#define NEARBY_M 500
#define SAME_THING_M 100

enum { MOST_WORDS = 12, LONGEST_TEXT = 512, MOST_HITS = 200000, MOST_READ = 200 };

/* Shops and stops below this are often named after a landmark, so their exact names count for no more. */
enum { LEAST_NOTABLE = 3 };

/* Points of a score. */
enum {
    FOR_EXACT = 30,
    FOR_SHARE = 30,
    FOR_UNFINISHED = -40,
    FOR_IMPORTANCE = 4,
    FOR_TWICE_AS_FAR = -3,
    FOR_LEADING_NUMBER = 20
};

typedef struct {
    uint64_t key;
    double score;
    osm_match match;
} candidate;

typedef struct {
    osm_edition *edition;
    map_point near;
    GStrv words, stems;
    size_t count;
    GArray *candidates;
} search;

static double promise_of(const search *query, int importance, map_point point)
{
    double metres = geo_metres(query->edition->frame, point_distance(point, query->near));
    return FOR_IMPORTANCE * importance + FOR_TWICE_AS_FAR * log2(1 + metres / NEARBY_M);
}

static int compare_scores(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    return a->score != b->score ? ORDER_OF(b->score, a->score) : ORDER_OF(a->key, b->key);
}

static void keep_best(GArray *candidates)
{
    g_array_sort(candidates, compare_scores);
    g_array_set_size(candidates, MIN(candidates->len, MOST_READ));
}

/* Words hold only letters and digits, so none can be taken for the query language. `number` is the word that
 * is taken for a house number, or `count` for none. */
static char *expression_of(const search *query, size_t number, bool is_unfinished)
{
    g_autofree char *prefix = number < query->count ? address_prefix(query->words[number]) : g_strdup("");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < query->count; i++) {
        if (i == number)
            continue;
        g_string_append_printf(text, "%s\"%s%s\"", text->len ? " AND " : "", prefix,
                               is_unfinished && i + 1 == query->count ? query->words[i] : query->stems[i]);
    }
    return g_string_free(is_unfinished ? g_string_append_c(text, '*') : text, FALSE);
}

static void gather(search *query, size_t number, bool is_unfinished)
{
    database *db = query->edition->search_db;
    g_autofree char *expression = expression_of(query, number, is_unfinished);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(candidate));
    sqlite3_stmt *rows = database_query(db, "SELECT rowid FROM name_words WHERE name_words MATCH ? LIMIT ?",
                                        SQL_VALUES(SQL_TEXT(expression), SQL_WHOLE(MOST_HITS)));
    for (double least = -INFINITY; database_row(db, rows);) {
        uint64_t key = (uint64_t)sqlite3_column_int64(rows, 0);
        candidate hit = {key, .score = promise_of(query, name_key_importance(key), name_key_point(key))};
        if (hit.score > least)
            g_array_append_val(hits, hit);
        if (hits->len == 4 * MOST_READ) {
            keep_best(hits);
            least = g_array_index(hits, candidate, MOST_READ - 1).score;
        }
    }
    keep_best(hits);
    g_array_append_vals(query->candidates, hits->data, hits->len);
}

static GStrv stems_of(GStrv words)
{
    GStrv stems = g_new0(char *, g_strv_length(words) + 1);
    for (size_t i = 0; words[i]; i++)
        stems[i] = word_stem(words[i]);
    return stems;
}

/* Each word of the name answers for one word of the text. */
static double fit_of(const search *query, const char *name, bool is_notable, bool *is_exact)
{
    g_auto(GStrv) words = words_of(name);
    g_auto(GStrv) stems = stems_of(words);
    size_t length = g_strv_length(words), whole = 0, begun = 0;
    g_autofree bool *is_taken = g_new0(bool, length + 1);
    for (size_t i = 0; i < query->count; i++) {
        size_t j = 0;
        while (j < length && (is_taken[j] || g_strcmp0(stems[j], query->stems[i]) != 0))
            j++;
        is_taken[j] = true;
        whole += j < length;
        for (size_t k = 0; j == length && i + 1 == query->count && k < length; k++)
            begun |= !is_taken[k] && g_str_has_prefix(words[k], query->words[i]);
    }
    *is_exact = whole == length && whole == query->count;
    /* 15 West 34th Street has the very words of 34 West 15th Street. */
    bool has_leading_number =
        stems[0] && g_ascii_isdigit(*stems[0]) && strcmp(stems[0], query->stems[0]) == 0;
    return FOR_EXACT * (*is_exact && is_notable) + FOR_LEADING_NUMBER * has_leading_number +
           FOR_UNFINISHED * (double)begun +
           FOR_SHARE *
               ((double)(whole + begun) / (double)MAX(length, 1) - (double)(query->count - whole - begun));
}

static void read_candidate(const search *query, candidate *hit)
{
    database *db = query->edition->search_db;
    sqlite3_stmt *row = database_query(db, "SELECT target, kind, names FROM names WHERE key = ?",
                                       SQL_VALUES(SQL_WHOLE(hit->key)));
    if (!database_row(db, row) || !sqlite3_column_bytes(row, 2))
        return;
    name_target target;
    database_struct(db, row, 0, &target, sizeof target);
    g_auto(GStrv) names = g_strsplit((const char *)sqlite3_column_text(row, 2), NAME_SEPARATOR, -1);
    hit->match = (osm_match){g_strdup(names[0]), g_strdup((const char *)sqlite3_column_text(row, 1)),
                             target.id, target.point, false};
    bool is_notable =
        name_key_importance(hit->key) >= LEAST_NOTABLE || strcmp(hit->match.kind, "address") == 0;
    double best = -INFINITY;
    for (size_t i = 0; names[i]; i++) {
        bool is_exact;
        best = fmax(best, fit_of(query, names[i], is_notable, &is_exact) - (i > 0));
        hit->match.is_exact |= is_exact;
    }
    hit->score = best + promise_of(query, name_key_importance(hit->key), target.point);
}

static void clear_match(void *item)
{
    osm_match *match = item;
    g_free(match->name);
    g_free(match->kind);
}

/* A building and its entrance, or the two sides of a bus stop. */
static bool is_repeated(const search *query, const GArray *matches, const osm_match *match)
{
    for (guint i = 0; i < matches->len; i++) {
        const osm_match *earlier = &g_array_index(matches, osm_match, i);
        if (strcmp(earlier->name, match->name) == 0 &&
            geo_metres(query->edition->frame, point_distance(earlier->point, match->point)) < SAME_THING_M)
            return true;
    }
    return false;
}

static void add_matches(osm_edition *edition, const char *text, map_point near, size_t limit, GArray *matches)
{
    g_auto(GStrv) words = words_of(text);
    g_auto(GStrv) stems = stems_of(words);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    search query = {edition, near, words, stems, g_strv_length(words), candidates};
    if (query.count == 0 || query.count > MOST_WORDS)
        return;
    for (size_t number = 0; number <= query.count; number++) {
        if (number < query.count && (query.count == 1 || !g_ascii_isdigit(*words[number])))
            continue;
        gather(&query, number, false);
        if (number + 1 != query.count)
            gather(&query, number, true);
    }
    for (guint i = 0; i < candidates->len; i++)
        read_candidate(&query, &g_array_index(candidates, candidate, i));
    g_array_sort(candidates, compare_scores);
    for (guint i = 0; i < candidates->len; i++) {
        osm_match *match = &g_array_index(candidates, candidate, i).match;
        if (match->name && matches->len < limit && !is_repeated(&query, matches, match))
            g_array_append_val(matches, *match);
        else
            clear_match(match);
    }
}

/* "Hauptstraße 12, Vaduz" is sought near Vaduz, and near the asker if there is no such place. */
static void add_matches_near_place(osm_edition *edition, const char *text, map_point near, size_t limit,
                                   GArray *matches)
{
    enum { MOST_PARTS = 6 };
    g_auto(GStrv) parts = g_strsplit(text, ",", MOST_PARTS);
    for (guint count = g_strv_length(parts); count-- > 1 && matches->len == 0;) {
        g_autofree char *place = g_steal_pointer(&parts[count]);
        add_matches(edition, place, near, 1, matches);
        if (matches->len > 0 && g_array_index(matches, osm_match, 0).is_exact)
            near = g_array_index(matches, osm_match, 0).point;
        g_array_set_size(matches, 0);
        g_autofree char *rest = g_strjoinv(" ", parts);
        /* A number before a comma is a house's, and nothing by itself. */
        if (rest[strspn(rest, "0123456789 ")])
            add_matches(edition, rest, near, limit, matches);
    }
}

static GArray *find_matches(osm_index *index, const char *text, map_point near, size_t limit, error *err)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(osm_match));
    g_array_set_clear_func(matches, clear_match);
    osm_edition *edition = index->current;
    if (!edition->db || strlen(text) > LONGEST_TEXT)
        return g_steal_pointer(&matches);
    pthread_mutex_lock(&edition->search_lock);
    add_matches(edition, text, near, limit, matches);
    add_matches_near_place(edition, text, near, limit, matches);
    bool ok = database_check(edition->search_db, err);
    pthread_mutex_unlock(&edition->search_lock);
    return ok ? g_steal_pointer(&matches) : NULL;
}

/* Of "12 Mill Lane" or "Hauptstraße 12 a, Vaduz". The caller frees it. */
static char *without_house_number(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) number = g_regex_new(
        "^\\s*\\d[-/\\d]*([a-z]|\\s*(bis|ter))?[\\s,]+|\\s\\d[-/\\d]*\\s*([a-z]|bis|ter)?\\s*(?=,|$)",
        G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(number, valid, -1, 0, "", 0, NULL);
}

/* Only by their whole names: "Route 66" is not any Route. */
static void keep_streets(GArray *matches, size_t limit)
{
    static const char *const kinds[] = {"street", "path", "steps", "track", "square", NULL};
    for (guint i = matches->len; i-- > 0;) {
        osm_match *match = &g_array_index(matches, osm_match, i);
        if (match->is_exact && g_strv_contains(kinds, match->kind))
            match->is_exact = false;
        else
            g_array_remove_index(matches, i);
    }
    g_array_set_size(matches, (guint)MIN(matches->len, limit));
}

GArray *osm_search(osm_index *index, const char *text, map_point near, size_t limit, error *err)
{
    GArray *matches = find_matches(index, text, near, limit, err);
    if (!matches || matches->len > 0 || strlen(text) > LONGEST_TEXT)
        return matches;
    g_autofree char *street = without_house_number(text);
    if (strcmp(street, text) == 0)
        return matches;
    g_array_unref(matches);
    matches = find_matches(index, street, near, MOST_READ, err);
    if (matches)
        keep_streets(matches, limit);
    return matches;
}
