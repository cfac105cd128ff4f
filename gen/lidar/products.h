/* The rasters that are made of a survey: a folder for each, with a GeoTIFF for each square. */
#pragma once
#include "config/settings.h"
#include "gen/lidar/scene.h"

typedef enum {
    PRODUCT_GROUND,
    PRODUCT_COVER,
    PRODUCT_COLOUR,
    PRODUCT_CANOPY,
    PRODUCT_ROOFS,
    PRODUCT_TOPS, /* all that stands high, where roofs are only guessed: for mapped buildings that were missed
                   */
    PRODUCT_COUNT
} product;

typedef struct {
    const char *name, *legend;
    source_role role;
} product_kind;

extern const product_kind product_kinds[PRODUCT_COUNT];

typedef struct {
    const char *folder, *crs;
    lattice cells;
} product_place;

/* Writes those that have anything to show within `own`. */
bool products_write(const product_place *to, const scene *view, column_box own, error *err);
