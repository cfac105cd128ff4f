/* Decoded images, kept from one model to the next within a budget. For one thread. */
#pragma once
#include "gen/models/mesh/mesh.h"
#include "gen/models/mesh/texture.h"

typedef struct texture_store texture_store;

/* An image that cannot be decoded adds a text to `warnings`. */
texture_store *texture_store_new(GPtrArray *warnings);
void texture_store_free(texture_store *textures);
/* Starts the count of decoded pixels again: a city's limit is for each of its objects. */
void texture_store_forgive(texture_store *textures);

/* NULL when the material has no usable image. Valid until the next call. */
const texture *texture_store_get(texture_store *textures, const material *look);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(texture_store, texture_store_free)
