/* Turns the staged elements into features on the map. */
#pragma once
#include "gen/osm/corrections.h"
#include "gen/osm/indexing/staging.h"
#include "gen/osm/summary.h"

/* Writes the cells and names of `index`. `edges` are of polyline: a ring around each extract. */
void shape_features(staging *stage, const geo *frame, GArray *edges, const corrections *changes,
                    database *index, osm_totals *totals);
