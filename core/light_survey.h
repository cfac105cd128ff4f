/* A chunk's blocks as light sees them, one bit per block. Sections count from the floor of the world. */
#pragma once
#include "core/light.h"
#include "core/section_rows.h"

enum { WHOLE_COLUMN = UINT16_MAX };

/* A row of its columns is one vector, in which a step up or down is a shift. */
typedef struct {
    uint16_t columns[CHUNK_COLUMNS]; /* bit y of z * 16 + x */
} section_mask;

typedef enum {
    MASK_PASSABLE, /* light can enter */
    MASK_DAYLIT,   /* the sky shines straight down on it */
    MASK_SEALED,   /* plus a `face` */
    MASK_KINDS = MASK_SEALED + FACE_COUNT,
} mask_kind;

/* Masks go by number. Those that are the same throughout take no memory. */
enum { EMPTY_MASK, FULL_MASK, FIRST_OWN_MASK };

typedef struct {
    uint16_t masks[MASK_KINDS];
    uint16_t passable_heights, shaded_heights; /* bit y; shaded is passable but not daylit */
} section_survey;

typedef struct {
    int16_t height;
    uint8_t x, z, level;
} lamp;

struct light_survey {
    size_t size; /* all of it is one allocation */
    const section_mask *own_masks;
    const lamp *lamps;
    int lamp_count;
    uint16_t lamp_levels;              /* a bit for each that any lamp has */
    int lowest_daylit, highest_shaded; /* sections; the second is -1 without shade */
    int section_count;
    section_survey sections[]; /* and one more, of the open sky above the world */
};

extern const section_mask uniform_masks[FIRST_OWN_MASK];

static inline const section_mask *survey_mask(const light_survey *survey, int index, mask_kind kind)
{
    int number = survey->sections[index].masks[kind];
    return number < FIRST_OWN_MASK ? &uniform_masks[number] : &survey->own_masks[number - FIRST_OWN_MASK];
}

/* Bit y: some column has it. */
ALWAYS_INLINE uint16_t mask_any(const section_mask *mask)
{
    uint16_t heights = 0;
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        heights |= mask->columns[i];
    return heights;
}

/* Bit y: every column has it. */
ALWAYS_INLINE uint16_t mask_all(const section_mask *mask)
{
    uint16_t heights = WHOLE_COLUMN;
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        heights &= mask->columns[i];
    return heights;
}
