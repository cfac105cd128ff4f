/* The trees that the generator has placed, without its shrubs. */
#pragma once
#include "gen/generator.h"

typedef struct {
    lat_lon place;            /* of the trunk */
    double height_m, crown_m; /* the second is a diameter */
    const char *source, *species;
} listed_tree;

typedef void tree_visitor(const listed_tree *one, void *context);

/* Those whose trunks stand in the area, which lies within one tile. */
bool generator_list_trees(generator *gen, column_box area, tree_visitor *visit, void *context, error *err);
