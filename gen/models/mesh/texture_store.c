#include "gen/models/mesh/texture_store.h"

#include "core/cache.h"

enum { BUDGET = 128 << 20 };

struct texture_store {
    cache *decoded; /* of `texture *`, which is NULL for a bad image, so that it is warned of once */
    cache_entry *held;
    const material *wanted;
    GPtrArray *warnings;
    double megapixels;
};

static void *decode(void *context, size_t *size, error *err)
{
    texture_store *textures = context;
    texture *image = texture_decode(textures->wanted->image, &textures->megapixels, err);
    if (!image)
        g_ptr_array_add(textures->warnings, g_strdup_printf("the texture %s gets a plain colour: %s",
                                                            textures->wanted->image_name, err->message));
    *size = image ? texture_size(image) : sizeof image;
    return g_memdup2(&image, sizeof image);
}

static void free_decoded(void *value)
{
    texture_free(*(texture **)value);
    g_free(value);
}

texture_store *texture_store_new(GPtrArray *warnings)
{
    texture_store *textures = g_new(texture_store, 1);
    *textures = (texture_store){.decoded = cache_new(BUDGET, free_decoded), .warnings = warnings};
    return textures;
}

void texture_store_free(texture_store *textures)
{
    cache_release(textures->held);
    cache_free(textures->decoded);
    g_free(textures);
}

void texture_store_forgive(texture_store *textures)
{
    textures->megapixels = 0;
}

const texture *texture_store_get(texture_store *textures, const material *look)
{
    if (!look->image)
        return NULL;
    error cause;
    cache_release(textures->held);
    textures->wanted = look;
    textures->held = cache_get(textures->decoded, look->image_hash, decode, textures, &cause);
    return *(texture *const *)cache_value(textures->held);
}
