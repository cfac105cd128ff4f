/* The quick compression that chunks get, on disk and on the wire. */
#pragma once
#include "core/buffer.h"

/* Appends `plain` as a zlib stream. Its bytes may differ from one processor to the next. */
void deflate_quickly(const buffer *plain, buffer *out);
