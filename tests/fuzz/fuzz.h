/* What a fuzz target is, and what all of them share. A property that does not hold is a failed `g_assert`. */
#pragma once
#include "core/buffer.h"
#include "core/error.h"

typedef struct {
    const char *name;
    void (*try)(const uint8_t *bytes, size_t size);
    void (*prepare)(void); /* once, before the rest; may be NULL */
    void (*sow)(void);     /* makes the seeds that are not text; may be NULL */
    bool is_text;
} fuzz_target;

extern const fuzz_target packets_target, nbt_target, regions_target, kml_target, collada_target,
    citygml_target, cityjson_target, las_target, tags_target, coordinates_target, nmea_target, map_target;

/* For `sow`. Empties the buffer. */
void seed_add(buffer *seed);

/* The input up to its first zero, in a block of just that size. The caller frees it. */
char *input_text(const uint8_t *bytes, size_t size);
/* Writes a file into a folder that all inputs share. The path stays valid. */
const char *input_file(const char *name, const void *bytes, size_t size);
/* Appends a zlib stream that is quick to make. */
void put_deflated(buffer *out, const uint8_t *bytes, size_t size);
