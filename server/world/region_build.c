#include "server/world/region_build.h"

#include <time.h>

#include "gen/design/design.h"
#include "gen/layers/layers.h"
#include "gen/services/fetcher.h"
#include "gen/supply.h"
#include "nbt/anvil.h"
#include "server/world/chunks.h"
#include "server/world/keys.h"
#include "server/world/store_deliveries.h"

enum {
    GRID = REGION_CHUNKS + 2, /* with the apron that light needs */
    TILES_ACROSS = REGION_CHUNKS * CHUNK_SIZE / TILE_SIZE + 2,
    STEP_MICROSECONDS = 4000,
    PAUSE_MS = 100,
    PATIENCE_S = 30, /* with a chunk that stays provisional although nothing put it off */
};

typedef struct {
    bool has_inputs;
    chunk_inputs inputs;
    chunk *blocks; /* until it is saved */
    light_survey *survey;
} cell;

typedef struct {
    int32_t tile_z;
    cache_entry *entry;
} kept_plan;

typedef struct {
    job task;
    const build_order *order;
    region_pos pos;
    region_mask wanted;
    int next_slot, written;
    bool failed, is_put_off;
    lack missing;       /* of the chunk at which it stopped */
    gint64 lacks_since; /* 0: the last chunk lacked nothing */
    error failure;
    cache_yield yield;
    cache_entry *seen;    /* the file as it was at the start */
    earthworks *designed; /* likewise, so that stamps and blocks agree */
    anvil_encoder *encoder;
    cell rows[3][GRID]; /* the row being saved and the two beside it, in turn */
    kept_plan plans[TILES_ACROSS];
    region_update update;
} region_build;

static saved_regions *destination_of(const build_order *order)
{
    return order->destination ? order->destination : order->place->saved;
}

static cell *cell_at(region_build *build, chunk_pos pos)
{
    return &build->rows[(pos.z - build->pos.z * REGION_CHUNKS + 1) % 3]
                       [pos.x - build->pos.x * REGION_CHUNKS + 1];
}

static void clear_row(cell *row)
{
    for (int x = 0; x < GRID; x++) {
        chunk_free(row[x].blocks);
        light_survey_free(row[x].survey);
        row[x] = (cell){0};
    }
}

static bool find_stamp(region_build *build, chunk_pos pos, chunk_stamp *out, error *err)
{
    chunk_inputs inputs[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        cell *near = cell_at(build, chunk_neighbour(pos, i));
        if (!near->has_inputs &&
            !chunk_inputs_of(build->order->place, chunk_neighbour(pos, i), &near->inputs, err))
            return false;
        near->has_inputs = true;
        inputs[i] = near->inputs;
    }
    *out = chunk_stamp_of(inputs);
    return true;
}

/* Each row of chunks comes back to the same tiles, and other work must not push them out in between. */
static void keep_plan(region_build *build, chunk_pos pos)
{
    tile_pos tile = tile_of_column(box_of_chunk(pos).min);
    kept_plan *kept = &build->plans[tile.x - tile_of_column(box_of_region(build->pos).min).x + 1];
    if (kept->entry && kept->tile_z == tile.z)
        return;
    cache_release(kept->entry);
    *kept = (kept_plan){tile.z, generator_keep_plan(build->order->place->gen, pos)};
}

static const light_survey *survey_at(region_build *build, chunk_pos pos, error *err)
{
    const build_order *order = build->order;
    cell *near = cell_at(build, pos);
    if (!near->survey && (near->blocks = chunk_make(order->place, pos, near->inputs, order->force, err))) {
        if (pos.z >= build->pos.z * REGION_CHUNKS)
            keep_plan(build, pos);
        if (order->reshape)
            near->blocks = order->reshape(near->blocks, order->shape);
        near->survey = light_survey_new(near->blocks);
    }
    return near->survey;
}

static void tell_watcher(world *place, region_pos pos, region_news news)
{
    pthread_mutex_lock(&place->builds_lock);
    if (place->watcher)
        place->watcher(pos, news, place->watcher_context);
    pthread_mutex_unlock(&place->builds_lock);
}

static bool make_chunk(region_build *build, chunk_pos pos, error *err)
{
    const light_survey *around[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (!(around[i] = survey_at(build, chunk_neighbour(pos, i), err)))
            return false;
    }
    if (provisional_so_far())
        return true;
    g_autoptr(chunk) blocks = g_steal_pointer(&cell_at(build, pos)->blocks);
    gint64 began = g_get_monotonic_time();
    light_chunk(blocks, around);
    began = world_note_work(build->order->place, WORK_LIGHT, began);

    if (!build->encoder)
        build->encoder = anvil_encoder_new();
    region_content *content = &build->update.content;
    size_t start = content->bytes.size;
    anvil_encode(build->encoder, blocks, &content->bytes);
    world_note_work(build->order->place, WORK_COMPRESS, began);
    content->entries[region_slot_of(pos)] =
        (region_entry){start, content->bytes.size - start, (uint32_t)time(NULL)};
    if (build->written++ == 0)
        tell_watcher(build->order->place, build->pos, REGION_BEGUN);
    return true;
}

static bool update_chunk(region_build *build, chunk_pos pos, error *err)
{
    chunk_stamp stamp;
    if (!find_stamp(build, pos, &stamp, err))
        return false;
    if (provisional_so_far())
        return true;
    int slot = region_slot_of(pos);
    const saved_region *present = cache_value(build->seen);
    const chunk_record *record = &present->records[slot];
    bool keeps_blocks = !build->order->force &&
                        saved_blocks_stand(build->order->place, pos, record, stamp.blocks) &&
                        saved_is_intact(present, slot);
    if (keeps_blocks && record->stamp.surroundings == stamp.surroundings)
        return true;
    if (keeps_blocks)
        stamp.blocks = record->stamp.blocks;
    /* It counts only if the chunk is made. */
    build->update.records[slot] =
        (chunk_record){stamp, .revision = keeps_blocks ? record->revision : GENERATOR_REVISION};
    return make_chunk(build, pos, err);
}

static bool write_own(region_build *build, error *err)
{
    world *place = build->order->place;
    gint64 start = g_get_monotonic_time();
    g_autoptr(GArray) deliveries = osm_deliveries(generator_osm(place->gen), box_of_region(build->pos));
    bool is_ready =
        place->access == WORLD_SHARD ||
        (world_prepare_save(place, err) && store_deliveries_note(place->db, build->pos, deliveries, err));
    if (!is_ready || !saved_write(place->saved, build->pos, &build->update, err))
        return false;
    world_note_work(place, WORK_WRITE, start);
    place->regions_saved++;
    tell_watcher(place, build->pos, REGION_WRITTEN);
    if (build->order->force) {
        for (int slot = 0; slot < REGION_SLOTS; slot++)
            chunk_cache_forget(place, chunk_of_slot(build->pos, slot));
        announce_area(place, box_of_region(build->pos));
    }
    return true;
}

static bool write_region(region_build *build, error *err)
{
    saved_regions *destination = build->order->destination;
    return destination ? saved_write(destination, build->pos, &build->update, err) : write_own(build, err);
}

/* Builds of one region take turns, or the slower would write older chunks over the other's. */
static void take_turn(region_build *build)
{
    world *place = build->order->place;
    void *key = xz_pointer(build->pos.x, build->pos.z);
    pthread_mutex_lock(&place->builds_lock);
    GQueue *line = g_hash_table_lookup(place->builds, key);
    if (!line)
        g_hash_table_insert(place->builds, key, line = g_queue_new());
    g_queue_push_tail(line, build);
    if (line->length == 1)
        pool_submit(place->workers, &build->task, build->order->priority);
    pthread_mutex_unlock(&place->builds_lock);
}

static void end_turn(region_build *build)
{
    world *place = build->order->place;
    void *key = xz_pointer(build->pos.x, build->pos.z);
    pthread_mutex_lock(&place->builds_lock);
    GQueue *line = g_hash_table_lookup(place->builds, key);
    g_queue_pop_head(line);
    region_build *next = g_queue_peek_head(line);
    if (next)
        pool_submit(place->workers, &next->task, next->order->priority);
    else
        g_hash_table_remove(place->builds, key);
    pthread_mutex_unlock(&place->builds_lock);
}

static void finish(job *task)
{
    region_build *build = (region_build *)task;
    const build_order *order = build->order;
    bool ok = !build->failed && (build->written == 0 || write_region(build, &build->failure));
    cache_release(build->seen);
    earthworks_release(build->designed);
    buffer_free(&build->update.content.bytes);
    if (build->written > 0)
        tell_watcher(order->place, build->pos, REGION_ENDED);
    end_turn(build);
    if (order->lacks && build->missing.suppliers)
        order->lacks(order->context, build->pos, build->missing);
    order->finished(order->context, build->pos, ok ? build->written : 0, ok ? NULL : &build->failure);
    g_free(build);
}

static void clear_rows(region_build *build)
{
    for (int i = 0; i < 3; i++)
        clear_row(build->rows[i]);
    for (int i = 0; i < TILES_ACROSS; i++)
        cache_release(g_steal_pointer(&build->plans[i].entry));
}

/* False when the chunk has to wait for downloads, or for a plan that another thread is making. */
static bool try_chunk(region_build *build, chunk_pos pos)
{
    const build_order *order = build->order;
    bool may_block = provisional_demand() == DEMAND_WAIT;
    provisional_scope outer = provisional_begin(may_block      ? DEMAND_WAIT
                                                : order->lacks ? DEMAND_SOON
                                                               : DEMAND_FOR_ADMIN);
    fetcher_ask_as_saver(order->lacks != NULL);
    /* Whoever saves a whole area will hardly come back to its layers. */
    layers_keep_no_files(!order->lacks);
    cache_yielding_begin();
    bool ok = update_chunk(build, pos, &build->failure);
    build->yield = cache_yielding_end();
    layers_keep_no_files(false);
    fetcher_ask_as_saver(false);
    provisional_scope own = provisional_drop(outer);
    if (build->yield.store) {
        if (own.missing.suppliers)
            clear_rows(build);
        return false;
    }
    if (!own.was_put_off && (!ok || !own.missing.suppliers)) {
        build->failed = !ok;
        build->lacks_since = 0;
        return true;
    }
    clear_rows(build);
    gint64 now = g_get_monotonic_time();
    build->lacks_since = own.was_put_off ? 0 : build->lacks_since ? build->lacks_since : now;
    bool has_patience = !may_block && !order->place->config->download.offline &&
                        now - build->lacks_since < PATIENCE_S * G_TIME_SPAN_SECOND;
    if (own.was_put_off || (!order->lacks && has_patience))
        build->is_put_off = true;
    else if (order->lacks)
        build->missing = own.missing;
    else
        build->failed = !supply_explain(order->place->gen, own.missing, &build->failure);
    return false;
}

/* Returns how many of the wanted chunks it dealt with. */
static int work(region_build *build)
{
    gint64 until = g_get_monotonic_time() + STEP_MICROSECONDS;
    int done = 0;
    design_overlay *overlay = generator_overlay(build->order->place->gen);
    build->designed = build->designed ? build->designed : overlay_earthworks(overlay);
    g_auto(design_pin) pin = overlay_pin(overlay, build->designed);
    while (!build->failed && build->next_slot < REGION_SLOTS && g_get_monotonic_time() < until) {
        chunk_pos pos = chunk_of_slot(build->pos, build->next_slot);
        if (region_mask_has(&build->wanted, pos)) {
            if (!try_chunk(build, pos))
                break;
            done++;
        }
        if (++build->next_slot % REGION_CHUNKS == 0)
            clear_row(build->rows[(build->next_slot / REGION_CHUNKS - 1) % 3]);
    }
    return done;
}

static void step(job *task);

static void pause_build(job *task)
{
    const build_order *order = ((region_build *)task)->order;
    g_usleep(PAUSE_MS * G_TIME_SPAN_MILLISECOND);
    task->run = step;
    pool_submit(order->place->workers, task, order->priority);
}

static void step(job *task)
{
    region_build *build = (region_build *)task;
    const build_order *order = build->order;
    if (!build->seen)
        build->failed = !(build->seen = saved_get(destination_of(order), build->pos, &build->failure));
    build->is_put_off = false;
    build->yield = (cache_yield){0};
    int done = work(build);
    if (order->stepped)
        order->stepped(order->context, done);
    if (!build->failed && build->next_slot < REGION_SLOTS && !build->missing.suppliers && !*order->stop) {
        task->run = build->is_put_off ? pause_build : step;
        if (build->yield.store)
            cache_resume(build->yield, order->place->workers, task);
        else
            pool_submit(build->is_put_off ? order->place->waiting_room : order->place->workers, task,
                        order->priority);
        return;
    }
    clear_rows(build);
    anvil_encoder_free(build->encoder);
    task->run = finish;
    pool_submit(order->place->disk, task, order->priority);
}

void region_build_start(const build_order *order, region_pos pos, region_mask wanted)
{
    region_build *build = g_new0(region_build, 1);
    build->task.run = step;
    build->order = order;
    build->pos = pos;
    build->wanted = wanted;
    take_turn(build);
}
