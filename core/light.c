#include "core/light.h"

#include "core/light_flood.h"
#include "core/section_arrays.h"

enum { LAYER_BYTES = CHUNK_COLUMNS / 2, LOWEST_BITS = 0x1111 };

/* Four heights at a time: one, and every fourth above it. */
ALWAYS_INLINE void interleave(const section_levels *levels, uint8_t *restrict out)
{
    for (int first = 0; first < LIGHT_BITS; first++) {
        uint16_t four[CHUNK_COLUMNS];
        for (int i = 0; i < CHUNK_COLUMNS; i++) {
            four[i] = 0;
            for (int bit = 0; bit < LIGHT_BITS; bit++)
                four[i] |= (uint16_t)((levels->bits[bit].columns[i] >> first & LOWEST_BITS) << bit);
        }
        for (size_t pair = 0; pair < LAYER_BYTES; pair++) {
            for (int up = 0; up < CHUNK_SIZE; up += LIGHT_BITS)
                out[(size_t)(first + up) * LAYER_BYTES + pair] =
                    (uint8_t)((four[2 * pair] >> up & FULL_LIGHT) | (four[2 * pair + 1] >> up & FULL_LIGHT)
                                                                        << 4);
        }
    }
}

/* NULL when the section is dark throughout. */
WIDE_LOOPS static uint8_t *light_array(const section_levels *levels)
{
    uint16_t any = 0;
    for (int bit = 0; levels && bit < LIGHT_BITS; bit++)
        any |= mask_any(&levels->bits[bit]);
    if (!any)
        return NULL;
    uint8_t *array = light_array_new();
    interleave(levels, array);
    return array;
}

static uint8_t *sky_array(const flood *wave, const light_survey *own, int index)
{
    if (own->sections[index].shaded_heights)
        return light_array(flood_levels(wave, index));
    if (own->sections[index].masks[MASK_DAYLIT] < FIRST_OWN_MASK)
        return NULL;
    const section_mask *daylit = survey_mask(own, index, MASK_DAYLIT);
    return light_array(&(section_levels){{*daylit, *daylit, *daylit, *daylit}});
}

void light_chunk(chunk *blocks, const light_survey *const around[NEIGHBOURHOOD])
{
    const light_survey *own = around[NEIGHBOURHOOD_CENTRE];
    flood *wave = flood_begin(around);
    flood_from_sky(wave);
    for (int i = 0; i < blocks->section_count; i++) {
        section *part = &blocks->sections[i];
        light_array_free(part->sky_light);
        part->sky_light = sky_array(wave, own, i);
        part->sky_fill = own->sections[i].masks[MASK_DAYLIT] == FULL_MASK ? FULL_LIGHT : 0;
    }
    flood_from_lamps(wave);
    for (int i = 0; i < blocks->section_count; i++) {
        const section_levels *levels = flood_levels(wave, i);
        light_array_free(blocks->sections[i].block_light);
        blocks->sections[i].block_light = levels ? light_array(levels) : NULL;
    }
}
