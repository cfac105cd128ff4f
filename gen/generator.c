#include "gen/generator_state.h"

#include "core/hash.h"
#include "gen/city/style_tables.h"
#include "gen/design/design.h"
#include "gen/osm/downloads/stock.h"
#include "gen/osm/links.h"
#include "gen/osm/report.h"
#include "gen/sources/fingerprints.h"
#include "gen/sources/remote.h"
#include "gen/terrain/ground_palette.h"

enum { WISH_BUDGET = 1 << 20 };

static bool ground_surface_y(void *context, column_pos at, int *out, error *err)
{
    generator *gen = context;
    g_autoptr(cache_entry) held = layers_ground(gen->stack, tile_of_column(at), err);
    if (held) {
        const ground_tile *tile = cache_value(held);
        *out = geo_surface_y(gen->frame, tile->elevations_m[grid_index(tile->cells, at)]);
    }
    return held != NULL;
}

static uint64_t design_stamp(void *context, column_box area)
{
    return overlay_stamp(generator_overlay(context), area);
}

/* Cannot fail: `generator_stamp` has made the atlas before it asks the models. */
static uint64_t ground_stamp(void *context, column_box area)
{
    input_stamp stamp = {0};
    error err;
    layers_stamp(((generator *)context)->stack, area, &stamp, &err);
    g_autoptr(earthworks) works = overlay_earthworks(generator_overlay(context));
    return stamp.given + earthworks_stamp_before(works, STAGE_COUNT, area);
}

static double finest_pixel_m(const GPtrArray *list)
{
    double finest = INFINITY;
    for (guint i = 0; i < list->len; i++)
        finest = fmin(finest, ((const source *)list->pdata[i])->first->pixel_m);
    return finest;
}

static bool may_have_city(const settings *config)
{
    bool has_map = config->download.enabled;
    for (size_t i = 0; i < config->source_count; i++) {
        source_role role = config->sources[i].role;
        has_map |= role == ROLE_OSM || role == ROLE_VECTOR || role == ROLE_LIDAR || role == ROLE_SURFACE;
    }
    return has_map;
}

/* 0 for the defaults, so that chunks saved without these settings stand. */
static uint64_t growth_stamp(const terrain_settings *chosen)
{
    const bool is_changed[] = {!chosen->crowns,        !chosen->grass, !chosen->undergrowth, !chosen->alpine,
                               !chosen->desert_plants, !chosen->crops, chosen->ores};
    uint64_t bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(is_changed); i++)
        bits = 2 * bits + is_changed[i];
    return bits;
}

generator *generator_open(const generator_options *options, error *err)
{
    const settings *config = options->config;
    /* Of 16 shares, one is left for the atlas. Only a city comes back to what it has made. */
    size_t share = options->memory_budget / (may_have_city(config) ? 16 : 24);
    generator *gen = g_new0(generator, 1);
    static atomic_uint_fast64_t opened;
    gen->serial = ++opened;
    gen->config = config;
    gen->sheet = city_style_load(options->folder, err);
    gen->frame = gen->sheet ? geo_new(&config->world, err) : NULL;
    gen->all = gen->frame ? sources_open(config, options->folder, gen->frame, 2 * share, err) : NULL;
    gen->net = config->download.enabled ? downloads_open(&config->download, options->folder) : NULL;
    bool has_sources = gen->all && (!gen->net || sources_add_services(gen->all, config, options->folder,
                                                                      gen->frame, gen->net, err));
    gen->mapped = has_sources ? osm_open(config, options->folder, gen->frame, share, err) : NULL;
    if (!gen->mapped || !fingerprints_add(gen->all->rasters, options->folder, err)) {
        generator_close(gen);
        return NULL;
    }
    osm_download(gen->mapped, gen->net, false);
    gen->stack = layers_new((layer_sources){gen->all, gen->mapped, gen->sheet}, &config->world, gen->frame,
                            options->folder, options->workers, 4 * share);
    gen->placed = models_new(options->models, gen->frame,
                             (model_ground){gen, ground_surface_y, ground_stamp, design_stamp}, share);
    city_inputs inputs = {gen->frame, config, gen->sheet, finest_pixel_m(gen->all->by_role[ROLE_IMAGERY]),
                          gen->placed};
    if (config->city.buildings == BUILDINGS_FULL || config->city.buildings == BUILDINGS_SHELL)
        models_leave_buildings(gen->placed, city_builder_stamp(&inputs));
    gen->town = city_new(&inputs, gen->mapped, gen->stack, 2 * share);
    gen->plans = cache_new(5 * share, tile_plan_free);
    gen->planning = (plan_inputs){gen->frame,
                                  &config->terrain,
                                  ground_palettes_new(),
                                  {config->world.origin_lat, config->world.origin_lon}};
    gen->wishes = cache_new(WISH_BUDGET, g_free);
    pthread_rwlock_init(&gen->models_lock, NULL);
    const int32_t choices[] = {config->world.sea_level_y, config->world.min_y, config->world.height,
                               config->terrain.trees, config->terrain.imagery_colour};
    gen->settings_stamp = hash_bytes(growth_stamp(&config->terrain), choices, sizeof choices);
    return gen;
}

void generator_close(generator *gen)
{
    if (!gen)
        return;
    if (gen->stack) {
        cache_free(gen->wishes);
        g_free(gen->planning.palettes);
        cache_free(gen->plans);
        city_free(gen->town);
        models_free(gen->placed);
        layers_free(gen->stack);
    }
    osm_close(gen->mapped);
    style_free(gen->sheet);
    sources_free(gen->all);
    downloads_close(gen->net);
    geo_free(gen->frame);
    g_free(gen);
}

const geo *generator_geo(const generator *gen)
{
    return gen->frame;
}

column_box generator_border(const generator *gen)
{
    return layers_border(gen->stack);
}

static void add_credit(GPtrArray *credits, const char *credit)
{
    if (credit && *credit && !g_ptr_array_find_with_equal_func(credits, credit, g_str_equal, NULL))
        g_ptr_array_add(credits, g_strdup(credit));
}

GStrv generator_credits(const generator *gen)
{
    GPtrArray *credits = g_ptr_array_new();
    for (size_t i = 0; i < gen->config->source_count; i++)
        add_credit(credits, gen->config->sources[i].credit);
    if (gen->net && gen->config->download.osm)
        add_credit(credits, OSM_CREDIT);
    if (gen->net && *gen->config->download.models_url && osm_summary_of(gen->mapped)->totals.model_links > 0)
        add_credit(credits, MODEL_REPOSITORY_CREDIT);
    for (guint i = 0; gen->net && i < gen->all->services->len; i++) {
        const service *from = gen->all->services->pdata[i];
        add_credit(credits, from->is_used ? from->row.credit : NULL);
    }
    g_ptr_array_add(credits, NULL);
    return (GStrv)g_ptr_array_free(credits, FALSE);
}

void generator_recall_credits(generator *gen, const char *text)
{
    for (guint i = 0; gen->net && i < gen->all->services->len; i++) {
        service *from = gen->all->services->pdata[i];
        if (from->row.credit && strstr(text, from->row.credit))
            from->is_used = true;
    }
}

int generator_tile_size(void)
{
    return TILE_SIZE;
}

column_box generator_models_changed(generator *gen, column_box area)
{
    pthread_rwlock_wrlock(&gen->models_lock);
    gen->imports++;
    models_forget(gen->placed);
    city_forget(gen->town);
    cache_forget_all(gen->plans);
    pthread_rwlock_unlock(&gen->models_lock);
    return box_grown(city_model_influence(gen->town, area), TREE_REACH);
}
