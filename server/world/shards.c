#include "server/world/shards.h"

#include "gen/supply.h"
#include "server/world/keys.h"
#include "server/world/parts.h"
#include "server/world/store_deliveries.h"
#include "server/world/store_rows.h"

/* In the time that a chunk of bare terrain takes. Both are estimates. */
#define WORK_PER_FEATURE 1.0
#define WORK_PER_MODEL 3.0

typedef struct {
    region_pos pos;
    region_mask mask;
    double work;
} weighed_region;

bool shards_prepare(world *place, const chunk_area *area, error *err)
{
    bool ok = world_prepare_save(place, err);
    region_walk walk = region_walk_start(area);
    region_mask mask;
    for (region_pos pos; ok && region_walk_next(&walk, &pos, &mask);) {
        g_autoptr(GArray) deliveries = osm_deliveries(generator_osm(place->gen), box_of_region(pos));
        ok = store_deliveries_note(place->db, pos, deliveries, err);
    }
    return ok && store_settle(place->db, err);
}

static bool count_models(store *db, column_box box, int64_t *out, error *err)
{
    return store_number(
        db, "SELECT count(*) FROM model_boxes WHERE max_x >= ? AND min_x <= ? AND max_z >= ? AND min_z <= ?",
        SQL_VALUES(SQL_SPANS(box)), out, err);
}

/* Blind to what is saved already, or a shard that is run again would get other regions. */
static bool weigh(world *place, weighed_region *region, error *err)
{
    column_box box = box_of_region(region->pos);
    g_autoptr(feature_list) mapped = osm_find(generator_osm(place->gen), box, UINT_MAX, err);
    int64_t models;
    if (!mapped || !count_models(place->db, box, &models, err))
        return false;
    double things = WORK_PER_FEATURE * (double)mapped->count + WORK_PER_MODEL * (double)models;
    region->work = region_mask_count(&region->mask) * (1 + things / REGION_SLOTS);
    return true;
}

bool shard_take(world *place, const chunk_area *area, shard which, chunk_area **out, error *err)
{
    g_autoptr(GArray) regions = g_array_new(false, false, sizeof(weighed_region));
    double total = 0, before = 0;
    region_walk walk = region_walk_start(area);
    for (weighed_region next; region_walk_next(&walk, &next.pos, &next.mask);) {
        if (!weigh(place, &next, err))
            return false;
        g_array_append_val(regions, next);
        total += next.work;
    }
    GHashTable *masks = xz_table_new(g_free);
    for (guint i = 0; i < regions->len; i++) {
        const weighed_region *region = &g_array_index(regions, weighed_region, i);
        if ((int)((before + region->work / 2) / total * which.count) == which.index)
            g_hash_table_insert(masks, xz_pointer(region->pos.x, region->pos.z),
                                g_memdup2(&region->mask, sizeof region->mask));
        before += region->work;
    }
    *out = area_of_masks(masks);
    if (*out)
        saved_tidy(place->saved, *out);
    return true;
}
