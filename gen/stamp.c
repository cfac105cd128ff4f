/* What the blocks of an area are made from, as one number. Every chunk needs it, but most of it is the same
 * all over a tile, and each thread remembers that part for the tiles around its work. */
#include "core/hash.h"
#include "gen/design/design.h"
#include "gen/generator_state.h"

enum { KNOWN_ACROSS = 32 }; /* enough for players all over a city */

/* All that can outdate what is remembered. */
typedef struct {
    uint64_t generator, imports, arrivals;
    column_box tiles;
} stamp_key;

typedef struct {
    stamp_key key;
    input_stamp ground;
    uint64_t mapped;
    bool has_models_near;
} tiles_stamp;

static bool stamp_tiles(generator *gen, tiles_stamp *out, error *err)
{
    column_box tiles = out->key.tiles;
    if (!layers_stamp(gen->stack, tiles, &out->ground, err) ||
        !city_stamp(gen->town, tiles, &out->mapped, err))
        return false;
    pthread_rwlock_rdlock(&gen->models_lock);
    out->has_models_near = city_has_models_near(gen->town, box_grown(tiles, TREE_REACH));
    pthread_rwlock_unlock(&gen->models_lock);
    return true;
}

static bool recall_tiles(generator *gen, column_box area, tiles_stamp *out, error *err)
{
    static _Thread_local tiles_stamp known[KNOWN_ACROSS][KNOWN_ACROSS];
    grid tiles = grid_over(area, TILE_SIZE);
    tiles_stamp *slot = &known[tiles.z & (KNOWN_ACROSS - 1)][tiles.x & (KNOWN_ACROSS - 1)];
    *out = (tiles_stamp){.key = {gen->serial, gen->imports, provisional_arrivals(), grid_area(tiles)}};
    if (memcmp(&slot->key, &out->key, sizeof out->key) == 0) {
        *out = *slot;
        return true;
    }
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    bool ok = stamp_tiles(gen, out, err);
    if (!provisional_end(outer).missing.suppliers && ok)
        *slot = *out;
    return ok;
}

static bool stamp_models(generator *gen, column_box area, uint64_t *out, error *err)
{
    pthread_rwlock_rdlock(&gen->models_lock);
    /* A model also keeps away the trees whose crowns would reach into the area. */
    bool ok = city_models_stamp(gen->town, box_grown(area, TREE_REACH), out, err);
    pthread_rwlock_unlock(&gen->models_lock);
    return ok;
}

/* The upper half of a stamp is of what was given, and the lower of what was derived from it. */
bool generator_stamp(generator *gen, column_box area, uint64_t *out, error *err)
{
    tiles_stamp tiles;
    uint64_t modelled = 0;
    if (!recall_tiles(gen, area, &tiles, err) ||
        (tiles.has_models_near && !stamp_models(gen, area, &modelled, err)))
        return false;
    uint64_t given = hash_mix(hash_mix(gen->settings_stamp, tiles.ground.given), modelled);
    *out = ((given ^ tiles.mapped) + overlay_stamp(generator_overlay(gen), area)) << 32 |
           (uint32_t)tiles.ground.derived;
    return true;
}

bool generator_stamp_holds(uint64_t saved, int saved_revision, uint64_t current)
{
    return saved_revision == GENERATOR_REVISION ? saved == current : saved >> 32 == current >> 32;
}
