/* The forms that a design gives the ground, as formulas. */
#pragma once
#include "gen/design/heightmap.h"
#include "gen/geo/geo.h"

/* The top of a cone. */
typedef struct {
    map_point at;
    double elevation_m, radius_m, slope_deg;
} cone_tip;

/* EARTH_AUTO fills if the shape's middle is anywhere above the ground, and cuts if it is anywhere below. */
typedef enum { EARTH_AUTO, EARTH_FILL, EARTH_CUT, EARTH_BOTH } earth_mode;

/* Where a heightmap is added to the ground. */
typedef struct {
    map_point centre;
    double width_m, turn_deg, strength, fade_m; /* the turn is clockwise from the top of the map */
} imprint;

/* In the order in which they act. */
typedef enum { STAGE_IMPRINT, STAGE_FILL, STAGE_CUT, STAGE_COUNT } earth_stage;

typedef struct {
    int tip_count; /* 1: a cone, 2: a piece of a path, 3: a platform, 0: an imprint */
    earth_mode mode;
    cone_tip tips[3];
    imprint print;
    heightmap *relief;
    int64_t number; /* of its first point, for messages */
} earth_shape;

uint64_t shape_hash(const earth_shape *shape);
/* Of the triangle that the points form, positive when they run clockwise on the map. In square blocks. */
double signed_area(map_point a, map_point b, map_point c);

/* A shape with what every column needs worked out. */
typedef struct {
    earth_shape shape;
    double block_m, gradient, area, cos_turn, sin_turn;
} shape_formula;

shape_formula shape_prepare(const earth_shape *shape, double block_m);
/* Around all of its level top, or all of an imprint. */
column_box shape_core(const shape_formula *formula);

/* The shape as seen from one place. */
typedef struct {
    double top_m;    /* the elevation of the nearest point of its top */
    double middle_m; /* the distance to the point, line or triangle between its tips */
    double aside_m;  /* the distance to its top */
    double drop_m;   /* what its side falls or rises over that */
} shape_view;

/* Not for imprints. */
shape_view shape_view_from(const shape_formula *formula, map_point place);
/* What a stage makes of ground at that elevation. */
float shape_act(const shape_formula *formula, earth_stage stage, map_point place, float ground_m);
