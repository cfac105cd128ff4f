/* Finding windows in the photograph of a wall: patches that stand out from it, and repeat in rows or columns.
 */
#pragma once
#include <glib.h>

#include "core/colour.h"

enum { WALL_PIXELS_PER_METRE = 4 };

/* Seen straight on, row by row from the bottom. Lightness is NAN beside the wall. */
typedef struct {
    int width, height;
    oklab *pixels;
} wall_picture;

/* In pixels; `right` and `top` are just beyond it. */
typedef struct {
    int left, bottom, right, top;
} window_box;

/* Of window_box. The caller frees the list. */
GArray *windows_in(const wall_picture *wall);
