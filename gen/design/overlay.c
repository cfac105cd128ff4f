#include "gen/design/overlay.h"

#include <math.h>
#include <pthread.h>

#include "core/hash.h"

#define SHALLOWEST_M 0.25F

struct design_overlay {
    layers *stack;
    pthread_mutex_t lock;
    earthworks *newest;
    cache *grounds, *tiles;
};

static _Thread_local earthworks *pinned;

static void free_ground(void *value)
{
    g_free(((ground_tile *)value)->depths_m);
    g_free(value);
}

static void free_bands(void *value)
{
    g_free(((band_set *)value)->values);
    g_free(value);
}

design_overlay *overlay_new(layers *stack, double block_m, size_t memory_budget)
{
    design_overlay *overlay = g_new(design_overlay, 1);
    *overlay = (design_overlay){stack, PTHREAD_MUTEX_INITIALIZER, earthworks_new(block_m),
                                cache_new(memory_budget / 4 * 3, free_ground),
                                cache_new(memory_budget / 4, free_bands)};
    return overlay;
}

void overlay_free(design_overlay *overlay)
{
    cache_free(overlay->tiles);
    cache_free(overlay->grounds);
    earthworks_release(overlay->newest);
    g_free(overlay);
}

void overlay_forget(design_overlay *overlay)
{
    cache_forget_all(overlay->grounds);
    cache_forget_all(overlay->tiles);
}

earthworks *overlay_earthworks(design_overlay *overlay)
{
    if (pinned)
        return earthworks_hold(pinned);
    pthread_mutex_lock(&overlay->lock);
    earthworks *works = earthworks_hold(overlay->newest);
    pthread_mutex_unlock(&overlay->lock);
    return works;
}

void overlay_replace(design_overlay *overlay, earthworks *works)
{
    pthread_mutex_lock(&overlay->lock);
    g_autoptr(earthworks) old = overlay->newest;
    overlay->newest = earthworks_hold(works);
    pthread_mutex_unlock(&overlay->lock);
}

design_pin overlay_pin(design_overlay *overlay, earthworks *works)
{
    if (pinned)
        return (design_pin){NULL};
    pinned = works ? earthworks_hold(works) : overlay_earthworks(overlay);
    return (design_pin){pinned};
}

void design_pin_clear(design_pin *pin)
{
    if (!pin->held)
        return;
    pinned = NULL;
    earthworks_release(pin->held);
}

uint64_t overlay_stamp(design_overlay *overlay, column_box area)
{
    g_auto(design_pin) pin = overlay_pin(overlay, NULL);
    return earthworks_stamp(pinned, area);
}

/* Water keeps its level: fill makes it shallow and then dry, and a cut beside it is flooded. */
void earthworks_reshape(const earthworks *works, grid cells, float *elevations_m, float *depths_m,
                        uint8_t *covers)
{
    if (earthworks_stamp_before(works, STAGE_COUNT, grid_area(cells)) == 0)
        return;
    size_t count = field_count(cells.size);
    g_autofree float *ground_m = g_new(float, count), *floods_m = field_new(cells.size, NAN);
    for (size_t i = 0; i < count; i++)
        ground_m[i] = bed_m(elevations_m[i], depths_m[i], covers[i]);
    earthworks_apply(works, STAGE_COUNT, cells, ground_m, floods_m);
    for (size_t i = 0; i < count; i++) {
        if (ground_m[i] == bed_m(elevations_m[i], depths_m[i], covers[i]))
            continue;
        bool was_wet = landcover_is_water(covers[i]);
        float water_m = was_wet ? elevations_m[i] : floods_m[i];
        bool is_wet = ground_m[i] < water_m - SHALLOWEST_M;
        elevations_m[i] = is_wet ? water_m : ground_m[i];
        depths_m[i] = elevations_m[i] - ground_m[i];
        if (is_wet != was_wet)
            covers[i] = is_wet ? COVER_WATER : COVER_BARE;
    }
}

typedef struct {
    layers *stack;
    tile_pos pos;
} tile_request;

static void *make_ground(void *context, size_t *size, error *err)
{
    const tile_request *request = context;
    g_autoptr(cache_entry) held = layers_natural_ground(request->stack, request->pos, err);
    if (!held)
        return NULL;
    ground_tile *made = g_memdup2(cache_value(held), sizeof *made);
    made->depths_m = made->depths_m ? g_memdup2(made->depths_m, sizeof made->elevations_m)
                                    : g_malloc0(sizeof made->elevations_m);
    earthworks_reshape(pinned, made->cells, made->elevations_m, made->depths_m, made->covers);
    *size = sizeof *made + sizeof made->elevations_m;
    return made;
}

static void *make_tile(void *context, size_t *size, error *err)
{
    const tile_request *request = context;
    g_autoptr(cache_entry) natural = layers_natural_tile(request->stack, request->pos, err);
    g_autoptr(cache_entry) designed = natural ? layers_ground(request->stack, request->pos, err) : NULL;
    if (!designed)
        return NULL;
    const ground_tile *ground = cache_value(designed);
    band_set *made = g_memdup2(cache_value(natural), sizeof *made);
    *size = (size_t)made->count * sizeof ground->elevations_m;
    made->values = g_memdup2(made->values, *size);
    memcpy(band_of(made, LAYER_ELEVATION), ground->elevations_m, sizeof ground->elevations_m);
    memcpy(band_of(made, LAYER_DEPTH), ground->depths_m, sizeof ground->elevations_m);
    for (size_t i = 0; i < G_N_ELEMENTS(ground->covers); i++) {
        if (band_of(made, LAYER_COVER)[i] == ground->covers[i])
            continue;
        band_of(made, LAYER_COVER)[i] = ground->covers[i];
        band_of(made, LAYER_SOIL)[i] = landcover_classes[ground->covers[i]].soil_m;
        /* The pictures show the water that was there. */
        for (int band = LAYER_RED; band <= LAYER_INFRARED; band++)
            band_of(made, band)[i] = NAN;
    }
    return made;
}

/* 0 for a tile that the designs leave alone. */
static uint64_t key_of(tile_pos pos)
{
    uint64_t stamp = earthworks_stamp_before(pinned, STAGE_COUNT, grid_area(tile_grid(pos)));
    return stamp ? hash_xz(stamp, pos.x, pos.z) : 0;
}

cache_entry *layers_ground(layers *stack, tile_pos pos, error *err)
{
    g_auto(design_pin) pin = overlay_pin(layers_overlay(stack), NULL);
    uint64_t key = key_of(pos);
    return key ? cache_get(layers_overlay(stack)->grounds, key, make_ground, &(tile_request){stack, pos}, err)
               : layers_natural_ground(stack, pos, err);
}

cache_entry *layers_tile(layers *stack, tile_pos pos, error *err)
{
    g_auto(design_pin) pin = overlay_pin(layers_overlay(stack), NULL);
    uint64_t key = key_of(pos);
    return key ? cache_get(layers_overlay(stack)->tiles, key, make_tile, &(tile_request){stack, pos}, err)
               : layers_natural_tile(stack, pos, err);
}
