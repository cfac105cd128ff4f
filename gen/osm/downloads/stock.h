/* Keeping an index stocked with downloads: Overpass answers for small areas, and the extracts that cover the
 * world. Queries note what is missing as core/provisional.h says, and wait if their thread's demand is to.
 * Any thread may call these. For an index without downloads they do nothing, and succeed. */
#pragma once
#include "gen/download/download.h"
#include "gen/osm/index.h"

/* Within this, the border can move without changing the atlas, and so without changing a block. */
#define ALWAYS_SURVEYED_M 25000

#define OSM_FIRST_M 1000 /* from the origin to the edge of the first Overpass query */

/* Right after `osm_open`. Takes in what is cached, and asks for nothing until a query needs it. `net` may be
 * NULL, and must outlive the index. A world that `is_founding` gets its first kilometre and no extract. */
void osm_download(osm_index *index, downloads *net, bool is_founding);

/* Whether the world reaches beyond the extracts that its first survey waits for. */
bool osm_has_far_extracts(const osm_index *index);

/* Before work on an area. Fails only by `provisional_put_off`. */
bool osm_await(osm_index *index, column_box area, error *err);

/* Blocks until the area's map is final. To refresh, a small area is asked of Overpass, and a large one's
 * extracts are fetched again. What was made from the old map is not forgotten: open the generator anew. */
bool osm_fetch(osm_index *index, column_box area, bool refresh, error *err);

typedef struct {
    char name[128]; /* "Overpass", or the extract's region */
    char url[1024]; /* its first address */
    char date[32];  /* of the data, as 2026-12-24T21:00:00Z; empty when unknown */
    uint64_t bytes; /* 0 when unknown */
    error failure;  /* empty when there is none */
} osm_delivery;

/* Each returns a list of osm_delivery, which the caller frees with g_array_unref. */
/* The downloads from which the area is being made. Does not block. */
GArray *osm_deliveries(osm_index *index, column_box area);
/* What `osm_fetch` would download. Blocks, to get the list of extracts and their sizes. */
GArray *osm_estimate(osm_index *index, column_box area, bool refresh);
/* Asks Overpass, and for the list and the heads of the extracts around the origin, whatever is cached.
 * Blocks. */
GArray *osm_check_services(osm_index *index);
