/* The things that OpenStreetMap links to the 3D Model Repository, by the tag 3dmr. */
#pragma once
#include "gen/osm/index.h"

#define MODEL_REPOSITORY_CREDIT "Landmarks from the 3D Model Repository (3dmr.eu), CC0 or CC BY 4.0"

typedef struct {
    osm_id id;
    int64_t model;
    map_point point;  /* the node, or the centroid of the area */
    double direction; /* degrees clockwise from north */
} model_link;

/* Of model_link, from the map as it is now. Reads the disk. The caller frees it. */
GArray *osm_model_links(osm_index *index, error *err);
