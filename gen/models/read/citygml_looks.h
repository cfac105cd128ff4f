/* CityGML's appearances, which name the surfaces and rings that they colour. Of several themes the first
 * wins. */
#pragma once
#include "gen/models/read/gml_stream.h"
#include "gen/models/read/spool.h"

typedef struct {
    const source_file *file;
    pile *of_file, *of_feature;
    bool is_complete; /* a pass of its own has filled `of_file` */
    buffer record;
} citygml_looks;

/* Keeps the materials and textures anywhere in the tree. */
bool looks_keep(citygml_looks *looks, pile *into, const gml_node *tree, error *err);

/* What a surface looks like. It inherits this from the surfaces that contain it. */
typedef struct {
    material look;
    bool is_projected;
    double to_uv[3][4]; /* gives u and v, and what to divide them by */
} surface_look;

/* Applies what is kept for the id. `held` receives the GBytes that the material points into. */
bool looks_of_surface(citygml_looks *looks, const char *id, surface_look *out, GPtrArray *held, error *err);
/* Sets the texture and the corners' u and v, if the ring has them. `look` may be NULL. */
bool looks_of_ring(citygml_looks *looks, const char *id, GArray *corners, material *look, GPtrArray *held,
                   error *err);
