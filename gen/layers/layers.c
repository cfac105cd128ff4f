#include "gen/layers/layers.h"

#include <stdatomic.h>
#include <unistd.h>

#include "core/hash.h"
#include "core/log.h"
#include "gen/design/overlay.h"
#include "gen/layers/coast.h"
#include "gen/osm/downloads/stock.h"

enum { STAMP_BUDGET = 1 << 20, LEVEL_BUDGET = 2 << 20 };

static const char *const layer_names[LAYER_COUNT] = {
    "elevation", "land cover", "soil depth", "water depth",   "red",
    "green",     "blue",       "infrared",   "canopy height", "imagery pixel size",
};

/* An atlas, with all that is derived from it. */
typedef struct edition {
    atlas world;
    atlas_inputs inputs;
    bool is_provisional;
    struct edition *older; /* kept, since other threads may be reading it */
} edition;

struct layers {
    atlas_inputs inputs; /* without levels and links */
    char *folder;
    pool *workers;
    cache *tiles, *grounds, *stamps;
    design_overlay *overlay;
    atomic_int writes_left; /* that may still be queued */

    pthread_mutex_t atlas_lock;
    edition *_Atomic newest;
    _Atomic supplier_set lacked_suppliers; /* these two are its `lack` */
    atomic_uint_fast64_t lacked_since;
    atomic_uint_fast64_t surveyed_at; /* in arrivals; 0 unless far extracts may add to a final atlas */
};

/* Shared between the cache and the job that writes it. */
typedef struct {
    band_set bands;
    tile_pos pos;
    layers *stack;
    job write;
} tile;

static void clear_tile(void *value)
{
    g_free(((tile *)value)->bands.values);
}

static void release_tile(void *value)
{
    g_atomic_rc_box_release_full(value, clear_tile);
}

static void free_ground(void *value)
{
    g_free(((ground_tile *)value)->depths_m);
    g_free(value);
}

static size_t tile_bytes(int bands)
{
    return (size_t)TILE_SIDE * TILE_SIDE * (size_t)bands * sizeof(float);
}

layers *layers_new(layer_sources from, const world_settings *world, const geo *frame, const char *folder,
                   pool *workers, size_t memory_budget)
{
    const double geometry[] = {world->origin_lat, world->origin_lon, world->scale, world->rotate,
                               world->outer_sea};
    layers *stack = g_new0(layers, 1);
    stack->inputs = (atlas_inputs){from.all,
                                   frame,
                                   sources_border(from.all, from.mapped, world, frame),
                                   (float)world->outer_sea,
                                   hash_bytes(0, geometry, sizeof geometry),
                                   from.mapped,
                                   from.sheet,
                                   NULL,
                                   NULL};
    if (from.all->rasters->len > 0 && osm_is_empty(from.mapped) &&
        box_is_empty(sources_extent(from.all, stack->inputs.border)))
        log_warning(
            "no source lies within the border, so this world is all sea: check each source's path and crs");
    stack->folder = g_build_filename(folder, "cache", NULL);
    stack->workers = workers;
    stack->tiles = cache_new(memory_budget / 4, release_tile);
    /* Only a city looks at the ground beyond the tile that is being planned. */
    stack->grounds = cache_new(memory_budget / (osm_is_empty(from.mapped) ? 8 : 2), free_ground);
    stack->stamps = cache_new(STAMP_BUDGET, g_free);
    stack->overlay = overlay_new(stack, geo_metres(frame, 1), memory_budget / 4);
    stack->writes_left =
        workers ? (int)(memory_budget / (osm_is_empty(from.mapped) ? 2 : 4) / tile_bytes(LAYER_COUNT)) : 0;
    pthread_mutex_init(&stack->atlas_lock, NULL);
    return stack;
}

static void edition_free(edition *made)
{
    cache_free(made->inputs.levels);
    coast_links_free(made->inputs.links);
    g_free(made->world.values);
    g_free(made);
}

void layers_free(layers *stack)
{
    if (!stack)
        return;
    overlay_free(stack->overlay);
    cache_free(stack->tiles);
    cache_free(stack->grounds);
    cache_free(stack->stamps);
    for (edition *next = stack->newest, *older; next; next = older) {
        older = next->older;
        edition_free(next);
    }
    g_free(stack->folder);
    g_free(stack);
}

const atlas_inputs *layers_inputs(const layers *stack)
{
    const edition *newest = stack->newest;
    return newest ? &newest->inputs : &stack->inputs;
}

design_overlay *layers_overlay(const layers *stack)
{
    return stack->overlay;
}

column_box layers_border(const layers *stack)
{
    return stack->inputs.border;
}

static bool shows_the_same(const edition *a, const edition *b)
{
    return a->is_provisional == b->is_provisional && a->world.stamp == b->world.stamp &&
           memcmp(a->world.values, b->world.values,
                  field_count(a->world.cells.size) * ATLAS_BANDS * sizeof(float)) == 0;
}

static bool has_newer_map(const layers *stack)
{
    uint64_t since = stack->surveyed_at;
    return since && lack_is_stale((lack){SUPPLIER(SUPPLIER_OSM), since});
}

/* With the lock. What is made from a provisional atlas lacks only the next atlas, so that the downloads of
 * every other tile do not make it stale. */
static bool make_edition(layers *stack, error *err)
{
    edition *made = g_new(edition, 1);
    *made = (edition){.inputs = stack->inputs, .older = stack->newest};
    made->inputs.levels = cache_new(LEVEL_BUDGET, g_free);
    g_autofree char *path = g_build_filename(stack->folder, "atlas.tif", NULL);
    provisional_scope outer = provisional_begin(DEMAND_USUAL);
    bool ok = atlas_load(&made->world, &made->inputs, path, err);
    provisional_scope own = provisional_drop(outer);
    made->is_provisional = own.missing.suppliers != 0;
    if (ok) {
        stack->lacked_since = own.missing.since;
        stack->lacked_suppliers = own.missing.suppliers;
    }
    bool is_the_same = ok && made->older && shows_the_same(made, made->older);
    bool is_news = ok && made->older && (!is_the_same || has_newer_map(stack));
    if (!ok || is_the_same)
        edition_free(made);
    else
        stack->newest = made;
    if (ok && osm_has_far_extracts(stack->inputs.mapped))
        stack->surveyed_at = own.began;
    if (is_news)
        provisional_arrived(SUPPLIER(SUPPLIER_ATLAS));
    return own.was_put_off && (!ok || is_the_same) ? provisional_put_off(err) : ok;
}

void layers_renew_atlas(layers *stack)
{
    if (!layers_atlas_lacks(stack).suppliers)
        return;
    error ignored; /* the old one serves until the next try */
    /* Whoever holds the lock may be waiting for a download, which a server's workers must not. */
    if (provisional_demand() == DEMAND_WAIT)
        pthread_mutex_lock(&stack->atlas_lock);
    else if (pthread_mutex_trylock(&stack->atlas_lock) != 0)
        return;
    if (lack_is_stale(layers_atlas_lacks(stack)))
        make_edition(stack, &ignored);
    pthread_mutex_unlock(&stack->atlas_lock);
}

lack layers_atlas_lacks(const layers *stack)
{
    if (has_newer_map(stack))
        return (lack){stack->lacked_suppliers | SUPPLIER(SUPPLIER_OSM), 0};
    return (lack){stack->lacked_suppliers, stack->lacked_since};
}

/* Outside a server nobody else renews it. */
static bool needs_edition(const layers *stack)
{
    return !stack->newest || (provisional_demand() == DEMAND_WAIT && has_newer_map(stack));
}

static const edition *current_edition(layers *stack, error *err)
{
    while (needs_edition(stack)) {
        pthread_mutex_lock(&stack->atlas_lock);
        bool ok = !needs_edition(stack) || make_edition(stack, err);
        pthread_mutex_unlock(&stack->atlas_lock);
        if (!ok)
            return NULL;
    }
    bool is_outdated = has_newer_map(stack);
    const edition *newest = stack->newest;
    if (newest->is_provisional || is_outdated)
        provisional_note(SUPPLIER(SUPPLIER_ATLAS));
    return newest;
}

const atlas *layers_atlas(layers *stack, error *err)
{
    const edition *newest = current_edition(stack, err);
    return newest ? &newest->world : NULL;
}

typedef struct {
    layers *stack;
    tile_pos pos;
} tile_request;

static void *make_stamp(void *context, size_t *size, error *err)
{
    const tile_request *request = context;
    const edition *newest = current_edition(request->stack, err), *used;
    input_stamp stamp;
    /* The tile's own extract may arrive meanwhile, and outdate the atlas. */
    do {
        used = newest;
        if (!used || !tile_stamp(&stamp, request->pos, &used->world, &used->inputs, err))
            return NULL;
        newest = current_edition(request->stack, err);
    } while (newest != used);
    *size = sizeof stamp;
    return g_memdup2(&stamp, sizeof stamp);
}

bool layers_stamp(layers *stack, column_box area, input_stamp *out, error *err)
{
    tile_pos first = tile_of_column(area.min), last = tile_of_column(area.max);
    *out = (input_stamp){0};
    for (int32_t z = first.z; z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            g_autoptr(cache_entry) held =
                cache_get(stack->stamps, xz_key(x, z), make_stamp, &(tile_request){stack, {x, z}}, err);
            if (!held)
                return false;
            const input_stamp *own = cache_value(held);
            *out = (input_stamp){hash_mix(out->given, own->given), hash_mix(out->derived, own->derived)};
        }
    }
    return true;
}

static char *path_of(const layers *stack, tile_pos pos)
{
    return g_strdup_printf("%s/layers/%d.%d.tif", stack->folder, pos.x, pos.z);
}

static void write_tile(job *task)
{
    tile *made = (tile *)((char *)task - offsetof(tile, write));
    g_autofree char *path = path_of(made->stack, made->pos);
    band_file_write(path, &made->bands, made->stack->inputs.frame);
    made->stack->writes_left++;
    release_tile(made);
}

/* Behind the waiting player's back, as far as memory allows. Beyond that, a thread waits for the disk
 * only if it may wait for downloads too. */
static void write_soon(tile *made)
{
    layers *stack = made->stack;
    bool is_queued = stack->writes_left-- > 0;
    if (!is_queued && stack->workers && provisional_demand() != DEMAND_WAIT) {
        stack->writes_left++;
        return;
    }
    made->write.run = write_tile;
    g_atomic_rc_box_acquire(made);
    if (is_queued)
        pool_submit(stack->workers, &made->write, PRIORITY_CACHE);
    else
        write_tile(&made->write);
}

/* With room for their values. */
static bool new_bands(band_set *out, const tile_request *request, error *err)
{
    input_stamp stamp;
    if (!layers_stamp(request->stack, box_of_square(request->pos.x, request->pos.z, TILE_SIZE), &stamp, err))
        return false;
    *out = (band_set){.cells = tile_grid(request->pos), .names = layer_names};
    const sources *all = request->stack->inputs.all;
    out->count = all->services                        ? LAYER_COUNT
                 : all->by_role[ROLE_CANOPY]->len > 0 ? LAYER_PIXEL
                                                      : LAYER_CANOPY;
    out->stamp = hash_mix(hash_mix(stamp.given, stamp.derived), (uint64_t)out->count);
    out->values = g_malloc(tile_bytes(out->count));
    return true;
}

static void *make_ground(void *context, size_t *size, error *err)
{
    const tile_request *request = context;
    layers *stack = request->stack;
    band_set saved;
    if (!new_bands(&saved, request, err))
        return NULL;
    const edition *newest = current_edition(stack, err);
    if (!newest) {
        g_free(saved.values);
        return NULL;
    }
    ground_tile *made = g_new(ground_tile, 1);
    made->cells = saved.cells;
    made->depths_m = NULL;
    g_autofree char *path = path_of(stack, request->pos);
    bool is_saved = band_file_read(path, &saved);
    if (is_saved)
        tile_take_ground(made, &saved);
    g_free(saved.values);
    if (!is_saved && !tile_shape_ground(made, &newest->world, &newest->inputs, err)) {
        free_ground(made);
        return NULL;
    }
    *size = sizeof *made + (made->depths_m ? sizeof made->elevations_m : 0);
    return made;
}

cache_entry *layers_natural_ground(layers *stack, tile_pos pos, error *err)
{
    return cache_get(stack->grounds, xz_key(pos.x, pos.z), make_ground, &(tile_request){stack, pos}, err);
}

static _Thread_local bool keeps_no_files;

void layers_keep_no_files(bool on)
{
    keeps_no_files = on;
}

static void *make_tile(void *context, size_t *size, error *err)
{
    const tile_request *request = context;
    layers *stack = request->stack;
    band_set bands;
    if (!new_bands(&bands, request, err))
        return NULL;
    *size = tile_bytes(bands.count);
    tile *made = g_atomic_rc_box_new(tile);
    *made = (tile){.bands = bands, .pos = request->pos, .stack = stack};
    g_autofree char *path = path_of(stack, request->pos);
    if (band_file_read(path, &made->bands))
        return made;
    g_autoptr(cache_entry) ground = layers_natural_ground(stack, request->pos, err);
    if (!ground || !tile_warp(&made->bands, cache_value(ground), stack->inputs.all, err)) {
        release_tile(made);
        return NULL;
    }
    if (!keeps_no_files && !provisional_so_far())
        write_soon(made);
    return made;
}

cache_entry *layers_natural_tile(layers *stack, tile_pos pos, error *err)
{
    _Static_assert(offsetof(tile, bands) == 0, "callers see only the bands");
    return cache_get(stack->tiles, xz_key(pos.x, pos.z), make_tile, &(tile_request){stack, pos}, err);
}

void layers_remove_file(layers *stack, tile_pos pos)
{
    g_autofree char *path = path_of(stack, pos);
    unlink(path);
}

void layers_forget(layers *stack)
{
    cache *levels = layers_inputs(stack)->levels;
    if (levels)
        cache_forget_all(levels);
    cache_forget_all(stack->stamps);
    cache_forget_all(stack->grounds);
    cache_forget_all(stack->tiles);
    overlay_forget(stack->overlay);
}
