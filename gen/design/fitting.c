#include "gen/design/fitting.h"

#include "core/buffer.h"
#include "core/files.h"
#include "core/hash.h"
#include "gen/design/fit.h"
#include "gen/field/outline.h"
#include "gen/generator_state.h"

/* So that undoing, or switching a design back on, finds its fits. */
enum { PASSES_KEPT = 64 };

typedef struct {
    shape_fit *fit;
    uint64_t pass; /* the last that used it */
    lack missing;
} known_fit;

struct shape_fitter {
    generator *gen;
    char *path;
    GHashTable *fits;
    uint64_t pass, ground_stamp;
    lack missing; /* in this pass */
    bool has_read, has_news;
};

static void free_known(void *value)
{
    g_free(((known_fit *)value)->fit);
    g_free(value);
}

shape_fitter *fitter_new(generator *gen, const char *folder)
{
    shape_fitter *fitter = g_new0(shape_fitter, 1);
    fitter->gen = gen;
    fitter->path = g_build_filename(folder, "cache", "design-fits.bin", NULL);
    fitter->fits = g_hash_table_new_full(NULL, NULL, NULL, free_known);
    return fitter;
}

void fitter_free(shape_fitter *fitter)
{
    if (!fitter)
        return;
    g_hash_table_unref(fitter->fits);
    g_free(fitter->path);
    g_free(fitter);
}

static known_fit *remember(shape_fitter *fitter, shape_fit *fit, lack missing)
{
    known_fit *known = g_memdup2(&(known_fit){fit, fitter->pass, missing}, sizeof *known);
    g_hash_table_insert(fitter->fits, GSIZE_TO_POINTER(fit->key), known);
    return known;
}

/* A downloaded map is left out, since it grows wherever players go. */
static bool stamp_ground(generator *gen, uint64_t *out, error *err)
{
    column_box border = generator_border(gen);
    input_stamp given = {.given = layers_inputs(gen->stack)->stamp};
    for (int role = 0; role < ROLE_COUNT; role++)
        sources_stamp(gen->all, (source_role)role, border, 1, &given);
    uint64_t mapped = 0;
    if (!gen->net && !osm_stamp(gen->mapped, border, ~0U, &mapped, err))
        return false;
    const uint64_t parts[] = {given.given,
                              mapped,
                              hash_bytes(0, &border, sizeof border),
                              style_stamp(gen->sheet),
                              gen->config->city.streets,
                              gen->config->city.buildings,
                              GENERATOR_REVISION};
    *out = hash_bytes(0, parts, sizeof parts);
    return true;
}

/* The file is the fits as they lie in memory, and then their hash, seeded with the ground's stamp. */
static void read_fits(shape_fitter *fitter)
{
    g_autofree char *bytes = NULL;
    size_t size;
    uint64_t seal;
    if (!g_file_get_contents(fitter->path, &bytes, &size, NULL) || size < sizeof seal)
        return;
    size -= sizeof seal;
    memcpy(&seal, bytes + size, sizeof seal);
    if (seal != hash_bytes(fitter->ground_stamp, bytes, size))
        return;
    for (size_t at = 0; at + sizeof(shape_fit) <= size;) {
        const shape_fit *fit = (const void *)(bytes + at);
        at += fit_size(fit);
        if (at <= size)
            remember(fitter, g_memdup2(fit, fit_size(fit)), (lack){0});
    }
}

void fitter_save(shape_fitter *fitter)
{
    if (!fitter->has_news)
        return;
    fitter->has_news = false;
    buffer bytes = {0};
    GHashTableIter each;
    void *value;
    g_hash_table_iter_init(&each, fitter->fits);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        const known_fit *known = value;
        if (known->pass + PASSES_KEPT < fitter->pass)
            g_hash_table_iter_remove(&each);
        else if (!known->missing.suppliers)
            buffer_put(&bytes, known->fit, fit_size(known->fit));
    }
    uint64_t seal = hash_bytes(fitter->ground_stamp, bytes.data, bytes.size);
    buffer_put(&bytes, &seal, sizeof seal);
    error ignored; /* the shapes are then fitted again */
    file_replace_cached(fitter->path, bytes.data, bytes.size, &ignored);
    buffer_free(&bytes);
}

static const shape_fit *fit_of(shape_fitter *fitter, const earthworks *works, const earth_shape *shape,
                               earth_stage stage, bool is_strict, error *err)
{
    uint64_t key = hash_mix(shape_hash(shape), stage);
    known_fit *known = g_hash_table_lookup(fitter->fits, GSIZE_TO_POINTER(key));
    bool stands =
        known && (known->pass == fitter->pass ||
                  (known->fit->context == earthworks_stamp_before(works, stage, known->fit->examined) &&
                   !(known->missing.suppliers && lack_is_stale(known->missing))));
    if (!stands) {
        provisional_scope outer = provisional_begin(DEMAND_USUAL);
        shape_fit *fit = shape_fit_find(fitter->gen, works, shape, stage, is_strict, err);
        lack missing = provisional_drop(outer).missing;
        if (!fit)
            return NULL;
        fit->key = key;
        known = remember(fitter, fit, missing);
        fitter->has_news = true;
    }
    known->pass = fitter->pass;
    if (known->missing.suppliers)
        fitter->missing = lack_merged(fitter->missing, known->missing);
    return known->fit;
}

/* Water runs on along a path, through every point that lies below it. */
static void spread_floods(const GArray *shapes, float *floods_m)
{
    g_autoptr(GHashTable) wet = point_table_new(); /* to the flood of a shape that has the point */
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (guint i = 0; i < shapes->len; i++) {
            earth_shape *shape = &g_array_index(shapes, earth_shape, i);
            for (cone_tip *tip = shape->tips; tip < shape->tips + shape->tip_count; tip++) {
                const float *level = g_hash_table_lookup(wet, &tip->at);
                if (level && isnan(floods_m[i]))
                    floods_m[i] = *level;
                else if (!level && tip->elevation_m < floods_m[i])
                    g_hash_table_insert(wet, &tip->at, &floods_m[i]);
                else
                    continue;
                has_spread = true;
            }
        }
    }
}

static bool add_stage(shape_fitter *fitter, earthworks *works, const GArray *shapes, earth_stage stage,
                      bool is_strict, error *err)
{
    g_autofree const shape_fit **fits = g_new0(const shape_fit *, shapes->len);
    g_autofree float *floods_m = field_new((field_size){(int)shapes->len, 1}, NAN);
    for (guint i = 0; i < shapes->len; i++) {
        const earth_shape *shape = &g_array_index(shapes, earth_shape, i);
        if ((shape->tip_count == 0) != (stage == STAGE_IMPRINT))
            continue;
        if (!(fits[i] = fit_of(fitter, works, shape, stage, is_strict, err)))
            return false;
        floods_m[i] = fits[i]->flood_m;
    }
    spread_floods(shapes, floods_m);
    for (guint i = 0; i < shapes->len; i++) {
        for (uint32_t n = 0; fits[i] && n < fits[i]->patch_count; n++)
            earthworks_add(works, &g_array_index(shapes, earth_shape, i), stage, fits[i]->patches[n],
                           floods_m[i]);
    }
    return true;
}

lack fitter_lack(const shape_fitter *fitter)
{
    return fitter->missing;
}

earthworks *fitter_settle(shape_fitter *fitter, const GArray *shapes, bool is_strict, error *err)
{
    g_autoptr(earthworks) works = earthworks_new(geo_metres(fitter->gen->frame, 1));
    fitter->missing = (lack){0};
    if (shapes->len == 0)
        return g_steal_pointer(&works);
    if (!fitter->has_read) {
        if (!stamp_ground(fitter->gen, &fitter->ground_stamp, err))
            return NULL;
        read_fits(fitter);
        fitter->has_read = true;
    }
    fitter->pass++;
    for (earth_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!add_stage(fitter, works, shapes, stage, is_strict, err))
            return NULL;
    }
    return g_steal_pointer(&works);
}
