/* Drawing a building of the demo, and writing it as Collada. Metres: x to the right, y to the back, z up. */
#pragma once
#include "gen/models/mesh/mesh.h"

typedef enum {
    PAINT_NONE,
    PAINT_GLASS,
    PAINT_AMBER_GLASS,
    PAINT_WHITEWASH,
    PAINT_CREAM,
    PAINT_OCHRE,
    PAINT_ROSE,
    PAINT_SKY,
    PAINT_BRICK,
    PAINT_STONE,
    PAINT_TIMBER,
    PAINT_BOARDS,
    PAINT_TILES,
    PAINT_OLD_TILES,
    PAINT_SLATE,
    PAINT_COPPER,
    PAINT_RED,
    PAINT_GREEN,
    PAINT_BLUE,
    PAINT_COUNT,
} paint;

typedef struct {
    GArray *triangles; /* their material is a `paint` */
} sketch;

void sketch_triangle(sketch *drawing, paint finish, vec3 a, vec3 b, vec3 c);
/* The parallelogram with two edges from one corner. */
void sketch_panel(sketch *drawing, paint finish, vec3 corner, vec3 across, vec3 up);

/* The document expects its images at "../" and the name below. The caller frees all of these. */
GBytes *sketch_collada(const sketch *drawing);
/* NULL for a paint without an image. */
char *paint_image_name(paint finish);
GBytes *paint_image(paint finish);
