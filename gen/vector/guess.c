#include "gen/vector/guess.h"

#include "core/text.h"
#include "gen/vector/mapping.h"
#include "gen/vector/vocabulary.h"

enum { MOST_SAMPLED = 20000, MOST_KINDS = 100 };

/* No storey is this many metres high, and none fewer feet. */
#define STOREY_OF_FEET 7

typedef struct {
    GHashTable
        *shapes; /* by value, a bit for each shape that has it; NULL if they are too many or no kinds */
    double sum;
    size_t numbers;
} column_sample;

typedef struct {
    const vector_layer *layer;
    column_sample *columns;
    size_t shapes[SHAPE_AREA + 1];
} layer_sample;

static void sample_feature(layer_sample *sample, OGRFeatureH item)
{
    OGRGeometryH geometry = OGR_F_GetGeometryRef(item);
    if (!geometry)
        return;
    int shape = MIN(OGR_G_GetDimension(geometry), SHAPE_AREA);
    sample->shapes[shape]++;
    for (int i = 0; i < column_count(sample->layer); i++) {
        column_sample *column = &sample->columns[i];
        double number = OGR_F_IsFieldSetAndNotNull(item, i) ? OGR_F_GetFieldAsDouble(item, i) : 0;
        column->sum += number > 0 ? number : 0;
        column->numbers += number > 0;
        if (!column->shapes)
            continue;
        char *value = column_text(item, i);
        guint shapes = GPOINTER_TO_UINT(g_hash_table_lookup(column->shapes, value)) | 1U << shape;
        g_hash_table_replace(column->shapes, value, GUINT_TO_POINTER(shapes));
        if (g_hash_table_size(column->shapes) > MOST_KINDS)
            g_clear_pointer(&column->shapes, g_hash_table_unref);
    }
}

static bool take_sample(layer_sample *sample, error *err)
{
    for (int i = 0; i < column_count(sample->layer); i++) {
        if (names_kinds(column_name(sample->layer, i)))
            sample->columns[i].shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    for (int n = 0; n < MOST_SAMPLED; n++) {
        g_auto(OGRFeatureH) item = NULL;
        if (!vector_next(sample->layer, &item, err))
            return false;
        if (!item)
            break;
        sample_feature(sample, item);
    }
    OGR_L_ResetReading(sample->layer->handle);
    return true;
}

static int column_matching(const vector_layer *layer, const char *pattern)
{
    for (int i = 0; i < column_count(layer); i++) {
        g_autofree char *words = name_in_words(column_name(layer, i));
        if (text_matches(pattern, words) && !strpbrk(column_name(layer, i), "{};="))
            return i;
    }
    return -1;
}

static int column_for(const vector_layer *layer, const char *key, family kin)
{
    int found = -1;
    for (const known_column *known = known_columns; known->key && found < 0; known++) {
        if (g_str_equal(known->key, key) && (!known->kin || !kin || known->kin == kin))
            found = column_matching(layer, known->pattern);
    }
    return found;
}

static const known_thing *thing_of_layer(const vector_layer *layer, feature_shape shape)
{
    g_autofree char *file = g_path_get_basename(layer->file);
    const known_thing *thing = thing_in_name(layer->name, shape);
    return thing ? thing : thing_in_name(file, shape);
}

static const known_thing *thing_of_columns(const vector_layer *layer, feature_shape shape)
{
    static const char *const telling[][4] = {
        [SHAPE_POINT] = {"tree", "species", "genus", "diameter_crown"},
        [SHAPE_LINE] = {"road", "lanes", "surface", "lanes"},
        [SHAPE_AREA] = {"building", "height", "building:levels", "start_date"}};
    for (int i = 1; i < 4; i++) {
        if (column_for(layer, telling[shape][i], FAMILY_NONE) >= 0)
            return thing_in_name(telling[shape][0], shape);
    }
    return NULL;
}

/* "a=b, c=d" gives "a=, c=, ", for those keys that `kept` lacks. */
static void put_removals(GString *out, const char *tags, const char *kept)
{
    g_auto(GStrv) pairs = g_strsplit(tags, ", ", -1);
    for (char **pair = pairs; *pair; pair++) {
        strchr(*pair, '=')[1] = '\0';
        if (!strstr(kept, *pair))
            g_string_append_printf(out, "%s%s", *pair, *kept || pair[1] ? ", " : "");
    }
}

/* The clauses that one column's values call for. Returns how many values it knows. */
static size_t put_kinds(GString *out, const layer_sample *sample, int column, const char *base, family kin)
{
    GHashTable *shapes = sample->columns[column].shapes;
    g_autoptr(GList) values = g_list_sort(g_hash_table_get_keys(shapes), (GCompareFunc)strcmp);
    size_t known = 0;
    for (const GList *value = values; value; value = value->next) {
        feature_shape shape =
            (feature_shape)g_bit_nth_msf(GPOINTER_TO_UINT(g_hash_table_lookup(shapes, value->data)), -1);
        const known_thing *thing = thing_in_value(value->data, shape, kin);
        if (!thing || g_regex_match_simple("[;|\\n]|->", value->data, 0, 0))
            continue;
        known++;
        if (g_str_equal(thing->tags[shape], base))
            continue;
        g_string_append_printf(out, "%s%s=%s -> ", out->len ? "; " : "", column_name(sample->layer, column),
                               (const char *)value->data);
        put_removals(out, base, thing->tags[shape]);
        g_string_append(out, thing->tags[shape]);
    }
    return known;
}

static GString *best_kinds(const layer_sample *sample, const char *base, family kin)
{
    GString *best = g_string_new(NULL);
    size_t most = 0;
    for (int i = 0; i < column_count(sample->layer); i++) {
        g_autoptr(GString) clauses = g_string_new(NULL);
        size_t known = sample->columns[i].shapes ? put_kinds(clauses, sample, i, base, kin) : 0;
        if (known > most)
            g_string_assign(best, clauses->str);
        most = MAX(most, known);
    }
    return best;
}

static const char *unit_of(const layer_sample *sample, int column, const char *key, const layer_crs *crs)
{
    g_autofree char *words = name_in_words(column_name(sample->layer, column));
    if (text_matches("(^| |t)(m|met(er|re)s)$", words))
        return " m";
    /* The second is New York's, which is in feet also where its files are in degrees. */
    if (text_matches("(ft|feet)$|^height ?ro(of)?$", words) || crs->is_in_feet)
        return " ft";
    int levels =
        g_str_equal(key, "height") ? column_for(sample->layer, "building:levels", FAMILY_BUILDING) : -1;
    const column_sample *heights = &sample->columns[column], *storeys = &sample->columns[MAX(levels, 0)];
    bool is_feet = levels >= 0 && heights->sum * (double)storeys->numbers >
                                      STOREY_OF_FEET * storeys->sum * (double)heights->numbers;
    return is_feet ? " ft" : " m";
}

static void put_columns(GString *out, const layer_sample *sample, family kin, const source_setting *setting,
                        const layer_crs *crs)
{
    for (const known_column *known = known_columns; known->key; known++) {
        int column = column_for(sample->layer, known->key, kin);
        if (column < 0 || (known > known_columns && g_str_equal(known[-1].key, known->key)))
            continue;
        /* As T and F, these would all count as set. */
        if (text_matches("^(bridge|tunnel)$", known->key))
            continue;
        bool is_length = text_matches("^(height|width|diameter_crown)$", known->key);
        g_string_append_printf(out, "%s%s={%s}%s", out->len ? ", " : "", known->key,
                               column_name(sample->layer, column),
                               is_length && !setting->z_unit ? unit_of(sample, column, known->key, crs) : "");
    }
}

static void put_levels(GString *out, const vector_layer *layer)
{
    for (const char *const *key = (const char *const[]){"bridge", "tunnel", NULL}; *key; key++) {
        int column = column_for(layer, *key, FAMILY_WAY);
        if (column >= 0)
            g_string_append_printf(out, "; %s=yes|y|true|t|1 -> %s=yes", column_name(layer, column), *key);
    }
    int level = column_matching(layer, "^relatieve ?hoogteligging$");
    if (level >= 0)
        g_string_append_printf(out, "; %s=1|2|3 -> bridge=yes", column_name(layer, level));
}

static void put_guess(GString *out, const layer_sample *sample, const source_setting *setting,
                      const layer_crs *crs)
{
    feature_shape shape = SHAPE_AREA;
    for (int other = SHAPE_LINE; other >= SHAPE_POINT; other--)
        shape = sample->shapes[other] > sample->shapes[shape] ? (feature_shape)other : shape;
    bool is_mixed = (sample->shapes[0] > 0) + (sample->shapes[1] > 0) + (sample->shapes[2] > 0) > 1;
    const known_thing *thing = thing_of_layer(sample->layer, shape);
    g_autoptr(GString) any_kinds = best_kinds(sample, "", FAMILY_NONE);
    if (!thing && !(is_mixed && any_kinds->len))
        thing = thing_of_columns(sample->layer, shape);
    if (!thing && any_kinds->len == 0)
        return;
    family kin = thing ? thing->kin : FAMILY_NONE;
    g_string_append(out, thing ? thing->tags[shape] : "");
    put_columns(out, sample, kin, setting, crs);
    bool is_bridge = thing && strstr(thing->tags[shape], "bridge");
    g_autoptr(GString) kinds = best_kinds(sample, thing ? thing->tags[shape] : "", kin);
    if (kinds->len && !is_bridge)
        g_string_append_printf(out, "%s%s", out->len ? "; " : "", kinds->str);
    if (kin == FAMILY_WAY && !is_bridge)
        put_levels(out, sample->layer);
}

/* As when it was exported from OpenStreetMap. */
static bool has_tags_for_columns(const vector_layer *layer)
{
    for (int i = 0; i < column_count(layer); i++) {
        if (g_regex_match_simple("^(building|highway|natural|waterway|leisure|railway|amenity)$",
                                 column_name(layer, i), G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

char *tags_guess(const vector_layer *layer, const source_setting *setting, const layer_crs *crs, error *err)
{
    if (has_tags_for_columns(layer))
        return g_strdup("*");
    g_autofree column_sample *columns = g_new0(column_sample, column_count(layer) + 1);
    layer_sample sample = {layer, columns, {0}};
    bool ok = take_sample(&sample, err);
    GString *tags = g_string_new(NULL);
    if (ok)
        put_guess(tags, &sample, setting, crs);
    for (int i = 0; i < column_count(layer); i++)
        g_clear_pointer(&columns[i].shapes, g_hash_table_unref);
    return g_string_free(tags, !ok);
}
