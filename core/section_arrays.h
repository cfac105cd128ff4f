/* The arrays of sections. Each thread keeps some that it has freed for its next chunks, so that making one
 * chunk after another asks the allocator for none. They come with any content. Freeing accepts NULL. */
#pragma once
#include "core/chunk.h"

block_state *block_array_new(void);
void block_array_free(block_state *array);

uint8_t *light_array_new(void);
void light_array_free(uint8_t *array);
