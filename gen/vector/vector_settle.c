/* Writing down what was guessed, so that the admin can see it and change it. */
#include "core/files.h"
#include "gen/vector/guess.h"
#include "gen/vector/mapping.h"
#include "gen/vector/vector.h"

typedef struct {
    settings *config;
    source_setting given;
    GPtrArray *notes;
    GHashTable *seen; /* names of layers: the tiles in a folder share theirs */
    size_t recognised;
    char *first_columns;
} settling;

static void add_layer_source(settling *work, const char *layer, char *tags)
{
    const source_setting *given = &work->given;
    source_setting *added = settings_add_source(work->config, ROLE_VECTOR, given->path);
    added->layer = g_strdup(layer);
    added->tags = tags;
    added->where = g_strdup(given->where);
    added->crs = g_strdup(given->crs);
    added->z_unit = g_strdup(given->z_unit);
    added->clip = g_strdup(given->clip);
    added->credit = g_strdup(given->credit);
    added->priority = given->priority;
    work->recognised++;
}

static bool settle_layer(void *context, const vector_layer *layer, error *err)
{
    settling *work = context;
    g_auto(layer_crs) crs = {0};
    if (!g_hash_table_add(work->seen, g_strdup(layer->name)))
        return true;
    if (!layer_crs_find(layer, work->given.crs, &crs, err))
        return false;
    if (crs.is_assumed)
        g_ptr_array_add(work->notes,
                        g_strdup_printf("assumed: layer %s is in degrees on WGS 84, since it states "
                                        "no CRS (--crs says otherwise)",
                                        layer->name));
    if (work->given.tags) {
        if (crs.is_in_feet && !work->given.z_unit)
            g_ptr_array_add(work->notes,
                            g_strdup_printf("assumed: lengths in layer %s are feet, like its CRS "
                                            "(--z-unit m says otherwise)",
                                            layer->name));
        return true;
    }
    g_autofree char *tags = tags_guess(layer, &work->given, &crs, err);
    g_autofree char *columns = columns_in_words(layer);
    if (!tags)
        return false;
    if (*tags) {
        add_layer_source(work, layer->name, g_steal_pointer(&tags));
        return true;
    }
    g_ptr_array_add(work->notes, g_strdup_printf("left out: layer %s, which needs --tags; its columns are %s",
                                                 layer->name, columns));
    if (!work->first_columns)
        work->first_columns = g_strdup_printf("layer %s has the columns %s", layer->name, columns);
    return true;
}

static void remove_source(settings *config, size_t index)
{
    g_autoptr(settings) bin = settings_new();
    *settings_add_source(bin, ROLE_UNSET, NULL) = config->sources[index];
    config->source_count--;
    memmove(config->sources + index, config->sources + index + 1,
            (config->source_count - index) * sizeof *config->sources);
}

bool vector_sources_settle(settings *config, size_t first, const char *folder, GPtrArray *notes, error *err)
{
    for (size_t i = first, left = config->source_count - first; left > 0; left--, i++) {
        if (config->sources[i].role != ROLE_VECTOR)
            continue;
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        settling work = {config, config->sources[i], notes, seen, 0, NULL};
        g_autofree char *path = path_from(folder, work.given.path);
        bool ok = vector_layers_visit(path, &work.given, settle_layer, &work, err);
        g_autofree char *columns = work.first_columns;
        if (!ok)
            return error_prefix(err, "%s", path);
        if (work.given.tags)
            continue;
        if (work.recognised == 0)
            return error_set(err,
                             "%s: nothing tells what it holds; say so after the file, as in --tags "
                             "\"building=yes, height={COLUMN}\". Its %s",
                             path, columns);
        remove_source(config, i--);
    }
    return true;
}
