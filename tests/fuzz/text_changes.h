/* Changes that leave XML and JSON well formed, which changes of single bytes seldom do. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Returns the new size, or 0 when the text is left as it was. */
size_t text_change(uint8_t *bytes, size_t size, size_t most, unsigned seed);
