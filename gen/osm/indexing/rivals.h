/* Where a vector layer and OpenStreetMap, or two layers, have the same thing, the one of higher standing is
 * drawn. The others give way to it, and leave it what they know besides. */
#pragma once
#include "gen/osm/database.h"
#include "gen/osm/indexing/geometry.h"

typedef struct rivals rivals;

typedef struct {
    osm_id id;
    tag_list tags;
    int standing;
} claimant;

rivals *rivals_new(database *scratch, geos_context geos, const geo *frame);
void rivals_free(rivals *all);

/* The layers' features come first. Of the others it keeps those that one of them may have to give way to. */
void rivals_add(rivals *all, claimant thing, feature_shape shape, const polyline *parts, size_t count);

bool rivals_take_point(rivals *all, claimant thing, map_point point);
/* What is left: of polyline, which the caller frees. */
GArray *rivals_cut_lines(rivals *all, claimant thing, const GArray *lines);
/* Takes over the shape. NULL if nothing is left. */
GEOSGeometry *rivals_cut_area(rivals *all, claimant thing, GEOSGeometry *shape);

/* Of tag: its own, and what it inherits from `donor`, whose type is OSM_NONE if nothing gave way to it. Valid
 * until the next call; the caller frees the array. */
GArray *rivals_heritage(rivals *all, claimant heir, feature_shape shape, osm_id *donor);

/* A surveyed bridge is only an outline. Unless a bridge's way runs over it, gives the line and width of one.
 */
bool rivals_deck(rivals *all, const GEOSGeometry *outline, map_point ends[2], double *width_m);
