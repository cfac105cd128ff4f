/* Light spreading through a 3 x 3 neighbourhood. Every step into a block costs one level, so the blocks that
 * have at least some level follow from those of the level above by shifting bits, 256 blocks at a time. */
#pragma once
#include "core/light_survey.h"

enum { LIGHT_BITS = 4 };

/* The levels of one section of the centre chunk, a mask for each of their bits. */
typedef struct {
    section_mask bits[LIGHT_BITS];
} section_levels;

/* It belongs to the thread, and lasts until the next is begun. */
typedef struct flood flood;

flood *flood_begin(const light_survey *const around[NEIGHBOURHOOD]);
/* Each replaces the levels of the one before. Those from the sky are only for sections with shade. */
void flood_from_sky(flood *wave);
void flood_from_lamps(flood *wave);
/* NULL when no light came near the section. */
const section_levels *flood_levels(const flood *wave, int index);
