#include "server/world/import.h"

#include "server/world/import_survey.h"
#include "server/world/tuning.h"

enum { AREAS_TOLD_APART = 64 };

typedef struct {
    const import_order *order;
    size_t models_before;
} progress_relay;

static bool relay_progress(void *context, size_t models_done)
{
    const progress_relay *relay = context;
    const import_order *order = relay->order;
    return !order->progress || order->progress(order->context, relay->models_before + models_done);
}

static GPtrArray *build_all(generator *gen, const import_order *order, error *err)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    progress_relay relay = {order, 0};
    batch_site site = {generator_geo(gen), generator_border(gen), relay_progress, &relay};
    for (guint i = 0; i < order->paths->len; i++) {
        char *path = order->paths->pdata[i];
        if (!g_hash_table_add(seen, path))
            continue;
        g_autoptr(model_batch) batch = batch_build(path, &order->options, &site, err);
        if (!batch || !import_survey(gen, batch, err)) {
            error_prefix(err, "%s", path);
            return NULL;
        }
        relay.models_before += batch->models->len;
        g_ptr_array_add(batches, g_steal_pointer(&batch));
    }
    return g_steal_pointer(&batches);
}

static void announce(world *place, const GArray *boxes)
{
    column_box pending = g_array_index(boxes, column_box, 0);
    for (guint i = 1; i < boxes->len; i++) {
        column_box box = g_array_index(boxes, column_box, i);
        if (boxes->len <= AREAS_TOLD_APART)
            world_models_changed(place, box);
        else
            pending = box_union(pending, box);
    }
    world_models_changed(place, pending);
}

GPtrArray *import_files(world *place, const import_order *order, model_turnover *turnover, error *err)
{
    g_autoptr(GPtrArray) batches = build_all(world_generator(place), order, err);
    if (!batches || batches->len == 0)
        return g_steal_pointer(&batches);
    if (!world_freeze(place, err) || !store_models_replace(world_store(place), batches, turnover, err)) {
        error_prefix(err, "storing the models");
        return NULL;
    }
    tunings_reapply(place);
    announce(place, turnover->boxes);
    return g_steal_pointer(&batches);
}

bool import_file(world *place, const char *path, error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_canonicalize_filename(path, NULL));
    g_auto(model_turnover) turnover = model_turnover_new();
    g_autoptr(GPtrArray) batches = import_files(place, &(import_order){.paths = paths}, &turnover, err);
    return batches != NULL;
}
