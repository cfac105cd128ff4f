/* Small worlds for testing the generator, from real files or from rasters that a formula fills. */
#pragma once
#include <math.h>

#include "gen/generator.h"
#include "support/testing.h"

typedef struct {
    settings *config;
    const char *folder;
    GString *report;
    generator *gen;
} landscape;

/* The origin of rasters from formulas. */
#define LANDSCAPE_ORIGIN ((lat_lon){47, 9})

/* Metres east and north of the origin; NAN for nodata. */
typedef double formula(double east, double north, int band);

typedef struct {
    formula *value;
    double pixel_m, reach_m; /* a square about its centre */
    double east, north;      /* of the centre */
    int bands;               /* 0 for one */
    bool is_bytes;
} formula_raster;

void write_formula(const char *path, formula_raster shape);

/* With no low plants, so that the top block of open land is its ground. */
landscape landscape_new(void);
source_setting *landscape_add(landscape *land, source_role role, formula_raster shape);
/* As `init` does. The origin may be NULL. */
bool landscape_try(landscape *land, const lat_lon *origin, error *err);
/* At LANDSCAPE_ORIGIN. */
void landscape_open(landscape *land);
/* With the settings as they are now, and the cache as it was left. */
void landscape_reopen(landscape *land);
void landscape_free(landscape *land);

column_report landscape_at(const landscape *land, int east, int north);
column_report landscape_at_place(const landscape *land, lat_lon place);
block_state landscape_block(const landscape *land, int east, int y, int north);

/* The surface along a straight line of `count` columns, each `step` from the last. The caller frees it. */
int *landscape_profile(const landscape *land, column_pos from, column_pos step, int count);
uint64_t landscape_hash(const landscape *land, column_box area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(landscape, landscape_free)
