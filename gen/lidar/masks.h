/* Fields of 0 and 1. Each result is new, and the caller frees it. */
#pragma once
#include "gen/field/field.h"

/* By a square that reaches `radius` cells. What lies beyond the field changes nothing. */
uint8_t *mask_grown(const uint8_t *mask, field_size size, int radius);
/* With the gaps filled, and with the parts left out, that such a square does not fit into. */
uint8_t *mask_closed(const uint8_t *mask, field_size size, int radius);
uint8_t *mask_opened(const uint8_t *mask, field_size size, int radius);

/* Calls `visit` for each patch of the mask as it is now. */
void mask_visit(const uint8_t *mask, field_size size, void (*visit)(void *context, const field_patch *patch),
                void *context);
