#include "server/world/chunks.h"

#include "core/hash.h"
#include "core/provisional.h"
#include "gen/design/design.h"

bool chunk_inputs_of(world *place, chunk_pos pos, chunk_inputs *out, error *err)
{
    out->edits = edit_log_version(place->edits, pos);
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    bool ok = generator_stamp(place->gen, box_of_chunk(pos), &out->stamp, err);
    out->is_provisional = provisional_end(outer).missing.suppliers != 0;
    return ok;
}

chunk_stamp chunk_stamp_of(const chunk_inputs around[NEIGHBOURHOOD])
{
    chunk_stamp stamp = {.blocks = around[NEIGHBOURHOOD_CENTRE].stamp,
                         .edits = around[NEIGHBOURHOOD_CENTRE].edits};
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        stamp.surroundings = hash_mix(hash_mix(stamp.surroundings, around[i].stamp), around[i].edits);
    return stamp;
}

bool saved_blocks_stand(world *place, chunk_pos pos, const chunk_record *record, uint64_t stamp)
{
    return record->revision > 0 &&
           generator_stamp_holds(record->stamp.blocks, (int)record->revision, stamp) &&
           edit_log_had_version(place->edits, pos, record->stamp.edits);
}

/* Leaves `out` NULL unless the saved chunk has that stamp: all of it `with_light`, else that of its blocks.
 */
static bool load(world *place, chunk_pos pos, chunk_stamp stamp, bool with_light, chunk **out, error *err)
{
    g_autoptr(cache_entry) entry = saved_get(place->saved, region_of_chunk(pos), err);
    if (!entry)
        return false;
    const saved_region *region = cache_value(entry);
    const chunk_record *record = &region->records[region_slot_of(pos)];
    if (saved_blocks_stand(place, pos, record, stamp.blocks) &&
        (!with_light || record->stamp.surroundings == stamp.surroundings)) {
        gint64 start = g_get_monotonic_time();
        *out = saved_chunk(region, pos, place->height);
        world_note_work(place, WORK_LOAD, start);
    }
    place->chunks_loaded += *out != NULL;
    return true;
}

/* While downloads are missing, what was saved with all of them is the best there is. */
static bool take_saved_stamp(world *place, chunk_pos pos, uint64_t *stamp, error *err)
{
    g_autoptr(cache_entry) entry = saved_get(place->saved, region_of_chunk(pos), err);
    if (entry)
        *stamp = ((const saved_region *)cache_value(entry))->records[region_slot_of(pos)].stamp.blocks;
    return entry != NULL;
}

chunk *chunk_make(world *place, chunk_pos pos, chunk_inputs inputs, bool afresh, error *err)
{
    g_autoptr(chunk) blocks = NULL;
    if (inputs.is_provisional && !take_saved_stamp(place, pos, &inputs.stamp, err))
        return NULL;
    if (!afresh && !load(place, pos, (chunk_stamp){.blocks = inputs.stamp}, false, &blocks, err))
        return NULL;
    if (!blocks) {
        gint64 start = g_get_monotonic_time();
        blocks = generator_chunk(place->gen, pos, err);
        world_note_work(place, WORK_GENERATE, start);
        place->chunks_generated++;
    }
    if (!blocks || (inputs.edits > 0 && !edit_log_replay(place->edits, place->gen, blocks, err)))
        return NULL;
    return g_steal_pointer(&blocks);
}

typedef struct {
    chunk *blocks;
    light_survey *survey;
} cached_chunk;

typedef struct {
    world *place;
    chunk_pos pos;
    chunk_inputs inputs;
    const chunk *before; /* if not NULL, the chunk is this with `edits` */
    const block_edit *edits;
    size_t edit_count;
} chunk_request;

static void free_cached(void *value)
{
    cached_chunk *cached = value;
    chunk_free(cached->blocks);
    light_survey_free(cached->survey);
    g_free(cached);
}

cache *chunk_cache_new(size_t budget)
{
    return cache_new(budget, free_cached);
}

static void *make_cached(void *context, size_t *size, error *err)
{
    const chunk_request *request = context;
    chunk *blocks = request->before ? chunk_copy(request->before)
                                    : chunk_make(request->place, request->pos, request->inputs, false, err);
    if (!blocks)
        return NULL;
    for (size_t i = 0; i < request->edit_count; i++)
        edit_apply(blocks, &request->edits[i]);
    cached_chunk *cached = g_new(cached_chunk, 1);
    *cached = (cached_chunk){blocks, light_survey_new(blocks)};
    *size = chunk_size(blocks) + light_survey_size(cached->survey);
    return cached;
}

static uint64_t key_of(chunk_pos pos, chunk_inputs inputs)
{
    return hash_mix(hash_xz(inputs.stamp + inputs.is_provisional, pos.x, pos.z), inputs.edits);
}

static cache_entry *get_cached(chunk_request request, error *err)
{
    return cache_get_or_yield(request.place->chunks, key_of(request.pos, request.inputs), make_cached,
                              &request, err);
}

static const cached_chunk *cached_in(const cache_entry *entry)
{
    return cache_value(entry);
}

void chunk_cache_forget(world *place, chunk_pos pos)
{
    chunk_inputs inputs;
    error ignored; /* whoever wants the chunk meets it again */
    if (chunk_inputs_of(place, pos, &inputs, &ignored))
        cache_forget(place->chunks, key_of(pos, inputs));
}

void chunk_cache_advance(world *place, edited_chunk changed, const block_edit *edits, size_t count)
{
    chunk_pos pos = changed.pos;
    chunk_request request = {place, pos, .edits = edits, .edit_count = count};
    error ignored; /* whoever wants the chunk meets it again */
    if (!chunk_inputs_of(place, pos, &request.inputs, &ignored))
        return;
    request.inputs.edits = changed.version;
    uint64_t old_key =
        key_of(pos, (chunk_inputs){request.inputs.stamp, changed.previous, request.inputs.is_provisional});
    g_autoptr(cache_entry) old = cache_peek(place->chunks, old_key);
    if (!old)
        return;
    request.before = cached_in(old)->blocks;
    cache_release(get_cached(request, &ignored));
    cache_forget(place->chunks, old_key);
}

static chunk *light_anew(world *place, chunk_pos pos, const chunk_inputs *inputs, error *err)
{
    cache_entry *entries[NEIGHBOURHOOD];
    const light_survey *around[NEIGHBOURHOOD];
    int held = 0;
    for (; held < NEIGHBOURHOOD; held++) {
        chunk_request request = {place, chunk_neighbour(pos, held), .inputs = inputs[held]};
        if (!(entries[held] = get_cached(request, err)))
            break;
        around[held] = cached_in(entries[held])->survey;
    }
    chunk *blocks = NULL;
    if (held == NEIGHBOURHOOD) {
        blocks = chunk_copy(cached_in(entries[NEIGHBOURHOOD_CENTRE])->blocks);
        gint64 start = g_get_monotonic_time();
        light_chunk(blocks, around);
        world_note_work(place, WORK_LIGHT, start);
    }
    while (held > 0)
        cache_release(entries[--held]);
    return blocks;
}

chunk *world_chunk(world *place, chunk_pos pos, error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(place->gen), NULL);
    chunk_inputs inputs[NEIGHBOURHOOD];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (!chunk_inputs_of(place, chunk_neighbour(pos, i), &inputs[i], err))
            return NULL;
    }
    /* Saves hold stand-ins for newer blocks, so an edited chunk is never sent just as it was saved. */
    chunk *blocks = NULL;
    if (inputs[NEIGHBOURHOOD_CENTRE].edits == 0 &&
        !load(place, pos, chunk_stamp_of(inputs), true, &blocks, err))
        return NULL;
    return blocks ? blocks : light_anew(place, pos, inputs, err);
}

chunk *world_chunk_unlit(world *place, chunk_pos pos, error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(place->gen), NULL);
    chunk_inputs inputs;
    return chunk_inputs_of(place, pos, &inputs, err) ? chunk_make(place, pos, inputs, false, err) : NULL;
}

bool world_block(world *place, block_pos at, block_state *out, sign_text *sign, error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(place->gen), NULL);
    chunk_request request = {place, .pos = chunk_of_column(column_of_block(at))};
    g_autoptr(cache_entry) entry =
        chunk_inputs_of(place, request.pos, &request.inputs, err) ? get_cached(request, err) : NULL;
    if (!entry)
        return false;
    const chunk *blocks = cached_in(entry)->blocks;
    *out = chunk_get(blocks, at.x & 15, at.y, at.z & 15);
    const sign_text *text = sign ? chunk_sign_at(blocks, at) : NULL;
    if (sign)
        *sign = text ? *text : (sign_text){0};
    return true;
}
