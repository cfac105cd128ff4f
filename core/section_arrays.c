#include "core/section_arrays.h"

#include "core/scratch.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)(size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)(size)
#endif

enum { BLOCK_ARRAY_BYTES = SECTION_BLOCKS * sizeof(block_state), MOST_SPARES = 64 };

typedef struct {
    int count;
    void *arrays[MOST_SPARES];
} spares;

static void spares_free(void *value)
{
    spares *own = value;
    while (own->count > 0)
        g_free(own->arrays[--own->count]);
    g_free(own);
}

static GPrivate spare_blocks = G_PRIVATE_INIT(spares_free), spare_light = G_PRIVATE_INIT(spares_free);

static void *take(GPrivate *key, size_t size)
{
    spares *own = thread_scratch(key, sizeof *own);
    void *array = own->count > 0 ? own->arrays[--own->count] : g_malloc(size);
    ASAN_UNPOISON_MEMORY_REGION(array, size);
    return array;
}

static void give_back(GPrivate *key, void *array, size_t size)
{
    spares *own = thread_scratch(key, sizeof *own);
    if (own->count == MOST_SPARES) {
        g_free(array);
        return;
    }
    ASAN_POISON_MEMORY_REGION(array, size);
    own->arrays[own->count++] = array;
}

block_state *block_array_new(void)
{
    return take(&spare_blocks, BLOCK_ARRAY_BYTES);
}

void block_array_free(block_state *array)
{
    if (array)
        give_back(&spare_blocks, array, BLOCK_ARRAY_BYTES);
}

uint8_t *light_array_new(void)
{
    return take(&spare_light, SECTION_LIGHT_BYTES);
}

void light_array_free(uint8_t *array)
{
    if (array)
        give_back(&spare_light, array, SECTION_LIGHT_BYTES);
}
