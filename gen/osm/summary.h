/* What was learnt about the sources while they were indexed. */
#pragma once
#include "gen/osm/feature.h"

/* An area within which a file has all that is mapped. Ways may reach beyond it. */
typedef struct {
    map_point corners[4]; /* anticlockwise from the south-west; not upright where the map is rotated */
    column_box box;
    bool is_stated; /* by the file; otherwise it is only where the nodes lie */
    bool is_layer;  /* of a vector source, which has only some things */
} osm_cover;

typedef struct {
    uint64_t nodes, ways, relations, layer_features;
    lat_lon south_west, north_east;
    column_box box; /* of what it covers in this world; may be empty */
    bool is_stated, is_empty;
} osm_file_summary;

typedef enum {
    FLAW_UNPLACED_NODE,
    FLAW_CUT_LINE,
    FLAW_STRAYING_LINE,
    FLAW_LOST_LINE,
    FLAW_CLOSED_AREA,
    FLAW_MENDED_AREA,
    FLAW_LOST_AREA,
    FLAW_COUNT
} osm_flaw;

enum { THEME_COUNT = 8 };

typedef struct {
    uint64_t features[THEME_COUNT]; /* by the number of the theme's bit */
    uint64_t names, model_links;
    uint64_t flaws[FLAW_COUNT];
    osm_id first_flawed[FLAW_COUNT];
    double tallest_m;  /* of the buildings, as tagged */
    int deepest_layer; /* of the tunnels; 0 without any */
} osm_totals;

typedef struct {
    osm_totals totals;
    const osm_file_summary *files; /* in the order of `osm_files_find` */
    size_t file_count;
    const osm_cover *covers;
    size_t cover_count;
} osm_summary;
