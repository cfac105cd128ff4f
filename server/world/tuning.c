#include "server/world/tuning.h"

#include "core/hash.h"
#include "core/log.h"
#include "core/threads.h"
#include "core/units.h"
#include "gen/models/import/seating.h"

/* Chunks and edits wait for a transaction, and a model may have to be voxelized within it. */
enum { LONGEST_TRANSACTION_US = 100000, AREAS_TOLD_APART = 64 };

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

static map_point turned_about(map_point point, map_point pivot, double degrees)
{
    double sine = sin(radians_of(degrees)), cosine = cos(radians_of(degrees));
    double x = point.x - pivot.x, z = point.z - pivot.z;
    return (map_point){pivot.x + x * cosine - z * sine, pivot.z + x * sine + z * cosine};
}

static bool turn(world *place, int64_t id, double degrees, built_model *model, error *err)
{
    generator *gen = world_generator(place);
    batch_site site = {.frame = generator_geo(gen), .border = generator_border(gen)};
    g_autoptr(mesh) shape = store_model_mesh(world_store(place), id, err);
    map_point origin;
    if (!shape)
        return false;
    if (geo_to_map(site.frame, model->place.position, &origin))
        model->place.position =
            geo_to_lat_lon(site.frame, turned_about(origin, box_middle(model->extent.box), degrees));
    model->place.heading += degrees;

    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(texture_store) textures = texture_store_new(warnings);
    model_seat imported = model->seat;
    double cost = 0;
    g_autoptr(voxels) blocks = batch_voxelize(&site, shape, textures, model, &cost, err);
    if (!blocks)
        return false;
    model->extent = voxels_extent(blocks, model->anchor);
    seating_start(model, blocks, site.frame);
    /* One that rests on another model of its file keeps that height. */
    if (imported.lift != 0) {
        imported.is_plain_building = model->seat.is_plain_building;
        model->seat = imported;
    }
    model->voxels.size = 0;
    voxels_encode(blocks, &model->voxels);
    model->stamp = hash_bytes(hash_bytes(model->stamp, &degrees, sizeof degrees), model->voxels.data,
                              model->voxels.size);
    return true;
}

static column_pos moved(column_pos at, column_pos by)
{
    return (column_pos){at.x + by.x, at.z + by.z};
}

/* By whole blocks, so that it stays the very same blocks. */
static void shift(const geo *frame, tuning tuned, built_model *model)
{
    map_offset offset = local_to_map(geo_local_frame(frame, model->place.position),
                                     (local_offset){tuned.east_m, tuned.north_m, tuned.up_m});
    column_pos by = {(int32_t)lround(offset.x), (int32_t)lround(offset.z)};
    int32_t lift = (int32_t)lround(offset.y);
    model->anchor = moved(model->anchor, by);
    model->extent.box = (column_box){moved(model->extent.box.min, by), moved(model->extent.box.max, by)};
    for (int i = 0; i < model->seat.probe_count; i++)
        model->seat.probes[i] = moved(model->seat.probes[i], by);
    model->seat.lift += lift;
    if (by.x != 0 || by.z != 0 || lift != 0)
        model->stamp = hash_xz(hash_mix(model->stamp, (uint64_t)lift), by.x, by.z);
}

static tuning tuning_after(tuning had, const tuning_order *order)
{
    static const model_state states[] = {
        [TUNE_HIDE] = MODEL_HIDDEN, [TUNE_SHOW] = MODEL_SHOWN, [TUNE_REMOVE] = MODEL_REMOVED};
    if (order->verb == TUNE_RESET)
        return (tuning){0};
    if (order->verb != TUNE_SHIFT) {
        had.state = states[order->verb];
        return had;
    }
    /* Rounded, so that steps there and back leave nothing. */
    return (tuning){round((had.east_m + order->by.east_m) * 1000) / 1000,
                    round((had.north_m + order->by.north_m) * 1000) / 1000,
                    round((had.up_m + order->by.up_m) * 1000) / 1000,
                    round(remainder(had.turn + order->by.turn, 360) * 1000) / 1000, had.state};
}

static bool check_place(world *place, tuning tuned, column_box box, error *err)
{
    generator *gen = world_generator(place);
    if (fabs(geo_blocks(generator_geo(gen), tuned.up_m)) > geo_height(generator_geo(gen)).height)
        return error_set(err, "%g m up or down is more than the world is high", fabs(tuned.up_m));
    return boxes_overlap(box, generator_border(gen)) || error_set(err, "it would stand outside the world");
}

static bool tune_one(world *place, int64_t id, const tuning_order *order, GArray *changed, error *err)
{
    store *db = world_store(place);
    g_auto(model_listing) now = {0};
    if (!store_model_listing(db, id, &now, err))
        return false;
    g_array_append_val(changed, now.box);
    if (order->verb == TUNE_DROP)
        return store_model_drop(db, id, err);
    tuning tuned = tuning_after(now.tuned, order);
    built_model model;
    bool ok = store_model_as_imported(db, id, &model, err) &&
              (tuned.turn == 0 || turn(place, id, tuned.turn, &model, err));
    if (ok)
        shift(generator_geo(world_generator(place)), tuned, &model);
    bool is_moved = order->by.east_m != 0 || order->by.north_m != 0 || order->by.up_m != 0;
    ok = ok && (!is_moved || check_place(place, tuned, model.extent.box, err)) &&
         store_model_tune(db, id, tuned, &model, err);
    if (ok && memcmp(&now.box, &model.extent.box, sizeof now.box) != 0)
        g_array_append_val(changed, model.extent.box);
    imported_model_clear(&model);
    return ok || error_prefix(err, "%s", now.name);
}

void announce_models(world *place, const GArray *boxes)
{
    const column_box *each = (const void *)boxes->data;
    for (guint i = 0; boxes->len <= AREAS_TOLD_APART && i < boxes->len; i++)
        world_models_changed(place, each[i]);
    if (boxes->len <= AREAS_TOLD_APART)
        return;
    column_box all = each[0];
    for (guint i = 1; i < boxes->len; i++)
        all = box_union(all, each[i]);
    world_models_changed(place, all);
}

static bool tune_all(world *place, const GArray *ids, const tuning_order *order, error *err)
{
    store *db = world_store(place);
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(column_box));
    bool ok = true;
    guint done = 0;
    while (ok && done < ids->len && (ok = store_begin(db, err))) {
        guint next = done;
        for (int64_t until = g_get_monotonic_time() + LONGEST_TRANSACTION_US;
             ok && next < ids->len && (next == done || g_get_monotonic_time() < until); next++)
            ok = tune_one(place, g_array_index(ids, int64_t, next), order, changed, err);
        ok = store_end(db, ok, err);
        done = ok ? next : done;
        if (ok && done < ids->len && order->progress && !order->progress(order->context, done, ids->len))
            ok = error_set(err, "stopped");
    }
    if (done > 0)
        announce_models(place, changed);
    if (!ok && done > 0)
        error_prefix(err, "after %u of %u models", done, ids->len);
    return ok && (done == 0 || store_sync(db, err));
}

bool tuning_apply(world *place, const GArray *ids, const tuning_order *order, error *err)
{
    pthread_mutex_lock(&one_at_a_time);
    bool ok = tune_all(place, ids, order, err);
    pthread_mutex_unlock(&one_at_a_time);
    return ok;
}

void tunings_reapply(world *place)
{
    error err;
    pthread_mutex_lock(&one_at_a_time);
    g_autoptr(GArray) ids = store_tunings_hand_on(world_store(place), &err);
    if (!ids || !tune_all(place, ids, &(tuning_order){.verb = TUNE_SHIFT}, &err))
        log_warning("the earlier tuning of the models is not restored: %s", err.message);
    else if (ids->len > 0)
        log_info("Models that stay moved, hidden or removed as before: %u. `terrablock models DIR --tuned` "
                 "lists them.",
                 ids->len);
    pthread_mutex_unlock(&one_at_a_time);
}

static void put_step(GString *words, double metres, const char *more, const char *less)
{
    if (metres != 0)
        g_string_append_printf(words, ", %g m %s", round(fabs(metres) * 100) / 100, metres > 0 ? more : less);
}

char *tuning_in_words(tuning tuned)
{
    g_autoptr(GString) words = g_string_new(NULL);
    put_step(words, tuned.east_m, "east", "west");
    put_step(words, tuned.north_m, "north", "south");
    put_step(words, tuned.up_m, "up", "down");
    if (tuned.turn != 0)
        g_string_append_printf(words, ", turned %g°", tuned.turn);
    if (tuned.state != MODEL_SHOWN)
        g_string_append_printf(words, ", %s", model_state_names[tuned.state]);
    return g_strdup(words->str + MIN(words->len, strlen(", ")));
}
